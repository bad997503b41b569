"""Products of matrices over an index: their determinants, their norms, and when two are equal.

Side conditions: two products are compared factor by factor only if they have one order and the same limits, and a
power stands for a product only if its range does not end more than one step before it starts.
"""

from collections.abc import Iterator
from typing import TypeVar, cast

from symsml.provers.order import implied
from symsml.provers.prover import Prover
from symsml.terms import Compare, Det, Fold, ForAll, MatPow, Node, Pow, Statement, Symbol, Term, size, substitute
from symsml.terms.build import add, compare, fresh_index, is_equation, subtract
from symsml.terms.compositions import Composition
from symsml.terms.densities.nodes import unnamed
from symsml.terms.operators import Cases
from symsml.terms.spectra import Spectral

N = TypeVar("N", bound=Node)
NAME = "products of matrices"


def by_compositions(prover: Prover, statement: Statement) -> bool:
    if Composition not in statement.kinds:
        return False
    goal = _simplified(prover, unnamed(statement))
    if Composition not in goal.kinds:
        return prover.under(prover.hypotheses, without=NAME).proves(goal)
    if is_equation(goal) and isinstance(goal.left, Composition) and isinstance(goal.right, Composition):
        return _are_alike(prover, goal.left, goal.right)
    match goal:
        case Compare("≤", Spectral("σmax", Composition() as product), bound):
            return _bounds_norm(prover, product, bound)
        case Compare("≥", bound, Spectral("σmax", Composition() as product)):
            return _bounds_norm(prover, product, bound)
    return False


def _count(product: Composition) -> Term:
    return size(add(subtract(product.upper, product.lower), 1))


def _simplified(prover: Prover, node: N) -> N:
    if Composition not in node.kinds:
        return node
    match changed := node.map(lambda child: _simplified(prover, child)):
        case Det(Composition(index, lower, upper, body)):
            return cast(N, Fold("product", index, lower, upper, Det(body)))
        case Composition(index, body=body) if index.name not in body.free:
            if implied(prover, compare(_count(changed), "≥", 0)):
                return cast(N, MatPow(body, _count(changed)))
        case Cases(((condition, value),)):
            return cast(N, value) if implied(prover, condition) else changed
    return changed


def _inside(prover: Prover, product: Composition, *others: Node) -> tuple[Prover, Symbol]:
    """A general index of the product, and a prover that has the givens about every index at that one."""
    index = fresh_index(product, *others, *prover.hypotheses)
    ranged = prover.under([*prover.hypotheses, compare(product.lower, "≤", index), compare(index, "≤", product.upper)])
    known = [fact for place in (index, subtract(index, 1)) for fact in instances_at(ranged, place)]
    return prover.under([*ranged.hypotheses, *known], without=NAME), index


def instances_at(prover: Prover, place: Term) -> Iterator[Statement]:
    """What the hypotheses about every index say of this one, where it surely lies in their ranges."""
    for each in prover.hypotheses:
        if isinstance(each, ForAll):
            limits = [compare(each.lower, "≤", place)] if each.lower else []
            limits += [compare(place, "≤", each.upper)] if each.upper else []
            if all(implied(prover, limit) for limit in limits):
                yield substitute(each.body, {each.index: place})


def _has_limits_of(product: Composition, other: Composition | Fold) -> bool:
    return (size(product.lower), size(product.upper)) == (size(other.lower), size(other.upper))


def _are_alike(prover: Prover, left: Composition, right: Composition) -> bool:
    if left.is_reversed != right.is_reversed or not _has_limits_of(left, right):
        return False
    inside, index = _inside(prover, left, right)
    first, second = (substitute(each.body, {each.index: index}) for each in (left, right))
    return inside.proves(compare(first, "=", second))


def _bounds_norm(prover: Prover, product: Composition, bound: Term) -> bool:
    """The spectral norm of a product is at most the product of any bounds on those of its factors."""
    inside, index = _inside(prover, product, bound)
    if isinstance(bound, Fold) and bound.operation == "product" and _has_limits_of(product, bound):
        each = substitute(bound.body, {bound.index: index})
    elif isinstance(bound, Pow) and size(bound.exponent) == _count(product):
        if not implied(prover, compare(bound.exponent, "≥", 0)):
            return False
        each = bound.base
    else:
        return False
    norm = Spectral("σmax", substitute(product.body, {product.index: index}))
    return norm == each or inside.proves(compare(norm, "≤", each))
