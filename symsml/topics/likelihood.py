"""Maximum likelihood for the laws of a first course, and the estimate that a prior gives in its place."""

from collections.abc import Iterator

from symsml import Derivation, maximize
from symsml.topics.sections import Section

_MEAN = r"\bar{x} := \frac{1}{n} \sum_{i=1}^n x_i"
_COIN = r"\theta^k (1 - \theta)^{n - k}"


def bernoulli() -> Derivation:
    """The chance θ of heads, from k heads in n tosses."""
    return maximize(_COIN, wrt=r"\theta", given=["0 < k < n"], subject_to=[r"0 < \theta < 1"])


def beta_prior() -> Derivation:
    """The mode of the posterior of θ, under a Beta(a, b) prior."""
    posterior = _COIN + r" \cdot \theta^{a - 1} (1 - \theta)^{b - 1}"
    return maximize(
        posterior, wrt=r"\theta", given=[r"0 \le k \le n", "a > 1", "b > 1"], subject_to=[r"0 < \theta < 1"]
    )


def exponential() -> Derivation:
    """The rate λ, from n waiting times."""
    likelihood = r"\prod_{i=1}^n \lambda e^{-\lambda x_i}"
    return maximize(likelihood, wrt=r"\lambda", given=["x_i > 0"], subject_to=[r"\lambda > 0"])


def categorical() -> Derivation:
    """The chance θₖ of each of K categories, from their counts nₖ."""
    return maximize(
        r"\sum_{k=1}^K n_k \log \theta_k",
        wrt=r"\theta_k",
        given=["n_k > 0", r"N := \sum_{k=1}^K n_k"],
        subject_to=[r"\sum_{k=1}^K \theta_k = 1", r"\theta_k > 0"],
    )


def gaussian() -> Derivation:
    """The mean and the variance, from n numbers that are not all equal."""
    return maximize(
        r"\sum_{i=1}^n \log \mathcal{N}(x_i; \mu, \sigma^2)",
        wrt=[r"\mu", r"\sigma^2"],
        given=[r"x_i \in \mathbb{R}", _MEAN, r"\sum_{i=1}^n (x_i - \bar{x})^2 > 0"],
        subject_to=[r"\sigma^2 > 0"],
    )


def multivariate_gaussian() -> Derivation:
    """The mean and the covariance, from n vectors that lie in no hyperplane."""
    return maximize(
        r"-\frac{n}{2} \log \det \Sigma - \frac{1}{2} \sum_{i=1}^n (x_i - \mu)^\top \Sigma^{-1} (x_i - \mu)",
        wrt=[r"\mu", r"\Sigma"],
        given=[
            r"x_i, \mu \in \mathbb{R}^d",
            r"\Sigma \in \mathbb{R}^{d \times d}",
            _MEAN,
            r"\sum_{i=1}^n (x_i - \bar{x}) (x_i - \bar{x})^\top \succ 0",
        ],
        subject_to=[r"\Sigma \succ 0"],
    )


def example() -> Iterator[Section]:
    yield Section(
        "A coin",
        [
            r"The likelihood is the probability of the data, as a function of the parameter. Here the data are $k$ "
            r"heads in $n$ independent tosses, and the parameter is the chance $\theta$ of heads.",
            bernoulli(),
        ],
    )
    yield Section(
        "A coin with a prior",
        [
            r"The posterior is proportional to the likelihood times the prior. A Beta prior with the parameters $a$ "
            r"and $b$ acts as $a - 1$ more heads and $b - 1$ more tails, so the estimate exists even if every toss "
            r"fell the same way.",
            beta_prior(),
        ],
    )
    yield Section(
        "Waiting times",
        [r"The times $x_i$ are independent and exponential, with the rate $\lambda$.", exponential()],
    )
    yield Section(
        "Several categories",
        [
            r"Category $k$ was seen $n_k$ times. The chances $\theta_k$ must sum to one, so the log-likelihood is "
            r"maximised with a Lagrange multiplier.",
            categorical(),
        ],
    )
    yield Section(
        "A Gaussian",
        [
            r"The best mean is the same for every variance, so it is found first. The estimate of the variance then "
            r"divides by $n$ and not by $n - 1$: it is the biased one.",
            gaussian(),
        ],
    )
    yield Section(
        "A Gaussian in several dimensions",
        [
            r"The objective is the log-likelihood without its constant. It has a maximum only if the samples lie in "
            r"no hyperplane, which takes more samples than dimensions.",
            multivariate_gaussian(),
        ],
    )
