"""The experiment, written up."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from symsml import DerivationError
from symsml.topics import ridge
from symsml.topics.readers import File, read_numbers
from symsml.topics.regularization.drawing import plot
from symsml.topics.regularization.experiment import sweep
from symsml.topics.sections import Cell, Formula, Plot, Section, Table, literal


def read_data(samples: File, labels: File) -> tuple[list[list[float]], list[float]]:
    """A file with one sample a line, and a file with their labels, in one column or one row."""
    (rows, header), (classes, label_header) = read_numbers(samples), read_numbers(labels)
    if classes[1:] and classes[0][1:]:
        raise DerivationError(f"{labels} should have one label a line, but has {len(classes[0])} numbers a line")
    flat = [label for row in classes for label in row]
    if header and len(rows) == len(flat) + 1:
        raise DerivationError(
            f"{samples}, line {header} looks like a header of column numbers, and has no label: remove it"
        )
    if header and label_header and len(rows) == len(classes):
        raise DerivationError(
            f"{samples}, line {header} and {labels}, line {label_header} look like the headers that pandas writes. "
            "Remove both, or save with header=False; if they are a sample and its label, write 0.0 for the 0"
        )
    if label_header and len(classes) == len(rows) + 1:
        raise DerivationError(f"{labels}, line {label_header} looks like a header, and has no sample: remove it")
    if len(flat) != len(rows):
        raise DerivationError(f"each row needs one label, but {samples} has {len(rows)} rows and {labels} {len(flat)}")
    return rows, flat


def example(data: tuple[File, File] | None = None, seed: int = 0) -> Iterator[Section]:
    files: dict[str, Any] = {}
    if data is not None:
        files["samples"], files["labels"] = read_data(*data)
        files["data"] = " and ".join(Path(path).name for path in data)
    experiment = sweep(seed=seed, **files)
    yield Section(
        "Three classifiers",
        [
            r"The rows of $X$ are the samples, and $y$ holds their labels, $+1$ or $-1$. Each classifier predicts the "
            r"sign of $\langle w, x \rangle$, with no offset, and $\lambda$ weighs a penalty on $w$. The least-squares "
            r"classifier is ridge regression on the labels: its weights come from evaluating the last line below.",
            ridge.estimator(),
            r"Logistic regression and the soft-margin SVM add $\frac{\lambda}{2} \|w\|^2$ to the sum of the logistic "
            r"or the hinge losses. They have no closed form, so scikit-learn fits them, with $1/\lambda$ as its $C$.",
        ],
    )
    rows: list[list[Cell]] = [
        [name, _ranges([c.best]), _percent(c.validation[c.best]), _ranges(c.overfitting), _ranges(c.underfitting)]
        for name, c in experiment.curves.items()
    ]
    yield Section(
        "Overfitting and underfitting",
        [
            f"The data: {literal(experiment.data)}. A random split with the seed {seed} gives "
            f"{len(experiment.training)} samples for training and {len(experiment.validation)} for validation. "
            r"Each classifier is trained for every power of two from $2^{-15}$ to $2^{15}$. What follows is "
            r"measured in floating point on this one split, and is not machine-checked.",
            r"The best $\lambda$ has the least error $r$ on the $m$ validation samples; of several, it is the largest. "
            r"Call a value good if its validation error is within one standard error, $\sqrt{r (1 - r) / m}$, or "
            r"within one sample of that. A $\lambda$ overfits if it lies below all good values and has no more "
            r"training error than the best. It underfits if it lies above them and has more.",
            Table(
                r"The best $\lambda$, its validation error, and the values that overfit and underfit.",
                ["Classifier", "Best", "Error", "Overfits", "Underfits"],
                rows,
            ),
            *[
                f"{name}: the solver did not converge for ${_ranges(curve.unconverged).latex}$, so those errors are "
                "approximate. Scaling the samples to about 1 may help."
                for name, curve in experiment.curves.items()
                if curve.unconverged
            ],
            Plot("errors", r"Training and validation error against $\lambda$.", partial(plot, experiment)),
        ],
    )


def _ranges(exponents: Sequence[int]) -> Formula:
    runs = [[k for _, k in run] for _, run in groupby(enumerate(exponents), lambda pair: pair[1] - pair[0])]
    spans = [rf"2^{{{run[0]}}} \text{{ to }} 2^{{{run[-1]}}}" if run[1:] else f"2^{{{run[0]}}}" for run in runs]
    return Formula(", ".join(spans) or r"\text{none}")


def _percent(rate: Fraction) -> str:
    return f"{float(rate):.1%}"
