import inspect
import math

import numpy as np
import pytest
import sympy as sp
from scipy import special

import symsml
from symsml.numeric.functions import Function
from symsml.numeric.names import python_names
from symsml.terms import FUNCTIONS

RIDGE = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d", r"\lambda > 0"]
GIVEN = [*RIDGE, r"A \in \mathbb{R}^{d \times d}", r"z_i \in \mathbb{R}^d"]
random = np.random.default_rng(0)
X, y, w, z = random.normal(size=(5, 3)), random.normal(size=5), random.normal(size=3), random.normal(size=(5, 3))
A = X.T @ X


def test_the_ridge_minimiser_solves_the_augmented_least_squares_problem():
    solve = symsml.minimize(r"\|y - Xw\|^2 + \lambda \|w\|^2", wrt="w", given=RIDGE).to_numpy()
    expected = np.linalg.lstsq(np.vstack([X, 0.5 * np.eye(3)]), np.r_[y, np.zeros(3)], rcond=None)[0]
    assert list(inspect.signature(solve).parameters)[:3] == ["X", "y", "lambda_"]
    for found in (solve(X, y, 0.25), solve(X=X.tolist(), y=y, lam=0.25), solve(X, y, λ=0.25, w=w)):
        np.testing.assert_allclose(found, expected, strict=True)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\frac{1}{n} \|y - Xw\|^2", np.mean((y - X @ w) ** 2)),
        (r"w^\top A", w @ A),
        (r"\log\det A + \operatorname{tr}(A^{-1})", np.log(np.linalg.det(A)) + np.trace(np.linalg.inv(A))),
        (r"\sum_{i=1}^n y_i z_i z_i^\top", z.T @ np.diag(y) @ z),
        (r"\sum_{i=1}^n z_i^\top A^{-1} z_i", np.trace(z @ np.linalg.inv(A) @ z.T)),
        (r"\sum_{i=1}^n \sum_{j=1}^{i-1} y_i y_j", sum(y[i] * y[j] for i in range(5) for j in range(i))),
        (r"\sum_{i=1}^n \sum_{j \ne i} (z_i - z_j)^\top w \, y_i", sum(5 * y * ((z - z.mean(0)) @ w))),
        (r"\sum_{i=2}^n (y_i - y_{i-1})^2", np.sum(np.diff(y) ** 2)),
        (r"\sum_{i=1}^n \sum_{j=1}^d X_{ij} w_j", np.sum(X @ w)),
        (r"\sum_{i=1}^n \max(0, 1 - y_i w^\top z_i)", np.maximum(0, 1 - y * (z @ w)).sum()),
        (r"\sum_{k=0}^{2} A^k", np.eye(3) + A + A @ A),
        (r"\prod_{i=1}^n y_i + \max_{1 \le i \le n} y_i", y.prod() + y.max()),
        (r"\|w\|_1 + \|w\|_\infty + \|X\|_F", abs(w).sum() + abs(w).max() + np.linalg.norm(X)),
        (r"X^\top \operatorname{diag}(y) X", X.T @ np.diag(y) @ X),
        (r"\operatorname{diag}(A) \odot w", np.diag(A) * w),
        (r"(A \otimes X) \operatorname{vec}(A)", np.kron(A, X) @ A.flatten("F")),
        (r"\begin{pmatrix} A & w \\ w^\top & 1 \end{pmatrix}", np.block([[A, w[:, None]], [w, 1]])),
        (r"\sum_{i=1}^n \begin{cases} \log y_i & y_i > 0 \\ 1 & \text{otherwise} \end{cases}",
         sum(math.log(v) if v > 0 else 1 for v in y)),
        (r"X^\top (y - \frac{1}{n} \mathbf{1}_n \mathbf{1}_n^\top y)", X.T @ (y - y.mean())),
        (r"\nabla_w (y^\top y) = 0", np.zeros(3)),
    ],
)  # fmt: skip
def test_formulas_agree_with_numpy(formula, expected):
    found = Function(formula, GIVEN)(X=X, y=y, w=w, A=A, z=z)
    np.testing.assert_allclose(found, expected, strict=True)


SCIPY = {
    "arsinh": math.asinh,
    "artanh": math.atanh,
    "abs": abs,
    "sign": lambda x: 1,
    "trigamma": lambda x: special.polygamma(1, x),
}


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("tenths", [3, 13])
def test_every_function_has_a_rule(name, tenths):
    from symsml.numeric.arrays import Calculator
    from symsml.terms import Apply
    from symsml.terms.build import divide

    reference = SCIPY.get(name) or getattr(special, name, None) or getattr(math, name.replace("arc", "a"))
    try:
        expected = reference(tenths / 10)
    except ValueError:
        expected = math.nan
    with np.errstate(invalid="ignore"):
        assert Calculator({})(Apply(name, divide(tenths, 10))).item() == pytest.approx(expected, nan_ok=True)


def test_large_arguments_do_not_overflow():
    assert Function(r"\binom{n}{k}", [])(n=400, k=2) == 79800
    assert Function(r"\log \Gamma(x)", [])(500) == pytest.approx(special.gammaln(500))
    assert Function(r"\max(a, b)", [])(1, -1e20) == 1
    assert Function(r"\log\det A", GIVEN)(1e-5 * np.eye(100)) == pytest.approx(100 * math.log(1e-5))


def test_a_family_starts_where_its_sum_does():
    assert Function(r"\sum_{k=0}^n a_k x^k", [])(a=[1, 2, 3], x=10) == 321
    assert Function(r"\sum_{k=1}^n k", [])(n=100) == 5050
    assert Function(r"\sum_{k=3}^n x_k", [])([1, 2]) == 0


def test_a_free_index_counts_from_one():
    partial = symsml.derive(r"\frac{\partial}{\partial w_j} \|w\|^2", RIDGE).to_numpy()
    assert partial(w=w, j=2) == 2 * w[1]
    assert math.isnan(partial(w=w, j=0))


def test_a_size_that_no_array_shows_is_a_parameter():
    hessian = symsml.derive(r"\nabla_w^2 \|w\|^2", RIDGE).to_numpy()
    np.testing.assert_array_equal(hessian(d=2), 2 * np.eye(2))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"X": X}, TypeError, "missing w"),
        ({"X": X, "w": w, "v": 1}, TypeError, "'v'"),
        ({"X": X, "w": y}, ValueError, r"w has shape \(5,\).* d = 3"),
        ({"X": X, "w": w[:, None]}, ValueError, "w must be a 1-D array"),
        ({"X": X, "w": w * 1j}, TypeError, "w must hold real numbers"),
        ({"X": X, "w": w, "n": 2.5}, ValueError, "n must be a whole number"),
    ],
)
def test_wrong_arguments_are_named(arguments, error, message):
    with pytest.raises(error, match=message):
        Function("Xw", RIDGE)(**arguments)


def test_only_a_proved_closed_form_becomes_a_function():
    with pytest.raises(symsml.DerivationError, match="step 1 is refuted"):
        symsml.Derivation(["(a+b)^2 = a^2 + b^2"]).to_numpy()
    with pytest.raises(symsml.DerivationError, match="no rule for"):
        symsml.Derivation([r"2x = \frac{d}{dx} x^2"]).to_numpy()


def test_names():
    names = {r"\lambda": "lambda_", r"\hat{y}": "y_hat", "x_1": "x1", r"\mu_X": "mu_X", "w^*": "w_star"}
    names |= {"z_{#}": "z", r"\mathbf{A}": "A", r"\hat{\beta}_0": "beta_hat0", "u'": "u_prime"}
    assert python_names(names) == names
    assert python_names(["x", r"\mathbf{x}"]) == {"x": "x", r"\mathbf{x}": "x_bold"}


def test_a_name_is_never_code():
    symbol = sp.Symbol("print(1/0)", real=True)
    assert symsml.derive(sp.Derivative(symbol**3, symbol)).to_numpy()(2) == 12
