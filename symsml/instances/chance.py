"""Random symbols and expectations: exact sums over finite laws, and moments for named ones."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from math import comb, prod
from operator import add, mul
from typing import TYPE_CHECKING, TypeVar

from flint import arb, fmpq

from symsml.instances.dual import primal
from symsml.instances.formal import NUMBERS
from symsml.instances.instance import CHANCE, PAIRWISE, Block, Indices
from symsml.instances.matrices import Value, cells_of, each, pack, pairwise, product, triangular_factors, unpack
from symsml.instances.moments import integrate
from symsml.instances.numbers import HALF, ONE, ZERO, Imprecise, Scalar, Undefined, Unsupported, is_integer, is_zero
from symsml.instances.outcomes import Outcome, Source, outcomes
from symsml.instances.polynomial import SUPPORTS, Polynomial, variable
from symsml.instances.scope import Scope
from symsml.terms import Distributed, Expectation, Independent, Symbol, Term
from symsml.terms.build import meaning

if TYPE_CHECKING:
    from symsml.instances.evaluator import Evaluator

T = TypeVar("T")
HALVED_LAWS = ("normal", "uniform")
_MOST_TRIALS = 200


def over_outcomes(evaluator: Evaluator, scope: Scope, visit: Callable[[Scope, Outcome], T]) -> list[T]:
    """Each outcome that is visited has positive probability."""
    math, results = evaluator.math, []
    outer = math.outcome
    try:
        for outcome in outcomes(evaluator.sources):
            evaluator.charge(24)
            math.outcome = outcome
            results.append(visit(Scope(scope), outcome))
    finally:
        math.outcome = outer
    return results


def expectation(evaluator: Evaluator, node: Expectation, scope: Scope) -> Value:
    if not node.body.random:
        return evaluator.value(node.body, scope)
    math = evaluator.math
    finite, kept = _conditions(evaluator, node.given, scope)

    def share(inner: Scope, outcome: Outcome) -> tuple[Value, Scalar]:
        for term, known in finite:
            cells = zip(_finite_cells(evaluator.value(term, inner)), known, strict=True)
            if any(math.sign(a - b) for a, b in cells):
                return ZERO, ZERO
        value = each(lambda cell: integrate(cell, outcome, math, kept), evaluator.value(node.body, inner))
        mass = integrate(outcome.weight, outcome, math, kept) if finite else ZERO
        return pairwise(mul, value, outcome.weight), mass

    total, mass = ZERO, ZERO
    for value, weight in over_outcomes(evaluator, scope, share):
        total, mass = pairwise(add, total, value), mass + weight
    return pairwise(mul, total, math.reciprocal(mass)) if finite else total


def _conditions(
    evaluator: Evaluator, given: tuple[Term, ...], scope: Scope
) -> tuple[list[tuple[Term, list[Scalar]]], set[int]]:
    """The given terms with finite laws and their present values, and the sources that the other terms reveal."""
    finite, kept = [], set()
    for term in given:
        value = evaluator.value(term, scope)
        varying = [cell for cell in cells_of(value) if type(cell) is Polynomial]
        if not varying:
            finite.append((term, _finite_cells(value)))
            continue
        symbol = meaning(term)
        is_free = isinstance(symbol, Symbol) and symbol.name not in scope.bound
        law = is_free and isinstance(symbol, Symbol) and law_of(evaluator, symbol, evaluator.indices(symbol, scope))
        if not law or law[0].law == "laplace" or evaluator.instance.layout.coupling == "halved":
            raise Unsupported("a mean given a function of a continuous variable can't be evaluated")
        kept |= {source for cell in varying for monomial, _ in cell.terms for (source, _), _ in monomial}
    return finite, kept


def _finite_cells(value: Value) -> list[Scalar]:
    if any(type(primal(cell)) is Polynomial for cell in cells_of(value)):
        raise Unsupported("a mean given a function of a continuous variable can't be evaluated")
    return cells_of(value)


def probabilities(evaluator: Evaluator, block: Block) -> list[Scalar]:
    """The last is not stored, so that the others are free unknowns in an equation."""
    if block[0] == PAIRWISE:
        return [HALF, HALF]
    key = CHANCE, (block[0], len(block[1]))
    if key not in evaluator.stored:
        instance = evaluator.instance
        slots = [(*key, layer, 0, 0) for layer in range(instance.layout.outcomes - 1)]
        if not all(slot in instance.entries for slot in slots):
            instance.entries.update(zip(slots, instance.supply.probabilities(len(slots) + 1), strict=False))
        weights = [evaluator.entry(slot) for slot in slots]
        weights.append(ONE - sum(weights, ZERO))
        if any(type(p) in NUMBERS and evaluator.math.sign(p) <= 0 for p in weights):
            raise Undefined("a probability is not positive")
        evaluator.stored[key] = weights
    known: list[Scalar] = evaluator.stored[key]
    return known


def random_value(evaluator: Evaluator, symbol: Symbol, indices: Indices, rows: int, columns: int) -> Value:
    outcome, layout = evaluator.math.outcome, evaluator.instance.layout
    if outcome is None:
        raise Unsupported("a random term has no single value")
    if symbol.name in evaluator.setting.laws and (law := law_of(evaluator, symbol, indices)):
        origin = _origin(evaluator, symbol, indices) if layout.coupling == "shared" else (symbol.name, indices)
        value = _named_value(evaluator, outcome, origin, law[0].law, law[1])
        if layout.coupling == "halved" and law[0].law in HALVED_LAWS:
            _halve(evaluator, outcome, layout.place(symbol.name, indices).blocks[-1], cells_of(value)[0])
        if (unpack(value).rows, unpack(value).columns) != (rows, columns):
            raise Unsupported("a law does not have its variable's shape")
        return value
    evaluator.charge(12)
    table, blocks = layout.place(symbol.name, indices)
    layer = 0
    for block in blocks:
        choice = outcome.chosen.get(block)
        if choice is None:
            choice = outcome.choose(block, probabilities(evaluator, block))
        layer = (layer + choice) % 2 if block[0] == PAIRWISE else layer * layout.outcomes + choice
    return evaluator.table(symbol, table, layer, rows, columns)


def _halve(evaluator: Evaluator, outcome: Outcome, block: Block, value: Scalar) -> None:
    """Confine the value's source to one side of its median, by a fair coin: its law stays what it was."""
    weights = probabilities(evaluator, block)
    if weights[0] != HALF:
        raise Undefined("the coin is not fair")
    is_upper = outcome.choose(block, weights) > 0
    source = next((m[0][0][0] for m, _ in value.terms if m), None) if type(value) is Polynomial else None
    if source is not None and ("halved", source) not in outcome.chosen:
        law = outcome.sources[source].law
        (low, high), median = SUPPORTS[law], ZERO if law == "normal" else HALF
        outcome.intervals[source] = (median, high) if is_upper else (low, median)
        outcome.choose(("halved", source), [2 * ONE])


def law_of(evaluator: Evaluator, symbol: Symbol, indices: Indices) -> tuple[Distributed, list[Value]] | None:
    """The first named law that fits this member, with its parameters. One member's law is all of an i.i.d. family's."""
    key = "law", symbol.name, indices
    if key not in evaluator.stored:
        evaluator.stored[key] = _find_law(evaluator, symbol, indices)
    found: tuple[Distributed, list[Value]] | None = evaluator.stored[key]
    return found


def _find_law(evaluator: Evaluator, symbol: Symbol, indices: Indices) -> tuple[Distributed, list[Value]] | None:
    identical = symbol.name in evaluator.instance.layout.identical
    for statement, quantified in evaluator.setting.laws.get(symbol.name, ()):
        places = list(zip(statement.variable.indices, indices, strict=True))
        bound = {p.name: fmpq(k) for p, k in places if isinstance(p, Symbol) and p.name in quantified}
        varies = frozenset().union(*[parameter.free for parameter in statement.parameters]) & quantified
        if (identical and varies) or any(quantified & p.free - set(bound) for p, _ in places) or varies - set(bound):
            raise Unsupported("a law's indices can't be matched")
        scope = Scope(evaluator.root, bound)
        if identical or all(evaluator.integer(place, scope) == k for place, k in places):
            if any(parameter.random for parameter in statement.parameters):
                raise Unsupported("a law with a random parameter can't be evaluated")
            parameters = [evaluator.value(parameter, scope) for parameter in statement.parameters]
            if any(type(cell) not in NUMBERS for value in parameters for cell in cells_of(value)):
                raise Unsupported("a law's parameter varies")
            return statement, parameters
    return None


def _origin(evaluator: Evaluator, symbol: Symbol, indices: Indices) -> Hashable:
    layout = evaluator.instance.layout
    return layout.place(symbol.name, indices).blocks[-1] if layout.coupling != "none" else (symbol.name, indices)


def _named_value(evaluator: Evaluator, outcome: Outcome, origin: Hashable, law: str, parameters: list[Value]) -> Value:
    math, coupled = evaluator.math, evaluator.instance.layout.coupling == "shared"

    def identity(*values: Scalar) -> Hashable:
        if coupled and any(type(value) is arb for value in values):
            raise Imprecise("coupled laws need exact parameters")
        return (origin, *values) if coupled else origin

    def source(kind: str, *values: Scalar, number: int = 0) -> Scalar:
        if any(math.sign(value) <= 0 for value in values):
            raise Undefined("a law's parameter is not positive")
        key = "source", kind, number, identity(*values)
        if key not in evaluator.stored:
            evaluator.stored[key] = variable(len(evaluator.sources), evaluator.budget)
            evaluator.sources.append(Source(kind, values))
        return evaluator.stored[key]

    def centred_normal(variance: Scalar, number: int) -> Scalar:
        if not math.sign(variance):
            return ZERO
        if coupled:
            return math.power(variance, HALF) * source("normal", ONE, number=number)
        return source("normal", variance, number=number)

    match law, parameters:
        case "normal", [mean, variance]:
            if ("factors", id(variance)) not in evaluator.stored:
                evaluator.stored["factors", id(variance)] = triangular_factors(variance, math)
            factors = evaluator.stored["factors", id(variance)]
            if factors is None or unpack(variance).rows != unpack(variance).columns:
                raise Undefined("a variance is negative")
            noise = [centred_normal(d, k) for k, d in enumerate(factors[1])]
            if len(cells_of(mean)) > len(noise):
                raise Unsupported("a law does not have its variable's shape")
            return pairwise(add, mean, product(factors[0], pack(len(noise), 1, noise)))
        case "uniform", [low, high]:
            return low + (high - low) * source("beta", ONE, ONE)
        case "exponential", [rate]:
            return math.divide(source("gamma", ONE), rate)
        case "gamma", [shape, rate]:
            return math.divide(source("gamma", shape), rate)
        case "chi_squared", [degrees]:
            return 2 * source("gamma", degrees * HALF)
        case "laplace", [location, scale]:
            side = 2 * outcome.choose(("side", origin), [HALF, HALF]) - 1
            return location + side * scale * source("gamma", ONE)
        case "beta" | "poisson", _:
            return source(law, *parameters)
        case "bernoulli", [p] if coupled:
            return ONE if math.sign(source("beta", ONE, ONE) - p) < 0 else ZERO
        case "bernoulli" | "binomial", [*trials, p]:
            return _successes(evaluator, outcome, ("trials", identity(*parameters)), trials[0] if trials else ONE, p)
    raise Unsupported(f"the law {law} can't be evaluated")


def _successes(evaluator: Evaluator, outcome: Outcome, key: Hashable, trials: Scalar, p: Scalar) -> Scalar:
    math = evaluator.math
    if not is_integer(trials) or trials < 0 or math.sign(p) < 0 or math.sign(1 - p) < 0:
        raise Undefined("a law's parameter is outside its range")
    if not math.sign(p) or not math.sign(1 - p):
        return trials * math.sign(p)
    n = int(trials)
    if key not in evaluator.stored:
        evaluator.charge(n * max(n, _MOST_TRIALS) // 10)
        chances = [comb(n, k) * math.integer_power(p, k) * math.integer_power(1 - p, n - k) for k in range(n + 1)]
        evaluator.stored[key] = chances
    return fmpq(outcome.choose(key, evaluator.stored[key]))


def has_law(evaluator: Evaluator, statement: Distributed, scope: Scope) -> bool | None:
    found = law_of(evaluator, statement.variable, evaluator.indices(statement.variable, scope))
    if found is None or found[0].law != statement.law:
        return None
    stated = [cell for parameter in statement.parameters for cell in cells_of(evaluator.value(parameter, scope))]
    used = [cell for value in found[1] for cell in cells_of(value)]
    return found[0] is statement or all(is_zero(a - b) for a, b in zip(stated, used, strict=True)) or None


def origins(evaluator: Evaluator, symbol: Symbol, indices: Indices) -> tuple[Hashable, ...]:
    """Symbols that share no origin are independent."""
    if law_of(evaluator, symbol, indices):
        return (_origin(evaluator, symbol, indices),)
    return evaluator.instance.layout.place(symbol.name, indices).blocks


def are_independent(evaluator: Evaluator, statement: Independent, scope: Scope) -> bool | None:
    groups = [[(symbol, evaluator.indices(symbol, scope)) for symbol in group] for group in statement.groups]
    used = [{origin for member in group for origin in origins(evaluator, *member)} for group in groups]
    if sum(map(len, used)) == len(set().union(*used)):
        return True

    def values(inner: Scope, outcome: Outcome) -> tuple[tuple[Hashable, ...], Scalar]:
        cells = [[x for member in group for x in cells_of(evaluator.member(*member, inner))] for group in groups]
        if outcome.intervals or any(type(x) is not fmpq for x in (outcome.weight, *sum(cells, []))):  # noqa: RUF017
            raise Unsupported("independence can be evaluated only for finite rational laws")
        return tuple(map(tuple, cells)), outcome.weight

    joint: dict[tuple[Hashable, ...], Scalar] = {}
    margins: dict[tuple[int, Hashable], Scalar] = {}
    for point, weight in over_outcomes(evaluator, scope, values):
        joint[point] = joint.get(point, ZERO) + weight
        for part in enumerate(point):
            margins[part] = margins.get(part, ZERO) + weight
    return all(weight == prod(margins[part] for part in enumerate(point)) for point, weight in joint.items())
