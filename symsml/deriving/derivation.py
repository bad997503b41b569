"""A chain of checked steps, and what follows from it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from sympy import Tuple

from symsml.checking import check_latex
from symsml.checking.claims import listed
from symsml.deriving.constants import checked
from symsml.deriving.display import Display, as_jupyter, as_latex, as_text, displays
from symsml.deriving.steps import LOGICAL, DerivationError, Line, Step, lines_of
from symsml.elaboration import read
from symsml.errors import ReadError, ShapeError, Undecided
from symsml.symbolic import to_sympy, transcribe
from symsml.terms import Compare, Problem, Symbol
from symsml.terms.latex import latex

# Links of one family make a chain, whose sign is the first of these that occurs in it.
_FAMILIES = (("<", r"\le"), (">", r"\ge"), (r"\succ", r"\succeq"), (r"\prec", r"\preceq"), (r"\propto",))


class Derivation:
    """Checks each step when it is built. It is true only if every checked step is proved.

    A step is LaTeX or SymPy, a pair of that and a reason, or a `Step`. One that starts with a relation, `\\iff` or
    `\\implies` continues the step before, and so does a bare expression, with `=`.
    """

    def __init__(self, steps: Iterable[object], given: Iterable[object] = ()) -> None:
        written = [_step(item) for item in listed(steps)]
        texts, self.given, self._symbols = transcribe([step.statement for step in written], listed(given))
        pairs = lines_of([replace(step, statement=text) for step, text in zip(written, texts, strict=True)])
        self._lines = tuple(line for line, _ in pairs)
        self.steps = tuple(self._checked(line, step) for line, step in pairs)
        self.conditions = self._conditions()
        # What a call of symsml adds: the equations that answer it, if they are not the last chain, and the givens that
        # it made up and states in a step.
        self._outcome: tuple[Line, ...] = ()
        self._introduced: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return all(step.result is None or step.result for step in self.steps)

    @property
    def conclusion(self) -> Any:
        """What the last chain shows where `conditions` hold, or for a solved equation its last form, as SymPy.

        Raises `DerivationError` if a step is not proved.
        """
        return self._in_sympy(self._concluded())

    def _in_sympy(self, claim: str) -> Any:
        try:
            problem = read(claim, self.given)
            return to_sympy(problem.claim, self._symbols, problem.hypotheses)
        except (ShapeError, Undecided) as stop:
            raise DerivationError(f"the conclusion has no SymPy form: {stop}") from None

    @property
    def result(self) -> Any:
        """The right side of the conclusion, or a SymPy `Tuple` if there are several answers."""
        values = [self._in_sympy(f"{line.left} = {line.right}").rhs for line in self._answering()]
        return Tuple(*values) if values[1:] else values[0]

    @property
    def answers(self) -> tuple[str, ...]:
        """What `result` holds, in LaTeX."""
        return tuple(line.right for line in self._answering())

    def to_numpy(self) -> Callable[..., Any]:
        """`result` as a function of NumPy arrays that are named after its symbols. Several answers make a tuple."""
        from symsml.numeric.functions import Function, Functions

        try:
            functions = [Function(f"{line.left} = {line.right}", self.given) for line in self._answering()]
        except (ShapeError, Undecided) as stop:
            raise DerivationError(f"the result has no NumPy form: {stop}") from None
        return Functions(functions) if functions[1:] else functions[0]

    def latex(self) -> str:
        """An `aligned` environment, for display mathematics under amsmath and amssymb."""
        return as_latex(self._lines, self.steps, self.conditions)

    def _displays(self) -> list[Display]:
        return displays(self._lines, self.steps)

    def __str__(self) -> str:
        summary = (self._outcome or (self._summary()[0],)) if self else ()
        return as_text(self._lines, self.steps, self._stated(), self.conditions, summary)

    __repr__ = __str__

    def _repr_latex_(self) -> str:
        return as_jupyter(self._displays(), self._stated(), self.conditions)

    def _stated(self) -> list[str]:
        """The givens that are shown before the steps."""
        return [text for text in self.given if text not in self._introduced]

    def _concluded(self) -> str:
        for number, step in enumerate(self.steps, 1):
            if step.result is not None and not step.result:
                raise DerivationError(f"nothing follows, because step {number} is {step.result}")
        if self._outcome:
            return r" \text{ and } ".join(line.claim for line in self._outcome)
        last = self._summary()[0]
        return last.right if last.sign in LOGICAL else last.claim

    def _answering(self) -> tuple[Line, ...]:
        """For each answer, a relation that has it as its right side."""
        concluded = self._concluded()
        lines = self._outcome or (lines_of([Step(concluded)])[-1][0],)
        if not lines[0].sign:
            raise DerivationError(f"the conclusion {concluded} has no right side")
        return lines

    def _formula(self) -> str:
        """An equation whose right side is the result, even if that is only a bound."""
        line, *others = self._answering()
        if others:
            raise DerivationError("there are several answers: compare one at a time")
        return f"{line.left} = {line.right}"

    def _checked(self, line: Line, written: Step) -> Step:
        step = Step(line.claim, written.reason, checked=written.checked)
        # Only a derivation gives a step its result, so that none can be passed in.
        object.__setattr__(step, "result", checked(line, self.given) if step.checked else None)
        return step

    def _summary(self) -> tuple[Line, list[Line]]:
        """The last chain as one line, and its links. Rounding at the end is no part of it."""
        lines = list(self._lines)
        while lines[1:] and lines[-1].sign == r"\approx" and lines[-1].continues:
            lines.pop()
        chain = [lines.pop()]
        while lines and chain[0].continues and _joint_sign([lines[-1], *chain]):
            chain.insert(0, lines.pop())
        return Line(chain[0].left, _joint_sign(chain) or chain[0].sign, chain[-1].right, False), chain

    def _conditions(self) -> tuple[str, ...]:
        """Those of all the steps, but for any that follow from the givens and the steps that need none."""
        results = [(line, s.result) for line, s in zip(self._lines, self.steps, strict=True) if s.result is not None]
        needed = dict.fromkeys(condition for _, result in results for condition in result.conditions)
        lemmas = [line.claim for line, r in results if r and not r.conditions and line.sign in (r"\succ", ">")]
        unmet = [condition for condition in needed if not follows(condition, (*self.given, *lemmas))]
        for condition in list(unmet):
            others = [other for other in unmet if other != condition]
            unmet = others if others and follows(condition, (*self.given, *others)) else unmet
        return tuple(dict.fromkeys([*unmet, *self._conventions()]))

    def _conventions(self) -> list[str]:
        """What the links take for granted and the conclusion does not, as that a sum's upper limit is a size."""
        summary, chain = self._summary()
        if len(chain) == 1:
            return []
        try:
            whole, *links = [read(line.claim, self.given) for line in (summary, *chain)]
        except (ShapeError, Undecided):
            return []
        extra = [
            h
            for link in links
            for h in link.hypotheses
            if h not in whole.hypotheses and h.free & whole.claim.free and isinstance(h, Compare)
        ]
        integers = sorted({name for link in links for name in _integers(link) & whole.claim.free} - _integers(whole))
        return [rf"{name} \in \mathbb{{Z}}" for name in integers] + [
            text for text in map(latex, extra) if not follows(text, self.given)
        ]


def _step(item: object) -> Step:
    if isinstance(item, tuple) and (len(item) != 2 or not isinstance(item[1], str)):
        raise ReadError("a step with a reason is a pair of a statement and a string")
    return item if isinstance(item, Step) else Step(*item) if isinstance(item, tuple) else Step(item)


def _joint_sign(chain: list[Line]) -> str | None:
    signs = {line.sign for line in chain}
    if signs <= set(LOGICAL):
        return r"\implies" if r"\implies" in signs else r"\iff"
    orders = signs - {"="}
    if not orders:
        return "="
    return next((sign for family in _FAMILIES if orders <= set(family) for sign in family if sign in orders), None)


def follows(condition: str, given: tuple[str, ...]) -> bool:
    """Whether the givens prove it, with no condition of its own."""
    try:
        result = check_latex(condition, given, search=False)
    except ReadError:
        return False
    return bool(result) and not result.conditions


def _integers(problem: Problem) -> set[str]:
    return {
        node.name for node in problem.claim.walk() if isinstance(node, Symbol) and node.integer
    } & problem.claim.free
