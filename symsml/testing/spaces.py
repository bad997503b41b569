"""A formula and its givens, read for testing: which arrays to draw, and the exact value at them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from symsml.budget import Budget
from symsml.checking.claims import listed
from symsml.errors import ShapeError, Undecided
from symsml.instances.description import plain
from symsml.instances.evaluator import Evaluator
from symsml.instances.formal import working
from symsml.instances.instance import Instance, Slot
from symsml.instances.matrices import Value, cells_of, unpack
from symsml.instances.numbers import MOST_BITS, ball, rational
from symsml.instances.setting import Setting
from symsml.numeric.arrays import Values
from symsml.numeric.formulas import read_formula
from symsml.numeric.parameters import Axis, Parameter, declared, parameters
from symsml.terms import (
    LAWS,
    ONE,
    TRUE,
    And,
    Call,
    Compare,
    Distributed,
    Expectation,
    Fold,
    Independent,
    Number,
    Sample,
    Symbol,
    Term,
)
from symsml.terms.latex import latex

Point = dict[Slot, float]

STEPS = 400_000
_BITS, _DIGITS = 256, 20
_LENGTH = Symbol(r"\mathrm{length}", integer=True)


@contextmanager
def explaining() -> Iterator[None]:
    try:
        yield
    except (ShapeError, Undecided) as stop:
        raise ValueError(f"can't test with this: {stop}") from None


class Space:
    """Unless the formula takes an expectation, random variables are data: any values that their laws allow."""

    def __init__(self, formula: object, given: Iterable[object]) -> None:
        text, givens = _as_latex(formula, listed(given))
        term, hypotheses = read_formula(text, givens)
        nodes: list[Any] = [*declared(givens), *hypotheses, term]
        if Expectation not in term.kinds:
            nodes, hypotheses, term = list(map(_as_data, nodes)), tuple(map(_as_data, hypotheses)), _as_data(term)
        if term.random:
            raise Undecided("the formula is random and also takes an expectation")
        if call := next((node for root in nodes for node in root.walk() if isinstance(node, Call)), None):
            raise Undecided(f"the function in {latex(call)} needs a definition")
        self.term = term
        self.parameters = _with_lengths([each for each in parameters(nodes) if not each.symbol.is_random])
        self.setting = Setting((*hypotheses, Compare("≥", _LENGTH, ONE)))
        # Evaluating this claim draws every array in full, and shows that the formula is defined.
        self.claim = And(tuple(Compare("=", whole, whole) for whole in (*map(_whole, self.parameters), term)))

    def evaluator(self, instance: Instance) -> Evaluator:
        return Evaluator(self.setting, instance, Budget(STEPS, "evaluating the formula"))

    def value(self, instance: Instance, moved: Point) -> Values:
        """The formula as a matrix, correctly rounded, with some entries of the instance moved."""
        evaluator = self.evaluator(instance.changed({slot: rational(Fraction(x)) for slot, x in moved.items()}))
        with working(_BITS, evaluator.budget):
            return _floats(evaluator.value(self.term, evaluator.root))

    def uncertainty(self, instance: Instance, error: float) -> Values:
        """A bound on what a relative error in the inputs does to the formula, worked out as it is written."""
        with working(_BITS, Budget(STEPS)):
            balls = {slot: arb(x, abs(x) * error) for slot, x in self.entries(instance).items() if x}
            evaluator = self.evaluator(instance.changed(balls))
            value = evaluator.value(self.term, evaluator.root)
            return np.array([float(ball(cell).rad()) for cell in cells_of(value)]).reshape(unpack(value).rows, -1)

    def arrays(self, instance: Instance) -> dict[str, Any]:
        evaluator = self.evaluator(instance)
        with working(_BITS, evaluator.budget):
            return {parameter.name: _array(evaluator, parameter) for parameter in self.parameters}

    def entries(self, instance: Instance) -> Point:
        """Those that rounding could change: no integers, and no labels such as y ∈ {0, 1}."""
        real = {each.symbol.name for each in self.parameters if not each.symbol.integer}
        return {
            slot: _floats(value).item()
            for slot, value in instance.entries.items()
            if slot[0] in real and not ((domain := self.setting.domain(*slot[:2])) and domain.choices)
        }


def spans(evaluator: Evaluator, parameter: Parameter) -> list[range]:
    """The indices of a family's members."""
    lasts = [evaluator.integer(axis.last or _LENGTH, evaluator.root) for axis in parameter.members]
    return [range(axis.first, last + 1) for axis, last in zip(parameter.members, lasts, strict=True)]


def _as_latex(formula: object, given: tuple[Any, ...]) -> tuple[str, tuple[str, ...]]:
    if isinstance(formula, str) and all(isinstance(each, str) for each in given):
        return formula, given
    from symsml.deriving import Derivation
    from symsml.symbolic import transcribe

    if isinstance(formula, Derivation):
        given = (*formula.given, *formula.conditions, *given)
        formula = formula._formula()
    (text,), givens, _ = transcribe([formula], given)
    return text, givens


def _as_data(node: Any) -> Any:
    match node:
        case Symbol(is_random=True):
            return replace(node.map(_as_data), is_random=False)
        case Distributed(variable, law, values):
            return _as_data(And((*LAWS[law].valid(*values), *LAWS[law].support(variable, *values))))
        case Sample() | Independent():
            return TRUE
        case Compare() if Expectation in node.kinds:
            return TRUE
    return node.map(_as_data)


def _with_lengths(found: list[Parameter]) -> list[Parameter]:
    """A family with no stated range is as long as the others, if they agree."""
    lasts = {axis.last for parameter in found for axis in parameter.members if axis.last}
    usual = lasts.pop() if len(lasts) == 1 else _LENGTH
    return [each._replace(members=tuple(Axis(a.first, a.last or usual) for a in each.members)) for each in found]


def _whole(parameter: Parameter) -> Term:
    indices = [Symbol(rf"\mathrm{{place{place}}}", integer=True) for place in range(len(parameter.members))]
    whole: Term = replace(parameter.symbol, indices=tuple(indices))
    for index, axis in zip(indices, parameter.members, strict=True):
        whole = Fold("sum", index, Number(Fraction(axis.first)), axis.last or _LENGTH, whole)
    return whole


def _floats(value: Value) -> Values:
    cells = [float(plain(cell, _DIGITS, MOST_BITS)) for cell in cells_of(value)]
    return np.array(cells).reshape(unpack(value).rows, -1)


def _array(evaluator: Evaluator, parameter: Parameter) -> Any:
    symbol, ranges = parameter.symbol, spans(evaluator, parameter)
    own = [evaluator.integer(extent, evaluator.root) for extent in symbol.shape if extent != ONE]
    array = np.zeros([*map(len, ranges), *own], dtype=int if symbol.integer else float)
    for place in np.ndindex(*map(len, ranges)):
        indices = tuple(span[k] for span, k in zip(ranges, place, strict=True))
        array[place] = _floats(evaluator.member(symbol, indices, evaluator.root)).reshape(own)
    return array if array.ndim else array.item()
