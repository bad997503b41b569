"""Named sets. A set of indices is a family of zeros and ones, and any other set is a list of unknown members."""

from dataclasses import replace
from typing import TypeGuard

from symsml.elaboration.context import Context
from symsml.elaboration.series.state import Listing
from symsml.elaboration.symbols import shape_of
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.clauses import Clause
from symsml.names.ranges import set_limits
from symsml.names.references import bare
from symsml.names.shorthands.sets import OPERATIONS, SUBSET, set_name, sets_in
from symsml.syntax.tree import Bracket, Infix, Name, Sign, Syntax, is_name, items, joined
from symsml.terms import ONE, SCALAR, TRUE, And, Fold, ForAll, Named, Not, Or, Shape, Statement, Symbol, Term
from symsml.terms.abbreviations import indicator
from symsml.terms.build import add, compare, conjunction, mul
from symsml.terms.sets import indicator_name, member_name, size_name, values_of

_PLACE = Symbol("%k", integer=True)
_COUNTS = frozenset("nNmMKB")


def is_set(context: Context, node: Syntax) -> bool:
    sets = context.sets
    return bool(sets.indices or sets.listed) and bool(names := sets_in(node)) and any(name in sets for name in names)


def is_listed(context: Context, node: Syntax) -> bool:
    return any(name in context.sets.listed for name in sets_in(node))


def listing(context: Context, node: Syntax, letter: str = "", part: int = 0, is_index: bool = False) -> Listing:
    """The set whose members `letter` runs through. Of members that are tuples, it takes one `part`."""
    found = set_name(node)
    if found is None or found[0].power or found[0].plain in context.scope.definitions:
        raise Undecided("unions and differences are supported for sets of indices only")
    if found[1] or any(name in context.bound for index in found[0].indices for name in index.names):
        raise Undecided("a set that varies is supported only as a set of indices")
    name = found[0].plain
    _note_doubts(context, found[0].base, size_name(name))
    # Edges may come in both directions, a k may be an integer, and a given about the letter may be about each member.
    if is_index or letter in context.scope.constrained or letter in tuple("ijkmn"):
        context.found.opaque.add(size_name(name))
    context.assume(f"{name} is finite and not empty", "set-is-finite")
    return new_listing(
        context, name, shape_of(context, letter) if letter else SCALAR, part, is_index, keep=bool(letter)
    )


def new_listing(
    context: Context, name: str, shape: Shape, part: int = 0, is_index: bool = False, keep: bool = True
) -> Listing:
    found = context.found
    size = found.invented_sizes.setdefault(name, Symbol(size_name(name), integer=True))
    member = Symbol(member_name(name, part), shape, (_PLACE,), is_index)
    if not keep:
        return Listing(size, member)
    known = found.sets.listings.setdefault(member.name, Listing(size, member))
    if known.member.shape != shape:
        raise Ambiguous(f"the members of {name} have two shapes: declare each variable", Code.MISSING_SHAPE)
    if is_index and not known.member.integer:
        raise Undecided(f"the members of {name} are both indices and values")
    return known


def implicit_listing(context: Context, letter: str, shape: Shape) -> Listing:
    """The values of a variable whose sum or maximum names no set."""
    made = new_listing(context, values_of(letter), shape)._replace(is_implicit=True)
    context.found.sets.listings[made.member.name] = made
    return made


def _note_doubts(context: Context, letter: str, name: str) -> None:
    """Unless a given describes it, a set may be related to any other set or size, so nothing is refuted."""
    scope, sets = context.scope, context.sets
    is_alone = len(sets.indices | sets.listed) == 1 and _COUNTS.isdisjoint(scope.values - {letter})
    is_alone &= all(index.within for found in scope.folds.values() for index in found.indices)
    if sets.has_outsiders or (letter not in sets.declared and not is_alone):
        context.found.opaque.add(name)


def contains(context: Context, node: Syntax, index: Term) -> Statement:
    """That the index is in a set of indices."""
    if limits := set_limits(node):
        return And((compare(context.value(limits[0]), "≤", index), compare(index, "≤", context.value(limits[1]))))
    match node:
        case Bracket("(", content):
            return contains(context, content, index)
        case Bracket(r"\{", Infix((head, test), _) as content) if joined(content, ":", r"\mid"):
            letter, *rest = items(head, r"\in")
            if isinstance(letter, Name):
                with context.binding({letter.text: index}):
                    return conjunction([*[contains(context, each, index) for each in rest], context.statement(test)])
        case Bracket(r"\{", content):
            options = [compare(index, "=", context.value(part)) for part in items(content)]
            return Or(tuple(options)) if options[1:] else options[0]
        case Infix(operands, signs) if joined(node, *OPERATIONS) and len({sign.text for sign in signs}) == 1:
            if joined(node, r"\cup"):
                _check_inside_range(context, operands)
            first, *others = [contains(context, operand, index) for operand in operands]
            if joined(node, r"\cup"):
                return Or((first, *others))
            return And((first, *(others if joined(node, r"\cap") else map(Not, others))))
        case Name(r"\emptyset"):
            return Not(TRUE)
    return _in_named_set(context, node, index)


def _check_inside_range(context: Context, parts: tuple[Syntax, ...]) -> None:
    """The 0 of S ∪ {0} may lie outside the range of S. A j that is said not to be in S lies inside it."""
    placed = [c.detail.children[0] for c in context.scope.givens if c.detail and joined(c.detail, r"\notin")]
    for part in parts:
        if isinstance(part, Bracket) and part.opening != "(" and part.content not in placed:
            raise Undecided(r"a union with listed indices is supported only as S \cup \{j\}, given j \notin S")


def listed_values(context: Context, node: Syntax) -> tuple[Syntax, ...]:
    """The members of a set that is defined by listing them all."""
    named = bare(node)
    definition = named and not named.indices and context.scope.definitions.get(named.plain)
    return items(definition.body.content) if definition and _is_written_out(definition.body) else ()


def _is_written_out(node: Syntax) -> TypeGuard[Bracket]:
    is_braced = isinstance(node, Bracket) and node.opening == r"\{" and not joined(node.content, ":", r"\mid")
    return is_braced and r"\dots" not in node.names


def _in_named_set(context: Context, node: Syntax, index: Term) -> Statement:
    found = set_name(node)
    if found is None or found[0].base in context.sets.listed:
        raise Undecided("this set is not supported: name it, or list its members")
    named, arguments = found
    is_complement = is_name(named.power, "c", "C", r"\complement", r"\mathrm{c}")
    if named.power is not None and not is_complement:
        raise Undecided("a power of a set is not supported")
    key = context.scope.key(named)
    places = tuple(map(context.value, (*(named.indices if "#" in key else ()), *arguments)))
    if definition := context.scope.definitions.get(key):
        slots = [*definition.indices, *[each.plain for each in definition.parameters or ()]]
        if _is_written_out(definition.body):
            raise Undecided(f"{named.plain} is defined by its members: write them in its place")
        if len(slots) != len(places):
            raise Undecided(f"{named.plain} is defined with another number of arguments")
        with context.within(definition.clause.source, dict(zip(slots, places, strict=True))):
            inside = contains(context, definition.body, index)
        return Not(inside) if is_complement else inside
    for place in places:
        context.need_integer(place, context.scope.indices)
    label = key + (f"({', '.join('#' * len(arguments))})" if arguments else "")
    member = Symbol(indicator_name(label), SCALAR, (*places, index), integer=True)
    slots = [f"%{n}" for n in range(len(member.indices))]
    every = replace(member, indices=tuple(Symbol(slot, integer=True) for slot in slots))
    fact: Statement = Or((compare(every, "=", 0), compare(every, "=", 1)))
    for slot in slots:
        fact = ForAll(Symbol(slot, integer=True), None, None, fact)
    context.found.sets.facts.append(fact)
    _note_doubts(context, named.base, member.name)
    if places:
        context.found.opaque.add(member.name)  # The sets of a family are mostly disjoint, or symmetric neighbours.
    return compare(member, "=", 0 if is_complement else 1)


def stated_range(context: Context, node: Syntax) -> tuple[Term, Term] | None:
    """The range of which the set is a part, if it is written in it, or a given or an earlier sum showed it."""
    whole = node.operands[0] if isinstance(node, Infix) and joined(node, r"\setminus") else node
    stated = [context.sets.supersets[name] for name in sets_in(node) if name in context.sets.supersets]
    with context.within(context.source, context.bound):
        found = [(context.value(a), context.value(b)) for a, b in filter(None, [set_limits(whole), *stated])]
    for _, upper in found:
        context.need_size(upper)
    return found[0] if found else None


def settle_range(context: Context, node: Syntax, shown: tuple[Term, Term] | None) -> tuple[Term, Term]:
    """The one range of the sets in the expression. Where none is known yet, reading starts again once it is."""
    state, names = context.found.sets, sets_in(node)
    known = {state.ranges[name] for name in names if name in state.ranges} | ({shown} if shown else set())
    if len(known) > 1:
        advice = rf"{names[0]} \subseteq \{{1, \dots, n\}}"
        raise Ambiguous(f"several ranges fit the set {names[0]}: give one, as in {advice}", Code.MISSING_RANGE, advice)
    if not known:
        state.pending.update(names)
        return ONE, ONE
    limits = known.pop()
    state.ranges |= dict.fromkeys(names, limits)
    # A size that an earlier pass invented is at least 1 in this pass too.
    if isinstance(limits[1], Symbol) and limits[1].name not in context.scope.names:
        state.facts.append(compare(limits[1], "≥", 1))
    return limits


def finish_ranges(context: Context) -> None:
    """Ask for another pass if a range was needed too early. The sets that still have none share an unknown one."""
    state = context.found.sets
    if context.found.reread:
        state.ranges.clear()  # A limit may have turned out to be an integer since.
    elif state.pending:
        size = Symbol(context.unused_name(r"\bar{n}"), integer=True)
        state.ranges |= {name: (ONE, size) for name in state.pending if name not in state.ranges}
        context.found.reread = True


def size_of(context: Context, node: Syntax) -> Term:
    """|S|."""
    if is_listed(context, node):
        return listing(context, node).size
    index = Symbol(context.unused_name("i"), integer=True)
    lower, upper = settle_range(context, node, stated_range(context, node))
    count = Fold("sum", index, lower, upper, indicator(contains(context, node, index)))
    found = set_name(node)
    return Named(f"|{found[0].plain}|", (), count) if found and not (found[1] or found[0].indices) else count


def set_facts(context: Context, clause: Clause) -> list[Statement] | None:
    """What a given says of the named sets, or None if it is about none."""
    if clause.kind == "properties" and all(is_set(context, subject) for subject in clause.subjects):
        return _described(context, clause)
    if "set" in clause.properties and set(clause.properties) <= {"set", "nonempty"}:
        return []
    node = clause.detail
    if node is None or clause.over or clause.conditions:
        return None
    if clause.kind == "set" and is_set(context, node):
        return [fact for subject in clause.subjects for fact in _member(context, subject, node, True)]
    if clause.kind != "statement" or not isinstance(node, Infix) or len(node.signs) != 1:
        return None
    (left, right), sign = node.operands, node.signs[0].text
    if sign == r"\notin" and is_set(context, right):
        return _member(context, left, right, False)
    if not is_set(context, left) or sign not in (*SUBSET, "=", r"\ne"):
        return None
    if sign == r"\ne":
        return [compare(size_of(context, left), "≥", 1)] if is_name(right, r"\emptyset") else None
    if is_listed(context, left):
        raise Undecided("a maximum over a part of a set is not supported")
    if any((found := set_name(part)) and found[0].indices for part in node.walk() if is_set(context, part)):
        if sign == r"\subseteq" and set_limits(right):
            return []
        raise Undecided("a given that relates the sets of a family is not supported")
    return _related(context, *((right, left) if sign == r"\supseteq" else (left, right)), is_equal=sign == "=")


def _described(context: Context, clause: Clause) -> list[Statement]:
    if not set(clause.properties) <= {"set", "nonempty", "disjoint", "event"}:
        raise Undecided("a set that a sum runs over may be called finite, nonempty or disjoint, and nothing else")
    subjects = clause.subjects
    facts: list[Statement] = [
        compare(size_of(context, each), "≥", 1) for each in subjects if "nonempty" in clause.properties
    ]
    for place, first in enumerate(subjects if "disjoint" in clause.properties else ()):
        for second in subjects[:place]:
            both = Infix((first, second), (Sign(r"\cap", span=first.span),), span=first.span)
            facts += _related(context, both, Name(r"\emptyset", span=first.span), is_equal=True)
    return facts


def _related(context: Context, part: Syntax, whole: Syntax, is_equal: bool) -> list[Statement]:
    both = Infix((part, whole), (Sign(r"\cup", span=part.span),), span=part.span)
    lower, upper = settle_range(context, both, stated_range(context, both))
    index = Symbol(context.unused_name("i"), integer=True)
    inner = indicator(contains(context, part, index))
    if set_limits(whole):
        return [ForAll(index, lower, upper, compare(inner, "=", 1))] if is_equal else []
    outer = add() if is_name(whole, r"\emptyset") else indicator(contains(context, whole, index))
    return [
        ForAll(index, lower, upper, compare(inner, "=", outer) if is_equal else compare(mul(inner, outer), "=", inner))
    ]


def _member(context: Context, subject: Syntax, node: Syntax, is_inside: bool) -> list[Statement]:
    value = context.value(subject)
    if is_listed(context, node):
        if not (is_inside and bare(subject) and isinstance(value, Symbol) and not value.indices):
            raise Undecided("only a plain symbol can be said to be in this set")
        context.found.sets.members[value] = listing(context, node).member.name
        return []
    context.need_integer(value, context.scope.indices)
    lower, upper = settle_range(context, node, stated_range(context, node))
    inside = contains(context, node, value)
    return [compare(lower, "≤", value), compare(value, "≤", upper), inside if is_inside else Not(inside)]
