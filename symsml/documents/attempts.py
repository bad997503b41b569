"""Checks one form of a step in one context, at no more cost than a document can afford."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from symsml.budget import Budget
from symsml.checking import Hint, Result, Verdict, check_problem
from symsml.checking.mistakes import Mistake
from symsml.checking.restating import for_instances
from symsml.documents.forms import Form
from symsml.documents.interpretation import Interpretation, interpret
from symsml.documents.nodes import parsed
from symsml.documents.ordering import UnsureOrder, commutes_arrays
from symsml.documents.scope import Fact, Kind
from symsml.elaboration import read
from symsml.elaboration.reading import parsed_together
from symsml.errors import ReadError, ShapeError, Undecided
from symsml.instances import Judge
from symsml.syntax.parser import parse
from symsml.syntax.tree import Syntax
from symsml.terms import INFINITY, Integral, Limit, Problem

_ILL_SHAPED = "ill-shaped"
_FAR_FETCHED = r"write \{-\S*T\}+ for|\^\{0\} for"  # nobody meant an inverse transpose or a zeroth power
_MAX_DROPPED = 4
_GLANCE_STEPS, _PROOF_STEPS, _REPAIR_STEPS = 12_000, 40_000, 40_000
_SIGNS = {Mistake.WRONG_SIGN, Mistake.EXTRA_MINUS, Mistake.MISSING_MINUS}
_SLIPS = {
    Mistake[name]
    for name in """WRONG_CONSTANT MISSING_CONSTANT EXTRA_CONSTANT WRONG_EXPONENT MISSING_SQUARE EXTRA_EXPONENT
    MISSING_INVERSE MISSING_TRANSPOSE EXTRA_TRANSPOSE WRONG_UPPER_LIMIT WRONG_LOWER_LIMIT WRONG_INDEX WRONG_SYMBOL
    WRONG_DECORATION MISSING_FACTOR""".split()  # noqa: SIM905
}


class Attempt(NamedTuple):
    """`dropped` are the facts that were left out. `guessed` means that some symbol's meaning is not known."""

    form: Form
    result: Result
    interpretation: Interpretation
    guessed: bool
    dropped: tuple[Fact, ...] = ()

    @property
    def holds(self) -> bool:
        return self.result.verdict in (Verdict.PROVED, Verdict.TESTED)

    @property
    def fails(self) -> bool:
        return self.result.verdict is Verdict.REFUTED

    @property
    def is_transparent(self) -> bool:
        """Whether it was well shaped, and nothing in it was hidden in an atom."""
        return not self.interpretation.has_atoms and not self.result.reason.startswith(_ILL_SHAPED)

    def confirmed(self) -> Result:
        """The failure with its smallest counterexample."""
        return decide(self.interpretation.claim, self.interpretation.given, search=True, glance=False)[0]

    def hints(self, *, thorough: bool) -> tuple[Hint, ...]:
        """Equations among the hypotheses make each test slow, so only signs are tried with them."""
        claim, given = self.interpretation.claim, self.interpretation.given
        # Each edit of an integral costs a closed form.
        if "\\int" in claim and (self.form.premises or any(self.interpretation.unmatched)):
            return ()
        slow = [latex for latex, fact in zip(given, self.interpretation.facts, strict=False) if fact.ties_symbols]
        found: tuple[Hint, ...] = ()
        if (slow or not thorough) and self.interpretation.may_have_wrong_sign:
            found = repairs(claim, given, thorough=False)
        if found or not thorough:
            return found
        return repairs(claim, tuple(latex for latex in given if latex not in slow), thorough=True)

    def slips(self, *, thorough: bool) -> list[Hint]:
        """The small edits that repair it. `g_1 = g_2` is no slip for `g_1 = g_1`, nor a new definition for the old."""
        known = [set(tree.children[:2]) for tree in parsed(self.interpretation.given)]
        return [
            hint
            for hint in self.hints(thorough=thorough)
            if hint.kind in ("typo", "edit")
            and not re.search(_FAR_FETCHED, hint.text)
            and len(sides := set(parse(hint.claim).children[:2])) > 1
            and sides not in known
        ]


def attempt(form: Form, facts: Sequence[Fact], sides: Sequence[str], *, search: bool = False) -> Attempt:
    """Raises `ReadError` or `Undecided` if the claim itself can't be understood."""
    kept = list(facts)
    while True:
        interpretation = interpret(form, kept, sides)
        try:
            result, guessed = decide(interpretation.claim, interpretation.given, search=search)
            if result.verdict in (Verdict.PROVED, Verdict.TESTED) and commutes_arrays(form.claim, interpretation):
                raise UnsureOrder
            return Attempt(form, result, interpretation, guessed, tuple(fact for fact in facts if fact not in kept))
        except ReadError as error:
            unreadable = dict(zip(interpretation.given, interpretation.facts, strict=False)).get(error.source)
            if not unreadable or unreadable.kind is Kind.GIVEN or len(facts) - len(kept) == _MAX_DROPPED:
                if error.source == form.claim:
                    raise
                raise Undecided(error.problem) from error
            kept.remove(unreadable)


@lru_cache(maxsize=64)
def decide(claim: str, given: tuple[str, ...], *, search: bool, glance: bool = True) -> tuple[Result, bool]:
    """The result with unknown symbols taken as free, and whether there were any.

    Most failures are never shown, so a `glance` at one instance settles them, and nothing is shrunk.
    """
    try:
        stated = read(claim, given)
    except ShapeError as clash:
        place = f" in {claim[slice(*clash.span)].strip()}" if clash.span else ""
        return Result(Verdict.REFUTED, f"{_ILL_SHAPED}: {clash}{place}", claim), False
    problem, guessed = replace(stated, opaque=frozenset()), bool(stated.opaque)
    if glance:
        try:
            finding = Judge(for_instances(problem), Budget(_GLANCE_STEPS)).first()
        except RecursionError as error:
            raise Undecided("the claim is nested too deeply") from error
        if finding.counterexample:
            return Result(Verdict.REFUTED, "there is a counterexample", counterexample=finding.counterexample), guessed
        # A proof needs an instance too, unless a closed form can stand in for what has no value here.
        if not finding.instances and not any(
            isinstance(node, Integral | Limit) or node == INFINITY for node in problem.claim.walk()
        ):
            return Result(Verdict.UNKNOWN, finding.reason), guessed
        search = search and bool(finding.instances)
    return check_problem(problem, search, _PROOF_STEPS), guessed


@lru_cache(maxsize=64)
def repairs(claim: str, given: tuple[str, ...], *, thorough: bool) -> tuple[Hint, ...]:
    from symsml.checking.diagnosis import find_slips  # Many runs find no mistake, and need not load this.

    def reader(edited: Syntax, extra: Sequence[Syntax]) -> Problem:
        return read(edited, (*facts, *extra))

    try:
        tree, *facts = parsed_together([claim, *given])
    except ReadError:
        return ()
    hints = find_slips(tree, reader, _SIGNS, hypotheses=False, steps=_REPAIR_STEPS)[:1]
    if thorough and not hints:
        found = find_slips(tree, reader, _SLIPS, hypotheses=True, steps=_REPAIR_STEPS)
        hints = (*[hint for hint in found if hint.mistake and hint.proved][:1], *[h for h in found if h.hypothesis])
    return tuple(replace(hint, given=(*given, *hint.given)) for hint in hints)


@lru_cache(maxsize=256)
def is_slip(equation: str) -> bool:
    """Whether it is an identity but for one sign, and so no hypothesis."""
    if " = " not in equation or not re.search("[-+]", equation):
        return False
    try:
        alone = attempt(Form(equation), (), ())
    except (ReadError, Undecided):
        return False
    return bool(alone.result.counterexample and alone.slips(thorough=False))


def is_usable(fact: Fact) -> bool:
    """Whether a fact that was gathered from the text means something even on its own."""
    if fact.kind in (Kind.TRAIT, Kind.GIVEN):
        return fact.kind is Kind.TRAIT or any(parsed([fact.latex]))
    name, defines, body = fact.latex.partition(") :=")
    if defines and any(re.search(rf"_\{{?{parameter}\b", body) for parameter in re.findall(r"\b[XYZ]\b", name)):
        return False  # in σ_X, the checker would take X for a label
    return _is_readable(fact.latex, is_definition=fact.kind is Kind.DEFINITION)


@lru_cache(maxsize=1024)
def _is_readable(latex: str, *, is_definition: bool) -> bool:
    claim = " = ".join([latex.partition(":=")[0]] * 2) if is_definition else "1 = 1"
    try:
        alone = interpret(Form(claim), [Fact(Kind.HYPOTHESIS, latex, "", ())], ())
        read(alone.claim, alone.given)
    except (ReadError, Undecided, ShapeError) as stop:
        # Other facts may declare what is missing, or settle a shape.
        return any(parsed([latex])) and any(word in str(stop) for word in ("declare", "shape"))
    return True
