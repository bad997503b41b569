"""After reading: which symbols are members of the listed sets, and which functions on them may be anything.

The a of max_a Q(s, a) has no stated set. It is given a finite one, which holds every b that stands in its place in Q.
A claim that holds for every finite set holds wherever its maxima are attained.
"""

from collections import defaultdict
from collections.abc import Iterator

from symsml.elaboration.context import Context
from symsml.elaboration.series.optimisers import PART
from symsml.elaboration.series.sets import implicit_listing, new_listing
from symsml.elaboration.series.state import Listing
from symsml.names.spelling import letter
from symsml.terms import (
    ONE,
    TRUE,
    And,
    Call,
    Compare,
    Derivative,
    Fold,
    Named,
    Node,
    Optimum,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.build import compare, conjuncts, meaning
from symsml.terms.orders import unknowns
from symsml.terms.sets import indicated

_Slot = tuple[str, int]
# These letters bring properties with them, such as a sum of 1.
_PARTICULAR = (*"pqPw", r"\pi", r"\sigma", r"\mu", r"\rho", r"\alpha", r"\delta")


def with_members(
    context: Context, claim: Statement, hypotheses: tuple[Statement, ...]
) -> tuple[Statement, tuple[Statement, ...]]:
    state = context.found.sets
    context.found.opaque -= state.bounded
    if Optimum in claim.kinds:
        context.found.opaque.update(n.name for n in claim.walk() if isinstance(n, Call) and n.name.endswith(PART))
    if context.sets.indices or context.sets.listed:
        context.found.opaque |= _on_one_side(claim, hypotheses)
    has_optima = Optimum in claim.kinds and Call in claim.kinds and Derivative not in claim.kinds
    if not (has_optima or state.listings):
        return claim, hypotheses
    sizes = set(context.found.invented_sizes.values())
    whole = And((claim, *hypotheses))
    if has_optima:
        whole = _with_finite_optima(context, whole)
    if not state.listings:
        return claim, hypotheses
    whole = _merged(context, whole)
    facts: list[Statement] = [
        compare(size, "≥", 1) for size in context.found.invented_sizes.values() if size not in sizes
    ]
    for symbol, name in {**_implicit_members(context, whole), **state.members}.items():
        if symbol.name in whole.free and (found := state.listings.get(name)) and found.member.shape == symbol.shape:
            place = Symbol(rf"j_{{{symbol.name}}}", integer=True)
            whole = substitute(whole, {symbol: Named(symbol.name, (), found.at(place))})
            if symbol not in state.members:
                context.assume(
                    f"{symbol.name} is one of the values that the sum or maximum covers", "argument-in-range"
                )
            facts += [compare(1, "≤", place), compare(place, "≤", found.size)]
            context.found.opaque.update([found.size.name] if symbol.name in context.found.opaque else [])
    _settle_doubts(context, whole)
    return whole.parts[0], (*whole.parts[1:], *facts)


def _on_one_side(claim: Statement, hypotheses: tuple[Statement, ...]) -> set[str]:
    """The plain symbols that only one side has and no given describes. Each may be the size or the mean of a set."""
    described = frozenset().union(*[fact.free for fact in hypotheses])
    lone = [part.left.free ^ part.right.free for part in conjuncts(claim) if isinstance(part, Compare)]
    return {name for names in lone for name in names - described if not name.endswith("[#]")}


def _slots(node: Node) -> dict[_Slot, set[Term]]:
    found: dict[_Slot, set[Term]] = defaultdict(set)
    for call in (part for part in node.walk() if isinstance(part, Call)):
        for place, argument in enumerate(call.arguments):
            found[call.name, place].add(meaning(argument))
    return found


def _listing_of(context: Context, value: Term) -> Listing | None:
    return context.found.sets.listings.get(value.name) if isinstance(value, Symbol) else None


def _with_finite_optima(context: Context, whole: And) -> And:
    """Unconstrained optima of functions that no given describes. Two optimisers are compared as they stand."""
    claim = whole.parts[0]
    others = [fact for fact in whole.parts[1:] if fact.free.isdisjoint(context.found.sets.listings)]
    described = {part.name for fact in others for part in fact.walk() if isinstance(part, Call)}
    compared = [[meaning(part.left), meaning(part.right)] for part in conjuncts(claim) if isinstance(part, Compare)]
    kept = {side for sides in compared for side in sides if isinstance(side, Optimum) and side.is_point}
    slots = _slots(claim)

    def is_abstract(node: Optimum) -> bool:
        own = [slot for slot, values in _slots(node.body).items() if node.variable in values]
        is_plain = all(
            isinstance(v, Optimum) or (isinstance(v, Symbol) and not v.indices) for slot in own for v in slots[slot]
        )
        is_free = (
            (node.constraint == TRUE or bool(_set_of(node)))
            and node.operation not in ("inf", "sup")
            and not node.variable.integer
        )
        return bool(own) and is_plain and is_free and described.isdisjoint(name for name, _ in own) and node not in kept

    def visit(node: Node) -> Node:
        if Optimum not in node.kinds:
            return node
        inner = node.map(visit)
        if not (isinstance(node, Optimum) and isinstance(inner, Optimum) and is_abstract(node)):
            return inner
        name, shape = _set_of(node), node.variable.shape
        found = new_listing(context, name, shape) if name else implicit_listing(context, node.variable.name, shape)
        if name and name not in context.sets.declared:
            context.found.opaque.add(found.size.name)
        place = Symbol(rf"k_{{{node.variable.name}}}", integer=True)
        body = substitute(inner.body, {node.variable: found.at(place)})
        if node.is_point:
            inside = And((compare(1, "≤", place), compare(place, "≤", found.size)))
            return found.at(Optimum(node.operation, place, inside, body))
        return Fold("min" if node.is_least else "max", place, ONE, found.size, body)

    changed = visit(claim)
    assert isinstance(changed, Statement)
    return And((changed, *whole.parts[1:]))


def _set_of(node: Optimum) -> str:
    """The name of the set, if being in it is the only constraint."""
    match node.constraint:
        case Compare(">", Call(name, (inner,)), _) if inner == node.variable:
            return indicated(name)
    return ""


def _merged(context: Context, whole: And) -> And:
    """A set with no name is the same as any other whose members stand in the same place of a function."""
    for _ in context.found.sets.listings:
        for values in _slots(whole).values():
            found = sorted(
                {each for value in values if (each := _listing_of(context, value))},
                key=lambda each: (each.is_implicit, each.size.name),
            )
            if found[1:] and found[-1].is_implicit and found[0].member.shape == found[-1].member.shape:
                kept, gone = found[0], found[-1]
                whole = substitute(whole, {gone.size: kept.size, gone.member: kept.member})
                break
    return whole


def _implicit_members(context: Context, whole: And) -> dict[Symbol, str]:
    found: dict[Symbol, str] = {}
    for values in _slots(whole).values():
        listings = [each for value in values if (each := _listing_of(context, value))]
        if listings and all(each.is_implicit for each in listings):
            plain = [value for value in values if isinstance(value, Symbol) and not (value.indices or value.integer)]
            found |= {value: listings[0].member.name for value in plain if not value.random}
    return dict(sorted(found.items(), key=lambda pair: pair[0].name))


def _settle_doubts(context: Context, whole: And) -> None:
    """A list may repeat a member and lacks every point that it does not name, so some failures show nothing."""
    opaque, claim = context.found.opaque, whole.parts[0]
    for values in _slots(whole).values():
        found = {_listing_of(context, value) for value in values}
        opaque.update(each.size.name for each in found if each and len(found) > 1)
    is_strict = any(isinstance(part, Compare) and part.relation in "<>≠" for part in claim.walk())
    has_optimum = any(
        isinstance(part, Optimum) or (isinstance(part, Fold) and part.operation != "sum") for part in claim.walk()
    )
    for member in _outside_calls(context, claim):
        name = member.size.name[1:-1]
        is_tested = any(
            isinstance(part, Compare) and part not in conjuncts(claim) and member.member.name in part.free
            for part in claim.walk()
        )
        if member.is_implicit or is_strict or is_tested or (has_optimum and name not in context.sets.declared):
            opaque.add(member.size.name)
    for total in (part for part in claim.walk() if isinstance(part, Fold) and part.operation == "sum"):
        # An f that is summed over all its arguments may be a mass function.
        is_open = isinstance(total.upper, Symbol) and total.upper.name[1:-1] not in context.sets.declared
        if is_open and any(isinstance(part, Call) and _letter_of(part.name) == "f" for part in total.body.walk()):
            opaque.update(each.size.name for each in context.found.sets.listings.values() if each.size == total.upper)
    if isinstance(claim, Compare):
        opaque -= _arbitrary_functions(context, claim, whole.parts[1:])


def _outside_calls(context: Context, node: Node) -> Iterator[Listing]:
    """The sets whose members are used other than as whole arguments."""
    if isinstance(node, Term) and (found := _listing_of(context, node)):
        yield found
    for child in (node.meaning,) if isinstance(node, Named) else node.children:
        is_argument = isinstance(node, Call) and isinstance(child, Term) and _listing_of(context, meaning(child))
        if not is_argument and not child.free.isdisjoint(context.found.sets.listings):
            yield from _outside_calls(context, child)


def _arbitrary_functions(context: Context, claim: Compare, hypotheses: tuple[Statement, ...]) -> set[str]:
    """Where both sides take the same functions, only at members, and the same symbols, the claim is about any such."""
    calls = [{part for part in side.walk() if isinstance(part, Call)} for side in (claim.left, claim.right)]
    names = [{call.name for call in side} for side in calls]
    values = [{s.name for s in unknowns(side) if not s.integer} for side in (claim.left, claim.right)]
    is_alike = names[0] == names[1] and values[0] == values[1] and not any(Call in each.kinds for each in hypotheses)
    at_members = all(any(_listing_of(context, meaning(a)) for a in call.arguments) for call in calls[0] | calls[1])
    letters = {_letter_of(name) for name in names[0]}
    is_general = letters.isdisjoint(_PARTICULAR) and not any(r"\mid" in name for name in names[0])
    # Two letters, such as Q and V, may be related.
    is_unrelated = len(letters) == 1 or letters <= set("fgh")
    return names[0] if is_alike and at_members and is_general and is_unrelated else set()


def _letter_of(function: str) -> str:
    for mark in ("(", "_", "^", r"\vphantom"):
        function = function.partition(mark)[0]
    return letter(function)
