"""Which d is a differential, and what it acts on."""

from collections.abc import Iterator

from symsml.errors import Ambiguous
from symsml.names.choices import Choices, Doubt, brackets
from symsml.names.clauses import Clause
from symsml.names.letters import FUNCTIONS
from symsml.names.references import reference
from symsml.names.spelling import font
from symsml.names.uses import SIZED, bracket_of
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Row,
    Script,
    Syntax,
    cover,
    factors,
    is_name,
    joined,
    names_in,
    row,
    unwrapped,
)

DIFFERENTIAL = "differential"
_FUNCTION_LETTERS = (*FUNCTIONS, r"\ell")
_OR_FACTOR = Doubt(
    "differential-or-factor", "usual", ("d marks a differential", "d is a factor"), r"write \mathrm{d}, or d \cdot"
)
_REACH = brackets("differential-reach", "usual", "d acts on the next factor", "d acts on all the factors after it")


def with_differentials(
    claims: list[Clause], givens: list[Clause], choices: Choices
) -> tuple[list[Clause], list[Clause]]:
    """The clauses with each differential as the command `differential`.

    An upright d is one. An italic d is one if it never stands alone, and stands before two symbols, or both before
    a symbol and before something made of it, as in d(x²) = 2x dx.
    """
    if "d" not in names_in(claims):
        return claims, givens
    marked = [node for claim in claims for part in claim.parts for node, _ in _operands(part)]
    is_upright = any(node.upright for node in marked)
    if not is_upright:
        if not _is_paired(claims, givens):
            return claims, givens
        is_size = any(
            use.reference.plain == "d" for clause in givens for use in clause.survey.uses if use.role == "dimension"
        )
        if is_size and choices.choose(_OR_FACTOR):
            return claims, givens
    marker = _Marker([*claims, *givens], is_upright, choices)
    claims, givens = ([c.rewritten(marker.mark) if "d" in c.names else c for c in each] for each in (claims, givens))
    return claims, givens


def differentials_in(node: Syntax) -> Iterator[Syntax]:
    """What each differential acts on."""
    return (part.arguments[0] for part in node.walk() if isinstance(part, Command) and part.name == DIFFERENTIAL)


def _is_operand(node: Syntax) -> bool:
    """Not so the brackets of a distance d(x, y), a number, or the I of dI."""
    named = reference(node)
    return not (joined(unwrapped(node), ",") or isinstance(node, Numeral) or (named and named.base in SIZED))


def _letter_d(node: Syntax) -> Name | None:
    """The d of d or d²."""
    if isinstance(node, Script) and node.sub is None and node.sup == Numeral("2", span=node.span):
        node = node.base
    return node if isinstance(node, Name) and node.text == "d" else None


def _operands(node: Syntax) -> Iterator[tuple[Name, Syntax]]:
    """Each d that stands before something, with the factors that follow it."""
    for part in node.walk():
        parts = part.factors if isinstance(part, Row) else ()
        for place, factor in enumerate(parts[:-1]):
            if (letter := _letter_d(factor)) and _is_operand(parts[place + 1]):
                yield letter, row(parts[place + 1 :])


def _is_paired(claims: list[Clause], givens: list[Clause]) -> bool:
    stated = [*claims, *[clause for clause in givens if clause.kind == "statement"]]
    rests = [rest for clause in stated for part in clause.parts for _, rest in _operands(part)]
    uses = [use for clause in (*claims, *givens) for use in clause.survey.uses if use.reference.plain == "d"]
    if sum(use.role != "dimension" for use in uses) != len(rests):
        return False
    letters, compounds = set[str](), set[str]()
    for first, *others in map(factors, rests):
        named = reference(first)
        is_call = named is not None and bool(others) and _is_called(named.base, others[0])
        if named and not is_call and not isinstance(named.power, Numeral | Command):
            letters.add(named.base)
        else:
            compounds |= others[0].names if is_call else first.names
    return not compounds.isdisjoint(letters) or len(letters) > 1


def _is_called(name: str, following: Syntax) -> bool:
    return bracket_of(following) is not None and (name in _FUNCTION_LETTERS or font(name) == r"\mathrm")


class _Marker:
    def __init__(self, clauses: list[Clause], is_upright: bool, choices: Choices) -> None:
        self.is_upright, self.choices = is_upright, choices
        self.functions = {named.base for clause in clauses if clause.kind == "map" for named in clause.named}
        self.functions |= {c.defines[0].base for c in clauses if c.defines and c.defines[1] is not None}
        statements = [clause.detail for clause in clauses if isinstance(clause.detail, Infix)]
        self.sides = {id(side) for statement in statements for side in statement.operands}

    def _is_mark(self, node: Syntax) -> bool:
        letter = _letter_d(node)
        return letter is not None and letter.upright == self.is_upright

    def mark(self, node: Syntax) -> Syntax:
        if "d" not in node.names:
            return node
        if isinstance(node, Script) and isinstance(node.base, Name) and node.base.upright:
            raise Ambiguous("only the first and the second differential are supported")
        if not isinstance(node, Row):
            return node.map(self.mark)
        parts: list[Syntax] = []
        for part in reversed(node.factors):
            if self._is_mark(part) and parts and _is_operand(parts[0]):
                count = self._reach(parts, node, is_whole_side=part is node.factors[0] and id(node) in self.sides)
                operand = row(parts[:count])
                for _ in range(2 if isinstance(part, Script) else 1):
                    operand = Command(DIFFERENTIAL, (operand,), span=cover(part, operand))
                parts[:count] = [operand]
            else:
                parts.insert(0, self.mark(part))
        return row(parts)

    def _reach(self, parts: list[Syntax], whole: Row, is_whole_side: bool) -> int:
        """How many of the factors after a d it acts on."""
        named = reference(parts[0])
        if named and isinstance(named.power, Numeral):
            raise Ambiguous("a power after d may be inside or outside it: write d(x^2) or (dx)^2")
        is_call = named and parts[1:] and (_is_called(named.base, parts[1]) or named.base in self.functions)
        count = 2 if is_call else 1
        may_go_on = is_whole_side and parts[count:] and not isinstance(parts[0], Bracket) and not is_name(parts[0], "d")
        return len(parts) if may_go_on and self.choices.choose(_REACH, whole) else count
