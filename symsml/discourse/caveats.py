"""What the words around a step say about how strictly it is meant."""

import re
from enum import Enum, auto
from functools import lru_cache

from symsml.discourse.sentences import FORMULA
from symsml.formats.tokens import words as word_set
from symsml.patterns import deferred


class Caveat(Enum):
    """A way in which the text allows a step to differ from what its symbols say."""

    INEXACT = auto()  # "dropping constants"
    EXACT = auto()  # "with no rounding"
    HELD_FIXED = auto()  # "treating the target as a constant"
    CONDITION = auto()  # "when the indices differ": it is claimed in a case that only words describe
    VARIANT = auto()  # "with the other loss": the formulas before may not be meant
    LIKELIHOOD = auto()  # a density is taken as a function of its parameters
    SHAPES = auto()  # the numbers are the shapes of arrays
    UNIVERSAL = auto()  # "for all", or a named inequality
    PROPERTY = auto()  # the sentence speaks of a property, whose subject may not have been read
    UNREAD_WORDS = auto()  # the sentence says more than "hence we get"


_CAVEATS = {
    Caveat.INEXACT: r"drop(ping|ped)?|ignor\w+|discard\w*|throw\w* (away|out)|(keep|retain)\w* only"
    r"|neglect\w*|omit\w*|absorb\w*|up to (a|an|some|terms|constants?)"
    r"|approximat\w+|(first|second|higher)[ -]order(?! (condition|optimal))|taylor|stirling|for (large|small)"
    r"|round(ing|ed)|modulo|floating[ -]point|float\d+|semiring|finite field|broadcast\w*"
    r"|boolean|integer division|in binary|after normali[sz]\w+",
    Caveat.EXACT: r"(no|without( any)?) rounding|exact (value|answer|result)|not rounded",
    Caveat.HELD_FIXED: r"(treat|hold|held|keep|kept|regard)\w* .*(constant|fixed)|semi-gradient|stop[ -]?grad\w*"
    r"|detach\w*|freez\w+|frozen|(immediate|direct|explicit|local) (partial|derivative|gradient)",
    Caveat.CONDITION: r"(if|when|whenever|provided|as long as|in the case) (?!we |you |one |it is |this is )"
    r"[a-z -]+(?=,| *$)",
    Caveat.VARIANT: r"^(for|with|in|under) (an?|the) [a-z -]+(?=,)",
    Caveat.LIKELIHOOD: r"likelihood|as a function of",
    Caveat.SHAPES: r"shapes?|dimensions?|sizes? (is|are)",
    Caveat.UNIVERSAL: r"for (all|any|every)|always|jensen|cauchy|triangle inequality|am-gm",
    Caveat.PROPERTY: r"independen\w+|uncorrelated|i\.?i\.?d|one-hot|binary|(sums?|adds?) (up )?to|symmetr\w+|ortho\w+"
    r"|idempotent|commut\w+|eigen\w+|diagonal|normali[sz]\w+|unit (length|norm|vector)|zero[ -]mean|cent(e?re|ere)d"
    r"|unbiased|einstein|summation convention|projection|pythagor\w+|cross[ -]terms?|stationar\w+|standardi[sz]\w+"
    r"|(zero|0|plus) or (minus )?(one|1)|condition(ing|ed)? on|takes? (only )?(the )?values|heads"
    r"|remaining (fraction|probability|mass|share)|hat matrix"
    r"|simplex|perp(endicular)?|indicator|whiten\w*|sphere|z-scor\w+"
    r"|vanish\w*|markov",
}
_CAVEAT_PATTERNS = {caveat: deferred(rf"\b(?:{words})\b") for caveat, words in _CAVEATS.items()}
# Words that lead to a step and add nothing to its meaning.
_NEUTRAL = word_set(
    """a again algebra also an and are as at be becomes both by can collecting compute computing derivative
    differentiating equals expand expanding expression factor factoring finally find first follows for from get gives
    gradient have hence in is it its multiplying next now obtain of or out result see sides simplifies simplify
    simplifying so square still term terms that the then therefore this thus to we which write yields"""
)


@lru_cache(maxsize=4096)
def caveats_in(words: str) -> frozenset[Caveat]:
    """The caveats that these words raise."""
    found = {caveat for caveat, pattern in _CAVEAT_PATTERNS.items() if pattern.search(words)}
    if not _NEUTRAL.issuperset(re.findall(r"[^\W\d]+", re.sub(FORMULA, "", words))):
        found.add(Caveat.UNREAD_WORDS)
    return frozenset(found)
