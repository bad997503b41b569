"""The places where a sentence names symbols, and whether they are the subject of their clause.

Phrases are sought in the sentence's *outline*: its text, in which a formula is the capital S if it names symbols,
Z if it is a size such as n × d, and F otherwise. All words are in lower case, so no capital is part of one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from symsml.discourse.facts import listed_symbols
from symsml.discourse.passages import Passage
from symsml.discourse.sentences import FORMULA, Sentence
from symsml.names.occurrences import applications, is_symbol
from symsml.names.references import reference
from symsml.patterns import deferred
from symsml.syntax.building import bracketed, name
from symsml.syntax.tree import Script, Syntax, factors, items, joined
from symsml.terms.base import ValueRecord

Symbols = tuple[Syntax, ...]

PREPOSITIONS = (
    "of|in|on|for|to|with|by|from|than|at|over|under|times|between|plus|minus|given|about|across|along|within|into"
    "|onto|through|via|after|before|around|near|per|among|against|upon|inside|outside|above|below"
)
CONJUNCTIONS = (
    "and|or|but|so|that|which|whose|where|when|whenever|if|iff|then|since|because|as|while|whereas|hence|thus"
    "|therefore|here|now|also|let|suppose|assume|assuming|letting|taking|we|it|is|are|be|has|have|such|only|unless"
    "|provided|except|i\\.e|e\\.g"
)
IS = r"(?:is|are|be|denotes?|represents?|stands? for)(?: assumed(?: to be)?| taken to be| chosen to be)?"
_SIZE_IN_WORDS = deferred(
    r"[SF](?=[ -]*(?:by[ -]+[SF]|dim|vectors?\b(?<=-vector)))|(?<=[SF]-by- )[SF]|(?<=[SF] by )[SF]"
)
_LIST = deferred(r"S(?:(?:,|,? and) S)*")
_SINGULAR_VERB = deferred(r" (?:is|has|denotes|represents|depends|does|follows)\b")
_PLAIN_WORD = rf"(?!(?:{CONJUNCTIONS})\b)[\w'-]+"
# "the trace of the kernel": the symbol that follows is only a part of the subject.
_INSIDE_PHRASE = deferred(
    rf"\b{_PLAIN_WORD} (?:{PREPOSITIONS}) (?!(?:this|the|these) (?:paper|section|chapter|notes|proof|sequel|case) )"
    rf"(?:{_PLAIN_WORD} ){{0,4}}$|\b(?!{CONJUNCTIONS}|fixing|choosing)\w+ing (?:the \w+ )?$"
    r"|\b(?:that|which) (?!implies|means|shows|says)[a-z]+s (?:the \w+ )?$"
)
# "Each token embedding x" has no verb.
_NOUN_IN_ING = deferred(rf"((?:^|[,;:] |\b(?:{CONJUNCTIONS}) )(?:the|an?|each|every|our) (?:[a-z]+ )?)[a-z]+ing $")
_AND = deferred(rf",? (?:and|or) (?:{_PLAIN_WORD} ){{0,4}}")
_SHARES_VERB = deferred(rf" and (?:{_PLAIN_WORD} ){{1,4}}S(?= (?:are|both|depend)\b)")
_CONDITIONED = deferred(r"\bcondition(?:al|ally|ed)\b|(?<!are )\bgiven (?:the [a-z]+ )?[SF],")
_FOR_ALL = ("for all ", "for each ", "for every ", "for any ")
_FAR = 120  # No phrase is longer.


class Mention(ValueRecord):
    """A list of formulas that name symbols, such as "x, y and z", at `outline[start:end]`.

    `verb` is where what is said of it may begin. That is its end, except in "the query q and the key k are".
    """

    sentence: Sentence
    outline: str
    start: int
    end: int
    verb: int
    passages: tuple[Passage, ...]
    is_subject: bool

    @property
    def before(self) -> str:
        return self.outline[max(0, self.start - _FAR) : self.start]

    @property
    def after(self) -> str:
        return self.outline[self.end :]

    @cached_property
    def listed(self) -> Symbols:
        """All that it lists, with any dots."""
        return tuple(symbol for passage in self.passages for symbol in named_in(passage))

    @cached_property
    def symbols(self) -> Symbols:
        """The symbols that it lists. For `x_1, \\dots, x_n`, `x_i` is among them."""
        symbols = tuple(filter(is_symbol, self.listed))
        return (*symbols, self.member) if self.member is not None else symbols

    @cached_property
    def member(self) -> Syntax | None:
        """`X_i`, if the mention is `X_1, \\dots, X_n`."""
        if all(map(is_symbol, self.listed)) or not isinstance(first := self.listed[0], Script):
            return None
        if first.sub is not None and len(items(first.sub)) == 1:
            return Script(first.base, name("i"), first.sup, span=first.span)
        is_numbered_above = first.sub is None and first.sup is not None
        return Script(first.base, None, bracketed(name("i")), span=first.span) if is_numbered_above else None

    @property
    def each(self) -> Symbols:
        """The symbols of which something may be said one by one."""
        return self.symbols if self.member is None else (self.member,)

    @property
    def is_several(self) -> bool:
        """Whether it names several symbols, or one with an index."""
        return len(self.listed) > 1 or any((named := reference(each)) and named.indices for each in self.symbols)

    @property
    def is_conditioned(self) -> bool:
        """Whether words before it, such as "given Z", make what is said of its law conditional."""
        return bool(_CONDITIONED.search(self.before))

    def only(self, passages: Sequence[Passage]) -> "Mention":
        return replace(self, passages=tuple(passages))

    def passage_at(self, offset: int) -> Passage:
        return self.sentence.passage_at(self.sentence.text[offset])

    def value_at(self, offset: int) -> Syntax | None:
        """The formula at this offset if it is one value. Of `\\mu = 0` and `\\sigma > 0`, that is the left side."""
        statements = self.passage_at(offset).statements
        if len(statements) != 1 or not statements[0].is_whole or joined(statements[0].trees[0], ","):
            return None
        return statements[0].trees[0]


def mentions(sentence: Sentence) -> Iterator[Mention]:
    outline = _outline(sentence)
    previous: Mention | None = None
    for start, end in _lists(outline):
        passages = tuple(map(sentence.passage_at, re.findall(FORMULA, sentence.text[start:end])))
        # In "the sum of x and the vector y", y is no more the subject than x.
        goes_on = previous and not previous.is_subject and _AND.fullmatch(outline, previous.end, start)
        if previous and outline.endswith(_FOR_ALL, 0, previous.start) and outline.startswith((" is ", " are "), end):
            goes_on = None
        before = _NOUN_IN_ING.sub(r"\1noun ", outline[max(0, start - _FAR) : start])
        is_subject = not goes_on and not _INSIDE_PHRASE.search(before)
        shared = _SHARES_VERB.match(outline, end)
        previous = Mention(sentence, outline, start, end, shared.end() if shared else end, passages, is_subject)
        yield previous


def named_in(passage: Passage) -> Symbols:
    """The symbols that an inline formula names: `A`, `x, y`, or the left side of `A \\in ...`."""
    if passage.formula.display or len(passage.statements) != 1 or passage.override == "skip":
        return ()
    tree = passage.statements[0].sides[0].tree
    if tree is None or (len(factors(tree)) == 2 and any(applications(tree))):
        return ()
    return listed_symbols(tree)


def _outline(sentence: Sentence) -> str:
    def kind(mark: re.Match[str]) -> str:
        passage = sentence.passage_at(mark[0])
        is_size = len(passage.trees) == 1 and joined(passage.trees[0], r"\times")
        return "Z" if is_size else "S" if named_in(passage) else "F"

    return _SIZE_IN_WORDS.sub("Z", re.sub(FORMULA, kind, sentence.text))


def _lists(outline: str) -> Iterator[tuple[int, int]]:
    """Where each list starts and ends. In "for all x, A is symmetric", the verb shows that A stands alone."""
    for match in _LIST.finditer(outline):
        start, end = match.span()
        is_quantified = outline.endswith(_FOR_ALL, 0, start) and outline.startswith(" are ", end)
        if end - start > 1 and (_SINGULAR_VERB.match(outline, end) or is_quantified):
            yield start, outline.rindex("S", start, end - 1) + 1
            start = end - 1
        yield start, end
