"""Each line of the files here is a label, a claim and its givens, separated by `;;`.

`T` must be proved and `F` refuted. `t` is true in some reading and must not be refuted, `f` is false in some reading
and must not be proved, and `U` must get neither verdict.
"""

from pathlib import Path

import pytest

import symsml

ALLOWED = {
    "T": {"proved"},
    "F": {"refuted"},
    "t": {"proved", "tested", "unknown"},
    "f": {"refuted", "unknown"},
    "U": {"unknown"},
}
LINES = [
    line
    for path in sorted(Path(__file__).parent.glob("*.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
]


@pytest.mark.parametrize("line", LINES)
def test_verdict(line):
    label, rest = line.split(" ", 1)
    claim, *given = [part.strip() for part in rest.split(";;")]
    assert symsml.check(claim, given).verdict in ALLOWED[label]
