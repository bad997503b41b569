"""LaTeX documents, with the files that they include."""

from symsml.formats.latex.project import LatexProject

__all__ = ["LatexProject"]
