"""Puts what each chain says into the scope, for as long as its sentence or its theorem lets it hold."""

from dataclasses import replace

from symsml.discourse.cues import (
    Cue,
)
from symsml.discourse.facts import Fact, Kind, qualified
from symsml.discourse.passages import EQUALITIES
from symsml.discourse.planning.chains import CuedChain, as_condition
from symsml.discourse.planning.steps import Step
from symsml.discourse.roles import Role, defined_name
from symsml.discourse.scope import Entry, Origin, Scope
from symsml.discourse.statements import definition, least_value, picks_members, relation
from symsml.formats.elements import BlockEdge, BlockKind
from symsml.names.occurrences import applications, bound_in, free_letters, head, is_zero
from symsml.names.references import bare
from symsml.names.spelling import is_capital, letter
from symsml.syntax import building
from symsml.syntax.building import listed
from symsml.syntax.tree import Syntax, joined

_RECENT_FORMULAS, _MOST_GOALS = 2, 12


class Memory:
    """`recent` holds the facts of the last displays. `block` is the theorem, proof or the like that is open."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.recent: list[list[Entry]] = []
        self.block: BlockKind | None = None
        self.block_entries: list[Entry] = []
        self.theorem_entries: list[Entry] = []
        self.goals: list[tuple[Step, Fact | None, Origin]] = []
        self.proof: list[Entry] = []
        self.scores: dict[Syntax, Syntax] = {}  # what each left side was last shown to be proportional to
        self.is_lasting = False  # whether the sentence at hand says "throughout"
        self.picked: set[Syntax] = set()  # the c and x_i of "let c be the true class", "let x_i be a support vector"
        self.passing: list[Entry] = []  # what holds in its sentence alone

    def cross(self, edge: BlockEdge) -> None:
        """What a theorem supposes holds to the end of its proof. What it concludes holds from there on."""
        if edge.kind is BlockKind.REMARK:
            return
        if edge.opens and edge.kind is not BlockKind.PROOF:
            self.suspend_theorem(True)
            self.block_entries, self.theorem_entries = [], []
        elif edge.opens:
            self.suspend_theorem(False)
        if edge.kind is BlockKind.PROOF and not edge.opens:
            self.scope.retire([*self.theorem_entries, *self.proof])
            self.settle_goals()
        self.block = edge.kind if edge.opens else None

    def suspend_theorem(self, is_suspended: bool) -> None:
        """What a theorem supposes does not hold in the text between it and its proof."""
        for entry in self.theorem_entries:
            if entry.fact.kind is Kind.HYPOTHESIS or entry.fact.is_property or entry.fact.is_value:
                entry.has_lapsed = is_suspended

    def settle_goals(self) -> None:
        """Each goal may be shown by what was worked out after it, up to the first thing that was supposed there."""
        supposed = [place for place, entry in enumerate(self.proof) if entry.fact.kind is Kind.HYPOTHESIS]
        shown = self.proof[: min(supposed, default=len(self.proof))]
        for step, fact, origin in self.goals:
            trees = [side.tree for side in step.sides if side.tree]
            ends = [entry for entry in shown if entry.fact.kind is not Kind.TRAIT and entry.fact.left in trees[:1]]
            step.recent += tuple(ends[-1:])
            step.entries += [entry for entry in ends[-1:] if entry not in step.entries]
            if fact is not None:
                entry = self.scope.add(replace(fact, distant=True), origin)
                entry.premises = frozenset(each.order for each in self.theorem_entries)
                self.block_entries.append(entry)
        self.goals, self.proof, self.theorem_entries = [], [], []

    def add(self, fact: Fact | None, origin: Origin, universal: tuple[Syntax, ...] = ()) -> list[Entry]:
        """What is said of the `universal` symbols of a "for all" does not outlast its section."""
        if fact is None:
            return []
        is_lasting = self.block is BlockKind.ASSUMPTION or self.is_lasting
        entry = self.scope.add(fact, origin, for_good=is_lasting and set(fact.subjects).isdisjoint(universal))
        if self.block is BlockKind.THEOREM:
            self.theorem_entries.append(entry)
        elif self.goals or self.block is BlockKind.PROOF:
            self.proof.append(entry)
        if self.block not in (None, BlockKind.PROOF):
            self.block_entries.append(entry)
        return [entry]

    def remember(
        self, chain: CuedChain, steps: list[Step], numbers: list[int], conditions: list[CuedChain]
    ) -> list[Entry]:
        """Add what the chain says to the scope."""
        statement, passage, role = chain.statement, chain.passage, steps[0].role
        first, last, trees = statement.first.tree, statement.trees[-1], statement.trees
        if role in (Role.UPDATE, Role.CASE) and (
            name := defined_name(trees[0], trees[0].map(lambda _: last)) or head(trees[0])
        ):
            self.scope.forget(trees[0] if bare(trees[0]) else name)
        if first is None or not chain.is_affirmed or role in (Role.SKIPPED, Role.CASE, Role.DISOWNED, Role.UPDATE):
            return []
        if not passage.formula.display and len(trees) == 2 and _is_event(*trees):
            return []
        source = passage.formula.source
        if r"\propto" in statement.signs and set(statement.signs) <= {"=", r"\propto"}:
            self.scores[first] = last

        def origin(index: int, *stating: int) -> Origin:
            return Origin(source, statement.chain.relations[index].start, steps=stating)

        own = numbers[-len(steps) :]
        limits = [as_condition(each.statement) for each in conditions if each is not chain and each.statement.is_whole]
        ranges = [limit for limit in limits if limit is not None]
        entries: list[Entry] = []
        if role is Role.GOAL:
            fact = relation(Kind.RESULT, first, statement.signs, last)
            if len(self.goals) < _MOST_GOALS:
                self.goals.append((steps[0], fact, origin(-1, *numbers)))
            return []
        for step, number in zip(steps, own, strict=True):
            left, right = trees[step.index : step.index + 2]
            sign = statement.signs[step.index]
            if step.role in (Role.HYPOTHESIS, Role.EQUATION) and self.block is not BlockKind.DEFINITION:
                fact = self.supposition(left, sign, right, step.role, chain, ranges)
                entries += self.add(fact, origin(step.index, number))
            elif step.role is Role.DEFINITION:
                entries += self.add(
                    self.define(left, sign, right, chain, ranges, step.index), origin(step.index, number)
                )
        claimed = [step.index for step in steps if step.role.is_claim]
        if not passage.formula.display and chain.cue is not Cue.STIPULATION:
            self.passing += [entry for entry in entries if entry.fact.kind is Kind.DEFINITION and entry.fact.is_value]
        if claimed:
            end = claimed[-1] + 1
            start = trees[1] if role is Role.EQUATION and is_zero(first) and claimed[0] else first
            signs, stating = (
                statement.signs[:end],
                [each for each in numbers if each <= own[-1] - (len(steps) - 1 - claimed[-1])],
            )
            is_named = all(sign in EQUALITIES for sign in signs) and (
                passage.formula.display or free_letters(trees[end])
            )
            fact = _at_point(definition(start, trees[end], ranges, self.scope), chain) if is_named else None
            fact = fact or relation(
                Kind.RESULT, start, signs, trees[end], particular=role is Role.SOLUTION or is_zero(trees[end])
            )
            if fact and fact.kind is Kind.RESULT and fact.is_equation:
                fact = replace(fact, least=least_value(fact, ranges), of_one=self.is_of_one(fact))
            found = self.add(fact, origin(claimed[-1], *stating))
            for entry in found:
                self.scope.note_premises(entry)
            entries += found
        if (
            entries
            and (passage.formula.display or role is Role.EQUATION)
            and chain.cue is not Cue.CONDITION
            and not chain.is_aside
        ):
            self.recent = [*self.recent, entries[-1:]][-_RECENT_FORMULAS:]
        return entries

    def supposition(
        self, left: Syntax, sign: str, right: Syntax, role: Role, chain: CuedChain, ranges: list[Syntax]
    ) -> Fact | None:
        """The fact that a hypothesis or an equation to solve states."""
        if sign == "=" and left in self.scores and right in self.scores:
            # Who equates two scores has dropped the same from each.
            left, right = self.scores[left], self.scores[right]
        is_one_member = (
            sign in EQUALITIES and bool(bare(left)) and not ranges and not joined(right, ",") and bool(left.children)
        )
        fact = relation(Kind.HYPOTHESIS, left, [sign], right, particular=role is Role.EQUATION or is_one_member)
        if fact and any(picks_members(each) and each.names & fact.statement.names for each in ranges):
            return replace(fact, statement=qualified(fact.statement, ranges))
        if fact and fact.is_equation:
            fact = replace(fact, least=least_value(fact, ranges), of_one=self.is_of_one(fact))
        points = [each for each in chain.universal if fact and each.names <= fact.letters]
        if fact and points and any(any(applications(node)) for node in fact.statement.walk()):
            return replace(fact, statement=qualified(fact.statement, [listed(",", points)]))
        return fact

    def is_of_one(self, fact: Fact) -> bool:
        """Whether it is about a member, or has an index, that a "let ... be" has picked out."""
        nodes = set(fact.statement.walk())
        return not nodes.isdisjoint(self.picked) and self.picked.isdisjoint(
            map(building.name, bound_in(fact.statement))
        )

    def define(
        self, left: Syntax, sign: str, right: Syntax, chain: CuedChain, ranges: list[Syntax], index: int
    ) -> Fact | None:
        """The name may stand on either side. It loses whatever formula it had."""
        is_opening = chain.statement.opens_at(index)
        is_left = sign != "=:" and defined_name(left, right) and (is_opening or sign == ":=" or not free_letters(right))
        named, body = (left, right) if is_left else (right, left)
        fact = _at_point(definition(named, body, ranges, self.scope), chain)
        if fact is None:
            if name := defined_name(named, body):
                if name is named:
                    self.scope.forget(name)
                return None
            return relation(Kind.HYPOTHESIS, left, [sign], right)
        earlier = (
            [entry.fact for entry in self.scope.definitions(fact.subjects[0])] if fact.kind is Kind.DEFINITION else []
        )
        is_recalled = any(each.statement == fact.statement for each in earlier[-1:])
        is_set = fact.kind is Kind.DEFINITION and chain.cue is Cue.STIPULATION and fact.is_value
        if (earlier or is_set) and not is_recalled:
            self.scope.forget(fact.subjects[0])
        is_index = (
            self.scope.indexing.name(named) in self.scope.indexing.letters - {"t", "l"}
            and not chain.passage.formula.display
        )
        if not is_index:
            return fact
        return None if fact.is_value else relation(Kind.HYPOTHESIS, left, [sign], right)


def _at_point(fact: Fact | None, chain: CuedChain) -> Fact | None:
    """What is said of f(x) at a special point gives one value of f, and does not define it."""
    if fact is None or not (fact.parameters and chain.is_at_point):
        return fact
    return relation(Kind.RESULT, fact.left, ["="], fact.right, particular=True)


def _is_event(left: Syntax, right: Syntax) -> bool:
    """Whether it is like the `X_i = x` that a sentence conditions on, which does not always hold."""
    variable, value = bare(left), bare(right)
    if variable is None or value is None:
        return False
    return is_capital(variable.base) and letter(variable.base).lower() == letter(value.base)


def set_lapsed(entries: list[Entry], has_lapsed: bool) -> None:
    for entry in entries:
        entry.has_lapsed = has_lapsed
