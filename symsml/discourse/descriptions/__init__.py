"""The facts in phrases such as "the symmetric matrix A" or "X and Y are independent".

A fact comes only from an affirmative clause whose subject is the symbol itself: "the square of X has mean m" says
nothing of X. `mentions` finds the symbols and what stands around them, `phrases` reads a run of adjectives and nouns,
`qualities` turns those into facts, and `predicates` follows a clause from its subject to its end.
"""

import re
from collections.abc import Iterator

from symsml.discourse.descriptions.mentions import mentions
from symsml.discourse.descriptions.predicates import facts_about
from symsml.discourse.facts import Fact
from symsml.discourse.passages import Passage
from symsml.discourse.sentences import Sentence
from symsml.syntax.tree import Syntax

_ANY = re.compile(r"\b(?:any|arbitrary|general|other|new|redefine|overwrite)(?: [\w-]+){0,3} $")
_RENAMED = re.compile(
    r"\b(?:call(?:ing)?|denot(?:e|ing)) (?:it|this|the result|the new \w+)(?: by)? $|\b(?:again|still|also) called $"
    r"|\bkeep(?:ing)? the (?:name|letter|symbol) $"
)
_FROM_HERE = re.compile(r"\b(?:from (?:here|now) on|henceforth|now),? $")
_MEANS = re.compile(r" (?:means|denotes|stands for|refers to|will (?:mean|denote))\b")
_AFTERWARDS = re.compile(r"^after (?:[a-z-]+ ){0,3}[a-z-]+, (?:the [a-z]+ )?$")
_AS_BEFORE = re.compile(r"\b(?:above|before|earlier|same|previous\w*|as in|defined|from)\b")
_BE_ONE = re.compile(
    r" be (?:the (?:true|correct|best|chosen|winning|nearest|closest|predicted|largest|smallest|first|last)\b"
    r"|an? (?:support vector|misclassified|outlier|minimi[sz]er|maximi[sz]er))"
)
_EVERY = re.compile(r"\bfor (?:all|every)(?: [\w-]+){0,3} $")
_CHANGES = re.compile(r"\bwe (?:\w+ )?(?:halve|double|increase|decrease|lower|raise|reduce|change|vary|tune) $")
_BE_ANY = re.compile(r" be (?:an?|any|two|arbitrary)\b")


def descriptions(sentence: Sentence) -> Iterator[tuple[Fact, Passage]]:
    """Each fact that the sentence states in words, with the formula that names its subject."""
    for mention in mentions(sentence):
        yield from ((fact, mention.passages[0]) for fact in dict.fromkeys(facts_about(mention)))


def changed(sentence: Sentence) -> Iterator[Syntax]:
    """The y of "after smoothing, y lies between", whose old set or law no longer holds."""
    return (each for mention in mentions(sentence) if _AFTERWARDS.search(mention.before) for each in mention.symbols)


def introduced(sentence: Sentence) -> Iterator[Syntax]:
    """The symbols of "for any vectors u, v", "let X be a ..." or "if A is not ...", which lose their meaning."""
    for mention in mentions(sentence):
        is_new = (
            _ANY.search(mention.before)
            or _RENAMED.search(mention.before)
            or (mention.before.endswith("let ") and _BE_ANY.match(mention.after))
        )
        is_new = is_new or (_FROM_HERE.search(mention.before) and _MEANS.match(mention.after))
        if is_new or (mention.before.endswith(("if ", "when ")) and mention.after.startswith(" is not ")):
            yield from mention.only([passage for passage in mention.passages if not passage.has_steps]).symbols


def renamed(sentence: Sentence) -> Iterator[Syntax]:
    """The L of "let L be the lasso objective", unless the words point back to an earlier one."""
    for mention in mentions(sentence):
        is_named = mention.before.endswith("let ") and mention.after.startswith(" be the ")
        if is_named and not sentence.cited and not _AS_BEFORE.search(mention.after):
            yield from mention.only([passage for passage in mention.passages if not passage.has_steps]).symbols


def picked(sentence: Sentence) -> Iterator[Syntax]:
    """The one index or member of "let c be the true class" or "let x_i be a support vector"."""
    for mention in mentions(sentence):
        if mention.before.endswith("let ") and _BE_ONE.match(mention.after):
            yield from mention.symbols


def generalised(sentence: Sentence) -> Iterator[Syntax]:
    """The n and A of "for all n ≥ 1" and "for every square matrix A", and the λ of "we halve λ"."""
    for mention in mentions(sentence):
        if _EVERY.search(mention.before) or _CHANGES.search(mention.before):
            yield from mention.symbols
