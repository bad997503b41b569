"""Enormous claims end with an honest answer. Without the budget, each of these would hang or exhaust memory."""

import pytest

import symsml
from symsml.checking import check_latex

SQUARE = [r"A, B \in \mathbb{R}^{n \times n}"]
TRUE = [
    ("9^{9^{9^9}} > 1", []),
    ("(a+b+c+d+f)^{500} = (a+b+c+d+f)^{499} (a+b+c+d+f)", []),
    (r"\sum_{i=1}^{10^{12}} \sin(i) \le 3", []),
    (r"\sum_{i=1}^{10^{12}} x_i = \sum_{j=1}^{10^{12}} x_j", []),
    (r"\operatorname{tr}((A+B)^{40}) = \operatorname{tr}((B+A)^{40})", SQUARE),
]
FALSE = [
    ("9^{9^{9^9}} = 1", []),
    ("(a+b+c+d+e)^{500} = 1", []),
    (r"\sum_{i=1}^{10^{12}} i = 5", []),
    (r"\sum_{i=1}^{10^{12}} \sin(i) = 3", []),
    (r"\sum_{i=1}^{10^{12}} i = 5 \cdot 10^{23}", []),
    ("(10^{100})! = 3", []),
    ("A^{10^9} = A", SQUARE),
    (r"\sum_{i=1}^n i^{100000} = 1", []),
    ("E[X^{10000}] = 1", [r"X \sim \mathcal{N}(0, 1)"]),
]


@pytest.mark.parametrize(("claim", "given"), TRUE)
def test_an_enormous_true_claim_is_not_refuted(claim, given):
    result = check_latex(claim, tuple(given), steps=20_000)
    assert result.verdict != "refuted"
    assert result.reason


@pytest.mark.parametrize(("claim", "given"), FALSE)
def test_an_enormous_false_claim_is_not_proved(claim, given):
    assert check_latex(claim, tuple(given), steps=20_000).verdict in ("refuted", "unknown")


@pytest.mark.parametrize("depth", [300, 10_000])
def test_deep_nesting_is_refused(depth):
    with pytest.raises(symsml.ReadError, match=r"at most|nested"):
        symsml.check("(" * depth + "x" + ")" * depth + " = x")


def test_sizes_too_large_to_draw_still_allow_a_plain_identity():
    given = [r"A \in \mathbb{R}^{784 \times 512}", r"B \in \mathbb{R}^{512 \times 10}"]
    assert symsml.check(r"(AB)^\top = B^\top A^\top", given)
    assert not symsml.check(r"(AB (AB)^\top)^{-1} AB (AB)^\top = I", given)


def test_a_limit_may_be_a_power_with_an_irrational_exponent():
    assert symsml.check(r"\sum_{i=1}^{N^a} x_i = N").verdict == "refuted"
    assert symsml.check(r"\sum_{i=1}^{N^a} x_i = N").hints is not None
