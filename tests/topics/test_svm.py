"""The duals against the optimum of the primal programs, which scikit-learn solves."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import SVC

from symsml import check
from symsml.topics import svm
from tests.topics.derived import RANDOM, derived, formula

LABELS = np.array([1, -1] * 4)


@settings(max_examples=10)
@given(RANDOM, st.integers(1, 4))
def test_the_shortest_step(random, d):
    w, x, b = random.normal(size=d), random.normal(size=d), random.normal()
    expected = np.linalg.lstsq([w], [-(w @ x + b)], rcond=None)[0]
    assert formula(svm.shortest_step)(w=w, x=x, b=b) == pytest.approx(expected)


@pytest.mark.parametrize(("topic", "gap", "price"), [(svm.hard_margin, 4, 1e6), (svm.soft_margin, 0.3, 0.7)])
@settings(max_examples=10)
@given(RANDOM, st.integers(1, 3))
def test_the_dual_reaches_the_least_value_of_the_primal(topic, gap, price, random, d):
    x = random.uniform(-1, 1, (len(LABELS), d)) + gap * LABELS[:, None] / 2
    fitted = SVC(C=price, kernel="linear", tol=1e-9).fit(x, LABELS)
    alpha = np.zeros(len(x))
    alpha[fitted.support_] = np.abs(fitted.dual_coef_[0])
    slacks = np.maximum(0, 1 - LABELS * fitted.decision_function(x))
    primal = np.sum(fitted.coef_**2) / 2 + (price * slacks.sum() if topic is svm.soft_margin else 0)
    assert formula(topic)(x=x, y=LABELS, alpha=alpha) == pytest.approx(primal, rel=1e-4)


@pytest.mark.parametrize(("topic", "is_boxed"), [(svm.hard_margin, False), (svm.soft_margin, True)])
def test_the_constraints_of_the_dual(topic, is_boxed):
    facts = [*derived(topic).given, *derived(topic).conditions]
    assert check(r"\sum_{i=1}^n \alpha_i y_i = 0", facts) and check(r"\alpha_1 \ge 0", facts)
    assert bool(check(r"\alpha_1 \le C", facts)) is is_boxed
