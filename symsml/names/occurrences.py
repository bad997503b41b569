"""Which symbols a tree mentions, and which it binds. These questions need no declarations."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from symsml.names.letters import IDENTITIES, ONES
from symsml.names.references import bare, reference
from symsml.names.spelling import letter
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Operator,
    Row,
    Script,
    Syntax,
    factors,
    is_name,
    items,
    joined,
    unwrapped,
)
from symsml.syntax.vocabulary import FOLDS, MARKS, MOMENTS, OPTIMA, TRANSPOSES, UNNAMED_CONSTANTS
from symsml.terms.base import interned

DERIVATIVES = ("partial", "nabla")
BINDERS = FOLDS | OPTIMA | {"int", "lim"}
ZEROS = frozenset({"0", r"\mathbf{0}"})
# Names that stand for the same thing in every document, unless it says otherwise.
STANDARD = frozenset({*IDENTITIES, *ONES, "e", r"\pi", r"\Gamma", r"\mathbf{0}", r"\mathcal{N}"})
_MARKS = frozenset({*MARKS.values(), *"*+-:", r"\odot", r"\perp", *UNNAMED_CONSTANTS})


def head(node: Syntax) -> Name | None:
    """The name that this node is, with any scripts."""
    while isinstance(node, Script):
        node = node.base
    return node if isinstance(node, Name) else None


def is_symbol(node: Syntax) -> bool:
    """Whether the node is a letter or a word with any scripts, and no mark such as ⊤ or ∞."""
    name = head(node)
    return name is not None and name.text not in _MARKS and reference(node) is not None


def is_transpose(node: Syntax | None) -> bool:
    """Whether this superscript ends in a transpose, as `T`, `-T` and `(i)T` do."""
    if isinstance(node, Command) and node.name == "-":
        node = node.arguments[0]
    return node is not None and is_name(factors(node)[-1], *TRANSPOSES)


def is_zero(node: Syntax) -> bool:
    return getattr(node, "text", "") in ZEROS


def operators(node: Syntax, *names: str) -> Iterator[Operator]:
    """The operators with these names, outermost first."""
    return iter([each for each in _operators(node) if each.name in names] if node.has_operator else ())


@remembered
def _operators(node: Syntax) -> tuple[Operator, ...]:
    return tuple([each for each in node.walk() if type(each) is Operator])


def has_operator(node: Syntax, *names: str) -> bool:
    return node.has_operator and next(operators(node, *names), None) is not None


def has_moment(node: Syntax) -> bool:
    return has_operator(node, *MOMENTS)


def signed_terms(node: Syntax) -> list[tuple[str, Syntax]]:
    """The terms of a sum, each with its sign. Anything else is its own only term."""
    if isinstance(node, Infix) and all(sign.text in "+-" for sign in node.signs):
        signs = [sign.text for sign in node.signs]
        return [*signed_terms(node.operands[0]), *zip(signs, node.operands[1:], strict=True)]
    if isinstance(node, Command) and node.name in ("+", "-"):
        return [(node.name, node.arguments[0])]
    return [("+", node)]


def is_open_ended(term: Syntax) -> bool:
    """Whether it starts or ends with dots, so that it has no value apart from its neighbours."""
    parts = factors(term)
    return is_name(parts[0], r"\dots") or is_name(parts[-1], r"\dots")


def arguments(content: Syntax) -> tuple[Syntax, ...]:
    """The arguments in `x, y | z; w`."""
    return tuple(part for group in items(content, r"\mid", ";", r"\|") for part in items(group))


def arguments_of(bracket: Syntax) -> tuple[Syntax, ...]:
    return arguments(bracket.children[0])


def has_plain_arguments(bracket: Bracket) -> bool:
    """Whether the bracket holds a list or one symbol, which nobody would bracket as a factor."""
    content = bracket.content
    is_one = is_symbol(content) and bare(content) is not None
    return is_one or joined(content, ",", ";", r"\mid", "=", r"\|")


def applications(node: Syntax) -> Iterator[tuple[Syntax, Bracket]]:
    """Each symbol among the node's factors that a round or square bracket follows. It may be a call or a product."""
    return iter(_applications(node) if type(node) is Row else ())


@remembered
def _applications(node: Syntax) -> tuple[tuple[Syntax, Bracket], ...]:
    found = []
    for first, second in pairwise(node.children):
        while isinstance(second, Script):
            second = second.base
        if isinstance(second, Bracket) and second.opening in ("(", "[") and is_symbol(first):
            found.append((first, second))
    return tuple(found)


def has_call(tree: Syntax) -> bool:
    """Whether a bracket follows a symbol anywhere in the tree."""
    return any(any(applications(node)) for node in tree.walk())


def variables_of(operator: Operator) -> tuple[Syntax, ...]:
    """The symbols that a derivative varies, or that a sum, an integral, a limit or an optimum binds."""
    if operator.variables:
        return tuple(part for variable in operator.variables for part in _leading_symbols(variable))
    if operator.sub is None or (operator.name not in BINDERS and operator.name not in DERIVATIVES):
        return ()
    if operator.name == "int" and operator.sup is not None:
        return ()
    return tuple(_leading_symbols(items(operator.sub, ":", r"\mid", ";")[0]))


def _leading_symbols(node: Syntax) -> Iterator[Syntax]:
    """The symbols that `i = 1`, `i, j`, `x \\in S` or `1 \\le i < j \\le n` introduces."""
    node = unwrapped(node)
    if is_symbol(node):
        yield node
    elif isinstance(node, Infix) and not joined(node, ","):
        for operand in node.operands[1:-1] or node.operands[:1]:
            yield from _leading_symbols(operand)
    elif isinstance(node, Infix | Row | Script):
        for part in (node.base,) if isinstance(node, Script) else node.children:
            yield from _leading_symbols(part)


def letters_of(symbols: tuple[Syntax, ...]) -> frozenset[str]:
    return interned(frozenset([name.text for name in map(head, symbols) if name]))


@remembered
def bound_in(node: Syntax) -> frozenset[str]:
    """The names that some operator in the tree binds."""
    return letters_of(tuple(variable for binder in operators(node, *BINDERS) for variable in variables_of(binder)))


def varied_in(node: Syntax) -> tuple[Syntax, ...]:
    """The symbols by which the tree differentiates."""
    return tuple(dict.fromkeys(each for found in operators(node, *DERIVATIVES) for each in variables_of(found)))


def symbols_in(node: Syntax) -> Iterator[Syntax]:
    """Each free symbol with its scripts, functions and exponents included, but not the indices and labels."""
    return iter(_symbols(node))


@remembered
def _symbols(node: Syntax) -> tuple[Syntax, ...]:
    if isinstance(node, Infix):  # A fact is a new tree at each check, but its sides are not.
        return tuple(symbol for operand in node.operands for symbol in _symbols(operand))
    return tuple(_free_symbols(node, frozenset()))


def _free_symbols(node: Syntax, bound: frozenset[str]) -> Iterator[Syntax]:
    if is_symbol(node):
        named = reference(node)
        assert named is not None
        if named.base not in bound:
            yield node
        if named.power is not None and not is_transpose(named.power):
            yield from _free_symbols(named.power, bound)
    elif isinstance(node, Script):
        yield from _free_symbols(node.base, bound)
        if node.sup is not None and not is_transpose(node.sup):
            yield from _free_symbols(node.sup, bound)
    else:
        if isinstance(node, Operator) and node.name in BINDERS:
            bound |= letters_of(tuple(each for each in variables_of(node) if isinstance(each, Name)))
        for child in node.children:
            yield from _free_symbols(child, bound)


@remembered
def free_letters(node: Syntax) -> frozenset[str]:
    """The names of the free symbols, without their scripts and without the standard constants."""
    if isinstance(node, Infix):
        return interned(frozenset().union(*map(free_letters, node.operands)))
    return interned(letters_of(tuple(symbols_in(node))) - STANDARD)


def is_one_letter(name: str) -> bool:
    """Whether the name is a letter, in any font and with any accents, and no word."""
    plain = letter(name)
    return len(plain) == 1 or (plain[0] == "\\" and plain[1:].isalpha())


def reach(names: Iterable[str], needs: Mapping[str, set[str]]) -> set[str]:
    """All that the names depend on, directly or not."""
    reached: set[str] = set()
    pending = list(names)
    while pending:
        new = needs.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached
