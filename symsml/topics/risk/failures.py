"""For each condition on a test set, a construction that breaks it alone."""

from typing import Any, NamedTuple

import sympy as sp

from symsml import Derivation, Step, derive
from symsml.topics.risk.guarantees import TEST_ERROR


class Construction(NamedTuple):
    """`bias` and `variance` are SymPy expressions. Where the risk is infinite they and `unbiased` are None."""

    bias: Any
    variance: Any
    unbiased: bool | None
    consistent: bool
    derivation: Derivation


def constructions() -> dict[str, Construction]:
    """By the name that `simulate` takes. R is the risk, and Q the mean loss under the other law."""
    return {
        "shifted": _bounded(
            r"\ell_1, \dots, \ell_n \overset{iid}{\sim} \operatorname{Bernoulli}(Q)", r"Q \ne R", TEST_ERROR
        ),
        "copied": _bounded(
            r"\ell \sim \operatorname{Bernoulli}(R)", "0 < R < 1", r"\hat{R} := \frac{1}{n} \sum_{i=1}^n \ell"
        ),
        "memorised": _bounded(
            r"y_1, \dots, y_n \overset{iid}{\sim} \operatorname{Bernoulli}(1/2)",
            r"u \sim \operatorname{Bernoulli}(1/2)",
            r"R := \mathbb{E}[u]",
            r"f_i := y_i",
            r"\hat{R} := \frac{1}{n} \sum_{i=1}^n (y_i - f_i)^2",
        ),
        "unbounded": _unbounded(),
    }


def _bounded(*given: str) -> Construction:
    """A bounded estimator is consistent exactly if its mean squared error tends to 0."""
    offset, spread = r"\mathbb{E}[\hat{R}] - R", r"\operatorname{Var}[\hat{R}]"
    moments = derive(offset, given), derive(spread, given)
    bias, variance = (moment.result for moment in moments)
    floor = bias**2 + sp.limit(variance, sp.Symbol("n"), sp.oo)
    derivation = Derivation(
        [
            (f"{offset} = {moments[0].answers[0]}", "the bias"),
            (f"{spread} = {moments[1].answers[0]}", "the variance"),
            (rf"\mathbb{{E}}[(\hat{{R}} - R)^2] = {spread} + ({offset})^2", "the mean squared error"),
            *([Step(floor, "its limit", link=r"\ge")] if variance.has(sp.Symbol("n")) else []),
            *([("> 0", "however large the test set")] if floor != 0 else []),
        ],
        given,
    )
    return Construction(bias, variance, bias == 0, floor == 0, derivation)


def _unbounded() -> Construction:
    derivation = Derivation(
        [
            (r"\sum_{k=1}^\infty p_k = 1", "so every loss is finite"),
            (r"\sum_{k=1}^K 2^k p_k = K", "each value adds 1 to the mean"),
            (r"\lim_{K \to \infty} \sum_{k=1}^K 2^k p_k = \infty", "the risk"),
        ],
        [r"p_k := 2^{-k}"],
    )
    return Construction(None, None, None, False, derivation)
