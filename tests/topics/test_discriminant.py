"""Gaussian classes against SciPy's densities."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import multivariate_normal

from symsml import Derivation, DerivationError, check
from symsml.topics import discriminant
from symsml.topics.discriminant import boundary, classify, conic, discriminants
from symsml.topics.sections import Plot

x1, x2 = sp.symbols("x1 x2")
MEANS, NARROW, WIDE = [(3, 6), (3, -2)], [[0.5, 0], [0, 2]], [[2, 0], [0, 2]]
UNIT = [[1, 0], [0, 1]]
SMALL = st.integers(-4, 4)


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


def test_estimated_parameters_with_all_their_digits():
    samples = np.random.default_rng(0).normal(size=(2, 2, 9))
    assert boundary(samples.mean(axis=2), [np.cov(sample) for sample in samples])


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


@settings(max_examples=6)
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
        (([(1, 2)], [NARROW]), "two or more means"),
        (([*MEANS, (0, 0)], [WIDE] * 3), "two classes, not 3"),
        ((MEANS, [NARROW]), "give 2 covariances"),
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


@settings(max_examples=4)
@given(arrays(int, (3, 2), elements=SMALL), arrays(int, (3, 2, 2), elements=SMALL), arrays(int, 2, elements=SMALL))
def test_three_classes_agree_with_scipy(means, roots, point):
    covariances, priors = [root @ root.T + np.eye(2) for root in roots], [0.2, 0.5, 0.3]
    scores = [multivariate_normal.logpdf(point, *law) for law in zip(means, covariances, strict=True)] + np.log(priors)
    found = [each.result.subs({x1: point[0], x2: point[1]}) for each in discriminants(means, covariances, priors)]
    assert np.allclose(np.array(found, dtype=float), scores)
    assert classify(point, means, covariances, priors) == np.argmax(scores) + 1


def test_classification_is_exact_at_the_boundary():
    heights = [2 + Fraction(1, 10**30), 2, 2 - Fraction(1, 10**30)]
    assert [classify((7, height), MEANS, [NARROW, NARROW]) for height in heights] == [1, 1, 2]


@pytest.mark.parametrize(
    ("means", "second", "priors", "kind"),
    [
        ([(0, 0), (1, 1)], UNIT, None, "a line"),
        ([(0, 0), (0, 1)], [[2, 0], [0, 1]], None, "a parabola"),
        ([(0, 0), (1, 0)], WIDE, None, "a circle"),
        ([(0, 0), (1, 0)], [[2, 0], [0, 3]], None, "an ellipse"),
        ([(0, 0), (1, 0)], NARROW, None, "a hyperbola"),
        ([(0, 0), (0, 0)], NARROW, None, "two crossing lines"),
        ([(0, 0), (0, 0)], [[4, 0], [0, 1]], None, "two parallel lines"),
        # The second density's peak is half as high, so at these priors the two touch there, or never meet.
        ([(0, 0), (0, 0)], [[4, 0], [0, 1]], [Fraction(1, 3), Fraction(2, 3)], "a line"),
        ([(0, 0), (0, 0)], [[4, 0], [0, 1]], [0.1, 0.9], "empty"),
        ([(0, 0), (0, 0)], WIDE, [Fraction(1, 3), Fraction(2, 3)], "a point"),
        ([(0, 0), (0, 0)], WIDE, [0.1, 0.9], "empty"),
    ],
)
def test_the_kind_of_conic(means, second, priors, kind):
    assert conic(means, [UNIT, second], priors) == kind
    assert conic(means[::-1], [second, UNIT], priors and priors[::-1]) == kind


def test_the_boundary_in_any_dimension():
    linear, quadratic = discriminant.linear_boundary(), discriminant.quadratic_boundary()
    assert linear and quadratic and not linear.conditions and not quadratic.conditions
    normal = r"\nabla_x (g_1 - g_2) = \Sigma^{-1} (\mu_1 - \mu_2)"
    assert check(normal, linear.given)
    assert r"-\frac{1}{2} x^\top (\Sigma_1^{-1} - \Sigma_2^{-1}) x" in quadratic.steps[-1].statement
    random = np.random.default_rng(0)
    x, first, second = random.integers(-3, 4, (3, 3, 1))
    one, other = (root @ root.T + np.eye(3, dtype=int) for root in random.integers(-2, 3, (2, 3, 3)))
    arrays = {"x": x, "mu1": first, "mu2": second, "Sigma": one, "Sigma1": one, "Sigma2": other}
    for derivation, spread in ((linear, one), (quadratic, other)):
        sized = derivation.result.subs({"d": 3, "pi1": sp.Rational(1, 4), "pi2": sp.Rational(3, 4)})
        found = sized.xreplace({m: sp.ImmutableMatrix(arrays[m.name]) for m in sized.atoms(sp.MatrixSymbol)}).doit()
        densities = [multivariate_normal.logpdf(x[:, 0], m[:, 0], s) for m, s in ((first, one), (second, spread))]
        assert float(found) == pytest.approx(densities[0] - densities[1] - np.log(3))


def test_the_plotted_boundary_is_the_parabola():
    axes = discriminant.plot(MEANS, [NARROW, WIDE]).axes[0]
    curve = next(c for c in axes.collections if not c.filled and list(c.levels) == [0])
    across, up = curve.get_paths()[0].vertices.T
    assert np.allclose(up, 0.1875 * across**2 - 1.125 * across + 3.514, atol=0.01)


def test_the_plotted_threshold_lies_between_the_means():
    lines = discriminant.plot([[0], [3]], [[[1]], [[1]]]).axes[0].lines
    assert [line.get_xdata()[0] for line in lines if len(line.get_xdata()) == 2] == pytest.approx([1.5, 1.5])


@pytest.mark.parametrize(
    ("means", "covariances", "derivations", "plots"),
    [([[0], [1], [4]], [[[1]], [[2]], [[1]]], 6, 1), ([[0], [sp.Symbol("m", positive=True)]], [[[1]], [[1]]], 1, 0)],
)
def test_an_example_of_the_users_own(means, covariances, derivations, plots):
    parts = [part for section in discriminant.example(means, covariances) for part in section.parts]
    assert [bool(part) for part in parts if isinstance(part, Derivation)] == [True] * derivations
    assert sum(isinstance(part, Plot) for part in parts) == plots


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: discriminant.example(MEANS), "both the means and the covariances"),
        (lambda: discriminant.example([[0], [1], [0]], [[[1]]] * 3), "classes 1 and 3 have the same"),
        (lambda: classify((1, 2, 3), MEANS, [WIDE, WIDE]), "must be 2 numbers"),
        (lambda: classify((1,), [[sp.Symbol("m")], [0]], [[[1]]] * 2), "a number for m"),
        (lambda: conic([[0], [1]], [[[1]]] * 2), "in 2 dimensions"),
        (lambda: discriminant.plot([(0, 0, 0), (1, 1, 1)], [np.eye(3)] * 2), "1 or 2 dimensions"),
    ],
)
def test_bad_calls_are_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_the_inverses_and_determinants_are_shown():
    shown = str(boundary(MEANS, [NARROW, [[2, 1], [1, 2]]]))
    assert "⁻¹ = [2, 0; 0, 1/2]" in shown and "⁻¹ = [2/3, -1/3; -1/3, 2/3]" in shown
    assert "₁) = 1\n" in shown and "₂) = 3\n" in shown
