"""Three rules that hold for every law with a finite variance."""

from collections.abc import Iterator

from symsml import Derivation, derive, prove
from symsml.topics.sections import Section

_ONE_VARIABLE = (r"Z \text{ random}",)


def affine() -> Derivation:
    """The variance of aZ + b."""
    return prove(r"\operatorname{Var}[aZ + b] = a^2 \operatorname{Var}[Z]", [*_ONE_VARIABLE, r"a, b \text{ constant}"])


def from_moments() -> Derivation:
    """The variance from the first two moments."""
    return prove(r"\operatorname{Var}[Z] = \mathbb{E}[Z^2] - \mathbb{E}[Z]^2", _ONE_VARIABLE)


def independent_sum() -> Derivation:
    """The variance of a sum of n independent variables, for symbolic n.

    The route is written out, because `prove` has this very rule and would only cite it.
    """
    given = [r"Z_1, \dots, Z_n \text{ independent}"]
    variance, pair = r"\operatorname{Var}\left[\sum_{i=1}^n Z_i\right]", r"\operatorname{Cov}[Z_i, Z_j]"
    deviations = r"\left(\sum_{i=1}^n (Z_i - \mathbb{E}[Z_i])\right)"
    diagonal = r"\sum_{i=1}^n \operatorname{Cov}[Z_i, Z_i]"
    return Derivation(
        [
            (
                rf"{variance} = \mathbb{{E}}\left[{deviations}^2\right]",
                "the definition of variance",
            ),
            (rf"= \sum_{{i=1}}^n \sum_{{j=1}}^n {pair}", "expand the square"),
            (rf"= {diagonal} + \sum_{{i=1}}^n \sum_{{j \ne i}} {pair}", "split off equal indices"),
            (f"= {diagonal}", "independence"),
            (derive(variance, given).result, "the definition of variance"),
        ],
        given,
    )


def example() -> Iterator[Section]:
    yield Section("Scaling and shifting", ["A shift changes nothing, and a factor comes out squared.", affine()])
    yield Section("Variance from moments", ["The first two moments are all that it takes.", from_moments()])
    yield Section(
        "Independent sums",
        [
            "Independent variables have no covariance, so only the diagonal of the double sum is left.",
            independent_sum(),
        ],
    )
