"""Collects a file's elements, and joins its words into prose."""

import re
import unicodedata

from symsml.formats.elements import Element, Prose

BREAK = "\n\n"

_BREAKS = re.compile(r"[^\S\n]*+\n[^\S\n]*+\n\s*+")
_SPACES = re.compile(r"[^\S\n]+")
_LIGATURES = {"~": " ", "``": "“", "''": "”", "---": "—", "--": "–"}


class Output:
    """A footnote is an aside: it is held back to the end of its paragraph, so that it parts no sentence."""

    def __init__(self) -> None:
        self.elements: list[Element] = []
        self.words: list[str] = []
        self._asides: list[Element] = []
        self._outer: list[tuple[list[Element], list[str]]] = []

    def emit(self, *elements: Element) -> None:
        text = _BREAKS.sub(BREAK, _SPACES.sub(" ", self._typeset()))
        self.words.clear()
        if text.strip():
            self.elements.append(Prose(re.sub(r"\A\n(?!\n)|(?<!\n)\n\Z", "", text.strip(" ")).strip(" ")))
        elif BREAK in text and self.elements and elements and not isinstance(self.elements[-1], Prose):
            self.elements.append(Prose(BREAK))
        self.elements += elements

    def _typeset(self) -> str:
        text = "".join(self.words)
        for written, sign in _LIGATURES.items():
            text = text.replace(written, sign) if "ref{" not in text or written == "~" else text
        return unicodedata.normalize("NFC", text)

    def end_paragraph(self) -> None:
        self.words.append(BREAK)
        if self._asides and not self._outer:
            asides, self._asides = self._asides, []
            self.emit(*asides)

    def open_aside(self) -> None:
        self._outer.append((self.elements, self.words))
        self.elements, self.words = [], []

    def close_aside(self) -> None:
        if self._outer:
            self.words.append(BREAK)
            self.emit()
            self._asides += self.elements
            self.elements, self.words = self._outer.pop()

    def finish(self) -> list[Element]:
        while self._outer:
            self.close_aside()
        if self._asides:
            self.end_paragraph()
        self.emit()
        return self.elements
