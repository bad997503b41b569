"""Each topic's formula against NumPy or SciPy, on generated inputs."""

from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import multivariate_normal
from sympy import stats
from sympy.stats.rv import RandomSymbol

import symsml
from symsml import DerivationError, RandomIndexed
from symsml.topics import bias_variance, ridge, variance
from symsml.topics.discriminant import boundary

x1, x2 = sp.symbols("x1 x2")
MEANS, NARROW, WIDE = [(3, 6), (3, -2)], [[0.5, 0], [0, 2]], [[2, 0], [0, 2]]
SMALL = st.integers(-4, 4)
LAWS = st.lists(st.tuples(SMALL, st.integers(1, 5)), min_size=1, max_size=4)


@cache
def conclusion(topic):
    derivation = topic()
    assert all(step.result for step in derivation.steps) and not derivation.conditions
    return derivation.conclusion


def test_equal_covariances_give_a_line():
    derivation = boundary(MEANS, [NARROW, NARROW])
    assert derivation.conclusion == sp.Eq(x2, 2) and not derivation.conditions


def test_unequal_covariances_give_a_parabola():
    derivation = boundary(np.array(MEANS), [np.array(NARROW), sp.Matrix(WIDE)], [0.5, Fraction(1, 2)])
    assert derivation.conclusion == sp.Eq(x2, 3 * x1**2 / 16 - 9 * x1 / 8 + sp.Rational(59, 16) - sp.log(2) / 4)
    assert "0.1875 x_1^{2} - 1.125 x_1 + 3.514" in derivation.latex()
    assert all(step.result for step in derivation.steps)


@pytest.mark.parametrize("distance", [0.001, 1999.99, 24691.3])
def test_rounding_is_proved_at_any_scale(distance):
    derivation = boundary([[0], [distance]], [[[1]], [[1]]])
    assert float(derivation.result) == pytest.approx(distance / 2) and r"\approx" in derivation.steps[-1].statement


def test_symbolic_entries():
    m, s, p = sp.Symbol("m", positive=True), sp.Symbol("s"), sp.Symbol("p")
    found = boundary([[m], [-m]], [[[s]], [[s]]], [p, 1 - p]).result
    assert sp.simplify(found - s * (sp.log(1 - p) - sp.log(p)) / (2 * m)) == 0


def test_a_coefficient_that_can_vanish_is_not_divided_by():
    assert boundary([(1, sp.Symbol("m")), (0, 0)], [WIDE, WIDE]).result == 0


@st.composite
def gaussian_classes(draw):
    d = draw(st.integers(1, 3))
    means = draw(arrays(int, (2, d), elements=SMALL))
    roots = draw(arrays(int, (draw(st.integers(1, 2)), d, d), elements=st.integers(-2, 2)))
    covariances = [root @ root.T + np.eye(d) / 2 for root in (roots[0], roots[-1])]
    assume((means[0] != means[1]).any() or (covariances[0] != covariances[1]).any())
    return means, covariances, draw(st.integers(1, 9)), draw(arrays(int, d, elements=SMALL))


@settings(max_examples=12, deadline=None)
@given(gaussian_classes())
def test_the_boundary_is_where_scipy_finds_the_classes_equally_likely(classes):
    means, covariances, tenths, point = classes
    priors = [tenths / 10, (10 - tenths) / 10]
    derivation = boundary(means, covariances, priors)
    assert all(step.result for step in derivation.steps)
    coordinates = sp.symbols(f"x1:{len(point) + 1}")
    left, right = (float(side.subs(dict(zip(coordinates, point, strict=True)))) for side in derivation.conclusion.args)
    if derivation.conclusion.lhs == coordinates[-1]:
        point, left = [*point[:-1], right], 0
    first, second = (multivariate_normal.logpdf(point, means[k], covariances[k]) + np.log(priors[k]) for k in (0, 1))
    assert left == pytest.approx(first - second, abs=1e-7)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((MEANS, [NARROW, [[1, 2], [2, 1]]]), "covariance 2 is not positive definite"),
        ((MEANS, [[[1, 1], [0, 1]], WIDE]), "covariance 1 is not symmetric"),
        ((MEANS, [NARROW, [[1]]]), "must be 2×2"),
        ((MEANS, [NARROW, [[1, 0], [1]]]), "unequal length"),
        ((MEANS, [NARROW, WIDE], [0.5, 0.6]), "priors sum to 11/10"),
        ((MEANS, [NARROW, WIDE], [0, 1]), "must be positive"),
        ((MEANS, [NARROW]), "two covariances"),
        (([(1, 2), (1, 2, 3)], [NARROW, WIDE]), "one length"),
        (([(1, "2"), (1, 2)], [NARROW, WIDE]), "mean 1 has '2'"),
        (([(1, float("nan")), (1, 2)], [NARROW, WIDE]), "finite"),
        (([(1, x1), (1, 2)], [NARROW, WIDE]), "needs the name x1"),
        (([(1, 2), (1, 2)], [WIDE, WIDE]), "same mean and covariance"),
    ],
)
def test_bad_classes_are_named(arguments, cause):
    with pytest.raises(DerivationError, match=cause):
        boundary(*arguments)


def test_ridge_has_the_textbook_form():
    n, d, weight = sp.symbols("n d lambda")
    X, y, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("w", d, 1)
    gram = X.T * X + weight * sp.Identity(d)
    assert conclusion(ridge.normal_equations).args == (gram * w, X.T * y)
    assert conclusion(ridge.estimator).args == (w, gram.I * X.T * y)


@settings(max_examples=8, deadline=None)
@given(arrays(int, st.tuples(st.integers(1, 4), st.integers(2, 4)), elements=SMALL), st.integers(1, 20))
def test_ridge_agrees_with_augmented_least_squares(data, quarters):
    X, y = data[:, 1:], data[:, :1]
    n, d = X.shape
    sized = conclusion(ridge.estimator).rhs.subs({"n": n, "d": d, sp.Symbol("lambda"): sp.Rational(quarters, 4)})
    values = {sp.MatrixSymbol(name, *array.shape): sp.ImmutableMatrix(array) for name, array in (("X", X), ("y", y))}
    found = np.array(sized.xreplace(values | {sp.Identity(d): sp.ImmutableMatrix.eye(d)}).doit(), dtype=float)
    expected = np.linalg.lstsq(np.vstack([X, np.sqrt(quarters / 4) * np.eye(d)]), np.vstack([y, np.zeros((d, 1))]))[0]
    assert np.allclose(found, expected)


def value(expression, outcomes, weights, **constants):
    """With each moment computed by NumPy. `outcomes` gives each random variable's values."""

    def moment(node):
        samples = np.array([float(node.args[0].xreplace(outcome)) for outcome in outcomes])
        mean = np.average(samples, weights=weights)
        return mean if isinstance(node, stats.Expectation) else np.average((samples - mean) ** 2, weights=weights)

    fixed = expression.xreplace({sp.Symbol(name): sp.Integer(number) for name, number in constants.items()})
    written_out = fixed.replace(
        sp.Sum, lambda body, limits: sum(body.xreplace({limits[0]: k + 1}) for k in range(limits[2]))
    )
    return float(written_out.xreplace({m: moment(m) for m in written_out.atoms(stats.Expectation, stats.Variance)}))


def of_one(name, law):
    return [{RandomSymbol(sp.Symbol(name)): sp.Integer(point)} for point, _ in law], [weight for _, weight in law]


@given(LAWS, SMALL)
def test_bias_and_variance_add_up_to_the_mean_squared_error(law, y):
    points, weights = np.array(law).T
    expected = np.average((points - y) ** 2, weights=weights)
    assert value(conclusion(bias_variance.decomposition).rhs, *of_one("f", law), y=y) == pytest.approx(expected)


@given(LAWS, SMALL, SMALL)
def test_the_rules_for_one_variable(law, a, b):
    points = np.repeat(*np.array(law).T)
    assert value(conclusion(variance.affine).rhs, *of_one("Z", law), a=a) == pytest.approx(np.var(a * points + b))
    assert value(conclusion(variance.from_moments).rhs, *of_one("Z", law)) == pytest.approx(np.var(points), abs=1e-9)


@settings(max_examples=25, deadline=None)
@given(st.lists(LAWS, min_size=1, max_size=3))
def test_the_rule_for_independent_sums(laws):
    draws = np.array(list(product(*laws)))
    points, weights = draws[:, :, 0], draws[:, :, 1].prod(axis=1)
    outcomes = [{RandomIndexed(sp.Symbol("Z"), i): sp.Integer(z) for i, z in enumerate(row, 1)} for row in points]
    expected = np.var(np.repeat(points.sum(axis=1), weights))
    assert value(conclusion(variance.independent_sum).rhs, outcomes, weights, n=len(laws)) == pytest.approx(expected)


def test_the_results_have_the_textbook_form():
    f, Z, (a, y, i, n) = RandomSymbol(sp.Symbol("f")), RandomSymbol(sp.Symbol("Z")), sp.symbols("a y i n")
    mean, spread = stats.Expectation, stats.Variance
    assert conclusion(bias_variance.decomposition).args == (mean((f - y) ** 2), spread(f) + (mean(f) - y) ** 2)
    assert conclusion(variance.affine).rhs == a**2 * spread(Z)
    assert conclusion(variance.from_moments).rhs == mean(Z**2) - mean(Z) ** 2
    assert conclusion(variance.independent_sum).rhs == sp.Sum(spread(RandomIndexed(Z, i)), (i, 1, n))


def test_the_rule_for_sums_needs_independence():
    assert symsml.check(conclusion(variance.independent_sum)).verdict == "refuted"
