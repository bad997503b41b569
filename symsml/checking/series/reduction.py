"""What the reductions share: asking for the verdict on a simpler claim, and passing it on."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from symsml.budget import Budget
from symsml.checking.result import Result, Verdict
from symsml.errors import Code
from symsml.provers import METHODS, Prover
from symsml.terms import Node, Problem, Statement
from symsml.terms.base import ValueRecord

_STEPS = 120_000


class Reduction(ValueRecord):
    """`decide` gives the verdict on a problem, after a hard search if its second argument says so."""

    problem: Problem
    decide: Callable[[Problem, bool], Result]
    search: bool

    def names(self, *nodes: Node) -> frozenset[str]:
        """Those that a new symbol may not take."""
        return self.problem.claim.free.union(*[node.free for node in (*self.problem.hypotheses, *nodes)])

    def prover(self, hypotheses: Iterable[Statement]) -> Prover:
        return Prover(hypotheses, METHODS, Budget(_STEPS, "the search for a proof"))

    def ask(self, claim: Statement, hypotheses: Iterable[Statement], search: bool = False) -> Result:
        return self.decide(replace(self.problem, claim=claim, hypotheses=tuple(hypotheses)), search and self.search)

    def proved(self, method: str, parts: list[Result], conditions: Iterable[str] = ()) -> Result:
        shown = dict.fromkeys([*conditions, *[each for part in parts for each in part.conditions]])
        return replace(parts[0], reason=f"by {method}", _read=self.problem.claim, conditions=tuple(shown))

    def refuted(self, part: Result, note: str) -> Result:
        """`note` says what the sides of the counterexample are."""
        example = part.counterexample and replace(part.counterexample, note=note)
        return replace(part, _read=self.problem.claim, counterexample=example, conditions=())

    def unknown(self, reason: str, code: Code = Code.NO_PROOF, given: str = "") -> Result:
        return Result(Verdict.UNKNOWN, reason, self.problem.claim, code=code, given=given)

    def undecided(self, part: Result) -> Result:
        """No verdict, for the reason that a part has none."""
        return (
            self.unknown(part.reason, part.code, part.given)
            if part.verdict is Verdict.UNKNOWN
            else self.unknown("no proof was found")
        )
