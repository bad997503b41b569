"""Quantities that are never negative, and the search for a combination of them that makes up a goal.

All come from Jensen's inequality under a weight that is positive and sums to 1, or from masses being at most 1.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from symsml.budget import Budget
from symsml.errors import BudgetSpent, Undecided
from symsml.provers.densities.arithmetic import is_marginal, law_of, values_of
from symsml.provers.densities.calculus import Calculus
from symsml.provers.densities.forms import UNIT, Atom, Form, Product, alone, single, sum_of
from symsml.provers.densities.relations import Law, Names, subsets

_MOST_VARIABLES = 5


class Means:
    """Takes a form apart as a mean, with one dummy for each variable."""

    def __init__(self, calculus: Calculus) -> None:
        self.calculus = calculus
        self.dummies: dict[str, Atom] = {}

    def dummy(self, variable: str) -> Atom:
        return self.dummies.setdefault(variable, self.calculus.dummy(variable))

    def _parts(self, product: Product) -> tuple[list[Atom], Form, Form] | None:
        """The dummies, the marginals and the other factors of a product with one total."""
        totals = [atom for atom, exponent in product if atom.kind == "total" and exponent == 1]
        if len(totals) != 1:
            return None
        fresh, body = self.calculus.opened(totals[0])
        dummies = [self.dummy(each.labels[0]) for each in fresh]
        body = self.calculus.substituted(body, {a.name: alone(b) for a, b in zip(fresh, dummies, strict=True)})
        whole = self.calculus.times(single(product), alone(totals[0], -1), body)
        if len(set(dummies)) < len(dummies) or len(whole.terms) != 1:
            return None
        ((powers, weight),) = whole.terms.items()
        marginals = tuple(power for power in powers if is_marginal(power[0]))
        return dummies, single(marginals), single(tuple(p for p in powers if p not in marginals), weight)

    def of(self, form: Form) -> Iterator[tuple[Callable[[Form], Form], Form]]:
        """Each mean that occurs in the form, and all of the form that can stand under it."""
        calculus = self.calculus
        parts = {product: found for product in form.terms if (found := self._parts(product))}
        for dummies, weight in dict.fromkeys((tuple(dummies), weight) for dummies, weight, _ in parts.values()):

            def mean(body: Form, dummies: Sequence[Atom] = dummies, weight: Form = weight) -> Form:
                return calculus.total(dummies, calculus.times(weight, body))

            if mean(UNIT) == UNIT:
                under = [rest.scaled(form.terms[p]) for p, (*_, rest) in parts.items() if mean(rest) == single(p)]
                yield mean, sum_of(under)


def jensen(calculus: Calculus, form: Form) -> Iterator[Form]:
    """Gaps in Jensen's inequality for the means in the form, under the logarithm, the exponential and the square."""
    for mean, body in Means(calculus).of(form):
        for scale in dict.fromkeys([Fraction(1), *map(abs, body.terms.values())]):
            try:
                yield mean(body) + calculus.log(mean(calculus.exp(body.scaled(-1 / scale)))).scaled(scale)
            except BudgetSpent:
                raise
            except Undecided:
                continue
        if len(body.terms) < 4:
            with suppress(Undecided):
                yield mean(calculus.exp(body)) - calculus.exp(mean(body))
                yield mean(calculus.exp(body)) - UNIT - mean(body)
            yield mean(calculus.times(body, body)) - calculus.times(mean(body), mean(body))


def averaged(calculus: Calculus, goal: Form, stated: Sequence[Form]) -> Iterator[Form]:
    """The means of what is not negative at all values of the variables that the goal sums over."""
    means = Means(calculus)
    for mean, _ in means.of(goal) if stated else ():
        values = {name: alone(dummy) for name, dummy in means.dummies.items() if not goal.mentions(name)}
        yield from (mean(calculus.substituted(form, values)) for form in stated)


def shannon(calculus: Calculus, forms: Sequence[Form], is_discrete: Callable[[str], bool]) -> Iterator[Form]:
    """Conditional mutual informations, and the conditional entropies of discrete variables."""
    variables: dict[Law, set[str]] = {}
    for total in (atom for form in forms for atom in form.atoms() if atom.kind == "total"):
        for joint in filter(is_marginal, total.parts[0].atoms()):
            variables.setdefault(law_of(joint), set()).update(joint.labels)
    means = Means(calculus)

    def entropy(law: Law, names: Names) -> Form:
        joint = calculus.joint(law, {name: alone(means.dummy(name)) for name in names})
        return calculus.total(
            [means.dummy(n) for n in sorted(names)], calculus.times(joint, calculus.log(joint))
        ).scaled(-1)

    for law, names in variables.items():
        is_closed = not any("#" in name for parameter in law.parameters for a in parameter.atoms() for name in a.free)
        if len(names) > _MOST_VARIABLES or not is_closed:
            continue
        h, whole = {chosen: entropy(law, chosen) for chosen in subsets(names)}, frozenset(names)
        yield from (h[whole] - h[whole - {name}] for name in sorted(names) if is_discrete(name))
        for a, b in combinations(sorted(names), 2):
            yield from (h[k | {a}] + h[k | {b}] - h[k | {a, b}] - h[k] for k in subsets(names - {a, b}))


def masses(calculus: Calculus, goal: Form, is_discrete: Callable[[str], bool]) -> Iterator[Form]:
    """One more discrete outcome makes a marginal no larger."""
    atoms = [inner for atom in goal.atoms() for inner in (atom.parts[0].atoms() if atom.kind == "log" else [atom])]
    for joint in dict.fromkeys(filter(is_marginal, atoms)):
        values = values_of(joint)
        for dropped in subsets(filter(is_discrete, list(values)[:_MOST_VARIABLES])):
            larger = calculus.joint(law_of(joint), {name: values[name] for name in values.keys() - dropped})
            yield larger - alone(joint)
            yield UNIT - calculus.times(alone(joint), calculus.power(larger, Fraction(-1)))
            yield calculus.log(larger) - calculus.log(alone(joint))


def is_combination(goal: Form, parts: Sequence[Form], budget: Budget) -> bool:
    """Whether the goal is a sum of the parts with weights that are not negative: phase one of the simplex method."""
    parts = [part for part in dict.fromkeys(parts) if part]
    rows = []
    for product in dict.fromkeys(product for form in (goal, *parts) for product in form.terms):
        row = [form.terms.get(product, Fraction(0)) for form in (*parts, goal)]
        rows.append([-entry for entry in row] if row[-1] < 0 else row)
    basis = [len(parts) + place for place in range(len(rows))]
    shortfall = [sum((row[column] for row in rows), Fraction(0)) for column in range(len(parts) + 1)]
    # Taking the first column and the first row that qualify keeps the method from cycling.
    while (column := next((k for k, gain in enumerate(shortfall[:-1]) if gain > 0), None)) is not None:
        budget.spend(1 + len(rows) * len(parts) // 16)
        *_, place = min((row[-1] / row[column], basis[k], k) for k, row in enumerate(rows) if row[column] > 0)
        pivot = rows[place] = [entry / rows[place][column] for entry in rows[place]]
        basis[place] = column
        for row in (*rows, shortfall):
            if row is not pivot and (multiple := row[column]):
                row[:] = [entry - multiple * other if other else entry for entry, other in zip(row, pivot, strict=True)]
    return shortfall[-1] == 0
