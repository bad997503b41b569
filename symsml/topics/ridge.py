"""Ridge regression: least squares with a penalty on the squared norm of the weights."""

from collections.abc import Iterator

from symsml import Derivation, minimize
from symsml.topics.sections import Section

GIVEN = (
    r"X \in \mathbb{R}^{n \times d}",
    r"y \in \mathbb{R}^n",
    r"w \in \mathbb{R}^d",
    r"\lambda > 0",
    r"J := \|y - Xw\|^2 + \lambda \|w\|^2",
)


def estimator() -> Derivation:
    """The one minimiser w, for any n, d and λ > 0."""
    return minimize("J", wrt="w", given=GIVEN)


def normal_equations() -> Derivation:
    """The linear system that the minimiser solves: the estimator's derivation, without solving it."""
    return Derivation(estimator().steps[:-1], GIVEN)


def example() -> Iterator[Section]:
    yield Section(
        "The estimator",
        [
            r"The rows of $X$ are $n$ samples with $d$ features each, and $y$ holds their targets. The objective $J$ "
            r"adds a penalty on the weights $w$ to the squared error. The penalty makes it strictly convex whatever "
            r"the rank of $X$, so its minimiser is the one point where the gradient vanishes.",
            estimator(),
        ],
    )
