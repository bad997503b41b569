"""Signs of parameters, and the case distinctions that settle them.

A rule asks a `Case` for the signs that it needs. If the hypotheses leave one open, the rule is run again in each case,
so its answer is exact: a case is left without a value only if the rule has shown that there is none.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from symsml.algebra import Poly
from symsml.algebra.context import SIGNS
from symsml.algebra.exponentials import LOG, exp
from symsml.algebra.factoring import factor, is_zero
from symsml.algebra.poly import ANY_SIGN, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from symsml.algebra.powers import ABS, GROUP
from symsml.algebra.readback import read_back
from symsml.algebra.signs import raised, times
from symsml.errors import Undecided
from symsml.provers.enclosures import constant_sign
from symsml.provers.prover import Prover
from symsml.terms import (
    TRUE,
    And,
    Apply,
    At,
    Binder,
    Cases,
    Compare,
    Derivative,
    Expectation,
    Implies,
    Named,
    Node,
    Not,
    Or,
    Relation,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.build import compare, mul, subtract, term
from symsml.terms.conditions import conditions

N = TypeVar("N", bound=Node)
T = TypeVar("T")
# For each statement, the hypotheses under which it was tried, and whether it was proved.
Answers = dict[Statement, list[tuple[set[Statement], bool]]]
_DEEPEST_SPLIT, _QUESTION_STEPS = 6, 4_000
_RELATIONS: dict[int, Relation] = {POSITIVE: ">", NEGATIVE: "<", NONZERO: "≠"}


class NoValue(Exception):
    """What is being worked out has been shown to be undefined in the present case."""


class Split(Exception):
    """The rule needs to know which of `options` is the sign of `subject`."""

    def __init__(self, subject: Term, options: list[int]) -> None:
        self.subject, self.options = subject, options


class Case:
    """`written` holds the unspecified functions that a value may mention."""

    def __init__(self, prover: Prover, written: Node = TRUE, answers: Answers | None = None) -> None:
        self.prover, self.algebra, self.written = prover, prover.algebra, written
        self.answers: Answers = {} if answers is None else answers
        self._asked: dict[Poly, int] = {}

    def assuming(self, *statements: Statement) -> Case:
        return Case(self.prover.assuming(*statements), self.written, self.answers)

    def poly(self, value: Term, **parameters: Poly) -> Poly:
        """Each parameter gives the value of the symbol that has its name after a %."""
        return self.algebra.scalar(value, {f"%{name}": poly for name, poly in parameters.items()})

    def term(self, poly: Poly) -> Term:
        if poly.is_constant:
            return term(poly.constant)
        value = read_back(self.algebra, poly, written=self.written)
        if not self.vanishes(self.poly(value) - poly):
            raise Undecided("a closed form could not be written down")
        return value

    def vanishes(self, poly: Poly) -> bool:
        return is_zero(poly) or self.prover.zero.vanishes(poly)

    def proves(self, statement: Statement) -> bool:
        """A question that failed is asked again only with a new hypothesis about its own symbols."""
        hypotheses, earlier = set(self.prover.hypotheses), self.answers.setdefault(statement, [])
        if any(proved and known <= hypotheses for known, proved in earlier):
            return True
        if any(
            not proved and not any(h.free <= statement.free for h in hypotheses - known) for known, proved in earlier
        ):
            return False
        with self.algebra.capped(_QUESTION_STEPS, "a side condition"):
            earlier.append((hypotheses, self.prover.proves(statement)))
        return earlier[-1][1]

    def sign(self, poly: Poly) -> int:
        """1, 0 or -1."""
        return 1 if self.has(poly, POSITIVE) else -1 if self.has(poly, NEGATIVE) else 0

    def has(self, poly: Poly, wanted: int) -> bool:
        """Whether the sign is surely among `wanted` or surely not."""
        for need in (0, NIL if wanted in (NIL, NONZERO) else ANY_SIGN):
            for signs in (poly.sign, None):
                signs = signs or self._signs(poly, need)
                if not signs & ~wanted or not signs & wanted:
                    return bool(signs & wanted)
        raise Undecided("a sign could not be settled")

    def holds(self, statement: Statement) -> bool:
        """Whether the statement is surely true or surely false."""
        match statement:
            case Compare(relation, left, right) if relation in SIGNS and left.shape.is_scalar and not statement.random:
                return self.has(self.poly(subtract(left, right)), SIGNS[relation])
            case And(parts):
                return all(map(self.holds, parts))
            case Or(parts):
                return any(map(self.is_plain, parts)) or any(map(self.holds, parts))
            case Not(inner):
                return not self.holds(inner)
            case Implies(premise, conclusion):
                return not self.holds(premise) or self.holds(conclusion)
        if self.is_plain(statement) or self.proves(statement):
            return True
        raise Undecided("a side condition could not be proved")

    def is_plain(self, statement: Statement) -> bool:
        match statement:
            case Compare(relation, left, right) if relation in SIGNS:
                is_entrywise = left.shape.is_scalar or relation != "≠"
                gaps = self.algebra.entries(subtract(left, right))
                return is_entrywise and all(gap.is_surely(SIGNS[relation]) for gap in gaps)
            case And(parts) | Or(parts):
                return (all if isinstance(statement, And) else any)(map(self.is_plain, parts))
        return statement in self.prover.hypotheses

    def defines(self, value: Node) -> bool:
        return all(map(self.holds, conditions(value)))

    def resolved(self, node: N, varies: Callable[[Node], bool]) -> N:
        """Without the absolute values, signs and case distinctions that vary, outside any inner binder."""

        def visit(part: Node) -> Node:
            self.algebra.budget.spend()
            if not varies(part) or isinstance(part, Binder | Derivative | At | Expectation | Symbol):
                return part
            match part:
                case Named(meaning=meaning):
                    return part if (inner := visit(meaning)) is meaning else inner
                case Cases(branches) if not part.random:
                    for test, value in branches:
                        if self.holds(self._defined(self.resolved(test, varies))):
                            return visit(value)
                    raise NoValue
                case Apply("abs" | "sign" as function, argument) if part.shape.is_scalar and not part.random:
                    argument = self._defined(self.resolved(argument, varies))
                    sign = self.sign(self.poly(argument))
                    return mul(sign, argument) if function == "abs" else term(sign)
            return part.map(visit)

        return visit(node)  # type: ignore[return-value]

    def _defined(self, node: N) -> N:
        if not self.defines(node):
            raise NoValue
        return node

    def _signs(self, poly: Poly, need: int) -> int:
        """The possible signs. A `need` of NIL settles whether it is zero, and one of ANY_SIGN the sign."""
        known = poly.sign & constant_sign(poly) or NIL
        if _is_settled(known, need or ANY_SIGN):
            return known
        scale, factors = factor(poly)
        signs = POSITIVE if scale > 0 else NEGATIVE if scale < 0 else NIL
        for base, exponent in factors:
            matters = need if exponent % 2 == 1 else need & NIL
            own = self._of_factor(base, 0 if matters == NIL and exponent < 0 else matters)
            signs = times(signs, raised(own, exponent))
        return signs & known or NIL

    def _of_factor(self, base: Poly, need: int) -> int:
        known, atom = base.sign & constant_sign(base) or NIL, base.atom
        if _is_settled(known, need or ANY_SIGN):
            return known
        if atom is not None and atom.kind in (GROUP, ABS):
            inner = self._signs(atom.operands[0], need if atom.kind is GROUP else need & NIL)
            return inner if atom.kind is GROUP else raised(inner, 2)
        if all(len(m) == 1 and m[0][0].kind is LOG and m[0][1] == 1 for m in base.terms):
            for logarithm in base.atoms if need else ():
                self.sign(logarithm.operands[0])
            known &= self._signs(exp(base) - 1, need)
        return known if _is_settled(known, need or ANY_SIGN) else self._of_irreducible(base, known, need)

    def _of_irreducible(self, base: Poly, known: int, need: int) -> int:
        known = self._ask(base, known)
        if not need or _is_settled(known, need):
            return known
        options = [NONZERO, NIL] if need == NIL else [POSITIVE, NEGATIVE, NIL]
        raise Split(self.term(base), [signs for signs in options if signs & known])

    def _ask(self, base: Poly, known: int) -> int:
        """What the other methods can add: nothing, if it is a sum of symbols of which one is unconstrained."""
        if base not in self._asked:
            bound = frozenset().union(*[hypothesis.free for hypothesis in self.prover.hypotheses])
            is_linear = all(sum(e for _, e in m) == len(m) <= 1 for m in base.terms)
            if not (is_linear and not any(a.operands for a in base.atoms) and base.names - bound):
                value = self.term(base)
                for signs, relation in ((NONNEGATIVE, "≥"), (NONPOSITIVE, "≤"), (NONZERO, "≠")):
                    is_open = known & ~signs and known & signs & NONZERO
                    if is_open and self.proves(compare(value, relation, 0)):  # type: ignore[arg-type]
                        known &= signs
            self._asked[base] = known
        return self._asked[base]


def _is_settled(signs: int, need: int) -> bool:
    return signs in (POSITIVE, NEGATIVE, NIL) or (need == NIL and signs == NONZERO)


def exhaust(
    case: Case, node: N, rule: Callable[[Case, N], T], path: tuple[Statement, ...] = ()
) -> Iterator[tuple[tuple[Statement, ...], Case, T | None]]:
    """Cases that exclude each other and cover everything, each with the rule's answer, or None if there is none."""
    try:
        yield path, case, rule(case, node)
        return
    except NoValue:
        yield path, case, None
        return
    except Split as split:
        subject, options = split.subject, split.options
    if len(path) >= _DEEPEST_SPLIT or subject.random:
        raise Undecided("a closed form depends on too many signs")
    for signs in options:
        side, gap = {POSITIVE: 1, NEGATIVE: -1}.get(signs, 0), case.poly(subject)
        # An integer may have just one value of that sign.
        is_pinned = signs == NIL or (side and gap.is_integer and (gap * side - 1).is_surely(NONPOSITIVE))
        fact = compare(subject, "=", side) if is_pinned else compare(subject, _RELATIONS[signs], 0)
        value = _solution(case, subtract(subject, side), node) if is_pinned else {}
        about = [h for h in case.prover.hypotheses if isinstance(h, Compare) and any(s.name in h.free for s in value)]
        inner = case.assuming(fact, *[substitute(hypothesis, value) for hypothesis in about])
        yield from exhaust(inner, substitute(node, value), rule, (*path, fact))


def _solution(case: Case, subject: Term, node: Node) -> dict[Symbol, Term]:
    """Where `subject` is zero, the value of one of its symbols that is no size."""
    nodes = [part for whole in (node, *case.prover.hypotheses) for part in whole.walk()]
    sizes = {name for part in nodes if isinstance(part, Term) for extent in part.shape for name in extent.free}
    gap = case.poly(subject)
    symbols = [s for s in subject.walk() if isinstance(s, Symbol) and s.shape.is_scalar and not s.indices]
    for symbol in sorted(symbols, key=lambda symbol: symbol.integer):
        if symbol.name in subject.free - sizes:
            unknown = case.poly(symbol)
            slope = gap.terms.get(next(iter(unknown.terms)))
            value = unknown - gap.scaled(1 / slope) if slope else unknown
            if symbol.name not in (written := case.term(value)).free and (value.is_integer or not symbol.integer):
                return {symbol: written}
    return {}
