"""Arb keeps one precision for the whole process, so threads take turns at it."""

from threading import RLock

from flint import ctx

_LOCK = RLock()


class precision:
    """A class, since `contextmanager` and `ctx.workprec` together cost more than a small evaluation."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        _LOCK.acquire()
        self.outer, ctx.prec = ctx.prec, self.bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self.outer
        _LOCK.release()
