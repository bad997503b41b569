"""Syntax to terms: one rule for each kind of node."""

from dataclasses import replace
from fractions import Fraction

from symsml.elaboration.algebra.folds import fold_term
from symsml.elaboration.algebra.functions import bars_term, function_term, norm_term
from symsml.elaboration.algebra.powers import raised, raised_entry, refuse_square, transposes
from symsml.elaboration.algebra.products import combine, fitted_factors, kronecker_factors, product, quotient
from symsml.elaboration.algebra.tables import blocks, table_term
from symsml.elaboration.calculus.binders import between_limits, integral_term, limit_term, optimum_term
from symsml.elaboration.calculus.dependence import unspecified_value
from symsml.elaboration.calculus.derivatives import derivative_term, evaluated_term
from symsml.elaboration.calculus.derivatives_at_points import primed_term
from symsml.elaboration.calls import call_term, is_statement, with_calls
from symsml.elaboration.context import Context, Hint, Unfitted
from symsml.elaboration.missing_brackets import regrouped, with_argument, with_neighbours, with_power
from symsml.elaboration.named_values import named_term, subscripted
from symsml.elaboration.networks.differentials import differential_term
from symsml.elaboration.networks.functions import mask_term, with_numbers_spread
from symsml.elaboration.networks.slices import slice_term
from symsml.elaboration.numerals import check_numerals, with_prefixes, without_label
from symsml.elaboration.probability.moments import moment_term
from symsml.elaboration.second_meanings import in_square_brackets
from symsml.elaboration.series.sets import is_set, size_of
from symsml.elaboration.spectra.notation import matrix_root
from symsml.elaboration.symbols import check_alike, need_declared
from symsml.errors import Ambiguous, Undecided
from symsml.names.letters import IDENTITIES, ONES
from symsml.names.references import Reference, bare, reference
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
    Table,
    Unread,
    is_name,
    items,
    joined,
)
from symsml.terms import ONE, ZERO, Apply, Call, Expectation, Number, Shape, Term
from symsml.terms import abbreviations as short
from symsml.terms.build import add, negate, number, sqrt, transpose

_LABELLED_PARAMETERS = (r"\mu", r"\sigma", r"\Sigma")


def read_term(context: Context, node: Syntax, hint: Hint) -> Term:
    if named := reference(node):
        return _reference(context, node, named, hint)
    match node:
        case Numeral(text):
            if text == "0" and hint.rows and hint.columns:
                return short.zeros(Shape(hint.rows, hint.columns))
            return Number(Fraction(text), len(text.partition(".")[2]) or None) if "." in text else number(int(text))
        case Row(factors):
            factors = without_label(context, with_prefixes(context, factors))
            parts = with_neighbours(context, with_calls(context, factors))
            return product(fitted_factors(context, parts, hint)) if parts[1:] else context.term(parts[0], hint)
        case Infix():
            return _infix(context, node, hint)
        case Bracket():
            return _bracket(context, node, hint)
        case Script():
            return _script(context, node, hint)
        case Command():
            return _command(context, node, hint)
        case Operator():
            return _operator(context, node, hint)
        case Table():
            return table_term(context, node, hint)
        case Unread():
            raise Undecided(node.problem)
    raise context.error("expected a value", node)


def _reference(context: Context, node: Syntax, named: Reference, hint: Hint) -> Term:
    scope = context.scope
    if named.lower and not scope.is_known(scope.key(named)) and named.plain not in context.bound:
        if named.base in (*IDENTITIES, *ONES) and len(named.lower) == 1 and is_statement(context, named.lower[0]):
            if mask := mask_term(context, node):
                return mask
            value = short.indicator(context.statement(named.lower[0]))
            return value if named.power is None else raised(context, value, named.power)
        is_averaged = all(is_name(index, *scope.averaged) for index in named.indices)
        if is_averaged and named.base not in _LABELLED_PARAMETERS and not _is_drawn_entry(context, named):
            value = Call(named.family, tuple(map(context.value, named.indices)))
            return value if named.power is None else raised(context, value, named.power)
    if named.power is None:
        return named_term(context, node, named, hint)
    value = named_term(context, node, named, hint.transposed if transposes(named.power) else hint)
    return raised_entry(context, value, node, named.power)


def _is_drawn_entry(context: Context, named: Reference) -> bool:
    """Whether it is the entry of a declared array at indices that have a law."""
    scope = context.scope
    return scope.is_array(scope.owner(named)) and all(index.names <= scope.declared for index in named.indices)


def _infix(context: Context, node: Infix, hint: Hint) -> Term:
    level = known.LEVELS[node.signs[0].text]
    if level == known.SUM:
        return _sum(context, node, hint)
    if level != known.PRODUCT:
        raise context.error("expected a value, not a list or a statement", node.signs[0])
    check_numerals(context, node)
    grouped = regrouped(context, node)
    if not isinstance(grouped, Infix):
        return context.term(grouped, hint)
    node = grouped
    signs = [sign.text for sign in node.signs]
    if set(signs) == {r"\otimes"}:
        terms = kronecker_factors(context, node.operands, hint)
    elif set(signs) <= {r"\odot", r"\circ", r"\oslash"}:
        terms = context.alike(node.operands, hint)
    else:
        terms = _dotted_factors(context, node, hint)
    value = terms[0]
    for sign, factor in zip(signs, terms[1:], strict=True):
        value = combine(context, value, sign, factor)
    return value


def _dotted_factors(context: Context, node: Infix, hint: Hint) -> list[Term]:
    if len(node.operands) == 2 and any(is_name(operand, *ONES) for operand in node.operands):
        others = [context.attempt(operand) for operand in node.operands]
        if any(other and other.shape.is_column and not other.shape.is_scalar for other in others):
            return context.alike(node.operands)
    return fitted_factors(context, node.operands, hint)


def _sum(context: Context, node: Infix, hint: Hint) -> Term:
    if joined(node, r"\pm", r"\mp"):
        raise Undecided(r"\pm stands for two values: write a claim for each")
    terms = context.alike(node.operands, hint)
    if not all(term.shape.is_scalar for term in terms):
        terms = with_numbers_spread(context, terms)
        if any(isinstance(term, Number) for term in terms):
            raise Ambiguous(r"a number is added to an array: write \mathbf{1} for a vector of ones, or I")
        check_alike(context, terms)
    signed = [negate(term) if sign.text == "-" else term for sign, term in zip(node.signs, terms[1:], strict=True)]
    return add(terms[0], *signed)


def _bracket(context: Context, node: Bracket, hint: Hint) -> Term:
    parts = items(node.content)
    match node.opening:
        case "|" if is_set(context, node.content):
            return size_of(context, node.content)
        case "|":
            return bars_term(context, context.value(node.content))
        case r"\|":
            return norm_term(context, node, None, None)
        case r"\lfloor" | r"\lceil":
            return Apply(node.opening[2:], context.value(node.content))
        case r"\langle":
            if len(parts) == 1 and context.scope.random and (averaged := context.value(node.content)).random:
                return Expectation(averaged)
            if len(parts) != 2:
                raise Ambiguous(r"write an inner product as \langle x, y \rangle and an expectation as E[x]")
            left, right = context.alike(parts, Hint(guess=True))
            need_declared(context, "an inner product", left, right)
            return short.inner(left, right)
        case "[" if joined(node.content, "=", "<", ">", r"\le", r"\ge", r"\ne"):
            return short.indicator(context.statement(node.content))
        case "(" | "[" if parts[1:] and node.opening + node.closing in "()[]":
            return _tuple(context, parts, hint)
        case "(" | "[" if (named := bare(node.content)) and len(named.lower) == 2 and not context.bound:
            context.found.doubts.append(
                f"{named.plain} in brackets is read as one entry: define the matrix by its entries"
            )
        case "[":
            return in_square_brackets(context, context.term(node.content, hint))
    return context.term(node.content, hint)


def _tuple(context: Context, parts: tuple[Syntax, ...], hint: Hint) -> Term:
    if hint.rows is None and hint.columns is None and not hint.guess:
        raise Unfitted(r"a list in brackets may be a row or a column: write it as (a, b)^\top or as a matrix")
    context.found.doubts.append(r"a list in brackets may be a row or a column: write it as a matrix")
    is_row = hint.rows == ONE or hint.columns not in (None, ONE)
    return blocks(context, [parts] if is_row else [[part] for part in parts], hint)


def _script(context: Context, node: Script, hint: Hint) -> Term:
    base, sub, sup = node.base, node.sub, node.sup
    if isinstance(base, Bracket) and base.opening == r"\|":
        return norm_term(context, base, sub, sup)
    if isinstance(base, Bracket) and base.opening in "([" and transposes(sup) and joined(base.content, ","):
        return transpose(blocks(context, [items(base.content)], hint.transposed))
    if isinstance(base, Numeral) and base.text in "01" and sub is not None:
        name = Name(rf"\mathbf{{{base.text}}}", span=base.span)
        return context.term(replace(node, base=name), hint)
    if isinstance(base, Numeral) and base.text in "01" and is_name(sup, r"\top"):
        return context.term(replace(node, base=Name(rf"\mathbf{{{base.text}}}", span=base.span)), hint)
    if sub is None:
        assert sup is not None
        if (inside := with_power(context, node)) is not node:
            return context.term(inside, hint)
        return raised(context, context.term(base, hint.transposed if transposes(sup) else hint), sup)
    value = context.value(base)
    if sup and not is_name(sub, "+") and isinstance(base, Bracket) and base.opening == "[" and value.shape.is_scalar:
        return between_limits(context, base, sub, sup)
    if is_name(sub, "+"):
        value = short.maximum(value, ZERO)
    elif value.shape.is_scalar:
        need_declared(context, "a subscript", value)
        raise Undecided("a subscript on a scalar expression is not supported")
    else:
        value = subscripted(context, value, sub.factors if isinstance(sub, Row) else items(sub))
    return value if sup is None else raised_entry(context, value, node, sup)


def _command(context: Context, node: Command, hint: Hint) -> Term:
    first, last = node.arguments[0], node.arguments[-1]
    match node.name:
        case "+":
            return context.term(first, hint)
        case "-":
            return negate(context.term(first, hint))
        case "frac":
            return quotient(context.term(first, hint), context.value(last))
        case "sqrt":
            value = context.value(first)
            if not node.arguments[1:] and (root := matrix_root(context, value, number(Fraction(1, 2)))):
                return root
            refuse_square("a root", value)
            return short.root(context.value(last), value) if node.arguments[1:] else sqrt(value)
        case "binom":
            return short.binomial(context.value(first), context.value(last))
        case "!":
            return short.factorial(context.value(first))
        case "at":
            return between_limits(context, *node.arguments) if node.arguments[2:] else evaluated_term(context, node)
        case "call":
            head = reference(first)
            assert head is not None and isinstance(last, Bracket)
            return _call(context, head, last)
        case "differential":
            return differential_term(context, first)
        case "row of" | "column of":
            return slice_term(context, node, hint)
        case "depends":
            return unspecified_value(context, node.arguments)
        case "'":
            raise Ambiguous(r"a prime on a bracket: write ^\top for a transpose, or \frac{d}{dx} for a derivative")
    raise context.error("expected a value, not a statement", node)


def _call(context: Context, head: Reference, bracket: Bracket) -> Term:
    scope = context.scope
    if scope.key(head) in scope.definitions:
        return call_term(context, head, bracket)
    if head.primes:
        return primed_term(context, head.unprimed, bracket, head.primes)
    if head.upper and head.base in scope.definitions:
        order = head.upper[0]
        if not (isinstance(order, Numeral) and order.text.isdigit()):
            raise Undecided("the order of a derivative must be a number")
        return primed_term(context, replace(head, upper=()), bracket, int(order.text))
    return call_term(context, head, bracket)


def _operator(context: Context, node: Operator, hint: Hint) -> Term:
    if node.name in ("bigcup", "bigcap"):
        raise context.error("expected a value, not an event", node)
    if id(node) in context.scope.folds:
        return fold_term(context, node, hint)
    if node.name in ("partial", "nabla"):
        return derivative_term(context, node)
    if node.name == "int":
        return integral_term(context, node)
    if node.name == "lim":
        return limit_term(context, node)
    if node.name in known.OPTIMA and (node.sub or node.name not in ("max", "min")):
        return optimum_term(context, node)
    if node.name == "indicator" and (mask := mask_term(context, node)):
        return mask
    if node.name in known.MOMENTS or node.name == "indicator":
        return moment_term(context, node)
    settled = with_argument(context, node)
    return function_term(context, node) if settled is node else context.term(settled, hint)
