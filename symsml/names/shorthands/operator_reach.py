"""How far a sum, a product, an optimum or a derivative reaches, and how far a bar does."""

from dataclasses import replace
from typing import cast

from symsml.names.choices import Choices, brackets
from symsml.names.ranges import subscripts, variable_under
from symsml.names.references import bare
from symsml.syntax.building import bracketed, takes_all_factors
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Syntax,
    cover,
    factors,
    joined,
    row,
    unwrapped,
)
from symsml.syntax.vocabulary import FOLDS, OPTIMA

_BINDERS = FOLDS | OPTIMA | {"lim"}
_LINEAR = ("sum", "partial", "nabla")
_AT_SIGN = ("the operator ends at the next plus or minus sign", "the operator takes in the terms after it")
_PAST_SIGN = brackets("operator-reach", "open", *_AT_SIGN)
_USUALLY_AT_SIGN = brackets("operator-reach", "usual", *_AT_SIGN)
_TO_THE_END = brackets(
    "operator-reach", "open", "the operator ends with its variable", "the operator takes in every term"
)
_LAST_FACTORS = brackets(
    "product-reach", "usual", "the product takes in every factor after it", "the product ends with its index"
)


def extended(node: Syntax, whole: Syntax, choices: Choices, bound: frozenset[str] = frozenset()) -> Syntax:
    """The tree with each operator's reach settled. In `Σ_i a_i + b_i` the sum takes both terms."""
    if not node.has_operator:
        return node
    if joined(node, "+", "-") and isinstance(node, Infix):
        node = _extended_sum(node, whole, choices, bound)
    if isinstance(node, Operator) and node.name in ("prod", "max", "min"):
        node = _shortened(node, choices)
    if isinstance(node, Operator) and node.name in ("partial", "nabla"):
        node = _evaluated_last(node)
    inner = bound | {_variable(node)}
    parts = {id(child): extended(child, whole, choices, inner) for child in node.children if child.has_operator}
    is_same = all(id(part) == key for key, part in parts.items())
    return node if is_same else node.map(lambda child: parts.get(id(child), child))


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


def _shortened(node: Operator, choices: Choices) -> Syntax:
    """In `Π_i x_i Π_j y_j` the first product ends where the second begins, unless that one mentions i.

    In `Π_t a_t x_0` it may end before the factors that lack its index.
    """
    body, name = node.body, _variable(node)
    if not name or not isinstance(body, Row | Infix):
        return node
    parts = body.factors if isinstance(body, Row) else body.operands
    used = max((place for place, part in enumerate(parts, 1) if _occurrences(part, name)), default=0)
    starts = [place for place in range(max(used, 1), len(parts)) if _variable(factors(parts[place])[0])]
    end = starts[0] if starts else len(parts)
    if node.name == "prod" and 0 < used < end and not joined(body, "+", "-"):
        is_call = isinstance(parts[used], Bracket) and bare(parts[used - 1]) and bare(parts[used].children[0])
        end = used if not is_call and choices.choose(_LAST_FACTORS, node) else end
    if end == len(parts):
        return node
    if isinstance(body, Row):
        return Row((replace(node, body=row(parts[:end])), *parts[end:]), span=node.span)
    kept = replace(body, operands=parts[:end], signs=body.signs[: end - 1]) if end > 1 else parts[0]
    return Infix((replace(node, body=kept), *parts[end:]), body.signs[end - 1 :], span=node.span)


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


def _right_edge(node: Syntax) -> list[Syntax]:
    last = _last_part(node)
    return [node, *(_right_edge(last) if last else ())]


def _extended_sum(node: Infix, whole: Syntax, choices: Choices, bound: frozenset[str]) -> Syntax:
    for place, operand in enumerate(node.operands[:-1]):
        edge = [part for part in _right_edge(operand) if isinstance(part, Operator)] if operand.has_operator else []
        nest, later = [part for part in edge if _variable(part)], node.operands[place + 1 :]
        # A later sum over one of the same indices starts afresh.
        if not edge or any(_variable(part) in map(_variable, nest) for term in later for part in _right_edge(term)):
            continue
        for operator in nest:
            counts = [_occurrences(term, _variable(operator)) for term in later]
            if _variable(operator) not in bound and (any(counts) or operator.name.startswith("arg")):
                taken = _with_its_variable(operator, later, counts, whole, choices)
                break
        else:
            operator = edge[0]
            taken = _left_unbracketed(operator, later, whole, choices)
        if taken:
            grown = _grown(node, place, operator, taken)
            is_done = place + taken == len(node.signs)
            return grown if is_done else _extended_sum(cast(Infix, grown), whole, choices, bound)
    return node


def _with_its_variable(
    operator: Operator, later: tuple[Syntax, ...], counts: list[int], whole: Syntax, choices: Choices
) -> int:
    """How many of the later terms an operator takes in, where they mention its variable so many times each."""
    name = _variable(operator)
    is_nested = any(_variable(part) for term in later for part in _right_edge(term))
    may_be_free = operator.name == "prod" or (
        name in subscripts(operator.body) and (is_nested or operator.name != "sum")
    )
    is_needed = 0 < sum(counts) == _occurrences(whole, name) and operator.body not in later and not may_be_free
    if not is_needed and not choices.choose(_PAST_SIGN, operator):
        return 0
    last = max((place for place, count in enumerate(counts, 1) if count), default=len(later))
    return len(later) if last < len(later) and choices.choose(_TO_THE_END, operator) else last


def _left_unbracketed(operator: Operator, later: tuple[Syntax, ...], whole: Syntax, choices: Choices) -> int:
    """How many later terms are meant in `d/dx x^2 + 2x` or `Σ x_i - μ`. None, if the author brackets such sums."""
    if operator.name == "log" and operator.body == Numeral("1", span=operator.span):
        return choices.choose(_USUALLY_AT_SIGN, operator)  # Nobody writes log 1 for its own sake.
    if operator.name not in _LINEAR or not takes_all_factors(operator) or isinstance(operator.body, Bracket):
        return 0
    alike = [part for part in whole.walk() if isinstance(part, Operator) and part.name == operator.name]
    if any(joined(unwrapped(other.body), "+", "-") for other in alike):
        return 0
    ends = [place for place, term in enumerate(later) if any(part in alike for part in term.walk())]
    count = ends[0] if ends else len(later)
    if operator.name == "sum":
        has_brackets = any(joined(part, "+", "-") for other in alike for part in other.body.walk())
        count = 0 if has_brackets or ends else count
    return count if count and choices.choose(_USUALLY_AT_SIGN, (operator, later)) else 0


def _grown(node: Infix, place: int, operator: Operator, taken: int) -> Syntax:
    """The sum in which the operator at the end of one term has taken in so many of the next."""
    end = place + taken
    terms = (operator.body, *node.operands[place + 1 : end + 1])
    body = bracketed(Infix(terms, node.signs[place:end], span=cover(terms[0], terms[-1])))

    def grown(part: Syntax) -> Syntax:
        if part is operator:
            return replace(operator, body=body, span=cover(operator, body))
        last = _last_part(part)
        return replace(part.map(lambda child: grown(child) if child is last else child), span=cover(part, body))

    operands = (*node.operands[:place], grown(node.operands[place]), *node.operands[end + 1 :])
    return Infix(operands, node.signs[:place] + node.signs[end:], span=node.span) if operands[1:] else operands[0]
