"""The files of one LaTeX document: how an included one is found, and which may be read."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from symsml.formats.elements import Element
from symsml.formats.latex.scanner import Scanner
from symsml.formats.latex.shared_files import folders_above, shared_styles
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
        if found := next((path for path in paths if os.path.isfile(path) and self._holds(path)), None):
            return found
        return "was not found" if self._holds(paths[0]) else "lies outside the project, and is not read"

    def _holds(self, path: Path) -> bool:
        return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(self.limit)

    @cached_property
    def above(self) -> list[Path]:
        return folders_above(self.folder, self.limit)

    @cached_property
    def _shared_styles(self) -> dict[str, Path]:
        return shared_styles(self.folder, self.limit)

    def find_style(self, name: str, folders: list[Path]) -> Path | str:
        """A package or class: in these folders, or else above the root file, or else in a folder of shared styles."""
        shared = self._shared_styles.get(name)
        return self.find([name], [*folders, *self.above, *([shared] if shared else [])])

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
