"""`--watch`: polls the files that a check depends on, and checks again the steps that have changed."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NoReturn

from symsml.errors import ReadError
from symsml.formats.sources import opening_through
from symsml.proofreading.findings import Report
from symsml.proofreading.run import JudgeAll
from symsml.reports.terminal import printable
from symsml.workspace.dependencies import Dependencies
from symsml.workspace.memory import Memory

_POLL_SECONDS = 0.2
_CLEAR_SCREEN = "\033[H\033[2J"


def watch(check: Callable[[JudgeAll], Report], judge_all: JudgeAll, paths: list[Path]) -> NoReturn:
    """A configuration that can't be read is reported like any mistake, since the next save may mend it."""
    memory = Memory()
    while True:
        dependencies = Dependencies(paths)
        if sys.stdout.isatty():
            print(_CLEAR_SCREEN, end="", flush=True)
        try:
            with opening_through(dependencies.add):
                check(partial(memory.recall, judge_all))
        except ReadError as error:
            print(printable(f"symsml: error: {error}"), file=sys.stderr)
        sys.stdout.flush()
        checked = f"steps checked anew: {memory.end_round()}"
        print(f"Watching for changes ({checked}). Press Ctrl-C to stop.", file=sys.stderr, flush=True)
        while not dependencies.have_changed():
            time.sleep(_POLL_SECONDS)
