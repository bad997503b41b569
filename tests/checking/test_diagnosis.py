import pytest

import symsml
from symsml.elaboration import read

SQUARE = [r"A, B \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"]
DATA = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d"]
RANDOM = [r"X, Y \text{ random}"]

# fmt: off
REPAIRS = [
    ("wrong sign", "(a-b)^2 = a^2 + 2ab + b^2", "(a-b)^2 = a^2 - 2ab + b^2", []),
    ("missing factor 2", r"\nabla_w \|y - Xw\|^2 = X^\top (Xw - y)",
     r"\nabla_w \|y - Xw\|^2 = 2 X^\top (Xw - y)", DATA),
    ("missing factor 7", "7a + 7b = a + b", r"7a + 7b = 7 (a + b)", []),
    ("missing square", "(2a)^2 = 4a", "(2a)^2 = 4a^2", []),
    ("missing transpose", r"\nabla_w (y^\top X w) = X y", r"\nabla_w (y^\top X w) = X^\top y", DATA),
    ("wrong upper limit", r"\frac{n(n+1)}{2} = \sum_{k=1}^{n-1} k", r"\frac{n(n+1)}{2} = \sum_{k=1}^{n} k", []),
    ("wrong index", r"\sum_{t=1}^T (a_{t+1} - a_t) = a_T - a_1", r"\sum_{t=1}^T (a_{t+1} - a_t) = a_{T+1} - a_1", []),
    ("wrong order", r"(AB)^\top = A^\top B^\top", r"(AB)^\top = B^\top A^\top", SQUARE),
    ("wrong symbol", "a(b + c) = ab + ab", "a(b + c) = ac + ab", []),
    ("missing term", "(a+b)^2 = a^2 + b^2", "(a+b)^2 = a^2 + b^2 + 2ab", []),
    ("wrong value", r"\ln 2 \approx 0.639", r"\ln 2 \approx 0.693", []),
    ("wrong relation", "x^2 > 0", r"x^2 \ge 0", []),
    ("in all 2 places", "(a+b)(a+b) = a(a-b) + b(a-b)", "(a+b)(a+b) = a(a+b) + b(a+b)", []),
]
HYPOTHESES = [
    ("A is symmetric", r"\nabla_x (x^\top A x) = 2Ax", SQUARE),
    ("X and Y are independent", "E[XY] = E[X] E[Y]", RANDOM),
    ("X has mean zero", r"\operatorname{Var}[X] = E[X^2]", RANDOM),
    ("x is not negative", r"\sqrt{x^2} = x", []),
    ("Q is square", r"QQ^\top = I", [r"Q \in \mathbb{R}^{n \times k}", r"Q^\top Q = I"]),
]
# fmt: on


@pytest.mark.parametrize(("words", "claim", "repaired", "given"), REPAIRS, ids=[row[0] for row in REPAIRS])
def test_the_slip_is_named_and_repaired(words, claim, repaired, given):
    hints = [hint for hint in symsml.check(claim, given).hints if words in hint.text]
    assert read(repaired, given) in [read(hint.claim, hint.given) for hint in hints]


@pytest.mark.parametrize(("words", "claim", "given"), HYPOTHESES, ids=[row[0] for row in HYPOTHESES])
def test_the_missing_hypothesis_is_named(words, claim, given):
    (hint,) = [hint for hint in symsml.check(claim, given).hints if hint.claim == claim]
    assert words in hint.text
    assert symsml.check(hint.claim, hint.given)


def test_no_hint_without_a_proved_repair():
    assert symsml.check(r"\log \sum_{i=1}^n e^{x_i} = \sum_{i=1}^n \sin(x_i)").hints == ()
    assert symsml.check("a + b = b + a").hints == ()


def test_edits_that_leave_an_array_do_not_use_up_the_proofs():
    claim = r"\sum_{k=1}^m u_k (1 - \frac{u_k}{v_k}) = \sum_{k=1}^m u_k - \sum_{k=1}^m v_k"
    (hint,) = symsml.check(claim, [r"u, v \in \mathbb{R}^m", "u_k > 0", "v_k > 0"]).hints
    assert r"\frac{v_k}{u_k}" in hint.claim
