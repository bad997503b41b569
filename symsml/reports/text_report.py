"""The report for people, in the manner of a compiler's messages."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from symsml.formats.elements import Notice
from symsml.proofreading.findings import Finding, Judgement, Report, Status
from symsml.reports.attention import Attention
from symsml.reports.terminal import printable

_WIDTH = 100
_MAX_ROWS = 12
_MOST_NAMED = 5
_UNDECIDED = (Status.CONDITIONAL, Status.UNKNOWN, Status.UNREAD)
MEANINGS = {
    Status.PROVED: "Holds for all sizes, values and laws that satisfy the context",
    Status.TESTED: "No proof, and no failure in the instances tried",
    Status.ASSUMED: "A definition, a hypothesis, an equation to solve, or a skipped step",
    Status.CONDITIONAL: "Holds only with a hypothesis that was not found in the text",
    Status.SUSPECT: "Fails as read and looks like a slip, but context may have been missed",
    Status.REFUTED: "Surely a claim, and false",
    Status.UNKNOWN: "Neither proved nor reliably refuted",
    Status.UNREAD: "Could not be parsed",
}


def report_text(report: Report, attention: Attention) -> str:
    blocks = ["\n".join(_finding(finding)) for finding in attention.shown(report)]
    return printable("\n\n".join([*blocks, "\n".join([*advice(report), summary(report)])]))


def report_concise(report: Report, attention: Attention) -> str:
    """One line for each step and nothing else, for an editor's list of errors."""
    rows = []
    for finding in attention.shown(report):
        judgement = finding.judgement
        values = [f"counterexample: {line}" for line in judgement.counterexample.splitlines()[:1]]
        advice = further_hints(judgement)[:1] or values
        message = "; ".join([f"{judgement.status}: {judgement.message}", *advice]).replace("\n", " ")
        rows.append(f"{_place(finding)}: {attention.level(finding)}: {message}")
    return printable("\n".join(rows))


def summary(report: Report) -> str:
    counts = ", ".join(f"{count} {status}" for status, count in report.counts().items())
    return f"{_steps(len(report.findings))}: {counts}"


def advice(report: Report) -> Iterator[str]:
    """The commands and the declarations for want of which the most steps are undecided."""
    undecided = [each.judgement for each in report.findings if each.judgement.status in _UNDECIDED]
    commands = Counter(command for judgement in undecided for command in judgement.unknown_commands)
    if commands:
        named = ", ".join(f"{command} ({_steps(count)})" for command, count in commands.most_common(_MOST_NAMED))
        yield f"unknown commands: {named}; define them in the document, or under [macros] in symsml.toml"
    wanted = Counter(judgement.needs for judgement in undecided if judgement.needs)
    for given, count in wanted.most_common(_MOST_NAMED):
        if count > 1:
            yield f"{_steps(count)} may be settled by: symsml: given {given}"


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count} steps"


def explanation(judgement: Judgement) -> str:
    return "\n".join([judgement.message, *_details(judgement)])


def further_hints(judgement: Judgement) -> list[str]:
    """The message of a conditional step is one of its hints."""
    return [hint for hint in judgement.hints if hint != judgement.message]


def cell_prefix(cell: int | None, line: int | None) -> str:
    return f"cell {cell}{f', line {line}' if line else ''}: " if cell else ""


def claim_text(judgement: Judgement) -> str:
    """A claim stands in no document, so what would settle it is shown as an option and not as a comment."""
    rows = [f"{judgement.status}: {explanation(replace(judgement, needs=''))}"]
    if judgement.needs:
        rows.append(f"  to settle it: --given {shlex.quote(judgement.needs)}")
    return printable("\n".join(rows))


def notice_text(notice: Notice) -> str:
    place = _file(notice.path, notice.cell) + (f":{notice.line}" if notice.line else "")
    return printable(f"{place}: {notice.level}: {notice.message}".replace("\n", " "))


def _file(path: str, cell: int | None) -> str:
    return path.replace("\n", " ") + (f":cell {cell}" if cell else "")


def caret_of(finding: Finding) -> int:
    """The offset of the relation sign, or of what could not be read."""
    return finding.step.sign if finding.fault is None else finding.fault


def _place(finding: Finding) -> str:
    source = finding.step.source
    line, column = source.locate(caret_of(finding))
    return f"{_file(source.path, source.cell)}:{line}:{column}"


def _finding(finding: Finding) -> Iterator[str]:
    step, judgement = finding.step, finding.judgement
    caret = caret_of(finding)
    yield f"{_place(finding)}: {judgement.status}: {judgement.message}"
    rows = list(_rows(step.source.text, step.start, step.end))
    marked = next((number for number, (_, end) in enumerate(rows) if caret < end), 0)
    first = max(0, min(marked - _MAX_ROWS // 2, len(rows) - _MAX_ROWS))
    for start, end in rows[first : first + _MAX_ROWS]:
        text = step.source.text[start:end]
        solid = range(max(step.start, end - len(text.lstrip())), min(step.end, start + len(text.rstrip())))
        marks = "".join("^" if at == caret else "~" if at in solid else " " for at in range(start, end))
        yield f"{step.source.locate(start)[0]:5} | {text}".rstrip()
        yield f"      | {marks}".rstrip()
    yield from _details(judgement)


def _rows(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The ranges to print: a short line whole, and of a long one only the step's part, folded."""
    while start < end:
        line_end = _line_end(text, start, end + _WIDTH)
        line_start = text.rfind("\n", 0, start) + 1
        if line_end - line_start > _WIDTH:
            stop = min(line_end, end)
            yield from ((at, min(at + _WIDTH, stop)) for at in range(start, stop, _WIDTH))
        elif line_end > line_start:
            yield line_start, line_end
        start = line_end + 1


def _line_end(text: str, start: int, limit: int) -> int:
    end = text.find("\n", start, limit)
    return min(len(text), limit) if end < 0 else end


def _details(judgement: Judgement) -> Iterator[str]:
    rows = [
        ("read as", judgement.reading),
        *(("given", f"{premise.latex}  ({premise.origin})") for premise in judgement.premises),
        ("assuming", "; ".join(each.text for each in judgement.assumptions)),
        ("where defined", ", ".join(judgement.conditions)),
        ("counterexample", judgement.counterexample),
        *(("hint", hint) for hint in further_hints(judgement)),
        ("to settle it", judgement.needs and f"symsml: given {judgement.needs}"),
    ]
    for title, text in rows:
        if text:
            yield f"  {title}: " + text.replace("\n", "\n    ")
