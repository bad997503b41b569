"""From the paths that a user names to documents: folders, formats, and the root file of a LaTeX chapter."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from symsml.documents.elements import Element, Notice
from symsml.documents.latex import LatexProject
from symsml.documents.macros import Macros
from symsml.documents.markdown import read_markdown
from symsml.documents.notebooks import read_notebook
from symsml.documents.sources import DocumentError, Source, read_file

MARKDOWN_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd", ".myst")
LATEX_SUFFIXES = (".tex", ".ltx", ".latex")
SUFFIXES = (*MARKDOWN_SUFFIXES, *LATEX_SUFFIXES, ".ipynb")
STANDARD_INPUT = "<stdin>"

_ROOT_SEARCH_LEVELS = 3
_GENERATED_FOLDERS = ("node_modules", "_build", "_site", "site-packages", "__pycache__")
_DOCUMENT_CLASS = re.compile(r"^[ \t]*\\documentclass\b(?!.*\{subfiles\})", re.MULTILINE)
_LATEX_STRUCTURE = re.compile(r"^[ \t]*(\\(documentclass|(sub)*section|chapter|begin\{document\})|% *symsml:)", re.M)


def read_standard_input(macros: Callable[[], Macros] = Macros) -> list[Element]:
    """It has no suffix, so its first characters or its sectioning commands tell the format."""
    try:
        source = Source(STANDARD_INPUT, read_file(0))
        if re.match(r'\s*\{\s*"', source.text):
            return read_notebook(source, macros())
        if _LATEX_STRUCTURE.search(source.text):
            return LatexProject(Path(), _project_limit(Path()), macros()).read(source)
        return read_markdown(source, macros())
    except DocumentError as error:
        return [Notice(STANDARD_INPUT, str(error), fatal=True)]


def read_paths(
    paths: Iterable[Path], macros: Callable[[], Macros] = Macros, wanted: Callable[[Path], bool] = bool
) -> Iterator[list[Element]]:
    """One list of elements for each document. A file that a named root file includes is read there, and only there."""
    files: dict[str, tuple[Path, Path | None]] = {}
    for path in paths:
        found = list(documents_in(path)) if os.path.isdir(path) else [path]
        if not found:
            yield [Notice(str(path), f"this folder has no document ({', '.join(SUFFIXES)})", fatal=True)]
        for file in filter(wanted, found):
            files.setdefault(os.path.realpath(file), (file, None if file is path else path))
    roots = _Roots(set(files), macros)
    for file, folder in files.values():
        try:
            yield _read_document(file, folder, roots, macros)
        except DocumentError as error:
            yield [Notice(str(file), str(error), fatal=True)]


def documents_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _GENERATED_FOLDERS)
        paths = [Path(parent, name) for name in sorted(names) if name[0] != "." and name.lower().endswith(SUFFIXES)]
        yield from filter(os.path.isfile, paths)


def _read_document(path: Path, folder: Path | None, roots: "_Roots", macros: Callable[[], Macros]) -> list[Element]:
    source = Source(str(path), read_file(path))
    suffix = path.suffix.lower()
    if suffix == ".ipynb":
        return read_notebook(source, macros())
    if suffix not in LATEX_SUFFIXES:
        return read_markdown(source, macros())
    project = LatexProject(path.parent, _project_limit(folder or path.parent), macros())
    if not _DOCUMENT_CLASS.search(source.text) and (found := roots.including(path, folder)):
        root, whole = found
        if str(root.resolve()) in roots.named:
            return []
        project = LatexProject(whole.folder, whole.limit, Macros(dict(whole.inherited[path.resolve()])))
    return project.read(source)


def _project_limit(folder: Path) -> Path:
    """The repository that holds this folder, or else the folder."""
    folder = folder.resolve()
    return next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), folder)


class _Roots:
    """Finds the root file that includes a chapter. Each folder is searched once, however many chapters it has."""

    def __init__(self, named: set[str], macros: Callable[[], Macros]) -> None:
        self.named, self.macros = named, macros
        self._projects: dict[Path, list[tuple[Path, LatexProject]]] = {}

    def including(self, chapter: Path, named_folder: Path | None) -> tuple[Path, LatexProject] | None:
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
