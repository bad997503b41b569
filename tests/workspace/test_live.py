"""A document that is checked as it is edited shows, at every stage, only what a fresh check would."""

import os
import pickle
import subprocess
import sys

import pytest

import symsml
from symsml.proofreading.judging import judge
from symsml.syntax.parser import parse
from symsml.workspace.live import LiveDocument, Session, Stage, Stale

NAME = "<notes>.md"
FILLER = "".join(f"$${k} + 1 = {k + 1}$$\n\n" for k in range(100, 140))
NOTES = rf"""Let $s := (x + 1)^2$. Then

$$s = (x + 1)(x + 1) = x^2 + 2x + 1$$

{FILLER}So

$$2s = 2x^2 + 4x + 2$$

$$(a + b)^2 = a^2 + ab + ba + b^2 = a^2 + 2ab + b^2$$
"""


class InProcess:
    """A pool that judges here, and keeps what it was asked."""

    def __init__(self):
        self.asked = []

    def run(self, items, on_failure, is_stale):
        for index, item in enumerate(items):
            if not is_stale():
                self.asked.append(item)
                yield index, judge(item)


def checked(document, text, pool=None, is_stale=lambda: False):
    shown = []
    document.check({NAME: text}, Session(pool or InProcess(), is_stale, shown.append))
    return shown


def verdicts(snapshot):
    return {number: (each.judgement.status, each.judgement.code) for number, each in snapshot.findings.items()}


@pytest.fixture
def document(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("symsml.workspace.live._SHOW_SECONDS", 0)
    live = LiveDocument(NAME)
    checked(live, NOTES)
    return live


@pytest.mark.parametrize(
    "edits",
    [
        [("= 121", "= 122")],
        [("ab + ba", "3ab + 5ba + 7")],
        [("x^2 + 2x + 1$$", "x^2 + 3x + 1$$"), ("4x + 2", "6x + 2")],
        [("So\n", "So\n\n$$3s = 3(x + 1)^2$$\n")],
    ],
    ids=["a slip", "a wrong middle", "a step that follows from a far slip", "a new step"],
)
def test_the_edited_step_comes_first_and_no_verdict_is_taken_back(document, edits):
    text = NOTES
    for old, new in edits:
        text = text.replace(old, new)
        first, *_, last = shown = checked(document, text)
        assert (first.stage, last.stage) == (Stage.EDITED, Stage.COMPLETE)
        assert any(new[-6:] in text[each.step.start : each.step.end + 3] for each in first.findings.values())
        assert all(verdicts(each).items() <= verdicts(last).items() for each in shown)
    fresh = symsml.proofread_text(text).steps
    assert [verdict for _, verdict in sorted(verdicts(last).items())] == [(step.status, step.code) for step in fresh]


def test_a_first_check_shows_steps_as_they_are_settled(document):
    text = NOTES.replace("ab + ba", "3ab + 5ba + 7").replace("x^2 + 2x + 1$$", "x^2 + 3x + 1$$")
    *partial, last = checked(LiveDocument(NAME), text)
    assert any(0 < len(each.findings) < len(last.findings) for each in partial)
    assert all(verdicts(each).items() <= verdicts(last).items() for each in partial)


def test_stale_work_stops_and_what_it_found_is_kept(document):
    text, pool = NOTES.replace(" + 1 = 1", " + 11 - 10 = 1"), InProcess()
    with pytest.raises(Stale):
        checked(document, text, pool, lambda: len(pool.asked) == 3)
    assert len(pool.asked) == 3
    assert not document.is_checked_with({NAME: text})
    checked(document, text, pool)
    assert len(pool.asked) == len(set(pool.asked)) == 40


def test_a_tree_has_the_right_hash_in_another_process():
    program = "import pickle, sys; from symsml.syntax.parser import parse; "
    program += "assert parse('x + y') in pickle.load(sys.stdin.buffer)"
    environment = {**os.environ, "PYTHONHASHSEED": "1"}
    subprocess.run([sys.executable, "-c", program], input=pickle.dumps({parse("x + y")}), env=environment, check=True)
