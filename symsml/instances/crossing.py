"""Refuting a ≠ b at a point that has no exact form, by the intermediate value theorem.

The point is a narrow ball. The givens hold and both sides are defined on all of it, and a − b changes sign across it.
"""

from flint import arb, fmpq

from symsml.budget import Budget
from symsml.instances.examination import BITS, Trial, examine, try_claim
from symsml.instances.instance import Slot
from symsml.instances.numbers import Scalar, ball
from symsml.precision import precision
from symsml.terms import Add, Apply, Compare, Constant, Mul, Named, Number, Pow, Statement, Symbol

_PROBES = [side * fmpq(2) ** power for power in (0, 1, -1, 2, -2, 3, -4, 5, -8, 10) for side in (1, -1)]
_HALVINGS = 60


def crossing(claim: Statement, start: Trial, budget: Budget) -> Trial | None:
    """An instance that refutes the claim, and differs from `start` in one real entry."""
    if not (isinstance(claim, Compare) and claim.relation == "≠" and _is_continuous(claim)):
        return None
    reader = start.readers[0]
    real = {name for (name, _), (symbol, _, _) in reader.symbols.items() if not symbol.integer}
    return next(filter(None, (_along(claim, start, slot, budget) for slot in reader.read if slot[0] in real)), None)


def _is_continuous(claim: Compare) -> bool:
    """On any ball where it has a value. 0ˣ jumps at 0, but has no value on a ball around it."""
    plain = claim.kinds <= {Compare, Add, Mul, Pow, Apply, Named, Number, Constant, Symbol}
    jumps = any(isinstance(node, Apply) and node.function in ("sign", "floor", "ceil") for node in claim.walk())
    return plain and not jumps and not claim.random and claim.left.shape.is_scalar


def _along(claim: Compare, start: Trial, slot: Slot, budget: Budget) -> Trial | None:
    setting, origin = start.setting, start.instance.entries[slot]

    def sign_at(x: Scalar) -> int:
        sides = try_claim(setting, claim, start.instance.changed({slot: x}), budget).sides
        with precision(BITS):
            gap = ball(sides[0]) - ball(sides[1]) if sides else arb(0)
            return 1 if gap > 0 else -1 if gap < 0 else 0

    side = sign_at(origin) if type(origin) is fmpq else 0
    for far in [probe for probe in _PROBES if side and sign_at(probe) == -side]:
        near = origin
        for _ in range(_HALVINGS):
            if not (sign := sign_at(middle := (near + far) / 2)):
                break
            near, far = (middle, far) if sign == side else (near, middle)
        with precision(BITS):
            around = arb(near).union(arb(far))
        trial = examine(setting, claim, start.instance.changed({slot: around}), budget)
        if trial.counts:
            trial.holds = False
            return trial
    return None
