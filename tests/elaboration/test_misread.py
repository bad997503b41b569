"""Claims that invite a misreading. They are model-written and model-labelled, and may all be left undecided."""

import tomllib
from pathlib import Path

import pytest

import symsml

PATH = Path(__file__).parents[1] / "claims" / "misread" / "misread.toml"
CASES = tomllib.loads(PATH.read_text(encoding="utf-8"))["case"]
# The families in which a reader has no doubt, and symsml has none either.
DECIDED = """derivative-reach-product discrete-optimum-as-real index-range-narrowed matrix-by-entries
    negative-standard-deviation optimum-variable-on-right pair-sum-as-single unicode-root"""


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_no_verdict_is_wrong(case):
    right = "proved" if case["truth"] else "refuted"
    (result,) = symsml.check_many([(case["claim"], case["given"])])
    assert result.verdict in ({right} if case["family"] in DECIDED.split() else {right, "unknown"})
    assert result.code != "internal-error"
