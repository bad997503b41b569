"""Hypotheses that hold for every index in a range, and the members of a family that they cover."""

from collections.abc import Iterator

from symsml.algebra.lowering import Lowering, Scope
from symsml.algebra.poly import Index, Poly, Sort
from symsml.algebra.rebuild import in_range
from symsml.algebra.ring import as_index
from symsml.errors import Undecided
from symsml.terms import INFINITY, And, ForAll, Implies, Statement, Term
from symsml.terms.base import ValueRecord


class Quantified(ValueRecord):
    """`statement` holds for all values of the indices in `scope` at which the `guards` do."""

    statement: Statement
    scope: Scope
    guards: tuple[Statement, ...] = ()

    @property
    def indices(self) -> list[Index]:
        return [value.indices[0] for value in self.scope.values()]

    def at(self, values: dict[Index, Poly]) -> Scope:
        return {name: values.get(value.indices[0], value) for name, value in self.scope.items()}


def unquantify(lowering: Lowering, statement: Statement) -> Iterator[Quantified]:
    """The simple statements in a hypothesis. Leaving out a part that has no such form only loses proofs."""
    pending = [Quantified(statement, {})]
    while pending:
        item = pending.pop()
        match item.statement:
            case And(parts):
                pending += [Quantified(part, item.scope, item.guards) for part in reversed(parts)]
            case Implies(premise, conclusion):
                pending.append(Quantified(conclusion, item.scope, (*item.guards, premise)))
            case ForAll(index, lower, upper, body):
                try:
                    value = lowering.ring.value(lowering.ring.index(range_of(lowering, lower, upper, item.scope)))
                except Undecided:
                    continue
                if index.name not in item.scope and all(index.name not in guard.free for guard in item.guards):
                    pending.append(Quantified(body, item.scope | {index.name: value}, item.guards))
            case _:
                yield item


def range_of(lowering: Lowering, lower: Term | None, upper: Term | None, scope: Scope) -> Sort:
    low, high = (
        None if limit is None or limit == INFINITY else lowering.scalar(limit, scope) for limit in (lower, upper)
    )
    if any(limit is not None and (limit.indices or limit.random) for limit in (low, high)):
        raise Undecided("a range depends on another index")
    return lowering.ring.sort(low, high)


def match_indices(pattern: tuple[Poly, ...], actual: tuple[Poly, ...]) -> dict[Index, Poly] | None:
    """Values in range for the indices in `pattern` that turn it into `actual`."""
    values: dict[Index, Poly] = {}
    for wanted, value in zip(pattern, actual, strict=True):
        index = as_index(wanted)
        if index is None:
            if wanted.indices or wanted != value:
                return None
        elif values.setdefault(index, value) != value or value.random or not in_range(value, index.sort):
            return None
    return values
