"""Collects a document's elements in order: joins its words into paragraphs, and pairs the edges of its blocks."""

from collections import Counter
from typing import NamedTuple

from symsml.formats.elements import BlockEdge, BlockKind, Boundary, Element, Formula, Label, Prose

_BREAK = "\n\n"


class _Block(NamedTuple):
    """`depth` counts the containers around its text. A `run_in` block has no markup that ends it."""

    kind: BlockKind
    depth: int
    run_in: bool


class Writer:
    """A container is any markup with two ends, known by a name such as `div` or `:::`. Some are theorem-like blocks."""

    def __init__(self) -> None:
        self.inside: Counter[str] = Counter()
        self._elements: list[Element] = []
        self._paragraphs: list[list[str]] = [[]]
        self._containers: list[str] = []
        self._blocks: list[_Block] = []
        self._hidden_from: int | None = None

    @property
    def at_start_of_block(self) -> bool:
        """Whether a block that markup sets off has just opened, and holds nothing but its label."""
        match [element for element in self._elements[-2:] if not isinstance(element, Label)][-1:]:
            case [BlockEdge(opens=True)]:
                return not any(map(any, self._paragraphs))
        return False

    def words(self, text: str) -> None:
        if self._hidden_from is None:
            self._paragraphs[-1].append(text)

    def end_paragraph(self) -> None:
        self._paragraphs.append([])

    def add(self, *elements: Element) -> None:
        for element in elements:
            if self._hidden_from is None or not isinstance(element, Formula | Boundary):
                self._write_prose(element)
                self._elements.append(element)

    def open(self, name: str, kind: BlockKind | None = None, label: str = "", *, hidden: bool = False) -> None:
        """Start a container. Nothing in a hidden one is typeset, though its macros count."""
        self.end_paragraph()
        if kind not in (None, BlockKind.REMARK):
            self.end_run_in()
        self._containers.append(name)
        self.inside[name] += 1
        if hidden and self._hidden_from is None:
            self._hidden_from = len(self._containers)
        if kind:
            self._start(kind, run_in=False)
        if kind and label:
            self.add(Label(label))

    def close(self, name: str) -> None:
        """End the innermost container of this name, if there is one, and all that was left open in it."""
        self.end_paragraph()
        still_open = self.inside[name] - 1
        while self.inside[name] > still_open >= 0:
            self.inside[self._containers.pop()] -= 1
        if self._hidden_from and self._hidden_from > len(self._containers):
            self._hidden_from = None
        while self._blocks and self._blocks[-1].depth > len(self._containers):
            self._end()

    def start_run_in(self, kind: BlockKind) -> None:
        """Start a block at words such as "Proof.", unless they only repeat what the markup around them says."""
        self.end_run_in()
        if not self._blocks or self._blocks[-1].kind != kind:
            self._start(kind, run_in=True)

    def end_run_in(self) -> None:
        if self._blocks and self._blocks[-1].run_in:
            self._end()

    def finish(self) -> list[Element]:
        while self._blocks:
            self._end()
        self._write_prose(None)
        return self._elements

    def _start(self, kind: BlockKind, *, run_in: bool) -> None:
        self._blocks.append(_Block(kind, len(self._containers), run_in))
        self.add(BlockEdge(kind, opens=True))

    def _end(self) -> None:
        self.add(BlockEdge(self._blocks.pop().kind, opens=False))

    def _write_prose(self, following: Element | None) -> None:
        """A paragraph break is kept at either end too, unless a boundary or an edge there already says as much."""
        paragraphs = ["".join(pieces).strip() for pieces in self._paragraphs]
        self._paragraphs = [[]]
        previous = self._elements[-1] if self._elements else None
        leads = not paragraphs[0] and not isinstance(previous, Boundary | BlockEdge | Label | None)
        trails = not paragraphs[-1] and not isinstance(following, Boundary | BlockEdge | None)
        if text := _BREAK.join(filter(None, paragraphs)):
            self._elements.append(Prose((_BREAK if leads else "") + text + (_BREAK if trails else "")))
        elif leads and trails and len(paragraphs) > 1:
            self._elements.append(Prose(_BREAK))
