import pickle

import numpy as np
import pytest
import sympy as sp
from scipy.linalg import solve_sylvester
from sympy import stats
from sympy.stats.rv import RandomSymbol

import symsml
from symsml import DerivationError, derive, minimize

GIVEN = [
    r"X \in \mathbb{R}^{n \times d}",
    r"y \in \mathbb{R}^n",
    r"w, b, r \in \mathbb{R}^d",
    r"A \in \mathbb{R}^{d \times d}",
    r"W \in \mathbb{R}^{d \times m}",
    r"Y \in \mathbb{R}^{n \times m}",
    r"v_i \in \mathbb{R}^d",
    r"U, r \text{ random}",
    r"Z_1, \dots, Z_n \text{ independent}",
    r"\lambda > 0",
    r"\sigma(t) := \frac{1}{1 + e^{-t}}",
    r"f: \mathbb{R} \to \mathbb{R}",
]
EXPRESSIONS = [
    r"\nabla_w \|y - Xw\|^2",
    r"\nabla_w^2 \|y - Xw\|^2",
    r"\nabla_w \|w\|",
    r"A w - A b",
    r"\sum_{i=1}^n A v_i",
    r"\nabla_A \log \det A",
    r"\nabla_A w^\top A^{-1} b",
    r"\nabla_W \|Y - XW\|_F^2",
    r"\nabla_w \sum_{i=1}^n (w^\top v_i - y_i)^2",
    r"\nabla_w y^\top \log \sigma(Xw)",
    r"\nabla_w^2 y^\top \log \sigma(Xw)",
    r"\frac{\partial}{\partial w} (A w)",
    r"\frac{\partial}{\partial w_j} w^\top A w",
    r"\frac{d}{dx} \sigma(x)",
    r"\frac{d}{dx} f(x^2)",
    r"\frac{d}{dx} x^x",
    r"\operatorname{Var}[aU + c]",
    r"\operatorname{Var}[A r]",
    r"\mathbb{E}[r^\top A r]",
    r"\operatorname{Var}\left[\sum_{i=1}^n Z_i\right]",
    r"\mathbb{E}[(U - c)^2]",
    r"\sum_{i=1}^n i^2",
    r"\arg\min_c \sum_{i=1}^n (y_i - c)^2",
    r"\begin{pmatrix} a & 1 \\ 0 & c \end{pmatrix}^{-1}",
]


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_a_conclusion_survives_pickling_and_is_proved_when_fed_back(expression):
    derivation = pickle.loads(pickle.dumps(derive(expression, GIVEN)))
    assert derivation
    conclusion = derivation.conclusion
    assert pickle.loads(pickle.dumps(conclusion.args)) == conclusion.args
    assert isinstance(conclusion, sp.Eq) and sp.latex(conclusion) and str(conclusion)
    assert symsml.check(conclusion, GIVEN).verdict == "proved"


def test_a_matrix_under_a_squared_quadratic_form():
    given = [r"W, A \in \mathbb{R}^{d \times d}", r"x \in \mathbb{R}^d"]
    a, x = np.array([[1.0, 2.0], [-1.0, 3.0]]), np.array([1.0, 2.0])
    found = minimize(r"\|W - A\|_F^2 + (x^\top W x)^2", "W", given).to_numpy()(A=a, x=x)
    w = np.reshape(found, (2, 2), order="F")
    np.testing.assert_allclose(w - a + (x @ w @ x) * np.outer(x, x), 0, atol=1e-12)


def test_results_are_ordinary_sympy():
    n, d, a, weight, x1 = sp.symbols("n d a lambda x1")
    X, y, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("w", d, 1)
    assert derive(r"\nabla_w \|y - Xw\|^2", GIVEN).result == 2 * X.T * (X * w - y)
    assert derive(r"\operatorname{Var}[aU + c]", GIVEN).result == a**2 * stats.Variance(RandomSymbol(sp.Symbol("U")))
    assert derive(r"\frac{d}{d x_1} \lambda x_1^2").result == 2 * weight * x1


def test_sympy_input_gets_its_own_symbols_back():
    n, scale = sp.Symbol("n", integer=True, positive=True), sp.Symbol("step_size", positive=True)
    A, w = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("w", n, 1)
    assert derive(symsml.Gradient(scale * w.T * A * w, w)).result.free_symbols == {scale, A, w}
    assert minimize(scale * w.T * w - 2 * w.T * A * sp.OneMatrix(n, 1), wrt=w).result.free_symbols == {scale, A, n}


def numeric(expression, **values):
    sizes = {sp.Symbol(name): value for name, value in values.items() if np.ndim(value) == 0}
    sized = expression.xreplace({symbol: sp.sympify(value) for symbol, value in sizes.items()})
    arrays = {symbol: sp.ImmutableMatrix(values[symbol.name]) for symbol in sized.atoms(sp.MatrixSymbol)}
    return np.array(sized.xreplace(arrays).doit().as_explicit(), dtype=float)


def test_a_matrix_minimiser_agrees_with_numpy():
    X, Y = np.array([[1, 2], [0, 1], [3, -1]]), np.array([[1, 0], [2, 5], [-1, 1]])
    found = minimize(r"\|Y - XW\|_F^2 + \lambda \|W\|_F^2", "W", GIVEN).result
    expected = np.linalg.solve(X.T @ X + 3 * np.eye(2), X.T @ Y)
    assert np.allclose(numeric(found, X=X, Y=Y, n=3, d=2, m=2, **{"lambda": 3}), expected)


@pytest.mark.parametrize(
    ("objective", "wrt", "extra", "minimiser"),
    [
        (r"a x^2 + c x", "x", ["a > 0"], r"-\frac{c}{2a}"),
        (r"(x - 3)^2", "x", [], "3"),
        (r"\sum_{i=1}^n (y_i - \mu)^2", r"\mu", [], r"\frac{1}{n} \sum_{i=1}^n y_i"),
        (r"\mathbb{E}[(U - c)^2]", "c", [], r"\mathbb{E}[U]"),
        (r"\frac{1}{2} w^\top A w - b^\top w", "w", [r"A \succ 0"], "A^{-1} b"),
        (r"\|w - b\|^2 + \lambda \|w\|^2", "w", [], r"\frac{1}{1 + \lambda} b"),
        (r"\sum_{i=1}^n \|v_i - w\|^2", "w", [], r"\frac{1}{n} \sum_{i=1}^n v_i"),
        (r"\|y - Xw\|^2", "w", [r"X^\top X \succ 0"], r"(X^\top X)^{-1} X^\top y"),
        (r"\frac{1}{n} \|y - Xw\|^2 + \lambda \|w\|^2", "w", [], r"(X^\top X + n \lambda I)^{-1} X^\top y"),
        (r"\|X - Y Q\|_F^2", "Q", [r"Q \in \mathbb{R}^{m \times d}", r"Y^\top Y \succ 0"], r"(Y^\top Y)^{-1} Y^\top X"),
        (r"\|Y - Q W\|_F^2", "Q", [r"Q \in \mathbb{R}^{n \times d}", r"W W^\top \succ 0"], r"Y W^\top (W W^\top)^{-1}"),
        (r"\sum_{i=1}^k (x_i - c)^2 + \lambda c^2", "c", [], r"\frac{1}{k + \lambda} \sum_{i=1}^k x_i"),
        (r"q_1^2 + q_1 q_2 + q_2^2 - 3 q_1", "q", [r"q \in \mathbb{R}^2"], r"\begin{pmatrix} 2 \\ -1 \end{pmatrix}"),
    ],
)
def test_minimisers(objective, wrt, extra, minimiser):
    derivation = minimize(objective, wrt, GIVEN + extra)
    assert all(step.result for step in derivation.steps) and not derivation.conditions
    assert symsml.check(f"{wrt} = {minimiser}", [*GIVEN, *extra, derivation.conclusion])


@pytest.mark.parametrize(
    ("objective", "wrt", "extra", "message"),
    [
        ("x^2 + e^x", "x", [], "no rule solves"),
        ("x^3", "x", [], "not always positive"),
        (r"2 x + \frac{1}{x^2}", "x", [], r"smooth only where"),
        ("-x^2", "x", [], "not always positive"),
        ("3 x", "x", [], "x drops out"),
        ("a x^2", "x", [], "not always positive"),
        (r"\|y - Xw\|^2", "w", [], "not always positive definite"),
        ("x^2", "x", ["x > 1"], "does not meet x > 1"),
        ("x^2", "c", [], "does not depend"),
        ("x^2", "2 x", [], "symbol"),
        ("A w", "w", [], "scalar"),
        ("(U - c)^2", "c", [], "random"),
        (r"\|A\|_F^2 + \|A - A^\top\|_F^2", "A", [], "fixed sizes"),
        (r"\|X y\|^2", "y", [], "can't multiply"),
    ],
)
def test_minimize_says_why_it_cannot(objective, wrt, extra, message):
    with pytest.raises(DerivationError, match=message):
        minimize(objective, wrt, GIVEN + extra)


def test_a_sylvester_equation_agrees_with_scipy():
    X, Y, S = np.array([[1, 2], [0, 1], [3, -1]]), np.array([[1, 0], [2, 5], [-1, 1]]), np.array([[2, 1], [1, 3]])
    given = [*GIVEN, r"S \in \mathbb{R}^{m \times m}", r"S \succ 0"]
    derivation = minimize(r"\|Y - XW\|_F^2 + \operatorname{tr}(W S W^\top)", "W", given)
    assert all(step.result for step in derivation.steps) and not derivation.conditions
    inverse, target = derivation.result.args
    values = {"X": X, "Y": Y, "S": S, "n": 3, "d": 2, "m": 2}
    found = np.linalg.solve(numeric(inverse.arg, **values), numeric(target, **values))
    assert np.allclose(found.reshape(2, 2, order="F"), solve_sylvester(X.T @ X, S, X.T @ Y))


def test_a_masked_objective_is_solved_entry_by_entry():
    A, M = np.array([[1, 2], [3, 4]]), np.array([[1, 0], [2, 1]])
    found = minimize(r"\|M \odot (Q - A)\|_F^2 + \lambda \|Q\|_F^2", "Q", [*GIVEN, r"M, Q \in \mathbb{R}^{d \times d}"])
    assert np.allclose(numeric(found.result, A=A, M=M, d=2, **{"lambda": 3}), M**2 * A / (M**2 + 3))


def test_a_small_matrix_may_meet_its_transpose():
    objective = r"\|Q - \begin{pmatrix} 1 & 0 \\ 5 & 4 \end{pmatrix}\|_F^2 + \|Q - Q^\top\|_F^2"
    # Off the diagonal, b² + (c - 5)² + 2 (b - c)² is least at b = 2, c = 3.
    assert minimize(objective, "Q", [r"Q \in \mathbb{R}^{2 \times 2}"]).result == sp.Matrix([[1, 2], [3, 4]])


SAMPLE = [r"z_1, \dots, z_n \text{ i.i.d.}", r"\mathbb{E}[z_i] = \mu", r"\operatorname{Var}[z_i] = s^2"]
SOFTMAX = [r"z \in \mathbb{R}^K", r"p_i := \frac{e^{z_i}}{\sum_{k=1}^K e^{z_k}}"]


@pytest.mark.parametrize(
    ("expression", "given", "written"),
    [
        (r"\operatorname{Var}[\frac{1}{n} \sum_{i=1}^n z_i]", SAMPLE, r"\frac{s^2}{n}"),
        (r"\mathbb{E}[z_1 z_2]", [*SAMPLE, r"n \ge 2"], r"\mu^2"),
        (r"\frac{\partial p_i}{\partial z_j}", SOFTMAX, r"p_i (\delta_{ij} - p_j)"),
        (r"\frac{d}{dx} \tanh x", [], r"1 - \tanh(x)^2"),
        (r"\sum_{i=1}^n A v_i", GIVEN, r"A \sum_{i=1}^n v_i"),
        (r"\int_0^\infty x a e^{-a x} dx", ["a > 0"], r"\frac{1}{a}"),
        (r"\sum_{k=1}^\infty k p (1 - p)^{k-1}", ["0 < p < 1"], r"\frac{1}{p}"),
        (r"\lim_{x \to 0} \frac{\sin x}{x}", [], "1"),
        (r"\max_x (2x - x^2)", [], "1"),
    ],
)
def test_results_are_written_as_in_a_textbook(expression, given, written):
    derivation = derive(expression, given)
    assert derivation and derivation.answers == (written,)


def test_a_series_says_where_it_converges():
    derivation = derive(r"\sum_{t=0}^\infty q^t")
    assert sp.cancel(derivation.result * (1 - sp.Symbol("q"))) == 1
    assert symsml.check(r" \land ".join(derivation.conditions) + r" \implies q^2 < 1")
