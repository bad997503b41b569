"""Keeps on a tree what was worked out from it. An unchanged side keeps its tree, so an edit repeats little work."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

from symsml.syntax.tree import Syntax

Rest = TypeVarTuple("Rest")
T = TypeVar("T")


def remembered(function: Callable[[Syntax, *Rest], T]) -> Callable[[Syntax, *Rest], T]:
    """Keep the function's latest result on its first argument. The function must be pure, and its result immutable.

    A cache by equality would not do: equal trees may stand at different places, and a result may hold their nodes.
    """
    name = f"_{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def remembering(tree: Syntax, *rest: *Rest) -> T:
        kept: tuple[tuple[*Rest], T] | None = getattr(tree, name, None)
        if kept is None or kept[0] != rest:
            kept = rest, function(tree, *rest)
            setattr(tree, name, kept)
        return kept[1]

    return remembering
