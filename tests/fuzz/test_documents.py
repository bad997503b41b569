from collections import Counter
from random import Random

import pytest

from tests.fuzz import rules
from tests.fuzz.documents import describe, judge
from tests.fuzz.drafts import STYLES, draft
from tests.fuzz.expressions import symbol
from tests.fuzz.meanings import MEANINGS
from tests.fuzz.spelling import first_spelling, spell, variants
from tests.fuzz.typesetting import typeset
from tests.fuzz.worlds import GIVEN

SEEDS = range(160, 220)
FALSE_SEED, TRUE_SEED = (next(seed for seed in SEEDS if draft(seed).truth == truth) for truth in (False, True))


def test_no_violation_in_generated_documents():
    outcomes = {seed: judge(seed) for seed in SEEDS}
    assert "\n".join(describe(seed, outcome) for seed, outcome in outcomes.items() if outcome.violations) == ""
    counts = Counter((outcome.draft.truth, outcome.reading.status) for outcome in outcomes.values())
    assert counts[True, "proved"] >= len(SEEDS) // 4
    assert counts[False, "refuted"] + counts[False, "suspect"] >= len(SEEDS) // 20


def test_the_slice_has_every_style():
    styles = [draft(seed).style for seed in SEEDS]
    assert [set(choices) for choices in zip(*styles, strict=True)] == [set(choices) for choices in STYLES]


def test_every_given_can_be_said():
    assert GIVEN.keys() <= MEANINGS.keys()
    assert {name for name in GIVEN if GIVEN[name][1]} == {name for name in MEANINGS if MEANINGS[name].clauses}


def test_the_line_is_that_of_the_claim_in_every_spelling():
    for seed in SEEDS:
        document, random = draft(seed), Random(seed)
        first = first_spelling(document, random)
        for spelling in (first, *variants(document, first, random).values()):
            text, line = spell(document, spelling)
            assert document.claim.relation in text.splitlines()[line - 1]


def test_brackets_stay_where_a_reader_needs_them():
    a, b, u, v, A = map(symbol, "abuvA")
    expected = {
        a - (b + 1): "a - (b + 1)",
        a * (b - 1): r"a \cdot (b - 1)",
        (-a) ** 2: "(-a)^{2}",
        A * (u + v): "A (u + v)",
        u.T * v * A: r"(u^\top v) A",
        rules.total(a + 1) + b: r"(\sum_{i=1}^{n} (a + 1)) + b",
        2 * (a / b): r"2 \cdot \frac{a}{b}",
    }
    for node, text in expected.items():
        written = typeset(node).replace(r"\left", "").replace(r"\right", "")
        assert written.replace("<", "").replace(">", "") == text


def answering(*statuses, message=""):
    """A stand-in for symsml, whose steps span the text. The last is taken for the claim."""
    steps = [
        {"line": 0, "start_line": 1, "end_line": 1000, "status": status, "message": message} for status in statuses
    ]
    return lambda text, format: steps


def crashing(text, format):
    raise RecursionError


@pytest.mark.parametrize(
    ("seed", "report", "violations"),
    [
        (TRUE_SEED, answering("proved"), []),
        (FALSE_SEED, answering("refuted"), []),
        (FALSE_SEED, answering("proved"), ["a false claim is proved"]),
        (TRUE_SEED, answering("refuted"), ["a true claim gets an alarm"]),
        (TRUE_SEED, answering("suspect"), ["a true claim gets an alarm"]),
        (TRUE_SEED, answering("unknown", message="a bug in symsml stopped this check"), ["an internal error"]),
        (TRUE_SEED, crashing, ["an internal error"]),
        (TRUE_SEED, answering("suspect", "proved"), ["the context gets an alarm"]),
    ],
)
def test_a_wrong_report_is_a_violation(seed, report, violations):
    assert list(judge(seed, report=report).violations) == violations


def test_a_status_that_depends_on_the_spelling_is_a_violation():
    def report(text, format):
        return answering("unknown" if text == original else "tested")(text, format)

    original = judge(FALSE_SEED, report=answering("unknown")).reading.text
    assert list(judge(FALSE_SEED, vary_every=1, report=report).violations) == [
        "a status changes when letters are renamed",
        "a status changes when commands are respelled",
        "a status changes when lines are inserted",
    ]
