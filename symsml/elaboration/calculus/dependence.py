"""What moves with the variable of a derivative, a limit, an integral, a sum, an optimum or ∝.

A definition moves with the variables in it, unless it is held fixed. A symbol that is said to depend on the variable,
or carries it as a script, is an unspecified function of it. What is an entry of the variable, or is tied to it by a
given, may or may not move, so the claim is refused. Everything else is constant.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal, TypeVar

from symsml.elaboration.context import Context
from symsml.elaboration.definitions import defined_value, index_slots, instantiate
from symsml.elaboration.symbols import missing_shape, shape_of
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt, Kind
from symsml.names.letters import LOSSES, NOISES
from symsml.names.spelling import accents, letter, shown
from symsml.names.table import Definition
from symsml.syntax.tree import Operator, Syntax, joined
from symsml.syntax.vocabulary import PARAMETERS
from symsml.terms import (
    INFINITY,
    Add,
    Apply,
    Binding,
    Call,
    Cases,
    Compare,
    Derivative,
    Distributed,
    Entry,
    Expectation,
    Fold,
    Integral,
    Limit,
    Mul,
    Named,
    Node,
    Number,
    Optimum,
    Proportional,
    Statement,
    Symbol,
    Term,
    bind,
)
from symsml.terms.build import meaning
from symsml.terms.latex import latex

N = TypeVar("N", bound=Term)
Derivation = Literal["total", "partial", "contrasted"]
_OPERATORS = frozenset([Derivative, Integral, Limit, Optimum, Proportional, Fold])
_NOISES = (*NOISES, r"\nu", r"\eta", "e")
_UNSAID = "nothing says how {} depends on {}"
# By their spelling, these are computed from a model's weights, or vary with x or t.
_WEIGHTS, _FUNCTIONS = ("w", "W", "b", r"\theta", r"\beta"), "uvxyz"
_JUMPS = ("sign", "floor", "ceil")


def _unstated(problem: str, given: str = "") -> Ambiguous:
    return Ambiguous(problem, Code.UNSTATED_DEPENDENCE, given)


def _either(context: Context, problem: str, other: str, variable: str) -> Ambiguous:
    """`problem` has a {} for each of the two names."""
    other, variable = context.scope.written(other), context.scope.written(variable)
    given = rf"{other} \text{{ constant}}"
    advice = rf"define {other} with :=, or give {other} \text{{ depends on }} {variable} or {given}"
    return _unstated(f"{problem.format(other, variable)}: {advice}", given)


def unspecified_value(context: Context, variables: Sequence[Syntax]) -> Term:
    """The meaning of the symbol that is being unfolded, of which a given says only that it depends on the variables."""
    scope, key = context.scope, context.unfolding[-1]
    arguments = (*[context.bound[index] for index in scope.definitions[key].indices], *map(context.value, variables))
    value = Call(f"{key}({', '.join('#' * len(variables))})", arguments, shape_of(context, key))
    if key in scope.random and not value.random:
        raise Undecided(f"{shown(key)} is random, so it can't be a function of what is not")
    # A given about it may hold at every value of the variable, and x_0 may be one of the values of x_t.
    stated = [clause for clause in scope.hypotheses if scope.sets.get(key) is not clause]
    if scope.definitions[key].head.indices or any(scope.key(u.reference) == key for c in stated for u in c.survey.uses):
        context.found.opaque.add(value.name)
    return value


def binding_of(context: Context, definition: Definition, symbol: Symbol) -> Binding:
    """What puts a definition back in the place of the symbol that stood for it."""
    slots: tuple[Term, ...] = index_slots(context, definition)[: len(symbol.indices)]
    return Binding(replace(symbol, indices=slots), instantiate(context, definition, slots))


def holding(context: Context, body: Term, variable: str, operate: Callable[[Term], N], kind: Derivation = "total") -> N:
    """An operator on the body, with the definitions that stay fixed put in only after it has acted."""
    if variable not in body.free or not (context.scope.definitions or kind == "contrasted"):
        return operate(body)
    held = set(_intermediates(context, body, variable, kind))
    forms = {part.form for part in held if isinstance(part, Named)}
    bindings: dict[str, Binding] = {}

    @cache
    def frozen(node: Node) -> Node:
        if isinstance(node, Named) and node.form in forms:
            slots = index_slots(context, context.scope.definitions[node.form])[: len(node.arguments)]
            stand_in = Symbol(node.form, node.shape, slots, is_random=node.random)
            bindings[node.form] = Binding(stand_in, defined_value(context, context.scope.definitions[node.form], slots))
            return replace(stand_in, indices=node.arguments)
        if isinstance(node, Call) and node in held:
            bindings[node.name] = Binding(Symbol(node.name.partition("(")[0], node.shape), node)
            return bindings[node.name].target
        return node.map(frozen) if variable in node.free else node

    return bind(operate(frozen(body)), bindings.values()) if held else operate(body)  # type: ignore[arg-type]


def _intermediates(context: Context, body: Term, variable: str, kind: Derivation) -> Iterator[Term]:
    """The definitions and inner calls that mention the variable and are held fixed all the same."""
    scope = context.scope
    levels: list[Term] = [body]
    for level in levels:
        defined, is_direct = _parts(context, level, variable)
        for part in defined:
            # What an inner derivative has held stays so under the next, which no longer sees why.
            choice = part.form, variable, kind
            if part.form in scope.constants:
                yield part
            elif part is not body and (
                choice in context.found.held or _is_held(context, part, level, variable, kind, is_direct)
            ):
                context.found.held.add(choice)
                yield part
            elif part.meaning not in levels:
                levels.append(part.meaning)
    for call in body.walk() if kind == "contrasted" else ():
        for inner in call.arguments if isinstance(call, Call) else ():
            is_path = isinstance(inner, Call) and [getattr(each, "name", "") for each in inner.arguments] == [variable]
            if is_path and _chooses_held(context, "usual", True, latex(inner), variable):
                yield inner


def _parts(context: Context, level: Term, variable: str) -> tuple[list[Named], bool]:
    """The outermost definitions that mention the variable, and whether it also stands outside them."""
    defined: dict[Named, None] = {}
    pending: list[Node] = [level]
    seen: set[Node] = set()
    while pending:
        node = pending.pop()
        if isinstance(node, Named) and node.form in context.scope.definitions and variable in node.free:
            defined[node] = None
        elif variable in node.free and node not in seen:
            seen.add(node)
            pending += [node.meaning] if isinstance(node, Named) else node.children
    return list(defined), any(isinstance(node, Symbol) and node.name == variable for node in seen)


def _is_held(context: Context, part: Named, level: Term, variable: str, kind: Derivation, is_direct: bool) -> bool:
    """Under a plain `=`, y = wx + ε may describe data and b = aw a point. Under ∂, x := t² may be a path."""
    clause = context.scope.definitions[part.form].clause
    name, is_described = shown(part.form), joined(clause.detail, "=")
    if kind == "contrasted":
        return _chooses_held(context, "usual", True, name, variable)
    if is_described and _cancels(part, level, variable):
        rest = [term for _, term in _summands(part) if variable not in term.free]
        is_model = any(term.random or (isinstance(term, Symbol) and letter(term.name) in _NOISES) for term in rest)
        if is_model or is_direct:
            return _chooses_held(context, "usual" if is_model else "open", is_model, name, variable)
    is_path = kind == "partial" and part.free == {variable} and "#" not in variable and part.shape.is_scalar
    return is_direct and (is_described or is_path) and _chooses_held(context, "usual", False, name, variable)


def _chooses_held(context: Context, kind: Kind, held_first: bool, name: str, variable: str) -> bool:
    ways = (f"{name} is held fixed", f"{name} moves with {shown(variable)}")
    advice = rf"give {name} \text{{ constant}} to hold it fixed, or define it with := and write d for ∂"
    doubt = Doubt("held-fixed", kind, ways if held_first else ways[::-1], advice)
    return bool(context.choices.choose(doubt)) != held_first


def _summands(value: Term, sign: int = 1) -> Iterator[tuple[int, Term]]:
    """The terms of a sum with their signs, through brackets and definitions."""
    match meaning(value):
        case Add(terms):
            yield from (pair for term in terms for pair in _summands(term, sign))
        case Mul((Number(factor), *rest)) if factor == -1:
            yield from _summands(Mul(tuple(rest)) if rest[1:] else rest[0], -sign)
        case plain:
            yield sign, plain


def _cancels(part: Named, level: Term, variable: str) -> bool:
    """Whether unfolding the definition takes the variable out of a sum, as y = wx + ε does out of y - wx."""
    own = {term for _, term in _summands(part) if variable in term.free}
    for node in level.walk():
        if isinstance(node, Add) and part in node.walk():
            terms = set(_summands(node))
            if any((1, term) in terms and (-1, term) in terms for term in own):
                return True
    return False


def is_contrasted(context: Context, operator: Operator) -> bool:
    """Whether a claim writes this partial derivative with d as well, so that the two are meant to differ."""
    if not operator.variables:
        return False
    total = operator if operator.is_total else replace(operator, is_total=True)
    return any(total in claim.parts[0].walk() for claim in context.scope.claims)


def check_dependence(
    context: Context, value: Term, symbol: Symbol, definition: Definition | None, kind: Derivation
) -> None:
    """Refuse a derivative by the symbol that would hold fixed what a recurrence or a spelling ties to it."""
    name, scope = shown(symbol.name), context.scope
    others = {node.name for node in value.walk() if isinstance(node, Symbol) and node != symbol} if scope.ties else ()
    for key, used in scope.ties:
        if key in others and symbol.name in used and key not in scope.constants:
            raise _either(context, "a given ties {} to {}", key, symbol.name)
    is_member = isinstance(value, Symbol) and value.name == symbol.name and value != symbol
    are_states = not symbol.shape.is_scalar and all(isinstance(index, Number) for index in symbol.indices)
    if is_member and (Add in value.kinds or Add in symbol.kinds or are_states):
        raise _unstated(f"nothing says how one {name} depends on another: write out the term that is differentiated")
    if definition and definition.key == symbol.name and definition.clause.kind != "dependence":
        ingredients = binding_of(context, definition, symbol).free - scope.integers
        is_scalar = not symbol.indices and not any("#" in key or scope.is_array(key) for key in ingredients)
        is_changed = symbol.name not in value.free or (is_scalar and len(ingredients) == 1)
        if is_changed and not ingredients.isdisjoint(value.free) and not _is_coordinate(context, symbol, value):
            raise _unstated(f"the differentiated term is not written in terms of {name} alone: define it so")
    if symbol.name not in value.free:
        inner = value
        while isinstance(inner, Derivative | Entry):
            inner = inner.body if isinstance(inner, Derivative) else inner.array
        if isinstance(inner, Symbol) and inner.name not in scope.constants:
            raise _either(context, _UNSAID, inner.name, symbol.name)
        if isinstance(inner, Call) or (symbol.name in PARAMETERS and Call in inner.kinds):
            raise _unstated(f"nothing says how the differentiated term depends on {name}: define it with :=")
    for other in sorted(value.free - scope.constants - scope.integers - {symbol.name}):
        is_loss = (
            letter(other) in LOSSES and any(getattr(term, "name", "") == other for _, term in _summands(value))
        ) or (other == "Z" and symbol.name in PARAMETERS)
        is_fitted = letter(symbol.name) in _WEIGHTS and letter(other) == "y" and r"\hat" in accents(other)
        is_function = kind == "total" and symbol.name in "xt" and symbol.name not in value.free and other in _FUNCTIONS
        if is_loss or is_fitted or is_function:
            raise _either(context, _UNSAID, other, symbol.name)
    check_members(context, value, symbol, symbol.name)


def _is_coordinate(context: Context, symbol: Symbol, value: Term) -> bool:
    """Whether the value is such as f(x, y), with the symbol and other defined names for arguments."""
    call = meaning(value)
    if not isinstance(call, Call) or symbol not in call.arguments:
        return False
    others = [each for each in call.arguments if each != symbol]
    return all(isinstance(each, Named) and each.form in context.scope.definitions for each in others)


def check_members(context: Context, body: Term, variable: Symbol, name: str, grows: bool = False) -> None:
    """Refuse to vary θ but not θ_1, θ_j but not the θ of L(θ) or their mean, or an N that `grows` but not N_k.

    `name` is the variable as it was written.
    """
    own, is_absent = letter(name), variable.name not in body.free
    for other in sorted(body.free - context.scope.constants - {variable.name, name}):
        if letter(other) != own:
            continue
        if (is_absent or (grows and "#" in other)) and (name == own or ("#" in other) != ("#" in name)):
            raise _unstated(
                rf"{shown(other)} may vary with {shown(name)}: declare {own} \in \mathbb{{R}}^n, or define it"
            )
        if "_" in name and "_" not in other:
            calls = [node for node in body.walk() if isinstance(node, Call)]
            if any(getattr(each, "name", "") == other for call in calls for each in call.arguments):
                raise missing_shape(f"{shown(name)} may be an entry of {other}: declare its shape", other)
            if "#" in name and accents(other) == (r"\bar",):
                raise _either(context, "{} may be the mean of the {}", other, name)


def refuse_ties(context: Context, claims: Sequence[Node], hypotheses: Sequence[Statement]) -> None:
    """Refuse an operator whose variable a hypothesis ties to something else under it, which would have to move too."""
    parts = [part for part in (*claims, *hypotheses) if not _OPERATORS.isdisjoint(part.kinds)]
    if not parts:
        return
    facts = [fact for fact in hypotheses if len(fact.free) > 1]
    links = [node for fact in facts for node in fact.walk() if isinstance(node, Compare | Distributed)]
    # A condition on a derivative picks the point. It makes nothing move in another such condition.
    motions = [link for link in links if Derivative not in link.kinds]
    for part in parts:
        for node in part.walk() if links or Integral in part.kinds else ():
            if isinstance(node, Integral) and Derivative in node.kinds:
                _refuse_jumps(node)
            if type(node) in _OPERATORS and (isinstance(node, Derivative) or part in claims):
                _refuse_tied(context, node, links if part in claims else motions)


def _refuse_tied(context: Context, node: Node, links: list[Compare | Distributed]) -> None:
    body: Node
    if isinstance(node, Proportional):
        variables, body = {variable.name for variable in node.variables}, node
    elif isinstance(node, Derivative):
        variables, body = {node.symbol.name}, node.body
    else:
        # Only a variable that the givens mention was renamed.
        assert isinstance(node, Integral | Limit | Optimum | Fold)
        variables, body = set(filter(None, [context.found.rebound.get(node.bound[0].name)])), node.body
    if not variables:
        return
    name, tied = min(variables), set(variables)
    equations = [_names(link, node) for link in links if _links(link, node, name) and not _random_names(link)]
    for _ in equations:
        tied = tied.union(*[names for names in equations if names & tied])
    # A law moves with its parameters, which matters to a derivative only under a mean.
    laws = [link for link in links if _links(link, node, name) and link.free & tied]
    moved = {each for link in laws for each in _random_names(link)}
    if isinstance(node, Derivative | Proportional):
        moved &= {each for part in body.walk() if isinstance(part, Expectation) for each in part.free}
    # The two values that ∝ compares must both meet the givens, whatever is tied.
    others = (tied if isinstance(node, Proportional) else tied & body.free) | (moved & body.free)
    if others := others - variables - (set() if isinstance(node, Proportional) else context.scope.constants):
        raise _either(context, "a given ties {} to {}, which the claim varies", min(others), name)


def _links(link: Compare | Distributed, operator: Node, name: str) -> bool:
    """Whether the hypothesis could make a symbol move. An inequality can in a limit, unless the variable escapes it."""
    if isinstance(link, Distributed) or link.relation == "=":
        return True
    if not isinstance(operator, Limit) or link.relation == "≠" or name not in link.free:
        return False
    lower, upper = (link.left, link.right) if link.relation in "<≤" else (link.right, link.left)
    if operator.target == INFINITY:
        return not (isinstance(upper, Symbol) and upper.name == name and name not in lower.free)
    return link.free.isdisjoint(operator.target.free) and not (isinstance(lower, Symbol) and lower.name == name)


def _names(link: Node, operator: Node) -> set[str]:
    """Sizes and indices move only in a limit."""
    symbols = [node for node in link.walk() if isinstance(node, Symbol) and node.name in link.free]
    return {each.name for each in symbols if not each.integer or isinstance(operator, Limit)}


def _random_names(link: Node) -> set[str]:
    return {node.name for node in link.walk() if isinstance(node, Symbol) and node.is_random}


def _refuse_jumps(integral: Integral) -> None:
    """The derivative of a jump has a mass for some authors and none for others."""
    for node in integral.body.walk():
        for part in node.body.walk() if isinstance(node, Derivative) and node.variable == integral.variable else ():
            is_jump = isinstance(part, Cases) or (isinstance(part, Apply) and part.function in _JUMPS)
            is_kink = isinstance(part, Apply) and part.function == "abs" and Derivative in node.children[0].kinds
            if (is_jump or is_kink) and integral.variable.name in part.free:
                raise Ambiguous("a jump under the derivative may or may not add to the integral: split it at the jump")
