"""From the paths that a user names to documents."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from symsml.formats.elements import Element, Notice
from symsml.formats.macros import Macros
from symsml.formats.sources import DocumentError, Source, as_if_saved, is_searched, read_file

LATEX_SUFFIXES = (".tex", ".ltx", ".latex")
SUFFIXES = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".myst", *LATEX_SUFFIXES, ".ipynb")

_STANDARD_INPUT = "<stdin>"
_LATEX_STRUCTURE = r"(?m)^[ \t]*(\\(documentclass|(sub)*section|chapter|begin\{document\})|% *symsml:)"


def read_standard_input(macros: Macros) -> list[Element]:
    """It has no suffix, so its first characters or its sectioning commands tell the format."""
    from symsml.formats.markdown import read_markdown, read_notebook

    try:
        source = Source(_STANDARD_INPUT, read_file(0))
        if re.match(r'\s*\{\s*"', source.text):
            return read_notebook(source, macros)
        if not re.search(_LATEX_STRUCTURE, source.text):
            return read_markdown(source, macros)
        from symsml.formats.latex.roots import read_loose

        return read_loose(source, macros)
    except DocumentError as error:
        return [Notice(_STANDARD_INPUT, str(error), fatal=True)]


def read_text(name: str, text: str, macros: Macros, *, is_latex: bool) -> list[Element]:
    """A document that is in no file, and may include none."""
    source = Source(name, as_if_saved(text), is_loose_latex=is_latex)
    try:
        if is_latex:
            from symsml.formats.latex import LatexProject

            return LatexProject(Path(), Path(os.devnull), macros).read(source)
        from symsml.formats.markdown import read_markdown

        return read_markdown(source, macros)
    except DocumentError as error:
        return [Notice(name, str(error), fatal=True)]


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
    roots = None
    documents: dict[str, list[Element]] = {}
    included: set[str] = set()
    for real_path, (file, folder) in files.items():
        if real_path in included:
            continue
        try:
            source, suffix = Source(str(file), read_file(file)), file.suffix.lower()
            if suffix in LATEX_SUFFIXES:
                from symsml.formats.latex.roots import Roots  # A run with no LaTeX starts faster without its reader.

                roots = roots or Roots(set(files), macros)
                documents[real_path] = roots.read(source, folder)
            else:
                from symsml.formats.markdown import Site, read_markdown, read_notebook  # And the other way round.

                site = Site(file, folder)
                documents[real_path] = (read_notebook if suffix == ".ipynb" else read_markdown)(source, macros(), site)
                included |= site.included
        except DocumentError as error:
            documents[real_path] = [Notice(str(file), str(error), fatal=True)]
    yield from (elements for real_path, elements in documents.items() if real_path not in included)


def documents_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(is_searched, folders))
        paths = [Path(parent, name) for name in sorted(names) if name[0] != "." and name.lower().endswith(SUFFIXES)]
        yield from filter(os.path.isfile, paths)
