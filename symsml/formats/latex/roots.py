"""Reads a LaTeX chapter with the macros of the root file that includes it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symsml.formats.elements import Element
from symsml.formats.latex.project import LatexProject
from symsml.formats.macros import Macros
from symsml.formats.sources import DocumentError, Source, read_file

_ROOT_SEARCH_LEVELS = 3
_DOCUMENT = re.compile(r"^[ \t]*\\(documentclass\b|begin\{document\})", re.MULTILINE)
_SUBFILE = re.compile(r"^[ \t]*\\documentclass\b.{0,200}\{subfiles\}", re.MULTILINE)


def _is_root(text: str) -> bool:
    return bool(_DOCUMENT.search(text)) and not _SUBFILE.search(text)


def read_loose(source: Source, macros: Macros) -> list[Element]:
    """Text that has no file stands in the working folder."""
    return LatexProject(Path(), _project_limit(Path()), macros).read(replace(source, is_loose_latex=True))


def _project_limit(folder: Path) -> Path:
    """The repository that holds this folder, or else the folder."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), folder)


class _Root(NamedTuple):
    path: Path
    text: str
    project: LatexProject


class Roots:
    """Each folder is searched for root files once, however many chapters it has."""

    def __init__(self, named: set[str], macros: Callable[[], Macros]) -> None:
        self.named, self.macros = named, macros
        self._projects: dict[Path, list[_Root]] = {}

    def read(self, source: Source, named_folder: Path | None) -> list[Element]:
        """Nothing for a chapter whose root is named too, since it is read there."""
        path = Path(source.path)
        if (_is_root(source.text) and "\\documentclass" in source.text) or not (
            found := self._including(path, named_folder)
        ):
            return LatexProject(path.parent, _project_limit(named_folder or path.parent), self.macros()).read(source)
        whole = found.project
        inherited = whole.inherited.get(path.resolve())
        if inherited is not None and str(found.path.resolve()) in self.named:
            return []
        table = dict(whole.macros.table if inherited is None else inherited)
        return LatexProject(whole.folder, whole.limit, Macros(table)).read(source)

    def root_of(self, chapter: Path) -> Path:
        """The root file that includes the chapter, or else the chapter itself."""
        found = self._including(chapter, None)
        return found.path if found and chapter.resolve() in found.project.inherited else chapter

    def _including(self, chapter: Path, named_folder: Path | None) -> _Root | None:
        """The root that includes the chapter, or else one that would if a comment or conditional let it.

        Failing both, a chapter that is not in use belongs to the only root that includes others from its folder.
        """
        named = re.compile(rf"\\(input|include|subfile)\{{([^{{}}]{{0,200}}/)?{re.escape(chapter.stem)}(\.tex)?\}}")
        mentioning, home = None, chapter.resolve().parent
        adopting: list[_Root] = []
        for folder in _folders_above(chapter):
            if folder not in self._projects:
                shown = folder if chapter.is_absolute() else Path(os.path.relpath(folder))
                inside = named_folder is not None and folder.is_relative_to(named_folder.resolve())
                limit = _project_limit(named_folder if named_folder and inside else folder)
                self._projects[folder] = list(_root_files(shown, limit, self.macros))
            for root in self._projects[folder]:
                if chapter.resolve() in root.project.inherited:
                    return root
                mentioning = mentioning or (root if named.search(root.text) else None)
                if folder != home and any(file.parent == home for file in root.project.inherited):
                    adopting.append(root)
        return mentioning or (adopting[0] if len(adopting) == 1 else None)


def _folders_above(chapter: Path) -> list[Path]:
    """Up to the top of the repository, or a few levels if there is none."""
    folders = list(chapter.resolve().parents)
    top = next((index for index, folder in enumerate(folders) if os.path.exists(folder / ".git")), None)
    return folders[: _ROOT_SEARCH_LEVELS if top is None else top + 1]


def _root_files(folder: Path, limit: Path, macros: Callable[[], Macros]) -> Iterator[_Root]:
    for path in filter(os.path.isfile, sorted(folder.glob("*.tex"))):
        # A neighbour that can't be read is no root; it is reported if the user names it.
        with suppress(DocumentError):
            text = read_file(path)
            if _is_root(text):
                project = LatexProject(folder, limit, macros())
                project.read(Source(str(path), text))
                yield _Root(path, text, project)
