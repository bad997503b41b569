"""What a document says about its symbols. A fact holds trees, and nothing about where it was said."""

from collections.abc import Sequence
from dataclasses import field, replace
from enum import Enum, StrEnum, auto
from functools import cached_property

from symsml.errors import ReadError, Undecided
from symsml.names.clauses import Clause, given_clauses
from symsml.names.indexing import Indexing
from symsml.names.occurrences import applications, free_letters, head, is_symbol
from symsml.names.references import bare
from symsml.names.table import dimensions
from symsml.syntax.building import listed
from symsml.syntax.tree import Command, Infix, Syntax, Words, factors, is_name, items, joined
from symsml.terms.base import ValueRecord


class Kind(Enum):
    DECLARATION = auto()  # a set, a law or a property, such as "symmetric"
    TRAIT = auto()  # a word that guides inference, such as "matrix"
    DEFINITION = auto()
    HYPOTHESIS = auto()  # a relation that the text supposes
    RESULT = auto()  # a relation that the text claims


class Trait(StrEnum):
    SCALAR = auto()
    VECTOR = auto()
    ROW = auto()
    MATRIX = auto()
    SQUARE = auto()
    RANDOM = auto()
    CONSTANT = auto()
    FUNCTION = auto()
    DEPENDENT = auto()  # on the symbols of the fact's `statement`, or on something unnamed
    FIXED = auto()  # under a derivative, whatever its definition says
    NAMED = auto()  # the prose says what it stands for, so e, π or δ is no standard symbol
    VARYING = auto()  # It is the variable of a proportion.
    RESTRICTED = auto()  # the prose says more of it than was understood
    LARGE = auto()  # It grows, or counts something.
    SMALL = auto()  # It tends to 0.
    DRAWN = auto()  # It is random, by a law that has the symbols of the fact's `statement`.
    TIED = auto()  # In a limit or under a mean, it may change with the symbols of the fact's `statement`.
    MAY_BE_ARRAY = auto()  # It is one if a product would read otherwise. Of a function, it is about the values.
    RANGED = auto()  # The index, or the family's, runs between the two ends in the fact's `statement`.
    NOT_INDEPENDENT = auto()
    NOT_SYMMETRIC = auto()


SHAPE_TRAITS = (Trait.SCALAR, Trait.VECTOR, Trait.ROW, Trait.MATRIX, Trait.SQUARE)


class Fact(ValueRecord):
    """`statement` is a given for the elaborator, and `subjects` are the symbols that it is about.

    It is `explicit` if the author gave it to symsml on purpose, and `distant` if it comes from a section that has
    ended. It is `particular` if its indices stand for one value each, and not for all. `recent` marks the equation
    just before a step, and one that the step cites.
    """

    kind: Kind
    statement: Syntax
    subjects: tuple[Syntax, ...]
    trait: Trait | None = None
    explicit: bool = False
    distant: bool = False
    particular: bool = False
    recent: bool = False
    of_one: bool = False  # It is about one member that the words have picked out, so it says nothing of a sum.
    least: int = 0  # the value from which it holds, if it was stated "for k ≥ 1"
    original: "Fact | None" = field(default=None, compare=False)

    def restated(self, statement: Syntax) -> "Fact":
        """The same fact in another form. Reports show the `original`."""
        return (
            self if statement is self.statement else replace(self, statement=statement, original=self.original or self)
        )

    @cached_property
    def relation(self) -> Syntax:
        """The statement without what follows "for"."""
        return items(self.statement, "for")[0]

    @property
    def left(self) -> Syntax:
        return self.relation.children[0]

    @property
    def right(self) -> Syntax:
        return self.relation.children[1]

    @cached_property
    def letters(self) -> frozenset[str]:
        """The free symbols of the statement, without their scripts."""
        return free_letters(self.statement)

    @cached_property
    def is_equation(self) -> bool:
        return joined(self.relation, "=", ":=") and len(self.relation.children) == 3

    @cached_property
    def parameters(self) -> frozenset[str]:
        """The names in the brackets of a function that is being defined."""
        brackets = [bracket for _, bracket in applications(self.left)] if self.kind is Kind.DEFINITION else []
        return free_letters(brackets[0]) if brackets else frozenset()

    @cached_property
    def is_property(self) -> bool:
        """Whether it is a declaration in words, such as "symmetric", rather than a set or a law."""
        return self.kind is Kind.DECLARATION and any(isinstance(part, Words) for part in self.statement.walk())

    @cached_property
    def is_value(self) -> bool:
        """Whether it sets something to a number."""
        return self.is_equation and not free_letters(self.right)

    def is_range(self, indexing: Indexing) -> bool:
        """Whether it says over what an index runs. `i \\ne j` picks a case instead."""
        if joined(self.relation, r"\ne"):
            return False
        return any(not subject.children and subject.names <= indexing.letters for subject in self.subjects)


def clauses_of(fact: Fact) -> Sequence[Clause]:
    """What a declaration says, in the elaborator's terms. It says nothing if it can't be read."""
    try:
        return given_clauses(fact.statement) if fact.kind is Kind.DECLARATION else ()
    except (ReadError, Undecided):
        return ()


def related(left: Syntax, sign: str, right: Syntax) -> Syntax:
    """The relation as the parser would give it: in `i, j = 1, \\dots, n`, the sign joins only its two neighbours."""
    *before, last = items(left)
    first, *after = items(right)
    return listed(",", [*before, listed(sign, [last, first]), *after])


def described(subjects: tuple[Syntax, ...], words: str) -> Syntax:
    """The given `X, Y \\text{ words}`."""
    *others, last = subjects
    return listed(",", [*others, Command("is", (last, Words(words, span=last.span)), span=last.span)])


def qualified(statement: Syntax, conditions: list[Syntax]) -> Syntax:
    return listed("for", [statement, *conditions])


def trait(subject: Syntax, word: Trait, others: tuple[Syntax, ...] = ()) -> Fact:
    return Fact(Kind.TRAIT, listed(",", [subject, *others]), (subject,), word)


def shape_traits(fact: Fact) -> list[Fact]:
    """What is left of a membership that can't be used: its subjects are vectors or matrices all the same."""
    last = items(fact.relation)[-1]
    space = last.children[1] if fact.kind is Kind.DECLARATION and joined(last, r"\in") else None
    sizes = dimensions(space) if space and is_name(head(space), r"\mathbb{R}", r"\mathbb{C}", r"\mathbb{Z}") else None
    word = {1: Trait.VECTOR, 2: Trait.MATRIX}.get(len(sizes or ()))
    return [trait(subject, word) for subject in fact.subjects] if word else []


def listed_symbols(node: Syntax) -> tuple[Syntax, ...]:
    """The members of `A`, `x, y` or `x_1, \\dots, x_n`, dots included; nothing, if the node is anything else."""
    parts = items(node)
    is_listed = all((is_symbol(part) and bare(part)) or (r"\dots" in part.names and head(part)) for part in parts)
    return parts if is_listed and is_symbol(parts[0]) and not isinstance(parts[0], Infix) else ()


def named_by(left: Syntax) -> Syntax:
    """The symbol that the left side of a definition names: f in `f(x)`."""
    return factors(left)[0]
