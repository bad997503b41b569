"""The bias, variance and mean squared error of estimators from n i.i.d. samples."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy as sp
from sympy import stats

from symsml import Derivation, DerivationError, RandomIndexed, derive
from symsml.topics.sections import Formula, Section, Table

_GAUSSIAN = (r"z_1, \dots, z_n \overset{iid}{\sim} \mathcal{N}(\mu, \sigma^2)",)
_ANY_LAW = (r"z_1, \dots, z_n \text{ i.i.d.}", r"\mathbb{E}[z_i] = \mu", r"\operatorname{Var}[z_i] = \sigma^2")
_SAMPLE = (r"n \ge 2", r"\bar{z} := \frac{1}{n} \sum_{i=1}^n z_i", r"S := \sum_{i=1}^n (z_i - \bar{z})^2")
_MU, _SIGMA = sp.symbols("mu sigma")


class Moments(NamedTuple):
    """SymPy expressions in n, mu, sigma and the central moments mu3, mu4, …, with the steps that prove them."""

    bias: Any
    variance: Any
    mse: Any
    derivation: Derivation


def moments(estimator: str, target: str, *, gaussian: bool = False) -> Moments:
    r"""Of any polynomial in z_1 … z_n, for n ≥ 2. Both arguments are LaTeX; the estimator may use `\bar{z}` and `S`."""
    law, sample = _GAUSSIAN if gaussian else _ANY_LAW, (*_SAMPLE, f"T := {estimator}", rf"\theta := {target}")
    aim = derive(r"\theta", [*law, *sample]).result
    if aim.has(RandomIndexed):
        raise DerivationError(r"the target must be a constant, such as \mu or \sigma^2")
    mean, variance = (_by_moments(part, [*law, *sample]) for part in (r"\mathbb{E}[T]", r"\operatorname{Var}[T]"))
    bias = _tidy(mean - aim)
    mse = _tidy(variance + bias**2)
    orders = sorted({_order(symbol) for part in (bias, variance) for symbol in part.free_symbols} - {0})
    derivation = Derivation(
        [
            (rf"\mathbb{{E}}[T] - \theta = {sp.latex(bias)}", "the bias"),
            (rf"\operatorname{{Var}}[T] = {sp.latex(variance)}", "the variance"),
            (
                r"\mathbb{E}[(T - \theta)^2] = \operatorname{Var}[T] + (\mathbb{E}[T] - \theta)^2",
                "the mean squared error",
            ),
            f"= {sp.latex(mse)}",
        ],
        [*law, *[rf"\mathbb{{E}}[(z_i - \mu)^{{{k}}}] = \mu_{{{k}}}" for k in orders], *sample],
    )
    return Moments(bias, variance, derivation.result, derivation)


def _by_moments(expression: str, given: list[str]) -> Any:
    def central(moment: Any) -> Any:
        base, order = moment.args[0].as_base_exp()
        is_variance = isinstance(moment, stats.Variance)
        is_power = isinstance(base, RandomIndexed) and order.is_Integer and order > 0
        if not (is_power and (is_variance or isinstance(moment, stats.Expectation))):
            raise DerivationError("the estimator must be a polynomial in the samples z_1, …, z_n")
        return _raw_moment(2 * order) - _raw_moment(order) ** 2 if is_variance else _raw_moment(order)

    value = derive(expression, given).result
    known = stats.Expectation, stats.Variance, stats.Covariance, stats.Probability
    return _tidy(value.xreplace({moment: central(moment) for moment in value.atoms(*known)}))


def _raw_moment(order: int) -> Any:
    central = [1, 0, _SIGMA**2, *[sp.Symbol(f"mu{k}") for k in range(3, order + 1)]]
    return sum(sp.binomial(order, k) * central[k] * _MU ** (order - k) for k in range(order + 1))


def _order(symbol: Any) -> int:
    """Of a central moment; 0 for any other symbol."""
    digits = symbol.name.removeprefix("mu")
    return int(digits) if digits.isdecimal() else 0


def _tidy(value: Any) -> Any:
    """One term for each product of moments, with its coefficient factored."""
    terms: dict[Any, Any] = {}
    for term in sp.Add.make_args(sp.expand(value)):
        numerator, denominator = term.as_numer_denom()
        coefficient, product = numerator.as_independent(_MU, _SIGMA, *filter(_order, term.free_symbols), as_Add=False)
        terms[product] = terms.get(product, 0) + coefficient / denominator
    return sp.Add(*[sp.factor(coefficient) * product for product, coefficient in terms.items()])


def squared_deviations() -> Derivation:
    """E[S] = (n - 1)σ²: centring on the sample mean costs one degree of freedom."""
    return Derivation(
        [
            (
                r"\mathbb{E}[S] = \mathbb{E}\left[\sum_{i=1}^n (z_i - \mu)^2 - n (\bar{z} - \mu)^2\right]",
                "centre on the true mean",
            ),
            (r"= \sum_{i=1}^n \operatorname{Var}[z_i] - n \operatorname{Var}[\bar{z}]", "linearity"),
            (r"= (n - 1) \sigma^2", "the variance of a mean"),
        ],
        [*_ANY_LAW, *_SAMPLE],
    )


def price_of_no_bias() -> Derivation:
    """S/n varies no more than the unbiased S/(n - 1), under any law."""
    unbiased = r"\operatorname{Var}\left[\frac{S}{n - 1}\right]"
    return Derivation(
        [
            (rf"\operatorname{{Var}}\left[\frac{{S}}{{n}}\right] = \frac{{(n - 1)^2}}{{n^2}} {unbiased}", "scaling"),
            (rf"\le {unbiased}", "the factor is below 1"),
        ],
        [_ANY_LAW[0], *_SAMPLE],
    )


def off_centre() -> Derivation:
    """The mean of the squared deviations from the biased mean Σzᵢ/(n - 1)."""
    return Derivation(
        [
            (
                r"\mathbb{E}\left[\sum_{i=1}^n (z_i - c)^2\right] = \mathbb{E}[S] + n \, \mathbb{E}[(\bar{z} - c)^2]",
                "centre on the sample mean",
            ),
            (r"= (n - 1) \sigma^2 + \frac{n \, \mathbb{E}[\bar{z}^2]}{(n - 1)^2}", "put in the centre"),
            (r"= (n - 1) \sigma^2 + \frac{\sigma^2 + n \mu^2}{(n - 1)^2}", "the second moment of a mean"),
        ],
        [*_ANY_LAW, *_SAMPLE, r"c := \frac{1}{n - 1} \sum_{j=1}^n z_j"],
    )


_CASES = (
    ("The sample mean", r"\frac{1}{n} \sum_{i=1}^n z_i", r"\mu"),
    ("A biased mean", r"\frac{1}{n - 1} \sum_{i=1}^n z_i", r"\mu"),
    ("The unbiased variance", r"\frac{S}{n - 1}", r"\sigma^2"),
    ("The biased variance", r"\frac{S}{n}", r"\sigma^2"),
)


def example() -> Iterator[Section]:
    yield Section(
        "Squared deviations",
        [
            r"The samples $z_i$ are independent and share a law with the mean $\mu$ and the variance $\sigma^2$. "
            r"They lie closer to their own mean $\bar{z}$ than to $\mu$, which costs $S$ one $\sigma^2$ on average.",
            squared_deviations(),
        ],
    )
    rows = []
    for title, estimator, target in _CASES:
        general, normal = moments(estimator, target), moments(estimator, target, gaussian=True)
        yield Section(title, [r"The estimator $T$ aims at $\theta$.", general.derivation])
        cells = (general.bias, general.variance, normal.variance)
        rows.append([Formula(estimator), *[Formula(sp.latex(cell)) for cell in cells]])
    yield Section(
        "Comparison",
        [
            r"The biases hold for every law. So do the variances, but those of the variance estimators depend on the "
            r"fourth central moment $\mu_4$, which for a Gaussian is $3 \sigma^4$.",
            Table("The four estimators.", ["Estimator", "Bias", "Variance", "If Gaussian"], rows),
            "Removing the bias has a price: the unbiased estimator has the larger variance.",
            price_of_no_bias(),
        ],
    )
    yield Section(
        "Centring on the biased mean",
        [r"With the biased mean $c$ as the centre, the squared deviations come to depend on $\mu$.", off_centre()],
    )
