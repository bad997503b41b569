"""LaTeX to terms in two passes: `parse` gives untyped syntax, and `read` settles what it means."""

from symsml.notation.parser import parse
from symsml.notation.syntax import Syntax

__all__ = ["Syntax", "parse"]
