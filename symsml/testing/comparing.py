"""A user's function against the exact value of a formula."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis.errors import NoSuchExample, Unsatisfiable

from symsml.errors import Undecided, attempt
from symsml.instances.instance import Instance
from symsml.numeric.arrays import Values
from symsml.numeric.functions import shaped
from symsml.numeric.names import spelling
from symsml.numeric.parameters import shown_sizes
from symsml.terms.latex import latex
from symsml.testing.spaces import Space, explaining
from symsml.testing.strategies import admissible
from symsml.testing.tensors import argument_forms, detached

_RTOL = 1e-6
_NEIGHBOURS = 3
_NEARBY = 0.1
_HOPELESS = 0.01  # If rounding can move the value by this share of its scale, the input shows nothing.


def assert_implements(
    function: Callable[..., Any],
    formula: object,
    given: Iterable[object] = (),
    *,
    rtol: float | None = None,
    examples: int = 100,
    max_size: int = 4,
) -> None:
    """Raise `AssertionError`, with a small input, unless `function` computes the formula wherever the givens hold.

    The formula is LaTeX, SymPy or a `Derivation`; of an equation, the right side is used. The function's parameters
    are named after the symbols. `ValueError` or `TypeError` means that the test itself could not be run.
    """
    __tracebackhide__ = True
    if rtol is not None and not 0 <= rtol < 1:
        raise ValueError(f"rtol must be at least 0 and below 1, not {rtol!r}")
    with explaining():
        comparison = _Comparison(function, Space(formula, given), rtol)
    search = settings(
        max_examples=examples,
        deadline=None,
        database=None,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    failures = admissible(comparison.space, max_size).map(comparison.failure)
    with suppress(NoSuchExample, Unsatisfiable):
        failure = find(failures, bool, settings=search, random=Random(0))
        assert failure
        raise AssertionError(failure.message) from failure.error
    if not comparison.agreed + comparison.excused:
        raise ValueError(f"no input was found at which the formula has a value, with max_size={max_size}")
    if comparison.excused > comparison.agreed:
        raise ValueError("at most inputs the values differ, but the formula is too ill-conditioned there to tell why")


@dataclass(frozen=True)
class _Failure:
    message: str
    error: Exception | None


class _Comparison:
    def __init__(self, function: Callable[..., Any], space: Space, rtol: float | None) -> None:
        self.function, self.space, self.rtol = function, space, rtol
        self.signature = _signature(function)
        self.names = _matched(self.signature, space)
        self.agreed = self.excused = 0
        self.forms = argument_forms()

    def failure(self, instance: Instance) -> _Failure | None:
        arrays = self.space.arrays(instance)
        try:
            exact = self.space.value(instance, {})
        except (Undecided, OverflowError):
            return None
        returned, error = self._call(arrays)
        values = None if error else _as_matrix(returned, exact, shaped(exact, self.space.term.shape))
        if values is None and not error:
            return self._described(arrays, exact, f"{_shown(returned)}, {_kind(returned)}", None)
        values = np.full_like(exact, np.nan) if values is None else values
        epsilon = float(np.finfo(values.dtype if values.dtype.kind == "f" else float).eps)
        rtol = max(_RTOL, epsilon**0.5) if self.rtol is None else self.rtol
        with np.errstate(all="ignore"):
            gaps = np.abs(values - exact)
            if not np.all(gaps <= rtol * np.abs(exact)):
                scale = self._scale(instance, exact)
                noise = attempt(self.space.uncertainty, instance, epsilon**0.75)
                if noise is None or not noise.max() <= _HOPELESS * scale.max():
                    self.excused += 1
                    return None
                if not np.all(gaps <= rtol * scale + noise):
                    return self._described(arrays, exact, f"raised {error!r}" if error else _shown(returned), error)
        self.agreed += 1
        return None

    def _call(self, arrays: dict[str, Any]) -> tuple[Any, Exception | None]:
        """The first form of arguments that the function accepts is the only one that it gets from then on."""
        in_order = [p for p in self.signature.parameters.values() if p.kind is p.POSITIONAL_ONLY]
        errors = []
        for name, form in self.forms.items():
            values = {own: form(deepcopy(arrays[symbol])) for own, symbol in self.names.items()}
            try:
                with np.errstate(all="ignore"):
                    returned = self.function(*[values.pop(p.name, p.default) for p in in_order], **values)
            except Exception as error:  # Whatever the code under test raises is a failure to shrink.
                errors.append(error)
            else:
                self.forms = {name: form}
                return detached(returned), None
        return None, ExceptionGroup(f"on {', and on '.join(self.forms)}", errors) if errors[1:] else errors[0]

    def _scale(self, instance: Instance, exact: Values) -> Values:
        """How large each entry is near this input, so that a zero that comes from cancellation has some room."""
        random, entries, scale = Random(0), self.space.entries(instance), np.abs(exact)
        for _ in range(_NEIGHBOURS):
            moved = {slot: x + random.uniform(-_NEARBY, _NEARBY) * (abs(x) or 1) for slot, x in entries.items()}
            with suppress(Undecided, OverflowError):
                scale = np.maximum(scale, np.abs(self.space.value(instance, moved)))
        return np.where(scale > 0, scale, scale.max() or 1)

    def _described(self, arrays: dict[str, Any], exact: Values, outcome: str, error: Exception | None) -> _Failure:
        term, sizes = self.space.term, shown_sizes(self.space.parameters)
        unseen = [
            each.name
            for each in self.space.parameters
            if each.name not in self.names.values() and each.symbol.name in term.free - sizes
        ]
        rows = [f"{own} = {_shown(arrays[name])}" for own, name in self.names.items()]
        rows += [f"{name} = {_shown(arrays[name])}  (the function has no such parameter)" for name in unseen]
        rows += [f"function: {outcome}", f"formula:  {_shown(shaped(exact, term.shape))}"]
        title = f"{getattr(self.function, '__name__', 'the function')} does not implement {latex(term)}"
        return _Failure("\n  ".join([title, *rows]), error)


def _signature(function: Callable[..., Any]) -> inspect.Signature:
    """That of a PyTorch module is the signature of its `forward`."""
    try:
        return inspect.signature(getattr(function, "forward", function))
    except ValueError:
        name = getattr(function, "__name__", "f")
        raise TypeError(f"{name} does not name its parameters: wrap it, as in lambda x: {name}(x)") from None


def _matched(signature: inspect.Signature, space: Space) -> dict[str, str]:
    """The name of the symbol behind each of the function's parameters."""
    symbols = {spelling(each.name): each.name for each in space.parameters}
    names: dict[str, str] = {}
    for own, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            names |= {name: name for name in symbols.values() if name not in names.values()}
        elif parameter.kind is parameter.VAR_POSITIONAL:
            continue
        elif spelling(own) in symbols:
            names[own] = symbols[spelling(own)]
        elif parameter.default is parameter.empty:
            raise TypeError(
                f"the parameter {own} is no symbol; the symbols are {', '.join(symbols.values()) or 'none'}"
            )
    return names


def _as_matrix(returned: Any, exact: Values, expected: Any) -> Values | None:
    """None unless it holds real numbers in the formula's shape; a vector may also be a column."""
    with suppress(TypeError, ValueError):
        values = np.asarray(returned)
        if values.dtype.kind in "biuf" and values.shape in (np.shape(expected), exact.shape):
            return values.reshape(exact.shape)
    return None


def _kind(returned: Any) -> str:
    is_real = isinstance(returned, float | int) or (isinstance(returned, np.ndarray) and returned.dtype.kind in "biuf")
    return f"which has the wrong shape {np.shape(returned)}" if is_real else "which is no real array of the right shape"


def _shown(value: Any) -> str:
    return repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)
