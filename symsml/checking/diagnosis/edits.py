"""Edits of one token: a sign, an exponent, an index, a number, a symbol or a relation.

Each function gives the edits of one kind at one node.
"""

from collections.abc import Iterator

from symsml.checking.diagnosis.sites import (
    Edit,
    Sites,
    has_upper_index,
    index_leaves,
    is_command,
    is_negation,
    is_sum,
    scaled,
    summands,
    symbol_in,
    within,
    without_exponent,
)
from symsml.checking.diagnosis.trials import Trials
from symsml.checking.mistakes import Mistake
from symsml.names.spelling import letter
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
    is_name,
    joined,
)
from symsml.syntax.vocabulary import TRANSPOSES

Edits = Iterator[Edit]
ONE, TWO, MINUS_ONE = build.numeral(1), build.numeral(2), build.numeral(-1)
_OPPOSITE_SIGNS = {"+": "-", "-": "+"}
_REVERSED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le", r"\succeq": r"\preceq", r"\preceq": r"\succeq"}
_NOT_STRICT = {"<": r"\le", ">": r"\ge", r"\succ": r"\succeq", r"\prec": r"\preceq"}
_CONFUSED_PAIRS = "sin cos, sinh cosh, min max, argmin argmax, inf sup, sum prod, log exp, tr det, Var SD, Cov Corr"
_CONFUSED = {a: b for pair in _CONFUSED_PAIRS.split(",") for a, b in (pair.split(), pair.split()[::-1])}


def relations(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    for sign in node.signs if isinstance(node, Infix) and not sites.is_index(node) else ():
        others = [(Mistake.NOT_STRICT, _NOT_STRICT.get(sign.text)), (Mistake.WRONG_DIRECTION, _REVERSED.get(sign.text))]
        if sign.text == "=" and any(isinstance(part, Numeral) and "." in part.text for part in node.walk()):
            others.append((Mistake.ROUNDED_VALUE, r"\approx"))
        if sign.text == r"\iff":
            others += [(Mistake.ONE_DIRECTION, r"\implies"), (Mistake.ONE_DIRECTION, r"\impliedby")]
        yield from (Edit(mistake, sign, Sign(text, span=sign.span)) for mistake, text in others if text)


def signs(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    if sites.is_index(node):
        return
    if is_sum(node):
        for sign in node.signs:
            if sign.text in _OPPOSITE_SIGNS:
                yield Edit(
                    Mistake.WRONG_SIGN, node, within(node, sign, Sign(_OPPOSITE_SIGNS[sign.text], span=sign.span))
                )
    elif is_negation(node) and not (node == MINUS_ONE and sites.is_exponent(node)):
        yield Edit(Mistake.EXTRA_MINUS, node, node.arguments[0])


def missing_minus(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    parent = sites.parent(node)
    if is_sum(node) and (sites.is_side(node) or sites.is_exponent(node)):
        yield Edit(Mistake.MISSING_MINUS, node, build.negated(node))
    is_first = node is parent.operands[0] if is_sum(parent) else not isinstance(parent, Operator)
    if (sites.is_term(node) or sites.is_exponent(node)) and is_first and not (is_negation(node) or is_sum(node)):
        yield Edit(Mistake.MISSING_MINUS, node, build.negated(node))


def transposes(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    if not sites.is_operand(node) or not trials.may_be_array(node):
        return
    written = (each.sup for each in sites.nodes if isinstance(each, Script) and each.sup is not None)
    mark = next((sup for sup in written if is_name(sup, *TRANSPOSES)), build.name(r"\top"))
    exponent = _exponent(node)
    if exponent is None:
        yield Edit(Mistake.MISSING_TRANSPOSE, node, build.power(node, mark))
    elif is_name(exponent, *TRANSPOSES):
        yield Edit(Mistake.EXTRA_TRANSPOSE, node, without_exponent(node))
        yield Edit(Mistake.MISSING_INVERSE, node, within(node, exponent, MINUS_ONE))
    elif exponent == MINUS_ONE:
        yield Edit(Mistake.MISSING_TRANSPOSE, node, within(node, exponent, build.negated(build.name(r"\top"))))
    elif is_negation(exponent) and is_name(exponent.arguments[0], *TRANSPOSES):
        yield Edit(Mistake.EXTRA_TRANSPOSE, node, within(node, exponent, MINUS_ONE))


def exponents(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    exponent = _exponent(node)
    if not sites.is_operand(node) or is_name(exponent, *TRANSPOSES) or not may_differ_by_a_power(sites, trials, node):
        return
    if exponent is None:
        if not is_command(sites.parent(node), "sqrt"):
            yield Edit(Mistake.MISSING_SQUARE, node, build.power(node, TWO))
        yield Edit(Mistake.MISSING_INVERSE, node, build.power(node, MINUS_ONE))
        return
    yield Edit(Mistake.EXTRA_EXPONENT, node, without_exponent(node))
    for other in _neighbours(exponent):
        if other not in (ONE, build.numeral(0)):
            yield Edit(Mistake.WRONG_EXPONENT, node, within(node, exponent, other))


def may_differ_by_a_power(sites: Sites, trials: Trials, node: Syntax) -> bool:
    """False if the node is a scalar symbol or a power of one, and the claim fails even where that is 1."""
    symbol = symbol_in(node)
    return symbol is None or trials.may_be_array(node) or not sites.is_pointwise(node) or trials.may_hold_at(1, symbol)


def _exponent(node: Syntax) -> Syntax | None:
    return node.sup if isinstance(node, Script) and not has_upper_index(node) and not is_name(node.sup, "*") else None


def _neighbours(node: Syntax) -> list[Syntax]:
    """One more and one less."""
    *rest, (sign, last) = terms = summands(node)
    if not (isinstance(last, Numeral) and last.text.isdigit()):
        return [build.signed_sum([*terms, (step, ONE)]) for step in "-+"]
    values = [int(sign + last.text) + step for step in (1, -1)]
    ends = [[("-" if value < 0 else "+", build.numeral(abs(value)))] if value else [] for value in values]
    return [build.signed_sum([*rest, *end]) for end in ends]


def limits(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    if not isinstance(node, Operator) or node.name not in ("sum", "prod"):
        return
    if node.sup is not None and not is_name(node.sup, r"\infty"):
        for other in (*_neighbours(node.sup), *(limit for limit in sites.upper_limits if limit != node.sup)):
            yield Edit(Mistake.WRONG_UPPER_LIMIT, node.sup, other)
    if node.sub is not None and joined(node.sub, "="):
        lower = node.sub.children[1]
        yield from (Edit(Mistake.WRONG_LOWER_LIMIT, lower, other) for other in _neighbours(lower))


def numbers(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    if not (isinstance(node, Numeral) and node.text.isdigit()) or sites.is_index(node) or sites.is_exponent(node):
        return
    value, parent = int(node.text), sites.parent(node)
    is_reciprocal = is_command(parent, "frac") and value == 1 and bool(parent.names)
    if is_reciprocal or (is_negation(parent) and sites.is_exponent(parent)):
        return
    if isinstance(parent, Row) and parent.factors[0] is node:
        yield Edit(Mistake.EXTRA_CONSTANT, parent, build.product(*parent.factors[1:]), (node,))
    whole = parent if isinstance(parent, Row | Command) else node
    for other in dict.fromkeys([value * 2, value // 2, value + 1, value - 1]):
        if other > 0:
            yield Edit(Mistake.WRONG_CONSTANT, whole, within(whole, node, build.numeral(other)))


def constant_factors(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    is_argument = is_command(sites.parent(node), "frac", "sqrt")
    if sites.is_term(node) or (is_argument and not sites.is_index(node) and not isinstance(node, Numeral)):
        for factor in (TWO,) if is_argument else (TWO, build.fraction(ONE, TWO)):
            yield Edit(Mistake.MISSING_CONSTANT, node, scaled(node, factor), (factor,))


def indices(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    """One index of a symbol replaced by another that the claim has, or moved by one, or two of them swapped."""
    if not isinstance(node, Script) or not index_leaves(node):
        return
    is_free = sites.is_pointwise(node) and not sites.is_index(node)
    for leaf in index_leaves(node):
        others = [other for other in sites.subscripts if other != leaf]
        parent = sites.parent(leaf)
        if isinstance(parent, Bracket) or parent is node:
            others += _neighbours(leaf)
        for other in others:
            new = within(node, leaf, other)
            if not is_free or trials.may_hold_at(None, node, new):
                yield Edit(Mistake.WRONG_INDEX, node, new)
    if node.sub is not None and is_sum(node.sub):
        yield from (Edit(Mistake.WRONG_INDEX, node, within(node, node.sub, other)) for other in _neighbours(node.sub))
    if node.sub is not None and (isinstance(node.sub, Row) or joined(node.sub, ",")):
        first, second = node.sub.children[:2]
        yield Edit(Mistake.SWAPPED_INDICES, node, build.replaced(node, {id(first): second, id(second): first}))


def symbols(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    """Another symbol of the claim, or a twin from the context, such as one with a hat. Or a 1 for it, or it for a 1."""
    if own := sites.is_operand(node) and symbol_in(node):
        twins = [other for other in sites.other_symbols if _are_twins(own, other)]
        yield from _in_place_of(sites, trials, node, own, [*sites.symbols, *twins])
        may_be_one = own is node and (not sites.is_pointwise(node) or trials.may_hold_at(1, own))
        if may_be_one and is_sum(sites.parent(node)):
            yield Edit(Mistake.WRONG_SYMBOL, node, ONE)
    elif node == ONE and not sites.is_index(node):
        fitting = (other for other in sites.symbols if not sites.is_pointwise(node) or trials.may_hold_at(1, other))
        yield from (Edit(Mistake.WRONG_SYMBOL, node, other) for other in fitting if not trials.may_be_array(other))


def symbols_of_the_context(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    if own := sites.is_operand(node) and symbol_in(node):
        yield from _in_place_of(sites, trials, node, own, sites.other_symbols)


def _in_place_of(sites: Sites, trials: Trials, node: Syntax, own: Syntax, others: list[Syntax]) -> Edits:
    exponent, is_pointwise = _exponent(node), sites.is_pointwise(node)
    for other in others:
        if other != own and not _is_ones(other) and (not is_pointwise or trials.may_hold_at(None, own, other)):
            mistake = Mistake.WRONG_DECORATION if _are_twins(own, other) else Mistake.WRONG_SYMBOL
            yield Edit(mistake, node, other if exponent is None else build.power(other, exponent))


def _is_ones(symbol: Syntax) -> bool:
    """Whether it is the 1 of an indicator or of a vector of ones, which nobody writes for a letter."""
    return isinstance(symbol, Name) and letter(symbol.text) == "1"


def _are_twins(first: Syntax, second: Syntax) -> bool:
    """Whether they are one letter with different accents, fonts or primes."""
    a, b = (node.base if isinstance(node, Script) else node for node in (first, second))
    return isinstance(a, Name) and isinstance(b, Name) and a != b and letter(a.text) == letter(b.text)


def functions(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    if isinstance(node, Operator) and node.name in _CONFUSED and not sites.is_index(node):
        name = _CONFUSED[node.name]
        if name in known.FOLDS or name in known.OPTIMA or node.sub is None:
            yield Edit(Mistake.WRONG_FUNCTION, node, Operator(name, node.sub, node.sup, node.body, span=node.span))
