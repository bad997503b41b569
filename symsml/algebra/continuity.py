"""Where a term may be discontinuous, so that a derivative does not pass through its mean or undo its integral.

Each function gives the nodes that decide where: the term is continuous in any variable that none of them mentions.
Only the form of the term counts, since a hypothesis may hold almost surely at each value of a variable, but not at all
of them at once.
"""

from collections.abc import Iterator
from enum import IntEnum

from symsml.terms import (
    FUNCTIONS,
    INFINITY,
    ONE,
    Add,
    Apply,
    Cases,
    Fold,
    Integral,
    MatPow,
    Mul,
    Node,
    Number,
    Pow,
    Term,
)
from symsml.terms.abbreviations import entry
from symsml.terms.build import meaning
from symsml.terms.conditions import conditions
from symsml.terms.operators import is_transcendent


class _Positivity(IntEnum):
    """A sum that is positive `UNLESS_EMPTY` is zero everywhere or nowhere, so dividing by it gives no pole."""

    NONE = 0
    MAY_TOUCH_ZERO = 1
    UNLESS_EMPTY = 2
    ALWAYS = 3


def breaks_of_integrand(term: Term) -> Iterator[Node]:
    """At the points where it is defined."""
    for node in _parts(term):
        yield from _steps(node)
        match node:
            # 0ˣ jumps at 0.
            case Pow(base, exponent) if _positivity(base) < _Positivity.ALWAYS:
                yield exponent
            case Integral(_, lower, upper, body):
                is_proper = INFINITY not in (*lower.walk(), *upper.walk()) and not conditions(body)
                yield from () if is_proper else (body,)
            case _ if is_transcendent(node):
                yield node


def breaks_under_mean(term: Term) -> Iterator[Node]:
    """It is differentiable almost surely, which leaves steps, and poles that the rest tames, as in |x|/x."""
    for node in _parts(term):
        yield from _steps(node)
        match node:
            case Pow(base, Number(exponent)):
                yield from _zeros(base) if exponent < 0 else ()
            case Pow(base, exponent):
                # If the power is the whole term, nothing tames it.
                yield from () if node == meaning(term) else _zeros(base)
                yield from _logarithms(exponent)
            case MatPow(matrix, exponent) if not (isinstance(exponent, Number) and exponent.value >= 0):
                yield matrix
            case Apply("exp", argument):
                yield from _logarithms(argument)
            # Outside an exponent, logarithms leave a jump only at a kink, as log(2|x| + x) − log|x| does.
            case Apply("log", argument):
                yield from (kink for factor in _zeros(argument) for kink in _kinks(factor))
            case Apply(function, argument) if FUNCTIONS[function].domain and not FUNCTIONS[function].closed:
                yield argument


def _steps(node: Node) -> list[Node]:
    if isinstance(node, Cases):
        return [condition for condition, _ in node.branches]
    return [node.argument] if isinstance(node, Apply) and FUNCTIONS[node.function].jumps else []


def _parts(term: Term) -> Iterator[Node]:
    """Those in the definitions of its functions too."""
    seen: set[Node] = set()
    pending: list[Node] = [term]
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            yield node
            pending += node.children
            if isinstance(node, Apply) and (definition := FUNCTIONS[node.function].definition):
                pending.append(definition(entry(node.argument, ONE)))


def _zeros(term: Term) -> list[Term]:
    """The factors that may vanish."""
    whole = meaning(term)
    factors = whole.factors if isinstance(whole, Mul) else (whole,)
    return [factor for factor in factors if _positivity(factor) < _Positivity.UNLESS_EMPTY]


def _logarithms(exponent: Term) -> Iterator[Term]:
    """A logarithm in an exponent may be a negative power."""
    for node in _parts(exponent):
        if isinstance(node, Apply) and node.function == "log":
            yield from _zeros(node.argument)


def _kinks(term: Term) -> Iterator[Term]:
    for node in _parts(term):
        match node:
            case Apply(function, argument) if FUNCTIONS[function].smooth:
                yield argument
            case Pow(base, exponent) if not (isinstance(exponent, Number) and exponent.value.denominator == 1):
                yield from _zeros(base)


def _positivity(term: Term) -> _Positivity:
    match meaning(term):
        case Number(value) if value > 0:
            return _Positivity.ALWAYS
        case Apply(function) if FUNCTIONS[function].sign == "positive":
            return _Positivity.ALWAYS
        case Pow(base, Number(exponent)) if exponent % 2 == 0:
            return max(_positivity(base), _Positivity.MAY_TOUCH_ZERO)
        case Pow(base):
            return _positivity(base)
        case Mul(factors):
            return min(map(_positivity, factors))
        case Add(terms):
            found = set(map(_positivity, terms))
            return _Positivity.ALWAYS if _Positivity.ALWAYS in found and _Positivity.NONE not in found else min(found)
        case Fold("sum", body=body):
            return min(_positivity(body), _Positivity.UNLESS_EMPTY)
    return _Positivity.NONE
