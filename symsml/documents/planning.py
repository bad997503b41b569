"""Walks through a document, and gives each step its role and its context.

Nothing here depends on a verdict, so the questions can be judged in any order, or all at once.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from symsml.documents.descriptions import described, introduced
from symsml.documents.findings import Judgement, Premise, Status, Step
from symsml.documents.passages import Passage, passages
from symsml.documents.prose import (
    Purpose,
    cited,
    ends_sentence,
    explains_previous,
    has_full_stop,
    is_disowned,
    is_inexact,
    is_likelihood,
    lead_in,
    opens_case,
    properties_near,
    purpose,
    tries_value,
)
from symsml.documents.questions import Question, Role, Task
from symsml.documents.roles import role_of
from symsml.documents.scope import Fact, Kind, Scope
from symsml.documents.solving import for_estimate
from symsml.documents.statements import (
    declaration,
    defined_name,
    differing_parameters,
    given_facts,
    is_list,
    is_update,
    result,
    traits,
)
from symsml.documents.symbols import IDENTITIES, ZEROS, definable, names, stems, uses_in
from symsml.documents.theorems import Theorem
from symsml.errors import ReadError
from symsml.formats.elements import ITEM, Boundary, Directive, Element, Notice
from symsml.formats.tokens import compact, render
from symsml.syntax.chains import Chain
from symsml.syntax.markup import STEP_RELATIONS
from symsml.syntax.parser import parse

_LOOKAHEAD = 12  # formulas in the sentence that explains a display
_COUNT = re.compile(r"\\sum ?_\{ ?i ?= ?1 ?\} ?\^\{?([nNm])\b")
_SKIPPED = Judgement(Status.ASSUMED, "skipped by a comment")
_CASE = Judgement(Status.ASSUMED, "one case of a definition")
_UPDATE = Judgement(Status.ASSUMED, "an update")


def plan(elements: list[Element], given: Sequence[Fact]) -> list[Task | Notice]:
    parts = list(passages(elements))
    planner = _Planner(given, _discussed(parts))
    notices: list[Notice] = []
    for index, part in enumerate(parts):
        match part:
            case Boundary(level):
                planner.open(level)
            case Directive(source, start, "given", argument) if argument:
                try:
                    parse(render(argument))
                except ReadError as error:
                    notices.append(Notice.at(source, start, f"this given can't be read: {error.problem}"))
                for fact in given_facts(argument, f"line {source.locate(start)[0]}"):
                    planner.scope.add(fact)
            case Directive(source, start):
                usage = "a comment to symsml is `symsml: skip` or `symsml: given LATEX`"
                notices.append(Notice.at(source, start, usage))
            case Notice():
                notices.append(part)
            case Passage():
                planner.read(_run_of_passages(parts, index))
    planner.theorem.close()
    return [*notices, *planner.tasks]


def _run_of_passages(parts: Sequence[object], index: int) -> list[Passage]:
    run: list[Passage] = []
    for part in parts[index : index + _LOOKAHEAD]:
        if not isinstance(part, Passage) or (run and part.formula.display):
            break
        run.append(part)
    return run


def _discussed(parts: Sequence[object]) -> set[str]:
    """The symbols about which the prose may say something that is not understood."""
    found: set[str] = set()
    for part in parts:
        if isinstance(part, Passage):
            if not part.formula.display:
                found |= stems(part.formula.tokens)
            found.update(re.findall(r"(?<![\w'’\\.])[b-zB-HJ-Z](?![\w'’]|\.\w)", f"{part.before} {part.after}"))
    return found


def _aim(passage: Passage, number: int) -> Purpose:
    if is_disowned(passage):
        return Purpose.DOUBT
    chain, *later = passage.chains[number : number + 2]
    aim = purpose(chain.lead) if chain.lead else purpose(passage.before)
    if number and not chain.lead and (aim is not Purpose.STIPULATION or passage.formula.display):
        aim = Purpose.NONE  # "with a = 1, b = 2" stipulates both; any other cue is for the first chain alone
    # In `a = b \iff c = d`, the first equation is a condition, not a claim.
    is_condition = len(chain.sides) == 2 and any(re.search("iff|eftright", each.lead) for each in later)
    return Purpose.EQUATION if aim is Purpose.NONE and is_condition else aim


class _Planner:
    def __init__(self, given: Sequence[Fact], discussed: set[str]) -> None:
        self.scope, self.discussed = Scope(), discussed
        for fact in given:
            self.scope.add(fact)
        self.tasks: list[Task] = []
        self.theorem = Theorem(self.tasks)
        self.last_count = ""
        self.seen: set[str] = set()
        self.properties: frozenset[str] = frozenset()
        self.last_sides: dict[str, Premise] = {}
        self.proportions: dict[str, str] = {}
        self.labelled: dict[str, list[Fact]] = {}
        self.sentence = ""
        self.previous: tuple[Chain, Passage] | None = None
        self.equation: Premise | None = None
        self.case: list[int] | None = None  # the places of the facts that hold only in the current "if"

    def open(self, level: int) -> None:
        self.scope.open(level)
        self.last_sides.clear()
        self.proportions.clear()
        self.previous = self.equation = self.case = None
        self.sentence = ""
        if level < ITEM:
            self.theorem.close()
            self.seen.clear()
            self.properties = frozenset()

    def add(self, fact: Fact) -> None:
        place = self.scope.add(fact)
        if self.case is not None and fact.kind in (Kind.HYPOTHESIS, Kind.DEFINITION, Kind.RESULT):
            self.case.append(place)

    def read(self, following: list[Passage]) -> None:
        """Plan the steps of the first of these passages."""
        passage, formula = following[0], following[0].formula
        if passage.problem:
            step = Step(formula.source, formula.start, formula.start, formula.start + 1, formula.display)
            self.tasks.append(Task(step, _SKIPPED if passage.skipped else Judgement(Status.UNREAD, passage.problem)))
        self.theorem.read(passage)
        self.properties = self.properties.union(*map(properties_near, following[:3]))
        self.sentence = lead_in(self.sentence, passage)
        self.last_count = [self.last_count, *_COUNT.findall(render(formula.tokens))][-1]
        self.withdraw(passage)
        self.read_ahead(following)
        notes = [note for chain in passage.chains for note in (*chain.reasons, *chain.remarks)]
        # What a cited equation says holds here, even if it stands in another section.
        for label in cited([passage.before, *notes]):
            for fact in self.labelled.get(label, ()):
                self.add(fact)
        for number, chain in enumerate(passage.chains):
            if chain.is_case:
                self.read_cases(chain, passage)
            else:
                self.read_chain(self.resumed(chain, passage), passage, _aim(passage, number))
        if formula.display:
            self.sentence = ""

    def read_cases(self, chain: Chain, passage: Passage) -> None:
        """No row holds in general, so none becomes a fact."""
        places = [index for index, relation in enumerate(chain.relations) if relation.text in STEP_RELATIONS]
        self.tasks += [Task(self.step(chain, index, passage), _CASE) for index in places]
        for use in filter(None, [definable(chain.sides[0])] if chain.sides[2:] else ()):
            self.scope.forget(use)

    def withdraw(self, passage: Passage) -> None:
        """What is said under an "if" ends with its sentence, and a symbol that is introduced anew starts afresh."""
        opens = opens_case(passage.before) or tries_value(passage)
        if opens or has_full_stop(passage.before):
            self.scope.withdraw(self.case or ())
            self.case = [] if opens else None
        if opens:
            self.last_sides.clear()
            self.equation = None
        for use in introduced(passage):
            self.scope.forget(use)

    def read_ahead(self, following: list[Passage]) -> None:
        """Declarations often come after the formula that needs them: in the same display, or after "where"."""
        passage = following[0]
        self.declare(following)
        self.define_early([chain for chain in passage.chains[1:] if explains_previous(chain.lead)], passage)
        if passage.has_steps and explains_previous(passage.after):
            for index, later in enumerate(following[1:], 1):
                if ends_sentence(later.before):
                    break
                self.declare(following[index:])
                if re.search(r"\b(where|with|and)$|^,$", later.before):
                    self.define_early(later.chains, later)

    def declare(self, following: list[Passage]) -> None:
        passage = following[0]
        if not passage.skipped:
            declared = [declaration(chain, passage) for chain in passage.chains]
            shown = [fact for chain in passage.chains for fact in traits(chain, passage)]
            for fact in (*filter(None, declared), *shown, *described(following)):
                self.add(fact)

    def define_early(self, chains: list[Chain], passage: Passage) -> None:
        for chain in chains:
            if not passage.skipped and (fact := defined_name(chain, 0, passage)):
                self.add(fact)

    def resumed(self, chain: Chain, passage: Passage) -> Chain:
        """A chain that opens with a relation goes on from the last side of the one before."""
        if chain.sides[0] or not self.previous or not (passage.formula.display or not passage.before):
            return chain
        before = self.previous[0]
        is_exact = all(relation.text in ("=", chain.relations[0].text) for relation in before.relations)
        head = (before.head or before.sides[0]) if is_exact else before.sides[-1]
        return replace(chain, sides=[before.sides[-1], *chain.sides[1:]], head=head)

    def read_chain(self, chain: Chain, passage: Passage, aim: Purpose) -> None:
        is_goal = self.theorem.concludes(aim)
        if is_goal and not definable(chain.sides[0]):
            aim = Purpose.GOAL
        texts = tuple(map(render, [chain.head] * bool(chain.head) + chain.sides[:_LOOKAHEAD]))
        facts: list[Fact] = []
        declares = any(relation.text == "\\sim" for relation in chain.relations)
        for index, relation in enumerate(chain.relations):
            left, right = chain.sides[index : index + 2]
            if relation.text == "\\sim" and not passage.skipped:
                self.compare_laws(chain, index, passage, aim)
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
            elif index == 0 and not chain.head and is_update(chain):
                work = _UPDATE
            else:
                role, fact = role_of(chain, index, passage, aim, self.scope, self.seen)
                work = self.question(step, role, texts, aim)
                facts += [fact] if fact else []
            self.tasks.append(Task(step, work, (*left, relation.spelled(f" {relation.text} "), *right)))
            self.seen |= names(left)
        if aim is not Purpose.EQUATION and not passage.skipped and (fact := result(chain, passage)):
            facts.append(fact)
        self.remember(chain, passage, [] if aim in (Purpose.GOAL, Purpose.DOUBT) else facts, aim)
        if passage.formula.display and not passage.skipped and all(chain.sides) and chain.is_equation:
            head, last = compact(chain.head or chain.sides[0]), chain.sides[-1]
            if is_goal:
                self.theorem.state(head)
            elif stated := self.theorem.stated(head):
                step = replace(self.tasks[-1].step, left=render(last), right=stated)
                self.theorem.reach(head, self.question(step, Role.LINK, (), aim))

    def compare_laws(self, chain: Chain, index: int, passage: Passage, aim: Purpose) -> None:
        """In `x \\sim N(a, b) \\sim N(c, d)`, each parameter that changes makes a step."""
        for left, right in differing_parameters(*chain.sides[index : index + 2]):
            step = replace(self.step(chain, index, passage), left=render(left), relation="=", right=render(right))
            question = self.question(step, Role.LINK, (), aim)
            self.tasks.append(Task(step, question, (*left, chain.relations[index].spelled(" = "), *right)))

    def step(self, chain: Chain, index: int, passage: Passage) -> Step:
        relation, (left, right) = chain.relations[index], chain.sides[index : index + 2]
        source = passage.formula.source
        borrowed = index == 0 and chain.head and self.previous and self.previous[1].formula.source is not source
        tokens = (*(() if borrowed else left), relation, *right)
        start, end = min(token.start for token in tokens), max(token.end for token in tokens)
        return Step(
            source, start, relation.start, end, passage.formula.display, render(left), relation.text, render(right)
        )

    def question(self, step: Step, role: Role, sides: tuple[str, ...], aim: Purpose) -> Question:
        """`sides` are those of the step's chain, if it has one."""
        symbols = [*uses_in(step.left), *uses_in(step.right)]
        opening = (step.left,) == sides[:1] and step.relation == "="
        equation = self.equation if opening and aim not in (Purpose.STIPULATION, Purpose.EQUATION) else None
        equation = equation and for_estimate(equation, step.left, step.right)
        solved = uses_in(equation.latex) if equation else ()
        if not symbols or not {use.name for use in symbols} <= {use.name for use in solved} | IDENTITIES:
            equation, solved = None, ()
        earlier = self.last_sides.get(step.left.replace(" ", "")) if opening else None
        facts = self.scope.reached([*symbols, *solved, *(uses_in(earlier.latex) if earlier else ())])
        declared = {use.stem for fact in facts if fact.kind is Kind.GIVEN for use in fact.subjects}
        settled = aim is not Purpose.DOUBT and all(u.stem in declared or u.stem not in self.discussed for u in symbols)
        return Question(
            step.left,
            step.relation,
            step.right,
            Role.STIPULATION if aim is Purpose.DOUBT else role,
            step.display,
            facts,
            sides or (step.left, step.right),
            settled,
            self.properties,
            earlier,
            equation,
            aim is Purpose.SOLUTION,
            is_inexact(self.sentence),
            is_likelihood(self.sentence),
            self.last_count if "\\sum" in step.left + step.right else "",
        )

    def remember(self, chain: Chain, passage: Passage, facts: list[Fact], aim: Purpose) -> None:
        for fact in facts:
            self.add(fact)
        self.seen.update(*map(names, chain.sides))
        for label in (*chain.labels, *passage.formula.labels):
            self.labelled[label] = [*self.labelled.get(label, ()), *facts][-_LOOKAHEAD:]
        if not chain.relations or not all(chain.sides) or not (passage.formula.display or passage.has_steps):
            return
        if passage.formula.display or not self.previous or not self.previous[1].formula.display:
            self.previous = chain, passage
        head, last = render(chain.head or chain.sides[0]), render(chain.sides[-1])
        if chain.relations[-1].text == "\\propto":
            self.proportions[head.replace(" ", "")] = last
        if not chain.is_equation or passage.skipped or is_update(chain):
            constrains = len(chain.sides) == 2 and chain.relations[0].text != ":="
            self.discussed.update(*map(stems, chain.sides if constrains else ()))
        elif passage.formula.display and aim not in (Purpose.GOAL, Purpose.DOUBT):
            origin = passage.origin(chain.relations[-1].start)
            # Two scores that were worked out up to a constant are equated as they were left.
            scores = [self.proportions.get(side.replace(" ", "")) for side in (head, last)]
            # In `f'(t) = 2t - 1 = 0`, what is solved is the last link.
            start = render(chain.sides[-2]) if last in ZEROS else head
            self.equation = Premise(" = ".join(map(str, scores if all(scores) else (start, last))), origin)
            self.last_sides[head.replace(" ", "")] = Premise(last, origin)
