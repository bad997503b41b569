"""Warm checks from LaTeX, against SymPy driven by hand. Each round puts a new integer k in, so no answer repeats."""

from itertools import count
from statistics import geometric_mean

import sympy as sp
from sympy import stats

import symsml
from symsml.algebra import Algebra
from symsml.budget import Budget
from symsml.elaboration import read_term
from tests.benchmarks.timing import side_by_side

n, d, i = sp.symbols("n d i", integer=True, positive=True)
t, m = sp.symbols("t m", real=True)
s = sp.Symbol("s", positive=True)
X, y, w, A = (
    sp.MatrixSymbol("X", n, d),
    sp.MatrixSymbol("y", n, 1),
    sp.MatrixSymbol("w", d, 1),
    sp.MatrixSymbol("A", n, n),
)
z = sp.IndexedBase("z", real=True)
DATA = [
    r"X \in \mathbb{R}^{n \times d}",
    r"y \in \mathbb{R}^n",
    r"w \in \mathbb{R}^d",
    r"A \in \mathbb{R}^{n \times n}",
]


def vanishes(matrix):
    return bool(matrix.doit().expand().doit().is_ZeroMatrix)


def over_sample(term):
    return sp.Sum(term, (i, 1, n))


# name: (the claim with @ for k, its givens, SymPy's proof)
CLAIMS = {
    "least-squares gradient": (
        r"\nabla_w \|@y - Xw\|^2 = 2X^\top (Xw - @y)",
        DATA,
        lambda k: vanishes(((k * y - X * w).T * (k * y - X * w)).diff(w) - 2 * X.T * (X * w - k * y)),
    ),
    "trace gradient": (
        r"\nabla_X \operatorname{tr}(@ X^\top A X) = @ (A + A^\top) X",
        DATA,
        lambda k: vanishes(sp.Trace(k * X.T * A * X).diff(X) - k * (A + A.T) * X),
    ),
    "softplus, twice": (
        r"\frac{d^2}{dt^2} \log(@ + e^t) = \frac{@ e^t}{(@ + e^t)^2}",
        [],
        lambda k: (sp.log(k + sp.exp(t)).diff(t, 2) - k * sp.exp(t) / (k + sp.exp(t)) ** 2).equals(0),
    ),
    "sum of squares": (
        r"\sum_{i=1}^n (z_i + @)^2 = \sum_{i=1}^n z_i^2 + 2 \cdot @ \sum_{i=1}^n z_i + n @^2",
        [],
        lambda k: (
            sp.factor_terms(sp.expand(over_sample((z[i] + k) ** 2) - over_sample(z[i] ** 2))).doit().expand()
            == 2 * k * over_sample(z[i]) + n * k**2
        ),
    ),
    "Gaussian third moment": (
        r"E[Z^3] = @^3 + 3 \cdot @ s^2",
        ["s > 0", r"Z \sim \mathcal{N}(@, s^2)"],
        lambda k: (stats.E(stats.Normal("Z", k, s) ** 3) - k**3 - 3 * k * s**2).equals(0),
    ),
}
SAMPLE = [
    r"Z_1, \dots, Z_n \text{ i.i.d.}",
    r"\bar Z := \frac1n \sum_{i=1}^n Z_i",
    r"V := \frac{1}{n-1} \sum_{i=1}^n (Z_i - \bar Z)^2",
]
LARGE = {
    "eighth central moment of the sample variance": ("E[(V - E[V])^8]", SAMPLE),
    "tr((A+B)^12)": (r"\operatorname{tr}((A+B)^{12})", [r"A, B \in \mathbb{R}^{n \times n}"]),
}


def small_claims():
    ratios = []
    for name, (claim, given, by_hand) in CLAIMS.items():
        ours, theirs = count(2), count(2)

        def check(claim=claim, given=given, rounds=ours):
            k = str(next(rounds))
            return symsml.check(claim.replace("@", k), [text.replace("@", k) for text in given])

        own, peer = side_by_side(check, lambda by_hand=by_hand, rounds=theirs: by_hand(next(rounds)), rounds=9)
        ratios.append(peer / own)
        yield f"{name}: {own * 1e3:.1f} ms, SymPy {peer * 1e3:.0f} ms, {peer / own:.1f} times as fast"
    yield f"geometric mean: {geometric_mean(ratios):.1f} times as fast"


def large_expansions():
    a, b = sp.symbols("A B", commutative=False)

    def expand():
        sp.core.cache.clear_cache()
        return len(sp.expand((a + b) ** 12).args)

    for name, (text, given) in LARGE.items():

        def normal_form(text=text, given=given):
            term, hypotheses = read_term(text, given)
            return Algebra(hypotheses, Budget(10**6)).scalar(term)

        own, peer = side_by_side(normal_form, expand, rounds=3)
        yield f"{name}: {own:.2f} s, SymPy's expand((A + B)**12) {peer:.2f} s"
