"""Matrix notation written out as sums over entries."""

from collections.abc import Iterator

from symsml.deriving.forms.arithmetic import chain, links_of, plus, raised, scalar_and_array, summed, terms_of, times
from symsml.deriving.forms.parts import fresh_index
from symsml.deriving.forms.products import SQUARED_NORMS, has_form
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move
from symsml.terms import ONE, Add, Entry, MatMul, Term, Trace, Transpose

WRITE_OUT, WRITE_UP = "write it out in entries", "write it in matrices"


def _cell(array: Term, row: Term, column: Term, taken: frozenset[str]) -> Term:
    scalar, array = scalar_and_array(array)
    match array:
        case Transpose(matrix):
            value = _cell(matrix, column, row, taken)
        case Add():
            value = plus(*[_cell(part, row, column, taken) for part in terms_of(array)])
        case MatMul():
            value = _through(links_of(array), row, column, taken)
        case _:
            value = ONE if array == ONE else Entry(array, row, column)
    return times(scalar, value)


def _through(links: tuple[Term, ...], row: Term, column: Term, taken: frozenset[str]) -> Term:
    """An entry of a product is a sum over the index between its first factor and the rest."""
    first, rest = links[0], chain(*links[1:])
    if first.shape.columns == ONE:
        return times(_cell(first, row, ONE, taken), _cell(rest, ONE, column, taken))
    index = fresh_index(taken, "i")
    taken |= {index.name}
    return summed(
        index, ONE, first.shape.columns, times(_cell(first, row, index, taken), _cell(rest, index, column, taken))
    )


def written_out(term: Term, facts: Facts) -> Iterator[Move]:
    row = fresh_index(term.free, "i")
    column = fresh_index(term.free | {row.name})
    if isinstance(term, Trace):
        cell = _cell(term.matrix, row, row, term.free | {row.name})
        yield Move(summed(row, ONE, term.matrix.shape.rows, cell), WRITE_OUT)
    elif isinstance(term, MatMul) and term.shape.is_scalar:
        yield Move(_through(term.factors, ONE, ONE, term.free), WRITE_OUT)
    elif isinstance(term, Entry) and isinstance(term.array, MatMul | Transpose | Add):
        yield Move(_cell(term.array, term.row, term.column, term.free), WRITE_OUT)
    elif has_form(term, *SQUARED_NORMS) and (array := term.arguments[0]).shape.rows != ONE:
        square = raised(
            _cell(array, row, ONE if array.shape.is_column else column, term.free | {row.name, column.name}), 2
        )
        square = square if array.shape.is_column else summed(column, ONE, array.shape.columns, square)
        yield Move(summed(row, ONE, array.shape.rows, square), WRITE_OUT)
