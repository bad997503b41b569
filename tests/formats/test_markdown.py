import pytest

from symsml.formats.elements import EXERCISE, ITEM, BlockEdge, Boundary, Directive, Formula, Prose
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import Source
from symsml.formats.tokens import render


def read(text):
    return read_markdown(Source("notes.md", text), Macros())


def formulas(text):
    return [(render(e.tokens).strip() or e.problem, e.display) for e in read(text) if isinstance(e, Formula)]


@pytest.mark.parametrize(
    "text",
    [
        "$$a = b$$",
        "Words\n$$\na = b\n$$\nmore words",
        r"\[ a = b \]",
        r"\\[ a = b \\]",
        "```math\na = b\n```",
        "```{math}\n:label: first\n\na = b\n```",
        ":::{math}\na = b\n:::",
        "````{note}\n$$a = b$$\n````",
        "::: {.callout-note}\n$$a = b$$ {#eq-first}\n:::",
        "> $$\n> a =\n> b\n> $$",
        "- item\n\n    $$a = b$$",
        "---\ntitle: $x = y$\n---\n$$a = b$$",
    ],
)
def test_displays(text):
    assert formulas(text) == [("a = b", True)]


@pytest.mark.parametrize(
    "text",
    ["so $a = b$.", "so $ a = b $.", r"so \(a = b\).", "so $`a = b`$.", "so {math}`a = b`.", "so $$a = b$$ holds"],
)
def test_inline_formulas(text):
    assert formulas(text) == [("a = b", False)]


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5, or $6 = a bargain.",
        "Between $5-$10.",
        "Between 5$ and 10$.",
        r"Escaped \$a = b\$.",
        "Set $HOME and $PATH.",
        "Type `$a = b$` or ``$$a ` = b$$``.",
        "```python\n$$a = b$$\n```",
        "```{r}\nd$a = d$b\n```",
        "~~~\n```\n$$a = b$$\n~~~",
        "1. ```\n   $$a = b$$\n   ```",
        "Code:\n\n    $a = $b;\n    $$a = b$$\n",
        "<!-- $$a = b$$ -->",
        "<pre>$$a = b$$</pre>",
        r"\def@ is no definition",
        "One $a\n\nand b$ two",
    ],
)
def test_code_comments_and_prices_are_not_mathematics(text):
    assert formulas(text) == []


def test_a_price_does_not_hide_the_formula_after_it():
    assert formulas("For $5 we get $a = b$.") == [("a = b", False)]


def test_lines_of_a_formula_are_not_markdown():
    assert formulas("Text\n$$\na\n=\nb\n- c\n$$") == [("a = b - c", True)]


@pytest.mark.parametrize("opener", ["$$", r"\begin{align}"])
def test_an_unclosed_display_costs_only_itself(opener):
    found = formulas(f"{opener} a = b\n\nThen we have\n\n$$c = d$$\n\n\\begin{{align}}e\\end{{align}}")
    assert found[:2] == [(f"{opener} is never closed", True), ("c = d", True)]
    assert len(found) == 3


@pytest.mark.parametrize(
    "definition",
    ["$\\newcommand{\\w}{u}$\n", "\\newcommand{\\w}{u}\n", "---\nheader-includes:\n - \\def\\w{u}\n---\n"],
)
def test_macros(definition):
    assert formulas(definition + r"$$\w = 1$$")[-1] == ("u = 1", True)


def test_structure_is_kept_in_order():
    elements = read("## Loss\n\nExercise 2\n\n1. Let $x$ be <!-- symsml: given x > 0 -->")
    elements = [element for element in elements if not isinstance(element, BlockEdge)]
    assert [type(e) for e in elements] == [Boundary, Prose, Boundary, Prose, Boundary, Prose, Formula, Prose, Directive]
    assert [e.level for e in elements if isinstance(e, Boundary)] == [2, EXERCISE, ITEM]
    assert (elements[-1].command, render(elements[-1].argument)) == ("given", "x > 0")
