"""Expectation maximisation for a mixture of Gaussians: both steps maximise one bound on the log-likelihood."""

from collections.abc import Iterator

from symsml import Derivation, maximize, prove
from symsml.topics.sections import Section

_JOINT = (r"a_k > 0",)
_BOUND = r"\sum_{k=1}^K r_k \log \frac{a_k}{r_k}"
_SHARES = (r"\sum_{k=1}^K r_k = 1", "r_k > 0")
_COMPONENT = (
    r"x_i, \mu \in \mathbb{R}^d",
    r"\Sigma \in \mathbb{R}^{d \times d}",
    r"\Sigma \succ 0",
    "r_i > 0",
    r"N := \sum_{i=1}^n r_i",
)


def lower_bound() -> Derivation:
    """For one sample with the joint densities aₖ, any responsibilities rₖ give a bound on its log-likelihood."""
    return prove(rf"{_BOUND} \le \log \sum_{{k=1}}^K a_k", [*_JOINT, *_SHARES])


def responsibilities() -> Derivation:
    """The E-step: the rₖ that maximise the bound."""
    return maximize(_BOUND, wrt="r_k", given=_JOINT, subject_to=_SHARES)


def weights() -> Derivation:
    """The M-step for the weight πₖ of a component, from the responsibilities rᵢₖ of n samples."""
    return maximize(
        r"\sum_{i=1}^n \sum_{k=1}^K r_{ik} \log \pi_k",
        wrt=r"\pi_k",
        given=[r"r_{ik} > 0", r"\sum_{k=1}^K r_{ik} = 1"],
        subject_to=[r"\sum_{k=1}^K \pi_k = 1", r"\pi_k > 0"],
    )


def mean() -> Derivation:
    """The M-step for the mean of one component, from its responsibilities rᵢ."""
    return maximize(r"\sum_{i=1}^n r_i \log \mathcal{N}(x_i; \mu, \Sigma)", wrt=r"\mu", given=_COMPONENT)


def covariance() -> Derivation:
    """The M-step for its covariance, from the total responsibility N and the weighted scatter S about the mean."""
    return maximize(
        r"-\frac{N}{2} \log \det \Sigma - \frac{1}{2} \operatorname{tr}(\Sigma^{-1} S)",
        wrt=r"\Sigma",
        given=[r"\Sigma, S \in \mathbb{R}^{d \times d}", "N > 0", r"S \succ 0"],
        subject_to=[r"\Sigma \succ 0"],
    )


def scatter() -> Derivation:
    """How the samples enter that objective."""
    return prove(
        r"\sum_{i=1}^n r_i (x_i - \mu)^\top \Sigma^{-1} (x_i - \mu) = \operatorname{tr}(\Sigma^{-1} S)",
        [*_COMPONENT, r"S := \sum_{i=1}^n r_i (x_i - \mu) (x_i - \mu)^\top"],
    )


def example() -> Iterator[Section]:
    yield Section(
        "A bound on the log-likelihood",
        [
            r"A mixture draws the component $k$ with the probability $\pi_k$, and then the sample $x$ from that "
            r"component's Gaussian. Write $a_k$ for the joint density $\pi_k \, \mathcal{N}(x; \mu_k, \Sigma_k)$. The "
            r"log-likelihood of the sample is the logarithm of their sum, which no formula maximises. But any "
            r"probabilities $r_k$ give a lower bound in which the logarithm is inside the sum.",
            lower_bound(),
        ],
    )
    yield Section(
        "The E-step",
        [
            r"With the parameters fixed, the best $r_k$ is the posterior probability that the component $k$ drew the "
            r"sample. It is called its responsibility. There the bound equals the log-likelihood, so whatever raises "
            r"the bound next raises the log-likelihood too.",
            responsibilities(),
        ],
    )
    yield Section(
        "The M-step for the weights",
        [
            r"Now fix the responsibilities $r_{ik}$ of all $n$ samples, and add up their bounds. The sum has one part "
            r"for the weights and one for each component, which can be maximised apart.",
            weights(),
        ],
    )
    yield Section(
        "The M-step for a mean",
        [
            r"Take one component, and leave out its index $k$. Its part is the log-likelihood of a Gaussian in which "
            r"the sample $x_i$ counts $r_i$ times.",
            mean(),
        ],
    )
    yield Section(
        "The M-step for a covariance",
        [
            r"The same part depends on the samples only through their weighted scatter $S$ about that mean.",
            scatter(),
            r"Leave out its constant, and maximise the rest. If $S$ is singular there is no maximum: the component "
            r"can collapse onto its few samples, and the likelihood grows without bound.",
            covariance(),
        ],
    )
