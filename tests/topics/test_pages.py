import symsml
from symsml.cli import main
from symsml.topics import TOPICS
from symsml.topics.pages import page
from symsml.topics.sections import Section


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


def test_a_typeset_page_gathers_several_answers():
    gaussian = symsml.complete_square("-(v - 3)^2", wrt="v")
    for style in ("latex", "markdown"):
        assert "So $A = 2$ and $m = 3$." in page("Title", [Section("Part", [gaussian])], style)
