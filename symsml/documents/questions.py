"""All that is needed to judge one step, with no reference to the document, so that any process can judge it."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from symsml.documents.findings import Judgement, Premise, Step
from symsml.documents.scope import Fact
from symsml.documents.symbols import free_names
from symsml.formats.tokens import Tokens

DERIVATIVE = r"\\partial|\\nabla|frac ?\{ ?(?:\\mathrm\{d\}|d)|'"


class Role(Enum):
    """What a step's place in the document says about it."""

    LINK = auto()  # a later link of a chain: nearly always a claim
    OPENING = auto()  # the first link: a claim, an equation to solve or a hypothesis
    RESTATEMENT = auto()  # a name that is already defined: a claim, or a new definition
    STIPULATION = auto()  # no claim, though it may be true anyway
    DEFINITION = auto()


@dataclass(frozen=True)
class Question:
    """`sides` are all those of the step's chain. `settled` means that the text says nothing unread about its symbols.

    `properties` are words of its section, such as "independent", whose subject may not have been read.
    `earlier` is what an earlier chain with the same left side came to; `equation` is the equation just before this one,
    and `solves` means that the text presents this one as following from it. `is_inexact` means that the text
    allows the sides to differ, as in "dropping constants", and `is_likelihood` that it takes a density as a function
    of its parameters.
    """

    left: str
    relation: str
    right: str
    role: Role
    display: bool
    facts: tuple[Fact, ...] = ()
    sides: tuple[str, ...] = ()
    settled: bool = False
    properties: frozenset[str] = frozenset()
    earlier: Premise | None = None
    equation: Premise | None = None
    solves: bool = False
    is_inexact: bool = False
    is_likelihood: bool = False
    last_count: str = ""  # the upper limit of the latest sum over i

    @property
    def claim(self) -> str:
        return f"{self.left} {self.relation} {self.right}"

    @property
    def may_claim(self) -> bool:
        return self.role not in (Role.DEFINITION, Role.STIPULATION)

    @property
    def is_aside(self) -> bool:
        """Whether it is no claim, or a formula in a sentence that hardly is one, such as `x > 0` or `n = 5`."""
        stands_out = self.display or self.role is Role.LINK or free_names(self.left) == free_names(self.right)
        return not (self.may_claim and stands_out)

    @property
    def is_bound(self) -> bool:
        return self.relation not in ("=", "\\equiv", "\\propto", "\\approx")

    @property
    def differentiates(self) -> bool:
        return bool(re.search(DERIVATIVE, self.claim))


class Task(NamedTuple):
    """A step with its question, or with its judgement if no check is needed. `tokens` spell the question's claim.

    A theorem's equation has the questions of its `proof`, the last of which compares it with the proof's end.
    """

    step: Step
    work: Question | Judgement
    tokens: Tokens = ()
    proof: tuple[Question, ...] = ()
