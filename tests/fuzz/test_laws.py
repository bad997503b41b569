from tests.fuzz.laws import is_wrong, judge


def test_no_wrong_verdict_on_generated_claims_about_named_laws():
    outcomes = [judge(seed) for seed in range(50)]
    assert [problem for problem, is_true, verdict in outcomes if is_wrong(is_true, verdict)] == []
    assert sum(verdict in ("proved", "refuted") for _, _, verdict in outcomes) >= 40
