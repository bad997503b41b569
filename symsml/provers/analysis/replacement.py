"""Replacing integrals, limits, series, optima and means under named laws by closed forms, from the inside out.

Under the hypotheses, a closed form is defined exactly where the original is finite, and equal to it. Where that depends
on a parameter, it is a case distinction without a default. Under a derivative only strict inequalities in the variable
are used, so that the closed form holds on an open set.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast

from symsml.algebra.context import SIGNS
from symsml.algebra.poly import NEGATIVE, NIL, POSITIVE
from symsml.algebra.rebuild import nested_atoms
from symsml.errors import Undecided, attempt
from symsml.provers.analysis.branches import Branches, branches_of
from symsml.provers.analysis.intervals import INFINITIES
from symsml.provers.analysis.laws import as_integral
from symsml.provers.analysis.optima import worst
from symsml.provers.analysis.surroundings import Surroundings, is_open
from symsml.provers.prover import Prover
from symsml.terms import (
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    And,
    Apply,
    At,
    Binder,
    Cases,
    Compare,
    Derivative,
    Distributed,
    Entry,
    Expectation,
    Fold,
    Integral,
    Limit,
    Mul,
    Named,
    Node,
    Optimum,
    Pow,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.abbreviations import indicator
from symsml.terms.build import compare, fresh_index, meaning, mul
from symsml.terms.conditions import conditions
from symsml.terms.operators import is_transcendent, passes_to_a_limit

N = TypeVar("N", bound=Node)
_STEPS_FOR_ONE = 90_000


def closed_forms(prover: Prover, node: N, partly: bool = False) -> N:
    """What has no closed form is left as it is.

    With `partly`, the result may also be undefined in the cases that no rule settles: it can refute, but not prove.
    """
    if not has_candidates(prover.hypotheses, node):
        return node
    return _Replacement(prover, partly).visit(node, Surroundings.of(prover.hypotheses))


def has_candidates(hypotheses: Sequence[Statement], node: Node) -> bool:
    means = [isinstance(part, Expectation) for part in node.walk() if _is_candidate(part)]
    return not all(means) or (bool(means) and any(Distributed in h.kinds for h in hypotheses))


def _is_candidate(node: Node) -> bool:
    """A finite sum is one if its index is in an exponent or a function, and picks no entry or member."""
    if isinstance(node, Fold) and node.operation == "sum" and node.upper != INFINITY:
        parts = [part for part in node.body.walk() if node.index.name in part.free and part != node.index]
        inside = [part.exponent if isinstance(part, Pow) else part for part in parts if isinstance(part, Pow | Apply)]
        return any(node.index.name in p.free for p in inside) and not any(isinstance(p, Symbol | Entry) for p in parts)
    return is_transcendent(node) or isinstance(node, Expectation)


def _is_total(value: Node) -> bool:
    """Whether it is a closed form that no convergence condition restricts."""
    return not any(is_transcendent(p) or (isinstance(p, Cases) and p.branches[-1][0] != TRUE) for p in value.walk())


class _Replacement:
    def __init__(self, prover: Prover, partly: bool) -> None:
        self.prover, self.partly = prover, partly
        self._exact = _Replacement(prover, False) if partly else self
        self._done: dict[tuple[Node, Surroundings], Node] = {}
        self._found: dict[tuple[Node, Surroundings], Branches | None] = {}
        self._hints: dict[Node, Term] = {}

    def visit(self, node: N, here: Surroundings) -> N:
        if (node, here) not in self._done:
            # A mean that is met again while it is being worked out stays as it is.
            self._done[node, here] = node
            self._done[node, here] = self._rule(node, here) if any(map(_is_candidate, node.walk())) else node
        return cast(N, self._done[node, here])

    def _rule(self, node: Node, here: Surroundings) -> Node:
        match node:
            case Named(meaning=inner):
                return node if (changed := self.visit(inner, here)) is inner else changed
            case Derivative(body) | At(body):
                there = here.under_bindings(node) if isinstance(node, At) else here.under_derivative(node.symbol.name)
                return node if (changed := self.visit(body, there)) is body else replace(node, body=changed)
            case Compare(relation, left, right) if relation in SIGNS:
                self._hints |= {meaning(left): right, meaning(right): left}
                if extended := self._extended(node, here):
                    return extended
        inside, branches = self._branches(node, here)
        finite = [(test, value) for test, value in branches or () if value is not None and value not in INFINITIES]
        outer = here.objective_of
        if outer is not None and branches:
            # Where an objective is undefined the point is passed over, which is right only for the worst value.
            harmless = [worst(outer)] * (meaning(outer.body) == node)
            if any(value not in harmless for _, value in branches if value is None or value in INFINITIES):
                return inside
        return inside if not finite else finite[0][1] if finite[0][0] == TRUE else Cases(tuple(finite))

    def _extended(self, claim: Compare, here: Surroundings) -> Statement | None:
        """A comparison in which an infinite value counts: a limit's, an optimum's, or any that is set against ∞."""
        for side, other, turn in ((meaning(claim.left), claim.right, 1), (meaning(claim.right), claim.left, -1)):
            if not (isinstance(side, Limit | Optimum) or (other in INFINITIES and _is_candidate(side))):
                continue
            empty = [worst(side)] if isinstance(side, Optimum) else []
            branches = [(t, v) for t, v in self._branches(side, here)[1] or () if v is not None and v not in empty]
            if not branches or not any(value in INFINITIES for value in (other, *[value for _, value in branches])):
                continue
            rival, truths = self.visit(other, here), list[tuple[Statement, Term]]()
            for test, value in branches:
                if value in INFINITIES or rival in INFINITIES:
                    gap = (INFINITIES.get(value, 0) - INFINITIES.get(rival, 0)) * turn
                    holds = SIGNS[claim.relation] & (POSITIVE if gap > 0 else NEGATIVE if gap < 0 else NIL)
                    truths.append((And((test, *conditions(rival))), ONE if holds else ZERO))
                else:
                    truths.append((test, indicator(Compare(claim.relation, *(value, rival)[::turn]))))
            if not passes_to_a_limit(rival):
                return And((compare(Cases(tuple(truths)), ">", 0),))
        return None

    def _inside(self, node: Node, here: Surroundings) -> Node:
        """With closed forms in its parts."""
        visit = self._exact.visit if _is_candidate(node) else self.visit
        if not isinstance(node, Binder):
            return node.map(lambda child: visit(child, here))
        own = here.renamed(node)
        fields: dict[str, Any] = dict(zip(own.field_names, own.fields, strict=True))
        for name, value in fields.items():
            if isinstance(value, Node) and any(map(_is_candidate, value.walk())):
                fields[name] = visit(value, here.in_body(self.prover, own) if name == "body" else here)
        return node if (changed := type(own)(*fields.values())) == own else changed

    def _branches(self, node: Node, here: Surroundings) -> tuple[Node, Branches | None]:
        inside = self._inside(node, here)
        if (inside, here) not in self._found:
            self._found[inside, here] = None
            is_ready = not inside.random and not any(is_transcendent(p) for p in inside.walk() if p is not inside)
            if _is_candidate(inside) and is_ready:
                with self.prover.algebra.capped(_STEPS_FOR_ONE, "a closed form"):
                    try:
                        self._found[inside, here] = self._work_out(cast(Term, inside), here, self._hints.get(node))
                    except Undecided as obstacle:
                        self.prover.obstacles.append(obstacle.with_traceback(None))
        return inside, self._found[inside, here]

    def _work_out(self, node: Term, here: Surroundings, hint: Term | None) -> Branches | None:
        if isinstance(node, Expectation):
            value = self._mean(node, here)
            return None if value is None else [(TRUE, value)]
        if (value := self._exchanged(node, here)) is not None:
            return [(TRUE, value)]
        branches = branches_of(here.case(self.prover, node), node, hint, self.partly)
        tests = [test for test, value in branches if value is not None and value not in INFINITIES]
        is_one_region = len(tests) == 1 and all(is_open(tests[0], name) for name in here.moving)
        return branches if is_one_region or not any(test.free & here.moving for test in tests) else None

    def _mean(self, node: Expectation, here: Surroundings) -> Term | None:
        """Linearity and independence come first, if each of the parts that they give always has a mean."""
        case = here.case(self.prover, node)
        if node.given or not node.shape.is_scalar or not any(Distributed in fact.kinds for fact in here.facts):
            return None
        if all(map(case.is_plain, conditions(node))):
            poly = case.poly(node)
            if not any(atom.kind.averages for atom in nested_atoms(poly)):
                return case.term(poly)
            if attempt(as_integral, case, node) is None:
                value = self._exact.visit(case.term(poly), here)
                return value if _is_total(value) and Expectation not in value.kinds else None
        value = self.visit(as_integral(case, node), here)
        return None if passes_to_a_limit(value) else value

    def _exchanged(self, node: Term, here: Surroundings) -> Term | None:
        """A finite sum comes out of an integral or a limit, if that exists for every one of its terms."""
        if not isinstance(node, Integral | Limit):
            return None
        body, name = meaning(node.body), node.variable.name
        factors = [meaning(factor) for factor in body.factors] if isinstance(body, Mul) else [body]
        total = next((f for f in factors if isinstance(f, Fold) and f.operation == "sum" and name in f.free), None)
        if total is None or name in total.lower.free | total.upper.free:
            return None
        index = fresh_index(node, node.variable, *here.facts)
        factors[factors.index(total)] = substitute(total.body, {total.index: index})
        value = self._exact.visit(Fold("sum", index, total.lower, total.upper, replace(node, body=mul(*factors))), here)
        return value if _is_total(value) else None
