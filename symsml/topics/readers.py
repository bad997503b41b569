"""Users' files: a CSV table of categories, and rows of numbers."""

import csv
import io
import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from symsml import DerivationError
from symsml.topics.inputs import NUMBER

File = str | os.PathLike[str]
_Record = tuple[int, list[str]]
_DELIMITERS = ",;\t|"


class Numbers(NamedTuple):
    """`counting_line` is the line of the first row if that reads 0, 1, 2 and so on, as pandas names columns."""

    rows: list[list[float]]
    counting_line: int | None


def read_table(path: File, target: str) -> list[dict[str, str]]:
    """The rows of a CSV file, as text. The header is the line that names `target`, and it shows the delimiter."""
    ((start, header), *records), column = _from_header(path, _tidy(target))
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise DerivationError(f"{path}, line {start}: two columns are called {repeated[0]!r}")
    if not records:
        raise DerivationError(f"{path} has no rows below its header")
    width = len(_trimmed(header))
    spellings: dict[tuple[str, str], tuple[int, str]] = {}
    for line, cells in records:
        where = f"{path}, line {line}"
        if len(cells) < width or any(cells[len(header) :]):
            raise DerivationError(f"{where}: the header has {width} cells, but this row has {len(cells)}")
        if cells[:width] == header[:width]:
            raise DerivationError(f"{where} repeats the header: remove it")
        for place, (name, cell) in enumerate(zip(header, cells, strict=False), 1):
            if cell and not name:
                raise DerivationError(f"{where}: {cell!r} is in column {place}, which has no name in the header")
            if name and not cell:
                raise DerivationError(f"{where}: the cell under {name!r} is empty; give it a value, such as 'unknown'")
            first, spelling = spellings.setdefault((name, cell.casefold()), (line, cell))
            if spelling != cell:
                raise DerivationError(
                    f"{where}: {cell!r} under {name!r} is {spelling!r} on line {first}; "
                    "spell them alike, or tell them apart by more than case"
                )
    names = [*header[:column], target, *header[column + 1 :]]
    return [{name: cell for name, cell in zip(names, cells, strict=False) if name} for _, cells in records]


def read_numbers(path: File) -> Numbers:
    """One row a line, with spaces between the numbers, or else a .csv file. A comment line starts with `# `."""
    text = re.sub(r"(?m)^#( .*)?$", "", _text(path)).replace("−", "-")
    if Path(path).suffix.lower() == ".csv":
        delimiter, between = next((mark for mark in ";\t" if mark in text), ","), "commas"
        records = [(line, _trimmed(cells)) for line, cells in _records(path, text, delimiter)]
    else:
        records, between = [(n, line.split()) for n, line in enumerate(text.split("\n"), 1) if line.strip()], "spaces"
    rows: list[list[float]] = []
    for line, words in records:
        if wrong := [word for word in words if not (NUMBER.fullmatch(word) and math.isfinite(float(word)))]:
            raise DerivationError(
                f"{path}, line {line}: {wrong[0][:40]!r} is not a finite number; "
                f"the file should hold only numbers such as -0.5, with {between} between them"
            )
        if rows and len(words) != len(rows[0]):
            raise DerivationError(
                f"{path}, line {line}: the first row has {len(rows[0])} numbers, but this row has {len(words)}"
            )
        rows.append([float(word) for word in words])
    if not rows:
        raise DerivationError(f"{path} holds no numbers")
    line, words = records[0]
    return Numbers(rows, line if words == [str(column) for column in range(len(words))] else None)


def _text(path: File) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DerivationError(f"can't read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DerivationError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def _tidy(cell: str) -> str:
    return " ".join(normalize("NFC", cell).split())


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max(place for place, cell in enumerate(cells, 1) if cell)]


def _from_header(path: File, target: str) -> tuple[list[_Record], int]:
    """The header and the rows below it, and the target's place. Lines of one cell above the header are a title."""
    text = _text(path)
    headers = {}
    for delimiter in _DELIMITERS:
        records = _records(path, text, delimiter, strict=False)
        if header := next((record for record in records if sum(map(bool, record[1])) > 1), None):
            headers[delimiter] = header
    for spelled in (str, str.casefold):
        for delimiter, (start, names) in headers.items():
            if places := [place for place, name in enumerate(names) if name and spelled(name) == spelled(target)]:
                return [record for record in _records(path, text, delimiter) if record[0] >= start], places[0]
    if not headers:
        raise DerivationError(f"{path} has no table: expected columns between commas, semicolons, tabs or bars")
    line, names = max(headers.values(), key=lambda record: len(record[1]))
    columns = ", ".join(repr(name) for name in names if name)
    raise DerivationError(f"{path} has no column {target!r}: its header, on line {line}, has {columns}")


def _records(path: File, text: str, delimiter: str, strict: bool = True) -> Iterator[_Record]:
    """Those that are not blank, each with its first line."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for record in reader:
            if any(cells := [_tidy(cell) for cell in record]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise DerivationError(f"{path}, line {line}: {error}; check the quotation marks") from None
