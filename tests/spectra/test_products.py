"""Products and powers of matrices, eigenvectors, and matrices that are described in words."""

from pathlib import Path

import pytest

from symsml import check
from symsml.budget import Budget
from symsml.elaboration import read
from symsml.provers import METHODS, Prover
from tests.labelled import labelled

CLAIMS = labelled(Path(__file__).with_name("products.txt"))


@pytest.mark.parametrize(("truth", "claim", "given"), CLAIMS)
def test_verdict(truth, claim, given):
    assert check(claim, given).verdict == ("proved" if truth else "refuted")


@pytest.mark.parametrize(
    ("truth", "claim", "given"),
    [
        case
        for case in CLAIMS
        if not case.values[0] and " L =" not in case.values[1] and r"\partial L" not in case.values[1]
    ],
)
def test_the_provers_alone_refuse_a_false_claim(truth, claim, given):
    problem = read(claim, given)
    methods = [
        row for row in METHODS if row[0] in ("products of matrices", "unrolling a recurrence", "the normal form")
    ]
    assert not Prover(problem.hypotheses, methods, Budget(100_000)).proves(problem.claim)


def test_a_product_whose_order_matters_is_not_refuted_for_its_order():
    claim = r"\prod_{l=1}^2 W_l = W_2 W_1"
    assert check(claim, [r"W_l \in \mathbb{R}^{d \times d}"]).verdict == "unknown"


def test_a_gradient_is_not_refuted_for_being_a_row():
    given = [r"a, x \in \mathbb{R}^n"]
    assert check(r"\frac{\partial}{\partial x} (a^\top x) = a^\top", given).verdict == "proved"
    assert check(r"\frac{\partial}{\partial x} (a^\top x) = 2 a^\top", given).verdict == "refuted"
