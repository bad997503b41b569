"""The limit that a reader takes an O(...) or an expansion to be about, where no given states it."""

from dataclasses import replace
from math import inf

from symsml.elaboration.context import Context
from symsml.errors import Ambiguous
from symsml.names.choices import Doubt
from symsml.names.shorthands.increments import DELTA, incremented
from symsml.names.spelling import letter
from symsml.terms import INFINITY, ZERO, Add, Call, MatMul, Mul, Named, Node, Number, Pow, Symbol, Term
from symsml.terms.build import negate
from symsml.terms.latex import latex
from symsml.terms.orders import (
    Approach,
    Asymptotic,
    centred,
    differentiated_calls,
    homogeneity,
    polynomial_degree,
    summands,
    unknowns,
)

# Letters that are small by custom. Of two that multiply each other, the earlier one is.
_SMALL = (r"\epsilon", r"\varepsilon", DELTA, r"\delta", r"\eta", "h")
_COUNTS = frozenset("nNmMkKdT")


def _rank(symbol: Symbol) -> int:
    name = DELTA if symbol.name.startswith(DELTA) or incremented(symbol.name) else letter(symbol.name)
    return _SMALL.index(name) if name in _SMALL else len(_SMALL)


def _is_small(symbol: Symbol) -> bool:
    return _rank(symbol) < len(_SMALL) and not symbol.integer


def _is_count(symbol: Symbol) -> bool:
    return not symbol.indices and symbol.shape.is_scalar and (symbol.integer or symbol.name in _COUNTS)


def _values(node: Node) -> list[Symbol]:
    """Its unknowns, apart from those that only give a shape or pick a member."""
    shaping = {name for part in node.walk() if isinstance(part, Term) for size in part.shape for name in size.free}
    picking = {name for symbol in unknowns(node) for index in symbol.indices for name in index.free}
    return [symbol for symbol in unknowns(node) if symbol.name not in shaping | picking]


def limit_of_remainders(context: Context, link: Asymptotic) -> Asymptotic:
    """The limit in which the remainders are small beside the terms that are written out."""
    gauges = [each.gauge for each in (*link.allowed, *link.dropped)]
    symbols = list(dict.fromkeys(symbol for gauge in gauges for symbol in _values(gauge)))
    symbols = symbols or [s for s in _values(link.left) if _is_count(s) or _is_small(s)]
    small, counts = sorted(filter(_is_small, symbols), key=_rank), list(filter(_is_count, symbols))
    if link.right != ZERO and not counts and (differences := _differences(gauges, link.left)):
        return replace(link, approaches=differences)
    steps = _steps(link.left, link.right, is_taylor=True) if differentiated_calls(link.right) else ()
    if steps and all(each.variable in symbols for each in steps):
        return replace(link, approaches=steps)
    if small and not counts:
        approaches = _not_multiplied(small, gauges)
        if not approaches:
            return replace(link, approaches=(Approach(small[0]),), is_guessed=True)
        if _may_be_cost(link, small[0]) and context.choices.choose(_either_limit(small[0])):
            return replace(link, approaches=(Approach(small[0], INFINITY),), is_guessed=True)
        # A step that the remainder lacks may be as small, and the h of h² + h = O(h²) may be a height.
        is_alone = (
            link.right == ZERO
            and Call not in link.kinds
            and (small[0].name == "h" or any(map(_is_count, _values(link.left))))
        )
        return replace(link, approaches=approaches, is_guessed=is_alone or not set(steps) <= set(approaches))
    if counts and len(symbols) == 1 and all(other in symbols for other in _values(link.left) if _is_count(other)):
        return replace(link, approaches=(Approach(counts[0], INFINITY),))
    if len(symbols) == 1 and not counts:
        return replace(link, approaches=(Approach(symbols[0], _point(context, link, symbols[0])),))
    given = rf"{latex(counts[0])} \to \infty" if counts else rf"{latex(symbols[0])} \to 0" if symbols else ""
    raise Ambiguous("say in which limit the order holds, as in " + (given or r"n \to \infty"), given=given)


def _point(context: Context, link: Asymptotic, variable: Symbol) -> Term:
    names = frozenset([variable.name])
    order = homogeneity(link.allowed[0].gauge, names)
    degrees = [homogeneity(part, names) for part in summands(link.right) if part != ZERO]
    gaps = {degree > order for degree in degrees if degree is not None and order is not None and degree != order}
    if not variable.shape.is_scalar or gaps == {False}:
        return ZERO
    return INFINITY if gaps == {True} or context.choices.choose(_either_limit(variable)) else ZERO


def _either_limit(variable: Symbol) -> Doubt:
    name = latex(variable)
    options = f"{name} tends to 0", f"{name} tends to ∞"
    return Doubt("limit-of-order", "open", options, rf"give {name} \to 0 or {name} \to \infty")


def _may_be_cost(link: Asymptotic, variable: Symbol) -> bool:
    """Whether it is like h² + 3h = O(h): a polynomial with terms beyond its order, in a letter that may be a width."""
    if variable.name != "h" or not variable.shape.is_scalar or link.right != ZERO or Call in link.kinds:
        return False
    names = frozenset([variable.name])
    allowed = max((polynomial_degree(each.gauge, names) for each in link.allowed), default=inf)
    return allowed < polynomial_degree(link.left, names) < inf


def _differences(terms: list[Term], expanded: Term) -> tuple[Approach, ...]:
    """y → x for each y - x in the terms whose y the expanded side has."""
    found: dict[Symbol, Approach] = {}
    own = unknowns(expanded)
    for node in (part for whole in terms for part in whole.walk()):
        if isinstance(node, Add) and len(node.terms) == 2:
            first, second = node.terms[0], _negated(node.terms[1])
            for moving, point in ((first, second), (second, first)) if second else ():
                if not (isinstance(moving, Symbol) and moving in own and point and point not in own):
                    continue
                if not (_is_count(moving) or _is_small(moving) or moving in point.walk()):
                    found.setdefault(moving, Approach(moving, point))
    return tuple(found.values())


def _negated(value: Term) -> Term | None:
    """The x of -x, where it is a number, a symbol or a name."""
    match value:
        case Number(number) if number < 0:
            return negate(value)
        case Mul((Number(ratio=(-1, 1)), Symbol() | Named() as inner)):
            return inner
    return None


def _not_multiplied(candidates: list[Symbol], terms: list[Term]) -> tuple[Approach, ...]:
    """The candidates in turn, but for those that occur only as a factor of an earlier one, as the h of εh does."""
    chosen: list[Symbol] = []
    for symbol in candidates:
        names = frozenset(each.name for each in chosen)
        if symbol.name not in names and any(_remains(symbol.name, value, names) for value in terms):
            chosen.append(symbol)
    return tuple(map(Approach, chosen))


def _remains(name: str, node: Node, zeros: frozenset[str]) -> bool:
    if name not in node.free or (isinstance(node, Mul | MatMul) and (homogeneity(node, zeros) or 0) > 0):
        return False
    parts = (node.meaning,) if isinstance(node, Named) else node.children
    return isinstance(node, Symbol) or any(_remains(name, part, zeros) for part in parts)


def limit_of_expansion(link: Asymptotic) -> Asymptotic | None:
    """The ≈ with the variables in which one side is a Taylor polynomial of the other, or None if there are none."""
    for full, short in ((link.left, link.right), (link.right, link.left)):
        is_taylor = bool(differentiated_calls(short)) or link.degree is not None
        approaches = _differences([short], full)
        if approaches:
            (centred_short, steps) = centred(short, approaches, link.free)
            if polynomial_degree(centred_short, frozenset(step.name for step in steps)) < inf:
                others = _steps(full, short, is_taylor) if Call in full.kinds else ()
                others = tuple(each for each in others if all(each.variable != a.variable for a in approaches))
                if any(polynomial_degree(full, frozenset([each.variable.name])) > 1 for each in approaches):
                    return replace(link, approaches=approaches + others, is_guessed=not is_taylor)
        if approaches := _steps(full, short, is_taylor):
            is_evident = is_taylor or all(_is_small(each.variable) for each in approaches)
            # A symbol that the expansion lacks may be small too.
            is_whole = set(_values(full)) <= {*_values(short), *[each.variable for each in approaches]}
            return replace(link, approaches=approaches, is_guessed=not (is_evident and is_whole))
    small = sorted(filter(_is_small, _values(link.left)), key=_rank)
    if small and Call in link.left.kinds:
        return replace(link, approaches=_not_multiplied(small, [link.left]), is_guessed=True)
    return None


def _steps(full: Term, short: Term, is_taylor: bool) -> tuple[Approach, ...]:
    """The symbols in which `short` is a polynomial of a lower degree than `full`."""
    exponents = {name for part in full.walk() if isinstance(part, Pow) for name in part.exponent.free}
    candidates = []
    for symbol in sorted(_values(full), key=_rank):
        names = frozenset([symbol.name])
        low, high = polynomial_degree(short, names), polynomial_degree(full, names)
        if (_is_small(symbol) and low < high and (low or Call in full.kinds)) or (
            0 < low < high == inf and (Call in full.kinds or not (_is_count(symbol) or symbol.name in exponents))
        ):
            candidates.append(symbol)
    if Call not in full.kinds:
        candidates = list(filter(_is_small, candidates)) or (candidates if len(candidates) == 1 else [])
    elif not is_taylor:
        candidates = list(filter(_is_small, candidates))
    return _not_multiplied(candidates, [full])
