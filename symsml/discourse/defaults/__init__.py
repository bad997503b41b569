"""The usual meanings of notation that a document's words put in doubt.

A convention that is understood is adopted: see `conventions`. Here it is enough that the words speak of the notation
in some other way. A step that has such notation gets neither a proof nor an alarm, so the words can be loose.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symsml.discourse.conventions import complex_letters
from symsml.discourse.defaults.explanations import explained_otherwise, notations, own_formulas
from symsml.discourse.defaults.symbols import TIED, by_formulas, called_in, described_by, holds_fixed
from symsml.discourse.defaults.topics import TOPICS
from symsml.discourse.defaults.uses import Step, keywords
from symsml.discourse.sentences import Sentence
from symsml.formats.tokens import argument_at, render
from symsml.names.occurrences import free_letters, is_one_letter
from symsml.names.spelling import letter
from symsml.syntax.printing import printed
from symsml.syntax.tree import Syntax, names_in
from symsml.terms.base import ValueRecord


class Default(ValueRecord):
    """What symsml takes for granted, in words that follow "it holds if". `key` is its topic or its notation."""

    text: str
    key: str
    letters: frozenset[str] = frozenset()  # those in the sentence that casts the doubt, if the topic needs them
    variable: str = ""  # of a tie
    formula: Syntax | None = None  # the document's own, which casts doubt only if it fails in the usual meaning

    def is_used_by(self, claim: Syntax, premises: Sequence[Syntax], *, fails: bool) -> bool:
        """Whether the verdict on the claim, which holds or `fails` with these premises, may depend on this default."""
        step = Step(claim, [node for tree in (claim, *premises) for node in tree.walk()], self.letters, fails)
        if self.key == TIED:
            return holds_fixed(step, self.variable)
        if self.key in TOPICS:
            return TOPICS[self.key].applies(step)
        return any(self.key in notations(node) for node in step.nodes)


def doubted_throughout(sentences: Sequence[Sentence]) -> tuple[Default, ...]:
    """The defaults against which a document may have a convention."""
    explained = (pair for sentence in sentences if sentence.passages for pair in explained_otherwise(sentence))
    defaults = (Default(f"{written} has its usual meaning", key) for key, written in explained)
    formulas = (pair for sentence in sentences for pair in own_formulas(sentence))
    defined = (
        Default(f"{printed(tree.children[0])} has its usual meaning", key, formula=tree) for key, tree in formulas
    )
    return tuple(dict.fromkeys((*_doubted(sentences, is_convention=True), *defaults, *defined)))


def doubted_in_section(sentences: Sequence[Sentence]) -> tuple[Default, ...]:
    """The defaults that may not suit what one section is about."""
    ties = (pair for sentence in sentences if sentence.passages for pair in described_by(sentence))
    tied = (Default(f"{text} does not change with {other}", TIED, frozenset({text}), other) for text, other in ties)
    functions = frozenset().union(*map(called_in, sentences))
    shown = [("operator", functions), *(pair for sentence in sentences for pair in by_formulas(sentence))]
    shown.append(("real", complex_letters(sentences)))
    of_symbols = (Default(TOPICS[key].text, key, letters) for key, letters in shown if letters)
    return tuple(dict.fromkeys((*_doubted(sentences, is_convention=False), *tied, *of_symbols)))


def _doubted(sentences: Sequence[Sentence], *, is_convention: bool) -> Iterator[Default]:
    """The default of each topic that a sentence puts in doubt."""
    words = {sentence: _words(sentence) for sentence in sentences}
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
    signs = [sign for passage in sentence.passages for statement in passage.statements for sign in statement.signs]
    return " ".join((sentence.text, *keywords(trees), *signs))


def _words(sentence: Sentence) -> str:
    """Its words, with those in its formulas: the name of a law, or the unit of `H = 3 \\text{ bits}`."""
    names = names_in(tree for passage in sentence.passages for tree in passage.trees)
    words = [letter(text).lower() for text in sorted(names) if not is_one_letter(text)]
    for tokens in (passage.formula.tokens for passage in sentence.passages):
        texts = [argument_at(tokens, place + 1)[0] for place, token in enumerate(tokens) if token.text == r"\text"]
        words += ["in bits" for text in texts if render(text).strip() in ("bit", "bits")]
    return " ".join((sentence.text, *words)) if words else sentence.text
