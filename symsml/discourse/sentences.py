"""A document as sentences. Each formula stands in its sentence as one character, so that phrases can span formulas."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from symsml.discourse.passages import Passage, passage_of
from symsml.discourse.undefined_commands import UndefinedCommands, applied_to
from symsml.formats.elements import BlockEdge, Boundary, Directive, Element, Formula, Label, Notice, Prose
from symsml.names.occurrences import bound_in, varied_in
from symsml.syntax.tree import Name, Syntax

_FIRST_MARK, _MOST_FORMULAS = 0xE000, 64  # characters for private use
FORMULA = "[\ue000-\ue03f]"
_LONGEST_RUN = 400  # of the words between two formulas, so that no phrase is sought in a whole chapter

_ABBREVIATIONS = r"i\.e|e\.g|i\.i\.d|w\.r\.t|s\.t|a\.s|r\.v|p\.d\.f|[Ee]qn?s?|[Ff]ig|[Ss]ec|cf|resp|vs|al|[Tt]hm"
_BREAK = re.compile(rf"\b(?:{_ABBREVIATIONS})\.|(?P<stop>[.?!][*_\"')]*(?:\s+|$)|\n\s*\n)")
_GOES_ON = re.compile(r"\W*(Where|With(?=\W*$)|Here|In which)\b")
_CITATION = re.compile(r"(?:ref\*?[{(]|(?:ref:|\{eq\})`|@(?=[a-z]{2,3}-))([^{}`\s)]*[^{}`\s,.)])|\((\d+(?:\.\d+)*)\)")
_DECORATION = re.compile(r"\]\([^)\s]*\)|\\[A-Za-z]*ref\*?\{[^{}]*\}|\\[A-Za-z]+|[\[\]*_{}`\ue000-\ue0ff]")
_CASE = re.compile(r"\b(?:if|when|whenever|otherwise)\b")


@dataclass(eq=False)
class Sentence:
    """`text` is in lower case and without markup. `cited` are the labels and equation numbers that it refers to."""

    text: str = ""
    passages: list[Passage] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    lead_ends: int = 0  # where its words came to a full stop, if a display follows that

    @property
    def inline_trees(self) -> list[Syntax]:
        """The sides of the formulas among its words. A display may only have been announced by them."""
        return [tree for passage in self.passages if not passage.formula.display for tree in passage.trees]

    def passage_at(self, mark: str) -> Passage:
        return self.passages[ord(mark) - _FIRST_MARK]

    def place_of(self, passage: Passage) -> int:
        """The offset of a formula in the text."""
        return self.text.index(chr(_FIRST_MARK + self.passages.index(passage)))

    def add(self, passage: Passage) -> None:
        self.text += f"{chr(_FIRST_MARK + len(self.passages))} "
        self.passages.append(passage)

    def say(self, words: str) -> None:
        self.cited += cited_in(words)
        plain = " ".join(_DECORATION.sub("", words.replace("~", " ").replace("’", "'")).lower().split())
        if len(plain) > _LONGEST_RUN:
            plain = f"{plain[: _LONGEST_RUN // 2]} … {plain[-_LONGEST_RUN // 2 :]}"
        if plain:
            self.text = (self.text.rstrip() if plain[0] in ",;:-" else self.text) + plain + " "


Part = Sentence | Boundary | BlockEdge | Label | Directive | Notice


def cited_in(words: str) -> list[str]:
    return [label for match in _CITATION.finditer(words) for label in (match[1] or match[2]).split(",")]


def sentences(elements: Sequence[Element]) -> list[Part]:
    """The sentences, among the other elements. A comment inside a sentence comes before it."""
    commands = UndefinedCommands.of(each for each in elements if isinstance(each, Formula))
    reader = _Reader(_defined_words(elements) | commands.symbols, commands.silent)
    for element in elements:
        reader.take(element)
    reader.end_sentence()
    return reader.parts


def _defined_words(elements: Sequence[Element]) -> frozenset[str]:
    """The runs of three or more letters that open an equation and that the prose also uses as a word, such as TPR."""
    opening: set[str] = set()
    for element in elements:
        if isinstance(element, Formula | Directive):
            tokens = element.tokens if isinstance(element, Formula) else element.argument
            texts = [token.text for token in tokens[:30] if token.text not in (" ", "&") and "begin{" not in token.text]
            run = "".join(takewhile(str.isalpha, texts))
            if len(run) > 2 and run.isascii() and texts[len(run) : len(run) + 1] in (["="], [":"]):
                opening.add(run)
    prose = " ".join(element.text for element in elements if isinstance(element, Prose)).lower() if opening else ""
    return frozenset(run for run in opening if re.search(rf"\b{run.lower()}\b", prose))


class _Reader:
    def __init__(self, words: frozenset[str], silent: frozenset[str]) -> None:
        self.words, self.silent = words, silent
        self.parts: list[Part] = []
        self.sentence = Sentence()
        self.has_ended = False  # A display after a full stop still belongs to the sentence that announces it.
        self.has_stopped = False  # whether it ended with a full stop, and not just with its paragraph
        self.last: Passage | None = None  # the formula just before, if no words have come since
        self.pending: Directive | None = None

    def take(self, element: Element) -> None:
        match element:
            case Prose(text):
                self.prose(text)
            case Formula():
                self.formula(element)
            case Directive(command="skip" | "claim"):
                if self.last and _ends_on_line_of(self.last.formula, element):
                    _apply(element, self.last)
                else:
                    self.pending = element
            case Boundary() | BlockEdge():
                self.end_sentence()
                self.parts.append(element)
            case _:
                if self.has_ended or (self.last and self.last.has_steps):
                    self.end_sentence()
                self.parts.append(element)

    def prose(self, text: str) -> None:
        after_display = self.last is not None and (self.last.formula.display or self.last.has_steps)
        if (self.has_ended or (after_display and text.lstrip("*_#- \n\t")[:1].isupper())) and not _GOES_ON.match(text):
            self.end_sentence()
        self.has_ended, self.last, start = False, None, 0
        for match in _BREAK.finditer(text):
            if match["stop"]:
                self.sentence.say(text[start : match.start()] + ("?" if match[0].startswith("?") else ""))
                start = match.end()
                if start == len(text):
                    self.has_ended, self.has_stopped = True, match[0].startswith(".")
                elif not _GOES_ON.match(text, start) or not self.sentence.passages:
                    self.end_sentence()
        self.sentence.say(text[start:])

    def formula(self, formula: Formula) -> None:
        if self.silent:
            formula = replace(formula, tokens=tuple(each for each in formula.tokens if each.text not in self.silent))
        passage = passage_of(formula, self.words)
        # In `\sum_x \sq{x}`, the command may be a function of x as well as a font.
        if self.words and (functions := self.words & applied_to(formula, _variables(passage))):
            passage = passage_of(formula, self.words - functions)
        if self.pending and passage.has_steps:
            _apply(self.pending, passage)
            self.pending = None
        is_announced = formula.display and not _CASE.search(self.sentence.text)
        has_no_words = formula.display and not re.search(r"\w", self.sentence.text)
        if has_no_words or (self.has_ended and not is_announced) or len(self.sentence.passages) == _MOST_FORMULAS:
            self.end_sentence()
        if self.has_ended and (self.has_stopped or len(self.sentence.text.split()) == 1):
            self.sentence.lead_ends = len(self.sentence.text)
        self.sentence.add(passage)
        self.has_ended, self.last = False, passage

    def end_sentence(self) -> None:
        if self.sentence.text:
            self.parts += _cases(self.sentence)
        self.sentence, self.has_ended, self.last = Sentence(), False, None


def _variables(passage: Passage) -> frozenset[str]:
    """The plain letters that a formula binds or varies."""
    varied = (each.text for tree in passage.trees for each in varied_in(tree) if isinstance(each, Name))
    return frozenset(varied).union(*map(bound_in, passage.trees))


def _cases(sentence: Sentence) -> Iterator[Sentence]:
    """ "If a, then b, and if c, then d" as two sentences. So is "b if a, and d if c"."""
    openings = [match.start() for match in _CASE.finditer(sentence.text)]
    if len(openings) < 2 or not sentence.passages:
        yield sentence
        return
    cuts = openings[1:]
    if sentence.place_of(sentence.passages[0]) < openings[0]:
        # Each condition follows its formula, so the next case starts at the last formula before the next condition.
        places = [sentence.place_of(passage) for passage in sentence.passages]
        cuts = [max(place for place in places if place < cut) for cut in cuts]
    for start, end in zip([0, *cuts], [*cuts, len(sentence.text)], strict=True):
        case = Sentence(cited=sentence.cited)
        for piece in re.split(f"({FORMULA})", sentence.text[start:end]):
            if re.fullmatch(FORMULA, piece):
                case.add(sentence.passage_at(piece))
            else:
                case.say(piece)
        yield case


def _apply(directive: Directive, passage: Passage) -> None:
    passage.override = "skip" if directive.command == "skip" else "claim"


def _ends_on_line_of(formula: Formula, directive: Directive) -> bool:
    end = formula.tokens[-1].end if formula.tokens else formula.start
    same_source = formula.source is directive.source
    return same_source and end <= directive.start and "\n" not in formula.source.text[end : directive.start]
