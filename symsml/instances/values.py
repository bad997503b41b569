"""Evaluating a term at values that the caller gives."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from symsml.budget import Budget
from symsml.instances.description import plain, printed
from symsml.instances.evaluator import Evaluator
from symsml.instances.examination import BITS
from symsml.instances.instance import Indices, Instance
from symsml.instances.matrices import Value, pack
from symsml.instances.numbers import MOST_BITS, Scalar, Unsupported, rational
from symsml.instances.setting import Setting
from symsml.precision import precision
from symsml.terms import Statement, Symbol, Term

_STEPS = 400_000
_DIGITS = 30


class _Given:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values

    def cells(self, instance: Instance, symbol: Symbol, key: tuple[Indices, int], rows: int, columns: int) -> Value:
        name = printed(symbol.name, key[0])
        if symbol.is_random or name not in self.values:
            raise Unsupported(f"{name} has no value")
        cells = _flattened(self.values[name])
        if len(cells) != rows * columns:
            raise ValueError(f"{name} needs {rows * columns} entries, not {len(cells)}")
        return pack(rows, columns, cells)

    def coefficient(self) -> Scalar:
        raise Unsupported("an unspecified function has no value")

    def probabilities(self, count: int) -> list[Scalar]:
        raise Unsupported("only a named law can be evaluated")


def _flattened(value: Any) -> list[Scalar]:
    if isinstance(value, list | tuple):
        return [cell for part in value for cell in _flattened(part)]
    return [rational(Fraction(value))]


def evaluate(term: Term, values: Mapping[str, Any], laws: tuple[Statement, ...] = ()) -> Any:
    """A `Fraction`, a `Real` with up to 30 correct digits, or tuples of them; `Undecided` if there is no value.

    `values` holds numbers and nested lists by printed name (`x_1`), sizes included. `laws` are `Distributed` statements
    for the random symbols, which are taken to be independent.
    """
    evaluator = Evaluator(Setting(laws), Instance(_Given(values)), Budget(_STEPS, "the evaluation"))
    with precision(2 * BITS):
        return plain(evaluator.value(term, evaluator.root), _DIGITS, MOST_BITS)
