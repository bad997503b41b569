"""The Bayes decision boundary between two Gaussian classes."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from symsml import Derivation, DerivationError, Step, check
from symsml.topics.inputs import exact, exact_matrix
from symsml.topics.sections import Section

DIGITS = 4
_POINT = r"\mathbf{x}"


def boundary(means: Sequence[Any], covariances: Sequence[Any], priors: Sequence[Any] | None = None) -> Derivation:
    """Where two classes are equally likely, in the coordinates x1, x2, …; entries are numbers or SymPy expressions.

    It is solved for the last coordinate if that appears linearly with a coefficient that can't be zero.
    """
    classes, assumed = _classes(means, covariances, (sp.S.Half,) * 2 if priors is None else priors)
    dimension = classes[0][0].rows
    point = sp.ImmutableMatrix(sp.symbols(f"x1:{dimension + 1}"))
    taken = {symbol.name.replace("_", "") for parts in classes for part in parts for symbol in part.free_symbols}
    if clash := sorted(taken & {*map(str, point), "g1", "g2", "p1", "p2", "pi1", "pi2"}):
        raise DerivationError(f"the derivation needs the name {clash[0]}: call that symbol something else")
    given = [*assumed, sp.Eq(sp.MatrixSymbol(_POINT, dimension, 1), point, evaluate=False)]
    steps: list[Any] = []
    discriminants = []
    for k, (mean, covariance, prior) in enumerate(classes, 1):
        mu, sigma = rf"\boldsymbol{{\mu}}_{k}", rf"\boldsymbol{{\Sigma}}_{k}"
        distance = rf"\frac{{1}}{{2}} ({_POINT} - {mu})^\top {sigma}^{{-1}} ({_POINT} - {mu})"
        volume = rf"\det(2 \pi {sigma})"
        given += [
            sp.Eq(sp.MatrixSymbol(mu, dimension, 1), mean, evaluate=False),
            sp.Eq(sp.MatrixSymbol(sigma, dimension, dimension), covariance, evaluate=False),
            sp.Eq(sp.Symbol(f"pi{k}"), prior, evaluate=False),
            rf"p_{k} := \frac{{1}}{{\sqrt{{{volume}}}}} \exp\left(-{distance}\right)",
            rf"g_{k} := \log(\pi_{k} p_{k})",
        ]
        discriminants.append(_discriminant(point, mean, covariance, prior))
        steps += [
            (rf"g_{k} = -{distance} - \frac{{1}}{{2}} \log {volume} + \log \pi_{k}", "take the logarithm"),
            (discriminants[-1], "put in the values"),
        ]
    return Derivation([*steps, "g_1 = g_2", *_solution(discriminants[0] - discriminants[1], point, assumed)], given)


def _classes(means: Any, covariances: Any, priors: Any) -> tuple[list[tuple[Any, Any, Any]], list[Any]]:
    """Each class's mean, covariance and prior, and what must be assumed of their symbols."""
    for name, values in (("means", means), ("covariances", covariances), ("priors", priors)):
        if not hasattr(values, "__len__") or len(values) != 2:
            raise DerivationError(f"give two {name}, one for each class")
    classes, assumed = [], []
    for k, (centre, spread, weight) in enumerate(zip(means, covariances, priors, strict=True), 1):
        mean, covariance = exact_matrix(centre, f"mean {k}"), exact_matrix(spread, f"covariance {k}")
        prior, size = exact(weight, f"prior {k}"), len(exact_matrix(means[0], "mean 1"))
        if 1 not in mean.shape or len(mean) != size:
            raise DerivationError("the means must be vectors of one length")
        if covariance.shape != (size, size):
            raise DerivationError(f"covariance {k} is {covariance.rows}×{covariance.cols}, but must be {size}×{size}")
        if not covariance.is_symmetric():
            raise DerivationError(f"covariance {k} is not symmetric")
        for order in range(1, size + 1):
            minor = sp.expand(covariance[:order, :order].det())
            assumed += _positive(minor, f"covariance {k} is not positive definite: its leading minor of order {order}")
        assumed += _positive(prior, f"a prior must be positive, but prior {k}")
        classes.append((mean.reshape(size, 1), covariance, prior))
    if (total := sp.simplify(classes[0][2] + classes[1][2])) != 1:
        raise DerivationError(f"the priors sum to {total}, not to 1")
    return classes, assumed


def _positive(value: Any, complaint: str) -> list[Any]:
    over_reals = value.xreplace({symbol: sp.Dummy(real=True) for symbol in value.free_symbols if not symbol.is_real})
    if over_reals.is_positive is False:
        raise DerivationError(f"{complaint} is {value}")
    return [] if value.is_positive else [sp.Gt(value, 0, evaluate=False)]


def _discriminant(point: Any, mean: Any, covariance: Any, prior: Any) -> Any:
    offset = point - mean
    distance = (offset.T * covariance.inv() * offset)[0]
    logarithms = sp.log(prior) - (sp.log(covariance.det()) + point.rows * sp.log(2 * sp.pi)) / 2
    return _collected(sp.expand_log(logarithms, factor=True) - distance / 2, point)


def _collected(value: Any, point: Any) -> Any:
    """As a polynomial in the coordinates."""
    terms = sp.collect(sp.expand(value), list(point), evaluate=False).items()
    return sp.Add(*[(c if c.is_number or c.has(sp.log) else sp.factor(c)) * power for power, c in terms])


def _solution(difference: Any, point: Any, assumed: list[Any]) -> list[Step]:
    gap, last = _collected(difference, point), point[-1]
    if not gap.has(*point):
        raise DerivationError("the classes have the same mean and covariance, so no boundary parts them")
    steps = [Step(sp.Eq(gap, 0, evaluate=False), "subtract", link=r"\iff")]
    slope = sp.expand(gap.diff(last))
    if slope.has(last) or not check(sp.Ne(slope, 0, evaluate=False), assumed):
        return steps
    solved = _collected(-gap.subs(last, 0) / slope, point)
    steps.append(Step(sp.Eq(last, solved, evaluate=False), "solve", link=r"\iff"))
    if solved.free_symbols <= set(point) and solved.is_polynomial(*point):
        polynomial = sp.Poly(solved, *point)
        if not all(coefficient.is_Integer for coefficient in polynomial.coeffs()):
            parts = [_rounded(c) * sp.prod(map(pow, point, powers)) for powers, c in polynomial.terms()]
            steps.append(Step(sp.Add(*parts), "round", link=r"\approx"))
    return steps


def _rounded(number: Any) -> Any:
    """A large number keeps one decimal place, without which it would be read as exact."""
    return number if number.is_Integer else number.evalf(max(DIGITS, len(str(int(abs(number)) + 1)) + 1))


def example() -> Iterator[Section]:
    means, narrow, wide = [(3, 6), (3, -2)], sp.diag(sp.S.Half, 2), sp.diag(2, 2)
    yield Section(
        "Equal covariances",
        [
            r"Class $k$ has the density $p_k$ and the prior $\pi_k$. Bayes' rule picks the class with the larger "
            r"discriminant $g_k$, so the boundary is where the two agree. With equal covariances, the quadratic "
            r"terms and the normalising constants cancel, and it is a line.",
            boundary(means, [narrow, narrow]),
        ],
    )
    yield Section(
        "Unequal covariances",
        [
            r"Now the second class is wider along $x_1$. The terms in $x_1^2$ no longer cancel, nor do the "
            r"determinants, and the boundary bends into a parabola around the narrower class.",
            boundary(means, [narrow, wide]),
        ],
    )
