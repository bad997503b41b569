"""What the tests of the derived pages share: small data, and a topic's answers as a NumPy function."""

from functools import cache

import numpy as np
from hypothesis import strategies as st

# Normal draws are in general position, which data that Hypothesis shrinks towards zero is not.
RANDOM = st.integers(0, 10**6).map(np.random.default_rng)
derived = cache(lambda topic: topic())


@cache
def formula(topic):
    derivation = derived(topic)
    assert derivation, derivation
    return derivation.to_numpy()


def slopes(function, point, step=1e-5):
    """Central differences, with the point's axes last."""
    units = np.eye(point.size).reshape(-1, *point.shape)
    found = np.array([(function(point + step * unit) - function(point - step * unit)) / (2 * step) for unit in units])
    return np.moveaxis(found, 0, -1).reshape(*found.shape[1:], *point.shape)
