"""Finds the packages and classes that a repository keeps away from its documents.

TeX is led to them by `TEXINPUTS`, a build script or a link, none of which symsml reads.
"""

import os
from collections import defaultdict, deque
from pathlib import Path

from symsml.formats.sources import is_searched

_MOST_FOLDERS = 500


def folders_above(folder: Path, limit: Path) -> list[Path]:
    """The parents of the folder that lie within the limit, the nearest first, and named as the folder is."""
    above = [each for each in folder.resolve().parents if each.is_relative_to(limit)]
    return [_named_like(folder, each) for each in above]


def shared_styles(folder: Path, repository: Path) -> dict[str, Path]:
    """For the file name of each package and class in a folder that holds no `.tex` file, that folder.

    One that lies beside another document belongs to that, and a name that two files have settles nothing.
    """
    found: dict[str, list[Path]] = defaultdict(list)
    waiting = deque([repository] if os.path.exists(repository / ".git") else [])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            break
        parent = waiting.popleft()
        _, folders, names = next(os.walk(parent), ("", [], []))
        waiting += [parent / name for name in sorted(folders) if is_searched(name) and not (parent / name).is_symlink()]
        if not any(name.endswith(".tex") for name in names):
            for name in names:
                if name.endswith((".sty", ".cls")):
                    found[name].append(parent)
    return {name: _named_like(folder, parents[0]) for name, parents in found.items() if len(parents) == 1}


def _named_like(model: Path, path: Path) -> Path:
    return path if model.is_absolute() else Path(os.path.relpath(path))
