"""A claim's usual reading, by the rules for densities if it is about them."""

from collections.abc import Sequence

from symsml.elaboration import reading
from symsml.elaboration.densities import notation
from symsml.elaboration.reading import Formula, parsed_together
from symsml.errors import attempt
from symsml.terms import Problem


def read(claim: Formula, given: Sequence[Formula] = ()) -> Problem:
    """The claim as a statement, with all that the givens and the conventions let one assume."""
    if notation.turn(parsed_together([claim, *given])) == "first":
        from symsml.elaboration.densities.reading import read_densities  # Most claims need none of it.

        if problem := attempt(read_densities, claim, given):
            return problem
    return reading.read(claim, given)
