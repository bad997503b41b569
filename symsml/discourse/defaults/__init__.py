"""The usual meanings of notation that a document's words put in doubt.

A convention that is understood is adopted: see `conventions`. Here it is enough that the words speak of the notation
in some other way. A step that has such notation gets neither a proof nor an alarm, so the words can be loose.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symsml.discourse.defaults.explanations import explained_otherwise, notations
from symsml.discourse.defaults.ties import TIED, called_in, described_by, holds_fixed
from symsml.discourse.defaults.topics import TOPICS
from symsml.discourse.defaults.uses import Step, keywords
from symsml.discourse.sentences import Sentence
from symsml.formats.tokens import argument_at, render
from symsml.names.occurrences import free_letters
from symsml.syntax.tree import Syntax
from symsml.terms.base import ValueRecord


class Default(ValueRecord):
    """What symsml takes for granted, in words that follow "it holds if". `key` is its topic or its notation."""

    text: str
    key: str
    letters: frozenset[str] = frozenset()  # those in the sentence that casts the doubt, if the topic needs them
    variable: str = ""  # of a tie

    @property
    def excuses(self) -> bool:
        """Whether a step that fails may be right in the other meaning. Other bases of logarithms are tried anyway."""
        return self.key != "base"

    def is_used_by(self, claim: Syntax, premises: Sequence[Syntax]) -> bool:
        step = Step(claim, [node for tree in (claim, *premises) for node in tree.walk()], self.letters)
        if self.key == TIED:
            return holds_fixed(step, self.variable)
        if self.key in TOPICS:
            return TOPICS[self.key].applies(step)
        return any(self.key in notations(node) for node in step.nodes)


def doubted_throughout(sentences: Sequence[Sentence]) -> tuple[Default, ...]:
    """The defaults against which a document may have a convention."""
    explained = (pair for sentence in sentences if sentence.passages for pair in explained_otherwise(sentence))
    defaults = (Default(f"{written} has its usual meaning", key) for key, written in explained)
    return tuple(dict.fromkeys((*_doubted(sentences, is_convention=True), *defaults)))


def doubted_in_section(sentences: Sequence[Sentence]) -> tuple[Default, ...]:
    """The defaults that may not suit what one section is about."""
    ties = (pair for sentence in sentences if sentence.passages for pair in described_by(sentence))
    tied = (Default(f"{text} does not change with {other}", TIED, frozenset({text}), other) for text, other in ties)
    functions = frozenset().union(*map(called_in, sentences))
    called = [Default(TOPICS["operator"].text, "operator", functions)] if functions else []
    return tuple(dict.fromkeys((*_doubted(sentences, is_convention=False), *tied, *called)))


def _doubted(sentences: Sequence[Sentence], *, is_convention: bool) -> Iterator[Default]:
    words = {sentence: _with_unit(sentence) for sentence in sentences}
    for key, topic in TOPICS.items():
        if topic.is_convention != is_convention:
            continue
        for before, sentence in pairwise((Sentence(), *sentences)):
            if topic.rival.search(words[sentence]) and re.search(topic.subject, _subjects(before, sentence)):
                letters = frozenset().union(*map(free_letters, sentence.inline_trees if topic.of_symbols else ()))
                yield Default(topic.text, key, letters)


def _subjects(before: Sentence, sentence: Sentence) -> str:
    """Its words, and the names of the notation in it and in the sentence before, to which it may refer."""
    trees = [tree for passage in (*before.passages, *sentence.passages) for tree in passage.trees]
    return " ".join((sentence.text, *keywords(trees)))


def _with_unit(sentence: Sentence) -> str:
    """Its words, with the unit of a formula such as `H = 3 \\text{ bits}`."""
    formulas = [passage.formula.tokens for passage in sentence.passages]
    texts = (
        argument_at(each, place + 1)[0]
        for each in formulas
        for place, token in enumerate(each)
        if token.text == r"\text"
    )
    return (
        f"{sentence.text} in bits" if any(render(text).strip() in ("bit", "bits") for text in texts) else sentence.text
    )
