"""PyTorch's tensors, in and out of a function under test. PyTorch is used only if the caller has loaded it."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np


def argument_forms() -> dict[str, Callable[[Any], Any]]:
    """The ways to pass an array or a number to the function, by name and in the order to try them."""
    forms: dict[str, Callable[[Any], Any]] = {"NumPy arrays": lambda value: value}
    if torch := sys.modules.get("torch"):
        # Going through NumPy keeps a float in double precision. A size or an index stays an int.
        forms["PyTorch tensors"] = lambda value: value if isinstance(value, int) else torch.as_tensor(np.asarray(value))
    return forms


def detached(value: Any) -> Any:
    """A tensor as a NumPy array, without its gradient; a list of tensors likewise; and anything else as it is."""
    if isinstance(value, list | tuple):
        return [detached(item) for item in value]
    return value.detach().cpu().numpy() if hasattr(value, "detach") else value
