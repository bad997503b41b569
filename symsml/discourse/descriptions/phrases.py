"""Runs of adjectives and nouns, such as "symmetric n × n matrices", and the table of the words that are understood."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from symsml.discourse.descriptions.mentions import CONJUNCTIONS, PREPOSITIONS
from symsml.discourse.facts import Trait
from symsml.patterns import deferred


class Of(Enum):
    """What a word's givens can be said of."""

    ANYTHING = auto()
    MATRIX = auto()  # "symmetric" says something else of a density, and "orthogonal" of two vectors
    NUMBER = auto()  # a "positive" matrix may be positive definite
    SEVERAL = auto()  # "independent"


class Word(NamedTuple):
    """`givens` are in the words that a given has for them. `denial` is what "not" before the word shows."""

    pattern: str
    traits: tuple[Trait, ...] = ()
    givens: tuple[str, ...] = ()
    of: Of = Of.ANYTHING
    denial: Trait | None = None


def _of_squares(pattern: str, *givens: str, denial: Trait | None = None) -> Word:
    return Word(pattern, (Trait.SQUARE,), givens, Of.MATRIX, denial)


_MATRIX = "matri(?:x|ces)"
_RANDOM = (Trait.RANDOM,)
SIZE = Word(r"Z(?:[ -]+by[ -]+Z|[ -]*dimensional|-(?=vector))?")
MATRIX = Word(_MATRIX, (Trait.MATRIX,))
VECTOR = Word("vectors?", (Trait.VECTOR,))
FUNCTION = Word("functions?", (Trait.FUNCTION,))
SUMS_TO_ONE = Word("one[ -]hot|probability(?= vector)", (Trait.RESTRICTED,))
ONE_LENGTH = Word("unit(?:[ -](?:norm|length))?(?= vector)|unit[ -](?:norm|length)", (Trait.VECTOR,), ("unit vector",))
ORTHOGONAL = _of_squares("ortho(?:gonal|normal)", "orthogonal")
_JOINT = Word("and")
# Phrases that begin with an adjective of the table, and say nothing of the kind.
_IDIOMS = Word(
    r"square[ -]root|(?:positive|negative) (?:class|example|part|pair|sample|label)\w*"
    r"|independent (?:variable|component)s?(?! with)|random (?:seed|forest)s?|fixed[ -]point"
    r"|diagonal (?:entr|element|block|part|loading)\w*"
    r"|linearly independent|ortho\w+ (?:complement|basis|set|columns?|rows?)"
)
# A longer phrase comes before its beginning.
_ADJECTIVES = (
    SIZE,
    _of_squares("(?:skew|anti)[ -]?symmetric", "skew-symmetric"),
    Word("(?:non-?|a|un)symmetric", (Trait.NOT_SYMMETRIC,)),
    _of_squares("symmetric", "symmetric", denial=Trait.NOT_SYMMETRIC),
    _of_squares("positive[ -]semi[ -]?definite|non-?negative[ -]definite|psd", "positive semidefinite"),
    _of_squares("positive[ -]definite|spd", "positive definite"),
    _of_squares("negative[ -]semi[ -]?definite", "negative semidefinite"),
    _of_squares("negative[ -]definite", "negative definite"),
    _of_squares("orthogonal(?= project)", "symmetric"),
    ORTHOGONAL,
    _of_squares(f"(?:rotation|permutation)(?= {_MATRIX})", "orthogonal"),
    _of_squares(f"(?:covariance|gram|precision|hessian)(?= {_MATRIX})", "symmetric"),
    _of_squares("idempotent", "idempotent"),
    _of_squares("diagonal", "diagonal"),
    _of_squares("lower[ -]triangular", "lower triangular"),
    _of_squares("upper[ -]triangular", "upper triangular"),
    _of_squares("invertible|non-?singular", "invertible"),
    _of_squares("square"),
    Word("full[ -]column[ -]rank", (Trait.MATRIX,), ("full column rank",), Of.MATRIX),
    Word("full[ -]row[ -]rank", (Trait.MATRIX,), ("full row rank",), Of.MATRIX),
    Word("row(?= vector)", (Trait.ROW,)),
    ONE_LENGTH,
    SUMS_TO_ONE,
    Word("positive", (), ("positive",), Of.NUMBER),
    Word("negative(?![ -](?:semi|def|log))", (Trait.RESTRICTED,)),
    Word("non-?negative", (), ("nonnegative",), Of.NUMBER),
    Word("non-?zero", (), ("nonzero",), Of.NUMBER),
    Word(r"real(?:[ -]valued)?(?= (?:random )?(?:variable|constant))", (Trait.SCALAR,)),
    Word("zero[ -]mean|mean[ -]zero", _RANDOM, ("zero mean",)),
    Word(r"i\.?i\.?d\.?|independent(?:ly)?,? (?:and )?identically distributed", _RANDOM, ("iid",), Of.SEVERAL),
    Word("pairwise independent", (), ("pairwise independent",), Of.SEVERAL),
    Word("(?:mutually |statistically )?independent", (), ("independent",), Of.SEVERAL, Trait.NOT_INDEPENDENT),
    Word("(?:pairwise |mutually )?uncorrelated", _RANDOM, ("uncorrelated",), Of.SEVERAL, Trait.NOT_INDEPENDENT),
    Word("correlated", (Trait.RANDOM, Trait.NOT_INDEPENDENT)),
    Word("mutually exclusive|disjoint(?= events)", (), ("disjoint",), Of.SEVERAL),
    Word("fixed|deterministic|non-?random", (Trait.CONSTANT,)),
    Word("random|stochastic(?= gradient)|identically distributed", _RANDOM),
    Word(
        r"real(?:[ -]valued)?|column|strictly|known|unknown|arbitrary|both|all|each|also|again|still|binary|discrete"
        r"|continuous|gaussian|normal|standard|full[ -]rank|cent(?:e?re|ere)d|\w+-dimensional|corresponding|small|large"
        r"|general|generic|unbiased|learnable|trainable|same|other|another|new|true|second|two|three"
    ),
)
# These are also nouns when they come last.
_NOUNS = (
    MATRIX,
    VECTOR,
    FUNCTION,
    Word("hessian", (Trait.SQUARE,), ("symmetric",), Of.MATRIX),
    _of_squares(f"(?<=orthogonal )project(?:ion|or)s?(?: {_MATRIX})?", "idempotent"),
    Word("scalars?|numbers?|reals|(?:learning|decay|error) rates?|step[ -]?sizes?|temperature", (Trait.SCALAR,)),
    Word("integers?", (Trait.SCALAR,), ("integer",)),
    Word("constants?|(?<!random )(?:hyper-?)?parameters?", (Trait.CONSTANT,)),
    Word("noises?|estimators?", _RANDOM),
    Word("events?", (), ("event",)),
    # They need not commute, and what holds for all square matrices holds for them.
    Word(
        "quaternions?|(?:linear )?operators?|permutations?|strings?|group elements?|elements? of a group",
        (Trait.SQUARE,),
    ),
    Word(
        r"variables?|samples?|observations?|draws?|copies|weights?|inputs?|outputs?|errors?|terms?|values?|points?"
        r"|coefficients?|factors?|quantit(?:y|ies)|covariances?|variances?|data|features?|labels?|targets?"
        r"|blocks|block(?![ -][a-z])|arrays?"
    ),
)
_KNOWN = (_IDIOMS, *_ADJECTIVES, *_NOUNS, _JOINT)
_WORD = deferred(rf"(?:{'|'.join(f'({word.pattern})' for word in _KNOWN)})(?:(?![\w-])|(?<=-))")
_STOP = deferred(rf"(?:{PREPOSITIONS}|{CONJUNCTIONS}|an?|the|too|not|nor|no|respectively|distributed|drawn|sampled)\b")
_OTHER = deferred(r"[a-z][\w'-]*")
_GAP = deferred(r"(,?) *")
# An adjective before one of these is meant in another sense: "symmetric about 0", "constant on each cell".
_RELATIVE = deferred(
    rf"(?!with (?!respect|high|prob|S|the|each|all)|for (?:all|every|each|any)|of (?:size|shape|dim))"
    rf"(?:{PREPOSITIONS}|conditional\w*)\b"
)
_NEW_CLAUSE = deferred(r"[SF]|(?:is|are|has|have|be)\b")
_MOST_OTHERS = 2


class Token(NamedTuple):
    """`word` is None for a word that is not in the table."""

    word: Word | None
    start: int
    end: int


class Phrase(NamedTuple):
    """`end` is where the run of words ends, whether or not any of them was understood."""

    tokens: tuple[Token, ...]
    end: int
    is_understood: bool = False  # whether every word was

    @property
    def words(self) -> list[Word]:
        return [token.word for token in self.tokens if token.word is not None]

    @property
    def has_noun(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].word in _NOUNS

    def parts(self) -> list["Phrase"]:
        """The phrases of "orthogonal and symmetric matrices", each with the noun that they share."""
        groups: list[list[Token]] = [[]]
        for token in self.tokens:
            if token.word is not _JOINT:
                groups[-1].append(token)
            elif groups[-1]:
                groups.append([])
        has_own_nouns = any(token.word in _NOUNS for group in groups[:-1] for token in group)
        shared = self.tokens[-1:] if self.has_noun and not has_own_nouns else ()
        return [Phrase((*group, *shared), self.end) for group in groups]


def phrase_from(outline: str, start: int) -> Phrase:
    """The phrase that starts here, as after "is a"."""
    tokens = _tokens(outline, start, len(outline))
    joints = [place for place, token in enumerate(tokens) if token.word is _JOINT]
    for place in joints:
        following = _GAP.match(outline, tokens[-1].end)
        assert following is not None
        is_after_noun = tokens[place - 1].word in _NOUNS and place > 0
        is_last = place == joints[-1] and _NEW_CLAUSE.match(outline, following.end())
        has_other = place + 1 == len(tokens) or tokens[place + 1].word is None
        if is_after_noun or is_last or has_other:
            tokens = tokens[:place]
            break
    while tokens and tokens[-1].word is _JOINT:
        tokens.pop()
    end = tokens[-1].end if tokens else start
    rest = outline[end:].lstrip(", ")
    if re.match(r"(?:or|plus|minus|times)\b", rest):
        return Phrase((), end)
    is_adjective = bool(tokens) and (tokens[-1].word in _ADJECTIVES or re.search(r"(?<!\ba) constant$", outline[:end]))
    if is_adjective and _RELATIVE.match(outline, end + 1):
        end = tokens.pop().start - 1
    if re.match(r"between\b", rest) and "covariance" in outline[start:end]:
        return Phrase((), end)  # a cross-covariance
    return Phrase(_understood(tokens), end, all(token.word is not None for token in tokens))


def phrase_before(outline: str, end: int) -> Phrase:
    """The phrase that ends here, as in "the symmetric matrix" before a symbol. It starts with a word of the table."""
    for match in deferred(r"(?<![\w-])\w").finditer(outline, max(0, end - 100), end):
        tokens = _tokens(outline, match.start(), end)
        if not tokens or outline[tokens[-1].end : end] != " " or tokens[0].word in (None, _JOINT):
            continue
        words = [token.word for token in tokens]
        others = [token for token in tokens if token.word is None]
        is_verb = any(outline[: token.end].endswith(("s", "ed")) for token in others)
        follows_noun = any(first in _NOUNS and second not in _NOUNS for first, second in pairwise(words))
        if words[-1] is not _JOINT and not is_verb and not follows_noun and (not others or words[-1] in _NOUNS):
            is_modified = re.search(r"(?:\w\wly|block|piecewise|non|semi|quasi|anti) $", outline[: match.start()])
            return Phrase(_understood(tokens[1:] if is_modified and tokens[0].word not in _NOUNS else tokens), end)
    return Phrase((), end)


def _tokens(outline: str, start: int, end: int) -> list[Token]:
    """The words from `start` up to the first that can't be part of a noun phrase. A comma counts as "and"."""
    tokens: list[Token] = []
    while start < end:
        if match := _WORD.match(outline, start, end):
            assert match.lastindex is not None
            tokens.append(Token(_KNOWN[match.lastindex - 1], start, match.end()))
        elif not _STOP.match(outline, start) and (match := _OTHER.match(outline, start, end)):
            tokens.append(Token(None, start, match.end()))
        else:
            break
        gap = _GAP.match(outline, match.end())
        assert gap is not None
        if gap[1]:
            tokens.append(Token(_JOINT, gap.start(), gap.start() + 1))
        start = gap.end()
    return tokens


def _understood(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """The words that can be trusted.

    None can if the last is unknown, as in "a matrix norm". An unknown word may change the adjective after it, as in
    "block diagonal". Of the nouns in "a noise covariance matrix", only the last says what the symbol is.
    """
    others = sum(token.word is None for token in tokens)
    if not tokens or tokens[-1].word in (None, _IDIOMS) or others > _MOST_OTHERS:
        return ()
    kept = []
    for place, token in enumerate(tokens):
        says_much = token.word is not None and (token.word in _ADJECTIVES[1:] or bool(token.word.givens))
        is_changed = place > 0 and tokens[place - 1].word is None and says_much
        is_modifier = token.word in _NOUNS and place + 1 < len(tokens) and tokens[place + 1].word is not _JOINT
        if token.word is not None and not is_changed and not (is_modifier and not _is_also_adjective(token.word)):
            kept.append(token)
    return tuple(kept)


def _is_also_adjective(noun: Word) -> bool:
    """As in "a scalar parameter", "a constant vector" and "a noise term"."""
    return not {Trait.SCALAR, Trait.CONSTANT, Trait.RANDOM}.isdisjoint(noun.traits)
