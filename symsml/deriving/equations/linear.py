"""An equation that is linear in its unknown, as A W B = C."""

from dataclasses import replace
from typing import NamedTuple

from symsml.deriving.forms.arithmetic import (
    chain,
    factors_of,
    identity,
    inverted,
    is_negative,
    links_of,
    negative,
    over,
    plus,
    scalar_and_array,
    scaled,
    terms_of,
    times,
    transposed,
)
from symsml.deriving.forms.likeness import are_alike, key
from symsml.deriving.forms.parts import avoiding
from symsml.deriving.forms.printing import length
from symsml.deriving.forms.products import apart, is_zero
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rules.brackets import common_scalar, with_sign_absorbed
from symsml.deriving.rules.finishing import finished
from symsml.deriving.rules.names import unfolded
from symsml.deriving.rules.slopes import Variable, fixed_part, moving_part, varies
from symsml.deriving.rules.sums import pulled_out, summand, where
from symsml.terms import ONE, Add, Fold, Identity, MatMul, Mul, Number, Term, Transpose
from symsml.terms.abbreviations import diag, zeros


class Affine(NamedTuple):
    """The sum of A U B over the pairs (A, B), and the constant. Scalars are in A."""

    pairs: list[tuple[Term, Term]]
    constant: Term


class System(NamedTuple):
    """`left` U `right` = `target`."""

    left: Term
    right: Term
    target: Term

    def solution(self) -> Term:
        return chain(inverted(self.left), self.target, inverted(self.right))

    def is_regular(self, facts: Facts) -> bool:
        return all(_is_regular(side, facts) for side in (self.left, self.right))


def _is_regular(side: Term, facts: Facts) -> bool:
    scalar, array = scalar_and_array(side)
    return facts.is_invertible(scalar) and (array == ONE or isinstance(array, Identity) or facts.is_invertible(array))


def affine(term: Term, part: Term, unknown: Variable) -> Affine | None:
    """The term as an affine function of `part`, which is the unknown or all that holds it."""
    if not varies(term, unknown):
        return Affine([], term)
    if are_alike(term, part):
        return Affine([(ONE, ONE)], zeros(term.shape))
    match term:
        case Add(terms):
            found = [affine(each, part, unknown) for each in terms]
            pieces = [piece for piece in found if piece is not None]
            if len(pieces) < len(found):
                return None
            return Affine(
                [pair for piece in pieces for pair in piece.pairs], plus(*[piece.constant for piece in pieces])
            )
        case Mul():
            return _of_product(term, part, unknown)
        case MatMul(links):
            return _of_chain(links, part, unknown)
        case Fold("sum"):
            return _of_sum(avoiding(term, part.free), part, unknown)
    move = unfolded(term)
    return affine(move.term, part, unknown) if move else None


def _of_product(term: Term, part: Term, unknown: Variable) -> Affine | None:
    moving = moving_part(term, unknown)
    fixed = fixed_part(term, unknown)
    inner = affine(moving, part, unknown) if fixed != ONE else None
    if inner is None:
        return None
    if fixed.shape.is_scalar or (moving.shape.is_scalar and (fixed.shape.is_column or part.shape.is_scalar)):
        weight = fixed
    elif fixed.shape.is_column:
        weight = diag(fixed)
    else:
        return None
    return Affine([(chain(weight, left), right) for left, right in inner.pairs], times(fixed, inner.constant))


def _of_chain(links: tuple[Term, ...], part: Term, unknown: Variable) -> Affine | None:
    places = [place for place, link in enumerate(links) if varies(link, unknown)]
    if places[1:]:
        return None
    if isinstance(links[places[0]], Transpose) and chain(*links).shape.is_scalar and part.shape.is_column:
        links, places = tuple(map(transposed, reversed(links))), [len(links) - 1 - places[0]]
    before, link, after = links[: places[0]], links[places[0]], links[places[0] + 1 :]
    inner = affine(link, part, unknown)
    if inner is None:
        return None
    if part.shape.is_scalar:
        pairs = [(chain(*before, left, *after), right) for left, right in inner.pairs]
    else:
        pairs = [(chain(*before, left), chain(right, *after)) for left, right in inner.pairs]
    return Affine(pairs, chain(*before, inner.constant, *after))


def _of_sum(fold: Fold, part: Term, unknown: Variable) -> Affine | None:
    test, body = summand(fold)
    inner = affine(body, part, unknown)
    if inner is None:
        return None

    def total(value: Term) -> Term:
        return value if is_zero(value) else pulled_out(replace(fold, body=where(test, value)))

    pairs = []
    for left, right in inner.pairs:
        scalar, array = scalar_and_array(left)
        if fold.index.name not in right.free:
            pairs.append((total(left), right))
        elif fold.index.name not in array.free:
            pairs.append((array, total(times(scalar, right))))
        else:
            return None
    return Affine(pairs, total(inner.constant))


def coefficients(form: Affine, part: Term) -> tuple[Term, Term] | None:
    """A and B, if the pairs add up to one."""
    if not form.pairs:
        return None
    if len({key(right) for _, right in form.pairs}) == 1:
        return _added([left for left, _ in form.pairs], part.shape.rows), form.pairs[0][1]
    split = [(*scalar_and_array(left), right) for left, right in form.pairs]
    if len({"" if array == ONE or isinstance(array, Identity) else key(array) for _, array, _ in split}) == 1:
        return split[0][1], _added([times(scalar, right) for scalar, _, right in split], part.shape.columns)
    return None


def _added(values: list[Term], size: Term) -> Term:
    """A scalar among matrices is a multiple of the identity."""
    arrays = {key(scalar_and_array(value)[1]) for value in values}
    if len(arrays) == 1:
        return times(plus(*[scalar_and_array(value)[0] for value in values]), scalar_and_array(values[0])[1])
    values = sorted(values, key=lambda value: value.shape.is_scalar and not any(map(is_negative, values)))
    return plus(*[times(value, identity(size)) if value.shape.is_scalar else value for value in values])


def as_system(gap: Term, part: Term, unknown: Variable, facts: Facts) -> System | None:
    """`gap` = 0, without the factors that both sides share, and with the signs that read best."""
    form = affine(gap, part, unknown) if gap.shape == part.shape else None
    found = form and coefficients(form, part)
    if not form or not found or not all(side.shape.is_square for side in found):
        return None
    left, right, target = *found, negative(form.constant)
    if is_zero(finished(left, facts)) or is_zero(finished(right, facts)):
        return None
    if right != ONE and left.shape.is_scalar:
        left, right = ONE, scaled(left, right)
    if right == ONE:
        left, target = _without_shared_matrix(left, target, facts)
    is_right = left == ONE and right != ONE
    matrix, options = right if is_right else left, []
    pieces = [piece for side in (matrix, target) for piece in terms_of(side) if not is_zero(piece)]
    for scale in dict.fromkeys([common_scalar(pieces), common_scalar(pieces, with_divisors=True)]):
        scale = times(apart(scale).number, *[f for f in factors_of(scale) if facts.is_invertible(f)])
        sides = [finished(scaled(over(1, scale), side), facts) for side in (matrix, target)]
        if _reads_better_negated(sides[0], sides[1], facts):
            sides = [_negated(side) for side in sides]
        options.append(System(ONE, *sides) if is_right else System(sides[0], finished(right, facts), sides[1]))
    return min(options, key=lambda system: sum(map(length, system)))


def _without_shared_matrix(left: Term, target: Term, facts: Facts) -> tuple[Term, Term]:
    """An invertible matrix that every term of both sides starts with cancels."""
    sides = [[scalar_and_array(part) for part in terms_of(side)] for side in (left, target)]
    first = links_of(sides[0][0][1])[0]
    is_shared = all(are_alike(links_of(array)[0], first) for side in sides for _, array in side)
    if not is_shared or first.shape.is_scalar or isinstance(first, Identity) or not facts.is_invertible(first):
        return left, target
    rests = [
        [chain(scalar, identity(first.shape.rows), *links_of(array)[1:]) for scalar, array in side] for side in sides
    ]
    return _added(rests[0], first.shape.rows), plus(*rests[1])


def _negated(value: Term) -> Term:
    turned = negative(value)
    return next(with_sign_absorbed(turned), turned) if is_negative(turned) else turned


def _reads_better_negated(matrix: Term, target: Term, facts: Facts) -> bool:
    if all(map(is_negative, terms_of(matrix))):
        return True
    bracket = next((link for f in factors_of(matrix) for link in links_of(f) if isinstance(link, Add)), None)
    if bracket is None or not any(map(is_negative, bracket.terms)) or facts.has_sign(matrix, ">"):
        return False
    if facts.has_sign(negative(matrix), ">"):
        return True
    units = [
        part for part in bracket.terms if isinstance(part, Number) or isinstance(scalar_and_array(part)[1], Identity)
    ]
    return is_negative(units[0]) if units else all(map(is_negative, terms_of(target)))
