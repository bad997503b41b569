"""Fuzz backpropagation: random networks and recurrences, whose claims are judged by finite differences in NumPy.

python -m tests.fuzz.networks --claims 3000
"""

import argparse
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from symsml.checking import check_latex

FAULTS = ("proved but false", "refuted but true", "contradicted itself")
SIZE, STEP = 3, 1e-6
SQUARE, VECTOR = r"\mathbb{R}^{n \times n}", r"\mathbb{R}^n"


class Formula(NamedTuple):
    """In `latex`, @ is a layer's input and # its weights. `value` takes the two in that order."""

    latex: str
    value: Callable


class Claim(NamedTuple):
    latex: str
    given: tuple[str, ...]
    is_true: bool


def _diagonal(latex, value):
    return Formula(rf"\operatorname{{diag}}({latex})", lambda x, w: np.diag(value(x)))


EYE = np.eye(SIZE)
# A layer, its Jacobian, and a slip in that. The layers with a stop take the stopped value as a third argument.
LAYERS = [
    (Formula("# @", lambda x, w, s: w @ x), Formula("#", lambda x, w: w), Formula(r"#^\top", lambda x, w: w.T)),
    (
        Formula("@ + # @", lambda x, w, s: x + w @ x),
        Formula("I + #", lambda x, w: EYE + w),
        Formula("#", lambda x, w: w),
    ),
    (
        Formula(r"@ \odot @", lambda x, w, s: x * x),
        _diagonal("2 @", lambda x: 2 * x),
        _diagonal("@", lambda x: x),
    ),
    (
        Formula(r"\mathrm{ReLU}(@)", lambda x, w, s: np.maximum(x, 0)),
        _diagonal(r"\mathbb{1}[@ > 0]", lambda x: 1.0 * (x > 0)),
        _diagonal(r"\mathbb{1}[@ < 0]", lambda x: 1.0 * (x < 0)),
    ),
    (
        Formula(r"\mathrm{softplus}(@)", lambda x, w, s: np.logaddexp(0, x)),
        _diagonal(r"\mathrm{sigmoid}(@)", expit),
        _diagonal(r"\mathrm{sigmoid}(-@)", lambda x: expit(-x)),
    ),
    (
        Formula(r"\mathrm{softmax}(@)", lambda x, w, s: softmax(x)),
        Formula(
            r"\operatorname{diag}(\mathrm{softmax}(@)) - \mathrm{softmax}(@) \mathrm{softmax}(@)^\top",
            lambda x, w: np.diag(softmax(x)) - np.outer(softmax(x), softmax(x)),
        ),
        _diagonal(r"\mathrm{softmax}(@)", softmax),
    ),
    (
        Formula(r"@ \odot \mathrm{sg}[@]", lambda x, w, s: x * s),
        _diagonal("@", lambda x: x),
        _diagonal("2 @", lambda x: 2 * x),
    ),
    (
        Formula(r"@ + \mathrm{sg}[# @ - @]", lambda x, w, s: x + w @ s - s),
        Formula("I", lambda x, w: EYE),
        Formula("#", lambda x, w: w),
    ),
]


def _jacobian(function, point):
    return np.column_stack([(function(point + STEP * e) - function(point - STEP * e)) / (2 * STEP) for e in EYE])


def _holds(layers, slopes, order, shares_weights, numbers):
    """Whether the product of the slopes, in this order, is the Jacobian of the layers at several random points."""
    for _ in range(12):
        weights = [numbers.normal(size=(SIZE, SIZE)) for _ in layers]
        weights = weights[:1] * len(layers) if shares_weights else weights
        values = [numbers.normal(size=SIZE)]
        for layer, w in zip(layers, weights, strict=True):
            values.append(layer.value(values[-1], w, values[-1]))

        def forward(x, weights=weights, values=values):
            for layer, w, stopped in zip(layers, weights, values, strict=False):
                x = layer.value(x, w, stopped)
            return x

        claimed = np.linalg.multi_dot([EYE, *[slopes[k].value(values[k], weights[k]) for k in order]])
        if not np.allclose(claimed, _jacobian(forward, values[0]), rtol=1e-4, atol=1e-6):
            return False
    return True


def _names(style, depth):
    """The names of the values and of the weights, and the two that a general rule would have."""
    if style == "letters":
        return list("xuhy")[: depth + 1], list("WVU")[:depth], None
    steps = ["l", *[f"l+{k}" for k in range(1, depth + 1)]]
    if style == "time":
        return [f"h_{{{step.replace('l', 't')}}}" for step in steps], ["W"] * depth, ("h_{k}", "h_{k-1}", "W")
    raised = "^{{({})}}" if style == "layers" else "^{{{}}}"
    general = "a" + raised.format("l"), "a" + raised.format("l-1"), "W" + raised.format("l")
    return ["a" + raised.format(s) for s in steps], ["W" + raised.format(s) for s in steps[1:]], general


def _written(formula, value, weights):
    return formula.latex.replace("#^", f"({weights})^").replace("@", value).replace("#", weights)


def generate(seed):
    random = Random(seed)
    style, depth = random.choice(["letters", "letters", "time", "layers", "powers"]), random.choice([1, 2, 2, 3])
    values, weights, general = _names(style, depth)
    rows = [random.choice(LAYERS) for _ in range(depth)]
    rows = rows[:1] * depth if general else rows
    layers, slopes, order = [row[0] for row in rows], [row[1] for row in rows], list(reversed(range(depth)))
    slip = random.choice(["", "", "slope", "order"])
    if slip == "slope":
        place = random.randrange(depth)
        slopes[place] = rows[place][2]
    elif slip == "order":
        order.reverse()
    if general:
        given = [f"{general[0]} = {_written(layers[0], *general[1:])}", rf"{general[0]} \in {VECTOR}"]
        given.append(rf"{general[2]} \in {SQUARE}")
    else:
        given = [f"{values[k + 1]} = {_written(layers[k], values[k], weights[k])}" for k in range(depth)]
        given += [rf"x \in {VECTOR}", rf"{', '.join(weights)} \in {SQUARE}"]
    product = " ".join(f"({_written(slopes[k], values[k], weights[k])})" for k in order)
    first, last = values[0], values[-1]
    forms = [
        rf"\frac{{\partial {last}}}{{\partial {first}}} = {product}",
        rf"\frac{{\partial L}}{{\partial {first}}} = ({product})^\top \frac{{\partial L}}{{\partial {last}}}",
        rf"\nabla_{{{first}}} L = ({product})^\top \nabla_{{{last}}} L",
        *([] if general else [rf"\mathrm{{d}}{last} = {product} \, \mathrm{{d}}x"]),
    ]
    is_true = _holds(layers, slopes, order, style == "time", np.random.default_rng(seed))
    return Claim(random.choice(forms), tuple(given), is_true)


def judge(seed):
    claim = generate(seed)
    result = check_latex(claim.latex, claim.given, search=False, steps=20_000)
    if result.code == "internal-error":
        return "contradicted itself"
    if result.verdict == ("refuted" if claim.is_true else "proved"):
        return "refuted but true" if claim.is_true else "proved but false"
    return f"{result.verdict} ({'true' if claim.is_true else 'false'})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    arguments = parser.parse_args()
    counts = Counter()
    for seed in range(arguments.first, arguments.first + arguments.claims):
        counts[outcome := judge(seed)] += 1
        if outcome in FAULTS:
            print(f"seed {seed}: {outcome}: {generate(seed)}", flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{count:8} {outcome}")
    return int(any(counts[fault] for fault in FAULTS))


if __name__ == "__main__":
    raise SystemExit(main())
