"""A page as text for a terminal."""

import unicodedata
from textwrap import fill

from symsml.deriving.display import visible
from symsml.deriving.plain import plain
from symsml.topics.pages.layout import Format, columns, is_numeric
from symsml.topics.sections import Cell, Formula, Table, pieces

_WIDTH = 100


def _cell(cell: Cell) -> str:
    return visible(plain(cell.latex) if isinstance(cell, Formula) else cell)


def _line(prose: str) -> str:
    return "".join(map(_cell, pieces(prose)))


def _prose(prose: str) -> str:
    return fill(_line(prose), _WIDTH, break_on_hyphens=False)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _underlined(prose: str, mark: str) -> str:
    return f"{_line(prose)}\n{mark * _width(_line(prose))}"


def _table(table: Table) -> str:
    padded = []
    for column in columns(table):
        head, *body = texts = [_cell(cell) for cell in column]
        room, is_right = max(map(_width, texts)), is_numeric(column)
        gaps = [(text, " " * (room - _width(text))) for text in (head, "-" * room, *body)]
        padded.append([gap + text if is_right else text + gap for text, gap in gaps])
    return "\n".join(
        [_prose(table.caption), "", *[("  " + "  ".join(row)).rstrip() for row in zip(*padded, strict=True)]]
    )


FORMAT = Format(
    lambda title: _underlined(title, "="),
    lambda title: _underlined(title, "-"),
    _prose,
    lambda derivation, _: str(derivation),
    _table,
    lambda caption, path: _prose(f"{caption} ({path})"),
)
