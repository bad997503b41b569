"""A run of the perceptron, written out: its updates, its robustness, and how robust any classifier can be."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import sympy as sp

from symsml import Derivation, DerivationError
from symsml.topics.perceptron.drawing import plot
from symsml.topics.perceptron.hull import Vector, dot, mixture
from symsml.topics.perceptron.training import Training, train
from symsml.topics.sections import Cell, Formula, Part, Plot, Section, Table

MAX_SHOWN_POINTS, MAX_SHOWN_UPDATES = 12, 20
_METHOD = (
    r"The perceptron has no offset, and starts with zero weights $w$. It visits the points $x_i$ in a fixed order, "
    r"again and again. Write $z_i$ for the point times its label, $y_i x_i$. Wherever the score "
    r"$\langle w, z_i \rangle$ is not positive it adds $z_i$ to $w$, and it stops when every score is positive. The "
    r"robustness of $w$ is its least score divided by $\|w\|$: the distance from the boundary to the nearest point."
)
_BOUND = (
    r"The least score of any weights $u$ is at most any weighted average of their scores, and the best bound comes "
    r"from the shortest average $v$ of the $z_i$. Scaling changes no robustness, so let $u$ be as long as $v$."
)


def robustness(training: Training) -> Derivation:
    """That the updates which depend on symbols were due, what they add up to, and the robustness of the result."""
    signed, weights = training.signed, training.weights
    steps: list[Any] = [
        (sp.Le(update.score, 0, evaluate=False), f"update {number} is due")
        for number, update in enumerate(training.updates, 1)
        if not update.score.is_Rational
    ]
    shown = _shown(training, weights)
    if len(shown) == len(signed):
        counts = Counter(update.point for update in training.updates)
        steps.append((f"w = {_weighted(dict(sorted(counts.items())), 'z_{{{}}}')}", "add up the updates"))
    scores = _minimum(_latex(dot(weights, signed[k])) for k in shown)
    steps += [
        (rf"{_robustness('w', shown)} = \frac{{{scores}}}{{\sqrt{{{_latex(dot(weights, weights))}}}}}", "the scores"),
        (training.robustness, "the least of them"),
    ]
    return Derivation(steps, [*_given(training, shown), *_declared("w", weights)])


def margin_bound(training: Training) -> Derivation:
    """A bound on the robustness of every classifier, from the points with rational coordinates."""
    if not training.shares:
        raise DerivationError("the bound needs a point whose coordinates are rational numbers")
    best, score = mixture(training.signed, training.shares), r"\langle u, z_{{{}}} \rangle"
    least = _minimum(score.format(k + 1) for k in training.shares)
    average = [(rf"{least} \le {_weighted(training.shares, score)}", "a weighted average")]
    return Derivation(
        [
            *(average if len(training.shares) > 1 else []),
            (rf"{least * (len(training.shares) == 1)} = \langle u, v \rangle", "linearity"),
            (r"\le \frac{1}{2} (\|u\|^2 + \|v\|^2)", "a square is not negative"),
            (r"= \|v\|^2", "equal lengths"),
            (rf"\frac{{\|v\|^2}}{{\|u\|}} = {_length(best)}", "the bound on the robustness"),
        ],
        [
            *_definitions(training, training.shares),
            *_declared("v", best),
            rf"u \in \mathbb{{R}}^{{{len(best)}}}",
            r"\|u\|^2 = \|v\|^2",
        ],
    )


def example(points: Sequence[Any] | None = None, labels: Sequence[Any] | None = None) -> Iterator[Section]:
    if points is not None and labels is not None:
        run = train(points, labels)
        yield Section("Training", [_METHOD, *_run(run, "updates")])
        if run.shares:
            yield Section("A bound on the robustness", [_BOUND, margin_bound(run)])
        if run.maximum_margin is not None:
            yield Section("The maximum margin", ["The weights $v$ reach that bound.", _attained(run)])
        return
    if points is not None or labels is not None:
        raise DerivationError("give both the points and their labels")
    rho, t = sp.symbols("rho t")
    steered = train([(2, 1), (1, -1), (-3, rho)], [1, -1, 1], [r"0 < \rho \le 1"])
    misled = train([(2, 1), (1, -1), (t - 2, 1)], [1, -1, 1], [r"0 < t \le 1"])
    setting = (
        r"Fix the point $(2, 1)$ with label $+1$ and the point $(1, -1)$ with label $-1$. A third point with label "
        r"$+1$ decides where training ends. Placed at $(-3, \rho)$, it gives the robustness $\rho$."
    )
    yield Section("Any robustness up to 1", [_METHOD, setting, *_run(steered, "steered", {rho: sp.S.Half})])
    yield Section(
        "No robustness above 1",
        [f"{_BOUND} The first two points suffice, so this holds wherever the third lies.", margin_bound(steered)],
    )
    setting = (
        r"With the third point at $(t - 2, 1)$, the second update leaves it barely on the right side. The perceptron "
        r"asks for no more, and stops with a robustness that vanishes with $t$."
    )
    yield Section("Stopping too soon", [setting, *_run(misled, "misled", {t: sp.S.Half})])
    yield Section(
        "The maximum margin",
        ["On the same points, the weights $v$ reach the bound for every $t$.", _attained(misled)],
    )


def _run(training: Training, name: str, at: Mapping[Any, Any] | None = None) -> Iterator[Part]:
    rows: list[list[Cell]] = [
        [str(number), *map(Formula, (f"z_{{{u.point + 1}}}", _latex(u.score), _column(u.weights)))]
        for number, u in enumerate(training.updates, 1)
    ]
    cut = len(rows) > MAX_SHOWN_UPDATES
    yield Table(
        f"The first {MAX_SHOWN_UPDATES - 1} updates and the last." if cut else "The updates.",
        ["Update", "Point", "Score", "New weights"],
        [*rows[: MAX_SHOWN_UPDATES - 1], rows[-1]] if cut else rows,
    )
    if len(training.points) > MAX_SHOWN_POINTS:
        yield (
            "Only the nearest point is written out. That it is the nearest was computed exactly, "
            "but is not machine-checked."
        )
    yield robustness(training)
    if len(training.weights) == 2:
        values = "".join(f" with ${_latex(symbol)}$ at ${_latex(value)}$" for symbol, value in (at or {}).items())
        caption = f"The weights after each update{values}. The shaded side is classified as $+1$."
        yield Plot(name, caption, partial(plot, training, at))


def _attained(training: Training) -> Derivation:
    best = mixture(training.signed, training.shares)
    shown = _shown(training, best)
    return Derivation(
        [(f"{_robustness('v', shown)} = {_length(best)}", "put in the values")],
        [*_given(training, shown), *_declared("v", best)],
    )


def _shown(training: Training, weights: Vector) -> list[int]:
    scores = {k: dot(weights, point) for k, point in training.signed.items()}
    if len(scores) <= MAX_SHOWN_POINTS or not all(score.is_Rational for score in scores.values()):
        return list(scores)
    return [min(scores, key=scores.__getitem__)]


def _given(training: Training, shown: Iterable[int]) -> list[Any]:
    symbols = sorted(sp.Matrix(training.points).free_symbols, key=str)
    if clash := [symbol for symbol in symbols if symbol.name.rstrip("_0123456789") in ("w", "z")]:
        raise DerivationError(f"the derivation needs the name {clash[0]}: call that symbol something else")
    return [*training.given, *_definitions(training, shown)]


def _definitions(training: Training, shown: Iterable[int]) -> list[str]:
    signed = training.signed
    return [f"z_{{{k + 1}}} := {_column(signed[k])}" for k in shown]


def _robustness(name: str, shown: list[int]) -> str:
    scores = _minimum(rf"\langle {name}, z_{{{k + 1}}} \rangle" for k in shown)
    return rf"\frac{{{scores}}}{{\|{name}\|}}"


def _minimum(values: Iterable[str]) -> str:
    first, *others = values
    return rf"\min({', '.join([first, *others])})" if others else first


def _weighted(weights: Mapping[int, Any], form: str) -> str:
    return " + ".join(f"{_latex(weight)} {form.format(k + 1)}".removeprefix("1 ") for k, weight in weights.items())


def _declared(name: str, vector: Vector) -> list[str]:
    return [rf"{name} \in \mathbb{{R}}^{{{len(vector)}}}", f"{name} = {_column(vector)}"]


def _length(vector: Vector) -> str:
    square = dot(vector, vector)
    return _latex(sp.sqrt(square)) if sp.sqrt(square).is_Rational else rf"\sqrt{{{_latex(square)}}}"


def _column(vector: Vector) -> str:
    return rf"({', '.join(map(_latex, vector))})^\top" if vector[1:] else _latex(vector[0])


def _latex(value: Any) -> str:
    return str(sp.latex(value))
