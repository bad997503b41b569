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
    [
        ([r"n \in \mathbb{N}"], (r"n \ge 1",)),
        ([r"n \in \mathbb{Z}"], (r"n \ge 1",)),
        ([r"n \in \mathbb{N}", r"n \le 5"], (r"n \ge 1",)),
        ([r"n \in \mathbb{Z}", r"n \ge -1"], (r"n \ge 1",)),
        ([r"n \in \mathbb{Z}", r"n \ge 2"], ()),
        ([], ()),
        (["n > 0"], ()),
    ],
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


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"(x + \Delta x)^2 = x^2 + 2x \Delta x + \Delta x^2", []),
        (r"\|x + \Delta x\|^2 = \|x\|^2 + 2 x^\top \Delta x + \Delta x^\top \Delta x", SQUARE),
        (r"\sum_{i=1}^n (u_i + \Delta u_i) = \sum_{i=1}^n u_i + \sum_{j=1}^n \Delta u_j", []),
        (r"\Delta u \, v = u \Delta v", [r"\Delta > 0"]),
        (r"x^\top (y - \delta A x) = x^\top y - \delta x^\top A x", [*SQUARE, r"\delta \in \mathbb{R}"]),
        (r"(A + \Delta I) x = A x + \Delta x", SQUARE),
        (r"d \log 4 = 2 d \log 2", []),
    ],
)
def test_an_increment_is_one_symbol_unless_its_prefix_has_a_value(claim, given):
    assert verdict(claim, given) == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\Delta(uv) = u \Delta v", []),
        (r"\Delta(uv) = u \Delta v + v \Delta u + \Delta u \Delta v", []),
        (r"\frac{\Delta u}{\Delta v} = \frac{u}{v}", []),
        (r"\Delta y = 2x \Delta x + \Delta x^2", ["y := x^2"]),
        (r"(\delta x)^2 = \delta x^2", []),
    ],
)
def test_an_increment_is_not_taken_for_a_product(claim, given):
    assert verdict(claim, given) == "unknown"


def test_an_operator_in_a_font_group():
    given = [r"X \text{ random}"]
    assert verdict(r"{\rm Var}(2X) = 4 \hbox{Var}(X)", given) == "proved"
    assert verdict(r"{\rm Var}(2X) = 2 {\rm Var}(X)", given) == "refuted"
    assert verdict(r"x_{\rm max} + x_{\rm max} = 2 x_{\rm max}") == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sum_{i=1}^m 1 > 0", [r"m := \lfloor a \rfloor"]),
        (r"\sum_{i=1}^{\lfloor a \rfloor} (x_{i+1} - x_i) = x_{\lfloor a \rfloor + 1} - x_1", []),
    ],
)
def test_a_rounded_limit_is_not_silently_positive(claim, given):
    result = symsml.check(claim, given)
    assert result.verdict != "proved" or result.conditions


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\frac{\partial}{\partial w_j} \sum_i w_i x_i = x_j", r"\frac{\partial}{\partial w_j} \sum_i w_i x_i = w_j"),
        (r"x_j^2 \le \sum_j x_j^2", r"x_j \le \sum_j x_j"),
        ("ln 2 + ln 3 = ln 6", "ln 2 + ln 3 = ln 5"),
    ],
)
def test_a_free_index_lies_in_an_unlimited_sum_and_ln_needs_no_backslash(true, false):
    assert (verdict(true), verdict(false)) == ("proved", "refuted")


@pytest.mark.parametrize(
    "claim",
    [
        r"e^{i \pi} = -1",
        r"x \cdot y = \sum_i x_i y_i",
        "V[2X] = 2 V[X]",
        r"\frac{\delta L}{\delta f} = \frac{L}{f}",
        r"\sum_{all} x_l = 1",
        rf"\prod_{{{'abc' * 400}}} a = 1",
    ],
    ids=lambda claim: claim[:30],
)
def test_letters_that_may_be_no_real_factors(claim):
    assert verdict(claim) == "unknown"


def test_an_accent_on_a_number():
    assert verdict(r"x - x = \vec{0}", SQUARE) == "proved"
    with pytest.raises(symsml.ReadError, match="repeating"):
        symsml.check(r"\frac{1}{6} = 0.1\bar{6}")


@pytest.mark.parametrize(
    ("claim", "variable", "expected"),
    [
        (r"\prod_{k=1}^n t_k^2 \propto c \prod_{k=1}^n t_k^2", "t", "proved"),
        (r"\prod_{k=1}^n t_k^2 \propto \prod_{k=1}^n t_k^3", "t", "refuted"),
        (r"t_1^2 \propto t_1^3", "t", "refuted"),
        (r"e^{t - t_0} \propto e^t", "t", "proved"),
        (r"x_{k-1} \propto 2 x_{k-1}", "x_{k-1}", "proved"),
        (r"x_k x_{k-1} \propto x_{k-1}", "x_{k-1}", "unknown"),
        (r"\theta Z_\theta \propto \theta", r"\theta", "unknown"),
    ],
)
def test_the_variable_of_a_proportion_covers_its_members(claim, variable, expected):
    assert verdict(claim, [rf"{variable} \text{{ is the variable}}"]) == expected


def test_a_symbol_that_is_labelled_by_a_parameter_is_no_constant():
    assert verdict(r"\frac{\partial}{\partial \theta} \log Z_\theta = 0") == "unknown"
    assert verdict(r"\frac{\partial}{\partial x} (x - \mu_x)^2 = 2 (x - \mu_x)") == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\frac{\partial h_t}{\partial h_{t-1}} = 0", []),
        (r"\frac{\partial L}{\partial h_0} = 0", ["h_t = w h_{t-1}", "L = h_T^2"]),
        (r"\frac{\partial}{\partial b} (b s^2) = 0", ["b = 1/s^2"]),
        (r"\frac{\partial f}{\partial u}(2u) = 4u", ["f(u) := u^2"]),
        ("f_u(u, v) = 2uv", ["f(u, v) := u^2 v"]),
        (r"\frac{\delta}{\delta u} u^2 = 2u", []),
        ("D_u u^2 = 2u", []),
        (r"|u| = u, \quad u \ge 0", []),
        ("Var(v) = 0", [r"\epsilon \sim N(0, s^2)", r"v - m = \epsilon"]),
        (r"E[Y] = b E[X]", [r"X, Y \text{ random}", r"E[Y \mid X = x] = b x"]),
        (r"Cov(X_1, \bar X) = 0", [r"X_i \overset{iid}{\sim} N(m, 1)"]),
        (r"\prod_{t=T}^1 a_t = \prod_{t=1}^T a_t", []),
        (r"\frac{\partial u_i}{\partial u_j} = \delta_i^j", []),
        (r"\frac{\partial u_i}{\partial u_j} = \delta(i - j)", []),
        ("x[1] = x_1", SQUARE),
        ("x_{(1)} = x_1", SQUARE),
        ("(AB)_{ij} = A_{i*} B_{*j}", SQUARE),
        (r"A^2_{ij} = \sum_k A_{ik} A_{kj}", SQUARE),
        ("u = u_+ - u_-", []),
    ],
)
def test_a_dependence_or_a_spelling_that_is_not_stated_gets_no_verdict(claim, given):
    assert verdict(claim, given) == "unknown"


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        (r"\frac{d}{dm} (u_j - m) = -1", r"\frac{d}{dm} (u_j - m) = 1", [r"m := \frac1n \sum_{i=1}^n u_i"]),
        ("u_T = 0", "u_t = 0", ["u_T = 0"]),
        ("tr A = tr A^T", "tr A = 2 tr A^T", SQUARE),
        (r"\frac{d}{d h_t} h_t^2 = 2 h_t", r"\frac{d}{d h_t} h_t^2 = h_t", ["h_{t+1} = a h_t"]),
        (r"|u| = u \text{ for } u \ge 0", r"|u| = u \text{ and } u \ge 0", []),
    ],
)
def test_what_is_stated_still_does(true, false, given):
    assert (verdict(true, given), verdict(false, given)) == ("proved", "refuted")


@pytest.mark.parametrize("claim", ["x^-1 = 1/x", "2e-3 < 1"])
def test_what_would_be_read_as_another_formula_is_refused(claim):
    with pytest.raises(symsml.ReadError):
        symsml.check(claim)
