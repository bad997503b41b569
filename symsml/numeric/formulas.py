"""The term that a formula stands for."""

from collections.abc import Sequence
from contextlib import suppress

from symsml.elaboration.reading import read, read_term
from symsml.errors import ReadError, ShapeError, Undecided
from symsml.syntax.parser import parse
from symsml.syntax.tree import Infix
from symsml.terms import Compare, Statement, Term


def read_formula(text: str, given: Sequence[str]) -> tuple[Term, tuple[Statement, ...]]:
    """An expression, or the last side of an equation; and its hypotheses."""
    tree = parse(text)
    if not isinstance(tree, Infix) or any(sign.text not in ("=", ":=") for sign in tree.signs):
        return read_term(text, given)
    # The left side may give the size of a 0 or an I on the right, or may be a mere label.
    with suppress(ReadError, ShapeError, Undecided):
        problem = read(text, given)
        if isinstance(problem.claim, Compare):
            return problem.claim.right, problem.hypotheses
    return read_term(text[tree.signs[-1].span.end :], given)
