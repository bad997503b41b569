"""Each formula with its chains and the words around it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from symsml.formats.elements import Boundary, Directive, Element, Formula, Notice, Prose
from symsml.syntax.chains import Chain, cut
from symsml.syntax.markup import STEP_RELATIONS, MarkupError

_CONTEXT_CHARACTERS = 300


@dataclass
class Passage:
    """`before` and `after` reach no further than the neighbouring formulas."""

    formula: Formula
    chains: list[Chain] = field(default_factory=list)
    problem: str = ""
    before: str = ""
    after: str = ""
    skipped: bool = False

    @property
    def has_steps(self) -> bool:
        return bool(self.problem) or any(r.text in STEP_RELATIONS for chain in self.chains for r in chain.relations)

    def origin(self, offset: int) -> str:
        source = self.formula.source
        return f"cell {source.cell}, " * bool(source.cell) + f"line {source.locate(offset)[0]}"


def passages(elements: list[Element]) -> Iterator[Passage | Boundary | Directive | Notice]:
    """`skip` comments are applied here: to the formula that ends just before them on their line, or else the next."""
    last: Passage | None = None
    prose, skip = "", False
    for element in elements:
        match element:
            case Prose(text) if text := text.strip():
                prose = text[-_CONTEXT_CHARACTERS:]
                if last and not last.after:
                    last.after = text[:_CONTEXT_CHARACTERS]
            case Formula():
                last = _passage(element, prose)
                prose = ""
                if skip and last.has_steps:
                    last.skipped, skip = True, False
                yield last
            case Directive(command="skip"):
                if last and not prose and _ends_on_line_of(last.formula, element):
                    last.skipped = True
                else:
                    skip = True
            case Boundary():
                last, prose = None, ""
                yield element
            case Directive() | Notice():
                yield element


def _passage(formula: Formula, before: str) -> Passage:
    try:
        return Passage(formula, cut(formula.tokens), formula.problem, before)
    except MarkupError as error:
        return Passage(formula, [], str(error), before)


def _ends_on_line_of(formula: Formula, directive: Directive) -> bool:
    end = formula.tokens[-1].end if formula.tokens else formula.start
    same_source = formula.source is directive.source
    return same_source and end <= directive.start and "\n" not in formula.source.text[end : directive.start]
