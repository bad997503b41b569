"""Maximum likelihood against SciPy's fits and optimisers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

from symsml.topics import likelihood
from tests.topics.derived import RANDOM, formula

COUNTS = st.integers(1, 30)


def best_chance(log_density):
    return optimize.minimize_scalar(lambda p: -log_density(p), bounds=(0, 1), options={"xatol": 1e-9}).x


@settings(max_examples=10)
@given(COUNTS, COUNTS, st.floats(1.5, 9), st.floats(1.5, 9))
def test_a_coin_with_and_without_a_prior(heads, tails, a, b):
    n = heads + tails
    expected = best_chance(lambda p: stats.binom.logpmf(heads, n, p))
    assert formula(likelihood.bernoulli)(k=heads, n=n) == pytest.approx(expected, abs=1e-6)
    expected = best_chance(lambda p: stats.binom.logpmf(heads, n, p) + stats.beta.logpdf(p, a, b))
    assert formula(likelihood.beta_prior)(k=heads, n=n, a=a, b=b) == pytest.approx(expected, abs=1e-6)


@settings(max_examples=10)
@given(RANDOM, st.integers(2, 9))
def test_samples_of_numbers(random, n):
    x = random.exponential(size=n)
    assert formula(likelihood.exponential)(x=x) == pytest.approx(1 / stats.expon.fit(x, floc=0)[1])
    mean, deviation = stats.norm.fit(x)
    assert formula(likelihood.gaussian)(x=x) == pytest.approx((mean, deviation**2))


@settings(max_examples=10)
@given(st.lists(COUNTS, min_size=2, max_size=4))
def test_categories(counts):
    scores = optimize.minimize(lambda z: -np.dot(counts, special.log_softmax(z)), np.zeros(len(counts))).x
    found = [formula(likelihood.categorical)(n=counts, k=k) for k in range(1, len(counts) + 1)]
    assert found == pytest.approx(special.softmax(scores), abs=1e-4)


@settings(max_examples=10)
@given(RANDOM, st.integers(1, 3))
def test_samples_of_vectors(random, d):
    x = random.normal(size=(d + 3, d))
    for found, expected in zip(
        formula(likelihood.multivariate_gaussian)(x=x), stats.multivariate_normal.fit(x), strict=True
    ):
        assert found == pytest.approx(expected)
