"""`symsml.toml`, or `[tool.symsml]` in `pyproject.toml`."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from symsml.documents.elements import Element, Notice
from symsml.documents.findings import Premise
from symsml.documents.latex import LatexProject
from symsml.documents.macros import Expander, Macro, MacroError, Macros
from symsml.documents.sources import DocumentError, Source, read_file
from symsml.documents.tokens import render, tokenize
from symsml.errors import ReadError
from symsml.notation import parse
from symsml.projects.primes import transposing, with_transposes

_KEYS = ("given", "macros", "macro-files", "exclude", "conventions")
_CONVENTIONS = {"prime": ("derivative", "transpose")}


@dataclass(eq=False)
class Configuration:
    """The default is that of a project with no configuration file."""

    path: Path | None = None
    given: list[Premise] = field(default_factory=list)
    macro_table: dict[str, Macro] = field(default_factory=dict)
    macro_files: list[Path] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    prime_transposes: bool = False

    def macros(self) -> Macros:
        """A copy, since each document adds its own."""
        return Macros(dict(self.macro_table))

    def excludes(self, file: Path) -> bool:
        """A pattern with a slash starts at the configuration's folder; any other may match at any depth."""
        if self.path is None or not self.exclude:
            return False
        file, folder = Path(os.path.abspath(file)), os.path.abspath(self.path.parent)
        parts = file.relative_to(folder).parts if file.is_relative_to(folder) else ()
        starts = ["/" + "/".join(parts[: end + 1]) for end in range(len(parts))]
        for pattern in (pattern.rstrip("/") for pattern in self.exclude):
            anchored = "/" + pattern.removeprefix("./").lstrip("/")
            spellings = (anchored, anchored.replace("/**/", "/")) if "/" in pattern else (pattern,)
            if any(fnmatchcase(name, each) for name in (starts if "/" in pattern else parts) for each in spellings):
                return True
        return False

    def respelled(self, elements: list[Element]) -> list[Element]:
        return with_transposes(elements) if self.prime_transposes else elements

    def expanded(self, latex: str) -> str:
        """A claim or given in standard notation."""
        if not self.macro_table and not self.prime_transposes:
            return latex
        try:
            tokens = tuple(Expander(latex, self.macros()))
        except (MacroError, DocumentError) as error:
            raise ReadError(str(error), latex) from None
        return render(transposing(tokens) if self.prime_transposes else tokens)


class Configurations:
    """Finds the configuration that is nearest to each folder, unless one was `chosen` for all."""

    def __init__(self, chosen: Path | None = None) -> None:
        self._default = (_load(chosen) or _refuse(chosen, "it has no table [tool.symsml]")) if chosen else None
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


def _refuse(path: Path, problem: str) -> Any:
    raise ReadError(f"{path}: {problem}") from None


def _load(path: Path) -> Configuration | None:
    try:
        text = read_file(path)
    except DocumentError as error:
        _refuse(path, str(error))
    is_shared = path.name == "pyproject.toml"
    if is_shared and "symsml" not in text:
        return None
    import tomllib  # Most runs have no configuration.

    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        _refuse(path, f"not valid TOML: {error}" + "; write LaTeX in single quotes" * ("'\\'" in str(error)))
    tools = table.get("tool")
    if isinstance(tools, dict) and "symsml" in tools and (is_shared or len(table) == 1):
        return _Reader(path, "tool.symsml.").configuration(tools["symsml"])
    return None if is_shared else _Reader(path, "").configuration(table)


@dataclass
class _Reader:
    """Each fault names its key in full, with `prefix` before it."""

    path: Path
    prefix: str

    def configuration(self, value: object) -> Configuration:
        table = self.table("", value, _KEYS)
        result = Configuration(self.path, exclude=self.strings("exclude", table.get("exclude", [])))
        for name, choice in self.table("conventions", table.get("conventions", {}), tuple(_CONVENTIONS)).items():
            if choice not in _CONVENTIONS[name]:
                self.refuse(f"conventions.{name}", f"must be {' or '.join(map(repr, _CONVENTIONS[name]))}")
            result.prime_transposes = choice == "transpose"
        for name in self.strings("macro-files", table.get("macro-files", [])):
            result.macro_files.append(self.path.parent / name)
            self.read_macros(result.macro_files[-1], Macros(result.macro_table))
        for name, body in self.table("macros", table.get("macros", {})).items():
            result.macro_table["\\" + name.removeprefix("\\")] = self.macro(name, body)
        for written in self.strings("given", table.get("given", [])):
            try:
                parse(latex := result.expanded(written))
            except ReadError as error:
                self.refuse("given", f"can't be read: {error}")
            result.given.append(Premise(latex, self.path.name))
        return result

    def refuse(self, key: str, problem: str) -> None:
        _refuse(self.path, f"{(self.prefix + key).rstrip('.')} {problem}")

    def table(self, key: str, value: Any, known: tuple[str, ...] | None = None) -> dict[str, Any]:
        if not isinstance(value, dict):
            self.refuse(key, f"must be a table, not {value!r}")
        for name in value:
            if known is not None and name not in known:
                self.refuse(f"{key}.{name}".lstrip("."), f"is an unknown key; the keys are {', '.join(known)}")
        return dict(value)

    def strings(self, key: str, value: Any) -> list[str]:
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            self.refuse(key, f"must be a list of strings, not {value!r}")
        return [self.string(key, item) for item in value]

    def string(self, key: str, value: Any) -> str:
        if not isinstance(value, str):
            self.refuse(key, f"must be a string, not {value!r}")
        # In double quotes, TOML reads "\theta" as a tab and "heta", and "\nu" as a new line and "u".
        if re.search(r"[\b\t\n\f\r][A-Za-z]", value):
            self.refuse(key, f"has a control character in {value!r}: write LaTeX in single quotes, on one line")
        return str(value)

    def macro(self, name: str, body: object) -> Macro:
        if not re.fullmatch(r"\\?([A-Za-z]+|\d)", name):
            self.refuse(f"macros.{name}", "is no name of a macro: use letters alone")
        text = self.string(f"macros.{name}", body)
        return Macro(tokenize(text), max(map(int, re.findall(r"(?<!\\)#([1-9])", text)), default=0))

    def read_macros(self, file: Path, macros: Macros) -> None:
        try:
            elements = LatexProject(file.parent, self.path.parent.resolve(), macros).read(
                Source(str(file), read_file(file))
            )
        except DocumentError as error:
            elements = [Notice(str(file), str(error), fatal=True)]
        for notice in elements:
            if isinstance(notice, Notice) and notice.fatal:
                self.refuse("macro-files", f"can't be read: {notice.path}: {notice.message}")
