"""What a term needs in order to be defined, collected before anything is cancelled.

Under a derivative, each piece must also be differentiable: |x| needs x ≠ 0 there, and det A an invertible A.
"""

from collections.abc import Callable
from fractions import Fraction

from symsml.terms.abbreviations import zeros
from symsml.terms.base import Node, Statement, Term
from symsml.terms.build import compare, conjunction, conjuncts, fresh_index, meaning, shared
from symsml.terms.compositions import Composition
from symsml.terms.functions import FUNCTIONS
from symsml.terms.matrices import Det, Entry, MatPow
from symsml.terms.operators import Array, At, Binder, Cases, Derivative, Fold
from symsml.terms.scalars import INFINITY, ONE, Add, Apply, Mul, Named, Number, Pow, Symbol
from symsml.terms.spectra import Spectral
from symsml.terms.statements import TRUE, And, Compare, ForAll, Implies, Not, Or
from symsml.terms.substitution import bind

_HOLDS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "≠": Fraction.__ne__,
    "≤": Fraction.__le__,
    "≥": Fraction.__ge__,
    ">": Fraction.__gt__,
}


# Every condition starts at one of these.
_PARTIAL = frozenset([Pow, Apply, MatPow, Det, Entry, Cases, Spectral])


def conditions(node: Node) -> list[Statement]:
    """Inner conditions come first."""
    return list(_conditions(node))


@shared
def _conditions(node: Node) -> tuple[Statement, ...]:
    return tuple(_Collector(frozenset())(node))


def is_integer(term: Term) -> bool:
    match meaning(term):
        case Number(value):
            return value.denominator == 1
        case Symbol(integer=integer):
            return integer
        case Add(parts) | Mul(parts):
            return all(map(is_integer, parts))
        case Pow(base, Number(value)):
            return value > 0 and value.denominator == 1 and is_integer(base)
    return False


class _Collector:
    """`varying` names the variables of the derivatives that enclose the node."""

    def __init__(self, varying: frozenset[str]) -> None:
        self.varying = varying
        self._done: dict[Node, list[Statement]] = {}

    def __call__(self, node: Node) -> list[Statement]:
        if _PARTIAL.isdisjoint(node.kinds):
            return []
        found = self._done.get(node)
        if found is None:
            if found := self._rule(node):
                parts = [part for condition in found for part in conjuncts(condition) if not _is_plainly_true(part)]
                found = list(dict.fromkeys(parts))
            self._done[node] = found
        return found

    def _all(self, *nodes: Node) -> list[Statement]:
        return [condition for node in nodes if not _PARTIAL.isdisjoint(node.kinds) for condition in self(node)]

    def _varies(self, node: Node) -> bool:
        return not self.varying.isdisjoint(node.free)

    def _rule(self, node: Node) -> list[Statement]:
        match node:
            case Add() | Mul():
                return self._all(*node.children)
            case Pow(base, Number(ratio=(top, 1))) if top >= 0:
                return self(base)
            case Named(meaning=inner):
                return self(inner)
            case Derivative(body):
                return _Collector(self.varying | {node.symbol.name})(body) + self(node.variable)
            case At(body, bindings):
                moving = {binding.target.name for binding in bindings if self._varies(binding)}
                inside = [bind(condition, bindings) for condition in _Collector(self.varying | moving)(body)]
                return self._all(*[binding.value for binding in bindings if not binding.target.indices]) + inside
            case Fold(_, index, lower, upper, body) | Composition(index, lower, upper, body):
                return self._all(lower, upper) + _for_all(index, lower, upper, self(body))
            case Array(row, column, shape, body):
                return _for_all(row, ONE, shape.rows, _for_all(column, ONE, shape.columns, self(body)))
            case ForAll(index, lower, upper, body):
                return [ForAll(index, lower, upper, condition) for condition in self(body)]
            case Binder():
                hidden = {symbol.name for symbol in node.bound}
                return [condition for condition in self._all(*node.children) if hidden.isdisjoint(condition.free)]
            case Cases():
                return self._cases(node)
            case Implies(premise, conclusion):
                return self(premise) + [Implies(premise, condition) for condition in self(conclusion)]
        return self._all(*node.children) + self._own(node)

    def _own(self, node: Node) -> list[Statement]:
        match node:
            case Pow(base, exponent):
                return _entrywise(base, lambda value: self._power(value, meaning(exponent)))
            case Apply(function, argument):
                row = FUNCTIONS[function]
                rules = [rule for rule in (row.domain, row.smooth if self._varies(argument) else None) if rule]
                definition = row.definition
                if definition is not None:
                    rules.append(lambda value: And(tuple(self(definition(value)))))
                return [condition for rule in rules for condition in _entrywise(argument, rule)]
            case MatPow(matrix, exponent):
                invertible = compare(Det(matrix), "≠", 0)
                if isinstance(exponent, Number):
                    return [invertible] if exponent.value < 0 else []
                return [Or((compare(exponent, "≥", 0), invertible))]
            case Spectral("root", matrix):
                return [compare(matrix, "⪰", zeros(matrix.shape))]
            case Det(matrix) if self._varies(matrix):
                return [compare(node, "≠", 0)]
            case Entry(array, row_index, column_index):
                places = zip((row_index, column_index), array.shape, strict=True)
                return [And((compare(1, "≤", i), compare(i, "≤", extent))) for i, extent in places if i != ONE]
        return []

    def _power(self, base: Term, exponent: Term) -> Statement:
        if isinstance(exponent, Number):
            if exponent.value.denominator == 1:
                return compare(base, "≠", 0) if exponent.value < 0 else TRUE
            return compare(base, ">" if exponent.value < (1 if self._varies(base) else 0) else "≥", 0)
        if self._varies(exponent):
            return compare(base, ">", 0)
        at_zero = Or((compare(base, "≠", 0), compare(exponent, "≥", 1 if self._varies(base) else 0)))
        if is_integer(exponent):
            return at_zero
        return And((at_zero, Or((compare(base, "≥", 0), compare(exponent, "=", Apply("floor", exponent))))))

    def _cases(self, node: Cases) -> list[Statement]:
        found: list[Statement] = []
        passed: list[Statement] = []
        for condition, value in node.branches:
            borders = [c for c in condition.walk() if isinstance(c, Compare) and self._varies(c)]
            testing = self(condition) + [compare(c.left, "≠", c.right) for c in borders]
            found += [_guarded(passed, c) for c in testing]
            found += [_guarded([*passed, condition], c) for c in self(value)]
            passed.append(Not(condition))
        if node.branches[-1][0] != TRUE:
            found.append(Or(tuple(condition for condition, _ in node.branches)))
        return found


def _guarded(guards: list[Statement], condition: Statement) -> Statement:
    guards = [guard for guard in guards if guard != TRUE]
    return Implies(conjunction(guards), condition) if guards else condition


def _entrywise(value: Term, rule: Callable[[Term], Statement]) -> list[Statement]:
    if value.shape.is_scalar:
        return [rule(value)]
    row = fresh_index(value)
    column = fresh_index(value, row)
    cell = Entry(value, ONE if value.shape.rows == ONE else row, ONE if value.shape.is_column else column)
    return _for_all(row, ONE, value.shape.rows, _for_all(column, ONE, value.shape.columns, conjuncts(rule(cell))))


def _for_all(index: Symbol, lower: Term, upper: Term, found: list[Statement]) -> list[Statement]:
    """A limit on the index alone becomes a limit on the end of its range."""
    result: list[Statement] = []
    for condition in found:
        match condition:
            case Compare("≤", left, right) if left == index and index.name not in right.free and upper != INFINITY:
                result.append(compare(upper, "≤", right))
            case Compare("≤", left, right) if right == index and index.name not in left.free:
                result.append(compare(left, "≤", lower))
            case _:
                result.append(ForAll(index, lower, upper, condition) if index.name in condition.free else condition)
    return result


def _is_plainly_true(condition: Statement) -> bool:
    match condition:
        case Compare(relation, Number(left), Number(right)) if relation in _HOLDS:
            return _HOLDS[relation](left, right)
        case Compare("≤", left_side, right_side):
            return left_side == right_side
        case Or(parts):
            return any(map(_is_plainly_true, parts))
    return False
