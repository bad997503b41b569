"""Logistic and softmax regression: the derivatives of their losses."""

from collections.abc import Iterator

from symsml import Derivation, derive, prove, solve
from symsml.topics.sections import Section

_SIGMOID = r"\sigma(z) := \frac{1}{1 + e^{-z}}"
_BINARY = (
    r"X \in \mathbb{R}^{n \times d}",
    r"y \in \mathbb{R}^n",
    r"w \in \mathbb{R}^d",
    _SIGMOID,
    r"p := \sigma(X w)",
    r"L := -y^\top \log p - (\mathbf{1} - y)^\top \log(\mathbf{1} - p)",
)
_SCORES = (r"z \in \mathbb{R}^K", r"p_k := \frac{e^{z_k}}{\sum_{l=1}^K e^{z_l}}")
_CLASSES = (
    r"W \in \mathbb{R}^{K \times d}",
    r"x \in \mathbb{R}^d",
    r"y \in \mathbb{R}^K",
    r"p := \frac{\exp(W x)}{\mathbf{1}^\top \exp(W x)}",
    r"L := \log(\mathbf{1}^\top \exp(W x)) - y^\top W x",
)


def sigmoid_derivative() -> Derivation:
    """σ′ = σ(1 − σ)."""
    return prove(r"\frac{d}{dz} \sigma(z) = \sigma(z) (1 - \sigma(z))", [_SIGMOID])


def log_odds() -> Derivation:
    """The score z at which the sigmoid gives the probability q."""
    return solve(r"\sigma(z) = q", wrt="z", given=[_SIGMOID, "0 < q < 1"])


def gradient() -> Derivation:
    """Of the cross-entropy of labels y in {0, 1}, by the weights w."""
    return derive(r"\nabla_w L", _BINARY)


def hessian() -> Derivation:
    """Of the same loss."""
    return derive(r"\nabla_w^2 L", [*_BINARY, r"S := \operatorname{diag}(p \odot (\mathbf{1} - p))"])


def softmax_derivative() -> Derivation:
    """Of the probability of class i by the score of class j."""
    return prove(r"\frac{\partial p_i}{\partial z_j} = p_i (\delta_{ij} - p_j)", _SCORES)


def softmax_loss() -> Derivation:
    """The cross-entropy of one sample in its scores z, for a label y whose entries sum to 1."""
    loss = r"-\sum_{k=1}^K y_k \log p_k = \log\left(\sum_{l=1}^K e^{z_l}\right) - \sum_{k=1}^K y_k z_k"
    return prove(loss, [*_SCORES, r"y \in \mathbb{R}^K", r"\sum_{k=1}^K y_k = 1"])


def softmax_gradient() -> Derivation:
    """Of that loss by the weights W, for the scores z = Wx."""
    return derive(r"\nabla_W L", _CLASSES)


def example() -> Iterator[Section]:
    yield Section(
        "The sigmoid",
        [
            r"The sigmoid $\sigma$ turns a score into a probability. Its derivative can be written in its own value.",
            sigmoid_derivative(),
            r"Its inverse shows what a score is: the logarithm of the odds.",
            log_odds(),
        ],
    )
    yield Section(
        "The gradient",
        [
            r"The rows of $X$ are the samples, and $y$ holds their labels, $0$ or $1$. The model gives the label $1$ "
            r"the probabilities $p$, and the loss $L$ is minus the log-likelihood. Its gradient weighs each sample by "
            r"the error of its probability.",
            gradient(),
        ],
    )
    yield Section(
        "The Hessian",
        [
            r"The diagonal matrix $S$ holds the variances that the model gives the labels. They are positive, so the "
            r"Hessian is positive semidefinite and the loss is convex. A step of Newton's method is a least-squares "
            r"fit with the weights $S$.",
            hessian(),
        ],
    )
    yield Section(
        "The softmax",
        [
            r"With $K$ classes, each has a score $z_k$, and the softmax turns the scores into the probabilities "
            r"$p_k$. Raising one score raises its own probability and lowers all the others.",
            softmax_derivative(),
        ],
    )
    yield Section(
        "Softmax regression",
        [
            r"The label $y$ has a $1$ for the true class and $0$ elsewhere. The loss is minus the logarithm of that "
            r"class's probability.",
            softmax_loss(),
            r"The scores of a sample $x$ are $W x$, where the weights $W$ have a row for each class. As with two "
            r"classes, the gradient is the error of the probabilities times the sample.",
            softmax_gradient(),
        ],
    )
