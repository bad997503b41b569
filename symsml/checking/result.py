"""What a check returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from symsml.checking.display import as_mathematics, stacked, with_matrices
from symsml.checking.mistakes import HintKind, Hypothesis, Mistake
from symsml.errors import Code
from symsml.instances import Counterexample
from symsml.syntax.tree import Syntax
from symsml.terms import Assumption, Statement
from symsml.terms.latex import latex


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    TESTED = "tested"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Hint:
    """A repair that is itself proved: `claim` holds under `given`, both in LaTeX, and `text` says what changed.

    `kind` is `typo` for a sign, an exponent or a constant; `edit` for another small change; `rewrite` for a change
    that would repair many false claims, such as one more term; and `hypothesis` for one more given.

    An edit has a `mistake`, a `side` (0 is the left) and `changes`: each is a node of the claim and the tree whose
    printed form takes the place of its text. A missing `hypothesis` has the trees of its givens in `assumed`.
    `trivial` marks a repair that leaves nothing to prove. Only documents show one that is tested and not `proved`.
    """

    text: str
    claim: str
    given: tuple[str, ...]
    kind: HintKind
    mistake: Mistake | None = field(default=None, repr=False)
    side: int | None = field(default=None, repr=False)
    changes: tuple[tuple[Syntax, Syntax], ...] = field(default=(), repr=False)
    repaired: Syntax | None = field(default=None, repr=False)
    proved: bool = field(default=True, repr=False)
    trivial: bool = field(default=False, repr=False)
    hypothesis: Hypothesis | None = field(default=None, repr=False)
    assumed: tuple[Syntax, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Result:
    """A verdict and its grounds. It is true only if the verdict is `proved`.

    `reason` is the method of a proof, the shapes that clash, or why nothing was decided. `reading` is the claim as it
    was read and `conditions` what being defined needs beyond the givens, both in LaTeX. `instances` counts those that
    met the givens and showed no failure.

    `code` names the kind of reason, and `assumptions` are what reading took for granted. `given` is a declaration
    that would settle an `unknown`. Where readings disagree, `some_reading_holds` tells whether one of them is proved.
    `only_size_one` marks a proof for which an instance was found only with all sizes 1.
    """

    verdict: Verdict
    reason: str = ""
    _read: Statement | str = field(default="", repr=False)
    conditions: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    instances: int = 0
    _diagnose: Callable[[], tuple[Hint, ...]] = field(default=tuple, repr=False, compare=False)
    code: Code = field(default=Code.NO_PROOF, kw_only=True)
    assumptions: tuple[Assumption, ...] = field(default=(), kw_only=True)
    given: str = field(default="", kw_only=True)
    some_reading_holds: bool = field(default=False, kw_only=True)
    only_size_one: bool = field(default=False, kw_only=True)
    is_undefined: bool = field(default=False, kw_only=True, repr=False, compare=False)  # wherever the givens hold
    # The syntax at which reading stopped, so that a document can treat that part as opaque.
    obstacle: Any = field(default=None, kw_only=True, repr=False, compare=False)

    @cached_property
    def reading(self) -> str:
        return self._read if isinstance(self._read, str) else latex(self._read)

    @cached_property
    def hints(self) -> tuple[Hint, ...]:
        """Repairs of a refuted claim, worked out when first asked for."""
        return self._diagnose()

    def __bool__(self) -> bool:
        return self.verdict is Verdict.PROVED

    def __str__(self) -> str:
        lines = [f"{self.verdict}: {self.reason}"]
        lines += [f"  where defined: {', '.join(self.conditions)}"] if self.conditions else []
        lines += [f"  {line}" for line in str(self.counterexample or "").splitlines()]
        lines += [f"  hint: {hint.text}" for hint in self.hints]
        return "\n".join(lines)

    def _repr_latex_(self) -> str:
        return stacked([rf"\textbf{{{self.verdict}:}} \quad {self.reading}", *self._grounds()])

    def _grounds(self) -> list[str]:
        """The lines of `str`, as formulas."""
        rows = [as_mathematics(self.reason)]
        rows += [r"\text{where defined: } " + r", \; ".join(self.conditions)] if self.conditions else []
        rows += [as_mathematics(with_matrices(line)) for line in str(self.counterexample or "").splitlines()]
        return rows + [as_mathematics(f"hint: {hint.text}") for hint in self.hints]
