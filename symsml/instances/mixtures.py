"""Finite laws with prescribed moments. The result is only a suggestion, and is examined like any other instance.

Among laws that share their means, variances and all other moments are linear in the law. So the givens are evaluated on
many laws with two outcomes, and linear programming finds a mixture of those that meets them, in rational numbers.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import sub
from random import Random

from flint import fmpq, fmpq_mat

from symsml.budget import Budget
from symsml.instances.evaluator import Evaluator
from symsml.instances.examination import BITS, Ground, Trial, is_met, scope_of
from symsml.instances.formal import working
from symsml.instances.instance import CHANCE, Indices, Instance, Slot
from symsml.instances.matrices import cells_of, pairwise, unpack
from symsml.instances.numbers import HALF, ONE, ZERO, Scalar, Unsupported
from symsml.terms import Compare, Expectation, Symbol
from symsml.terms.build import meaning

Cell = tuple[str, Indices, int, int]  # a slot without its layer
Law = list[tuple[Scalar, list[Scalar]]]  # each outcome's probability, and its value in each cell

_MOST_CELLS, _DIRECTIONS_PER_SCALE = 6, 10
_SCALES = (ONE, fmpq(2), fmpq(1, 4), fmpq(6), fmpq(100))


@dataclass
class _Group:
    """The givens about variables that share their outcomes, and the mean of each cell that they read."""

    equations: list[Ground] = field(default_factory=list)
    bounds: list[Ground] = field(default_factory=list)
    means: dict[Cell, Scalar] = field(default_factory=dict)


class Mixer:
    def __init__(self, trial: Trial, budget: Budget, random: Random) -> None:
        self.trial, self.budget, self.random = trial, budget, random
        self.random_names = {symbol.name for symbol in trial.symbols if symbol.is_random}

    def instance(self) -> Instance:
        """The trial's instance with new laws, and with the constants that it had."""
        with working(BITS, self.budget):
            groups = {key: group for key, group in self._groups().items() if group.equations}
            laws = {key: self._law(key, group) for key, group in groups.items()}
        if not laws:
            return self.trial.instance
        count, entries = max(map(len, laws.values())), dict[Slot, Scalar]()
        for key, law in laws.items():
            (chance, point), copies = law[0], count - len(law) + 1
            entries |= _entries(key, groups[key], [(chance / copies, point)] * copies + law[1:])
        return self._with(entries, count)

    def _with(self, laws: dict[Slot, Scalar], count: int) -> Instance:
        old = self.trial.instance
        kept = {slot: x for slot, x in old.entries.items() if slot[0] != CHANCE and slot[0] not in self.random_names}
        return replace(old, entries=kept | laws).with_outcomes(count)

    def _reader(self, instance: Instance) -> Evaluator:
        return Evaluator(self.trial.setting, instance, self.budget, exact=True)

    def _groups(self) -> dict[Indices, _Group]:
        groups: dict[Indices, _Group] = {}
        instance = self.trial.instance
        for ground in self.trial.grounds:
            statement, reader = ground.statement, self._reader(instance)
            if not isinstance(statement, Compare) or self.random_names.isdisjoint(statement.free):
                continue
            is_met(reader, ground)
            keys = {slot[1] for slot in reader.read if slot[0] == CHANCE}
            if len(keys) != 1 or not (statement.random or statement.relation == "="):
                continue
            group = groups.setdefault(keys.pop(), _Group())
            (group.bounds if statement.random else group.equations).append(ground)
            for name, table, layer, row, column in reader.read:
                if name in self.random_names:
                    drawn = instance.entries[name, table, layer, row, column]
                    is_free = reader.setting.domain(name, table) is None
                    group.means.setdefault((name, table, row, column), ZERO if is_free else drawn)
            group.means |= _stated_means(reader, ground)
        return groups

    def _law(self, key: Indices, group: _Group) -> Law:
        if len(group.means) > _MOST_CELLS:
            raise Unsupported("the givens fix the moments of too many variables")
        parts, columns = [], []
        # In a fixed order, every mixture would be the same: ±1, if the variance is 1.
        pairs = list(self._pairs(list(group.means.values())))
        self.random.shuffle(pairs)
        for part in pairs:
            reader = self._reader(self._with(_entries(key, group, part), 2))
            if all(is_met(reader, bound) for bound in group.bounds):
                gaps = [gap for equation in group.equations for gap in _gaps(reader, equation)]
                if all(type(gap) is fmpq for gap in gaps):
                    parts.append(part)
                    columns.append(gaps)
        chances: dict[tuple[Scalar, ...], Scalar] = {}
        for k, share in _cancelling_shares(columns, self.budget).items():
            for chance, point in parts[k]:
                chances[tuple(point)] = chances.get(tuple(point), ZERO) + share * chance
        return [(chance, list(point)) for point, chance in chances.items()]

    def _pairs(self, means: list[Scalar]) -> Iterator[Law]:
        """Laws with two outcomes and these means, at several scales; some are skewed."""
        size, random = len(means), self.random
        axes = [tuple(int(k == axis) for k in range(size)) for axis in range(size)]
        steps = [(ZERO, HALF, axes[0])]
        for scale in _SCALES:
            drawn = [tuple(random.randint(-3, 3) for _ in means) for _ in range(_DIRECTIONS_PER_SCALE)]
            steps += [(scale, HALF, axis) for axis in axes]
            steps += [(scale, random.choice((HALF, fmpq(1, 4))), direction) for direction in drawn]
        for scale, chance, direction in dict.fromkeys(steps):
            yield [
                (p, [mean + reach * scale * step for mean, step in zip(means, direction, strict=True)])
                for p, reach in ((chance, 1 / chance - 1), (1 - chance, -ONE))
            ]


def _entries(key: Indices, group: _Group, law: Law) -> dict[Slot, Scalar]:
    entries = {(CHANCE, key, layer, 0, 0): chance for layer, (chance, _) in enumerate(law[:-1])}
    for layer, (_, point) in enumerate(law):
        entries |= {(name, table, layer, i, j): x for (name, table, i, j), x in zip(group.means, point, strict=True)}
    return entries


def _stated_means(reader: Evaluator, ground: Ground) -> dict[Cell, Scalar]:
    """Those that a given such as E[x] = μ fixes."""
    match ground.statement:
        case Compare("=", left, right):
            for side, other in ((meaning(left), right), (meaning(right), left)):
                if isinstance(side, Expectation) and isinstance(symbol := meaning(side.body), Symbol):
                    scope = scope_of(reader, ground)
                    table = reader.instance.layout.place(symbol.name, reader.indices(symbol, scope)).table
                    rows = unpack(reader.value(other, scope)).row_lists() if not ground.statement.random else []
                    return {(symbol.name, table, i, j): x for i, row in enumerate(rows) for j, x in enumerate(row)}
    return {}


def _gaps(reader: Evaluator, equation: Ground) -> list[Scalar]:
    statement, scope = equation.statement, scope_of(reader, equation)
    assert isinstance(statement, Compare)
    return cells_of(pairwise(sub, reader.value(statement.left, scope), reader.value(statement.right, scope)))


def _cancelling_shares(columns: list[list[Scalar]], budget: Budget) -> dict[int, Scalar]:
    """Positive shares that sum to 1 and make the columns cancel, by the first phase of the simplex method.

    The last row is the sum of the rows that still have an artificial unknown. Bland's rule keeps it from cycling.
    """
    rows = [[*row, ZERO] for row in zip(*columns, strict=True)] + [[ONE] * (len(columns) + 1)]
    height, width = len(rows), len(columns)
    table = fmpq_mat([*rows, [sum(column, ZERO) for column in zip(*rows, strict=True)]])
    basis = [width + i for i in range(height)]
    while table[height, width]:
        budget.spend(1 + height * width // 16)
        entering = next((j for j in range(width) if table[height, j] > 0), None)
        if entering is None:
            raise Unsupported("no law with the given moments was found")
        rising = [i for i in range(height) if table[i, entering] > 0]
        _, _, leaving = min((table[i, width] / table[i, entering], basis[i], i) for i in rising)
        row = fmpq_mat([[table[leaving, j] / table[leaving, entering] for j in range(width + 1)]])
        table -= fmpq_mat([[table[i, entering] - int(i == leaving)] for i in range(height + 1)]) * row
        basis[leaving] = entering
    return {j: table[i, width] for i, j in enumerate(basis) if j < width and table[i, width]}
