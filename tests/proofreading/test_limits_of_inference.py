"""Where a rule of inference stops. Each text comes with a step that the rule proves, and one that it must not."""

import pytest

import symsml
from tests.proofreading.test_context import ALARMS, statuses

ONLY_THE_FIRST = {
    "a parameter that also acts through a name": (
        r"Let $r = y - # x$ and $L(w) = r^2 + w^2$. Then $$L(v) = r^2 + v^2$$",
        "a",
        "w",
    ),
    "the argument of a derivative": (
        r"We have $$z = \frac{\partial f}{\partial x}(a b) + c = c + \frac{\partial f}{\partial x}#$$",
        "(a b)",
        "(a) b",
    ),
    "a bound that was defined by the point": (
        r"Let $c = #$ and $g(x) = -x^2$. Then $$g(x) \le c.$$ So $$2 g(y) \le 2 c$$",
        "a^2",
        "g(x)",
    ),
    "a hat that is worked out from the variable": (
        r"Let $\hat{x} = 3 x$ and $L(u) = u^2$. Then $$\frac{\partial L(\hat{x})}{\partial x} = # \hat{x}$$",
        "6",
        "2",
    ),
    "a function whose letter the prose gives to a number": (
        r"Let $h(x) = w x$. # $$\frac{(x + h)^2 - x^2}{h} = 2x + w x$$",
        "Then",
        "With step size $h$,",
    ),
    "a Greek function that the step shows to be one": (
        r"Let $\sigma(z) = 1/(1 + e^{-z})$. Then $$\frac{d \sigma}{d z} = \sigma # \sigma^2$$",
        "-",
        "+",
    ),
    "a given that ties a symbol to the variable": (
        "<!-- symsml: given y + #^2 = 1 -->\n\n" + r"$$z = \frac{d}{dx} (x y) = y$$",
        "a",
        "x",
    ),
    "a bound with the letter of a random variable": (r"Suppose $X \le #$. Then $$\mathbb{E}[X] \le #$$", "M", "Y"),
    "the root of a singular matrix": (r"Let $A \succeq 0$ and $x \ne 0$. Then $$x^\top A^{1/2} x # 0$$", r"\ge", ">"),
    "an index that has a count of its own": (
        r"With $n$ samples#, $$z = \sum_k (p_k + 1) = \sum_k p_k + n$$",
        "",
        " and $K$ classes",
    ),
    "an order in two sizes": (r"The cost is $$n d^2 + d^3 = O(n #)$$", "", "d"),
    "remainders that cancel": (r"We have $$z = (x + #) - (y + #) = x - y$$", "r(h)", "o(h)"),
    "remainders that leave nothing": (r"We have $$z = O(h) - O(h) = #$$", "O(h)", "0"),
    "two draws from one law": (
        r"Let $$a = m + #$$ and $$b = k + #.$$ Then $$a - b = m - k$$",
        "e",
        r"\mathcal{N}(0, 1)",
    ),
    "the variables of a posterior": (
        r"The posterior over # is $$\pi \propto \frac{1}{\sigma} e^{-\mu^2} \propto e^{-\mu^2}$$",
        r"$\mu$",
        r"$\mu$ and $\sigma$",
    ),
    "a step size that is a width": (r"With $h$ hidden units, the cost is $$h^2 + 3h = O(#)$$", "h^2", "h"),
    "a step size that grows": (r"As $h$ #, $$e^h = 1 + O(h)$$", "shrinks", "grows"),
    "a polynomial that may be a cost": (r"#The cost is $$h^2 + 3h = O(h)$$", "<!-- symsml: given h \\to 0 -->\n\n", ""),
    "the length of a vector": (r"Let $w \in \mathbb{R}^d$. Then $$z = \sum_i (w_i + c) = \sum_i w_i + # c$$", "d", "n"),
    "a second size in the prose": (
        r"There are $n$ samples#. Then $$z = \sum_j (w_j + c) = \sum_j w_j + n c$$",
        "",
        " and $d$ weights",
    ),
    "a root that is a triangular factor": (
        r"Let $\Sigma^{1/2}$ be #. Then $$y = (\Sigma^{1/2})^\top x = \Sigma^{1/2} x$$",
        "the symmetric root, and $L$ the Cholesky factor",
        r"the Cholesky factor of $\Sigma$",
    ),
    "the root of any square matrix": (
        r"Let $A$ be a # matrix. Then $$y = (A^{1/2})^\top x = A^{1/2} x$$",
        "covariance",
        "square",
    ),
    "the root of a product": (
        r"Let $A \succ 0$ and $B \succ 0$. Then $$y = x^\top #$$",
        r"(ABA)^{1/2} (ABA)^{1/2} x = x^\top ABA x",
        r"(AB)^{1/2} x = x^\top A^{1/2} B^{1/2} x",
    ),
    "an undefined command on a bound letter": (
        r"We have $$y = \sq{x} + 1$$ and $$\sum_{#=1}^n \sq{x} = n \sq{x}$$",
        "k",
        "x",
    ),
    "two calls for a random number": (r"Let $$a = #$$ and $$b = #.$$ Then $$a - b = 0$$", "f(u)", r"\mathrm{rand}()"),
    "two draws in one step": (r"We have $$z = \mathrm{#}(p) - \mathrm{#}(p) = 0$$", "mode", "sample"),
    "two open signs": (r"Let $$a = x # s$$ and $$b = x # s.$$ Then $$a - b = 0$$", "+", r"\pm"),
    "terms that are left out": (r"Let $$a = x + #$$ and $$b = x + #$$ Then $$a - b = 0$$", "s", r"\dots"),
    "functions that meet at a point": (
        r"We have $$f(x) = g(x)$$ #. Then $$\frac{d}{dx} f(x) = \frac{d}{dx} g(x)$$",
        "everywhere",
        "at the crossing point",
    ),
    "functions that meet, at another point": (
        r"At the crossing point, $$f(x) = g(x).$$ So $$z = 2 f(#) = 2 g(#)$$",
        "x",
        "y",
    ),
    "the slopes of functions that meet": (
        r"At the crossing point, $$f(x) = g(x).$$ So $$z = 2 f#(x) = 2 g#(x)$$",
        "",
        "'",
    ),
    "a cross product": (
        r"We have $$z = (a \times b) \times c = a \times (b \times c)$$ for #.",
        "all numbers",
        r"vectors in $\mathbb{R}^3$",
    ),
    "the argument of a composition": (r"We have $$z = 2 (g \circ f)(a b) = (g \circ f)# \cdot 2$$", "(a b)", "(a) b"),
    "a composition that both sides begin with": (r"We have $$z = (g # f)(a b) = (g # f)(a) b$$", "+", r"\circ"),
    "a product of two functions": (
        r"We have $$z = \frac{\partial (f #)}{\partial x} = # \frac{\partial f}{\partial x}$$",
        "c",
        "g",
    ),
    "a mean under a second law": (
        r"Suppose $$\mathbb{E}[X] = 0.$$ Then $$\mathbb{E}_{#}[X] + c = 0 + c$$",
        "X",
        "q",
    ),
    "a parameter that a mean binds": (
        r"Let $h(#) = # \, \mathbb{E}_{x \sim p}[#]$. Then $$h(y) = y \, \mathbb{E}_{x \sim p}[y]$$",
        "u",
        "x",
    ),
    "the matrix of an eigenvalue": (r"If $Ax = # x$, then $$z = Ax = xA$$", "2 +", r"\lambda"),
    "the matrix of a given eigenvalue": ("<!-- symsml: given Ax = # x -->\n\n$$z = Ax = xA$$", "2 +", r"\lambda"),
    "a letter that a later section draws anew": (
        "One\n===\n\nLet $$z = w x + b.$$\n\nTwo\n===\n\nHere $#$ is a standard normal variable. $$z - b = w x$$",
        "x",
        "z",
    ),
}
TRUE_STEPS = [
    r"We have $$z = \sum_i (a_{i+1} - a_i) = a_n - a_0$$",
    r"We have $$z = \sum_t (a_t - a_{t-1}) = a_T - a_1$$",
    r"The error gets worse as $h$ grows: $$z = e^h = 1 + h + O(h^2)$$",
    r"We have $$z = \sum_k \frac{\lambda^k}{k!} = e^\lambda$$",
    r"We have $$z = \sum_k \binom{n}{k} = 2^n$$",
    r"We have $$z = \sum_t \gamma^t r = \frac{r}{1 - \gamma}$$",
    r"We have $$z = \sum_i i = \frac{n(n-1)}{2}$$",
    r"We have $$z = \frac{1}{n} \sum_j (w_j + c) = \frac{1}{n} \sum_j w_j + \frac{d c}{n}$$",
    r"Let $A \subseteq B$. Then $$A \cap B = A$$",
    r"For any event $A$ in the sample space $\Omega$, $$A \cap \Omega = A$$",
    r"Let $\hat{x} = (x - \mu)/s$. Then $$\frac{\partial f(\hat{x})}{\partial x} = \frac{1}{s} f'(\hat{x})$$",
    r"Let $\sigma(x) = 1/(1 + e^{-x})$. Then $$\frac{d}{dx} \frac{x^2}{2 \sigma^2} = \frac{x}{\sigma^2}$$",
    r"We have $$z = (x + O(h)) - (y + O(h)) = x - y + O(h)$$",
    r"We have $$z = (1 + O(1/n))(2 + O(1/n)) = 2 + O(1/n)$$",
]


@pytest.mark.parametrize("name", ONLY_THE_FIRST)
def test_a_rule_stops_where_it_would_prove_a_false_step(name):
    text, right, wrong = ONLY_THE_FIRST[name]
    assert statuses(text.replace("#", right))[-1] == "proved"
    assert statuses(text.replace("#", wrong))[-1] not in ("proved", "tested")


@pytest.mark.parametrize("text", TRUE_STEPS)
def test_a_guess_raises_no_alarm_at_a_true_step(text):
    assert not ALARMS & set(statuses(text))


def test_a_later_special_case_does_not_prove_a_step():
    step = r"We get $$(a + b)^2 = 2 a^2 + 2 b^2"
    assert statuses(step + ",$$ where $b = a$.")[0] == "proved"
    assert statuses(step + ".$$ For the symmetric case, let $b = a$.")[0] != "proved"


@pytest.mark.parametrize(
    "remark",
    [
        ",$$ with equality when we take $b = a$.",
        ",$$ with equality if and only if $b = a$.",
        ".$$ Here equality holds if we set $b = a$.",
        r", \quad \text{with equality if } b = a$$",
    ],
)
def test_the_case_of_equality_does_not_prove_a_bound(remark):
    assert statuses(r"We get $$(a + b)^2 \le 2 a^2 + 2 b^2" + remark)[0] == "proved"
    assert statuses(r"We get $$(a + b)^2 \ge 2 a^2 + 2 b^2" + remark)[0] not in ("proved", "tested")


def test_a_sum_that_telescopes_wrongly_over_any_range_keeps_its_alarm():
    assert statuses(r"We have $$z = \sum_i (a_{i+1} - a_i) = a_0 - a_n$$")[-1] in ALARMS


def test_a_standard_function_is_not_tested_where_the_text_gives_it_a_formula():
    text = r"Let $#(x) = x^2$. Then $$y = \Gamma(x + 1) = x \Gamma(x)$$"
    assert statuses(text.replace("#", "f"))[-1] in ("proved", "tested")
    assert statuses(text.replace("#", r"\Gamma"))[-1] == "unknown"


def test_a_series_without_limits_is_given_no_last_term():
    assert symsml.check(r"\sum_k \frac{x^k}{k!} = e^x").verdict == "unknown"
