"""The cell magic `%%symsml`."""

import re
from pathlib import Path

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand

from symsml.errors import ReadError
from symsml.formats.latex.roots import read_loose
from symsml.formats.sources import DocumentError, Source
from symsml.workspace.api import Report
from symsml.workspace.checks import Check
from symsml.workspace.discovery import Configurations

_DELIMITER = re.compile(r"^[^%\n]*?(?:(?<!\\)(?:\$|\\\[|\\\()|\\begin\{(?:equation|align|gather|multline)\*?\})", re.M)


# IPython would otherwise evaluate the n of R^{n} as Python.
@no_var_expand
def symsml(line: str, cell: str) -> Report:
    """Check a cell of LaTeX. The rest of the first line holds givens, separated by semicolons.

    In a cell with no $, \\[ or equation environment, each paragraph is one displayed formula.
    """
    given = [text for text in re.split(r"(?<!\\);", line) if text.strip()]
    if not _DELIMITER.search(cell):
        cell = re.sub(r"\S.*(?:\n[ \t]*\S.*)*\n?", lambda paragraph: _displayed(paragraph[0]), cell)
    try:
        configurations = Configurations()
        configuration = configurations.of(Path())
        elements = read_loose(Source("<cell>", cell), configuration.macros())
        return Report(Check(configurations, given).documents([elements], configuration))
    except (ReadError, DocumentError) as error:
        raise UsageError(str(error)) from None


def _displayed(paragraph: str) -> str:
    """It closes on the next line, after any comment."""
    return "\\[" + paragraph.removesuffix("\n") + "\n\\]"
