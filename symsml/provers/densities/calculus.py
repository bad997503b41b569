"""Sums over all values, derivatives, and the normal form of a term."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, permutations

from symsml.budget import Budget
from symsml.errors import Undecided
from symsml.provers.densities.arithmetic import (
    Arithmetic,
    Values,
    assignments,
    is_marginal,
    law_of,
    marginals,
    marginals_at,
    unmoved,
    value_named,
    values_of,
)
from symsml.provers.densities.forms import NOTHING, UNIT, Atom, Form, Product, alone, product_of, single, sum_of
from symsml.provers.densities.relations import Law, Marginal, subsets
from symsml.terms import Add, Apply, Call, Constant, Mul, Number, Pow, Symbol, Term
from symsml.terms.densities.nodes import Density, JointLaw, Outcome, Slope, Total, Variable


class Calculus(Arithmetic):
    """Each of `formulas` gives a density, and so a marginal in terms of a smaller one."""

    def __init__(self, budget: Budget, formulas: Sequence[tuple[Density, Term]] = ()) -> None:
        super().__init__(budget)
        self.formulas = formulas
        self._numbers = count()

    def form(self, term: Term, values: Values) -> Form:
        """The normal form of a term in plain variables, some of which have `values`."""
        self.budget.spend()
        match term:
            case Number(value):
                return UNIT.scaled(value)
            case Variable(name) | Symbol(name) | Constant(name):
                return values[name] if name in values else value_named(name)
            case Add(terms):
                return sum_of(self.form(each, values) for each in terms)
            case Mul(factors):
                return self.times(*[self.form(each, values) for each in factors])
            case Pow(base, exponent):
                return self._raised(self.form(base, values), self.form(exponent, values))
            case Apply(function, argument):
                return self._applied(function, self.form(argument, values))
            case Call(name, arguments):
                return alone(Atom("call", name, tuple(self.reduced(self.form(each, values)) for each in arguments)))
            case Density(law, outcomes, conditions):
                whole, given = (self._marginal(law, each, values) for each in (outcomes + conditions, conditions))
                return self.times(whole, self.power(given, Fraction(-1)))
            case Total(bound, domain, body) if domain.name in self.listed:
                return sum_of(self.form(body, {**values, bound.name: each}) for each in self.listed[domain.name])
            case Total(bound, domain, body):
                dummy = self.dummy(domain.name)
                return self.total([dummy], self.form(body, {**values, bound.name: alone(dummy)}))
            case Slope(body, variable, axis):
                # A fresh value varies alone, whatever the variable stands for here.
                moving = Atom("value", f"{variable.name} {next(self._numbers)}")
                point = self.form(variable, values)
                if point == value_named(variable.name):
                    return self.slope(self.form(body, values), variable.name, axis)
                slope = self.slope(self.form(body, {**values, variable.name: alone(moving)}), moving.name, axis)
                return self.substituted(slope, {moving.name: point})
        raise Undecided(f"no rule takes a {type(term).__name__} among densities")

    def joint(self, law: Law, values: Values) -> Form:
        for density, formula in self.formulas:
            outcomes = density.outcomes + density.conditions
            if {each.variable.name for each in outcomes} == values.keys() and self.law(density.law, {}) == law:
                self.budget.spend(200)  # formulas may be circular
                named = {
                    each.value.name: values[each.variable.name] for each in outcomes if isinstance(each.value, Variable)
                }
                given = {each.variable.name: values[each.variable.name] for each in density.conditions}
                return self.times(self.form(formula, named), self.joint(law, given))
        return super().joint(law, values)

    def law(self, law: JointLaw, values: Values) -> Law:
        return Law(law.name, tuple(self.form(parameter, values) for parameter in law.parameters))

    def _marginal(self, law: JointLaw, outcomes: tuple[Outcome, ...], values: Values) -> Form:
        taken: dict[str, Form] = {}
        for outcome in outcomes:
            value = self.form(outcome.value, values)
            if taken.setdefault(outcome.variable.name, value) != value:
                raise Undecided(f"{outcome.variable.name} has two values in one density")
        return self.joint(self.law(law, values), taken)

    def _raised(self, base: Form, exponent: Form) -> Form:
        if exponent.number is not None:
            return self.power(base, exponent.number)
        if self.is_positive(base):
            return self.exp(self.times(exponent, self.log(base)))
        return alone(Atom("call", "power", (base, exponent)))

    def _applied(self, function: str, argument: Form) -> Form:
        if function == "log":
            self.note_positive(argument)
            return self.log(argument)
        if function == "abs":
            return self.exp(self.log(argument)) if argument else argument
        return self.exp(argument) if function == "exp" else alone(Atom("call", function, (self.reduced(argument),)))

    def dummy(self, domain: str) -> Atom:
        return Atom("value", f"{domain} {next(self._numbers)}", labels=(domain,))

    def substituted(self, form: Form, values: Values) -> Form:
        def changed(atom: Atom, exponent: Fraction) -> Form:
            if atom.free.isdisjoint(values):
                return alone(atom, exponent)
            return self.power(self._substituted(atom, values), exponent)

        return sum_of(self.times(*[changed(*power) for power in p]).scaled(w) for p, w in form.terms.items())

    def _substituted(self, atom: Atom, values: Values) -> Form:
        if atom.kind == "value":
            return values[atom.name]
        if atom.kind == "total":
            dummies, body = self.opened(atom)
            return self.total(dummies, self.substituted(body, values))
        parts = tuple(self.substituted(part, values) for part in atom.parts)
        if atom.kind in ("joint", "call"):
            return alone(Atom(atom.kind, atom.name, parts, atom.labels, atom.slopes))
        return self.log(parts[0]) if atom.kind == "log" else self.exp(parts[0]) if atom.kind == "exp" else parts[0]

    def opened(self, total: Atom) -> tuple[list[Atom], Form]:
        """Fresh values for a total to run over, and its body in them."""
        bound = [next(part.atoms()) for part in total.parts[1:]]
        dummies = [self.dummy(each.labels[0]) for each in bound]
        return dummies, self.substituted(
            total.parts[0], {a.name: alone(b) for a, b in zip(bound, dummies, strict=True)}
        )

    def total(self, dummies: Sequence[Atom], body: Form) -> Form:
        """The sum of the body over all values of the dummies."""
        terms = self.reduced(body).terms.items()
        return self.reduced(sum_of(self._total(dummies, product).scaled(weight) for product, weight in terms))

    def _total(self, dummies: Sequence[Atom], product: Product) -> Form:
        self.budget.spend(5 + len(product))
        if not dummies:
            return single(product)
        names = {dummy.name for dummy in dummies}
        for atom, exponent in product:
            if atom.kind == "total" and exponent >= 1 and not names.isdisjoint(atom.free):
                more, body = self.opened(atom)
                return self.total([*dummies, *more], self.times(single(product), alone(atom, -1), body))
        for dummy in dummies:
            inside, outside = _split(product, {dummy.name})
            summed = self._summed_out(dummy, inside)
            if summed is None and dummies[1:] and any(atom.kind == "total" for atom, _ in outside):
                closed = self._closed([dummy], inside)
                summed = closed if any(dict(outside).get(atom, 0) < 0 for atom in closed.atoms()) else None
            if summed is not None:
                return self.total([each for each in dummies if each != dummy], self.times(single(outside), summed))
        factors = [
            self._closed(group, _split(product, {d.name for d in group})[0]) for group in _linked(dummies, product)
        ]
        return self.times(single(_split(product, names)[1]), *factors)

    def _summed_out(self, dummy: Atom, inside: Product) -> Form | None:
        """The sum rule, if the factors with the dummy are a marginal that has it as the value of its own variable."""
        variable = dummy.labels[0]
        for atom, _ in inside:
            places = [place for place, part in enumerate(atom.parts) if part.mentions(dummy.name)]
            if atom.kind != "joint" or values_of(atom).get(variable) != alone(dummy) or places[1:]:
                return None
        if len(inside) == 1 and inside[0][1] == 1:
            return self._without(inside[0][0], variable)
        if self.relations is None or not inside or not all(is_marginal(atom) for atom, _ in inside):
            return None
        values = next(assignments(inside))
        vector, rest = marginals_at(inside, values)
        laws = dict.fromkeys(marginal.law for marginal in vector)
        for law, others in ((law, others) for others in subsets(values.keys() - {variable}) for law in laws):
            whole = Marginal(law, others | {variable})
            quotient = vector | {whole: vector.get(whole, Fraction(0)) - 1}
            left = self.relations.reduced(quotient, frozenset(values), unmoved(values), variable)
            if not rest and not any(exponent and variable in each.variables for each, exponent in left.items()):
                return self.times(single(marginals(left, values)), self.joint(law, {n: values[n] for n in others}))
        return None

    def _without(self, joint: Atom, variable: str) -> Form | None:
        rest = {name: value for name, value in values_of(joint).items() if name != variable}
        if not joint.slopes:
            return self.joint(law_of(joint), rest)
        if any(by == variable for by, _ in joint.slopes):
            return None
        if not rest:
            return NOTHING
        parts = (*rest.values(), *law_of(joint).parameters)
        return alone(Atom("joint", joint.name, parts, tuple(rest), joint.slopes))

    def _closed(self, dummies: Sequence[Atom], inside: Product) -> Form:
        """An atom for the total, whose bound values have the names that make its key least."""
        height = max((atom.height for atom, _ in inside), default=0)
        ordered = sorted(dummies, key=lambda dummy: dummy.labels)
        bound = [alone(Atom("value", f"#{height}.{k}", labels=each.labels)) for k, each in enumerate(ordered)]
        bodies = []
        for order in _orders(ordered):
            self.budget.spend(5)
            renamed = {dummy.name: name for dummy, name in zip(order, bound, strict=True)}
            bodies.append(self.substituted(single(inside), renamed))
        body = min(bodies, key=lambda each: each.key)
        return sum_of(alone(Atom("total", "", (single(p), *bound))).scaled(w) for p, w in body.terms.items())

    def slope(self, form: Form, name: str, axis: int) -> Form:
        """The derivative by the value `name`."""
        return sum_of(
            self.times(single(product, weight * exponent), alone(atom, -1), self._slope(atom, name, axis))
            for product, weight in self.reduced(form).terms.items()
            for atom, exponent in product
            if name in atom.free
        )

    def _slope(self, atom: Atom, name: str, axis: int) -> Form:
        match atom.kind:
            case "value":
                return UNIT
            case "total":
                dummies, body = self.opened(atom)
                return self.total(dummies, self.slope(body, name, axis))
            case "log" | "exp" | "group":
                outer = {"exp": alone(atom), "group": UNIT}.get(atom.kind) or self.power(atom.parts[0], Fraction(-1))
                return self.times(outer, self.slope(atom.parts[0], name, axis))
        positions = (*atom.labels, *map(str, range(len(atom.parts) - len(atom.labels))))
        return sum_of(
            self.times(
                alone(Atom(atom.kind, atom.name, atom.parts, atom.labels, tuple(sorted([*atom.slopes, (by, axis)])))),
                self.slope(part, name, axis),
            )
            for by, part in zip(positions, atom.parts, strict=True)
            if part.mentions(name)
        )


def _split(product: Product, names: set[str]) -> tuple[Product, Product]:
    """The factors that mention any of the names, and the others."""
    inside = product_of(power for power in product if not names.isdisjoint(power[0].free))
    return inside, tuple(power for power in product if names.isdisjoint(power[0].free))


def _linked(dummies: Sequence[Atom], product: Product) -> list[list[Atom]]:
    """The dummies in groups that share no factor."""
    groups = [[dummy] for dummy in dummies]
    for atom, _ in product:
        touched = [group for group in groups if any(dummy.name in atom.free for dummy in group)]
        if touched[1:]:
            groups = [group for group in groups if group not in touched] + [
                [dummy for group in touched for dummy in group]
            ]
    return groups


def _orders(dummies: list[Atom]) -> Iterator[list[Atom]]:
    """Each order that only exchanges dummies of one domain. The dummies come sorted by domain."""
    if not dummies:
        yield []
        return
    alike = [dummy for dummy in dummies if dummy.labels == dummies[0].labels]
    for first in permutations(alike):
        yield from ([*first, *rest] for rest in _orders(dummies[len(alike) :]))
