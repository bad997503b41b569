"""Judges many questions, in several processes if that is worth their start."""

import signal
from collections.abc import Iterator, Sequence

from symsml.documents.findings import Judgement
from symsml.documents.judging import judge
from symsml.documents.questions import Question

_QUESTIONS_PER_PROCESS = 24
_BATCH = 4


def judge_all(questions: Sequence[Question], jobs: int) -> Iterator[Judgement]:
    """The judgements in the order of the questions."""
    processes = min(jobs, len(questions) // _QUESTIONS_PER_PROCESS)
    if processes < 2:
        yield from map(judge, questions)
        return
    from concurrent.futures import ProcessPoolExecutor

    # Ctrl-C reaches every process. The workers end at once, with no traceback.
    pool = ProcessPoolExecutor(processes, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL))
    try:
        yield from pool.map(judge, questions, chunksize=_BATCH)
    finally:
        pool.shutdown(cancel_futures=True)
