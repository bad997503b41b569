"""Seeded drawing of values, in a style and within each symbol's domain."""

from __future__ import annotations

from itertools import product
from math import gcd
from random import Random

from flint import fmpq

from symsml.budget import Budget
from symsml.instances.evaluator import Evaluator
from symsml.instances.formal import PI, formal_function, formal_power
from symsml.instances.instance import Coupling, Dependence, Indices, Instance
from symsml.instances.matrices import Value, tabulate
from symsml.instances.numbers import HALF, ONE, ZERO, Scalar, approximate, rational
from symsml.instances.setting import Bound, Domain, Setting
from symsml.instances.structures import SQUARE_STRUCTURES, STRUCTURES
from symsml.terms import Number, Symbol, Term
from symsml.terms.base import ValueRecord

_GENERIC = [fmpq(p, q) for q in (1, 2, 3, 4, 5, 7) for p in range(2, 4 * q + 2) if gcd(p, q) == 1 and p != q]
_SMALL = [fmpq(k) for k in (0, 0, 1, 1, -1, -1, 2, -2, 3)] + [HALF, -HALF]
_IRRATIONAL = [PI * fmpq(k, 2) for k in (1, 2, 3, 4, 8, 16, 40)] + [
    *[formal_power(fmpq(square), power) for square in (2, 3) for power in (HALF, -HALF)],
    *[formal_function("exp", power) for power in (ONE, -ONE)],
    formal_function("log", fmpq(2)),
]
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23)
_LIMIT_STEPS = 1000
_LARGEST_STRUCTURE = 10


class Style(ValueRecord):
    """`numbers` are the kinds of number to mix; see `Sampler.number`. With `loose`, domains are left to the repair."""

    numbers: tuple[str, ...] = ("generic",)
    sizes: tuple[int, ...] = (3, 2, 4, 5)
    in_order: bool = True  # whether each new integer takes the next of `sizes`, or any
    structured: float = 0
    outcomes: int = 3
    dependence: Dependence = "joint"
    coupling: Coupling = "none"
    degree: int = 3
    loose: bool = False
    mirrored: bool = False  # whether finite laws are symmetric about zero
    mixed: bool = False  # whether they are built as mixtures that have the given moments
    solved: bool = False  # whether Z3 is asked if the givens can't be met otherwise


def special_points(count: int) -> list[tuple[Scalar, ...]]:
    """Irrational values for one variable. For two or three, those on which the rules for powers and signs turn."""
    if count == 1:
        return [(x,) for x in _IRRATIONAL]
    return list(product((-ONE, fmpq(2), HALF, ZERO), repeat=count)) if count in (2, 3) else []


class Sampler:
    """`landmarks` are the numbers that the problem mentions."""

    def __init__(self, setting: Setting, style: Style, random: Random, landmarks: tuple[Scalar, ...] = ()) -> None:
        self.setting, self.style, self.random, self.landmarks = setting, style, random, landmarks or (ONE,)
        self._unused: list[Scalar] = []
        self._tie: Scalar | None = None
        self._integers = 0
        self._drawing: list[str] = []
        self._events: dict[tuple[str, Indices], int] = {}

    def instance(self) -> Instance:
        style = self.style
        random = None if style.in_order else self.random
        return Instance(
            self, self.setting.layout(random, style.outcomes, style.dependence, style.coupling), style.degree
        )

    def number(self) -> Scalar:
        random, kinds = self.random, self.style.numbers
        sign = 1 if random.random() < 0.6 else -1
        match kinds[0] if len(kinds) == 1 else random.choice(kinds):
            case "generic":
                return sign * self._generic()
            case "positive":
                return self._generic()
            case "negative":
                return -self._generic()
            case "unit":
                return 1 / (1 + self._generic())
            case "wide":
                return sign * self._generic() * random.choice((fmpq(1, 10), 3, 10, 30))
            case "small":
                return random.choice(_SMALL)
            case "zero":
                return ZERO
            case "alike":
                return fmpq(1, self.style.sizes[0])
            case "tie":
                self._tie = random.choice(_SMALL + _GENERIC[:8]) if self._tie is None else self._tie
                return self._tie
            case "huge":
                return sign * self._magnitude()
            case "tiny":
                return sign / self._magnitude()
            case "landmark":
                nudge = random.choice((0, 0, 1, -1)) / self._magnitude()
                return random.choice((1, 1, 1, -1)) * random.choice(self.landmarks) + nudge
        return sign * random.choice(_IRRATIONAL)

    def _generic(self) -> Scalar:
        self._unused = self._unused or list(_GENERIC)
        return self._unused.pop(int(self.random.random() * len(self._unused)))

    def _magnitude(self) -> Scalar:
        return fmpq(10) ** self.random.choice((1, 1, 2, 2, 3, 4, 6, 9, 12, 18, 25, 40, 100))

    def coefficient(self) -> Scalar:
        return self.number() if self.style.numbers[0] != "generic" else fmpq(self.random.choice((-3, -2, -1, 1, 2, 3)))

    def probabilities(self, count: int) -> list[Scalar]:
        stated = [x for x in self.landmarks if 0 < x < 1] if count == 2 and "landmark" in self.style.numbers else []
        if stated and self.style.coupling != "halved":
            # A bound on a probability fails first just beyond the stated number.
            chance = self.random.choice(stated)
            chance += self.random.choice((1, 1, -1)) * chance * (1 - chance) / 1000
            return [chance, 1 - chance][:: self.random.choice((1, -1))]
        if self.style.coupling == "halved":
            weights = [count - 1] + [1] * (count - 1)
        elif self.style.mirrored:
            weights = [1] * count
        elif self.style.in_order:
            # With two outcomes, 1 : 4 gives a rational standard deviation.
            weights = [1, 4] if count == 2 else [_PRIMES[k % len(_PRIMES)] for k in range(count)]
        else:
            pool = self.random.choice(((1,), (1, 2, 3), (1, 2, 3, 5, 8), (1, 1, 30), (1, 1000)))
            weights = [self.random.choice(pool) for _ in range(count)]
        return [fmpq(weight, sum(weights)) for weight in weights]

    def cells(self, instance: Instance, symbol: Symbol, key: tuple[Indices, int], rows: int, columns: int) -> Value:
        domain = self.setting.domain(symbol.name, key[0])
        if domain is None or (self.style.loose and symbol.indices):
            domain = _ANYTHING
        if symbol.is_random and self.style.mirrored and domain is _ANYTHING and key[1] % 2:
            twin = symbol.name, key[0], key[1] - 1
            return tabulate(rows, columns, lambda i, j: -instance.entries.get((*twin, i, j), ZERO))
        if domain.choices:
            return tabulate(rows, columns, lambda i, j: self._choice(instance, symbol, domain, key))
        if domain.structure and rows == columns:
            return self._structured(domain.structure, rows)
        low, high = (
            self._tightest(instance, symbol, domain.lower, 1),
            self._tightest(instance, symbol, domain.upper, -1),
        )
        if symbol.integer:
            return tabulate(rows, columns, lambda i, j: self._integer(low, high))
        if low or high:
            return tabulate(rows, columns, lambda i, j: self._between(low, high))
        if (
            1 < max(rows, columns) <= _LARGEST_STRUCTURE
            and self.style.structured
            and self.random.random() < self.style.structured
        ):
            structures = SQUARE_STRUCTURES if rows == columns else STRUCTURES
            return self.random.choice(list(structures.values()))(rows, columns, self.number, self.random)
        return tabulate(rows, columns, lambda i, j: self.number())

    def _choice(self, instance: Instance, symbol: Symbol, domain: Domain, key: tuple[Indices, int]) -> Scalar:
        """Events take the digits of the outcome's number, so that every combination of them can happen."""
        count = len(domain.choices)
        position = self.random.randrange(count)
        if symbol.is_random:
            place = count ** self._events.setdefault((symbol.name, key[0]), len(self._events))
            if place * count <= instance.layout.outcomes and not self.style.loose:
                position = key[1] // place % count
            elif self.style.in_order and key[1] < count:
                position = key[1]
        return self._constant(instance, domain.choices[position])

    def _structured(self, structure: str, size: int) -> Value:
        if structure == "permutation":
            order = self.random.sample(range(size), size)
            return tabulate(size, size, lambda i, j: fmpq(int(order[i] == j)))
        kinds: tuple[str, ...] = ("symmetric" if structure == "symmetric" else "definite",)
        if not self.style.in_order and size <= _LARGEST_STRUCTURE:
            kinds = (*kinds, "gram", *(("singular gram", "singular gram", "projector") if structure != "≻" else ()))
        return SQUARE_STRUCTURES[self.random.choice(kinds)](size, size, self.number, self.random)

    def _constant(self, instance: Instance, term: Term) -> Scalar:
        if isinstance(term, Number):
            return rational(term.value)
        evaluator = Evaluator(self.setting, instance, Budget.apart(_LIMIT_STEPS, "drawing a value"), exact=True)
        return evaluator.value(term, evaluator.root)

    def _tightest(
        self, instance: Instance, symbol: Symbol, bounds: list[Bound], side: int
    ) -> tuple[Scalar, bool] | None:
        if not bounds or symbol.name in self._drawing:
            return None
        self._drawing.append(symbol.name)
        try:
            limits = [(self._constant(instance, limit), strict) for limit, strict in bounds if limit.shape.is_scalar]
        finally:
            self._drawing.pop()
        return max(limits, key=lambda limit: (side * approximate(limit[0]), limit[1]), default=None)

    def _integer(self, low: tuple[Scalar, bool] | None, high: tuple[Scalar, bool] | None) -> Scalar:
        style, random = self.style, self.random
        least = low and int(approximate(low[0]).floor() + 1 if low[1] else approximate(low[0]).ceil())
        most = high and int(approximate(high[0]).ceil() - 1 if high[1] else approximate(high[0]).floor())
        value = style.sizes[self._integers % len(style.sizes)] if style.in_order else random.choice(style.sizes)
        self._integers += 1
        if not style.in_order and (least is None or least < 1) and random.random() < 0.4:
            value = random.choice((0, 0, -1, -value))
        if least is not None and value < least:
            value = least + max(0, value - 1)
        if most is not None and (value > most or (not style.in_order and random.random() < 0.5)):
            start = most - 3 if least is None else min(least, most)
            value = max(start, most - self._integers % 2) if style.in_order else random.randint(start, most)
        return fmpq(value)

    def _between(self, low: tuple[Scalar, bool] | None, high: tuple[Scalar, bool] | None) -> Scalar:
        x = self.number()
        middle = approximate(x)
        margins = [(side * (middle - approximate(b[0])), b[1]) for b, side in ((low, 1), (high, -1)) if b]
        if all(margin > 0 or (margin == 0 and not strict) for margin, strict in margins):
            return x
        ends = [(end, side) for end, side in ((low, 1), (high, -1)) if end]
        (end, strict), side = self.random.choice(ends)
        if not strict and not self.style.in_order and self.random.random() < 0.3:
            return end
        distance = abs(middle) or ONE
        if low and high:
            distance = (high[0] - low[0]) * (distance / (1 + distance))
        return end + side * distance


_ANYTHING = Domain()
