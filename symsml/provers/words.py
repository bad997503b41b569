"""Matrix identities with inverses and equations as hypotheses: push-through, Woodbury, projections.

Each inverse gives the relations M M⁻¹ = M⁻¹ M = I, and a symbolic power commutes with its base. With the
hypotheses, and all their transposes, these are completed to rules on words.
One further rule is no algebraic consequence: if U V = I and U is square, then V U = I.
"""

from collections.abc import Iterator
from functools import cache

from symsml.algebra import Algebra
from symsml.algebra.inverses import INVERSE, POWER, matrix_of
from symsml.algebra.poly import NONZERO, Atom, Index, Poly, total
from symsml.algebra.rebuild import nested_atoms, substitute
from symsml.algebra.sums import SUM
from symsml.provers.chains import Alphabet, Chain, Word
from symsml.provers.completion import Combination, Completion, accumulate
from symsml.provers.inverse_entries import inverses_in

_AFTER_PLAIN = 10**6


class Words:
    """`flipped` reverses the order among plain letters, for relations whose usual leading coefficient may be zero."""

    def __init__(self, algebra: Algebra, goal: Poly, equations: list[Poly], flipped: bool) -> None:
        self.algebra, self.alphabet, self.flipped = algebra, Alphabet(algebra), flipped
        self.completion = Completion(self._order, algebra)
        self._read = cache(lambda atom: self.alphabet.read(((atom, 1),)))
        self._keys: dict[Word, tuple[int, ...]] = {}
        atoms = [atom for poly in (goal, *equations) for atom in inverses_in(poly)]
        atoms += [atom for poly in (goal, *equations) for atom in nested_atoms(poly) if atom.kind is POWER]
        for letter, atom in {self._letter(atom): atom for atom in atoms}.items():
            matrix = self.combination(*matrix_of(atom)) if letter is not None else None
            if letter is not None and matrix is not None:
                right, left = (
                    {(*w, letter) if after else (letter, *w): c for w, c in matrix.items()} for after in (True, False)
                )
                if atom.kind is INVERSE:
                    self._relate(right | {(): -algebra.one})
                    self._relate(left | {(): -algebra.one})
                else:
                    self._relate(accumulate(right, [(word, -c) for word, c in left.items()]))
        for equation in equations:
            if len(equation.indices) <= 2:
                self._relate(self.combination(equation, *equation.indices) or {})

    def _letter(self, atom: Atom) -> int | None:
        """The whole inverse or power that `atom` is an entry of, unless it depends on further indices."""
        ring, (operands, private) = self.algebra, atom.open()
        i, j = (ring.index(private[0].sort) for _ in range(2))
        entry = atom.kind.build(ring, None, (*operands[:3], ring.value(i), ring.value(j), *operands[5:]), private)
        return self.alphabet.letter(entry, i, j) if entry.atom is not None and set(entry.indices) == {i, j} else None

    def combination(self, poly: Poly, start: Index | None = None, end: Index | None = None) -> Combination | None:
        """`poly` as a combination of words from `start` to `end`, if it is one."""
        parts = []
        for monomial, c in poly.terms.items():
            read = self.alphabet.read(monomial, start) if monomial else None
            if read is not None and (read[1].end, read[1].cyclic) == (end, False):
                parts.append((read[1].word, read[0].scaled(c)))
            elif start is None:
                parts.append(((), Poly(poly.ring, {monomial: c})))
            else:
                return None
        return accumulate({}, parts)

    def _relate(self, relation: Combination) -> None:
        relations = [relation]
        if len(relation) == 2 and () in relation and all(c.is_surely(NONZERO) for c in relation.values()):
            word = max(relation, key=len)
            letters = [self.alphabet.letters[number] for number in word]
            for cut, letter in enumerate(letters[1:], 1):
                if letter.row is not None and letters[0].row is not None and letter.row.sort is letters[0].row.sort:
                    relations.append({word[cut:] + word[:cut]: relation[word], (): relation[()]})
        for each in relations:
            self.completion.add(each)
            self.completion.add({self.alphabet.transposed(word): c for word, c in each.items()})

    def _order(self, word: Word) -> tuple[int, ...]:
        if word not in self._keys:
            letters, side = self.alphabet.letters, -1 if self.flipped else 1
            ranks = [number + _AFTER_PLAIN if letters[number].is_inverse else number * side for number in word]
            self._keys[word] = (len(word), *ranks)
        return self._keys[word]

    def is_no_word(self, atom: Atom) -> bool:
        return self._read(atom) is None

    def reduce(self, atom: Atom) -> Poly | None:
        """A simpler form of an atom that is an entry or the trace of a word."""
        if not self.completion.rules:
            return None
        if atom.kind is INVERSE:
            return self._reduce_inverse(atom)
        read = self._read(atom) if atom.kind is SUM else None
        if read is None:
            return None
        scalar, chain = read
        readings = list(self._readings(chain.word, chain))
        least = min(map(self._order, readings))
        for word in filter(self.completion.find, readings):
            reduced = self.completion.reduce({word: self.algebra.one})
            ranks = {w: min(map(self._order, self._readings(w, chain))) for w in reduced}
            # Another reading of the same value can come back with a factor, as xᵀAx does for a skew A.
            kept = 1 - total(self.algebra, [c for w, c in reduced.items() if ranks[w] == least])
            if all(rank <= least for rank in ranks.values()) and kept.is_surely(NONZERO):
                row = self.alphabet.letters[word[0]].row
                loop = row.sort if chain.cyclic and row is not None else None
                smaller = {w: c for w, c in reduced.items() if ranks[w] < least}
                parts = [self.alphabet.write(w, chain.start, chain.end, loop) * c for w, c in smaller.items()]
                return total(self.algebra, parts) * scalar / kept
        return None

    def _reduce_inverse(self, atom: Atom) -> Poly | None:
        (_, row, column), letter = matrix_of(atom), self._letter(atom)
        if letter is None or (word := (letter,)) not in self.completion.rules:
            return None
        parts = [self.alphabet.write(w, row, column) * c for w, c in self.completion.rules[word].items()]
        return substitute(total(self.algebra, parts), dict(zip((row, column), atom.operands[3:], strict=True)))

    def _readings(self, word: Word, chain: Chain) -> Iterator[Word]:
        """The words that have the same value in the chain's place."""
        for form in (word, self.alphabet.transposed(word)) if chain.start == chain.end else (word,):
            for cut in range(len(form) if chain.cyclic and form else 1):
                yield form[cut:] + form[:cut]
