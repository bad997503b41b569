from statistics import median
from time import perf_counter


def side_by_side(*tasks, rounds, clock=perf_counter):
    """The median seconds of each task, taken in turns so that all meet the same load. Each must return a true value."""
    seconds = [[] for _ in tasks]
    for _ in range(rounds):
        for task, times in zip(tasks, seconds, strict=True):
            start = clock()
            answer = task()
            times.append(clock() - start)
            if not answer:
                raise SystemExit(f"{task} gave the wrong answer, so its time means nothing")
    return [median(times) for times in seconds]
