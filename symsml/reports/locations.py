"""Places as a code host names them: paths from the working folder, and the lines of a notebook's own JSON."""

import json
import json.decoder
import json.scanner
import os
from bisect import bisect_left
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple


class Region(NamedTuple):
    """Lines and columns count from 1, and the last column is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


def from_working_folder(name: str) -> Path:
    """The path relative to the working folder if it lies inside that, and otherwise absolute."""
    path, here = Path(os.path.abspath(name)), Path.cwd()
    # The working folder has its links resolved, and a path that was typed through one does not.
    inside = (each for each in (path, path.parent.resolve() / path.name) if each.is_relative_to(here))
    return next((each.relative_to(here) for each in inside), path)


class _String(str):
    """A JSON string that knows the offsets of its quotation marks."""

    start: int
    end: int


def _located_string(text: str, start: int, strict: bool) -> tuple[_String, int]:
    value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
    string = _String(value)
    string.start, string.end = start - 1, end
    return string, end


class NotebookLayout:
    """Where the lines of a notebook's cells stand in its file. `text` is a notebook of format 3 or 4."""

    def __init__(self, text: str) -> None:
        decoder: Any = json.JSONDecoder()
        decoder.parse_string = _located_string
        decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
        notebook = decoder.decode(text)
        self._text = text
        self._cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]

    def region(self, cell: int, first: int, last: int) -> Region:
        """The JSON strings that hold the lines from `first` to `last` of a cell."""
        source = self._cells[cell - 1].get("source") or self._cells[cell - 1]["input"]
        strings = [source] if isinstance(source, _String) else source
        lines_ended = list(accumulate(string.count("\n") for string in strings[:-1]))
        opening, closing = (strings[bisect_left(lines_ended, line)] for line in (first, last))
        return Region(*self._place(opening.start), *self._place(closing.end))

    def _place(self, offset: int) -> tuple[int, int]:
        return self._text.count("\n", 0, offset) + 1, offset - self._text.rfind("\n", 0, offset)
