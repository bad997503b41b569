"""Iterates with raised steps, and means that are conditional on the past. steps.txt is laid out like claims.txt."""

from pathlib import Path

import pytest

from symsml import check
from tests.labelled import labelled

SPACE = [r"f: \mathbb{R}^d \to \mathbb{R}", r"x_t, g_t, v_t \in \mathbb{R}^d"]
UNBIASED = r"\mathbb{E}[g_t \mid \mathcal{F}_t] = \nabla f(x_t)"


@pytest.mark.parametrize(("truth", "claim", "given"), labelled(Path(__file__).with_name("steps.txt")))
def test_verdict(truth, claim, given):
    assert check(claim, given).verdict == ("proved" if truth else "refuted")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\mathbb{E}[v_t^\top g_t \mid \mathcal{F}_t] = v_t^\top \nabla f(x_t)", [*SPACE, UNBIASED]),
        (r"\mathbb{E}[g_t \mid \mathcal{F}_{t-1}] = \nabla f(x_t)", [*SPACE, UNBIASED]),
        (r"\mathbb{E}[g_{t+1} \mid \mathcal{F}_t] = g_{t+1}", [*SPACE, UNBIASED]),
        (r"x^{k+1} = x^k - \gamma \gamma^{k-1} \nabla f(x^k)", [r"x^{k+1} = x^k - \gamma^k \nabla f(x^k)"]),
    ],
)
def test_no_verdict_where_the_past_or_a_superscript_is_unclear(claim, given):
    assert check(claim, given).verdict == "unknown"
