"""The sheet that a problem is worked out on. Only what the checker proves gets onto it unmarked."""

from collections.abc import Iterable, Sequence

from symsml.checking import Result
from symsml.deriving.constants import checked
from symsml.deriving.derivation import Derivation, follows
from symsml.deriving.forms.printing import printed
from symsml.deriving.reasons import Reason, joined
from symsml.deriving.rewriting.moves import Move, condensed
from symsml.deriving.steps import Line, Step, names_in
from symsml.deriving.workspace import Workspace
from symsml.errors import ReadError, Undecided
from symsml.syntax.lexer import LONGEST_FORMULA
from symsml.terms import Compare, Named, Number, Symbol, Term

# A formula, and the reason for the link that leads to it.
Link = tuple[str, str]


def links(moves: Sequence[Move]) -> list[Link]:
    return [(printed(move.term), move.reason or "simplify") for move in condensed(moves)]


class Sheet:
    def __init__(self, space: Workspace) -> None:
        self.space, self.given = space, space.given
        self.steps: list[Step] = []
        self.introduced: list[str] = []
        # The conditions that the problem itself needs, and so every line may.
        self.granted: tuple[str, ...] = ()

    def copy(self) -> "Sheet":
        """A sheet with the same lines so far, for an attempt that may be given up."""
        other = Sheet(self.space)
        other.given, other.steps, other.introduced = self.given, list(self.steps), list(self.introduced)
        other.granted = self.granted
        return other

    def give(self, text: str, is_shown: bool = True) -> None:
        """One more given."""
        self.given = tuple(dict.fromkeys([*self.given, text]))
        if not is_shown:
            self.introduced.append(text)

    def keep_sizes(self) -> None:
        """Give n ≥ 1 for each size n. It follows from a sum up to n, but a later line may no longer have the sum."""
        for hypothesis in self.space.hypotheses:
            match hypothesis:
                case Compare("≥", Symbol(name, integer=True), Number(value)) if value == 1:
                    if not follows(text := printed(hypothesis), self.given):
                        # It is worth showing if the author's own givens allow less, as n ∈ ℕ does.
                        self.give(text, is_shown=follows(rf"{name} \in \mathbb{{Z}}", self.given))

    def define(self, name: str, value: Term, reason: str = "") -> Named:
        """A name for a term. With a reason, its definition is shown as a step and not among the givens."""
        self.give(f"{name} := {printed(value)}", is_shown=not reason)
        if reason:
            self.write(f"{name} = {printed(value)}", reason)
        return Named(name, (), value)

    def fresh(self, names: Sequence[str]) -> str:
        """The first of these letters that neither the problem nor the sheet uses."""
        taken = frozenset().union(*map(names_in, (*self.space.texts, *self.given)))
        name = next((name for name in names if name not in taken), None)
        if name is None:
            raise Undecided(f"no letter is left among {', '.join(names)}")
        return name

    def attempt(self, claim: str) -> Result:
        """The whole verdict, for a message."""
        return checked(Line("", "", claim, False), self.given)

    def verdict(self, left: str, sign: str = "", right: str = "") -> Result | None:
        """The checker's result for a link, or for the whole claim `left`, if it is a proof."""
        line = Line(left, sign, right, False) if sign else Line("", "", left, False)
        try:
            result = checked(line, self.given, search=False) if len(line.claim) <= LONGEST_FORMULA else None
        except ReadError:
            return None
        return result or None

    def write(self, statement: str, reason: str, is_checked: bool = True) -> None:
        self.steps.append(Step(statement, Reason.of(reason), checked=is_checked))

    def state(self, statement: str, reason: str) -> bool:
        """Write it if it is proved."""
        if is_proved := bool(self.verdict(statement)):
            self.write(statement, reason)
        return is_proved

    def proved(self, start: str, chain: Sequence[Link], sign: str = "=") -> list[Link]:
        """The links that are proved. One that is not gives its reason to the next, which then makes a longer step.

        A link of `=` may not narrow where the first formula is defined.
        """
        first = self.verdict(start, sign, start) if chain and sign == "=" else None
        allowed = self.granted + (first.conditions if first else ())
        kept: list[Link] = []
        before, skipped = start, ""
        for text, reason in chain:
            result = self.verdict(before, sign, text) if text != before else None
            new = [need for need in result.conditions if need not in allowed] if result and first else []
            if result and all(follows(need, (*self.given, *allowed)) for need in new):
                kept.append((text, joined([skipped, reason])))
                before, skipped = text, ""
            elif text != before:
                skipped = joined([skipped, reason])
        return kept

    def write_chain(self, start: str, chain: Sequence[Link], sign: str = "=") -> None:
        for text, reason in chain:
            self.write(f"{start} {sign} {text}", reason)
            start = text

    def chain(self, start: str, chain: Sequence[Link], sign: str = "=") -> bool:
        """Write the links that are proved, if they reach the last formula."""
        kept = self.proved(start, chain, sign)
        if reaches := (kept[-1][0] if kept else start) == (chain[-1][0] if chain else start):
            self.write_chain(start, kept, sign)
        return reaches

    def derivation(
        self,
        answers: Iterable[tuple[str, str]] = (),
        solution: Sequence[str] = (),
        conditions: Iterable[str] = (),
    ) -> Derivation:
        """The finished sheet. Each answer is a name and its value.

        What the steps need is left out of the conditions if it holds at the `solution`, which is a list of equations.
        """
        derivation = Derivation(self.steps, self.given)
        derivation._symbols, derivation._introduced = self.space.symbols, tuple(self.introduced)
        derivation._outcome = tuple(Line(name, "=", value, False) for name, value in answers)
        stated = tuple(conditions)
        premise = r" \text{ and } ".join(solution)
        needed = [need for need in derivation.conditions if not (stated and follows(need, (*self.given, *stated)))]
        needed = [need for need in needed if not (solution and follows(rf"{premise} \implies {need}", self.given))]
        derivation.conditions = tuple(dict.fromkeys([*stated, *needed]))
        return derivation
