"""The rows x_i and the columns of a matrix X, where a given names them."""

from symsml.elaboration.context import Context, Hint
from symsml.elaboration.named_values import subscripted
from symsml.elaboration.symbols import missing_shape
from symsml.errors import Ambiguous, Code
from symsml.names.choices import Doubt
from symsml.names.references import spelled
from symsml.names.table import Definition
from symsml.syntax import building as build
from symsml.syntax.tree import Command
from symsml.terms import ONE, Term
from symsml.terms.build import transpose

_UPRIGHT = Doubt(
    "row-as-column",
    "usual",
    ("a named row is a column vector", "it is a row vector"),
    r"write x_i^\top \text{ is the i-th row of } X, or declare its shape",
)


def slice_term(context: Context, node: Command, hint: Hint) -> Term:
    """The arguments are the matrix, the index, and a third if the name was written with a transpose."""
    written, index, *transposed = node.arguments
    matrix, every = context.value(written), build.name(":")
    if ONE in matrix.shape:
        raise missing_shape(
            "only a matrix has rows and columns: declare it", spelled(written), r"\mathbb{R}^{n \times d}"
        )
    is_row = node.name == "row of"
    column = subscripted(context, transpose(matrix) if is_row else matrix, (every, index))
    if hint.rows is not None:
        lies = hint.rows == ONE
    else:
        lies = not is_row if transposed else is_row and bool(context.choices.choose(_UPRIGHT))
    return transpose(column) if lies else column


def refuse_split_matrix(context: Context, definition: Definition | None, value: Term) -> None:
    """Refuse a derivative by a named row that would hold the matrix itself fixed."""
    body = definition.body if definition else None
    if not (isinstance(body, Command) and body.name in ("row of", "column of")):
        return
    if not context.value(body.arguments[0]).free.isdisjoint(value.free - context.scope.integers):
        problem = "the differentiated term has the whole matrix: write it in its rows or columns alone"
        raise Ambiguous(problem, Code.UNSTATED_DEPENDENCE)
