"""The worked example, or the same account of a user's own classes."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from symsml import DerivationError
from symsml.topics.discriminant.boundaries import between, boundary, discriminants
from symsml.topics.discriminant.classes import Gaussian, read_classes
from symsml.topics.discriminant.general import linear_boundary, quadratic_boundary
from symsml.topics.discriminant.plots import plot
from symsml.topics.discriminant.regions import kind_of_curve
from symsml.topics.sections import Part, Plot, Section

_MEANS, _NARROW, _WIDE = [(3, 6), (3, -2)], [[0.5, 0], [0, 2]], [[2, 0], [0, 2]]
_RULE = (
    r"Class $k$ has the density $p_k$ and the prior $\pi_k$. Bayes' rule picks the class with the largest "
    r"discriminant $g_k$, so a boundary lies where two of them agree."
)


def example(
    means: Sequence[Any] | None = None, covariances: Sequence[Any] | None = None, priors: Sequence[Any] | None = None
) -> list[Section]:
    if means is None and covariances is None and priors is None:
        return list(_worked_example())
    if means is None or covariances is None:
        raise DerivationError("give both the means and the covariances of the classes")
    classes = read_classes(means, covariances, priors)
    if len(classes) == 2:
        return [Section("The boundary", [_RULE, *_two_classes("regions", means, covariances, priors)])]
    pairs = [
        Section(f"Classes {a.number} and {b.number}", [between(a, b), *_shape(a, b)])
        for a, b in combinations(classes, 2)
    ]
    note = "Each pair of classes has a curve or surface on which they tie. It counts only where no third class leads."
    return [
        Section("Bayes' rule", [f"{_RULE} {note}", *_picture("regions", means, covariances, priors)]),
        *[Section(f"Class {k}", [steps]) for k, steps in enumerate(discriminants(means, covariances, priors), 1)],
        *pairs,
    ]


def _worked_example() -> Iterator[Section]:
    yield Section(
        "Equal covariances",
        [
            f"{_RULE} With equal covariances the quadratic terms cancel, and so do the normalising constants, because "
            "the determinants agree.",
            *_two_classes("equal-covariances", _MEANS, [_NARROW, _NARROW], None),
        ],
    )
    yield Section(
        "Unequal covariances",
        [
            r"Now the second class is wider along $x_1$. The terms in $x_1^2$ no longer cancel, nor do the "
            r"determinants, and the boundary bends around the narrower class.",
            *_two_classes("unequal-covariances", _MEANS, [_NARROW, _WIDE], None),
        ],
    )
    yield Section(
        "A shared covariance in any dimension",
        [
            r"The boundary is a hyperplane with the normal $\Sigma^{-1} (\mu_1 - \mu_2)$. With equal priors it passes "
            r"midway between the means; other priors move it without turning it.",
            linear_boundary(),
        ],
    )
    yield Section(
        "Two covariances in any dimension",
        [
            "The quadratic term is the difference of the two precision matrices, so the boundary is a quadric.",
            quadratic_boundary(),
        ],
    )


def _two_classes(name: str, *inputs: Any) -> list[Part]:
    return [boundary(*inputs), *_shape(*read_classes(*inputs)), *_picture(name, *inputs)]


def _shape(first: Gaussian, second: Gaussian) -> list[Part]:
    if len(first.point) != 2 or first.symbols or second.symbols:
        return []
    return [f"The boundary is {kind_of_curve(first, second)}."]


def _picture(name: str, *inputs: Any) -> list[Part]:
    classes = read_classes(*inputs)
    dimension = len(classes[0].point)
    if dimension > 2 or any(each.symbols for each in classes):
        return []
    shown = "weighted by their priors" if dimension == 1 else "at one, two and three standard deviations"
    return [Plot(name, f"The densities, {shown}, and the decision regions.", partial(plot, *inputs))]
