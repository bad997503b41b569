"""What a document has said so far, and the part of it that a step reaches."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import lru_cache
from math import inf

from symsml.documents.symbols import IDENTITIES, Use, names_in
from symsml.formats.elements import ITEM

MAX_FACTS = 24
MAX_HYPOTHESES = 6
DEPENDENT = "dependent"  # the trait of a symbol that is said to be a function of others
_RECENT = 8  # facts looked at for one symbol, so that a step costs the same in a long document


class Kind(IntEnum):
    GIVEN = auto()  # from --given or a comment
    DECLARATION = auto()  # a shape or a law
    TRAIT = auto()  # a word of the prose, such as "matrix" or "random"
    DEFINITION = auto()
    HYPOTHESIS = auto()
    RESULT = auto()  # what a quantity such as a density or a mean was found to be


_LIMITS = {Kind.DEFINITION: 16, Kind.RESULT: 12, Kind.DECLARATION: 32}


@dataclass(frozen=True)
class Fact:
    """A step reaches it if it mentions one of the `subjects`, and then also reaches the facts about `mentions`."""

    kind: Kind
    latex: str
    origin: str
    subjects: tuple[Use, ...]
    mentions: tuple[Use, ...] = ()
    subject: str = ""  # of a trait, as LaTeX
    outcome: "Fact | None" = None  # of a definition: the same name, defined by the last side of its chain
    inherited: bool = False  # from an earlier item of the same list

    @property
    def ties_symbols(self) -> bool:
        """Whether it is a hypothesis about several symbols, rather than a sign or a symmetry."""
        return self.kind is Kind.HYPOTHESIS and len(names_in(self.latex) - IDENTITIES) > 1

    @property
    def is_value(self) -> bool:
        """Whether it sets a name or a quantity to a number."""
        return self.kind in (Kind.DEFINITION, Kind.RESULT) and not names_in(self.latex.rpartition("=")[2])

    @property
    def is_doubtful(self) -> bool:
        """Whether it may well have lapsed, or was never meant to hold in general."""
        return self.kind is Kind.HYPOTHESIS or self.inherited or (self.kind is Kind.DEFINITION and self.is_value)


@dataclass
class _Level:
    """The key of each fact that was added at this level, and the places of those that were withdrawn at it."""

    depth: int
    keys: list[tuple[Kind, str]] = field(default_factory=list)
    withdrawn: list[int] = field(default_factory=list)


class Scope:
    """Each fact has a place: its number in the document's order."""

    def __init__(self) -> None:
        self._by_key: dict[tuple[Kind, str], list[tuple[int, Fact]]] = {}
        self._levels = [_Level(0)]
        self._withdrawn: set[int] = set()
        self._count = 0

    def open(self, depth: int) -> None:
        """The definitions of one item pass to the next, unless their names had a meaning before."""
        closed: list[tuple[int, Fact]] = []
        while self._levels[-1].depth >= depth:
            level = self._levels.pop()
            entries = [self._by_key[key].pop() for key in reversed(level.keys)]
            closed += [entry for entry in entries if entry[0] not in self._withdrawn]
            self._withdrawn.difference_update(level.withdrawn)
        origins = {fact.origin for _, fact in closed}
        for _, fact in closed if depth >= ITEM else ():
            if fact.kind is Kind.DEFINITION and not fact.is_value:
                known = [other for _, other in self.about(fact.kind, fact.subjects[0])]
                if all(other.inherited and other.origin not in origins for other in known):
                    self.add(replace(fact, inherited=True))
        self._levels.append(_Level(depth))

    def add(self, fact: Fact) -> int:
        self._count += 1
        for key in dict.fromkeys(_key(fact.kind, use) for use in fact.subjects):
            entries = self._by_key.setdefault(key, [])
            place, last = entries[-1] if entries else (0, None)
            if not last or place in self._withdrawn or _content(last) != _content(fact):
                entries.append((self._count, fact))
                self._levels[-1].keys.append(key)
        return self._count

    def withdraw(self, places: Iterable[int]) -> None:
        fresh = [place for place in places if place not in self._withdrawn]
        self._withdrawn.update(fresh)
        self._levels[-1].withdrawn += fresh

    def forget(self, use: Use) -> None:
        """The symbol is introduced anew, so what the text said about its value no longer holds."""
        for kind in (Kind.DEFINITION, Kind.HYPOTHESIS, Kind.RESULT):
            recent = self._by_key.get(_key(kind, use), [])[-_RECENT:]
            self.withdraw(place for place, fact in recent if fact.subjects[0].name == use.name)

    def about(self, kind: Kind, use: Use) -> list[tuple[int, Fact]]:
        """The latest facts of this kind about a symbol, each with its place."""
        recent = self._by_key.get(_key(kind, use), [])[-(MAX_FACTS if kind is Kind.GIVEN else _RECENT) :]
        standing = [entry for entry in recent if entry[0] not in self._withdrawn]
        return standing[-1:] if kind is Kind.DEFINITION else standing

    def reached(self, symbols: Iterable[Use]) -> tuple[Fact, ...]:
        """The facts about these symbols and about those of their definitions, in the document's order."""
        pending = list(symbols)
        found: dict[int, Fact] = {}
        seen: dict[str, Use] = {}
        counts: Counter[Kind] = Counter()
        for use in pending:
            if use.name in seen:
                continue
            seen[use.name] = use
            if use.superscript.startswith("'"):
                pending.append(use._replace(superscript=""))  # f' needs the definition of f
            for kind in (Kind.GIVEN, Kind.DECLARATION, Kind.TRAIT, Kind.DEFINITION, Kind.RESULT):
                for place, fact in self.about(kind, use):
                    if place not in found and counts[kind] < _LIMITS.get(kind, inf):
                        found[place] = fact
                        counts[kind] += 1
                        pending += fact.mentions
        hypotheses = {
            place: fact
            for use in seen.values()
            for place, fact in self.about(Kind.HYPOTHESIS, use)
            if all(subject.name in seen or subject.stem in "ijklnm" for subject in fact.subjects)
        }
        found |= dict(sorted(hypotheses.items())[-MAX_HYPOTHESES:])
        return tuple(fact for _, fact in sorted(found.items()))


def _content(fact: Fact) -> tuple[str, str, bool]:
    return fact.latex, fact.subject, fact.inherited


@lru_cache(maxsize=1024)
def _key(kind: Kind, use: Use) -> tuple[Kind, str]:
    """A definition is about one name; any other fact may be about a whole family, or an array and its entries."""
    if kind is Kind.RESULT:
        return kind, use.stem + re.sub(r"[_^]\{?\(?[ijkn]\)?\}?|\\(?:mid|l?vert|left|right)|\W", "", use.subscript)
    return kind, use.name if kind is Kind.DEFINITION else use.stem
