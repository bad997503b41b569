"""How a value changes with the arrays that it is made of: the matrix calculus under the chain rule."""

from dataclasses import replace

from symsml.deriving.forms.arithmetic import (
    chain,
    factors_of,
    identity,
    inner,
    inverted,
    links_of,
    minus,
    negative,
    over,
    plus,
    raised,
    scalar_and_array,
    times,
    transposed,
    under,
)
from symsml.deriving.forms.likeness import are_alike, key
from symsml.deriving.forms.parts import GROUP, avoiding, grouped, is_defined, mapped, tidy, ungrouped
from symsml.deriving.forms.products import NORMS, SQUARED_NORMS, apart, has_form
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rules.functions import argument_of, log
from symsml.deriving.rules.matrices import inverse_of
from symsml.deriving.rules.names import SLOT, as_function, is_logistic, unfolded
from symsml.errors import Undecided
from symsml.terms import (
    FUNCTIONS,
    ONE,
    Add,
    Apply,
    Array,
    Derivative,
    Det,
    Entry,
    Fold,
    MatMul,
    Mul,
    Named,
    Number,
    Pow,
    Symbol,
    Term,
    Trace,
    Transpose,
)
from symsml.terms.abbreviations import DIAG, P_NORM, delta, diag, ones, zeros

Variable = Symbol | Entry
# The kinds of scalar that other rules tell apart, in the words of a reason.
LINEAR_FORM, QUADRATIC_FORM, PRODUCT = "a linear form", "a quadratic form", "a product"


def symbol_of(variable: Variable) -> Symbol:
    return Derivative(ONE, variable).symbol


def varies(term: Term, variable: Variable) -> bool:
    symbol = symbol_of(variable)
    if symbol.name not in term.free:
        return False
    # Two members with different numbers, such as W_1 and W_2, are different variables.
    uses = (
        [node for node in term.walk() if isinstance(node, Symbol) and node.name == symbol.name]
        if symbol.indices
        else []
    )
    return not uses or not all(_differ(use.indices, symbol.indices) for use in uses)


def moving_part(term: Term, variable: Variable) -> Term:
    """The product of the factors that vary with the variable."""
    return times(*[factor for factor in factors_of(term) if varies(factor, variable)])


def fixed_part(term: Term, variable: Variable) -> Term:
    """The product of the term's number and the factors that do not vary with the variable."""
    return times(apart(term).number, *[factor for factor in factors_of(term) if not varies(factor, variable)])


def _differ(left: tuple[Term, ...], right: tuple[Term, ...]) -> bool:
    return any(isinstance(a, Number) and isinstance(b, Number) and a != b for a, b in zip(left, right, strict=True))


def derivative(body: Term, variable: Variable) -> Term:
    """Left to be worked out, unless it is that of a constant, of the variable, or of one of its fellows."""
    pending = Derivative(body, variable)
    if not varies(body, variable):
        return zeros(pending.shape)
    if body == variable:
        return identity(variable.shape.rows)
    if isinstance(body, Entry) and isinstance(variable, Entry) and body.array == variable.array:
        return _deltas((body.row, body.column), (variable.row, variable.column))
    if isinstance(body, Symbol) and isinstance(variable, Symbol):
        return times(_deltas(body.indices, variable.indices), identity(variable.shape.rows))
    return pending


def _deltas(left: tuple[Term, ...], right: tuple[Term, ...]) -> Term:
    pairs = [(a, b) for a, b in zip(left, right, strict=True) if a != b]
    return times(*[0 if isinstance(a, Number) and isinstance(b, Number) else delta(a, b) for a, b in pairs])


def _spread(body: Term, array: Term) -> Term:
    """A function of `SLOT`, applied to each entry of the array."""
    if body == SLOT:
        return array
    if isinstance(body, Add) and SLOT.name in body.free:
        return plus(*[_filled(_spread(part, array), array) for part in body.terms])
    if isinstance(body, Named) and SLOT.name in body.free and not array.shape.is_scalar:
        raise Undecided("this function has no form for arrays")
    return mapped(body, lambda part: _spread(part, array))


def _filled(value: Term, like: Term) -> Term:
    return times(value, ones(like.shape)) if value.shape != like.shape else value


def outermost(value: Term, variable: Variable, facts: Facts) -> Term:
    """What a name stands for, as far as a function of one scalar whose definition does not hold the variable."""
    while is_defined(value) and isinstance(value, Named) and not isinstance(value.meaning, Array):
        if (found := as_function(value, facts)) and not varies(found[1], variable):
            break
        value = tidy(value.meaning)
    return value


def logistic_argument(value: Term, facts: Facts) -> Term | None:
    """u, for 1/(1 + e⁻ᵘ) or a function that is defined so."""
    if found := as_function(value, facts):
        return found[0] if is_logistic(found[1], facts) else None
    below = raised(value, -1)
    exponent = argument_of("exp", minus(below, ones(value.shape)))
    return None if exponent is None else negative(exponent)


def entrywise(value: Term, variable: Variable, facts: Facts) -> tuple[Term, Term] | None:
    """For a function of one argument that acts on each entry: the argument, and the function's slope there.

    The slope keeps the value's name where it can, as in p(1 − p) for a logistic p.
    """
    core = outermost(value, variable, facts)
    found = as_function(core, facts)
    if (argument := logistic_argument(core, facts)) is not None and (found or core is not value):
        return argument, times(value, minus(ones(value.shape), value))
    if found:
        slope = None if value.shape.is_scalar else facts.normal(Derivative(found[1], SLOT))
        return (found[0], _filled(_spread(slope, found[0]), value)) if slope else None
    match core:
        case Apply("exp", argument):
            return argument, value
        case Apply("log", Apply("abs", argument)):
            return argument, raised(argument, -1)
        case Apply("tanh", argument):
            return argument, minus(ones(value.shape), raised(value, 2))
        case Apply(function, argument) if core is value and (rule := FUNCTIONS[function].derivative):
            return argument, _filled(_spread(tidy(rule(SLOT)), argument), value)
        case Pow(base, exponent) if core is value and not varies(exponent, variable):
            return base, times(exponent, raised(base, minus(exponent, 1)))
        case Pow(base, exponent) if core is value and not varies(base, variable):
            return exponent, times(value, log(base))
    return None


def by_arrays(value: Term, variable: Variable) -> tuple[list[tuple[Term, Term]], str] | None:
    """For a scalar made of arrays: each array that varies with the gradient by it, and what kind of scalar it is."""
    if has_form(value, *SQUARED_NORMS):
        return [(value.arguments[0], times(2, value.arguments[0]))], "a squared norm"
    if has_form(value, *NORMS):
        return [(value.arguments[0], over(value.arguments[0], value))], "a norm"
    if has_form(value, P_NORM) and value.arguments[1] == ONE:
        return [(value.arguments[0], Apply("sign", value.arguments[0]))], "the 1-norm"
    inside = argument_of("log", value)
    if isinstance(inside := inside and (argument_of("abs", inside) or inside), Det):
        return [(inside.matrix, inverted(transposed(inside.matrix)))], "a log-determinant"
    if isinstance(value, Det):
        return [(value.matrix, times(value, inverted(transposed(value.matrix))))], "a determinant"
    if isinstance(value, Trace):
        return _by_links(links_of(value.matrix), identity(value.matrix.shape.rows), variable), "a trace"
    if isinstance(value, MatMul) and value.shape.is_scalar:
        pairs = _by_links(value.factors, ONE, variable)
        moving = [link for link in value.factors if varies(link, variable)]
        is_quadratic = len(moving) == 2 and are_alike(transposed(moving[0]), moving[1])
        if is_quadratic and moving == [value.factors[0], value.factors[-1]] and len(value.factors) > 2:
            middle = chain(*value.factors[1:-1])
            pairs = [(moving[1], chain(plus(middle, transposed(middle)), moving[1]))]
        if len(moving) == 1 and inverse_of(moving[0]) is not None:
            return pairs, "an inverse"
        return pairs, QUADRATIC_FORM if is_quadratic else PRODUCT if moving[1:] else LINEAR_FORM
    return None


def _by_links(links: tuple[Term, ...], weight: Term, variable: Variable) -> list[tuple[Term, Term]]:
    """The gradient of the inner product of `weight` and the product, by each of its factors that varies."""
    found: dict[str, tuple[Term, list[Term]]] = {}
    for place, link in reversed(list(enumerate(links))):
        if varies(link, variable):
            before, after = (map(transposed, reversed(side)) for side in (links[:place], links[place + 1 :]))
            slope = chain(*before, weight, *after)
            if isinstance(link, Transpose):
                link, slope = link.matrix, transposed(slope)
            found.setdefault(key(link), (link, []))[1].insert(0, slope)
    return [(link, ungrouped(plus(*map(grouped, slopes)))) for link, slopes in found.values()]


def pulled_back(weight: Term, array: Term, variable: Variable, facts: Facts) -> Term:
    """The derivative of the inner product of a fixed `weight` and the array.

    The derivatives of scalars, and those of vectors that are not linear in the variable, are left to be worked out.
    """
    if not varies(array, variable):
        return zeros(variable.shape)
    if array.shape.is_scalar:
        return times(weight, derivative(array, variable))

    def through(pairs: list[tuple[Term, Term]]) -> Term:
        return plus(*[pulled_back(slope, part, variable, facts) for part, slope in pairs])

    match array:
        case Symbol(indices=indices) if isinstance(variable, Symbol):
            return times(_deltas(indices, variable.indices), weight)
        case Symbol(indices=indices) if isinstance(variable, Entry):
            scalar, rest = scalar_and_array(weight)
            return times(_deltas(indices, symbol_of(variable).indices), scalar, replace(variable, array=rest))
        case Add(terms):
            return through([(part, weight) for part in terms])
        case Transpose(matrix):
            return through([(matrix, transposed(weight))])
        case MatMul(links):
            return through(_by_links(links, weight, variable))
        case Mul():
            pairs = [(factor, over(array, factor)) for factor in factors_of(array) if varies(factor, variable)]
            return through(
                [(f, inner(weight, rest) if f.shape.is_scalar else times(weight, rest)) for f, rest in pairs]
            )
        case Fold("sum"):
            fold = avoiding(array, weight.free | variable.free)
            return under(fold, through([(fold.body, weight)]))
        case Named(form, (part,)) if form in (GROUP, DIAG):
            return through([(part, weight if form == GROUP else diag(weight))])
    if (original := inverse_of(array)) is not None:
        return through([(original, chain(times(-1), transposed(array), weight, transposed(array)))])
    if array.shape.is_column and variable.shape.is_column:
        return (
            chain(transposed(Derivative(array, variable)), weight)
            if not variable.shape.is_scalar
            else inner(weight, Derivative(array, variable))
        )
    if found := entrywise(array, variable, facts):
        return through([(found[0], times(weight, found[1]))])
    if move := unfolded(array):
        return through([(move.term, weight)])
    raise Undecided("no rule differentiates this array")
