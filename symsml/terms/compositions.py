"""Products of square matrices over an index."""

from symsml.errors import ShapeError
from symsml.terms.base import Node, Shape, Term
from symsml.terms.densities.nodes import Shown
from symsml.terms.operators import Binder
from symsml.terms.scalars import Symbol, describe


class Composition(Binder, Shown, Term):
    """The factors stand from left to right as the index rises, or the other way if `is_reversed`. None make I."""

    BINDS = ("index",)
    index: Symbol
    lower: Term
    upper: Term
    body: Term
    is_reversed: bool = False

    def _shape(self) -> Shape:
        if not self.body.shape.is_square:
            raise ShapeError(f"a product over an index needs square matrices, not {describe(self.body.shape)}")
        return self.body.shape

    def form(self) -> tuple[str, tuple[Node, ...]]:
        sign = r"\overleftarrow{\prod}" if self.is_reversed else r"\prod"
        return rf"\left({sign}_{{# = #}}^{{#}} (#)\right)", (self.index, self.lower, self.upper, self.body)
