"""What a document says of the symbol under the cursor, and where it says so."""

from collections.abc import Iterator
from typing import NamedTuple

from symsml.discourse.facts import Kind
from symsml.discourse.passages import Side
from symsml.discourse.planning import Step
from symsml.discourse.scope import Entry, Origin
from symsml.formats.sources import Source
from symsml.formats.tokens import origin
from symsml.inference.evidence import Use, uses_in
from symsml.names.occurrences import head, is_symbol
from symsml.proofreading.document import Document
from symsml.syntax.printing import printed
from symsml.syntax.tree import Syntax

# In the order in which "go to definition" prefers them.
_ABOUT_A_SYMBOL = (Kind.DEFINITION, Kind.DECLARATION, Kind.TRAIT)
_USES = {
    Use.MATRIX: "used as a matrix",
    Use.ARRAY: "used as a vector or a matrix",
    Use.SCALAR: "used as a scalar",
    Use.RANDOM: "used as a random variable",
    Use.CALLED: "used as a function",
}


class Lesson(NamedTuple):
    """Something that was learned of a symbol."""

    text: str
    origin: Origin


class Symbol(NamedTuple):
    """`start` and `end` are the offsets of its letter."""

    tree: Syntax
    start: int
    end: int
    section: int


def symbol_at(document: Document, source: Source, offset: int) -> Symbol | None:
    """The symbol, with its scripts, whose letter is at this offset."""
    for section in range(len(document.plan.sections)):
        for side, tree in _sides(document, section):
            if side.source is source and any(token.start <= offset < token.end for token in side.tokens):
                for node in filter(is_symbol, tree.walk()):
                    start, end = _offsets(side, head(node) or node)
                    if start <= offset < end:
                        return Symbol(node, start, end, section)
    return None


def lessons(document: Document, source: Source, symbol: Symbol) -> list[Lesson]:
    """What the nearest step that knows the symbol was told of it, or else what its use shows."""

    def distance(number: int) -> tuple[int, int]:
        step = document.excerpts[number]
        return max(step.start - symbol.start, symbol.start - step.end, 0), number

    steps = document.plan.steps
    numbers = [
        number
        for number, step in enumerate(steps)
        if step.section == symbol.section and step.passage.formula.source is source
    ]
    told = (_told(document, steps[number], symbol.tree) for number in sorted(numbers, key=distance))
    entries = sorted(next(filter(None, told), []), key=lambda entry: _ABOUT_A_SYMBOL.index(entry.fact.kind))
    found = [Lesson(entry.fact.trait or printed(entry.fact.statement), entry.origin) for entry in entries]
    is_described = any(entry.fact.kind is not Kind.DEFINITION for entry in entries)
    return list(dict.fromkeys(found if is_described else [*found, *_uses(document, symbol)]))


def _told(document: Document, step: Step, symbol: Syntax) -> list[Entry]:
    """The facts about this very symbol. With none, it may be an entry of an array that is declared as a whole."""
    name = document.table.indexing.name
    entries = [entry for entry in step.entries if entry.fact.kind in _ABOUT_A_SYMBOL]
    own = [entry for entry in entries if name(symbol) in map(name, entry.fact.subjects)]
    return own or [entry for entry in entries if head(symbol) in entry.fact.subjects]


def _uses(document: Document, symbol: Symbol) -> list[Lesson]:
    """The first place of each kind of use in the symbol's section."""
    name, letter = document.table.indexing.name, head(symbol.tree) or symbol.tree
    found: dict[Use, Lesson] = {}
    for side, tree in _sides(document, symbol.section):
        for node, use in uses_in(tree) if letter.names <= tree.names else ():
            if use in _USES and use not in found and name(node) == name(symbol.tree):
                found[use] = Lesson(_USES[use], Origin(side.source, _offsets(side, node)[0]))
    return list(found.values())


def _sides(document: Document, section: int) -> Iterator[tuple[Side, Syntax]]:
    statements = document.plan.sections[section]
    return ((side, side.tree) for statement in statements for side in statement.sides if side.tree is not None)


def _offsets(side: Side, node: Syntax) -> tuple[int, int]:
    return origin(side.tokens, node.span.start).start, origin(side.tokens, node.span.end - 1).end
