"""What bounds the work on one step of a document, and what must not be concluded from work that was cut short."""

import pytest

from symsml.budget import Budget, allowance, charge
from symsml.checking import quick
from symsml.checking.diagnosis import find_slips, gaps
from symsml.checking.quick import Glances
from symsml.elaboration import read
from symsml.errors import BudgetSpent
from symsml.syntax.parser import parse


def test_budgets_within_an_allowance_share_it():
    with allowance(100, "the step") as whole:
        Budget(1000).spend(60)
        charge(10)
        assert Budget(1000).available == whole.left == 30
        with pytest.raises(BudgetSpent, match="the step"):
            Budget(1000).spend(60)
        assert whole.left == 0
        Budget.apart(1000, "showing it").spend(60)
    charge(10**9)
    assert Budget(1000).available == 1000


@pytest.mark.parametrize("steps", [2, 10, 30, 100])
def test_a_glance_that_is_cut_short_rules_no_reading_out(steps, monkeypatch):
    problem = read(r"\sum_{i=1}^n (x_i - m)^2 \ge 0", [r"\sum_{i=1}^n x_i = n m"])
    assert Glances().at(problem).verdict == "proved"
    monkeypatch.setattr(quick, "_GLANCE_STEPS", 0)
    monkeypatch.setattr(quick, "_FEWEST_STEPS", steps)
    assert Glances().at(problem).code == "budget-spent"


def test_only_a_whole_search_makes_a_claim_tested(monkeypatch):
    problem = read(r"\sum_{k=1}^n \frac{1}{k^3} \le 1.21")
    assert Glances().search(problem, to_confirm=True).verdict == "tested"
    assert Glances().search(problem, to_confirm=False).verdict == "unknown"
    monkeypatch.setattr(quick, "_SEARCH_STEPS", 3_000)
    assert Glances().search(problem, to_confirm=True).verdict == "unknown"


def repairs(claim, given=()):
    """The repaired claims, and how many claims were read to find them."""
    facts, edits = list(map(parse, given)), []

    def counted(edited, extra):
        edits.append(edited)
        return read(edited, [*facts, *extra])

    return [hint.claim for hint in find_slips(parse(claim), counted, hypotheses=False, context=facts)], len(edits)


def test_edits_that_leave_the_difference_as_it_is_are_not_read(monkeypatch):
    claim = r"\exp(a + 2b) + \sin(3c) = \cos(u + 1) + \log(2 + v^2)"
    _, screened = repairs(claim)
    monkeypatch.setattr(gaps, "_UNSCREENED", 10**6)
    assert screened < repairs(claim)[1] / 3


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("a(b + c) + u = ab + ab + u", []),
        ("a(b + c) + u = ab + c + u", []),
        ("(a + b)^2 + u = a^2 + b^2 + u", []),
        ("a + b + u = b + v + a", []),
        ("a + b = a + u + b", []),
        ("2r + u = 2a - 2b + u", ["r := a + b"]),
        ("3a + 3b + u = 3v + u + 0v", ["r := a + b"]),
        ("r u + v = u(a + c) + v", ["r := a + b"]),
        (r"\sum_{i=1}^n (x_i + a) + u = \sum_{i=1}^n x_i + a + u", []),
        (r"f(x) g(x) + u = u + g(y) f(x)", []),
    ],
)
def test_ruling_edits_out_loses_no_repair(claim, given, monkeypatch):
    monkeypatch.setattr(gaps, "_UNSCREENED", 10**6)
    expected, _ = repairs(claim, given)
    monkeypatch.setattr(gaps, "_UNSCREENED", 0)
    assert expected
    assert repairs(claim, given)[0] == expected


def test_a_missing_hypothesis_is_found_after_the_edits_have_used_up_the_allowance():
    facts = [parse(r"A \in \mathbb{R}^{n \times n}"), parse(r"x \in \mathbb{R}^n")]
    with allowance(500, "the diagnosis") as budget:
        hints = find_slips(parse(r"\nabla_x (x^\top A x) = 2Ax"), lambda claim, extra: read(claim, [*facts, *extra]))
    assert budget.left == 0
    assert [hint.text for hint in hints] == ["it holds if A is symmetric"]
