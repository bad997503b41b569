from pathlib import Path

import pytest

from symsml.cli import main
from symsml.topics import TOPICS

HANDBOOK = Path(__file__).parents[2] / "docs" / "handbook"


@pytest.mark.parametrize("topic", TOPICS)
def test_the_handbook_is_up_to_date(topic, capsys):
    assert main(["derive", topic, "--format", "markdown"]) == 0
    advice = f"run: symsml derive {topic} --format markdown > docs/handbook/{topic}.md"
    assert capsys.readouterr().out == (HANDBOOK / f"{topic}.md").read_text(encoding="utf-8"), advice


@pytest.mark.parametrize("topic", TOPICS)
def test_a_page_is_proved_again_from_its_text_alone(topic):
    assert main(["check", "--strict", str(HANDBOOK / f"{topic}.md")]) == 0


def test_without_a_topic_they_are_listed(capsys):
    assert main(["derive"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(TOPICS)


def test_the_text_shows_both_boundaries_and_the_rounded_form(capsys):
    assert main(["derive", "discriminant"]) == 0
    text = capsys.readouterr().out
    assert "g₁ = g₂ ⇔ x₂ = 2" in text and "≈ 0.1875 x₁² - 1.125 x₁ + 3.514" in text and "\\" not in text


def test_latex_output_has_the_steps(capsys):
    assert main(["derive", "ridge", "--format", "latex"]) == 0
    assert r"&\iff w = (X^\top X + \lambda I)^{-1} X^\top y" in capsys.readouterr().out
