"""What a document has said so far, and the part of it that a step reaches."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from symsml.documents.symbols import Use, names
from symsml.documents.tokens import tokenize

MAX_FACTS = 24
MAX_HYPOTHESES = 6
_RECENT = 8  # facts looked at for one symbol, so that a step costs the same in a long document


class Kind(Enum):
    GIVEN = auto()  # from --given or a comment
    DECLARATION = auto()  # a shape, a law or a sign
    TRAIT = auto()  # a word of the prose, such as "matrix" or "random"
    DEFINITION = auto()
    HYPOTHESIS = auto()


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

    @property
    def ties_symbols(self) -> bool:
        """Whether it is a hypothesis about several symbols, rather than a sign or a symmetry."""
        return self.kind is Kind.HYPOTHESIS and len(names(tokenize(self.latex)) - {"I", "\\mathbf I"}) > 1


class Scope:
    def __init__(self) -> None:
        self._by_key: dict[str, list[tuple[int, Fact]]] = {}
        self._levels: list[tuple[int, list[str]]] = [(0, [])]
        self._count = 0

    def open(self, level: int) -> None:
        while self._levels[-1][0] >= level:
            for key in self._levels.pop()[1]:
                self._by_key[key].pop()
        self._levels.append((level, []))

    def add(self, fact: Fact) -> None:
        self._count += 1
        for key in dict.fromkeys(_key(fact.kind, use) for use in fact.subjects):
            entries = self._by_key.setdefault(key, [])
            if not entries or (entries[-1][1].latex, entries[-1][1].subject) != (fact.latex, fact.subject):
                entries.append((self._count, fact))
                self._levels[-1][1].append(key)

    def about(self, kind: Kind, use: Use) -> list[tuple[int, Fact]]:
        """The latest facts of this kind about a symbol, each with its place in the document's order."""
        entries = self._by_key.get(_key(kind, use), [])
        return entries[-{Kind.DEFINITION: 1, Kind.GIVEN: MAX_FACTS}.get(kind, _RECENT) :]

    def reached(self, symbols: Iterable[Use]) -> tuple[Fact, ...]:
        """The facts about these symbols and about those of their definitions, in the document's order."""
        pending = list(symbols)
        found: dict[int, Fact] = {}
        seen: dict[str, Use] = {}
        for use in pending:
            if use.name in seen:
                continue
            seen[use.name] = use
            if use.superscript.startswith("'"):
                pending.append(use._replace(superscript=""))  # f' needs the definition of f
            for kind in (Kind.GIVEN, Kind.DECLARATION, Kind.TRAIT, Kind.DEFINITION):
                for order, fact in self.about(kind, use):
                    if order not in found and (kind is not Kind.DEFINITION or len(found) < MAX_FACTS):
                        found[order] = fact
                        pending += fact.mentions
        hypotheses = {
            order: fact
            for use in seen.values()
            for order, fact in self.about(Kind.HYPOTHESIS, use)
            if all(subject.name in seen or subject.stem in "ijklnm" for subject in fact.subjects)
        }
        found |= dict(sorted(hypotheses.items())[-MAX_HYPOTHESES:])
        return tuple(fact for _, fact in sorted(found.items()))


def _key(kind: Kind, use: Use) -> str:
    """A definition is about one name; any other fact may be about a whole family, or an array and its entries."""
    return f"{kind.name} {use.name if kind is Kind.DEFINITION else use.stem}"
