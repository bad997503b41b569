"""The text of a file or notebook cell, places in it, and how much of it one document may have."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

MAX_CHARACTERS = 20_000_000
MAX_TOKENS = 5_000_000
# So a short file can't stand for a long one.
FREE_TOKENS, TOKENS_PER_CHARACTER = 200_000, 20
# Beside its own tokens, a formula counts as this many; and so does a command or other mark in the text around it.
FORMULA_TOKENS, MARK_TOKENS = 30, 10


class DocumentError(Exception):
    """A whole file can't be checked; the message says why."""


class TooLarge(DocumentError):
    """A document has passed a limit, whichever of its files was being read."""


class Allowance:
    """What one document has used, with its includes and macros. It bounds the time and memory of reading."""

    def __init__(self) -> None:
        self.characters = self.tokens = 0
        self.most_tokens = FREE_TOKENS

    def admit(self, text: str) -> None:
        self.characters += len(text)
        self.most_tokens = min(MAX_TOKENS, FREE_TOKENS + TOKENS_PER_CHARACTER * self.characters)
        if self.characters > MAX_CHARACTERS:
            raise TooLarge(f"with its includes, it is longer than the limit of {MAX_CHARACTERS:,} characters")
        self.spend(text.count("\n"))

    def spend(self, tokens: int) -> None:
        self.tokens += tokens
        if self.tokens > self.most_tokens:
            raise TooLarge(f"it has more than its limit of {self.most_tokens:,} tokens, counting those from macros")


@dataclass(frozen=True, eq=False)
class Source:
    """`is_loose_latex` marks LaTeX that is in no file, so that no suffix says what it is."""

    path: str
    text: str
    cell: int | None = None
    is_loose_latex: bool = False

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        return array("L", map(re.Match.start, re.finditer("(?m)^", self.text)))

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


Opener = Callable[[str], str | None]
_opener: ContextVar[Opener] = ContextVar("opener", default=lambda _: None)


@contextmanager
def opening_through(opener: Opener) -> Iterator[None]:
    """Tell `opener` of each file that this thread reads. If it gives a text, such as an unsaved one, that is read."""
    earlier = _opener.set(opener)
    try:
        yield
    finally:
        _opener.reset(earlier)


def as_if_saved(text: str) -> str:
    """The text as `read_file` would give it."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_file(file: Path | int) -> str:
    """The text at a path, or at an open file descriptor."""
    if isinstance(file, Path) and (unsaved := _opener.get()(str(file))) is not None:
        return unsaved
    try:
        with open(file, encoding="utf-8-sig", errors="replace", closefd=isinstance(file, Path)) as stream:
            text = stream.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise DocumentError(error.strerror) from error
    if len(text) > MAX_CHARACTERS:
        raise DocumentError(f"longer than the limit of {MAX_CHARACTERS:,} characters")
    if "\0" in text:
        raise DocumentError("not a text file in UTF-8: it holds a NUL character")
    return text


def is_searched(folder: str) -> bool:
    """Whether a folder of this name may hold the author's own files, being neither hidden nor made by a tool."""
    return folder[0] != "." and folder not in ("node_modules", "_build", "_site", "site-packages", "__pycache__")
