"""Logistic and softmax regression against differences of SciPy's functions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from symsml.topics import logistic
from tests.topics.derived import RANDOM, formula, slopes

SIZES = st.integers(1, 4)


@settings(max_examples=10)
@given(st.floats(-5, 5))
def test_the_sigmoid(z):
    assert formula(logistic.sigmoid_derivative)(z=z) == pytest.approx(stats.logistic.pdf(z))
    assert formula(logistic.log_odds)(q=special.expit(z)) == pytest.approx(z, abs=1e-9)


@settings(max_examples=10)
@given(RANDOM, SIZES, SIZES)
def test_the_gradient_and_the_hessian(random, n, d):
    X, y, w = random.normal(size=(n, d)), random.integers(2, size=n), random.normal(size=d)

    def loss(weights):
        return -stats.bernoulli.logpmf(y, special.expit(X @ weights)).sum()

    assert formula(logistic.gradient)(X=X, y=y, w=w) == pytest.approx(slopes(loss, w), abs=1e-6)
    curvature = slopes(lambda weights: slopes(loss, weights, 1e-3), w, 1e-3)
    assert formula(logistic.hessian)(X=X, w=w) == pytest.approx(curvature, abs=1e-4)


@settings(max_examples=10)
@given(RANDOM, st.integers(2, 4), SIZES)
def test_the_softmax(random, classes, d):
    W, x, label = random.normal(size=(classes, d)), random.normal(size=d), random.integers(classes)
    z, y, places = W @ x, np.eye(classes)[label], range(1, classes + 1)
    jacobian = np.array([[formula(logistic.softmax_derivative)(z=z, i=i, j=j) for j in places] for i in places])
    assert jacobian == pytest.approx(slopes(special.softmax, z), abs=1e-6)
    assert formula(logistic.softmax_loss)(z=z, y=y) == pytest.approx(-special.log_softmax(z)[label])
    expected = slopes(lambda weights: -special.log_softmax(weights @ x)[label], W)
    assert formula(logistic.softmax_gradient)(W=W, x=x, y=y) == pytest.approx(expected, abs=1e-6)
