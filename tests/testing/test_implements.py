import sys
from functools import partial, wraps
from types import SimpleNamespace

import numpy as np
import pytest
import sympy as sp

import symsml
from symsml import testing

assert_implements = partial(testing.assert_implements, examples=25)
RIDGE = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d", r"\lambda > 0"]
LOSS = r"\|y - Xw\|^2 + \lambda \|w\|^2"
GRADIENT = rf"\nabla_w ({LOSS})"
VARIANCE = r"\frac{1}{n-1} \sum_{i=1}^n (x_i - \bar{x})^2", [r"\bar{x} := \frac{1}{n} \sum_{i=1}^n x_i"]


def gradient(X, y, w, lam):
    return 2 * X.T @ (X @ w - y) + 2 * lam * w


def test_a_right_gradient_passes_in_each_form():
    assert_implements(gradient, GRADIENT, RIDGE)
    assert_implements(gradient, symsml.derive(GRADIENT, RIDGE))
    assert_implements(lambda X, w, /, *, λ, y, verbose=False: gradient(X, y, w, λ), rf"g = {GRADIENT}", RIDGE)
    x = sp.Symbol("x", positive=True)
    assert_implements(lambda x: np.log(x) + 1, sp.Derivative(x * sp.log(x), x))


def test_a_lost_factor_is_shrunk():
    with pytest.raises(AssertionError) as failure:
        assert_implements(lambda X, y, w, lambda_: 2 * X.T @ (X @ w - y) + lambda_ * w, GRADIENT, RIDGE)
    assert [line.strip() for line in str(failure.value).splitlines()[1:]] == [
        *("X = [[0.0]]", "y = [0.0]", "w = [1.0]", "lambda_ = 1.0"),
        *("function: [1.0]", "formula:  [2.0]"),
    ]


def test_an_estimator():
    assert_implements(lambda x: np.var(x, ddof=1), *VARIANCE)
    with pytest.raises(AssertionError, match=r"x = \[[01].0, [01].0\]\n  function: 0.25\n  formula:  0.5"):
        assert_implements(lambda x: np.var(x), *VARIANCE)


def test_logistic_regression_with_labels_and_a_family():
    given = [r"x_i \in \mathbb{R}^d", r"w \in \mathbb{R}^d", r"y_i \in \{-1, 1\}"]
    formula = r"\nabla_w \sum_{i=1}^n \log(1 + e^{-y_i w^\top x_i})"
    assert_implements(lambda x, y, w: -x.T @ (y / (1 + np.exp(y * (x @ w)))), formula, given)
    with pytest.raises(AssertionError):
        assert_implements(lambda x, y, w: -x.T @ (y / (1 + np.exp(x @ w))), formula, given)


def test_a_moment_of_a_named_law():
    given = [r"X \sim \mathcal{N}(\mu, \sigma^2)"]
    assert_implements(lambda mu, sigma: mu**3 + 3 * mu * sigma**2, r"\mathbb{E}[X^3]", given)
    with pytest.raises(AssertionError):
        assert_implements(lambda mu, sigma: mu**3 + mu * sigma**2, r"\mathbb{E}[X^3]", given)


@pytest.mark.parametrize(
    ("function", "formula", "given"),
    [
        (lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y, r"(X^\top X)^{-1} X^\top y", RIDGE),
        (
            lambda X, y: np.linalg.solve(X.T @ X + 1e-12 * np.eye(X.shape[1]), X.T @ y),
            r"(X^\top X + 10^{-12} I)^{-1} X^\top y",
            RIDGE,
        ),
        (lambda x: np.mean(x**2) - np.mean(x) ** 2, VARIANCE[0].replace("n-1", "n"), VARIANCE[1]),
        (lambda X, y, w, lam: gradient(*map(np.float32, (X, y, w, lam))), GRADIENT, RIDGE),
        (lambda x: 1e-30 * np.exp(-40 * x**2), r"10^{-30} e^{-40 x^2}", []),
    ],
    ids=["inverse", "nearly singular", "cancellation", "single precision", "tiny"],
)
def test_rounding_is_forgiven_and_one_percent_is_not(function, formula, given):
    assert_implements(function, formula, given, examples=60)
    with pytest.raises(AssertionError):
        assert_implements(wraps(function)(lambda **values: 1.01 * function(**values)), formula, given)


def test_an_exact_zero_may_be_rounded():
    assert_implements(lambda x: np.sin(x) ** 2 + np.cos(x) ** 2 - 1, r"\sin^2 x + \cos^2 x - 1")


def test_a_small_entry_beside_a_large_one_counts():
    with pytest.raises(AssertionError):
        assert_implements(lambda a: np.array([1e9 * a, a]), r"\begin{pmatrix} 10^9 a \\ 2a \end{pmatrix}")


def test_rtol():
    assert_implements(lambda x: 1.001 * x, "x", rtol=0.01)
    with pytest.raises(AssertionError):
        assert_implements(lambda x: 1.001 * x, "x")


def test_a_function_may_change_its_arguments():
    assert_implements(lambda w: np.multiply(w, 2, out=w), "2w", RIDGE)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda X, w: X.T @ w, "raised ValueError"),
        (lambda X, w: X * w, "wrong shape"),
        (lambda X, w: None, "no real array"),
        (lambda X, w: X @ w * np.nan, "nan"),
        (lambda X: X[:, 0], "w = .* no such parameter"),
    ],
)
def test_other_faults_are_failures(function, message):
    with pytest.raises(AssertionError, match=message):
        assert_implements(function, "Xw", RIDGE)


@pytest.mark.parametrize(
    ("function", "formula", "given", "error", "message"),
    [
        (lambda weights: 0, "w", RIDGE, TypeError, "weights is no symbol; the symbols are X, "),
        (lambda x: 0, "x", ["x > 1", "x < 0"], ValueError, "no input was found"),
        (lambda x: 0, "f(x)", [], ValueError, "needs a definition"),
        (lambda x: 0, r"\int_0^\infty e^{-t x} dt", ["x > 0"], ValueError, "can't test"),
        (lambda X: 0, "X + y", RIDGE, ValueError, "can't add"),
        (lambda x: 0, "x +", [], symsml.ReadError, "expected"),
    ],
)
def test_a_test_that_cannot_run_does_not_pass(function, formula, given, error, message):
    with pytest.raises(error, match=message):
        assert_implements(function, formula, given, examples=3)


class Tensor:
    """Like PyTorch's: it has methods that an array lacks, and refuses to become one while it has a gradient."""

    def __init__(self, values, requires_grad=False):
        self.values, self.requires_grad = values, requires_grad

    def exp(self):
        return Tensor(np.exp(self.values), requires_grad=True)

    def detach(self):
        return Tensor(self.values)

    def cpu(self):
        return self

    def numpy(self, *_, **__):
        if self.requires_grad:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad")
        return self.values

    __array__ = numpy


@pytest.fixture
def torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(as_tensor=Tensor))


class Layer:
    def __call__(self, *arguments, **named):
        return self.forward(*arguments, **named)

    def forward(self, w):
        return w.exp()


@pytest.mark.parametrize("function", [lambda w: w.exp(), lambda w: Tensor(w).exp(), Layer()])
def test_tensors_go_in_and_come_out(torch, function):
    assert_implements(function, r"\exp(w)", RIDGE)
    with pytest.raises(AssertionError, match=r"function: \[1.0\]\n  formula:  \[2.0\]"):
        assert_implements(function, r"2 \exp(w)", RIDGE)


def test_a_function_that_fails_on_arrays_and_on_tensors_shows_both_errors(torch):
    with pytest.raises(AssertionError, match=r"PyTorch tensors.*'numpy.ndarray' object.*'Tensor' object"):
        assert_implements(lambda w: w.expo(), r"\exp(w)", RIDGE)


def test_tensors_do_not_excuse_a_function_of_arrays(torch):
    def shaky(w):
        return np.exp(w) if not isinstance(w, np.ndarray) or len(w) == 1 else 1 / 0

    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        assert_implements(shaky, r"\exp(w)", RIDGE)


def test_a_function_with_no_signature_is_to_be_wrapped():
    with pytest.raises(TypeError, match=r"wrap it, as in lambda x: max\(x\)"):
        assert_implements(max, "x")
