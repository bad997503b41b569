"""Whether a symbol and the bracket after it are a call or a product."""

from collections.abc import Iterator, Sequence

from symsml.discourse.facts import SHAPE_TRAITS, Fact, Kind, Trait
from symsml.inference.evidence import Environment, Use, named_uses
from symsml.names.letters import FUNCTIONS, LAWS, LOSSES
from symsml.names.occurrences import (
    STANDARD,
    applications,
    has_plain_arguments,
    head,
    is_one_letter,
)
from symsml.names.spelling import is_bold, letter
from symsml.syntax.standard_symbols import is_undefined
from symsml.syntax.tree import Bracket, Numeral, Row, Syntax, joined

_FUNCTION_LETTERS = frozenset({*FUNCTIONS, *LAWS, *LOSSES, *"lFGQ", r"\varphi", r"\psi", r"\Phi"})


class Calls:
    """The evidence counts in this order: what is stated, the formulas at hand, their section, and the letter."""

    def __init__(self, formulas: Sequence[Syntax], facts: Sequence[Fact], environment: Environment) -> None:
        self.environment, name = environment, environment.name
        self.functions = {name(fact.subjects[0]) for fact in facts if fact.parameters or fact.trait is Trait.FUNCTION}
        described = (fact for fact in facts if fact.kind is Kind.DECLARATION or fact.trait in SHAPE_TRAITS)
        self.stated_values = {name(subject) for fact in described for subject in fact.subjects}
        self.stated_values |= {name(fact.subjects[0]) for fact in facts if fact.kind is Kind.DEFINITION}
        self.stated_values -= self.functions
        uses = {pair for tree in formulas for pair in named_uses(tree, environment.indexing)}
        self.values = {each for each, use in uses if use is Use.VALUE} - self.functions
        self.called = {each for each, use in uses if use is Use.CALLED}
        self._answers: dict[tuple[Syntax, Bracket], bool] = {}

    def is_call(self, function: Syntax, bracket: Bracket) -> bool:
        if (function, bracket) not in self._answers:
            self._answers[function, bracket] = self._is_call(function, bracket)
        return self._answers[function, bracket]

    def _is_call(self, function: Syntax, bracket: Bracket) -> bool:
        name, found = self.environment.name(function), head(function)
        assert found is not None
        if name in self.functions or name.rstrip("'") in self.functions or not is_one_letter(found.text):
            return True
        if joined(bracket.content, ",", ";", r"\mid", "=", r"\|") or found.text == r"\Gamma":
            return True
        if is_undefined(letter(found.text)):
            return not self.environment.shows(function, Use.ARRAY)
        if found.text in STANDARD and found.text != r"\pi":
            return False
        if has_plain_arguments(bracket):
            return name not in self.values or name not in self.stated_values
        if name in self.values or name in self.stated_values or found.text == r"\pi":
            return False
        if name in self.called or found.text.endswith("'"):
            return True
        called, value = (self.environment.shows(function, use) for use in (Use.CALLED, Use.VALUE))
        if called != value or self.environment.shows(function, Use.MATRIX):
            return called and not value
        is_usual = letter(found.text) in _FUNCTION_LETTERS and not is_bold(found.text)
        return is_usual and not _is_complement(bracket, found.text)

    def found_in(self, node: Syntax) -> Iterator[tuple[Syntax, Bracket]]:
        """The calls among the node's own factors."""
        return iter([pair for pair in applications(node) if self.is_call(*pair)] if type(node) is Row else ())


def _is_complement(bracket: Bracket, name: str) -> bool:
    """Whether it is like the bracket of p(1 - p)."""
    content = bracket.content
    return joined(content, "+", "-") and (name in content.names or isinstance(content.children[0], Numeral))
