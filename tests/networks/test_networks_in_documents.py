"""Backpropagation in documents, which define little."""

import json

import pytest

from symsml.cli import main

STEPS = [
    r"$$\frac{\partial L}{\partial w} = \frac{\partial L}{\partial z} \frac{\partial z}{\partial w}$$",
    r"$$\frac{\partial E}{\partial v_{ji}} = \frac{\partial E}{\partial s_j} \frac{\partial s_j}{\partial v_{ji}}$$",
    r"Let $h_t = \tanh(m h_{t-1} + p_t)$. Then $$\frac{\partial h_t}{\partial h_{t-1}} = m (1 - h_t^2)$$",
    r"Let $a_j = \sum_i w_{ji} z_i$ and $\delta_j := \frac{\partial E}{\partial a_j}$. Then"
    r" $$\frac{\partial E}{\partial w_{ji}} = \delta_j z_i$$",
    r"$$d(uv) = u \, dv + v \, du$$",
]


@pytest.mark.parametrize("text", STEPS)
def test_the_last_step_is_proved(text, tmp_path, capsys):
    path = tmp_path / "notes.md"
    path.write_text(text)
    main(["check", "--jobs", "1", "--format", "json", str(path)])
    assert json.loads(capsys.readouterr().out)["steps"][-1]["status"] == "proved"
