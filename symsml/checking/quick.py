"""A check that is cheap enough for every step of a document."""

from dataclasses import replace

from symsml.checking.result import Result
from symsml.checking.verdicts import check_problem
from symsml.terms import Problem

_PROOF_STEPS = 20_000


def glance(stated: Problem, *, search: bool) -> Result:
    """Most failures are never shown, so one instance settles them, and nothing is shrunk.

    Text with no known meaning counts as a free symbol. So a failure here is evidence, and not yet a refutation.
    """
    return check_problem(replace(stated, opaque=frozenset()), search, _PROOF_STEPS, is_glance=True)


def smallest_failure(stated: Problem) -> Result:
    """The full check of a problem that has failed at a glance, which shrinks its counterexample."""
    return check_problem(replace(stated, opaque=frozenset()), True, _PROOF_STEPS)
