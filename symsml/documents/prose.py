"""What the words around a formula say about its purpose."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from symsml.documents.passages import Passage
from symsml.documents.symbols import uses


class Purpose(Enum):
    NONE = auto()
    STIPULATION = auto()  # a hypothesis or a definition
    EQUATION = auto()  # to be solved
    SOLUTION = auto()  # of the equation before
    GOAL = auto()  # to be shown later, so never to be assumed
    DOUBT = auto()  # shown in order to be rejected


_CUES = {
    Purpose.DOUBT: r"wrong|incorrect|mistake|tempt\w+|false|not true|fallacy|naive\w*(?! bayes)|guess\w*|does not hold"
    r"|(?:common|find the|spot the) errors?|do not have(?= *$)|cannot (?:conclude|say|write)|disprove|counterexample",
    Purpose.GOAL: r"(?:show|prove|verify|check|confirm)(?: that)?|theorem|claim",
    Purpose.SOLUTION: r"solving|solutions? (?:is|are)|rearrang\w+|implies|(?:long)?(?:left)?rightarrow|iff",
    Purpose.EQUATION: r"solve|set(?:ting)?|equat(?:e|ing)|to zero|condition\w*|satisf\w+|constraints?|requir\w+"
    r"|at (?:the )?(?:boundary|equilibrium)",
    Purpose.STIPULATION: r"assum\w+|suppos\w+|let|defin\w+|denot\w+|where|with|if|when|such that|subject to|s\.t\.|for",
}
_CUE = re.compile(rf"\b(?:{'|'.join(f'(?P<{purpose.name}>{cue})' for purpose, cue in _CUES.items())})(?!\w)")
_WEAK_CUES = ("where", "with", "if", "when", "for", "such that")
_FULL_STOP = r"(?<!i\.e)(?<!e\.g)(?<!i\.i\.d)(?<!w\.r\.t)[.?!](?:\s+|$)"
_SENTENCE_END = re.compile(_FULL_STOP + r"|\n\s*\n")
_DECORATION = re.compile(r"\]\([^)\s]*\)|\\(?:eq|c|auto)?ref\{[^{}]*\}|[\[*_{}]|\\(?:emph|text[a-z]+)")
_CITATION = re.compile(r"(?:ref\*?[{(]|(?:ref:|\{eq\})`|@(?=eq-))([^{}`\s,)]*[^{}`\s,.)])|\((\d+(?:\.\d+)*)\)")
_PROPERTY = re.compile(
    r"independen|uncorrelated|\bi\.?i\.?d\b|one-hot|binary|sums? (up )?to|symmetr|ortho|idempotent|commut|eigen"
    r"|diagonal|normali[sz]|unit (length|norm|vector)|zero[ -]mean|cent(e?re|ere)d|unbiased"
    r"|covariance|multivariate|by definition|einstein|summation convention"
    r"|projection|pythagor|cross[ -]term|stationar|\bsvd\b|singular value|spectral|adds? up to|standardi[sz]"
    r"|\blabels\b|bernoulli|perceptron|hat matrix|cholesky"
)
_INEXACT = re.compile(
    r"\b(drop(ping|ped)?|ignor\w+|neglect\w*|omit\w*|absorb\w*|up to (a|an|some|terms|constants?)|approximately"
    r"|(first|second|higher)[ -]order|taylor|stirling|for (large|small)|round(ing|ed)|modulo|floating[ -]point"
    r"|float\d+|boolean|integer division|in binary|shapes? (is|are)|after normali[sz]\w+)\b"
)
_LONGEST_SENTENCE = 300
_DISOWNED = re.compile(r"\W*((which|this|that) (is|would be) |an? )(clearly )?(wrong|false|absurd|(a )?contradiction)")


def plain(words: str) -> str:
    """In lower case, without emphasis, links and references."""
    return _DECORATION.sub("", words).lower()


def last_sentence(words: str) -> str:
    return plain(_SENTENCE_END.split(words.rstrip(".:? \n"))[-1]).rstrip(": \n")


def purpose(words: str) -> Purpose:
    """What the sentence that leads to a formula wants with it. A doubt outweighs all else; otherwise the last cue."""
    sentence = last_sentence(words)
    cues = [cue for cue in _CUE.finditer(sentence) if cue[0] not in _WEAK_CUES or cue.end() == len(sentence)]
    purposes = [Purpose[str(cue.lastgroup)] for cue in cues]
    return Purpose.DOUBT if Purpose.DOUBT in purposes else purposes[-1] if purposes else Purpose.NONE


def is_disowned(passage: Passage) -> bool:
    """Whether the words after a formula reject it."""
    return bool(_DISOWNED.match(plain(passage.after)))


def lead_in(earlier: str, passage: Passage) -> str:
    """The sentence up to a formula, with the remarks in it. `earlier` is that of the formula before."""
    remarks = [remark for chain in passage.chains for remark in (*chain.remarks, *chain.reasons)]
    start = "" if ends_sentence(passage.before.rstrip(".: \n")) else earlier[-_LONGEST_SENTENCE:]
    return " ".join([start, last_sentence(passage.before), *remarks]).lower()


def is_inexact(sentence: str) -> bool:
    """Whether it allows `=` between sides that differ."""
    return bool(_INEXACT.search(sentence))


def is_likelihood(sentence: str) -> bool:
    return bool(re.search("likelihood|as a function of", sentence))


def properties_near(passage: Passage) -> set[str]:
    """The properties in the words around a formula: a step may need them, and they may not have been read."""
    remarks = [remark for chain in passage.chains for remark in chain.remarks]
    return {match[0] for match in _PROPERTY.finditer(" ".join([passage.before, passage.after, *remarks]).lower())}


def cited(texts: Sequence[str]) -> list[str]:
    """The labels and equation numbers to which these words refer."""
    return [match[1] or match[2] for text in texts for match in _CITATION.finditer(text)]


def opens_case(words: str) -> bool:
    """Whether a sentence starts here that holds only under the formula that follows, as in "If x = 0, then"."""
    is_new_sentence = ends_sentence(words) or words[:1].isupper()
    return is_new_sentence and bool(re.fullmatch(r"\W*(\w+,? )?(if|when)", last_sentence(words)))


def tries_value(passage: Passage) -> bool:
    """Whether a sentence starts here that is about one value, as in "With λ = 0, we get"."""
    words = passage.before
    is_opening = (ends_sentence(words) or words[:1].isupper()) and re.fullmatch("with|for|at", last_sentence(words))
    values = [chain.sides[-1] for chain in passage.chains if chain.is_equation]
    return bool(is_opening and values) and not passage.formula.display and not any(map(uses, values))


def is_case(words: str) -> bool:
    return bool(re.search(r"\b(when(ever)?|unless|at|if|except|case( of| where)?)$", words.rstrip()))


def explains_previous(words: str) -> bool:
    return bool(re.match(r"[\s,.]*(where|with|here|in which)\b(?! we)", words.lower()))


def ends_sentence(words: str) -> bool:
    return bool(_SENTENCE_END.search(words))


def has_full_stop(words: str) -> bool:
    """A blank line alone is no end: it also sets off a display."""
    return bool(re.search(_FULL_STOP, words))
