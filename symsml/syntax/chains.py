"""Cuts a formula into chains such as `a = b \\le c`, apart from its rows, columns, punctuation and remarks."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symsml.formats.tokens import (
    SPACES,
    TEXT_COMMANDS,
    Token,
    Tokens,
    argument_at,
    render,
    skip_spaces,
    text_at,
    words,
)
from symsml.syntax.case_rows import lists_cases
from symsml.syntax.markup import COLUMN, GAP, LABEL, RELATIONS, ROW, WORDS, clean, nesting

_OPERATORS = words(r"+ - * / \cdot \times \pm \mp \otimes \odot \circ")
_ARROWS = words(r"""\Rightarrow \Longrightarrow \implies \Leftrightarrow \Longleftrightarrow \iff
    \leftrightarrow \therefore \longleftrightarrow \Leftarrow \impliedby ⇒ ⇔""")
_QUANTIFIERS = ("\\forall", "\\exists", "\\because")
_BREAKS = (ROW, COLUMN, GAP)
_CONNECTIVE = re.compile(
    r"\W*(where|for|if|iff|and|or|with|since|because|so|hence|thus|then|therefore|when|whenever|while|by|using|from|as"
    r"|given|is|are|otherwise|subject to|such that|s\. ?t|i\. ?e|e\. ?g|(min|max)imi[sz]e)\b|.*: *$",
    re.IGNORECASE,
)


@dataclass
class Chain:
    """`relations[i]` stands between `sides[i]` and `sides[i + 1]`. The first side is empty if the chain is resumed.

    `lead` holds the words or arrow just before it within the formula, such as `where`. `reasons` holds what is written
    over each relation, and `remarks` the words after the chain's rows. A resumed chain is given the `head` from which
    it set out. `is_case` means that the formula lists the cases of a definition.
    """

    lead: str = ""
    sides: list[Tokens] = field(default_factory=list)
    relations: list[Token] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    head: Tokens = ()
    is_case: bool = False

    @property
    def is_equation(self) -> bool:
        return bool(self.relations) and all(relation.text == "=" for relation in self.relations)


class _Item(NamedTuple):
    """One token at the top level of a formula, or a whole bracket, environment or `\\text`."""

    text: str
    tokens: Tokens


def cut(tokens: Tokens) -> list[Chain]:
    cleaned = clean(tokens)
    rows = _without_wrapper(cleaned.tokens)
    chains = _Cutter(_items(rows), cleaned.notes).cut()
    return [replace(chain, is_case=True) for chain in chains] if lists_cases(rows) else chains


def _without_wrapper(tokens: Tokens) -> Tokens:
    """Rows of equations are also set in an array or a system's brace that fills the whole formula."""
    solid = [
        i for i, token in enumerate(tokens) if token.text not in (*SPACES, ".", ",", LABEL, "\\left\\{", "\\right.")
    ]
    first = text_at(tokens, solid[0]) if solid else ""
    if first not in ("\\begin{array}", "\\begin{cases}") or sum(token.text == first for token in tokens) > 1:
        return tokens
    if tokens[solid[-1]].text != first.replace("begin", "end"):
        return tokens
    start = argument_at(tokens, solid[0] + 1)[1] if first == "\\begin{array}" else solid[0] + 1
    return (*(token for token in tokens[: solid[0]] if token.text == LABEL), *tokens[start : solid[-1]])


def _items(tokens: Tokens) -> list[_Item]:
    items: list[_Item] = []
    index = 0
    while index < len(tokens):
        text, end = tokens[index].text, index + 1
        if text in TEXT_COMMANDS:
            text, end = "\\text", argument_at(tokens, end)[1]
        elif text in ("^", "_"):
            end = (
                _bracket_end(tokens, after) if text_at(tokens, after := skip_spaces(tokens, end)) == "{" else after + 1
            )
        elif nesting(text) > 0:
            end = _bracket_end(tokens, index)
            inner = [token for token in tokens[index + 1 : min(end - 1, index + 5)] if token.text not in SPACES]
            if text == "{" and end - index < 6 and len(inner) == 1 and inner[0].text in RELATIONS:
                items.append(_Item(inner[0].text, (inner[0],)))
                index = end
                continue
            text = "{}" if text == "{" and not inner else text
        if text in SPACES and items:
            items[-1] = items[-1]._replace(tokens=(*items[-1].tokens, tokens[index]))
        elif text not in (*SPACES, "{}") or text_at(tokens, end) in ("^", "_"):
            items.append(_Item(text, tokens[index:end]))
        index = end
    return items


def _bracket_end(tokens: Tokens, start: int) -> int:
    """The index after the bracket that opens here. If it is left open, the next aligned relation ends it."""
    depth = environments = 0
    for index in range(start, len(tokens)):
        text = tokens[index].text
        environments += text.startswith("\\begin{") - text.startswith("\\end{")
        if text in (ROW, COLUMN) and not environments and text_at(tokens, skip_spaces(tokens, index + 1)) in RELATIONS:
            return index
        depth += nesting(text)
        if depth == 0:
            return index + 1
    return len(tokens)


def _phrase(item: _Item) -> str:
    return render(argument_at(item.tokens, 1)[0])


class _Cutter:
    def __init__(self, items: list[_Item], notes: dict[Token, str]) -> None:
        self.notes = notes
        self.items = [item for item in items if item.text != LABEL]
        self.labels: dict[int, list[str]] = {}
        position = 0
        for item in items:
            for token in item.tokens:
                if token.text == LABEL and token in notes:
                    self.labels.setdefault(position, []).append(notes[token])
            position += item.text != LABEL
        self.chains = [Chain()]
        self.side: list[_Item] = []
        self.columns = 0
        self.searches: dict[tuple[str, ...], tuple[int, int]] = {}

    @property
    def chain(self) -> Chain:
        return self.chains[-1]

    def text(self, index: int) -> str:
        return self.items[index].text if 0 <= index < len(self.items) else ""

    def cut(self) -> list[Chain]:
        index = 0
        while index < len(self.items):
            end = self.take(index)
            for position in range(index, end):
                self.chain.labels += self.labels.get(position + 1, [])
            index = end
        self.chains[0].labels[:0] = self.labels.get(0, [])
        self.end_chain()
        return [chain for chain in self.chains if chain.relations or any(chain.sides)]

    def take(self, index: int) -> int:
        """Deal with the item at this index, and return the index of the next one to look at."""
        item = self.items[index]
        if item.text == "<" and (end := self.angle_bracket(index)):
            return end
        if item.text in RELATIONS:
            self.end_side()
            self.chain.relations.append(item.tokens[0])
            self.chain.reasons.append(self.notes.get(item.tokens[0], ""))
        elif item.text in _BREAKS:
            return self.take_break(index)
        elif item.text in _ARROWS or item.text in _QUANTIFIERS:
            return self.take_aside(index, item.text)
        elif item.text == WORDS:
            self.chain.remarks.append(self.notes[item.tokens[0]])
            return self.take_break(index)
        elif item.text == "\\text" and self.is_remark(index):
            return self.take_aside(index, _phrase(item).strip())
        elif item.text in (",", ";", ".", ":") and self.separates(index):
            return self.take_aside(index, "")
        else:
            self.side.append(item)
        return index + 1

    def angle_bracket(self, index: int) -> int | None:
        """Where no left side can end, `<` opens an inner product or a mean."""
        if self.is_complete() or not (self.side or self.chain.relations) or self.text(index - 1) in _BREAKS:
            return None
        end = self.next_of(index + 1, (ROW, *RELATIONS))
        if self.text(end) != ">":
            return None
        inner = [token for item in self.items[index + 1 : end] for token in item.tokens]
        opener, closer = self.items[index].tokens[0], self.items[end].tokens[0]
        self.side.append(_Item("\\langle", (opener.spelled("\\langle"), *inner, closer.spelled("\\rangle"))))
        return end + 1

    def next_of(self, index: int, texts: tuple[str, ...]) -> int:
        """The index of the next item of these kinds. Remembering it keeps the cutting linear."""
        start, found = self.searches.get(texts, (0, -1))
        if not start <= index <= found:
            found = index
            while found < len(self.items) and self.items[found].text not in texts:
                found += 1
            self.searches[texts] = index, found
        return found

    def after_breaks(self, index: int) -> int:
        while self.text(index) in (*_BREAKS, WORDS):
            index += 1
        return index

    def is_complete(self) -> bool:
        return bool(self.side) and self.side[-1].text not in _OPERATORS

    def take_break(self, index: int) -> int:
        after = self.after_breaks(index)
        breaks = [item.text for item in self.items[index:after]]
        new_row = ROW in breaks or WORDS in breaks
        self.columns = (0 if new_row else self.columns) + breaks.count(COLUMN)
        following = self.text(after)
        if following in RELATIONS and following == self.text(index - 1):
            return after + 1
        if following in ("", *RELATIONS) or following in _ARROWS:
            return after
        if not self.is_complete():
            # A row may end with the operator that the next row repeats.
            repeated = new_row and self.side and following == self.side[-1].text
            return after + 1 if repeated else after
        stop = self.next_of(after, (ROW, *RELATIONS, *_ARROWS))
        has_relation = self.text(stop) in RELATIONS
        if following in _OPERATORS:
            aligned = has_relation and (COLUMN not in breaks or self.text(stop - 1) == COLUMN or not new_row)
            if following == "-" and aligned and self.chain.relations:
                self.end_chain()
        elif self.is_bracketed_remark(after, new_row):
            self.chain.remarks.append(render(self.items[after].tokens))
            return after + 1
        elif following == "\\text" and self.is_remark(after):
            pass
        elif has_relation and (self.chain.relations or new_row):
            self.end_chain()
        elif not new_row and self.chain.relations and (self.columns > 1 and COLUMN in breaks):
            return self.take_aside(after - 1, "")
        return after

    def is_bracketed_remark(self, index: int, new_row: bool) -> bool:
        """An equation's number, or a condition, set off in brackets at the end of a row."""
        ends_row = self.text(index + 1) in ("", ROW, ".", ",")
        return not new_row and ends_row and self.text(index) in ("(", "[", "\\left(") and bool(self.chain.relations)

    def is_remark(self, index: int) -> bool:
        """Whether this text is words about the mathematics, rather than a name such as `Var` or `bias`."""
        phrase, following = _phrase(self.items[index]), self.text(index + 1)
        if _CONNECTIVE.match(phrase) and following not in ("_", "^"):
            return True
        if not self.is_complete():
            return False
        set_off = self.text(index - 1) in _BREAKS or phrase.startswith(("(", "["))
        applied = following in ("(", "[", "\\left(", "\\left[", "_", "^")
        return set_off and not (applied and " " not in phrase.strip())

    def separates(self, index: int) -> bool:
        """Whether this mark ends a statement, rather than standing in a number or a list."""
        mark, following = self.text(index), self.text(index + 1)
        if following in ("", ROW):
            return True
        if mark == ".":
            repeats = self.text(index - 1).isdigit() and following in ("\\overline", "\\bar", "\\dot")
            return not (following.isdigit() or repeats) and "." not in (following, self.text(index - 1))
        if mark == ":":
            return not (following.isdigit() and self.text(index - 1).isdigit())  # odds
        if not self.chain.relations:
            return False
        stop = self.next_of(index + 1, (ROW, GAP, ",", ";", "\\text", *_QUANTIFIERS, *_ARROWS, *RELATIONS))
        listed = following.isdigit() or "dots" in following + self.text(index - 1) or "." in self.text(index - 1)
        return self.text(stop) in RELATIONS or not (listed or self.text(stop) in ("", ROW, ",") or following == ".")

    def take_aside(self, index: int, lead: str) -> int:
        """End the chain here, unless the rest of the row is only a remark and the next row goes on with it."""
        row_end = self.next_of(index + 1, (ROW,))
        resumed = self.text(self.after_breaks(row_end)) in RELATIONS
        stop = self.next_of(index + 1, (ROW, *RELATIONS))
        aligned = self.columns == 0 or (self.text(stop) in RELATIONS and self.text(stop - 1) == COLUMN)
        if resumed and self.chain.relations and lead not in _ARROWS and not (aligned and stop < row_end):
            remark = render(token for item in self.items[index:row_end] for token in item.tokens)
            self.chain.remarks.append(remark.strip(" ,.&"))
            return row_end
        if lead and lead not in _ARROWS:
            self.chain.remarks.append(lead)
        self.end_chain(lead)
        return index + 1

    def end_side(self) -> None:
        self.chain.sides.append(_tidy([token for item in self.side for token in item.tokens]))
        self.side = []

    def end_chain(self, lead: str = "") -> None:
        if not self.side and not self.chain.relations:
            self.chain.lead = f"{self.chain.lead} {lead}".strip()
            return
        self.end_side()
        self.chains.append(Chain(lead))


def _tidy(tokens: list[Token]) -> Tokens:
    """A side without its labels, and without the row breaks and empty delimiters of a bracket that spans rows."""
    texts = [token.text for token in tokens]
    spans_rows = "\\right." in texts and "\\left." in texts
    kept: list[Token] = []
    environments = 0
    for token in tokens:
        text = token.text
        environments += text.startswith(("\\begin{", "\\substack")) - text.startswith("\\end{")
        if text == LABEL or (text in _BREAKS and not environments) or (spans_rows and text in ("\\left.", "\\right.")):
            token = token.spelled(" ")
        if kept or token.text not in SPACES:
            kept.append(token)
    while kept and kept[-1].text in SPACES:
        kept.pop()
    return tuple(kept)
