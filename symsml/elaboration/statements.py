"""Syntax to statements: relations, logic, memberships and events."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from symsml.elaboration.algebra.folds import event_fold
from symsml.elaboration.calculus.proportions import proportion
from symsml.elaboration.calls import is_statement
from symsml.elaboration.context import GUESS, Context, Unfitted
from symsml.elaboration.givens.sets_and_properties import described, independence, membership
from symsml.elaboration.optimisation.givens import description
from symsml.elaboration.probability.laws import drawn
from symsml.elaboration.series.orders import asymptotic_chain
from symsml.elaboration.symbols import check_alike, missing_randomness, need_declared, symbol
from symsml.errors import Ambiguous, ShapeError, Undecided
from symsml.names.choices import Doubt
from symsml.names.clauses import is_open_chain
from symsml.names.law_notation import named_law
from symsml.names.properties import properties
from symsml.names.references import bare, reference
from symsml.names.shorthands.approaches import may_be_asymptotic
from symsml.names.spelling import accents, unaccented
from symsml.syntax import vocabulary as known
from symsml.syntax.tree import Bracket, Command, Infix, Name, Operator, Row, Script, Syntax, Words, is_name, joined
from symsml.syntax.vocabulary import UNNAMED_CONSTANTS
from symsml.terms import (
    ONE,
    TRUE,
    And,
    Compare,
    Derivative,
    Iff,
    Implies,
    Not,
    Number,
    Or,
    Relation,
    Statement,
    Symbol,
    Term,
)
from symsml.terms.build import compare, conjunction
from symsml.terms.optimisation.nodes import Trait
from symsml.terms.spectra import Spectral

_RELATIONS: dict[str, Relation] = {"=": "=", ":=": "=", "=:": "=", r"\equiv": "=", r"\ne": "≠", r"\approx": "≈"}
_RELATIONS |= {"<": "<", ">": ">", r"\le": "≤", r"\ge": "≥", r"\succ": "≻", r"\succeq": "⪰"}
_SWAPPED = {r"\prec": r"\succ", r"\preceq": r"\succeq"}
_OWN_CONSTANTS = Doubt(
    "changing-constant",
    "usual",
    ("C is one number", "each side has its own C"),
    "compare the derivatives, or declare C",
)
_COMPLEMENTS = ("c", "C", r"\complement", r"\mathrm{c}", r"\mathrm{C}")


def read_statement(context: Context, node: Syntax) -> Statement:
    match node:
        case Infix(operands, signs) if known.LEVELS[signs[0].text] == known.RELATION:
            return _chain(context, node)
        case Infix(operands, signs) if known.IFF <= known.LEVELS[signs[0].text] <= known.INTERSECTION:
            _check_list(node)
            return _connected([sign.text for sign in signs], [context.statement(operand) for operand in operands])
        case Infix(signs=signs) if known.LEVELS[signs[0].text] < known.IFF:
            raise Undecided("a quantifier or a condition inside a statement is not supported")
        case Bracket("(" | "[" | "{" | r"\{", content):
            return context.statement(content)
        case Command("not" | r"\bar", (inner,)):
            return Not(context.statement(inner))
        case Command("is", (subject, Words() as words)):
            said = properties(words, context.source)
            return conjunction([fact for each in said for fact in described(context, each, [context.value(subject)])])
        case Command("has", (subject, Words(trait), *values)):
            return description(context, subject, cast(Trait, trait), tuple(values))
        case Operator("bigcup" | "bigcap"):
            return event_fold(context, node)
        case Script(base, sub, sup) if is_name(sup, *_COMPLEMENTS):
            return Not(context.statement(base if sub is None else replace(node, sup=None)))
        case Row(factors) if all(is_statement(context, factor) for factor in factors):
            return And(tuple(map(context.statement, factors)))
    return _event(context, node)


def _event(context: Context, node: Syntax) -> Statement:
    named, scope = bare(node), context.scope
    if named is None:
        raise context.error("expected a relation such as =", node)
    if scope.key(named) in scope.events:
        return compare(context.value(node), "=", 1)
    if named.plain in (r"\Omega", r"\emptyset") and scope.events:
        return TRUE if named.plain == r"\Omega" else Not(TRUE)
    inner = replace(
        named, base=unaccented(named.base) if accents(named.base) == (r"\bar",) else named.base.removesuffix("'")
    )
    if scope.key(inner) in scope.events:
        name = Name(inner.base, span=node.span)
        return Not(context.statement(replace(node, base=name) if isinstance(node, Script) else name))
    if any(clause.detail is node for clause in scope.clauses):
        raise context.error("expected a relation such as =", node)
    raise missing_randomness(f"{named.plain} stands for an event", named.plain, "event")


def _check_list(node: Infix) -> None:
    """The comma of `x = 1, x = -1` or of `0 < x, y < 1` is no "and"."""
    for left, right in pairwise(node.operands if joined(node, ",") else ()):
        if not (isinstance(left, Infix) and isinstance(right, Infix)):
            continue
        if (
            joined(left, "=")
            and joined(right, "=")
            and left.operands[0] == right.operands[0]
            and not right.operands[-1].names
        ):
            raise Ambiguous(r"a comma between two values of one symbol: write \text{ or } or \text{ and }")
        if is_open_chain(left, right):
            raise Ambiguous("write each bound of a list such as 0 < a, b < 1 on its own")


def _connected(signs: list[str], parts: list[Statement]) -> Statement:
    if signs[0] in (",", "and", r"\cap"):
        return And(tuple(parts))
    if set(signs) in ({"or"}, {r"\cup"}):
        return Or(tuple(parts))
    if signs[0] in (r"\cup", r"\setminus"):
        if signs[1:]:
            raise Ambiguous("brackets would show the order of the set operations")
        return And((parts[0], Not(parts[1])))
    return conjunction(
        [
            Iff(a, b) if sign == r"\iff" else Implies(a, b) if sign == r"\implies" else Implies(b, a)
            for sign, (a, b) in zip(signs, pairwise(parts), strict=True)
        ]
    )


def _chain(context: Context, node: Infix) -> Statement:
    signs = [sign.text for sign in node.signs]
    if may_be_asymptotic(node) and (in_a_limit := asymptotic_chain(context, node)):
        return in_a_limit
    if not all(sign in _RELATIONS or sign in _SWAPPED or sign == r"\propto" for sign in signs):
        return conjunction([_link(context, a, s, b) for s, (a, b) in zip(signs, pairwise(node.operands), strict=True)])
    if signs == ["="] and any(_is_set(operand) for operand in node.operands):
        return Iff(*map(context.statement, node.operands))
    if signs == ["="] and (antiderivative := _antiderivative(context, *node.operands)):
        return antiderivative
    if "C" in node.names and set(signs) == {"="} and _differ_by_constants(context, node):
        context.choices.unless(_OWN_CONSTANTS)
    try:
        terms = context.alike(node.operands)
    except Unfitted:
        terms = context.alike(node.operands, GUESS)
    check_alike(context, terms)
    links = []
    for sign, (left, right) in zip(node.signs, pairwise(terms), strict=True):
        try:
            links.append(_compared(context, left, sign.text, right))
        except ShapeError as error:
            error.span = node.span if len(terms) == 2 else sign.span
            raise
    return conjunction(links)


def _differ_by_constants(context: Context, node: Infix) -> bool:
    """Whether several sides end in the + C of an antiderivative."""
    ends = [side for side in node.operands if joined(side, "+") and is_name(cast(Infix, side).operands[-1], "C")]
    return (
        len(ends) > 1 and sum(is_name(n, "C") for n in node.walk()) == len(ends) and "C" not in context.scope.mentioned
    )


def _is_set(node: Syntax) -> bool:
    if isinstance(node, Script) and isinstance(node.base, Bracket):
        return _is_set(node.base.content)
    return joined(node, r"\cup", r"\cap", r"\setminus") or is_name(node, r"\emptyset")


def _link(context: Context, left: Syntax, sign: str, right: Syntax) -> Statement:
    if sign in (r"\in", r"\notin"):
        inside = conjunction(membership(context, context.value(left), right))
        return inside if sign == r"\in" else Not(inside)
    if sign == r"\sim" and (law := named_law(right)):
        return drawn(context, left, law)
    if sign == r"\perp":
        return independence(context, [left, right])
    if sign in (r"\subseteq", r"\supseteq"):
        return Implies(*map(context.statement, (left, right) if sign == r"\subseteq" else (right, left)))
    if sign in _RELATIONS:
        return _compared(context, context.value(left), sign, context.value(right))
    raise Undecided(f"a claim with {sign.removesuffix('_{iid}')} is not supported")


def _compared(context: Context, left: Term, sign: str, right: Term) -> Statement:
    if sign == r"\propto":
        return proportion(context, left, right)
    if sign in _SWAPPED:
        left, sign, right = right, _SWAPPED[sign], left
    relation = _RELATIONS[sign]
    if isinstance(left, Spectral) and left.function == "rank" and isinstance(right, Symbol):
        context.need_integer(right, set())
    if relation in "≻⪰":
        need_declared(context, "definiteness", left, right)
        if ONE in left.shape:
            relation = ">" if relation == "≻" else "≥"
    elif (
        relation == "="
        and ONE in (left, right)
        and left.shape != right.shape
        and left.shape.is_square
        and right.shape.is_square
    ):
        raise Ambiguous("a matrix is compared with 1: write I for the identity")
    elif relation in "<>≤≥" and not (left.shape.is_scalar and right.shape.is_scalar):
        if any(isinstance(side, Number) for side in (left, right)):
            raise Ambiguous(r"an array is compared with a number: write \mathbf{1}, or compare the entries")
        if left.shape.is_square and right.shape.is_square:
            raise Ambiguous(r"write \succeq for definiteness, or compare the entries, as in A_{ij} \ge 0")
    return Compare(relation, left, right)


def _antiderivative(context: Context, left: Syntax, right: Syntax) -> Statement | None:
    """∫ f dx = F + C says that F' = f."""
    if not (isinstance(left, Operator) and left.name == "int" and left.sub is None and left.sup is None):
        return None
    constant = right.operands[-1] if isinstance(right, Infix) and right.signs[-1].text == "+" else None
    if not isinstance(right, Infix) or not is_name(constant, "C", "c", "K", *UNNAMED_CONSTANTS):
        return None
    rest = Infix(right.operands[:-1], right.signs[:-1], span=right.span) if right.signs[1:] else right.operands[0]
    named = reference(left.variables[0]) if left.variables else None
    if constant is None or named is None or not constant.names.isdisjoint(left.names | rest.names):
        return None
    variable = context.value(left.variables[0])
    if variable != symbol(context, named.plain) or not isinstance(variable, Symbol) or not variable.shape.is_scalar:
        raise Undecided("only integrals over one real variable are supported")
    return Compare("=", Derivative(context.value(rest), variable), context.value(left.body))
