"""The two ways to start workers, as their parent sees them.

`multiprocessing` is not used: it imports the user's main script again, refuses to start in its own daemons, and leaves
busy workers behind when their parent is killed.
"""

import gc
import os
import pickle
import select
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO, Any, NamedTuple, NoReturn, Protocol

from symsml.workers.serving import Cause, Failure, messages, serve

# The reply of a worker that has ended.
ENDED: Any = object()
_PROGRAM = "import sys; sys.path[:] = sys.argv[2:]; from symsml.workers import serving as s; "
_PROGRAM += "s.serve_as_a_program(float(sys.argv[1]))"


class Worker(NamedTuple):
    """`stop` ends it at once, and gives its exit status: minus the signal, if one ended it."""

    requests: IO[bytes]
    replies: IO[bytes]
    stop: Callable[[], int]


class Starter(Protocol):
    # The seconds of waiting work for which one more worker is worth its start.
    worth: float

    def start(self) -> Worker: ...

    def request(self, index: int, item: Any) -> Any:
        """What to send to a worker, for it to work on this item."""

    def reply(self, busy: Sequence[Worker], timeout: float) -> tuple[Worker, Any] | None:
        """The next reply of any of these workers, if one comes in time."""


def can_fork() -> bool:
    """A fork is unsafe on macOS, and wherever another thread may hold a lock."""
    return sys.platform == "linux" and threading.active_count() == 1


def ending(status: int) -> Failure:
    """Why a worker ended with this exit status."""
    if sys.platform != "win32" and status == -signal.SIGPROF:
        return Failure(Cause.TIME)
    return Failure(Cause.CRASH, (signal.strsignal(-status) or "").lower() if status < 0 else f"exit status {status}")


class Forks:
    """Copies of this process. They start in a millisecond, with the modules and the items already in memory."""

    worth = 0.1

    def __init__(self, function: Callable[[Any], Any], items: Sequence[Any], seconds: float) -> None:
        self.function, self.items, self.seconds = function, items, seconds

    def start(self) -> Worker:
        (requests, to_worker), (from_worker, replies), (lifeline, held) = os.pipe(), os.pipe(), os.pipe()
        # Ctrl-C reaches every process, and only the parent acts on it: in the child it stays blocked.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            if (pid := os.fork()) == 0:
                self._serve(requests, replies, lifeline, (to_worker, from_worker, held))
        finally:
            for end in (requests, replies, lifeline):
                os.close(end)
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        reader = os.fdopen(from_worker, "rb")

        def stop() -> int:
            os.kill(pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            os.close(held)
            reader.close()
            return status

        return Worker(os.fdopen(to_worker, "wb"), reader, stop)

    def _serve(self, requests: int, replies: int, lifeline: int, parents_ends: Sequence[int]) -> NoReturn:
        try:
            import fcntl

            gc.freeze()  # Or the collector would touch, and so copy, every page.
            # When the parent's end of the lifeline closes, the kernel ends this process, even within a native call.
            signal.signal(signal.SIGIO, signal.SIG_DFL)
            fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
            for end in parents_ends:
                os.close(end)
            with os.fdopen(requests, "rb") as reader, os.fdopen(replies, "wb") as writer:
                serve(lambda index: self.function(self.items[index]), messages(reader), writer, self.seconds)
        finally:
            os._exit(1)

    def request(self, index: int, item: Any) -> Any:
        return index

    def reply(self, busy: Sequence[Worker], timeout: float) -> tuple[Worker, Any] | None:
        poll, workers = select.poll(), {worker.replies.fileno(): worker for worker in busy}
        for descriptor in workers:
            poll.register(descriptor, select.POLLIN)
        for descriptor, _ in poll.poll(1000 * timeout):
            return workers[descriptor], next(messages(workers[descriptor].replies), ENDED)
        return None


class Programs:
    """New interpreters, to which the function and each item are sent."""

    worth = 0.5

    def __init__(self, function: Callable[[Any], Any], seconds: float) -> None:
        from queue import SimpleQueue

        self.function, self.seconds = function, seconds
        self.replies: SimpleQueue[tuple[Worker, Any]] = SimpleQueue()

    def start(self) -> Worker:
        import subprocess

        # In a group of its own it is spared Ctrl-C, on which only the parent acts.
        process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, str(self.seconds), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert process.stdin is not None
        assert process.stdout is not None

        def listen() -> None:
            try:
                with worker.replies:
                    for message in messages(worker.replies):
                        self.replies.put((worker, message))
            finally:
                self.replies.put((worker, ENDED))

        def stop() -> int:
            process.kill()
            listener.join()
            return process.wait()

        # Windows can't wait on several pipes, so each has a thread.
        worker, listener = Worker(process.stdin, process.stdout, stop), threading.Thread(target=listen, daemon=True)
        listener.start()
        return worker

    def request(self, index: int, item: Any) -> Any:
        return pickle.dumps((self.function, item))

    def reply(self, busy: Sequence[Worker], timeout: float) -> tuple[Worker, Any] | None:
        from queue import Empty

        with suppress(Empty):
            return self.replies.get(timeout=timeout)
        return None
