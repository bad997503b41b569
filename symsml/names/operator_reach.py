"""How far a sum or an optimum reaches when its variable turns up again after a plus sign, and how far a bar does."""

from dataclasses import replace

from symsml.errors import Ambiguous
from symsml.names.ranges import subscripts, variable_under
from symsml.syntax.tree import Command, Infix, Name, Operator, Row, Syntax, cover, factors, joined, row
from symsml.syntax.vocabulary import FOLDS, OPTIMA

_BINDERS = FOLDS | OPTIMA | {"lim"}


def extended(node: Syntax, whole: Syntax, bound: frozenset[str] = frozenset()) -> Syntax:
    """In `Σ_i a_i + b_i` the sum takes both terms, if i has no other meaning in the `whole` formula."""
    if not node.has_operator:
        return node
    if joined(node, "+", "-") and isinstance(node, Infix):
        node = _extended_sum(node, whole, bound)
    if isinstance(node, Operator) and node.name in ("prod", "max", "min"):
        node = _shortened(node)
    if isinstance(node, Operator) and node.name in ("partial", "nabla"):
        node = _evaluated_last(node)
    inner = bound | {_variable(node)}
    return node.map(lambda child: extended(child, whole, inner))


def _evaluated_last(node: Operator) -> Syntax:
    """In `d/dt f |_{t = 0}` the bar follows the whole derivative, since it sets the derivative's variable."""
    bar = _right_edge(node)[-1]
    variables = frozenset().union(*[part.names for part in (*node.variables, node.sub) if part])
    if not (isinstance(bar, Command) and bar.name == "at") or (variables and not variables & bar.arguments[1].names):
        return node

    def without_bar(part: Syntax) -> Syntax:
        last = _last_part(part)
        return bar.children[0] if part is bar else part.map(lambda c: without_bar(c) if c is last else c)

    return replace(bar, arguments=(without_bar(node), bar.arguments[1]), span=node.span)


def _shortened(node: Operator) -> Syntax:
    """In `Π_i x_i Π_j y_j` the first product ends where the second begins, unless that one mentions i."""
    body, name = node.body, _variable(node)
    if not name or not isinstance(body, Row | Infix):
        return node
    parts = body.factors if isinstance(body, Row) else body.operands
    for place in range(1, len(parts)):
        if _variable(factors(parts[place])[0]) and not any(_occurrences(part, name) for part in parts[place:]):
            if isinstance(body, Row):
                return Row((replace(node, body=row(parts[:place])), *parts[place:]), span=node.span)
            kept = replace(body, operands=parts[:place], signs=body.signs[: place - 1]) if place > 1 else parts[0]
            return Infix((replace(node, body=kept), *parts[place:]), body.signs[place - 1 :], span=node.span)
    return node


def _variable(node: Syntax) -> str:
    variable = variable_under(node) if isinstance(node, Operator) and node.name in _BINDERS else None
    return variable.text if isinstance(variable, Name) else ""


def _occurrences(node: Syntax, name: str) -> int:
    if name not in node.names or (isinstance(node, Operator) and node.name in _BINDERS and _binds(node, name)):
        return 0
    return 1 if isinstance(node, Name) else sum(_occurrences(child, name) for child in node.children)


def _binds(node: Operator, name: str) -> bool:
    return node.sub is None or name in node.sub.names


def _last_part(node: Syntax) -> Syntax | None:
    """The part of a term that is open to the right."""
    if isinstance(node, Row | Infix) or (isinstance(node, Command) and node.name in "+-"):
        return node.operands[-1] if isinstance(node, Infix) else node.children[-1]
    return node.body if isinstance(node, Operator) and node.name != "int" else None


def _extended_sum(node: Infix, whole: Syntax, bound: frozenset[str]) -> Syntax:
    for place, operand in enumerate(node.operands[:-1]):
        if not operand.has_operator:
            continue
        nest = [part for part in _right_edge(operand) if isinstance(part, Operator) and _variable(part)]
        if not nest:
            continue
        later = node.operands[place + 1 :]
        # A later sum over one of the same indices starts afresh.
        if any(_variable(part) in map(_variable, nest) for term in later for part in _right_edge(term)):
            continue
        for part in nest:
            counts = [_occurrences(term, _variable(part)) for term in later]
            if _variable(part) not in bound and (any(counts) or part.name.startswith("arg")):
                return _reaching(node, place, part, counts, _occurrences(whole, _variable(part)))
    return node


def _right_edge(node: Syntax) -> list[Syntax]:
    last = _last_part(node)
    return [node, *(_right_edge(last) if last else ())]


def _reaching(node: Infix, place: int, operator: Operator, counts: list[int], everywhere: int) -> Syntax:
    name, later = _variable(operator), node.operands[place + 1 :]
    indexed = name in subscripts(operator.body)
    settled = sum(counts) == everywhere and counts[-1] and operator.body not in later
    nested = any(_variable(part) for term in later for part in _right_edge(term))
    if not settled or (indexed and (nested or operator.name != "sum")) or operator.name == "prod":
        raise Ambiguous(f"brackets would show how far the {operator.name} over {name} reaches")
    body = Infix((operator.body, *later), node.signs[place:], span=cover(operator.body, node))

    def grown(part: Syntax) -> Syntax:
        if part is operator:
            return replace(operator, body=body, span=cover(operator, node))
        last = _last_part(part)
        return replace(part.map(lambda child: grown(child) if child is last else child), span=cover(part, node))

    operands = (*node.operands[:place], grown(node.operands[place]))
    return Infix(operands, node.signs[:place], span=node.span) if place else operands[0]
