"""Gaussian classes from a user's means, covariances and priors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sympy as sp

from symsml import DerivationError
from symsml.topics.inputs import exact, exact_matrix

_LARGEST_PRIME = 100


class Gaussian(NamedTuple):
    """Class `number`, counted from 1. `assumed` is what its symbols must satisfy."""

    number: int
    mean: Any
    covariance: Any
    prior: Any
    assumed: list[Any]

    @property
    def point(self) -> Any:
        return sp.ImmutableMatrix(sp.symbols(f"x1:{self.mean.rows + 1}"))

    @property
    def symbols(self) -> set[Any]:
        return {symbol for part in (self.mean, self.covariance, self.prior) for symbol in part.free_symbols}

    def discriminant(self) -> Any:
        """The logarithm of the prior times the density."""
        offset = self.point - self.mean
        distance = (offset.T * self.covariance.inv() * offset)[0]
        logarithms = _log(self.prior) - (_log(self.covariance.det()) + self.mean.rows * _log(2 * sp.pi)) / 2
        return collected(logarithms - distance / 2, self.point)


def _log(value: Any) -> Any:
    """With small primes split off, so that equal constants cancel. Factoring fully could take for ever."""
    if not value.is_Rational:
        return sp.expand_log(sp.log(value))
    factors = sp.factorrat(value, limit=_LARGEST_PRIME, use_rho=False, use_pm1=False)
    return sp.Add(*[power * sp.log(base) for base, power in factors.items()])


def collected(value: Any, point: Any) -> Any:
    """As a polynomial in the coordinates."""
    terms = sp.collect(sp.expand(value), list(point), evaluate=False).items()
    return sp.Add(*[(c if c.is_number or c.has(sp.log) else sp.factor(c)) * power for power, c in terms])


def read_classes(means: Any, covariances: Any, priors: Any) -> list[Gaussian]:
    """Without priors, the classes are equally likely."""
    if not hasattr(means, "__len__") or len(means) < 2:
        raise DerivationError("give two or more means, one for each class")
    count = len(means)
    priors = [sp.Rational(1, count)] * count if priors is None else priors
    for name, values in (("covariances", covariances), ("priors", priors)):
        if not hasattr(values, "__len__") or len(values) != count:
            raise DerivationError(f"give {count} {name}, one for each mean")
    size = len(exact_matrix(next(iter(means)), "mean 1"))
    classes = [_read(k, size, *parts) for k, parts in enumerate(zip(means, covariances, priors, strict=True), 1)]
    if (total := sp.simplify(sum(each.prior for each in classes))) != 1:
        raise DerivationError(f"the priors sum to {total}, not to 1")
    needed = {*map(str, classes[0].point), *(f"{name}{each.number}" for name in ("g", "p", "pi") for each in classes)}
    if clash := sorted(needed & {symbol.name.replace("_", "") for each in classes for symbol in each.symbols}):
        raise DerivationError(f"the derivation needs the name {clash[0]}: call that symbol something else")
    return classes


def require_numbers(classes: Sequence[Gaussian], task: str) -> None:
    if names := sorted(symbol.name for each in classes for symbol in each.symbols):
        raise DerivationError(f"to {task}, give a number for {names[0]}")


def _read(k: int, size: int, centre: Any, spread: Any, weight: Any) -> Gaussian:
    mean, covariance = exact_matrix(centre, f"mean {k}"), exact_matrix(spread, f"covariance {k}")
    prior = exact(weight, f"prior {k}")
    if 1 not in mean.shape or len(mean) != size:
        raise DerivationError("the means must be vectors of one length")
    if covariance.shape != (size, size):
        raise DerivationError(f"covariance {k} is {covariance.rows}×{covariance.cols}, but must be {size}×{size}")
    if not covariance.is_symmetric():
        raise DerivationError(f"covariance {k} is not symmetric")
    assumed = []
    for order in range(1, size + 1):
        minor = sp.expand(covariance[:order, :order].det())
        assumed += _positive(minor, f"covariance {k} is not positive definite: its leading minor of order {order}")
    assumed += _positive(prior, f"a prior must be positive, but prior {k}")
    return Gaussian(k, mean.reshape(size, 1), covariance, prior, assumed)


def _positive(value: Any, complaint: str) -> list[Any]:
    over_reals = value.xreplace({symbol: sp.Dummy(real=True) for symbol in value.free_symbols if not symbol.is_real})
    if over_reals.is_positive is False:
        raise DerivationError(f"{complaint} is {value}")
    return [] if value.is_positive else [sp.Gt(value, 0, evaluate=False)]
