import pickle

import pytest

from symsml.discourse.planning import plan
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import Source
from symsml.proofreading.document import Document
from symsml.proofreading.findings import Premise
from symsml.proofreading.run import proofread

ALARMS = {"refuted", "suspect"}
VECTORS = r"<!-- symsml: given u, v \in \mathbb{R}^n --> <!-- symsml: given S \in \mathbb{R}^{n \times n} -->" + "\n\n"


def read(text):
    return read_markdown(Source("notes.md", text), Macros())


def judgements(text, given=()):
    given = [Premise(latex, "--given") for latex in given]
    return [finding.judgement for finding in proofread([read(text)], given).findings]


def statuses(text, given=()):
    return [judgement.status for judgement in judgements(text, given)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$$(a+b)^2 = (a+b)(a+b) = a^2 + 2ab + b^2$$", "proved proved"),
        ("$$(a+b)^2 = (a+b)(a+b) = a^2 + ab + b^2$$", "proved refuted"),
        ("$$(a+b)^2 = (a+b)(a+b)$$ and so $$= a^2 + 2ab + b^2$$", "proved proved"),
        ("$$(a+b)^2 = a^2 + b^2$$", "suspect"),
        (r"$$\frac{d}{dx} x^3 = 2x^2$$", "refuted"),
        ("$$r = a - b$$ $$r^2 = a^2 - 2ab + b^2$$", "assumed proved"),
        ("$$r := a - b$$ $$r^2 = (a - b)^2 = a^2 - b^2 - 2ab$$", "assumed proved refuted"),
        ("$$r^2 = a^2 - 2ab + b^2$$ where $r = a - b$.", "proved assumed"),
        (r"$$L(a) = a^3$$ $$\frac{\partial L(a)}{\partial a} = 3a^2$$", "assumed proved"),
        (r"$$\frac{1}{3} + \frac{1}{3} = 0.667$$", "proved"),
        (r"$$\frac{1}{3} + \frac{1}{3} = 0.676$$", "refuted"),
        ("<!-- symsml: skip -->\n$$1 + 1 = 3$$\n\n$$1 + 1 = 4$$", "assumed refuted"),
        ("$$1 + 1 = 3$$ <!-- symsml: skip -->\n\n$$1 + 1 = 4$$", "assumed refuted"),
        (r"$$a + a = \oops{a + a} = 2a$$ $$a + a = 2a$$", "unknown unknown proved"),
        (r"$$x_i = 2i, \quad i = 1, \ldots, n$$", "assumed assumed"),
        (VECTORS + r"<!-- symsml: given S = S^\top --> $$u^\top S v = v^\top S u$$", "proved"),
        (r"$$u^\top S v = v^\top S u$$ where $S$ is a symmetric matrix.", "proved"),
        (r"$$\|y - Xw\|^2 = y^\top y - 2 w^\top X^\top y + w^\top X^\top X w$$", "proved"),
        (r"$$E[aX + b] = a E[X] + b$$", "proved"),
        (r"$$E_D[(g_D(t) - c)^2] = E_D[g_D(t)^2] - 2c E_D[g_D(t)] + c^2$$", "proved"),
        (r"$$\log (p(x \mid z) p(z)) = \log p(x \mid z) + \log p(z)$$", "proved"),
        ("Set\n$$2t + 6 = 4t$$\nSolving gives $t = 3$.", "assumed proved"),
        (r"$$\sum_{i=1}^n (u_i - \bar{u}) + 1 = 1$$", "proved"),
        (r"$$\sum_z c \, z \, P(Z = z) = c \sum_z z \, P(Z = z)$$", "proved"),
        (r"$$\mathbf{a}^\top \mathbf{b} = \sum_{k=1}^n a_k b_k$$", "proved"),
    ],
)
def test_statuses(text, expected):
    assert statuses(text) == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "$$r = y - xw$$",
        "$$h_1(t) = t^2$$\n\n$$h_2(t) = 2t$$\n\nThe curves meet here:\n\n$$h_1(t) = h_2(t)$$",
        "$$(y - xw) c = 2(y - xw) c / 2 = r$$",
        "$$g'(t) = 6t - 3 = 0$$",
        "$$x + y = 1 \\\\ x - y = 0$$",
        "Suppose that $$a^2 + b = a + b^2$$",
        "It is tempting to write $$(a+b)^2 = (a+b)(a+b) = a^2 + b^2$$",
        r"The label $t$ is one-hot, so $$c \sum_{k=1}^K t_k = \sum_{k=1}^K t_k c = c$$",
        r"$$\frac{\partial L}{\partial a} = 2a$$",
        r"$$p(a, b) = p(b, a) = p(a \mid b) p(b)$$",
        r"$$\beta^{t+1} = \beta^t - g$$",
        r"$$f(x) = (x-m)^2 + \text{const} = x^2 - 2mx + \text{const}$$",
        r"$$f(x) = \sin(x) \approx x$$",
        r"$$0 = 2 \sum_{i=1}^n r_i = \sum_{i=1}^n r_i$$",
        "1. $$F(x) = x^2$$\n2. $$F'(x) = 2x + 1$$",
        "# One\n$$F(x) = x^2$$\n# Two\n$$F(2x) = 3x^2$$",
        r"The set $\{0, 1\}$ holds $x$. $$y = x^2 + 1 \quad \text{or so}$$",
    ],
)
def test_no_false_alarm(text):
    assert not ALARMS & set(statuses(text))


@pytest.mark.parametrize(
    "text",
    [
        r"$$\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}$$",
        r"We use $A^\top$ and $B^\top$. $$AB = BA$$",
        r"$$(AB)^\top = A^\top B^\top$$",
        r"$$E[XY] = E[X] E[Y]$$",
        r"$$E[XY] = X E[Y]$$",
        r"$$E[f(t)^2] = E[f(t)]^2$$",
        r"$$E_D[g_D(t)] = g_D(t)$$",
        r"$$E_q[\log p(z)] = E_p[\log p(z)]$$",
        r"$$\sum_{i=1}^n p(x_i \mid z) = n \, p(x_i \mid z)$$",
        r"$$\frac{\partial J}{\partial v} = 0$$",
        r"$$\frac{\partial}{\partial v} v \, p(x \mid z) = p(x \mid z)$$",
        "# One\n<!-- symsml: given a = b -->\n# Two\n$$a^2 = b^2$$",
        "Show that $$(a+b)^2 = a^2$$ We get $$2(a+b)^2 = 2a^2$$",
    ],
)
def test_inference_proves_nothing_false(text):
    assert not {"proved", "tested"} & set(statuses(text))


def test_a_failure_that_the_prose_may_explain_is_not_refuted():
    assert statuses("Here $x$ is binary. $$x(x + 1) = x^2 + x = 2x$$")[-1] in {"suspect", "conditional", "unknown"}


def test_a_slip_under_an_expectation_over_a_variable_is_caught():
    text = r"$$E_D[(g_D(t) - c)^2] = E_D[g_D(t)^2 - 2c g_D(t) + c^2] = E_D[g_D(t)^2] - 2c E_D[g_D(t)] - c^2$$"
    assert statuses(text) == ["proved", "suspect"]


def test_a_step_gets_only_the_givens_that_it_reaches():
    given = ["r := a - b", "b > 0", "z > 0"]
    (judgement,) = judgements("$$r + b = a$$", given)
    assert [premise.latex for premise in judgement.premises] == given[:2]


def test_conditions_come_with_the_verdict():
    (judgement,) = judgements(r"$$\frac{x^2}{x} + 1 = x + 1$$")
    assert judgement.status == "proved"
    assert judgement.conditions


def test_obligations_can_be_sent_to_another_process():
    *_, obligation = Document(plan(read("$$r = a - b$$ $$r^2 = a^2$$"), [])).work
    assert pickle.loads(pickle.dumps(obligation)) == obligation


def test_one_given_may_declare_several_shapes():
    given = [r"A, B \in \mathbb{R}^{n \times n}, v \in \mathbb{R}^n"]
    assert statuses(r"$$2 v v^\top = v v^\top + v v^\top = 2 v^\top v$$", given) == ["proved", "refuted"]


def test_a_given_that_cannot_be_read_gives_a_warning():
    (notice,) = proofread([read("Text\n<!-- symsml: given x > -->")]).notices
    assert (notice.line, notice.fatal) == (2, False)
