"""Words with formulas among them, as in `f is L-smooth and μ-strongly convex` or `A has rank r`."""

from symsml.errors import ReadError
from symsml.syntax import vocabulary as known
from symsml.syntax.grammar.integrals import Integrals
from symsml.syntax.token_list import Token
from symsml.syntax.tree import Syntax

SLOT = "#"
# The words after which a formula belongs to the description.
_OPEN_ENDS = (
    *("constant", "parameter", "modulus", "below by", "minimizes", "minimises", "zer of", "ser of", "minimum of"),
    *("subgradient of", "# over", "# on", "# at", "onto", "rank", "at most", "eigenvalues", "singular values"),
    *("eigenvalue of", "eigenvalues of", "singular values of", "eigenvector of", "with eigenvalue", "subset of"),
    *("vector in", "vectors in", "matrix in", "matrices in", "variable in", "variables in", "point in", "points in"),
    *("set in", "values in", "is in", "are in", "lies in", "lie in", "supported on"),
    *("has shape", "has rate", "has scale", "with rate", "with scale"),
)


def _follows_value(token: Token) -> bool:
    return token.kind == "words" and (token.text.startswith("-") or token.text.endswith(("matrix", "matrices")))


class Descriptions(Integrals):
    def description(self, text: str) -> tuple[str, list[Syntax]]:
        """The words that begin with `text`, with a slot for each formula among them; and those formulas."""
        values: list[Syntax] = []
        while True:
            is_joined = self.sign in ("and", ",")
            if self.token.kind == "words" and (values or self.token.text.startswith("-")):
                words = self.take().text
                text += words if words.startswith("-") else f" {words}"
            elif is_joined and self.ahead().kind == "words" and (values or self.ahead().text.endswith(_OPEN_ENDS)):
                text += " with" if self.take().text == "and" else ","
                text += f" {self.take().text}"
            elif self.starts_factor() and (text.endswith(_OPEN_ENDS) or text == "on"):
                values.append(self.expression(known.LIST if text.endswith("values") else known.RELATION + 1))
                text += f" {SLOT}"
            elif (value := self._hyphenated(is_joined)) is not None:
                values.append(value)
                text += f" and {SLOT}" if is_joined else f" {SLOT}"
            else:
                return text, values

    def _hyphenated(self, is_joined: bool) -> Syntax | None:
        """The L of `L-smooth` or the sizes in `m × n matrix`, if that comes next."""
        if not any(map(_follows_value, self.tokens[self.place :])):
            return None
        state = self.state()
        if is_joined:
            self.take()
        try:
            value = self.expression(known.PRODUCT) if self.starts_factor() else None
        except ReadError:
            value = None
        if value is not None and _follows_value(self.token):
            return value
        self.restore(state)
        return None
