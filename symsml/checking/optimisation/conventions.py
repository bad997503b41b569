"""What a reader takes optima and starred names to mean beside a described function."""

from dataclasses import replace

from symsml.instances.optimisation.models import described_functions
from symsml.terms import (
    MINUS_ONE,
    TRUE,
    Call,
    Compare,
    Expectation,
    ForAll,
    Mul,
    Node,
    Optimum,
    Problem,
    Statement,
    Symbol,
    Term,
)
from symsml.terms.abbreviations import norm
from symsml.terms.build import compare, conjunction, conjuncts, fresh_name, subtract
from symsml.terms.densities.nodes import unnamed
from symsml.terms.optimisation.nodes import GRADIENT, Everywhere, Has, Member, closed_parts, with_gradients
from symsml.terms.orders import replaced

_STARS = ("^*", "_*", r"^{\star}", r"^{\mathrm{opt}}", r"_{\mathrm{opt}}")
_FLOORS = (*_STARS, r"_{\mathrm{min}}", r"_{\mathrm{inf}}", r"^{\mathrm{inf}}")


def _parts(problem: Problem) -> list[Node]:
    return list(dict.fromkeys(part for each in (problem.claim, *problem.hypotheses) for part in closed_parts(each)))


def _trait(trait: str, call: Call, value: Node, region: str = "") -> Has:
    variable = Symbol(fresh_name("u", call.free), call.arguments[-1].shape)
    return Has(trait, variable, replace(call, arguments=(*call.arguments[:-1], variable)), (value,), region)  # type: ignore[arg-type]


def _as_trait(hypothesis: Statement) -> Statement:
    """A bound on all the values of a function or on the changes of its gradient, as the trait that it is."""
    match hypothesis:
        case Everywhere(point, Compare("≥", Call() as call, floor) | Compare("≤", floor, Call() as call)):
            if call.arguments == (point,) and call.shape.is_scalar and point.name not in floor.free:
                if isinstance(floor, Call) and floor.name == call.name:
                    return Has("least", point, call, floor.arguments)
                return Has("bounded below", point, call, (floor,))
        case Everywhere(first, Everywhere(second, Compare("≤", change, Mul((Symbol() as constant, distance))))):
            slopes = [part for part in change.walk() if isinstance(part, Call) and part.name.startswith(GRADIENT)]
            if slopes and constant.shape.is_scalar and constant not in (first, second) and not constant.indices:
                at_first, at_second = (replace(slopes[0], arguments=(each,)) for each in (first, second))
                if _is_distance(change, at_first, at_second) and _is_distance(distance, first, second):
                    value = Call(slopes[0].name.removeprefix(GRADIENT), (first,))
                    return conjunction([Has("smooth", first, value, (constant,)), compare(constant, ">", 0)])
    return hypothesis


def _is_distance(value: Term, one: Term, other: Term) -> bool:
    return value in (unnamed(norm(subtract(one, other))), unnamed(norm(subtract(other, one))))


def prepared(stated: Problem) -> Problem:
    """The problem with gradients as calls, a name for each minimum, and f^* as the infimum if nothing else is said."""
    claim = with_gradients(stated.claim)
    hypotheses = [part for each in stated.hypotheses for part in conjuncts(_as_trait(with_gradients(each)))]
    problem = replace(stated, claim=claim, hypotheses=tuple(hypotheses))
    parts, names = _parts(problem), {}
    taken = {part.name for part in parts if isinstance(part, Symbol)}
    for part in parts:
        match part:
            case Optimum(operation, variable, constraint, Call(_, (argument,)) as call) if part.is_least:
                region = constraint.region if isinstance(constraint, Member) and constraint.is_convex else ""
                if argument == variable and (constraint == TRUE or (region and operation != "inf")):
                    shape = part.shape if operation == "inf" else variable.shape
                    best = Symbol(
                        fresh_name("f^*" if operation == "inf" else "x^*", taken),
                        shape,
                    )
                    taken.add(best.name)
                    names[part] = replace(call, arguments=(best,)) if operation == "min" else best
                    hypotheses.append(_trait("infimum" if operation == "inf" else "least", call, best, region))
                    hypotheses += [Member(best, region, True)] if region else []
    # A given about every point, such as the inequality of Polyak and Łojasiewicz, uses f^* and does not define it.
    mentioned = frozenset().union(*[each.free for each in hypotheses if Everywhere not in each.kinds])
    if not any(Member in each.kinds for each in hypotheses):
        for call, floor in _floors(problem):
            hypotheses += [_trait("infimum", call, floor)] if floor.name not in mentioned else []
    changes: dict[Node, Node] = dict(names.items())
    return replace(problem, claim=replaced(claim, changes), hypotheses=tuple(replaced(h, changes) for h in hypotheses))


def _floors(problem: Problem) -> list[tuple[Call, Symbol]]:
    symbols = [part for part in _parts(problem) if isinstance(part, Symbol) and part.shape.is_scalar]
    return [
        (call, symbol)
        for name, call in described_functions(problem).items()
        for symbol in symbols
        if symbol.name in [name.removesuffix("(#)") + mark for mark in _FLOORS]
    ]


def narrowest(problem: Problem) -> Problem | None:
    """What a counterexample must meet: x^* is a minimiser, f^* the minimum, and a step size not negative.

    None if that is in doubt.
    """
    functions = {name: call for name, call in described_functions(problem).items() if call.shape.is_scalar}
    parts = _parts(problem)
    stems = {name[: min(name.find(mark) % len(name) for mark in "(_^")] for name in functions}
    others = [p for p in parts if isinstance(p, Call) and p.name.removeprefix(GRADIENT) not in functions]
    if any(call.shape.is_scalar or call.name.removeprefix(GRADIENT).startswith(tuple(stems)) for call in others):
        return None  # It may be a sample of a described function, or a sum of them.
    if any(map(_may_be_general, problem.hypotheses)):
        return None
    more: list[Statement] = [_trait("infimum", call, floor) for call, floor in _floors(problem)]
    settled = [
        each.parameters[0] for each in (*parts, *more) if isinstance(each, Has) and each.trait in ("least", "infimum")
    ]
    for symbol in (p for p in parts if isinstance(p, Symbol) and p.name.endswith(_STARS) and p not in settled):
        calls = [call for call in functions.values() if call.arguments[-1].shape == symbol.shape]
        if calls[1:] or any(call.arguments[1:] for call in calls):
            return None
        more += [_trait("least", call, symbol) for call in calls]
    more += _positive_steps(problem)
    described = described_functions(problem)
    return replace(problem, hypotheses=(*problem.hypotheses, *more), opaque=problem.opaque.difference(described))


def _positive_steps(problem: Problem) -> list[Statement]:
    """Nobody means a negative step size."""
    parts = [part for each in (problem.claim, *problem.hypotheses) for part in each.walk()]
    moves = [part for part in parts if isinstance(part, Mul) and MINUS_ONE in part.factors]
    moves = [move for move in moves if getattr(move.factors[-1], "name", "").startswith(GRADIENT)]
    sizes = [each for move in moves for each in move.factors if isinstance(each, Symbol) and each.shape.is_scalar]
    index = Symbol(fresh_name("i", problem.claim.free), integer=True)
    signs = [
        compare(replace(size, indices=(index,) * len(size.indices)), "≥", 0) for size in sizes if not size.indices[1:]
    ]
    return [ForAll(index, None, None, sign) if index.name in sign.free else sign for sign in dict.fromkeys(signs)]


def _may_be_general(hypothesis: Statement) -> bool:
    """f(x) ≥ 0, with no "for all", may still be meant for every x."""
    if not isinstance(hypothesis, Compare) or Expectation in hypothesis.kinds or not hypothesis.shape.is_scalar:
        return False
    points = [part.arguments[-1] for part in hypothesis.walk() if isinstance(part, Call)]
    return any(isinstance(p, Symbol) and not p.indices and not p.name.endswith((*_STARS, "_0")) for p in points)
