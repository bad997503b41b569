"""Words that change what a step means. With them it is not proved or raises no alarm; with harmless words it does."""

import pytest

from symsml.discourse.defaults.topics import TOPICS
from tests.proofreading.test_context import ALARMS, report

SQUARE = r"Let $A, B \in \mathbb{R}^{n \times n}$ and $u, v \in \mathbb{R}^n$. "
PRODUCT_RULE = r"$$\frac{d}{dx}(x s) = s$$"

# A text with a gap, the words that put the default in doubt, and harmless ones.
BY_TOPIC = {
    "variance": (r"A normal law is given by its #. Let $Y \sim N(1, 9)$. $$Var(Y) = 9$$", "precision", "moments"),
    "rate": (r"Let $Y \sim \text{Gamma}(3, 2)$, with the # last. $$E[Y] = \frac32$$", "scale", "rate"),
    "trials": (r"Let $Y \sim \text{Geom}(p)$ count the #. $$E[Y] = \frac1p$$", "failures", "tosses"),
    "continuous": (r"Let $Y \sim U(0, 6)$ be a #. $$Var(Y) = 3$$", "roll of a die", "waiting time"),
    "ends": (r"Let $Y \sim U(1, 5)$, given by its start and #. $$E[Y] = 3$$", "width", "end"),
    "unchanged": (r"Let $Y \sim N(0, 1)$, and it is #. $$E[Y^2] = 1$$", "clipped", "stored"),
    "columns": (SQUARE + r"All vectors here are #. $$u^\top u = \|u\|^2$$", "rows", "real"),
    "row": (r"Each $u$ is a $1 \times d$ #. $$u^\top u = \|u\|^2$$", "row", "thing"),
    "inner-product": (
        SQUARE + r"We use the inner product #. $$\langle u, v \rangle = u^\top v$$",
        "induced by the metric",
        "of school",
    ),
    "norm": (SQUARE + r"A plain norm is the #. $$\|u\|^2 = u^\top u$$", "largest entry", "Euclidean one"),
    "determinant": (SQUARE + "Let $|A|$ hold the magnitudes of #. Then $$|A B| = |A| |B|$$", "its entries", "old"),
    "total": (r"Our density is #. Then $$\int p(t) dt = 1$$", "unnormalised", "smooth"),
    "shift": ("Let $B$ be the #. Then $$u_t (B v_t) = v_t (B u_t)$$", "lag operator", "budget"),
    "first-member": (r"Let $#$ be random, and the $Z_i$ be iid. Then $$E[Z_0] = E[Z_1]$$", r"Z_1, \ldots, Z_n", "Z_i"),
    "variance-throughout": (
        "The second argument of a normal is its #.\n\nUse\n===\n\nLet $Y \\sim N(1, 9)$. $$Var(Y) = 9$$",
        "scale",
        "variance",
    ),
    "moments": (r"Let $Y \sim \mathrm{#}(0, 1)$. Then $$E[Y] + E[-Y] = 0$$", "Cauchy", "Laplace"),
    "sample": (r"Put $Var(Y) = \frac{1}{#} \sum_i c_i$. Then $$Var(Y) = E[Y^2] - E[Y]^2$$", "n - 1", "n"),
    "juxtaposition": ("Juxtaposition denotes #. Then $$a b = b a$$", "concatenation", "multiplication"),
    "order": (
        SQUARE + r"We suppose $A \succeq 0$, which means that # is nonnegative. Then $$u^\top A u \ge 0$$",
        "every entry",
        "its form",
    ),
    "binomial": (r"Take a #. Then $$2 \binom{3}{1} = 6$$", "column vector", "count"),
    "mean": ("Let $E[w]$ denote the #. Then $$E[2w] = 2E[w]$$", "training error", "expectation"),
    "pairs": ("We denote the # by $(a, b)$. Then $$(a + c, b) = (a, b) + (c, 0)$$", "inner product", "point"),
    "intervals": ("We add #. Then $$[1, 2] + [0, 3] = [1, 5]$$", "the endpoints", "the entries"),
    "identity": (SQUARE + r"Let $I \in \mathbb{R}^{n \times n}$ be the #. $$A I = A$$", "image", "identity"),
    "division": ("We use # division. $$y = 2 (k / 2) = k$$", "integer", "a"),
    "whole-line": (r"Integrals are over the #. $$\int e^{-t^2} dt = \sqrt{\pi}$$", "positive axis", "whole line"),
    "stacking": (
        SQUARE + r"Let $\operatorname{vec}$ list the #. $$\operatorname{vec}(u v^\top) = v \otimes u$$",
        "rows",
        "columns",
    ),
    "matrix-power": (SQUARE + "Powers are #. $$y = A^2 u = A A u$$", "elementwise", "useful"),
    "jacobian": (SQUARE + r"A Jacobian has a row per #. $$\frac{\partial A u}{\partial u} = A$$", "input", "output"),
    "softmax": (
        r"Let $z \in \mathbb{R}^K$. Our softmax has a #. "
        r"$$\operatorname{softmax}(z)_i = \frac{e^{z_i}}{\sum_{j=1}^K e^{z_j}}$$",
        "temperature",
        "formula",
    ),
    "relu": (r"Our ReLU is #. $$\mathrm{ReLU}(-3) = 0$$", "leaky", "standard"),
    "suppressed": (r"We # of $c$. $$\sum_{i=1}^n c a_i = c \sum_{i=1}^n a_i$$", "omit the index", "make use"),
    "singular": (SQUARE + "Now $A$ is #. $$A A^{-1} u = u$$", "singular", "invertible"),
    "sizes": (r"Compare the #: $$3 \times 8 = 8 \times 3$$", "shapes", "products"),
    "adjoint": ("Let $z = a^2$. In the #, $$dz = 2 a da$$", "code", "end"),
    "signum": (r"The sign of # is 1. $$\operatorname{sign}(-t) = -\operatorname{sign}(t)$$", "zero", "three"),
    "summation": (r"We follow #. $$y = \delta_{ij} \delta_{ij} = \delta_{ij}$$", "Einstein", "Kronecker"),
    "base": (r"We count in #. $$\log 2 \approx 0.693$$", "bits", "nats"),
    "entropy": (r"This is the # entropy. $$H(X) \ge 0$$", "differential", "Shannon"),
    "iterate": ("Let $f(t) = 3t$. We # twice. $$y = f^2(t) = 9t^2$$", "apply it", "look"),
    "bar": (r"The bar denotes the #. Then $$y = \sum_{i=1}^n x_i = n \bar{x}$$", "product", "mean"),
    "arithmetic": ("Addition is #. $$y = (a + b) - b = a$$", "in floating point", "easy"),
    "curve": ("Move #. " + PRODUCT_RULE, "along the curve", "on"),
    "sharing": ("Here $s$ and $x$ are #. " + PRODUCT_RULE, "tied", "scalars"),
    "degrees": (r"The sine takes #. $$\frac{d}{dt} \sin t = \cos t$$", "degrees", "time"),
    "flow": (r"Let $s = x^2$, which we #. $$\frac{d}{dx}(x s) = 3x^2$$", "detach", "keep"),
    "range": (r"Now $k$ is #. $$\min_k (2k - 1)^2 = 0$$", "a whole number", "free"),
    "real": ("Here $z$ is a #. Then $$|z|^2 = z^2$$", "Fourier coefficient", "voltage"),
    "operator": ("Let $L$ be the #. $$L (c a) = c L a$$", "lag operator", "length"),
    "power": (SQUARE + r"Take the $T$-th #. $$\operatorname{tr}(A^T) = \operatorname{tr}(A)$$", "power", "step"),
    "square": (r"Consider the #, $R^2$. $$R^2 \ge 0$$", "coefficient of determination", "area"),
}
CHANGE_A_PROOF = [
    ("Assume $t > 0$. # it is another input. Then $$|t| = t$$", "This time", "Here"),
    (r"Take the # $\{t\}$. Then $$\{2t\} = 2 \{t\}$$", "fractional part", "value"),
    ("Denote by $t^k$ the #. Then $$t^0 - 1 = 0$$", "$k$-th iterate", "power"),
    ("Making $x$ # $s$ less. " + PRODUCT_RULE, "larger makes", "large, with"),
    ("We write $D t$ # the variance. Then $$y = D (3t) = 3 D t$$", "for", "beside"),
    (
        r"Let $b$ #. Then $$E_{a \sim \pi_\theta}[b \nabla_\theta \log \pi_\theta(a \mid s)] = 0$$",
        "depend on the action",
        "be a constant",
    ),
    (r"Let $s = \log #$. Then $$\frac{\partial}{\partial s}(v - s) = -1$$", "v", "u"),
    ("Let $s$ be their #. " + PRODUCT_RULE, "average", "price"),
    ("Here $s$ # on the input. " + PRODUCT_RULE, "may depend", "acts"),
    ("Let $c = 2$. We # $c$, and $$3c = 6$$", "halve", "use"),
    ("We pass $x$ through a layer and # $s$. " + PRODUCT_RULE, "call the output", "scale by"),
    (r"Let the # be $\pi$. Then $$\pi^2 > \pi$$", "prevalence", "constant of Euler"),
    (r"Let $i = #$. Then $$\sum_i i = \frac{n (n + 1)}{2}$$", r"0, \dots, n - 1", r"1, \dots, n"),
    (r"Here $y$ is drawn from $N(#, 1)$. Then $$\frac{d}{dm} E[m y] = E[y]$$", "m", "c"),
    (r"$$\frac{# \log y}{# \log t} = \frac{\log y}{\log t}$$", "d", "c"),
    (r"Let $#(t) = 1 + t^2$. For $t > 0$, $$\Gamma(t + 1) = t \Gamma(t)$$", r"\Gamma", "g"),
    (r"Let $p(t) = e^{-t^2} #$. Then $$\int_{-\infty}^\infty p(t) dt = 1$$", "", r"/ \sqrt{\pi}"),
    (r"Here $#$ is to base two. Then $$\frac{d}{dt} \log t = \frac1t$$", r"\log", "b"),
    (r"Let $y \in \{0, 1\}$. #, $y$ is softer, and $$y^2 = y$$", "After smoothing", "In a way"),
    (r"Let $Y$ be random. We put a # on $w$. Then $$Var(w Y) = w^2 Var(Y)$$", "prior", "bound"),
    ("The rate $c#$ falls. Then $$y = c(t + 1) = c t + c$$", "(t)", ""),
    ("Put $g(h) = a_h$. Then $$g(#) = g(h)$$", "2h", "2h - h"),
    (r"Let $x, z \sim N(0, 1)$ be independent. Then $$E#[(x + z)^2] = 2$$", "_x", ""),
    (r"Let $b$ # the action. Then $$\sum_{a=1}^n b = n b$$", "depend on", "reward"),
    ("Let $f(t) = 2t$. From now on we # the factor. Then $$f(3) = 6$$", "omit", "like"),
    ("Let $c = 2$. We # the rate by ten. Then $$3c = 6$$", "divided", "judged"),
    ("Here $s$ # the weights. " + PRODUCT_RULE, "normalises", "counts"),
    (r"Logarithms are #. $$\frac{d}{dt} \log t = \frac1t$$", "binary", "handy"),
    (r"$$y = \ln 2 \text{ nats} \approx 0.693 \text{ #}$$", "bits", "nats"),
    (
        SQUARE + r"Here $\otimes$ denotes the # product. $$(u \otimes v)^\top = u^\top \otimes v^\top$$",
        "outer",
        "Kronecker",
    ),
    (SQUARE + r"Write $A^{-1}$ for the #. $$A A^{-1} u = u$$", "pseudo-inverse", "inverse"),
    (r"Here $\Gamma(t)$ is the #. For $t > 0$, $$\Gamma(t + 1) = t \Gamma(t)$$", "gate", "gamma function"),
    (
        SQUARE + r"Take the inner product $\langle u, v \rangle = u^\top # v$. "
        r"$$\langle A u, v \rangle = \langle u, A^\top v \rangle$$",
        "B",
        "",
    ),
    (SQUARE + r"We use a norm $\|\cdot\|$, # Euclidean. $$\|u\|^2 = u^\top u$$", "not always", "the"),
    (
        SQUARE + r"Entry $(i, j)$ of a derivative is $#$. $$\frac{\partial A u}{\partial u} = A$$",
        r"\partial y_j / \partial x_i",
        r"\partial y_i / \partial x_j",
    ),
    ("Write $s$ for the # of $x$. " + PRODUCT_RULE, "sigmoid", "coefficient"),
    ("Let $x$ be a chance, and $s$ its #. " + PRODUCT_RULE, "complement", "cost"),
    ("Now $s$ #. " + PRODUCT_RULE, "evolves during training", "is a weight"),
    (r"Take the # $m$ of the inputs $x_1, x_2$. $$\frac{\partial (x_1 - m)}{\partial x_1} = 1$$", "mean", "bias"),
    (r"The rate $c$ # $t$. $$\sum_{t=1}^n c = n c$$", "decays like one over", "is used at"),
    (r"Let $h_2 = w h_#$. $$\frac{d h_2}{d w} = h_#$$", "1", "0"),
    (r"Let $Y$ be random. The weight $w$ is itself #. $$Var(w Y) = w^2 Var(Y)$$", "drawn", "small"),
    (r"Let $Y$ be random. We give $w$ a #. $$Var(w Y) = w^2 Var(Y)$$", "flat prior", "value"),
    (r"# $e$. Then $$\ln e = 1$$", "The error we denote by", "Euler found"),
    (r"Write $\bar{x}$ for the #. $$\sum_{i=1}^n x_i = n \bar{x}$$", "median", "mean"),
    ("Superscripts are #. $$y = w^1 w^2 = w^3$$", "layer indices", "small"),
    (r"# $t = 0$, $$e^t \approx 1 - t$$", "Near", "At"),
    ("Let $c = 2$. We # the rate. $$3c = 6$$", "halve", "keep"),
    ("Let $f(t) = t^2$. Take the cube, # $f$. $$f(2) = 4$$", "still calling it", "besides"),
    ("Let $f(t) = t^2$. Now $f$ #. $$f(2) = 4$$", "means half of that", "is applied"),
    ("Let $y \\in \\{-1, 1\\}$.\n\nLabels\n======\n\nThey are #. $$y^2 = 1$$", "bits instead", "as before"),
    (r"We # $Y \sim N(0, 1)$ by a sign. $$E[Y^4] = 3$$", "replace", "scale"),
    (SQUARE + r"We # that $A$ is symmetric. $$A^\top u = A u$$", "stop short of assuming", "assume"),
    (SQUARE + r"Let $A$ be symmetric, so $A^\top u = A u$. We # that restriction. $$A^\top u = A u$$", "lift", "keep"),
    (r"Let $w = #$. $$\sum_{k=0}^\infty w^k = \frac{1}{1 - w}$$", "3", "0.5"),
    (r"The weight is $w = #$. $$y = \frac{w}{w} = 1$$", "0", "4"),
    (r"With #, $$\frac13 = 0.333$$", "no rounding", "a calculator"),
    (r"Let $u$ be a # vector. $$\|u\|^2 = u^\top u$$", "row", "column"),
    (r"Each embedding $u$ is a # vector. $$\|u\|^2 = u^\top u$$", "row", "column"),
    (r"Let $u, v \in \mathbb{R}#$. $$|u \cdot v| = |u| |v|$$", "^3", ""),
    (r"Let $a, b \in #$. $$a b = b a$$", "SO(3)", r"\mathbb{R}"),
    (r"$$y = #(t^2) = t # t$$", r"\Delta", "c"),
    (r"$$y = # + # = 2 #$$", r"\mathcal{N}(0, 1)", "g(0, 1)"),
]
SLIP = r"$$\log(a + b) = \log a + \log b$$"
CHANGE_AN_ALARM = [
    ("Let $U_1 = (1 + c) U_0$. Then $$y = 2 (U_1 - #_1) = 2 ((1 + c) #_0 - #_1)$$", "u", "v"),
    (r"Addition is in floating point. $$y = a - a (1 + #) = a #$$", "c", r"\delta"),
    (r"# $$\max_p (2p + 1) = 3$$", "As $p$ is a chance,", "So"),
    ("# " + SLIP, "If logarithms were linear we would have", "So we have"),
    (
        SQUARE + r"$$\begin{aligned} y &= (u + v)^\top (u + v) \\ &= u^\top u + v^\top v # \end{aligned}$$",
        r"&& (u \perp v)",
        "",
    ),
    (r"Let $c = 10^{-6}$ and $x_k = 2^{-k}$. # $$|x_{k+1} - x_k| < c$$", "Iterate until", "Then"),
    ("# $$1 + 1 + 0 = 0$$", "The parity is", "So"),
    (r"Constants are dropped #. Then $$\log(5 t^3 (1 - t)) = 3 \log t + \log(1 - t)$$", "from now on", "there"),
    ("# " + SLIP + " hold?", "Does", "Hence"),
    ("We get " + SLIP + " This is #.", "wrong", "useful"),
    ("# " + SLIP, "Some of you wrote", "We get"),
    ("# " + SLIP, "It would be nice if we had", "We have"),
    ("We get " + SLIP + " which # two marks.", "cost", "earns"),
    ("#\n\n- " + SLIP, "Which of the following holds?", "We list the rules."),
    (r"#$\frac{d}{dt} \tanh t = 1 + \tanh^2 t$#", "~~", ""),
    (r"#, $$\log(5 t^3 (1 - t)) = 3 \log t + \log(1 - t)$$", "Discarding constants", "Hence"),
    ("# $$(y - s)^2 = (1 - y s)^2$$", "With our coding of the labels,", "Expanding,"),
    (
        r"Let $p_i = e^{z_i}$. #, $$y = \frac{\partial p_i}{\partial z_j} = p_i p_j + p_j$$",
        "When the indices differ",
        "So",
    ),
    (r"Let $a = w b$ and $c = w a$. # $$\frac{\partial c}{\partial w} = a$$", "Freezing the input,", "Then"),
    (r"$$\frac{d}{d#} (\frac12 w^2 + w) = -w^2 - w$$", "t", "w"),
    (r"$$y = \begin{pmatrix} 0 & 1 \\ 1 & 0 \end{pmatrix} # = #$$", r"\binom{4}{2}", "6"),
    (
        r"Let $Y$ be random, and the noise $U$ #. $$y = E[Y^2] + 2 E[Y U] + E[U^2] = E[Y^2] + E[U^2]$$",
        "have mean zero and be independent of it",
        "be random",
    ),
]


def last(text, words):
    return [None, *(finding.judgement for finding in report(text.replace("#", words)).findings)][-1]


@pytest.mark.parametrize("key", TOPICS)
def test_words_about_a_topic_make_a_proof_conditional(key):
    text, rival, harmless = BY_TOPIC[key]
    assert last(text, harmless).status == "proved"
    assert last(text, rival).message == f"it holds if {TOPICS[key].text}, but the text may say otherwise"


@pytest.mark.parametrize(("text", "rival", "harmless"), CHANGE_A_PROOF)
def test_words_keep_a_step_from_being_proved(text, rival, harmless):
    assert last(text, harmless).status == "proved"
    assert last(text, rival).status not in ("proved", "tested")


@pytest.mark.parametrize(("text", "excuse", "harmless"), CHANGE_AN_ALARM)
def test_words_keep_a_step_from_raising_an_alarm(text, excuse, harmless):
    assert last(text, harmless).status in ALARMS
    assert getattr(last(text, excuse), "status", None) not in ALARMS


@pytest.mark.parametrize("power", [r"\text{e-}4", r"\text{e}-4", r"\mathrm{e}{-4}", r"\texttt{E-4}"])
def test_an_upright_e_is_a_power_of_ten(power):
    assert last(rf"$$2 \times 3{power} = #$$", "0.0006").status == "proved"
    assert last(rf"$$2 \times 3{power} = #$$", "0.006").status in ALARMS


@pytest.mark.parametrize("declared", [r"\mathbf{1} \in \mathbb{R}^n", r"I \in \mathbb{R}^{n \times n}"])
def test_a_constant_array_that_is_given_a_size_stays_constant(declared):
    text = (
        rf"Let ${declared}$. $$y = (I - \frac{{#}}{{n}} \mathbf{{1}} \mathbf{{1}}^\top) \mathbf{{1}} = \mathbf{{0}}$$"
    )
    assert last(text, "1").status == "proved"
    assert last(text, "2").status != "proved"


def test_a_square_matrix_has_the_size_that_the_words_give():
    text = r"Let $A$ be a square matrix of size $n$. Then $$\det(c A) = c^# \det(A)$$"
    assert last(text, "n").status == "proved"
    assert last(text, "2").status != "proved"


def test_a_function_at_another_point_is_no_variant_of_its_formula():
    text = r"Let $J(t) = u \lim_k \frac{v + t}{k}$. $$J(w + c h) = u \lim_k \frac{v + (w # c h)}{k}$$"
    assert last(text, "+").status == "proved"
    assert last(text, "-").status in ALARMS


def test_a_lemma_does_not_prove_its_conclusion_for_all_values():
    text = r"\begin{lemma}If $t > 0$ then $|t| = t$.\end{lemma} \begin{proposition}# \[ |t| = t \]\end{proposition}"
    assert last(text, "For every real $t$,").status != "proved"
    assert last(text, "For every $t > 0$,").status == "proved"


def test_a_factor_one_that_is_put_in_may_be_left_out():
    text = r"Let $J(a, t) = u \lim_k \frac{v + a t}{k}$. $$y = c + J(#, w) = c + u \lim_k \frac{v + w}{k}$$"
    assert last(text, "1").status not in ALARMS
    assert last(text, "2").status in ALARMS
