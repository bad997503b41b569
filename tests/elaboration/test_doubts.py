"""Notation with several parses, properties that the givens leave open, and what moves with a variable."""

import pytest

import symsml

RANDOM = [r"X, Y \text{ random}"]
SQUARE = [r"A, B \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"]
PATH = [r"y \text{ depends on } x"]
MODEL = [r"y = wx + \epsilon"]
RAMP = [r"f(x) = 2x \text{ for } 0 \le x \le 1"]


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        # The reading that usage supports is proved, and a claim that fails in every reading is refuted.
        (r"\log(1-p)^n = n \log(1-p)", r"\log(1-p)^n = n \log(1+p)", []),
        (r"E(X - E[X])^2 = \operatorname{Var}(X)", r"E(X - E[X])^2 = E[X^2]", RANDOM),
        (r"E(X - a)(Y - b) = E[XY] - aE[Y] - bE[X] + ab", r"E(X - a)(Y - b) = E[XY] - ab", RANDOM),
        (r"\operatorname{Var}(X-Y) = E[(X-Y)^2] - E[X-Y]^2", r"E[(X-Y)^2] = E[X-Y]^2", RANDOM),
        (r"\frac{d}{dx} x^2 + 2x = 4x", r"\frac{d}{dx} (x^2 + 2x) = \frac{d}{dx} x^2 + 2x", []),
        (r"\frac{d}{dx}(x^2) e^x = 2x e^x", r"\frac{d}{dx}(x^2) e^x = x e^x", []),
        (r"\frac{d}{dx}(x+1)(x-1) = 2x", r"\frac{d}{dx}(x+1)(x-1) = x", []),
        (
            r"\frac{d}{dx} f(x) g(x) + f(x) \frac{d}{dx} g(x) = \frac{d}{dx}(f(x) g(x))",
            r"\frac{d}{dx} f(x) g(x) - f(x) \frac{d}{dx} g(x) = \frac{d}{dx}(f(x) g(x))",
            [],
        ),
        (r"\prod_{i=1}^n a_i b = b^n \prod_{i=1}^n a_i", r"\prod_{i=1}^n a_i b = \prod_{i=1}^n a_i", []),
        (r"\sum_{i=1}^n (a_i + c) = \sum_{i=1}^n a_i + nc", r"\sum_{i=1}^n (a_i + c) = \sum_{i=1}^n a_i + c", []),
        (r"\operatorname{tr}(A+B) A = \operatorname{tr}(AA + BA)", r"\operatorname{tr}(A+B) A = \det A", SQUARE),
        (r"\nabla_A \det A = \det A A^{-\top}", r"\nabla_A \det A = \det A A^{-1}", SQUARE),
        (r"2x + 2y = 2(x + y) \; (3)", r"2x + 2y = 2(x - y) \; (3)", []),
        (r"\sum_{i < j \le n} 1 = n(n-1)/2", r"\sum_{i < j \le n} 1 = n^2", []),
        (r"\sum_{t=0}^2 \sum_{s \le t} a_s = 3a_0 + 2a_1 + a_2", r"\sum_{t=0}^2 \sum_{s \le t} a_s = 2a_1 + a_2", []),
        # Where usage supports none, the readings must agree.
        (r"1/2a \ge 0", r"1/2a = a", ["a > 0"]),
        (r"\log a/b \le 0", r"\log a/b = \log a + \log b", ["0 < a < 1", "b > 1"]),
        (r"\log p (1-p) \le 0", r"\log p (1-p) = \log p", ["0 < p < 1"]),
        # An open property is general in a proof and narrow in a refutation.
        (r"(A+B)^2 = A^2 + AB + BA + B^2", r"(A+B)^2 = A^2 + AB + B^2", []),
        (r"\operatorname{Cov}(X, Y) = E[XY] - E[X] E[Y]", r"E[X + Y] = E[X]", [r"X \text{ random}"]),
        (r"E[aX + b] = aE[X] + b", r"E[aX + b] = aE[X]", [r"X \text{ random}"]),
        (r"(n+1)^2 = n^2 + 2n + 1", r"(n+1)^2 = n^2 + 1", []),
        (r"|\pi - 1| = 1 - \pi", r"\pi > 3", [r"0 < \pi < 1"]),
        (r"\mathbb{E} e^X > 0", r"\mathbb{E} e^X > 1", RANDOM),
        (r"\sqrt{\operatorname{Var}(X)} = \sigma", r"E[X^2] = \sigma", [r"X \sim N(0, \sigma^2)"]),
        (r"\|\mathbf{x}\|^2 = \sum_i x_i^2", r"\|\mathbf{x}\|^2 = \sum_i x_i", [r"\mathbf{x} \in \mathbb{R}^n"]),
        (r"(Ax)_i = \sum_j a_{ij} x_j", r"(Ax)_i = \sum_j a_{ji} x_j", SQUARE),
        (r"x_k \ge x_j", r"x_k = x_j", [r"x_k \ge x_i \text{ for all } i"]),
        # Dependence.
        (r"\frac{d}{dx}(xy) = y + x \frac{dy}{dx}", r"\frac{d}{dx}(xy) = y", PATH),
        (r"\sum_{i=1}^n 2y = 2 \sum_{i=1}^n y", r"\sum_{i=1}^n y = ny", [r"y \text{ depends on } i"]),
        (r"2xy \propto xy", r"xy \propto x", [*PATH, r"x \text{ is the variable}"]),
        (
            r"\frac{d}{dt} \|y\|^2 = 2 y^\top \frac{dy}{dt}",
            r"\frac{d}{dt} \|y\|^2 = y^\top \frac{dy}{dt}",
            [r"y \in \mathbb{R}^n", r"y \text{ depends on } t"],
        ),
        (
            r"\frac{df}{dt} = \frac{\partial f}{\partial t} + \frac{\partial f}{\partial x} \frac{dx}{dt}",
            r"\frac{df}{dt} = \frac{\partial f}{\partial x} \frac{dx}{dt}",
            [r"f \text{ depends on } x, t", r"x \text{ depends on } t"],
        ),
        (
            r"\frac{\partial}{\partial w} (y - wx)^2 = -2x(y - wx)",
            r"\frac{\partial}{\partial w} (y - wx)^2 = 2(s - x)(y - wx)",
            [r"y := r + ws", r"y \text{ constant}"],
        ),
        (
            r"\frac{\partial^2}{\partial w^2} (y - wx)^2 = 2x^2",
            r"\frac{\partial^2}{\partial w^2} (y - wx)^2 = 2x",
            MODEL,
        ),
        (
            r"\frac{\partial L}{\partial w} = -2x(y - \hat y)",
            r"\frac{\partial L}{\partial w} = 2x(y - \hat y)",
            [*MODEL, r"\hat y = wx", r"L = (y - \hat y)^2"],
        ),
        (r"\lim_{n \to \infty} k/n = 0", r"\lim_{n \to \infty} k/n = 1", [r"k \le n"]),
        # A definition on a range.
        (r"\int_0^1 f(x) dx = 1", "f(1/2) = 2", RAMP),
        ("f(x) = |x|", "f(x) = x", [r"f(x) = x \text{ for } x \ge 0", r"f(x) = -x \text{ for } x < 0"]),
        (r"\sqrt{x}^2 = x", r"\sqrt{x}^2 = 2x", []),
    ],
)
def test_what_a_reader_would_decide_is_decided(true, false, given):
    assert (symsml.check(true, given).verdict, symsml.check(false, given).verdict) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"1/2a = \frac{1}{2a}", []),
        (r"a/bc = \frac{ac}{b}", []),
        (r"\log a/b = \log a - \log b", []),
        (r"\log p (1-p) = \log p + \log(1-p)", []),
        (r"\log p x = x \log p", []),
        (r"\log a \cdot b = \log a + \log b", []),
        (r"\log 1 - p = \log(1-p)", []),
        (r"\ln(x)^2 = 2 \ln x", []),
        (r"3 \frac12 = 3.5", []),
        (r"E(aX)^2 = a^2 E(X^2)", RANDOM),
        (r"\sum_{i=1}^n x_i - m = 0", [r"m := \frac1n \sum_{i=1}^n x_i"]),
        (r"\sum_{i=1}^n x_i + y_i + 1 = n + \sum_{i=1}^n (x_i + y_i)", []),
        (r"\arg\min_x (x-1)^2 + 5 = 1", []),
        (r"\frac{d}{dx} \sin(x) \cdot x = x \cos x", []),
        ("K(x - y) = -K(y - x)", []),
        ("W_1 W_2 = W_2 W_1", []),
        (r"x^\top A y = y^\top A x", [r"x, y \in \mathbb{R}^n"]),
        (r"\frac1T \le \frac{1}{\sqrt T}", []),
        (r"\sqrt{2\pi\sigma^2} = \sigma \sqrt{2\pi}", []),
        (r"\operatorname{Cov}(x, \epsilon) = 0", [r"\epsilon \text{ random}"]),
        (r"E[\hat f(x) X] = \hat f(x) E[X]", RANDOM),
        (r"E[w_{t+1}] = w_t - \eta E[g_t]", [r"w_{t+1} = w_t - \eta g_t", r"g_t \text{ random}"]),
        (r"\int_0^1 x_s \, ds = x_s", []),
        (r"\min_w (y - wx)^2 = \epsilon^2", [*MODEL, "x > 0"]),
        (r"\frac{d}{dt} f(x(t), t) = \frac{\partial}{\partial t} f(x(t), t)", []),
        ("e^{A + B} = e^A e^B", []),
    ],
)
def test_a_claim_that_holds_in_some_reading_only_is_unknown(claim, given):
    result = symsml.check(claim, given)
    assert (result.verdict, result.code, result.some_reading_holds) == ("unknown", "readings-disagree", True)


@pytest.mark.parametrize(
    ("claim", "given", "code"),
    [
        (r"(Ax)_i = A_{ij} x_j", SQUARE, "readings-disagree"),
        (r"(x+1)^2 + C = x^2 + 2x + C", [], "readings-disagree"),
        (r"(3 \times 4)(4 \times 5) = 3 \times 5", [], "readings-disagree"),
        (r"\sin 30 = 1/2", [], "readings-disagree"),
        ("y(0) = 1", ["y = e^x"], "readings-disagree"),
        (r"A A^{-1} = \mathbb{1}", SQUARE, "readings-disagree"),
        (r"\sum_i (a_i + 1) - \sum_i (b_i + 1) = \sum_i a_i - \sum_i b_i", [], "readings-disagree"),
        (r"A = [A_{ij}]", SQUARE, "ambiguous-notation"),
        (r"A A^{-1} = 1", SQUARE, "ambiguous-notation"),
        (r"\operatorname{tr}(\operatorname{diag}(x_i)) = \sum_i x_i", SQUARE, "ambiguous-notation"),
        (r"w^{t+1} = w \cdot w^t", [r"w^{t+1} = w^t - \eta g"], "ambiguous-notation"),
        (r"\int_{-1}^1 \frac{d}{dx} \operatorname{sign}(x) dx = 2", [], "ambiguous-notation"),
        (r"x^2 = 1 \implies x = 1, x = -1", [], "ambiguous-notation"),
        (r"0 < x, y < 1 \implies xy < 1", [], "ambiguous-notation"),
        (r"1.96 \approx 2.00", [], "ambiguous-notation"),
        (r"\frac{22}{7} \approx 3.1416", [], "ambiguous-notation"),
        (r"A(x + b) = Ax + Ab", SQUARE, "missing-shape"),
        (r"X (X^\top X)^{-1} X^\top Y = Y", [], "missing-shape"),
        ("E[y] = y", [r"\epsilon = y - wx", r"\epsilon \text{ random}"], "missing-randomness"),
        (r"P(X = 2) = 1/6", [*RANDOM, "P(X = k) = 1/6"], "undefined-name"),
        (r"E[X - \mu] = 0", RANDOM, "undefined-name"),
        (r"\operatorname{tr}(A) = \sum_{i=1}^n \lambda_i", SQUARE, "undefined-name"),
        (r"(a + \epsilon)^2 = a^2 + 2a\varepsilon + \varepsilon^2", [], "undefined-name"),
        (r"\frac{d}{dx} y^2 = 0", [], "unstated-dependence"),
        (r"\frac{\partial}{\partial w} (y - \hat y)^2 = 0", [], "unstated-dependence"),
        (r"\nabla_\theta (L + \theta^2) = 2\theta", [], "unstated-dependence"),
        (r"\nabla_\theta (\log Z + \theta) = 1", [], "unstated-dependence"),
        (r"\frac{\partial}{\partial x_i} (x_i - \bar x) = 1", [], "unstated-dependence"),
        (r"\lim_{N \to \infty} N_k / N = 0", [], "unstated-dependence"),
        (r"x \propto x^2", ["x + y = 1", r"x \text{ is the variable}"], "unstated-dependence"),
        (r"\sum_{k=1}^n c = nc", ["k + c = 1"], "unstated-dependence"),
        ("f(2) = 4", RAMP, "no-instance"),
        (r"\sqrt{1 - a} = \sqrt{a - 1}", [], "thin-domain"),
        (r"i^2 \ge 0", [], "unsupported"),
        (r"\operatorname{spec}(A) \ge 0", SQUARE, "unsupported"),
    ],
)
def test_what_could_be_misread_says_why_it_is_unknown(claim, given, code):
    result = symsml.check(claim, given)
    assert (result.verdict, result.code) == ("unknown", code)


@pytest.mark.parametrize("claim", [r"\int_0^1 y \, dx = y", r"\min_x (x^2 + y) = y", r"\lim_{x \to \infty} y/x = 0"])
def test_a_dependence_counts_under_every_operator(claim):
    assert symsml.check(claim)
    assert not symsml.check(claim, PATH)


@pytest.mark.parametrize(
    ("doubted", "plain", "verdict"),
    [
        (r"\delta_{ij} x_j = x_i", r"\delta_{ij} x_j = x_j", "refuted"),
        (r"\delta_{ii} = 3", r"\delta_{ij} = 3", "refuted"),
        (r"\arccos(0.5) = 60", r"\arccos(0.5) = 1", "refuted"),
        (r"\sin 30 = 0.5", r"\sin(30 \, \mathrm{rad}) = 0.5", "refuted"),
        (r"E X^2 \ge (E X)^2", r"a X^2 \ge (a X)^2", "refuted"),
        ("loss = sols", "abxy = yxba", "proved"),
        ("bias = sabi", "abce = ecba", "proved"),
    ],
)
def test_notation_with_another_usual_meaning_gets_no_verdict(doubted, plain, verdict):
    assert symsml.check(doubted).verdict == "unknown"
    assert symsml.check(plain).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"E(X - c)^2 = E[(X - c)^2]", "unknown"),
        (r"E[X - E[X]]^2 = E[(X - E[X])^2]", "unknown"),
        (r"E(X - c)^2 = E[(X - c)^2] + 1", "refuted"),
        (r"\operatorname{Var}(X + Y) = E((X + Y)^2) - E(X + Y)^2", "proved"),
    ],
)
def test_brackets_around_another_power_do_not_rule_out_the_power_inside(claim, verdict):
    assert symsml.check(claim, RANDOM).verdict == verdict
