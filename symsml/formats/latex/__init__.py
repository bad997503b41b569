"""LaTeX documents, with the files that they include."""

from symsml.formats.latex.scanner import LatexProject

__all__ = ["LatexProject"]
