"""The book or site that a Markdown file belongs to: where it starts, and which of its files may define macros."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

_SEARCH_LEVELS = 8
_SETTINGS = (
    *("_config.yml", "_quarto.yml", "_quarto.yaml", "myst.yml", "mkdocs.yml", "_output.yml", "conf.py", "make.jl"),
    *(f"{tool}.config.{suffix}" for tool in ("astro", "docusaurus") for suffix in ("js", "mjs", "ts")),
)
_TEMPLATES = ("_includes", "_layouts", "layouts")
_SCRIPTS = ("assets/js/mathjax[-_]*.js", "assets/js/katex[-_]*.js")
_ROOT_MARKS = (*_SETTINGS, *_TEMPLATES, "_bookdown.yml", "index.Rmd")
_MOST_TEMPLATES = 300


class Site:
    """Nothing is read from outside `limit`: the Git repository, or else the site, or else the folder that was named."""

    def __init__(self, file: Path, named_folder: Path | None = None) -> None:
        self.file = file
        folder = Path(os.path.abspath(file.parent))
        above = [folder, *folder.parents]
        repository = next((each for each in above if os.path.exists(each / ".git")), None)
        inside = above[: above.index(repository) + 1] if repository else above
        root = next(filter(_is_root, inside[:_SEARCH_LEVELS]), None)
        named = Path(os.path.abspath(named_folder)) if named_folder else folder
        self.limit = Path(os.path.realpath(repository or min(root or named, named, key=lambda path: len(path.parts))))
        self.root = self._as_named(root) if root else None
        self._between = [self._as_named(each) for each in reversed(above[: above.index(root) + 1])] if root else []
        self.included: set[str] = set()

    def _as_named(self, folder: Path) -> Path:
        return (
            folder if self.file.is_absolute() or folder.anchor != Path.cwd().anchor else Path(os.path.relpath(folder))
        )

    def holds(self, file: Path) -> bool:
        return Path(os.path.realpath(file)).is_relative_to(self.limit)

    def find(self, name: str, beside: Path) -> Path | None:
        """The file that a name in the file `beside` stands for. Tools differ on where a name starts from."""
        root = self.root or self.file.parent
        folders = [root] if name.startswith("/") else [beside.parent, self.file.parent, root, root / "docs"]
        paths = (Path(os.path.normpath(folder / name.lstrip("/"))) for folder in folders)
        return next(filter(os.path.isfile, paths), None)

    def macro_files(self) -> list[Path]:
        """The files whose macros every page gets, the nearest last."""
        return [file for file in self._candidates() if os.path.isfile(file) and self.holds(file)]

    def _candidates(self) -> Iterator[Path]:
        if not self.root:
            return
        for name in _TEMPLATES:
            walk = islice(os.walk(self.root / name), _MOST_TEMPLATES)
            templates = (Path(parent, name) for parent, _, names in walk for name in names)
            yield from sorted(file for file in templates if file.suffix in (".html", ".liquid", ".js"))[
                :_MOST_TEMPLATES
            ]
        yield from sorted(file for pattern in _SCRIPTS for file in self.root.glob(pattern))
        yield from (self.root / name for name in _SETTINGS)
        yield from (folder / "_metadata.yml" for folder in self._between)
        # Bookdown joins its chapters into one document, which starts with this file.
        if self.file.suffix.lower() == ".rmd" and self.file.name != "index.Rmd":
            yield self.root / "index.Rmd"


def _is_root(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _ROOT_MARKS)
