"""The support vector machine for classification: its margin, and the duals of its two programs."""

from collections.abc import Iterator

from symsml import Derivation, dual, minimize
from symsml.topics.sections import Section

_DATA = (r"w, x_i \in \mathbb{R}^d", r"b \in \mathbb{R}", r"y_i \in \{-1, 1\}")
_EACH = r" \text{ for } i = 1, \dots, n"


def shortest_step() -> Derivation:
    """The shortest step s from a point x to the boundary wᵀx + b = 0."""
    given = [r"w, x, s \in \mathbb{R}^d", r"b \in \mathbb{R}", r"w^\top w > 0"]
    return minimize(r"\frac{1}{2} \|s\|^2", wrt="s", given=given, subject_to=[r"w^\top (x + s) + b = 0"])


def hard_margin() -> Derivation:
    """The dual objective for separable data. The dual's constraints are the `conditions`."""
    return dual(
        r"\frac{1}{2} \|w\|^2",
        wrt=["w", "b"],
        given=_DATA,
        subject_to=[r"y_i (w^\top x_i + b) \ge 1" + _EACH],
        multipliers=[r"\alpha_i"],
    )


def soft_margin() -> Derivation:
    """The same with slacks at the price C."""
    return dual(
        r"\frac{1}{2} \|w\|^2 + C \sum_{i=1}^n \xi_i",
        wrt=["w", "b", r"\xi_i"],
        given=[*_DATA, "C > 0"],
        subject_to=[r"y_i (w^\top x_i + b) \ge 1 - \xi_i" + _EACH, r"\xi_i \ge 0" + _EACH],
        multipliers=[r"\alpha_i", r"\beta_i"],
    )


def example() -> Iterator[Section]:
    yield Section(
        "The margin",
        [
            r"The classifier predicts the sign of $w^\top x + b$. The shortest step $s$ from a point $x$ to its "
            r"boundary runs along $w$.",
            shortest_step(),
            r"That step has the length $|w^\top x + b| / \|w\|$. Scale $w$ and $b$ so that the numerator is $1$ for "
            r"the nearest sample. The margin is then $1 / \|w\|$, and the widest one has the least $\|w\|$.",
        ],
    )
    yield Section(
        "The hard margin",
        [
            r"Minimise $\frac{1}{2} \|w\|^2$ so that each sample $x_i$ lies on the side of its label $y_i$, outside "
            r"the margin: $y_i (w^\top x_i + b)$ must be at least $1$. That constraint gets the multiplier "
            r"$\alpha_i$. The dual objective is the least value of the Lagrangian over $w$ and $b$.",
            hard_margin(),
            r"The dual program maximises this under those conditions. The samples enter it only by their inner "
            r"products, for which a kernel can stand. Only those with a positive $\alpha_i$ enter $w$: they are the "
            r"support vectors.",
        ],
    )
    yield Section(
        "The soft margin",
        [
            r"If no hyperplane separates the classes, let the sample $x_i$ fall short by a slack $\xi_i$, at the price "
            r"$C$. The multipliers $\beta_i$ keep the slacks from being negative.",
            soft_margin(),
            r"The objective is the same as before. Since $\beta_i$ is not negative and appears nowhere else, all that "
            r"the slacks do is to keep each $\alpha_i$ at most $C$.",
            "In both programs the dual's maximum is the primal's minimum, because a feasible convex quadratic program "
            "has no duality gap. That theorem is not machine-checked.",
        ],
    )
