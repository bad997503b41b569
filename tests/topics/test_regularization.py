import sys
from fractions import Fraction
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.datasets import load_digits
from sklearn.linear_model import RidgeClassifier

from symsml import DerivationError
from symsml.topics import regularization
from symsml.topics.regularization import Curve, sweep
from symsml.topics.regularization.classifiers import trainers


@pytest.fixture(scope="module")
def digits():
    return sweep()


@pytest.fixture(scope="module")
def fits():
    return trainers()


def test_least_squares_on_the_digits(digits):
    data = load_digits()
    chosen = np.isin(data.target, (3, 8))
    x, y = data.data[chosen] / 16, data.target[chosen]
    first, second = list(digits.training), list(digits.validation)
    assert (len(first), sorted(first + second)) == (179, list(range(357)))
    curve = digits.curves["Least squares"]
    for k in range(-15, 16):
        model = RidgeClassifier(2.0**k, fit_intercept=False).fit(x[first], y[first])
        for errors, half in ((curve.training, first), (curve.validation, second)):
            assert errors[k] == Fraction(int(sum(model.predict(x[half]) != y[half])), len(half))
    assert -15 in curve.overfitting
    assert 15 in curve.underfitting


def test_every_solver_converges_on_the_digits(digits):
    assert [curve.unconverged for curve in digits.curves.values()] == [(), (), ()]


@settings(max_examples=15)
@given(seed=st.integers(0, 999), size=st.integers(2, 10), dimension=st.integers(1, 5), exponent=st.integers(-3, 4))
def test_each_classifier_minimises_its_objective(fits, seed, size, dimension, exponent):
    x, y = np.random.default_rng(seed).normal(size=(size, dimension)), np.resize([1, -1], size)
    z, strength = x * y[:, None], 2.0**exponent
    squares, logistic, hinge = (fit(x, y, strength).weights for fit in fits.values())
    assert squares == pytest.approx(np.ravel(RidgeClassifier(strength, fit_intercept=False).fit(x, y).coef_))
    assert strength * logistic == pytest.approx(z.T @ expit(-z @ logistic), abs=1e-6)
    gram = z @ z.T / strength
    dual = minimize(
        lambda a: (a @ gram @ a / 2 - a.sum(), gram @ a - 1),
        np.zeros(size),
        jac=True,
        bounds=[(0, 1)] * size,
        tol=1e-14,
    )
    assert np.maximum(0, 1 - z @ hinge).sum() + strength * hinge @ hinge / 2 == pytest.approx(-dual.fun, abs=1e-4)


def test_the_rule_for_the_regimes():
    def rates(*counts):
        return {k: Fraction(count, 100) for k, count in enumerate(counts)}

    # The best rate, 10% of 100, has the standard error 3%.
    curve = Curve(rates(9, 0, 1, 4, 5, 5, 9, 5, 20), rates(20, 14, 13, 20, 10, 10, 13, 14, 14), 100)
    assert (curve.best, curve.overfitting, curve.underfitting) == (5, [1], [8])
    assert Curve(rates(0, 0, 0), rates(2, 1, 0), 100).overfitting == [0]


def test_the_figure_shows_the_curves_and_names_the_data(digits):
    figure = regularization.plot(regularization.Experiment(r"$\no$", (), (), digits.curves))
    figure.savefig(BytesIO())
    assert figure.get_suptitle() == r"Data: $\no$"
    assert "3 against 8" in digits.data
    for axes, curve in zip(figure.axes, digits.curves.values(), strict=True):
        assert list(axes.lines[1].get_ydata()) == pytest.approx([100 * e for e in curve.validation.values()])


def test_the_seed_decides_the_split_and_progress_needs_a_terminal(capsys, monkeypatch):
    problem = [[1], [2], [3], [-1], [-2], [-3]], [1, 1, 1, 0, 0, 0]
    monkeypatch.setattr(regularization.experiment, "EXPONENTS", range(2))
    quiet = sweep(*problem, seed=1)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert sweep(*problem, seed=1) == quiet
    assert "Logistic regression" in capsys.readouterr().err
    assert sweep(*problem, seed=0).training != quiet.training


@pytest.mark.parametrize(
    ("samples", "labels", "cause"),
    [
        ([[1], [2]], [1], "2 rows of samples and 1 labels"),
        ([[1], [2, 3]], [1, 0], "all of one length"),
        ([[1], [np.nan]], [1, 0], "finite"),
        ([[1], [2], [3]], [1, 0, -1], "they are 1, 0, -1"),
        ([[1], [2], [3]], [1, 1, 1], "only one class"),
    ],
)
def test_bad_data(samples, labels, cause):
    with pytest.raises(DerivationError, match=cause):
        sweep(samples, labels)
