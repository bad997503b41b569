"""Which lines of Markdown are typeset, and the blocks, labels and paragraphs that they form."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from symsml.formats.elements import ITEM, BlockEdge, Boundary, Formula, Label, Notice, Prose
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import Source, TooLarge
from symsml.formats.tokens import render


def read(text, kind=object, path="notes.md"):
    return [element for element in read_markdown(Source(path, text), Macros()) if isinstance(element, kind)]


def formulas(text, path="notes.md"):
    return [render(formula.tokens).strip() or formula.problem for formula in read(text, Formula, path)]


def outline(text):
    """Formulas, `#labels`, and blocks as `kind(` and `)`."""
    parts = []
    for element in read(text):
        match element:
            case BlockEdge(kind, opens):
                parts.append(f"{kind}(" if opens else ")")
            case Label(name):
                parts.append(f"#{name}")
            case Formula():
                parts.append(render(element.tokens).strip())
    return " ".join(parts)


def paragraphs(text):
    joined = "".join(e.text if isinstance(e, Prose) else "$" for e in read(text, Prose | Formula))
    return joined.split("\n\n")


@pytest.mark.parametrize(
    "text",
    [
        "- item\n\n  > $$\n  > a =\n  > b\n  > $$",
        "> ```math\n> a = b\n> ```",
        "> > $$a\n> > = b$$",
        "!!! note\n\n    $$a = b$$",
        "!!! note\n    Words\n\n\n\n    $$a = b$$",
        '??? done "Soln. 2"\n\t???+ question "(c)"\n\n\t\t$$a = b$$',
        '=== "Tab"\n\n    $$a = b$$',
        "a.  item\n\n    $$a = b$$",
        "(iv) item\n\n    $$a = b$$",
        "  1. one\n\t2. two\n\t$$a = b$$",
        "#.  item\n\n    $$a = b$$",
        "Term\n:   meaning\n\n    $$a = b$$",
        "[^1]: Note\n\n    $$a = b$$",
        "```{proof}\n$$a = b$$\n```",
        "```{block2, type='tip'}\n$$a = b$$\n```",
        "```{=latex}\n% $$c = d$$\n\\[a = b\\]\n```",
        "```{math} a = b\n```",
        "```{math}\n---\nlabel: a\n---\na = b\n```",
        "```math\n$$a = b$$\n```",
        "```python\ns = '''\n    ```\n'''\n```\n\n$$a = b$$",
        "- item\n\n  ```{r}\nd$x = d$y\n```\n\n$$a = b$$",
        "- ```\n  code\n\n$$a = b$$\n\n```r\nd$x = d$y\n```",
        "````{note}\n```\n$$c = d$$\n```\n$$a = b$$\n````",
        "<div>\n\n    $$a = b$$\n\n</div>",
        '<script type="math/tex; mode=display">a = b</script>',
        "\\begin{math}a = b\\end{math}",
        "{% math %}a = b{% endmath %}",
        "{{< math >}}$a = b${{< /math >}}",
        "+++\n$a = b$\n\n+++",
        "<d-math block>a = b</d-math>",
        "{% katex display %}a = b{% endkatex %}",
        "{{< katex >}}\n$$a = b$$\n{{< /katex >}}",
        "A stray ` tick\n```\ncode `\n```\n$a = b$",
        "100%% of\n\n$a = b$ and 5%%",
        '<img alt="$c = d$"> [link](a$c=d$) $a = b$',
        "| $5 | x |\n|---|---|\n| $a = b$ | y |",
    ],
)
def test_what_is_typeset_is_found(text):
    assert (formulas(text), read(text, Notice)) == (["a = b"], [])


@pytest.mark.parametrize(
    "text",
    [
        "# T\n    $$a = b$$",
        "Text\n  \n    $$a = b$$",
        "- item\n\n      $$a = b$$",
        "!!! note\n\n        $$a = b$$",
        ">     $$a = b$$",
        "Text\n\n    Words\n    $$a = b$$",
        "```{mine}\nSo $a = b$.\n```",
        "```{maxima}\n$$a = b$$\n```",
        "```python\ncode\n\n$$a = b$$",
    ],
)
def test_a_display_that_is_taken_for_code_gets_a_notice(text):
    (notice,) = read(text, Notice)
    assert (formulas(text), "not checked" in notice.message) == ([], True)


@pytest.mark.parametrize(
    "text",
    [
        "%%\n$$a = b$$\n\n$$a = b$$\n%%",
        "Words %% $a = b$ %% words",
        "% $a = b$",
        "```{theorem, echo=FALSE}\n$a = b$\n```",
        "```{r}\n# So $a = b$.\n```",
        "{/* $a = b$ */}",
        "::: {.hidden}\n$$a = b$$\n:::",
        "::: {.content-hidden}\n::: inner\n:::\n$$a = b$$\n:::",
        '<div style="display: none">$a = b$</div>',
        "```{code-block} latex\n$$a = b$$\n```",
        ":::{code} latex\n$$a = b$$\n:::",
        "\\begin{comment}\n$$a = b$$\n\\end{comment}",
        '+++\ntitle = "$a = b$"\n+++',
    ],
)
def test_what_is_not_typeset_is_passed_over(text):
    assert read(text, Formula | Notice) == []


def test_code_is_what_commonmark_takes_for_code():
    draw, commonmark = random.Random(0), MarkdownIt("commonmark")
    for _ in range(1500):
        lines = []
        for number in range(6):
            margin = "".join(draw.choices(["> ", "- ", "1. ", "  ", "    ", "\t"], k=draw.randrange(3)))
            lines.append(draw.choice([f"{margin}$x_{number}$"] * 3 + ["", "", f"{margin}# Title", f"{margin}---"]))
        text = "\n".join(lines)
        typeset = " ".join(token.content for token in commonmark.parse(text) if token.type == "inline")
        assert formulas(text) == re.findall(r"x_\d", typeset), text


def test_a_hidden_block_defines_macros_and_ends():
    assert formulas("::: {.hidden}\n$\\def\\w{u} c = d$\n:::\n$\\w = 1$") == ["u = 1"]
    assert formulas('::: {.content-hidden when-format="pdf"}\n$a = b$\n:::') == ["a = b"]


def test_mdx_has_components_and_no_indented_code():
    text = "export const price = '$c = d$'\n\n<Tabs>\n\n    $$a = b$$\n\n</Tabs>"
    assert formulas(text, "post.mdx") == ["a = b"]
    assert formulas(text, "post.md") == ["c = d"]


def test_the_lines_of_a_formula_do_not_end_its_container():
    assert outline("!!! proof\n    $$\na\n- b\n    $$\n\n    $$c$$\n\n$$d$$") == "proof( a - b c ) d"


def test_blank_lines_part_the_equations_of_a_directive_but_not_of_an_environment():
    assert formulas("```{math}\na = b\n\nc = d\n```") == ["a = b", "c = d"]
    assert len(formulas("```{math}\n\\begin{split}a &= b\\\\\n\n&= d\\end{split}\n```")) == 1


def test_a_row_that_starts_with_a_word_is_no_new_paragraph():
    (formula,) = read("$$\na = b\n\nLoss = c\n$$", Formula)
    assert render(formula.tokens).endswith("Loss = c")


def test_a_formula_is_not_mixed_with_the_cells_beside_it():
    (problem,) = formulas("+------+---+\n| $$a  | x |\n| =b$$ | y |\n+------+---+")
    assert "several lines of a table" in problem


def test_a_macro_may_open_a_display():
    text = "\\newcommand{\\be}{\\begin{equation}}\n\\newcommand{\\ee}{\\end{equation}}\n\n\\be a = b \\ee and $c$"
    assert [formula.replace(" ", "") for formula in formulas(text)] == [r"\begin{equation}a=b\end{equation}", "c"]


@pytest.mark.parametrize(
    ("text", "path", "display"),
    [
        ("1. $$a$$ holds", "a.md", False),
        ("1. $$a$$", "a.md", True),
        ("so $$a\n= b$$ holds", "a.md", True),
        ("so $$a$$ holds", "a.qmd", True),
    ],
)
def test_only_kramdown_has_double_dollars_inline(text, path, display):
    assert [formula.display for formula in read(text, Formula, path)] == [display]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```{theorem, main, name='A {b}'}\n$a$\n```\n$b$", "theorem( #thm:main a ) b"),
        ("```{hypothesis}\n$a$\n```", "assumption( a )"),
        ('::: {.lemma #key name="Key"}\n$a$\n:::\n$b$', "theorem( #lem:key a ) b"),
        ("::: {#thm-line}\n## Line\n$a$\n:::\n::: proof\n$b$\n:::", "theorem( #thm-line a ) proof( b )"),
        ("::: {#def-x}\n::: {.column}\n$a$\n:::\n$b$\n:::", "definition( #def-x a b )"),
        ("::: {#fig-line}\n$a$\n:::", "a"),
        ("````{prf:theorem} Title\n:label: t\n$a$\n```{prf:proof}\n$b$\n```\n````", "theorem( #t a proof( b ) )"),
        (":::{admonition} Proof\n:class: dropdown\n$a$\n:::", "proof( a )"),
        (":::note\n$a$\n:::", "remark( a )"),
        ('!!! note "Lemma 2"\n    $a$\n\n$b$', "theorem( a ) b"),
        ('!!! note "Theorem provers"\n    $a$', "remark( a )"),
        ("\\begin{theorem}[Name]\\label{t}\n$a$\n\n$b$\\end{theorem} $c$", "theorem( #t a b ) c"),
        ('<details class="proof"><summary>Proof</summary>\n\n**Proof.** $a$\n</details>\n$b$', "proof( a ) b"),
        ("<Theorem>\n$a$\n</Theorem>", "theorem( a )"),
        ("**Theorem 2.** $a$\n\n$b$\n\nProof: $c$\n\n# Next\n$d$", "theorem( a b ) proof( c ) d"),
        ("**Lemma (Key (new)):** $a$\n*Proof of Lemma 2.1.* $b$", "theorem( a ) proof( b )"),
        ("Assumption\n$a$\n\nDefinition A.1: $b$", "assumption( a ) definition( b )"),
        ("**Theorem** If $a$", "theorem( a )"),
        ("> **Theorem.** $a$\n\n$b$", "theorem( a ) b"),
        ("Theorem 1. $a$\n\n::: proof\n$b$\n:::\n$c$", "theorem( a ) proof( b ) c"),
        ("Proof. $a$\n\n!!! tip\n    $b$\n\n$c$", "proof( a remark( b ) c )"),
        ("### Proof\n$a$\n### Definition and uses\n$b$", "proof( a ) b"),
        ("> [!lemma] Name\n> $a$\n\n$b$", "theorem( a ) b"),
        ("```{solution-start} e\n```\n$a$\n```{solution-end}\n```\n$b$", "proof( a ) b"),
        ("(target)=\n$a$", "#target a"),
        ("::: proof\n$a$", "proof( a )"),
        ("Theorem 2.1 shows $a$", "a"),
        ("**Theorem 2** shows $a$", "a"),
        ("Theorem \\@ref(thm:a) shows $a$", "a"),
        ("This follows from\nTheorem 2. So $a$", "a"),
        ("Definitions differ: $a$", "a"),
    ],
)
def test_theorem_like_blocks(text, expected):
    assert outline(text) == expected


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("$$a$$ {#eq-r}", ("eq-r",)),
        ("$$\na\n$$ (first)", ("first",)),
        ("```{math}\n:label: first\na\n```", ("first",)),
        ("```{math}\n---\nlabel: first\n---\na\n```", ("first",)),
        ("$$a$$ (see below)", ()),
    ],
)
def test_labels_outside_a_formula(text, labels):
    assert [formula.labels for formula in read(text, Formula)] == [labels]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One\ntwo\n\nthree", ["One\ntwo", "three"]),
        ("$a$\n\n$b$ end\n\n$c$", ["$", "$end", "$"]),
        ("> One\n> two", ["One\ntwo"]),
        ("List\n- one\n- two", ["List", "one", "two"]),
        ("| a | $|b|$ |\n|---|---|\n| c | d |", ["a", "$", "c", "d"]),
        ("a | b", ["a | b"]),
        ("<table><tr><td>a</td><td>b</td></tr></table>", ["a", "b"]),
        ("See ![a [b] plot](x.png) here^[a note].", ["See", "a [b] plot", "here", "a note", "."]),
        ("Text\n[^1]: Note", ["Text", "Note"]),
        ("One <!-- no --> two", ["One  two"]),
        ("By @eq-r, {eq}`r`, \\@ref(eq:r) and \\eqref{r}", ["By @eq-r, {eq}`r`, \\@ref(eq:r) and \\eqref{r}"]),
    ],
)
def test_paragraphs_of_prose(text, expected):
    assert paragraphs(text) == expected


def test_items_and_headings_are_boundaries():
    text = "Title\n=====\nText\n2. one\n   (a) two\n   b. three\n- bullet\n\nsee\np. 5"
    assert [boundary.level for boundary in read(text, Boundary)] == [1, ITEM, ITEM + 1, ITEM + 1]


def test_the_name_of_a_theorem_is_no_section():
    text = "::: {#thm-a}\n## Name\n$a$\n\n## Part\n:::\n::: proof\nWords\n\n## Case\n:::\n# Proof\n## Step"
    assert [boundary.title for boundary in read(text, Boundary)] == ["Part", "Case", "Proof", "Step"]


@pytest.mark.parametrize("marker", ["> ", "- ", "a. ", ": "])
def test_deep_nesting_is_refused_and_not_dropped(marker):
    assert formulas(marker * 20 + "$a$") == ["a"]
    with pytest.raises(TooLarge, match="nested"):
        read(marker * 2000 + "$a$")


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        (r"$x\_1 + \hat{y}\_{ij} + x\_ix\_j + w^\*$", r"x_1 + \hat{y}_{ij} + x_ix_j + w^*"),
        (r"$\text{a\_b} + max\_depth + n\_samples$", r"\text{a\_b} + max\_depth + n\_samples"),
        (r"$$2 \\{ a \\} \\, b \\\\ c$$", r"2 \{ a \} \, b \\ c"),
        (r"$$a = 0 \\{ b }^2 = 0$$", r"a = 0 \\{ b }^2 = 0"),
        (r"\\( \\frac{a}{b} \\)", r"\frac{a}{b}"),
        (r"$$\alpha \\abc$$", r"\alpha \\abc"),
        ("$a &lt; b$", "a < b"),
        ("$$a <!-- = c --> = b$$", "a = b"),
        (r"$\|x\|$", r"\|x\|"),
        (r"$\\{ \|x\| + \\|y\\| \\}$", r"\{ |x| + \|y\| \}"),
        ("a | b\n--|--\n$p(x \\| y)$ | c", "p(x | y)"),
        ("> $$a\n> > b$$", "a > b"),
        ("3$\\times$4", r"\times"),
        ("$0 = -\\mu + a $", r"0 = -\mu + a"),
    ],
)
def test_markdowns_escapes_are_taken_out_of_formulas(text, tex):
    assert formulas(text) == [tex]


def test_tokens_keep_their_places_in_the_file():
    text = "> $$x\\_1 &lt;\n> `r d$y`$$"
    (formula,) = read(text, Formula)
    spans = [text[token.start : token.end] for token in formula.tokens if token.text != " "]
    assert spans == ["x", "\\_", "1", "&lt;", "`r d$y`"]


def test_each_computed_value_is_a_command_of_its_own():
    first, second = read("$`r f(d$x)` = `r f(d$x)`x$ and $$`{python} y`$$", Formula)
    commands = [token.text for token in (*first.tokens, *second.tokens) if token.text not in " =x"]
    assert len(set(commands)) == len(commands) == 3
    assert all(command.startswith("\\") for command in commands)
