"""A symbol with scripts is one symbol only where nothing moves its scripts."""

import pytest

from symsml import check

POSITIVE = [r"n \text{ positive}", r"\lambda \in \mathbb{R}"]


@pytest.mark.parametrize("member", ["z_{n+1-i}", r"z_{\lambda+i}", "z_{i^2}", "z^{(n+i)}"])
def test_a_member_with_the_index_of_a_sum_is_no_constant(member):
    result = check(rf"\sum_{{i=1}}^n {member} = n {member}", [*POSITIVE, rf"{member} \text{{ constant}}"])
    assert result.verdict != "proved"


def test_a_sum_may_run_backwards_over_a_positive_count():
    assert check(r"\sum_{i=1}^n z_{n+1-i} = \sum_{i=1}^n z_i", POSITIVE).verdict == "proved"


def test_an_argument_is_no_label():
    given = [r"g(h) := a_{t+h}", r"a_{t+h} \in \mathbb{R}", r"h \text{ constant}"]
    assert check("g(2h) = g(h)", given).verdict != "proved"
    assert check("g(2x) = 2x - m_x", ["g(x) := x - m_x"]).verdict == "proved"


def test_a_discount_is_not_transposed():
    given = [r"\gamma \in (0, 1)"]
    assert check(r"\gamma^T = \gamma", given).verdict == "refuted"
    assert check(r"\gamma^T \gamma^T = (\gamma^2)^{1 \cdot T}", given).verdict == "proved"


def test_a_limit_is_not_proved_from_where_its_two_sides_meet():
    limit = r"\lim_{t \to 0#} t \log(e^{a/t} + e^{b/t})"
    assert check(limit.replace("#", "") + r" = \frac{a+b}{2}").verdict != "proved"
    assert check(limit.replace("#", "^+") + r" = \max(a, b)").verdict == "proved"


@pytest.mark.parametrize("word", [r"\mathrm{sigmoid}", r"\text{ReLU}", r"\mathrm{round}"])
def test_the_name_of_a_function_is_no_factor(word):
    claim = r"#\, a + #\, b = # (a + b)"
    assert check(claim.replace("#", word)).verdict != "proved"
    assert check(claim.replace("#", r"\mathrm{rate}")).verdict != "refuted"


def test_a_named_function_takes_its_argument_without_brackets():
    assert check(r"\mathrm{sigmoid}\, a = \frac{1}{1 + e^{-a}}").verdict == "proved"
