"""One rule for each kind of atom. An atom is read in a frame whose axes it depends on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from symsml.algebra.entries import family_indices
from symsml.algebra.indicators import DELTA, STEP
from symsml.algebra.inverses import matrix_of
from symsml.algebra.poly import NEGATIVE, POSITIVE, Atom, Index, Poly
from symsml.algebra.readback.assembly import length
from symsml.algebra.readback.frames import Frame, NoMatrixForm
from symsml.algebra.ring import as_index
from symsml.errors import Undecided
from symsml.terms import (
    INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    Apply,
    At,
    Binding,
    Blocks,
    Call,
    Cases,
    Compare,
    Derivative,
    Det,
    Entry,
    Expectation,
    Fold,
    Integral,
    MatPow,
    Pow,
    Relation,
    Shape,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.abbreviations import covariance, delta, diag, indicator, variance, zeros
from symsml.terms.build import compare, negate, term, transpose

if TYPE_CHECKING:
    from symsml.algebra.readback.reader import Reader


def read_atom(reader: Reader, atom: Atom, frame: Frame) -> Term:
    rule = _RULES.get(atom.kind.name)
    if rule is None:
        raise Undecided(f"no rule writes a {atom.kind.name} as a term")
    return rule(reader, atom, frame)


def _placed(reader: Reader, array: Term, places: Sequence[Poly], frame: Frame, symmetric: bool = False) -> Term:
    """The entry of `array` at `places`, one for each dimension that is not 1, or the array that the axes make of it."""
    extents = [extent for extent in array.shape if extent != ONE]
    if not frame.axes:
        given = iter([reader.scalar(place, frame) for place in places])
        return Entry(array, *[ONE if n == ONE else next(given) for n in array.shape]) if places else array
    indices = [as_index(place) for place in places]
    if set(indices) != set(frame.axes) or list(map(reader.extent, indices)) != extents:
        raise NoMatrixForm
    if len(indices) == 1:
        return array if array.shape.is_column else transpose(array)
    if len(frame.axes) == 1:
        return diag(array)
    return array if symmetric or indices[0] == frame.row else transpose(array)


def _at(reader: Reader, array: Term, row: Poly, column: Poly, frame: Frame) -> Term:
    return _placed(reader, array, [p for p, n in zip((row, column), array.shape, strict=True) if n != ONE], frame)


def _value(reader: Reader, atom: Atom, frame: Frame) -> Term:
    name = dict(frame.names).get(atom.indices[0])
    if name is None:
        raise NoMatrixForm
    return name


def _entry(reader: Reader, atom: Atom, frame: Frame) -> Term:
    family, name = family_indices(atom), atom.head.data
    symbol = reader.member(reader.algebra.symbols[name], family, frame)
    return _placed(reader, symbol, atom.operands[len(family) :], frame, reader.algebra.is_symmetric(name, family))


def _folded(reader: Reader, atom: Atom, frame: Frame) -> Term:
    (named, bound), (*values, row, column) = atom.head.data, atom.operands
    members = {symbol: reader.scalar(value, frame) for symbol, value in zip(bound, values, strict=True)}
    return _at(reader, substitute(named, members), row, column, frame)


def _log(reader: Reader, atom: Atom, frame: Frame) -> Term:
    (inner,) = atom.operands
    if inner.is_surely(POSITIVE) or inner.is_surely(NEGATIVE):
        return Apply("log", reader.read(inner if inner.is_surely(POSITIVE) else -inner, frame))
    return Apply("log", _magnitude(reader, atom, frame))


def _magnitude(reader: Reader, atom: Atom, frame: Frame) -> Term:
    return Apply("abs", min(reader.read(atom.operands[0], frame), reader.read(-atom.operands[0], frame), key=length))


def _comparison(reader: Reader, gap: Poly, relation: Relation, frame: Frame) -> Compare:
    if relation in "=≠" and all(c < 0 for monomial, c in gap.terms.items() if monomial):
        gap = -gap
    lesser = Poly(gap.ring, {monomial: -c for monomial, c in gap.terms.items() if c < 0})
    return compare(reader.scalar(gap + lesser, frame), relation, reader.scalar(lesser, frame))


def _delta(reader: Reader, atom: Atom, frame: Frame) -> Term:
    equation = _comparison(reader, atom.operands[0], "=", frame)
    between_indices = all(isinstance(side, Symbol) and side.integer for side in (equation.left, equation.right))
    return delta(equation.left, equation.right) if between_indices else indicator(equation)


def _guard(reader: Reader, atom: Atom, frame: Frame) -> Term:
    truth, value = atom.operands
    holds, fails = truth.atom, (1 - truth).atom
    if holds is not None and holds.kind in (DELTA, STEP):
        test = _comparison(reader, holds.operands[0], "=" if holds.kind is DELTA else ">", frame)
    elif fails is not None and fails.kind in (DELTA, STEP):
        test = _comparison(reader, fails.operands[0], "≠" if fails.kind is DELTA else "≤", frame)
    else:
        test = compare(reader.scalar(truth, frame), "=", 1)
    return Cases(((test, reader.read(value, frame)), (TRUE, zeros(reader.shape(frame)))))


def _matrix(reader: Reader, poly: Poly, row: Index | None, column: Index | None, frame: Frame) -> Term:
    if frame.axes_in(poly):
        raise NoMatrixForm
    return reader.whole(poly, frame.over(row, column))


def _matrix_power(reader: Reader, atom: Atom, frame: Frame) -> Term:
    (matrix, r, c), (i, j, *count) = matrix_of(atom), atom.operands[3:]
    exponent = reader.scalar(count[0], frame) if count else MINUS_ONE
    ways = [(r, c, i, j), (c, r, j, i)]
    found = [_at(reader, MatPow(_matrix(reader, matrix, a, b, frame), exponent), p, q, frame) for a, b, p, q in ways]
    return min(found, key=lambda form: (round(length(form), 3), isinstance(form, MatPow)))


def _determinant(reader: Reader, atom: Atom, frame: Frame) -> Term:
    matrix, r, c = matrix_of(atom)
    return Det(min(_matrix(reader, matrix, r, c, frame), _matrix(reader, matrix, c, r, frame), key=length))


def _argument(reader: Reader, atom: Atom, operands: Sequence[Poly], frame: Frame, shape: Shape | None = None) -> Term:
    """An array that was lowered whole: one entry with its position, or all its entries."""
    axes = [as_index(place) for place in operands[1:]]
    if len(operands) == 3 and any(axis in atom.opened[1] for axis in axes):
        return _matrix(reader, operands[0], axes[0], axes[1], frame)
    cells = [reader.scalar(operand, frame) for operand in operands]
    width = 1 if shape is None else int(reader.algebra.scalar(shape.columns).constant) or 1
    rows = tuple(tuple(cells[start : start + width]) for start in range(0, len(cells), width))
    return cells[0] if len(cells) == 1 else Blocks(rows)


def _arguments(counts: Sequence[int], operands: Sequence[Poly]) -> list[Sequence[Poly]]:
    return [operands[sum(counts[:k]) : sum(counts[: k + 1])] for k in range(len(counts))]


def _call(reader: Reader, atom: Atom, frame: Frame) -> Term:
    if len(atom.head.data) == 1:
        return _at(reader, atom.head.data[0], atom.operands[0], atom.operands[1], frame)
    name, slots, counts = atom.head.data
    sources = [reader.written, *[item.statement for item in reader.algebra.assumptions]]
    model = next((n for source in sources for n in source.walk() if isinstance(n, Call) and n.name == name), None)
    if model is None:
        raise Undecided(f"the shape of {name} is not known")
    pairs = zip(_arguments(counts, atom.operands), model.arguments, strict=True)
    arguments = [_argument(reader, atom, operands, frame, like.shape) for operands, like in pairs]
    row, column, *places = atom.operands[sum(counts) :]
    bindings, inner = [], frame
    for slot in dict.fromkeys(slots):
        value = arguments[slot]
        if not isinstance(value, Symbol) or sum(value.name in other.free for other in arguments) > 1:
            arguments[slot] = variable = replace(reader.fresh(inner, "t"), declared=value.shape)
            inner = inner.naming(reader.algebra.index(reader.algebra.sort(None, None)), variable)
            bindings.append(Binding(variable, value))
    result: Term = replace(model, arguments=tuple(arguments))
    for slot, i, j in zip(slots, places[::2], places[1::2], strict=True):
        symbol: Any = arguments[slot]
        if not symbol.shape.is_scalar:
            result, row, column = _at(reader, result, row, column, frame.over()), i, j
        result = Derivative(result, symbol)
    return _at(reader, At(result, tuple(bindings)) if bindings else result, row, column, frame)


def _product(reader: Reader, atom: Atom, frame: Frame) -> Term:
    (body,), (index,) = atom.opened
    assert index.sort.lower is not None and index.sort.upper is not None
    return _binding(reader, "product", body, index, [index.sort.lower, index.sort.upper], frame)


def _fold(reader: Reader, atom: Atom, frame: Frame) -> Term:
    (body, _, *limits), (index,) = atom.opened
    return _binding(reader, atom.head.data[0], body, index, limits, frame)


def _binding(reader: Reader, operation: Any, body: Poly, index: Index, limits: list[Poly], frame: Frame) -> Term:
    name = reader.fresh(frame)
    lower, upper, *_ = *[reader.scalar(limit, frame) for limit in limits], INFINITY
    return Fold(operation, name, lower, upper, reader.scalar(body, frame.naming(index, name)))


def _integral(reader: Reader, atom: Atom, frame: Frame) -> Term:
    (body, _, *finite), (index,) = atom.opened
    name, limits = reader.fresh(frame, "t"), iter([reader.scalar(limit, frame) for limit in finite])
    lower, upper = ({1: INFINITY, -1: negate(INFINITY)}.get(end) or next(limits) for end in atom.head.data)
    return Integral(name, lower, upper, reader.read(body, frame.naming(index, name)))


def _conditional(reader: Reader, atom: Atom, frame: Frame) -> Term:
    body, *known = atom.operands
    given = tuple(_argument(reader, atom, operands, frame) for operands in _arguments(atom.head.data, known))
    return Expectation(reader.read(body, frame), given)


def _moment(reader: Reader, atom: Atom, frame: Frame) -> Term:
    return Expectation(reader.read(atom.operands[0], frame))


def _covariance(reader: Reader, atom: Atom, frame: Frame) -> Term:
    sides = sorted(atom.operands, key=lambda side: frame.row not in side.indices)
    axes = [frame.axes_in(side) for side in sides]
    if any(len(own) > 1 for own in axes):
        raise NoMatrixForm
    left, right = (reader.read(side, frame.over(*own)) for side, own in zip(sides, axes, strict=True))
    moment = variance(left) if left == right else covariance(left, right)
    return diag(moment) if axes[0] and axes[0] == axes[1] else moment


_RULES: dict[str, Callable[[Reader, Atom, Frame], Term]] = {
    "value": _value,
    "entry": _entry,
    "folded": _folded,
    "pi": lambda reader, atom, frame: PI,
    "prime": lambda reader, atom, frame: term(atom.head.data),
    "group": lambda reader, atom, frame: reader.read(atom.operands[0], frame),
    "abs": _magnitude,
    "log": _log,
    "pow": lambda reader, atom, frame: Pow(
        reader.read(atom.operands[0], frame), reader.scalar(atom.operands[1], frame)
    ),
    "function": lambda reader, atom, frame: Apply(atom.head.data[0], reader.read(atom.operands[0], frame)),
    "delta": _delta,
    "step": lambda reader, atom, frame: indicator(_comparison(reader, atom.operands[0], ">", frame)),
    "guard": _guard,
    "inverse": _matrix_power,
    "det": _determinant,
    "matrix power": _matrix_power,
    "call": _call,
    "product": _product,
    "fold": _fold,
    "integral": _integral,
    "moment": _moment,
    "conditional": _conditional,
    "covariance": _covariance,
}
