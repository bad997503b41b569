"""Notation that authors use in more than one way, and notation that binds a variable without an operator."""

import pytest

import symsml

SQUARE = [r"A, B, C, P \in \mathbb{R}^{n \times n}", r"x, y \in \mathbb{R}^n"]


def verdict(claim, given=()):
    return symsml.check(claim, given).verdict


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"A e_j = A_{:,j}", SQUARE),
        (r"\sum_i x_i e_i = x", SQUARE),
        (r"\operatorname{tr}(\operatorname{diag}(A)) = \operatorname{tr} A", SQUARE),
        (r"\operatorname{tr}(A+B) C = \operatorname{tr}(AC) + \operatorname{tr}(BC)", SQUARE),
        (r"P^{m+1}_{ij} = \sum_k P^m_{ik} P_{kj}", [*SQUARE, r"m \in \mathbb{N}"]),
        (r"\dot{x} = 2t", ["x := t^2"]),
        (r"\log (1+a)(1+b) = \log(1+a) + \log(1+b)", ["a, b > 0"]),
        (r"\|x\|_A^2 = x^\top A^{-1} x", SQUARE),
    ],
)
def test_what_is_true_in_another_usual_reading_is_not_refuted(claim, given):
    assert verdict(claim, given) == "unknown"


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        (r"\int_0^1 x^2 dx = \left[\frac{x^3}{3}\right]_0^1", r"\int_0^1 x^2 dx = \left[\frac{x^3}{2}\right]_0^1", []),
        (r"\int_0^b a t \, dt = [a t^2 / 2]_0^b", r"\int_0^b a t \, dt = [a t^2 / 2]_b^0", []),
        (r"\left. a x^2 \right|_{x=1}^{3} = 8a", r"\left. a x^2 \right|_{x=1}^{3} = a^3", []),
        (r"x^2 \Big|_1^2 = 3", r"x^2 \Big|_1^2 = 4", []),
        (r"[-e^{-x}]_0^\infty = 1", r"[-e^{-x}]_0^\infty = -1", []),
        (r"[x^2]_0^x = x^2", r"[x^2]_0^x = 0", ["x > 0"]),
        (r"\mathbb{E}_{z \sim N(m, 4)}[z^2] = m^2 + 4", r"\mathbb{E}_{z \sim N(m, 4)}[z^2] = m^2 + 16", []),
        (
            r"\mathbb{E}_{u \sim U(0, 1)}[u] + \mathbb{E}_{z \sim N(1, 1)}[z] = \frac32",
            r"\mathbb{E}_{u \sim U(0, 1)}[u] + \mathbb{E}_{z \sim N(1, 1)}[z] = 2",
            [],
        ),
    ],
)
def test_limits_on_a_bracket_and_laws_under_a_mean(true, false, given):
    assert (verdict(true, given), verdict(false, given)) == ("proved", "refuted")


def test_a_weighted_norm():
    assert verdict(r"\|x + y\|_A^2 = \|x\|_A^2 + x^\top (A + A^\top) y + \|y\|_A^2", SQUARE) == "proved"
    assert verdict(r"\|x + y\|_A^2 = \|x\|_A^2 + 2 x^\top A y + \|y\|_A^2", SQUARE) != "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"[a x^2]_0^1 = a", []),
        (r"[x]_1^2 = x_1^2", []),
        (r"[2x]_i^2 = 4 x_i^2", []),
        (r"\mathbb{E}_{z \sim N(0, 1)}[z] = \mathbb{E}_{z \sim N(1, 1)}[z]", []),
        (r"\mathbb{E}_{z \sim N(0, 1)}[z] = E[z]", []),
        (r"\mathbb{E}_{z \sim N(0, 1)}[z w] = 0", [r"w := z"]),
        (r"\sum_{k=1}^n \mathbb{E}_{z \sim N(k, 1)}[z] = n k", []),
        (r"\frac{d}{dm} \mathbb{E}_{z \sim N(m, 1)}[z] = 0", []),
        (r"\mathbb{E}_{z \sim N(0, 1)}[z w] = 0", [r"w \text{ random}"]),
    ],
)
def test_a_variable_that_may_mean_something_else_is_not_guessed(claim, given):
    assert verdict(claim, given) == "unknown"


@pytest.mark.parametrize(
    ("given", "shown"),
    [([r"n \in \mathbb{N}"], (r"n \ge 1",)), ([r"n \in \mathbb{Z}"], (r"n \ge 1",)), ([], ()), (["n > 0"], ())],
)
def test_a_limit_that_is_taken_to_be_positive_against_its_declared_set_says_so(given, shown):
    result = symsml.check(r"\sum_{k=0}^n (-1)^k \binom{n}{k} = 0", given)
    assert (result.verdict, result.conditions) == ("proved", shown)


@pytest.mark.parametrize(
    "law",
    [
        [r"x_i \overset{iid}{\sim} N(m, 4)"],
        [r"x_1, \dots, x_d \overset{iid}{\sim} N(m, 4)"],
        [r"x_i \sim N(m, 4)", r"x_i \text{ independent}"],
    ],
)
def test_independent_normal_entries_make_a_normal_vector(law):
    given = [r"x, a \in \mathbb{R}^d", *law]
    assert verdict(r"E[\|x\|^2] = d (m^2 + 4)", given) == "proved"
    assert verdict(r"\operatorname{Var}[a^\top x] = 4 \|a\|^2", given) == "proved"
    assert verdict(r"\operatorname{Var}[a^\top x] = 16 \|a\|^2", given) == "refuted"


@pytest.mark.parametrize(
    "law",
    [
        [r"x_i \sim N(0, 4)"],
        [r"x_1, \dots, x_k \overset{iid}{\sim} N(0, 4)"],
        [r"x_i \sim N(0, 4)", r"x_i \text{ pairwise independent}"],
        [r"x_i \overset{iid}{\sim} N(0, 4) \text{ for } i \ne 1"],
        [r"x_i \sim N(0, a_i^2)", r"x_i \text{ independent}"],
    ],
)
def test_less_than_that_does_not(law):
    assert verdict(r"\operatorname{Var}[a^\top x] = 4 \|a\|^2", [r"x, a \in \mathbb{R}^d", *law]) == "unknown"
