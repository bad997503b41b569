from collections import Counter

import pytest

from tests.fuzz.claims import Claim, generate
from tests.fuzz.expressions import symbol
from tests.fuzz.oracle import oracle_refutes
from tests.fuzz.run import FAULTS, judge


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_no_wrong_verdict_on_generated_claims(first):
    outcomes = {seed: judge(seed) for seed in range(first, first + 100)}
    assert {seed: outcome for seed, outcome in outcomes.items() if outcome in (*FAULTS, "unread")} == {}
    counts = Counter(outcomes.values())
    assert counts["proved (true)"] >= 25
    assert counts["refuted (mutant)"] >= 25


def test_the_oracle_accepts_what_is_true_by_construction():
    claims = [claim for claim in map(generate, range(600)) if not claim.is_mutant]
    assert [claim.latex for claim in claims if oracle_refutes(claim, 0, 4)] == []


def test_the_oracle_notices_a_dropped_hypothesis():
    matrix = symbol("M")
    assert oracle_refutes(Claim(matrix, "=", matrix.T, dropped="M"), 0, 10)
    assert not oracle_refutes(Claim(matrix, "=", matrix.T), 0, 10)
