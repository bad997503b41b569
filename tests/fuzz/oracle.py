"""Whether a generated claim fails, by plain NumPy evaluation at random values."""

import numpy as np

from tests.fuzz.expressions import value
from tests.fuzz.worlds import instance

TOLERANCE = 1e-5


def fails(claim, scope):
    """True, False, or None where a side has no trustworthy value."""
    try:
        with np.errstate(all="raise", under="ignore"):
            left, right = value(claim.left, scope), value(claim.right, scope)
    except (ArithmeticError, KeyError, ValueError):
        return None
    if not (np.isfinite(left).all() and np.isfinite(right).all()):
        return None
    gap, slack = left - right, TOLERANCE * (1 + np.abs(left).max() + np.abs(right).max())
    if claim.relation == "<":
        return bool(gap > slack or (gap == 0 and abs(left) < 100))
    return bool({"=": np.abs(gap).max(), r"\le": np.max(gap), r"\ge": -np.min(gap)}[claim.relation] > slack)


def oracle_refutes(claim, seed, instances):
    random, names = np.random.default_rng(seed), claim.names
    return any(fails(claim, instance(random, names, claim.dropped, plain=k % 2 == 1)) for k in range(instances))
