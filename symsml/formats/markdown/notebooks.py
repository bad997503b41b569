"""Jupyter notebooks of formats 3 and 4: their Markdown cells, and other cells that are LaTeX or Markdown."""

import re
from collections.abc import Iterator

from symsml.formats.elements import Element
from symsml.formats.macros import Macros
from symsml.formats.markdown.reading import Document
from symsml.formats.markdown.sites import Site
from symsml.formats.sources import MARK_TOKENS, DocumentError, Source

_MAGIC = re.compile(r"\s*%%(latex|markdown)\b.*")
_RAW_FORMATS = {"text/latex": "latex", "text/markdown": "markdown"}


def read_notebook(source: Source, macros: Macros, site: Site | None = None) -> list[Element]:
    document = Document(macros, site)
    for number, cell in enumerate(_cells(source.text), 1):
        text = _text(cell, number)
        magic = _MAGIC.match(text) if cell.get("cell_type") == "code" else None
        if language := magic[1] if magic else _language(cell, text):
            macros.allowance.spend(MARK_TOKENS)
            start = magic.end() if magic else 0
            document.read(Source(source.path, text, number), start=start, is_latex=language == "latex")
    return document.writer.finish()


def _language(cell: dict[str, object], text: str) -> str | None:
    match cell:
        case {"cell_type": "markdown" | "heading" | "html"}:
            return "markdown"
        case {"cell_type": "raw", "metadata": {"format": str(name)} | {"raw_mimetype": str(name)}}:
            return _RAW_FORMATS.get(name)
        case {"cell_type": "raw"} if text.startswith("---\n"):  # Quarto's front matter
            return "markdown"
    return None


def _text(cell: dict[str, object], number: int) -> str:
    """The cell's text, as nbformat has it once it has brought the notebook up to format 4."""
    lines = cell.get("source", cell.get("input"))
    if not isinstance(lines, str | list) or not all(isinstance(line, str) for line in lines):
        raise DocumentError(f"not a notebook: cell {number} has no text under 'source'")
    text = re.sub(r"\r\n?", "\n", "".join(lines))
    if cell.get("cell_type") == "heading":
        level = cell.get("level")
        return "#" * (level if isinstance(level, int) and 1 <= level <= 6 else 1) + " " + " ".join(text.splitlines())
    return text


def _cells(text: str) -> Iterator[dict[str, object]]:
    import json  # Most runs have no notebook.

    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DocumentError(f"not a notebook: its JSON can't be read ({error})") from error
    is_old = isinstance(notebook, dict) and isinstance(notebook.get("worksheets"), list)
    for sheet in notebook["worksheets"] if is_old else [notebook]:
        cells = sheet.get("cells") if isinstance(sheet, dict) else None
        if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
            raise DocumentError("not a notebook: it has no list of 'cells'")
        yield from map(_with_line_ends, cells) if is_old else cells


def _with_line_ends(cell: dict[str, object]) -> dict[str, object]:
    """Early writers of format 3 left out the ends of lines, which the first line shows."""
    match cell.get("source", cell.get("input")):
        case [str(first), *rest] if not first.endswith(("\n", "\r")) and all(isinstance(line, str) for line in rest):
            return cell | {"source": "\n".join([first, *map(str, rest)])}
    return cell
