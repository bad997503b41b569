"""Bayesian linear regression: a Gaussian prior on the weights, and Gaussian noise on the targets."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from symsml import Derivation, complete_square, derive, maximize
from symsml.topics.sections import Plot, Section

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MODEL = (r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d", r"\alpha, \beta > 0")
_JOINT = r"-\frac{\beta}{2} \|y - X w\|^2 - \frac{\alpha}{2} \|w\|^2"
_BELIEF = (r"x, w, m \in \mathbb{R}^d", r"S \in \mathbb{R}^{d \times d}", r"S \succ 0", r"\beta > 0")
_PREDICTION = (
    *_BELIEF,
    r"x \text{ constant}",
    r"w \sim \mathcal{N}(m, S)",
    r"\epsilon \sim \mathcal{N}(0, 1 / \beta)",
    r"w \perp \epsilon",
    r"t := x^\top w + \epsilon",
)


def posterior() -> Derivation:
    """The precision and the mean of w given y, for the prior precision α and the noise precision β."""
    return complete_square(_JOINT, wrt="w", given=_MODEL)


def most_probable() -> Derivation:
    """The mode of the posterior, which is ridge regression with λ = α/β."""
    return maximize(_JOINT, wrt="w", given=_MODEL)


def update() -> Derivation:
    """The precision and the mean of w after one more sample (x, t), if it had the mean m and the covariance S."""
    joint = r"-\frac{\beta}{2} (t - x^\top w)^2 - \frac{1}{2} (w - m)^\top S^{-1} (w - m)"
    return complete_square(joint, wrt="w", given=_BELIEF)


def predictive_mean() -> Derivation:
    """Of the target t at a new input x, for weights with the mean m and the covariance S."""
    return derive(r"\mathbb{E}[t]", _PREDICTION)


def predictive_variance() -> Derivation:
    """Of the same target."""
    return derive(r"\operatorname{Var}[t]", _PREDICTION)


def plot() -> "Figure":
    """The predictions of a cubic after more and more samples of a sine, by the formulas that are derived here."""
    from matplotlib.figure import Figure

    belief, mean, variance = (each().to_numpy() for each in (posterior, predictive_mean, predictive_variance))
    random, grid, alpha, beta = np.random.default_rng(1), np.linspace(-1, 1, 101), 0.1, 25
    inputs = random.uniform(-1, 1, 20)
    targets = np.sin(np.pi * inputs) + random.normal(size=20) / np.sqrt(beta)
    figure = Figure(figsize=(7.2, 2.9), layout="constrained")
    for axes, count in zip(figure.subplots(1, 3, sharey=True), (2, 5, 20), strict=True):
        precision, weights = belief(X=np.vander(inputs[:count], 4), y=targets[:count], alpha=alpha, beta=beta)
        centre = np.array([mean(x=x, m=weights) for x in np.vander(grid, 4)])
        spread = 2 * np.sqrt([variance(x=x, S=np.linalg.inv(precision), beta=beta) for x in np.vander(grid, 4)])
        axes.plot(grid, centre, color="C0", label="mean")
        axes.fill_between(grid, centre - spread, centre + spread, color="C0", alpha=0.15, lw=0, label="± 2 deviations")
        axes.plot(grid, np.sin(np.pi * grid), "--", color="C3", lw=1, label="truth")
        axes.plot(inputs[:count], targets[:count], "o", color="black", ms=3, label="sample")
        axes.set(xlabel="input", ylim=(-2.5, 2.5), xmargin=0)
        axes.set_title(f"{count} samples", size="medium")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    return figure


def example() -> Iterator[Section]:
    yield Section(
        "The posterior",
        [
            r"The rows of $X$ are the samples, and their targets $y$ are $X w$ plus independent Gaussian noise of "
            r"the precision $\beta$. Before any data, the weights $w$ are independent Gaussians with the mean zero "
            r"and the precision $\alpha$. The logarithm of the likelihood times the prior is then quadratic in $w$, "
            r"so the posterior is Gaussian. Completing the square shows its precision and its mean.",
            posterior(),
        ],
    )
    yield Section(
        "The most probable weights",
        [
            r"A Gaussian is largest at its mean, which is the ridge estimator with the penalty $\alpha / \beta$.",
            most_probable(),
        ],
    )
    yield Section(
        "One more sample",
        [
            r"Let $m$ and $S$ be the mean and the covariance of the posterior so far. It is the prior for the next "
            r"sample $x$ with its target $t$, so the earlier data need not be kept.",
            update(),
        ],
    )
    yield Section(
        "Predictions",
        [
            r"The target $t$ of a new input $x$ depends on the uncertain weights and on fresh noise $\epsilon$. Its "
            r"mean is the prediction of the mean weights.",
            predictive_mean(),
            r"Its variance has two parts. The one from the weights shrinks as data come in; the one from the noise "
            r"stays.",
            predictive_variance(),
            Plot(
                "predictions",
                r"Predictions of a cubic polynomial from noisy samples of a sine, with the prior precision $0.1$ and "
                r"the noise precision $25$.",
                plot,
            ),
        ],
    )
