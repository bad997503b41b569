"""Rewriting a tree from its leaves up, and putting one tree in the place of another."""

from collections.abc import Callable, Mapping
from operator import is_

from symsml.names.occurrences import is_symbol
from symsml.syntax.building import ROW, binding, power, takes_scripts
from symsml.syntax.tree import Infix, Name, Row, Script, Syntax, factors, joined
from symsml.syntax.vocabulary import LEVELS, PRODUCT, SUM


def rewritten(node: Syntax, rule: Callable[[Syntax], Syntax]) -> Syntax:
    """The tree with `rule` applied to every node, children first. What does not change stays the same object."""
    return rule(with_children(node, lambda child: rewritten(child, rule)) if node.children else node)


def with_children(node: Syntax, change: Callable[[Syntax], Syntax]) -> Syntax:
    """The node with `change` applied to each child, or the node itself if none changes."""
    parts = list(map(change, node.children))
    if all(map(is_, parts, node.children)):
        return node
    changed = dict(zip(map(id, node.children), parts, strict=True))
    result = node.map(lambda child: changed[id(child)])
    if isinstance(result, Row):
        return Row(tuple(part for factor in result.factors for part in factors(factor)), span=node.span)
    return result


def substituted(node: Syntax, values: Mapping[Syntax, Syntax]) -> Syntax:
    """The tree with a value for each symbol that is a key, also where that symbol bears a power."""
    if node in values:
        return values[node]
    if isinstance(node, Script) and is_symbol(node):
        if node.sup is not None and node.sub is not None:
            without_power = Script(node.base, node.sub, None, span=node.span)
            if without_power in values:
                return power(values[without_power], substituted(node.sup, values), node.span)
        if node.sub is None and node.sup is not None and node.base in values:
            return power(values[node.base], substituted(node.sup, values), node.span)

    def inner(child: Syntax) -> Syntax:
        value = substituted(child, values)
        if value is child or not isinstance(child, Name | Script):
            return value
        if isinstance(node, Script) and child is node.base:
            return value if takes_scripts(value) else binding(value, ROW + 1)
        is_operand = isinstance(node, Row) or (isinstance(node, Infix) and LEVELS[node.signs[0].text] >= SUM)
        is_negated = getattr(node, "name", "") == "-"
        return binding(value, PRODUCT if joined(node, "+", "-") else ROW) if is_operand or is_negated else value

    return with_children(node, inner)
