"""Bringing an unknown into the open, and putting a value in its place."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from symsml.deriving.forms.arithmetic import factors_of, plus, terms_of, times
from symsml.deriving.forms.parts import GROUP, is_defined, mapped, parts, subterms, tidy, ungrouped
from symsml.deriving.forms.printing import printed
from symsml.deriving.forms.products import apart
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move, Rule, exhausted, last
from symsml.deriving.rules import sums
from symsml.deriving.rules.brackets import expanded, opened
from symsml.deriving.rules.functions import argument_of, exp, roots
from symsml.deriving.rules.names import unfolded
from symsml.deriving.rules.slopes import Variable, fixed_part, moving_part, symbol_of, varies
from symsml.terms import Add, Entry, Fold, MatMul, Named, Symbol, Term, substitute


@cache
def unfolding(unknown: Variable) -> Rule:
    """The definitions that hide the unknown."""

    def unfold(term: Term, facts: Facts) -> Iterator[Move]:
        if varies(term, unknown):
            yield from filter(None, [unfolded(term)])

    return unfold


def opened_in(term: Term, unknown: Variable) -> Term:
    """With the brackets that hold the unknown multiplied out, and no others."""
    if isinstance(term, Add):
        return plus(*[opened_in(part, unknown) for part in term.terms])
    moving = moving_part(term, unknown)
    wider = opened(moving)
    if isinstance(moving, MatMul):
        held = [link if varies(link, unknown) else Named(GROUP, (link,), link) for link in moving.factors]
        wider = ungrouped(opened(MatMul(tuple(held))))
    if wider == moving and not isinstance(moving, Add):
        return term
    fixed = fixed_part(term, unknown)
    return plus(*[opened_in(times(fixed, part), unknown) for part in terms_of(wider)])


@cache
def out_of_sums(unknown: Variable) -> Rule:
    """The unknown is taken out of a sum, where it is a factor of each term or of an exponential."""

    def separate(term: Term, facts: Facts) -> Iterator[Move]:
        fold = sums.as_sum(term)
        if fold is None or not varies(fold, unknown) or sums.summand(fold)[0] is not None:
            return
        body = plus(
            *[
                times(apart(p).number, *[split(f, fold, facts) for f in factors_of(p)])
                for p in terms_of(opened_in(fold.body, unknown))
            ]
        )
        result = sums.split(replace(fold, body=body))
        if not any(sums.as_sum(part) and varies(part, unknown) for part in subterms(result)):
            yield Move(
                last(result, exhausted(result, (sums.constant_sum,), facts)),
                f"take ${printed(unknown)}$ out of the sum",
            )

    def split(factor: Term, fold: Fold, facts: Facts) -> Term:
        for move in roots(factor, facts) if varies(factor, unknown) else ():
            return move.term
        if (exponent := argument_of("exp", factor)) is None or not varies(factor, unknown):
            return factor
        pieces = terms_of(expanded(exponent))
        moving = [piece for piece in pieces if fold.index.name not in piece.free]
        return times(exp(plus(*[piece for piece in pieces if piece not in moving])), exp(plus(*moving)))

    return separate


def put_in(term: Term, unknown: Variable, value: Term) -> Term:
    """With the value for the unknown. For a member of a family or an entry, each of its fellows gets its own value."""
    if not varies(term, unknown):
        return term
    if isinstance(term, Entry) and isinstance(unknown, Entry) and term.array == unknown.array:
        return _moved(value, (unknown.row, unknown.column), (term.row, term.column))
    if isinstance(term, Symbol) and isinstance(unknown, Symbol):
        return _moved(value, unknown.indices, term.indices)
    if isinstance(term, Named) and (is_defined(term) or not parts(term)):
        inside = [part for part in term.arguments if varies(part, unknown)]
        if not inside and (move := unfolded(term)):
            return put_in(move.term, unknown, value)
    if isinstance(unknown, Symbol) and (isinstance(term, Named) or not parts(term)):
        return tidy(substitute(term, {unknown: value}))
    if (fold := sums.as_sum(term)) and fold.index.name in value.free - unknown.free:
        return tidy(substitute(term, {symbol_of(unknown): value}))
    return mapped(term, lambda part: put_in(part, unknown, value))


def _moved(value: Term, own: tuple[Term, ...], other: tuple[Term, ...]) -> Term:
    return tidy(substitute(value, {a: b for a, b in zip(own, other, strict=True) if isinstance(a, Symbol) and a != b}))
