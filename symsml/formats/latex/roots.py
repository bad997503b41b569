"""Reads a LaTeX chapter with the macros of the root file that includes it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from symsml.formats.elements import Element
from symsml.formats.latex import LatexProject
from symsml.formats.macros import Macros
from symsml.formats.sources import DocumentError, Source, read_file

_ROOT_SEARCH_LEVELS = 3
_DOCUMENT_CLASS = re.compile(r"^[ \t]*\\documentclass\b(?!.*\{subfiles\})", re.MULTILINE)


def read_loose(source: Source, macros: Macros) -> list[Element]:
    """Text that has no file stands in the working folder."""
    return LatexProject(Path(), _project_limit(Path()), macros).read(source)


def _project_limit(folder: Path) -> Path:
    """The repository that holds this folder, or else the folder."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), folder)


class Roots:
    """Each folder is searched for root files once, however many chapters it has."""

    def __init__(self, named: set[str], macros: Callable[[], Macros]) -> None:
        self.named, self.macros = named, macros
        self._projects: dict[Path, list[tuple[Path, LatexProject]]] = {}

    def read(self, source: Source, named_folder: Path | None) -> list[Element]:
        """Nothing for a chapter whose root is named too, since it is read there."""
        path = Path(source.path)
        if _DOCUMENT_CLASS.search(source.text) or not (found := self._including(path, named_folder)):
            return LatexProject(path.parent, _project_limit(named_folder or path.parent), self.macros()).read(source)
        root, whole = found
        if str(root.resolve()) in self.named:
            return []
        return LatexProject(whole.folder, whole.limit, Macros(dict(whole.inherited[path.resolve()]))).read(source)

    def _including(self, chapter: Path, named_folder: Path | None) -> tuple[Path, LatexProject] | None:
        for folder in islice(chapter.resolve().parents, _ROOT_SEARCH_LEVELS):
            if folder not in self._projects:
                shown = folder if chapter.is_absolute() else Path(os.path.relpath(folder))
                inside = named_folder is not None and folder.is_relative_to(named_folder.resolve())
                limit = _project_limit(named_folder if named_folder and inside else folder)
                self._projects[folder] = list(_root_files(shown, limit, self.macros))
            for root, project in self._projects[folder]:
                if chapter.resolve() in project.inherited:
                    return root, project
            if os.path.exists(folder / ".git"):
                break
        return None


def _root_files(folder: Path, limit: Path, macros: Callable[[], Macros]) -> Iterator[tuple[Path, LatexProject]]:
    for path in filter(os.path.isfile, sorted(folder.glob("*.tex"))):
        # A neighbour that can't be read is no root; it is reported if the user names it.
        with suppress(DocumentError):
            text = read_file(path)
            if _DOCUMENT_CLASS.search(text):
                project = LatexProject(folder, limit, macros())
                project.read(Source(str(path), text))
                yield path, project
