"""Notation that a document settles for itself. The nearby text of each row leaves its formula as it is."""

import pytest

from symsml.discourse.planning import plan
from symsml.discourse.respellings import RULES
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import Source
from symsml.names.rewriting import substituted
from symsml.syntax.building import name
from symsml.syntax.parser import parse
from tests.proofreading.test_context import statuses

NORMAL = r"Write $N(m, s)$ for the law with {} $s$."
ROWS = [
    ("prime-transposes", "We write $A'$ for the transpose.", "u' v", r"u^\top v", "We write $A'$ for the next matrix."),
    ("prime-transposes", "We solve $X'X b = c$.", "u' v", r"u^\top v", "We solve $f'(b) = c$."),
    ("t-transposes", "Here $A^t$ is the transpose.", "B^t", r"B^\top", "Here $A^t$ is the power."),
    ("superscript-index", "We go by $w^{t+1} = w^t - g$.", "w^t", "w^{(t)}", "We go by $w^{t+1} = w^t w$."),
    ("superscript-index", "Let $x^i$ be the $i$-th sample.", "x^i", "x^{(i)}", "Let $x^i$ be the power."),
    ("stated-base", "Logarithms are in base 10.", r"\log u", r"\log_{10} u", "Numbers are in base 10."),
    ("own-root", "Let $A^{1/2}$ be a Cholesky factor.", "A^{1/2}", r"A^{\mathrm{root}}", "Let $A^{1/2}$ be a factor."),
    ("own-bracket", "Here $[x]$ is the integer part.", "[u]", r"[u]_\diamond", "Here $[x]$ is a term."),
    ("complex-modulus", "Let $z$ be a complex number.", "|z|", r"|z|_\diamond", "Let $w$ be a complex number."),
    ("complex-modulus", r"Let $z \in \mathbb{C}$.", "|z|", r"|z|_\diamond", r"Let $z \in \mathbb{R}$."),
    ("stated-norm", r"All norms are $\ell_1$ norms.", r"\|w\|", r"\|w\|_\diamond", r"All norms are $\ell_2$ norms."),
    ("stated-base", "All logarithms are to base 2.", r"\log u", r"\log_2 u", "All logarithms are natural."),
    (
        "stated-norm",
        r"Here $\|\cdot\|$ is the Frobenius norm.",
        r"\|A\|",
        r"\|A\|_F",
        r"Here $\|\cdot\|$ is Euclidean.",
    ),
    ("stated-angles", "Angles are in degrees.", r"\sin 30", r"\sin(30 \frac{\pi}{180})", "Angles are not in degrees."),
    ("stated-angles", "We work in radians.", r"\sin 30", r"\sin(30 \mathrm{rad})", "It differs in degrees."),
    (
        "stated-layout",
        "We use numerator layout.",
        r"\frac{\partial (a^\top x)}{\partial x}",
        r"(\frac{\partial (a^\top x)}{\partial x})^\top",
        "We use denominator layout.",
    ),
    (
        "stated-layout",
        "We use denominator layout.",
        r"\frac{\partial (Ax)}{\partial x}",
        r"(\frac{\partial (Ax)}{\partial x})^\top",
        "There is numerator layout and denominator layout.",
    ),
    ("stated-parameter", NORMAL.format("standard deviation"), "N(0, 2)", "N(0, (2)^2)", NORMAL.format("variance")),
    ("stated-parameter", NORMAL.format("precision"), "N(0, t)", "N(0, (t)^{-1})", NORMAL.format("mean")),
    (
        "stated-parameter",
        r"Let $T \sim \mathrm{Exp}(b)$, where $b$ is the scale.",
        r"\mathrm{Exp}(c)",
        r"\mathrm{Exp}((c)^{-1})",
        r"Let $T \sim \mathrm{Exp}(b)$, where $b$ is the rate.",
    ),
]
# These need no words, so what is nearby is another formula.
UNSAID = [
    ("angle-mean", r"\langle u \rangle", r"\mathbb{E}[u]", r"\langle u, v \rangle"),
    ("big-letter", r"\Pi_{i=1}^n u_i", r"\prod_{i=1}^n u_i", r"\Pi_i u_i"),
    ("printed-script", "{a b}_1", "a b_1", "(a b)_1"),
    ("plain-mean", "E[u]", r"\mathbb{E}[u]", "E u"),
    ("unbracketed-mean", r"E_{u \sim q} u v", r"\mathbb{E}_{u \sim q}[u v]", "E_q u v"),
    ("normal-letter", r"N(u \mid m, v)", r"\mathcal{N}(u \mid m, v)", r"N(u \mid m)"),
    ("transposed-call", r"g^T(u) g(u)", r"g(u)^T g(u)", r"g^T(u + v) g(u)"),
    ("named-limit", r"\int_{t=0}^1 t \, dt", r"\int_0^1 t \, dt", r"\int_{s=0}^1 t \, dt"),
    ("evaluation-bracket", "[u^2]_0^1", "[u^2]_{u=0}^1", "[v^2]_0^1"),
]


def last_side(words, latex):
    text = rf"{words} $$\int_0^1 2u \, du = {latex}$$"
    return plan(read_markdown(Source("notes.md", text), Macros()), []).steps[-1].sides[1]


@pytest.mark.parametrize(("rule", "words", "written", "meant", "nearby"), ROWS)
def test_words_settle_a_convention(rule, words, written, meant, nearby):
    side = last_side(words, written)
    # The mark of an unknown quantity is no notation, so it can't be parsed.
    expected = substituted(parse(meant.replace(r"\diamond", "Q")), {name("Q"): name(r"\diamond")})
    assert (side.tree, side.conventions) == (expected, (rule,))
    assert last_side(nearby, written).conventions == ()


@pytest.mark.parametrize(("rule", "written", "meant", "nearby"), UNSAID)
def test_notation_settles_a_convention(rule, written, meant, nearby):
    side = last_side("", written)
    assert (side.tree, side.conventions) == (parse(meant), (rule,))
    assert last_side("", nearby).conventions == ()


def test_a_squared_parameter_is_a_variance_whatever_the_words_say():
    assert last_side(NORMAL.format("standard deviation"), "N(0, s^2)").conventions == ()


def test_every_convention_is_tested():
    assert {row[0] for row in (*ROWS, *UNSAID)} | {"own-product", "cross-product"} == set(RULES)


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("Let $*$ denote convolution.", "(f * g)^2 = f^2 * g^2"),
        ("Write $fg$ for their composition.", "fg = gf"),
        (r"Write $[x]$ for $\max(0, x)$.", "[a - b] + [b - a] = 0"),
        (r"We write $\log$ for $\log_2$.", r"\log e^x = x"),
        ("Superscripts index layers.", "h^1 h^2 = h^3"),
    ],
)
def test_notation_that_the_words_redefine_loses_its_usual_meaning(words, claim):
    assert statuses(f"Then\n$$s = {claim}$$")[-1] == "proved"
    assert statuses(f"{words} Then\n$$s = {claim}$$")[-1] not in ("proved", "tested")


def test_a_sentence_that_starts_with_with_and_words_is_a_new_one():
    text = "The choice $c = 0$ gives least squares. With regularisation,\n$$s = (1 + c) w = w$$"
    assert statuses(text)[-1] != "proved"
