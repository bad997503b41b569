"""Bayesian linear regression against SciPy's densities and scikit-learn's Gaussian processes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.linear_model import Ridge

from symsml.topics import bayesian_regression as bayes
from tests.topics.derived import RANDOM, formula


@st.composite
def problems(draw):
    random, n, d = draw(RANDOM), draw(st.integers(2, 5)), draw(st.integers(1, 3))
    alpha, beta = random.uniform(0.2, 3, 2)
    return {"X": random.normal(size=(n, d)), "y": random.normal(size=n), "alpha": alpha, "beta": beta}


@settings(max_examples=10)
@given(problems(), RANDOM)
def test_the_posterior_is_proportional_to_the_likelihood_times_the_prior(problem, random):
    X, y, alpha, beta = problem.values()
    precision, mean = formula(bayes.posterior)(**problem)
    gaps = [
        stats.norm.logpdf(y, X @ w, beta**-0.5).sum()
        + stats.norm.logpdf(w, 0, alpha**-0.5).sum()
        - stats.multivariate_normal.logpdf(w, mean, np.linalg.inv(precision))
        for w in random.normal(size=(12, X.shape[1]))
    ]
    assert np.ptp(gaps) < 1e-8


@settings(max_examples=10)
@given(problems())
def test_the_mode_is_ridge_regression(problem):
    X, y, alpha, beta = problem.values()
    expected = Ridge(alpha / beta, fit_intercept=False).fit(X, y).coef_
    assert formula(bayes.most_probable)(**problem) == pytest.approx(expected)


@settings(max_examples=10)
@given(problems(), RANDOM)
def test_updates_and_predictions_agree_with_a_gaussian_process(problem, random):
    X, y, alpha, beta = problem.values()
    new = random.normal(size=X.shape[1])
    mean, covariance = np.zeros_like(new), np.eye(len(new)) / alpha
    for x, t in zip(X, y, strict=True):
        precision, mean = formula(bayes.update)(x=x, t=t, m=mean, S=covariance, beta=beta)
        covariance = np.linalg.inv(precision)
    kernel = kernels.ConstantKernel(1 / alpha) * kernels.DotProduct(0, "fixed") + kernels.WhiteKernel(1 / beta)
    (centre,), (spread,) = GaussianProcessRegressor(kernel, optimizer=None).fit(X, y).predict([new], return_std=True)
    assert formula(bayes.predictive_mean)(x=new, m=mean) == pytest.approx(centre)
    assert formula(bayes.predictive_variance)(x=new, S=covariance, beta=beta) == pytest.approx(spread**2)
