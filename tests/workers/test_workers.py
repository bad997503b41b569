"""Each failure here is real: a segmentation fault, a kill, a native call that does not return, an exhausted memory."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

from symsml.workers import Cause, Pool, pool, run_all

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs forks, signals and /proc")
MISHAPS = {
    "segfault": lambda: ctypes.string_at(0),
    "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "exit": lambda: os._exit(3),
    "endless": lambda: sum(range(10**13)),
    "greedy": lambda: bytearray(6 << 30),
    "bug": lambda: 1 / 0,
    "unpicklable": lambda: lambda: None,
    "pid": os.getpid,
    "slow": lambda: time.sleep(1.2) or os.getpid(),
    "chatty": lambda: os.write(1, b"noise"),
}
spoilt = []


def work(item):
    if item == "spoil":
        spoilt.append(item)
    elif item == "victim" and spoilt:
        ctypes.string_at(0)
    return MISHAPS[item]() if item in MISHAPS else item * 2


def cause(item, failure):
    return failure.cause


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture(params=[True, False], ids=["fork", "spawn"])
def _either_start(request, monkeypatch):
    monkeypatch.setattr(pool, "can_fork", lambda: request.param)


@pytest.mark.usefixtures("_either_start")
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_costs_its_own_item_alone(jobs, failures):
    items = [1, "segfault", 2, "killed", "exit", 3, "endless", "greedy", "bug", "unpicklable", 4]
    crash, bug = Cause.CRASH, Cause.BUG
    expected = [2, crash, 4, crash, crash, 6, Cause.TIME, Cause.MEMORY, bug, bug, 8]
    assert list(run_all(work, items, jobs, cause, seconds=1)) == expected
    assert len(failures) == 7
    assert any("ZeroDivisionError" in text and "Traceback" in text for text in failures)
    failures.clear()


@pytest.mark.usefixtures("_either_start")
def test_an_item_is_not_blamed_for_what_an_earlier_one_left():
    assert list(run_all(work, ["spoil", "victim"], 1, cause)) == ["spoilspoil", "victimvictim"]


@pytest.mark.usefixtures("_either_start")
def test_a_second_worker_joins_long_work_and_all_end_with_it():
    pids = list(run_all(work, ["slow", "pid"], 2, cause))
    assert len({os.getpid(), *pids}) == 3
    assert not any(map(is_running, pids))


@pytest.mark.usefixtures("_either_start")
def test_what_a_worker_prints_stays_out_of_the_report(capfd):
    assert list(run_all(work, ["chatty"], 1, cause)) == [5]
    assert capfd.readouterr().out == ""


def test_a_fork_inherits_what_would_not_pickle(monkeypatch):
    monkeypatch.setattr(pool, "can_fork", lambda: True)
    assert list(run_all(lambda item: item(), [lambda: 7], 1, cause)) == [7]


def test_a_pool_keeps_idle_workers_and_stops_stale_work():
    with Pool(work, 1) as workers:
        ((_, first),) = workers.run(["pid"], cause)
        assert list(workers.run(["pid"], cause)) == [(0, first)]
        stale = time.monotonic() + 0.2
        assert list(workers.run(["endless", 1], cause, lambda: time.monotonic() > stale)) == []
        assert not is_running(first)
        ((_, second),) = workers.run(["pid"], cause)
        os.kill(second, signal.SIGKILL)
        assert list(workers.run([5], cause)) == [(0, 10)]


def test_an_executor_runs_the_items(failures):
    with ThreadPoolExecutor(2) as executor:
        assert list(run_all(work, ["pid", "bug", 2], 1, cause, executor=executor)) == [os.getpid(), Cause.BUG, 4]
    failures.clear()


def test_an_executor_that_breaks_costs_one_item(failures):
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        assert list(run_all(work, [1, "killed", 2], 1, cause, executor=executor)) == [2, Cause.CRASH, 4]
    failures.clear()


PARENT = """
import os, signal, sys, time
from symsml.workers import pool, run_all
signal.signal(signal.SIGINT, signal.default_int_handler)
pool.can_fork = lambda: {forks}
try:
    list(run_all(exec, ["import os, time; print(os.getpid(), flush=True); {call}"] * 2, 2, print))
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.parametrize(("forks", "call"), [(True, "sum(range(10**13))"), (False, "time.sleep(600)")])
@pytest.mark.parametrize(("send", "number", "status"), [("killpg", 2, 130), ("kill", 9, -9)], ids=["Ctrl-C", "kill"])
def test_busy_workers_end_with_their_parent(forks, call, send, number, status):
    command = [sys.executable, "-c", PARENT.format(forks=forks, call=call)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as parent:
        assert len({int(parent.stderr.readline()) for _ in range(2)}) == 2
        getattr(os, send)(parent.pid, number)
        # The workers hold standard error too, so it ends only once they all have.
        assert parent.communicate(timeout=20)[1] == b""
    assert parent.returncode == status
