r"""Notation that some fields read otherwise: \log to the base 2, [x] as a floor, and a density's formula."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from symsml.elaboration.context import Context
from symsml.names.choices import Choices, Doubt
from symsml.names.letters import DENSITIES
from symsml.names.occurrences import signed_terms
from symsml.names.references import bare
from symsml.names.table import Definition
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    is_name,
    is_plain_log,
    joined,
    unwrapped,
)
from symsml.syntax.vocabulary import FOLDS, LEVELS, RELATION
from symsml.terms import Apply, Symbol, Term
from symsml.terms.build import add, number

_BASES = (2, 10)
_BASE = Doubt(
    "logarithm-base",
    "usual",
    (r"\log is the natural logarithm", *(f"the base of the logarithm is {base}" for base in _BASES)),
    r"write \ln, \log_2 or \log_{10}",
)
_ROUNDS = Doubt(
    "bracket-as-rounding",
    "open",
    ("square brackets only group", "square brackets round down", "square brackets round to the nearest integer"),
    r"write \lfloor x \rfloor to round down, or round brackets to group",
)
_SUPPORT = Doubt(
    "unstated-support",
    "usual",
    ("a formula holds for every argument", "a formula holds only on the support of a law"),
    "state the range of the argument",
)


def _sides(context: Context) -> list[Syntax]:
    """What stands beside a relation in a claim, other than in the limits of a sum."""
    nodes = context.scope.claim_nodes
    limits = {id(node.sub) for node in nodes if isinstance(node, Operator) and node.name in FOLDS}
    chains = (node for node in nodes if isinstance(node, Infix) and id(node) not in limits)
    return [side for chain in chains if LEVELS[chain.signs[0].text] == RELATION for side in chain.operands]


def unwritten_base(context: Context) -> Term | None:
    """The base of the logarithms that show none, or None if they are natural."""
    scope = context.scope
    base = chosen_base(context.choices) if may_have_base(scope.nodes, _sides(context)) else None
    return number(base) if base else None


def chosen_base(choices: Choices) -> int | None:
    option = choices.choose(_BASE)
    return _BASES[option - 1] if option else None


def may_have_base(nodes: Sequence[Syntax], sides: Sequence[Syntax]) -> bool:
    r"""Whether something points to another base, or numbers would show the base and nothing points to e.

    A \ln beside a \log points to another, as a power of 2 does. Calculus, π and a power of e point to e.
    """
    logs = [node for node in nodes if isinstance(node, Operator) and node.name == "log"]
    powers = [node.base.text for node in nodes if isinstance(node, Script) and isinstance(node.base, Numeral)]
    if not all(map(is_plain_log, logs)) or any(str(base) in powers for base in _BASES):
        return True
    functions = {node.name for node in nodes if isinstance(node, Operator)}
    if any(is_name(node, "e", r"\pi") for node in nodes) or functions & {"exp", "partial", "nabla"}:
        return False
    values = [side for side in sides if not side.names]
    return any(map(_has_number, values)) or any(_has_number(log.body, "1") for log in logs)


def _has_number(node: Syntax, *apart_from: str) -> bool:
    """Whether it has a number other than 0, outside its scripts."""
    if isinstance(node, Numeral):
        return node.text not in ("0", *apart_from)
    return any(_has_number(part, *apart_from) for part in ((node.base,) if isinstance(node, Script) else node.children))


def in_square_brackets(context: Context, value: Term) -> Term:
    """The value of `[value]`. Square brackets may round if the claim has a pair that groups nothing, as in [2.7]."""
    if not value.shape.is_scalar:
        return value
    terms = [term for side in _sides(context) for _, term in signed_terms(side)]
    idle = [term.content for term in terms if isinstance(term, Bracket) and term.opening + term.closing == "[]"]
    if any(isinstance(each, Name) or (isinstance(each, Numeral) and "." in each.text) for each in idle):
        option = context.choices.choose(_ROUNDS)
    elif any(joined(each, "/") or getattr(each, "name", "") in ("frac", "sqrt", "-") for each in idle):
        option = context.choices.choose(_ROUNDS._replace(kind="usual"))
    else:
        return value
    return Apply("floor", value if option == 1 else add(value, number(Fraction(1, 2)))) if option else value


def check_support(context: Context, definition: Definition, values: tuple[Term, ...]) -> None:
    """A p(x) such as θ^x (1 - θ)^(1 - x) is no density on the whole line, so a bound may be meant for its support."""
    if definition.head.base not in DENSITIES or not definition.parameters:
        return
    value, variable = values[0], definition.parameters[0].plain
    if not isinstance(value, Symbol) or value.name in context.scope.mentioned:
        return
    is_bound = any(joined(node, "<", ">", r"\le", r"\ge") for node in context.scope.claim_nodes)
    if is_bound and any(_is_linear(each, variable) for each in _exponents(definition.body)):
        context.choices.unless(_SUPPORT)


def _exponents(node: Syntax) -> Iterator[Syntax]:
    """Those of the factors of a product, or of its numerator."""
    match unwrapped(node):
        case Row(parts) | Infix(parts) as product if not joined(product, "+", "-"):
            yield from (exponent for part in parts for exponent in _exponents(part))
        case Command("frac", (top, _)):
            yield from _exponents(top)
        case Script(sup=Syntax() as exponent) | Operator("exp", body=exponent):
            yield exponent


def _is_linear(node: Syntax, variable: str) -> bool:
    """Whether the variable occurs in it under no power, bars or function."""
    if named := bare(node):
        return named.plain == variable
    is_closed = isinstance(node, Script | Operator) or (isinstance(node, Bracket) and "|" in node.opening)
    return not is_closed and any(_is_linear(child, variable) for child in node.children)
