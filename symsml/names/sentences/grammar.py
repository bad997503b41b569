"""The grammar of a given in words.

    given     = sentence, {joint, sentence}
    sentence  = [opening], [noun phrase], subjects, part, {joint, part}
    part      = [copula], [determiner], {adjective | noun}, {complement}  |  ("has" | "with"), attribute

A part is understood whole or not at all, since one unknown word can undo its neighbour, as in "almost orthogonal".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symsml.errors import Span
from symsml.names.references import bare
from symsml.names.rewriting import substituted
from symsml.names.sentences.complements import ATTRIBUTES, COMPLEMENTS
from symsml.names.sentences.entries import Entry, Kind, Use
from symsml.names.sentences.modifiers import HEADS, IDIOMS, MODIFIERS
from symsml.names.sentences.pieces import SLOT, Piece
from symsml.names.sentences.setting import Setting, head_of
from symsml.syntax import vocabulary as known
from symsml.syntax.building import name
from symsml.syntax.tree import Bracket, Infix, Script, Syntax, infix, items, joined, unwrapped

_COPULA = (
    r"(?:(?:which |that )?(?:is|are)(?: assumed to be| taken to be| assumed)?|be|being|denotes?|forms?|stands? for|"
    r"follows?|represents?|lies?(?= (?:strictly )?between))"
)
_HAS = r"(?:(?:which |that )?(?:has|have)|having|with(?! respect to))"
_DETERMINER = "an?|the|its"
_OPENING = r"(?:let|assume|suppose|we assume|assuming|fix|where|here|and|with)(?: that)?"
_JOINT = r"(?:[,;:()]|and|but|such that|so that|where|satisfying|satisfies|satisfy)"
_FUNCTION_WORD = "(?:of|on|in|to|by|for|from|with|and|has|have|is|are|under|over)"
# Before a formula, these make it no subject, or speak of only some of its members.
_NOT_OF_ALL = ("given", "some", "two", "three", "for", "conditional", "conditioned")
_OF_A_LAW = ("on", "over", "of")
_SUBJECTS = r"#(?: (?:, and|,|and) #)*"
_SIGNS = (
    r"\in",
    r"\sim",
    r"\sim_{iid}",
    r"\subseteq",
    "=",
    ":=",
    r"\equiv",
    "<",
    ">",
    r"\le",
    r"\ge",
    r"\succ",
    r"\succeq",
)


class Phrase(NamedTuple):
    entry: Entry
    text: str
    values: tuple[Syntax, ...]


class Unknown(NamedTuple):
    """A part that is not understood. `words` are those of its words that no row has."""

    pieces: tuple[Piece, ...]
    words: tuple[str, ...]
    is_attribute: bool

    @property
    def is_complement(self) -> bool:
        """Whether it says more of a noun that was understood."""
        return self.is_attribute or self.pieces[0].text in _OF_A_LAW

    @property
    def span(self) -> Span:
        return Span(self.pieces[0].span.start, self.pieces[-1].span.end)


@dataclass
class Sentence:
    """`statement` is the formula that the sentence opens with, if that says something by itself, as `x > 0` does.

    `asides` are the statements among the other formulas, such as the `L > 0` of "with constant L > 0".
    """

    span: Span
    subjects: tuple[Syntax, ...]
    statement: Syntax | None
    has_verb: bool = False
    is_definite: bool = False  # whether it has a "the"
    phrases: list[Phrase] = field(default_factory=list)
    asides: list[Syntax] = field(default_factory=list)
    unknown: list[Unknown] = field(default_factory=list)

    @property
    def kinds(self) -> frozenset[Kind]:
        return frozenset(phrase.entry.kind for phrase in self.phrases)


def subjects_of(tree: Syntax) -> tuple[tuple[Syntax, ...], bool]:
    """What the words after a formula are about, and whether the formula is a statement."""
    if joined(tree, ":") and joined(tree.children[1], r"\to"):
        return items(tree.children[0]), True
    *others, last = items(tree)
    if isinstance(last, Infix) and joined(last, *_SIGNS):
        is_between = len(last.operands) == 3 and joined(last, "<", r"\le")
        return (*others, last.operands[is_between]), True
    is_statement = isinstance(last, Infix) and known.LEVELS[last.signs[0].text] <= known.RELATION
    if is_statement and not (joined(last, r"\to") and len(items(last, r"\to")) > 2):
        return (tree,), True
    return tuple(member for each in (*others, last) for member in _members(each)), False


def _members(node: Syntax) -> tuple[Syntax, ...]:
    """`(x_t)` and `{x_i}_{i=1}^n` stand for their members."""
    bracket = node.base if isinstance(node, Script) else node
    named = bare(bracket.content) if isinstance(bracket, Bracket) and bracket.opening in ("(", r"\{") else None
    if named is None or len(named.indices) != 1:
        return (node,)
    member, (index,) = bracket.children[0], named.indices
    if not isinstance(node, Script) or node.sup is None or node.sup == name(r"\infty"):
        return (member,)
    if node.sub is None or not joined(node.sub, "=") or node.sub.children[0] != index:
        return (node,)
    first, last = (substituted(member, {index: limit}) for limit in (node.sub.children[1], node.sup))
    return first, name(r"\dots"), last


def sentences(pieces: Sequence[Piece], setting: Setting) -> list[Sentence] | None:
    """None if the given does not have this form."""
    parser, found = _Parser(_with_roles_first(_with_parts_as_attributes(list(pieces))), setting), []
    while not parser.is_done:
        if (sentence := parser.sentence()) is None:
            return None
        found.append(sentence)
    return found


def _with_parts_as_attributes(pieces: list[Piece]) -> list[Piece]:
    """ "The columns of Q are orthonormal" is "Q has orthonormal columns", and so is "whose columns are …"."""
    text = " ".join(piece.text for piece in pieces)
    if match := re.fullmatch(r"(.*) whose (\w+(?: \w+)?) (?:is|are)(?: all)?(?: \w+)+", text):
        start = len(match[1].split())
        verb = start + 1 + len(match[2].split())
        adjectives = [piece for piece in pieces[verb + 1 :] if piece.text != "all"]
        return [*pieces[:start], pieces[start]._replace(text="with"), *adjectives, *pieces[start + 1 : verb]]
    if match := re.fullmatch(r"((?:all |the )*)(?:diagonal )?\w+ of # (?:is|are)(?: all)?(?: \w+)+", text):
        start, slot = len(match[1].split()), text.split().index(SLOT)
        adjectives = [piece for piece in pieces[slot + 2 :] if piece.text != "all"]
        return [pieces[slot], pieces[slot + 1]._replace(text="has"), *adjectives, *pieces[start : slot - 1]]
    return pieces


def _with_roles_first(pieces: list[Piece]) -> list[Piece]:
    """After a law, "where b is the rate" is "with rate b"."""
    if not (pieces and pieces[0].tree and any(joined(node, r"\sim") for node in pieces[0].tree.walk())):
        return pieces
    found = list(pieces)
    for place in reversed(range(2, len(pieces))):
        text = " ".join(piece.text for piece in pieces[place:])
        if match := re.match(r"# is the (?:shape|rate|scale)(?: parameter)?(?= and| [,)]|$)", text):
            role = pieces[place + 3]
            found[place : place + len(match[0].split())] = role._replace(text="with"), role, pieces[place]
    return found


class _Parser:
    def __init__(self, pieces: list[Piece], setting: Setting) -> None:
        self.pieces, self.setting, self.place = pieces, setting, 0

    @property
    def is_done(self) -> bool:
        return self.place >= len(self.pieces)

    def ahead(self, pattern: str) -> list[Piece]:
        """The pieces that the pattern matches from here."""
        match = re.match(f"(?:{pattern})(?= |$)", " ".join(piece.text for piece in self.pieces[self.place :]))
        return self.pieces[self.place : self.place + len(match[0].split())] if match else []

    def take(self, pattern: str) -> list[Piece]:
        found = self.ahead(pattern)
        self.place += len(found)
        return found

    def sentence(self) -> Sentence | None:
        start = self.pieces[self.place].span.start
        self.take(_OPENING)
        before = self.take(r"[^#]*[^# ](?= #)")
        trees = [piece.tree for piece in self.take(_SUBJECTS) if piece.text == SLOT]
        formulas = [tree for tree in trees if tree is not None]
        if not trees or len(formulas) < len(trees) or any(piece.text in _NOT_OF_ALL for piece in before):
            return None
        found = [subjects_of(tree) for tree in formulas]
        statements = [tree for tree, (_, is_statement) in zip(formulas, found, strict=True) if is_statement]
        subjects = tuple(subject for group, _ in found for subject in group)
        if self.ahead("(?:is|be) a (?:pair|triple) of|(?:is|forms?) a (?:first order )?markov"):
            subjects = tuple(each for subject in subjects for each in items(unwrapped(subject)))
        if statements and len(statements) < len(formulas):
            # In `A and B ∈ ℝ^{n×n}`, the relation is about both.
            if statements != formulas[-1:] or not joined(items(formulas[-1])[-1], r"\in"):
                return None
            statements = [infix(",", *[part for tree in formulas for part in items(tree)])]
        sentence = Sentence(Span(start, self.pieces[-1].span.end), subjects, statements.pop() if statements else None)
        sentence.asides += statements
        if before:
            _Parser(before, self.setting).predicate(sentence)
        self.predicate(sentence)
        return sentence

    def predicate(self, sentence: Sentence) -> None:
        # After a law, its parameters need no "with".
        is_attribute = any(joined(node, r"\sim") for node in sentence.statement.walk()) if sentence.statement else False
        while True:
            has_joint = bool(self.take(f"{_JOINT}(?: {_JOINT})*"))
            if has_joint and self.accept_range(sentence):
                continue
            if self.is_done or ((has_joint or self.ahead("with")) and self.opens_sentence()):
                return
            if self.take(_COPULA):
                sentence.has_verb, is_attribute = True, False
            elif not self.best(COMPLEMENTS, sentence) and self.take(_HAS):
                is_attribute = True
            start, count = self.place, len(sentence.phrases)
            if not self.part(sentence, is_attribute):
                del sentence.phrases[count:]
                self.place = start
                self.skip_part(sentence, is_attribute)

    def accept_range(self, sentence: Sentence) -> bool:
        """Take the `i = 1, …, n` or `i ≠ j` after words about x_i."""
        tree = next((piece.tree for piece in self.ahead("#(?= [,;)]|$)")), None)
        indices = {index for each in sentence.subjects if (named := head_of(each)) for index in named.indices}
        if tree is None or not isinstance(first := items(tree)[0], Infix) or indices.isdisjoint(first.operands):
            return False
        self.place += 1
        sentence.phrases.append(Phrase(Entry(SLOT, "range"), SLOT, (tree,)))
        return True

    def opens_sentence(self) -> bool:
        if self.ahead(f"(?:let )?(?:the [a-z ]+ )?{_SUBJECTS} (?:{_COPULA}|has|have|do|does)"):
            return True
        formula = self.ahead("(?:with )?#")
        return bool(formula and formula[-1].tree and subjects_of(formula[-1].tree)[1])

    @property
    def ends_part(self) -> bool:
        return self.is_done or bool(self.ahead(f"{_JOINT}|{_HAS}|(?:which|that) (?:is|are)"))

    def part(self, sentence: Sentence, is_attribute: bool) -> bool:
        start = self.place
        sentence.is_definite |= [piece.text for piece in self.take(_DETERMINER)] in (["the"], ["its"])
        if not (is_attribute and self.accept(ATTRIBUTES, sentence)):
            # "Has a Poisson distribution" describes the subject itself, and so may the first words after a law.
            is_first = not sentence.phrases and self.pieces[start - 1].text in ("(", SLOT)
            names_law = bool(self.ahead(r"(?:(?!and|with)\w+ )+(?:distribution|law)"))
            is_of_subject = not is_attribute or names_law or is_first
            while is_of_subject and not self.ahead(IDIOMS) and self.accept(MODIFIERS, sentence, unless=COMPLEMENTS):
                pass
        while self.accept(COMPLEMENTS, sentence):
            pass
        # A density is one, whatever it is a density of.
        has_law = (
            bool(sentence.phrases) and sentence.phrases[-1].entry.kind == "law" and self.ahead("|".join(_OF_A_LAW))
        )
        return (self.ends_part or bool(has_law)) and self.place > start

    def skip_part(self, sentence: Sentence, is_attribute: bool) -> None:
        start, words = self.place, []
        scratch = Sentence(sentence.span, sentence.subjects, None, phrases=list(sentence.phrases))
        while not self.is_done and (self.place == start or not self.ends_part or self.continues_list()):
            if not (self.take(_DETERMINER) or self.accept(MODIFIERS, scratch)):
                words.append(self.pieces[self.place].text)
                self.place += 1
        pieces = self.pieces[start : self.place] or self.pieces[-1:]
        sentence.unknown.append(Unknown(tuple(pieces), tuple(words), is_attribute))

    def continues_list(self) -> bool:
        """Whether "and Y" follows the X of "of X and Y"."""
        return self.pieces[self.place - 1].text == SLOT and bool(self.ahead("and #$"))

    def matches(self, entries: Sequence[Entry], sentence: Sentence) -> Iterator[tuple[int, Phrase, list[Syntax]]]:
        """Each row that fits here, with its length and the statements among its formulas."""
        heads = {kind for kind, nouns in HEADS.items() if self.ahead(f"(?:(?!{_FUNCTION_WORD} )[a-z#]+ )*(?:{nouns})")}
        kinds, last = sentence.kinds | heads, self.pieces[self.place - 1].text if self.place else ""
        earlier = tuple(value for phrase in sentence.phrases for value in phrase.values)
        for entry in entries:
            pieces = self.ahead(entry.pattern)
            trees = [piece.tree for piece in pieces if piece.text == SLOT]
            if pieces and all(trees):
                values, asides = [], []
                for tree in filter(None, trees):
                    subjects, is_statement = subjects_of(tree)
                    is_aside = is_statement and entry.kind != "range"
                    values.append(infix(",", *subjects) if is_aside else tree)
                    asides += [tree] if is_aside else []
                if entry.when(Use(sentence.subjects, tuple(values), kinds, last, earlier, self.setting)):
                    yield len(pieces), Phrase(entry, " ".join(piece.text for piece in pieces), tuple(values)), asides

    def best(self, entries: Sequence[Entry], sentence: Sentence) -> tuple[int, Phrase, list[Syntax]] | None:
        return max(self.matches(entries, sentence), key=lambda match: match[0], default=None)

    def accept(self, entries: Sequence[Entry], sentence: Sentence, unless: Sequence[Entry] = ()) -> bool:
        """Take the longest phrase of the entries, unless one of the others is longer."""
        found = self.best(entries, sentence)
        if found is None or ((other := self.best(unless, sentence)) and other[0] > found[0]):
            return False
        self.place += found[0]
        sentence.phrases.append(found[1])
        sentence.asides += found[2]
        return True
