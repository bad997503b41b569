"""Doing the same to both sides of an equation, and putting in a value: each is proved, and its near miss is not."""

import pytest

from tests.proving import proves

MATRICES = [r"Q, S \in \mathbb{R}^{d \times d}", r"w \in \mathbb{R}^d", r"Q \succ 0"]
ONES = r"2 Q w + a \mathbf{1} = 0 \iff w = -\frac{a}{2} Q^{-1} \mathbf{1}"
SANDWICH = r"Q^{-1} S Q^{-1} = a Q^{-1} \iff S = a Q"
ROOT = r"\frac{1}{t^2} w^\top Q w = a \iff t = \sqrt{\frac{1}{a} w^\top Q w}"
PUT_IN = r"w_1 = e^{t - 1} \text{ and } t = 1 - \log d \implies w_1 = \frac{1}{d}"


@pytest.mark.parametrize(
    ("claim", "given", "old", "new"),
    [
        (ONES, [], r"\frac{a}{2}", r"\frac{a}{3}"),
        (SANDWICH, [], "S = a Q", "S = a Q Q"),
        (SANDWICH, [], "S = a Q", "b S = a b Q"),
        (SANDWICH, [], "S = a Q", "S S = a Q S"),
        (r"Q Q w = Q S w \iff Q w = S w", [], "Q S w", "S S w"),
        (r"(I - S) w = a Q w \iff w = a (I - S)^{-1} Q w", [], "w = a (", "w = ("),
        (ROOT, ["a > 0", "t > 0"], r"t = \sqrt", r"t = 2 \sqrt"),
        (PUT_IN, [], "1 - ", "2 - "),
    ],
)
def test_the_step_is_proved_and_its_neighbour_is_not(claim, given, old, new):
    assert proves(claim, MATRICES + given)
    assert not proves(claim.replace(old, new), MATRICES + given)


def test_a_root_needs_the_sign_of_the_unknown():
    assert not proves(ROOT, [*MATRICES, "a > 0"])


def test_a_value_that_holds_the_symbol_is_not_put_in():
    assert not proves(r"t = t^2 \implies t = 1")
