"""Models as papers write them. In models.txt, T and F mark true and false claims, and @ names a list of givens."""

from pathlib import Path

import pytest

from symsml import check
from tests.labelled import labelled

N = r"\mathcal{N}"
STEP = rf"x_t \mid x_{{t-1}} \sim {N}(\sqrt{{a_t}} x_{{t-1}}, 1 - a_t)"


@pytest.mark.parametrize(("truth", "claim", "given"), labelled(Path(__file__).with_name("models.txt")))
def test_verdict(truth, claim, given):
    assert check(claim, given).verdict == ("proved" if truth else "refuted")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\mathbb{E}[X] = k \theta", [r"X \sim \mathrm{Gamma}(k, \theta)"]),
        (r"\mathbb{E}[N] = \frac{1 - p}{p}", [r"N \sim \mathrm{Geom}(p)"]),
        (r"p(w \mid D) = \mathrm{Beta}(w; a + k, b)", [r"p(w) = \mathrm{Beta}(w; a, b)", r"k \in \mathbb{N}"]),
        (rf"q(x) = {N}(x; 0, 1)", [rf"p(x) = {N}(x; 0, 1)"]),
        (rf"p_2(x) = {N}(x; 0, 1)", [rf"p_1(x) = {N}(x; 0, 1)"]),
        (rf"x_t \mid x_0 \sim {N}(\sqrt{{b_t}} x_0, 1 - b_t)", [STEP, r"b_t = \prod_{s=1}^t a_s"]),
        (rf"x_t \mid x_{{t-2}} \sim {N}(\sqrt{{a_t a_{{t-1}}}} x_{{t-2}}, 1 - a_t a_{{t-1}})", [STEP]),
        (r"\mathbb{E}[w_z] = \sum_{k=1}^K \pi_k w_k", [r"\pi \in \Delta^{K-1}", r"z \sim \mathrm{Cat}(\pi)"]),
        (r"\mathbb{E}[\pi_k] = 1 / K", [r"\pi \in \mathbb{R}^K", r"\pi \sim \mathrm{Dir}(\alpha)"]),
        (
            r"w \mid x_{1:n} \sim \mathrm{Beta}(a + \sum_{i=1}^n x_i, b + n - \sum_{i=1}^n x_i)",
            [r"w \sim \mathrm{Beta}(a, b)", r"x_i \mid w \sim \mathrm{Bern}(w) \text{ for } i = 1, \dots, m"],
        ),
    ],
)
def test_no_verdict_where_more_may_be_meant(claim, given):
    assert check(claim, given).verdict == "unknown"


def test_a_slip_in_a_restated_model_can_be_shown():
    given = [rf"p(z) = {N}(z; 0, 1)", rf"p(x \mid z) = {N}(x; z, 1)"]
    assert str(check(rf"p(x) = {N}(x; 0, 1)", given)).startswith("refuted")
