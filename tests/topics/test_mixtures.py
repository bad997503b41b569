"""One round of expectation maximisation by the derived formulas, against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats
from sklearn.mixture import GaussianMixture

from symsml.topics import mixtures
from tests.topics.derived import RANDOM, formula


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@settings(max_examples=8)
@given(RANDOM, st.integers(2, 3), st.integers(1, 3))
def test_one_round(random, count, d):
    x, means, weights = random.normal(size=(12, d)), random.normal(size=(count, d)), random.dirichlet([9] * count)
    start = {"weights_init": weights, "means_init": means, "precisions_init": [np.eye(d)] * count}
    expected = GaussianMixture(count, max_iter=1, reg_covar=0, init_params="random", random_state=0, **start).fit(x)
    joint = weights * np.column_stack([stats.multivariate_normal.pdf(x, mean) for mean in means])
    r = np.array([[formula(mixtures.responsibilities)(a=a, k=k + 1) for k in range(count)] for a in joint])
    for k, own in enumerate(r.T):
        assert formula(mixtures.weights)(r=r, k=k + 1) == pytest.approx(expected.weights_[k])
        mean = formula(mixtures.mean)(x=x, r=own)
        assert mean == pytest.approx(expected.means_[k])
        covariance = formula(mixtures.covariance)(N=own.sum(), S=(own * (x - mean).T) @ (x - mean))
        assert covariance == pytest.approx(expected.covariances_[k])
        distances = [gap @ expected.precisions_[k] @ gap for gap in x - mean]
        assert formula(mixtures.scatter)(x=x, r=own, mu=mean, Sigma=covariance) == pytest.approx(own @ distances)


@settings(max_examples=10)
@given(RANDOM, st.integers(2, 4))
def test_the_bound_holds_and_the_responsibilities_reach_it(random, count):
    a, r = random.uniform(0.1, 2, count), random.dirichlet([1] * count)
    best = [formula(mixtures.responsibilities)(a=a, k=k + 1) for k in range(count)]
    bound = formula(mixtures.lower_bound)(a=a)
    assert -special.rel_entr(r, a).sum() <= bound == pytest.approx(-special.rel_entr(best, a).sum())
