"""Finds `symsml.toml`, or `[tool.symsml]` in `pyproject.toml`."""

import os
from collections.abc import Iterator
from pathlib import Path

from symsml.errors import ReadError
from symsml.formats.sources import DocumentError, read_file
from symsml.workspace.configuration import Configuration


class Configurations:
    """Finds the configuration that is nearest to each folder, unless one was `chosen` for all."""

    def __init__(self, chosen: Path | None = None) -> None:
        self._default = chosen and _load(chosen)
        if chosen and not self._default:
            raise ReadError(f"{chosen}: it has no table [tool.symsml]")
        self._none = Configuration()
        self._found: dict[Path, Configuration] = {}

    def of(self, folder: Path) -> Configuration:
        if self._default:
            return self._default
        folder = Path(os.path.abspath(folder))
        if folder not in self._found:
            own = next(filter(None, (_load(file) for file in _files_in(folder) if os.path.isfile(file))), None)
            self._found[folder] = own or (self._none if _is_top(folder) else self.of(folder.parent))
        return self._found[folder]


def candidates(folder: Path) -> Iterator[Path]:
    """The files that could configure this folder, whether or not they exist."""
    folder = Path(os.path.abspath(folder))
    yield from _files_in(folder)
    if not _is_top(folder):
        yield from candidates(folder.parent)


def _files_in(folder: Path) -> tuple[Path, Path]:
    shown = Path(os.path.relpath(folder)) if folder.anchor == Path.cwd().anchor else folder
    return shown / "symsml.toml", shown / "pyproject.toml"


def _is_top(folder: Path) -> bool:
    return folder == folder.parent or os.path.exists(folder / ".git")


def _load(path: Path) -> Configuration | None:
    try:
        text = read_file(path)
    except DocumentError as error:
        raise ReadError(f"{path}: {error}") from None
    is_shared = path.name == "pyproject.toml"
    if is_shared and "symsml" not in text:
        return None
    from symsml.workspace.tables import read_toml  # Most runs have no configuration.

    return read_toml(path, text, is_shared=is_shared)
