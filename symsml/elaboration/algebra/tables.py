"""Matrices written out, and definitions by cases."""

from collections.abc import Sequence

from symsml.elaboration.context import GUESS, Context, Hint, Unfitted, is_zero
from symsml.errors import Undecided
from symsml.syntax.tree import Syntax, Table, Words
from symsml.terms import ONE, TRUE, ZERO, Blocks, Cases, Det, Term, size
from symsml.terms.build import add, subtract

_OTHERWISE = ("otherwise", "else", "ow", "elsewhere")


def table_term(context: Context, node: Table, hint: Hint) -> Term:
    if node.kind == "matrix":
        return blocks(context, node.rows, hint)
    if node.kind == "determinant":
        return Det(blocks(context, node.rows, GUESS))
    conditions = []
    for _, condition in node.rows:
        if isinstance(condition, Words) and condition.text not in _OTHERWISE:
            raise context.error("expected a condition or 'otherwise'", condition)
        conditions.append(TRUE if isinstance(condition, Words) else context.statement(condition))
    values = context.alike([value for value, _ in node.rows], hint)
    return Cases(tuple(zip(conditions, values, strict=True)))


def blocks(context: Context, rows: Sequence[Sequence[Syntax]], hint: Hint) -> Term:
    """Each 0 and I takes its height from its row and its width from its column."""
    if any(not cell.names.isdisjoint((r"\dots", r"\vdots", r"\ddots")) for cells in rows for cell in cells):
        raise Undecided("a matrix written with dots is not supported")
    nodes = {(i, j): node for i, cells in enumerate(rows) for j, node in enumerate(cells)}
    cells = {place: term for place, node in nodes.items() if not is_zero(node) and (term := context.attempt(node))}
    if all(is_zero(node) or (place in cells and cells[place].shape.is_scalar) for place, node in nodes.items()):
        cells = dict.fromkeys(nodes, ZERO) | cells
    while len(cells) < len(nodes):
        heights = _extents({i: cell.shape.rows for (i, _), cell in cells.items()}, len(rows), hint.rows)
        widths = _extents({j: cell.shape.columns for (_, j), cell in cells.items()}, len(rows[0]), hint.columns)
        missing = [(place, Hint(heights.get(place[0]), widths.get(place[1]))) for place in nodes if place not in cells]
        found = {
            place: term
            for place, fit in missing
            if (not is_zero(nodes[place]) or (fit.rows and fit.columns))
            and (term := context.attempt(nodes[place], fit))
        }
        if not found:
            if not hint.guess:
                raise Unfitted("nothing fixes the size of a block: write I_n or \\mathbf{0}_{m \\times n}")
            context.found.doubts.append("nothing fixes the size of a block: write I_n or \\mathbf{0}_{m \\times n}")
            place, fit = min(missing, key=lambda pair: is_zero(nodes[pair[0]]))
            fit = Hint(fit.rows or ONE, fit.columns or ONE) if is_zero(nodes[place]) else fit._replace(guess=True)
            found = {place: context.term(nodes[place], fit)}
        cells |= found
    return Blocks(tuple(tuple(cells[i, j] for j in range(len(row))) for i, row in enumerate(rows)))


def _extents(known: dict[int, Term], count: int, total: Term | None) -> dict[int, Term]:
    """The heights or widths, with the last unknown one taken from the total."""
    missing = [place for place in range(count) if place not in known]
    if total is None or len(missing) != 1:
        return known
    return known | {missing[0]: size(subtract(total, add(*known.values())))}
