"""From the densities of given classes to their discriminants, and to where two of these agree."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from symsml import Derivation, DerivationError, Step, check
from symsml.topics.discriminant.classes import Gaussian, collected, read_classes

DIGITS = 4
_POINT = r"\mathbf{x}"


def boundary(means: Sequence[Any], covariances: Sequence[Any], priors: Sequence[Any] | None = None) -> Derivation:
    """Where two classes are equally likely, in the coordinates x1, x2, …; entries are numbers or SymPy expressions.

    It is solved for the last coordinate if that appears linearly with a coefficient that can't be zero.
    """
    first, second = pair = two_classes(means, covariances, priors)
    return Derivation([*_logarithm(first), *_logarithm(second), *_solution(first, second)], _given(pair))


def discriminants(
    means: Sequence[Any], covariances: Sequence[Any], priors: Sequence[Any] | None = None
) -> list[Derivation]:
    """For each of two or more classes, the logarithm of its prior times its density."""
    return [Derivation(_logarithm(each), _given([each])) for each in read_classes(means, covariances, priors)]


def between(first: Gaussian, second: Gaussian) -> Derivation:
    """The boundary alone, for two classes of many."""
    return Derivation(_solution(first, second), _given([first, second]))


def two_classes(means: Any, covariances: Any, priors: Any) -> list[Gaussian]:
    classes = read_classes(means, covariances, priors)
    if len(classes) != 2:
        raise DerivationError(f"a boundary parts two classes, not {len(classes)}")
    return classes


def difference(first: Gaussian, second: Gaussian) -> Any:
    gap = collected(first.discriminant() - second.discriminant(), first.point)
    if not gap.has(*first.point):
        raise DerivationError(
            f"classes {first.number} and {second.number} have the same mean and covariance, so no boundary parts them"
        )
    return gap


def _name(letter: str, of: Gaussian) -> str:
    return f"{letter}_{of.number}" if of.number < 10 else f"{letter}_{{{of.number}}}"


def _parts(of: Gaussian) -> tuple[str, str, str, str]:
    """In LaTeX: the mean, the covariance, half the squared distance from the mean, and the normalising volume."""
    mu, sigma = _name(r"\boldsymbol{\mu}", of), _name(r"\boldsymbol{\Sigma}", of)
    return (
        mu,
        sigma,
        rf"\frac{{1}}{{2}} ({_POINT} - {mu})^\top {sigma}^{{-1}} ({_POINT} - {mu})",
        rf"\det(2 \pi {sigma})",
    )


def _given(classes: Sequence[Gaussian]) -> list[Any]:
    point = classes[0].point
    given = [fact for each in classes for fact in each.assumed]
    given.append(sp.Eq(sp.MatrixSymbol(_POINT, *point.shape), point, evaluate=False))
    for each in classes:
        mu, sigma, distance, volume = _parts(each)
        prior, density = _name(r"\pi", each), _name("p", each)
        given += [
            sp.Eq(sp.MatrixSymbol(mu, *point.shape), each.mean, evaluate=False),
            sp.Eq(sp.MatrixSymbol(sigma, *each.covariance.shape), each.covariance, evaluate=False),
            sp.Eq(sp.Symbol(f"pi{each.number}"), each.prior, evaluate=False),
            rf"{density} := \frac{{1}}{{\sqrt{{{volume}}}}} \exp\left(-{distance}\right)",
            rf"{_name('g', each)} := \log({prior} {density})",
        ]
    return given


def _logarithm(of: Gaussian) -> list[Step]:
    _, sigma, distance, volume = _parts(of)
    prior, covariance = _name(r"\pi", of), sp.MatrixSymbol(sigma, *of.covariance.shape)
    inverse, determinant = of.covariance.inv().applyfunc(sp.factor), sp.factor(of.covariance.det())
    offset = of.point - of.mean
    form = sp.Trace(sp.MatMul(offset.T, inverse, offset))
    logarithms = sp.log((2 * sp.pi) ** of.mean.rows * determinant, evaluate=False), sp.log(of.prior, evaluate=False)
    return [
        Step(sp.Eq(sp.Inverse(covariance), inverse, evaluate=False), "the inverse"),
        Step(sp.Eq(sp.Determinant(covariance), determinant, evaluate=False), "the determinant"),
        Step(rf"{_name('g', of)} = -{distance} - \frac{{1}}{{2}} \log {volume} + \log {prior}", "take the logarithm"),
        Step(sp.Add(-form / 2, -logarithms[0] / 2, logarithms[1], evaluate=False), "put in the values"),
        Step(of.discriminant(), "multiply out"),
    ]


def _solution(first: Gaussian, second: Gaussian) -> list[Step]:
    point = first.point
    gap, last = difference(first, second), point[-1]
    steps = [
        Step(f"{_name('g', first)} = {_name('g', second)}"),
        Step(sp.Eq(gap, 0, evaluate=False), "subtract", link=r"\iff"),
    ]
    slope = sp.expand(gap.diff(last))
    if slope.has(last) or not check(sp.Ne(slope, 0, evaluate=False), [*first.assumed, *second.assumed]):
        return steps
    solved = collected(-gap.subs(last, 0) / slope, point)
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
