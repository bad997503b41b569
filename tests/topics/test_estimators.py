"""Estimators against their textbook moments, and against enumerating every sample."""

from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from symsml import DerivationError
from symsml.topics import estimators

n, mu, sigma, mu4 = sp.symbols("n mu sigma mu4")
V = (mu4 - (n - 3) * sigma**4 / (n - 1)) / n
MEAN, BIASED_MEAN = r"\bar{z}", r"\frac{1}{n - 1} \sum_{i=1}^n z_i"
moments = cache(estimators.moments)


@pytest.mark.parametrize(
    ("estimator", "target", "bias", "variance", "if_gaussian"),
    [
        (MEAN, r"\mu", 0, sigma**2 / n, sigma**2 / n),
        (BIASED_MEAN, r"\mu", mu / (n - 1), n * sigma**2 / (n - 1) ** 2, n * sigma**2 / (n - 1) ** 2),
        ("S / (n - 1)", r"\sigma^2", 0, V, 2 * sigma**4 / (n - 1)),
        ("S / n", r"\sigma^2", -(sigma**2) / n, (n - 1) ** 2 * V / n**2, 2 * (n - 1) * sigma**4 / n**2),
    ],
)
def test_the_textbook_moments(estimator, target, bias, variance, if_gaussian):
    for found, spread in (
        (moments(estimator, target), variance),
        (moments(estimator, target, gaussian=True), if_gaussian),
    ):
        assert all(step.result for step in found.derivation.steps) and not found.derivation.conditions
        assert [sp.cancel(a - b) for a, b in zip(found[:3], (bias, spread, spread + bias**2), strict=True)] == [0] * 3


@pytest.mark.parametrize(
    ("estimator", "target", "function", "aim"),
    [
        (BIASED_MEAN, r"\mu", lambda z: z.sum() / (len(z) - 1), np.mean),
        ("S / n", r"\sigma^2", np.var, np.var),
        (r"\bar{z}^2", r"\mu^2", lambda z: z.mean() ** 2, lambda z: z.mean() ** 2),
        (r"z_1 z_2 + z_1^3", r"\mu + 1", lambda z: z[0] * z[1] + z[0] ** 3, lambda z: z.mean() + 1),
    ],
)
@settings(max_examples=6)
@given(st.lists(st.integers(-4, 4), min_size=2, max_size=3), st.integers(2, 4))
def test_any_polynomial_agrees_with_enumeration(estimator, target, function, aim, points, size):
    law = np.array(points, dtype=float)
    estimates = np.array([function(np.array(sample)) for sample in product(law, repeat=size)])
    values = {f"mu{k}": np.mean((law - law.mean()) ** k) for k in range(3, 7)}
    values |= {"n": size, "mu": law.mean(), "sigma": law.std()}
    expected = [estimates.mean() - aim(law), estimates.var(), np.mean((estimates - aim(law)) ** 2)]
    assert [float(part.subs(values)) for part in moments(estimator, target)[:3]] == pytest.approx(expected, abs=1e-8)


def test_the_mean_of_the_squared_deviations():
    assert estimators.squared_deviations().result == (n - 1) * sigma**2
    found = estimators.off_centre().result
    assert sp.cancel(found - (n - 1) * sigma**2 - (sigma**2 + n * mu**2) / (n - 1) ** 2) == 0
    sums = [sum((z - Fraction(sum(sample), 2)) ** 2 for z in sample) for sample in product((1, 5), repeat=3)]
    assert found.subs({n: 3, mu: 3, sigma: 2}) == sum(sums) / len(sums)


def test_the_unbiased_variance_varies_more():
    derivation = estimators.price_of_no_bias()
    assert derivation and derivation.steps[-1].statement.endswith(r"\le \operatorname{Var}\left[\frac{S}{n - 1}\right]")


@pytest.mark.parametrize(
    ("estimator", "target", "cause"), [("e^{z_1}", r"\mu", "a polynomial"), (MEAN, "z_1", "must be a constant")]
)
def test_bad_estimators_are_named(estimator, target, cause):
    with pytest.raises(DerivationError, match=cause):
        moments(estimator, target)
