"""Normal forms back to terms, as a person would write them.

What comes back is equal by construction, but is no part of the trusted core: check it before calling it proved.
"""

from symsml.algebra.context import Algebra
from symsml.algebra.layouts import Position, Stack, layouts
from symsml.algebra.poly import Index, Poly
from symsml.algebra.readback.assembly import length
from symsml.algebra.readback.folding import foldings, with_given_moments
from symsml.algebra.readback.frames import Frame
from symsml.algebra.readback.reader import LONG_SUM, Reader
from symsml.terms import ONE, TRUE, Blocks, Node, Term

__all__ = ["read_back", "readings"]

# The shortest form may not be the one that the next name shortens most, so this many are carried on.
_KEPT = 3


def read_back(
    algebra: Algebra,
    poly: Poly,
    row: Index | None = None,
    column: Index | None = None,
    written: Node = TRUE,
    names: dict[Index, Term] | None = None,
) -> Term:
    """The scalar `poly`, or the array whose entry at (`row`, `column`) it is; the indices' ranges give the shape.

    `written` is what the author wrote: its definitions are folded back in, and it gives the shapes of unspecified
    functions. `names` stand for any other free indices. Raises `Undecided` if the algebra's budget runs out.
    """
    return _readings(algebra, poly, Frame(row, column, tuple((names or {}).items())), written)[0]


def readings(algebra: Algebra, term: Term, written: Node | None = None, given_moments: bool = False) -> list[Term]:
    """Forms of `term` with its derivatives and moments carried out: the best first, and last the plainest.

    With `given_moments`, all but the last use the moments that the hypotheses state.
    """
    plain, written = algebra.differentiate(term), written or term
    sides = []
    for layout, extent in zip(layouts(plain), term.shape, strict=True):
        places = algebra.lowering.positions(layout, {})
        if extent != ONE and not (isinstance(layout, Stack) or all(not own for _, own in places)):
            index = algebra.index(algebra.sort(algebra.one, algebra.scalar(extent)))
            places = [(Position(algebra.value(index)), (index,))]
        sides.append([(position, own[0] if own else None) for position, own in places])
    cells = [
        [
            _readings(algebra, algebra.lowering.entry(plain, p, q, {}), Frame(i, j), written, given_moments)
            for q, j in sides[1]
        ]
        for p, i in sides[0]
    ]
    if len(cells) == len(cells[0]) == 1:
        return cells[0][0]
    return list(dict.fromkeys(Blocks(tuple(tuple(cell[k] for cell in line) for line in cells)) for k in (0, -1)))


def _readings(algebra: Algebra, poly: Poly, frame: Frame, written: Node, given_moments: bool = False) -> list[Term]:
    reader = Reader(algebra, written)
    found = [reader.whole(poly, frame)]
    if given_moments and (known := with_given_moments(algebra, poly)) != poly:
        poly = known
        found.insert(0, reader.whole(poly, frame))
    best = {poly: found[0]}
    for fold in foldings(algebra, written) if len(poly.terms) <= LONG_SUM else ():
        best |= {folded: reader.whole(folded, frame) for start in best for folded in fold(start)}
        best = dict(sorted(best.items(), key=lambda pair: length(pair[1]))[:_KEPT])
        found[:0] = [form for form in list(best.values())[:1] if length(form) < length(found[0])]
    return found
