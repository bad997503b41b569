"""`symsml handbook`: every topic's derivations, written to a folder without harming what is there."""

import argparse
import os
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from symsml.reports.terminal import printable
from symsml.topics import TOPICS, example

RECORD = ".symsml-handbook"
_HEADER = "# The files that symsml handbook wrote. It replaces a file only while its digest is here."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where to write it; the folder is made if it is missing")


def run(arguments: argparse.Namespace) -> int:
    from symsml import Derivation
    from symsml.topics.pages.handbook import files
    from symsml.topics.regularization.classifiers import scikit_learn

    if not arguments.folder:
        arguments.error("the folder's name is empty")
    folder = Path(arguments.folder)
    try:
        scikit_learn("datasets")  # Only the last topic needs it, and the others take a while.
        examples = {topic: example(topic) for topic in TOPICS}
        write(folder, files(examples))
    except ModuleNotFoundError as error:
        arguments.error(str(error))
    except OSError as error:
        arguments.error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    parts = [part for sections in examples.values() for section in sections for part in section.parts]
    derivations = [part for part in parts if isinstance(part, Derivation)]
    checked = [step for derivation in derivations for step in derivation.steps if step.result is not None]
    proved = sum(bool(step.result) for step in checked)
    counts = f"{proved} of their {len(checked)} machine-checked steps are proved"
    print(printable(f"Wrote {len(examples)} topics to {folder}; {counts}."))
    print("Start at index.md, or run pdflatex twice on handbook.tex there.")
    return int(not all(derivations))


def write(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Raises `FileExistsError`, before anything is written, if a file that is not symsml's own is in the way."""
    record = folder / RECORD
    known = record.read_text(encoding="utf-8", errors="replace").splitlines() if record.is_file() else []
    entries = [_entry(name, content) for name, content in contents.items()]
    own = {*known, *entries} | ({_entry(RECORD, record.read_bytes())} if known[:1] == [_HEADER] else set())
    contents = {**contents, RECORD: "\n".join([_HEADER, *entries, ""]).encode()}
    obstacles = dict.fromkeys(filter(None, (_obstacle(folder, name, own) for name in contents)))
    if obstacles:
        raise FileExistsError(
            "\n  ".join(["nothing was written. Move these away, or name another folder:", *obstacles])
        )
    folder.mkdir(parents=True, exist_ok=True)
    # A full disk stops this before any file is replaced, and no file is ever half written.
    with TemporaryDirectory(dir=folder, prefix=".") as scratch:
        for place, content in enumerate(contents.values()):
            Path(scratch, str(place)).write_bytes(content)
        for place, name in enumerate(contents):
            (folder / name).parent.mkdir(exist_ok=True)
            os.replace(Path(scratch, str(place)), folder / name)


def _entry(name: str, content: bytes) -> str:
    return f"{sha256(content).hexdigest()}  {name}"


def _obstacle(folder: Path, name: str, own: set[str]) -> str | None:
    path = folder / name
    for place in (path.parent, path):
        if place != folder and place.is_symlink():
            return f"{place} is a symbolic link"
    if path.parent.exists() and not path.parent.is_dir():
        return f"{path.parent} is not a folder"
    if path.exists() and not (path.is_file() and _entry(name, path.read_bytes()) in own):
        return f"{path} was not written by symsml, or has been edited since"
    return None
