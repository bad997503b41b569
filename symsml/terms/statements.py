"""Claims and hypotheses."""

from dataclasses import field
from typing import Literal, NamedTuple

from symsml.errors import ShapeError
from symsml.terms.base import Shape, Statement, Term, ValueRecord
from symsml.terms.operators import Binder
from symsml.terms.scalars import Symbol, common_shape, describe

Relation = Literal["=", "≠", "<", "≤", ">", "≥", "≻", "⪰", "≈"]
# The relation with its sides exchanged, and the one that holds between scalars just where it fails.
MIRRORED: dict[str, Relation] = {"=": "=", "<": ">", "≤": "≥", ">": "<", "≥": "≤"}
OPPOSITE: dict[str, Relation] = {"=": "≠", "≠": "=", "<": "≥", "≤": ">", ">": "≤", "≥": "<"}


class Compare(Statement):
    """Between arrays, ≠ holds if some entry differs and an order holds entry by entry.

    A ≻ B and A ⪰ B say that A − B is symmetric and positive (semi)definite. In a ≈ b, each decimal in b stands for any
    number that rounds to it.
    """

    relation: Relation
    left: Term
    right: Term

    def _shape(self) -> Shape:
        shape = common_shape("compare", (self.left, self.right))
        if self.relation in "≻⪰" and not shape.is_square:
            raise ShapeError(f"definiteness needs a square matrix, not {describe(shape)}")
        return shape


class Proportional(Statement):
    """The sides differ by a factor that does not depend on `variables`."""

    left: Term
    right: Term
    variables: tuple[Symbol, ...]

    def _shape(self) -> Shape:
        return common_shape("compare", (self.left, self.right))


class And(Statement):
    parts: tuple[Statement, ...]


class Or(Statement):
    parts: tuple[Statement, ...]


TRUE = And(())


class Not(Statement):
    statement: Statement


class Implies(Statement):
    premise: Statement
    conclusion: Statement


class Iff(Statement):
    left: Statement
    right: Statement


class ForAll(Binder, Statement):
    """`body` for each integer in the range. With no limits: at every index of the families that the problem uses."""

    BINDS = ("index",)
    index: Symbol
    lower: Term | None
    upper: Term | None
    body: Statement


class Distributed(Statement):
    """`variable` has a law of `LAWS`. This says nothing of how it depends on other variables."""

    variable: Symbol
    law: str
    parameters: tuple[Term, ...]


class Independent(Statement):
    """The groups are mutually independent; the variables within one group are not."""

    groups: tuple[tuple[Symbol, ...], ...]


class Sample(Binder, Statement):
    """The tuples `members`, one for each `index` in the range, are mutually independent; if `identical`, of one law.

    Each member has `index` as its only index. Absent limits mean what they do in `ForAll`.
    """

    BINDS = ("index",)
    SCOPE = ("members",)
    index: Symbol
    lower: Term | None
    upper: Term | None
    members: tuple[Symbol, ...]
    identical: bool


class Assumption(NamedTuple):
    """What reading took for granted and the givens do not state. `rule` is the stable name of what took it."""

    text: str
    rule: str


class Problem(ValueRecord):
    """A claim, and all that may be assumed in deciding it.

    Definitions are no hypotheses: each use is a `Named` term. A size is an integer symbol with the hypothesis n ≥ 1,
    a free index of the claim one with 1 ≤ j and j ≤ n, and an event a random symbol that is 0 or 1. `opaque` names the
    symbols and calls that stand for text with no known meaning: they may take part in a proof, never in a refutation.
    `presumed` are the hypotheses that a convention adds although the author declared a wider set; a verdict shows them.
    """

    claim: Statement
    hypotheses: tuple[Statement, ...] = ()
    opaque: frozenset[str] = frozenset()
    presumed: tuple[Statement, ...] = ()
    assumptions: tuple[Assumption, ...] = field(default=(), compare=False)
