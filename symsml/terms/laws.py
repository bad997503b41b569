"""One row for each named law: its parameters, and the values that it takes."""

from collections.abc import Callable

from symsml.terms.abbreviations import zeros
from symsml.terms.base import Statement, Term, ValueRecord
from symsml.terms.build import compare
from symsml.terms.statements import Or


class Law(ValueRecord):
    """`valid` takes the parameters, and `support` the variable and then the parameters; it holds almost surely."""

    latex: str
    parameters: tuple[str, ...]
    valid: Callable[..., list[Statement]]
    support: Callable[..., list[Statement]] = lambda *_: []
    integer: bool = False


def _positive(*values: Term) -> list[Statement]:
    return [compare(value, ">", 0) for value in values]


def _between(low: Term | int, value: Term, high: Term | int) -> list[Statement]:
    return [compare(low, "≤", value), compare(value, "≤", high)]


def _spread(mean: Term, variance: Term) -> list[Statement]:
    return [compare(variance, "≥" if variance.shape.is_scalar else "⪰", zeros(variance.shape))]


# fmt: off
LAWS: dict[str, Law] = {
    "normal": Law(r"\mathcal{N}", ("mean", "variance"), _spread),
    "uniform": Law(r"\mathrm{Uniform}", ("low", "high"), lambda a, b: [compare(a, "<", b)],
                   lambda x, a, b: [compare(a, "<", x), compare(x, "<", b)]),
    "exponential": Law(r"\mathrm{Exponential}", ("rate",), _positive, lambda x, _: _positive(x)),
    "gamma": Law(r"\mathrm{Gamma}", ("shape", "rate"), _positive, lambda x, *_: _positive(x)),
    "chi_squared": Law(r"\chi^2", ("degrees of freedom",), _positive, lambda x, _: _positive(x)),
    "beta": Law(r"\mathrm{Beta}", ("alpha", "beta"), _positive, lambda x, *_: [*_positive(x), compare(x, "<", 1)]),
    "laplace": Law(r"\mathrm{Laplace}", ("location", "scale"), lambda _, b: _positive(b)),
    "bernoulli": Law(r"\mathrm{Bernoulli}", ("probability",), lambda p: _between(0, p, 1),
                     lambda x, _: [Or((compare(x, "=", 0), compare(x, "=", 1)))], integer=True),
    "binomial": Law(r"\mathrm{Binomial}", ("trials", "probability"),
                    lambda n, p: [compare(n, "≥", 0), *_between(0, p, 1)],
                    lambda x, n, _: _between(0, x, n), integer=True),
    "poisson": Law(r"\mathrm{Poisson}", ("rate",), _positive, lambda x, _: [compare(x, "≥", 0)], integer=True),
}
# fmt: on
