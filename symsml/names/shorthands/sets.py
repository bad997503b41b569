"""The names that stand for sets, because a sum or a maximum runs over them, and how each is used."""

from dataclasses import replace

from symsml.errors import Undecided
from symsml.names.clauses import Clause
from symsml.names.occurrences import arguments
from symsml.names.ranges import set_limits, subscripts
from symsml.names.references import Reference, reference
from symsml.names.rewriting import rewritten
from symsml.names.table import Scope
from symsml.names.uses import runs_over_index
from symsml.syntax.tree import Bracket, Infix, Name, Operator, Row, Syntax, infix, items, joined, unwrapped
from symsml.syntax.vocabulary import OPTIMA

OPERATIONS = (r"\cup", r"\cap", r"\setminus")
SUBSET = (r"\subseteq", r"\supseteq")


def set_name(node: Syntax) -> tuple[Reference, tuple[Syntax, ...]] | None:
    """The name in S, C_k or N(i), and what picks one set of that name."""
    arguments: tuple[Syntax, ...] = ()
    if isinstance(node, Row) and len(node.factors) == 2 and isinstance(bracket := node.factors[1], Bracket):
        node, arguments = node.factors[0], items(bracket.content)
    named = reference(node)
    if named is None or named.base.startswith(r"\mathbb") or named.base == r"\emptyset":
        return None
    return named, arguments


def sets_in(node: Syntax) -> list[str]:
    """The letters of the sets that the expression combines."""
    if isinstance(node, Bracket) and node.opening == "(":
        return sets_in(node.content)
    if isinstance(node, Infix) and joined(node, *OPERATIONS):
        return [name for operand in node.operands for name in sets_in(operand)]
    found = set_name(node)
    return [found[0].base] if found else []


class NamedSets:
    """A set of `indices` is a part of a range. Any other is `listed`: its members are unknowns, one after another."""

    def __init__(self, scope: Scope) -> None:
        self.indices: set[str] = set()
        self.listed: set[str] = set()
        # The range of which a given makes the set a part, and the sets that a given says something of.
        self.supersets: dict[str, tuple[Syntax, Syntax]] = {}
        self.declared: set[str] = set()
        # Whether the claim has a j beside a sum over i ∈ S, and no given says if j is in S.
        self.has_outsiders = False
        if any(index.within for found in scope.folds.values() for index in found.indices):
            self._sort(scope)

    def __contains__(self, name: str) -> bool:
        return name in self.indices or name in self.listed

    def _sort(self, scope: Scope) -> None:
        parts = scope.nodes
        extremes: set[str] = set()
        for node in (node for node in parts if isinstance(node, Operator) and id(node) in scope.folds):
            for index in scope.folds[id(node)].indices:
                names = sets_in(index.within) if index.within else []
                is_index = index.name in subscripts(node.body)
                (self.indices if is_index else self.listed).update(names)
                extremes.update(names if node.name not in ("sum", "prod") or index.is_partner else ())
        for clause in scope.givens:
            self._learn(clause)
        self.has_outsiders = _has_outsiders(scope)
        self.indices -= extremes
        self.listed = (self.listed | extremes) - self.indices

    def _learn(self, clause: Clause) -> None:
        if clause.kind == "properties":
            self.declared.update(name for subject in clause.subjects for name in sets_in(subject))
        node = clause.detail
        if clause.kind == "statement" and isinstance(node, Infix) and joined(node, *SUBSET, "=", ":="):
            part, whole = node.operands[:2][:: -1 if joined(node, r"\supseteq") else 1]
            names = sets_in(part) + (sets_in(whole) if joined(node, *SUBSET) else [])
            if any(name in self for name in names):
                is_built = isinstance(whole, Bracket) and joined(whole.content, ":", r"\mid")
                limits = set_limits(items(whole.children[0].children[0], r"\in")[-1] if is_built else whole)
                self.declared.update(names)
                if limits or len(names) > 1 or isinstance(whole, Bracket):
                    self.indices.update(names)
                self.supersets |= dict.fromkeys(names, limits) if limits else {}


def _has_outsiders(scope: Scope) -> bool:
    placed = {
        name
        for clause in scope.givens
        if clause.kind == "set"
        for part in clause.subjects
        if isinstance(part, Name)
        for name in part.names
    }
    inside, outside = set(), set()
    for use in (use for claim in scope.claims for use in claim.survey.uses):
        for place, index in enumerate(use.reference.indices):
            if any((bound := use.bound.get(name)) and bound.within for name in index.names):
                inside.add((use.reference.base, place))
            elif index.names.isdisjoint(use.bound) and index.names.isdisjoint(placed):
                outside.add((use.reference.base, place))
    return not inside.isdisjoint(outside)


def with_optimisers_named(givens: list[Clause]) -> list[Clause]:
    """`j ∈ argmax_k q_k` defines j as one of the maximisers."""

    def named(clause: Clause) -> Clause:
        node = clause.detail and unwrapped(clause.detail)
        if clause.kind != "set" or len(clause.subjects) != 1 or not isinstance(node, Operator):
            return clause
        if node.name not in ("argmax", "argmin") or not runs_over_index(node):
            return clause
        return replace(clause, kind="statement", subjects=(), detail=infix(":=", clause.subjects[0], node))

    return list(map(named, givens))


def with_ranges_in_place(claims: list[Clause], givens: list[Clause]) -> list[Clause]:
    """With the given k ∈ {1, …, K}, the claims with that range under each maximum that has a bare k."""
    ranged = [clause for clause in givens if clause.kind == "set" and clause.detail and set_limits(clause.detail)]
    if not ranged:
        return claims
    ranges = {subject: clause.parts[-1] for clause in ranged for subject in clause.subjects}

    def placed(node: Syntax) -> Syntax:
        if isinstance(node, Operator) and node.name in OPTIMA and node.sub in ranges and runs_over_index(node):
            return replace(node, sub=infix(r"\in", node.sub, ranges[node.sub]))
        return node

    return [claim.rewritten(lambda part: rewritten(part, placed)) for claim in claims]


def with_bounds_named(claims: list[Clause], givens: list[Clause]) -> list[Clause]:
    """The givens `r_t is bounded` and `V is bounded` as |r_t| ≤ B and |V(s)| ≤ B, each with a constant of its own."""

    def bound(clause: Clause, subject: Syntax) -> Clause:
        subject, span = unwrapped(subject), subject.span
        named = reference(subject)
        uses = [use for each in (*claims, *givens) for use in each.survey.uses if use.reference == named]
        for bracket in [use.argument for use in uses if use.argument][:1]:
            states = [state for part in arguments(bracket.content) if (state := reference(part)) and state.indices]
            if len(states) < len(arguments(bracket.content)):
                raise Undecided("a function is called bounded: give its bound")
            slots = infix(",", *[Name(state.base, span=span) for state in states])
            subject = Row((subject, replace(bracket, content=slots)), span=span)
        limit = Name(rf"B_{{{named.base if named else len(bounds)}}}", span=span)
        detail = infix(r"\le", Bracket("|", subject, "|", span=span), limit)
        return replace(clause, kind="statement", subjects=(), properties=(), detail=detail)

    bounds: list[Clause] = []
    for clause in givens:
        bounds += [bound(clause, each) for each in clause.subjects] if clause.properties == ("bounded",) else [clause]
    return bounds
