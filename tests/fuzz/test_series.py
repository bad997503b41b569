from tests.fuzz.series import GENERATORS, judge


def test_no_wrong_verdict_on_generated_orders_sums_and_optimisers():
    outcomes = [judge(seed) for seed in range(10 * len(GENERATORS))]
    assert [pair for pair in outcomes if "(" not in pair[1]] == []
    assert sum(outcome == "proved (true)" for _, outcome in outcomes) >= 15
    assert sum(outcome == "refuted (false)" for _, outcome in outcomes) >= 15
