import pytest

from symsml.budget import Budget
from symsml.elaboration import read
from symsml.provers import METHODS, Prover


@pytest.mark.parametrize("method", [row[1] for row in METHODS], ids=[row[0] for row in METHODS])
def test_each_method_loads_and_proves_nothing_false(method):
    problem = read("x > x + 1")
    assert not method(Prover(problem.hypotheses, METHODS, Budget(250_000)), problem.claim)
