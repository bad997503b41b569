"""Closed forms with a free parameter, against SciPy's quadrature, a grid, and long partial sums."""

import math
from fractions import Fraction
from itertools import pairwise, product
from random import Random

import numpy as np
import pytest
from scipy.integrate import quad

from symsml.budget import Budget
from symsml.elaboration import read
from symsml.errors import Undecided
from symsml.instances import evaluate
from symsml.provers import METHODS, Prover
from symsml.provers.analysis import closed_forms
from symsml.terms.operators import is_transcendent

POINTS = [Fraction(k, 2) for k in (-3, -2, -1, 0, 1, 2, 5)]
FACTORS = {
    "x": lambda x, a: x,
    "(x-a)^2": lambda x, a: (x - a) ** 2,
    "|x-a|": lambda x, a: abs(x - a),
    r"\max(0, 1-ax)": lambda x, a: np.maximum(0, 1 - a * x),
    r"\mathbb{1}[x^2 < a]": lambda x, a: 1.0 * (x * x < a),
    "e^{ax}": lambda x, a: np.exp(a * x),
    r"\cos(ax)": lambda x, a: np.cos(a * x),
    r"\sin(x+a)": lambda x, a: np.sin(x + a),
    r"\log|x|": lambda x, a: np.log(abs(x)),
    r"\sqrt{|x|}": lambda x, a: np.sqrt(abs(x)),
    r"\operatorname{erf}(ax+1)": lambda x, a: math.erf(a * x + 1),
}
WEIGHTS = {
    "e^{-x^2}": lambda x: np.exp(-x * x),
    "e^{-(x-1)^2/2}": lambda x: np.exp(-((x - 1) ** 2) / 2),
    "e^{-4|x|}": lambda x: np.exp(-4 * abs(x)),
    r"\frac{1}{(2+x^2)^3}": lambda x: (2 + x * x) ** -3,
    r"\frac{1}{(1+|x|)^5}": lambda x: (1 + abs(x)) ** -5,
}
RANGES = {r"_{-\infty}^\infty": (-np.inf, np.inf), r"_0^\infty": (0, np.inf), "_{-1}^2": (-1, 2), "_1^a": (1, None)}
LOSSES = {
    "(x-a)^2": lambda x, a: (x - a) ** 2,
    "2|x-1|": lambda x, a: 2 * abs(x - 1),
    "a|x|": lambda x, a: a * abs(x),
    r"\max(0, a-x)": lambda x, a: np.maximum(0, a - x),
    "a x^2": lambda x, a: a * x * x,
    r"\mathbb{1}[x > a]": lambda x, a: 1.0 * (x > a),
}
TERMS = {
    "k^2 (a/3)^k": lambda k, a: k * k * (a / 3) ** k,
    r"\frac{(k+1) a^k}{k!}": lambda k, a: (k + 1) * a**k / math.factorial(k),
    r"\frac{a^k}{(k+2) (k+1)!}": lambda k, a: a**k / math.factorial(k + 2),
    r"\frac{(a/3)^k}{k+2}": lambda k, a: (a / 3) ** k / (k + 2),
    r"\frac{a^k}{(2k+1)!}": lambda k, a: a**k / math.factorial(2 * k + 1),
    r"|k-3| (a/3)^k": lambda k, a: abs(k - 3) * (a / 3) ** k,
    r"\binom{k+2}{k} (a/3)^k": lambda k, a: math.comb(k + 2, k) * (a / 3) ** k,
}


def values(latex):
    """The closed form at each of the points where it has a value."""
    problem = read(f"{latex} = y", [])
    closed = closed_forms(Prover(problem.hypotheses, METHODS, Budget(100_000)), problem.claim.left)
    found = {}
    for a in () if any(map(is_transcendent, closed.walk())) else POINTS:
        try:
            found[a] = float(evaluate(closed, {"a": a}))
        except Undecided:
            continue
    return found


def integrals_agree(cases):
    compared = 0
    for factor, weight, limits in cases:
        for point, value in values(rf"\int{limits} {factor} \cdot {weight} \, dx").items():
            a, (lower, upper) = float(point), RANGES[limits]
            upper = a if upper is None else upper
            kinks = {0, a, 1 / (a or 1), abs(a) ** 0.5, -(abs(a) ** 0.5)}
            ends = sorted({lower, upper} | {k for k in kinks if min(lower, upper) < k < max(lower, upper)})

            def integrand(x, a=a, f=FACTORS[factor], w=WEIGHTS[weight]):
                return f(x, a) * w(x) if w(x) > 1e-100 else 0

            expected = sum(quad(integrand, *pair)[0] for pair in pairwise(ends)) * np.sign(upper - lower)
            assert value == pytest.approx(expected, abs=1e-6), (factor, weight, limits, a)
            compared += 1
    return compared


def test_integrals():
    assert integrals_agree(Random(0).sample(list(product(FACTORS, WEIGHTS, RANGES)), 10)) >= 25


@pytest.mark.parametrize(("first", "second"), [("(x-a)^2", loss) for loss in LOSSES])
def test_minima(first, second):
    grid, found = np.arange(-2 * 4096, 3 * 4096 + 1) / 4096, values(rf"\inf_{{x \in [-2, 3]}} ({first} + {second})")
    assert len(found) == len(POINTS)
    for a, value in found.items():
        assert value == pytest.approx(min(LOSSES[first](grid, float(a)) + LOSSES[second](grid, float(a))), abs=5e-3)


@pytest.mark.parametrize(("summand", "start"), [*product(TERMS, [0]), *product(list(TERMS)[:4], [2])])
def test_series(summand, start):
    found = values(rf"\sum_{{k={start}}}^\infty {summand}")
    for a, value in found.items():
        assert value == pytest.approx(float(sum(TERMS[summand](k, a) for k in range(start, 250))))
    assert len(found) == len(POINTS)
