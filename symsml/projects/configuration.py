"""What a project says about all its documents."""

import os
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from symsml.documents.findings import Premise
from symsml.errors import ReadError
from symsml.formats.elements import Element
from symsml.formats.macros import Expander, Macro, MacroError, Macros
from symsml.formats.sources import DocumentError
from symsml.formats.tokens import render
from symsml.projects.primes import transposing, with_transposes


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
