"""To and from SymPy. SymPy input is written out as LaTeX, so that one reader serves both."""

from symsml.symbolic import mending  # noqa: F401
from symsml.symbolic.classes import Gradient, IndexedMatrix, MatrixSum, Optimum, RandomIndexed, Relation, Vec
from symsml.symbolic.exporting import to_sympy
from symsml.symbolic.transcribing import Transcript, transcribe

__all__ = [
    "Gradient",
    "IndexedMatrix",
    "MatrixSum",
    "Optimum",
    "RandomIndexed",
    "Relation",
    "Transcript",
    "Vec",
    "to_sympy",
    "transcribe",
]
