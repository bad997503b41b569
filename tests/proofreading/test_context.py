"""The conventions of documents. Each true step is proved, and the false step beside it is not."""

from functools import partial

import pytest

from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import Source
from symsml.proofreading.run import judge_in_workers, proofread

ALARMS = {"refuted", "suspect"}
BOUNDARY = (
    r"$$s_1(u, v) = \log r_1(u, v) \propto -u^2 - v^2 - \log 2$$ "
    r"$$s_2(u, v) = \log r_2(u, v) \propto -3u^2 - (v - 1)^2$$"
    "\n\nWe equate\n\n$$s_1(u, v) = s_2(u, v)$$\n\nThe boundary is $v = u^2 + #$."
)


def report(text, **options):
    return proofread([read_markdown(Source("notes.md", text), Macros())], **options)


def statuses(text, **options):
    return [finding.judgement.status for finding in report(text, **options).findings]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"$$\log p(t) = (t - m)^2 + \text{const} = t^2 # 2mt + \text{const}$$", "-", "+"),
        (r"$$p(t \mid m) \propto e^{-(t - m)^2} \propto e^{-t^2 # 2mt}$$", "+", "-"),
        (r"$$\log p(t) \propto \log(3 e^{-t^2} e^t) \propto \log(e^{-t^2}) # t$$", "+", "-"),
        (
            r"$$y = \langle (u + c)^2 \rangle_u = \langle u^2 \rangle_u # 2c \langle u \rangle_u + c^2$$",
            "+",
            "-",
        ),
        (r"$$y = E_{u \sim q}[(u + c)^2] = E_{u \sim q}[u^2] # 2c E_{u \sim q}[u] + c^2$$", "+", "-"),
        (r"$$y = \int g(u) e^{u + c} \, du = e^{# c} \int g(u) e^u \, du$$", "+", "-"),
        (r"$$y = \arg\max_{u \in S} (u + c)^2 = \arg\max_{u \in S} (u^2 # 2uc + c^2)$$", "+", "-"),
        (r"$$y = \sum_{k \in S} (a_k + b_k) = \sum_{k \in S} a_k # \sum_{k \in S} b_k$$", "+", "-"),
        (r"$$y = \log \Pi_{i=1}^n e^{a_i + b} = \sum_{i=1}^n a_i # n b$$", "+", "-"),
        ("$$V(a) = (a + 1)^2$$\n\n$$V(a) = a^2 # 2a + 1$$", "+", "-"),
        (r"$$\mathrm{KL}[P || Q] = (a + b)^2$$ $$\mathrm{KL}[P || Q] = a^2 + b^2 # 2ab$$", "+", "-"),
        (r"$$2(t + b) = c$$ $$2t # 2b = c$$", "+", "-"),
        (r"$$s(a) = a^2$$ $$a = e^t$$ $$\frac{\partial s}{\partial a} = # 2a$$", "+", "-"),
        (r"Let $w = (w_1, \dots, w_n)^\top$. $$y = w^\top (w + v) = w^\top w # v^\top w$$", "+", "-"),
        (r"Let $x \sim N(m, \Sigma)$. $$y = u^\top \Sigma v + v^\top \Sigma u = # 2 u^\top \Sigma v$$", "+", "-"),
        (BOUNDARY, "0.153", "0.135"),
    ],
)
def test_a_convention_proves_the_step_and_catches_its_slip(text, right, wrong):
    assert statuses(text.replace("#", right))[-1] == "proved"
    assert statuses(text.replace("#", wrong))[-1] in ALARMS


@pytest.mark.parametrize(
    "text",
    [
        r"$$y = (t - m)^2 + \text{const} = t^2 + \text{const}$$",
        "The two agree when $u = v + 1$. $$y = u^2 = (v + 1)^2$$",
        r"$$t + 1 = t + 2$$ Solving gives $$t + t = 7$$",
        r"$$p(s) \propto t^2 \propto t^3$$",
        r"$$p(t) \propto t \, q(t \mid s) \propto t$$",
        r"$$y = a + \epsilon + O(\epsilon) = a + \epsilon + O(\epsilon^2)$$",
        r"$$y = n^2 + n^3 = n + O(n^2)$$",
        r"$$y = \int u \, g(u) \, du = u \int g(u) \, du$$",
        r"$$y = \int g(u) \, du = \int g(u) \, dv$$",
        r"$$u := 2$$ $$y = \int u \, g(u) \, du = \int 2 g(u) \, du$$",
        r"$$y = \arg\max_{u \in S} u^\top A B u = \arg\max_{u \in S} u^\top B A u$$",
        r"$$y = p(a \mid b) \, p(a) = p(a, b)$$",
        r"$$y = q(a \mid b) \, p(b) = p(a, b)$$",
        r"$$y = \sum_{k=1}^K F_k(\mathbf{x}) = K F_k(\mathbf{x})$$",
        r"$$c := \sum_{u > t} g(u)$$ $$\frac{d}{dt} (c t) = c$$",
    ],
)
def test_a_convention_proves_nothing_false(text):
    assert statuses(text)[-1] not in ("proved", "tested")


@pytest.mark.parametrize(
    "text",
    [
        "$$F(t) = t^2$$\n\nNow take\n\n$$F(t) = t^3$$",
        r"We try $\beta = 0.5$, and then $\beta = 0.25$.",
        r"$$g = t + 4 \\ h = t - 4 \\ g + h = t \iff t = 0$$",
        r"$$\operatorname{Var}(X) = E[X^2] - E[X]^2$$ A centred variable has $E[X] = 0$.",
        r"$$y = a + b \\ y = a - b$$",
        r"$$\operatorname{Var}[aZ + b] = E[(aZ + b - E[aZ + b])^2] = E[(aZ - a E[Z])^2]$$",
        r"$$y = c \sum_{k=1}^K t_k + d = c + d$$",
        r"$$y = \operatorname{Var}(\epsilon - f(X)) = \operatorname{Var}(\epsilon) + \operatorname{Var}(f(X))$$",
        r"$$y = \sigma_{aX + b} = |a| \sigma_X$$",
    ],
)
def test_no_false_alarm(text):
    assert not ALARMS & set(statuses(text))


def test_a_cited_hypothesis_is_used_in_another_section():
    text = "# One\nAssume $$r^2 = a + b \\label{eq:r}$$\n\n# Two\nBy CITATION, $$2r^2 = 2a + 2b$$"
    assert statuses(text.replace("CITATION", r"\eqref{eq:r}"))[-1] == "proved"
    assert statuses(text.replace("CITATION", "chance"))[-1] != "proved"


def test_an_opaque_atom_never_supports_a_refutation():
    assert statuses(r"$$y = 2 p(a \mid b) + c = c - 2 p(a \mid b)$$")[-1] == "suspect"


def test_several_processes_give_the_same_report_in_order():
    text = "\n\n".join(f"$${n} + 1 = {n + 1 + (n % 7 == 0)}$$" for n in range(50))
    calls = []
    found = statuses(text, judge_all=partial(judge_in_workers, jobs=2, progress=lambda *counts: calls.append(counts)))
    assert found == ["refuted" if n % 7 == 0 else "proved" for n in range(50)]
    assert calls == [(done, 50) for done in range(1, 51)]


@pytest.mark.parametrize(
    "text",
    [
        r"<!-- symsml: given v := (0, 3)^\top --> $$\|v\| = 3$$",
        r"<!-- symsml: given k \text{ constant} --> $$\operatorname{Var}[U + k] = \operatorname{Var}[U]$$",
        r"$$L(t) := t^3$$ and $$y = 6t^2 = 2 L'(t)$$",
    ],
)
def test_what_the_author_states_is_used(text):
    assert statuses(text)[-1] == "proved"


def test_a_vanishing_term_does_not_hide_its_wrong_sign():
    text = "Suppose $E[X] = 0$.\n\n$$y = E[(X - E[X])^2] = #$$"
    assert statuses(text.replace("#", "E[X^2]"))[-1] == "proved"
    assert statuses(text.replace("#", "E[X^2] + E[X]^2"))[-1] == "suspect"
