"""Hostile input costs one formula or one file. Without the limits, each of these would hang or exhaust memory."""

import ctypes
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from symsml.formats import sources
from symsml.proofreading import run as proofreading
from symsml.proofreading.judging import judge
from symsml.workers import processes

GOOD = "\n\n$$(u+v)^2 = u^2 + 2uv + v^2$$\n"
DOUBLING = r"\def\a{}" + "".join(rf"\def\{chr(98 + i)}{{\{chr(97 + i)}\{chr(97 + i)}}}" for i in range(25))
CHAINED = "$$a_{0} := x + 1$$" + "".join(f"$$a_{{{i + 1}}} := a_{{{i}}} a_{{{i}}} + a_{{{i}}}$$\n" for i in range(40))
FORMULAS = {
    "a macro that calls itself": r"\def\a{x\a\a} $$\a = 1$$",
    "brackets": "$$" + "(" * 10_000 + "x" + ")" * 10_000 + " = x$$",
    "braces after stray closers": "$$" + "}" * 2000 + r"\boxed{" * 2000 + " = x$$",
    "a tower": "$$9^{9^{9^9}} = 9^{9^{9^9}} + 1$$",
    "a power": "$$(a+b+c+d+e)^{500} = a^{500} + b^{500} + c^{500} + d^{500} + e^{500}$$",
    "a sum": r"$$\sum_{i=1}^{10^{12}} \sin(i) = 3$$",
    "many factors": "$$" + "(x+1)" * 500 + " = x + x$$",
    "definitions that double": CHAINED + "$$a_{40} + 1 = 1 + a_{39}$$",
    "half a character": "$$\ud800 = 1$$",
}
FILES = {
    "options.tex": (r"\item[" * 3000, "tokens"),
    "binary.tex": ("\x89PNG\r\n\0\0", "not a text file"),
    "cut.ipynb": ('{"cells": [{"cell_type": "mark', "not a notebook"),
    "doubling.tex": (DOUBLING + r"\z " * 100, "tokens"),
    "unclosed.md": (r"\def\a{" * 2000, "tokens"),
    "dollars.md": ("$" * 200_000, "tokens"),
    "lines.md": ("\n" * 400_000, "tokens"),
    "formula.tex": (r"\[" + "x" * 100_000, "tokens"),
    "ticks.md": (" ".join("`" * length for length in range(1, 1000)) + " " * 100_000, "tokens"),
    "quotes.md": ("> ```\nlazy\n" * 5000, "tokens"),
    "nested.md": ("> - " * 1000, "nested"),
    "settings.md": ("---\nmath: " + "[a, " * 20_000 + "\n---\n", "tokens"),
    "includes.tex": (r"\input{words}" * 20, "characters"),
}


@pytest.mark.parametrize("text", FORMULAS.values(), ids=FORMULAS)
def test_a_hostile_formula_leaves_the_next_step_checked(check, text):
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": text + GOOD}]})
    out = check("--format", "json", "--jobs", "1", "a.ipynb", files={"a.ipynb": notebook})[1]
    *_, hostile, good = json.loads(out)["steps"]
    assert (hostile["status"] != "proved", good["status"]) == (True, "proved")
    assert "bug in symsml" not in out


@pytest.mark.parametrize("name", FILES)
def test_a_hostile_file_leaves_the_next_file_checked(check, monkeypatch, name):
    monkeypatch.setattr(sources, "MAX_TOKENS", 300_000)
    monkeypatch.setattr(sources, "MAX_CHARACTERS", 1_000_000)
    text, reason = FILES[name]
    status, out, err = check(name, "good.md", files={name: text, "good.md": GOOD, "words.tex": "word " * 20_000})
    assert (status, err.count("\n")) == (2, 1)
    assert err.startswith(f"{name}: error:")
    assert reason in err
    assert out.startswith("1 step: 1 proved")


def test_the_search_for_a_repair_of_a_long_claim_ends(check):
    assert check("--claim", "(x+1)" * 390 + " = x + x")[1].startswith("refuted")


def judge_with_a_bug(question):
    return 1 / 0 if question.texts[1] == "2" else judge(question)


def judge_with_a_crash(question):
    return ctypes.memset(0, 0, 1) if question.texts[1] == "2" else judge(question)


@pytest.mark.skipif(os.name != "posix", reason="Windows turns this crash into an exception")
@pytest.mark.parametrize(("faulty", "words"), [(judge_with_a_bug, "a bug in symsml"), (judge_with_a_crash, "crashed")])
def test_a_fault_in_symsml_costs_one_step(check, monkeypatch, failures, faulty, words):
    monkeypatch.setattr(proofreading, "judge", faulty)
    out = check("--all", "--jobs", "1", "a.md", files={"a.md": "$$1 + 1 = 2$$" + GOOD})[1]
    assert words in out
    assert words in failures.pop()
    assert "2 steps: 1 proved" in out


def steps(count):
    return "".join(f"$$(a + {k}b)^4 = (a + {k}b)^3 (a + {k}b)$$\n\n" for k in range(2, count + 2))


def test_processes_change_no_report(check, monkeypatch):
    alone = check("--all", "--jobs", "1", "a.md", files={"a.md": steps(20) + "$$1 + 1 = 3$$"})
    for starter in (processes.Forks, processes.Programs):
        monkeypatch.setattr(starter, "worth", 1e-9)
    assert check("--all", "--jobs", "2", "a.md") == alone


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal and signals")
@pytest.mark.parametrize(("send", "name", "status"), [("killpg", "SIGINT", 130), ("kill", "SIGTERM", -15)])
def test_workers_show_progress_and_end_with_the_command(tmp_path, send, name, status):
    (tmp_path / "a.md").write_text(steps(600))
    terminal, side = os.openpty()
    with subprocess.Popen(
        [
            sys.executable,
            "-c",
            "from symsml.cli import main; exit(main())",
            "check",
            "--jobs",
            "2",
            tmp_path,
        ],
        stdout=subprocess.PIPE,
        stderr=side,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(side)
        shown = b""
        while b"\r20 of 600 steps" not in shown:
            shown += os.read(terminal, 1000) or pytest.fail(shown.decode())
        getattr(os, send)(process.pid, getattr(signal, name))
        assert process.communicate()[0] == b""
    assert process.returncode == status
    # The workers hold the terminal too, so it ends only once they all have.
    with suppress(OSError):  # How Linux tells that a terminal has no writer left.
        while more := os.read(terminal, 1000):
            shown += more
    assert b"Traceback" not in shown
    os.close(terminal)
