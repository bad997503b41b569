"""Sums, products and extremes over an index."""

from collections.abc import Callable
from typing import Literal

from symsml.elaboration.algebra.extents import Extent, declared_extents, extent_of, family_places, summed_extents
from symsml.elaboration.context import Context, Hint
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.ranges import Index, Ranges
from symsml.syntax.tree import Operator, Syntax
from symsml.terms import (
    INFINITY,
    ONE,
    TRUE,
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
    lower, upper = (context.value(limit) if limit else None for limit in (index.lower, index.upper))
    with context.binding({index.name: symbol}):
        body = _nested(context, node, ranges, depth + 1, hint)
    check_not_hidden(context, index.name, symbol, body)
    if upper is None:
        extent = _inferred(context, index, symbol, body, lower)
        lower, upper = lower or extent.lower, extent.upper
        context.found.inferred_limits += [(key, place, lower, upper) for key, place, _ in family_places(symbol, body)]
    lower = lower or ONE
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


def _inferred(context: Context, index: Index, symbol: Symbol, body: Term, lower: Term | None) -> Extent:
    extents = declared_extents(context, symbol, body) or summed_extents(context, symbol, body)
    if not extents and isinstance(lower, Number):
        return Extent(lower, INFINITY)
    if not extents:
        namesakes = [i for found in context.scope.folds.values() for i in found.indices if i.name == index.name]
        letters = {i.name for found in context.scope.folds.values() for i in found.indices}
        limited = [
            i for i in namesakes if i.upper and all(letters.isdisjoint(n.names) for n in (i.lower, i.upper) if n)
        ]
        extents = list(dict.fromkeys(extent_of(context, each) for each in limited))
    if len(extents) > 1:
        raise Ambiguous(
            rf"several ranges fit the index {index.name}: write its limits, as in \sum_{{{index.name}=1}}^n",
            Code.MISSING_RANGE,
        )
    return extents[0] if extents else Extent(ONE, _invented_size(context, index.name, symbol, body))


def _invented_size(context: Context, letter: str, symbol: Symbol, body: Term) -> Symbol:
    """One unknown size for all the unlimited sums that share a letter or a family."""
    scope = context.scope
    group, places = {letter}, {(key, place) for key, place, _ in family_places(symbol, body)}
    links = [
        (name, (key, place))
        for key, uses in scope.families.uses.items()
        for use, _ in uses
        for place, subscript in enumerate(use.reference.indices)
        for name in sorted(subscript.names)
        if use.bound.get(name)
    ]
    if not any(name == letter for name, _ in links):
        raise Undecided(
            rf"nothing gives the range of {letter}: write its limits, as in \sum_{{{letter}=1}}^n", Code.MISSING_RANGE
        )
    for _ in links:
        group |= {name for name, place in links if place in places}
        places |= {place for name, place in links if name in group}
    sizes = context.found.invented_sizes
    label = min(group)
    if label in sizes:
        return sizes[label]
    taken = scope.names | {known.name for known in sizes.values()}
    name = next((n for n in "nmNMK" if n not in taken), None) or context.unused_name("n")
    sizes[label] = made = Symbol(name, integer=True)
    # The author's n, or the range of another sum, may be this very size.
    if len(sizes) > 1 or not _COUNTS.isdisjoint(scope.values | scope.sizes.keys()):
        context.found.opaque.add(name)
    return made
