"""Steps that hold up to an unnamed constant, as in `= -x^2 + \\text{const}`."""

from symsml.checking import Result, check_latex
from symsml.deriving.steps import Line
from symsml.syntax.parser import parse
from symsml.syntax.tree import Infix, is_name
from symsml.syntax.vocabulary import UNNAMED_CONSTANTS

CONSTANT = r"\text{const}"


def checked(line: Line, given: tuple[str, ...], search: bool = True) -> Result:
    """The line's verdict. A constant is whatever does not depend on what the givens call the variable."""
    sides = [_without_constant(side) for side in (line.left, line.right)] if line.sign == "=" else []
    if not sides or sides == [line.left, line.right]:
        return check_latex(line.claim, given, search)
    left, right = sides
    exact = check_latex(f"{left} = {right}", given, search=False)
    return exact or check_latex(rf"\exp\left({left}\right) \propto \exp\left({right}\right)", given, search)


def _without_constant(side: str) -> str:
    """Only a constant that is the last term of the whole side is left out."""
    node = parse(side)
    if isinstance(node, Infix) and node.signs[-1].text in ("+", "-") and is_name(node.operands[-1], *UNNAMED_CONSTANTS):
        return side[: node.signs[-1].span.start].strip()
    return side
