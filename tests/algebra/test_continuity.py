"""A derivative passes through a mean or undoes an integral only if the body can't jump."""

import numpy as np
import pytest
from scipy import special

from tests.proving import proves

RANDOM = [r"X \text{ random}", r"t, a \in \mathbb{R}"]

# Each body, and the same in NumPy as a function of X - t. There, a = -1 and n = 1.
# fmt: off
JUMPING = [
    (r"(X - t) e^{-\log|X - t|}", lambda u: u * np.exp(-np.log(abs(u)))),
    (r"(X - t) \cosh(\log|X - t|)", lambda u: u * np.cosh(np.log(abs(u)))),
    (r"(X - t) |X - t|^{1 - 2}", lambda u: u / abs(u)),
    (r"(X - t) |X - t|^{a}", lambda u: u * abs(u) ** -1),
    (r"\log(2|X - t| + X - t) - \log|X - t|", lambda u: np.log(2 * abs(u) + u) - np.log(abs(u))),
    (r"\arctan(\operatorname{tr}(((X - t) I_2)^{-1}))", lambda u: np.arctan(2 / u)),
    (r"\arctan(\tan(X - t + \pi/2))", lambda u: np.arctan(np.tan(u + np.pi / 2))),
    (r"\arctan(\Gamma(X - t))", lambda u: np.arctan(special.gamma(u))),
    (r"\frac{(X - t) |X - t|}{\sum_{i=2}^n e^{x_i} + (X - t)^2}", lambda u: u * abs(u) / u**2),
]
# fmt: on


def exchange(body):
    return rf"\frac{{d}}{{dt}} E[{body}] = E[\frac{{d}}{{dt}} ({body})]"


@pytest.mark.parametrize(("body", "of_gap"), JUMPING)
def test_a_tamed_pole_is_a_jump(body, of_gap):
    """With a density at t, the jump times that density is missing from the mean of the derivative."""
    assert abs(of_gap(1e-9) - of_gap(-1e-9)) > 0.5
    assert not proves(exchange(body), RANDOM)


@pytest.mark.parametrize(
    "body",
    [
        r"\log(1 - \frac{1}{1 + e^{-tX}})",
        r"\log(\frac{1}{\sqrt{2 \pi t}} e^{-|X - t| / t})",
        r"\tanh(tX) X^t",
        r"|X - t|^a",
        r"\frac{e^{tX}}{\sum_{i=1}^n e^{i t X}}",
        r"\log f(X, t)",
    ],
)
def test_a_continuous_body_passes(body):
    assert proves(exchange(body), [*RANDOM, r"f: \mathbb{R}^2 \to \mathbb{R}"])


@pytest.mark.parametrize("body", ["0^{@^2}", r"\lim_{k \to \infty} \frac{1}{1 + k @^2}"])
def test_an_integral_ignores_the_value_at_one_point(body):
    """The body is 1 at 0 and 0 elsewhere, so the left side is always 0."""
    assert not proves(rf"\frac{{d}}{{dx}} \int_0^x {body.replace('@', 't')} \, dt = {body.replace('@', 'x')}")


def test_a_proper_inner_integral_is_continuous():
    inner = r"\int_0^1 \sin(s^2 @) \, ds"
    assert proves(rf"\frac{{d}}{{dx}} \int_0^x ({inner.replace('@', 't')}) \, dt = {inner.replace('@', 'x')}")
