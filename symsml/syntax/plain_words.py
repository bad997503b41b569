"""Words that are typed among the symbols without `\\text`, as in `f is L-smooth`."""

import re
from collections.abc import Iterator

from symsml.patterns import deferred
from symsml.syntax import vocabulary as known

# One of these, standing alone, shows that the formula is partly a sentence. No product of letters is spelled so.
_TELLING = (
    "convex|concave|smooth|lipschitz|differentiable|symmetric|invertible|nonsingular|orthogonal|orthonormal|diagonal|"
    "triangular|idempotent|definite|semidefinite|positive|nonnegative|nonzero|nonempty|random|independent|uncorrelated|"
    r"disjoint|bounded|satisfies|minimi[sz]es|depends|markov|partition|iid|i\.i\.d|psd|"
    r"with +(?:rows|columns|shape|rate|scale)|supported +on|for +(?:all|each|every|any)"
)
_SENTENCE = deferred(
    rf"(?<=[\s$-])(?:(?:{_TELLING})(?![a-z(_^])|(?:is|are|has|have|denotes)\s.*(?<![\\a-z])[a-z]{{3}})", re.IGNORECASE
)
_SHORT_WORDS = frozenset(
    """is are has an the of in on at by to as be for all any and or not non iid psd spd row set hot one two th its log
    PL PSD SPD SVD ReLU""".split()  # noqa: SIM905
)
_BEFORE_ARTICLE = ("is", "are", "has", "have", "form", "forms", "be", "denotes")
# Any other word that opens a formula is the name of what it is about.
_FIRST_WORDS = ("the", "for", "softmax", "logsumexp")
_PIECE = deferred(r"\\[A-Za-z]+|\\.|i\.i\.d\.?|[A-Za-z]+|\S", re.DOTALL)
_BEFORE_OPERAND = frozenset("+-=<>*/^_([")


def plain_phrases(source: str, names: frozenset[str]) -> dict[int, int]:
    """The end of each run of words outside all braces, by its start. `names` are symbols, however they are spelled."""
    if not _SENTENCE.search(source):
        return {}
    pieces = list(_outside_braces(source))
    if not any(_SENTENCE.match(source, piece.start()) for piece in pieces):
        return {}
    phrases: dict[int, int] = {}
    start, last = None, ""
    for place, piece in enumerate(pieces):
        text, before = piece[0], pieces[place - 1] if place else None
        is_article = text == "a" and start is not None and last in _BEFORE_ARTICLE and piece is not pieces[-1]
        if text not in names and _stands_alone(piece) and (is_article or is_word(text)):
            start = _opening(piece, before) if start is None else start
            if start is not None:
                phrases[start], last = piece.end(), text
        elif text not in ",-" or before is None or before.end() != piece.start():
            start = None
    return phrases


def _outside_braces(source: str) -> Iterator[re.Match[str]]:
    depth = 0
    for piece in _PIECE.finditer(source):
        depth -= piece[0] == "}"
        if depth == 0:
            yield piece
        depth += piece[0] == "{"


def _stands_alone(piece: re.Match[str]) -> bool:
    before, after = piece.string[: piece.start()][-1:], piece.string[piece.end() :][:1]
    return before.strip() in ("", "-", "$", ",") and after.strip() in ("", "-", ",", ".")


def is_word(text: str) -> bool:
    is_long = len(text) > 3 and text[0] != "\\" and text[1:].islower() and not set(text).isdisjoint("aeiouy")
    return is_long or text in _SHORT_WORDS


def _opening(word: re.Match[str], before: re.Match[str] | None) -> int | None:
    """Where a run that has this word first begins. None where the word is a function, or a value has to follow."""
    if word[0] in known.OPERATORS:
        return None
    if before is None:
        return word.start() if word[0].lower() in _FIRST_WORDS else None
    if before[0] == "-" and before.end() == word.start():
        return before.start()
    needs_value = before[0] in _BEFORE_OPERAND or known.LEVELS.get(known.SIGNS.get(before[0], ""), 0) >= known.RELATION
    is_mark = before.start() > 0 and word.string[before.start() - 1] in "^_"  # as in `x^* is`
    return None if needs_value and not is_mark else word.start()
