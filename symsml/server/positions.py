"""Between offsets in a text and the protocol's positions, whose columns count UTF-16 units unless agreed otherwise."""

import re
from bisect import bisect_right
from collections.abc import Callable

from lsprotocol.types import Position, Range


class Positions:
    """`units` gives the length of a string as the editor counts it. The text's lines end in a line feed alone."""

    def __init__(self, text: str, units: Callable[[str], int]) -> None:
        self.text, self._units = text, units
        self._starts = [match.start() for match in re.finditer("(?m)^", text)]

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        return Position(line, self._units(self.text[self._starts[line] : offset]))

    def range(self, start: int, end: int) -> Range:
        return Range(self.position(start), self.position(end))

    def line(self, number: int) -> tuple[int, int]:
        """The offsets of a line, from 0, without its line feed."""
        if number >= len(self._starts):
            return len(self.text), len(self.text)
        is_last = number == len(self._starts) - 1
        return self._starts[number], len(self.text) if is_last else self._starts[number + 1] - 1

    def offset(self, position: Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        offset, end = self.line(position.line)
        left = position.character
        while left > 0 and offset < end:
            left -= self._units(self.text[offset])
            offset += 1
        return offset
