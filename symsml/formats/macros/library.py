"""The commands that are built in as data: one file in `data` for each package, and one row for each command.

A row has names, their arguments in xparse's letters, and the standard LaTeX that they stand for, parted by ` :: `.
An indented line goes on with the row. `<name>` is the command's name, and `<ended>` that name without its "end".
"""

import re
from functools import cache
from pathlib import Path

from symsml.formats.macros.meanings import Macro, frozen
from symsml.formats.macros.signatures import from_letters
from symsml.formats.tokens import tokenize

_DATA = Path(__file__).with_name("data")
_EDGE = re.compile(r"\\(begin|end)\{")

PACKAGES = frozenset(
    {"physics", "siunitx", "diffcoeff", "derivative", "commath", "braket", "breqn", "beamer", "marginnote"}
)
# The first is LaTeX's own, and the second holds only in text. The third is for names that have only one meaning,
# and so need no `\usepackage`, which a class file that isn't at hand may hold.
KERNEL, PROSE, COMMON = "kernel", "prose", "common"


@cache
def standard_commands() -> frozenset[str]:
    """The symbols, fonts and operators that LaTeX and the AMS packages define for formulas."""
    return frozenset("\\" + name for line in _lines("standard") for name in line.split())


def _lines(table: str) -> list[str]:
    text = re.sub(r"\n +", " ", (_DATA / f"{table}.txt").read_text(encoding="utf-8"))
    return [line for line in text.splitlines() if line and line[0] != "%"]


@cache
def rows(table: str) -> dict[str, tuple[str, str]]:
    cells = [[cell.strip() for cell in line.split(" ::")] for line in _lines(table)]
    return {name: (letters, body) for names, letters, body in cells for name in names.split()}


@cache
def row_macro(table: str, name: str) -> Macro:
    """A row `name :: :: =package` stands for that package's row."""
    letters, body = rows(table)[name]
    if body[1:] in PACKAGES:
        return row_macro(body[1:], name)
    tokens = tokenize(body.replace("<name>", name[1:]).replace("<ended>", name[4:]).replace("<space>", " "))
    return Macro(
        tuple(
            frozen(token) if token.text in standard_commands() or _EDGE.match(token.text) else token for token in tokens
        ),
        signature=from_letters(tokenize(letters)),
        robust=table != KERNEL,
    )


def built_in(name: str, *, in_math: bool) -> Macro | None:
    for table in (KERNEL, COMMON) if in_math else (PROSE, KERNEL, COMMON):
        if name in rows(table):
            return row_macro(table, name)
    return None


def is_common(name: str) -> bool:
    return name in rows(COMMON)


def is_standard(name: str) -> bool:
    return name in standard_commands() or name in rows(KERNEL) or name in rows(PROSE)
