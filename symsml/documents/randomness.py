"""Infers from use which symbols are random."""

from collections.abc import Iterator, Mapping, Sequence

from symsml.documents.atoms import OUTCOME
from symsml.documents.nodes import (
    MOMENTS,
    calls,
    counters,
    declared_random,
    defined_by,
    head,
    is_letter,
    operators,
    spelling,
    symbol_key,
)
from symsml.syntax.parser import parse
from symsml.syntax.tree import Operator, Script, Syntax, Words, factors, items, joined, unwrapped

_CONSTANTS = ("e", "I", r"\pi", r"\mathbf{I}")


def infer_randomness(
    formulas: Sequence[str], sides: Sequence[Syntax], traits: Mapping[str, set[str]], averaged: frozenset[str]
) -> list[str]:
    """A symbol under an expectation is random, unless the formulas or `sides` also use it outside all expectations.

    One whose own mean or variance is taken is random in any case, and a, b and c beside X, Y or Z are constants.
    Under `E_X`, the `averaged` X alone is random.
    """
    trees = [parse(text) for text in formulas]
    with_moments = [tree for tree in (*trees, *sides) if next(operators(tree, *MOMENTS), None)]
    if not any(tree in with_moments for tree in trees):
        return []
    laws = filter(declared_random, trees)
    occurrences = {(symbol_key(node), inside) for tree in (*with_moments, *laws) for node, inside in _occurrences(tree)}
    for tree in reversed(trees):
        # What a name under an expectation stands for is under it too.
        if defined_by(tree) and (symbol_key(factors(tree.children[0])[0]), True) in occurrences:
            occurrences |= {(symbol_key(node), True) for node, _ in _occurrences(tree.children[1])}
    bodies = [unwrapped(moment.body) for tree in with_moments for moment in operators(tree, *MOMENTS)]
    alone = {symbol_key(part) for body in bodies for part in items(body) if _is_symbol(part)}
    declared = frozenset().union(*map(declared_random, trees))
    exempt = declared.union(*map(counters, trees), (name.text for tree in trees if (name := defined_by(tree))))
    exempt = exempt.union(*(tree.names for tree in trees if _says_constant(tree)))
    matrices = {
        name.text
        for text, tree in zip(formulas, trees, strict=True)
        if r"\times" in text and joined(tree, r"\in") and (name := head(tree.children[0]))
    }

    def is_random(name: str, key: str) -> bool:
        words = traits.get(key, set())
        if name == OUTCOME or averaged:
            return (
                name == OUTCOME or not averaged.isdisjoint((name, key)) or any(_are_kin(key, each) for each in averaged)
            )
        if key in alone or "random" in words:
            return True
        if (key, True) not in occurrences or "constant" in words:
            return False
        if name in "abc" and not {"X", "Y", "Z"}.isdisjoint(key for key, inside in occurrences if inside):
            return False
        is_reward = name in ("R", "G") and "t" in key
        return ((name in "XYZ" or is_reward) and name not in matrices) or (key, False) not in occurrences

    declarations = [
        f"{spelling(node)} \\text{{ random}}"
        for text, tree in zip(formulas, trees, strict=True)
        for node, _ in _occurrences(tree)
        if (name := head(node)) and name.text not in exempt and is_random(name.text, symbol_key(node))
    ]
    return list(dict.fromkeys(declarations))


def _are_kin(first: str, second: str) -> bool:
    """Whether they may be one variable: `y_i` may be `y_1` or a part of `y`, while `y_2` is neither."""
    (stem, _, place), (other, _, other_place) = first.partition("_"), second.partition("_")
    return stem == other and not (place.isdigit() and other_place.isdigit())


def _says_constant(tree: Syntax) -> bool:
    return any(isinstance(node, Words) and node.text.endswith(("constant", "constants")) for node in tree.walk())


def _is_symbol(node: Syntax) -> bool:
    name = head(node)
    return name is not None and is_letter(name.text) and name.text not in _CONSTANTS


def _occurrences(node: Syntax, inside: bool = False) -> Iterator[tuple[Syntax, bool]]:
    """Each symbol that is no function or subscript, and whether it is under an expectation."""
    if _is_symbol(node):
        yield node, inside
    if isinstance(node, Script):
        parts = [part for part in (None if head(node) else node.base, node.sup) if part]
    elif isinstance(node, Operator):
        parts, inside = [node.body], inside or node.name in MOMENTS
    else:
        functions = [id(function) for function, _ in calls(node)]
        parts = [child for child in node.children if id(child) not in functions]
    for part in parts:
        yield from _occurrences(part, inside)
