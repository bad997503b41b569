"""The parts of a worked example.

Titles, captions and paragraphs are prose: plain text with LaTeX between dollar signs. It has no other markup, and
users' text enters it through `literal`.
"""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from symsml import Derivation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PIECE = re.compile(r"\$((?:\\.|[^\\$])+)\$|((?:\\[\\$]|[^$])+|\$)", re.DOTALL)


class Formula(NamedTuple):
    latex: str


# A string in a table is plain text, dollar signs and all.
Cell = str | Formula


class Table(NamedTuple):
    caption: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]


class Plot(NamedTuple):
    """`name`, of lower-case letters, digits and hyphens, is unique in its topic and names the image's file.

    In a topic with several plots, each `draw` takes the keyword `panel`: a subfigure to draw in.
    """

    name: str
    caption: str
    draw: "Callable[..., Figure]"


# A string is a paragraph.
Part = str | Derivation | Table | Plot


class Section(NamedTuple):
    title: str
    parts: list[Part]


def literal(text: object) -> str:
    """Prose that shows this text as it is. It belongs outside the dollar signs."""
    return re.sub(r"[\\$]", r"\\\g<0>", str(text))


def pieces(prose: str) -> list[Cell]:
    """The plain text and the formulas that make up prose."""
    return [Formula(latex) if latex else re.sub(r"\\([\\$])", r"\1", text) for latex, text in _PIECE.findall(prose)]
