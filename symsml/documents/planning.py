"""Walks through a document, and gives each step its role and its context.

Nothing here depends on a verdict, so the questions can be judged in any order, or all at once.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from symsml.documents.chains import Chain
from symsml.documents.elements import ITEM, Boundary, Directive, Element, Notice
from symsml.documents.findings import Judgement, Premise, Status, Step
from symsml.documents.markup import STEP_RELATIONS
from symsml.documents.passages import Passage, passages
from symsml.documents.prose import (
    Purpose,
    cited,
    described,
    ends_sentence,
    explains_previous,
    is_case,
    properties_near,
    purpose,
)
from symsml.documents.questions import Question, Role
from symsml.documents.scope import Fact, Kind, Scope
from symsml.documents.statements import declaration, defined_name, given_facts, hypothesis, is_list, traits
from symsml.documents.symbols import bare_symbol, definable, names, stems, uses
from symsml.documents.tokens import Tokens, render, tokenize
from symsml.errors import ReadError
from symsml.notation import parse

_LOOKAHEAD = 12  # formulas in the sentence that explains a display


class Task(NamedTuple):
    """A step with its question, or with its judgement if no check is needed. `tokens` spell the question's claim."""

    step: Step
    work: Question | Judgement
    tokens: Tokens = ()


def plan(elements: list[Element], given: Sequence[Fact]) -> Iterator[Task | Notice]:
    parts = list(passages(elements))
    planner = _Planner(given, _discussed(parts))
    for index, part in enumerate(parts):
        match part:
            case Boundary(level):
                planner.open(level)
            case Directive(source, start, "given", argument) if argument:
                try:
                    parse(render(argument))
                except ReadError as error:
                    yield Notice.at(source, start, f"this given can't be read: {error.problem}")
                for fact in given_facts(argument, f"line {source.locate(start)[0]}"):
                    planner.scope.add(fact)
            case Directive(source, start):
                yield Notice.at(source, start, "a comment to symsml is `symsml: skip` or `symsml: given LATEX`")
            case Notice():
                yield part
            case Passage():
                yield from planner.tasks(part, _run_of_passages(parts, index))


def _run_of_passages(parts: Sequence[object], index: int) -> list[Passage]:
    run: list[Passage] = []
    for part in parts[index : index + _LOOKAHEAD]:
        if not isinstance(part, Passage) or (run and part.formula.display):
            break
        run.append(part)
    return run


def _discussed(parts: Sequence[object]) -> frozenset[str]:
    """The symbols about which the prose may say something that is not understood."""
    found: set[str] = set()
    for part in parts:
        if isinstance(part, Passage):
            if not part.formula.display:
                found |= stems(part.formula.tokens)
            found.update(re.findall(r"(?<![\w'’\\.])[b-zB-HJ-Z](?![\w'’]|\.\w)", f"{part.before} {part.after}"))
    return frozenset(found)


class _Planner:
    def __init__(self, given: Sequence[Fact], discussed: frozenset[str]) -> None:
        self.scope, self.discussed = Scope(), set(discussed)
        for fact in given:
            self.scope.add(fact)
        self.seen: set[str] = set()
        self.properties: frozenset[str] = frozenset()
        self.results: dict[str, Premise] = {}
        self.proportions: dict[str, str] = {}
        self.labelled: dict[str, list[Fact]] = {}
        self.previous: tuple[Chain, Passage] | None = None
        self.equation: Premise | None = None

    def open(self, level: int) -> None:
        self.scope.open(level)
        self.results.clear()
        self.proportions.clear()
        self.previous = self.equation = None
        if level < ITEM:
            self.seen.clear()
            self.properties = frozenset()

    def tasks(self, passage: Passage, following: list[Passage]) -> Iterator[Task]:
        formula = passage.formula
        if passage.problem:
            step = Step(formula.source, formula.start, formula.start, formula.start + 1, formula.display)
            yield Task(step, _SKIPPED if passage.skipped else Judgement(Status.UNREAD, passage.problem))
        self.properties = self.properties.union(*map(properties_near, following[:3]))
        self.read_ahead(following)
        self.recall(passage)
        for number, chain in enumerate(passage.chains):
            aim = purpose(chain.lead) if chain.lead else purpose(passage.before) if number == 0 else Purpose.NONE
            # In `a = b \iff c = d`, the first equation is a condition, not a claim.
            if (
                aim is Purpose.NONE
                and len(chain.sides) == 2
                and any(
                    "iff" in each.lead or "eftright" in each.lead for each in passage.chains[number + 1 : number + 2]
                )
            ):
                aim = Purpose.EQUATION
            yield from self.chain_tasks(self.resumed(chain, passage), passage, aim)

    def read_ahead(self, following: list[Passage]) -> None:
        """Declarations often come after the formula that needs them: in the same display, or after "where"."""
        passage = following[0]
        self.declare(following)
        explaining = [chain for chain in passage.chains[1:] if explains_previous(chain.lead)]
        self.define_early(explaining, passage)
        if passage.has_steps and explains_previous(passage.after):
            for index, later in enumerate(following[1:], 1):
                if ends_sentence(later.before):
                    break
                self.declare(following[index:])
                if re.search(r"\b(where|with|and)$|^,$", later.before):
                    self.define_early(later.chains, later)

    def recall(self, passage: Passage) -> None:
        """What a cited equation says holds here, even if it stands in another section."""
        notes = [note for chain in passage.chains for note in (*chain.reasons, *chain.remarks)]
        for label in cited([passage.before, *notes]):
            for fact in self.labelled.get(label, ()):
                self.scope.add(fact)

    def declare(self, following: list[Passage]) -> None:
        passage = following[0]
        if not passage.skipped:
            declared = [declaration(chain, passage) for chain in passage.chains]
            shown = [fact for chain in passage.chains for fact in traits(chain, passage)]
            for fact in (*filter(None, declared), *shown, *described(following)):
                self.scope.add(fact)

    def define_early(self, chains: list[Chain], passage: Passage) -> None:
        for chain in chains:
            if not passage.skipped and (fact := defined_name(chain, 0, passage)):
                self.scope.add(fact)

    def resumed(self, chain: Chain, passage: Passage) -> Chain:
        """A chain that opens with a relation goes on from the last side of the one before."""
        if chain.sides[0] or not self.previous or not (passage.formula.display or not passage.before):
            return chain
        return replace(chain, sides=[self.previous[0].sides[-1], *chain.sides[1:]], lead=_RESUMED)

    def chain_tasks(self, chain: Chain, passage: Passage, aim: Purpose) -> Iterator[Task]:
        texts = tuple(map(render, chain.sides))
        facts: list[Fact] = []
        declares = any(relation.text == "\\sim" for relation in chain.relations)
        for index, relation in enumerate(chain.relations):
            left, right = chain.sides[index : index + 2]
            if relation.text not in STEP_RELATIONS:
                continue
            step = self.step(chain, index, passage)
            work: Question | Judgement
            if passage.skipped:
                work = _SKIPPED
            elif not left or not right:
                work = Judgement(Status.UNREAD, f"nothing stands {'after' if left else 'before'} {relation.text}")
            elif is_list(left) or is_list(right) or declares:
                work = Judgement(Status.ASSUMED, "a range or a declaration")
            else:
                role, fact = self.role(chain, index, passage, aim)
                work = self.question(step, role, (*left, *right), texts, aim)
                facts += [fact] if fact and aim not in (Purpose.GOAL, Purpose.DOUBT) else []
            yield Task(step, work, (*left, relation.spelled(f" {relation.text} "), *right))
            self.seen |= names(left)
        self.remember(chain, passage, facts, aim)

    def step(self, chain: Chain, index: int, passage: Passage) -> Step:
        relation, (left, right) = chain.relations[index], chain.sides[index : index + 2]
        source = passage.formula.source
        borrowed = (
            index == 0 and chain.lead == _RESUMED and self.previous and self.previous[1].formula.source is not source
        )
        tokens = (*(() if borrowed else left), relation, *right)
        start, end = min(token.start for token in tokens), max(token.end for token in tokens)
        return Step(
            source, start, relation.start, end, passage.formula.display, render(left), relation.text, render(right)
        )

    def role(self, chain: Chain, index: int, passage: Passage, aim: Purpose) -> tuple[Role, Fact | None]:
        """The step's role, and what it adds to the context."""
        relation, (left, right) = chain.relations[index].text, chain.sides[index : index + 2]
        opening = index == 0 and chain.lead != _RESUMED
        if relation in (":=", "=:"):
            fact = defined_name(chain, index, passage) or defined_name(chain, index, passage, on_right=True)
            return Role.DEFINITION, fact or hypothesis(chain, index, passage)
        if opening and (fact := defined_name(chain, index, passage)):
            return self.naming_role(fact, passage, aim)
        name = definable(right)
        if name and name.name not in self.seen and (fact := defined_name(chain, index, passage, on_right=True)):
            return Role.STIPULATION, fact
        if not opening and not uses(right) and all(map(bare_symbol, chain.sides[: index + 1])):
            return Role.DEFINITION, defined_name(chain, index, passage)  # as in a = b = 1
        if not opening:
            return Role.LINK, None
        stipulated = aim in (Purpose.STIPULATION, Purpose.EQUATION, Purpose.DOUBT)
        useful = aim is Purpose.STIPULATION or names(left) != names(right)
        return Role.STIPULATION if stipulated else Role.OPENING, hypothesis(chain, index, passage) if useful else None

    def naming_role(self, definition: Fact, passage: Passage, aim: Purpose) -> tuple[Role, Fact | None]:
        """A name before `=` is being defined, unless it already has a meaning."""
        (name,) = definition.subjects
        if any(":=" in f.latex and f.subjects[0].name == name.name for _, f in self.scope.about(Kind.GIVEN, name)):
            return Role.RESTATEMENT, None
        # "if i = k" in a sentence is about that sentence alone.
        if not passage.formula.display and (name.name in "ijk" or is_case(passage.before)):
            return Role.DEFINITION, None
        if aim is Purpose.STIPULATION:
            return Role.DEFINITION, definition
        known = any(fact.origin != definition.origin for _, fact in self.scope.about(Kind.DEFINITION, name))
        if known and aim is Purpose.EQUATION:
            return Role.STIPULATION, None
        # "at x = 0" in a sentence does not fix x for the rest of the section.
        in_passing = not passage.formula.display and all(use.name == name.name for use in definition.mentions)
        # Nor does a function's value in a special case, which lacks a parameter, replace its definition.
        head, body = (stems(tokenize(side)) for side in definition.latex.split(":=", 1))
        special = known and ") :=" in definition.latex and not head - {name.stem} <= body
        return Role.RESTATEMENT if known else Role.DEFINITION, None if in_passing or special else definition

    def question(self, step: Step, role: Role, tokens: Tokens, sides: tuple[str, ...], aim: Purpose) -> Question:
        symbols = uses(tokens)
        opening = step.left == sides[0] and step.relation == "="
        equation = self.equation if opening and aim not in (Purpose.STIPULATION, Purpose.EQUATION) else None
        solved = uses(tokenize(equation.latex)) if equation else []
        if not symbols or not {use.name for use in symbols} <= {use.name for use in solved} | {"I", "\\mathbf I"}:
            equation, solved = None, []
        earlier = self.results.get(_compact(step.left)) if opening else None
        facts = self.scope.reached(symbols + solved + (uses(tokenize(earlier.latex)) if earlier else []))
        declared = {use.stem for fact in facts if fact.kind is Kind.GIVEN for use in fact.subjects}
        settled = aim is not Purpose.DOUBT and all(u.stem in declared or u.stem not in self.discussed for u in symbols)
        return Question(
            step.left,
            step.relation,
            step.right,
            Role.STIPULATION if aim is Purpose.DOUBT else role,
            step.display,
            facts,
            sides[:_LOOKAHEAD],
            settled,
            self.properties,
            earlier,
            equation,
            aim is Purpose.SOLUTION,
        )

    def remember(self, chain: Chain, passage: Passage, facts: list[Fact], aim: Purpose) -> None:
        for fact in facts:
            self.scope.add(fact)
        self.seen.update(*map(names, chain.sides))
        for label in (*chain.labels, *passage.formula.labels):
            self.labelled[label] = [*self.labelled.get(label, ()), *facts][-_LOOKAHEAD:]
        if not chain.relations or not all(chain.sides) or not (passage.formula.display or passage.has_steps):
            return
        if passage.formula.display or not self.previous or not self.previous[1].formula.display:
            self.previous = chain, passage
        if chain.relations[-1].text == "\\propto":
            self.proportions[_compact(render(chain.sides[0]))] = render(chain.sides[-1])
        if any(relation.text != "=" for relation in chain.relations) or passage.skipped:
            constrains = len(chain.sides) == 2 and chain.relations[0].text != ":="
            self.discussed.update(*map(stems, chain.sides if constrains else ()))
        elif passage.formula.display and aim not in (Purpose.GOAL, Purpose.DOUBT):
            head, last, origin = (
                render(chain.sides[0]),
                render(chain.sides[-1]),
                passage.origin(chain.relations[-1].start),
            )
            # Two scores that were worked out up to a constant are equated as they were left.
            scores = [self.proportions.get(_compact(side)) for side in (head, last)]
            self.equation = Premise(" = ".join(map(str, scores if all(scores) else (head, last))), origin)
            self.results[_compact(head)] = Premise(last, origin)


_RESUMED = "(resumed)"
_SKIPPED = Judgement(Status.ASSUMED, "skipped by a comment")


def _compact(latex: str) -> str:
    return latex.replace(" ", "")
