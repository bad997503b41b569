"""The text of a file or notebook cell, and places in it."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

MAX_FILE_BYTES = 20_000_000


class DocumentError(Exception):
    """A whole file can't be checked; the message says why."""


@dataclass(frozen=True, eq=False)
class Source:
    path: str
    text: str
    cell: int | None = None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


def read_stream(stream: BinaryIO) -> str:
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise DocumentError(f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    if b"\0" in data:
        raise DocumentError("not UTF-8 text: it is a binary file, or was saved as UTF-16")
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_stream(stream)
    except OSError as error:
        raise DocumentError(error.strerror) from error
