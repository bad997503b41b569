"""Ridge regression: least squares with a penalty on the squared norm of the weights."""

from collections.abc import Iterator

from symsml import Derivation, derive, minimize, prove
from symsml.topics.sections import Section

_DESIGN = r"X \in \mathbb{R}^{n \times d}"
_DATA = (_DESIGN, r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d")
GIVEN = (*_DATA, r"\lambda > 0", r"J := \|y - Xw\|^2 + \lambda \|w\|^2")
_MODEL = (
    _DESIGN,
    r"\beta \in \mathbb{R}^d",
    r"\epsilon \in \mathbb{R}^n",
    r"\epsilon \text{ random}",
    r"\mathbb{E}[\epsilon] = 0",
    r"\lambda > 0",
    r"y := X \beta + \epsilon",
    r"\hat{w} := (X^\top X + \lambda I)^{-1} X^\top y",
)
_INVERSE = r"(X^\top X + \lambda I)^{-1}"


def estimator() -> Derivation:
    """The one minimiser w, for any n, d and λ > 0."""
    return minimize("J", wrt="w", given=GIVEN)


def normal_equations() -> Derivation:
    """The linear system that the minimiser solves: the estimator's derivation, without solving it."""
    return Derivation(estimator().steps[:-1], GIVEN)


def least_squares() -> Derivation:
    """The minimiser without a penalty, which takes full column rank."""
    return minimize("J", wrt="w", given=[*_DATA, r"X \text{ has full column rank}", r"J := \|y - Xw\|^2"])


def dual_form() -> Derivation:
    """The estimator with an n×n inverse in place of the d×d one."""
    given, pushed = [*_DATA[:2], r"\lambda > 0"], r"X^\top (X X^\top + \lambda I)^{-1}"
    identity = prove(rf"{_INVERSE} X^\top = {pushed}", given)
    return Derivation(
        [*identity.steps, (rf"{_INVERSE} X^\top y = {pushed} y", "apply both sides to the targets")], given
    )


def bias() -> Derivation:
    """Under y = Xβ + ε, for any noise with mean zero."""
    return derive(r"\mathbb{E}[\hat{w}] - \beta", _MODEL)


def covariance() -> Derivation:
    """Under y = Xβ + ε, for any noise with mean zero and covariance σ²I."""
    return derive(r"\operatorname{Cov}[\hat{w}]", [*_MODEL, r"\operatorname{Cov}[\epsilon] = \sigma^2 I"])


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
    yield Section(
        "Without the penalty",
        [
            r"Plain least squares is strictly convex only if the columns of $X$ are linearly independent.",
            least_squares(),
        ],
    )
    yield Section(
        "The dual form",
        [
            r"The estimator is a combination of the samples. Written so, it inverts a matrix of order $n$ in place of "
            r"one of order $d$, which pays when there are more features than samples.",
            dual_form(),
        ],
    )
    yield Section(
        "Bias",
        [
            r"Suppose that the targets come from true weights $\beta$ and noise $\epsilon$. The penalty pulls the "
            r"estimate $\hat{w}$ towards zero.",
            bias(),
        ],
    )
    yield Section(
        "Covariance",
        [
            r"In return the estimate varies less. Here the entries of the noise are uncorrelated, each with the "
            r"variance $\sigma^2$.",
            covariance(),
        ],
    )
