"""What a step may take from the text around it, and what it may not."""

import pytest

from tests.proofreading.test_context import ALARMS, report, statuses

SAMPLE = r"Let $U_1, \dots, U_n$ be [i.i.d.](iid.html) with mean $m$ and variance $v$. "
THEOREM = r"""**Theorem:** Let $U$ be a random variable. Then

$$E[(U + c)^2] = m^2 + v # 2cm + c^2$$

**Proof:** Its first moments are known, so that

$$E[(U + c)^2] = (m + c)^2 + v$$
"""


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"$$p(u; t) = t e^{-tu}$$ $$y = \log \prod_{i=1}^n p(u_i; t) = n \log t # t \sum_{i=1}^n u_i$$", "-", "+"),
        (r"$$\log p(D; t) = a \log t - b t$$ $$\frac{d}{dt} \log p(D; t) = \frac{a}{t} # b$$", "-", "+"),
        (r"$$R(t) = \sum_{i=1}^n r_i^2 = \sum_{i=1}^n (u_i - t)^2$$ $$R'(t) = # \sum_{i=1}^n (t - u_i)$$", "2", "4"),
        (r"$$G(t) = (1 + 2t)^n$$ $$G'(t) = 2n (1 + 2t)^{#}$$", "n-1", "n"),
        (r"$$y = \|\phi(a) + \phi(b)\|^2 = \|\phi(a)\|^2 # 2 \phi(a)^\top \phi(b) + \|\phi(b)\|^2$$", "+", "-"),
        (r"$$y = \int_0^c 2t \, dt = \left[ t^# \right]_0^c$$", "2", "3"),
        (r"$$y = B(a + 1, b) = \frac{\Gamma(a + 1) \Gamma(b)}{\Gamma(a + b # 1)}$$", "+", "-"),
        (r"$$\sigma'(t) + 0 = \sigma(t) (1 - \sigma(t)) = \frac{e^{-t}}{(1 # e^{-t})^2}$$", "+", "-"),
        (r"$$y = n p(1 - p) = np # n p^2$$", "-", "+"),
        (r"$$y = (v - Zb)'(v - Zb) = v'v # 2 b'Z'v + b'Z'Zb$$", "-", "+"),
        (r"$$L(t) = t^3$$ $$\frac{d L(\hat{t})}{d t} = # \hat{t}^2$$", "3", "-3"),
        (SAMPLE + r"$$y = \operatorname{Var}\left(\sum_{i=1}^n U_i\right) + c = n v # c$$", "+", "-"),
        (r"$$y = e^{h} = 1 + h # \frac{h^2}{2} + \mathcal{O}(h^3)$$", "+", "-"),
        (r"$$y = \log p(a, b) = \log p(a \mid b) # \log p(b)$$", "+", "-"),
        (r"$$y = \mathrm{KL}(q(z) \| p(z)) = E_{q(z)}[\log q(z)] # E_{q(z)}[\log p(z)]$$", "-", "+"),
        (r"$$y = \int q(z) (c + \log p(z)) \, dz = c # \int q(z) \log p(z) \, dz$$", "+", "-"),
        (r"$$y = \sum_a \sum_b p(a, b) \log p(a) + c = c # \sum_a p(a) \log p(a)$$", "+", "-"),
        (r"$$y = 2 \mathbf{a} - \mathbf{b} = (2 a_1 # b_1, \dots, 2 a_n # b_n)^\top$$", "-", "+"),
        (r"$$s^2 = a + b$$ $$y = (s^2 - a)^2 + c = b^2 # c$$", "+", "-"),
        ("1. $$r = a - b$$\n2. $$y = r + c = a # b + c$$", "-", "+"),
        (r"$$y = (a + b)^\top C d = a^\top C d + b# C d$$", r"^\top", ""),
    ],
)
def test_the_step_is_proved_and_its_slip_is_caught(text, right, wrong):
    assert statuses(text.replace("#", right))[-1] == "proved"
    assert statuses(text.replace("#", wrong))[-1] in ALARMS


@pytest.mark.parametrize(
    "text",
    [
        # A mistaken line is no ground for the next mistake.
        r"Define $$\operatorname{Var}(U) = E[U^2] + E[U]^2$$ $$y = E[(U - 1)^2] = E[U^2] + 1$$",
        r"$$E[(U + c)^2] = E[U^2] - 2c E[U] + c^2$$ $$E[(U + c)^2] = c^2 + E[U^2] - 2 E[U] c$$",
        r"Suppose $E[U] = 0$. $$y = E[(U + c)^2] = E[U^2] + c E[U] + c^2$$",
        r"Let $b = 0$. $$y = (a + b)^2 = a^2 - 2ab + b^2$$",
        r"$$E[U] = a + b$$ and again $$E[U] = a + b$$",
        # What has lapsed.
        r"If $U$ and $V$ are independent, all is simple. In general, $$y = E[UV] = E[U] E[V]$$",
        r"$$V = 2U$$ For any numbers $U, V$, $$y = U + V = 3U$$",
        "1. Let $a = 0$.\n2. $$y = a + b = b$$",
        "**Theorem:** Let $U$ be random. Then $$E[U^3] = c$$ **Proof:** $$y = 2 E[U^3] = 2c$$",
        # What is not known.
        r"$$y = \sum_u |u| \, p(u) = \sum_u u \, p(u)$$",
        r"$$y = \sum_{u \in S} c \, p(u) \, p(v \mid u) = c \, p(v)$$",
        r"$$y = \int_0^1 p(u, v) \, du = p(v)$$",
        r"$$y = \mathrm{KL}(q(z) \| p(z)) = \mathrm{KL}(p(z) \| q(z))$$",
        r"$$y = E_{q(z)}[\log p(z)] = E_{p(z)}[\log p(z)]$$",
        r"$$y = E_{q(z)}[g(z) + c] = g(z) + c$$",
        r"$$y = \int q(z) \, z_1 \, dz = z_1 \int q(z) \, dz$$",
        r"$$y = \sum_z q(z) \, z_1 = z_1 \sum_z q(z)$$",
        r"$$r = 2z$$ $$y = \sum_z q(z) \, r = r \sum_z q(z)$$",
        r"$$r = 2z$$ $$y = E_{q(z)}[r \log p(z)] = r E_{q(z)}[\log p(z)]$$",
        r"$$r = 2z$$ $$y = \int r \, g(z) \, dz = r \int g(z) \, dz$$",
        r"$$E[(U + V) W] = c$$ $$y = 2 E[U + V W] = 2c$$",
        r"$$p(u_1) = t$$ $$y = 2 p(u_2) = 2t$$",
        r"$$p(u) = \sum_{i=1}^n u^i$$ $$y = 2 p(u_i) = 2 \sum_{i=1}^n u_i^i$$",
        r"$$y = \phi(a)^\top \phi(b) = \phi(a)^\top \phi(a)$$",
        r"$$y = w^\top \phi(a + b) = w^\top \phi(a - b)$$",
        r"$$y = w^\top \phi(a^2, b) = w^\top \phi(a, b^2)$$",
        r"$$y = \sum_{i=1}^n w^\top \phi(u_i) = n \, w^\top \phi(u_i)$$",
        r"$$\nabla_w w^\top \phi(w) = \phi(w)$$",
        r"$$z = w u$$ $$y = E[z V] = z E[V] + 0 E[z]$$",
        r"$$y = 2 \mathbf{a} = (2 a_1, a_2, \dots, 2 a_n)^\top$$",
    ],
)
def test_nothing_false_is_proved(text):
    assert statuses(text)[-1] not in ("proved", "tested")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A^\top = -A$. $$y = u^\top A^\top v = -u^\top A v$$",
        r"If $t > 0$: $$|t| + c = t + c$$ If $t < 0$: $$|t| + c = c - t$$",
        r"$$y = \mathbf{u}^\top A \mathbf{u} = \mathbf{u}^\top \mathbf{A}^\top \mathbf{u}$$",
        r"$$y = \sum_{a} p(a \mid b, c) \, p(b) = p(b)$$",
        r"$$y = p(a \mid b, c) = p(a \mid b)$$",
        r"$$\rho(X, Y) = \frac{c}{\sigma_X \sigma_Y}$$ $$y = \rho(2X, Y) = \rho(X, Y)$$",
        r"Let $U \sim \mathrm{Gamma}(k, \theta)$. $$y = E[U] = k \theta$$",
        "1. $$F(t) = t^2$$\n2. For a new function, $$F'(t) = 4t$$",
        r"$$y = \sigma(a + b) = \sigma a + \sigma b + e^0 - 1$$",
        r"$$L(b) = -b c$$ $$\frac{d}{db} L(b) = c = 0$$",
        "$$L(m) = -(m - a)^2$$\n\nWe minimise\n\n$$L(m) = (a - m)^2$$",
        "$$E[U] = (0 + 2) / 2 = 1$$\n\nIn another game,\n\n$$E[U] = (0 + 4) / 2$$",
        r"$$\frac{\partial}{\partial \mathbf{u}} \mathbf{A} \mathbf{u} = \mathbf{A}^\top$$",
        r"$$f'(x) (a + b) = a f'(x) + b f'(x)$$",
    ],
)
def test_no_false_alarm(text):
    assert not ALARMS & set(statuses(text))


def test_a_theorem_is_compared_with_the_end_of_its_proof():
    assert statuses(THEOREM.replace("#", "+"))[0] not in ALARMS
    (theorem, _) = report(THEOREM.replace("#", "-")).findings
    assert theorem.judgement.status == "suspect"
    assert "wrong sign" in theorem.judgement.hints[0]


def test_a_slip_in_the_proof_is_not_blamed_on_the_theorem():
    text = THEOREM.replace("#", "+").replace("(m + c)^2 + v$$", "(m + c)^2 + v = m^2 - 2cm + c^2 + v$$")
    assert [status in ALARMS for status in statuses(text)] == [False, False, True]


def test_a_case_holds_within_its_sentence():
    assert statuses(r"If $a = b$, then $$y = a - b + c = c$$")[-1] == "proved"


def test_the_repaired_claim_is_reported():
    (*_, finding) = report("$$y = (a + b)^2 = a^2 - 2ab + b^2$$").findings
    assert finding.judgement.repair == "(a + b)^2 = a^2 + 2ab + b^2"


def test_a_slip_that_is_carried_on_is_reported_once():
    text = (
        "$$s = r^2 = (U + 1)^2$$\n\n$$E[s] = E[U^2] - 2 E[U] + 1$$\n\nSince $E[U] = m$, this is\n\n"
        "$$E[s] = E[U^2] - 2m + 1$$"
    )
    assert [statuses(text)[place] for place in (2, -1)] == ["suspect", "conditional"]


def test_conditions_are_in_the_authors_symbols():
    (*_, finding) = report(r"$$y = \log(p(u) p(v)) = \log p(u) + \log p(v)$$").findings
    assert "p(u)>0" in [condition.replace(" ", "") for condition in finding.judgement.conditions]


def test_a_hypothesis_that_rules_out_convergence_is_not_dropped():
    text = r"Assume $g # 1$ and $g > 0$. Hence $$\sum_{t=0}^\infty g^t = \frac{1}{1 - g}$$"
    assert statuses(text.replace("#", "<"))[-1] == "proved"
    assert statuses(text.replace("#", ">"))[-1] != "proved"


def test_orthogonal_vectors_raise_no_alarm():
    text = "Take $a, b \\in \\mathbb{R}^d$. # Then\n$$\\|a + b\\|^2 = \\|a\\|^2 + \\|b\\|^2$$"
    assert statuses(text.replace("#", r"Suppose $a \perp b$."))[-1] not in ALARMS
    assert statuses(text.replace("#", ""))[-1] in ALARMS


def test_the_sign_for_independence_is_used():
    text = r"Suppose $X # Y$. Then $$y = E[XY] = E[X] E[Y]$$"
    assert [statuses(text.replace("#", sign))[-1] == "proved" for sign in (r"\perp", r"\ne")] == [True, False]


def test_a_given_names_the_variable_of_a_constant():
    given = r"<!-- symsml: given w \text{ is the variable} --> <!-- symsml: given w, m \in \mathbb{R}^d -->"
    text = given + "\n\n" + r"$$y = \|w - m\|^2 = w^\top w # 2 w^\top m + \text{const}$$"
    assert [statuses(text.replace("#", sign))[-1] for sign in "-+"] == ["proved", "suspect"]


def test_i_is_the_identity_again_beside_a_transpose():
    text = "# Entropy\n\n$$I = a + b$$\n\n# Ridge\n\n" + r"$$y = (X^T X + c I) w = X^T X w # c w$$"
    assert [statuses(text.replace("#" + " c w", f"{sign} c w"))[-1] for sign in "+-"] == ["proved", "suspect"]


def test_an_event_in_a_sentence_is_no_fact():
    text = r"Among those with $W = w$ and $X = x$, $$y = E[Y \mid W = w] = E[Y \mid X = x]$$"
    assert statuses(text)[-1] != "proved"


def test_a_product_of_matrices_is_not_taken_for_a_number_to_make_a_step_fit():
    text = r"$$S = A D A^{-1}$$ Suppose $$S v = c v$$ Then $$y = v^T c v = # v$$"
    assert statuses(text.replace("#", "c v^T"))[-1] == "proved"
    assert statuses(text.replace("#", "S v^T"))[-1] != "proved"


def test_dots_are_no_term_of_their_own():
    left = r"1 - (1 - \frac{1}{2!} + \frac{1}{3!} - \cdots (-1)^{n+1} \frac{1}{n!})"
    right = r"\frac{1}{2!} - \frac{1}{3!} + \cdots (-1)^{n+1} \frac{1}{n!}"
    assert statuses(f"$$y = {left} = {right}$$")[-1] != "proved"
