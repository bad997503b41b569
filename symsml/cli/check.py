"""`symsml check`: documents, or one claim."""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

from symsml.cli import WRONG_CALL, positive
from symsml.proofreading.findings import Report
from symsml.proofreading.judging import judge_claim
from symsml.proofreading.run import JudgeAll, judge_in_workers
from symsml.reports import FORMATS, written
from symsml.reports.attention import Attention
from symsml.reports.terminal import printable
from symsml.reports.text_report import claim_text, notice_text
from symsml.workspace.checks import STANDARD_INPUT, Check
from symsml.workspace.discovery import Configurations

_EXAMPLES = r"""examples:
  symsml check paper.tex
  symsml check notes/ --format html > report.html
  symsml check --claim '\sqrt{x^2} = x' --given 'x > 0'

The exit status is 1 if a step is refuted or --strict fails, and 2 if some
input can't be read. A suspect step is shown, and fails only under --strict."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    add = parser.add_argument
    add(
        "paths", nargs="*", metavar="PATH", help="a Markdown, LaTeX or notebook file, a folder, or - for standard input"
    )
    add("--claim", metavar="LATEX", help="check this claim, not documents (write --claim=-x... if it starts with -)")
    add("--given", metavar="LATEX", action="append", default=[], help="a declaration or hypothesis; may be repeated")
    add("--strict", action="store_true", help="fail unless every step is proved or assumed")
    add("--all", action="store_true", help="show every step, not only those that need attention")
    add("--explain", metavar="PATH:LINE", help="show how the steps on this line were read, and with which context")
    add("--jobs", metavar="N", type=positive, help="how many processes check steps (default: one for each core)")
    add("--format", choices=list(FORMATS), default="text", help="the report's format (default: text)")
    add("--config", metavar="FILE", type=Path, help="use this configuration, not the one nearest to each document")
    add("--watch", action="store_true", help="check again whenever a file changes, until Ctrl-C")


def run(arguments: argparse.Namespace) -> int:
    if sum([bool(arguments.paths), arguments.claim is not None, arguments.explain is not None]) != 1:
        arguments.error("give either a PATH, or --claim, or --explain")
    attention = Attention(arguments.strict, arguments.all or arguments.explain is not None)
    paths, line = _explained(arguments) if arguments.explain is not None else (arguments.paths, None)
    jobs, progress = arguments.jobs or os.cpu_count() or 1, _show_progress if os.isatty(2) else None
    judge_all = partial(judge_in_workers, jobs=jobs, progress=progress)
    if arguments.watch:
        if not paths or STANDARD_INPUT in paths or arguments.format not in ("text", "concise"):
            arguments.error("--watch takes files or folders, and --format text or concise")
        from symsml.cli.watching import watch

        watch(partial(_report, arguments, attention, paths, line), judge_all, list(map(Path, paths)))
    if arguments.claim is not None:
        return _claim(arguments, attention)
    report = _report(arguments, attention, paths, line, judge_all)
    return WRONG_CALL if any(notice.fatal for notice in report.notices) else int(not attention.passes(report))


def _claim(arguments: argparse.Namespace, attention: Attention) -> int:
    if arguments.format not in ("text", "json"):
        arguments.error("--claim takes --format text or json")
    configuration = Configurations(arguments.config).of(Path())
    given = [*(premise.latex for premise in configuration.given), *arguments.given]
    claim = arguments.claim.strip()
    if claim.startswith("$") and claim.endswith("$"):
        claim = claim.strip("$")
    judgement = judge_claim(configuration.standard(claim), list(map(configuration.standard, given)))
    if arguments.format == "json":
        from symsml.reports.json_report import claim_json

        print(claim_json(arguments.claim, judgement))
    else:
        print(claim_text(judgement))
    return int(attention.fails(judgement.status))


def _report(
    arguments: argparse.Namespace, attention: Attention, paths: list[str], line: int | None, judge_all: JudgeAll
) -> Report:
    """Check and print."""
    configurations = Configurations(arguments.config)
    report = Check(configurations, arguments.given, line, judge_all).paths(paths)
    for path in map(Path, paths):
        if (configuration := configurations.of(path.parent)).excludes(path):
            print(printable(f"{path}: note: excluded by {configuration.path}"), file=sys.stderr)
    if line is not None and not report.findings:
        print(printable(f"{paths[0]}:{line}: note: no step was found on this line"), file=sys.stderr)
    for notice in report.notices:
        print(notice_text(notice), file=sys.stderr)
    if text := written(report, attention, arguments.format):
        print(text)
    return report


def _show_progress(done: int, total: int) -> None:
    text = f"{done} of {total} steps"
    print(text if done < total else " " * len(text), end="\r", file=sys.stderr, flush=True)


def _explained(arguments: argparse.Namespace) -> tuple[list[str], int]:
    path, _, line = arguments.explain.rpartition(":")
    if not path or not line.isdecimal():
        arguments.error("--explain takes PATH:LINE, such as notes.md:12")
    return [path], int(line)
