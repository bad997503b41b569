"""The steps of a document, each with its role and the facts that are in force at it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from symsml.discourse.caveats import Caveat
from symsml.discourse.defaults import Default
from symsml.discourse.passages import Passage, Side, Statement
from symsml.discourse.roles import Role
from symsml.discourse.scope import Entry
from symsml.formats.elements import Notice
from symsml.names.indexing import Indexing


@dataclass(eq=False)
class Step:
    """The link after `statement.sides[index]`, or with no statement a formula that could not be cut into steps.

    `section` numbers the stretch of the document whose formulas are evidence about the step's symbols.
    """

    passage: Passage
    statement: Statement | None = None
    index: int = 0
    role: Role = Role.OPENING
    entries: list[Entry] = field(default_factory=list)
    recent: tuple[Entry, ...] = ()
    caveats: frozenset[Caveat] = frozenset()
    doubted: tuple[Default, ...] = ()
    section: int = 0
    place: tuple[int, int] = (0, 0)  # the number of its sentence, and where its formula and chain stand in that
    chain: list[int] = field(default_factory=list)  # the numbers of the steps of its chain
    is_checked: bool = False  # A step that is no claim may be true all the same.

    @property
    def sides(self) -> tuple[Side, Side]:
        assert self.statement is not None
        return self.statement.sides[self.index], self.statement.sides[self.index + 1]


@dataclass
class Plan:
    """`sections` holds the chains of each section. `discussed` are the letters that stand in the prose.

    Only a step whose number is in `focus` has its entries, and can be judged. Roles and numbers never depend on it.
    """

    indexing: Indexing
    focus: Callable[[int], bool]
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    sections: list[list[Statement]] = field(default_factory=lambda: [[]])
    discussed: set[str] = field(default_factory=set)
