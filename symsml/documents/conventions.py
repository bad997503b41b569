"""Definitions that authors leave to convention."""

from collections.abc import Iterator, Sequence

from symsml.documents.nodes import MOMENTS, defined_by, operators, spelling
from symsml.notation import parse
from symsml.notation.references import spelled
from symsml.notation.syntax import Infix, Name, Numeral, Script, Syntax, factors


def conventional_definitions(formulas: Sequence[str]) -> list[str]:
    trees = [parse(text) for text in formulas]
    defined = {spelling(factors(tree.children[0])[0]) for tree in trees if defined_by(tree)}
    found: dict[str, set[str]] = {}
    for name, meaning in (*_sample_means(trees), *_means(trees)):
        found.setdefault(name, set()).add(meaning)
    return [f"{name} := {min(each)}" for name, each in found.items() if len(each) == 1 and name not in defined]


def _sample_means(trees: list[Syntax]) -> Iterator[tuple[str, str]]:
    """A bar over x, beside a sum of the x_i from 1 to n."""
    used = frozenset().union(*(tree.names for tree in trees))
    for fold in (fold for tree in trees for fold in operators(tree, "sum")):
        match fold.sub, fold.sup:
            case Infix((Name(index), Numeral("1"))), Name(count):
                for node in fold.body.walk():
                    match node:
                        case Script(Name(text), Name(place)) if place == index and f"\\bar{{{text}}}" in used:
                            yield f"\\bar{{{text}}}", f"\\frac{{1}}{{{count}}} \\sum_{{i=1}}^{{{count}}} {text}_i"


def _means(trees: list[Syntax]) -> Iterator[tuple[str, str]]:
    """μ with the subscript X, beside an expectation over X."""
    averaged = frozenset().union(*(moment.body.names for tree in trees for moment in operators(tree, *MOMENTS)))
    for node in (node for tree in trees for node in tree.walk()):
        match node:
            case Script(Name("\\mu"), Name(text) as variable) if text in "XYZ" and text in averaged:
                yield spelling(node), f"\\mathbb{{E}}[{spelled(variable)}]"
