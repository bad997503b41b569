"""A page as a LaTeX fragment. It needs amsmath, amssymb, array, booktabs, float, graphicx and longtable."""

import re
from collections.abc import Sequence

from symsml import Derivation
from symsml.deriving.breaking import text_width, width
from symsml.deriving.display import LINE, Row, escaped, note, note_width, visible
from symsml.topics.pages.characters import portable
from symsml.topics.pages.layout import Format, blocks, columns, is_numeric, verdicts
from symsml.topics.sections import Cell, Formula, Table, pieces

_COLUMN_GAP, _ROWS_KEPT_TOGETHER = 1.2, 15


def _piece(cell: Cell) -> str:
    # Empty groups keep TeX from joining signs such as -- and ?` into one.
    words = f"${cell.latex}$" if isinstance(cell, Formula) else re.sub(r"([-`',!?])(?=\1|`)", r"\1{}", escaped(cell))
    return portable(words)


def _prose(prose: str) -> str:
    return "".join(map(_piece, pieces(prose)))


def _row(row: Row) -> str:
    """amsmath sets a tag at the margin, and below its row if the row leaves no room."""
    text, reason = f"{row.left} &{row.right}".strip(), note(row.step)
    if note_width(reason) > LINE * 0.75:
        reason = rf"\parbox[t]{{0.7\linewidth}}{{\raggedleft {reason}}}"
    return portable(rf"{text} \tag*{{\small {reason}}}" if reason else text)


def _display(rows: Sequence[Row]) -> str:
    # A step is not parted from its first row by the end of a page.
    ends = [" \\\\\n" if row.step else " \\\\*\n" for row in rows[:-1]] + ["\n"]
    return "\\begin{align*}\n" + "".join(_row(row) + end for row, end in zip(rows, ends, strict=True)) + "\\end{align*}"


def _derivation(derivation: Derivation, stated: Sequence[str]) -> str:
    comments = [f"% symsml: given {visible(given)}" for given in derivation.given if given not in stated]
    body = [_prose(block) if isinstance(block, str) else _display(block) for block in blocks(derivation, stated)]
    closing = rf"\nopagebreak\hspace*{{\fill}}\mbox{{\footnotesize\itshape {verdicts(derivation)}}}"
    return "\n".join([*comments, *body, closing])


def _column_types(table: Table) -> str:
    """If the table is too wide, its widest columns share the room that the others leave, and wrap."""
    every = columns(table)
    widths = [max(width(c.latex) if isinstance(c, Formula) else text_width(c) for c in column) for column in every]
    room = LINE + 3 - _COLUMN_GAP * (len(widths) - 1)
    narrowest_first = sorted(widths)
    most = max((room - sum(narrowest_first[:kept])) / (len(widths) - kept) for kept in range(len(widths)))
    wrapping = rf">{{\raggedright\arraybackslash}}p{{{max(most, 3):.1f}em}}"
    usual = ["r" if is_numeric(column) else "l" for column in every]
    return "".join(wrapping if wide > most else kind for wide, kind in zip(widths, usual, strict=True))


def _cell(cell: Cell) -> str:
    """The braces keep a first `[` or `*` from the row break before it, and the strut makes room for a fraction."""
    if isinstance(cell, Formula) and r"\frac" in cell.latex:
        cell = Formula(rf"\displaystyle \vphantom{{\Bigg|}} {cell.latex}")
    return f"{{{_piece(cell)}}}"


def _table(table: Table) -> str:
    head, *body = [" & ".join(map(_cell, row)) for row in (table.header, *table.rows)]
    caption, types = rf"\caption{{{_prose(table.caption)}}}", f"{{@{{}}{_column_types(table)}@{{}}}}"
    top, rows = rf"\toprule {head} \\ \midrule", [row + r" \\" for row in body]
    if len(rows) <= _ROWS_KEPT_TOGETHER:
        grid = [r"\begin{tabular}" + types, top, *rows, r"\bottomrule", r"\end{tabular}"]
        return "\n".join([r"\begin{table}[H]", r"\centering", caption, *grid, r"\end{table}"])
    ends = [caption + r" \\", top + r" \endfirsthead", top + r" \endhead", r"\bottomrule \endlastfoot"]
    return "\n".join([r"\begin{longtable}" + types, *ends, *rows, r"\end{longtable}"])


def _figure(caption: str, path: str) -> str:
    """All plots have one scale, so that their letters have one size, unless that is too wide."""
    lines = [
        rf"\sbox0{{\includegraphics[scale=0.7]{{{path}}}}}",
        r"\resizebox{\ifdim\wd0>\linewidth\linewidth\else\wd0\fi}{!}{\usebox0}",
        rf"\caption{{{_prose(caption)}}}",
    ]
    return "\n".join([r"\begin{figure}[H]", r"\centering", *lines, r"\end{figure}"])


FORMAT = Format(
    lambda title: rf"\section{{{_prose(title)}}}",
    lambda title: rf"\subsection{{{_prose(title)}}}",
    _prose,
    _derivation,
    _table,
    _figure,
)
