"""Ridge regression against scikit-learn and exact enumeration."""

from functools import cache
from itertools import product

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.linear_model import Ridge

from symsml import check
from symsml.topics import bias_variance, ridge

DATA = arrays(int, st.tuples(st.integers(1, 3), st.integers(2, 4)), elements=st.integers(-4, 4))
derived = cache(lambda topic: topic())


def conclusion(topic):
    derivation = derived(topic)
    assert all(step.result for step in derivation.steps) and not derivation.conditions
    return derivation.conclusion


def evaluated(topic, X, strength, **vectors):
    sized = conclusion(topic).rhs.subs({"n": len(X), "d": X.shape[1], "sigma": 2, sp.Symbol("lambda"): strength})
    arrays = {"X": X, **vectors}
    values = {m: sp.ImmutableMatrix(arrays[m.name]) for m in sized.atoms(sp.MatrixSymbol)}
    identities = {sp.Identity(size): sp.ImmutableMatrix.eye(size) for size in X.shape}
    return np.array(sized.xreplace(values | identities).doit(), dtype=float)


def fitted(X, y, strength):
    return Ridge(strength, fit_intercept=False).fit(X, y).coef_


def test_ridge_has_the_textbook_form():
    n, d, weight = sp.symbols("n d lambda")
    X, y, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("w", d, 1)
    gram = X.T * X + weight * sp.Identity(d)
    assert conclusion(ridge.normal_equations).args == (gram * w, X.T * y)
    assert conclusion(ridge.estimator).args == (w, gram.I * X.T * y)


def test_the_gradient_and_the_hessian():
    gradient, hessian, definite = (step.statement for step in derived(ridge.estimator).steps[:3])
    assert check(gradient.partition(" = ")[2] + r" = -2 X^\top y + 2 X^\top X w + 2 \lambda w", ridge.GIVEN)
    assert check(hessian.partition(" = ")[2] + r" = 2 (X^\top X + \lambda I)", ridge.GIVEN) and r"\succ" in definite


def test_least_squares_takes_full_column_rank():
    X, y = np.array([[1, 2], [0, 1], [3, -1]]), np.array([1, 4, 2])
    assert np.allclose(evaluated(ridge.least_squares, X, 0, y=y).ravel(), np.linalg.lstsq(X, y, rcond=None)[0])
    derivation = derived(ridge.least_squares)
    assert check(derivation.steps[2].statement, [g for g in derivation.given if "rank" not in g]).verdict == "refuted"


@settings(max_examples=5)
@given(DATA, st.integers(1, 5))
def test_both_forms_agree_with_scikit_learn(data, strength):
    X, y = data[:, 1:], data[:, 0]
    for topic in (ridge.estimator, ridge.dual_form):
        assert np.allclose(evaluated(topic, X, strength, y=y).ravel(), fitted(X, y, strength))


@settings(max_examples=5)
@given(DATA, st.integers(1, 5))
def test_bias_and_covariance_agree_with_enumerating_the_noise(data, strength):
    X, beta = data.T[1:], data[:, 0]
    estimates = np.array([fitted(X, X @ beta + noise, strength) for noise in product((-2, 2), repeat=len(X))])
    assert np.allclose(evaluated(ridge.bias, X, strength, beta=beta).ravel(), estimates.mean(0) - beta)
    assert np.allclose(evaluated(ridge.covariance, X, strength), np.cov(estimates.T, bias=True))


def test_the_plot_of_the_trade_off_agrees_with_enumerating_the_noise():
    X, beta = np.array([[1, 2], [0, 1], [3, -1]]), np.array([1, -2])
    lines = bias_variance.plot(X, beta, 0.5).axes[0].lines
    strength = lines[0].get_xdata()[60]
    predictions = np.array([X @ fitted(X, X @ beta + noise, strength) for noise in product((-0.5, 0.5), repeat=3)])
    expected = [np.mean((predictions.mean(0) - X @ beta) ** 2), predictions.var(0).mean(), 0.25]
    assert [line.get_ydata()[60] for line in lines] == pytest.approx([*expected, sum(expected)])


@pytest.mark.parametrize(("inputs", "cause"), [({"weights": [1]}, "give 15 weights"), ({"noise": -1}, "not negative")])
def test_bad_inputs_of_the_plot_are_named(inputs, cause):
    with pytest.raises(ValueError, match=cause):
        bias_variance.plot(**inputs)
