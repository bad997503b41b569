"""What it means to be in a set, or to have a property."""

from collections.abc import Callable
from itertools import combinations

from symsml.elaboration.context import Context
from symsml.elaboration.optimisation.givens import region_membership
from symsml.elaboration.series.sets import contains, is_set
from symsml.elaboration.symbols import need_declared, space
from symsml.errors import Ambiguous, Code, ShapeError, Undecided
from symsml.names.properties import OF_FUNCTIONS, Property
from symsml.names.ranges import is_dots, set_limits
from symsml.names.references import reference, spelled
from symsml.syntax.tree import Bracket, Script, Syntax, items, joined, unwrapped
from symsml.terms import (
    INFINITY,
    ONE,
    Apply,
    Det,
    Entry,
    Expectation,
    ForAll,
    Identity,
    Implies,
    Independent,
    Or,
    Relation,
    Shape,
    Statement,
    Symbol,
    Term,
    describe,
)
from symsml.terms import abbreviations as short
from symsml.terms.build import compare, conjunction, fresh_index, matmul, mul, negate, transpose

_SIGNED: dict[str, Relation] = {"+": "≥", "++": ">", ">0": ">", r"\ge0": "≥", "0": "≥", "0+": "≥"}
_SIGNED |= {r"\>{0}": ">", r"\ge{0}": "≥"}


def _against_zero(value: Term, relation: Relation) -> Statement:
    return compare(value, relation, short.zeros(value.shape))


def _each_entry(value: Term, holds: Callable[[Term, Term], Statement]) -> Statement:
    rows, columns = value.shape
    i = fresh_index(value)
    j = fresh_index(value, i)
    body = holds(ONE if rows == ONE else i, ONE if columns == ONE else j)
    for index, extent in ((j, columns), (i, rows)):
        body = body if extent == ONE else ForAll(index, ONE, extent, body)
    return body


def membership(context: Context, value: Term, node: Syntax) -> list[Statement]:
    if inside := region_membership(context, value, node):
        return [inside]
    if is_set(context, node):
        return [contains(context, node, value)]
    named = reference(node)
    if named is not None:
        if space(context, node) != value.shape:
            raise Undecided("a symbol's shape differs from that of the set that holds it")
        return _standard_set(value, named.base, "".join([*map(spelled, named.lower), *named.words, named.mark]))
    if isinstance(node, Script) and node.sub is None and not value.shape.is_scalar:
        return [_each_entry(value, lambda i, j: conjunction(membership(context, Entry(value, i, j), node.base)))]
    if not isinstance(node, Bracket) or not value.shape.is_scalar or joined(node.content, ":", r"\mid"):
        raise Undecided("only intervals, listed sets and the sets R, Z and N are supported")
    parts = items(node.content)
    if limits := set_limits(node):
        low, high = map(context.value, limits)
        return [*_integral(value), compare(low, "≤", value), compare(value, "≤", high)]
    if (
        node.opening == r"\{"
        and is_dots(parts[-1])
        and [spelled(part) for part in parts[:2]] in (["0", "1"], ["1", "2"])
    ):
        return [*_integral(value), compare(value, "≥", context.value(parts[0]))]
    if node.opening == r"\{":
        options = [compare(value, "=", context.value(part)) for part in parts]
        return [Or(tuple(options)) if options[1:] else options[0]]
    if node.opening not in "([" or len(parts) != 2:
        raise context.error("expected a set", node)
    low, high = map(context.value, parts)
    bounds = [] if low == negate(INFINITY) else [compare(low, "<" if node.opening == "(" else "≤", value)]
    return [*bounds, *([] if high == INFINITY else [compare(value, "<" if node.closing == ")" else "≤", high)])]


def _integral(value: Term) -> list[Statement]:
    return [] if isinstance(value, Symbol) and value.integer else [compare(value, "=", Apply("floor", value))]


def _standard_set(value: Term, name: str, mark: str) -> list[Statement]:
    relation = _SIGNED.get(mark.replace(" ", ""))
    if name == r"\mathbb{S}" and mark in ("", "+", "++"):
        return [_against_zero(value, "⪰" if mark == "+" else "≻") if mark else compare(value, "=", transpose(value))]
    if name not in (r"\mathbb{R}", r"\mathbb{Z}", r"\mathbb{N}") or (mark and not relation):
        raise Undecided("only intervals, listed sets and the sets R, Z and N are supported")
    if name == r"\mathbb{R}":
        return [_against_zero(value, relation)] if relation else []
    relation = ">" if mark == "+" else relation or ("≥" if name == r"\mathbb{N}" else None)
    return [*_integral(value), *([_against_zero(value, relation)] if relation else [])]


def _gram(value: Term) -> Term:
    return mul(value, value) if value.shape.is_scalar else matmul(transpose(value), value)


def _orthonormal(value: Term) -> Statement:
    return compare(_gram(value), "=", ONE if value.shape.is_column else Identity(value.shape.columns))


def _zero_where(value: Term, relation: Relation) -> Statement:
    return _each_entry(value, lambda i, j: Implies(compare(i, relation, j), compare(Entry(value, i, j), "=", 0)))


def _orthogonal(value: Term) -> list[Statement]:
    if not value.shape.is_square:
        raise Ambiguous(r"only a square matrix is called orthogonal: write Q^\top Q = I or u^\top v = 0")
    return [_orthonormal(value), _orthonormal(transpose(value))]


def _square(value: Term) -> list[Statement]:
    if not value.shape.is_square:
        raise ShapeError(f"{describe(value.shape)} is not square")
    return []


def _permutation(value: Term) -> list[Statement]:
    """It is orthogonal with entries 0 and 1, so each row and each column adds up to 1."""
    ones = short.ones(Shape(value.shape.rows, ONE))
    sums = [compare(matmul(matrix, ones), "=", ones) for matrix in (value, transpose(value))]
    return [*_square(value), *_orthogonal(value), compare(mul(value, value), "=", value), *sums]


def _probability_vector(value: Term) -> list[Statement]:
    if not value.shape.is_column:
        raise Ambiguous(r"say whether the rows or the columns add up to 1, as in Y \mathbf{1} = \mathbf{1}")
    return [_against_zero(value, "≥"), compare(short.inner(short.ones(value.shape), value), "=", 1)]


def _row_stochastic(value: Term) -> list[Statement]:
    across, down = (short.ones(Shape(extent, ONE)) for extent in value.shape.transposed)
    return [_against_zero(value, "≥"), compare(matmul(value, across), "=", down)]


def _full_rank(value: Term) -> list[Statement]:
    if not value.shape.is_square:
        raise Ambiguous("say whether the matrix has full column rank or full row rank")
    return [compare(Det(value), "≠", 0)]


_OF_MATRICES: dict[Property, Callable[[Term], list[Statement]]] = {
    "symmetric": lambda a: [compare(a, "=", transpose(a))],
    "skew": lambda a: [compare(a, "=", negate(transpose(a)))],
    "invertible": lambda a: [compare(Det(a), "≠", 0)],
    "singular": lambda a: [compare(Det(a), "=", 0)],
    "positive definite": lambda a: [_against_zero(a, "≻")],
    "positive semidefinite": lambda a: [_against_zero(a, "⪰")],
    "negative definite": lambda a: [compare(short.zeros(a.shape), "≻", a)],
    "negative semidefinite": lambda a: [compare(short.zeros(a.shape), "⪰", a)],
    "orthogonal": _orthogonal,
    "orthonormal columns": lambda a: [_orthonormal(a)],
    "orthonormal rows": lambda a: [_orthonormal(transpose(a))],
    "diagonal": lambda a: [_zero_where(a, "≠"), *([compare(a, "=", transpose(a))] if a.shape.is_square else [])],
    "positive diagonal": lambda a: [_against_zero(short.diag(a), ">")],
    "lower triangular": lambda a: [_zero_where(a, "<")],
    "upper triangular": lambda a: [_zero_where(a, ">")],
    "idempotent": lambda a: [compare(matmul(a, a), "=", a)],
    "permutation": _permutation,
    "one-hot": lambda a: [*_probability_vector(a), compare(mul(a, a), "=", a)],
    "probability vector": _probability_vector,
    "row-stochastic": _row_stochastic,
    "column-stochastic": lambda a: _row_stochastic(transpose(a)),
    "square": _square,
    "column rank": lambda a: [_against_zero(_gram(a), "≻")],
    "row rank": lambda a: [_against_zero(_gram(transpose(a)), "≻")],
    "full rank": _full_rank,
    "unit": lambda a: [_orthonormal(a)],
}
_OF_ANY: dict[Property, Callable[[Term], list[Statement]]] = {
    "positive": lambda a: [_against_zero(a, ">")],
    "nonnegative": lambda a: [_against_zero(a, "≥")],
    "nonzero": lambda a: [_against_zero(a, "≠")],
    "integer": _integral,
    "event": lambda a: [Or((compare(a, "=", 0), compare(a, "=", 1)))],
    "centred": lambda a: [_against_zero(Expectation(a), "=")],
}
OF_PAIRS: dict[Property, Callable[[Term, Term], Statement]] = {
    "disjoint": lambda a, b: compare(mul(a, b), "=", 0),
    "uncorrelated": lambda a, b: _against_zero(short.covariance(a, b), "="),
    "pairwise independent": lambda a, b: Independent((symbols([a]), symbols([b]))),
}
DECLARATIONS: tuple[Property, ...] = ("real", "constant", "variable", "random", *OF_FUNCTIONS)


def described(context: Context, said: Property, values: list[Term]) -> list[Statement]:
    if said in _OF_MATRICES:
        for value in values:
            need_declared(context, f"'{said}'", value)
    if rule := _OF_MATRICES.get(said) or _OF_ANY.get(said):
        return [fact for value in values for fact in rule(value)]
    if said in OF_PAIRS and values[1:]:
        return [OF_PAIRS[said](a, b) for a, b in combinations(values, 2)]
    if said == "independent" and values[1:]:
        return [Independent(tuple(symbols([value]) for value in values))]
    raise Undecided(f"'{said}' is not supported here")


def symbols(values: list[Term]) -> tuple[Symbol, ...]:
    found = tuple(value for value in values if isinstance(value, Symbol) and value.is_random)
    if len(found) < len(values):
        raise Undecided("only random symbols and members of families can be called independent")
    return found


def independence(context: Context, sides: list[Syntax]) -> Statement:
    groups = [[context.value(part) for part in items(unwrapped(side))] for side in sides]
    if not any(value.random for group in groups for value in group):
        raise Ambiguous(r"\perp between constants: write u^\top v = 0, or declare them random", Code.MISSING_RANDOMNESS)
    return Independent(tuple(map(symbols, groups)))
