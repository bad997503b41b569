"""What one reading has found out about its sets."""

from dataclasses import dataclass, field
from typing import NamedTuple

from symsml.terms import Statement, Symbol, Term


class Listing(NamedTuple):
    """A finite set, as its size and its k-th member for a placeholder k. A set that nothing names `is_implicit`."""

    size: Symbol
    member: Symbol
    is_implicit: bool = False

    def at(self, place: Term) -> Symbol:
        return Symbol(self.member.name, self.member.declared, (place,), self.member.integer)


@dataclass
class SetFindings:
    """`ranges` holds the limits of the indices of which each set is a part. It lasts from one pass to the next."""

    ranges: dict[str, tuple[Term, Term]] = field(default_factory=dict)
    # The sets whose range was needed before a sum showed it.
    pending: set[str] = field(default_factory=set)
    listings: dict[str, Listing] = field(default_factory=dict)
    # The symbols that a given puts in a listed set.
    members: dict[Symbol, str] = field(default_factory=dict)
    facts: list[Statement] = field(default_factory=list)
    # The functions that a given bounds, and says nothing else of.
    bounded: set[str] = field(default_factory=set)
