"""What the words around a formula say of its purpose, of how strictly it is meant, and of how long it holds."""

import pytest

import symsml
from symsml.discourse.caveats import Caveat, caveats_in
from symsml.discourse.cues import Cue, cue_before
from symsml.discourse.sentences import Sentence, sentences
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import Source


def last_cue(text):
    parts = sentences(read_markdown(Source("notes.md", text.replace("#", "$$a + b = c$$")), Macros()))
    sentence = [part for part in parts if isinstance(part, Sentence) and part.passages][-1]
    return cue_before(sentence, sentence.place_of(sentence.passages[-1]), display=True)


@pytest.mark.parametrize(
    ("cue", "text", "nearby"),
    [
        (Cue.STIPULATION, "Let #", "Let us see #"),
        (Cue.STIPULATION, "We assume that #", "We assume $u > 0$, and so #"),
        (Cue.STIPULATION, "We set #", "The set has #"),
        (Cue.STIPULATION, "We take #", "We take the log of both sides #"),
        (Cue.STIPULATION, "It is $u$, where #", "We end with #"),
        (Cue.CONDITION, "If #", "If $u > 0$, #"),
        (Cue.CONDITION, "It is small for #", "It is small for once #"),
        (Cue.EQUATION, "We solve #", "We solved it and have #"),
        (Cue.EQUATION, "We set the slope to zero: #", "The slope is small: #"),
        (Cue.EQUATION, "We minimize it subject to #", "We minimize it, and #"),
        (Cue.SOLUTION, "Solving for $c$, #", "Looking for $c$, #"),
        (Cue.SOLUTION, "Setting it to zero gives #", "This gives #"),
        (Cue.CONSEQUENCE, "Hence #", "Hence let #"),
        (Cue.GOAL, "Show that #", "We show a figure of #"),
        (Cue.DOUBT, "It is tempting to write #", "It is usual to write #"),
        (Cue.DOUBT, "We get # which is false.", "We get # which is small."),
        (Cue.DOUBT, "Naively, #", "In naive Bayes, #"),
    ],
)
def test_a_cue(cue, text, nearby):
    assert last_cue(text) is cue
    assert last_cue(nearby) is not cue


@pytest.mark.parametrize(
    ("caveat", "words", "nearby"),
    [
        (Caveat.INEXACT, "dropping constants", "adding constants"),
        (Caveat.INEXACT, "to first order", "the first order condition"),
        (Caveat.HELD_FIXED, "treating the target as a constant", "the target is a constant"),
        (Caveat.LIKELIHOOD, "the likelihood is", "the density is"),
        (Caveat.SHAPES, "the shapes are", "the values are"),
        (Caveat.UNIVERSAL, "by jensen", "by the lemma"),
        (Caveat.PROPERTY, "the scores are normalised", "the scores are added"),
        (Caveat.UNREAD_WORDS, "by the lemma we get", "hence we get"),
    ],
)
def test_a_caveat(caveat, words, nearby):
    assert caveat in caveats_in(words)
    assert caveat not in caveats_in(nearby)


SYMMETRIC = r"$H \in \mathbb{R}^{d \times d}$ is symmetric." + "\n\n## Next\n\n" + r"$$H + H^\top = 2H$$"
WEIGHTS = r"$$\sum_{i=1}^n p_i = 1, \qquad p_i @ 0 \quad \text{for all } i.$$ Then $$y = \sum_{i=1}^n |p_i| = 1$$"


@pytest.mark.parametrize(
    ("text", "enough", "too_little"),
    [
        ("## One\n\n@, " + SYMMETRIC, "Throughout", "Throughout this section"),
        ("## One\n\n@, " + SYMMETRIC, "In this paper", "For now"),
        (r"If $z @ 0$ the unit is active. Otherwise, $$\max(0, z) = 0$$", ">", "<"),
        (r"If $z > 0$ the unit is active. @, $$\max(0, z) = 0$$", "Otherwise", "In any event"),
        ("At the minimum we have $w = a$. @ the loss is $$(w - a)^2 = 0$$", "There", "At any other point"),
        ("@ assume that $t = 1$. Then $$t^2 + t = 2t$$", "We", "Some authors"),
        (r"@ $X$ and $Y$ are independent. Now $$E[XY] = E[X] E[Y]$$", "For simplicity,", "Under the null hypothesis"),
        (r"Setting $c = 0$ @. Then $$(1 + c) w = w$$", "from now on", "recovers least squares"),
        (r"Let $f(x) = x^2$. Now @ $f$. Then $$y = f(2) = 4$$", "use", "redefine"),
        (r"Let $\sigma$ be @ activation function. Then $$y = \sigma(z) + \sigma(-z) = 1$$", "the", "any"),
        (r"Let $H \in \mathbb{R}^{d \times d}$ be symmetric. If $H$ is @, $$H + H^\top = 2H$$", "big", "not symmetric"),
        (r"We have @, so $$\max(a, b) = a$$", r"$a \ge b$", r"either $a \ge b$ or $b \ge a$"),
        ("We suppose that " + WEIGHTS, ">", "<"),
        (r"Let $a = w$. The target $y = a^2$ does not depend on $@$. $$s = \frac{d}{dw} (y w) = y$$", "w", "b"),
        (r"Let $x_0 = @$. Then $$\sum_{j=0}^d c_j x_j = c_0 + \sum_{j=1}^d c_j x_j$$", "1", "2"),
        (r"The time $T$ is exponential with @ $r$. Then $$\mathbb{E}[T] = 1/r$$", "rate", "mean"),
        (r"Let $X \in \mathbb{R}^{n \times n}$ have @ columns. Then $$y = X^\top X = I$$", "orthonormal", "orthogonal"),
        (
            r"Let $x_j$ be the @ of $X \in \mathbb{R}^{n \times n}$. $$\sum_{j=1}^n x_j x_j^\top = XX^\top$$",
            "columns",
            "rows",
        ),
    ],
)
def test_the_words_decide_whether_a_step_is_proved(text, enough, too_little):
    assert symsml.proofread_text(text.replace("@", enough)).steps[-1].status == "proved"
    assert symsml.proofread_text(text.replace("@", too_little)).steps[-1].status != "proved"


@pytest.mark.parametrize(("words", "has_alarm"), [("even", False), ("the count", True)])
def test_words_that_were_not_understood_keep_an_alarm_back(words, has_alarm):
    step = symsml.proofread_text(f"Let $k$ be {words}. Then $$y = 2x = (-1)^k x + x.$$").steps[-1]
    assert (step.status == "suspect") == has_alarm
