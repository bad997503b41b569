"""Ridge regression: least squares with a penalty on the squared norm of the weights."""

from collections.abc import Iterator

from symsml import Derivation, minimize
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
    gram = r"(X X^\top + \lambda I)"
    return Derivation(
        [
            (rf"{gram[1:-1]} \succ 0", "so it has an inverse"),
            (rf"{_INVERSE} X^\top y = {_INVERSE} X^\top {gram} {gram}^{{-1}} y", "insert the identity"),
            (rf"= {_INVERSE} (X^\top X + \lambda I) X^\top {gram}^{{-1}} y", "regroup"),
            (rf"= X^\top {gram}^{{-1}} y", "cancel"),
        ],
        [*_DATA[:2], r"\lambda > 0"],
    )


def bias() -> Derivation:
    """Under y = Xβ + ε, for any noise with mean zero."""
    return Derivation(
        [
            (rf"\mathbb{{E}}[\hat{{w}}] - \beta = {_INVERSE} X^\top X \beta - \beta", "the noise has mean zero"),
            (rf"= {_INVERSE} (X^\top X - (X^\top X + \lambda I)) \beta", "factor out the inverse"),
            (rf"= -\lambda {_INVERSE} \beta", "cancel"),
        ],
        _MODEL,
    )


def covariance() -> Derivation:
    """Under y = Xβ + ε, for any noise with mean zero and covariance σ²I."""
    return Derivation(
        [
            (
                rf"\operatorname{{Cov}}[\hat{{w}}] = {_INVERSE} X^\top \operatorname{{Cov}}[\epsilon] X {_INVERSE}",
                "a linear map of the noise",
            ),
            (rf"= \sigma^2 {_INVERSE} X^\top X {_INVERSE}", "the noise is white"),
        ],
        [*_MODEL, r"\mathbb{E}[\epsilon \epsilon^\top] = \sigma^2 I"],
    )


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
