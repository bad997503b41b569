"""LaTeX to terms in two passes: `parse` gives untyped syntax, and `read` settles what it means."""

from symsml.notation.parser import parse
from symsml.notation.reading import read, read_term, read_terms
from symsml.notation.syntax import Syntax

__all__ = ["Syntax", "parse", "read", "read_term", "read_terms"]
