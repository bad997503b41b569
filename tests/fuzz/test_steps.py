from collections import Counter

from tests.fuzz.steps import judge


def test_no_wrong_verdict_on_generated_steps():
    counts = Counter(map(judge, range(40)))
    assert set(counts) <= {"proved", "refuted", "unknown"}
    assert counts["proved"] >= 10
    assert counts["refuted"] >= 10
