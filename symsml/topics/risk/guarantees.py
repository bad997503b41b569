"""What holds of the mean of n i.i.d. losses, for symbolic n."""

from symsml import Derivation, derive

TEST_ERROR = r"\hat{R} := \frac{1}{n} \sum_{i=1}^n \ell_i"
_SAMPLE = (r"\ell_1, \dots, \ell_n \text{ i.i.d.}", r"\mathbb{E}[\ell_i] = R", TEST_ERROR)
_BOUNDED = (*_SAMPLE, r"0 \le \ell_i \le M")
_VARIANCE = (
    (r"\operatorname{Var}[\hat{R}] = \frac{\operatorname{Var}[\ell_1]}{n}", "independence"),
    (r"= \frac{\mathbb{E}[\ell_1^2] - R^2}{n}", "variance from moments"),
)


def unbiasedness() -> Derivation:
    return derive(r"\mathbb{E}[\hat{R}]", _SAMPLE)


def variance_bound() -> Derivation:
    """For losses in [0, M] the variance is at most M²/n; the step before gives the sharp M²/(4n)."""
    return Derivation(
        [
            *_VARIANCE,
            (r"\le \frac{R (M - R)}{n}", "the loss is bounded"),
            (r"\le \frac{M^2}{4 n}", "largest halfway"),
            r"\le \frac{M^2}{n}",
        ],
        _BOUNDED,
    )


def zero_one_variance() -> Derivation:
    return Derivation(
        [*_VARIANCE, (r"= \frac{R (1 - R)}{n}", "the loss equals its square")], [*_SAMPLE, r"\ell_i \in \{0, 1\}"]
    )


def consistency() -> Derivation:
    """The chance of missing the risk by ε has a bound that tends to 0."""
    bound = r"\frac{M^2}{4 n \epsilon^2}"
    return Derivation(
        [
            (rf"\lim_{{n \to \infty}} {bound} = 0", "the bound below vanishes"),
            (
                r"P(|\hat{R} - R| \ge \epsilon) \le \frac{\operatorname{Var}[\hat{R}]}{\epsilon^2}",
                "Chebyshev's inequality",
            ),
            (rf"\le {bound}", "the bound on the variance"),
        ],
        [*_BOUNDED, r"\epsilon > 0"],
    )
