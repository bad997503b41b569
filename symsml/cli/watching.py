"""`--watch`: polls the files that a check depends on."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from symsml.errors import ReadError
from symsml.formats.files import LATEX_SUFFIXES
from symsml.formats.markdown import Site
from symsml.proofreading.findings import Report
from symsml.reports.terminal import printable
from symsml.workspace.checks import files_of
from symsml.workspace.discovery import Configurations, candidates

_POLL_SECONDS = 0.3
_CLEAR_SCREEN = "\033[H\033[2J"
# Where a chapter's root, and the files of macros that it includes, usually are.
_NEAR_A_CHAPTER = ("../*", "*", "*/*")


def watch(check: Callable[[], Report], paths: list[Path], chosen: Path | None) -> NoReturn:
    """A configuration that can't be read is reported like any mistake, since the next save may mend it."""
    included: set[Path] = set()
    while True:
        # Taken first, so that a save during the check is not missed.
        before = _stamps(_watched(paths, chosen, included))
        if sys.stdout.isatty():
            print(_CLEAR_SCREEN, end="", flush=True)
        try:
            report = check()
            included = {Path(f.step.source.path) for f in report.findings} | {Path(n.path) for n in report.notices}
        except ReadError as error:
            print(printable(f"symsml: error: {error}"), file=sys.stderr)
        before = _stamps(iter(included)) | before
        sys.stdout.flush()
        print("Watching for changes. Press Ctrl-C to stop.", file=sys.stderr, flush=True)
        while _stamps(_watched(paths, chosen, included)) == before:
            time.sleep(_POLL_SECONDS)


def _watched(paths: list[Path], chosen: Path | None, included: set[Path]) -> Iterator[Path]:
    files = [file for path in paths for file in files_of(path)]
    yield from (*files, *included)
    for folder in {file.parent for file in files if file.suffix.lower() in LATEX_SUFFIXES}:
        near = (file for pattern in _NEAR_A_CHAPTER for file in folder.glob(pattern))
        yield from (file for file in near if file.suffix in (*LATEX_SUFFIXES, ".sty", ".cls"))
    pages = {(file.parent, file.suffix): file for file in files if file.suffix.lower() not in LATEX_SUFFIXES}
    yield from {macro_file for page in pages.values() for macro_file in Site(page).macro_files()}
    folders = {file.parent for file in files}
    yield from [chosen] if chosen else (file for folder in folders for file in candidates(folder))
    with suppress(ReadError):
        configurations = Configurations(chosen)
        yield from (file for folder in folders for file in configurations.of(folder).macro_files)


def _stamps(files: Iterator[Path]) -> dict[str, tuple[int, int]]:
    stamps = {}
    for file in files:
        with suppress(OSError):
            status = file.stat()
            stamps[os.path.abspath(file)] = status.st_mtime_ns, status.st_size
    return stamps
