"""Claims about spectra. The format of claims.txt is that of `tests.labelled`."""

from pathlib import Path

import numpy as np
import pytest
import scipy.linalg

import symsml
from symsml.elaboration import read_term
from symsml.instances.values import evaluate
from tests.fuzz.spectra import judge
from tests.labelled import labelled
from tests.proving import proves

CLAIMS = labelled(Path(__file__).with_name("claims.txt"))
SQUARE = r"A \in \mathbb{R}^{n \times n}"
DEFINITE, SINGULAR = [[4, 1, 0], [1, 3, -1], [0, -1, 2]], [[1, 2, 3], [2, 4, 6], [0, 1, -1]]


@pytest.mark.parametrize(("truth", "claim", "given"), CLAIMS)
def test_verdict(truth, claim, given):
    assert symsml.check(claim, given).verdict == ("proved" if truth else "refuted")
    assert truth or not proves(claim, given, 20_000)


@pytest.mark.parametrize(
    ("text", "matrix", "reference"),
    [
        (r"\lambda_2(A)", DEFINITE, lambda a: np.linalg.eigvalsh(a)[1]),
        (r"\lambda_{\min}(A^{1/2})", DEFINITE, lambda a: np.linalg.eigvalsh(a)[0] ** 0.5),
        ("(A^{1/2})^{1/2}", DEFINITE, lambda a: scipy.linalg.fractional_matrix_power(a, 0.25)),
        (r"\|A\|_*", SINGULAR, lambda a: np.linalg.norm(a, "nuc")),
        (r"\|A\|_2", SINGULAR, lambda a: np.linalg.norm(a, 2)),
        (r"\|A\|_1", SINGULAR, lambda a: np.linalg.norm(a, 1)),
        (r"\operatorname{rank}(A)", SINGULAR, np.linalg.matrix_rank),
        ("A^+", SINGULAR, np.linalg.pinv),
        ("e^A", SINGULAR, scipy.linalg.expm),
    ],
)
def test_values_agree_with_scipy(text, matrix, reference):
    term, _ = read_term(text, [SQUARE, r"A \succ 0"])
    value = np.vectorize(float)(np.array(evaluate(term, {"A": matrix, "n": 3}), dtype=object))
    np.testing.assert_allclose(value, reference(np.array(matrix, dtype=float)), atol=1e-10)


@pytest.mark.parametrize(
    "claim",
    [
        r"x^\top A x \le \lambda_{\max}(A) \|x\|^2",
        r"\|A\|^2 = \operatorname{tr}(A^\top A)",
        r"e^{A + A} = e^A \odot e^A",
        "A^+ = 2 A",
        r"\|A\|_2^2 = \operatorname{tr}(A^\top A)",
        r"(A A^\top A)^\dagger = A^\top A A^\top",
    ],
)
def test_no_verdict_where_readers_differ(claim):
    assert symsml.check(claim, [SQUARE, r"x \in \mathbb{R}^n"]).verdict in ("unknown", "tested")


def test_generated_claims():
    outcomes = [judge(seed) for seed in range(25)]
    assert {"proved", "refuted"} <= set(outcomes) <= {"proved", "refuted", "unknown"}


def test_a_document():
    text = r"Let $A \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$. Then $$\|A x\|_2 \le \|A\|_2 \|x\|_2$$"
    assert symsml.proofread_text(text).steps[-1].status == "proved"
