"""One page that needs no network and no script."""

from collections.abc import Iterator
from importlib.resources import files

from symsml.checking.display import pieces, with_matrices
from symsml.proofreading.findings import Finding, Judgement, Report, Status
from symsml.reports.attention import Attention
from symsml.reports.mathml import text, typeset
from symsml.reports.text_report import MEANINGS, caret_of, further_hints, notice_text

# In the order of urgency. Each status has its own mark and word, so that none depends on its colour.
_MARKS = {
    Status.REFUTED: "✗",
    Status.SUSPECT: "!",
    Status.CONDITIONAL: "△",
    Status.UNREAD: "∅",
    Status.UNKNOWN: "?",
    Status.TESTED: "○",
    Status.PROVED: "✓",
    Status.ASSUMED: "–",
}
_EXCERPT = 300
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>symsml: {title}</title>
<style>{style}</style>
</head>
<body class="symsml symsml-page">
<header><p class="product">symsml</p><h1>{title}</h1><p>{counts}</p></header>
<main>
{main}
</main>
<footer><h2>What the marks mean</h2><dl class="facts">{legend}</dl></footer>
</body>
</html>"""


def report_html(report: Report, attention: Attention) -> str:
    by_file: dict[str, list[Finding]] = {}
    for finding in report.findings:
        by_file.setdefault(finding.step.source.path, []).append(finding)
    alarms = [finding for finding in report.findings if attention.needs(finding)]
    parts = [_notices(report), _summary(by_file, attention) if by_file else ""]
    if alarms and len(alarms) < len(report.findings):
        parts.append('<label><input type="checkbox" id="only"> Show only the derivations that need attention</label>')
    for number, (path, findings) in enumerate(by_file.items(), 1):
        derivations = _derivations(findings, attention, f"file-{number}")
        parts.append(f'<section id="file-{number}"><h2>{text(path)}</h2>\n{derivations}</section>')
    page = _PAGE.format(
        title=_title(report, len(alarms)),
        style=_style(),
        counts=_counts(report.findings),
        main="\n".join(parts),
        legend="".join(f"<dt>{_mark(status)}</dt><dd>{MEANINGS[status]}</dd>" for status in _MARKS),
    )
    # ASCII survives any encoding of standard output.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def fragment_html(report: Report, attention: Attention) -> str:
    """The derivations alone, for the output of a notebook's cell."""
    steps = _derivations(report.findings, attention, "") or "<p>No steps were found.</p>"
    return f'<div class="symsml"><style>{_style()}</style>{_notices(report)}{steps}</div>'


def _style() -> str:
    return files(__package__).joinpath("report.css").read_text(encoding="utf-8")


def _title(report: Report, alarms: int) -> str:
    total = len(report.findings)
    steps = f"{total} step{'s' * (total != 1)}"
    if alarms:
        return f"{alarms} of {steps} need{'s' * (alarms == 1)} attention"
    if any(notice.fatal for notice in report.notices):
        return "Not every file could be read"
    return f"No mistake found in {steps}" if total else "No steps were found"


def _mark(status: Status, count: str = "") -> str:
    return f'<span class="mark {status}"><b aria-hidden="true">{_MARKS[status]}</b> {count}{status}</span>'


def _counts(findings: list[Finding]) -> str:
    counts = Report(findings).counts()
    return " ".join(_mark(status, f"{counts[status]} ") for status in _MARKS if counts[status])


def _notices(report: Report) -> str:
    items = "".join(f"<li>{text(notice_text(notice))}</li>" for notice in report.notices)
    return f'<ul class="notices">{items}</ul>' if items else ""


def _summary(by_file: dict[str, list[Finding]], attention: Attention) -> str:
    rows = []
    for number, (path, findings) in enumerate(by_file.items(), 1):
        links = [
            f'<a href="#file-{number}-{place}">{_line(finding)}</a>'
            for place, finding in enumerate(findings, 1)
            if attention.needs(finding)
        ]
        name = f'<a href="#file-{number}">{text(path)}</a>'
        rows.append(f'<tr><th scope="row">{name}</th><td>{_counts(findings)}</td><td>{" ".join(links)}</td></tr>')
    head = "".join(f'<th scope="col">{title}</th>' for title in ("File", "Steps", "Needs attention"))
    return f'<table class="files"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>'


def _line(finding: Finding) -> str:
    source = finding.step.source
    return f"cell {source.cell}, " * bool(source.cell) + f"line {source.locate(caret_of(finding))[0]}"


def _derivations(findings: list[Finding], attention: Attention, anchor: str) -> str:
    """A step joins the derivation before it if it starts from the same side of the source."""
    chains: list[list[tuple[int, Finding]]] = []
    for place, finding in enumerate(findings, 1):
        step, last = finding.step, findings[place - 2].step
        if not (chains and step.left and step.source is last.source and step.start < last.end <= step.sign):
            chains.append([])
        chains[-1].append((place, finding))
    blocks = []
    for chain in chains:
        start = chain[0][1].step.left
        rows = [f'<div class="start">{typeset(start, display=True)}</div>'] if start and chain[1:] else []
        rows += [_step(f, attention, f"{anchor}-{place}" * bool(anchor), whole=not chain[1:]) for place, f in chain]
        kind = "derivation alarm" if any(attention.needs(finding) for _, finding in chain) else "derivation"
        blocks.append(f'<div class="{kind}">{"".join(rows)}</div>')
    return "\n".join(blocks)


def _step(finding: Finding, attention: Attention, anchor: str, *, whole: bool) -> str:
    step, judgement = finding.step, finding.judgement
    if step.relation:
        formula = typeset(f"{step.left * whole} {step.relation} {step.right}", display=True)
    else:
        formula = f"<code>{text(step.source.text[step.start : step.start + _EXCERPT].split(chr(10) * 2)[0])}</code>"
    if judgement.conditions:
        conditions = ", ".join(map(typeset, judgement.conditions))
        formula += f'<span class="conditions">where defined: {conditions}</span>'
    verdict = f'<span class="verdict">{_mark(judgement.status)} <span class="line">{_line(finding)}</span></span>'
    facts = "".join(f"<dt>{title}</dt><dd>{content}</dd>" for title, content in _facts(judgement))
    attributes = f' id="{anchor}"' * bool(anchor) + " open" * attention.needs(finding)
    return (
        f'<details class="step {judgement.status}"{attributes}>'
        f'<summary><span class="formula">{formula}</span>{verdict}</summary>'
        f'<div class="why"><p>{_message(judgement)}</p><dl class="facts">{facts}</dl></div></details>'
    )


def _message(judgement: Judgement) -> str:
    """A message about what could not be read or decided quotes LaTeX as source."""
    return text(judgement.message) if judgement.status in (Status.UNREAD, Status.UNKNOWN) else _mixed(judgement.message)


def _facts(judgement: Judgement) -> Iterator[tuple[str, str]]:
    if hints := further_hints(judgement):
        yield "Repair", "".join(f"<p>{_mixed(hint)}</p>" for hint in hints)
    if judgement.repair:
        yield "Repaired step", typeset(judgement.repair, display=True)
    if judgement.counterexample:
        lines = judgement.counterexample.splitlines()
        yield "Counterexample", "".join(f"<p>{_mixed(with_matrices(line))}</p>" for line in lines)
    if judgement.reading:
        yield "Read as", typeset(judgement.reading)
    if judgement.premises:
        given = (f'<p>{_mixed(p.latex)} <span class="line">{text(p.origin)}</span></p>' for p in judgement.premises)
        yield "Given", "".join(given)
    if judgement.assumptions:
        yield "Assuming", "".join(f"<p>{_mixed(each.text)}</p>" for each in judgement.assumptions)
    if judgement.needs:
        yield "To settle it", f"<code>symsml: given {text(judgement.needs)}</code>"


def _mixed(message: str) -> str:
    return " ".join(typeset(part) if is_math else text(part) for is_math, part in pieces(message))
