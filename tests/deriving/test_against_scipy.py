"""Each call's answer, on drawn numbers, against what NumPy or SciPy finds without it."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize, special, stats

import symsml

DRAWS = given(st.integers(0, 2**32).map(np.random.default_rng))
LINEAR = (r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d")
TIGHT = {"method": "SLSQP", "options": {"ftol": 1e-14, "maxiter": 500}}
few = settings(max_examples=8)


@cache
def function(call, problem, given, **options):
    derivation = getattr(symsml, call)(problem, given=given, **options)
    assert derivation
    return derivation.to_numpy()


@few
@DRAWS
def test_a_gradient_agrees_with_finite_differences(random):
    layers = (r"W \in \mathbb{R}^{m \times d}", r"x \in \mathbb{R}^d", r"t \in \mathbb{R}^m", r"h := \tanh(W x)")
    gradient = function("derive", r"\nabla_W L", (*layers, r"L := \|h - t\|^2"))
    W, x, t = random.normal(size=(3, 2)), random.normal(size=2), random.normal(size=3)
    expected = optimize.approx_fprime(W.ravel(), lambda flat: np.sum((np.tanh(flat.reshape(3, 2) @ x) - t) ** 2))
    assert gradient(W=W, x=x, t=t).ravel() == pytest.approx(expected, abs=1e-5)


@few
@DRAWS
def test_a_divergence_agrees_with_quadrature(random):
    closed = function("derive", r"\mathrm{KL}(\mathcal{N}(a, s^2) \| \mathcal{N}(b, t^2))", ("s, t > 0",))
    (a, b), (s, t) = random.normal(size=2), random.uniform(0.5, 2, size=2)
    p, q = stats.norm(a, s), stats.norm(b, t)
    expected = integrate.quad(lambda x: p.pdf(x) * (p.logpdf(x) - q.logpdf(x)), a - 12 * s, a + 12 * s)[0]
    assert closed(a=a, b=b, s=s, t=t) == pytest.approx(expected, abs=1e-7)


@cache
def sides_of_a_proof():
    claim = r"(X^\top X + a I)^{-1} X^\top y = X^\top (X X^\top + a I)^{-1} y"
    proof = symsml.prove(claim, [*LINEAR, "a > 0"])
    return [symsml.Derivation([step.statement], proof.given).to_numpy() for step in proof.steps]


@few
@DRAWS
def test_every_line_of_a_proof_has_the_same_value(random):
    X, y, a = random.normal(size=(4, 3)), random.normal(size=4), random.uniform(0.1, 2)
    expected = np.linalg.solve(X.T @ X + a * np.eye(3), X.T @ y)
    assert len(sides_of_a_proof()) > 1
    assert all(side(X=X, y=y, a=a) == pytest.approx(expected) for side in sides_of_a_proof())


@few
@DRAWS
def test_a_solved_system_agrees_with_numpy(random):
    solution = function(
        "solve", r"w = X^\top a \text{ and } c a = y - X w", (*LINEAR, r"a \in \mathbb{R}^n", "c > 0"), wrt=("w", "a")
    )
    X, y, c = random.normal(size=(4, 2)), random.normal(size=4), random.uniform(0.1, 2)
    expected = np.linalg.solve(np.block([[np.eye(2), -X.T], [X, c * np.eye(4)]]), np.r_[0, 0, y])
    assert np.concatenate(solution(X=X, y=y, c=c)) == pytest.approx(expected)


@few
@DRAWS
def test_a_likelihood_is_maximised_where_scipy_fits_it(random):
    likelihood = r"\prod_{i=1}^n \mathcal{N}(x_i; m, s^2)"
    estimates = function("maximize", likelihood, (), wrt=("m", "s^2"), subject_to="s^2 > 0")
    x = random.normal(size=5)
    mean, deviation = stats.norm.fit(x)
    assert estimates(x=x) == pytest.approx((mean, deviation**2))


@few
@DRAWS
def test_a_bound_holds_only_where_the_free_point_breaks_it(random):
    vectors = (r"w, v, a \in \mathbb{R}^d", r"\|a\| > 0")
    projection = function("minimize", r"\|w - v\|^2", vectors, wrt="w", subject_to=r"a^\top w \le b")
    v, a, b = random.normal(size=3), random.normal(size=3), random.normal()
    bound = {"type": "ineq", "fun": lambda w: b - a @ w}
    expected = optimize.minimize(lambda w: np.sum((w - v) ** 2), np.zeros(3), constraints=bound, **TIGHT).x
    assert projection(v=v, a=a, b=b) == pytest.approx(expected, abs=1e-5)


@few
@DRAWS
def test_the_most_entropy_for_a_reward_is_at_the_softmax(random):
    objective, simplex = r"\sum_{k=1}^K (r_k p_k - p_k \log p_k)", (r"\sum_{k=1}^K p_k = 1", "p_k > 0")
    best = function("maximize", objective, (r"p, r \in \mathbb{R}^K",), wrt="p", subject_to=simplex)
    r = random.normal(size=4)
    assert best(r=r) == pytest.approx(special.softmax(r))


@few
@DRAWS
def test_a_kink_is_the_minimum_where_scipy_finds_it(random):
    shrunk = function("minimize", r"(w - z)^2 + a |w|", ("a > 0",), wrt="w")
    z, a = random.normal(), random.uniform(0.1, 2)
    found = optimize.minimize_scalar(lambda w: (w - z) ** 2 + a * abs(w), bounds=(-9, 9), options={"xatol": 1e-9})
    assert shrunk(z=z, a=a) == pytest.approx(found.x, abs=1e-6)


@few
@DRAWS
def test_a_completed_square_differs_by_a_constant(random):
    parts = function("complete_square", r"-\frac{b}{2} \|y - X w\|^2 - \|w\|^2", (*LINEAR, "b > 0"), wrt="w")
    X, y, b = random.normal(size=(4, 2)), random.normal(size=4), random.uniform(0.1, 2)
    precision, mean = parts(X=X, y=y, b=b)
    law = stats.multivariate_normal(mean, np.linalg.inv(precision))
    gaps = [law.logpdf(w) + b / 2 * np.sum((y - X @ w) ** 2) + w @ w for w in random.normal(size=(3, 2))]
    assert np.ptp(gaps) < 1e-9


@few
@DRAWS
def test_the_dual_reaches_the_primal_minimum(random):
    given = (*LINEAR, r"u \in \mathbb{R}^n")
    dual = function("dual", r"\frac{1}{2} \|w\|^2", given, wrt="w", subject_to=r"X w \ge y", multipliers="u")
    X, y = random.normal(size=(2, 3)), random.normal(size=2)
    bound = {"type": "ineq", "fun": lambda w: X @ w - y}
    least = optimize.minimize(lambda w: w @ w / 2, np.zeros(3), constraints=bound, **TIGHT).fun
    most = -optimize.minimize(lambda u: -dual(X=X, y=y, u=u), np.ones(2), bounds=[(0, None)] * 2, **TIGHT).fun
    assert most == pytest.approx(least, abs=1e-6)
