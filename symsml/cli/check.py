"""`symsml check`: documents, or one claim."""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from symsml.cli import WRONG_CALL
from symsml.documents.elements import Element
from symsml.documents.files import read_paths, read_standard_input
from symsml.documents.findings import Finding, Report, Status
from symsml.documents.judging import judge_claim
from symsml.documents.proofreading import proofread
from symsml.reports.json_report import claim_json, report_json
from symsml.reports.text_report import claim_text, needs_attention, notice_text, report_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "paths", nargs="*", metavar="PATH", help="a Markdown, LaTeX or notebook file, a folder, or - for standard input"
    )
    add("--claim", metavar="LATEX", help="check this claim, not documents (write --claim=-x... if it starts with -)")
    add("--given", metavar="LATEX", action="append", default=[], help="a declaration or hypothesis; may be repeated")
    add("--strict", action="store_true", help="fail unless every step is proved or assumed")
    add("--all", action="store_true", help="show every step, not only those that need attention")
    add("--explain", metavar="PATH:LINE", help="show how the steps on this line were read, and with which context")
    add("--jobs", metavar="N", type=_positive, help="how many processes check steps (default: one for each core)")
    add("--format", choices=["text", "json"], default="text", help="the report's format (default: text)")


def run(arguments: argparse.Namespace) -> int:
    if sum([bool(arguments.paths), arguments.claim is not None, arguments.explain is not None]) != 1:
        arguments.error("give either a PATH, or --claim, or --explain")
    if arguments.claim is not None:
        judgement = judge_claim(arguments.claim, arguments.given)
        print(claim_json(arguments.claim, judgement) if arguments.format == "json" else claim_text(judgement))
        return int(_fails(judgement.status, strict=arguments.strict))

    def shown(finding: Finding) -> bool:
        asked = arguments.all or arguments.explain is not None
        return asked or needs_attention(finding) or _fails(finding.judgement.status, strict=arguments.strict)

    report = _explain(arguments) if arguments.explain is not None else _proofread(arguments)
    for notice in report.notices:
        print(notice_text(notice), file=sys.stderr)
    print(report_json(report) if arguments.format == "json" else report_text(report, shown))
    if any(notice.fatal for notice in report.notices):
        return WRONG_CALL
    failed = any(_fails(finding.judgement.status, strict=arguments.strict) for finding in report.findings)
    return int(failed or (arguments.strict and bool(report.notices)))


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("expected a positive whole number")
    return int(text)


def _proofread(arguments: argparse.Namespace) -> Report:
    jobs, progress = arguments.jobs or os.cpu_count() or 1, _show_progress if sys.stderr.isatty() else None
    return proofread(_read(arguments.paths), arguments.given, jobs=jobs, progress=progress)


def _show_progress(done: int, total: int) -> None:
    text = f"{done} of {total} steps"
    print(text if done < total else " " * len(text), end="\r", file=sys.stderr, flush=True)


def _read(paths: list[str]) -> Iterator[list[Element]]:
    if "-" in paths:
        yield read_standard_input(sys.stdin.buffer)
    yield from read_paths(Path(path) for path in paths if path != "-")


def _explain(arguments: argparse.Namespace) -> Report:
    path, _, line = arguments.explain.rpartition(":")
    if not path or not line.isdecimal():
        arguments.error("--explain takes PATH:LINE, such as notes.md:12")
    return proofread(_read([path]), arguments.given, line=int(line))


def _fails(status: Status, *, strict: bool) -> bool:
    return status not in (Status.PROVED, Status.ASSUMED) if strict else status is Status.REFUTED
