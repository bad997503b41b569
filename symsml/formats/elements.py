"""What every format is read into: a flat sequence of prose, boundaries, comments to symsml and formulas."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto

from symsml.formats.sources import Source
from symsml.formats.tokens import Tokens
from symsml.terms.base import ValueRecord

MAX_FORMULA_TOKENS = 20_000
MATH_ENVIRONMENTS = "equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray"

# Headings have the levels 1 to 6, as in Markdown. Items nest from ITEM upwards.
EXERCISE, ITEM = 10, 20

_DIRECTIVE = re.compile(r"[%\s]*symsml:\s*(\S*)(.*)", re.DOTALL)


class Prose(ValueRecord):
    text: str


class Boundary(ValueRecord):
    """The start of a section, exercise or item. It ends every open scope of its own level or a higher one."""

    level: int
    title: str = ""


class BlockKind(StrEnum):
    THEOREM = auto()  # also a lemma, proposition, corollary or claim
    ASSUMPTION = auto()
    DEFINITION = auto()
    PROOF = auto()  # also the solution of an exercise
    EXAMPLE = auto()  # also an exercise
    REMARK = auto()  # any other block of prose


class BlockEdge(ValueRecord):
    """The start or the end of a theorem-like block that the markup sets off."""

    kind: BlockKind
    opens: bool


class Label(ValueRecord):
    """A name by which the text may cite the block in which it stands, such as `\\label{thm:main}` outside formulas."""

    name: str


class Directive(ValueRecord):
    """A comment such as `symsml: given x > 0`, with the macros of its argument expanded."""

    source: Source
    start: int
    command: str
    argument: Tokens


class Formula(ValueRecord):
    """The tokens between the delimiters, with macros expanded. `problem` says why there are none."""

    source: Source
    start: int
    display: bool
    tokens: Tokens = ()
    problem: str = ""
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Notice:
    """Something that was not checked. It is `fatal` if a file could not be read. A `note` fails no run."""

    path: str
    message: str
    line: int | None = None
    cell: int | None = None
    fatal: bool = False
    note: bool = False

    @property
    def level(self) -> str:
        return "error" if self.fatal else "note" if self.note else "warning"

    @classmethod
    def at(cls, source: Source, offset: int, message: str, *, fatal: bool = False) -> "Notice":
        return cls(source.path, message, source.locate(offset)[0], source.cell, fatal)


Element = Prose | Boundary | BlockEdge | Label | Directive | Formula | Notice


def split_directive(comment: str) -> tuple[str, str] | None:
    """The command and the argument, if the comment speaks to symsml."""
    match = _DIRECTIVE.match(comment)
    return (match[1], match[2].strip().strip("$")) if match else None
