"""A page as Markdown, with the comments that let `symsml check` prove it again."""

import re
from collections.abc import Sequence

from symsml import Derivation
from symsml.deriving.display import aligned, visible
from symsml.topics.pages import text
from symsml.topics.pages.layout import Format, blocks, columns, is_numeric, verdicts
from symsml.topics.sections import Cell, Formula, Table, pieces

# After a backslash, a bracket would open mathematics.
_ENTITIES = {"\\": "&#92;", "[": "&#91;", "<": "&lt;", "&": "&amp;"}
_BLOCK_MARK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+>]))")


def _escaped(words: str) -> str:
    return re.sub(r"[\\\[<&`*_|$~#]", lambda found: _ENTITIES.get(found[0], "\\" + found[0]), visible(words))


def _piece(cell: Cell) -> str:
    return f"${cell.latex.strip()}$" if isinstance(cell, Formula) else _escaped(cell)


def _line(prose: str) -> str:
    return "".join(map(_piece, pieces(prose))).strip()


def _prose(prose: str) -> str:
    return _BLOCK_MARK.sub(r"\1\\", _line(prose))


def _derivation(derivation: Derivation, stated: Sequence[str]) -> str:
    comments = "\n".join(
        f"<!-- symsml: given {visible(given)} -->" for given in derivation.given if given not in stated
    )
    body = [
        _prose(block) if isinstance(block, str) else f"$$\n{aligned(block)}\n$$" for block in blocks(derivation, stated)
    ]
    return "\n\n".join(filter(None, [comments, *body, f"*{verdicts(derivation)}*"]))


def _cell(cell: Cell) -> str:
    """A bar would end the cell, even in a formula."""
    if isinstance(cell, Formula):
        cell = Formula(cell.latex.replace(r"\|", r"\Vert ").replace("|", r"\vert "))
    return _piece(cell)


def _table(table: Table) -> str:
    rule = ["--:" if is_numeric(column) else "---" for column in columns(table)]
    head, *body = [[_cell(cell) for cell in row] for row in (table.header, *table.rows)]
    return "\n".join([_prose(table.caption), "", *[f"| {' | '.join(row)} |" for row in (head, rule, *body)]])


def _figure(caption: str, path: str) -> str:
    description = _escaped(text.FORMAT.prose(caption)).replace("]", "&#93;")
    return f"![{description}]({path})\n\n{_prose(caption)}"


FORMAT = Format(
    lambda title: f"# {_line(title)}", lambda title: f"## {_line(title)}", _prose, _derivation, _table, _figure
)
