"""Integrals, limits, and optima over a real variable."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from symsml.elaboration.calculus.dependence import check_members, holding
from symsml.elaboration.context import Context
from symsml.elaboration.series.optimisers import as_one_point, by_bayes, in_any_set, nested
from symsml.elaboration.symbols import shape_of, space
from symsml.errors import Ambiguous, Undecided
from symsml.names.choices import Doubt
from symsml.names.occurrences import has_operator
from symsml.names.ranges import listed, variable_under
from symsml.names.references import bare, reference
from symsml.names.table import dimensions
from symsml.syntax.tree import Infix, Name, Operator, Script, Syntax, is_name, items, joined, unwrapped
from symsml.syntax.vocabulary import OPTIMA
from symsml.terms import (
    INFINITY,
    TRUE,
    ZERO,
    Fold,
    Integral,
    Limit,
    Optimum,
    Shape,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.build import conjunction, negate, subtract

N = TypeVar("N", Integral, Limit, Optimum)
_SIDES = {r"\to": 0, r"\downarrow": 1, r"\uparrow": -1, "+": 1, "-": -1}


def _under(context: Context, node: Syntax | None, build: Callable[[Symbol], N], shape: Shape | None = None) -> N:
    """What `build` makes while the variable is bound. Definitions that mention the variable see the bound one."""
    named, scope = node and bare(node), context.scope
    if not named or named.plain in scope.dimensions or scope.owner(named) != named.plain:
        raise Undecided("the variable of an integral, a limit or an optimum must be a plain symbol, and no size")
    name = named.plain
    shape = shape or shape_of(context, name)
    captures = shape == shape_of(context, name) and name not in scope.random
    arriving = any(name in value.free for key, value in context.bound.items() if key != name)
    is_taken = name in scope.constrained or name in scope.sizes or name in scope.definitions
    renamed = arriving or is_taken or (not captures and (scope.is_known(name) or name in scope.values))
    variable = Symbol(context.unused_name(name) if renamed else name, shape, integer=name in scope.integers)
    if renamed and name not in scope.random:
        context.found.rebound[variable.name] = name
    with context.binding({name: variable}), context.suspending(name):
        made = build(variable)
    if renamed and captures and name in made.free and not arriving:
        inside = {field: substitute(getattr(made, field), {Symbol(name, shape): variable}) for field in made.SCOPE}
        made = replace(made, **inside)
    grows = isinstance(made, Limit) and made.target == INFINITY and name in ("n", "N")
    if isinstance(made, Optimum) or grows:
        check_members(context, made.body, variable, name, grows)
    return holding(context, made.body, made.variable.name, lambda body: replace(made, body=body))


_HALF_LINE = Doubt(
    "integral-range",
    "usual",
    ("the integral is over the whole line", "it is over the positive half"),
    "write its limits",
)


def _is_over_a_bell(context: Context, node: Operator) -> bool:
    """Whether it is like ∫ exp(-(s - μ)²) ds, and s stands nowhere else, so that it is no antiderivative."""
    if len(node.variables) != 1:
        return False
    variable, inside = node.variables[0].names, {id(part) for part in node.walk()}
    parts = context.scope.nodes
    if any(is_name(part, *variable, "C") and id(part) not in inside for part in parts):
        return False
    powers = [part.sup for part in node.body.walk() if isinstance(part, Script) and is_name(part.base, "e")]
    powers += [part.body for part in node.body.walk() if isinstance(part, Operator) and part.name == "exp"]
    scripts = [part for each in powers if each for part in each.walk() if isinstance(part, Script)]
    return any(getattr(part.sup, "text", "") == "2" and variable <= part.base.names for part in scripts)


def integral_term(context: Context, node: Operator) -> Term:
    if node.sub is not None and node.sup is not None:
        lower, upper = context.value(node.sub), context.value(node.sup)
    elif is_name(node.sub, r"\mathbb{R}"):
        lower, upper = negate(INFINITY), INFINITY
    elif node.sub is None and node.sup is None and _is_over_a_bell(context, node):
        lower, upper = ZERO if context.choices.choose(_HALF_LINE) else negate(INFINITY), INFINITY
    else:
        raise Undecided(r"an integral needs both limits, unless the claim is \int f \, dx = F + C")

    def build(variable: Symbol) -> Integral:
        if not variable.shape.is_scalar or variable.integer:
            raise Undecided("only integrals over one real variable are supported")
        return Integral(variable, lower, upper, context.value(node.body))

    if len(node.variables) != 1:
        raise Undecided(r"an integral needs one differential, as in \int_a^b f \, dx")
    return _under(context, node.variables[0], build)


def between_limits(context: Context, body: Syntax, lower: Syntax, upper: Syntax) -> Term:
    """[F(x)]_a^b. The variable is named in a limit, or is that of the claim's integrals, or the only symbol in F."""
    named = [limit.children[0] for limit in (lower, upper) if joined(limit, "=")]
    formulas = [clause.detail for clause in context.scope.clauses if clause.detail and clause.source == context.source]
    integrals = [part for f in formulas for part in f.walk() if isinstance(part, Operator) and part.name == "int"]
    integrated = [variable for part in integrals for variable in part.variables if variable.names <= body.names]
    letters = [part for part in body.walk() if isinstance(part, Name) and part.text not in ("e", r"\pi")]
    may_be_entry = bare(unwrapped(body)) or not lower.names.isdisjoint("ijkl")
    variables = list(dict.fromkeys(named or integrated or ([] if may_be_entry else letters)))
    if len(variables) != 1:
        raise Ambiguous("name the variable in the lower limit, as in [F(x)]_{x=a}^{b}")
    ends = [context.value(items(limit, "=")[-1]) for limit in (upper, lower)]

    def build(variable: Symbol) -> Limit:
        # It is only a binder here, so that the variable is renamed and put back as an integral's is.
        return Limit(variable, INFINITY, 0, context.value(body))

    function = _under(context, variables[0], build)
    if not (function.shape.is_scalar and function.variable.shape.is_scalar):
        raise Undecided("only a scalar function of a scalar is taken between limits")
    return subtract(
        *[
            replace(function, target=end)
            if end in (INFINITY, negate(INFINITY))
            else substitute(function.body, {function.variable: end})
            for end in ends
        ]
    )


def limit_term(context: Context, node: Operator) -> Term:
    approach = node.sub
    if not isinstance(approach, Infix) or len(approach.signs) != 1 or not joined(approach, *list(_SIDES)[:3]):
        raise context.error(r"expected x \to a under the limit", approach or node)
    side, place = _SIDES[approach.signs[0].text], approach.operands[1]
    if isinstance(place, Script) and (mark := place.sup or place.sub) and is_name(mark, "+", "-"):
        side, place = _SIDES[min(mark.names)], place.base
    target = context.value(place)
    if INFINITY in target.walk():
        side = 0

    def build(variable: Symbol) -> Limit:
        if not variable.shape.is_scalar:
            raise Undecided("only limits in one scalar are supported")
        body = context.value(node.body)
        if any(isinstance(part, Fold) and variable.name in part.upper.free for part in body.walk()):
            count = Symbol(variable.name, integer=True)
            variable, body = count, substitute(body, {variable: count})
        return Limit(variable, target, side, body)  # type: ignore[arg-type]

    return _under(context, approach.operands[0], build)


def optimum_term(context: Context, node: Operator) -> Term:
    subject = variable_under(node)
    if node.sub is None or subject is None or node.sup is not None:
        raise Undecided(f"{node.name} needs its variable beneath it")
    variables = items(node.sub)
    if variables[1:] and all(map(bare, variables)):
        whole = optimum_term(context, nested(node, variables))
        return as_one_point(context, whole, len(variables)) if isinstance(whole, Optimum) and whole.is_point else whole
    if node.name.startswith("arg") and not node.body.names.isdisjoint("pP"):
        node = replace(node, body=by_bayes(context, node.body, subject))
    assert node.sub is not None
    head, *tail = items(node.sub, ":", r"\mid", ";")
    parts = [part for group in (head, *tail) for part in listed(group) if part != subject]
    if any(bare(part) for part in parts) or (len(items(head)) > 1 and bare(items(head)[0]) and not tail):
        raise Undecided(rf"write an optimum over several variables as \{node.name}_a \{node.name}_b")
    spaces = [part.children[1] for part in parts if joined(part, r"\in") and part.children[0] == subject]
    shape = space(context, spaces[0]) if spaces and dimensions(spaces[0]) else None
    named = reference(subject)
    assert named is not None

    def build(variable: Symbol) -> Optimum:
        if variable.integer and named.plain not in context.scope.sizes and not spaces:
            raise Undecided(rf"write an optimum over integers with limits, as in 1 \le {named.plain} \le 9")
        constraints = [in_any_set(context, part) or context.statement(part) for part in parts] + _given_constraints(
            context, named.plain
        )
        constraint = conjunction([each for each in constraints if each != TRUE])
        return Optimum(node.name, variable, constraint, context.value(node.body))  # type: ignore[arg-type]

    return _under(context, subject, build, shape)


def _given_constraints(context: Context, name: str) -> list[Statement]:
    """The givens about a variable that the claim only optimises over: with p ∈ (0, 1), argmax_p stays inside."""
    scope = context.scope
    if name in scope.random or any(use.reference.plain == name for c in scope.claims for use in c.survey.uses):
        return []
    constraints = []
    for clause in scope.hypotheses:
        if any(index.name == name for index in clause.over):
            continue
        is_about_optimum = clause.detail is not None and has_operator(clause.detail, *OPTIMA)
        uses = () if is_about_optimum else clause.survey.uses
        if any(name in (use.reference.plain, scope.owner(use.reference)) for use in uses):
            with context.within(clause.source, {name: context.bound[name]}):
                constraints += context.hypotheses(clause)
    return constraints
