"""Symbols that words describe in terms of another, as in "write s for the sigmoid of x"."""

from collections.abc import Iterator
from itertools import pairwise

from symsml.discourse.defaults.uses import Step
from symsml.discourse.descriptions.mentions import IS, mentions
from symsml.discourse.sentences import Sentence
from symsml.names.occurrences import (
    DERIVATIVES,
    applications,
    free_letters,
    has_plain_arguments,
    letters_of,
    operators,
    variables_of,
)
from symsml.patterns import deferred
from symsml.syntax.tree import factors, joined

TIED = "tied"
_WORD = r"(?!(?:and|or|while|whereas|where|with|if|when|then|so|not|independent|constant|fixed|free)\b)[a-z'-]+"
_DESCRIBES = deferred(
    rf",? (?:{IS}|for|equals|being) (?:{_WORD} ){{0,8}}(?:of|as|from|to|times|plus|minus|twice|half)"
    rf" (?:{_WORD} ){{0,4}}"
)
# What these nouns name belongs to the other symbol, and is not worked out from it.
_BELONGS = deferred(
    r"\b(?:weights?|coefficients?|bias|parameters?|labels?|targets?|inputs?|dimension|size|length|number|index|rate"
    r"|mean|expectation|variance|covariance|deviation|precision|eigen\w+|slope|intercept|class) (?:of|to)\b"
    r"|\bof (?:size|dimension|order|length)\b"
)


def described_by(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """The letters of each symbol that the sentence describes, and of one by which it does so."""
    for first, second in pairwise(mentions(sentence)):
        words = first.outline[first.verb : second.start]
        if first.is_subject and _DESCRIBES.fullmatch(words) and not _BELONGS.search(words):
            described, others = letters_of(first.symbols), letters_of(second.symbols)
            yield from ((text, other) for text in sorted(described) for other in sorted(others - described))


def holds_fixed(step: Step, variable: str) -> bool:
    """Whether a derivative by the variable has the described symbol under it, and nothing says how that moves."""
    explained = [
        node.children[0] for node in step.nodes if joined(node, ":=", "=", "depends") and node is not step.claim
    ]
    called = tuple(function for node in step.nodes for function, _ in applications(node))
    plain = step.letters - letters_of(called) - frozenset().union(*map(free_letters, explained))
    slopes = [each for each in operators(step.claim, *DERIVATIVES) if variable in letters_of(variables_of(each))]
    is_differentiated = any(plain & free_letters(each.body) for each in slopes)
    return is_differentiated and not any(plain >= free_letters(each.body) for each in slopes)


def called_in(sentence: Sentence) -> frozenset[str]:
    """The η of a formula among the words that is just `η(t)`, which shows η to be a function."""
    calls = [pair for tree in sentence.inline_trees if len(factors(tree)) == 2 for pair in applications(tree)]
    return letters_of(tuple(function for function, bracket in calls if has_plain_arguments(bracket)))
