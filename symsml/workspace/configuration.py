"""What a project says about all its documents."""

import os
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from symsml.discourse.conventions import Conventions
from symsml.discourse.respellings import respelled
from symsml.errors import ReadError
from symsml.formats.macros import Expander, Macro, MacroError, Macros
from symsml.formats.sources import DocumentError
from symsml.formats.tokens import render
from symsml.proofreading.findings import Premise
from symsml.syntax.parser import parse
from symsml.syntax.tree import Syntax


@dataclass(eq=False)
class Configuration:
    """The default is that of a project with no configuration file."""

    path: Path | None = None
    given: list[Premise] = field(default_factory=list)
    macro_table: dict[str, Macro] = field(default_factory=dict)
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

    def expanded(self, latex: str) -> str:
        """A claim or a given with the project's macros expanded."""
        try:
            return render(tuple(Expander(latex, self.macros()))) if self.macro_table else latex
        except (MacroError, DocumentError) as error:
            raise ReadError(str(error), latex) from None

    def standard(self, latex: str) -> Syntax | str:
        """A claim or a given as `symsml.check` takes it."""
        if not self.prime_transposes:
            return self.expanded(latex)
        return respelled(parse(self.expanded(latex)), Conventions(primes_transpose=True))[0]
