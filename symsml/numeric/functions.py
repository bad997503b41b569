"""A formula as a Python function."""

from collections.abc import Sequence
from inspect import Parameter as Argument
from inspect import Signature
from typing import Any

import numpy as np

from symsml.errors import Undecided
from symsml.numeric.arrays import Calculator, Values, unsupported
from symsml.numeric.formulas import read_formula
from symsml.numeric.names import spelling
from symsml.numeric.parameters import Parameter, declared, offset_symbol, parameters, shown_sizes
from symsml.terms import ONE, Shape
from symsml.terms.latex import latex


class Function:
    """Takes arrays named after the symbols. Sizes are read off the arrays; other symbols of the givens are optional."""

    def __init__(self, formula: str, given: Sequence[str]) -> None:
        self._term, hypotheses = read_formula(formula, given)
        if part := unsupported(self._term):
            raise Undecided(f"NumPy has no rule for {latex(part)}")
        self._parameters = parameters([*declared(given), *hypotheses, self._term])
        used = {parameter.symbol.name for parameter in parameters([self._term])}
        self._needed = [parameter for parameter in self._parameters if parameter.symbol.name in used]
        sizes = shown_sizes(self._needed)
        positional = [parameter for parameter in self._needed if parameter.symbol.name not in sizes]
        optional = [parameter for parameter in self._parameters if parameter not in positional]
        self.__doc__ = latex(self._term)
        self.__signature__ = Signature(
            [Argument(parameter.name, Argument.POSITIONAL_OR_KEYWORD) for parameter in positional]
            + [Argument(parameter.name, Argument.KEYWORD_ONLY, default=None) for parameter in optional]
        )

    def __repr__(self) -> str:
        return f"<function {self.__signature__}: {self.__doc__}>"

    def __call__(self, /, *positional: Any, **named: Any) -> Any:
        arrays = self._arrays(self._bound(positional, named))
        if missing := [parameter.name for parameter in self._needed if parameter.symbol.name not in arrays]:
            raise TypeError(f"missing {', '.join(missing)}; the parameters are {self.__signature__}")
        calculator = Calculator(arrays)
        for parameter, array in arrays.values():
            _check_lengths(parameter, array, calculator)
        with np.errstate(all="ignore"):
            return shaped(np.array(calculator(self._term)), self._term.shape)

    def _bound(self, positional: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        names = {spelling(name): name for name in self.__signature__.parameters}
        respelled = {names.get(spelling(name), name): value for name, value in named.items()}
        try:
            if len(respelled) < len(named):
                raise TypeError("two arguments name the same symbol")
            return self.__signature__.bind_partial(*positional, **respelled).arguments
        except TypeError as error:
            raise TypeError(f"{error}; the parameters are {self.__signature__}") from None

    def _arrays(self, values: dict[str, Any]) -> dict[str, tuple[Parameter, Values]]:
        passed = [parameter for parameter in self._parameters if values.get(parameter.name) is not None]
        arrays = {parameter.symbol.name: (parameter, _array(parameter, values[parameter.name])) for parameter in passed}
        by_name = {parameter.symbol.name: parameter for parameter in self._parameters}
        for parameter, array in list(arrays.values()):
            for axis, length in zip(parameter.axes, array.shape, strict=True):
                if pair := offset_symbol(axis.last):
                    count = np.array(length + axis.first - 1.0 - pair[1])
                    arrays.setdefault(pair[0].name, (by_name[pair[0].name], count))
        return arrays


class Functions:
    """Several formulas under the same givens, as one function that takes keywords and returns a tuple."""

    def __init__(self, functions: Sequence[Function]) -> None:
        self._functions = functions

    def __repr__(self) -> str:
        return f"({', '.join(map(repr, self._functions))})"

    def __call__(self, /, **named: Any) -> tuple[Any, ...]:
        known = [set(map(spelling, function.__signature__.parameters)) for function in self._functions]
        if strays := [name for name in named if not any(spelling(name) in names for names in known)]:
            raise TypeError(f"no answer has a symbol named {strays[0]}")
        return tuple(
            function(**{name: value for name, value in named.items() if spelling(name) in names})
            for function, names in zip(self._functions, known, strict=True)
        )


def shaped(matrix: Values, shape: Shape) -> Any:
    """A float for a scalar, and one axis for a column or a row."""
    lengths = [length for length, extent in zip(matrix.shape, shape, strict=True) if extent != ONE]
    return matrix.reshape(lengths) if lengths else float(matrix.item())


def _array(parameter: Parameter, value: Any) -> Values:
    try:
        array = np.asarray(value).astype(float, casting="unsafe" if np.asarray(value).dtype == object else "same_kind")
    except (TypeError, ValueError):
        raise TypeError(f"{parameter.name} must hold real numbers") from None
    if array.ndim != len(parameter.axes):
        wanted = f"a {len(parameter.axes)}-D array" if parameter.axes else "a number"
        raise ValueError(f"{parameter.name} must be {wanted}, not an array of shape {array.shape}")
    if parameter.symbol.integer and np.any(array % 1 != 0):
        raise ValueError(f"{parameter.name} must be a whole number")
    return array


def _check_lengths(parameter: Parameter, array: Values, calculator: Calculator) -> None:
    for place, (axis, length) in enumerate(zip(parameter.axes, array.shape, strict=True)):
        if axis.last and axis.last.free <= calculator.arrays.keys():
            last = int(calculator.integers(axis.last))
            if length != last - axis.first + 1:
                raise ValueError(
                    f"{parameter.name} has shape {array.shape}, but its axis {place} runs "
                    f"from {axis.first} to {latex(axis.last)}" + f" = {last}" * bool(axis.last.free)
                )
