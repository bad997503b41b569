"""A derivation as LaTeX, and as text for a terminal."""

import re
from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from symsml.checking.display import stacked
from symsml.deriving.breaking import broken, text_width, width
from symsml.deriving.plain import plain
from symsml.deriving.reasons import Reason
from symsml.deriving.steps import LOGICAL, Line, Step

_ESCAPES = {"\\": r"$\backslash$", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$"}
UNCHECKED = "not machine-checked"
# The widest row, in em. A line of 16 cm at 10 pt has 45.
LINE = 41


def visible(text: str) -> str:
    """On one line, with a mark for each control character."""
    return "".join(c if c.isprintable() else "\ufffd" for c in re.sub(r"\s+", " ", text))


def escaped(text: str) -> str:
    """Text that stays text inside `\\text`."""
    return re.sub(r"[\\^~<>|#$%&_{}]", lambda found: _ESCAPES.get(found[0], "\\" + found[0]), visible(text))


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


class Row(NamedTuple):
    """`right` starts at the sign that the rows are aligned on. The last row of a step has that `step`."""

    left: str
    right: str
    step: Step | None = None


class Display(NamedTuple):
    rows: list[Row]
    solves: bool


def displays(lines: Sequence[Line], steps: Sequence[Step]) -> list[Display]:
    """Rows that fit a page. Chains share a display if they fit it, and both or neither solve an equation."""
    chains: list[list[tuple[Line, Step]]] = []
    for line, step in zip(lines, steps, strict=True):
        if not line.continues:
            chains.append([])
        chains[-1].append((line, step))
    found: list[Display] = []
    for chain in chains:
        rows, solves = _rows(chain), chain[0][0].sign in LOGICAL
        joined = found[-1].rows + rows if found and found[-1].solves == solves else []
        if joined and rows[0].left and joined[0].left and _width(joined) <= LINE:
            found[-1] = Display(joined, solves)
        else:
            found.append(Display(rows, solves))
    return found


def _width(rows: Sequence[Row]) -> float:
    return max(width(row.left) for row in rows) + max(width(row.right) for row in rows)


def _rows(chain: Sequence[tuple[Line, Step]]) -> list[Row]:
    """A long left side gets rows of its own, unless everything fits beside it."""
    left = chain[0][0].left
    links = [Row("", f"{line.sign} {line.right}".strip(), step) for line, step in chain]
    beside = [links[0]._replace(left=left), *links[1:]]
    if _width(beside) <= LINE:
        return beside
    if width(left) <= LINE / 4:
        return [row for link in beside for row in _wrapped(link, "", LINE - width(left))]
    return _wrapped(Row("", left), "", LINE) + [row for link in links for row in _wrapped(link, r"\quad ", LINE - 1)]


def _wrapped(row: Row, margin: str, room: float) -> list[Row]:
    first, *rest = [row.right] if width(row.right) <= room else broken(row.right, room - 2)
    rows = [Row(row.left, margin + first), *[Row("", rf"{margin}\qquad {text}") for text in rest]]
    return [*rows[:-1], rows[-1]._replace(step=row.step)]


def note(step: Step | None) -> str:
    """The reason, and the verdict unless it is proved, as LaTeX text."""
    return " ".join(_words(step))


def _words(step: Step | None) -> list[str]:
    """The words of a step's note. A formula is never parted."""
    if step is None:
        return []
    words = [""]
    for place, piece in enumerate(step.reason.pieces if isinstance(step.reason, Reason) else (step.reason,)):
        first, *rest = [f"${piece}$"] if place % 2 else escaped(piece).split(" ")
        words[-1] += first
        words += rest
    if not step.result:
        words.append(f"[{_status(step)}]")
    return list(filter(None, words))


def note_width(text: str) -> float:
    """The width of a note, with its formulas taken as they print."""
    return text_width(plain(text))


def aligned(rows: Sequence[Row]) -> str:
    """The rows as an `aligned` environment, with the notes beside them if all fit there, and otherwise below them."""
    are_beside = _width(rows) + max(note_width(note(row.step)) for row in rows) <= LINE
    room = LINE - 2 - max(width(row.left) for row in rows)
    texts = []
    for row in rows:
        formula = f"{row.left} &{row.right}".strip()
        if are_beside and note(row.step):
            texts.append(rf"{formula} && \text{{{note(row.step)}}}")
        else:
            # In square brackets, a reason is not taken for a part of the chain when the page is proofread.
            texts += [formula, *[rf"&\qquad \text{{[{line}]}}" for line in _filled(_words(row.step), room)]]
    return _environment(texts)


def _filled(words: Sequence[str], room: float) -> list[str]:
    """The words as lines that fit the room."""
    lines: list[str] = []
    for word in words:
        if lines and note_width(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _environment(rows: Sequence[str]) -> str:
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


def as_latex(lines: Sequence[Line], steps: Sequence[Step], conditions: Sequence[str]) -> str:
    """One `aligned` environment. Displays that would be too wide if they shared their columns each get an inner one."""
    parts = [display.rows for display in displays(lines, steps)]
    if conditions:
        parts.append(_wrapped(Row("", r" \text{where } " + r", \; ".join(conditions)), "", LINE))
    rows = [row for part in parts for row in part]
    if len(parts) == 1 or _width(rows) <= LINE:
        return aligned(rows)
    return _environment([f"&{aligned(part)}" for part in parts])


def as_jupyter(parts: Sequence[Display], given: Sequence[str], conditions: Sequence[str]) -> str:
    """With the givens, a mark on every step, and why a step fails."""
    comma = r", \quad "
    rows = [rf"\text{{Given }} {comma.join(shown)}"] if (shown := worth_showing(given)) else []
    for part in parts:
        rows.append(aligned([_ticked(row) for row in part.rows]))
        for result in (row.step.result for row in part.rows if row.step):
            rows += [rf"\qquad {ground}" for ground in result._grounds()] if result is not None and not result else []
    if conditions:
        rows.append(rf"\text{{where }} {comma.join(conditions)}")
    return stacked(rows)


def _ticked(row: Row) -> Row:
    return row._replace(right=rf"{row.right} && \checkmark") if row.step and row.step.result else row


def as_text(
    lines: Sequence[Line],
    steps: Sequence[Step],
    given: Sequence[str],
    conditions: Sequence[str],
    summary: Sequence[Line],
) -> str:
    """The derivation for a terminal. `summary` holds its conclusions, and is empty if a step is not proved."""
    rows = [f"{'Given' if not place else '':7}{plain(text)}" for place, text in enumerate(worth_showing(given))]
    for number, (line, step) in enumerate(zip(lines, steps, strict=True), 1):
        shown = plain(f"{line.sign} {line.right}" if line.continues else line.claim)
        if rows and not line.continues:
            rows.append("")
        rows += [f"{f'({number})':7}{shown}", f"{'':11}[{_status(step)}] {visible(step.reason)}".rstrip()]
        if step.result is not None and not step.result:
            rows.append(indent(str(step.result).partition(": ")[2], " " * 11))
    rows.append("")
    if not summary:
        failed = [str(n) for n, step in enumerate(steps, 1) if step.result is not None and not step.result]
        word = "steps" if failed[1:] else "step"
        return "\n".join([*rows, f"No conclusion: not proved: {word} {', '.join(failed)}"])
    rows += [f"{'and' if place else 'So':7}{plain(line.claim)}" for place, line in enumerate(summary)]
    if conditions:
        rows.append(f"{'where':7}{', '.join(map(plain, conditions))}")
    if any(step.result is None for step in steps):
        rows.append(f"{'if':7}the steps that are {UNCHECKED} hold")
    return "\n".join(rows)
