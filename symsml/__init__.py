"""A proofreader for the mathematics of machine learning. docs/api.md lists what is public."""

from importlib import import_module

# The command can't catch Ctrl-C until this module has loaded, and `typing` would take most of that time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from symsml.checking import Hint, Result, Verdict, check
    from symsml.checking.batches import check_many
    from symsml.deriving import (
        Derivation,
        DerivationError,
        Step,
        complete_square,
        derive,
        dual,
        maximize,
        minimize,
        prove,
        solve,
    )
    from symsml.errors import ReadError
    from symsml.instances import Counterexample
    from symsml.symbolic import Gradient, IndexedMatrix, MatrixSum, Optimum, RandomIndexed, Relation, Vec
    from symsml.workspace.api import Report, proofread, proofread_text

__all__ = [
    "Counterexample",
    "Derivation",
    "DerivationError",
    "Gradient",
    "Hint",
    "IndexedMatrix",
    "MatrixSum",
    "Optimum",
    "RandomIndexed",
    "ReadError",
    "Relation",
    "Report",
    "Result",
    "Step",
    "Vec",
    "Verdict",
    "check",
    "check_many",
    "complete_square",
    "derive",
    "dual",
    "maximize",
    "minimize",
    "proofread",
    "proofread_text",
    "prove",
    "solve",
]

# Each name is imported on first use, since deriving needs SymPy, which takes half a second to load.
_HOMES = {
    "Counterexample": "instances",
    "Derivation": "deriving",
    "DerivationError": "deriving",
    "Gradient": "symbolic",
    "Hint": "checking",
    "IndexedMatrix": "symbolic",
    "MatrixSum": "symbolic",
    "Optimum": "symbolic",
    "RandomIndexed": "symbolic",
    "ReadError": "errors",
    "Relation": "symbolic",
    "Report": "workspace.api",
    "Result": "checking",
    "Step": "deriving",
    "Vec": "symbolic",
    "Verdict": "checking",
    "check": "checking",
    "check_many": "checking.batches",
    "complete_square": "deriving",
    "derive": "deriving",
    "dual": "deriving",
    "maximize": "deriving",
    "minimize": "deriving",
    "proofread": "workspace.api",
    "proofread_text": "workspace.api",
    "prove": "deriving",
    "solve": "deriving",
}


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module 'symsml' has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(f"symsml.{_HOMES[name]}"), name)
    return found


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: "Any") -> None:
    """What `%load_ext symsml` calls."""
    shell.register_magic_function(import_module("symsml.ipython").symsml, "cell")
