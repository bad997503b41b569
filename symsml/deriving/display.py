"""A derivation as LaTeX, and as text for a terminal."""

import re
from collections.abc import Sequence
from textwrap import indent

from symsml.deriving.plain import plain
from symsml.deriving.steps import Line, Step

_ESCAPES = {"\\": r"$\backslash$", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$"}
UNCHECKED = "not machine-checked"


def escaped(text: str) -> str:
    """Text that stays text inside `\\text`."""
    return re.sub(r"[\\^~<>|#$%&_{}]", lambda found: _ESCAPES.get(found[0], "\\" + found[0]), re.sub(r"\s+", " ", text))


def worth_showing(given: Sequence[str]) -> list[str]:
    """All but the declarations that a reader would take for granted: of scalars, and of what is defined."""

    def is_evident(text: str) -> bool:
        name, _, space = text.partition(r" \in ")
        return space == r"\mathbb{R}" or (
            space.startswith(r"\mathbb{R}") and any(g.startswith(f"{name} =") for g in given)
        )

    return [text for text in given if not is_evident(text)]


def _status(step: Step) -> str:
    return UNCHECKED if step.result is None else str(step.result.verdict)


def as_latex(lines: Sequence[Line], steps: Sequence[Step], conditions: Sequence[str]) -> str:
    rows = []
    for line, step in zip(lines, steps, strict=True):
        note = rf"\text{{{escaped(step.reason)}}}" if step.reason else ""
        if not step.result:
            note += r" \quad " * bool(note) + rf"\textbf{{[{_status(step)}]}}"
        start = "" if line.continues or not line.left else line.left + " "
        rows.append(f"{start}&{line.sign} {line.right}" + f" && {note}" * bool(note))
    if conditions:
        rows.append(r"& \text{where } " + r", \; ".join(conditions))
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


def as_text(
    lines: Sequence[Line], steps: Sequence[Step], given: Sequence[str], conditions: Sequence[str], summary: Line | None
) -> str:
    """`summary` is None if a step is not proved."""
    rows = [f"{'Given' if not place else '':7}{plain(text)}" for place, text in enumerate(worth_showing(given))]
    for number, (line, step) in enumerate(zip(lines, steps, strict=True), 1):
        shown = plain(f"{line.sign} {line.right}" if line.continues else line.claim)
        rows += [] if line.continues or not rows else [""]
        rows += [f"{f'({number})':7}{shown}", f"{'':11}[{_status(step)}] {step.reason}".rstrip()]
        if step.result is not None and not step.result:
            rows.append(indent(str(step.result).partition(": ")[2], " " * 11))
    rows.append("")
    if summary is None:
        failed = [str(n) for n, step in enumerate(steps, 1) if step.result is not None and not step.result]
        return "\n".join([*rows, f"No conclusion: not proved: step{'s' * bool(failed[1:])} {', '.join(failed)}"])
    rows.append(f"{'So':7}{plain(summary.claim)}")
    rows += [f"{'where':7}{', '.join(map(plain, conditions))}"] * bool(conditions)
    rows += [f"{'if':7}the steps that are {UNCHECKED} hold"] * any(step.result is None for step in steps)
    return "\n".join(rows)
