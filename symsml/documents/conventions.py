"""Definitions that authors leave to convention."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from symsml.documents.nodes import MOMENTS, calls, defined_by, head, operators, spelling, values
from symsml.names.references import spelled
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Infix, Name, Numeral, Script, Syntax, factors, items

# The spellings of a name, its parameters, its value, and what else the formulas must have for it to be meant.
_FUNCTIONS = (
    (r"B|\\mathrm\{B\}", "u, v", r"\frac{\Gamma(u) \Gamma(v)}{\Gamma(u + v)}", r"\\Gamma|\\int"),
    (r"\\psi", "u", r"\operatorname{digamma}(u)", r"\\Gamma"),
    (r"\\sigma|\\mathrm\{sigmoid\}", "u", r"\frac{1}{1 + \exp(-u)}", r"e\^|\\exp|1 ?- ?\\sigma|\\sigma ?\(-"),
    ("g", "u", r"\frac{1}{1 + \exp(-u)}", r"(\\partial|\\nabla|frac\{d|g').*1 ?- ?g ?(\\left)?\("),
    (r"\\mathrm\{Pois+(on)?\}", "u, v", r"\frac{v^u \exp(-v)}{u!}", "!"),
    (r"\\mathrm\{Bern(oulli)?\}", "u, v", "v^u (1 - v)^{1 - u}", r"\^"),
    (r"\\mathrm\{Bin(omial)?\}", "u, v, w", r"\binom{v}{u} w^u (1 - w)^{v - u}", "binom|choose"),
    (r"\\mathrm\{Gam\}", "u, v, w", r"\frac{w^v}{\Gamma(v)} u^{v - 1} \exp(-w u)", r"\\Gamma"),
    (
        r"\\mathrm\{Beta?\}",
        "u, v, w",
        r"\frac{\Gamma(v + w)}{\Gamma(v) \Gamma(w)} u^{v - 1} (1 - u)^{w - 1}",
        r"\\Gamma|\bB\b",
    ),
)


def conventional_functions(formulas: Sequence[str]) -> list[str]:
    """The usual meaning of each function that is not defined, if its formula seems to be in use."""
    trees = [parse(text) for text in formulas]
    if not any(_is_known(name) for tree in trees for name in tree.names):
        return []
    taken = {name.text for tree in trees for name in (defined_by(tree), *map(head, values(tree))) if name}
    called = {
        (function.text, sum(len(items(group)) for group in items(bracket.content, ";", r"\mid")))
        for tree in trees
        for node in tree.walk()
        for function, bracket in calls(node)
        if isinstance(function, Name) and isinstance(bracket, Bracket) and function.text not in taken
    }
    return [
        f"{name}({parameters}) := {value}"
        for name, count in sorted(called)
        for spellings, parameters, value, evidence in _FUNCTIONS
        if count == parameters.count(",") + 1
        and re.fullmatch(spellings, name)
        and re.search(evidence, " ".join(formulas))
    ]


@lru_cache(maxsize=256)
def _is_known(name: str) -> bool:
    return any(re.fullmatch(spellings, name) for spellings, *_ in _FUNCTIONS)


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
