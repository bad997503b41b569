"""Respells notation whose meaning only the neighbouring formulas show."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from symsml.documents.atoms import apply_edits
from symsml.documents.nodes import defined_by, head, indices, is_bold, is_capital, letter
from symsml.errors import Span
from symsml.notation import parse
from symsml.notation.syntax import Bracket, Name, Script, Syntax, factors, is_name


def respell(formulas: Sequence[str]) -> list[str]:
    trees = [parse(text) for text in formulas]
    defined = {name.text for name in map(defined_by, trees) if name}
    subscripted = {id(node.base) for tree in trees for node in tree.walk() if isinstance(node, Script) and node.sub}
    names = [node for tree in trees for node in tree.walk() if isinstance(node, Name)]
    whole = dict.fromkeys(name.text for name in names if id(name) not in subscripted)
    arrays = {letter(name): name for name in whole if is_bold(name) and name.count("{") == 1}
    families = {name.text for name in names if id(name) in subscripted}
    arrays = {plain: name for plain, name in arrays.items() if plain not in {*whole, *defined} and name not in families}
    return [
        apply_edits(text, [*_entries(tree, arrays), *(() if "E" in defined else _expectations(tree))])
        for text, tree in zip(formulas, trees, strict=True)
    ]


def _entries(tree: Syntax, arrays: dict[str, str]) -> Iterator[tuple[Span, str]]:
    """Plain `w_k` and `A_{ij}` are entries of bold w and A."""
    for node in tree.walk():
        match node:
            case Script(Name(text) as name, sub) if text in arrays:
                places = indices(sub)
                lettered = all(isinstance(place, Name) and len(place.text) == 1 for place in places)
                if lettered and len(places) == 1 + is_capital(text):
                    yield name.span, arrays[text]


def _expectations(tree: Syntax) -> Iterator[tuple[Span, str]]:
    """A plain `E` before a bracket."""
    for node in tree.walk():
        for first, second in pairwise(factors(node)):
            bracket = second.base if isinstance(second, Script) else second
            if is_name(name := head(first), "E") and name and isinstance(bracket, Bracket) and bracket.opening in "([":
                yield name.span, "\\mathbb{E}"
