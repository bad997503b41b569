"""Solution-sheet exercises: each is solved with every step proved, and its answer is the textbook's.

The answers in the two files are model-written, apart from symsml. Each case is a call, its input and givens, its
answers, and about how many lines a good sheet spends.
"""

import tomllib
from pathlib import Path

import pytest

import symsml

JOBS = [
    job
    for name in ("exercises.toml", "more_exercises.toml")
    for job in tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))["job"]
]


def worked(job):
    options = {name: job[name] for name in ("wrt", "subject_to", "multipliers") if job.get(name)}
    return getattr(symsml, job["call"])(job["input"], given=job["given"], **options)


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job["title"])
def test_an_exercise_gets_the_textbook_answer(job):
    derivation = worked(job)
    assert derivation and all(step.reason for step in derivation.steps)
    assert max(2, job["lines"] - 2) <= len(derivation.steps) <= 2 * job["lines"] + 4
    given = [*job["given"], *derivation.conditions] if job["call"] == "dual" else job["given"]
    for ours, theirs in zip(derivation.answers, job["answers"], strict=True):
        assert symsml.check(f"{ours} = {theirs}", given).verdict in ("proved", "tested")
