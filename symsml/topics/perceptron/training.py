"""The perceptron without an offset, in exact arithmetic. A branch that depends on symbols is decided by `check`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sympy as sp

from symsml import DerivationError, check
from symsml.topics.inputs import exact_matrix, signs
from symsml.topics.perceptron.hull import Vector, dot, mixture, nearest_shares

MAX_VISITS, MAX_PROOFS = 200_000, 200


class Update(NamedTuple):
    """The `point`, counted from 0, had y⟨w, x⟩ = `score`, and `weights` is w afterwards."""

    point: int
    score: Any
    weights: Vector


@dataclass(frozen=True)
class Training:
    """`shares` average the points with rational coordinates, each times its label, to the shortest vector."""

    weights: Vector
    robustness: Any
    updates: tuple[Update, ...] = field(repr=False)
    points: tuple[Vector, ...] = field(repr=False)
    labels: tuple[int, ...] = field(repr=False)
    given: tuple[Any, ...] = field(repr=False)
    shares: dict[int, Any] = field(repr=False)

    @property
    def signed(self) -> dict[int, Vector]:
        return _signed(self.points, self.labels)

    @property
    def maximum_margin(self) -> Any:
        """The largest robustness of any w, or None if the givens don't show that the rational points settle it."""
        if not self.shares:
            return None
        best = mixture(self.signed, self.shares)
        reached = all(_at_most(dot(best, best), dot(best, point), self.given) for point in self.signed.values())
        return sp.sqrt(dot(best, best)) if reached else None


def train(points: Sequence[Any], labels: Sequence[Any], given: Iterable[Any] = ()) -> Training:
    """From w = 0, visit the points in order, again and again, and add yx to w wherever y⟨w, x⟩ ≤ 0."""
    rows = tuple(map(tuple, exact_matrix(points, "the list of points").tolist()))
    classes, facts = tuple(signs(labels)), (given,) if isinstance(given, str) else tuple(given)
    if len(rows) != len(classes):
        raise DerivationError(f"each point needs one label, but there are {len(rows)} points and {len(classes)} labels")
    signed = _signed(rows, classes)
    shares = _separating_shares(signed)
    updates = _updates(signed, facts)
    weights = updates[-1].weights
    least = _least([dot(weights, point) for point in signed.values()], facts)
    robustness = sp.factor(least) / _root(dot(weights, weights), facts)
    return Training(weights, robustness, updates, rows, classes, facts, shares)


def _signed(points: Sequence[Vector], labels: Sequence[int]) -> dict[int, Vector]:
    return {k: tuple(labels[k] * value for value in point) for k, point in enumerate(points)}


def _separating_shares(signed: dict[int, Vector]) -> dict[int, Any]:
    rational = {k: point for k, point in signed.items() if all(value.is_Rational for value in point)}
    shares = nearest_shares(rational) if rational else {}
    if shares and not any(mixture(rational, shares)):
        total = " + ".join(f"{share} y{k + 1} x{k + 1}".removeprefix("1 ") for k, share in shares.items())
        raise DerivationError(
            f"the points are not separable by a hyperplane through the origin, so the perceptron never stops: "
            f"{total} = 0, so no w makes every y⟨w, x⟩ positive"
        )
    return shares


def _updates(signed: dict[int, Vector], given: tuple[Any, ...]) -> tuple[Update, ...]:
    weights, updates = (sp.S.Zero,) * len(signed[0]), []
    correct = proofs = 0
    for visit in range(MAX_VISITS):
        k = visit % len(signed)
        score = dot(weights, signed[k])
        if (proofs := proofs + (not score.is_Rational)) > MAX_PROOFS:
            raise DerivationError(f"no end after {MAX_PROOFS} proved branches: the points may not be separable")
        if _at_most(score, sp.S.Zero, given):
            weights = tuple(w + z for w, z in zip(weights, signed[k], strict=True))
            updates.append(Update(k, score, weights))
            correct = 0
        elif not score.is_Rational and not _proved(sp.Gt(score, 0, evaluate=False), given):
            raise DerivationError(f"the givens don't decide whether {score} ≤ 0, at point {k + 1} with w = {weights}")
        elif (correct := correct + 1) == len(signed):
            return tuple(updates)
    raise DerivationError(f"no end after {MAX_VISITS:,} visits to the points: their margin is too small")


def _proved(claim: Any, given: tuple[Any, ...]) -> bool:
    result = check(claim, given)
    return bool(result) and not result.conditions


def _at_most(left: Any, right: Any, given: tuple[Any, ...]) -> bool:
    if (gap := right - left).is_Rational:
        return bool(gap.p >= 0)
    return _proved(sp.Le(left, right, evaluate=False), given)


def _least(values: list[Any], given: tuple[Any, ...]) -> Any:
    """A minimum of all that the givens don't put in order."""
    candidates: list[Any] = []
    for value in values:
        if not any(_at_most(other, value, given) for other in candidates):
            candidates = [*[other for other in candidates if not _at_most(value, other, given)], value]
    return sp.Min(*candidates)


def _root(square: Any, given: tuple[Any, ...]) -> Any:
    """A squared factor comes out of the root if the givens decide its sign."""
    outside = sp.S.One
    for factor in sp.Mul.make_args(sp.factor(square)):
        base, power = factor.as_base_exp()
        if power.is_even and base.free_symbols:
            positive = next((value for value in (base, -base) if _at_most(sp.S.Zero, value, given)), sp.S.One)
            outside *= positive ** (power // 2)
    return outside * sp.sqrt(sp.factor(square / outside**2))
