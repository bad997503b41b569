"""Matrix identities with inverses and equations as hypotheses: push-through, Woodbury, projections.

Each inverse gives the relations M M⁻¹ = M⁻¹ M = I. With the hypotheses, and all their transposes, these are completed
to rules on words. One further rule is no algebraic consequence: if U V = I and U is square, then V U = I.
"""

from collections.abc import Iterator

from symsml.algebra import Algebra
from symsml.algebra.inverses import INVERSE, matrix_of
from symsml.algebra.poly import NONZERO, Atom, Index, Poly, total
from symsml.algebra.rebuild import nested_atoms, substitute
from symsml.algebra.sums import SUM
from symsml.provers.chains import Alphabet, Chain, Word
from symsml.provers.completion import Combination, Completion, accumulate

_AFTER_PLAIN = 10**6


class Words:
    """`flipped` reverses the order among plain letters, for relations whose usual leading coefficient may be zero."""

    def __init__(self, algebra: Algebra, goal: Poly, equations: list[Poly], flipped: bool) -> None:
        self.algebra, self.alphabet, self.flipped = algebra, Alphabet(algebra), flipped
        self.completion = Completion(self._order, algebra)
        self._keys: dict[Word, tuple[int, ...]] = {}
        inverses = {}
        for poly in (goal, *equations):
            for atom in nested_atoms(poly):
                if atom.kind is INVERSE:
                    matrix, row, column = matrix_of(atom)
                    if set(matrix.indices) <= {row, column}:
                        inverses[self.inverse_letter(atom)] = self.combination(matrix, row, column)
        for letter, matrix_words in inverses.items():
            if matrix_words is not None:
                self._relate({(*word, letter): c for word, c in matrix_words.items()} | {(): -algebra.one})
                self._relate({(letter, *word): c for word, c in matrix_words.items()} | {(): -algebra.one})
        for equation in equations:
            if len(equation.indices) <= 2:
                self._relate(self.combination(equation, *equation.indices) or {})

    def inverse_letter(self, atom: Atom) -> int:
        matrix, row, column = matrix_of(atom)
        i, j = (self.algebra.index(row.sort) for _ in range(2))
        ring = self.algebra
        r, c, a, b = map(ring.value, (row, column, i, j))
        entry = ring.atom(INVERSE, None, (matrix, r, c, a, b), (row, column), same=[(matrix, c, r, b, a)])
        return self.alphabet.letter(entry, i, j)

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

    def reduce(self, atom: Atom) -> Poly | None:
        """A simpler form of an atom that is an entry or the trace of a word."""
        if not self.completion.rules:
            return None
        if atom.kind is INVERSE:
            return self._reduce_inverse(atom)
        read = self.alphabet.read(((atom, 1),)) if atom.kind is SUM else None
        if read is None:
            return None
        scalar, chain = read
        readings = list(self._readings(chain.word, chain))
        for word in readings:
            reduced = self.completion.reduce({word: scalar})
            least = min(map(self._order, readings))
            if word not in reduced and all(min(map(self._order, self._readings(w, chain))) < least for w in reduced):
                row = self.alphabet.letters[word[0]].row
                loop = row.sort if chain.cyclic and row is not None else None
                parts = [self.alphabet.write(w, chain.start, chain.end, loop) * c for w, c in reduced.items()]
                return total(self.algebra, parts)
        return None

    def _reduce_inverse(self, atom: Atom) -> Poly | None:
        matrix, row, column = matrix_of(atom)
        word = (self.inverse_letter(atom),)
        if not set(matrix.indices) <= {row, column} or word not in self.completion.rules:
            return None
        parts = [self.alphabet.write(w, row, column) * c for w, c in self.completion.rules[word].items()]
        return substitute(total(self.algebra, parts), dict(zip((row, column), atom.operands[3:], strict=True)))

    def _readings(self, word: Word, chain: Chain) -> Iterator[Word]:
        """The words that have the same value in the chain's place."""
        for form in (word, self.alphabet.transposed(word)) if chain.start == chain.end else (word,):
            for cut in range(len(form) if chain.cyclic and form else 1):
                yield form[cut:] + form[:cut]
