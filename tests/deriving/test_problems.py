"""What the calls return besides their answers, and what they refuse."""

import pickle

import pytest
import sympy as sp

from symsml import DerivationError, complete_square, derive, dual, maximize, minimize, prove, solve

VECTORS = [r"w, x \in \mathbb{R}^d"]
SQUARE = r"A \in \mathbb{R}^{d \times d}"


def test_several_answers_make_a_tuple_in_the_order_of_wrt():
    found = pickle.loads(pickle.dumps(minimize("x^2 + x y + y^2 - 3 x", ["y", "x"])))
    assert found.answers == ("-1", "2") and found.result == sp.Tuple(-1, 2)
    assert found.conclusion == sp.And(sp.Eq(sp.Symbol("y"), -1), sp.Eq(sp.Symbol("x"), 2))


def test_the_calls_take_sympy():
    x, a = sp.Symbol("x"), sp.Symbol("a", positive=True)
    assert solve(sp.Eq(sp.exp(2 * x), a, evaluate=False), x).result == sp.log(a) / 2
    assert maximize(x - a * x**2, x, subject_to=sp.Le(x, 0)).result == 0
    assert complete_square(x - a * x**2, x).result == sp.Tuple(2 * a, 1 / (2 * a))


def test_a_derivation_names_its_rules():
    reasons = [step.reason for step in derive(r"\frac{d}{dx} (x \log(1 + x^2))").steps]
    assert reasons[:3] == ["the product rule", "the chain rule", "the power rule"]


def test_a_formula_in_a_reason_is_typeset():
    found = derive(r"\nabla_w \hat{y}", [*VECTORS, r"\hat{y} := w^\top x"])
    assert r"the definition of $\hat{y}$" in found.latex()


def test_a_proof_runs_from_the_left_side_to_the_right():
    proof = prove(r"(a + b)^2 - (a - b)^2 = 4 a b")
    assert proof.steps[0].statement.startswith("(a + b)^2 - (a - b)^2 =") and proof.answers == ("4 a b",)


def test_an_inequality_is_shown_through_its_difference():
    proof = prove(r"2 a b \le a^2 + b^2")
    assert proof and any("(a - b)^2" in step.statement for step in proof.steps)


def test_what_is_divided_by_is_a_condition_unless_the_givens_settle_it():
    assert solve("a x = b", "x").conditions == (r"a \ne 0",)
    assert solve("a x = b", "x", ["a > 0"]).conditions == ()


def test_a_point_that_may_leave_the_domain_has_a_condition():
    assert minimize("(x - a)^2", "x", subject_to="x > 0").conditions == ("a > 0",)


def test_a_count_has_a_factorial_without_conditions():
    likelihood = r"\prod_{i=1}^n \frac{\lambda^{x_i} e^{-\lambda}}{x_i!}"
    given = [r"x_i \in \mathbb{N}", r"\sum_{i=1}^n x_i > 0"]
    assert maximize(likelihood, r"\lambda", given, r"\lambda > 0").conditions == ()


def test_a_mean_may_state_its_law():
    assert derive(r"\mathbb{E}_{z \sim \mathcal{N}(0, 1)}[z^2]").answers == ("1",)


def test_an_argument_that_is_not_checked_is_marked():
    found = maximize(r"\log\det A - \operatorname{tr}(A)", "A", [SQUARE], r"A \succ 0")
    assert found.answers == ("I_d",) and "[not machine-checked] log det is strictly concave" in str(found)


def test_the_multipliers_of_a_dual_have_the_stated_signs():
    x, u = "x^2", sp.Symbol("u")
    assert sp.expand(dual(x, "x", subject_to=r"x \ge 1", multipliers="u").result) == u - u**2 / 4
    assert sp.expand(dual(x, "x", subject_to=r"x \le 1", multipliers="u").result) == -u - u**2 / 4
    assert dual(x, "x", subject_to="x = 1", multipliers="u").conditions == ()


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        (derive, [r"\int_0^1 f(x) \, dx"], "no rule applies"),
        (prove, ["(a + b)^2 = a^2 + b^2"], "refuted"),
        (solve, ["x^2 = 4", "x"], "has the roots"),
        (solve, ["x + y = 1", ["x", "y"]], "as many equations"),
        (solve, ["x > 1", "x"], "no equation"),
        (solve, [r"x = 1 \text{ and } x = 2", "x"], "no step"),
        (solve, ["e^x = -1", "x"], "no step"),
        (solve, ["x e^x = 1", "x"], "no rule solves"),
        (minimize, ["x^2 - y^2", ["x", "y"]], "not always positive"),
        (minimize, ["x^2 + 3 x y + y^2", ["x", "y"]], "not always positive"),
        (minimize, ["x^3 - 3 x", "x"], "has the roots"),
        (minimize, ["x^2", "x", [], r"x \ne 0"], "without gaps"),
        (minimize, ["x^2", "x", [], "x^2 > 1"], "without gaps"),
        (minimize, [r"w^\top A w", "w", [*VECTORS, SQUARE, r"A \succ 0"], r"w^\top w = 1"], "."),
        (minimize, [r"\|w\|^2", "w", [*VECTORS, r"x^\top w = 1"]], "subject_to"),
        (maximize, ["x^2", "x"], "not always negative"),
        (maximize, ["x^2", "x", [], r"-1 \le x \le 2"], "not always"),
        (maximize, [r"\log\det A + \operatorname{tr}(A A)", "A", [SQUARE], r"A \succ 0"], "."),
        (complete_square, ["x^3", "x"], "not quadratic"),
        (complete_square, ["2 x", "x"], "not quadratic"),
        (dual, ["x^2", "x"], "needs a constraint"),
        (dual, ["-x^2", "x", [], r"x \le 1"], "not always positive"),
        (dual, ["x^2", "x", [], r"x \le 1", ["u", "v"]], "as many multipliers"),
    ],
)
def test_what_cannot_be_done_says_where_it_stopped(call, arguments, message):
    with pytest.raises(DerivationError, match=message):
        call(*arguments)


def test_a_completed_square_defines_the_names_that_it_ends_with():
    sheet = complete_square("-(v - m)^2 - v^2", "v")
    statements = [step.statement for step in sheet.steps]
    assert "A = 4" in statements and any(each.startswith(r"\mu = ") for each in statements)
    assert statements[-1].endswith(r"= -\frac{1}{2} A (v - \mu)^2 + \text{const}")
    assert sheet.answers == ("4", r"\frac{m}{2}")
