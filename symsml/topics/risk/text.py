"""The worked example."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from symsml.topics.risk.failures import Construction, constructions
from symsml.topics.risk.guarantees import consistency, unbiasedness, variance_bound, zero_one_variance
from symsml.topics.risk.simulations import TITLES, plot
from symsml.topics.sections import Cell, Formula, Plot, Section, Table

_DROPPED = {
    "shifted": "The law of the data",
    "copied": "Independent points",
    "memorised": "A predictor chosen apart",
    "unbounded": "A bounded loss",
}
_STORIES = {
    "shifted": r"Draw the test points from another law, under which the predictor errs with the probability $Q$. The "
    r"test error then settles on the wrong value. Here and below we use, without a machine check, that a bounded "
    r"estimator is consistent only if its mean squared error tends to zero.",
    "copied": r"Draw one point, with the loss $\ell$, and copy it $n$ times. Each copy has the right law, so there is "
    r"no bias. But the variance never shrinks.",
    "memorised": r"Let the inputs be continuous and the labels fair coins. The predictor stores the test set, so its "
    r"answer $f_i$ is the label $y_i$; elsewhere it answers $0$. A fresh input is almost surely not stored, so the "
    r"risk is the chance that a fresh label $u$ is $1$, one half. That modelling step is not machine-checked.",
    "unbounded": r"Let the loss be $2^k$ with the probability $p_k$. The risk is infinite, so the bias and the "
    r"variance are undefined.",
}
_DIVERGENCE = (
    r"Every test error is finite, so it never comes within any $\epsilon$ of the risk; it only diverges. By the law "
    r"of large numbers a finite mean would be enough for consistency, so a bounded loss is sufficient but not "
    r"necessary. These two arguments are not machine-checked."
)


def example() -> Iterator[Section]:
    yield Section(
        "No bias",
        [
            r"The risk $R$ of a predictor is its expected loss. The test error $\hat{R}$ is its mean loss on $n$ "
            r"points. If these are drawn independently from the law of the data, and the predictor was chosen without "
            r"them, then the losses $\ell_i$ are i.i.d. with the mean $R$. That modelling step is not machine-checked.",
            unbiasedness(),
        ],
    )
    yield Section(
        "A bounded loss",
        [
            r"If no loss exceeds $M$, then $M \ell_i$ bounds $\ell_i^2$, and the variance falls with $n$.",
            variance_bound(),
        ],
    )
    yield Section("The 0/1 loss", ["When the loss counts errors, the variance is known exactly.", zero_one_variance()])
    yield Section(
        "Consistency",
        [r"The chance of missing the risk by any fixed $\epsilon$ tends to zero as the test set grows.", consistency()],
    )
    found = constructions()
    for name, construction in found.items():
        ending = [_DIVERGENCE] if construction.bias is None else []
        yield Section(TITLES[name], [_STORIES[name], construction.derivation, *ending])
    yield Section(
        "What each condition is for",
        [
            Table(
                "Each construction drops one condition and loses unbiasedness, consistency or both.",
                ["Dropped", "Bias", "Variance", "Fails"],
                [[_DROPPED[name], _cell(c.bias), _cell(c.variance), _failure(c)] for name, c in found.items()],
            ),
            Plot(
                "constructions",
                "Twelve simulated test sets for each construction. In the upper row the risk is 1/4, and the other "
                "law has the mean loss 1/2.",
                plot,
            ),
        ],
    )


def _cell(value: Any) -> Cell:
    return "undefined" if value is None else Formula(sp.latex(value))


def _failure(construction: Construction) -> str:
    held = {"unbiasedness": construction.unbiased, "consistency": construction.consistent}
    failed = [name for name, holds in held.items() if holds is False]
    return "both" if len(failed) == len(held) else "".join(failed)
