"""Markdown in its common dialects (GitHub, MyST, kramdown, MkDocs, MDX, Quarto, R Markdown), and notebooks."""

from symsml.formats.markdown.notebooks import read_notebook
from symsml.formats.markdown.reading import read_markdown
from symsml.formats.markdown.sites import Site

__all__ = ["Site", "read_markdown", "read_notebook"]
