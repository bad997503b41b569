"""Judges many questions, in several processes if that is worth their start."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import process_time
from typing import Any

from symsml.documents.findings import Judgement, Status
from symsml.documents.judging import judge
from symsml.documents.questions import Question

# The clock decides only where a question is judged, which changes no judgement.
_TRIAL_SECONDS, _SECONDS_PER_PROCESS = 0.5, 0.5
_BATCH = 4


def judge_all(questions: Sequence[Question], jobs: int) -> Iterator[Judgement]:
    """The judgements in the order of the questions. Those judged here show how long the rest would take."""
    start = process_time()
    for done, question in enumerate(questions, 1):
        yield _judged(question)
        spent, left = process_time() - start, len(questions) - done
        processes = min(jobs, left // _BATCH, int(spent / done * left / _SECONDS_PER_PROCESS))
        if spent > _TRIAL_SECONDS and processes > 1:
            yield from _in_processes(questions[done:], processes)
            return


def _judged(question: Question) -> Judgement:
    """A fault in symsml costs one step, and not the report."""
    try:
        return judge(question)
    except Exception as error:
        return Judgement(Status.UNKNOWN, f"a bug in symsml stopped this check: {error!r}")


def _in_processes(questions: Sequence[Question], processes: int) -> Iterator[Judgement]:
    from concurrent.futures import ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool
    from multiprocessing import Pipe

    # A pool lets its workers finish what they have begun, and outlive a killed parent. These end when the pipe closes.
    reader, writer = Pipe(duplex=False)
    with ProcessPoolExecutor(processes, initializer=_tie, initargs=(reader, writer)) as pool, reader, writer:
        batches = [pool.submit(_judged_all, questions[at : at + _BATCH]) for at in range(0, len(questions), _BATCH)]
        try:
            for batch in batches:
                yield from batch.result()
        except BrokenProcessPool:
            raise ChildProcessError("a process that checks steps was killed; try --jobs 1") from None
        pool.shutdown()


def _judged_all(questions: Sequence[Question]) -> list[Judgement]:
    return list(map(_judged, questions))


def _tie(reader: Any, writer: Any) -> None:
    """Ctrl-C reaches every process, and only the parent acts on it."""
    import signal
    from threading import Thread

    def end_with_parent() -> None:
        with suppress(OSError):
            reader.poll(None)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    writer.close()
    Thread(target=end_with_parent, daemon=True).start()
