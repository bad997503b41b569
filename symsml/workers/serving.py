"""What a worker process does: it answers one request after another, within limits that the system enforces.

Counted steps bound all of symsml's own loops. These limits are a backstop for a call into Z3 or FLINT, which no Python
code can interrupt, and are far above what any step needs.
"""

import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import IO, Any, NamedTuple

_MOST_BYTES = 4 << 30


class Cause(StrEnum):
    BUG = "bug"
    CRASH = "crash"
    TIME = "time"
    MEMORY = "memory"


_WORDS = {
    Cause.BUG: "a bug in symsml stopped this check",
    Cause.CRASH: "the process that ran this check crashed",
    Cause.TIME: "this check ran too long, and was stopped",
    Cause.MEMORY: "this check ran out of memory",
}


class Failure(NamedTuple):
    """Why an item has no result. As a string it is a message for the user."""

    cause: Cause
    detail: str = ""
    traceback: str = ""

    def __str__(self) -> str:
        return f"{_WORDS[self.cause]}: {self.detail}" if self.detail else _WORDS[self.cause]


def guarded(function: Callable[..., Any], *arguments: Any) -> Any:
    """The function's result, or a `Failure` if it raises."""
    try:
        return function(*arguments)
    except MemoryError:
        return Failure(Cause.MEMORY)
    except Exception as error:
        from traceback import format_exc

        return Failure(Cause.BUG, repr(error), format_exc())


def messages(stream: IO[bytes]) -> Iterator[Any]:
    """What is sent down a pipe between a worker and its parent, until the sender ends."""
    while True:
        try:
            yield pickle.load(stream)
        except (EOFError, pickle.UnpicklingError):
            return


def serve(answer: Callable[[Any], Any], requests: Iterable[Any], replies: IO[bytes], seconds: float) -> None:
    """Reply to each request. One that takes more than `seconds` of processor time ends this process."""
    # FLINT prints its last words, which must not land in a report.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.disable()
    _limit_resources()
    for request in requests:
        _end_after(seconds)
        reply = guarded(pickle.dumps, guarded(answer, request))
        _end_after(0)
        replies.write(pickle.dumps(reply) if isinstance(reply, Failure) else reply)
        replies.flush()


def serve_as_a_program(seconds: float) -> None:
    """Serve on the standard streams. Each request is a pickled function and its argument."""
    from queue import SimpleQueue
    from threading import Thread

    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        for message in messages(sys.stdin.buffer):
            requests.put(message)
        os._exit(0)  # The parent has ended, perhaps while a request is being answered.

    def answer(request: bytes) -> Any:
        function, item = pickle.loads(request)
        return function(item)

    Thread(target=listen, daemon=True).start()
    serve(answer, iter(requests.get, None), os.fdopen(os.dup(1), "wb"), seconds)


def _limit_resources() -> None:
    if sys.platform == "win32":
        return
    import resource

    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux" and os.path.exists("/proc/self/statm"):
        with open("/proc/self/statm", "rb") as sizes:
            wanted = int(sizes.read().split()[0]) * resource.getpagesize() + _MOST_BYTES
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY or wanted < soft:
            resource.setrlimit(resource.RLIMIT_AS, (wanted, hard))


def _end_after(seconds: float) -> None:
    """Start the timer, or with 0 stop it. Windows has none for processor time, so there it follows the clock."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()
