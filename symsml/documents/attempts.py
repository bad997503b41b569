"""Checks a step with more and more of its context."""

from collections.abc import Sequence
from typing import NamedTuple

from symsml.checking import Result, Verdict, check
from symsml.documents.interpretation import Interpretation, interpret
from symsml.documents.scope import Fact, Kind
from symsml.errors import ReadError, Undecided

_MAX_DROPPED = 4


class Attempt(NamedTuple):
    """`complete` is false if a fact had to be left out because it could not be read."""

    result: Result
    interpretation: Interpretation
    complete: bool

    @property
    def holds(self) -> bool:
        return self.result.verdict in (Verdict.PROVED, Verdict.TESTED)

    @property
    def fails(self) -> bool:
        return self.result.verdict is Verdict.REFUTED


def attempt(claim: str, facts: Sequence[Fact], sides: Sequence[str], varying: Sequence[str] = ()) -> Attempt:
    """Raises `ReadError` or `Undecided` if the claim itself can't be understood."""
    kept = list(facts)
    while True:
        interpretation = interpret(claim, kept, sides, varying)
        try:
            return Attempt(check(interpretation.claim, interpretation.given), interpretation, len(kept) == len(facts))
        except ReadError as error:
            unreadable = dict(zip(interpretation.given, interpretation.facts, strict=False)).get(error.source)
            if not unreadable or unreadable.kind is Kind.GIVEN or len(facts) - len(kept) == _MAX_DROPPED:
                if error.source == claim:
                    raise
                raise Undecided(error.problem) from error
            kept.remove(unreadable)
