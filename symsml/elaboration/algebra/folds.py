"""Sums, products and extremes over an index."""

from collections.abc import Callable
from typing import Literal

from symsml.elaboration.algebra.extents import Extent, declared_extents, extent_of, family_places, summed_extents
from symsml.elaboration.context import Context, Hint
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt
from symsml.names.ranges import Index, Ranges
from symsml.syntax.tree import Name, Operator, Row, Syntax, is_name
from symsml.terms import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Add,
    And,
    Cases,
    Fold,
    Node,
    Number,
    Shape,
    Statement,
    Symbol,
    Term,
    size,
    substitute,
)
from symsml.terms import abbreviations as short
from symsml.terms.build import add, compare, mul

_OPERATIONS: dict[str, Literal["sum", "product", "max", "min"]] = {
    "sum": "sum",
    "prod": "product",
    "max": "max",
    "min": "min",
    "sup": "max",
    "inf": "min",
}
_OPERATIONS |= {"bigcup": "sum", "bigcap": "product"}
_OF_TERMS: dict[str, Callable[..., Term]] = {"sum": add, "product": mul, "max": short.maximum, "min": short.minimum}
_COUNTS = frozenset("nNmMKdT")
_WHOLE = (r"\mathbb{N}", r"\mathbb{Z}")
_STARTS = ("a sum with no lower limit starts at 1", "the sum starts at 0")
_START = Doubt("missing-lower-limit", "open", _STARTS, r"write the limit, as in \sum_{k=0}")
_START_OF_MEMBERS = _START._replace(kind="usual")
_RANGES = ("a sum with no limits has the range of the other sum", "it has a range of its own")
_OWN_RANGE = Doubt(
    "unlimited-sum-range",
    "usual",
    ("a sum with no limits has a range of its own", "it shares one"),
    r"write its limits",
)
_SAME_RANGE = Doubt("unlimited-sum-range", "open", _RANGES, r"write its limits, as in \sum_{i=1}^n")


def index_symbol(context: Context, name: str) -> Symbol:
    """A bound index, renamed if its letter has another meaning."""
    arriving = any(name in value.free for key, value in context.bound.items() if key != name)
    clashes = arriving or context.is_reserved(name) or context.scope.is_array(name) or name in context.scope.random
    return Symbol(context.unused_name(name) if clashes else name, integer=True)


def check_not_hidden(context: Context, name: str, index: Symbol, body: Node) -> None:
    is_outer = name in context.scope.sizes or any(name in value.free for value in context.bound.values())
    if index.name != name and name in body.free and not is_outer:
        raise Ambiguous(f"{name} is an index here and a symbol in a definition: rename one of them")


def fold_term(context: Context, node: Operator, hint: Hint) -> Term:
    if node.name not in _OPERATIONS and node.name != "list":
        raise Undecided(f"{node.name} over an index is not supported")
    return _nested(context, node, context.scope.folds[id(node)], 0, hint)


def event_fold(context: Context, node: Operator) -> Statement:
    return compare(_nested(context, node, context.scope.folds[id(node)], 0, Hint()), "≥", 1)


def _nested(context: Context, node: Operator, ranges: Ranges, depth: int, hint: Hint) -> Term:
    if depth == len(ranges.indices):
        return _innermost(context, node, ranges.conditions, hint)
    index = ranges.indices[depth]
    if index.values:
        return _listed(context, node, ranges, depth, hint)
    symbol = index_symbol(context, index.name)
    if symbol.name != index.name and index.name not in context.scope.integers | context.scope.random:
        context.found.rebound[symbol.name] = index.name
    lower, upper = (context.value(limit) if limit else None for limit in (index.lower, index.upper))
    _check_whole(context, index.upper)
    context.found.starts[symbol.name] = lower
    with context.binding({index.name: symbol}):
        body = _nested(context, node, ranges, depth + 1, hint)
    check_not_hidden(context, index.name, symbol, body)
    if upper is None:
        extent = _inferred(context, index, symbol, body, lower)
        lower, upper = lower or extent.lower, extent.upper
        context.found.inferred_limits += [(key, place, lower, upper) for key, place, _ in family_places(symbol, body)]
    lower = lower or _start(context, symbol, upper, body, bool(ranges.indices[1:]))
    if isinstance(upper, Number) and upper.value <= 1 and not lower.free.isdisjoint(_COUNTS):
        raise Ambiguous("a range that counts down would be empty: write the lower limit below")
    if lower.random or upper.random:
        raise Undecided("a random limit of a sum is not supported")
    if node.name == "list":
        if lower != ONE or not body.shape.is_scalar:
            raise Undecided("a vector written with dots needs scalar entries, counted from 1")
        return short.array(
            Shape(size(upper), ONE), lambda i, _: substitute(body, {symbol: i}), substitute(body, {symbol: ONE})
        )
    operation = _OPERATIONS[node.name]
    if operation != "sum" and not body.shape.is_scalar:
        raise Undecided(f"a {operation} of arrays over an index is not supported")
    if operation in ("max", "min") and (upper == INFINITY or (depth and lower.free)):
        raise Undecided(f"a {operation} over this range is not supported")
    return Fold(operation, symbol, lower, upper, body)


def _innermost(context: Context, node: Operator, conditions: tuple[Syntax, ...], hint: Hint) -> Term:
    is_event = node.name.startswith("big")
    body = short.indicator(context.statement(node.body)) if is_event else context.term(node.body, hint)
    if not conditions:
        return body
    operation = _OPERATIONS.get(node.name)
    if operation not in ("sum", "product"):
        raise Undecided(f"a {node.name} over an index with a condition is not supported")
    tests = tuple(map(context.statement, conditions))
    neutral = short.zeros(body.shape) if operation == "sum" else ONE
    return Cases(((And(tests) if tests[1:] else tests[0], body), (TRUE, neutral)))


def _listed(context: Context, node: Operator, ranges: Ranges, depth: int, hint: Hint) -> Term:
    index = ranges.indices[depth]
    values = [context.value(value) for value in index.values]
    if not all(isinstance(value, Number) for value in values) or len(set(values)) < len(values):
        raise Undecided("a sum over a set needs distinct numbers as its members")
    terms = []
    for value in values:
        with context.binding({index.name: value}):
            terms.append(_nested(context, node, ranges, depth + 1, hint))
    return _OF_TERMS[_OPERATIONS[node.name]](*terms)


def _check_whole(context: Context, limit: Syntax | None) -> None:
    """Refuse to make ρ an integer because ρT is a limit."""
    for node in limit.walk() if limit and limit.children else ():
        names = [part.text for part in node.factors if isinstance(part, Name)] if isinstance(node, Row) else []
        for name in names if names[1:] else ():
            is_stated = name in context.scope.definitions or name in context.bound or name in context.scope.dimensions
            is_count = len(name) == 1 and (name in "ijklmnd" or name.isupper())
            if not (is_stated or is_count or is_name(getattr(context.scope.sets.get(name), "detail", None), *_WHOLE)):
                raise Ambiguous(
                    f"a limit is a product in which {name} may be no integer: name the limit", Code.MISSING_RANGE
                )


def _start(context: Context, symbol: Symbol, upper: Term, body: Term, is_pair: bool) -> Term:
    """The lower limit that nothing states: that of the entries or of the sum around it, or else 0 or 1."""
    starts = [extent.lower for extent in declared_extents(context, symbol, body)]
    starts += [start for name in sorted(upper.free) if (start := context.found.starts.get(name)) and not start.free]
    if starts:
        return starts[0]
    return (
        ZERO if context.choices.choose(_START_OF_MEMBERS if is_pair or family_places(symbol, body) else _START) else ONE
    )


def _inferred(context: Context, index: Index, symbol: Symbol, body: Term, lower: Term | None) -> Extent:
    """The range of a sum with no upper limit."""
    extents = declared = declared_extents(context, symbol, body)
    extents = extents or summed_extents(context, symbol, body)
    if not extents and isinstance(lower, Number):
        return Extent(lower, INFINITY)
    places, linked = _linked(context, index, symbol, body)
    if not extents:
        folds = [other for found in context.scope.folds.values() for other in found.indices]
        letters = {other.name for other in folds}
        limited = [i for i in folds if i.upper and all(letters.isdisjoint(n.names) for n in (i.lower, i.upper) if n)]
        # Only the letter says that Σ_i w_i has the range of Σ_{i=1}^n x_i.
        namesakes = [other for other in limited if other.name == index.name]
        alike = [other for other in limited if id(other) in linked]
        if not alike and namesakes and not (places and context.choices.choose(_SAME_RANGE._replace(kind="usual"))):
            alike = namesakes
        extents = list(dict.fromkeys(extent_of(context, each) for each in alike))
    if len(extents) > 1:
        advice = rf"write its limits, as in \sum_{{{index.name}=1}}^n"
        raise Ambiguous(f"several ranges fit the index {index.name}: {advice}", Code.MISSING_RANGE)
    # A sum up to k or n - 1 is mostly a part of the whole.
    is_part = extents and not declared and (isinstance(extents[0].upper, Add) or extents[0].upper.free & set("ijklrt"))
    if extents and not (is_part and context.choices.choose(_SAME_RANGE)):
        return extents[0]
    return Extent(ONE, _invented_size(context, index.name, places))


def _linked(context: Context, index: Index, symbol: Symbol, body: Term) -> tuple[set[tuple[str, int]], set[object]]:
    """The places in families that one range must cover, since indices join them, and those indices."""
    places = {(key, place) for key, place, _ in family_places(symbol, body)}
    links = [
        (id(bound) if (bound := use.bound.get(name)) else (clause, name), (key, place))
        for key, uses in context.scope.families.uses.items()
        for use, clause in uses
        for place, subscript in enumerate(use.reference.indices)
        for name in subscript.names
    ]
    if not places:
        folds = [other for found in context.scope.folds.values() for other in found.indices]
        namesakes = {id(other) for other in folds if other.name == index.name and other.upper is None}
        places = {place for link, place in links if link in namesakes}
    linked: set[object] = set()
    for _ in links:
        linked |= {link for link, place in links if place in places}
        places |= {place for link, place in links if link in linked}
    return places, linked


def _invented_size(context: Context, letter: str, places: set[tuple[str, int]]) -> Symbol:
    """One unknown size for all the unlimited sums through these places."""
    if not places:
        advice = rf"write its limits, as in \sum_{{{letter}=1}}^n"
        raise Undecided(f"nothing gives the range of {letter}: {advice}", Code.MISSING_RANGE)
    scope, sizes, label = context.scope, context.found.invented_sizes, str(min(places))
    if label in sizes:
        return sizes[label]
    taken = scope.names | {known.name for known in sizes.values()}
    name = next((n for n in "nmNMK" if n not in taken), None) or context.unused_name("n")
    sizes[label] = made = Symbol(name, integer=True)
    # The author's n, or the range of another sum, may be this very size.
    if len(sizes) > 1 or not _COUNTS.isdisjoint(scope.values | scope.sizes.keys()):
        context.choices.unless(_OWN_RANGE)
    return made
