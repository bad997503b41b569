"""The chains of a sentence, each with what the words around it say of its purpose."""

import re
from dataclasses import dataclass

from symsml.discourse.caveats import Caveat, caveats_in
from symsml.discourse.cues import Cue, cue_before, cue_within, is_affirmed, opens_equality_case
from symsml.discourse.facts import listed_symbols, related
from symsml.discourse.passages import EQUALITIES, Passage, Statement
from symsml.discourse.planning.lifetimes import is_at_special_point
from symsml.discourse.sentences import FORMULA, Sentence
from symsml.names.references import bare
from symsml.syntax.tree import Infix, Name, Sign, Syntax

_FOR_ALL = re.compile(rf"\bfor (?:all|any|every) ({FORMULA})")
_QUANTIFIES = re.compile(r"\bfor (?:all|any|every|each) $")
_NAMES_A_SUBJECT = re.compile(r"\b(?:the|its|our) [a-z ]+ (?:is|are|equals)[ :]*$")


@dataclass(eq=False)
class CuedChain:
    """A chain with what the words around it say."""

    statement: Statement
    passage: Passage
    cue: Cue
    is_affirmed: bool
    is_aside: bool = False  # It explains the formula before it, after "where".
    universal: tuple[Syntax, ...] = ()  # the symbols of its sentence's "for all"
    is_at_point: bool = False  # Its sentence is about one special point.
    bounds: tuple["CuedChain", ...] = ()  # the chains before it, if it only says when they hold with equality

    def governs(self, other: "CuedChain") -> bool:
        """Whether this condition says when the other chain holds."""
        if other in self.bounds:
            return False
        if self.statement.chain.is_condition:
            return any(each is self.statement.chain for each in other.statement.chain.conditions)
        return not self.passage.formula.display or self.passage is other.passage


class Chains:
    """Cuts sentences into cued chains. It keeps the last chain, from which the next may go on."""

    def __init__(self) -> None:
        self.previous: tuple[Statement, Passage] | None = None
        self.is_doubted = False  # by the sentence before or after

    def chains_of(self, sentence: Sentence) -> list[CuedChain]:
        chains: list[CuedChain] = []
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
                bounds = _bounds_before(chains, sentence, f"{sentence.text[:place]} {statement.chain.lead.lower()}")
                is_bound = statement.has_steps and not statement.is_equation and not display
                if cue is Cue.NONE and is_bound and _QUANTIFIES.search(sentence.text, 0, place):
                    cue = Cue.STIPULATION
                cue = Cue.CONDITION if bounds and cue is Cue.STIPULATION else cue
                is_aside = cue is Cue.STIPULATION and (
                    bool(number and statement.chain.lead) or (is_where and not number)
                )
                if not statement.sides[0].text and statement.signs:
                    self.resume(statement, passage, sentence.text[:place])
                is_consequence = cue is not Cue.STIPULATION or " so " in sentence.text[:place]
                is_at_point = is_consequence and is_at_special_point(sentence)
                chains.append(
                    CuedChain(statement, passage, cue, affirmed, is_aside, _universal(sentence), is_at_point, bounds)
                )
                if (
                    (display or statement.has_steps)
                    and statement.is_whole
                    and cue is not Cue.CONDITION
                    and not is_aside
                    and (display or not self.previous or not self.previous[1].formula.display)
                ):
                    self.previous = statement, passage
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


def _bounds_before(chains: list[CuedChain], sentence: Sentence, words: str) -> tuple[CuedChain, ...]:
    """The inequalities after which these words turn to the case of equality."""
    bounds = (each for each in chains if each.statement.has_steps and not each.statement.is_equation)
    return tuple(each for each in bounds if opens_equality_case(words[sentence.place_of(each.passage) + 1 :].strip()))


def _universal(sentence: Sentence) -> tuple[Syntax, ...]:
    """The x and y of "for all x, y ∈ S", unless they are indices."""
    passages = [sentence.passage_at(match[1]) for match in _FOR_ALL.finditer(sentence.text)]
    symbols = [each for passage in passages for tree in passage.trees[:1] for each in listed_symbols(tree)]
    return tuple(each for each in symbols if isinstance(each, Name) and each.text not in "ijklmnt")


def _bounds_members(statement: Statement) -> bool:
    """Whether it is like the `p_i > 0` that follows `\\sum_i p_i = 1` after a comma, and is supposed too."""
    named = bare(statement.trees[0]) if statement.is_whole and not statement.chain.lead else None
    return named is not None and bool(named.indices)


def as_condition(statement: Statement) -> Syntax | None:
    """A range or a case, as it would follow "for" in a given."""
    trees = statement.trees
    if len(trees) == 2:
        return related(trees[0], statement.signs[0], trees[1])
    signs = tuple(Sign(sign, span=trees[0].span) for sign in statement.signs)
    return Infix(tuple(trees), signs, span=trees[0].span) if signs else trees[0]
