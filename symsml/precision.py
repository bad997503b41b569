"""Arb keeps one precision for the whole process, so threads take turns at it."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

_LOCK = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with _LOCK, ctx.workprec(bits):
        yield
