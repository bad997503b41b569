"""Sums and products, with the arithmetic that a person does without saying so.

Like terms and equal factors merge, scalars move to the front, and zeros, ones and identities drop out. No bracket is
opened: that is a step.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from symsml.deriving.forms.likeness import are_alike, key
from symsml.deriving.forms.products import (
    UNIT,
    Powers,
    Product,
    apart,
    factor_term,
    has_form,
    is_ones,
    is_zero,
    raised_apart,
    together,
)
from symsml.terms import (
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Add,
    Apply,
    Fold,
    Identity,
    MatMul,
    MatPow,
    Number,
    Pow,
    Shape,
    Symbol,
    Term,
    Trace,
    Transpose,
)
from symsml.terms.abbreviations import DIAG, ONES, VARIANCE, ones, zeros
from symsml.terms.build import Operand, term


def terms_of(value: Term) -> tuple[Term, ...]:
    return value.terms if isinstance(value, Add) else (value,)


def links_of(value: Term) -> tuple[Term, ...]:
    """The factors of a matrix product."""
    return value.factors if isinstance(value, MatMul) else (value,)


def factors_of(value: Term) -> list[Term]:
    """The factors of an entrywise product, without its number."""
    return [factor_term(*factor) for factor in apart(value).factors]


def is_negative(value: Term) -> bool:
    """Whether it is written with a minus sign."""
    return apart(value).number < 0


def number_and_rest(value: Term) -> tuple[Fraction, Term]:
    product = apart(value)
    return product.number, value if product.number == 1 else together(product._replace(number=UNIT))


def scalar_and_array(value: Term) -> tuple[Term, Term]:
    """A scalar is all in the first part."""
    product = apart(value)
    if not product.scalars and product.number == 1 and product.arrays:
        return ONE, value
    return together(product._replace(arrays=())), together(Product(UNIT, (), product.arrays))


def plus(*operands: Operand) -> Term:
    return _plus(tuple(map(term, operands)))


@lru_cache(maxsize=8192)
def _plus(values: tuple[Term, ...]) -> Term:
    merged: dict[str, tuple[Fraction, Term]] = {}
    for part in [part for value in values for part in terms_of(value) if not is_zero(part)]:
        count, core = number_and_rest(part)
        before, first = merged.get(key(core), (Fraction(0), core))
        merged[key(core)] = before + count, first
    parts = [opened_minus(times(count, core)) for count, core in merged.values() if count]
    if any(isinstance(part, Add) for part in parts):
        return _plus(tuple(parts))
    if len(parts) == 2 and (apart(parts[0]).number == -1 or isinstance(parts[1], Number | Symbol | Identity)):
        parts.sort(key=is_negative)
    if len(parts) > 2:
        parts[1:] = sorted(parts[1:], key=lambda part: isinstance(part, Number))
    if not parts:
        return zeros(values[0].shape) if values else ZERO
    return parts[0] if len(parts) == 1 else Add(tuple(parts))


def opened_minus(value: Term) -> Term:
    """−(a + b) is −a − b."""
    count, rest = number_and_rest(value)
    return negative(rest) if count == -1 and isinstance(rest, Add) else value


def negative(value: Term) -> Term:
    """With each term's sign changed."""
    return scaled(-1, value)


def minus(left: Operand, right: Operand) -> Term:
    return plus(left, negative(term(right)))


def by_sign(value: Term) -> tuple[Term, Term]:
    """The sum of its positive terms, and what is subtracted from that."""
    positive = plus(zeros(value.shape), *[part for part in terms_of(value) if not is_negative(part)])
    return positive, minus(positive, value)


def scaled(factor: Operand, value: Term) -> Term:
    """With each term multiplied."""
    return plus(*[times(factor, part) for part in terms_of(value)])


def times(*operands: Operand) -> Term:
    """The entrywise product, in which scalars scale."""
    return _times(tuple(map(term, operands)))


@lru_cache(maxsize=8192)
def _times(values: tuple[Term, ...]) -> Term:
    return _multiplied([apart(value) for value in values])


def _multiplied(products: list[Product]) -> Term:
    count = UNIT
    for product in products:
        count *= product.number
    written = [factor for product in products for factor in product.arrays]
    shape = written[0][0].shape if written else ONE.shape
    if not count or any(is_zero(base) for base, _ in written):
        return zeros(shape)
    first, scalars = _merged(factor for product in products for factor in product.scalars)
    second, arrays = _merged(factor for factor in written if not is_ones(factor[0]))
    count *= first * second
    if written and not arrays:
        arrays = ((ones(shape), UNIT),)
    # Merging may have made an exponent whole, as in √(2x) √(2x).
    again = [raised_apart(*factor) for factor in scalars]
    if any(part.number != 1 or part.scalars != (factor,) for part, factor in zip(again, scalars, strict=True)):
        return _multiplied([Product(count, (), arrays), *again])
    return together(Product(count, scalars, arrays))


def _merged(factors: Iterable[tuple[Term, Fraction]]) -> tuple[int, Powers]:
    """A sign and the factors. A bracket is turned round if it is all negative, or the negative of an earlier one."""
    found: dict[str, tuple[Term, Fraction]] = {}
    sign = 1
    for base, exponent in factors:
        is_new_bracket = isinstance(base, Add) and exponent.denominator == 1 and key(base) not in found
        if is_new_bracket and (all(map(is_negative, terms_of(base))) or (found and key(negative(base)) in found)):
            base, sign = negative(base), -sign if exponent % 2 else sign
        first, before = found.get(key(base), (_positive_first(base), Fraction(0)))
        found[key(base)] = first, before + exponent
    return sign, tuple(factor for factor in found.values() if factor[1])


def _positive_first(base: Term) -> Term:
    """A bracket starts with a positive term, if it has one."""
    if isinstance(base, Add) and is_negative(base.terms[0]):
        return Add(tuple(sorted(base.terms, key=is_negative)))
    return base


def raised(base: Term, exponent: Operand) -> Term:
    """The entrywise power."""
    value = term(exponent)
    if not isinstance(value, Number):
        return base if base == ONE else Pow(base, value)
    return _multiplied([raised_apart(base, value.value)])


def over(top: Operand, bottom: Operand) -> Term:
    return times(top, raised(term(bottom), -1))


def chain(*values: Term) -> Term:
    """The matrix product, in which scalars scale. A row times a column at either end is a scalar."""
    scalars, arrays = zip(*map(scalar_and_array, values), strict=True)
    links = [link for array in arrays if array != ONE for link in links_of(array)]
    if not links:
        return times(*scalars)
    shape = Shape(links[0].shape.rows, links[-1].shape.columns)
    if any(map(is_zero, links)):
        return zeros(shape)
    links = [link for link in links if not isinstance(link, Identity)] or links[:1]
    for place, link in enumerate(links if links[1:] else ()):
        if isinstance(link, Add) and link.shape.rows == ONE and not place:
            return chain(*scalars, Transpose(plus(*map(transposed, link.terms))), *links[1:])
        total = link.matrix if isinstance(link, Transpose) else link
        if isinstance(total, Add) and all(map(is_negative, total.terms)):
            turned = negative(total) if total is link else transposed(negative(total))
            return chain(MINUS_ONE, *scalars, *links[:place], turned, *links[place + 1 :])
    for start in (k for k, link in enumerate(links) if link.shape.rows == ONE):
        end = next((k + 1 for k in range(start, len(links)) if links[k].shape.columns == ONE), 0)
        if end and end - start < len(links):
            return chain(*scalars, chain(*links[start:end]), *links[:start], *links[end:])
    if len(links) == 2 and shape.is_scalar and has_form(links[1], ONES) and links[0] == Transpose(links[1]):
        return times(*scalars, links[1].shape.rows)
    return times(*scalars, links[0] if len(links) == 1 else MatMul(tuple(links)))


@lru_cache(maxsize=4096)
def transposed(value: Term) -> Term:
    """A product is turned round. A sum keeps its brackets, unless it is plainly symmetric."""
    if value.shape.is_scalar:
        return value
    scalar, array = scalar_and_array(value)
    match array:
        case Transpose(inner):
            array = inner
        case MatMul(links):
            array = chain(*map(transposed, reversed(links)))
        case MatPow(inner, exponent):
            array = MatPow(transposed(inner), exponent)
        case Fold("sum", index, lower, upper, body) if array.shape.is_square:
            array = Fold("sum", index, lower, upper, transposed(body))
        case _ if is_zero(array):
            array = zeros(array.shape.transposed)
        case Add(parts) if array.shape.is_square and are_alike(plus(*map(transposed, parts)), array):
            pass
        case Add(parts) if all(isinstance(links_of(scalar_and_array(part)[1])[0], Transpose) for part in parts):
            array = plus(*map(transposed, parts)) if not array.shape.is_column else Transpose(array)
        case _ if not (array.shape.is_square and (isinstance(array, Identity) or has_form(array, DIAG, VARIANCE))):
            array = Transpose(array)
    return times(scalar, array)


def inverted(value: Term) -> Term:
    if value.shape.is_scalar:
        return raised(value, -1)
    scalar, array = scalar_and_array(value)
    if isinstance(array, MatPow) and array.exponent == MINUS_ONE:
        array = array.matrix
    elif not isinstance(array, Identity):
        array = MatPow(array, MINUS_ONE)
    return over(array, scalar)


def trace(value: Term) -> Term:
    if value.shape.is_scalar:
        return value
    scalar, array = scalar_and_array(value)
    return ZERO if is_zero(array) else times(scalar, Trace(array))


def inner(left: Term, right: Term) -> Term:
    """The sum of the products of the entries."""
    return trace(chain(transposed(left), right)) if left.shape.rows != ONE else chain(left, transposed(right))


def identity(size: Term) -> Term:
    return ONE if size == ONE else Identity(size)


def summed(index: Symbol, lower: Term, upper: Term, body: Term) -> Term:
    """A sum, with its body's number and any constant array outside it."""
    if is_zero(body):
        return body
    scalar, array = scalar_and_array(body)
    if array != ONE and index.name not in array.free:
        return times(summed(index, lower, upper, scalar), array)
    count, rest = number_and_rest(body)
    if rest == ONE and lower == ONE and upper != INFINITY:
        return times(count, upper)
    return times(count, Fold("sum", index, lower, upper, rest))


def under(fold: Fold, body: Term) -> Term:
    """The sum of another body over the same range."""
    return summed(fold.index, fold.lower, fold.upper, body)


def applied(function: str, argument: Term) -> Term:
    if function == "log" and argument == ONE:
        return ZERO
    if function == "log" and argument.shape.is_scalar and _is_reciprocal(argument):
        return times(-1, Apply(function, raised(argument, -1)))
    return ONE if function == "exp" and argument == ZERO else Apply(function, argument)


def _is_reciprocal(value: Term) -> bool:
    product = apart(value)
    return product.number.numerator == 1 and all(exponent < 0 for _, exponent in product.scalars)
