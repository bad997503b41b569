"""The top level of a formula as items in rows and columns."""

from itertools import pairwise
from typing import NamedTuple

from symsml.formats.tokens import SPACES, TEXT_COMMANDS, Tokens, argument_at, render, skip_spaces, text_at, words
from symsml.syntax.markup import COLUMN, GAP, LABEL, RELATIONS, ROW, is_relation, nesting

OPERATORS = words(r"+ - − * / \cdot · ⋅ \times × \div \ast \pm \mp \otimes \oplus \odot \circ \cup \cap \setminus")
BREAKS = (ROW, COLUMN, GAP)
MOST_BLOCKS = 10


class Item(NamedTuple):
    """One token at the top level of a formula, or a whole bracket, environment or `\\text`.

    The `text` of a relation that the vocabulary lacks is `\\sim`, which ends a side and makes no step.
    """

    text: str
    tokens: Tokens


def without_wrapper(tokens: Tokens) -> Tokens:
    """Rows of equations are also set in an array or a system's brace that fills the whole formula."""
    solid = [
        i for i, token in enumerate(tokens) if token.text not in (*SPACES, ".", ",", LABEL, "\\left\\{", "\\right.")
    ]
    first = text_at(tokens, solid[0]) if solid else ""
    if first not in ("\\begin{array}", "\\begin{cases}") or sum(token.text == first for token in tokens) > 1:
        return tokens
    if tokens[solid[-1]].text != first.replace("begin", "end"):
        return tokens
    start = argument_at(tokens, solid[0] + 1)[1] if first == "\\begin{array}" else solid[0] + 1
    return (*(token for token in tokens[: solid[0]] if token.text == LABEL), *tokens[start : solid[-1]])


def items(tokens: Tokens) -> list[Item]:
    found: list[Item] = []
    index = 0
    while index < len(tokens):
        text, end = tokens[index].text, index + 1
        if text in TEXT_COMMANDS:
            text, end = "\\text", argument_at(tokens, end)[1]
        elif text not in RELATIONS and is_relation(text):
            text = "\\sim"
        elif text in ("^", "_"):
            end = (
                _bracket_end(tokens, after) if text_at(tokens, after := skip_spaces(tokens, end)) == "{" else after + 1
            )
        elif nesting(text) > 0:
            end = _bracket_end(tokens, index)
            inner = [token for token in tokens[index + 1 : min(end - 1, index + 5)] if token.text not in SPACES]
            if text == "{" and end - index < 6 and len(inner) == 1 and inner[0].text in RELATIONS:
                found.append(Item(inner[0].text, (inner[0],)))
                index = end
                continue
            text = "{}" if text == "{" and not inner else text
        if text in SPACES and found:
            found[-1] = found[-1]._replace(tokens=(*found[-1].tokens, tokens[index]))
        elif text not in (*SPACES, "{}") or text_at(tokens, end) in ("^", "_"):
            found.append(Item(text, tokens[index:end]))
        index = end
    return found


def _bracket_end(tokens: Tokens, start: int) -> int:
    """The index after the bracket that opens here. If it is left open, the next aligned relation ends it."""
    depth = environments = aligned = 0
    has_rows = False
    for index in range(start, len(tokens)):
        text = tokens[index].text
        environments += text.startswith("\\begin{") - text.startswith("\\end{")
        if text in (ROW, COLUMN) and not environments:
            # A row may also be aligned on a relation within a bracket, as in `P(X &= x)`.
            opens_step = text_at(tokens, skip_spaces(tokens, index + 1)) in RELATIONS
            if (aligned and text == ROW) or (opens_step and (aligned or text == ROW or has_rows)):
                return aligned or index
            aligned = aligned or (index if opens_step else 0)
            has_rows = has_rows or text == ROW
        depth += nesting(text)
        if depth == 0:
            return index + 1
    return aligned or len(tokens)


def phrase(item: Item) -> str:
    return render(argument_at(item.tokens, 1)[0])


def blocks(row_items: list[Item], most: int = MOST_BLOCKS) -> list[list[Item]]:
    """Chains that are set side by side and go on over several rows, one after the other."""
    rows: list[list[Item]] = [[]]
    for item in row_items:
        rows[-1].append(item)
        if item.text == ROW:
            rows.append([])
    column = min(filter(None, map(_second_chain, rows)), default=0)
    if not column or most == 1 or not any(_resumes(row) for row in rows[1:]):
        return [row_items]
    left: list[Item] = []
    right: list[Item] = []
    for row in rows:
        marks = [index for index, item in enumerate(row) if item.text == COLUMN]
        end = marks[column - 1] if len(marks) >= column else len(row)
        left += row[:end] + [item for item in row[end:] if item.text == ROW]
        right += row[end + 1 :]
    return [left, *blocks(right, most - 1)]


def _cells(row: list[Item]) -> list[list[str]]:
    cells: list[list[str]] = [[]]
    for item in row:
        if item.text == COLUMN:
            cells.append([])
        elif item.text not in (ROW, GAP, LABEL):
            cells[-1].append(item.text)
    return cells


def _second_chain(row: list[Item]) -> int:
    """The column that holds the left side of a second aligned equation, as in `a &= b & c &= d`, or else 0."""
    cells = _cells(row)
    aligned = [column for column, cell in enumerate(cells) if cell[:1] and cell[0] in RELATIONS]
    for column in aligned[1:]:
        before = cells[column - 1]
        if column - aligned[0] > 1 + (len(cells[aligned[0]]) == 1) and before and "\\text" not in before:
            return column - 1 if cells[column][0] == "=" else 0
    return 0


def _resumes(row: list[Item]) -> bool:
    """Whether a cell goes on from the row above: it starts with a relation or an operator, after an empty cell."""
    return any(
        not before and cell and (cell[0] in RELATIONS or cell[0] in OPERATORS) for before, cell in pairwise(_cells(row))
    )
