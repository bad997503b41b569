"""Goes through the items of a formula, and decides where each side and each chain ends."""

import re
from itertools import takewhile

from symsml.formats.tokens import SPACES, THIN_SPACE, Token, Tokens, render, words
from symsml.patterns import deferred
from symsml.syntax import vocabulary as known
from symsml.syntax.chains.chain import Chain
from symsml.syntax.chains.conditions import gives_reason, is_property, is_symbols, opens_condition
from symsml.syntax.chains.layout import BREAKS, OPERATORS, Item, items, phrase
from symsml.syntax.markup import ARROWS, COLUMN, GAP, LABEL, RELATIONS, ROW, WORDS

_QUANTIFIERS = ("\\forall", "\\exists", "\\because")
_DOTS = words(r"\vdots \dots \ldots \cdots ⋮ …")
_BRACKETS = ("(", "[", "\\left(", "\\left[")
# A bracket after one of these is its argument, even with a space between.
_FUNCTIONS = words(r"f g h \Gamma") | {"\\" + name for name in known.OPERATORS}
# Between two things that may not be factors of one product. The parser refuses to join what it parts.
_DOUBT = "\\qquad"
_CONNECTIVE = deferred(
    r"\W*(where|for|forall|if|iff|and|or|with|since|because|so|hence|thus|then|therefore|when|whenever|while|by|using"
    r"|from|as|given|provided|assuming|unless|implies|is|are|otherwise|subj(ect|\.) ?to|such ?that|s\. ?t|i\. ?e|e\. ?g"
    r"|a\.[se]|w\.p|(min|max)imi[sz]e)\b|.*: *$",
    re.IGNORECASE,
)


class Cutter:
    def __init__(self, items: list[Item], notes: dict[Token, str], *, is_aside: bool = False) -> None:
        self.notes, self.is_aside = notes, is_aside
        self.items = [item for item in items if item.text != LABEL]
        self.labels: dict[int, list[str]] = {}
        position = 0
        for item in items:
            for token in item.tokens:
                if token.text == LABEL and token in notes:
                    self.labels.setdefault(position, []).append(notes[token])
            position += item.text != LABEL
        self.chains = [Chain()]
        self.side: list[Item] = []
        # What was said beside the chain that is being cut, and whether its left side had a row to itself.
        self.asides: list[Chain] = []
        self.starts_alone = False
        self.columns = 0
        self.searches: dict[tuple[str, ...], tuple[int, int]] = {}

    @property
    def chain(self) -> Chain:
        return self.chains[-1]

    @property
    def labelled_chain(self) -> Chain:
        """A label after a row's comma or full stop belongs to the chain that has just ended."""
        has_ended = not (self.side or self.chain.relations)
        return next((each for each in reversed(self.chains) if each.relations), self.chain) if has_ended else self.chain

    def text(self, index: int) -> str:
        return self.items[index].text if 0 <= index < len(self.items) else ""

    def cut(self) -> list[Chain]:
        index = 0
        while index < len(self.items):
            end = self.take(index)
            for position in range(index, end):
                self.labelled_chain.labels += self.labels.get(position + 1, [])
            index = end
        self.chains[0].labels[:0] = self.labels.get(0, [])
        self.end_chain()
        return [chain for chain in self.chains if chain.relations or any(chain.sides)]

    def take(self, index: int) -> int:
        """Deal with the item at this index, and return the index of the next one to look at."""
        item = self.items[index]
        if item.text == "<" and (end := self.angle_bracket(index)):
            return end
        if RELATIONS.get(item.text) == "\\to" and self.chain.is_equation and self.implies(index):
            return self.take_aside(index, "\\implies")
        if item.text in RELATIONS or (item.text == "\\perp" and self.chain.relations):
            self.end_side()
            self.chain.relations.append(item.tokens[0])
            self.chain.reasons.append(self.notes.get(item.tokens[0], ""))
        elif item.text in BREAKS:
            return self.take_break(index)
        elif item.text in ARROWS or item.text in _QUANTIFIERS:
            return self.take_aside(index, item.text)
        elif item.text == WORDS:
            self.chain.remarks.append(self.notes.get(item.tokens[0], ""))
            return self.take_break(index)
        elif item.text == "\\text" and self.describes(index):
            self.side.append(item)
            self.end_chain()
        elif item.text == "\\text" and self.is_remark(index):
            return self.take_aside(index, phrase(item).strip())
        elif item.text in (",", ";", ".", ":") and self.separates(index):
            return self.take_aside(index, "")
        elif item.text == ")" and self.closes_words(index):
            self.end_chain()
        elif self.is_spaced(index) and self.is_bracketed_remark(index, is_set_off=False):
            return self.take_bracketed_remark(index)
        else:
            self.side.append(item)
        return index + 1

    def closes_words(self, index: int) -> bool:
        """Whether this `)` ends an item's number, as in `a)`, or a remark that opened within text."""
        is_first = len(self.side) == 1 and not self.chain.relations and self.side[0].text.isalnum()
        is_number = is_first and self.text(index + 1) not in (*RELATIONS, *OPERATORS, "^", "(")
        return is_number or any(chain.lead.startswith("(") for chain in self.chains[-3:])

    def implies(self, index: int) -> bool:
        """Whether this arrow is set off between two equations, and so is no limit."""
        return self.text(index - 1) in BREAKS and self.text(self.next_of(index + 1, (ROW, *RELATIONS))) == "="

    def angle_bracket(self, index: int) -> int | None:
        """Where no left side can end, `<` opens an inner product or a mean."""
        end = self.next_of(index + 1, (ROW, *RELATIONS))
        if self.text(end) != ">":
            return None
        may_be_relation = (
            self.is_complete() or not (self.side or self.chain.relations) or self.text(index - 1) in BREAKS
        )
        if may_be_relation and self.text(end + 1) not in ("", ROW, "+", "^", "_", *RELATIONS):
            return None
        inner = [token for item in self.items[index + 1 : end] for token in item.tokens]
        opener, closer = self.items[index].tokens[0], self.items[end].tokens[0]
        self.side.append(Item("\\langle", (opener.spelled("\\langle"), *inner, closer.spelled("\\rangle"))))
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
        while self.text(index) in (*BREAKS, WORDS) or self.is_filler(index):
            index += 1
        return index

    def is_filler(self, index: int) -> bool:
        """Whether this is a row of dots between equations."""
        if self.text(index) not in _DOTS or self.text(index - 1) not in BREAKS or not self.is_complete():
            return False
        end = self.next_of(index + 1, (ROW,))
        below = next((place for place in range(end, end + 5) if self.text(place) not in BREAKS), end)
        is_alone = all(self.text(place) in BREAKS for place in range(index + 1, end))
        return is_alone and self.text(below) != "" and self.text(below) not in OPERATORS

    def is_complete(self) -> bool:
        """Whether the side could end here: it ends in no operator, and in no bracket that goes on in the next row."""
        if not self.side or self.side[-1].text in OPERATORS:
            return False
        texts = [token.text for token in self.side[-1].tokens if token.text not in SPACES]
        return texts[-1:] != ["\\right."] or any(text.startswith("\\end{") for text in texts[-2:])

    def take_break(self, index: int) -> int:
        after = self.after_breaks(index)
        breaks = [item.text for item in self.items[index:after]]
        new_row = ROW in breaks or WORDS in breaks
        was_aligned = self.columns > 0
        if new_row:
            breaks = breaks[max(place for place, text in enumerate(breaks) if text in (ROW, WORDS)) + 1 :]
            self.chain.opens_row |= not (self.side or self.chain.relations)
        self.columns = (0 if new_row else self.columns) + breaks.count(COLUMN)
        following = self.text(after)
        if following in RELATIONS and following == self.text(index - 1):
            return after + 1
        if following in RELATIONS and not self.chain.relations:
            self.starts_alone = new_row
        if following in ("", ",", ".", ";", *RELATIONS):
            return after
        if not self.is_complete():
            # A row may end with the operator that the next row repeats.
            repeated = new_row and self.side and following == self.side[-1].text
            return after + 1 if repeated else after
        if following in ARROWS or following in _QUANTIFIERS or (following == "\\text" and self.is_remark(after)):
            return after
        if self.is_bracketed_remark(after, is_set_off=not new_row):
            return self.take_bracketed_remark(after)
        if self.starts_chain(after, breaks, new_row=new_row, was_aligned=was_aligned):
            if not new_row:
                return self.take_aside(after - 1, "")
            self.end_chain(opens_row=True)
        elif following not in OPERATORS and self.is_doubtful(breaks, new_row=new_row):
            self.side.append(Item(_DOUBT, (self.items[index].tokens[0].spelled(_DOUBT),)))
        return after

    def starts_chain(self, index: int, breaks: list[str], *, new_row: bool, was_aligned: bool) -> bool:
        """Whether what follows these breaks, after a side that could end, is no part of that side."""
        stop = self.next_of(index, (ROW, "\\perp", *RELATIONS, *ARROWS))
        has_relation = self.text(stop) not in ("", ROW, *ARROWS)
        if self.text(index) in OPERATORS:
            aligned = has_relation and (COLUMN not in breaks or self.text(stop - 1) == COLUMN or not new_row)
            return self.text(index) in ("-", "\\pm") and aligned and bool(self.chain.relations)
        if not new_row and not self.chain.relations:
            is_caption = len(self.side) == 1 and (self.side[0].text == "\\text" or _is_number(self.side[0]))
            return GAP in breaks and (is_caption or opens_condition(self.chain.lead))
        if not new_row:
            is_described = any(map(is_property, self.items[index + 1 : index + 3]))
            return has_relation or is_described or (self.columns > 1 and COLUMN in breaks)
        if self.text(stop) in ARROWS and self.text(stop - 1) == COLUMN:
            return True
        heads_rows = self.starts_alone and GAP not in breaks and self.text(self.after_breaks(stop)) in RELATIONS
        return has_relation or heads_rows or (was_aligned and not breaks) or opens_condition(self.chain.lead)

    def is_doubtful(self, breaks: list[str], *, new_row: bool) -> bool:
        """Whether a break between two factors may part them. An indented row goes on with a product."""
        return not breaks if new_row else bool(self.chain.relations) or COLUMN not in breaks

    def is_spaced(self, index: int) -> bool:
        """Whether more than a thin space parts this bracket from what could be its function or a factor."""
        if self.text(index) not in _BRACKETS or not self.is_complete():
            return False
        tail = list(takewhile(lambda token: token.text in SPACES, reversed(self.side[-1].tokens)))
        spaces = [token for token in tail if token.text == THIN_SPACE]
        if len(spaces) != 1:
            return len(spaces) > 1
        is_arithmetic = _is_number(self.items[index]) and (self.side[-1].text.isdigit() or _is_number(self.side[-1]))
        return spaces[0] in self.notes and self.side[-1].text not in _FUNCTIONS and not is_arithmetic

    def is_bracketed_remark(self, index: int, *, is_set_off: bool) -> bool:
        """An equation's number, a reason or a condition, in brackets at the end of a row."""
        if self.text(index) not in _BRACKETS or self.text(index + 1) not in ("", ROW, ".", ",", GAP, COLUMN):
            return False
        if is_set_off and self.chain.relations:
            return True
        inner = items(self.items[index].tokens[1:])
        is_statement = any(item.text in RELATIONS or item.text in _QUANTIFIERS for item in inner)
        takes_statement = (
            self.side[-1].text in ("P", "I", "1", "{", "\\Pr", "\\text", "_") and self.text(index - 1) not in BREAKS
        )
        return (is_statement and not takes_statement) or (bool(self.chain.relations) and _is_number(self.items[index]))

    def take_bracketed_remark(self, index: int) -> int:
        tokens = _tidy(list(self.items[index].tokens))
        self.chain.remarks.append(render(tokens))
        for chain in self.cut_aside(items(tokens[1:-1])):
            # An equation in brackets is a reason, unless it gives a symbol its values.
            if opens_condition(chain.lead) or not chain.is_equation or is_symbols(chain.sides[0]):
                chain.is_condition = True
                self.asides.append(chain)
        return index + 1

    def cut_aside(self, aside: list[Item]) -> list[Chain]:
        """The chains in a remark, up to the first that is given as a reason."""
        chains = [] if self.is_aside else Cutter(aside, self.notes, is_aside=True).cut()
        for chain in chains:
            chain.opens_row = False
        kept = takewhile(lambda chain: not gives_reason(chain.lead), chains)
        return [chain for chain in kept if chain.relations or opens_condition(chain.lead)]

    def describes(self, index: int) -> bool:
        """Whether this text ends a condition such as "if n is even"."""
        may_qualify = opens_condition(self.chain.lead) or not (self.chain.opens_row or self.chain.lead)
        return may_qualify and bool(self.side) and not self.chain.relations and is_property(self.items[index])

    def is_remark(self, index: int) -> bool:
        """Whether this text is words about the mathematics, rather than a name such as `Var` or `bias`."""
        said, following = phrase(self.items[index]), self.text(index + 1)
        if _CONNECTIVE.match(said) and following not in ("_", "^"):
            return True
        if not self.is_complete():
            return bool(self.side) and self.text(index - 1) == COLUMN and self.columns > 1 and following == ROW
        set_off = self.text(index - 1) in BREAKS or said.startswith(("(", "["))
        applied = following in ("(", "[", "\\left(", "\\left[", "_", "^")
        return set_off and not (applied and " " not in said.strip())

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
        if mark == "," and following.isdigit() and self.text(index - 1).isdigit() and not self.items[index].tokens[1:]:
            return False  # within a number or a list of numbers
        stop = self.next_of(index + 1, (ROW, GAP, ",", ";", "\\text", *_QUANTIFIERS, *ARROWS, *RELATIONS))
        if not self.chain.relations:
            # After "for all x", a comma ends the symbols unless another follows.
            rest = tuple(token for item in self.items[index + 1 : stop] for token in item.tokens)
            assigns = self.text(stop) in ("=", ":=", "\\gets") and not self.text(stop + 1).isdigit()
            return opens_condition(self.chain.lead) and (assigns or not is_symbols(rest))
        listed = following.isdigit() or "dots" in following + self.text(index - 1) or "." in self.text(index - 1)
        return self.text(stop) in RELATIONS or not (listed or self.text(stop) in ("", ROW, ",") or following == ".")

    def take_aside(self, index: int, lead: str) -> int:
        """End the chain here, unless the rest of the row is only a remark and the next row goes on with it."""
        row_end = self.next_of(index + 1, (ROW,))
        if self.chain.relations and lead not in ARROWS and self.is_resumed(index, row_end, lead):
            remark = render(token for item in self.items[index:row_end] for token in item.tokens)
            self.chain.remarks.append(remark.strip(" ,.&"))
            self.asides += self.cut_aside(self.items[index:row_end])
            return row_end
        if lead and lead not in ARROWS:
            self.chain.remarks.append(lead)
        first = index
        while self.text(first - 1) in (COLUMN, GAP):
            first -= 1
        self.end_chain(lead, opens_row=self.text(first - 1) in (ROW, WORDS))
        return index + 1

    def is_resumed(self, index: int, row_end: int, lead: str) -> bool:
        """Whether the next row goes on with the present chain, and not with one that starts here."""
        below = self.after_breaks(row_end)
        if self.text(below) in OPERATORS:
            stop = self.next_of(below, (ROW, *RELATIONS))
            if self.text(stop) in RELATIONS and self.text(below - 1) == ROW:
                return False
        elif self.text(below) not in RELATIONS and (self.is_complete() or not self.side or self.text(below) == ""):
            return False
        stop = self.next_of(index + 1, (ROW, *RELATIONS))
        if stop >= row_end:
            return True
        if self.text(stop - 1) == COLUMN:
            return self.columns > 0 and self.text(stop) != "="
        return self.columns > 0 or opens_condition(lead) or self.text(stop) != "="

    def end_side(self) -> None:
        self.chain.sides.append(_tidy([token for item in self.side for token in item.tokens]))
        self.side = []

    def end_chain(self, lead: str = "", *, opens_row: bool = False) -> None:
        if not self.side and not self.chain.relations:
            self.chain.lead = f"{self.chain.lead} {lead}".strip()
            return
        self.end_side()
        self.chains += [*self.asides, Chain(lead, opens_row=opens_row)]
        self.asides, self.starts_alone = [], False


def _is_number(item: Item) -> bool:
    """Whether this is a bracket that numbers an equation: `(3)`, `(2.1b)`, `(*)`, `(ii)`."""
    texts = [token.text for token in item.tokens if token.text not in SPACES][1:-1]
    if item.text not in ("(", "\\left(") or not texts:
        return False
    if texts[0].isdigit():
        return texts[0] != "0" and all(
            text.isdigit() or text == "." for text in texts[: -1 if texts[-1] in "abc" else None]
        )
    return set(texts) <= {"*", "\\star", "\\ast", "\\dagger"} or (len(texts) > 1 and set(texts) <= set("iv"))


def _tidy(tokens: list[Token]) -> Tokens:
    """A side without its labels, and without the row breaks of a bracket that spans rows."""
    kept: list[Token] = []
    environments = 0
    for token in tokens:
        text = token.text
        environments += text.startswith(("\\begin{", "\\substack")) - text.startswith("\\end{")
        if text == LABEL or (text in BREAKS and not environments):
            token = token.spelled(" ")
        if kept or token.text not in SPACES:
            kept.append(token)
    while kept and kept[-1].text in SPACES:
        kept.pop()
    return tuple(kept)
