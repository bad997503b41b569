"""The value of one integral, limit, series or optimum, in each case of its parameters."""

from typing import cast

from symsml.errors import Undecided
from symsml.provers.analysis.cases import Case, NoValue, Split, exhaust
from symsml.provers.analysis.convex import array_optimum
from symsml.provers.analysis.integrals import integral
from symsml.provers.analysis.intervals import INFINITIES
from symsml.provers.analysis.limits import limit
from symsml.provers.analysis.optima import scalar_optimum
from symsml.provers.analysis.series import series
from symsml.terms import ONE, TRUE, ZERO, Cases, Compare, Fold, Integral, Limit, Optimum, Statement, Term
from symsml.terms.build import conjunction
from symsml.terms.conditions import conditions

# The first condition that holds gives a value that may be infinite, or None if there is none.
Branches = list[tuple[Statement, Term | None]]
_Leaf = tuple[tuple[Statement, ...], Case, Term | None]


def branches_of(case: Case, node: Term, hint: Term | None, partly: bool) -> Branches:
    """`hint` is a guess at the value. With `partly`, a case that no rule settles is given no value."""
    # The conditions that do not involve the bound variable are needed whatever the rule finds.
    needs = [] if isinstance(node, Fold) else [need for need in conditions(node) if not case.is_plain(need)]

    def rule(case: Case, node: Term) -> Term:
        try:
            value = _value(case, node, hint)
            if value not in INFINITIES and not case.defines(value):
                raise Undecided("a closed form may be undefined")
        except Undecided:
            if partly:
                raise NoValue from None
            raise
        return value

    leaves = _merged(list(exhaust(case.assuming(*needs) if needs else case, node, rule)))
    paths = [((*needs, *path), value) for path, _, value in leaves]
    if not needs and all(value is not None and value not in INFINITIES for _, value in paths):
        paths[-1] = ((), paths[-1][1])
    return [(_in_turn(case, tests), value) for tests, value in paths]


def _in_turn(case: Case, tests: tuple[Statement, ...]) -> Statement:
    """Their conjunction. A test may be defined only where those before it hold, and is then not evaluated elsewhere."""
    if all(case.is_plain(need) for test in tests[1:] for need in conditions(test)):
        return conjunction(tests)
    truth: Term = ONE
    for test in reversed(tests):
        truth = Cases(((test, truth), (TRUE, ZERO)))
    return Compare(">", truth, ZERO)


def _value(case: Case, node: Term, hint: Term | None) -> Term:
    match node:
        case Integral():
            return integral(case, node)
        case Limit():
            return limit(case, node)
        case Fold("sum"):
            return series(case, node)
        case Optimum(_, variable) if not variable.indices and not variable.integer:
            return scalar_optimum(case, node) if variable.shape.is_scalar else array_optimum(case, node, hint)
    raise Undecided(f"no rule gives this {type(node).__name__.lower()} in closed form")


def _merged(leaves: list[_Leaf], depth: int = 0) -> list[_Leaf]:
    """Cases are joined where the formula of one of them also holds in the others."""
    if len(leaves) == 1:
        return leaves
    groups: dict[Statement, list[_Leaf]] = {}
    for leaf in leaves:
        groups.setdefault(leaf[0][depth], []).append(leaf)
    parts = [leaf for group in groups.values() for leaf in _merged(group, depth + 1)]
    if all(value is not None and value not in INFINITIES for *_, value in leaves):
        for path, case, value in parts[:2]:
            if all(_agrees(leaf, cast(Term, value)) for leaf in leaves):
                return [(path[:depth], case, value)]
    return parts


def _agrees(leaf: _Leaf, value: Term) -> bool:
    _, case, own = leaf
    try:
        return value == own or (case.defines(value) and case.proves(Compare("=", value, cast(Term, own))))
    except (Split, Undecided):
        return False
