"""Changes to an instance that may meet one hypothesis exactly. The caller verifies each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import add, mul, sub
from random import Random

from flint import fmpq

from symsml.budget import Budget
from symsml.instances import matrices
from symsml.instances.chance import over_outcomes
from symsml.instances.dual import FIRST_LEVEL, Dual, split
from symsml.instances.evaluator import Evaluator
from symsml.instances.examination import Ground, scope_of
from symsml.instances.formal import Formal
from symsml.instances.instance import CHANCE, Indices, Instance, Slot
from symsml.instances.isolation import isolate
from symsml.instances.matrices import Value, cells_of, pack, pairwise, product, transpose, unpack
from symsml.instances.numbers import HALF, ONE, ZERO, NoValue, Scalar, Unsupported, approximate, is_zero
from symsml.instances.outcomes import Outcome
from symsml.instances.quotient import Quotient, line
from symsml.instances.sampler import Sampler, Style
from symsml.instances.scope import Scope
from symsml.instances.setting import Setting
from symsml.instances.structures import SQUARE_STRUCTURES, STRUCTURES
from symsml.terms import Compare, Expectation, Symbol
from symsml.terms.build import meaning

Changes = dict[Slot, Scalar]
Move = Callable[[], list[Changes]]

_REDRAWN = ("generic", "unit", "small", "positive", "negative", "tiny", "wide", "huge")


@dataclass
class Mover:
    """`kept` are the equations that hold, each with the slots that it reads."""

    setting: Setting
    instance: Instance
    budget: Budget
    random: Random
    target: Ground
    reader: Evaluator
    kept: list[tuple[Ground, dict[Slot, None]]]

    def changes(self, slots: list[Slot]) -> Iterator[Changes]:
        """Rational solutions, irrational ones, those that only zero an array, and then guesses."""
        groups, irrational, trivial = self._groups(slots), [], []
        for changes in _results(self._solvers(groups)):
            if len(changes) > 1 and all(map(is_zero, changes.values())):
                trivial.append(changes)
            elif len(changes) > 1 and any(type(value) is Formal for value in changes.values()):
                irrational.append(changes)
            else:
                yield changes
        yield from (*irrational, *trivial)
        yield from _results(self._guesses(groups))

    def _groups(self, slots: list[Slot]) -> list[list[Slot]]:
        """The slots of each name, those that the fewest kept equations read coming first."""
        self.random.shuffle(slots)
        load = {slot: sum(slot in read for _, read in self.kept) for slot in slots}
        groups: dict[str, list[Slot]] = {}
        for slot in sorted(slots, key=load.__getitem__):
            groups.setdefault(slot[0], []).append(slot)
        return sorted(groups.values(), key=lambda group: (load[group[0]], group[0][0] == CHANCE, len(group)))

    def _solvers(self, groups: list[list[Slot]]) -> Iterator[Move]:
        statement = self.target.statement
        for group in groups:
            if isinstance(statement, Compare) and statement.relation in "=≈":
                yield from self._solutions(statement, group)
            elif isinstance(statement, Compare) and statement.relation != "≠":
                yield partial(self._newton, self.target, group)

    def _guesses(self, groups: list[list[Slot]]) -> Iterator[Move]:
        for group in groups:
            yield from (partial(self._scaled, group, factor) for factor in (fmpq(1, 4), fmpq(4), -ONE, fmpq(1, 50)))
        for group in groups:
            yield partial(self._restructured, group)
        for kind in _REDRAWN:
            yield from (partial(self._redrawn, group, kind) for group in groups)
        if len(groups) > 1:
            everything = [slot for group in groups for slot in group]
            yield from (partial(self._redrawn, everything, kind) for kind in ("tie", "small", "zero", "unit"))

    def _solutions(self, equation: Compare, group: list[Slot]) -> Iterator[Move]:
        isolated = Ground(isolate(equation, group[0][0], self.random.choice((1, 1, -1))), self.target.indices)
        member = [slot for slot in group if slot[1] == group[0][1]]
        entries, is_scalar = self.instance.entries, equation.left.shape.is_scalar
        if is_scalar and len(group) > 1 and self.setting.domain(*group[0][:2]):
            yield partial(self._along, isolated, dict.fromkeys(group, ZERO), {slot: entries[slot] for slot in group})
        yield partial(self._newton, isolated, member)
        if len(member) < len(group):
            yield partial(self._newton, isolated, group)
        if len(group) == 1 and isolated.statement is not equation:
            yield partial(self._along, self.target, {group[0]: ZERO}, {group[0]: ONE})
        if not is_scalar:
            yield partial(self._whitened, equation, member)
            yield partial(self._restructured, group)
        # A chord from a rational point of a quadric meets it in another.
        for unit in (ONE, ZERO) if len(group) > 1 else ():
            start = dict.fromkeys(group, ZERO) | {group[0]: unit}
            yield partial(self._along, isolated, start, {slot: entries[slot] - start[slot] for slot in group})
        yield partial(self._along, isolated, {group[-1]: ZERO}, {group[-1]: ONE})
        if any(slot[2] for slot in member):
            yield partial(self._spread, isolated, member)

    def _evaluator(self, changes: Changes) -> Evaluator:
        return Evaluator(self.setting, self.instance.changed(changes), self.budget, exact=True)

    def _differences(self, evaluator: Evaluator, ground: Ground) -> list[Value]:
        statement, scope = ground.statement, scope_of(evaluator, ground)
        assert isinstance(statement, Compare)
        return over_outcomes(
            evaluator,
            scope,
            lambda inner, _: pairwise(
                sub, evaluator.value(statement.left, inner), evaluator.value(statement.right, inner)
            ),
        )

    def _residuals(self, evaluator: Evaluator, ground: Ground, is_target: bool = True) -> list[Scalar]:
        """What must become zero. An order becomes an equation with some slack."""
        assert isinstance(ground.statement, Compare)
        relation, residuals = ground.statement.relation, []
        for difference in self._differences(evaluator, ground):
            size = unpack(difference).rows
            if relation in "≻⪰":
                definite = SQUARE_STRUCTURES["definite"](
                    size, size, lambda: fmpq(self.random.randint(-2, 2)), self.random
                )
                difference = pairwise(sub, difference, definite if is_target else transpose(difference))
            elif relation in "<≤>≥":
                difference = matrices.each(partial(self._shortfall, 1 if relation in ">≥" else -1), difference)
            residuals += cells_of(difference)
        return residuals

    def _shortfall(self, side: int, difference: Scalar) -> Scalar:
        value = split(difference, FIRST_LEVEL)[0]
        if side * approximate(value) > 0:
            return difference - value
        return difference - side * fmpq(self.random.randint(1, 6), self.random.choice((1, 3, 20)))

    def _newton(self, ground: Ground, slots: list[Slot]) -> list[Changes]:
        """One exact step, which solves equations that are linear in the slots that it moves."""
        entries = self.instance.entries
        evaluator = self._evaluator({s: Dual(FIRST_LEVEL, entries[s], {k: ONE}) for k, s in enumerate(slots)})
        evaluator.effort *= 2 + len(slots) // 4
        residuals = self._residuals(evaluator, ground)
        for other, read in self.kept:
            if any(slot in read for slot in slots):
                residuals += self._residuals(evaluator, other, is_target=False)
        parts = [split(residual, FIRST_LEVEL) for residual in residuals]
        rows = [[slopes.get(k, ZERO) for k in range(len(slots))] + [-value] for value, slopes in parts]
        if any(type(cell) not in (fmpq, Formal) for row in rows for cell in row):
            raise Unsupported("an equation has no exact coefficients")
        steps = matrices.solve(rows, evaluator.math)
        return [{slots[k]: entries[slots[k]] + step for k, step in steps.items()}] if steps else []

    def _along(self, ground: Ground, start: Changes, direction: Changes) -> list[Changes]:
        """The points of a line where an equation holds, other than the line's start if there are others."""
        evaluator = self._evaluator({slot: line(start[slot], direction[slot]) for slot in start})
        evaluator.effort *= 3
        varying = [r for r in self._residuals(evaluator, ground) if type(r) is Quotient and not r.top.is_zero()]
        roots = varying[0].roots(evaluator.math) if varying else []
        self.random.shuffle(roots)
        roots.sort(key=is_zero)
        return [{slot: start[slot] + root * direction[slot] for slot in start} for root in roots]

    def _mean(self, member: list[Slot]) -> dict[tuple[int, int], Scalar]:
        name, table = member[0][:2]
        key = next((key for key in self.reader.symbols if key[0] == name and table in (key[1], ())), None)
        if key is None or not self.reader.symbols[key][0].is_random:
            raise Unsupported("only a random symbol has a mean")
        symbol, rows, columns = self.reader.symbols[key]
        evaluator = self._evaluator({})
        shares = over_outcomes(
            evaluator, evaluator.root, lambda inner, o: pairwise(mul, evaluator.member(symbol, key[1], inner), o.weight)
        )
        cells = [sum(parts, ZERO) for parts in zip(*map(cells_of, shares), strict=True)]
        return {(i, j): cells[i * columns + j] for i in range(rows) for j in range(columns)}

    def _spread(self, ground: Ground, member: list[Slot]) -> list[Changes]:
        """Stretch a random symbol about its mean, or shift it."""
        mean, entries = self._mean(member), self.instance.entries
        centre = {slot: mean[slot[3:]] for slot in member}
        return self._along(ground, centre, {slot: entries[slot] - centre[slot] for slot in member}) + self._along(
            ground, {slot: entries[slot] for slot in member}, dict.fromkeys(member, ONE)
        )

    def _whitened(self, equation: Compare, member: list[Slot]) -> list[Changes]:
        """Give a random vector the covariance, or second moment, that the equation asks for."""
        sides = sorted((equation.left, equation.right), key=lambda side: not isinstance(meaning(side), Expectation))
        mean, evaluator = self._mean(member), self._evaluator({})
        size, math, roots = len(mean), evaluator.math, []
        for side in sides:
            value = evaluator.value(side, scope_of(evaluator, Ground(equation, self.target.indices)))
            fits = unpack(value).rows == unpack(value).columns == size and not any(j for _, j in mean)
            if not fits or (factors := matrices.triangular_factors(value, math)) is None:
                return []
            roots.append((factors[0], pack(size, 1, [math.power(d, HALF) for d in factors[1]])))
        (present, old), (wanted, new) = roots
        undo, scale, found = matrices.inverse(present, math), pairwise(math.divide, new, old), []
        for centre in (pack(size, 1, list(mean.values())), ZERO):
            changes: Changes = {}
            for layer in sorted({slot[2] for slot in member}):
                slots = sorted(slot for slot in member if slot[2] == layer)
                offset = pairwise(sub, pack(size, 1, [self.instance.entries[slot] for slot in slots]), centre)
                moved = pairwise(add, product(wanted, pairwise(mul, scale, product(undo, offset))), centre)
                changes |= dict(zip(slots, cells_of(moved), strict=True))
            found.append(changes)
        return found

    def _scaled(self, group: list[Slot], factor: Scalar) -> list[Changes]:
        return [{slot: self.instance.entries[slot] * factor for slot in group}]

    def _restructured(self, group: list[Slot]) -> list[Changes]:
        slots = sorted(slot for slot in group if slot[:3] == group[0][:3])
        rows, columns = slots[-1][3] + 1, slots[-1][4] + 1
        if len(slots) == 1 or len(slots) != rows * columns:
            return []
        self.budget.spend(3 * len(slots) + max(rows, columns) ** 3)
        number = Sampler(self.setting, Style(), self.random).number
        structures = list((SQUARE_STRUCTURES if rows == columns else STRUCTURES).values())
        self.random.shuffle(structures)
        return [
            dict(zip(slots, cells_of(build(rows, columns, number, self.random)), strict=True)) for build in structures
        ]

    def _redrawn(self, group: list[Slot], kind: str) -> list[Changes]:
        style = Style((kind,), tuple(range(1, 9)), in_order=False)
        sampler = Sampler(self.setting, style, self.random)
        entries = {slot: value for slot, value in self.instance.entries.items() if slot not in group}
        evaluator = Evaluator(self.setting, replace(self.instance, supply=sampler, entries=entries), self.budget, True)
        for (name, indices), (symbol, _, _) in self.reader.symbols.items():
            if any(slot[0] == name for slot in group):
                over_outcomes(evaluator, evaluator.root, partial(_read, evaluator, symbol, indices))
        return [
            {slot: entries[slot] if slot in entries else sampler.coefficient() for slot in group if slot[0] != CHANCE}
        ]


def _results(moves: Iterator[Move]) -> Iterator[Changes]:
    for move in moves:
        try:
            found = move()
        except NoValue:
            continue
        yield from (changes for changes in found if changes and {*map(type, changes.values())} <= {fmpq, Formal})


def _read(evaluator: Evaluator, symbol: Symbol, indices: Indices, scope: Scope, outcome: Outcome) -> Value:
    return evaluator.member(symbol, indices, scope)
