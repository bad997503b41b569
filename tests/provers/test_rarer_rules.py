"""Rules that textbook claims seldom reach. Each row is a claim, the edit that makes it false, and the givens."""

import re

import pytest

import symsml
from tests.proving import proves

SQUARE = [r"A, B \in \mathbb{R}^{n \times n}", r"u, v \in \mathbb{R}^n"]
PAIR = [r"A, B \in \mathbb{R}^{2 \times 2}"]
GAUSSIAN = [r"x \in \mathbb{R}^d", r"x \sim \mathcal{N}(0, I)"]
UNIFORMS = [r"U_1, \dots, U_n \overset{iid}{\sim} \mathrm{Uniform}(0, 1)", r"n \ge 2"]
RANDOM = [r"X, Y, Z \text{ random}"]
SAMPLE = [r"Z_1, \dots, Z_n \overset{iid}{\sim} \mathcal{N}(0, 1)"]

# fmt: off
ROWS = {
    "gamma density": (r"P(X > 1) = 2 / e", "2", "1", [r"X \sim \mathrm{Gamma}(2, 1)"]),
    "beta density": (r"P(X \le 1/2) = 1/8", "8", "4", [r"X \sim \mathrm{Beta}(3, 1)"]),
    "entry of a normal vector": (r"E[|x_1|] = \sqrt{2 / \pi}", "2", "1", GAUSSIAN),
    "two members of a sample": (r"E[\max(U_1, U_2)] = 2/3", "U_2", "U_1", UNIFORMS),
    "uniform transform": (r"E[e^X] = \frac{e^b - e^a}{b - a}", "b - a", "a - b", [r"X \sim \mathrm{Uniform}(a, b)"]),
    "exponential of a sum": (r"E[e^{t \sum_{i=1}^n Z_i}] = e^{n t^2 / 2}", "n t", "n^2 t", SAMPLE),
    "nested conditions": (r"E[E[X \mid Y, Z] \mid Y] = E[X \mid Y]", r"\mid Y]", r"\mid Z]", RANDOM),
    "fractions in a mean": (r"E[\frac{X}{X + Y}] = 1 - E[\frac{Y}{X + Y}]", "{Y}", "{X}", RANDOM),
    "mean deviation": (r"E[|X - E[X]|] \le \sqrt{\operatorname{Var}(X)}", r"\le", "<", RANDOM),
    "fourth moment": (r"E[(X - E[X])^4] \ge \operatorname{Var}(X)^2", "^2", "^3", RANDOM),
    "noise adds variance": (r"E[Y^2] \ge E[X^2]", r"\ge", r"\le", [*RANDOM, r"E[Y \mid X] = X"]),
    "leverage": (r"u^\top (A + u u^\top)^{-1} u < 1", "+ u u", "+ v v", [*SQUARE, r"A \succ 0"]),
    "best point of a ball": (r"\arg\min_{\|v\| \le 2} u^\top v = -2 u / \|u\|", "-2", "2", SQUARE),
    "power of a quadratic": (r"\int_0^1 \frac{1}{(1 + x^2)^2} dx = \frac{\pi}{8} + \frac14", "14", "12", []),
    "gamma at its pole": (r"\lim_{x \to 0} x \Gamma(x) = 1", "= 1", "= 0", []),
    "floor at infinity": (r"\lim_{x \to \infty} \lfloor x \rfloor / x = 1", "= 1", "= 0", []),
    "digamma at infinity": (r"\lim_{x \to \infty} x (\operatorname{digamma}(x) - \log x) = -1/2", "-1", "1", []),
    "a limit that may be infinite": (r"\lim_{x \to \infty} e^{ax} \ge 0", r"\ge", ">", []),
    "either": (r"u^\top A u > 0 \text{ or } u = 0", "u = 0", "v = 0", [*SQUARE, r"A \succ 0"]),
    "chain": (r"0 \le (u^\top v)^2 \le \|u\|^2 \|v\|^2", r"\le", "<", SQUARE),
    "arrays that differ": (r"u + v \ne u", "u + v", r"u + A v", [*SQUARE, r"v \ne 0"]),
    "range of arctan": (r"\arctan x < \pi / 2", "2", "3", []),
    "rising function": (r"\arctan(x + 1) > \arctan x", "+", "-", []),
    "entrywise power": (r"A^{\odot 3} \succeq 0", r"\succeq", r"\succ", [*SQUARE, r"A \succeq 0"]),
    "inverse as an outer factor": (r"A^{-\top} B A^{-1} \succ 0", r"A^{-\top}", "A^{-1}", [*SQUARE, r"B \succ 0"]),
    "entry of an orthogonal inverse": (r"\sin((A^{-1})_{ij}) = \sin(A_{ji})", "ji", "ij", [*SQUARE, r"A^\top A = I"]),
    "triangular blocks": (r"\det \begin{pmatrix} A & B \\ 0 & A \end{pmatrix} = \det(A)^2", "0", "B", SQUARE),
    "entry of a Kronecker product": (r"(A \otimes B)_{23} = A_{12} B_{21}", "21", "12", PAIR),
    "derivative of a Kronecker product": (r"\frac{d}{dt} (tA \otimes tB) = 2t A \otimes B", "2t", "t", SQUARE),
    "derivative by a definition": (r"\frac{d}{dx} \tan x = 1 + \tan^2 x", "1 +", "1 -", []),
    "derivative of a branch": (r"\frac{d}{dx} \begin{cases} x^2 & x > 0 \\ 0 & \text{otherwise} \end{cases} = x + |x|",
                               "+ |x|", "+ x", []),
    "normalised rows": (r"\sum_{i=1}^n \sum_{j=1}^n \frac{u_i e^{A_{ij}}}{\sum_{k=1}^n e^{A_{ik}}} = \sum_{i=1}^n u_i",
                        "ik", "ki", SQUARE),
    "logarithm of a signed product": (r"\log |\prod_{i=1}^n x_i| = \sum_{i=1}^n \log |x_i|", r"\log |x_i|", "x_i", []),
    "maximum over a short range": (r"\max_{1 \le i \le 2} x_i = \max(x_1, x_2)", r"\max", r"\min", []),
}
# fmt: on


@pytest.mark.parametrize("rule", ROWS)
def test_claim_and_its_false_neighbour(rule):
    claim, old, new, given = ROWS[rule]
    assert symsml.check(claim, given).verdict == "proved"
    before, found, after = claim.rpartition(old)
    assert found
    assert not proves(before + new + after, given, steps=60_000)


def test_ordered_sums_up_to_a_limit_that_may_be_negative():
    """By counting, the sum is Σ (min(k, l) - 1)². At an upper limit of -1 it is empty, and the polynomial is 1."""
    sums = r"\sum_{i=1}^m \sum_{j=1}^m \sum_{k=1}^m \sum_{l=1}^m"
    below = r"\mathbb{1}[i < k] \mathbb{1}[j < k] \mathbb{1}[i < l] \mathbb{1}[j < l]"
    claim = rf"{sums} {below} = \frac{{m (m - 1) (m^2 - m + 1)}}{{6}}"
    assert proves(claim)
    assert not proves(re.sub(r"(?<![a-z\\])m", r"{\\lfloor a \\rfloor}", claim))
