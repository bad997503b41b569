"""The mean squared error of a random prediction is its variance plus its squared bias."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from symsml import Derivation, DerivationError, prove
from symsml.topics import ridge
from symsml.topics.arrays import floats
from symsml.topics.sections import Plot, Section

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def decomposition() -> Derivation:
    """For any random prediction f with a finite variance, and a fixed target y."""
    given = [r"f \text{ random}", r"y \in \mathbb{R}"]
    cross = prove(r"\mathbb{E}[(f - \mathbb{E}[f]) (\mathbb{E}[f] - y)] = 0", given)
    split = prove(r"\mathbb{E}[(f - y)^2] = \operatorname{Var}[f] + (\mathbb{E}[f] - y)^2", given)
    return Derivation([*cross.steps, *split.steps], given)


def with_noise() -> Derivation:
    """For a target y = t + ε, whose noise has mean zero and variance σ², and is independent of f."""
    given = [
        r"f, \epsilon \text{ independent}",
        r"\mathbb{E}[\epsilon] = 0",
        r"\operatorname{Var}[\epsilon] = \sigma^2",
        r"y := t + \epsilon",
    ]
    noise = prove(r"\mathbb{E}[(f - y)^2] = \mathbb{E}[(f - t)^2] + \sigma^2", given)
    split = r"= \operatorname{Var}[f] + (\mathbb{E}[f] - t)^2 + \sigma^2"
    return Derivation([*noise.steps, (split, "variance plus squared bias")], given)


def plot(points: Sequence[Any] | None = None, weights: Sequence[Any] | None = None, noise: float = 1) -> "Figure":
    """The three terms against λ, averaged over the rows of `points`, by the formulas that `ridge` derives.

    `weights` are the true β and `noise` is σ. By default there are 20 seeded Gaussian points with 15 features.
    """
    from matplotlib.figure import Figure

    design = np.random.default_rng(0).normal(size=(20, 15)) if points is None else floats(points, "points")
    count, features = design.shape
    truth = np.full((features, 1), 1 / np.sqrt(features)) if weights is None else floats(weights, "weights")
    if truth.size != features:
        raise DerivationError(f"give {features} weights, one for each feature, not {truth.size}")
    deviation = floats(noise, "noise")
    if deviation.size != 1 or deviation.item() < 0:
        raise DerivationError("the noise is a standard deviation: one number, not negative")
    sigma = deviation.item()
    bias, covariance = ridge.bias().to_numpy(), ridge.covariance().to_numpy()
    strengths = np.logspace(-3, 2, 101) * (np.sum(design**2) / features or 1)
    terms = {
        "squared bias": np.array(
            [np.mean((design @ bias(X=design, beta=truth.ravel(), lam=s)) ** 2) for s in strengths]
        ),
        "variance": np.array([np.sum(design @ covariance(X=design, sigma=sigma, lam=s) * design) for s in strengths])
        / count,
        "noise": np.full_like(strengths, sigma**2),
    }
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for (label, values), style in zip(terms.items(), ("--", "-.", ":"), strict=True):
        axes.plot(strengths, values, style, label=label)
    axes.plot(strengths, sum(terms.values()), color="black", label="their sum")
    axes.set(xscale="log", xlabel=r"$\lambda$", ylabel="expected squared error", ylim=(0, None), xmargin=0)
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    return figure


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
    yield Section(
        "A noisy target",
        [
            r"An observed target is a true value $t$ plus noise $\epsilon$ that the prediction knows nothing about. "
            r"That adds a third term, which no predictor can avoid.",
            with_noise(),
        ],
    )
    yield Section(
        "The trade-off in ridge regression",
        [
            r"A larger penalty $\lambda$ lowers the variance and raises the bias, so the error is least in between.",
            Plot(
                "trade-off",
                "The terms of the error of ridge regression on fresh targets, averaged over 20 Gaussian inputs with "
                "15 features. The true weights have norm 1, and the noise has variance 1.",
                plot,
            ),
        ],
    )
