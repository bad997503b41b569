"""The evaluator against NumPy, mpmath and SciPy."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy import special, stats

from symsml import terms as t
from symsml.errors import BudgetSpent, Undecided
from symsml.instances import evaluate
from symsml.terms import abbreviations as named
from symsml.terms.build import add, compare, divide, inverse, matmul, mul, power, sqrt, subtract, term, transpose

n, d, k = (t.Symbol(name, integer=True) for name in "ndk")
x, y = t.Symbol("x"), t.Symbol("y")
A, B = t.Symbol("A", t.Shape(n, n)), t.Symbol("B", t.Shape(n, d))
v = t.Symbol("v", t.Shape(n, t.ONE))
X = t.Symbol("X", is_random=True)

REFERENCES = {
    "abs": abs,
    "arcsin": mpmath.asin,
    "arccos": mpmath.acos,
    "arctan": mpmath.atan,
    "arsinh": mpmath.asinh,
    "artanh": mpmath.atanh,
    "trigamma": lambda z: mpmath.polygamma(1, z),
}
# For a function whose domain lacks one of the usual points.
POINTS = {"log": (Fraction(3, 8), Fraction(7, 8))}


def floats(value):
    return np.array(value, dtype=object).astype(float)


def apply(function, argument):
    return t.Apply(function, term(argument))


@pytest.mark.parametrize("function", t.FUNCTIONS)
@pytest.mark.parametrize("order", [0, 1, 2])
def test_functions_and_their_derivatives(function, order):
    if order >= {"trigamma": 1, "digamma": 2}.get(function, 3):
        return
    reference = REFERENCES.get(function) or getattr(mpmath, function)
    body = apply(function, x)
    for _ in range(order):
        body = t.Derivative(body, x)
    for point in POINTS.get(function, (Fraction(3, 8), Fraction(-5, 8))):
        expected = float(mpmath.diff(reference, float(point), order))
        assert float(evaluate(body, {"x": point})) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("size", [1, 2, 4])
def test_matrices(size):
    random = np.random.default_rng(size)
    a, b, u = (
        random.integers(1, 9, (size, size)) + 20 * np.eye(size),
        random.normal(size=(size, 3)),
        random.random(size),
    )
    values = {"n": size, "d": 3, "A": a.tolist(), "B": b.tolist(), "v": u.tolist()}
    softmax = special.softmax(u)
    log_sum_exp = apply("log", t.Fold("sum", k, t.ONE, n, apply("exp", t.Entry(v, k))))
    cases = [
        (matmul(transpose(B), inverse(A), v), b.T @ np.linalg.solve(a, u)),
        (t.MatPow(A, term(-3)), np.linalg.matrix_power(a, -3)),
        (t.Det(apply("log", A)), np.linalg.det(np.log(a))),
        (t.Kronecker(A, B), np.kron(a, b)),
        (t.Vec(B), b.flatten("F")),
        (t.Blocks(((A, B), (transpose(B), t.Identity(d)))), np.block([[a, b], [b.T, np.eye(3)]])),
        (named.norm(B), np.linalg.norm(b)),
        (named.p_norm(v, t.INFINITY), np.max(u)),
        (named.diag(v), np.diag(u)),
        (t.Derivative(apply("log", t.Det(A)), A), np.linalg.inv(a).T),
        (t.Derivative(t.Trace(inverse(A)), A), -np.linalg.matrix_power(a, -2).T),
        (t.Derivative(matmul(transpose(B), v), v), b.T),
        (t.Derivative(t.Derivative(log_sum_exp, v), v), np.diag(softmax) - np.outer(softmax, softmax)),
        (t.Optimum("argmin", v, t.TRUE, named.squared_norm(subtract(matmul(A, v), named.ones(v.shape)))),
         np.linalg.solve(a, np.ones(size))),
    ]  # fmt: skip
    for expression, expected in cases:
        np.testing.assert_allclose(floats(evaluate(expression, values)).ravel(), np.ravel(expected), atol=1e-12)


def test_the_derivative_of_a_singular_determinant_is_the_cofactor_matrix():
    assert evaluate(t.Derivative(t.Det(A), A), {"n": 2, "A": [[1, 2], [3, 6]]}) == ((6, -3), (-2, 1))


def test_nested_derivatives_do_not_mix():
    inner = t.At(t.Derivative(add(x, y), y), (t.Binding(y, t.ONE),))
    assert evaluate(t.Derivative(mul(x, inner), x), {"x": 5}) == 1


LAWS = [
    ("normal", (1, 4), stats.norm(1, 2)),
    ("uniform", (1, 4), stats.uniform(1, 3)),
    ("exponential", (3,), stats.expon(scale=1 / 3)),
    ("gamma", (Fraction(5, 2), 3), stats.gamma(2.5, scale=1 / 3)),
    ("chi_squared", (3,), stats.chi2(3)),
    ("laplace", (1, 2), stats.laplace(1, 2)),
    ("bernoulli", (Fraction(1, 3),), stats.bernoulli(1 / 3)),
    ("binomial", (5, Fraction(1, 3)), stats.binom(5, 1 / 3)),
    ("poisson", (3,), stats.poisson(3)),
    ("beta", (2, Fraction(7, 2)), stats.beta(2, 3.5)),
]
BODIES = [
    (power(subtract(X, 1), 3), lambda z: (z - 1) ** 3),
    (mul(X, apply("exp", divide(X, 5))), lambda z: z * np.exp(np.minimum(z / 5, 200))),
    (mul(power(X, 2), named.indicator(compare(X, ">", 2))), lambda z: z**2 * (z > 2)),
    (apply("abs", subtract(X, 2)), lambda z: abs(z - 2)),
]
POSITIVE_BODIES = [
    (mul(X, apply("log", X)), lambda z: z * np.log(z)),
    (power(apply("log", mul(2, X)), 2), lambda z: np.log(2 * z) ** 2),
    (sqrt(X), np.sqrt),
    (inverse(X), lambda z: 1 / z),
]


@pytest.mark.parametrize(("law", "parameters", "reference"), LAWS)
def test_named_laws(law, parameters, reference):
    statement = t.Distributed(X, law, tuple(map(term, parameters)))
    bodies = BODIES[:1] if law == "beta" else BODIES
    for body, function in bodies + POSITIVE_BODIES * (law in ("gamma", "beta")):
        if hasattr(reference.dist, "pdf"):
            expected = reference.expect(function, ub=2) + reference.expect(function, lb=2)
        else:
            expected = reference.expect(function)
        assert float(evaluate(t.Expectation(body), {}, (statement,))) == pytest.approx(expected, rel=1e-5, abs=1e-7)


def test_a_gaussian_vector():
    mean, covariance = np.array([1, -2, 3]), np.array([[2, 1, 0], [1, 3, -1], [0, -1, 1]])
    z = t.Symbol("z", v.shape, is_random=True)
    values, laws = {"n": 3, "v": mean.tolist(), "A": covariance.tolist()}, (t.Distributed(z, "normal", (v, A)),)
    assert floats(evaluate(named.variance(z), values, laws)).tolist() == covariance.tolist()
    spread = 2 * np.trace(covariance @ covariance) + 4 * mean @ covariance @ mean
    assert evaluate(named.variance(named.squared_norm(z)), values, laws) == spread


def test_proper_integrals():
    for body, function in [
        (sqrt(x), mpmath.sqrt),
        (mul(power(x, 3), y), lambda z: 7 * z**3),
        (divide(apply("sin", mul(x, y)), x), lambda z: mpmath.sin(7 * z) / z),
        (apply("log", x), mpmath.log),
    ]:
        value = evaluate(t.Integral(x, term(4), t.ONE, body), {"y": 7})
        assert float(value) == pytest.approx(float(mpmath.quad(function, [4, 3, 2, 1])), rel=1e-12)


def test_a_long_sum_shows_only_its_certain_digits():
    value = evaluate(t.Fold("sum", k, t.ONE, power(10, 12), inverse(k)), {})
    assert float(value) == pytest.approx(float(mpmath.harmonic(10**12)), rel=0.1)


@pytest.mark.parametrize(
    "expression",
    [
        divide(x, x),
        mul(0, apply("log", x)),
        power(subtract(x, 1), Fraction(1, 3)),
        t.Derivative(apply("abs", x), x),
        t.Derivative(sqrt(power(x, 2)), x),
        t.Derivative(named.indicator(compare(x, "≥", 0)), x),
        apply("tan", divide(t.PI, 2)),
        apply("gamma", x),
        t.Fold("max", k, t.ONE, t.ZERO, k),
        t.Integral(y, term(-1), t.ONE, power(y, -2)),
        t.Integral(y, term(-1), t.ONE, mul(sqrt(y), sqrt(y))),
        t.Integral(y, t.ZERO, t.INFINITY, apply("exp", mul(-1, y))),
        t.Limit(y, t.ZERO, 0, y),
        power(9, power(9, power(9, 9))),
        t.Expectation(apply("exp", mul(2, X))),
        t.Expectation(inverse(X)),
    ],
)
def test_no_value_is_made_up(expression):
    with pytest.raises(Undecided):
        evaluate(expression, {"x": 0}, (t.Distributed(X, "exponential", (t.ONE,)),))


def test_huge_work_is_never_started():
    for expression in (t.Fold("product", k, t.ONE, power(10, 12), k), t.Trace(t.Identity(n))):
        with pytest.raises(BudgetSpent):
            evaluate(expression, {"n": 10**6})
