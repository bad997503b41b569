"""The rules of differentiation, one step at a time."""

from collections.abc import Callable, Iterator

from symsml.deriving.forms.arithmetic import (
    chain,
    factors_of,
    minus,
    negative,
    over,
    plus,
    raised,
    terms_of,
    times,
    transposed,
    under,
)
from symsml.deriving.forms.parts import DENSITY, avoiding, is_defined, shows, tidy
from symsml.deriving.forms.printing import printed
from symsml.deriving.forms.products import apart, has_form
from symsml.deriving.reasons import joined
from symsml.deriving.rewriting.facts import Facts, name_of
from symsml.deriving.rewriting.moves import Move, Rule
from symsml.deriving.rules.functions import argument_of, exp, log, log_density, split_likelihood, split_log, undo
from symsml.deriving.rules.matrices import inverse_of
from symsml.deriving.rules.names import unfolded
from symsml.deriving.rules.slopes import (
    LINEAR_FORM,
    PRODUCT,
    Variable,
    by_arrays,
    derivative,
    entrywise,
    fixed_part,
    logistic_argument,
    moving_part,
    outermost,
    pulled_back,
    symbol_of,
    varies,
)
from symsml.deriving.rules.sums import as_sum, summand, where
from symsml.terms import (
    INFINITY,
    ONE,
    Add,
    Apply,
    Derivative,
    Entry,
    Fold,
    MatMul,
    Mul,
    Pow,
    Symbol,
    Term,
    Transpose,
    substitute,
)
from symsml.terms.abbreviations import diag

CHAIN_RULE, LINEARITY, LINEAR = "the chain rule", "differentiate term by term", "the slope of a linear function"


def _on_derivatives(rule: Callable[[Term, Variable, Facts], Iterator[Move]]) -> Rule:
    """The rule gets the body and the variable of each derivative that holds no other."""

    def applied(term: Term, facts: Facts) -> Iterator[Move]:
        if isinstance(term, Derivative) and not shows(term.body, Derivative):
            yield from rule(term.body, term.variable, facts)

    return applied


def distributed(body: Term, variable: Variable) -> Term:
    """The derivative, taken inside sums and past constant factors."""
    if not varies(body, variable):
        return derivative(body, variable)
    match body:
        case Add(terms):
            return plus(*[distributed(part, variable) for part in terms])
        case Fold("sum") if body.upper != INFINITY and _own_term(body, variable) is None:
            fold = avoiding(body, variable.free)
            test, inside = summand(fold)
            return under(fold, where(test, distributed(inside, variable)))
        case Mul():
            moving = moving_part(body, variable)
            fixed = fixed_part(body, variable)
            if fixed != ONE and (fixed.shape.is_scalar or variable.shape.is_scalar):
                return times(fixed, distributed(moving, variable))
            if not fixed.shape.is_scalar and moving.shape.is_scalar:
                return chain(fixed, transposed(distributed(moving, variable)))
            if not fixed.shape.is_scalar:
                return chain(diag(fixed), distributed(moving, variable))
        case MatMul(links) if not body.shape.is_scalar:
            first = next(place for place, link in enumerate(links) if varies(link, variable))
            if first and links[first].shape.rows != ONE:
                return chain(*links[:first], distributed(chain(*links[first:]), variable))
    return derivative(body, variable)


def _own_term(fold: Fold, variable: Variable) -> Term | None:
    """The one term of the sum that holds this member of a family, or this entry."""
    symbol = symbol_of(variable)
    places = (variable.row, variable.column) if isinstance(variable, Entry) else symbol.indices
    fold = avoiding(fold, variable.free)
    uses: list[tuple[Term, ...]]
    if isinstance(variable, Entry):
        uses = [(n.row, n.column) for n in fold.body.walk() if isinstance(n, Entry) and n.array == symbol]
        bare = [n for n in fold.body.walk() if symbol in n.children and not isinstance(n, Entry)]
    else:
        uses, bare = [n.indices for n in fold.body.walk() if isinstance(n, Symbol) and n.name == symbol.name], []
    for slot, place in enumerate(places if uses and not bare and summand(fold)[0] is None else ()):
        if all(use[slot] == fold.index for use in uses):
            return tidy(substitute(fold.body, {fold.index: place}))
    return None


@_on_derivatives
def own_term(body: Term, variable: Variable, facts: Facts) -> Iterator[Move]:
    if (fold := as_sum(body)) and (found := _own_term(fold, variable)) is not None:
        yield Move(derivative(found, variable), f"only one term of the sum holds ${printed(variable)}$")


@_on_derivatives
def linearity(body: Term, variable: Variable, facts: Facts) -> Iterator[Move]:
    result = distributed(body, variable)
    is_worth_a_line = any(isinstance(part, Add | Fold) for part in (body, *factors_of(body)) if varies(part, variable))
    yield Move(result, LINEARITY if is_worth_a_line else "" if shows(result, Derivative) else LINEAR)


@_on_derivatives
def logarithms(body: Term, variable: Variable, facts: Facts) -> Iterator[Move]:
    """A logarithm is simplified before it is differentiated."""
    inside = argument_of("log", body)
    moving = [base for base, _ in apart(inside).scalars if varies(base, variable)] if inside else []
    for rule in (undo, log_density, split_likelihood, *([split_log] if moving[1:] else [])):
        for move in rule(body, facts) if inside else ():
            if move.term != body:
                yield Move(derivative(move.term, variable), move.reason)
    found = unfolded(inside) if inside is not None and entrywise(inside, variable, facts) is None else None
    if found and isinstance(found.term, Mul | Fold):
        yield Move(derivative(log(found.term), variable), found.reason)


@_on_derivatives
def definition(body: Term, variable: Variable, facts: Facts) -> Iterator[Move]:
    if entrywise(body, variable, facts) is None and (move := unfolded(body)):
        if has_form(body, DENSITY):
            yield Move(
                times(body, derivative(log(body), variable)), "a derivative is the function times that of its logarithm"
            )
        elif not shows(direct := distributed(move.term, variable), Derivative):
            yield Move(direct, move.reason)
        else:
            yield Move(derivative(move.term, variable), move.reason)


@_on_derivatives
def product_rule(body: Term, variable: Variable, facts: Facts) -> Iterator[Move]:
    if isinstance(body, Mul) and len(factors := factors_of(body)) > 1:
        bottom = times(*[raised(base, -exponent) for base, exponent in apart(body).scalars if exponent < 0])
        top = times(body, bottom)
        if bottom != ONE and top.shape.is_scalar:
            pieces = times(bottom, derivative(top, variable)), times(top, derivative(bottom, variable))
            yield Move(over(minus(*pieces), raised(bottom, 2)), "the quotient rule")
            return
        terms = []
        for factor in factors:
            rest, inner = times(*[other for other in factors if other is not factor]), distributed(factor, variable)
            if rest.shape.is_scalar or variable.shape.is_scalar:
                terms.append(times(rest, inner))
            else:
                terms.append(chain(rest, transposed(inner)) if factor.shape.is_scalar else chain(diag(rest), inner))
        yield Move(times(apart(body).number, plus(*terms)), "the product rule")
    elif isinstance(body, MatMul) and not body.shape.is_scalar and variable.shape.is_scalar:
        links = body.factors
        terms = [chain(*links[:k], distributed(link, variable), *links[k + 1 :]) for k, link in enumerate(links)]
        yield Move(plus(*terms), "the product rule" if sum(varies(link, variable) for link in links) > 1 else "")
    elif isinstance(body, Transpose) and variable.shape.is_scalar:
        yield Move(transposed(distributed(body.matrix, variable)), "")


@_on_derivatives
def chain_rule(body: Term, variable: Variable, facts: Facts) -> Iterator[Move]:
    if by_arrays(body, variable) is None and (found := entrywise(body, variable, facts)):
        argument, slope = found
        inner = distributed(argument, variable)
        is_scalar = slope.shape.is_scalar or variable.shape.is_scalar
        yield Move(
            times(slope, inner) if is_scalar else chain(diag(slope), inner),
            _chain_reason(body, variable, argument == variable, facts),
        )
    elif (matrix := inverse_of(body)) is not None and variable.shape.is_scalar:
        yield Move(chain(times(-1), body, distributed(matrix, variable), body), "the derivative of an inverse")
    elif isinstance(body, Pow) and body.shape.is_scalar and varies(body.exponent, variable):
        yield Move(derivative(exp(times(body.exponent, log(body.base))), variable), "write the power as an exponential")


def _chain_reason(body: Term, variable: Variable, is_direct: bool, facts: Facts) -> str:
    core = outermost(body, variable, facts)
    if is_defined(body) and logistic_argument(core, facts) is not None:
        name = name_of(core) if is_defined(core) else r"\sigma"
        known = f"${name}' = {name} (1 - {name})$"
        if not is_defined(core):
            known += " for the logistic function"
    elif isinstance(core, Apply) and core.function == "tanh":
        known = r"$\tanh' = 1 - \tanh^2$"
    elif not is_direct:
        return CHAIN_RULE
    elif isinstance(core, Apply):
        known = f"the derivative of {core.function}"
    else:
        known = "the power rule" if isinstance(core, Pow) else f"the derivative of ${name_of(core)}$"
    return known if is_direct else f"{CHAIN_RULE}, with {known}"


@_on_derivatives
def standard_form(body: Term, variable: Variable, facts: Facts) -> Iterator[Move]:
    """Norms, linear and quadratic forms, traces and determinants."""
    if found := by_arrays(body, variable):
        pairs, kind = found
        result = plus(*[pulled_back(slope, array, variable, facts) for array, slope in pairs])
        is_direct = all(
            variable in (*terms_of(array), *terms_of(negative(array)), inverse_of(array)) for array, _ in pairs
        )
        reason = f"the {'derivative' if variable.shape.is_scalar else 'gradient'} of {kind}"
        if shows(result, Derivative) and kind in (LINEAR_FORM, PRODUCT):
            yield Move(result, CHAIN_RULE if kind == LINEAR_FORM else "the product rule")
        else:
            yield Move(result, reason if is_direct or kind == LINEAR_FORM else joined([reason, CHAIN_RULE]))


@_on_derivatives
def by_entries(body: Term, variable: Variable, facts: Facts) -> Iterator[Move]:
    """What no other rule covers, through the normal form."""
    found = facts.normal(Derivative(body, variable))
    if found is not None and not shows(found, Derivative):
        yield Move(
            found, "differentiate" if Derivative(body, variable).shape.is_scalar else "differentiate entry by entry"
        )


RULES: tuple[Rule, ...] = (
    linearity,
    own_term,
    logarithms,
    definition,
    product_rule,
    chain_rule,
    standard_form,
)
