"""Inverses and determinants of a known invertible matrix plus a simple one.

For a part of rank one these are the formula of Sherman and Morrison and the determinant lemma. For a product,
det(N + W) = det N · det(I + N⁻¹W), and by Sylvester's theorem the last factor depends on its word only up to rotation.
"""

from symsml.algebra.exponentials import general_power
from symsml.algebra.factoring import is_zero
from symsml.algebra.indicators import delta
from symsml.algebra.inverses import DETERMINANT, INVERSE, determinant, inverse_entry, matrix_of
from symsml.algebra.poly import NONZERO, Atom, Monomial, Poly, product
from symsml.algebra.rebuild import map_atoms, map_operands
from symsml.algebra.sums import count, sum_over
from symsml.provers.chains import Alphabet, Word


def expand_updates(poly: Poly) -> Poly:
    alphabet = Alphabet(poly.ring)
    done: dict[Atom, Poly] = {}

    def expand(atom: Atom) -> Poly:
        if atom.kind not in (INVERSE, DETERMINANT):
            return atom.poly
        updated = _rank_one(atom)
        if updated is not None:
            return map_atoms(updated, visit)
        return (_sylvester(atom, alphabet) if atom.kind is DETERMINANT else None) or atom.poly

    def visit(atom: Atom) -> Poly:
        if atom not in done:
            done[atom] = map_atoms(map_operands(atom, lambda operand: map_atoms(operand, visit)), expand)
        return done[atom]

    return map_atoms(poly, visit)


def _rank_one(atom: Atom) -> Poly | None:
    ring, (matrix, row, column) = atom.ring, matrix_of(atom)

    def is_outer(monomial: Monomial) -> bool:
        return not any(row in factor.indices and column in factor.indices for factor, _ in monomial)

    update = Poly(ring, {monomial: c for monomial, c in matrix.terms.items() if is_outer(monomial)})
    base = matrix - update
    k, m = ring.index(row.sort), ring.index(row.sort)
    there = update.rename({row: k, column: m})
    if not update or not base or not is_zero(update * there - update.rename({column: m}) * update.rename({row: k})):
        return None
    scale = determinant(base, row, column)
    if not scale.is_surely(NONZERO):
        return None

    def inverse(i: Poly, j: Poly) -> Poly:
        return inverse_entry(base, row, column, i, j)

    growth = 1 + sum_over(inverse(ring.value(m), ring.value(k)) * there, (k, m))
    if atom.kind is DETERMINANT:
        return scale * growth
    i, j = atom.operands[3:]
    return inverse(i, j) - sum_over(inverse(i, ring.value(k)) * there * inverse(ring.value(m), j), (k, m)) / growth


def _sylvester(atom: Atom, alphabet: Alphabet) -> Poly | None:
    ring, (matrix, row, column) = atom.ring, matrix_of(atom)
    read = [(alphabet.read(monomial, row), c) for monomial, c in matrix.terms.items()]
    terms = [(found[0].scaled(c), found[1].word) for found, c in read if found and found[1].end == column]
    if len(read) != 2 or len(terms) != 2:
        return None
    options = []
    for (scale, pivot), (weight, word) in (terms, terms[::-1]):
        inverted = [_inverted(number, alphabet) for number in reversed(pivot)]
        if None not in inverted:
            cycle = _cancelled((*[pair[0] for pair in inverted if pair], *word), alphabet)
            factor = product(ring, [pair[1] for pair in inverted if pair])
            for form in (cycle, alphabet.transposed(cycle)):
                rotations = [form[cut:] + form[:cut] for cut in range(len(form))] or [()]
                starts = [alphabet.letters[rotated[0]].row if rotated else row for rotated in rotations]
                options += [
                    (rotated, start.sort, factor, scale, weight)
                    for rotated, start in zip(rotations, starts, strict=True)
                    if start is not None and (start.sort is row.sort or scale.is_surely(NONZERO))
                ]
    if not options:
        return None
    least, sort, factor, scale, weight = min(options, key=lambda option: (len(option[0]), option[0]))
    i, j = ring.index(sort), ring.index(sort)
    shortest = scale * delta(ring.value(i) - ring.value(j)) + weight * alphabet.write(least, i, j)
    return factor * general_power(scale, count(ring, row.sort) - count(ring, sort)) * determinant(shortest, i, j)


def _inverted(number: int, alphabet: Alphabet) -> tuple[int, Poly] | None:
    """The letter's inverse and its determinant, if it is known to have an inverse."""
    ring, letter = alphabet.ring, alphabet.letters[number]
    if not letter.is_square or letter.row is None:
        return None
    row, column, i, j = (ring.index(letter.row.sort) for _ in range(4))
    matrix = alphabet.write((number,), row, column)
    scale = determinant(matrix, row, column)
    if not scale.is_surely(NONZERO):
        return None
    read = [
        (alphabet.read(m, i), c)
        for m, c in inverse_entry(matrix, row, column, ring.value(i), ring.value(j)).terms.items()
    ]
    (found, c), *more = read
    return (
        (found[1].word[0], scale)
        if found and not more and len(found[1].word) == 1 and found[0].scaled(c) == ring.one
        else None
    )


def _cancelled(cycle: Word, alphabet: Alphabet) -> Word:
    for k in range(len(cycle) if len(cycle) > 1 else 0):
        rotated = cycle[k:] + cycle[:k]
        inverted = _inverted(rotated[0], alphabet)
        if inverted is not None and inverted[0] == rotated[1]:
            return _cancelled(rotated[2:], alphabet)
    return cycle
