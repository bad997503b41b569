"""The kinds of mistake that a repair can name, and the kinds of hypothesis that an author can leave out."""

from enum import Enum, StrEnum, auto, unique
from typing import Literal

HintKind = Literal["typo", "edit", "rewrite", "hypothesis"]


@unique
class Mistake(Enum):
    """Each has its words, with a gap for each part that they name; its kind of hint; and its cost.

    `cost` ranks how readily such an edit repairs a step by coincidence: from 1, hardly ever, to 4, very readily.
    """

    WRONG_SIGN = "wrong sign", "typo", 1
    EXTRA_MINUS = "extra minus sign", "edit", 1
    MISSING_MINUS = "missing minus sign", "edit", 1
    WRONG_CONSTANT = "wrong constant", "typo", 1
    WRONG_VALUE = "wrong value", "edit", 3
    ROUNDED_VALUE = "a rounded value is not exact", "edit", 1
    MISSING_CONSTANT = "missing factor {0}", "edit", 2
    EXTRA_CONSTANT = "extra factor {0}", "edit", 1
    WRONG_EXPONENT = "wrong exponent", "typo", 1
    MISSING_SQUARE = "missing square", "edit", 1
    EXTRA_EXPONENT = "extra exponent", "edit", 1
    MISPLACED_EXPONENT = "misplaced exponent", "edit", 2
    MISSING_INVERSE = "missing inverse", "edit", 2
    MISSING_TRANSPOSE = "missing transpose", "edit", 2
    EXTRA_TRANSPOSE = "extra transpose", "edit", 2
    MISSING_ROOT = "missing root", "edit", 1
    EXTRA_ROOT = "extra root", "edit", 1
    MISSING_FUNCTION = "missing {0}", "edit", 2
    EXTRA_FUNCTION = "extra {0}", "edit", 2
    WRONG_FUNCTION = "wrong function", "edit", 2
    WRONG_UPPER_LIMIT = "wrong upper limit", "edit", 2
    WRONG_LOWER_LIMIT = "wrong lower limit", "edit", 2
    WRONG_INDEX = "wrong index", "edit", 3
    SWAPPED_INDICES = "swapped indices", "edit", 2
    WRONG_SYMBOL = "wrong symbol", "edit", 3
    WRONG_DECORATION = "wrong accent, font or prime", "edit", 3
    EXCHANGED_SYMBOLS = "{0} and {1} exchanged", "edit", 3
    SWAPPED_ARGUMENTS = "swapped arguments", "edit", 2
    MISSING_CONDITION = "missing condition {0}", "edit", 3
    EXTRA_CONDITION = "extra condition {0}", "edit", 3
    WRONG_ORDER = "factors in the wrong order", "edit", 2
    UPSIDE_DOWN = "fraction upside down", "edit", 1
    STRAY_SIGN = "stray {0} inside a product", "edit", 1
    LOST_SIGN = "missing {0} between two terms", "edit", 1
    MISSING_BRACKETS = "missing brackets", "edit", 1
    EXTRA_BRACKETS = "extra brackets", "edit", 1
    WRONG_DIRECTION = "wrong relation", "rewrite", 2
    NOT_STRICT = "wrong relation", "rewrite", 3
    ONE_DIRECTION = "only one direction holds", "rewrite", 3
    MISSING_FACTOR = "missing factor {0}", "edit", 3
    EXTRA_FACTOR = "extra factor", "rewrite", 3
    MISSING_TERM = "missing term {0}", "rewrite", 3
    EXTRA_TERM = "extra term", "rewrite", 3
    # The whole quotient or difference of the sides, one of which repairs nearly any equation.
    QUOTIENT = "missing factor {0}", "edit", 4
    REMAINDER = "missing term", "rewrite", 4
    SYMMETRIC_DERIVATIVE = "another convention, in which mirrored entries of {0} vary together", "rewrite", 1

    def __init__(self, words: str, kind: HintKind, cost: int) -> None:
        self.words, self.kind, self.cost = words, kind, cost


class Hypothesis(StrEnum):
    SYMMETRIC = auto()
    COMMUTING = auto()
    INDEPENDENT = auto()
    SUM_ONE = auto()
    SUM_ZERO = auto()
    MEAN_ZERO = auto()
    NOT_NEGATIVE = auto()
    POSITIVE = auto()
    SEMIDEFINITE = auto()
    DEFINITE = auto()
    ORTHOGONAL = auto()
    SQUARE = auto()
