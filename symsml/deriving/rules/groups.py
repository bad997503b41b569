"""Adding and subtracting, so that a sum is made of the brackets that the goal has."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import cast

from symsml.deriving.forms.arithmetic import chain, links_of, minus, over, plus, scalar_and_array, terms_of, trace
from symsml.deriving.forms.likeness import are_alike, key
from symsml.deriving.forms.parts import GROUP, grouped, subterms, tidy, ungrouped
from symsml.deriving.forms.printing import printed
from symsml.deriving.forms.products import SQUARED_NORMS, apart, has_form
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move, Rule
from symsml.deriving.rules.moments import COVARIANCE_DEFINITION, VARIANCE_DEFINITION, averaged
from symsml.terms import Add, Compare, Expectation, Symbol, Term, Transpose, substitute
from symsml.terms.abbreviations import COVARIANCE, VARIANCE, covariance, variance, zeros


def brackets_of(goal: Term) -> list[Add]:
    """Its differences of two terms, and the deviation of whatever it takes a variance of."""
    found: list[Term] = []
    for part in subterms(goal):
        if has_form(part, VARIANCE, COVARIANCE):
            found += [minus(argument, Expectation(argument)) for argument in part.arguments]
        elif part is not goal and isinstance(part, Add) and len(part.terms) == 2:
            found.append(part)
    return [part for part in dict.fromkeys(found) if isinstance(part, Add)]


def regrouping(brackets: Sequence[Add]) -> Rule:
    def regroup(term: Term, facts: Facts) -> Iterator[Move]:
        if not isinstance(term, Add) or any(has_form(part, GROUP) for part in subterms(term)):
            return
        options = [option for bracket in brackets for option in _at_each_index(bracket, term)]
        if any(are_alike(term, option) for option in options):
            return
        rest, pieces, used = cast(Term, term), list[Term](), list[Add]()
        for option in options * 2:
            weight = None if option in used else _weight(option, rest, term)
            if weight is not None:
                pieces.append(chain(weight, grouped(option)))
                rest = minus(rest, plus(*[chain(weight, part) for part in option.terms]))
                used.append(option)
        inside = {key(_core(part)) for option in used for part in option.terms}
        if used and not any(key(_core(part)) in inside for part in terms_of(rest)):
            own = {key(_core(part)) for part in term.terms}
            new = [
                _core(part) for option in used for part in option.terms if not any(key(_core(part)) in k for k in own)
            ]
            yield Move(plus(*pieces, rest), f"add and subtract ${printed(new[0])}$" if new else "regroup")

    return regroup


def _core(part: Term) -> Term:
    return over(part, apart(part).number) if apart(part).number else part


def _at_each_index(bracket: Add, term: Term) -> list[Add]:
    """x_i − x̄ is also wanted as x_j − x̄."""
    own = [part.indices[0] for part in bracket.terms if isinstance(part, Symbol) and len(part.indices) == 1]
    if len(own) != 1 or not isinstance(own[0], Symbol):
        return [bracket]
    indices = dict.fromkeys(index for part in subterms(term) if isinstance(part, Symbol) for index in part.indices)
    return [option for index in indices if isinstance(option := tidy(substitute(bracket, {own[0]: index})), Add)]


def _weight(bracket: Add, rest: Term, whole: Add) -> Term | None:
    """The multiple of the bracket that accounts for a term of `rest` which was there from the start."""
    for pivot in bracket.terms:
        for part in terms_of(rest):
            if not any(are_alike(part, original) for original in whole.terms):
                continue
            if part.shape.is_scalar:
                weight = over(part, pivot) if pivot.shape.is_scalar else pivot
                if weight.shape.is_scalar and not weight.random and weight.free.isdisjoint(pivot.free) and pivot.free:
                    return weight
                continue
            (scalar, array), (own_scalar, own) = scalar_and_array(part), scalar_and_array(pivot)
            if are_alike(links_of(array)[-1], own):
                return chain(over(scalar, own_scalar), *links_of(array)[:-1])
    return None


def _centred(value: Term) -> Term | None:
    """Z, for Z − E[Z]."""
    value = ungrouped(value)
    return next((part for part in terms_of(value) if are_alike(value, minus(part, Expectation(part)))), None)


def as_variance(term: Term, facts: Facts) -> Iterator[Move]:
    if (body := averaged(term)) is None:
        return
    if has_form(body, SQUARED_NORMS[0]) and (vector := _centred(body.arguments[0])) is not None:
        yield Move(
            trace(variance(vector)), "a squared norm is the trace of the outer product; " + COVARIANCE_DEFINITION
        )
        return
    if body.shape.is_scalar:
        sides = [base for base, exponent in apart(body).scalars for _ in range(int(exponent))]
    else:
        sides = [link.matrix if isinstance(link, Transpose) else link for link in links_of(body)]
    centred = [inner for side in sides if (inner := _centred(side)) is not None]
    if len(centred) == len(sides) == 2 and apart(body).number == 1:
        value = variance(centred[0]) if are_alike(*centred) else covariance(centred[0], centred[1])
        yield Move(
            value, VARIANCE_DEFINITION if value.shape.is_scalar and are_alike(*centred) else COVARIANCE_DEFINITION
        )


def cross_term(term: Term, facts: Facts) -> Iterator[Move]:
    """A bracket that is orthogonal to its neighbour, as residuals are to the data."""
    links = links_of(term)
    for pair in pairwise(links if not term.random and links[2:] else ()):
        product = chain(*pair)
        orthogonal = Compare("=", product, zeros(product.shape))
        if any(has_form(part, GROUP) for part in subterms(product)) and facts.holds(orthogonal):
            yield Move(zeros(term.shape), f"${printed(orthogonal)}$")


def drop_groups(term: Term, facts: Facts) -> Iterator[Move]:
    if has_form(term, GROUP):
        yield Move(term.arguments[0], "")
