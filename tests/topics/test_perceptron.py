from io import BytesIO

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, nnls
from sklearn.linear_model import Perceptron

from symsml import Derivation, DerivationError
from symsml.topics import perceptron
from symsml.topics.perceptron import train, training

rho, t = sp.symbols("rho t")
LABELS = [1, -1, 1]


@st.composite
def data(draw, separable=False):
    vector = st.tuples(*[st.integers(-4, 4)] * draw(st.integers(1, 3)))
    points = draw(st.lists(vector, min_size=1, max_size=7))
    if not separable:
        return points, [draw(st.sampled_from([-1, 1])) for _ in points]
    normal = draw(vector.filter(any))
    points = [normal, *[point for point in points if np.dot(point, normal)]]
    return points, [int(np.sign(np.dot(point, normal))) for point in points]


def with_third(point, *facts):
    return train([(2, 1), (1, -1), point], LABELS, facts)


def test_any_robustness_up_to_one():
    run = with_third((-3, rho), r"0 < \rho \le 1")
    assert (run.weights, run.robustness) == ((0, 3 + rho), rho)
    assert perceptron.robustness(run).result == rho
    assert run.maximum_margin is None


def test_no_robustness_above_one():
    run = with_third((-3, rho), r"0 < \rho \le 1")
    assert run.shares == {0: sp.Rational(1, 3), 1: sp.Rational(2, 3)}
    assert perceptron.margin_bound(run).result == 1


def test_an_irrational_bound_is_proved():
    bound = perceptron.margin_bound(train([(-1.7, 1.8), (1, -0.5)], [1, 1]))
    # The origin's distance from the line through the two points.
    assert float(bound.result) == pytest.approx(0.95 / np.hypot(2.7, 2.3))


def test_far_from_the_maximum_margin():
    run = with_third((t - 2, 1), t > 0, t <= 1)
    assert (run.weights, run.robustness, run.maximum_margin) == ((1, 2), t / sp.sqrt(5), 1)


def test_a_float_is_its_decimal():
    assert with_third((-3, 0.1)).robustness == sp.Rational(1, 10)


def test_an_order_that_the_givens_leave_open_stays_a_minimum():
    assert with_third((t - 2, 1), "t > 0").robustness == sp.Min(1, t) / sp.sqrt(5)


def test_a_negative_factor_leaves_the_norm_with_its_sign():
    assert train([(t,)], [1], ["t < 0"]).robustness == -t


@settings(max_examples=60)
@given(data())
def test_against_scikit_learn_and_scipy(problem):
    points, labels = problem
    signed = np.array(points, dtype=float) * np.array(labels)[:, None]
    size, dimension = signed.shape
    if not linprog(np.zeros(dimension), -signed, -np.ones(size), bounds=(None, None)).success:
        with pytest.raises(DerivationError, match="not separable"):
            train(points, labels)
        return
    run = train(points, labels)
    # scikit-learn needs both classes, and a point at the origin changes no weight.
    model = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=len(run.updates) + 1)
    weights = model.fit([*points, [0] * dimension], [*labels, -labels[0]]).coef_[0]
    assert list(run.weights) == [int(weight) for weight in weights]
    assert float(run.robustness) == pytest.approx(min(signed @ weights) / np.linalg.norm(weights))
    shares, _ = nnls(np.vstack([signed.T, np.ones(size)]), np.eye(dimension + 1)[-1])
    assert float(run.maximum_margin) == pytest.approx(np.linalg.norm(shares @ signed) / shares.sum())


@settings(max_examples=6)
@given(data(separable=True))
def test_the_working_is_proved(problem):
    parts = [part for section in perceptron.example(*problem) for part in section.parts]
    assert [bool(part) for part in parts if isinstance(part, Derivation)] == [True] * 3


def test_a_margin_that_is_not_settled_is_left_out():
    sections = perceptron.example([(sp.sqrt(2), 1), (1, -1)], [1, -1])
    assert [section.title for section in sections] == ["Training", "A bound on the robustness"]


@pytest.mark.parametrize(
    ("points", "labels", "cause"),
    [
        ([(1, 1), (2, 2)], [1, -1], "not separable.*2/3 y1 x1 \\+ 1/3 y2 x2 = 0"),
        ([(0, 0)], [1], "not separable"),
        ([(2, 1), (1, -1), (-3, rho)], LABELS, "don't decide whether 2\\*rho - 3 ≤ 0, at point 3"),
        ([(1, 1)], [1, 1], "1 points and 2 labels"),
        ([(1, 1), (1,)], [1, 1], "unequal length"),
        ([(1, 1), (1, 2)], [1, 2], "labels must be"),
        ([("1+1", 1)], [1], "finite real number"),
    ],
)
def test_bad_data(points, labels, cause):
    with pytest.raises(DerivationError, match=cause):
        train(points, labels)


def test_training_has_limits(monkeypatch):
    monkeypatch.setattr(training, "MAX_VISITS", 50)
    monkeypatch.setattr(training, "MAX_PROOFS", 5)
    with pytest.raises(DerivationError, match="margin is too small"):
        train([(100, 1), (101, 1)], [1, -1])
    with pytest.raises(DerivationError, match="may not be separable"):
        train([(t,), (t,)], [1, -1], ["t > 0"])


def test_the_figure_has_a_panel_for_each_update():
    run = with_third((-3, rho), r"0 < \rho \le 1")
    figure = perceptron.plot(run, {rho: 1})
    figure.savefig(BytesIO())
    titles = [axes.get_title() for axes in figure.axes]
    assert titles == ["1: w = (2, 1)", "2: w = (1, 2)", "3: w = (−2, 3)", "4: w = (0, 4)"]
    with pytest.raises(DerivationError, match="give rho a number"):
        perceptron.plot(run)
