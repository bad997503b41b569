"""Handing items to workers, and gathering what comes of each."""

from __future__ import annotations

import pickle
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from time import monotonic
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from symsml.workers.processes import ENDED, Forks, Programs, Starter, Worker, can_fork, ending
from symsml.workers.serving import Cause, Failure, guarded

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")

# Of processor time for one item. The slowest steps take a few seconds.
MOST_SECONDS = 60.0
_POLL_SECONDS = 0.05


def run_all(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int,
    on_failure: Callable[[Item, Failure], Result],
    *,
    executor: Executor | None = None,
    seconds: float = MOST_SECONDS,
) -> Generator[Result, None, None]:
    """The result for each item, in order, from at most `jobs` other processes, none of which outlasts the iteration.

    An item that raises, crashes its process, or exhausts its time or memory gets what `on_failure` makes of it. Results
    must pickle, and so must the function and the items where this process can't fork.

    With an `executor` the items run there, and are as safe as it makes them. If it breaks, the rest run as without it.
    """
    done = 0
    if executor is not None:
        for result in _on_executor(function, items, on_failure, executor):
            done += 1
            yield result
        items, done = items[done:], 0
    starter = Forks(function, items, seconds) if can_fork() else Programs(function, seconds)
    early: dict[int, Result] = {}
    with Pool(function, jobs, starter=starter) as pool, closing(pool.run(items, on_failure)) as results:
        for index, result in results:
            early[index] = result
            while done in early:
                yield early.pop(done)
                done += 1


def _on_executor(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    on_failure: Callable[[Item, Failure], Result],
    executor: Executor,
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor

    futures = []
    try:
        with suppress(BrokenExecutor):
            for item in items:
                futures.append(executor.submit(guarded, function, item))
            for item, future in zip(items, futures, strict=True):
                yield _settled(item, future.result(), on_failure)
    finally:
        for future in futures:
            future.cancel()


def _settled(item: Item, reply: Result | Failure, on_failure: Callable[[Item, Failure], Result]) -> Result:
    if not isinstance(reply, Failure):
        return reply
    import logging  # Most runs have no failure, and need not load this.

    logging.getLogger("symsml.workers").info("%s\n%s", reply, reply.traceback)
    return on_failure(item, reply)


class Pool(Generic[Item, Result]):
    """Workers that stay from one run to the next, with their caches warm. One thread uses it at a time."""

    def __init__(
        self,
        function: Callable[[Item], Result],
        jobs: int,
        seconds: float = MOST_SECONDS,
        starter: Starter | None = None,
    ) -> None:
        self.jobs, self.starter = jobs, starter or Programs(function, seconds)
        self._idle: list[Worker] = []
        # For each busy worker: its item's index, and whether that is its first.
        self._busy: dict[Worker, tuple[int, bool]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for worker in (*self._busy, *self._idle):
            self._stop(worker)

    def run(
        self,
        items: Sequence[Item],
        on_failure: Callable[[Item, Failure], Result],
        is_stale: Callable[[], bool] = lambda: False,
    ) -> Generator[tuple[int, Result], None, None]:
        """Each item's index and result, as it is ready.

        Once `is_stale` says so, or the iterator is closed, the work that has begun is stopped and the rest is dropped.
        """
        waiting, began = deque(range(len(items))), monotonic()
        try:
            while (waiting or self._busy) and not is_stale():
                # The clock decides only where an item runs, which changes no result.
                most = min(self.jobs, 1 + int((monotonic() - began) / self.starter.worth))
                while waiting and (self._idle or len(self._busy) < most):
                    index = waiting.popleft()
                    self._send(index, items[index], self._idle.pop() if self._idle else None)
                if (found := self._next_reply(items)) is not None:
                    index, reply = found
                    yield index, _settled(items[index], reply, on_failure)
        finally:
            for worker in list(self._busy):
                self._stop(worker)

    def _send(self, index: int, item: Item, used: Worker | None) -> None:
        worker = used or self.starter.start()
        self._busy[worker] = index, used is None
        with suppress(OSError):  # It has ended, as its reply will tell.
            pickle.dump(self.starter.request(index, item), worker.requests)
            worker.requests.flush()

    def _next_reply(self, items: Sequence[Item]) -> tuple[int, Any] | None:
        worker, reply = self.starter.reply(list(self._busy), _POLL_SECONDS) or (None, None)
        if worker in self._idle:
            self._stop(worker)  # Only its end is reported unasked.
        if worker not in self._busy:
            return None
        index, is_first = self._busy[worker]
        if reply is not ENDED and not (isinstance(reply, Failure) and reply.cause is Cause.MEMORY):
            del self._busy[worker]
            self._idle.append(worker)
            return index, reply
        status = self._stop(worker)
        failure: Failure = ending(status) if reply is ENDED else reply
        if is_first or failure.cause is Cause.TIME:
            return index, failure
        # An earlier item may have spoilt or filled the memory, and which ran here before depends on the number of jobs.
        self._send(index, items[index], None)
        return None

    def _stop(self, worker: Worker) -> int:
        self._busy.pop(worker, None)
        self._idle = [each for each in self._idle if each is not worker]
        status = worker.stop()
        with suppress(OSError):
            worker.requests.close()
        return status
