"""A proofreader for the mathematics of machine learning. docs/api.md lists what is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symsml.checking import Hint, Result, Verdict, check
    from symsml.errors import ReadError
    from symsml.instances import Counterexample

__all__ = ["Counterexample", "Hint", "ReadError", "Result", "Verdict", "check"]

# Each name is imported on first use, since deriving needs SymPy, which takes half a second to load.
_HOMES = {
    "Counterexample": "instances",
    "Hint": "checking",
    "ReadError": "errors",
    "Result": "checking",
    "Verdict": "checking",
    "check": "checking",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symsml' has no attribute {name!r}")
    return getattr(import_module(f"symsml.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
