"""Fuzz the reading of documents: hide each claim's givens in a text, and compare its status with its truth.

python -m tests.fuzz.documents --documents 20000
"""

import argparse
import json
import traceback
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from random import Random

from symsml.formats.latex.roots import read_loose
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import Source
from symsml.proofreading.run import proofread
from symsml.reports.attention import Attention
from symsml.reports.json_report import report_json
from tests.fuzz.drafts import STYLES, Draft, draft
from tests.fuzz.spelling import first_spelling, spell, variants

ALARMS = ("refuted", "suspect")
# The last two are the fuzzer's own: the report has no step on the claim's line, or there is no report.
STATUSES = ("proved", "tested", "assumed", "conditional", *ALARMS, "unknown", "unread", "no step", "crash")
# The variants cost three more documents, so only some seeds get them.
VARY_EVERY = 20


def report_steps(text, format):
    """The steps of the JSON report on a text in "markdown" or "latex". Nothing else here calls symsml."""
    read, path = (read_markdown, "a.md") if format == "markdown" else (read_loose, "a.tex")
    report = proofread([read(Source(path, text), Macros())])
    return json.loads(report_json(report, Attention()))["steps"]


@dataclass(frozen=True)
class Reading:
    """What symsml made of one text, whose claim is on `line`."""

    text: str
    line: int
    steps: list
    crash: str = ""

    @property
    def claim_step(self):
        on_line = [step for step in self.steps if step["line"] == self.line]
        across = [step for step in self.steps if step["start_line"] <= self.line <= step["end_line"]]
        return (on_line or across or [None])[-1]

    @property
    def status(self):
        if self.crash:
            return "crash"
        return self.claim_step["status"] if self.claim_step else "no step"

    @property
    def statuses(self):
        return [step["status"] for step in self.steps]

    def __str__(self):
        lines = [f"{number:4} | {line}" for number, line in enumerate(self.text.splitlines(), 1)]
        for step in self.steps:
            role = " (the claim)" if step is self.claim_step else ""
            lines.append(f"line {step['line']}{role}: {step['status']}: {step['message']}")
            if step is self.claim_step or step["status"] in ALARMS:
                lines += [f"    {key}: {step[key]}" for key in ("reading", "conditions", "counterexample") if step[key]]
                lines += [f"    given: {given['latex']}  ({given['origin']})" for given in step["given"]]
        return "\n".join([*lines, self.crash]).rstrip()


@dataclass(frozen=True)
class Outcome:
    draft: Draft
    reading: Reading
    # Each violation, with the readings that show it.
    violations: dict = field(default_factory=dict)


def read(draft, spelling, report):
    text, line = spell(draft, spelling)
    try:
        return Reading(text, line, report(text, draft.style.format))
    except Exception:
        return Reading(text, line, [], traceback.format_exc())


def faults(reading, truth):
    if reading.crash or any("bug in symsml" in step["message"] for step in reading.steps):
        yield "an internal error"
    if not truth and reading.status == "proved":
        yield "a false claim is proved"
    if truth and reading.status in ALARMS:
        yield "a true claim gets an alarm"
    if any(step["status"] in ALARMS for step in reading.steps if step is not reading.claim_step):
        yield "the context gets an alarm"


def judge(seed, vary_every=VARY_EVERY, report=report_steps):
    document, random = draft(seed), Random(f"spelling {seed}")
    spelling = first_spelling(document, random)
    first = read(document, spelling, report)
    violations = {fault: [first] for fault in faults(first, document.truth)}
    if seed % vary_every == 0:
        for change, variant in variants(document, spelling, random).items():
            other = read(document, variant, report)
            for fault in faults(other, document.truth):
                violations.setdefault(fault, [other])
            if other.statuses != first.statuses:
                violations[f"a status changes when {change}"] = [first, other]
    return Outcome(document, first, violations)


def describe(seed, outcome):
    """The violations in full, or the document if there is none."""
    draft = outcome.draft
    sections = []
    for violation, readings in (outcome.violations or {"no violation": [outcome.reading]}).items():
        sections.append(f"== seed {seed}: {violation} ({str(draft.truth).lower()} claim; {', '.join(draft.style)})")
        sections.append("\n-- against\n".join(map(str, readings)))
    return "\n".join(sections) + "\n"


def print_table(counts):
    """`counts` holds the statuses for each truth and each choice of style."""
    print(f"{'':24}", *(f"{status:>{max(len(status), 6)}}" for status in STATUSES))
    for truth in (True, False):
        for choice in ("all", *(choice for choices in STYLES for choice in choices)):
            label = f"{str(truth).lower()} claims" if choice == "all" else f"  {choice}"
            print(f"{label:24}", *(f"{counts[truth, choice][status]:>{max(len(status), 6)}}" for status in STATUSES))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=1000)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--vary-every", type=int, default=VARY_EVERY, metavar="N", help="respell one document in N")
    parser.add_argument("--show", type=int, metavar="SEED", help="print one document and its steps, and respell it")
    arguments = parser.parse_args()
    if arguments.show is not None:
        outcome = judge(arguments.show, vary_every=1)
        print(describe(arguments.show, outcome))
        return int(bool(outcome.violations))
    counts, violations = defaultdict(Counter), Counter()
    for seed in range(arguments.start, arguments.start + arguments.documents):
        outcome = judge(seed, arguments.vary_every)
        for choice in ("all", *outcome.draft.style):
            counts[outcome.draft.truth, choice][outcome.reading.status] += 1
        violations.update(list(outcome.violations))
        if outcome.violations:
            print(describe(seed, outcome), flush=True)
    print_table(counts)
    print(f"\n{violations.total()} violations in {arguments.documents} documents")
    for violation, count in violations.most_common():
        print(f"{count:8} {violation}")
    return int(bool(violations))


if __name__ == "__main__":
    raise SystemExit(main())
