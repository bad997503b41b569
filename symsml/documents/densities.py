"""The rules of probability, as a way to write densities in which they hold by algebra alone.

A mean under a density, a KL divergence and an integral over all values become sums. Then p(a | b) becomes
p(a, b) / p(b), and a density that lacks a summed variable becomes the sum of one that has it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from symsml.documents.findings import Premise
from symsml.documents.forms import CONVENTION, Form
from symsml.documents.nodes import DENSITIES, apply_edits, calls, head, is_letter, operators, text_of
from symsml.documents.respelling import with_marked_means
from symsml.errors import Span
from symsml.names.references import bare, spelled
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Name, Numeral, Operator, Syntax, factors, items, joined

_MAX_SUMMED, _MAX_DEPTH = 2, 3
_WHOLE_RANGE = r"(-\\infty\+?\\infty|\\mathbb\{R\}\S*|\\mathcal\{.\})?"


class _Density(NamedTuple):
    """`family` is the letter with its subscript, as written."""

    span: Span
    family: str
    variables: tuple[str, ...]
    given: tuple[str, ...]


def by_probability_rules(form: Form) -> Form | None:
    """None if no rule applies."""
    if any(isinstance(side, Numeral) for side in parse(form.claim).children):
        return None  # that a density sums to 1 is what such a step says
    claim = with_marked_means(form.claim)
    for _ in range(_MAX_DEPTH):
        claim = apply_edits(claim, list(_sums(claim)))
    densities = list(_densities(claim))
    summed = _summed(claim, densities)
    if len(densities) < 2 or len(summed) > _MAX_SUMMED or not (summed or any(each.given for each in densities)):
        return None
    if any(f"{name}'" in each.given or name[:-1] in each.given for each in densities for name in each.variables):
        return None  # a transition kernel, which is no conditional of one joint law
    edits = []
    for density in densities:
        own = [name for name in summed if any(name in d.variables for d in densities if d.family == density.family)]
        joint = _marginal(density.family, (*density.variables, *density.given), own)
        rest = _marginal(density.family, density.given, own)
        edits.append((density.span, rf" {{\left(\frac{{{joint}}}{{{rest}}}\right)}} "))
    premise = Premise("the sum and product rules of probability", CONVENTION)
    return replace(form, claim=apply_edits(claim, edits), premises=(*form.premises, premise))


def _marginal(family: str, variables: tuple[str, ...], summed: list[str]) -> str:
    everything = sorted({*variables, *summed})
    sums = "".join(rf"\sum_{{{name}}} " for name in summed if name not in variables)
    return f"{sums}{family}({', '.join(everything)})" if everything else "1"


def _densities(claim: str) -> Iterator[_Density]:
    pending = [parse(claim)]
    while pending:
        node = pending.pop()
        pending += reversed([node.body] if isinstance(node, Operator) else node.children)
        yield from filter(None, (_density(function, bracket) for function, bracket in calls(node)))


def _density(function: Syntax, bracket: Syntax) -> _Density | None:
    """One whose arguments are variables, or events such as `x = 1`."""
    if not ((name := head(function)) and name.text in DENSITIES and isinstance(bracket, Bracket)):
        return None
    first, *others = map(items, items(bracket.content, r"\mid", ";"))
    given = [part for group in others for part in group]
    if not all(bare(items(part, "=")[0]) for part in (*first, *given)):
        return None
    span = Span(function.span.start, bracket.span.end)
    return _Density(span, spelled(function), tuple(map(spelled, first)), tuple(map(spelled, given)))


def _summed(claim: str, densities: list[_Density]) -> list[str]:
    folds = [spelled(fold.sub) for fold in operators(parse(claim), "sum") if fold.sub and not fold.sup]
    return [name for name in dict.fromkeys(folds) if any(name in density.variables for density in densities)]


def _sums(claim: str) -> Iterator[tuple[Span, str]]:
    tree, densities = parse(claim), list(_densities(claim))

    def named(law: Syntax) -> _Density | None:
        """The density of `q(z)`, `z \\sim q` or `q`."""
        parts = factors(items(law, r"\sim")[-1])
        alike = {d[1:]: d for d in densities if d.family == spelled(parts[0])}
        return _density(*parts) if len(parts) == 2 else alike.popitem()[1] if len(alike) == len(parts) == 1 else None

    for node in tree.walk():
        match node:
            case Operator("E", Syntax() as law, None, body) if (density := named(law)) and _is_summable(density):
                yield node.span, _mean(density, text_of(body, claim))
            case Operator("int", sub, sup, body, (Name(variable),)):
                limits = "".join(spelled(limit) for limit in (sub, sup) if limit).replace(" ", "")
                if re.fullmatch(_WHOLE_RANGE, limits) and any(variable in each.variables for each in densities):
                    yield node.span, rf" {{\left(\sum_{{{variable}}} \left({text_of(body, claim)}\right)\right)}} "
        for function, bracket in pairwise(factors(node)):
            is_kl = re.search(r"K ?L", spelled(function)) and isinstance(bracket, Bracket)
            if is_kl and joined(pair := bracket.children[0], r"\|"):
                first, second = map(named, pair.children[:2])
                if first and second and first.variables == second.variables and _is_summable(first):
                    ratio = rf"\log \frac{{{_written(first)}}}{{{_written(second)}}}"
                    yield Span(function.span.start, bracket.span.end), _mean(first, ratio)


def _is_summable(density: _Density) -> bool:
    return all(map(is_letter, density.variables))


def _written(density: _Density) -> str:
    groups = (", ".join(group) for group in (density.variables, density.given) if group)
    return density.family + "(" + r" \mid ".join(groups) + ")"


def _mean(density: _Density, body: str) -> str:
    sums = "".join(rf"\sum_{{{variable}}} " for variable in density.variables)
    return rf" {{\left({sums}{_written(density)} \cdot \left({body}\right)\right)}} "
