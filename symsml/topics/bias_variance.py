"""The mean squared error of a random prediction is its variance plus its squared bias."""

from collections.abc import Iterator

from symsml import Derivation, derive
from symsml.topics.sections import Section


def decomposition() -> Derivation:
    """For any random prediction f with a finite variance, and a fixed target y."""
    given = [r"f \text{ random}", r"y \in \mathbb{R}"]
    error, deviation, bias = r"\mathbb{E}[(f - y)^2]", r"(f - \mathbb{E}[f])", r"(\mathbb{E}[f] - y)"
    spread, cross = rf"\mathbb{{E}}[{deviation}^2]", rf"\mathbb{{E}}[{deviation} {bias}]"
    return Derivation(
        [
            (rf"{cross} = {bias} \, \mathbb{{E}}[{deviation[1:-1]}]", "the bias is a constant"),
            (derive(cross, given).result, "deviations have mean zero"),
            (rf"{error} = \mathbb{{E}}[({deviation} + {bias})^2]", "add and subtract the mean"),
            (rf"= {spread} + 2 {cross} + {bias}^2", "expand the square"),
            (rf"= {spread} + {bias}^2", "the cross term vanishes"),
            (rf"= \operatorname{{Var}}[f] + {bias}^2", "the definition of variance"),
        ],
        given,
    )


def example() -> Iterator[Section]:
    yield Section(
        "Variance plus squared bias",
        [
            r"The prediction $f$ is random, because the training set is; the target $y$ is fixed. The error splits "
            r"into the deviation of $f$ from its mean and the bias of that mean. Their product has mean zero, "
            r"which is shown first.",
            decomposition(),
        ],
    )
