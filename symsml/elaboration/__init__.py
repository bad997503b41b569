"""Syntax and a table of symbols to typed terms."""

from symsml.elaboration.reading import read, read_term, read_terms

__all__ = ["read", "read_term", "read_terms"]
