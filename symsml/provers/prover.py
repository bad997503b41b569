"""A set of hypotheses, and the methods that try to prove statements from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from symsml.algebra import Algebra, Poly
from symsml.algebra.context import UNROLL
from symsml.budget import Budget
from symsml.errors import Undecided
from symsml.provers.zero import ZeroTest
from symsml.terms import Statement
from symsml.terms.conditions import conditions

# True only if the statement holds wherever the prover's hypotheses do and it is defined. False means nothing.
Method = Callable[["Prover", Statement], bool]


class Prover:
    """`used` collects the names of the methods that helped, and `obstacles` the reasons why some gave up.

    `table` lists the methods in the order in which they are tried, each with its name and its cap on steps.
    """

    def __init__(
        self,
        hypotheses: Iterable[Statement],
        table: Sequence[tuple[str, Method, int]],
        budget: Budget,
        unroll: int = UNROLL,
    ) -> None:
        self.hypotheses, self.table = list(hypotheses), table
        self.used: list[str] = []
        self.obstacles: list[Undecided] = []
        self.remainders: list[Poly] = []
        self.depth = 0
        # Hypotheses are true, so they are also defined.
        implicit = [condition for hypothesis in self.hypotheses for condition in conditions(hypothesis)]
        self.algebra = Algebra([*self.hypotheses, *dict.fromkeys(implicit)], budget, unroll)
        self.zero = ZeroTest(self.algebra, self.used)

    def assume_defined(self, statement: Statement, follows: Method = lambda *_: False) -> list[Statement]:
        """Assume the conditions for being defined. Give those that are neither evident nor shown by `follows`."""
        needed = []
        for condition in conditions(statement):
            if not self.algebra.is_evident(condition):
                needed += [] if follows(self, condition) else [condition]
                self.algebra.learn(condition)
                self.hypotheses.append(condition)
        return needed

    def under(self, hypotheses: Iterable[Statement], without: str = "") -> Prover:
        """A prover with other hypotheses and the same budget. `without` names a method, so that it can't recurse."""
        table = [row for row in self.table if row[0] != without]
        prover = Prover(hypotheses, table, self.algebra.budget, self.algebra.unroll)
        prover.used = prover.zero.methods = self.used
        prover.obstacles, prover.depth = self.obstacles, self.depth + 1
        return prover

    def assuming(self, *statements: Statement) -> Prover:
        return self.under([*self.hypotheses, *statements])

    def proves(self, statement: Statement) -> bool:
        noted, budget = len(self.used), self.algebra.budget
        for name, method, steps in self.table:
            self.algebra.budget = budget.share(steps, name)
            try:
                if method(self, statement):
                    self.used.insert(noted, name)
                    return True
            except Undecided as obstacle:
                self.obstacles.append(obstacle.with_traceback(None))
            finally:
                self.algebra.budget = budget
            del self.used[noted:]
        return False
