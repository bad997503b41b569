"""Products of matrices, read off the normal form as words and written back into it."""

from symsml.algebra.indicators import DELTA, delta
from symsml.algebra.inverses import INVERSE
from symsml.algebra.poly import Atom, Index, Monomial, Poly, Sort, from_monomial, product
from symsml.algebra.ring import Ring
from symsml.algebra.sums import open_sums, sum_over
from symsml.terms.base import ValueRecord

Word = tuple[int, ...]


class Letter(ValueRecord):
    """A matrix, by its entry at `row` and `column`. A vector lacks one; a diagonal matrix has the same twice."""

    entry: Poly
    row: Index | None
    column: Index | None

    @property
    def is_square(self) -> bool:
        return self.row is not None and self.column is not None and self.row.sort is self.column.sort

    @property
    def is_inverse(self) -> bool:
        return self.entry.atom is not None and self.entry.atom.kind is INVERSE


class Chain(ValueRecord):
    """A word from `start` to `end`, where None is a vector's closed end; or, if `cyclic`, the trace of a word."""

    word: Word
    start: Index | None
    end: Index | None
    cyclic: bool = False


class Alphabet:
    def __init__(self, ring: Ring) -> None:
        self.ring = ring
        self.letters: list[Letter] = []
        self._numbers: dict[Letter, int] = {}
        self._axes: dict[tuple[Sort, bool], Index] = {}
        self._transposes: dict[int, int] = {}

    def letter(self, entry: Poly, row: Index | None, column: Index | None) -> int:
        sides = [(index, side) for index, side in ((column, True), (row, False)) if index is not None]
        renaming = {i: self._axes.setdefault((i.sort, side), self.ring.index(i.sort)) for i, side in sides}
        letter = Letter(entry.rename(renaming), *(None if i is None else renaming[i] for i in (row, column)))
        if letter not in self._numbers:
            self._numbers[letter] = len(self.letters)
            self.letters.append(letter)
        return self._numbers[letter]

    def transposed(self, word: Word) -> Word:
        for number in word:
            if number not in self._transposes:
                letter = self.letters[number]
                self._transposes[number] = self.letter(letter.entry, letter.column, letter.row)
        return tuple([self._transposes[number] for number in reversed(word)])

    def read(self, monomial: Monomial, start: Index | None = None) -> tuple[Poly, Chain] | None:
        """A scalar and a chain whose product is `monomial`. Sums with no free index are scalars, unless alone."""
        ring = self.ring
        alone = len(monomial) == 1 and monomial[0][1] == 1 and start is None
        scalar = from_monomial(ring, [(atom, e) for atom, e in monomial if not atom.indices and not alone])
        varying = tuple([(atom, e) for atom, e in monomial if atom.indices or alone])
        free = list(from_monomial(ring, varying).indices)
        body, private = open_sums(ring, varying, lambda atom: True)
        if len(body.terms) != 1 or len(free) > 2 or (start is not None and start not in free):
            return None
        ((factors, c),) = body.terms.items()
        if start is None and free:
            start = min(free)
        chain = self._walk(factors, set(private), start, next((i for i in free if i != start), None))
        return None if chain is None else (scalar.scaled(c), chain)

    def _walk(self, factors: Monomial, private: set[Index], start: Index | None, end: Index | None) -> Chain | None:
        ring = self.ring
        identity = None
        if start is not None and end is not None and start.sort is end.sort:
            identity = delta(ring.value(start) - ring.value(end)).atom
        edges: list[Atom] = []
        weights: dict[Index, Poly] = {}
        for atom, exponent in factors:
            if len(atom.indices) == 1:
                (index,) = atom.indices
                weights[index] = weights.get(index, ring.one) * from_monomial(ring, [(atom, exponent)])
            elif len(atom.indices) != 2 or exponent not in (1, 2) or (atom.kind is DELTA and atom is not identity):
                return None
            else:
                edges += [atom] * int(exponent)
        if (
            start is None
            and len(private) == 1
            and sum(e for _, e in factors) == 2
            and all(e in (1, 2) for _, e in factors)
        ):
            (index,) = private
            left, right = [atom.poly for atom, e in factors for _ in range(int(e))]
            return Chain((self.letter(left, None, index), self.letter(right, index, None)), None, None)
        ends = [i for i in sorted(private) if sum(i in edge.indices for edge in edges) < 2]
        cyclic = start is None and not ends
        here = first = start if start is not None else ends[0] if ends else min(private, default=None)
        if here is None or first is None:
            return None
        word, visited = [], {here}
        if start is None and not cyclic:
            word.append(self.letter(weights.pop(here, ring.one), None, here))
        while edge := next((edge for edge in edges if here in edge.indices), None):
            edges.remove(edge)
            word += [self.letter(weights.pop(here), here, here)] if here in weights else []
            there = edge.indices[edge.indices[0] == here]
            word += [] if edge is identity else [self.letter(edge.poly, here, there)]
            if there in visited and (edges or there != first or not (cyclic or (end is None and start is not None))):
                return None
            here = there
            visited.add(here)
            if here not in private:
                break
        if here in private and not cyclic:
            word.append(self.letter(weights.pop(here, ring.one), here, None))
        elif here in weights:
            word.append(self.letter(weights.pop(here), here, None if len(visited) == 1 else here))
        if (
            edges
            or weights
            or not private <= visited
            or (cyclic and here != first)
            or (end is not None and here != end)
        ):
            return None
        closed = here in private or len(visited) == 1
        return Chain(tuple(word), start, None if closed else here, cyclic)

    def write(self, word: Word, start: Index | None, end: Index | None, loop: Sort | None = None) -> Poly:
        """The entry of a word at `start` and `end`, or with `loop` its trace over that range."""
        ring = self.ring
        if loop is not None:
            start = end = ring.index(loop)
        factors, private, here = [], [], start
        for number in word:
            letter = self.letters[number]
            there = here
            if letter.column != letter.row:
                there = None if letter.column is None else ring.index(letter.column.sort)
                private += [] if there is None else [there]
            pairs = ((letter.row, here), (letter.column, there))
            factors.append(letter.entry.rename({a: b for a, b in pairs if a is not None and b is not None}))
            here = there
        if here is not None and end is not None:
            factors.append(delta(ring.value(here) - ring.value(end)))
        return sum_over(product(ring, factors), (*private, *([start] if loop and start else [])))
