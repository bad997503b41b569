"""Special cases of a problem about a random sequence, whose instances are easy to draw."""

from dataclasses import replace
from typing import TypeVar, cast

from symsml.errors import attempt
from symsml.terms import (
    ONE,
    ZERO,
    Distributed,
    Expectation,
    ForAll,
    Independent,
    Node,
    Problem,
    Sample,
    Statement,
    Symbol,
    Term,
    size,
    substitute,
)
from symsml.terms.build import add, compare, fresh_name, is_equation, mul, subtract
from symsml.terms.orders import replaced

N = TypeVar("N", bound=Node)


def _symbols(*nodes: Node) -> list[Symbol]:
    return list(dict.fromkeys(part for node in nodes for part in node.walk() if isinstance(part, Symbol)))


def _fixed(node: N, names: set[str]) -> N:
    """With these symbols constant, and without the conditions and means that they make idle."""
    if isinstance(node, Symbol):
        return cast(N, replace(node, is_random=False)) if node.name in names else node
    node = node.map(lambda child: _fixed(child, names)) if not names.isdisjoint(node.free) else node
    if isinstance(node, Expectation):
        given = tuple(each for each in node.given if each.random)
        return cast(N, Expectation(node.body, given) if node.body.random else node.body)
    return node


def _with_fixed(problem: Problem, names: set[str]) -> Problem | None:
    if any(names & each.free and each.kinds & {Distributed, Independent, Sample} for each in problem.hypotheses):
        return None
    hypotheses = tuple(_fixed(each, names) for each in problem.hypotheses)
    return replace(problem, claim=_fixed(problem.claim, names), hypotheses=hypotheses)


def without_noise(problem: Problem) -> Problem | None:
    """The case in which every random variable has one value."""
    names = {symbol.name for symbol in _symbols(problem.claim, *problem.hypotheses) if symbol.is_random}
    return _with_fixed(problem, names) if names else None


def with_noise_along_a_line(problem: Problem) -> Problem | None:
    """The case in which the one random symbol is its stated mean plus a normal multiple of a fixed array."""
    symbols = _symbols(problem.claim, *problem.hypotheses)
    random = [each for each in symbols if each.is_random]
    facts = [each for each in problem.hypotheses if is_equation(each)]
    means = [each for each in facts if [Expectation(symbol) for symbol in random] == [each.left]]
    if len(means) != 1 or means[0].right.random or any(Distributed in each.kinds for each in problem.hypotheses):
        return None
    taken = {each.name for each in symbols}
    noise = Symbol(fresh_name(r"\varepsilon", taken), is_random=True)
    value = add(means[0].right, mul(noise, Symbol(fresh_name("v", taken), random[0].shape)))
    values: dict[Node, Node] = {random[0]: value}
    others = [replaced(each, values) for each in problem.hypotheses if each is not means[0]]
    stated = Distributed(noise, "normal", (ZERO, ONE)), compare(random[0], "=", value)
    return replace(problem, claim=replaced(problem.claim, values), hypotheses=(*stated, *others))


def one_step(problem: Problem) -> Problem | None:
    """The case in which the step that the claim is about starts from a point that is not random.

    As everywhere, a given about all indices is taken at those that the problem uses.
    """
    counters = [each for each in _symbols(*[i for s in _symbols(problem.claim) for i in s.indices]) if each.integer]
    general = [each for each in problem.hypotheses if isinstance(each, ForAll)]
    if (
        len(counters) != 1
        or counters[0].name not in problem.claim.free
        or any(each.lower or each.upper for each in general)
    ):
        return None
    now, following = counters[0], add(counters[0], 1)
    facts: list[Statement] = [substitute(each.body, {each.index: now}) for each in general]
    updates = [fact for fact in facts if is_equation(fact) and getattr(fact.left, "indices", ()) == (following,)]
    values: dict[Node, Node] = {each.left: each.right for each in updates}
    states = {cast(Symbol, each).name for each in values}
    if not values or len(values) < len(updates):
        return None
    for each in general:
        if {symbol.name for symbol in _symbols(each.body) if symbol.indices} <= states:
            facts += (
                []
                if substitute(each.body, {each.index: now}) in updates
                else [substitute(each.body, {each.index: following})]
            )
    others = [each for each in problem.hypotheses if each not in general]
    claim = replaced(problem.claim, values)
    facts = [replaced(each, values) for each in (*others, *facts) if each not in updates]
    places: set[Term] = {index for symbol in _symbols(claim, *facts) for index in symbol.indices}
    if any(attempt(size, subtract(index, now)) != size(subtract(now, now)) for index in places):
        return None
    return _with_fixed(replace(problem, claim=claim, hypotheses=tuple(facts)), states)
