"""Respells notation whose meaning only the neighbouring formulas show."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symsml.documents.atoms import apply_edits
from symsml.documents.nodes import defined_by, head, indices, is_bold, is_capital, letter, operators
from symsml.errors import Span
from symsml.notation import parse
from symsml.notation.references import spelled
from symsml.notation.syntax import Bracket, Command, Name, Script, Syntax, factors, is_name, items, joined


def respell(formulas: Sequence[str]) -> list[str]:
    formulas = [_with_usual_operators(text) for text in formulas]
    trees = [parse(text) for text in formulas]
    defined = {name.text for name in map(defined_by, trees) if name}
    subscripted = {id(node.base) for tree in trees for node in tree.walk() if isinstance(node, Script) and node.sub}
    names = [node for tree in trees for node in tree.walk() if isinstance(node, Name)]
    whole = dict.fromkeys(name.text for name in names if id(name) not in subscripted)
    arrays = {letter(name): name for name in whole if is_bold(name) and name.count("{") == 1}
    families = {name.text for name in names if id(name) in subscripted}
    arrays = {plain: name for plain, name in arrays.items() if plain not in {*whole, *defined} and name not in families}
    arrays = {plain.lower(): name for plain, name in arrays.items() if plain.lower() not in {*whole, *defined}} | arrays
    return [
        apply_edits(text, [*_entries(tree, arrays), *_ranges(tree), *(() if "E" in defined else _expectations(tree))])
        for text, tree in zip(formulas, trees, strict=True)
    ]


def _with_usual_operators(text: str) -> str:
    """Angle brackets around one term are a mean, Π with limits is a product, and a derivative may lack its lower ∂."""
    edits: list[tuple[Span, str]] = []
    tree = parse(text)
    subscripts = {id(node.base): node for node in tree.walk() if isinstance(node, Script) and node.sup is None}
    for node in tree.walk():
        match node:
            case Bracket("\\langle", content) if not joined(content, ",", r"\mid"):
                whole = subscripts.get(id(node), node)
                law = f"_{{{text[slice(*whole.sub.span)]}}}" if isinstance(whole, Script) and whole.sub else ""
                edits.append((Span(whole.span.start, content.span.start), rf" \mathbb{{E}}{law}["))
                edits.append((Span(content.span.end, whole.span.end), "]"))
            case Script(Name("\\Pi") as name, sub) if joined(sub, "="):
                edits.append((name.span, r"\prod"))
            case Command("frac", (top, bottom)) if is_name(head(factors(top)[0]), r"\partial") and head(bottom):
                edits.append((bottom.span, rf"\partial {text[slice(*bottom.span)]}"))
    return apply_edits(text, edits)


def _entries(tree: Syntax, arrays: dict[str, str]) -> Iterator[tuple[Span, str]]:
    """Plain `w_k` and `A_{ij}` or `a_{ij}` are entries of bold w and A."""
    for node in tree.walk():
        match node:
            case Script(Name(text) as name, sub) if text in arrays:
                places = indices(sub)
                lettered = all(isinstance(place, Name) and len(place.text) == 1 for place in places)
                if lettered and len(places) == 1 + is_capital(arrays[text]):
                    yield name.span, arrays[text]


def _ranges(tree: Syntax) -> Iterator[tuple[Span, str]]:
    """A sum over a set, or over all values of x, is one over a range of unknown length that numbers its members."""
    for fold in operators(tree, "sum", "prod"):
        if fold.sup is not None or fold.sub is None:
            continue
        variable, *sets = items(fold.sub, r"\in") if joined(fold.sub, r"\in") else (fold.sub,)
        if not isinstance(variable, Name) or is_bold(variable.text) or not all(map(head, sets)):
            continue
        subscripts = [node.sub for node in fold.body.walk() if isinstance(node, Script) and node.sub]
        if sets or not any(variable.text in sub.names for sub in subscripts):
            label = re.sub("[^A-Za-z0-9]", "", spelled(sets[0] if sets else variable))
            limits = f"{{{variable.text}=1}}^{{n_{{\\mathrm{{all{label}}}}}}} "
            yield Span(fold.span.start, fold.body.span.start), f"\\{fold.name}_{limits}"


def _expectations(tree: Syntax) -> Iterator[tuple[Span, str]]:
    """A plain `E` before a bracket."""
    for node in tree.walk():
        for first, second in pairwise(factors(node)):
            bracket = second.base if isinstance(second, Script) else second
            if is_name(name := head(first), "E") and name and isinstance(bracket, Bracket) and bracket.opening in "([":
                yield name.span, "\\mathbb{E}"
