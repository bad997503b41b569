"""A topic's worked example as text, as LaTeX and as a Markdown page."""

import re
from collections.abc import Callable, Sequence
from textwrap import fill
from typing import NamedTuple

from symsml import Derivation
from symsml.deriving.display import escaped, worth_showing
from symsml.deriving.plain import plain
from symsml.topics.sections import Section

_MATHEMATICS = re.compile(r"\$(.*?)\$")
_WIDTH = 100


class Format(NamedTuple):
    title: Callable[[str], str]
    heading: Callable[[str], str]
    prose: Callable[[str], str]
    derivation: Callable[[Derivation], str]


def page(title: str, sections: Sequence[Section], style: str) -> str:
    form = FORMATS[style]
    blocks = [form.title(title)]
    for section in sections:
        blocks.append(form.heading(section.title))
        blocks += [form.prose(part) if isinstance(part, str) else form.derivation(part) for part in section.parts]
    return "\n\n".join(blocks) + "\n"


def _in_latex(derivation: Derivation) -> str:
    comments = [f"% symsml: given {given}" for given in derivation.given]
    return "\n".join(
        [*comments, _givens(derivation), _displays(derivation, "\\[\n{}\n\\]", "\n"), _verdicts(derivation)]
    )


def _in_markdown(derivation: Derivation) -> str:
    comments = "\n".join(f"<!-- symsml: given {given} -->" for given in derivation.given)
    return "\n\n".join(
        [comments, _givens(derivation), _displays(derivation, "$$\n{}\n$$", "\n\n"), _verdicts(derivation)]
    )


def _displays(derivation: Derivation, frame: str, gap: str) -> str:
    return f"{gap}Now solve:{gap}".join(map(frame.format, derivation._displays()))


def _givens(derivation: Derivation) -> str:
    return "Given " + ",\n".join(f"${given}$" for given in worth_showing(derivation.given)) + ":"


def _verdicts(derivation: Derivation) -> str:
    proved = sum(bool(step.result) for step in derivation.steps)
    return f"symsml proved {proved} of these {len(derivation.steps)} steps."


def _latex_prose(text: str) -> str:
    pieces = _MATHEMATICS.split(text)
    return "".join(f"${piece}$" if place % 2 else escaped(piece) for place, piece in enumerate(pieces))


FORMATS = {
    "text": Format(
        lambda title: f"{title}\n{'=' * len(title)}",
        lambda title: f"{title}\n{'-' * len(title)}",
        lambda text: fill(_MATHEMATICS.sub(lambda found: plain(found[1]), text), _WIDTH),
        str,
    ),
    "latex": Format(
        lambda title: rf"\section{{{escaped(title)}}}",
        lambda title: rf"\subsection{{{escaped(title)}}}",
        _latex_prose,
        _in_latex,
    ),
    "markdown": Format("# {}".format, "## {}".format, str, _in_markdown),
}
