"""Walks through a document, and gives each step its role and the facts that are in force at it.

Nothing here depends on a verdict, so the steps can be checked in any order, or all at once.
"""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise

from symsml.discourse.caveats import Caveat, caveats_in
from symsml.discourse.conventions import Conventions
from symsml.discourse.cues import Cue, announces_doubt, ends_choices, offers_choices, rejects
from symsml.discourse.defaults import Default, doubted_in_section, doubted_throughout
from symsml.discourse.descriptions import changed, descriptions, generalised, introduced, picked, renamed
from symsml.discourse.facts import Kind, Trait
from symsml.discourse.passages import STEP_SIGNS, Passage, Side
from symsml.discourse.planning.chains import Chains, CuedChain
from symsml.discourse.planning.lifetimes import (
    changes_setting,
    changes_values,
    holds_throughout,
    is_case,
    is_other_case,
    is_standing_rule,
    leaves_point,
    only_speaks_of_formula,
    retracts,
    states_value,
)
from symsml.discourse.planning.memory import Memory, set_lapsed
from symsml.discourse.planning.steps import Plan, Step
from symsml.discourse.respellings import respelled
from symsml.discourse.roles import LastEquation, Role, Setting, role_of, sets_slope_to_zero
from symsml.discourse.scope import Entry, Origin, Scope
from symsml.discourse.sentences import Sentence, cited_in, sentences
from symsml.discourse.shown_traits import shown_traits
from symsml.discourse.statements import declarations, eigenvector_shapes, given_fact, opposite
from symsml.errors import ReadError
from symsml.formats.elements import EXERCISE, ITEM, BlockEdge, BlockKind, Boundary, Directive, Element, Label, Notice
from symsml.formats.tokens import render
from symsml.names.indexing import Indexing, symbol_names
from symsml.names.occurrences import free_letters, is_symbol
from symsml.names.spelling import unaccented
from symsml.syntax.parser import parse
from symsml.syntax.tree import Syntax, joined

_USAGE = "a comment to symsml is `symsml: skip`, `symsml: claim` or `symsml: given LATEX`"
_MOST_CITED = 6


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
    throughout = doubted_throughout(said)
    doubted: dict[Sentence, tuple[Default, ...]] = {}
    for is_edge, group in groupby(parts, lambda part: isinstance(part, Boundary) and part.level < ITEM):
        if not is_edge:
            section = [part for part in group if isinstance(part, Sentence)]
            _respell([each for sentence in section for each in sentence.passages], conventions)
            doubted |= dict.fromkeys(section, (*throughout, *doubted_in_section(section)))
    indexing = Indexing.of(tree for each in passages for tree in each.trees)
    planner = _Planner(Plan(indexing, focus, discussed=_discussed(said)))
    for tree, label in given:
        planner.scope.add(given_fact(respelled(tree, conventions)[0]), Origin(label=label))
    planner.rejected = {sentence for sentence, following in pairwise(said) if rejects(following)}
    for part in parts:
        match part:
            case Sentence():
                planner.read(part, doubted[part])
            case Boundary(level):
                planner.open(level)
            case BlockEdge():
                planner.memory.cross(part)
            case Label(name):
                planner.labelled[name] = planner.memory.block_entries
            case Directive():
                planner.obey(part, conventions)
            case Notice():
                planner.plan.notices.append(part)
    planner.memory.settle_goals()
    return planner.plan


def _respell(section: Sequence[Passage], conventions: Conventions) -> None:
    """Put each side of a section into the usual notation."""
    conventions = conventions.in_section([tree for passage in section for tree in passage.trees])
    for statement in (statement for passage in section for statement in passage.statements):
        local = conventions.within(statement.trees)
        for side in statement.sides:
            if side.tree is not None:
                side.tree, side.conventions = respelled(side.tree, local)


class _Planner:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.scope = plan, Scope(plan.indexing)
        self.memory, self.chains = Memory(self.scope), Chains()
        self.rejected: set[Sentence] = set()
        self.is_in_choices = False  # among the answers of a multiple-choice question
        self.seen: set[str] = set()
        self.caveats: set[Caveat] = set()  # those that last to the end of the section
        self.labelled: dict[str, list[Entry]] = {}
        self.chain_steps: dict[Side, list[int]] = {}  # by each chain's first side
        self.unexplained: dict[str, list[int]] = {}  # the steps of the last displays, by the names that they bring in
        self.conditions: list[Entry] = []  # of the sentence before
        self.stated_values: list[Entry] = []  # of "the rate is η = 0.1", which hold for one more sentence
        self.inline_definitions: list[Entry] = []  # those within the words of the sentence before

    def open(self, level: int) -> None:
        if level < ITEM:
            self.memory.settle_goals()
            self.seen.clear()
            self.memory.picked.clear()
            self.is_in_choices = False
            self.caveats.clear()
        if level < EXERCISE:
            self.plan.sections.append([])
            self.memory.block = None
        self.scope.open(level)
        self.chains.previous, self.memory.recent, self.chains.is_doubted = None, [], False
        self.conditions, self.inline_definitions, self.unexplained = [], [], {}

    def obey(self, comment: Directive, conventions: Conventions) -> None:
        if comment.command != "given" or not comment.argument:
            self.plan.notices.append(Notice.at(comment.source, comment.start, _USAGE))
            return
        try:
            tree = respelled(parse(render(comment.argument)), conventions)[0]
        except ReadError as error:
            problem = f"this given can't be read: {error.problem}"
            self.plan.notices.append(Notice.at(comment.source, comment.start, problem))
        else:
            shapes = eigenvector_shapes(*tree.children[:2]) if joined(tree, "=") else ()
            for fact in (given_fact(tree), *shapes):
                self.scope.add(fact, Origin(comment.source, comment.start))

    def read(self, sentence: Sentence, doubted: tuple[Default, ...]) -> None:
        """What a sentence supposes holds for all that it claims, whichever comes first."""
        if retracts(sentence):
            self.scope.retract()
            self.memory.recent = []
        if changes_setting(sentence):
            self.scope.suspend_sets()
            set_lapsed(self.inline_definitions, True)
        if leaves_point(sentence):
            set_lapsed([entry for entry in self.inline_definitions if not entry.fact.parameters], True)
        if changes_values(sentence):
            set_lapsed([entry for entry in self.inline_definitions if entry.fact.is_value], True)
        if self.memory.block is None:
            self.memory.suspend_theorem(True)
        if is_other_case(sentence) and len(self.conditions) == 1:
            self.memory.passing += self.memory.add(opposite(self.conditions[0].fact), self.conditions[0].origin)
        self.memory.is_lasting = self.memory.block is None and holds_throughout(sentence)
        self.is_in_choices &= not ends_choices(sentence)
        self.is_in_choices |= offers_choices(sentence)
        self.chains.is_doubted |= sentence in self.rejected or self.is_in_choices
        chains = self.chains.chains_of(sentence)
        self.plan.sections[-1] += [chain.statement for chain in chains]
        self.chains.is_doubted = announces_doubt(sentence)
        lasting = {Caveat.PROPERTY, Caveat.INEXACT} if is_standing_rule(sentence) else {Caveat.PROPERTY}
        self.caveats |= caveats_in(sentence.text) & lasting
        self.reintroduce(sentence)
        described = self.describe(sentence, chains)
        first = len(self.plan.steps)
        for passage in sentence.passages:
            if passage.problem:
                self.plan.steps.append(Step(passage, role=Role.SKIPPED if passage.override == "skip" else Role.OPENING))
        added = self.read_chains(sentence, chains)
        self.define_afterwards(sentence, chains, added, first)
        is_inline = not any(passage.formula.display for passage in sentence.passages)
        self.inline_definitions = added if is_inline else []
        if self.memory.block not in (BlockKind.THEOREM, BlockKind.ASSUMPTION) and is_case(sentence):
            self.end_case(described, added)
        if only_speaks_of_formula(sentence):
            self.memory.passing += added
        set_lapsed(self.stated_values, True)
        is_stated = is_inline and states_value(sentence)
        self.stated_values = [entry for entry in self.memory.passing if is_stated and entry.fact.is_value]
        while self.memory.passing:
            entry = self.memory.passing.pop()
            entry.has_lapsed |= entry not in self.stated_values
        order: list[object] = [each for passage in sentence.passages for each in (passage, *passage.statements)]
        for step in self.plan.steps[first:]:
            step.doubted = doubted
            step.place = first, order.index(step.statement or step.passage)

    def reintroduce(self, sentence: Sentence) -> None:
        """End what was said of the symbols to which the sentence gives a new or a wider meaning."""
        for symbol in changed(sentence):
            self.scope.suspend_sets(symbol)
        for symbol in introduced(sentence):
            self.scope.forget(symbol, is_new=True)
        for symbol in renamed(sentence):
            self.scope.forget_distant(symbol)
        for symbol in generalised(sentence):
            self.scope.generalise(symbol)
        self.memory.picked.update(picked(sentence))

    def define_afterwards(self, sentence: Sentence, chains: list[CuedChain], added: list[Entry], first: int) -> None:
        """A name that a display brings in may be explained just after it. `first` is the sentence's first step.

        A name on both sides of a step needs "where" or "here": a later "let b = a" only picks a special case.
        """
        explains = not {"where", "here"}.isdisjoint(sentence.text.replace(",", " ").split())
        said = {each.statement for each in chains if each.cue is Cue.STIPULATION or ":=" in each.statement.signs}
        for entry in added:
            if entry.fact.kind is Kind.DEFINITION and self.plan.steps[entry.origin.steps[0]].statement in said:
                name = self.plan.indexing.name(entry.fact.subjects[0])
                for number in self.unexplained.pop(name, ()):
                    step = self.plan.steps[number]
                    sides = [symbol_names(side.tree, self.plan.indexing) for side in step.sides if side.tree]
                    if not explains and all(name in names for names in sides):
                        continue
                    if number < entry.origin.steps[0] and self.plan.focus(number) and not entry.fact.is_value:
                        step.entries += [entry, *self.scope.reached([entry.fact.right])]
                        step.entries = sorted(set(step.entries), key=lambda each: each.order)
        if any(chain.passage.formula.display for chain in chains):
            self.unexplained = {name: steps for name, steps in self.unexplained.items() if steps[-1] >= first}

    def read_chains(self, sentence: Sentence, chains: list[CuedChain]) -> list[Entry]:
        """Conditions come first. One inside a formula holds for its own rows alone, and so does what they show."""
        conditions = [each for each in chains if each.cue is Cue.CONDITION]
        supposed = {each: self.read_chain(each, [], sentence) for each in conditions}
        self.conditions = [entry for entries in supposed.values() for entry in entries]
        added: list[Entry] = []
        for chain in sorted(chains, key=lambda each: not each.is_aside):
            if chain not in conditions:
                own = [each for each in conditions if each.governs(chain)]
                for condition, entries in supposed.items():
                    set_lapsed(entries, condition not in own)
                found = self.read_chain(chain, own, sentence)
                if any(not entry.fact.is_range(self.plan.indexing) for each in own for entry in supposed[each]):
                    self.memory.passing += [entry for entry in found if entry.fact.kind is Kind.RESULT]
                added += found
        for entries in supposed.values():
            set_lapsed(entries, self.memory.block not in (BlockKind.THEOREM, BlockKind.ASSUMPTION))
        return added

    def end_case(self, described: list[Entry], added: list[Entry]) -> None:
        """What holds under an "if" ends with its sentence. So does what was found from it."""
        kinds = (Trait.CONSTANT, Trait.FIXED, Trait.SCALAR)
        ending = [entry for entry in described if entry.fact.kind is not Kind.TRAIT or entry.fact.trait in kinds]
        ending += [entry for entry in added if entry.fact.kind is Kind.HYPOTHESIS or entry.fact.is_value]
        if not all(entry.fact.is_range(self.plan.indexing) for entry in ending):
            ending += [entry for entry in added if entry.fact.kind is Kind.RESULT]
        set_lapsed(ending, True)

    def caveats_of(self, sentence: Sentence, remarks: str) -> frozenset[Caveat]:
        caveats = caveats_in(f"{sentence.text} {remarks}")
        if Caveat.UNREAD_WORDS not in caveats_in(f"{sentence.text[sentence.lead_ends :]} {remarks}"):
            caveats -= {Caveat.UNREAD_WORDS}
        return caveats | self.caveats

    def describe(self, sentence: Sentence, chains: list[CuedChain]) -> list[Entry]:
        """Add what the sentence says in words, and its memberships and laws."""
        entries: list[Entry] = []
        for chain in chains:
            if chain.is_affirmed and chain.passage.override != "skip" and chain.cue is not Cue.DOUBT:
                origin = Origin(chain.passage.formula.source, chain.passage.formula.start)
                for fact in declarations(chain.statement):
                    entries += self.memory.add(fact, origin, chain.universal)
        for passage in dict.fromkeys(each.passage for each in chains if each.is_affirmed and each.cue is not Cue.DOUBT):
            for fact in dict.fromkeys(shown_traits(passage.statements)):
                entries += self.memory.add(fact, Origin(passage.formula.source, passage.formula.start))
        for fact, passage in descriptions(sentence):
            entries += self.memory.add(fact, Origin(passage.formula.source, passage.formula.start))
        return entries

    def read_chain(self, chain: CuedChain, conditions: list[CuedChain], sentence: Sentence) -> list[Entry]:
        statement, passage = chain.statement, chain.passage
        remarks = " ".join((*statement.chain.remarks, *statement.chain.reasons))
        caveats = self.caveats_of(sentence, remarks.lower())
        labels = (*sentence.cited, *cited_in(remarks))
        cited = [entry for label in labels for entry in self.labelled.get(label, ())][-_MOST_CITED:]
        standing = [entry for group in self.memory.recent for entry in group if self.scope.stands(entry)]
        recent = tuple(dict.fromkeys([*standing, *cited]))
        steps: list[Step] = []
        numbers = self.chain_steps.setdefault(statement.first, [])
        for index, sign in enumerate(statement.signs):
            if sign == r"\gets" and (updated := statement.sides[index].tree) and is_symbol(updated):
                self.scope.forget(updated)
            if sign not in STEP_SIGNS:
                continue
            setting = Setting(
                chain.cue,
                passage.formula.display,
                self.memory.block,
                self.scope,
                self.seen,
                self.last_equation(passage),
                [entry.fact for entry in cited if chain.cue is not Cue.STIPULATION],
            )
            role = role_of(statement, index, setting)
            if passage.override:
                is_opening = statement.opens_at(index)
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
            if role.is_claim and passage.formula.display:
                self.note_new_names(trees)
            numbers.append(len(self.plan.steps))
            self.plan.steps.append(step)
            steps.append(step)
            self.see(trees[:1])
        entries = self.memory.remember(chain, steps, numbers, conditions) if steps and statement.is_whole else []
        self.see(statement.trees)
        for label in (*statement.chain.labels, *passage.formula.labels):
            self.labelled[label] = [*self.labelled.get(label, ()), *entries][-_MOST_CITED:]
        return entries

    def note_new_names(self, trees: Sequence[Syntax]) -> None:
        """Keep the number of the next step under each name in it that the section has not used or explained."""
        for name in frozenset().union(*[symbol_names(tree, self.plan.indexing) for tree in trees]):
            if name not in self.seen or name in self.unexplained:
                self.unexplained.setdefault(name, []).append(len(self.plan.steps))

    def last_equation(self, passage: Passage) -> LastEquation | None:
        """The displayed equation before this one, if it still stands."""
        entries = [entry for group in self.memory.recent[-1:] for entry in group if self.scope.stands(entry)]
        if not entries:
            return None
        fact, step = entries[-1].fact, self.plan.steps[entries[-1].origin.steps[-1]]
        is_stationary = fact.is_equation and sets_slope_to_zero(fact.left, fact.right)
        is_being_solved = step.role in (Role.EQUATION, Role.SOLUTION)
        return LastEquation(fact.letters, is_being_solved, is_stationary, step.passage is passage)

    def see(self, trees: Sequence[Syntax]) -> None:
        self.seen.update(*[symbol_names(tree, self.plan.indexing) for tree in trees])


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
    inline = [tree for sentence in said for tree in sentence.inline_trees]
    words = {word for sentence in said for word in sentence.text.split() if len(word) == 1 and word not in "ai"}
    return {text for tree in inline for text in tree.names} | words | set(map(str.upper, words))
