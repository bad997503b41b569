"""Symbols with their declared shapes, and the names that need no declaration."""

from collections.abc import Sequence

from symsml.elaboration.context import Context, Hint, Unfitted
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt
from symsml.names.letters import IDENTITIES, ONES
from symsml.names.references import Reference
from symsml.names.spelling import is_capital, letter, shown
from symsml.names.table import dimensions
from symsml.syntax.tree import Row, Syntax, items
from symsml.terms import ONE, SCALAR, Identity, Mul, Number, Shape, Symbol, Term, size
from symsml.terms.abbreviations import ones, zeros
from symsml.terms.build import shared_symbol

_ONES_OR_IDENTITY = Doubt(
    "ones-or-identity", "usual", (r"\mathbb{1} holds ones", r"\mathbb{1} is the identity"), r"write \mathbf{1} or I"
)
_SIZES_OR_INDICES = Doubt(
    "ones-or-identity",
    "usual",
    (r"the subscripts of \mathbb{1} are sizes", "they are indices"),
    r"write \mathbf{1}_{n \times m} or \delta_{ij}",
)
LARGEST_SIZE = 10_000


def missing_shape(problem: str, key: str, space: str = r"\mathbb{R}^n") -> Ambiguous:
    given = rf"{shown(key)} \in {space}"
    return Ambiguous(f"{problem}, as in {given}", Code.MISSING_SHAPE, given)


def missing_randomness(problem: str, key: str, kind: str = "random") -> Ambiguous:
    given = rf"{shown(key)} \text{{ {kind}}}"
    return Ambiguous(f"{problem}: declare it, as in {given}", Code.MISSING_RANDOMNESS, given)


def symbol(context: Context, key: str, indices: tuple[Term, ...] = ()) -> Symbol:
    known = context.found.symbols.get(key)
    if known is not None and known.indices == indices:
        return known
    scope = context.scope
    made = shared_symbol(key, shape_of(context, key), indices, key in scope.integers, key in scope.random)
    context.found.symbols[key] = made
    return made


def shape_of(context: Context, key: str) -> Shape:
    if key not in context.shapes:
        scope = context.scope
        context.shapes[key] = SCALAR
        if clause := scope.sets.get(key) if scope.is_array(key) else scope.maps.get(key):
            with context.within(clause.source, {}):
                context.shapes[key] = space(context, clause.detail)
        elif (clause := scope.laws.get(key)) and key not in scope.sets and isinstance(clause.detail, Row):
            # x ~ N(μ, Σ) has as many rows as its parameters.
            with context.within(clause.source, {}):
                parameters = [context.attempt(part) for part in items(clause.detail.factors[-1].children[0])]
            rows = [value.shape.rows for value in parameters if value and value.shape.rows != ONE]
            context.shapes[key] = Shape(rows[0], ONE) if rows else SCALAR
    return context.shapes[key]


def space(context: Context, node: Syntax | None) -> Shape:
    sizes = [dimension(context, part) for part in dimensions(node) or ()]
    if len(sizes) > 2:
        raise Undecided("arrays with more than two axes are not supported")
    shape = Shape(*[*sizes, ONE, ONE][:2])
    return SCALAR if shape.is_scalar else shape


def dimension(context: Context, node: Syntax) -> Term:
    value = size(context.value(node))
    if isinstance(value, Number) and not (value.value.denominator == 1 and 1 <= value.value <= LARGEST_SIZE):
        raise context.error(f"expected a size from 1 to {LARGEST_SIZE}, or a symbol", node)
    return value


def declared_sizes(context: Context) -> list[Term]:
    """The distinct sizes of all declared arrays."""
    shapes = [shape_of(context, key) for key in context.scope.sets if context.scope.is_array(key)]
    counts = [size(context.found.symbols[key]) for key in context.scope.dimensions if key in context.found.symbols]
    sizes = [extent for shape in shapes for extent in shape if extent != ONE]
    return list(dict.fromkeys(sizes or counts))


def _only_size(context: Context, what: str, hint: Hint) -> Term:
    sizes = declared_sizes(context) if hint.guess else []
    if len(sizes) != 1:
        raise Unfitted(f"nothing fixes the size of {what}: write it as {what}_n")
    context.found.doubts.append(f"nothing fixes the size of {what}: write it as {what}_n")
    return sizes[0]


def fitted(context: Context, named: Reference, hint: Hint) -> Term:
    """The identity, ones or zeros, of the size that the subscript gives or that fits."""
    sizes = [dimension(context, part) for index in named.lower for part in items(index, r"\times")]
    if len(sizes) > 2:
        raise Undecided(f"{named.plain} has more than two sizes")
    if named.base in IDENTITIES:
        extent = sizes[0] if sizes else hint.rows or hint.columns or _only_size(context, "I", hint)
        if sizes[1:] and sizes[1] != extent:
            raise Undecided("an identity matrix must be square")
        if extent == ONE and not sizes and not declared_sizes(context):
            raise Ambiguous(
                r"I stands among scalars: declare the matrices, as in A \in \mathbb{R}^{n \times n}", Code.MISSING_SHAPE
            )
        return ONE if extent == ONE else Identity(extent)
    build = ones if named.base in ONES else zeros
    rows = sizes[0] if sizes else hint.rows or _only_size(context, named.base, hint)
    if named.base == r"\mathbb{1}" and named.lower[1:]:
        context.choices.unless(_SIZES_OR_INDICES)
    elif (
        named.base == r"\mathbb{1}"
        and rows != ONE
        and len(set(sizes)) < 2
        and context.choices.choose(_ONES_OR_IDENTITY)
    ):
        return Identity(rows)
    if sizes:
        return build(Shape(*[*sizes, ONE][:2]))
    if build is ones and rows != ONE and hint.columns not in (None, ONE):
        context.found.doubts.append(r"\mathbf{1} may be a vector or a matrix here: write \mathbf{1}_n")
    return build(Shape(rows, hint.columns or ONE))


def check_alike(context: Context, terms: Sequence[Term]) -> None:
    """Refuse to add or compare an array and a symbol that is a scalar only by default, as the b of Ax + b.

    A Greek letter beside a matrix is taken at its word: that is the mistake of A + λ.
    """
    arrays = [term.shape for term in terms if not term.shape.is_scalar]
    for value in terms if arrays else ():
        if value.shape.is_scalar and value.free.isdisjoint(context.scope.mentioned):
            for part in value.factors if isinstance(value, Mul) else (value,):
                if (
                    isinstance(part, Symbol)
                    and not part.integer
                    and (ONE in arrays[0] or is_capital(part.name) or len(letter(part.name)) == 1)
                ):
                    raise missing_shape("an array stands beside an undeclared symbol: declare its shape", part.name)


def need_declared(context: Context, operation: str, *values: Term) -> None:
    """Refuse a matrix operation on what is a scalar only by default."""
    if all(value.shape.is_scalar for value in values):
        symbols = [context.found.symbols.get(name) for value in values for name in sorted(value.free)]
        names = [s.name for s in symbols if s and not s.integer]
        if names and not any(name in context.scope.sets or name in context.scope.laws for name in names):
            space = r"\mathbb{R}^{n \times d}" if is_capital(names[0]) else r"\mathbb{R}^n"
            raise missing_shape(f"{operation} is applied to undeclared symbols: declare each shape", names[0], space)
