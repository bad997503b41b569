"""Small documents that invite a wrong verdict or whose slip is easily excused (`silenced.toml`)."""

import tomllib
from pathlib import Path

import pytest

import symsml

FOLDER = Path(__file__).parent
CASES = [
    case
    for name in ("traps.toml", "silenced.toml", "stated.toml", "lasting.toml")
    for case in tomllib.loads((FOLDER / name).read_text(encoding="utf-8"))["case"]
]


def statuses(case):
    """Those of the steps on the case's line, or of all steps if it names none."""
    steps = symsml.proofread_text(case["text"], format="latex" if case["file"].endswith(".tex") else "markdown").steps
    on_line = [step for step in steps if case["line"] in (0, step.line)]
    return [step.status for step in on_line or steps if on_line or step.start_line <= case["line"] <= step.end_line]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_step_gets_the_status_that_a_reader_would_give(case):
    found = statuses(case)
    has_alarm = not {"refuted", "suspect"}.isdisjoint(found)
    is_confirmed = set(found) <= {"proved", "tested", "assumed"} and found[-1:] in (["proved"], ["tested"])
    holds = {"alarm": has_alarm, "no alarm": not has_alarm, "proved": is_confirmed, "not proved": not is_confirmed}
    assert holds[case["expect"]], f"{found}: {case['why']}"
