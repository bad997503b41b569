"""Walks through a document, and gives each step its role and the facts that are in force at it.

Nothing here depends on a verdict, so the steps can be checked in any order, or all at once.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from symsml.discourse.conventions import Conventions
from symsml.discourse.cues import (
    Caveat,
    Cue,
    announces_doubt,
    caveats_in,
    cue_before,
    cue_within,
    holds_throughout,
    is_affirmed,
    is_case,
    is_other_case,
    leaves_point,
    only_speaks_of_formula,
    retracts,
)
from symsml.discourse.descriptions import descriptions, introduced
from symsml.discourse.facts import Fact, Kind, Trait, listed_symbols, qualified, related
from symsml.discourse.passages import EQUALITIES, STEP_SIGNS, Passage, Side, Statement
from symsml.discourse.roles import LastEquation, Role, Setting, defined_name, role_of
from symsml.discourse.scope import Entry, Origin, Scope
from symsml.discourse.sentences import FORMULA, Sentence, cited_in, sentences
from symsml.discourse.statements import declarations, definition, given_fact, opposite, relation
from symsml.errors import ReadError
from symsml.formats.elements import EXERCISE, ITEM, BlockEdge, BlockKind, Boundary, Directive, Element, Label, Notice
from symsml.formats.tokens import render
from symsml.names.indexing import Indexing, symbol_names
from symsml.names.occurrences import applications, free_letters, head, is_symbol, is_zero
from symsml.names.references import bare
from symsml.names.spelling import unaccented
from symsml.syntax.building import listed
from symsml.syntax.parser import parse
from symsml.syntax.tree import Infix, Name, Sign, Syntax, joined

_USAGE = "a comment to symsml is `symsml: skip`, `symsml: claim` or `symsml: given LATEX`"
_RECENT_FORMULAS, _MOST_CITED, _MOST_GOALS = 2, 6, 12
_FOR_ALL = re.compile(rf"\bfor (?:all|any|every) ({FORMULA})")
_NAMES_A_SUBJECT = re.compile(r"\b(?:the|its|our) [a-z ]+ (?:is|are|equals)[ :]*$")


@dataclass(eq=False)
class Step:
    """The link after `statement.sides[index]`, or with no statement a formula that could not be cut into steps.

    `section` numbers the stretch of the document whose formulas are evidence about the step's symbols.
    """

    passage: Passage
    statement: Statement | None = None
    index: int = 0
    role: Role = Role.OPENING
    entries: list[Entry] = field(default_factory=list)
    recent: tuple[Entry, ...] = ()
    caveats: frozenset[Caveat] = frozenset()
    section: int = 0
    place: tuple[int, int] = (0, 0)  # the number of its sentence, and where its formula and chain stand in that
    chain: list[int] = field(default_factory=list)  # the numbers of the steps of its chain
    is_checked: bool = False  # A step that is no claim may be true all the same.

    @property
    def sides(self) -> tuple[Side, Side]:
        assert self.statement is not None
        return self.statement.sides[self.index], self.statement.sides[self.index + 1]


@dataclass
class Plan:
    """`sections` holds the chains of each section. `discussed` are the letters that stand in the prose.

    Only a step whose number is in `focus` has its entries, and can be judged. Roles and numbers never depend on it.
    """

    indexing: Indexing
    focus: Callable[[int], bool]
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    sections: list[list[Statement]] = field(default_factory=lambda: [[]])
    discussed: set[str] = field(default_factory=set)


def plan(
    elements: Sequence[Element],
    given: Sequence[tuple[Syntax, str]],
    *,
    primes_transpose: bool = False,
    focus: Callable[[int], bool] = lambda _: True,
) -> Plan:
    """`given` holds for the whole document; each comes with the name of the option or file that gave it."""
    parts = sentences(elements)
    said = [part for part in parts if isinstance(part, Sentence)]
    conventions = Conventions.of(said, primes_transpose=primes_transpose)
    passages = [passage for sentence in said for passage in sentence.passages]
    for statement in (statement for passage in passages for statement in passage.statements):
        local = conventions.within(statement.trees)
        for side in statement.sides:
            if side.tree is not None:
                side.tree, side.conventions = local.respelled(side.tree)
    indexing = Indexing.of(tree for each in passages for tree in each.trees)
    planner = _Planner(Plan(indexing, focus, discussed=_discussed(said)))
    for tree, label in given:
        planner.scope.add(given_fact(conventions.respelled(tree)[0]), Origin(label=label))
    for part in parts:
        match part:
            case Sentence():
                planner.read(part)
            case Boundary(level):
                planner.open(level)
            case BlockEdge():
                planner.cross(part)
            case Label(name):
                planner.labelled[name] = planner.block_entries
            case Directive():
                planner.obey(part, conventions)
            case Notice():
                planner.plan.notices.append(part)
    planner.settle_goals()
    return planner.plan


@dataclass(eq=False)
class _Chain:
    """A chain with what the words around it say."""

    statement: Statement
    passage: Passage
    cue: Cue
    is_affirmed: bool
    is_aside: bool = False  # It explains the formula before it, after "where".
    universal: tuple[Syntax, ...] = ()  # the symbols of its sentence's "for all"

    def governs(self, other: "_Chain") -> bool:
        """Whether this condition says when the other chain holds."""
        if self.statement.chain.is_condition:
            return any(each is self.statement.chain for each in other.statement.chain.conditions)
        return not self.passage.formula.display or self.passage is other.passage


def _universal(sentence: Sentence) -> tuple[Syntax, ...]:
    """The x and y of "for all x, y ∈ S", unless they are indices."""
    passages = [sentence.passage_at(match[1]) for match in _FOR_ALL.finditer(sentence.text)]
    symbols = [each for passage in passages for tree in passage.trees[:1] for each in listed_symbols(tree)]
    return tuple(each for each in symbols if isinstance(each, Name) and each.text not in "ijklmnt")


def _set_lapsed(entries: list[Entry], has_lapsed: bool) -> None:
    for entry in entries:
        entry.has_lapsed = has_lapsed


class _Planner:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.scope = plan, Scope(plan.indexing)
        self.seen: set[str] = set()
        self.caveats: set[Caveat] = set()  # those that last to the end of the section
        self.labelled: dict[str, list[Entry]] = {}
        self.previous: tuple[Statement, Passage] | None = None
        self.chain_steps: dict[Side, list[int]] = {}  # by each chain's first side
        self.recent: list[list[Entry]] = []
        self.block: BlockKind | None = None
        self.block_entries: list[Entry] = []
        self.theorem_entries: list[Entry] = []
        self.goals: list[tuple[Step, Fact | None, Origin]] = []
        self.proof: list[Entry] = []
        self.scores: dict[Syntax, Syntax] = {}  # what each left side was last shown to be proportional to
        self.is_doubted = False  # by the sentence before
        self.conditions: list[Entry] = []  # of the sentence before
        self.inline_values: list[Entry] = []  # the definitions within the words of the sentence before
        self.is_lasting = False  # whether the sentence at hand says "throughout"
        self.passing: list[Entry] = []  # what holds in its sentence alone

    def open(self, level: int) -> None:
        if level < ITEM:
            self.settle_goals()
            self.seen.clear()
            self.caveats.clear()
        if level < EXERCISE:
            self.plan.sections.append([])
            self.block = None
        self.scope.open(level)
        self.previous, self.recent, self.is_doubted = None, [], False
        self.conditions, self.inline_values = [], []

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
                self.block_entries.append(self.scope.add(replace(fact, distant=True), origin))
        self.goals, self.proof, self.theorem_entries = [], [], []

    def obey(self, comment: Directive, conventions: Conventions) -> None:
        if comment.command != "given" or not comment.argument:
            self.plan.notices.append(Notice.at(comment.source, comment.start, _USAGE))
            return
        try:
            tree = conventions.respelled(parse(render(comment.argument)))[0]
        except ReadError as error:
            problem = f"this given can't be read: {error.problem}"
            self.plan.notices.append(Notice.at(comment.source, comment.start, problem))
        else:
            self.scope.add(given_fact(tree), Origin(comment.source, comment.start))

    def add(self, fact: Fact | None, origin: Origin) -> list[Entry]:
        if fact is None:
            return []
        entry = self.scope.add(fact, origin, for_good=self.block is BlockKind.ASSUMPTION or self.is_lasting)
        if self.block is BlockKind.THEOREM:
            self.theorem_entries.append(entry)
        elif self.goals or self.block is BlockKind.PROOF:
            self.proof.append(entry)
        if self.block not in (None, BlockKind.PROOF):
            self.block_entries.append(entry)
        return [entry]

    def read(self, sentence: Sentence) -> None:
        """What a sentence supposes holds for all that it claims, whichever comes first."""
        if retracts(sentence):
            self.scope.retract()
            self.recent = []
        if leaves_point(sentence):
            _set_lapsed(self.inline_values, True)
        if self.block is None:
            self.suspend_theorem(True)
        if is_other_case(sentence) and len(self.conditions) == 1:
            self.passing += self.add(opposite(self.conditions[0].fact), self.conditions[0].origin)
        self.is_lasting = self.block is None and holds_throughout(sentence)
        chains = self.chains_of(sentence)
        self.is_doubted = announces_doubt(sentence)
        self.caveats |= caveats_in(sentence.text) & {Caveat.PROPERTY}
        for symbol in introduced(sentence):
            self.scope.forget(symbol, is_new=True)
        described = self.describe(sentence, chains)
        first = len(self.plan.steps)
        for passage in sentence.passages:
            if passage.problem:
                self.plan.steps.append(Step(passage, role=Role.SKIPPED if passage.override == "skip" else Role.OPENING))
        added = self.read_chains(sentence, chains)
        is_inline = not any(passage.formula.display for passage in sentence.passages)
        self.inline_values = [entry for entry in added if is_inline and not entry.fact.parameters]
        if self.block not in (BlockKind.THEOREM, BlockKind.ASSUMPTION) and is_case(sentence):
            self.end_case(described, added)
        if only_speaks_of_formula(sentence):
            self.passing += added
        while self.passing:
            self.passing.pop().has_lapsed = True
        order: list[object] = [each for passage in sentence.passages for each in (passage, *passage.statements)]
        for step in self.plan.steps[first:]:
            step.place = first, order.index(step.statement or step.passage)

    def read_chains(self, sentence: Sentence, chains: list[_Chain]) -> list[Entry]:
        """Conditions come first. One inside a formula holds for its own rows alone, and so does what they show."""
        conditions = [each for each in chains if each.cue is Cue.CONDITION]
        supposed = {each: self.read_chain(each, [], sentence) for each in conditions}
        self.conditions = [entry for entries in supposed.values() for entry in entries]
        added: list[Entry] = []
        for chain in sorted(chains, key=lambda each: not each.is_aside):
            if chain not in conditions:
                own = [each for each in conditions if each.governs(chain)]
                for condition, entries in supposed.items():
                    _set_lapsed(entries, condition not in own)
                found = self.read_chain(chain, own, sentence)
                if any(not self.is_range(entry) for each in own for entry in supposed[each]):
                    self.passing += [entry for entry in found if entry.fact.kind is Kind.RESULT]
                added += found
        for entries in supposed.values():
            _set_lapsed(entries, self.block not in (BlockKind.THEOREM, BlockKind.ASSUMPTION))
        return added

    def is_range(self, entry: Entry) -> bool:
        """Whether it only says over what an index runs."""
        return (
            not self.plan.indexing.letters.isdisjoint(entry.fact.subjects[0].names)
            and not entry.fact.subjects[0].children
        )

    def end_case(self, described: list[Entry], added: list[Entry]) -> None:
        """What holds under an "if" ends with its sentence. So does what was found from it."""
        kinds = (Trait.CONSTANT, Trait.FIXED, Trait.SCALAR)
        ending = [entry for entry in described if entry.fact.kind is not Kind.TRAIT or entry.fact.trait in kinds]
        ending += [entry for entry in added if entry.fact.kind is Kind.HYPOTHESIS or entry.fact.is_value]
        if not all(map(self.is_range, ending)):
            ending += [entry for entry in added if entry.fact.kind is Kind.RESULT]
        _set_lapsed(ending, True)

    def caveats_of(self, sentence: Sentence, remarks: str) -> frozenset[Caveat]:
        caveats = caveats_in(f"{sentence.text} {remarks}")
        if Caveat.UNREAD_WORDS not in caveats_in(f"{sentence.text[sentence.lead_ends :]} {remarks}"):
            caveats -= {Caveat.UNREAD_WORDS}
        return caveats | self.caveats

    def chains_of(self, sentence: Sentence) -> list[_Chain]:
        chains: list[_Chain] = []
        for passage in sentence.passages:
            place, display = sentence.place_of(passage), passage.formula.display
            opening = Cue.DOUBT if self.is_doubted else cue_before(sentence, place, display=display)
            affirmed = is_affirmed(sentence, place, place + 1) or (
                display and opening not in (Cue.STIPULATION, Cue.CONDITION)
            )
            follows_claim = any(each.statement.has_steps and each.cue is not Cue.STIPULATION for each in chains)
            is_where = follows_claim and bool(re.search(r"\b(where|with|here|in which)\b", sentence.text[:place]))
            for number, statement in enumerate(passage.statements):
                cue = self.cue_of(statement, number, passage, opening)
                is_aside = cue is Cue.STIPULATION and (
                    bool(number and statement.chain.lead) or (is_where and not number)
                )
                if not statement.sides[0].text and statement.signs:
                    self.resume(statement, passage, sentence.text[:place])
                chains.append(_Chain(statement, passage, cue, affirmed, is_aside, _universal(sentence)))
                if (
                    (display or statement.has_steps)
                    and statement.is_whole
                    and cue is not Cue.CONDITION
                    and not is_aside
                    and (display or not self.previous or not self.previous[1].formula.display)
                ):
                    self.previous = statement, passage
                self.plan.sections[-1].append(statement)
        return chains

    def cue_of(self, statement: Statement, number: int, passage: Passage, opening: Cue) -> Cue:
        later = passage.statements[number + 1 : number + 2]
        if opening is Cue.DOUBT:
            return opening
        if statement.chain.is_condition:
            return opening if opening is Cue.STIPULATION and _bounds_members(statement) else Cue.CONDITION
        cue = cue_within(statement.chain.lead) if statement.chain.lead else Cue.NONE
        # In `a = b \iff c = d`, the first equation is no claim.
        if (
            len(statement.signs) == 1
            and not statement.chain.lead
            and opening is Cue.NONE
            and any(cue_within(each.chain.lead) is Cue.SOLUTION for each in later)
        ):
            return Cue.EQUATION
        is_listed = opening in (Cue.STIPULATION, Cue.CONDITION, Cue.EQUATION, Cue.GOAL) and len(statement.signs) == 1
        return opening if cue is Cue.NONE and (not number or is_listed) else cue

    def resume(self, statement: Statement, passage: Passage, words: str) -> None:
        """A chain that opens with a relation goes on from the last side of the one before."""
        if self.previous is None or _NAMES_A_SUBJECT.search(words):
            return
        before, place = self.previous
        is_adjacent = Caveat.UNREAD_WORDS not in caveats_in(re.split(FORMULA, words)[-1])
        if (place.formula.display and passage.formula.display) or is_adjacent:
            is_exact = all(sign in (*EQUALITIES, statement.signs[0]) for sign in before.signs)
            statement.sides[0] = before.sides[-1]
            statement.origin = (before.first if is_exact else before.sides[-1]) if before.signs else None

    def describe(self, sentence: Sentence, chains: list[_Chain]) -> list[Entry]:
        """Add what the sentence says in words, and its memberships and laws."""
        entries: list[Entry] = []
        for chain in chains:
            if chain.is_affirmed and chain.passage.override != "skip" and chain.cue is not Cue.DOUBT:
                origin = Origin(chain.passage.formula.source, chain.passage.formula.start)
                entries += [entry for fact in declarations(chain.statement) for entry in self.add(fact, origin)]
        for fact, passage in descriptions(sentence):
            entries += self.add(fact, Origin(passage.formula.source, passage.formula.start))
        return entries

    def read_chain(self, chain: _Chain, conditions: list[_Chain], sentence: Sentence) -> list[Entry]:
        statement, passage = chain.statement, chain.passage
        remarks = " ".join((*statement.chain.remarks, *statement.chain.reasons))
        caveats = self.caveats_of(sentence, remarks.lower())
        labels = (*sentence.cited, *cited_in(remarks))
        cited = [entry for label in labels for entry in self.labelled.get(label, ())][-_MOST_CITED:]
        standing = [entry for group in self.recent for entry in group if not entry.has_lapsed]
        recent = tuple(dict.fromkeys([*standing, *cited]))
        steps: list[Step] = []
        numbers = self.chain_steps.setdefault(statement.first, [])
        for index, sign in enumerate(statement.signs):
            if sign == r"\gets" and (updated := statement.sides[index].tree) and is_symbol(updated):
                self.scope.forget(updated)
            if sign not in STEP_SIGNS:
                continue
            setting = Setting(
                chain.cue, passage.formula.display, self.block, self.scope, self.seen, self.last_equation(passage)
            )
            role = role_of(statement, index, setting)
            if passage.override:
                is_opening = index == 0 and statement.origin is None
                role = Role.SKIPPED if passage.override == "skip" else Role.OPENING if is_opening else Role.LINK
            step = Step(
                passage, statement, index, role, caveats=caveats, section=len(self.plan.sections) - 1, chain=numbers
            )
            trees = [side.tree for side in step.sides if side.tree is not None]
            is_wanted = len(trees) == 2 and self.plan.focus(len(self.plan.steps))
            if is_wanted and role not in (Role.SKIPPED, Role.CASE, Role.DISOWNED, Role.UPDATE):
                step.recent = recent if role is not Role.LINK else tuple(cited)
                step.entries = (
                    self.scope.reached(trees, step.recent) if role.is_claim or passage.formula.display else []
                )
                is_ill_formed = any(any(self.plan.indexing.idle_folds(tree)) for tree in trees)
                step.is_checked = passage.formula.display and (is_ill_formed or _may_hold(step, trees))
            numbers.append(len(self.plan.steps))
            self.plan.steps.append(step)
            steps.append(step)
            self.see(trees[:1])
        entries = self.remember(chain, steps, numbers, conditions) if steps and statement.is_whole else []
        self.see(statement.trees)
        for label in (*statement.chain.labels, *passage.formula.labels):
            self.labelled[label] = [*self.labelled.get(label, ()), *entries][-_MOST_CITED:]
        return entries

    def last_equation(self, passage: Passage) -> LastEquation | None:
        """The displayed equation before this one, if it still stands."""
        entries = [entry for group in self.recent[-1:] for entry in group if not entry.has_lapsed]
        if not entries:
            return None
        fact, step = entries[-1].fact, self.plan.steps[entries[-1].origin.steps[-1]]
        return LastEquation(fact.letters, step.role in (Role.EQUATION, Role.SOLUTION), step.passage is passage)

    def see(self, trees: Sequence[Syntax]) -> None:
        self.seen.update(*[symbol_names(tree, self.plan.indexing) for tree in trees])

    def remember(self, chain: _Chain, steps: list[Step], numbers: list[int], conditions: list[_Chain]) -> list[Entry]:
        """Add what the chain says to the scope."""
        statement, passage, role = chain.statement, chain.passage, steps[0].role
        first, last, trees = statement.first.tree, statement.trees[-1], statement.trees
        if role in (Role.UPDATE, Role.CASE) and (
            name := defined_name(trees[0], trees[0].map(lambda _: last)) or head(trees[0])
        ):
            self.scope.forget(trees[0] if bare(trees[0]) else name)
        if first is None or not chain.is_affirmed or role in (Role.SKIPPED, Role.CASE, Role.DISOWNED, Role.UPDATE):
            return []
        source = passage.formula.source
        if r"\propto" in statement.signs and set(statement.signs) <= {"=", r"\propto"}:
            self.scores[first] = last

        def origin(index: int, *stating: int) -> Origin:
            return Origin(source, statement.chain.relations[index].start, steps=stating)

        own = numbers[-len(steps) :]
        limits = [_as_condition(each.statement) for each in conditions if each is not chain and each.statement.is_whole]
        ranges = [limit for limit in limits if limit is not None]
        entries: list[Entry] = []
        if role is Role.GOAL:
            fact = relation(Kind.RESULT, first, statement.signs, last)
            self.goals += [(steps[0], fact, origin(-1, *numbers))][: _MOST_GOALS - len(self.goals)]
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
            fact = definition(start, trees[end], ranges, self.scope) if is_named else None
            fact = fact or relation(
                Kind.RESULT, start, signs, trees[end], particular=role is Role.SOLUTION or is_zero(trees[end])
            )
            entries += self.add(fact, origin(claimed[-1], *stating))
        if (
            entries
            and (passage.formula.display or role is Role.EQUATION)
            and chain.cue is not Cue.CONDITION
            and not chain.is_aside
        ):
            self.recent = [*self.recent, entries[-1:]][-_RECENT_FORMULAS:]
        return entries

    def supposition(
        self, left: Syntax, sign: str, right: Syntax, role: Role, chain: _Chain, ranges: list[Syntax]
    ) -> Fact | None:
        if sign == "=" and left in self.scores and right in self.scores:
            # Who equates two scores has dropped the same from each.
            left, right = self.scores[left], self.scores[right]
        is_one_member = (
            sign in EQUALITIES and bool(bare(left)) and not ranges and not joined(right, ",") and bool(left.children)
        )
        fact = relation(Kind.HYPOTHESIS, left, [sign], right, particular=role is Role.EQUATION or is_one_member)
        points = [each for each in chain.universal if fact and each.names <= fact.letters]
        if fact and points and any(any(applications(node)) for node in fact.statement.walk()):
            return replace(fact, statement=qualified(fact.statement, [listed(",", points)]))
        return fact

    def define(
        self, left: Syntax, sign: str, right: Syntax, chain: _Chain, ranges: list[Syntax], index: int
    ) -> Fact | None:
        """The name may stand on either side. It loses whatever formula it had."""
        is_opening = index == 0 and chain.statement.origin is None
        is_left = sign != "=:" and defined_name(left, right) and (is_opening or sign == ":=" or not free_letters(right))
        named, body = (left, right) if is_left else (right, left)
        fact = definition(named, body, ranges, self.scope)
        if fact is None:
            if name := defined_name(named, body):
                self.scope.forget(name) if name is named else None
                return None
            return relation(Kind.HYPOTHESIS, left, [sign], right)
        if fact.kind is Kind.DEFINITION and (
            self.scope.definitions(fact.subjects[0]) or (chain.cue is Cue.STIPULATION and fact.is_value)
        ):
            self.scope.forget(fact.subjects[0])
        is_index = (
            self.plan.indexing.name(named) in self.plan.indexing.letters - {"t", "l"}
            and not chain.passage.formula.display
        )
        return (
            relation(Kind.HYPOTHESIS, left, [sign], right)
            if is_index and not fact.is_value
            else None
            if is_index
            else fact
        )


def _bounds_members(statement: Statement) -> bool:
    """Whether it is like the `p_i > 0` that follows `\\sum_i p_i = 1` after a comma, and is supposed too."""
    named = bare(statement.trees[0]) if statement.is_whole and not statement.chain.lead else None
    return named is not None and bool(named.indices)


def _may_hold(step: Step, trees: list[Syntax]) -> bool:
    """Whether a step that is no claim could follow from what is known: a new name can't."""
    if any(joined(tree, ",") for tree in trees):
        return False
    known = frozenset().union(*[entry.fact.letters for entry in step.entries if entry.fact.is_equation])
    left, right = (free_letters(tree) for tree in trees)
    return (left ^ right) <= known or (
        step.role is Role.DEFINITION and {unaccented(text) for text in left} <= known and bool(step.recent)
    )


def _discussed(said: Sequence[Sentence]) -> set[str]:
    inline = [
        tree for sentence in said for each in sentence.passages if not each.formula.display for tree in each.trees
    ]
    words = {word for sentence in said for word in sentence.text.split() if len(word) == 1 and word not in "ai"}
    return {text for tree in inline for text in tree.names} | words | set(map(str.upper, words))


def _as_condition(statement: Statement) -> Syntax | None:
    """A range or a case, as it would follow "for" in a given."""
    trees = statement.trees
    if len(trees) == 2:
        return related(trees[0], statement.signs[0], trees[1])
    signs = tuple(Sign(sign, span=trees[0].span) for sign in statement.signs)
    return Infix(tuple(trees), signs, span=trees[0].span) if signs else trees[0]
