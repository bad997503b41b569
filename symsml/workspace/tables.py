"""From TOML to a configuration, with an error for each key that is unknown or of the wrong type."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from symsml.errors import ReadError
from symsml.formats.elements import Notice
from symsml.formats.latex import LatexProject
from symsml.formats.macros import Macro, Macros
from symsml.formats.sources import DocumentError, Source, read_file
from symsml.formats.tokens import tokenize
from symsml.proofreading.findings import Premise
from symsml.syntax.parser import parse
from symsml.workspace.configuration import Configuration

_KEYS = ("given", "macros", "macro-files", "exclude", "conventions")
_BACKSLASH_IN_DOUBLE_QUOTES = re.compile(r'"[^"\n]*\\')
_CONVENTIONS = {"prime": ("derivative", "transpose")}


def read_toml(path: Path, text: str, *, is_shared: bool) -> Configuration | None:
    """None for a file that is shared with other tools and has no table for symsml."""
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = "; write LaTeX in single quotes" if _BACKSLASH_IN_DOUBLE_QUOTES.search(text) else ""
        raise ReadError(f"{path}: not valid TOML: {error}{advice}") from None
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
            self.read_macros(self.path.parent / name, Macros(result.macro_table))
        for name, body in self.table("macros", table.get("macros", {})).items():
            result.macro_table["\\" + name.removeprefix("\\")] = self.macro(name, body)
        for written in self.strings("given", table.get("given", [])):
            try:
                parse(latex := result.expanded(written))
            except ReadError as error:
                self.refuse("given", f"can't be read: {error}")
            result.given.append(Premise(latex, self.path.name))
        return result

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise ReadError(f"{self.path}: {(self.prefix + key).rstrip('.')} {problem}") from None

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
