"""The four constructions, drawn at random."""

from typing import TYPE_CHECKING, Any

import numpy as np

from symsml import DerivationError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLES = {
    "shifted": "Another law",
    "copied": "Copies of one point",
    "memorised": "A memorised test set",
    "unbounded": "An unbounded loss",
}


def simulate(
    construction: str, size: int, *, repeats: int = 1, risk: float = 0.25, shifted_risk: float = 0.5, seed: int = 0
) -> Any:
    """An array with a row for each of `repeats` test sets: the test error on its first 1, 2, …, `size` points."""
    if construction not in TITLES:
        raise DerivationError(f"the constructions are {', '.join(TITLES)}, not {construction!r}")
    if size < 1 or repeats < 1:
        raise DerivationError("the size and the number of repeats must be at least 1")
    if not (0 <= risk <= 1 and 0 <= shifted_risk <= 1):
        raise DerivationError("a risk under the 0/1 loss lies between 0 and 1")
    random, shape = np.random.default_rng(seed), (repeats, size)
    losses: Any
    if construction == "shifted":
        losses = random.random(shape) < shifted_risk
    elif construction == "copied":
        losses = np.broadcast_to(random.random((repeats, 1)) < risk, shape)
    elif construction == "memorised":
        losses = list(map(_recalled, random.random(shape), random.integers(2, size=shape)))
    else:
        losses = 2.0 ** random.geometric(0.5, shape)
    return np.cumsum(losses, axis=1) / np.arange(1, size + 1)


def _recalled(inputs: Any, labels: Any) -> Any:
    memory = dict(zip(inputs, labels, strict=True))
    return labels != [memory[x] for x in inputs]


def plot(
    *, size: int = 2000, repeats: int = 12, risk: float = 0.25, shifted_risk: float = 0.5, seed: int = 0
) -> "Figure":
    """The test error as each of `repeats` test sets grows, beside the risk."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 4.6), layout="constrained")
    panels = figure.subplots(2, 2, sharex=True)
    for axes, (name, title), truth in zip(panels.flat, TITLES.items(), (risk, risk, 0.5, None), strict=True):
        errors = simulate(name, size, repeats=repeats, risk=risk, shifted_risk=shifted_risk, seed=seed)
        axes.plot(np.arange(1, size + 1), errors.T, color="C0", lw=0.9, alpha=0.6)
        axes.set(xscale="log", xmargin=0)
        axes.set_title(title if truth is not None else f"{title}: infinite risk", size="medium")
        if truth is None:
            axes.set(yscale="log")
        else:
            axes.axhline(truth, color="C3", ls="--")
            axes.set(ylim=(-0.05, 1.05))
    lines = panels[0, 0].lines
    figure.legend([lines[0], lines[-1]], ["test error", "risk"], loc="outside upper center", ncols=2, frameon=False)
    figure.supxlabel("size $n$ of the test set", size="medium")
    return figure
