"""Making and rewriting trees. A made node has no `source`, and gets the brackets that its place needs."""

from collections.abc import Iterable, Mapping
from operator import is_

from symsml.errors import Span
from symsml.syntax import vocabulary as known
from symsml.syntax.tree import Bracket, Command, Infix, Name, Numeral, Operator, Row, Script, Sign, Syntax, factors

NOWHERE = Span(0, 0)
# Binding strengths above those of the infix signs.
ROW, FACTOR = known.PRODUCT + 1, known.PRODUCT + 2
_PREFIX_LEVELS = {"-": known.SUM, "+": known.SUM, "not": known.AND, "is": known.RELATION, "forall": known.QUALIFIER}


def name(text: str, span: Span = NOWHERE) -> Name:
    return Name(text, span=span)


def numeral(value: int | str, span: Span = NOWHERE) -> Syntax:
    """The digits of a number, under a minus sign if it is negative."""
    text = str(value)
    return Command("-", (numeral(text[1:], span),), span=span) if text[0] == "-" else Numeral(text, span=span)


def bracketed(node: Syntax, opening: str = "(", closing: str = ")") -> Bracket:
    return Bracket(opening, node, closing, span=node.span)


def negated(node: Syntax, span: Span = NOWHERE) -> Syntax:
    return Command("-", (binding(node, known.PRODUCT),), span=span)


def fraction(top: Syntax, bottom: Syntax, span: Span = NOWHERE) -> Syntax:
    return Command("frac", (top, bottom), span=span)


def power(base: Syntax, exponent: Syntax, span: Span = NOWHERE) -> Syntax:
    """`base` with a superscript, which stands over its subscript if it has one."""
    if isinstance(base, Script) and base.sup is None:
        return Script(base.base, base.sub, exponent, span=span)
    return Script(base if takes_scripts(base) else bracketed(base), None, exponent, span=span)


def applied(function: str, argument: Syntax, span: Span = NOWHERE) -> Syntax:
    """An operator such as `log` or `E` on an argument in brackets."""
    is_round = isinstance(argument, Bracket) and argument.opening == "("
    return Operator(function, None, None, argument if is_round else bracketed(argument), span=span)


def listed(sign: str, operands: Iterable[Syntax], span: Span = NOWHERE) -> Syntax:
    """The operands joined by one sign, or the only one."""
    first, *rest = operands
    return Infix((first, *rest), tuple(Sign(sign, span=span) for _ in rest), span=span) if rest else first


def product(*parts: Syntax, span: Span = NOWHERE) -> Syntax:
    """The parts side by side, with a dot before a number, where that would read as more digits or a mixed number."""
    if len(parts) < 2:
        return parts[0] if parts else numeral(1, span)
    runs: list[list[Syntax]] = [[]]
    for place, part in enumerate(parts, 1):
        is_open = place < len(parts) and reach(part) == known.PRODUCT
        pieces = factors(bracketed(part) if is_open else binding(part, ROW))
        if runs[-1] and _starts_with_number(pieces[0]):
            runs.append([])
        runs[-1] += pieces
    return listed(r"\cdot", [Row(tuple(run), span=span) if run[1:] else run[0] for run in runs], span)


def signed_sum(terms: Iterable[tuple[str, Syntax]], span: Span = NOWHERE) -> Syntax:
    """The sum of terms that each come with "+" or "-". With no terms it is 0."""
    pairs = list(terms)
    if not pairs:
        return numeral(0, span)
    (sign, first), *rest = pairs
    if not rest:
        return negated(first, span) if sign == "-" else first
    if sign == "-":
        first = negated(first, span)
    elif isinstance(first, Infix):
        first = binding(first, known.PRODUCT)
    operands = (first, *[binding(term, known.PRODUCT) for _, term in rest])
    return Infix(operands, tuple(Sign(sign, span=span) for sign, _ in rest), span=span)


def replaced(root: Syntax, changes: Mapping[int, Syntax]) -> Syntax:
    """The tree with a new node for each node whose `id` is a key. Parts with no change in them are the same objects."""
    if id(root) in changes:
        return changes[id(root)]
    if not root.children:
        return root
    parts = [replaced(child, changes) for child in root.children]
    if all(map(is_, parts, root.children)):
        return root
    children = dict(zip(map(id, root.children), parts, strict=True))
    rebuilt = root.map(lambda child: children[id(child)])
    rebuilt.written = root if root.source else root.written  # type: ignore[misc]
    return rebuilt


def level(node: Syntax) -> int:
    """How tightly the node holds together, on the scale of the infix signs."""
    if isinstance(node, Infix):
        return known.LEVELS[node.signs[0].text]
    if isinstance(node, Command):
        return _PREFIX_LEVELS.get(node.name, FACTOR)
    return ROW if isinstance(node, Row) else FACTOR


def binding(node: Syntax, least: int) -> Syntax:
    """The node, in brackets if it binds less tightly than `least`."""
    return node if level(node) >= least else bracketed(node)


def takes_all_factors(node: Operator) -> bool:
    """Whether the operator acts on the whole product after it, as a sum does."""
    if node.name == "partial":
        return not (node.variables and isinstance(node.body, Bracket) and node.body.opening == "{")
    if node.name == "nabla" or node.name in known.OPTIMA:
        return node.sub is not None
    return node.name in known.FOLDS or node.name == "lim"


def reach(node: Syntax) -> int:
    """What an operator at the node's end would take in if more were written: a `PRODUCT`, a `ROW`, or no `FACTOR`."""
    if isinstance(node, Operator):
        if takes_all_factors(node):
            return known.PRODUCT
        is_closed = isinstance(node.body, Bracket) and node.body.opening in known.GROUPING
        return FACTOR if is_closed or node.variables else min(ROW, reach(node.body))
    if isinstance(node, Row | Infix):
        return reach(node.factors[-1] if isinstance(node, Row) else node.operands[-1])
    return reach(node.arguments[-1]) if isinstance(node, Command) and node.name in ("-", "+") else FACTOR


def takes_scripts(node: Syntax) -> bool:
    """Whether a script written after the node belongs to all of it."""
    if isinstance(node, Operator):
        return node.name != "int" and (reach(node) == FACTOR or (node.name == "nabla" and node.sub is None))
    is_place = isinstance(node, Command) and node.name == "at"
    return level(node) == FACTOR and not isinstance(node, Script) and not is_place


def _starts_with_number(node: Syntax) -> bool:
    if isinstance(node, Command) and node.name in ("frac", "!"):
        return all(map(_starts_with_number, node.arguments))
    return _starts_with_number(node.base) if isinstance(node, Script) else isinstance(node, Numeral)
