"""The only place that accepts an instance: each hypothesis is evaluated on it, however it was built."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from flint import arb, fmpq

from symsml.budget import Budget
from symsml.instances.chance import has_law
from symsml.instances.evaluator import Evaluator
from symsml.instances.formal import working
from symsml.instances.instance import Instance, Slot
from symsml.instances.matrices import Value, cells_of
from symsml.instances.numbers import Imprecise, NoValue, Scalar, Undefined, Unsupported
from symsml.instances.scope import Scope
from symsml.instances.setting import Setting
from symsml.instances.truth import Truth, almost_surely, claim_truth, compare, limits
from symsml.terms import And, Compare, Distributed, ForAll, Sample, Statement, Symbol

BITS = 128
MORE_BITS = 1024
_AGREEING_BITS, _ROUGH_BITS = 50, 20
_MOST_GROWTH_ROUNDS = 4


class Ground(NamedTuple):
    """A hypothesis at one value of each of its indices."""

    statement: Statement
    indices: dict[str, Scalar]


@dataclass
class Trial:
    """What one instance shows. `sides` are those of a claim that compares constants.

    The first of `readers` evaluated the claim, and any other the hypotheses.
    """

    instance: Instance
    readers: list[Evaluator]
    bits: int
    holds: Truth = None
    obstacle: NoValue | None = None
    sides: tuple[Value, Value] | None = None
    grounds: list[Ground] = field(default_factory=list)
    admissible: bool = False

    @property
    def setting(self) -> Setting:
        return self.readers[0].setting

    @property
    def slots(self) -> list[Slot]:
        """Those that were read, the claim's first."""
        return list(dict.fromkeys(slot for reader in self.readers for slot in reader.read))

    @property
    def symbols(self) -> list[Symbol]:
        return [symbol for reader in self.readers for symbol, _, _ in reader.symbols.values()]

    @property
    def sizes(self) -> set[str]:
        return {name for reader in self.readers for name in reader.sizes}

    @property
    def counts(self) -> bool:
        return self.admissible and self.obstacle is None

    @property
    def refutes(self) -> bool:
        return self.counts and self.holds is False

    @property
    def is_rough(self) -> bool:
        """Whether the balls are so wide that a false claim would pass too."""
        return self.holds is None and not _are_narrow(self.sides or (), _ROUGH_BITS)


def examine(setting: Setting, claim: Statement, instance: Instance, budget: Budget, bits: int = BITS) -> Trial:
    trial = try_claim(setting, claim, instance, budget, bits)
    check_hypotheses(trial, setting, budget)
    return trial


def try_claim(
    setting: Setting, claim: Statement, instance: Instance, budget: Budget, bits: int = BITS, exact: bool = False
) -> Trial:
    """In balls first; again with exact numbers and more bits if a tie or a wide ball is in the way."""
    trial = _evaluate(Evaluator(setting, instance, budget, exact), claim, bits)
    if trial.holds is None and not isinstance(trial.obstacle, Undefined | Unsupported) and not _agrees(claim, trial):
        trial = _evaluate(Evaluator(setting, instance, budget, exact=True), claim, max(bits, MORE_BITS))
    return trial


def _evaluate(evaluator: Evaluator, claim: Statement, bits: int) -> Trial:
    trial = Trial(evaluator.instance, [evaluator], bits)
    evaluator.effort *= 1 + bits // 1000
    try:
        with working(bits, evaluator.budget):
            if isinstance(claim, Compare) and not claim.random:
                trial.sides = evaluator.value(claim.left, evaluator.root), evaluator.value(claim.right, evaluator.root)
                trial.holds = compare(claim.relation, *trial.sides, evaluator.math)
            else:
                trial.holds = claim_truth(evaluator, claim)
    except NoValue as obstacle:
        trial.obstacle = obstacle
    return trial


def _agrees(claim: Statement, trial: Trial) -> bool:
    """Whether narrow balls overlap, and a tie would be no failure."""
    if trial.sides is None or not isinstance(claim, Compare) or claim.relation not in "=≤≥⪰":
        return False
    return _are_narrow(trial.sides, _AGREEING_BITS)


def _are_narrow(sides: tuple[Value, ...], bits: int) -> bool:
    cells = [cell for side in sides for cell in cells_of(side) if type(cell) is arb]
    return all(cell.rad() < 2.0**-bits or cell.rel_accuracy_bits() > bits for cell in cells)


def check_hypotheses(trial: Trial, setting: Setting, budget: Budget) -> None:
    evaluator = Evaluator(setting, trial.instance, budget, exact=True)
    trial.readers.append(evaluator)
    failures = 0
    with working(BITS, budget):
        try:
            for ground in _grounds(evaluator, trial.readers):
                trial.grounds.append(ground)
                failures += not is_met(evaluator, ground)
            trial.admissible = not failures
        except NoValue as obstacle:
            trial.obstacle = obstacle if isinstance(obstacle, Unsupported) else trial.obstacle or obstacle


def is_met(evaluator: Evaluator, ground: Ground) -> bool:
    statement, scope = ground.statement, scope_of(evaluator, ground)
    try:
        if isinstance(statement, Distributed):
            return bool(has_law(evaluator, statement, scope))
        if isinstance(statement, Sample) and not ground.indices:
            return True  # Every layout keeps the members of a sample apart, and gives identical ones one table.
        return bool(almost_surely(evaluator, statement, scope))
    except (Undefined, Imprecise):
        return False


def scope_of(evaluator: Evaluator, ground: Ground) -> Scope:
    return Scope(evaluator.root, ground.indices) if ground.indices else evaluator.root


def _grounds(evaluator: Evaluator, readers: list[Evaluator]) -> Iterator[Ground]:
    """A hypothesis without limits is taken over one range that holds every member read so far, by anything.

    Reading a hypothesis may widen that range. A recurrence always would, so it is taken over the range just once.
    """
    unlimited = []
    for hypothesis in evaluator.setting.hypotheses:
        if binders := _unlimited(hypothesis):
            unlimited.append((hypothesis, _is_shifted(hypothesis, binders)))
        else:
            yield from _expand(evaluator, Ground(hypothesis, {}), range(0))
    if not unlimited:
        return
    families = frozenset().union(*[hypothesis.free for hypothesis, _ in unlimited])
    seen: set[tuple[Statement, tuple[int, ...]]] = set()

    def hull() -> range:
        used = [k for reader in readers for name, indices in reader.symbols if name in families for k in indices]
        return range(min([1, *used]), max([1, *used]) + 1)

    def over(span: range, shifted: bool) -> Iterator[Ground]:
        for hypothesis in [hypothesis for hypothesis, kind in unlimited if kind == shifted]:
            for ground in _expand(evaluator, Ground(hypothesis, {}), span):
                if (key := (ground.statement, tuple(map(int, ground.indices.values())))) not in seen:
                    seen.add(key)
                    yield ground

    def settled() -> Iterator[Ground]:
        for _ in range(_MOST_GROWTH_ROUNDS):
            span = hull()
            yield from over(span, False)
            if span == hull():
                return
        raise Unsupported("the hypotheses speak of ever more members of a family")

    yield from settled()
    if any(shifted for _, shifted in unlimited):
        yield from over(hull(), True)
        yield from settled()


def _unlimited(statement: Statement) -> list[ForAll]:
    match statement:
        case ForAll(_, lower, upper, body):
            return [statement] * (lower is None or upper is None) + _unlimited(body)
        case And(parts):
            return [binder for part in parts for binder in _unlimited(part)]
    return []


def _is_shifted(hypothesis: Statement, binders: list[ForAll]) -> bool:
    names = {binder.index.name for binder in binders}
    places = [index for node in hypothesis.walk() if isinstance(node, Symbol) for index in node.indices]
    if any(
        binder.index.name in binder.body.free and not any(binder.index.name in place.free for place in places)
        for binder in binders
    ):
        raise Unsupported("a hypothesis about all integers can't be verified")
    return any(not isinstance(place, Symbol) and not names.isdisjoint(place.free) for place in places)


def _expand(evaluator: Evaluator, ground: Ground, hull: range) -> Iterator[Ground]:
    match ground.statement:
        case And(parts):
            for part in parts:
                yield from _expand(evaluator, Ground(part, ground.indices), hull)
        case ForAll(index, lower, upper, body) as statement:
            scope = scope_of(evaluator, ground)
            if lower is None or upper is None:
                start = hull.start if lower is None else evaluator.extent(lower, scope)
                span = range(start, hull.stop if upper is None else evaluator.extent(upper, scope) + 1)
                evaluator.charge(20 * max(0, span.stop - span.start))
            else:
                span = limits(evaluator, statement, scope) or range(0)
            for k in span:
                yield from _expand(evaluator, Ground(body, ground.indices | {index.name: fmpq(k)}), hull)
        case _:
            yield ground
