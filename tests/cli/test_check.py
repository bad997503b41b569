import json
import re
import shlex
import subprocess
import sys

import pytest

from symsml.cli import main

WRONG = "Text\n\n$$\n(a+b)^2 = (a+b)(a+b) \\\\\n  = a^2 + ab\n  + b^2\n$$\n"
RIGHT = WRONG.replace("ab", "2ab")


@pytest.fixture
def run(check):
    return lambda *arguments, text=None: check(*arguments, files=None if text is None else {"notes.md": text})


def test_a_failure_reads_like_a_compiler_message(run):
    status, out, _ = run("notes.md", text=WRONG)
    lines = out.splitlines()
    assert status == 1
    assert lines[0].startswith("notes.md:5:3: refuted")
    assert lines[3:5] == ["    5 |   = a^2 + ab", "      |   ^~~~~~~~~~"]
    assert "read as:" in out
    assert "counterexample:" in out
    assert (
        lines[-1] == "2 steps: 1 proved, 0 tested, 0 assumed, 0 conditional, 0 suspect, 1 refuted, 0 unknown, 0 unread"
    )


def test_a_correct_file_prints_only_the_counts(run):
    status, out, _ = run("notes.md", text=RIGHT)
    assert (status, out.count("\n")) == (0, 1)
    assert run("notes.md", "--all")[1].count(": proved:") == 2


def test_json(run):
    report = json.loads(run("--format", "json", "notes.md", text=WRONG)[1])
    assert (report["version"], report["summary"]) == (1, {"proved": 1, "refuted": 1})
    expected = {"path": "notes.md", "cell": None, "line": 5, "column": 3, "start_line": 4, "end_line": 6}
    expected |= {"display": True, "status": "refuted", "left": "(a+b)(a+b)", "relation": "=", "right": "a^2 + ab + b^2"}
    assert expected.items() <= report["steps"][1].items()


def test_strict(run):
    assert run("notes.md", text=r"$$a = \oops{a + 1}$$")[0] == 0
    status, out, _ = run("notes.md", "--strict")
    assert status == 1
    assert out.startswith("notes.md:1:7: unknown:")


def test_explain_names_where_the_context_came_from(run):
    _, out, _ = run("--explain", "notes.md:3", text="$$r = a - b$$\n\n$$2r = 2a - 2b$$")
    assert "given: r := a - b  (line 1)" in out
    assert out.splitlines()[-1].startswith("1 step: 1 proved")
    assert run("--explain", "notes.md:2")[2] == "notes.md:2: note: no step was found on this line\n"


def test_a_condition_is_told_once(run):
    text = r"$$\mathrm{Var}(U + V) = \mathrm{Var}(U) + \mathrm{Var}(V)$$"
    for form in ("text", "concise"):
        assert run("--format", form, "notes.md", text=text)[1].count("are independent") == 1


def test_an_unreadable_file_does_not_stop_the_others(run):
    status, out, err = run("absent.md", "notes.md", text=RIGHT)
    assert status == 2
    assert err.startswith("absent.md: error:")
    assert "2 proved" in out


@pytest.mark.parametrize(
    "text", [WRONG, "\\section{A}\\[1 + 1 = 3\\]", '{"cells": [{"cell_type": "markdown", "source": "$$1=2$$"}]}']
)
def test_standard_input(text):
    done = subprocess.run([sys.executable, "-m", "symsml", "check", "-"], input=text, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stdout.startswith("<stdin>:")


@pytest.mark.parametrize(
    ("arguments", "status", "start"),
    [
        (["--claim", "|x| = x", "--given", "x > 0"], 0, "proved"),
        (["--claim", "$|x| = x$"], 1, "refuted"),
        (["--claim", "|x| = x"], 1, "refuted"),
        (["--claim", "x = (1"], 2, ""),
        (["notes.md", "--given", "x >"], 2, ""),
    ],
)
def test_claims_and_givens(run, arguments, status, start):
    found, out, err = run(*arguments, text=RIGHT)
    assert (found, out.partition(":")[0], err.startswith("symsml: error:")) == (status, start, status == 2)


def test_a_claim_is_settled_by_the_option_that_it_shows(run):
    option = run("--claim", "AB = BA", text=RIGHT)[1].partition("to settle it:")[2]
    assert run("--claim", "AB = BA", *shlex.split(option))[1].startswith("proved")


def test_a_concise_line_says_what_its_values_are(run):
    out = run("--format", "concise", "notes.md", text=r"$$\sqrt{x^2} = x$$")[1]
    assert out.endswith("it holds if x is not negative; counterexample: x = -1\n")


@pytest.mark.parametrize("command", ["check", "derive"])
def test_the_examples_in_the_help_run(command, run, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    examples = re.findall(r"^  symsml (.*--(?:claim|expression|minimize) .*)", capsys.readouterr().out, re.MULTILINE)
    assert examples
    assert [main(shlex.split(example)) for example in examples] == [0] * len(examples)


@pytest.mark.parametrize("arguments", [[], ["check"], ["check", "a.md", "--claim", "1=1"], ["check", "--explain", "a"]])
def test_wrong_calls(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)


def test_control_characters_do_not_reach_the_terminal(run):
    _, out, err = run("notes.md", "\x1b[2J.md", text="\x1b[2J\u202e $$1 + 1 = 3$$")
    assert "1 refuted" in out
    assert not {"\x1b", "\u202e"} & set(out + err)


def test_ctrl_c_ends_quietly(run, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("symsml.workspace.checks.proofread", interrupt)
    assert run("notes.md", text=RIGHT) == (130, "", "")


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "symsml", "check", "-"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert process.communicate(WRONG.encode())[1] == b""
    assert process.returncode == 141


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.startswith("symsml 0.")
