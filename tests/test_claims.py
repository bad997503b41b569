"""The labelled claims in tests/claims. They are model-written and model-labelled."""

import tomllib
from pathlib import Path

import pytest

import symsml
from symsml.errors import ShapeError, Undecided
from tests.proving import proves

CASES = [
    case
    for path in sorted((Path(__file__).parent / "claims").glob("*.toml"))
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]
]
UNDECIDED = {"traps-014"}


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_verdict(case):
    right = "proved" if case["truth"] else "refuted"
    allowed = {right, "unknown", "tested"} if case["id"] in UNDECIDED else {right}
    assert symsml.check(case["claim"], case["given"]).verdict in allowed


@pytest.mark.parametrize("case", [c for c in CASES if not c["truth"]], ids=lambda case: case["id"])
def test_the_provers_alone_refuse_a_false_claim(case):
    try:
        assert not proves(case["claim"], case["given"], steps=30_000)
    except (ShapeError, Undecided):
        assert "ill-shaped" in case["why"]
