import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import symsml
from symsml.checking import verdicts

DATA = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d"]
WRONG_GRADIENT = r"\nabla_w \|y - Xw\|^2 = X^\top (Xw - y)"


def test_only_a_proved_result_is_true():
    assert symsml.check("(a+b)^2 = a^2 + 2ab + b^2")
    assert not symsml.check("(a+b)^2 = a^2 + b^2")
    assert not symsml.check("E[XY] = E[X] E[Y]")


def test_the_counterexample_is_smallest_and_real():
    found = symsml.check(WRONG_GRADIENT, DATA).counterexample
    assert found.sizes == {"n": 1, "d": 1}
    x, y, w = (float(np.ravel(found.values[name])[0]) for name in "Xyw")
    assert float(np.ravel(found.left)[0]) == 2 * x * (x * w - y) != float(np.ravel(found.right)[0])


def test_conditions_are_those_beyond_the_givens():
    assert symsml.check(r"e^{\log x} = x").conditions == ("x > 0",)
    assert symsml.check(r"e^{\log x} = x", ["x > 2"]).conditions == ()
    ridge = r"(X^\top X + c I) (X^\top X + c I)^{-1} w = w"
    assert symsml.check(ridge, [*DATA, "c > 0"]).conditions == ()
    assert len(symsml.check(ridge, DATA).conditions) == 1
    assert symsml.check(r"\frac{1 + x^2}{1 + x^2} = 1").conditions == ()


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x = 7", ["x > 1", "x < 0"]),
        (r"\frac{z}{z} = 7", [r"z := \frac{1}{1+e^{-x}} + \frac{1}{1+e^{x}} - 1"]),
        (r"\log(-x^2) = \log(-x^2)", []),
        (r"0 \propto x", [r"x \text{ is the variable}"]),
        (r"\nabla_A \det A = 0", [r"A \in \mathbb{R}^{n \times n}", r"\det A = 0"]),
    ],
)
def test_what_is_never_defined_or_never_given_is_not_proved(claim, given):
    assert symsml.check(claim, given).verdict != "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\frac{d}{dx} (xy) = y", ["x^2 + y^2 = 1"]),
        (r"\frac{d}{d\mu} E[X] = 0", [r"X \sim \mathcal{N}(\mu, 1)"]),
    ],
)
def test_a_tied_derivative_is_unknown(claim, given):
    result = symsml.check(claim, given)
    assert result.verdict == "unknown"
    assert "ties" in result.reason


def test_proving_a_condition_is_not_proving_the_claim():
    given = [r"u, v \in \mathbb{R}^n", r"Q \in \mathbb{R}^{n \times n}", r"Q^\top Q = I"]
    assert symsml.check(r"\|Qv + u\| \le \|Qu\| + \|u\|", given).verdict == "refuted"


def test_a_mean_does_not_capture_a_random_argument():
    given = [r"X \text{ random}", "h(t) := E[(t - X)^2]"]
    assert symsml.check(r"E[h(X)] = 2 \operatorname{Var}[X]", given).verdict in ("proved", "unknown")
    assert not symsml.check("E[h(X)] = 0", given)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"3.14 \approx \pi", "proved"),
        (r"3.15 \approx \pi", "refuted"),
        (r"e^5 \approx 148", "proved"),
        (r"e^5 \approx 149", "refuted"),
        (r"e^5 \approx 150", "unknown"),
        (r"\tanh x \approx 1", "unknown"),
    ],
)
def test_rounded_numbers(claim, verdict):
    assert symsml.check(claim).verdict == verdict


def test_an_empty_sum_is_defined_where_its_body_is_not():
    assert symsml.check(r"\sum_{i=1}^{n-1} \frac{1}{n-1} = 1").verdict == "refuted"
    assert symsml.check(r"\sum_{i=1}^{n-1} \frac{1}{n-1} = 1", [r"n \ge 2"]).verdict == "proved"


def test_an_ill_shaped_claim_names_both_shapes():
    result = symsml.check("X y = w", DATA)
    assert result.verdict == "refuted"
    assert "n×d" in result.reason
    assert "n×1" in result.reason


def test_a_spent_budget_is_unknown_or_tested():
    assert symsml.check("(a+b+c+d+f)^{500} = (f+d+c+b+a)^{250} (a+b+c+d+f)^{250}").verdict in ("unknown", "tested")


def test_a_counterexample_to_a_proof_is_reported_as_a_bug(monkeypatch):
    monkeypatch.setattr(verdicts._Check, "_is_identity", lambda *_: True)
    result = symsml.check("a + b = a")
    assert result.verdict == "unknown"
    assert "bug" in result.reason


def test_unreadable_input_has_a_position():
    with pytest.raises(symsml.ReadError) as caught:
        symsml.check("a + (b = c")
    assert isinstance(caught.value, ValueError)
    assert caught.value.position >= 4


def test_results_pickle_with_their_hints():
    result = symsml.check(WRONG_GRADIENT, DATA)
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert copy.hints == result.hints != ()


def test_threads_get_the_same_results():
    claims = [rf"\log(1 + e^{{{k} x}}) = {k} x + 10^{{-{k}}}" for k in range(1, 13)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(symsml.check, claims)) == list(map(symsml.check, claims))


def test_every_run_gives_the_same_result():
    code = f"import symsml; print(symsml.check({WRONG_GRADIENT!r}, {DATA!r}), symsml.check('a b c = c + b + a'))"
    environments = [os.environ | {"PYTHONHASHSEED": seed, "PYTHONUTF8": "1"} for seed in "123"]
    assert len({subprocess.check_output([sys.executable, "-c", code], env=env) for env in environments}) == 1


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (r"\frac{d}{dt} \log(2 + t) \Big|_{t=0} = \frac12", [], "proved"),
        (r"\frac{d}{dt} \log(2 + t) \Big|_{t=0} = 0", [], "refuted"),
        (r"\frac{d}{dt} \sum_{i=1}^n 2 \cdot e^{t x_i} |_{t=0} = 2 \sum_{i=1}^n x_i", [], "proved"),
        (r"\nabla_w \|w\|^2 |_{w = X^\top y} = 2 X^\top y", DATA, "proved"),
        (r"\frac{d}{dt} (e^t |_{t=0}) = 0", [], "proved"),
        (r"E\|w\|^2 = \operatorname{tr} E[w w^\top]", [*DATA, r"w \text{ random}"], "proved"),
        (r"X^\top_{ji} = X_{ij}", DATA, "proved"),
        (r"\sum_k (X^\top X)_{ik} (X^\top X)^{-1}_{kj} = \delta_{ij}", DATA, "proved"),
        (r"(X^\top X)^{-1}_{jj} (X^\top X)_{jj} = 1", DATA, "refuted"),
        (r"\sum_k (X^\top X)_{ik} (X^\top X)_{kj}^{-1} = \delta_{ij}", DATA, "unknown"),
        (r"\nabla_w w^\top w + y^\top X w = 2w + X^\top y", DATA, "proved"),
        (r"\operatorname{tr}(X - 2X)^\top (X - 2X) = \|X\|_F^2", DATA, "proved"),
        (r"E|X|^2 = E[|X|]^2", [r"X \text{ random}"], "refuted"),
        (r"\frac{d}{dx} (x |x|) > 0", [], "unknown"),
        (r"\frac{d}{dx} (x |x|) > 0", [r"x \ne 0"], "proved"),
        (r"\frac{d}{dx} \log x > 0", [], "proved"),
        (r"X = Y \implies E[X \mid Z] = E[Y \mid Z]", [r"X, Y, Z \text{ random}"], "unknown"),
    ],
)
def test_notation_that_is_easily_misread(claim, given, verdict):
    assert symsml.check(claim, given).verdict == verdict
