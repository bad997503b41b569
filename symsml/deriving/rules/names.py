"""Using the givens: a definition in either direction, and an equation from its longer side to its shorter."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from symsml.deriving.forms.arithmetic import (
    chain,
    is_negative,
    links_of,
    minus,
    negative,
    over,
    plus,
    raised,
    scalar_and_array,
    terms_of,
    times,
    transposed,
)
from symsml.deriving.forms.likeness import are_alike, key
from symsml.deriving.forms.parts import DENSITY, is_defined, swapped, tidy
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.forms.products import apart, has_form, is_zero
from symsml.deriving.reasons import joined
from symsml.deriving.rewriting.facts import Equation, Facts, name_of
from symsml.deriving.rewriting.moves import Move
from symsml.deriving.rules.functions import exp
from symsml.terms import (
    FUNCTIONS,
    ONE,
    Add,
    Apply,
    Array,
    Entry,
    MatMul,
    Named,
    Number,
    Symbol,
    Term,
    Transpose,
    substitute,
)
from symsml.terms.build import meaning

_MOST_TERMS = 4
# Stands for the argument of a function of one scalar.
SLOT = Symbol("%t")


def unfolded(term: Term) -> Move | None:
    """A definition in place of its name, unless it is given entry by entry."""
    if has_form(term, DENSITY):
        return Move(tidy(term.meaning), "the normal density")
    if isinstance(term, Entry) and is_defined(term.array) and isinstance(cells := meaning(term.array), Array):
        cell = substitute(cells.body, {cells.row: term.row, cells.column: term.column})
        return Move(tidy(cell), f"the definition of ${printed(term)}$")
    if is_defined(term) and isinstance(term, Named) and not isinstance(term.meaning, Array):
        return Move(tidy(term.meaning), f"the definition of ${name_of(term)}$")
    return None


def unfold(term: Term, facts: Facts) -> Iterator[Move]:
    yield from filter(None, [unfolded(term)])


def as_function(term: Term, facts: Facts) -> tuple[Term, Term] | None:
    """For a use of a defined function of one scalar: its argument, and its value at `SLOT`."""
    if not (isinstance(term, Named) and is_defined(term) and "(#)" in term.form and len(term.arguments) == 1):
        return None
    if isinstance(cells := term.meaning, Array):
        entries = {
            part
            for part in cells.body.walk()
            if isinstance(part, Entry) and part.free & {cells.row.name, cells.column.name}
        }
        widest = max(entries, key=length, default=None)
        body = swapped(cells.body, widest, SLOT) if widest else cells.body
        is_whole = body.free.isdisjoint({cells.row.name, cells.column.name})
        return (term.arguments[0], tidy(body)) if is_whole and term.shape == term.arguments[0].shape else None
    for head in facts.definitions if term.shape.is_scalar and term.arguments[0].shape.is_scalar else ():
        if head.form == term.form and isinstance(slot := head.arguments[0], Symbol) and not slot.indices:
            return term.arguments[0], tidy(substitute(head.meaning, {slot: SLOT}))
    return None


def is_logistic(body: Term, facts: Facts) -> bool:
    return body.free == {SLOT.name} and facts.are_equal(body, over(1, plus(1, exp(negative(SLOT)))))


def _matches(equation: Equation, term: Term, facts: Facts) -> Iterator[Term]:
    pattern, value = equation[:2]
    if are_alike(term, pattern):
        yield value
    elif isinstance(pattern, Add):
        yield from _within_sum(pattern, value, term)
    elif pattern.shape.is_scalar:
        yield from _within_product(pattern, value, term, facts)
    if not pattern.shape.is_scalar:
        scalar, array = scalar_and_array(pattern)
        if scalar == ONE or facts.is_invertible(scalar):
            yield from _within_chain(array, over(value, scalar), term)
    elif isinstance(array := _core(pattern)[0], MatMul) and not are_alike(term, pattern) and _core(pattern)[1] == 1:
        yield from _within_chain(array, over(value, over(pattern, array)), term)


def _within_sum(pattern: Add, value: Term, term: Term) -> Iterator[Term]:
    if not isinstance(term, Add) or term.shape != pattern.shape:
        return
    for part in term.terms:
        weight = over(part, pattern.terms[0])
        weight = weight if term.shape.is_scalar else scalar_and_array(weight)[0]
        pieces = {key(times(weight, piece)) for piece in pattern.terms}
        if pieces <= set(map(key, term.terms)):
            yield plus(
                *[times(weight, value) if p is part else p for p in term.terms if p is part or key(p) not in pieces]
            )


def _core(pattern: Term) -> tuple[Term, Fraction]:
    return max(apart(pattern).factors, key=lambda factor: length(factor[0]), default=(ONE, Fraction(1)))


def _within_product(pattern: Term, value: Term, term: Term, facts: Facts) -> Iterator[Term]:
    """The pattern's longest factor is put in terms of the value. Its other factors are letters, or are there too."""
    core, exponent = _core(pattern)
    rest, present = over(pattern, raised(core, exponent)), {key(base): power for base, power in apart(term).scalars}
    ratio = present.get(key(core), Fraction(0)) / exponent
    if not ratio or ratio.denominator > 1 or length(core) <= 1 or (ratio < 0 and is_zero(value)):
        return
    for base, power in apart(rest).scalars:
        if not isinstance(base, Symbol):
            shared = int(present.get(key(base), 0) / power)
            ratio = min(ratio, Fraction(shared), key=abs) if shared * ratio > 0 else Fraction(0)
    if ratio and facts.is_invertible(times(*[base for base, _ in apart(rest).scalars if isinstance(base, Symbol)])):
        yield times(term, raised(over(value, pattern), ratio))


def _within_chain(pattern: Term, value: Term, term: Term) -> Iterator[Term]:
    links = links_of(term)
    if links[1:] and not isinstance(pattern, MatMul):
        return
    turned = MatMul(tuple(map(transposed, reversed(pattern.factors)))) if isinstance(pattern, MatMul) else None
    for old, new in ((pattern, value), *([(turned, transposed(value))] if turned else [])):
        size = len(links_of(old))
        for start in range(len(links) - size + 1):
            if all(map(are_alike, links[start : start + size], links_of(old))):
                yield chain(*links[:start], new, *links[start + size :])


def fold(term: Term, facts: Facts) -> Iterator[Move]:
    """A name in place of its definition."""
    if not isinstance(term, Symbol | Number) and not is_defined(term):
        for equation in facts.instances(term):
            if equation.is_definition:
                yield from (Move(found, equation.reason) for found in _matches(equation, term, facts))


def use_givens(term: Term, facts: Facts) -> Iterator[Move]:
    if not isinstance(term, Symbol | Number):
        for equation in facts.instances(term):
            if not equation.is_definition:
                yield from (Move(found, equation.reason) for found in _matches(equation, term, facts))


def logistic(term: Term, facts: Facts) -> Iterator[Move]:
    """eᵛ σ(−v) = σ(v) = 1 − σ(−v)."""
    for use in [base for part in terms_of(term) for base, _ in apart(part).factors]:
        if (found := as_function(use, facts)) and use.shape.is_scalar and is_logistic(found[1], facts):
            assert isinstance(use, Named)
            argument = negative(found[0])
            mirror = Named(use.form, (argument,), tidy(substitute(found[1], {SLOT: argument})))
            name = name_of(use)
            if any(e > 0 and are_alike(b, exp(argument)) for b, e in apart(term).scalars):
                yield Move(over(times(term, mirror), times(use, exp(argument))), f"the definition of ${name}$")
            if term is use and is_negative(found[0]):
                yield Move(minus(1, mirror), rf"${name}(-t) = 1 - {name}(t)$")


def recognise(term: Term, facts: Facts) -> Iterator[Move]:
    """Some terms of a sum that equal a name or a product of two, as Σx² − n x̄² equals Σ(x − x̄)²."""
    if not isinstance(term, Add) or len(term.terms) > _MOST_TERMS:
        return
    names = [named for named in facts.definitions if not named.arguments and not isinstance(named.meaning, Array)]
    options: list[tuple[Term, tuple[Term, ...]]] = [(named, (named,)) for named in names if named.shape == term.shape]
    for left in (named for named in names if not named.shape.is_column):
        fitting = [right for right in names if right.shape.rows == left.shape.rows]
        options += [(chain(Transpose(left), right), (left, right)) for right in fitting]
    for size in range(len(term.terms), 1, -1):
        for group in combinations(term.terms, size):
            total = plus(*group)
            for value, used in options:
                for sign in (1, -1) if value.shape == term.shape and value.free == total.free else ():
                    if facts.are_equal(total, times(sign, value)):
                        rest = [part for part in term.terms if part not in group]
                        reason = joined(f"the definition of ${name_of(named)}$" for named in used)
                        yield Move(plus(times(sign, value), *rest), reason)


def function_definition(term: Term, facts: Facts) -> Iterator[Move]:
    """Of a function such as tanh."""
    if isinstance(term, Apply) and term.shape.is_scalar and (definition := FUNCTIONS[term.function].definition):
        yield Move(tidy(definition(term.argument)), f"the definition of {term.function}")
