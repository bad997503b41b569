"""Equal optimisers, and claims about an index at which a maximum is attained.

Two objectives have the same optimisers if they put all points in the same order. Increasing functions, positive factors
and added constants are peeled off both, until what is left of one is a multiple of the other, plus a constant.
"""

from collections.abc import Iterator
from dataclasses import replace

from symsml.checking.result import Result, Verdict
from symsml.checking.series.reduction import Reduction
from symsml.elaboration.series.optimisers import PART
from symsml.errors import Undecided, attempt
from symsml.names.spelling import letter
from symsml.provers.analysis.cases import Case
from symsml.provers.analysis.intervals import parts_by
from symsml.terms import (
    FUNCTIONS,
    ONE,
    Add,
    And,
    Apply,
    Binder,
    Call,
    Compare,
    Fold,
    ForAll,
    Mul,
    Named,
    Node,
    Number,
    Optimum,
    Pow,
    Statement,
    Symbol,
    Term,
    substitute,
)
from symsml.terms.build import compare, conjuncts, fresh_name, is_equation, meaning, mul, subtract
from symsml.terms.conditions import conditions
from symsml.terms.latex import latex
from symsml.terms.orders import replaced
from symsml.terms.sets import is_member

_DENSITIES = tuple(letter + mark for letter in ("p", "q", "P", r"\pi") for mark in ("\\", "_", "^", "("))
# An undefined symbol with such a name may well depend on the variable.
_LOSSES = (*"LJRH", r"\ell", r"\Omega", "KL", "ELBO", "MSE", "RSS")
_Form = tuple[Term, int]  # An objective, and 1 if it is to be maximised or -1.


def optimiser_verdict(reduction: Reduction) -> Result | None:
    claim = reduction.problem.claim
    pair = _compared(claim)
    found = attempt(_same_optimisers, reduction, *pair) if pair else None
    if found is not None:
        return found
    if pair and not pair[0].variable.integer:
        return None
    return _with_witnesses(reduction, pair)


def _optimiser(value: Term) -> Optimum | None:
    """The argmax that the value is, or that picks it from a listed set."""
    value = meaning(value)
    if isinstance(value, Symbol) and is_member(value):
        value = value.indices[0]
    return value if isinstance(value, Optimum) and value.is_point else None


def _compared(claim: Statement) -> tuple[Optimum, Optimum] | None:
    if not is_equation(claim):
        return None
    first, second = _optimiser(claim.left), _optimiser(claim.right)
    if first is None or second is None or first.variable.shape != second.variable.shape:
        return None
    if getattr(meaning(claim.left), "name", "") != getattr(meaning(claim.right), "name", ""):
        return None
    # Each name for a best index may stand for another of several.
    is_named = isinstance(claim.left, Named) and isinstance(claim.right, Named) and first.variable.integer
    return None if is_named or first.variable.integer != second.variable.integer else (first, second)


def _same_optimisers(reduction: Reduction, first: Optimum, second: Optimum) -> Result | None:
    x = replace(first.variable, name=fresh_name(first.variable.name, reduction.names()))
    y = replace(x, name=fresh_name(x.name, reduction.names(x)))
    objectives = [substitute(each.body, {each.variable: x}) for each in (first, second)]
    feasible, other = [conjuncts(substitute(each.constraint, {each.variable: x})) for each in (first, second)]
    if set(feasible) != set(other) or not all(x.name in each.free for each in objectives):
        return None
    described = frozenset().union(*[fact.free for fact in reduction.problem.hypotheses])
    if any(letter(name) in _LOSSES for name in (objectives[0].free ^ objectives[1].free) - described):
        return None
    case = Case(
        reduction.prover([*reduction.problem.hypotheses, *feasible]), And(tuple(compare(o, "=", o) for o in objectives))
    )
    needs = [need for each in objectives for need in (*_positive_densities(each), *conditions(each))]
    assumed = []
    for need in dict.fromkeys(needs):
        if not (case.algebra.is_evident(need) or case.proves(need)):
            # Where a formula for one objective has no value, the other may have its optimum.
            if x.name in need.free and not _is_unspecified(need) and not x.integer:
                return None
            assumed.append(need)
            case = case.assuming(need)
    at_x = [*feasible, *assumed]
    facts = [*reduction.problem.hypotheses, *at_x, *[substitute(fact, {x: y}) for fact in at_x if x.name in fact.free]]
    case = Case(reduction.prover(facts), case.written)
    forms = [
        list(_forms(case, o, -1 if each.is_least else 1, x))
        for o, each in zip(objectives, (first, second), strict=True)
    ]
    for f, f_sign in reversed(forms[0]):
        for g, g_sign in reversed(forms[1]):
            if slope := _slope(case, f, g, x, y):
                if slope * f_sign * g_sign < 0:
                    return _opposite(reduction, objectives[0], x, y, facts)
                witness = reduction.ask(
                    compare(f, "=", f), facts if Call not in f.kinds else reduction.problem.hypotheses
                )
                method = "increasing maps between the objectives"
                return (
                    reduction.proved(method, [replace(witness, conditions=())], map(latex, assumed))
                    if witness
                    else None
                )
    return None


def _is_unspecified(node: Node) -> bool:
    return any(isinstance(part, Call) and not part.name.endswith(PART) for part in node.walk())


def _positive_densities(node: Node) -> Iterator[Statement]:
    if (
        isinstance(node, Call)
        and node.name.startswith(_DENSITIES)
        and not node.name.endswith(PART)
        and node.shape.is_scalar
    ):
        yield compare(node, ">", 0)
    elif isinstance(node, Fold):
        inside = _positive_densities(node.body)
        yield from (ForAll(node.index, node.lower, node.upper, f) if node.index.name in f.free else f for f in inside)
    elif Call in node.kinds and not isinstance(node, Binder) and not node.random:
        for child in (node.meaning,) if isinstance(node, Named) else node.children:
            yield from _positive_densities(child)


def _sign(case: Case, value: Term) -> int:
    return 1 if case.proves(compare(value, ">", 0)) else -1 if case.proves(compare(value, "<", 0)) else 0


def _forms(case: Case, value: Term, sign: int, x: Symbol) -> Iterator[_Form]:
    """Objectives with the same optimisers, from the outside in."""
    yield value, sign
    value = meaning(value)
    inner, turn = _peeled(case, value, x)
    if turn:
        yield from _forms(case, inner, sign * turn, x)
    elif (isinstance(value, Mul | Pow) or getattr(value, "operation", "") == "product") and _sign(case, value) > 0:
        yield Apply("log", value), sign


def _peeled(case: Case, value: Term, x: Symbol) -> _Form:
    """The part of which the value is a strictly increasing (1) or decreasing (-1) function, or else 0."""
    match value:
        case Add(parts) | Mul(parts):
            moving, fixed = ([part for part in parts if (x.name in part.free) is side] for side in (True, False))
            if isinstance(value, Add):
                return moving[0], int(len(moving) == 1)
            return mul(*moving), _sign(case, mul(*fixed)) if fixed else 0
        case Apply(function, argument):
            return argument, FUNCTIONS[function].slope
        case Pow(base, exponent) if x.name not in base.free:
            return exponent, _sign(case, subtract(base, 1)) if _sign(case, base) > 0 else 0
        case Pow(base, exponent) if x.name not in exponent.free:
            is_odd = isinstance(exponent, Number) and exponent.value > 0 and exponent.value % 2 == 1
            return base, _sign(case, exponent) if is_odd or case.proves(compare(base, "≥", 0)) else 0
    return value, 0


def _slope(case: Case, f: Term, g: Term, x: Symbol, y: Symbol) -> int:
    """The sign of c if g = c f + a constant, and 0 if that is not shown."""
    if f == g:
        return 1
    own, other = (parts_by(case.poly(each), x.name) for each in (f, g))
    shared = next((monomial for monomial in own if monomial and monomial in other), None)
    a, b = (case.term(own[shared]), case.term(other[shared])) if shared else (ONE, ONE)
    rises = [subtract(each, substitute(each, {x: y})) for each in (f, g)]
    if x.name in a.free | b.free or not case.vanishes(case.poly(subtract(mul(b, rises[0]), mul(a, rises[1])))):
        return 0
    return _sign(case, mul(a, b))


def _opposite(reduction: Reduction, objective: Term, x: Symbol, y: Symbol, facts: list[Statement]) -> Result | None:
    """What is best for one objective is worst for the other, so they share an optimiser only if they are constant."""
    described = {part.name for fact in reduction.problem.hypotheses for part in fact.walk() if isinstance(part, Call)}
    anything = replace(reduction, problem=replace(reduction.problem, opaque=reduction.problem.opaque & described))
    result = anything.ask(compare(objective, "=", substitute(objective, {x: y})), facts, search=True)
    note = f"the objectives put points in opposite orders; the sides are the first at {latex(x)} and at {latex(y)}"
    return reduction.refuted(result, note) if result.verdict is Verdict.REFUTED else None


def _with_witnesses(reduction: Reduction, pair: tuple[Optimum, Optimum] | None) -> Result | None:
    """Each best index becomes a symbol at which the extreme is attained. The claim must hold whichever it is."""
    problem = reduction.problem
    whole: And = And((problem.claim, *problem.hypotheses))
    if pair:
        whole = And(
            (compare(substitute(pair[1].body, {pair[1].variable: pair[0]}), "=", _extreme(pair[1])), *whole.parts[1:])
        )
    outer = whole.free
    facts: list[Statement] = []
    while (node := _innermost(whole)) is not None:
        best = _optimiser(node)
        if best is None or not best.free <= outer | {s for fact in facts for s in fact.free} or best.random:
            return None
        name = (
            node.form
            if isinstance(node, Named) and meaning(node) == best and not node.arguments
            else rf"\hat{{{best.variable.name}}}"
        )
        witness = Symbol(fresh_name(name, whole.free.union(*[fact.free for fact in facts])), integer=True)
        at_witness: dict[Symbol, Term] = {best.variable: witness}
        facts += [
            *conjuncts(substitute(best.constraint, at_witness)),
            compare(substitute(best.body, at_witness), "=", _extreme(best)),
        ]
        whole = replaced(whole, {node: replaced(meaning(node), {best: witness})})
    if not facts:
        return None
    result = reduction.ask(whole.parts[0], [*whole.parts[1:], *facts], search=True)
    is_about_index = any(
        _optimiser(side)
        for part in conjuncts(problem.claim)
        if isinstance(part, Compare)
        for side in (part.left, part.right)
    )
    if (
        pair
        and result.verdict is Verdict.REFUTED
        and set(conjuncts(substitute(pair[1].constraint, {pair[1].variable: pair[0].variable})))
        == set(conjuncts(pair[0].constraint))
    ):
        return reduction.refuted(
            result, "the sides are the second objective at a best index of the first, and at its own"
        )
    if pair or (is_about_index and result.verdict is Verdict.REFUTED):
        return reduction.unknown("the best indices were not shown to be the same, and ties may be broken in any way")
    return replace(result, _read=problem.claim)


def _innermost(node: Node) -> Term | None:
    """An optimiser over an index, or a name for one, with no other inside its objective."""
    found = [
        part
        for part in node.walk()
        if isinstance(part, Named | Optimum) and (best := _optimiser(part)) and best.variable.integer
    ]
    inner = [
        part for part in found if (best := _optimiser(part)) and not any(each in found for each in best.body.walk())
    ]
    return min(inner, key=lambda part: not isinstance(part, Named), default=None)


def _extreme(node: Optimum) -> Term:
    match conjuncts(node.constraint):
        case [Compare("≤", lower, first), Compare("≤", second, upper)] if first == second == node.variable:
            return Fold("min" if node.is_least else "max", node.variable, lower, upper, node.body)
    raise Undecided("an optimum over integers needs limits, as in 1 \\le k \\le K")
