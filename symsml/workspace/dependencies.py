"""The files on which a check depends, and whether any of them has changed."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from symsml.formats.files import LATEX_SUFFIXES
from symsml.formats.markdown import Site
from symsml.workspace.checks import files_of
from symsml.workspace.discovery import candidates

# Where a chapter's root, and the files of macros that it includes, usually are.
_NEAR_A_CHAPTER = ("../*", "*", "*/*")

Stamp = tuple[int, int]


class Dependencies:
    """The files that the check of some paths has read, and those that it might read if they appeared.

    Make it before the check, so that a save during the check is not missed.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        self.read: set[str] = set()
        self._stamps = _stamps(self._likely())

    def add(self, file: str) -> None:
        """The check is about to read this file."""
        self.read.add(file)
        self._stamps = _stamps([file]) | self._stamps

    def have_changed(self) -> bool:
        return _stamps([*self._likely(), *self.read]) != self._stamps

    def _likely(self) -> Iterator[Path]:
        files = [file for path in self.paths for file in files_of(path)]
        yield from files
        for folder in {file.parent for file in files if file.suffix.lower() in LATEX_SUFFIXES}:
            near = (file for pattern in _NEAR_A_CHAPTER for file in folder.glob(pattern))
            yield from (file for file in near if file.suffix in (*LATEX_SUFFIXES, ".sty", ".cls"))
        pages = {(file.parent, file.suffix): file for file in files if file.suffix.lower() not in LATEX_SUFFIXES}
        yield from {macro_file for page in pages.values() for macro_file in Site(page).macro_files()}
        yield from (file for folder in {file.parent for file in files} for file in candidates(folder))


def _stamps(files: Iterable[Path | str]) -> dict[str, Stamp]:
    stamps = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            stamps[os.path.abspath(file)] = status.st_mtime_ns, status.st_size
    return stamps
