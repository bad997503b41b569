"""Products, powers, logarithms and exponentials of forms, and the reduction of products of marginals."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from itertools import product as choices

from flint import fmpz

from symsml.budget import Budget
from symsml.errors import Undecided
from symsml.provers.densities.forms import (
    NOTHING,
    UNIT,
    Atom,
    Form,
    Product,
    alone,
    key_of,
    product_of,
    raised,
    single,
    sum_of,
)
from symsml.provers.densities.relations import Law, Marginal, Names, Relations, Vector

Values = Mapping[str, Form]
_MOST_ASSIGNMENTS, _HIGHEST_POWER, _LARGEST_FACTORED = 8, 64, 10**12


def value_named(name: str) -> Form:
    return alone(Atom("value", name))


def law_of(joint: Atom) -> Law:
    return Law(joint.name, joint.parts[len(joint.labels) :])


def values_of(joint: Atom) -> dict[str, Form]:
    return dict(zip(joint.labels, joint.parts, strict=False))


def is_marginal(atom: Atom) -> bool:
    return atom.kind == "joint" and not atom.slopes


def unmoved(values: Values) -> Names:
    return frozenset(name for name, value in values.items() if value == value_named(name))


class Arithmetic:
    """`listed` has all the values of some variables. A marginal at the last is what the others leave over."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.relations: Relations | None = None
        self.listed: dict[str, tuple[Form, ...]] = {}
        self._positive: set[object] = set()

    def joint(self, law: Law, values: Values) -> Form:
        for name, value in values.items():
            if name in self.listed and value == self.listed[name][-1]:
                rest = {other: each for other, each in values.items() if other != name}
                others = [self.joint(law, rest | {name: each}) for each in self.listed[name][:-1]]
                return self.joint(law, rest) - sum_of(others)
        names = tuple(sorted(values))
        return alone(Atom("joint", law.name, (*[values[n] for n in names], *law.parameters), names)) if names else UNIT

    def times(self, *forms: Form) -> Form:
        """A sum among the factors is first matched with any sum that divides."""
        divisors = {atom for form in forms if len(form.terms) == 1 for atom in form.atoms() if atom.kind == "group"}
        result = UNIT
        factors = [self._matched(form, divisors) for form in forms]
        for form in sorted(factors, key=lambda form: len(form.terms)):
            self.budget.spend(1 + 2 * len(result.terms) * len(form.terms))
            pairs = choices(result.terms.items(), form.terms.items())
            result = sum_of(single(product_of(a + b), u * v) for (a, u), (b, v) in pairs)
        return sum_of(self._expanded(product, weight) for product, weight in result.terms.items())

    def _matched(self, form: Form, divisors: set[Atom]) -> Form:
        is_whole = not any(atom.kind == "group" for atom in form.atoms())
        if divisors and is_whole and len(self.reduced(form).terms) > 1:
            grouped = single(*self.factored(form))
            if not divisors.isdisjoint(grouped.atoms()):
                return grouped
        return form

    def _expanded(self, product: Product, weight: Fraction) -> Form:
        """With every sum that stands under a whole positive power multiplied out."""
        for place, (atom, exponent) in enumerate(product):
            if atom.kind == "group" and exponent > 0 and exponent.denominator == 1:
                self.budget.spend(int(exponent))
                rest = single(product[:place] + product[place + 1 :], weight)
                return self.times(rest, *atom.parts * int(exponent))
        return single(product, weight)

    def factored(self, form: Form) -> tuple[Product, Fraction]:
        """The form as one product: what its terms have in common, times a group of the rest."""
        form = self.reduced(form)
        if not form:
            raise Undecided("zero is under a logarithm or a fraction bar")
        if len(form.terms) == 1:
            return next(iter(form.terms.items()))
        exponents = [dict(product) for product in form.terms]
        common = product_of((atom, min(each.get(atom, Fraction(0)) for each in exponents)) for atom in {*form.atoms()})
        inverse = raised(common, -1)
        rest = sum_of(self._expanded(product_of(product + inverse), weight) for product, weight in form.terms.items())
        if len(rest.terms) < 2:
            product, weight = self.factored(rest)
            return product_of(common + product), weight
        weight = rest.terms[min(rest.terms, key=key_of)]
        return product_of((*common, (Atom("group", "", (rest.scaled(1 / weight),)), Fraction(1)))), weight

    def power(self, form: Form, exponent: Fraction) -> Form:
        if abs(exponent) > _HIGHEST_POWER:
            raise Undecided("a power is too high")
        if exponent.denominator != 1:
            if self.is_positive(form):
                return self.exp(self.log(form).scaled(exponent))
            return alone(Atom("call", f"power {exponent}", (self.reduced(form),)))
        if exponent >= 0:
            return self.times(*[form] * int(exponent))
        product, weight = self.factored(form)
        return self._expanded(raised(product, exponent), weight ** int(exponent))

    def log(self, form: Form) -> Form:
        """The logarithm of the absolute value, which splits over a product whatever the signs."""
        product, weight = self.factored(form)
        logs = [
            (atom.parts[0] if atom.kind == "exp" else alone(Atom("log", "", (alone(atom),)))).scaled(exponent)
            for atom, exponent in product
        ]
        for whole, sign in ((abs(weight.numerator), 1), (weight.denominator, -1)):
            primes = fmpz(whole).factor() if whole < _LARGEST_FACTORED else [(whole, 1)]
            logs += [alone(Atom("log", "", (UNIT.scaled(int(p)),))).scaled(sign * int(times)) for p, times in primes]
        return sum_of(logs)

    def exp(self, form: Form) -> Form:
        factors = []
        for product, weight in self.reduced(form).terms.items():
            is_log = len(product) == 1 and product[0][0].kind == "log" and product[0][1] == 1
            inner = product[0][0].parts[0] if is_log else NOTHING
            if is_log and inner.number is None and self.is_positive(inner):
                factors.append(alone(next(inner.atoms()), weight))
            elif inner.number and weight.denominator == 1:
                factors.append(self.power(inner, weight))
            else:
                factors.append(alone(Atom("exp", "", (single(product),)), weight))
        return self.times(*factors)

    def note_positive(self, form: Form) -> None:
        """If the form is positive, and just one of its factors is of unknown sign, then that factor is positive."""
        product, weight = self.factored(form)
        unknown = [(atom, exponent) for atom, exponent in product if not self._is_positive(atom)]
        if weight > 0 and len(unknown) == 1 and unknown[0][1] % 2 == 1:
            self._positive.add(_at_all_values(unknown[0][0]))

    def is_positive(self, form: Form) -> bool:
        return bool(form) and min(form.terms.values()) > 0 and all(map(self._is_positive, form.atoms()))

    def _is_positive(self, atom: Atom) -> bool:
        if atom.kind in ("group", "total") and self.is_positive(atom.parts[0]):
            return True
        if atom.kind == "log":
            return atom.parts[0].number is not None
        return atom.kind == "exp" or is_marginal(atom) or _at_all_values(atom) in self._positive

    def is_not_negative(self, product: Product) -> bool:
        def is_so(atom: Atom) -> bool:
            is_sum = atom.kind == "total" and min(atom.parts[0].terms.values()) > 0
            return self._is_positive(atom) or (is_sum and all(map(self.is_not_negative, atom.parts[0].terms)))

        return all(exponent % 2 == 0 or is_so(atom) for atom, exponent in product)

    def is_zero(self, form: Form) -> bool:
        """After multiplying by every sum that divides."""
        while form := self.reduced(form):
            divisors = [(atom, e) for product in form.terms for atom, e in product if atom.kind == "group" and e <= -1]
            if not divisors:
                return False
            atom = max(divisors, key=lambda power: len(power[0].key))[0]
            form = self.times(form, alone(atom))
        return True

    def reduced(self, form: Form) -> Form:
        """With each product of marginals in its simplest form under the relations."""
        if self.relations is None:
            return form
        return sum_of(single(self._reduced(product), weight) for product, weight in form.terms.items())

    def _reduced(self, product: Product) -> Product:
        assert self.relations is not None
        for values in assignments(product):
            vector, rest = marginals_at(product, values)
            simplest = self.relations.reduced(vector, frozenset(values), unmoved(values))
            product = product_of(rest + marginals(simplest, values))
        return product


def assignments(product: Product) -> Iterator[dict[str, Form]]:
    """The ways to give each variable one of the values at which the product's marginals take it."""
    taken: dict[str, dict[Form, None]] = {}
    for atom, _ in product:
        for name, value in values_of(atom).items() if is_marginal(atom) else ():
            taken.setdefault(name, {})[value] = None
    return (dict(zip(taken, chosen, strict=True)) for chosen in islice(choices(*taken.values()), _MOST_ASSIGNMENTS))


def marginals_at(product: Product, values: Values) -> tuple[Vector, Product]:
    """The marginals that are taken at these values, and the other factors."""
    vector, rest = {}, []
    for atom, exponent in product:
        if is_marginal(atom) and values_of(atom).items() <= values.items():
            vector[Marginal(law_of(atom), frozenset(atom.labels))] = exponent
        else:
            rest.append((atom, exponent))
    return vector, tuple(rest)


def marginals(vector: Vector, values: Values) -> Product:
    powers = []
    for (law, variables), exponent in vector.items():
        names = tuple(sorted(variables))
        powers.append((Atom("joint", law.name, (*[values[name] for name in names], *law.parameters), names), exponent))
    return product_of(powers)


def _at_all_values(atom: Atom) -> object:
    """A key that a function shares with itself at other bound values of the same domains."""
    if atom.kind != "call":
        return atom
    bound = [next((each for each in part.atoms() if each.labels and part == alone(each)), None) for part in atom.parts]
    places = [
        (each.labels, bound.index(each)) if each and each.kind == "value" else part
        for each, part in zip(bound, atom.parts, strict=True)
    ]
    return atom.name, atom.slopes, *places
