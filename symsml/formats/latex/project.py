"""The files of one LaTeX document: how an included one is found, and which may be read."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from symsml.formats.elements import Element
from symsml.formats.latex.scanner import Scanner
from symsml.formats.macros import Macro, Macros
from symsml.formats.sources import DocumentError, Source, TooLarge, read_file

MAX_INCLUDE_DEPTH = 20
MAX_INCLUDES = 1000
_LOOKUP_TOKENS = 100


@dataclass
class LatexProject:
    """One root file's reading. `folder` is where names are looked up, and nothing outside `limit` is read.

    `inherited` has the macros with which each included file began, and `options` those given to each package or class.
    """

    folder: Path
    limit: Path
    macros: Macros = field(default_factory=Macros)
    inherited: dict[Path, dict[str, Macro]] = field(default_factory=dict)
    options: dict[str, list[str]] = field(default_factory=dict)
    includes: int = 0

    def read(self, source: Source, parent: Scanner | None = None, folders: tuple[Path, ...] = ()) -> list[Element]:
        """`parent` reads the file that includes this one. `folders` are those that `\\import` has named."""
        self.macros.allowance.admit(source.text)
        open_groups = len(self.macros.groups)
        scanner = Scanner(self, source, parent, folders)
        elements = scanner.scan()
        if scanner.stream.in_style:
            # A group that a style leaves open was misread, and must not take later definitions with it.
            del self.macros.groups[open_groups:]
        return elements

    def find(self, names: list[str], folders: list[Path]) -> Path | str:
        """The first of these names that is a file in one of the folders, or else why there is none."""
        self.macros.allowance.spend(_LOOKUP_TOKENS)
        paths = [folder / name for folder in folders for name in names]
        allowed = [
            path for path in paths if "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(self.limit)
        ]
        reason = "was not found" if paths[0] in allowed else "lies outside the project, and is not read"
        return next(filter(os.path.isfile, allowed), reason)

    def include(self, path: Path, parent: Scanner, folders: tuple[Path, ...]) -> list[Element]:
        self.includes += 1
        if self.includes > MAX_INCLUDES:
            raise TooLarge(f"it includes more than the limit of {MAX_INCLUDES:,} files")
        if path.resolve() in parent.open_files:
            raise DocumentError("the files include each other")
        if len(parent.open_files) > MAX_INCLUDE_DEPTH:
            raise DocumentError(f"includes nest more than {MAX_INCLUDE_DEPTH} deep")
        self.inherited.setdefault(path.resolve(), dict(self.macros.table))
        return self.read(Source(os.path.normpath(path), read_file(path)), parent, folders)
