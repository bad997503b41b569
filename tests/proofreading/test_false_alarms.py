"""Steps that fail to the letter and are no mistakes, each beside a slip that must still be caught."""

import pytest

from tests.proofreading.test_context import ALARMS, report, statuses


@pytest.mark.parametrize(
    ("step", "right", "wrong", "condition"),
    [
        (r"-\frac14 \log \frac14 - \frac34 \log \frac34 = # \text{ bits}", "0.811", "0.781", "logarithm is 2"),
        (r"\log 1000 = #", "3", "4", "logarithm is 10"),
        (r"2^{\log n} = #", "n", "2n", "logarithm is 2"),
        (r"\frac23 = #", "0.666", "0.665", "cut off"),
        (r"\frac{49}{500} = #", "0.1", "0.2", "one digit"),
        ("0.33 + 0.33 = #", "0.67", "0.69", "rounded"),
        (r"\frac{1000}{3} = #", "333", "335", "whole number"),
        (r"\begin{pmatrix} 5 \\ 2 \end{pmatrix} = #", "10", "20", "binomial"),
        (r"\sum_{i=1}^n x_i - c = \sum_{i=1}^n x_i # nc", "-", "+", "takes in the terms"),
        (r"E[(X - \mu)^2] = E[X^2] # \mu^2", "-", "- 2", "mean of X"),
    ],
)
def test_a_step_that_holds_by_a_convention_names_it(step, right, wrong, condition):
    judgement = report(f"$$y = {step.replace('#', right)}$$").findings[-1].judgement
    assert judgement.status == "conditional"
    assert condition in judgement.message
    assert statuses(f"$$y = {step.replace('#', wrong)}$$")[-1] in ALARMS


def test_exact_decimals_are_no_excuse():
    assert statuses(r"$$y = 0.25 \cdot 0.5 = 0.127$$")[-1] == "refuted"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"\quad \text{if } u > 0", r"\quad \text{otherwise}"),
        (", & u > 0", r", & u \le 0"),
        (r"\text{ for } u = 1", r"\text{ for } u = 2"),
    ],
)
def test_rows_with_different_conditions_are_cases(first, second):
    rows = r"$$\begin{{aligned}} f(u) &= u^2 {} \\ &= -u^2 {} \end{{aligned}}$$"
    assert set(statuses(rows.format(first, second))) == {"assumed"}
    assert "proved" not in statuses(rows.format(first, second) + "\n\n$$y = f(-1) = 1$$")
    assert set(statuses(rows.format(first, first))) != {"assumed"}


@pytest.mark.parametrize(
    "words", ["Dropping constants,", "To first order in $h$,", "Ignoring terms free of $u$,", "For small $h$,"]
)
def test_words_may_allow_a_loose_equality_but_no_wrong_sign(words):
    loose = " $$y = (u + h)^2 = u^2 + 2uh$$"
    assert statuses(words + loose)[-1] == "unknown"
    assert statuses(words + " that is all. Next," + loose)[-1] in ALARMS
    assert statuses(words + " $$y = (u + h)^2 = u^2 - 2uh + h^2$$")[-1] in ALARMS


@pytest.mark.parametrize(
    "text",
    [
        "Find the error: $$y = (a + b)^2 = a^2 + b^2$$",
        "What is wrong here?\n\n$$y = (a + b)^2 = a^2 + b^2$$",
        "Then $$y = 2 - 1 = 0,$$ a contradiction.",
        r"$$y = u^2 - 2u \overset{!}{=} u^2 + 2u$$",
        r"$$y = (a + b)^2 \stackrel{?}{=} a^2 + b^2$$",
        "By Pythagoras, $$y = \\|a + b\\|^2 = \\|a\\|^2 + \\|b\\|^2$$",
        "The scores are normalised. $$y = R (U^T U)^{-1} U^T Y = R U^T Y$$",
        r"$$y = \frac{d}{du} h(u) = h(u) (1 + h(u))$$",
        r"$$y = 2 \cdot 3 = 6 \, \mathrm{GB}$$",
        r"The shapes are $$(3 \times 4) \cdot (4 \times 2) = 3 \times 2$$",
        r"Let $f(u, v) = u v^2$. At our point, $$\nabla f(u, v) = \begin{bmatrix} 1 \\ 2 \end{bmatrix}$$",
        r"$$y = \sqrt{z + h u + O(h^2)} = \sqrt{z} + \frac{1}{2 \sqrt{z}} (h u + O(h^2)) + O(h^2)$$",
        r"$$y = q(a \mid b, c) = \frac{q(b \mid a) \, q(a \mid c)}{q(b \mid c)}$$",
        r"We have $$-\frac{n}{2} \frac{1}{v} + \frac{1}{2v^2} \sum_{i=1}^n (x_i - m)^2 = 0$$",
        r"$$y = 1 \cdot t^{k} (1 - t)^0 = t$$",
        r"$$y = {e^{(0)}}^T e^{(0)} = {e^{(1)}}^T e^{(1)}$$",
        r"$$g(x) = \ln p(y = 1 | x) \propto \ln p(x | y = 1) + \ln p(y = 1)$$",
        r"$$s = c^2 + u v + v u = c^2$$",
        r"$$\log p(x \mid m) = -(x - m)^2 + \text{const} = 2xm - m^2 + \text{const}$$",
        "The odds are $$0.75 : 0.25 = 3 : 1$$",
        "$$y = k(u, v) = k(v, u)$$",
        r"$$y = \Phi(-z) = 1 - \Phi(z)$$",
        r"$$y = \int_a^b u \phi(u) \, du = \phi(a) - \phi(b)$$",
        r"$$y = \min_w \frac1n \sum_i (u_i - w)^2 = \min_w \sum_i (u_i - w)^2$$",
        r"$$y = e^{iu} = \cos u + i \sin u$$",
        r"$$y = |2 \pi \Sigma| = (2 \pi)^d |\Sigma|$$",
        r"$$y = d(uv) = u \, dv + v \, du$$",
        r"$$y = \frac13 = 0.\overline{3}$$",
        r"$$y = \frac13 = .33$$",
        "$$p_k = a p_{k-1}$$\n\n$$a = 1 - p$$\n\n$$p_k = p (1 - p)^k$$",
    ],
)
def test_no_alarm(text):
    assert ALARMS.isdisjoint(statuses(text))


@pytest.mark.parametrize(
    "text",
    [
        "With naive Bayes we get $$y = (a + b)^2 = a^2 + b^2$$",
        r"$$y = \min_w ((u - w)^2 + w) = \min_w (u^2 + 2uw + w^2 + w)$$",
        r"\begin{eqnarray} y & = & \sum_{i=1}^n (u_i - 1)^2 \\ & = & \sum_{i=1}^n (u_i^2 + 2 u_i + 1) \end{eqnarray}",
        "$$y = (f(u) + f(v))^2 = f(u)^2 + f(v)^2$$",
    ],
)
def test_the_slips_beside_them(text):
    assert statuses(text)[-1] in ALARMS


@pytest.mark.parametrize(
    "text",
    [
        r"$$w = w - \eta g$$ $$y = w + 2 \eta g = w$$",
        r"With $\lambda = 1$ it is simple. In general, $$y = (n + \lambda)^2 = n^2 + 2n + \lambda^2$$",
        r"Here $v$ is a function of $u$. $$y = \frac{d}{du} (u v) = v$$",
        r"Let $K \in \mathbb{R}^{n \times n}$. $$Y = K \frac{dK}{dt} = \frac{dK}{dt} K$$",
        r"$$y = \mathrm{tr}(K^{-1} \frac{dK}{dt}) = \mathrm{tr}(K^{-1}) \frac{dK}{dt}$$",
        "$$y = K(U, X) K(X, X)^{-1} v = K(X, X)^{-1} K(U, X) v$$",
        "$$y = A (A u + B v) = A^2 u + B A v$$",
        r"$$y = \nabla_\theta (\theta^2 + \epsilon_\theta) = 2 \theta$$",
        r"$$y = \frac{\partial}{\partial \theta} (\theta u - \log Z) = u$$",
        r"$$y = E_q[\log p(u, z) - \log q(z)] = E_q[\log p(u, z)] - \log q(z)$$",
        r"$$y = E_\pi[R_t G_t] = R_t E_\pi[G_t]$$",
        r"$$y = \sqrt{0.0025} = 0.1$$",
        r"$$y = \nabla_\theta E_{\tau \sim \pi_\theta}[R(\tau)] = 0$$",
        r"$$y = \nabla_\phi E_{q_\phi(z)}[\log q_\phi(z)] = E_{q_\phi(z)}[\nabla_\phi \log q_\phi(z)]$$",
        r"$$f(u^*) = 0$$ $$y = f(u) + 1 = 1$$",
        r"Let $Q(s, a) = 1$. $$y = r + Q(s', a') = r + 1$$",
        r"$$y = \sum_{i \in S} u_i = \sum_i u_i$$",
        r"$$y = E[X \log p(X)] = E[X] \log p(X)$$",
        r"$$y = q(u \mid u') q(u') = q(u' \mid u) q(u)$$",
        r"$$y = \frac{\partial}{\partial w} (L + w^2) = 2w$$",
        r"$$s = \sum_{i=1}^m u_i$$ $$y = \sum_i (u_i - b) = \sum_i u_i - n b$$",
        "$$y = x^T w = w x^T$$",
        "$$y = W_2 W_1 x = W_1 W_2 x$$",
    ],
)
def test_context_that_must_not_prove_a_mistake(text):
    assert statuses(text)[-1] not in ("proved", "tested")


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"With $\lambda = 1$ we get $$y = (n + \lambda)^2 = n^2 # 2n + 1$$", "+", "-"),
        (
            r"$$p(\theta \mid D) \propto \prod_k \theta_k^a \propto 2 \prod_k \theta_k^{# a}$$",
            "+",
            "-",
        ),
        (r"$$\ell(b) = (u - b_0 - b_1)^2 + \text{const} = (b_0 # b_1 - u)^2 + 1 + \text{const}$$", "+", "-"),
        (r"$$q(x_{t-1}) \propto e^{1 - x_{t-1}^2} \propto e^{# x_{t-1}^2}$$", "-", "+"),
        (r"The likelihood is $$p(x \mid r) = \frac{r^x e^{-r}}{x!} \propto r^x e^{# r}$$", "-", "+"),
        (r"$$y = \sum_i (u_i - c)^2 = \sum u_i^2 - 2c \sum_i u_i # n c^2$$", "+", "-"),
        (r"$$y = E_q[\log p(u) + \log p(z)] = \log p(u) # E_q[\log p(z)]$$", "+", "-"),
        (r"$$y = A (A u + B v) = A^2 u # A B v$$", "+", "-"),
        (r"With $a_1 = 3, a_2 = 1$, $$\frac{a_1}{a_1 # a_2} = \frac34$$", "+", "-"),
        (r"$$h (1 - \theta) = t \theta$$ $$\hat\theta = \frac{h}{h # t}$$", "+", "-"),
        (r"$$X^T X w = X^T y$$ $$w^* = # (X^T X)^{-1} X^T y$$", "+", "-"),
        (r"$$l'(u) = \frac{h}{u} - \frac{t}{1 - u} = 0$$ $$h (1 # u) = t u$$", "-", "+"),
        (r"$$RSS = \sum_i (y_i - b)^2$$ $$\frac{\partial RSS}{\partial b} = # 2 \sum_i (y_i - b)$$", "-", "+"),
        (r"$$y = x - K H x = (I # K H) x$$", "-", "+"),
        (r"$$y = \nabla_m (x - m)^T A (x - m) = # (A + A^T) (x - m)$$", "-", "+"),
        (r"$$y = \bm{x} e^{\bm{w}^T \bm{x}} e^{c} = \bm{x} e^{\bm{x}^T \bm{w} # c}$$", "+", "-"),
        (r"$$y = q + a (\max_b Q(s, b) - q) = (1 # a) q + a \max_b Q(s, b)$$", "-", "+"),
        (r"$$Y = X^T (X X^T + c I) = (X^T X # c I) X^T$$", "+", "-"),
        (r"The Hessian $H$ gives $$y = \nabla_x x^T H x = # H x$$", "2", "-2"),
        (r"$$y = (t - w_0 - w^T x)^2 = (t - w_0)^2 # 2 (t - w_0) w^T x + (w^T x)^2$$", "-", "+"),
        (r"$$y = (\bm A \bm B)^\prime = #$$", r"\bm B^{\prime} \bm A^\prime", r"-\bm B^{\prime} \bm A^\prime"),
        (r"$$y = \|\mbox{\boldmath$x$}\|^2 = # \mbox{\boldmath{$x$}}^{\mkern-1mu T} \boldsymbol{x}^{}$$", "+", "-"),
        (r"$$y = (a + b)^2 = a^2 # 2ab + \mathchoice{b}{c}{c}{c}^2 (\#eq:square)$$".replace(r"\#", "\\\0"), "+", "-"),
        (r"$$y = 2 \iint f(u, v) \, du \, dv = \iint f(u, v) \, du \, dv # \int \int f(u, v) \, du \, dv$$", "+", "-"),
        (r"$$y = \partial_w \sigma(w x + b) = # x \sigma(w x + b) (1 - \sigma(w x + b))$$", "+", "-"),
        (r"$$y = \sigma (a + b) e^c = \sigma a e^c # \sigma b e^c$$", "+", "-"),
        (r"$$y = 1 - \sigma(z) = \sigma(#z)$$", "-", "-2"),
    ],
)
def test_more_ways_to_write_a_true_step(text, right, wrong):
    true, false = (text.replace("#", each).replace("\0", "#") for each in (right, wrong))
    assert statuses(true)[-1] == "proved"
    assert statuses(false)[-1] != "proved"


def test_a_sum_that_may_cover_the_next_term_is_not_surely_wrong():
    assert statuses(r"$$y = \sum_{i=1}^n (u_i - c) = \sum_{i=1}^n u_i - c$$")[-1] == "suspect"


@pytest.mark.parametrize(
    "step",
    [
        r"\sum_{i=1}^n (u_i - \hat\mu)^2 = \sum_{i=1}^n u_i^2 - n \hat\mu^2",
        r"\text{sign}(1 - 1) = 1",
        r"a \times b = -b \times a",
        r"3 + 4 \equiv 1",
        r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix} + \begin{bmatrix} 1 & 1 \end{bmatrix} = "
        r"\begin{bmatrix} 2 & 3 \\ 4 & 5 \end{bmatrix}",
    ],
)
def test_what_a_convention_may_explain_is_suspect_and_not_refuted(step):
    assert statuses(f"$$y = {step}$$")[-1] == "suspect"


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose $a = b$. $$y = \frac{a + 0}{a + b + 3} = \frac{1}{5}$$",
        r"$$y = \frac{m_k}{\sum_{k=1}^K m_k} = \frac{\sum_{i=1}^n w_{ik}}{\sum_{k=1}^K \sum_{i=1}^n w_{ik}}$$",
        r"$$y = 1 \cdot t^{\mathbb{1}(u = 1, v = k)} (1 - t)^0 (a + b) = t (b + a)$$",
        r"$$y = \mathbf{e}^{[n]} \mathbf{V}^\top \mathbf{u} = (\mathbf{V} \mathbf{e}^{(n)})^\top \mathbf{u}$$",
    ],
)
def test_an_edit_that_stands_in_for_context_is_no_slip(text):
    assert ALARMS.isdisjoint(statuses(text))


def test_a_covariance_is_not_worked_out_under_an_unsaid_independence():
    text = r"$$# = E[UV] - E[U] E[V] = 2 E[UV] - E[UV] - E[UV]$$"
    assert statuses(text.replace("#", r"\operatorname{Cov}(U, V)"))[-1] in ALARMS
    assert statuses(text.replace("#", "y"))[-1] == "conditional"
