"""The search for tables that meet the givens and make the claim fail, smallest first."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from random import Random
from typing import NamedTuple

from flint import arb, fmpq

from symsml.budget import Budget
from symsml.errors import BudgetSpent, Undecided
from symsml.instances.counterexample import Counterexample, FiniteLaw, Real
from symsml.instances.densities import jets
from symsml.instances.densities.jets import Value
from symsml.instances.densities.tables import Style, Tables
from symsml.precision import precision
from symsml.terms import Call, Compare, Fold, ForAll, Problem, Statement, Symbol
from symsml.terms.build import conjuncts, mul
from symsml.terms.densities.nodes import (
    Density,
    ProportionalIn,
    Separated,
    Slope,
    Support,
    Total,
    Variable,
    free_values,
    nodes_of,
    numbers_in,
    own,
    unnamed,
)
from symsml.terms.densities.sequences import Blocks, Place, gaps_in, place_of, with_index, written_out
from symsml.terms.latex import latex

_BITS, _LENGTHS, _MOST_SIZINGS, _MOST_CELLS = 128, 4, 8, 300
_FIRST_ROUNDS, _ROUNDS = 3, 36
# Tables are built to meet the givens exactly, so this only tells rounding from a given that they do not meet.
_ROUNDING = fmpq(1, 10**25)
_STYLES = (
    Style((0, 1), (1, 2, 3), (1, 2, 3)),
    Style((1, 2), (1, 2, 3, 5), (-2, -1, 1, 2, 3)),
    Style((fmpq(1, 3), fmpq(2, 3)), (1, 9), (1, 2, 5), fmpq(1, 10)),
    Style((0, 1, 2), (1, 2, 3, 7), (1, 2, 3, 4)),
    Style((-20, 10), (1, 4, 30), (-3, 1, 9), fmpq(10)),
    Style((0, 1), (1, 99), (1, 2, 9)),
)


class Examination(NamedTuple):
    """`instances` counts those that met the givens and showed no failure.

    Unless tables are faithful to the claim, up to its longest sequences, they show only that its sides are defined.
    """

    counterexample: Counterexample | None
    instances: int
    is_faithful: bool = True


class _Sized(NamedTuple):
    """The problem in plain variables, at these values of its indices."""

    sizes: dict[str, int]
    claim: Statement
    facts: list[Statement]


def is_defined(problem: Problem, budget: Budget) -> bool:
    """Whether both sides have a value in some instance. Givens that tables are not built to meet are set aside."""
    kept = [
        each
        for each in problem.hypotheses
        if Compare not in each.kinds or (isinstance(each.children[0], Symbol) and isinstance(each, Compare))
    ]
    found = _examine(replace(problem, hypotheses=tuple(kept)), 2 * len(_STYLES), budget, enough=1)
    return bool(found.counterexample or found.instances)


def examine(problem: Problem, is_thorough: bool, budget: Budget) -> Examination:
    rounds = _ROUNDS if is_thorough else _FIRST_ROUNDS
    return _examine(problem, rounds, budget, enough=rounds * _MOST_SIZINGS)


def _examine(problem: Problem, rounds: int, budget: Budget, enough: int) -> Examination:
    """Try `rounds` instances at each of a few lengths of the sequences, or as many as the budget allows."""
    random, instances, is_faithful = Random(0), 0, _is_faithful(problem)
    is_longest_met = False
    with precision(_BITS), suppress(BudgetSpent):
        versions = list(islice(_sized(problem), _MOST_SIZINGS))
        for turn, sized in product(range(rounds), versions):
            if instances >= enough:
                break
            style = _STYLES[turn % len(_STYLES)]
            try:
                tables = Tables(sized.claim, sized.facts, style, random, budget)
                is_small = all(len(style.grid) ** len(each) <= _MOST_CELLS for each in tables.networks.values())
                if not is_small or not all(_meets(tables, fact) for fact in sized.facts):
                    continue
                for claim in conjuncts(sized.claim):
                    if (failure := _failure(tables, claim)) and is_faithful:
                        return Examination(_counterexample(tables, sized, *failure), instances)
                instances += 1
                is_longest_met = is_longest_met or sized is versions[-1]
            except BudgetSpent:
                raise
            except Undecided:
                continue
    return Examination(None, instances, is_faithful and is_longest_met)


def _is_faithful(problem: Problem) -> bool:
    """A table has no derivative in what it sums over, and a cell does not have the moments of its one value."""
    claim = unnamed(problem.claim)
    totals = nodes_of(Total, claim)
    if any(slope.variable == total.bound for slope in nodes_of(Slope, claim) for total in totals):
        return False
    continuous = {each.name for each in nodes_of(Support, *problem.hypotheses) if not each.is_discrete}
    has_moments = any(total.bound in numbers_in(total.body) and total.domain.name in continuous for total in totals)
    return not has_moments or all(each.relation == "=" for each in nodes_of(Compare, claim))


def _sized(problem: Problem) -> Iterator[_Sized]:
    gaps = gaps_in(problem.hypotheses)
    facts = [unnamed(h) for h in problem.hypotheses if not (isinstance(h, Compare) and isinstance(h.left, Symbol))]
    names = sorted({greater for greater, _ in gaps})[:_LENGTHS]
    ranges = [range(gaps.get((name, ""), 1), gaps.get((name, ""), 1) + _LENGTHS) for name in names]
    for chosen in sorted(product(*ranges), key=sum):
        sizes = dict(zip(names, chosen, strict=True))
        if any(sizes.get(greater, 0) - sizes.get(lesser, 0) < gap for (greater, lesser), gap in gaps.items()):
            continue
        if _has_collision(problem.claim, sizes):
            continue
        nodes = [unnamed(problem.claim), *facts]
        for name, size in sizes.items():
            nodes = [with_index(node, name, Place("", size)) for node in nodes]
        with suppress(Undecided):
            claim, *known = map(written_out, nodes)
            particular = [claim, *[fact for fact in known if not isinstance(fact, ForAll)]]
            if not any(node.free or Fold in node.kinds for node in particular):
                blocks = Blocks(
                    particular, {each.name for each in nodes_of(Variable, *particular) if each.places}, [""]
                )
                yield _Sized(sizes, blocks.flat(claim), [each for fact in known for each in blocks.instances(fact)])


def _has_collision(claim: Statement, sizes: dict[str, int]) -> bool:
    """Whether two members that are written differently, such as x_i and x_j, would be one variable."""
    members = [each for each in nodes_of(Variable, claim) if len(each.places) == 1 and each.free <= claim.free]
    places = {(each.name, place_of(each.places[0])) for each in members}
    return len({(name, sizes.get(base, 0) + offset) for name, (base, offset) in places}) < len(places)


def _meets(tables: Tables, fact: Statement) -> bool:
    """Whether the given holds at all values of its variables."""
    if isinstance(fact, Separated):
        left, right, given = own(fact.left), own(fact.right), own(fact.given)
        apart = mul(Density(fact.law, left, given), Density(fact.law, right, given))
        fact = Compare("=", Density(fact.law, left + right, given), apart)
    if not isinstance(fact, Compare):
        return True
    # What only the right side of an equation has is held at its value, as x is in q(z) = p(z | x).
    varying = free_values(fact.left if isinstance(fact.left, Density) else fact)
    variables = [each for each in dict.fromkeys(varying) if each in tables.variables]
    for chosen in product(*map(tables.grid, variables)):
        values = dict(zip(variables, chosen, strict=True))
        gap = tables.value(fact.left, values) - tables.value(fact.right, values)
        if not {"=": abs(gap) < _ROUNDING, "≥": gap >= 0, ">": gap > 0}[fact.relation]:
            return False
    return True


def _failure(tables: Tables, claim: Statement) -> tuple[Value, Value, str] | None:
    """The two values that show the claim to fail, and a note if they are not its sides."""
    if isinstance(claim, ProportionalIn):
        ratios = []
        for chosen in product(*map(tables.grid, claim.variables)):
            values = dict(zip(claim.variables, chosen, strict=True))
            ratios.append(tables.value(claim.left, values) * jets.inverse(tables.value(claim.right, values)))
        other = next((ratio for ratio in ratios if ratio < ratios[0] or ratio > ratios[0]), None)
        names = ", ".join(map(latex, claim.variables))
        return None if other is None else (ratios[0], other, f"these are the sides' ratios at two values of {names}")
    assert isinstance(claim, Compare)
    left, right = tables.value(claim.left, {}), tables.value(claim.right, {})
    fails = {
        "=": left < right or left > right,
        "≥": left < right,
        ">": left <= right,
        "≤": left > right,
        "<": left >= right,
    }
    return (left, right, "") if fails[claim.relation] else None


def _counterexample(tables: Tables, sized: _Sized, left: Value, right: Value, note: str) -> Counterexample:
    values: dict[str, object] = {}
    for law in dict.fromkeys(density.law for density in nodes_of(Density, sized.claim)):
        variables = sorted(tables.networks[law.name], key=lambda variable: variable.name)
        rows = []
        for chosen in product(*map(tables.grid, variables)):
            mass = tables.mass(law, dict(zip(variables, chosen, strict=True)), {})
            rows.append((_shown(mass), tuple(map(_shown, chosen))))
        names = tuple(variable.name for variable in variables)
        values[f"({', '.join(names)}) under {latex(law)}"] = FiniteLaw(names, tuple(rows))
    functions = {call.name for call in nodes_of(Call, sized.claim)}
    for (name, arguments), (value, *_) in tables.entries.items():
        if name in functions:
            values[name.replace("{", "{{").replace("}", "}}").replace("#", "{:g}").format(*arguments)] = _shown(value)
    values |= {variable.name: _shown(value) for variable, value in tables.point.items()}
    spread = [variable.name for variable in tables.variables if tables.width(variable) != 1]
    if spread:
        cells = f"each value of {', '.join(sorted(spread))} stands for a cell of length {tables.style.width}"
        note = f"{note}; {cells}" if note else cells
    return Counterexample(sized.sizes, values, _shown(left), _shown(right), note)


def _shown(value: Value) -> Fraction | Real:
    return Fraction(int(value.p), int(value.q)) if isinstance(value, fmpq) else Real(f"{float(arb(value)):.6g}")
