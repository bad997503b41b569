"""The index normal form. `Algebra` lowers terms to it; docs/architecture.md describes it."""

from symsml.algebra.context import Algebra
from symsml.algebra.poly import Atom, Poly

__all__ = ["Algebra", "Atom", "Poly"]
