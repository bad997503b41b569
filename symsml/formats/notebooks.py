"""Jupyter notebooks: their Markdown cells, and code cells that are LaTeX or Markdown by a cell magic."""

import re

from symsml.formats.elements import Element
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import DocumentError, Source


def read_notebook(source: Source, macros: Macros) -> list[Element]:
    elements: list[Element] = []
    for number, cell in enumerate(_cells(source.text), 1):
        lines = cell.get("source") if isinstance(cell, dict) else None
        if not isinstance(lines, str | list) or not all(isinstance(line, str) for line in lines):
            raise DocumentError(f"not a notebook: cell {number} has no text under 'source'")
        text = "".join(lines).replace("\r\n", "\n")
        if cell.get("cell_type") == "markdown" or re.match(r"%%(latex|markdown)\b", text):
            elements += read_markdown(Source(source.path, text, number), macros)
    return elements


def _cells(text: str) -> list[dict[str, object]]:
    import json  # Most runs have no notebook.

    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DocumentError(f"not a notebook: its JSON can't be read ({error})") from error
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise DocumentError("not a notebook of format 4: it has no list of 'cells'")
    return cells
