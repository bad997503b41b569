import subprocess
import sys

import numpy as np
import pytest
from hypothesis import find, given, settings

from symsml.testing import instances

RIDGE = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"\lambda > 0"]
SQUARE = r"\in \mathbb{R}^{n \times n}"
few = settings(max_examples=25)


@few
@given(instances([*RIDGE, "n > d"]))
def test_shapes_and_bounds(values):
    assert list(values) == ["X", "y", "lambda_"]
    rows, columns = values["X"].shape
    assert values["y"].shape == (rows,)
    assert rows > columns
    assert values["lambda_"] > 0


@few
@given(instances([f"S {SQUARE}", r"S \succ 0", f"Q {SQUARE}", r"Q^\top Q = I"]))
def test_structured_matrices(values):
    S, Q = values["S"], values["Q"]
    np.testing.assert_array_equal(S, S.T)
    assert np.linalg.eigvalsh(S).min() > 0
    np.testing.assert_allclose(Q.T @ Q, np.eye(len(S)), atol=1e-12)


@few
@given(instances([r"x_1, \dots, x_n \in \mathbb{R}^d", r"y_i \in \{-1, 1\}", "p_i > 0", r"\sum_{i=1}^K p_i = 1"]))
def test_families(values):
    assert values["x"].ndim == 2
    assert set(values["y"]) <= {-1, 1}
    assert values["p"].min() > 0
    assert values["p"].sum() == pytest.approx(1)


@few
@given(instances([r"k \sim \mathrm{Binomial}(m, p)"]))
def test_a_random_variable_is_a_value_that_its_law_allows(values):
    assert isinstance(values["k"], int)
    assert 0 <= values["k"] <= values["m"]
    assert 0 <= values["p"] <= 1


def test_shrinking():
    found = find(instances([f"A {SQUARE}", f"B {SQUARE}"]), lambda v: not np.allclose(v["A"] @ v["B"], v["B"] @ v["A"]))
    assert found["A"].shape == (2, 2)
    assert abs(found["A"]).sum() == abs(found["B"]).sum() == 1


def test_max_size():
    assert len(find(instances(RIDGE[1], max_size=6), lambda values: len(values["y"]) > 5)["y"]) == 6


def test_a_missing_extra_says_how_to_install_it():
    program = "import sys; sys.modules['hypothesis'] = None; import symsml.testing"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "pip install hypothesis" in done.stderr
