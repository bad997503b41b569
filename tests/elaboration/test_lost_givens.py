import pytest

import symsml

FAMILIES = [rf"{x}_1, \dots, {x}_n \overset{{\text{{iid}}}}{{\sim}} \mathcal{{N}}(0, 1)" for x in "wx"]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\lim_{\sigma \to 0} E[X^2] = \mu^2", [r"X \sim \mathcal{N}(\mu, \sigma^2)"]),
        (r"\int_0^1 E[X] \, dp = 1/2", [r"X \sim \mathrm{Bernoulli}(p)"]),
        (r"\lim_{n \to \infty} \operatorname{Var}[X] / n = 0", [r"X \sim \mathrm{Binomial}(n, p)"]),
        (r"\lim_{x \to 0} y = 1", ["x + y = 1"]),
        (r"\max_x xy = 1/4", ["x + y = 1"]),
        (r"\operatorname{Var}(\sum_{i=1}^n w_i x_i) = n", [*FAMILIES, r"w \perp x"]),
    ],
)
def test_a_reading_that_would_lose_the_meaning_is_unknown(claim, given):
    assert symsml.check(claim, given).verdict == "unknown"


def test_a_stated_lower_bound_replaces_the_default():
    claim = r"\sum_{k=0}^n (-1)^k \binom{n}{k} = 0"
    assert symsml.check(claim, [r"n \in \mathbb{Z}", r"n \ge 0"]).verdict == "refuted"
    assert symsml.check(claim, [r"n \in \mathbb{N}"]).verdict == "proved"
