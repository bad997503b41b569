"""Derivatives as documents write them. Each true step is proved, and its slip raises an alarm."""

import pytest

from tests.proofreading.test_context import ALARMS, statuses

COLUMN = r"\begin{bmatrix} # u_0 + 7 u_1 \\ 7 u_0 \end{bmatrix}"
COST = "$$g(u_0, u_1) = 5 u_0^2 + 7 u_0 u_1$$ "
CASES = {
    "a parameter numbered 0": (COST + r"$$\frac{\partial g}{\partial u_0} = # u_0 + 7 u_1$$", "10", "5"),
    "a gradient by all parameters": (COST + rf"$$\nabla g(u_0, u_1) = {COLUMN}$$", "10", "5"),
    "a gradient by their vector": (COST + rf"$$\nabla_u g(u) = {COLUMN}$$", "10", "5"),
    "a gradient as a row": (r"$$g(a, b) = a^2 b$$ $$\nabla g = \begin{bmatrix} #ab & a^2 \end{bmatrix}$$", "2", "3"),
    "a Hessian": (r"$$g(a, b) = a^2 b$$ $$\nabla^2 g = \begin{bmatrix} 2b & 2a \\ #a & 0 \end{bmatrix}$$", "2", "4"),
    "at an estimate": (
        r"$$C(a) = (t - a z)^2$$ $$\frac{\partial C(\hat{a})}{\partial a} = -2 z (t # \hat{a} z)$$",
        "-",
        "+",
    ),
    "a function as a value": (r"$$s(w) = e^{2w}$$ $$y = \log s + s^2 = 2w + e^{#w}$$", "4", "2"),
    "conditions that are written out": (
        r"$$h(c, b) = \sum_{j=1}^m (t_j - c - b u_j)^2$$"
        "\n\nSo we require\n\n"
        r"$$\frac{\partial h}{\partial c} = 0$$"
        "\n\nWritten out, this condition is\n\n"
        r"$$# c + b \sum_{j=1}^m u_j = \sum_{j=1}^m t_j$$",
        "m",
        "",
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), CASES.values(), ids=CASES)
def test_the_step_is_proved_and_its_slip_is_caught(text, right, wrong):
    assert statuses(text.replace("#", right))[-1] == "proved"
    assert statuses(text.replace("#", wrong))[-1] in ALARMS


@pytest.mark.parametrize(
    "text",
    [
        r"$$\frac{\partial (t - a z)^2}{\partial a} = #2 z (t - \hat{a} z) = 0$$",
        r"$$\frac{\partial (t - a_0 - a_1 z)^2}{\partial a_0} = #2 (t - c_0 - c_1 z) = 0$$",
    ],
)
def test_a_condition_names_its_own_point(text):
    assert statuses(text.replace("#", "-"))[0] == "proved"
    assert statuses(text.replace("#", ""))[0] in ALARMS
    assert statuses(text.replace("#", "-").replace(" = 0", ""))[0] != "proved"


def test_another_letter_is_no_point():
    assert statuses(r"$$\frac{\partial (t - a z)^2}{\partial a} = -2 z (t - c z) = 0$$")[0] != "proved"


def test_a_factor_may_be_dropped_from_a_condition():
    assert statuses(r"$$\frac{\partial (t - a z)^2}{\partial a} = z (t - a z) = 0$$")[0] not in ALARMS


def test_a_value_at_one_point_is_no_definition():
    assert statuses(r"$$g(u_0) = 5 u_0^2$$ $$y = g(3) = 45$$")[-1] != "proved"
