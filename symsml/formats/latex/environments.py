"""The environments that are open in the text, and the blocks, items and paragraphs that they make."""

import re
from dataclasses import dataclass

from symsml.formats.elements import EXERCISE, ITEM, BlockEdge, BlockKind, Boundary
from symsml.formats.latex.blocks import ALGORITHM
from symsml.formats.latex.output import Output

_NUMBERED_LIST = re.compile(r"(\w{0,20}enum\w*|(sub)*parts|questions|etaremune)\*?")
_LIST = re.compile(r"(\w{0,20}item\w*|description|list|trivlist)\*?")
_SET_OFF = re.compile(r"\w*(figure|table|tabular\w?|frame|abstract|block|bibliography)\*?")
_SEARCHED = 20  # how many environments a closer or an item looks through


@dataclass
class _Open:
    """`depth` counts the lists that are open, and `numbered` tells of the innermost."""

    name: str
    depth: int = 0
    numbered: bool = False
    in_algorithm: bool = False
    block: BlockKind | None = None


class Environments:
    def __init__(self, output: Output) -> None:
        self.output = output
        self._open = [_Open("")]
        # A block that was opened for its environment's name, and where its elements lie in the output.
        self._guessed: tuple[_Open, int, int] | None = None

    @property
    def innermost(self) -> _Open:
        return self._open[-1]

    def is_open(self, name: str) -> bool:
        return bool(name) and any(each.name == name for each in self._open[-_SEARCHED:])

    def enter(self, name: str) -> None:
        outer = self.innermost
        numbered = bool(_NUMBERED_LIST.fullmatch(name))
        is_list = numbered or bool(_LIST.fullmatch(name))
        in_algorithm = outer.in_algorithm or bool(ALGORITHM.fullmatch(name))
        self._open.append(_Open(name, outer.depth + is_list, numbered if is_list else outer.numbered, in_algorithm))
        if _SET_OFF.fullmatch(name):
            self.output.end_paragraph()
        if in_algorithm and not outer.in_algorithm:
            self.open_block(BlockKind.DEFINITION)

    def leave(self, name: str) -> None:
        """End this environment, and any that were left open inside it."""
        if self.is_open(name):
            while self._leave_innermost() != name:
                pass

    def leave_all(self) -> None:
        while len(self._open) > 1:
            self._leave_innermost()

    def _leave_innermost(self) -> str:
        ended = self._open.pop()
        if ended.block or ended.depth > self.innermost.depth or _SET_OFF.fullmatch(ended.name):
            self.output.end_paragraph()
        if ended.block:
            self.output.emit(BlockEdge(ended.block, opens=False))
        return ended.name

    def open_block(self, kind: BlockKind, *, guessed: bool = False) -> None:
        """Make a block of the innermost environment. A `guessed` one gives way to a block that opens right inside."""
        output, current = self.output, self.innermost
        if self._guessed:
            outer, start, end = self._guessed
            if outer.block and len(output.elements) == end and not "".join(output.words).strip():
                del output.elements[start:]
                outer.block = None
        self._guessed = None
        if current.block or not current.name:
            return
        current.block = kind
        output.end_paragraph()
        output.emit()
        start = len(output.elements)
        if kind in (BlockKind.THEOREM, BlockKind.EXAMPLE):
            output.emit(Boundary(EXERCISE))
        output.emit(BlockEdge(kind, opens=True))
        if guessed:
            self._guessed = current, start, len(output.elements)

    def start_item(self) -> None:
        self.output.end_paragraph()
        if self.innermost.numbered:
            self.output.emit(Boundary(ITEM + self.innermost.depth))
