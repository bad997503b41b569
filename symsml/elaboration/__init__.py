"""Syntax and a table of symbols to typed terms."""

from symsml.elaboration.reading import read_term, read_terms
from symsml.elaboration.routes import read

__all__ = ["read", "read_term", "read_terms"]
