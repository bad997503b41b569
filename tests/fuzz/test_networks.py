from collections import Counter

from tests.fuzz.networks import FAULTS, judge


def test_no_wrong_verdict_on_generated_networks():
    counts = Counter(map(judge, range(60)))
    assert [fault for fault in FAULTS if counts[fault]] == []
    assert counts["proved (true)"] >= 20
    assert counts["refuted (false)"] >= 10
