from statistics import median
from time import perf_counter


def side_by_side(*tasks, rounds):
    """The median seconds of each task, taken in turns so that all meet the same load. Each must return a true value."""
    seconds = [[] for _ in tasks]
    for _ in range(rounds):
        for task, times in zip(tasks, seconds, strict=True):
            start = perf_counter()
            answer = task()
            times.append(perf_counter() - start)
            if not answer:
                raise SystemExit(f"{task} gave the wrong answer, so its time means nothing")
    return [median(times) for times in seconds]
