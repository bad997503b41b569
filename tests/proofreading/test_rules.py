"""Each rule of the table gives its code to one text, and not to the text beside it."""

import pytest

from symsml.discourse.roles import Role
from symsml.proofreading.rules import RULES
from tests.proofreading.test_context import report

GIVEN = r"<!-- symsml: given A \in \mathbb{R}^{m \times n}, v \in \mathbb{R}^n -->" + "\n\n"
# With `\foo` in it, a step can't be decided.
CITED = "One\n===\n\nAssume $$r^2 = a \\label{e}$$\n\nTwo\n===\n\nBy \\eqref{e}, "
COPIED = r"\log(u^\top (s I # W^\top W) u)"

# The code and its status; a text with a gap; what fills the gap so that the rule applies, and so that it does not.
CASES = [
    ("proved", "proved", "$$y = (a + b)^2 = a^2 # 2ab + b^2$$", "+", "-"),
    ("tested", "tested", r"$$y = \sum_{k=0}^n \binom{n}{k}^3 = \sum_{k=0}^n \binom{n}{k}^2 \binom{2k}{#}$$", "n", "k"),
    ("hidden-slip", "suspect", "Suppose $E[U] = 0$.\n\n$$y = E[(U + c)^2] = E[U^2] # 2c E[U] + c^2$$", "-", "+"),
    ("unbound-index", "suspect", r"$$L = \sum_{#=1}^N (t_j - y_j)^2$$", "i", "j"),
    ("definition", "assumed", "$$# = a + b$$", "r", "r^3 + r"),
    ("hypothesis", "assumed", "# $$a^2 + b = 3c$$", "Suppose that", "Hence"),
    ("equation-to-solve", "assumed", "# $$2t + 6 = 4t$$", "We solve", "We find"),
    ("update", "assumed", "$$w = # - c g$$", "w", "v"),
    ("case", "assumed", r"$$\begin{aligned} f(u) &= u & u > 0 \\ &= 2u & u # 0 \end{aligned}$$", r"\le", ">"),
    ("disowned", "assumed", "# $$(a + b)^2 = a^2 + b^2$$", "It is tempting to write", "We get"),
    ("skipped", "assumed", "<!-- # -->\n$$1 + 1 = 3$$", "symsml: skip", "a note"),
    ("repeats", "assumed", "Suppose $$E[U^3] = c$$\n\nThen $$E[U^#] = c$$", "3", "4"),
    ("sums-up", "proved", CITED + "$$r^2 + 1 = a + 1 = # + a$$\n\nIn short, $$r^2 + 1 = # + a$$", "1", "2"),
    ("readings-disagree", "conditional", r"$$y = \sum_{i=1}^n # = \sum_{i=1}^n x_i - nc$$", "x_i - c", "(x_i - c)"),
    ("other-convention", "conditional", r"$$y = \frac23 = #$$", "0.66", "0.5"),
    ("needs-default", "conditional", r"Angles are in #. $$y = \frac{d}{dt} \sin t = \cos t$$", "degrees", "order"),
    ("own-meaning", "unknown", "Addition is #. $$1 + 1 = 0$$", "modulo two", "easy"),
    ("needs-constants", "conditional", "$$y = E[# X] = # E[X]$$", "Z", "c"),
    ("needs-hypothesis", "conditional", r"$$y = \nabla_x x^\top A x = # x$$", "2 A", r"(A + A^\top)"),
    ("closed", "refuted", "$$2 + 3 = #$$", "6", "5"),
    ("false-identity", "refuted", "#$$y = (a + b)^2 = a^2 + b^2$$", "", "Here $a$ and $b$ are special.\n\n"),
    ("ill-shaped", "refuted", GIVEN + r"$$y = 2 A v = # + #$$", "v", "A v"),
    ("wrong-number", "suspect", "So $2 + 3 = #$.", "6", "5"),
    ("near-miss", "suspect", "Let $r = a + b$. Then $$r^2 = a^2 # 2ab + b^2$$", "-", "+"),
    (
        "shape-clash",
        "suspect",
        r"$$y = \mathbf{w}^\top (\mathbf{u} + \mathbf{v}) = \mathbf{w}# \mathbf{u} + \mathbf{w}^\top \mathbf{v}$$",
        "",
        r"^\top",
    ),
    ("same-symbols", "suspect", "For our $a$ and $b$,\n\n$$y = (a + b)^3 = a^3 + #$$", "b^3", "c^3"),
    (
        "wrong-solution",
        "suspect",
        "We solve $$2(w - a) + 2 c w = 0$$\n\nSolving gives $$w = #$$",
        "a + c",
        "a / (1 + c)",
    ),
    (
        "next-line",
        "suspect",
        r"$$\foo + \log(a + b u) = \fuu + \log(a + b u) = \baz + \log(a + b #) = \qux + \log(a + b u)$$",
        "v",
        "u",
    ),
    ("carried-term", "suspect", rf"$$y = \foo \cdot 2 + {COPIED.replace('#', '+')} = \baz + {COPIED}$$", "-", "+"),
    (
        "miscopied",
        "suspect",
        r"Let $r = a + 2b$. $$y = r^2 + \lim_c \frac{r}{c} = (a + 2b)^2 + \lim_c \frac{a + #b}{c}$$",
        "3",
        "2",
    ),
    ("escaped-variable", "suspect", r"$$y = \int_c^\infty g(t) \, dt = 1 - G(#)$$", "t", "c"),
    ("bridge", "suspect", r"$$y = (a + b)^2 = a #^2 + b^3 d = a^2 + 2ab + b^2 + d - d$$", "d", "r"),
    ("follows-slip", "conditional", "$$y = (a + b)^2 = a^2 # 2ab + b^2 = a (a + 2b) + b^2$$", "-", "+"),
    ("rests-on-slip", "conditional", "$$r = (a + b)^2 = a^2 # 2ab + b^2$$\n\n$$2r = 2a^2 # 4ab + 2b^2$$", "-", "+"),
    ("unknown-command", "unknown", r"$$y = 2a + \foo{a + b} = # + 2a$$", r"\baz{a + b}", r"\foo{a + b}"),
    ("unread-part", "unknown", r"$$y = a \oplus b = # \oplus b$$", "c", "a"),
    ("fails-as-read", "unknown", "$$y = a + b = #$$", "c d", "b + a"),
    ("unread", "unread", "$$a + b =#$$", "", " b + a"),
]


def codes(text):
    return {(finding.judgement.code, finding.judgement.status) for finding in report(text).findings}


@pytest.mark.parametrize(("code", "status", "text", "applies", "does_not"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_applies_on_one_side_only(code, status, text, applies, does_not):
    assert (code, status) in codes(text.replace("#", applies))
    assert (code, status) not in codes(text.replace("#", does_not))


def test_every_rule_and_role_has_a_case():
    wanted = {rule.code for rule in RULES if rule.code} | {role.value for role in Role if not role.is_claim}
    assert wanted <= {case[0] for case in CASES}


def test_a_claim_comment_makes_a_definition_a_claim():
    text = "Let $r = a - b$.\n\n<!-- # -->\nLet $$r = b - a$$"
    assert report(text.replace("#", "a note")).findings[-1].judgement.status == "assumed"
    assert report(text.replace("#", "symsml: claim")).findings[-1].judgement.status != "assumed"
