"""A fix edits the author's own source, and the edited text then checks."""

import json

import pytest

from symsml.reports.attention import Attention
from symsml.reports.json_report import report_json
from symsml.reports.text_report import report_text
from tests.proofreading.test_context import report, statuses


def steps(text):
    return json.loads(report_json(report(text), Attention()))["steps"]


def fixed(text):
    """The text with the first fix of its last step, applied by the lines and columns of the JSON report."""
    starts = [0, *(place + 1 for place, character in enumerate(text) if character == "\n")]
    for edit in sorted(steps(text)[-1]["fixes"][0]["edits"], key=lambda each: (-each["line"], -each["column"])):
        start, end = starts[edit["line"] - 1] + edit["column"], starts[edit["end_line"] - 1] + edit["end_column"]
        text = text[: start - 1] + edit["text"] + text[end - 1 :]
    return text


@pytest.mark.parametrize(
    ("text", "slip", "meant"),
    [
        ("$$y = (a + b)^2 = a^2 # 2ab + b^2$$", "-", "+"),
        ("$$y = (a + b)^2\n = a^2 + #ab + b^2$$", "3", "2"),
        (
            r"$\newcommand{\sq}[1]{#1^2}$".replace("#", "@") + "\n\n" + r"$$y = \sq{(a + b)} = \sq{a} # 2ab + \sq{b}$$",
            "-",
            "+",
        ),
        (r"$$L = \sum_{#=1}^N (t_j - y_j)^2$$", "i", "j"),
    ],
)
def test_a_repair_changes_only_the_slip(text, slip, meant):
    wrong, right = (text.replace("#", each).replace("@", "#") for each in (slip, meant))
    assert fixed(wrong) == right


@pytest.mark.parametrize(
    "text",
    [
        "# Notes\n\nWe get\n\n$$y = \\nabla_x x^\\top A x = 2 A x$$",
        "$$y = E[Z X] = Z E[X]$$",
        "# Notes\n$$y = c + a^2 b = c + r^3$$",
    ],
)
def test_the_suggested_given_settles_the_step(text):
    assert statuses(text)[-1] in ("conditional", "unknown")
    assert statuses(fixed(text))[-1] == "proved"


def test_a_step_names_what_it_rests_on_and_what_was_inferred():
    last = steps("$$r = a - b$$\n\n$$y = r \\, u^\\top v = (a - b) \\, v^\\top u$$")[-1]
    assert (last["code"], [place["line"] for place in last["rests_on"]]) == ("proved", [1])
    assert {each["rule"] for each in last["assumptions"]} >= {"shape-from-use"}


def test_the_summary_names_what_costs_the_most_steps():
    formulas = [
        r"\foo{a + b} = 2a",
        r"\foo{a - b} = 3b",
        r"s = u^\top A v = v^\top A u",
        r"t = x^\top A w = w^\top A x",
    ]
    text = "\n\n".join(f"$${formula}$$" for formula in formulas)
    *_, commands, givens, _ = report_text(report(text), Attention()).splitlines()
    assert commands.startswith("unknown commands: \\foo (2 steps)")
    assert givens.startswith("2 steps may be settled by: symsml: given A")


def test_a_section_that_ends_later_still_gives_its_steps_their_facts():
    text = "# One\n\nAssume $$r^2 = a + b$$\n\nThen $$s = r^2 - a = b$$\n\n$$t = 2 s = 2 b$$\n\n"
    text += "# Two\n\n$$t = r^2 - a = b$$"
    assert [status == "proved" for status in statuses(text)[2::2]] == [True, True, False]


def test_rounded_entries_of_an_array_are_not_refuted():
    text = r"$$y = 0.5699 \begin{bmatrix} 1.1930 & 0.0370 \end{bmatrix} = \begin{bmatrix} # & 0.0211 \end{bmatrix}$$"
    assert statuses(text.replace("#", "0.6798"))[-1] == "conditional"
    assert statuses(text.replace("#", "0.7698"))[-1] == "refuted"


def test_a_failed_identity_is_not_offered_as_a_given():
    last = steps("Dropping small terms, $$y = (c + d)^3 = c^3 + d^3$$")[-1]
    assert (last["code"], last["fixes"]) == ("fails-as-read", [])


def test_a_step_inside_a_bracket_that_is_never_closed_is_reported():
    assert statuses("$$(a + b = c$$") == ["unread"]
    assert statuses("$$P(a + b = c)$$") == []
