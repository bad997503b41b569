"""Models from Z3 at the sizes of one instance. They are only suggestions, and are examined like any other."""

from __future__ import annotations

from itertools import combinations
from operator import ge, gt, le, lt, sub
from typing import Any, ClassVar

import z3
from flint import fmpq, fmpq_poly

from symsml.budget import Budget
from symsml.instances.arithmetic import Arithmetic
from symsml.instances.chance import over_outcomes
from symsml.instances.evaluator import Evaluator, Rule
from symsml.instances.examination import BITS, Trial, scope_of
from symsml.instances.formal import Formal, working
from symsml.instances.instance import CHANCE, Instance
from symsml.instances.matrices import Value, cells_of, determinant, pack, pairwise, tabulate, transpose, unpack
from symsml.instances.numbers import Extended, NoValue, Scalar, Undefined, Unsupported, approximate
from symsml.instances.quotient import Quotient
from symsml.instances.scope import Scope
from symsml.instances.truth import limits
from symsml.precision import precision
from symsml.terms import And, Cases, Compare, ForAll, Iff, Implies, Not, Or, Statement

_MOST_UNKNOWNS = 14
# By the number of unknowns. Z3 counts little of its work on algebraic numbers, so only easy problems may reach it.
_HIGHEST_DEGREES = (16, 16, 8, 4, 3, 2, 2, 1)
_RESOURCE_LIMIT = 30_000
_STEPS_PER_CALL = 8000
_STEPS_PER_OPERATION = 6
_HIGHEST_ROOT = 4
_MOST_ROOTS_AND_DIVISORS = 3
_ORDERS = {"<": lt, "≤": le, ">": gt, "≥": ge}


class _Unknown(Extended):
    __slots__ = ("degree", "formula", "owner")
    rank = 2

    def __init__(self, formula: Any, owner: _Translator, degree: int = 1) -> None:
        owner.budget.spend(_STEPS_PER_OPERATION)
        if degree > _HIGHEST_DEGREES[min(owner.unknowns, len(_HIGHEST_DEGREES) - 1)]:
            raise Unsupported("a formula is too hard for Z3")
        self.formula, self.owner, self.degree = formula, owner, degree

    def plus(self, other: Scalar) -> Scalar:
        return _Unknown(self.formula + self.owner.real(other), self.owner, max(self.degree, _degree(other)))

    def times(self, other: Scalar) -> Scalar:
        return _Unknown(self.formula * self.owner.real(other), self.owner, self.degree + _degree(other))

    def reciprocal(self, math: Arithmetic) -> Scalar:
        self.owner.conditions.append(self.formula != 0)
        self.owner.unknowns += 1
        return _Unknown(1 / self.formula, self.owner, self.degree)

    def power(self, exponent: Scalar, math: Arithmetic) -> Scalar:
        if type(exponent) is not fmpq or exponent.q > _HIGHEST_ROOT:
            return super().power(exponent, math)
        self.owner.unknowns += 1
        root = _Unknown(z3.FreshReal(ctx=self.owner.context), self.owner)
        self.owner.conditions += [root.formula >= 0, math.integer_power(root, int(exponent.q)).formula == self.formula]
        return math.integer_power(root, int(exponent.p))

    def apply(self, function: str, math: Arithmetic) -> Scalar:
        x, real = self.formula, self.owner.real
        if function == "abs":
            return _Unknown(z3.If(x >= 0, x, -x), self.owner, self.degree)
        if function == "sign":
            return _Unknown(z3.If(x > 0, real(1), z3.If(x < 0, real(-1), real(0))), self.owner)
        return super().apply(function, math)


def _degree(x: Scalar) -> int:
    return x.degree if type(x) is _Unknown else 0


class _Translator(Evaluator):
    """The evaluator, run on unknowns."""

    rules: ClassVar[dict[type, Rule]] = Evaluator.rules | {Cases: lambda self, node, scope: self.cases(node, scope)}
    context: Any
    conditions: list[Any]
    unknowns: int

    def real(self, x: Scalar) -> Any:
        if type(x) is _Unknown:
            return x.formula
        x = fmpq(x) if type(x) is int else approximate(x)
        if x.height_bits() > 140:
            raise Unsupported("a number is too long for Z3")
        return z3.RealVal(str(x), self.context)

    def cases(self, node: Cases, scope: Scope) -> Value:
        result, reached = None, []
        for condition, term in node.branches:
            guard = z3.simplify(self.formula(condition, scope))
            if not z3.is_false(guard):
                reached.append((guard, self.value(term, scope)))
            if z3.is_true(guard):
                break
        for guard, value in reversed(reached):
            result = value if result is None else self._choice(guard, value, result)
        if result is None:
            raise Undefined("no case applies")
        return result

    def _choice(self, guard: Any, first: Value, second: Value) -> Value:
        return pairwise(
            lambda a, b: _Unknown(z3.If(guard, self.real(a), self.real(b)), self, max(_degree(a), _degree(b))),
            first,
            second,
        )

    def surely(self, statement: Statement, scope: Scope) -> Any:
        return z3.And(over_outcomes(self, scope, lambda inner, _: self.formula(statement, inner)), self.context)

    def formula(self, statement: Statement, scope: Scope) -> Any:
        self.budget.spend(3 * _STEPS_PER_OPERATION)
        match statement:
            case Compare(relation, left, right):
                return self._comparison(relation, pairwise(sub, self.value(left, scope), self.value(right, scope)))
            case And(parts) | Or(parts):
                join = z3.And if isinstance(statement, And) else z3.Or
                return join([self.formula(part, scope) for part in parts], self.context)
            case Not(inner):
                return z3.Not(self.formula(inner, scope))
            case Implies(a, b):
                return z3.Implies(self.formula(a, scope), self.formula(b, scope))
            case Iff(a, b):
                return self.formula(a, scope) == self.formula(b, scope)
            case ForAll(index, _, _, body) if (span := limits(self, statement, scope)) is not None:
                return z3.And([self.formula(body, Scope(scope, {index.name: fmpq(k)})) for k in span], self.context)
        raise Unsupported("a statement can't be put to Z3")

    def _comparison(self, relation: str, difference: Value) -> Any:
        if relation in "≻⪰":
            rows = unpack(difference).row_lists()
            self.budget.spend(2 ** len(rows))
            chosen = [c for count in range(len(rows)) for c in combinations(range(len(rows)), count + 1)]
            minors = [determinant(tabulate(len(c), len(c), lambda i, j, c=c: rows[c[i]][c[j]])) for c in chosen]  # type: ignore[misc]
            signs = self._comparison(">" if relation == "≻" else "≥", pack(len(minors), 1, minors))
            return z3.And(signs, self._comparison("=", pairwise(sub, difference, transpose(difference))))
        cells = [self.real(cell) for cell in cells_of(difference)]
        holds = z3.And([_ORDERS[relation](x, 0) if relation in _ORDERS else x == 0 for x in cells], self.context)
        return z3.Not(holds) if relation == "≠" else holds


def model(trial: Trial, failing: Statement | None, budget: Budget) -> Instance | None:
    """Values for the real entries that the trial read, which meet its hypotheses and make `failing` false."""
    setting, instance = trial.setting, trial.instance
    whole, read = {symbol.name for symbol in trial.symbols if symbol.integer}, trial.slots
    events = {name for (name, _), domain in setting.domains.items() if domain.choices}
    has_events = any(slot[0] in events and slot[2] for slot in read)
    # Unknown probabilities times unknown values would double the degree.
    fixed = whole | events if has_events else whole | {CHANCE}
    slots = [slot for slot in read if slot[0] not in fixed]
    if not 0 < len(slots) <= _MOST_UNKNOWNS or budget.available < _STEPS_PER_CALL:
        return None
    translator = _Translator(setting, instance.changed({}), budget, exact=True)
    translator.context, translator.conditions, translator.unknowns = z3.Context(), [], len(slots)
    unknowns = {slot: z3.Real(f"x{k}", translator.context) for k, slot in enumerate(slots)}
    translator.instance.entries.update({slot: _Unknown(x, translator) for slot, x in unknowns.items()})
    solver = z3.SolverFor("QF_NRA", ctx=translator.context)
    solver.set("rlimit", _RESOURCE_LIMIT)
    solver.set("ctrl_c", False)  # Z3 would swallow it.
    with working(BITS, budget):
        try:
            if failing:
                solver.add(z3.Not(translator.surely(failing, translator.root)))
        except NoValue:
            return None
        for ground in trial.grounds:
            try:
                solver.add(translator.surely(ground.statement, scope_of(translator, ground)))
            except NoValue:
                continue  # The examination decides whether the model meets it anyway.
        for key, weights in translator.stored.items():
            if key[0] == CHANCE:
                solver.add([translator.real(weight) > 0 for weight in weights])
    if translator.unknowns > len(slots) + _MOST_ROOTS_AND_DIVISORS:
        return None
    solver.add(translator.conditions)
    budget.spend(_STEPS_PER_CALL)
    if solver.check() != z3.sat:
        return None
    found = solver.model()
    with precision(BITS):
        values = {slot: _number(found[x], translator.math) for slot, x in unknowns.items() if found[x] is not None}
    return instance.changed(values)


def _number(value: Any, math: Arithmetic) -> Scalar:
    """Exactly if it needs at most one square root."""
    if z3.is_rational_value(value):
        return fmpq(value.as_string())
    near = fmpq(value.approx(30).as_string())
    polynomial = fmpq_poly([fmpq(coefficient.as_string()) for coefficient in value.poly()])
    roots = [root for root in Quotient(polynomial, fmpq_poly([1])).roots(math) if type(root) is Formal]
    return next((root for root in roots if abs(approximate(root) - near) < fmpq(1, 10**25)), near)
