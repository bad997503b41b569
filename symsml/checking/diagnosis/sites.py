"""The places in a claim's tree where a slip may be, and what an edit is."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeGuard

from symsml.checking.mistakes import Mistake
from symsml.syntax import building as build
from symsml.syntax import vocabulary as known
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Sign,
    Syntax,
    Table,
    Words,
    is_name,
    joined,
)
from symsml.syntax.vocabulary import CALCULUS, TRANSPOSES

_MARKS = (r"\top", "*", r"\dots", r"\infty", r"\partial", "e")


class Edit(NamedTuple):
    """`node` rewritten as `replacement`. `named` fills the gaps in the words of the mistake."""

    mistake: Mistake
    node: Syntax
    replacement: Syntax
    named: tuple[Syntax | str, ...] = ()


def is_sum(node: Syntax | None) -> TypeGuard[Infix]:
    return joined(node, "+", "-")


def is_command(node: Syntax | None, *names: str) -> TypeGuard[Command]:
    return isinstance(node, Command) and node.name in names


def is_negation(node: Syntax | None) -> TypeGuard[Command]:
    return is_command(node, "-")


def is_function(node: Syntax | None) -> TypeGuard[Operator]:
    """Whether it is an operator with one argument, such as log or E, and not one that reaches over a product."""
    return isinstance(node, Operator) and not node.variables and not build.takes_all_factors(node)


def summands(node: Syntax) -> list[tuple[str, Syntax]]:
    """The terms with their signs. What is no sum is its own term."""
    first, *rest = node.operands if is_sum(node) else (node,)
    signs = [sign.text for sign in node.signs] if is_sum(node) else []
    return [("-", first.arguments[0]) if is_negation(first) else ("+", first), *zip(signs, rest, strict=True)]


def without_exponent(node: Syntax) -> Syntax:
    if not isinstance(node, Script) or node.sup is None:
        return node
    return node.base if node.sub is None else Script(node.base, node.sub, None, span=node.span)


def within(node: Syntax, part: Syntax, new: Syntax) -> Syntax:
    return build.replaced(node, {id(part): new})


def scaled(node: Syntax, factor: Syntax) -> Syntax:
    """The factor before the node, but after the minus sign of either."""
    if is_negation(factor):
        rest = scaled(node, factor.arguments[0])
        return rest.arguments[0] if is_negation(rest) else build.negated(rest)
    if is_negation(node):
        return build.negated(scaled(node.arguments[0], factor))
    return node if isinstance(factor, Numeral) and factor.text == "1" else build.product(factor, node)


class Sites:
    """A claim's nodes by their roles. Nodes are told apart by identity, since the sides may come from two texts.

    `context` holds formulas in scope, whose symbols the author may have meant.
    """

    def __init__(self, root: Syntax, context: Sequence[Syntax] = ()) -> None:
        self.root, self.context = root, context
        self.statement = root.children[0] if joined(root, "for") else root
        self.sides = self.statement.operands if isinstance(self.statement, Infix) else (self.statement,)
        self._parents = {id(child): node for node in root.walk() for child in node.children}
        self.nodes = [node for side in self.sides for node in side.walk() if not isinstance(node, Sign | Words)]
        self._sides = {id(node): place for place, side in enumerate(self.sides) for node in side.walk()}
        self._indices = {id(part) for node in self.nodes for index in _indices_of(node) for part in index.walk()}

    def parent(self, node: Syntax) -> Syntax | None:
        return self._parents.get(id(node))

    def ancestors(self, node: Syntax) -> Iterator[Syntax]:
        parent = self.parent(node)
        while parent is not None:
            yield parent
            parent = self.parent(parent)

    def side(self, node: Syntax) -> int | None:
        """0 for a node of the left side and 1 for one of the right, if there are two."""
        return self._sides.get(id(node)) if len(self.sides) == 2 else None

    def is_side(self, node: Syntax) -> bool:
        return any(node is side for side in self.sides)

    def is_index(self, node: Syntax) -> bool:
        """Whether it stands in a subscript, a limit or the variable of a derivative."""
        return id(node) in self._indices

    def is_exponent(self, node: Syntax) -> bool:
        parent = self.parent(node)
        return isinstance(parent, Script) and node is parent.sup and not is_name(node, *TRANSPOSES, "*")

    def is_operand(self, node: Syntax) -> bool:
        """Whether it can take an exponent or stand as a factor: a symbol with its scripts, a bracket, a function."""
        parent = self.parent(node)
        if self.is_index(node) or (isinstance(parent, Script) and not self.is_exponent(node)):
            return False
        if isinstance(node, Bracket):
            return not (isinstance(parent, Operator) and node.opening in known.GROUPING)
        return (isinstance(node, Name | Script) and not is_name(node, *_MARKS)) or is_function(node)

    def is_term(self, node: Syntax) -> bool:
        """Whether it is a summand at any depth, or stands where a sum could."""
        parent = self.parent(node)
        if self.is_index(node) or (build.level(node) < known.PRODUCT and not is_negation(node)):
            return False
        if isinstance(parent, Operator):
            return not (isinstance(node, Bracket) and node.opening in known.GROUPING)
        return self.is_side(node) or is_sum(parent) or isinstance(parent, Bracket) or self.is_cell(node)

    def is_cell(self, node: Syntax) -> bool:
        return isinstance(self.parent(node), Table)

    def is_pointwise(self, node: Syntax) -> bool:
        """Whether only its value at an instance counts, and not its values nearby, as under a derivative."""
        return not any(isinstance(each, Operator) and each.name in CALCULUS for each in self.ancestors(node))

    def multipliers(self, node: Syntax) -> Iterator[Syntax]:
        """The symbols that stand as factors beside the node, or beside a part that holds it."""
        for part, whole in pairwise((node, *self.ancestors(node))):
            if isinstance(whole, Row) and not self.is_index(whole) and self.is_pointwise(whole):
                for factor in whole.factors:
                    symbol = symbol_in(factor)
                    if symbol and factor is not part and (symbol is factor or _keeps_zero(factor.children[-1])):
                        yield symbol

    def is_copied(self, node: Syntax) -> bool:
        """Whether it lies in a part that the other side has too, which is seldom the place of a slip."""
        around = next((each for each in self.ancestors(node) if not self._is_part_of_a_symbol(each)), None)
        whole = node if len(node.children) > 1 and not self._is_part_of_a_symbol(node) else None
        return id(around) in self._shared or (id(whole) in self._shared and is_sum(around) and self._cancels(node))

    def _is_part_of_a_symbol(self, node: Syntax) -> bool:
        return isinstance(node, Script) or self.is_index(node)

    def _cancels(self, node: Syntax) -> bool:
        left, right = ([pair for pair in summands(side) if pair[1] == node] for side in self.sides)
        return left == right != []

    @cached_property
    def _shared(self) -> set[int]:
        if len(self.sides) != 2:
            return set()
        common = set(self.sides[0].walk()) & set(self.sides[1].walk())
        return {id(node) for node in self.nodes if node in common}

    @cached_property
    def symbols(self) -> list[Syntax]:
        """The symbols of the claim, with their subscripts but not their exponents."""
        return _distinct(symbol for node in self.nodes if self.is_operand(node) and (symbol := symbol_in(node)))

    @cached_property
    def other_symbols(self) -> list[Syntax]:
        """The symbols that only the context has."""
        found = (symbol for formula in self.context for symbol in Sites(formula).symbols)
        return [each for each in _distinct(found) if each not in self.symbols and not _is_a_set(each)]

    @cached_property
    def upper_limits(self) -> list[Syntax]:
        folds = (node for node in self.nodes if isinstance(node, Operator) and node.name in known.FOLDS)
        return _distinct(fold.sup for fold in folds if fold.sup is not None)

    @cached_property
    def subscripts(self) -> list[Syntax]:
        """The letters and numbers that stand as an index of a symbol."""
        return _distinct(leaf for node in self.nodes if isinstance(node, Script) for leaf in index_leaves(node))

    def placed(self, edit: Edit) -> Edit:
        """The same edit, with the brackets or the flattening that the place of its node needs."""
        node, new, parent = edit.node, edit.replacement, self.parent(edit.node)
        if isinstance(parent, Row) and build.level(new) < build.FACTOR:
            whole = build.product(*[new if factor is node else factor for factor in parent.factors])
            return self.placed(edit._replace(node=parent, replacement=whole))
        if is_sum(parent) and is_sum(new):
            parts = [
                summands(new) if term is node and sign == "+" else [(sign, term)] for sign, term in summands(parent)
            ]
            if any(len(part) > 1 for part in parts):
                return edit._replace(node=parent, replacement=build.signed_sum(pair for part in parts for pair in part))
        if is_function(parent) and node is parent.body:
            return edit._replace(replacement=build.binding(new, build.FACTOR))
        return edit


def symbol_in(node: Syntax) -> Syntax | None:
    """The symbol that an operand is or is a power of. A superscript in brackets is an index, and stays."""
    base = node.base if isinstance(node, Script) else node
    if not isinstance(base, Name) or base.text in _MARKS:
        return None
    is_label = isinstance(node, Script) and (has_upper_index(node) or is_name(node.sup, "*"))
    return node if is_label else without_exponent(node)


def has_upper_index(node: Script) -> bool:
    is_round = isinstance(node.sup, Bracket) and node.sup.opening in "(["
    return is_round and isinstance(node.base, Name) and node.base.text != "e"


def index_leaves(node: Script) -> list[Syntax]:
    scripts = [script for script in (node.sub, node.sup if has_upper_index(node) else None) if script is not None]
    return [part for script in scripts for part in script.walk() if isinstance(part, Name | Numeral)]


def _indices_of(node: Syntax) -> list[Syntax]:
    if isinstance(node, Operator):
        return [part for part in node.children if part is not node.body]
    if isinstance(node, Script):
        return [part for part in (node.sub, node.sup if has_upper_index(node) else None) if part is not None]
    return []


def _keeps_zero(exponent: Syntax) -> bool:
    return is_name(exponent, r"\top") or (isinstance(exponent, Numeral) and exponent.text != "0")


def _is_a_set(symbol: Syntax) -> bool:
    return is_name(symbol, r"\mathbb{R}", r"\mathbb{N}", r"\mathbb{Z}")


def _distinct(nodes: Iterable[Syntax]) -> list[Syntax]:
    return list(dict.fromkeys(nodes))
