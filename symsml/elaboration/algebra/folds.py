"""Sums, products and extremes over an index."""

from collections.abc import Callable
from itertools import takewhile
from typing import Literal

from symsml.elaboration.algebra.extents import Extent, declared_extents, extent_of, family_places, summed_extents
from symsml.elaboration.context import Context, Hint
from symsml.elaboration.series.sets import (
    contains,
    implicit_listing,
    is_listed,
    listed_values,
    listing,
    settle_range,
    stated_range,
)
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt
from symsml.names.ranges import Index, Ranges, subscripts
from symsml.names.shorthands.sets import sets_in
from symsml.names.spelling import shown
from symsml.syntax.tree import Name, Operator, Row, Syntax, is_name, joined
from symsml.terms import (
    INFINITY,
    ONE,
    SCALAR,
    TRUE,
    ZERO,
    Add,
    And,
    Array,
    Call,
    Cases,
    Entry,
    Fold,
    Named,
    Node,
    Number,
    Optimum,
    Shape,
    Statement,
    Symbol,
    Term,
    size,
    substitute,
)
from symsml.terms import abbreviations as short
from symsml.terms.build import add, compare, mul
from symsml.terms.compositions import Composition

_OPERATIONS: dict[str, Literal["sum", "product", "max", "min"]] = {
    "sum": "sum",
    "prod": "product",
    "max": "max",
    "min": "min",
    "sup": "max",
    "inf": "min",
}
_OPERATIONS |= {"bigcup": "sum", "bigcap": "product"}
_OPTIMISERS: dict[str, Literal["argmax", "argmin"]] = {"argmax": "argmax", "argmin": "argmin"}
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
_PAIRS = Doubt(
    "sum-over-pairs",
    "open",
    ("a sum under ≠ runs over both its indices", "it runs over the first alone"),
    r"write \sum_{k: k \ne j}, or two sums",
)
_ORDERS = ("the index of a product of matrices rises from left to right", "it rises from right to left")
_EARLIER_FIRST = Doubt("matrix-product-order", "usual", _ORDERS, "write out two factors")
_LATER_FIRST = _EARLIER_FIRST._replace(options=("later steps stand further left in a product", "earlier ones do"))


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
    if node.name not in _OPERATIONS and node.name not in ("list", *_OPTIMISERS):
        raise Undecided(f"{node.name} over an index is not supported")
    return _nested(context, node, _running(context, node), 0, hint)


def _running(context: Context, node: Operator) -> Ranges:
    """The indices of a fold. Under `k ≠ j`, a j that has a value in another formula may stay fixed."""
    ranges = context.scope.folds[id(node)]
    if not (node.sub and joined(node.sub, r"\ne") and ranges.indices[1:]):
        return ranges
    name = ranges.indices[-1].name
    uses = (use for clause in context.scope.clauses for use in clause.survey.uses)
    is_fixed = any(use.reference.plain == name for use in uses) and context.choices.choose(_PAIRS, id(node))
    return ranges._replace(indices=ranges.indices[:-1]) if is_fixed else ranges


def event_fold(context: Context, node: Operator) -> Statement:
    return compare(_nested(context, node, context.scope.folds[id(node)], 0, Hint()), "≥", 1)


def _nested(context: Context, node: Operator, ranges: Ranges, depth: int, hint: Hint) -> Term:
    if depth == len(ranges.indices):
        return _innermost(context, node, ranges.conditions, hint)
    index = ranges.indices[depth]
    if index.within and (members := listed_values(context, index.within)):
        indices = (*ranges.indices[:depth], Index(index.name, values=members), *ranges.indices[depth + 1 :])
        return _listed(context, node, ranges._replace(indices=indices), depth, hint)
    if index.within and is_listed(context, index.within):
        return _over_listed_set(context, node, ranges, depth, hint)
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
    if index.within:
        if index.is_partner or node.name not in ("sum", "prod") or any(o.is_partner for o in ranges.indices):
            raise Undecided(f"a {node.name} over this set is not supported")
        lower, upper = _range_of_set(context, index, symbol, body)
        neutral = short.zeros(body.shape) if node.name == "sum" else ONE
        body = Cases(((contains(context, index.within, symbol), body), (TRUE, neutral)))
    elif upper is None and lower is None and _is_only_an_argument(context, index, symbol, body):
        _check_no_parts(index.name, body)
        values = implicit_listing(context, index.name, SCALAR)
        return _folded(node, symbol, ONE, values.size, substitute(body, {symbol: values.at(symbol)}))
    if upper is None:
        extent = _inferred(context, index, symbol, body, lower)
        lower, upper = lower or extent.lower, extent.upper
        context.found.inferred_limits += [(key, place, lower, upper) for key, place, _ in family_places(symbol, body)]
    lower = lower or _start(context, symbol, upper, body, bool(ranges.indices[1:]))
    if isinstance(upper, Number) and upper.value <= 1 and not lower.free.isdisjoint(_COUNTS):
        raise Ambiguous("a range that counts down would be empty: write the lower limit below")
    if lower.random or upper.random:
        raise Undecided("a random limit of a sum is not supported")
    if node.name == "list" and lower == ONE and isinstance(body, Array) and getattr(node.body, "name", "") == "list":
        cell, shape = body.body, Shape(size(upper), body.shape.rows)
        return short.array(shape, lambda i, j: substitute(cell, {symbol: i, body.row: j}), body, symbol)
    if node.name == "list":
        if lower != ONE or not body.shape.is_scalar:
            raise Undecided("a vector written with dots needs scalar entries, counted from 1")
        return short.array(
            Shape(size(upper), ONE), lambda i, _: substitute(body, {symbol: i}), substitute(body, {symbol: ONE})
        )
    is_extreme = _OPERATIONS.get(node.name) not in ("sum", "product")
    if is_extreme and (upper == INFINITY or (depth and (lower.free or node.name in _OPTIMISERS))):
        raise Undecided(f"a {node.name} over this range is not supported")
    is_plain = len(ranges.indices) == 1 and not (index.within or ranges.conditions) and upper != INFINITY
    if node.name == "prod" and is_plain and body.shape.is_square and not body.shape.is_scalar:
        return Composition(symbol, lower, upper, body, _is_reversed(context, node))
    return _folded(node, symbol, lower, upper, body)


def _is_reversed(context: Context, product: Operator) -> bool:
    """A product of steps or of their Jacobians usually has the later ones on the left. Dots show the order."""
    scope = context.scope
    is_of_steps = bool(product.source) and (bool(scope.ties) or any(c.survey.differentiates for c in scope.claims))
    return bool(context.choices.choose(_LATER_FIRST if is_of_steps else _EARLIER_FIRST)) != is_of_steps


def _folded(node: Operator, symbol: Symbol, lower: Term, upper: Term, body: Term) -> Term:
    operation = _OPERATIONS.get(node.name)
    if operation != "sum" and not body.shape.is_scalar:
        raise Undecided(f"a {operation or node.name} of arrays over an index is not supported")
    if operation is None:
        inside = And((compare(lower, "≤", symbol), compare(symbol, "≤", upper)))
        return Optimum(_OPTIMISERS[node.name], symbol, inside, body)
    return Fold(operation, symbol, lower, upper, body)


def _over_listed_set(context: Context, node: Operator, ranges: Ranges, depth: int, hint: Hint) -> Term:
    """The variable, or each part of a tuple, stands for the k-th member."""
    first = ranges.indices[depth]
    assert first.within is not None
    group = [first, *takewhile(lambda other: other.is_partner, ranges.indices[depth + 1 :])]
    place = Symbol(context.unused_name("k"), integer=True)
    indices = subscripts(node.body)
    sets = [listing(context, first.within, each.name, part, each.name in indices) for part, each in enumerate(group)]
    with context.binding({each.name: found.at(place) for each, found in zip(group, sets, strict=True)}):
        body = _nested(context, node, ranges, depth + len(group), hint)
    if any(each.name in body.free and not any(each.name in v.free for v in context.bound.values()) for each in group):
        raise Ambiguous(f"{first.name} runs over a set here and is a symbol in a definition: rename one of them")
    for each in group:
        _check_no_parts(each.name, body)
    if node.name in _OPTIMISERS and ranges.indices[1:]:
        raise Undecided(f"an {node.name} over several variables is not supported")
    value = _folded(node, place, ONE, sets[0].size, body)
    return sets[0].at(value) if node.name in _OPTIMISERS else value


def _check_no_parts(variable: str, body: Term) -> None:
    """The z_1 under a sum over z may be an entry of z."""
    if parts := sorted(name for name in body.free if name.startswith((f"{variable}_", f"{variable}^"))):
        raise Ambiguous(f"{shown(parts[0])} may be a part of {variable}: declare both", Code.UNSTATED_DEPENDENCE)


def _range_of_set(context: Context, index: Index, symbol: Symbol, body: Term) -> tuple[Term, Term]:
    """That of all the indices of which the set holds some."""
    assert index.within is not None
    shown = stated_range(context, index.within)
    if shown is None and (family_places(symbol, body) or declared_extents(context, symbol, body)):
        is_own = declared_extents(context, symbol, body) or summed_extents(context, symbol, body)
        is_known = any(name in context.found.sets.ranges for name in sets_in(index.within))
        shown = (
            _inferred(context, index, symbol, body, None) if is_own or not is_known or _has_unlimited(context) else None
        )
    lower, upper = settle_range(context, index.within, shown and (shown[0], shown[1]))
    context.found.inferred_limits += [(key, place, lower, upper) for key, place, _ in family_places(symbol, body)]
    return lower, upper


def _has_unlimited(context: Context) -> bool:
    indices = [index for found in context.scope.folds.values() for index in found.indices]
    return any(not (index.upper or index.within or index.values) for index in indices)


def _is_only_an_argument(context: Context, index: Index, symbol: Symbol, body: Term) -> bool:
    """Whether it is the a of Σ_a Q(s, a), for which neither a subscript nor another sum gives a range."""
    others = [other for found in context.scope.folds.values() for other in found.indices if other.name == index.name]
    parts = [part for part in body.walk() if symbol.name in part.free and part != symbol]
    is_subscript = any(isinstance(part, Entry) or (isinstance(part, Symbol) and part.indices) for part in parts)
    is_argument = any(isinstance(part, Call) for part in parts) or _is_put_in_definition(context, symbol, body)
    return not is_subscript and is_argument and not any(other.upper for other in others)


def _is_put_in_definition(context: Context, symbol: Symbol, body: Term) -> bool:
    """Whether the index is an argument of a function that a given defines."""
    heads = tuple(f"{key}(" for key, definition in context.scope.definitions.items() if definition.parameters)
    return any(isinstance(p, Named) and p.form.startswith(heads) and symbol in p.arguments for p in body.walk())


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
    if node.name in _OPTIMISERS:
        raise Undecided(f"an {node.name} over listed values is not supported")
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
