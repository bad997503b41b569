"""The report for people, in the manner of a compiler's messages."""

from collections.abc import Callable, Iterator

from symsml.documents.elements import Notice
from symsml.documents.findings import Finding, Judgement, Report, Status
from symsml.reports.terminal import printable

_WIDTH = 100
_MAX_ROWS = 12
_ALARMS = (Status.REFUTED, Status.SUSPECT, Status.CONDITIONAL)


def needs_attention(finding: Finding) -> bool:
    """A step that fails, or a formula so broken that its steps could not even be counted."""
    return finding.judgement.status in _ALARMS or not finding.step.relation


def report_text(report: Report, shown: Callable[[Finding], bool]) -> str:
    blocks = ["\n".join(_finding(finding)) for finding in report.findings if shown(finding)]
    total = len(report.findings)
    counts = ", ".join(f"{count} {status}" for status, count in report.counts().items())
    return printable("\n\n".join([*blocks, f"{total} step{'s' * (total != 1)}: {counts}"]))


def claim_text(judgement: Judgement) -> str:
    return printable("\n".join([f"{judgement.status}: {judgement.message}", *_details(judgement)]))


def notice_text(notice: Notice) -> str:
    place = _file(notice.path, notice.cell) + (f":{notice.line}" if notice.line else "")
    return printable(f"{place}: {'error' if notice.fatal else 'warning'}: {notice.message}".replace("\n", " "))


def _file(path: str, cell: int | None) -> str:
    return path.replace("\n", " ") + (f":cell {cell}" if cell else "")


def _finding(finding: Finding) -> Iterator[str]:
    step, judgement = finding.step, finding.judgement
    caret = step.sign if finding.fault is None else finding.fault
    line, column = step.source.locate(caret)
    yield f"{_file(step.source.path, step.source.cell)}:{line}:{column}: {judgement.status}: {judgement.message}"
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
        ("where defined", ", ".join(judgement.conditions)),
        ("counterexample", judgement.counterexample),
        *(("hint", hint) for hint in judgement.hints),
    ]
    for title, text in rows:
        if text:
            yield f"  {title}: " + text.replace("\n", "\n    ")
