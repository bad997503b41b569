"""Edits that add, drop or move a part. Each function gives the edits of one kind at one node."""

from dataclasses import replace
from itertools import combinations, pairwise

from symsml.checking.diagnosis.edits import ONE, Edits, may_differ_by_a_power
from symsml.checking.diagnosis.sites import (
    Edit,
    Sites,
    is_command,
    is_function,
    is_sum,
    scaled,
    summands,
    symbol_in,
    within,
    without_exponent,
)
from symsml.checking.diagnosis.trials import Trials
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
    Syntax,
    factors,
    is_name,
    joined,
    unwrapped,
)

_INVERSES = {"log": "exp", "exp": "log"}


def order(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    if sites.is_index(node):
        return
    if isinstance(node, Row):
        movable = [part for part in node.factors if not isinstance(part, Operator | Numeral)]
        for a, b in combinations(filter(trials.may_be_array, movable), 2):
            yield Edit(Mistake.WRONG_ORDER, node, _swapped(node, a, b))
    elif is_command(node, "frac") or (joined(node, "/") and len(node.children) == 3):
        yield Edit(Mistake.UPSIDE_DOWN, node, _swapped(node, *node.children[:2]))
    elif joined(node, ",", r"\mid", r"\|") or is_command(node, "binom"):
        for a, b in pairwise(node.operands if isinstance(node, Infix) else node.children):
            yield Edit(Mistake.SWAPPED_ARGUMENTS, node, _swapped(node, a, b))


def _swapped(node: Syntax, a: Syntax, b: Syntax) -> Syntax:
    return build.replaced(node, {id(a): b, id(b): a})


def brackets(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    """Two neighbouring terms that are one: a product, or a product with a sum, as `a b + c` for `a (b + c)`."""
    if not is_sum(node) or sites.is_index(node):
        return
    terms = summands(node)
    for place, ((lead, first), (sign, second)) in enumerate(pairwise(terms)):
        (*before, last), (head, *after) = factors(first), factors(second)
        joints: list[tuple[Mistake, Syntax]] = []
        if not isinstance(head, Numeral):
            joints.append((Mistake.STRAY_SIGN, build.product(first, second)))
        if before:
            joints.append((Mistake.MISSING_BRACKETS, build.product(*before, _pair(last, sign, second))))
        if after:
            joints.append((Mistake.MISSING_BRACKETS, build.product(_pair(first, sign, head), *after)))
        if lead == "-":
            joints.append((Mistake.MISSING_BRACKETS, _pair(first, sign, second)))
        if isinstance(last, Operator) and not last.variables and not isinstance(last.body, Bracket):
            longer = within(last, last.body, _pair(last.body, sign, second))
            joints.append((Mistake.MISSING_BRACKETS, build.product(*before, longer)))
        for mistake, joint in joints:
            yield Edit(mistake, node, build.signed_sum([*terms[:place], (lead, joint), *terms[place + 2 :]]), (sign,))
    for place, (lead, term) in enumerate(terms):
        *before, last = factors(term)
        if is_sum(inner := unwrapped(last)) and (before or lead == "-"):
            (sign, head), *tail = summands(inner)
            opened = [("+" if sign == lead else "-", build.product(*before, head)), *tail]
            yield Edit(Mistake.EXTRA_BRACKETS, node, build.signed_sum([*terms[:place], *opened, *terms[place + 1 :]]))


def _pair(first: Syntax, sign: str, second: Syntax) -> Syntax:
    return build.bracketed(build.signed_sum([("+", first), (sign, second)]))


def lost_signs(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    """Two terms that have run together."""
    for place in range(1, len(node.factors)) if isinstance(node, Row) and sites.is_term(node) else ():
        first, second = build.product(*node.children[:place]), build.product(*node.children[place:])
        for sign in "+-":
            yield Edit(Mistake.LOST_SIGN, node, build.signed_sum([("+", first), (sign, second)]), (sign,))


def misplaced_exponents(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    """An exponent inside a function or a bracket that belongs outside it, or the other way round."""
    if sites.is_index(node):
        return
    if isinstance(node, Script) and node.sup is not None and node.sub is None:
        if inner := _held(unwrapped(node.base)) or _held(node.base):
            yield Edit(Mistake.MISPLACED_EXPONENT, node, within(node.base, inner, build.power(inner, node.sup)))
    elif isinstance(node, Operator) or sites.is_operand(node):
        inner = _held(node)
        if isinstance(inner, Script) and inner.sup is not None and not is_name(inner.base, "e"):
            bare = within(node, inner, without_exponent(inner))
            yield Edit(Mistake.MISPLACED_EXPONENT, node, build.power(bare, inner.sup))


def _held(node: Syntax) -> Syntax | None:
    """What an operator acts on, or what a bracket holds, as in `E[X]`."""
    if isinstance(node, Operator):
        return None if node.variables else unwrapped(node.body)
    return node.content if isinstance(node, Bracket) else None


def roots(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    parent = sites.parent(node)
    if sites.is_index(node) or is_command(parent, "sqrt"):
        return
    if is_command(node, "sqrt"):
        yield Edit(Mistake.EXTRA_ROOT, node, node.arguments[0])
        return
    is_whole = sites.is_side(node) or is_command(parent, "frac")
    is_plain = sites.is_operand(node) and without_exponent(node) is node and not trials.may_be_array(node)
    if (is_whole or is_plain) and node != ONE and may_differ_by_a_power(sites, trials, node):
        yield Edit(Mistake.MISSING_ROOT, node, Command("sqrt", (unwrapped(node),), span=node.span))


def extra_functions(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    if sites.is_index(node):
        return
    if isinstance(node, Operator) and (is_function(node) or node.name in known.FOLDS):
        yield Edit(Mistake.EXTRA_FUNCTION, node, node.body, (node.name,))
    elif isinstance(node, Script) and is_name(node.base, "e") and node.sub is None and node.sup is not None:
        yield Edit(Mistake.EXTRA_FUNCTION, node, node.sup, ("exp",))


def missing_functions(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    """A function that the claim has elsewhere, or its inverse, or a sum over an index that is left free."""
    is_last_factor = isinstance(parent := sites.parent(node), Row) and node is parent.factors[-1]
    if not (sites.is_term(node) or sites.is_side(node) or (is_last_factor and not sites.is_index(node))):
        return
    operators = [each for each in sites.nodes if isinstance(each, Operator)]
    names = [each.name for each in operators if is_function(each) and each.name != "nabla"]
    names += ["exp" for each in sites.nodes if isinstance(each, Script) and is_name(each.base, "e")]
    enclosing = [each for each in (node, *sites.ancestors(node)) if isinstance(each, Operator)]
    for name in dict.fromkeys([*names, *filter(None, map(_INVERSES.get, names))]):
        if not any(each.name == name for each in enclosing):
            yield Edit(Mistake.MISSING_FUNCTION, node, build.applied(name, node), (name,))
    bound = {_index(each) for each in enclosing}
    folds = {(each.name, each.sub, each.sup): each for each in operators if each.name in known.FOLDS}
    for fold in folds.values():
        if _index(fold) in node.names - bound:
            body = build.binding(node, known.PRODUCT)
            yield Edit(Mistake.MISSING_FUNCTION, node, replace(fold, body=body), (fold.name,))


def _index(operator: Operator) -> str | None:
    names = (part.text for part in (operator.sub.walk() if operator.sub else ()) if isinstance(part, Name))
    return next(names, None) if operator.name in known.FOLDS else None


def extra_parts(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    if sites.is_index(node):
        return
    if isinstance(node, Row) or (isinstance(node, Infix) and all(sign.text == r"\cdot" for sign in node.signs)):
        parts = node.factors if isinstance(node, Row) else node.operands
        for part in parts:
            if may_differ_by_a_power(sites, trials, part):
                yield Edit(Mistake.EXTRA_FACTOR, node, build.product(*[each for each in parts if each is not part]))
    elif is_command(node, "frac") and node.arguments[0] != ONE:
        yield Edit(Mistake.EXTRA_FACTOR, node, node.arguments[0])
    elif is_sum(node):
        terms = summands(node)
        for place in range(len(terms)):
            yield Edit(Mistake.EXTRA_TERM, node, build.signed_sum(terms[:place] + terms[place + 1 :]))


def missing_factors(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    """A symbol of the claim, a power of one, or one over the length of a sum."""
    if not sites.is_term(node):
        return
    powers = [each for each in sites.nodes if sites.is_operand(each) and symbol_in(each)]
    for factor in dict.fromkeys([*sites.symbols, *powers, *sites.upper_limits]):
        is_array = trials.may_be_array(factor)
        if is_array or not sites.is_pointwise(node) or trials.may_hold_at(1, symbol_in(factor) or factor):
            if is_array:
                yield Edit(Mistake.MISSING_FACTOR, node, _times(node, factor), (factor,))
            yield Edit(Mistake.MISSING_FACTOR, node, scaled(node, factor), (factor,))
            if factor in sites.upper_limits:
                share = build.fraction(ONE, factor)
                yield Edit(Mistake.MISSING_FACTOR, node, scaled(node, share), (build.listed("/", [ONE, factor]),))


def _times(node: Syntax, factor: Syntax) -> Syntax:
    return build.signed_sum([(sign, build.product(term, factor)) for sign, term in summands(node)])


def missing_terms(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    """A 1 or a symbol of the claim, lost from a bracket, an exponent, or a part of a fraction."""
    parent = sites.parent(node)
    is_enclosed = isinstance(parent, Bracket) or is_command(parent, "frac", "sqrt")
    if not is_enclosed or sites.is_index(node) or build.level(node) < known.SUM:
        return
    for term in (ONE, *sites.symbols):
        if term != node and (not sites.is_pointwise(node) or trials.may_hold_at(0, term)):
            for sign in "+-":
                yield Edit(Mistake.MISSING_TERM, node, build.signed_sum([*summands(node), (sign, term)]), (term,))


def exchanges(sites: Sites, trials: Trials, node: Syntax) -> Edits:
    """Two symbols that have changed places throughout a bracket or a side."""
    if not (isinstance(sites.parent(node), Bracket) or sites.is_side(node)) or sites.is_index(node):
        return
    found = [(part, symbol) for part in node.walk() if sites.is_operand(part) and (symbol := symbol_in(part))]
    for a, b in combinations(dict.fromkeys(symbol for _, symbol in found), 2):
        places = [(part, b if symbol == a else a) for part, symbol in found if symbol in (a, b)]
        if not all(sites.is_pointwise(part) for part, _ in places) or trials.may_hold_at(None, a, b):
            changes = {id(part): _with_exponent_of(part, other) for part, other in places}
            yield Edit(Mistake.EXCHANGED_SYMBOLS, node, build.replaced(node, changes), (a, b))
    stems = [part.base for part, _ in found if isinstance(part, Script) and part.sub is not None]
    subscripts = [part for part in node.walk() if isinstance(part, Name) and sites.is_index(part)]
    for letters in (stems, [part for part in subscripts if part in sites.subscripts]):
        for a, b in combinations(dict.fromkeys(letters), 2):
            changes = {id(part): b if part == a else a for part in letters if part in (a, b)}
            yield Edit(Mistake.EXCHANGED_SYMBOLS, node, build.replaced(node, changes), (a, b))


def _with_exponent_of(node: Syntax, symbol: Syntax) -> Syntax:
    is_power = isinstance(node, Script) and node != symbol_in(node)
    return build.power(symbol, node.children[-1]) if is_power else symbol
