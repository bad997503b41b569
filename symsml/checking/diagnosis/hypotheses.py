"""Hypotheses that an author may have left out, the weakest and commonest first."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from symsml.elaboration import read_term
from symsml.errors import ShapeError, Undecided
from symsml.terms import ONE, Fold, Node, Problem, Symbol
from symsml.terms.latex import latex

# What it is in words, and the givens that say it.
Hypothesis = tuple[str, list[str]]


def missing_hypotheses(problem: Problem) -> Iterator[Hypothesis]:
    symbols = _symbols(problem.claim)
    random = [symbol for symbol in symbols if symbol.is_random]
    square = [_generic(symbol) for symbol in symbols if symbol.shape.is_square and not symbol.shape.is_scalar]
    for name in square:
        yield f"{name} is symmetric", [rf"{name} = {name}^\top"]
    for a, b in combinations(square, 2):
        yield f"{a} and {b} are symmetric", [rf"{name} = {name}^\top" for name in (a, b)]
        yield f"{a} and {b} commute", [f"{a} {b} = {b} {a}"]
    plain = [latex(symbol) for symbol in random if not symbol.indices]
    for a, b in combinations(plain, 2):
        yield f"{a} and {b} are independent", [rf"{a} \perp {b}"]
    if len(plain) > 2:
        yield f"{', '.join(plain)} are independent", [rf"{', '.join(plain)} \text{{ independent}}"]
    for symbol, upper in _ranges(problem.claim, symbols):
        first, last, member = (_at(symbol, index) for index in ("1", upper, "k"))
        if symbol.is_random:
            yield f"the {member} are independent", [rf"{first}, \dots, {last} \text{{ independent}}"]
        else:
            yield f"the {member} sum to 1", [rf"\sum_{{k=1}}^{{{upper}}} {member} = 1"]
            yield f"the {member} sum to 0", [rf"\sum_{{k=1}}^{{{upper}}} {member} = 0"]
    for name in map(_generic, random):
        yield f"{name} has mean zero", [rf"\mathbb{{E}}[{name}] = 0"]
    scalars = [_generic(symbol) for symbol in symbols if symbol.shape.is_scalar and not symbol.integer]
    for names in [[name] for name in scalars] + [scalars] * (len(scalars) > 1):
        for words, relation in (("not negative", r"\ge"), ("positive", ">")):
            yield f"{', '.join(names)} {'are' if names[1:] else 'is'} {words}", [f"{n} {relation} 0" for n in names]
    for name in square:
        yield f"{name} is positive semidefinite", [rf"{name} \succeq 0"]
        yield f"{name} is positive definite", [rf"{name} \succ 0"]
        yield f"{name} is orthogonal", [rf"{name}^\top {name} = I"]
    yield from _squareness(symbols)


def missing_sizes(names: Sequence[str], given: Sequence[str]) -> Iterator[Hypothesis]:
    """For a claim that is ill-shaped, and so has no terms but its symbols."""
    symbols = []
    for name in names:
        try:
            symbols += _symbols(read_term(name, given)[0])
        except (ValueError, ShapeError, Undecided):
            continue
    yield from _squareness(symbols)


def _squareness(symbols: list[Symbol]) -> Iterator[Hypothesis]:
    for symbol in symbols:
        if ONE not in symbol.shape and not symbol.shape.is_square:
            yield f"{_generic(symbol)} is square", [" = ".join(map(latex, symbol.shape))]


def _symbols(node: Node) -> list[Symbol]:
    """One use of each free symbol or family."""
    return list({n.name: n for n in node.walk() if isinstance(n, Symbol) and n.name in node.free}.values())


def _generic(symbol: Symbol) -> str:
    name = symbol.name
    for index in "klm":
        name = name.replace("#", index, 1)
    return name


def _at(symbol: Symbol, index: str) -> str:
    return symbol.name.replace("#", index) if symbol.indices else f"{symbol.name}_{{{index}}}"


def _ranges(claim: Node, symbols: list[Symbol]) -> Iterator[tuple[Symbol, str]]:
    """Vectors and families of scalars, each with how far its index runs."""
    for symbol in symbols:
        if not symbol.indices and symbol.shape.is_column and not symbol.shape.is_scalar and not symbol.is_random:
            yield symbol, latex(symbol.shape.rows)
        sums = [node for node in claim.walk() if isinstance(node, Fold) and symbol.name in node.free]
        if sums and len(symbol.indices) == 1 and (symbol.shape.is_scalar or symbol.is_random):
            yield symbol, latex(sums[0].upper)
