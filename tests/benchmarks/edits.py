"""What an edit costs in a document of 1,000 steps that is open in `symsml server`."""

import asyncio
import subprocess
import sys
from resource import RUSAGE_CHILDREN, getrusage
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

from tests.benchmarks.documents import notes
from tests.server.editor import editor, until

# The passages, of 200, whose gradient is given a slip.
EDITED = (5, 40, 80, 100, 130, 170, 199)


def edits():
    with TemporaryDirectory() as folder:
        return asyncio.run(_edits(folder))


async def _edits(folder):
    async with editor(folder) as open_file:
        file = open_file("notes.md", notes(1000).replace("$$L_{100} ", "We start anew.\n\n$$L_{100} "))
        await until(lambda: file.client.log_messages, seconds=1200)
        file.replace("We start anew.", "Here the same is done once more,\nwith another weight.")
        lines = [f"an edit to prose: {await file.checked()} steps are checked again"]
        own, peer, counts = [], [], []
        for k in EDITED:
            before = _clocks()
            file.replace(f"+ {k} I) w - 2 X", f"+ {k} I) w + 2 X")
            await until(lambda: file.diagnostics)
            own.append(_since(before))
            counts.append(await file.checked())
            file.replace(f"+ {k} I) w + 2 X", f"+ {k} I) w - 2 X")
            await file.checked()
            before = _clocks()
            subprocess.run([sys.executable, "-c", "import sympy"], check=True)
            peer.append(_since(before))
    lines.append(f"a slip in one formula: at most {max(counts)} steps are checked again")
    for place, clock in enumerate(("by the clock", "of processor time")):
        verdict, importing = (median(times[place] for times in each) for each in (own, peer))
        lines.append(f"its diagnostic comes after {verdict:.2f} s {clock}; import sympy takes {importing:.2f} s")
    return lines


def _clocks():
    """The time of day, and the processor time of all the processes that this one has started."""
    running = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))
    return perf_counter(), running + sum(getrusage(RUSAGE_CHILDREN)[:2])


def _since(before):
    return [now - then for now, then in zip(_clocks(), before, strict=True)]
