"""A closed form with powers of a matrix for a sequence that has a recurrence: it starts right, and obeys the step.

Side conditions: the recurrence covers every step up to the count, the closed form is defined at each, and a power is
split as M^(e+1) = M M^e only where e is not negative.
"""

from dataclasses import replace
from typing import cast

from symsml.errors import Undecided, attempt
from symsml.provers.logic import by_normal_form
from symsml.provers.order import implied
from symsml.provers.prover import Prover
from symsml.provers.spectra.compositions import instances_at
from symsml.terms import (
    INFINITY,
    ONE,
    ZERO,
    Add,
    Binder,
    Fold,
    ForAll,
    Implies,
    MatPow,
    Node,
    Or,
    Statement,
    Symbol,
    Term,
    size,
    substitute,
)
from symsml.terms.build import add, compare, conjuncts, fresh_index, is_equation, matmul, subtract
from symsml.terms.conditions import conditions
from symsml.terms.densities.nodes import unnamed
from symsml.terms.orders import replaced


def by_unrolling(prover: Prover, statement: Statement) -> bool:
    if MatPow not in statement.kinds or prover.depth or not is_equation(goal := unnamed(statement)):
        return False
    for side, other in ((goal.left, goal.right), (goal.right, goal.left)):
        member, *rest = side.terms if isinstance(side, Add) else (side,)
        count = member.indices[0] if isinstance(member, Symbol) and len(member.indices) == 1 else None
        if isinstance(member, Symbol) and isinstance(count, Symbol) and not count.indices and not count.random:
            form = subtract(other, add(*rest)) if rest else other
            sizes = {name for part in form.walk() if isinstance(part, Term) for n in part.shape for name in n.free}
            if count.name not in sizes and any(_holds_from(prover, member, count, form, n) for n in (ZERO, ONE)):
                return True
    return False


def _holds_from(prover: Prover, member: Symbol, count: Symbol, form: Term, start: Term) -> bool:
    if not implied(prover, compare(start, "≤", count)):
        return False
    step = fresh_index(form, member, *prover.hypotheses)
    following = add(step, 1)
    inside = prover.assuming(compare(start, "≤", step), compare(following, "≤", count))

    def at(value: Term) -> Term:
        return _tidied(substitute(form, {count: value}))

    cases = (prover, start), (inside, step), (inside, following)
    if not all(_is_implied(each, need) for each, value in cases for need in conditions(at(value))):
        return False
    first = _update(prover, member, ONE) if start == ONE else replace(member, indices=(ZERO,))
    update = _update(inside, member, following)
    if first is None or update is None or not by_normal_form(prover, compare(first, "=", at(start))):
        return False
    for now in dict.fromkeys((at(step), _backwards(at(step)))):
        expected = replaced(update, {replace(member, indices=(step,)): now})
        if (later := attempt(_advanced, inside, now, step)) and by_normal_form(inside, compare(later, "=", expected)):
            return True
    return False


def _is_implied(prover: Prover, need: Statement) -> bool:
    """A condition for each term of a sum, or a choice of conditions, is shown for one general term or one choice."""
    if isinstance(need, ForAll) and need.lower and need.upper:
        index = fresh_index(need, *prover.hypotheses)
        ranged = prover.assuming(compare(need.lower, "≤", index), compare(index, "≤", need.upper))
        return _is_implied(ranged, substitute(need.body, {need.index: index}))
    return any(implied(prover, each) for each in (need.parts if isinstance(need, Or) else (need,)))


def _tidied(node: Term) -> Term:
    """With each index and each exponent of a matrix in one spelling."""

    def visit(part: Node) -> Node:
        match part := part.map(visit):
            case Symbol(indices=indices) if indices:
                return replace(part, indices=tuple(map(size, indices)))
            case MatPow(matrix, exponent):
                return MatPow(matrix, size(exponent))
        return part

    return cast(Term, visit(node))


def _update(prover: Prover, member: Symbol, place: Term) -> Term | None:
    """The member at this place, by a recurrence."""
    wanted = replace(member, indices=(size(place),))
    for fact in (each for index in (place, size(subtract(place, 1))) for each in instances_at(prover, index)):
        if isinstance(fact, Implies) and all(implied(prover, each) for each in conjuncts(fact.premise)):
            fact = fact.conclusion
        if is_equation(fact) and _tidied(fact.left) == wanted:
            return _tidied(unnamed(fact.right))
    return None


def _backwards(node: Term) -> Term:
    """With each sum taken from its other end."""

    def visit(part: Node) -> Node:
        if not (isinstance(part, Fold) and part.operation == "sum" and part.upper != INFINITY):
            return part.map(visit)
        return replace(
            part, body=substitute(part.body, {part.index: subtract(add(part.lower, part.upper), part.index)})
        )

    return _tidied(cast(Term, visit(node)))


def _advanced(prover: Prover, node: Node, step: Symbol) -> Term:
    """The term one step later, written with the powers and the sums that it has now."""
    later: dict[Symbol, Term] = {step: add(step, 1)}
    if step.name not in node.free:
        return cast(Term, node)
    match node:
        case MatPow(matrix, exponent) if step.name not in matrix.free:
            is_next = size(subtract(substitute(exponent, later), exponent)) == ONE
            if is_next and implied(prover, compare(exponent, "≥", 0)):
                return matmul(matrix, node)
        case Fold("sum", index, lower, upper, body) if step.name not in lower.free:
            top = size(add(upper, 1))
            if size(substitute(upper, later)) == top and implied(prover, compare(lower, "≤", top)):
                fresh = fresh_index(node, *prover.hypotheses)
                ranged = prover.assuming(compare(lower, "≤", fresh), compare(fresh, "≤", upper))
                earlier = Fold("sum", fresh, lower, upper, _advanced(ranged, substitute(body, {index: fresh}), step))
                return add(earlier, _tidied(substitute(substitute(body, later), {index: top})))
        case Symbol():
            return _tidied(substitute(node, later))
        case _ if not isinstance(node, Binder):
            return cast(Term, node.map(lambda child: _advanced(prover, child, step)))
    raise Undecided("this term can't be taken one step further")
