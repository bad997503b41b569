"""What a document has said so far and still means, and the part of it that a step reaches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from symsml.discourse.facts import Fact, Kind, Trait
from symsml.discourse.quantities import Rewrite
from symsml.formats.sources import Source
from symsml.names.indexing import Indexing
from symsml.names.occurrences import STANDARD, free_letters, head, letters_of, symbols_in
from symsml.names.references import reference
from symsml.names.spelling import letter
from symsml.syntax.building import numeral
from symsml.syntax.tree import Bracket, Syntax, is_name, joined
from symsml.terms.base import ValueRecord

# So that a step costs the same in a long document as in a short one.
_LOOKED_AT, _MOST_SYMBOLS, _MOST_FORMULAS_OF_A_NAME = 40, 40, 3
_MOST_DEFINITIONS, _MOST_REWRITES, _MOST_RELATIONS = 24, 8, 6
_ASIDES = (Trait.TIED, Trait.DRAWN, Trait.RANGED)  # No definition is followed from their other symbols.
_FIRST = (numeral(0),)


class Origin(ValueRecord):
    """Where a fact was said, or else the `label` of the option that gave it. `steps` are the steps that state it."""

    source: Source | None = None
    offset: int = 0
    label: str = ""
    steps: tuple[int, ...] = ()

    def __str__(self) -> str:
        if self.source is None:
            return self.label
        line = f"line {self.source.locate(self.offset)[0]}"
        return f"cell {self.source.cell}, {line}" if self.source.cell else line


@dataclass(eq=False)
class Entry:
    """A fact in its place in the document's `order`."""

    fact: Fact
    origin: Origin
    order: int = 0
    has_lapsed: bool = False
    rewrite: Rewrite | None = None
    premises: frozenset[int] = frozenset()  # the orders of the definitions and suppositions under which it was derived


@dataclass
class _Level:
    """The entries that were added in one section or item, and the outer ones that it has hidden."""

    depth: int
    added: list[Entry] = field(default_factory=list)
    hidden: list[Entry] = field(default_factory=list)


class Scope:
    """The facts that are in force at one point of a document."""

    def __init__(self, indexing: Indexing) -> None:
        self.indexing = indexing
        self._by_letter: dict[str, list[Entry]] = {}
        self._explicit: dict[str, list[Entry]] = {}
        self._levels = [_Level(0)]
        self._count = 0
        self._replaced: set[int] = set()  # the orders of the entries in whose place the text has put another

    def open(self, depth: int) -> None:
        """Start a section or an item, which ends every open one that is as deep."""
        while self._levels[-1].depth >= depth:
            level = self._levels.pop()
            for entry in level.hidden:
                entry.has_lapsed = False
                self._replaced.discard(entry.order)
            self.retire(level.added)
        self._levels.append(_Level(depth))

    def retire(self, entries: Iterable[Entry]) -> None:
        """What was supposed ends with its section. Definitions and general results stay within reach, at a distance."""
        for entry in entries:
            fact = entry.fact
            is_lasting = fact.kind in (Kind.DEFINITION, Kind.RESULT) and not (fact.is_value or fact.particular)
            is_borrowed = fact.kind is Kind.DEFINITION and is_name(fact.left, *STANDARD)  # I is the identity again.
            if is_lasting and not is_borrowed and not (fact.explicit or entry.has_lapsed):
                # The steps before keep the entry as it was for them.
                self._file(replace(entry, fact=replace(fact, distant=True)))
            entry.has_lapsed = True

    def _file(self, entry: Entry) -> None:
        for name in letters_of(entry.fact.subjects):
            (self._explicit if entry.fact.explicit else self._by_letter).setdefault(name, []).append(entry)

    def add(self, fact: Fact, origin: Origin, *, for_good: bool = False) -> Entry:
        """The fact holds to the end of the section, or with `for_good` to the end of the document."""
        self._count += 1
        entry = Entry(fact, origin, self._count)
        if fact.kind in (Kind.HYPOTHESIS, Kind.RESULT) and fact.is_equation and free_letters(fact.left):
            entry.rewrite = Rewrite(fact, self.indexing)
        if _supposes(fact):
            self._replace_rivals(fact)
        self._file(entry)
        self._levels[0 if for_good else -1].added.append(entry)
        return entry

    def _replace_rivals(self, fact: Fact) -> None:
        """A new law, bound or property takes the place of one of its kind, and of a value that it rules out."""
        for text in letters_of(fact.subjects):
            for entry in self._by_letter.get(text, [])[-_LOOKED_AT:]:
                if _rules_out(fact, entry.fact) and not entry.has_lapsed:
                    self._hide(entry)
                elif _are_rivals(fact, entry.fact):
                    self._replaced.add(entry.order)

    def _hide(self, entry: Entry) -> None:
        """The entry ends for this section, and so does what was derived under it."""
        entry.has_lapsed = True
        self._replaced.add(entry.order)
        self._levels[-1].hidden.append(entry)

    def note_premises(self, entry: Entry) -> None:
        """Record the definitions and suppositions that are in force on the symbols of something just derived."""
        found: dict[Entry, None] = {}
        letters = self._follow_definitions([entry.fact.statement], found)
        own = entry.fact.subjects if entry.fact.kind is Kind.DEFINITION else ()
        for subject in own:
            earlier = [each for each in self.definitions(subject) if each is not entry]
            found |= dict.fromkeys(earlier)
            letters |= self._follow_definitions([each.fact.right for each in earlier], found)
        supposed = self._standing_that(letters, lambda each: _supposes(each.fact))
        entry.premises = frozenset(each.order for each in (*found, *supposed) if each is not entry)

    def forget_distant(self, symbol: Syntax) -> None:
        """The symbol is introduced anew, so its formulas from other sections are not about it."""
        for entry in self.definitions(symbol):
            if entry.fact.distant:
                self._hide(entry)

    def generalise(self, symbol: Syntax) -> None:
        """The text speaks of all values of the symbol, so its value and properties end, with what came of any."""
        for entry in list(self._standing(*letters_of((symbol,)))):
            fact = entry.fact
            is_value = fact.kind is Kind.DEFINITION and fact.is_value
            if symbol in fact.subjects and (is_value or fact.is_property) and not fact.explicit:
                self._hide(entry)
        ended = (each for text in letters_of((symbol,)) for each in self._by_letter.get(text, [])[-_LOOKED_AT:])
        self._replaced.update(each.order for each in ended if each.has_lapsed and _supposes(each.fact))

    def forget(self, symbol: Syntax, *, is_new: bool = False) -> None:
        """The symbol takes a new value, so what was said of its value ends. If it `is_new`, so do its properties."""
        name, found = self.indexing.name(symbol), head(symbol)
        for entry in list(self._standing(found.text if found else "")):
            fact = entry.fact
            mentioned = fact.subjects if fact.kind in (Kind.DEFINITION, Kind.TRAIT) else symbols_in(fact.statement)
            is_about_value = fact.kind not in (Kind.DECLARATION, Kind.TRAIT)
            if (
                (is_about_value or (is_new and fact.is_property))
                and not fact.explicit
                and name in map(self.indexing.name, mentioned)
            ):
                self._hide(entry)

    def retract(self) -> None:
        """The text returns to the general case, so what this section has supposed ends, with what came of it."""
        restricted: set[str] = set()
        for entry in self._levels[-1].added:
            fact = entry.fact
            is_supposed = fact.kind is Kind.HYPOTHESIS or fact.is_property or fact.is_value or fact.particular
            is_consequence = fact.kind is Kind.RESULT and not restricted.isdisjoint(fact.letters)
            if (is_supposed or is_consequence) and not fact.explicit and not entry.has_lapsed:
                entry.has_lapsed = True
                restricted |= fact.letters if fact.is_property or fact.kind is Kind.HYPOTHESIS else set()

    def suspend_sets(self, symbol: Syntax | None = None) -> None:
        """For this section the symbol keeps no finite set and no law. If the words name none, no symbol does."""
        for entry in (entry for level in self._levels for entry in level.added if not entry.has_lapsed):
            statement = entry.fact.statement
            is_finite = joined(statement, r"\in") and any(isinstance(part, Bracket) for part in statement.children)
            is_meant = symbol is None or symbol in entry.fact.subjects
            if (is_finite or joined(statement, r"\sim")) and is_meant and not entry.fact.explicit:
                self._hide(entry)

    def definitions(self, symbol: Syntax) -> list[Entry]:
        """The formulas for a symbol, the latest last. Those of ended sections count only if there is no other."""
        found = head(symbol)
        entries = [
            entry
            for entry in self._standing(found.text.rstrip("'") if found else "", found.text if found else "")
            if entry.fact.kind is Kind.DEFINITION and self._covers(entry.fact, symbol)
        ]
        explicit = [entry for entry in entries if entry.fact.explicit]
        near = [entry for entry in entries if not entry.fact.distant]
        return (explicit or near or entries)[-_MOST_FORMULAS_OF_A_NAME:]

    def reached(self, trees: Sequence[Syntax], recent: Sequence[Entry] = ()) -> list[Entry]:
        """The facts about the symbols of these trees, and about those of the facts found, in the document's order."""
        found: dict[Entry, None] = dict.fromkeys(recent)
        formulas = [*trees, *(entry.fact.statement for entry in recent)]
        symbols = self._follow_definitions(formulas, found)
        rewrites = self._standing_that(symbols, lambda entry: _rewrites(entry, formulas))[-_MOST_REWRITES:]
        found |= dict.fromkeys(rewrites)
        symbols |= self._follow_definitions([entry.fact.statement for entry in rewrites], found)
        known = symbols | self.indexing.letters
        relations = self._standing_that(symbols, lambda entry: _constrains(entry.fact, known))
        found |= dict.fromkeys(relations[-_MOST_RELATIONS:])
        for _ in range(2):  # A law or a given may bring in symbols of its own.
            described = self._standing_that(symbols, lambda entry: _describes(entry.fact))
            found |= dict.fromkeys(described)
            fresh = [
                entry.fact.statement
                for entry in described
                if entry.fact.trait not in _ASIDES and not entry.fact.letters <= symbols
            ]
            symbols |= self._follow_definitions(fresh, found)
        sizes = symbols - known
        bounds = self._standing_that(sizes, lambda entry: _constrains(entry.fact, sizes) and not entry.fact.is_equation)
        found |= dict.fromkeys(bounds[-_MOST_RELATIONS:])
        cited = {entry.order for entry in recent}  # A fact that is cited stands at no distance.
        near = [entry for entry in found if entry in recent or entry.order not in cited]
        return sorted(near, key=lambda entry: entry.order)

    def _follow_definitions(self, trees: Sequence[Syntax], found: dict[Entry, None]) -> set[str]:
        """Add the definitions that the trees need, and return the letters of all the symbols on the way."""
        pending = [symbol for tree in trees for symbol in symbols_in(tree)]
        letters = {name for tree in trees for name in tree.names}
        seen: set[str] = set()
        for symbol in pending:
            if (name := self.indexing.name(symbol)) not in seen and len(seen) < _MOST_SYMBOLS:
                seen.add(name)
                for entry in self.definitions(symbol) if len(found) < _MOST_DEFINITIONS else ():
                    found[entry] = None
                    pending += symbols_in(entry.fact.right)
                    letters |= entry.fact.statement.names
        return letters | {letter(name) for name in letters} | {rf"\mathbf{{{name}}}" for name in letters}

    def _standing_that(self, letters: Iterable[str], wanted: Callable[[Entry], bool]) -> list[Entry]:
        return [entry for entry in self._standing(*letters) if wanted(entry)]

    def _standing(self, *letters: str) -> Iterator[Entry]:
        """The entries about these letters that have not lapsed, in the document's order."""
        tables = (self._by_letter, self._explicit)
        entries = set[Entry]().union(*[table.get(name, [])[-_LOOKED_AT:] for name in letters for table in tables])
        return filter(self.stands, sorted(entries, key=attrgetter("order")))

    def stands(self, entry: Entry) -> bool:
        """Whether it has not lapsed, and nothing from which it was derived has been replaced."""
        return not entry.has_lapsed and self._replaced.isdisjoint(entry.premises)

    def _covers(self, definition: Fact, used: Syntax) -> bool:
        """Whether a definition is about the symbol that is used, its derivative, its array or one of its entries."""
        first, second = reference(definition.subjects[0]), reference(used)
        if first is None or second is None:
            return False
        second = second if first.primes else second.unprimed
        if first.plain == second.plain:
            return True
        if self.indexing.running(second) and (first.base, first.mark, first.lower) == (
            second.base,
            second.mark,
            _FIRST,
        ):
            return True  # x_0 is among the x_j
        if self.indexing.running(first):
            is_array = (first.base, first.mark) == (second.plain, "") and not definition.distant
            return first.family == second.family or is_array
        return bool(self.indexing.running(second)) and any(first.plain == holder.plain for holder in second.holders)


def _rewrites(entry: Entry, formulas: Sequence[Syntax]) -> bool:
    return entry.rewrite is not None and any(map(entry.rewrite.occurs_in, formulas))


def _constrains(fact: Fact, letters: set[str]) -> bool:
    """Whether it is a relation of this section among the symbols that a step has reached."""
    return fact.kind in (Kind.HYPOTHESIS, Kind.RESULT) and not fact.distant and fact.letters - STANDARD <= letters


def _describes(fact: Fact) -> bool:
    return fact.kind in (Kind.DECLARATION, Kind.TRAIT) or (fact.explicit and fact.kind is Kind.HYPOTHESIS)


def _supposes(fact: Fact) -> bool:
    """Whether it is a law, a property, a bound, or the denial of a property."""
    is_bound = fact.kind is Kind.HYPOTHESIS and not fact.is_equation
    is_denial = fact.trait in (Trait.NOT_INDEPENDENT, Trait.NOT_SYMMETRIC)
    return not fact.explicit and (is_bound or is_denial or fact.is_property or joined(fact.statement, r"\sim"))


def _are_rivals(new: Fact, old: Fact) -> bool:
    """Whether both give one symbol a law, bound it from opposite sides by one value, or one denies a property."""
    if new.trait is not None:
        return old.is_property
    if joined(new.statement, r"\sim") and joined(old.statement, r"\sim"):
        return new.subjects == old.subjects and new.statement != old.statement
    if not (new.kind is old.kind is Kind.HYPOTHESIS) or new.relation.children[:2] != old.relation.children[:2]:
        return False
    return {joined(each.relation, "<", r"\le") for each in (new, old)} == {True, False}


def _rules_out(bound: Fact, value: Fact) -> bool:
    """Whether it is like `x > 0` after `x = 0`."""
    if value.kind is not Kind.DEFINITION or value.explicit or not joined(bound.relation, "<", ">", r"\ne"):
        return False
    return bound.kind is Kind.HYPOTHESIS and set(bound.relation.children[:2]) == {value.left, value.right}
