import pickle

import pytest

import symsml
from symsml.checking.diagnosis import THOROUGH_STEPS, find_slips
from symsml.checking.mistakes import Hypothesis, Mistake
from symsml.elaboration import read
from symsml.syntax.building import listed
from symsml.syntax.parser import parse
from symsml.syntax.printing import printed

SQUARE = [r"A, B \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"]
DATA = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d"]
RANDOM = [r"X, Y \text{ random}"]

# fmt: off
REPAIRS = [
    ("wrong sign", "(a-b)^2 = a^2 + 2ab + b^2", "(a-b)^2 = a^2 - 2ab + b^2", []),
    ("missing factor 2", r"\nabla_w \|y - Xw\|^2 = X^\top (Xw - y)",
     r"\nabla_w \|y - Xw\|^2 = 2 X^\top (Xw - y)", DATA),
    ("missing factor 7", "7a + 7b = a + b", r"7a + 7b = 7 (a + b)", []),
    ("missing square", "(2a)^2 = 4a", "(2a)^2 = 4a^2", []),
    ("missing transpose", r"\nabla_w (y^\top X w) = X y", r"\nabla_w (y^\top X w) = X^\top y", DATA),
    ("wrong upper limit", r"\frac{n(n+1)}{2} = \sum_{k=1}^{n-1} k", r"\frac{n(n+1)}{2} = \sum_{k=1}^{n} k", []),
    ("wrong index", r"\sum_{t=1}^T (a_{t+1} - a_t) = a_T - a_1", r"\sum_{t=1}^T (a_{t+1} - a_t) = a_{T+1} - a_1", []),
    ("wrong order", r"(AB)^\top = A^\top B^\top", r"(AB)^\top = B^\top A^\top", SQUARE),
    ("wrong symbol", "a(b + c) = ab + ab", "a(b + c) = ac + ab", []),
    ("missing term", "(a+b)^2 = a^2 + b^2", "(a+b)^2 = a^2 + b^2 + 2ab", []),
    ("wrong value", r"\ln 2 \approx 0.639", r"\ln 2 \approx 0.693", []),
    ("wrong relation", "x^2 > 0", r"x^2 \ge 0", []),
    ("in all 2 places", "(a+b)(a+b) = a(a-b) + b(a-b)", "(a+b)(a+b) = a(a+b) + b(a+b)", []),
]
HYPOTHESES = [
    ("A is symmetric", r"\nabla_x (x^\top A x) = 2Ax", SQUARE),
    ("X and Y are independent", "E[XY] = E[X] E[Y]", RANDOM),
    ("X has mean zero", r"\operatorname{Var}[X] = E[X^2]", RANDOM),
    ("x is not negative", r"\sqrt{x^2} = x", []),
    ("Q is square", r"QQ^\top = I", [r"Q \in \mathbb{R}^{n \times k}", r"Q^\top Q = I"]),
]
POSITIVE = ["a > 0", "b > 0"]
# The mistake, the left side, the right side as written and as repaired, and the givens.
MISTAKES = [
    ("EXTRA_MINUS", "(a-b)(a+b)", "-a^2 - b^2", "a^2 - b^2", []),
    ("MISSING_MINUS", r"\frac{1}{e^{a}}", "e^a", "e^{-a}", []),
    ("WRONG_CONSTANT", "3a(3 + 4b)", "9a + 7ab", "9a + 12ab", []),
    ("MISSING_CONSTANT", "3a(3 + 4b)", "9a + ab", "9a + 12ab", []),
    ("WRONG_EXPONENT", r"\frac{d}{dx} x^n", "n x^n", "n x^{n - 1}", []),
    ("MISPLACED_EXPONENT", r"E[X X] - \operatorname{Var}[X]", "E[X^2]", "E[X]^2", RANDOM),
    ("MISSING_INVERSE", r"(AB)^{-1} A", "B", "B^{-1}", SQUARE),
    ("MISSING_ROOT", r"\sqrt{4ab^2}", "2 b a", r"2 b \sqrt{a}", POSITIVE),
    ("EXTRA_ROOT", r"\frac{a^2 + ab}{a}", r"\sqrt{a + b}", "a + b", POSITIVE),
    ("MISSING_FUNCTION", r"\log(ab)", r"\log a + b", r"\log a + \log(b)", POSITIVE),
    ("MISSING_FUNCTION", r"\sum_{i=1}^n 2 u_i", "u_i + \\sum_{j=1}^n u_j", r"\sum_{i=1}^n u_i + \sum_{j=1}^n u_j", []),
    ("EXTRA_FUNCTION", r"\log(a e^b)", r"\log a + \exp(b)", r"\log a + (b)", POSITIVE),
    ("WRONG_FUNCTION", r"\log \prod_{i=1}^n u_i", r"\prod_{i=1}^n \log u_i", r"\sum_{i=1}^n \log u_i", ["u_i > 0"]),
    ("WRONG_LOWER_LIMIT", r"\sum_{k=1}^n u_k - u_1", r"\sum_{k=3}^n u_k", r"\sum_{k=2}^n u_k", []),
    ("SWAPPED_INDICES", r"(A^\top)_{ij}", "A_{ij}", "A_{ji}", SQUARE),
    ("WRONG_DECORATION", "2a + 2b", "2 c", r"2 \hat{c}", [r"\hat{c} := a + b"]),
    ("WRONG_SYMBOL", "a(b - 1)", "a b - b", "a b - a", []),
    ("SWAPPED_ARGUMENTS", "a - 2b", "g(b, a)", "g(a, b)", ["g(u, v) := u - 2v"]),
    ("UPSIDE_DOWN", r"\frac{a^2}{ab}", "b/a", "a/b", POSITIVE),
    ("STRAY_SIGN", "(ab)^2", "a^2 + b^2", "a^2 b^2", []),
    ("LOST_SIGN", "a(a + 1) + b - a", "a^2 b", "a^2 + b", []),
    ("MISSING_BRACKETS", "ab + ac + 1", "a b + c + 1", "a(b + c) + 1", []),
    ("MISSING_FACTOR", r"\sum_{i=1}^n (u_i + c)", r"c + \sum_{i=1}^n u_i", r"n c + \sum_{i=1}^n u_i", []),
    ("MISSING_FACTOR", r"\frac{b^2 + b}{1 + a} + a", "a + b(b + 1)", r"a + \frac{1}{1 + a} b(b + 1)", POSITIVE),
    ("EXTRA_FACTOR", "a(b + c)", "a b c + a c", "a b + a c", []),
    ("EXTRA_TERM", "(a + b)(a - b)", "a^2 + 2ab - b^2", "a^2 - b^2", []),
]
# fmt: on


@pytest.mark.parametrize(("words", "claim", "repaired", "given"), REPAIRS, ids=[row[0] for row in REPAIRS])
def test_the_slip_is_named_and_repaired(words, claim, repaired, given):
    hints = [hint for hint in symsml.check(claim, given).hints if words in hint.text]
    assert read(repaired, given) in [read(hint.claim, hint.given) for hint in hints]


@pytest.mark.parametrize(("words", "claim", "given"), HYPOTHESES, ids=[row[0] for row in HYPOTHESES])
def test_the_missing_hypothesis_is_named(words, claim, given):
    (hint,) = [hint for hint in symsml.check(claim, given).hints if hint.claim == claim]
    assert words in hint.text
    assert symsml.check(hint.claim, hint.given)


def test_no_hint_without_a_proved_repair():
    assert symsml.check(r"\log \sum_{i=1}^n e^{x_i} = \sum_{i=1}^n \sin(x_i)").hints == ()
    assert symsml.check("a + b = b + a").hints == ()


def test_edits_that_leave_an_array_do_not_use_up_the_proofs():
    claim = r"\sum_{k=1}^m u_k (1 - \frac{u_k}{v_k}) = \sum_{k=1}^m u_k - \sum_{k=1}^m v_k"
    (hint,) = symsml.check(claim, [r"u, v \in \mathbb{R}^m", "u_k > 0", "v_k > 0"]).hints
    assert r"\frac{v_k}{u_k}" in hint.claim


def slips(left, right, given=(), sign="=", **options):
    """The sides come from two texts, as in a document."""
    facts = [parse(each) for each in given]
    claim = listed(sign, [parse(left), parse(right)])
    options = {"hypotheses": False, "steps": THOROUGH_STEPS, "context": facts} | options
    return find_slips(claim, lambda edited, extra: read(edited, [*facts, *extra]), **options)


def fixed(hint):
    """The text of the side after the hint's changes."""
    text = hint.changes[0][0].source
    for old, new in sorted(hint.changes, key=lambda change: change[0].span, reverse=True):
        text = text[: old.span.start] + printed(new) + text[old.span.end :]
    return text


@pytest.mark.parametrize(("mistake", "left", "right", "repaired", "given"), MISTAKES, ids=[row[0] for row in MISTAKES])
def test_each_kind_of_slip_is_typed_and_its_changes_mend_the_text(mistake, left, right, repaired, given):
    (hint,) = [hint for hint in slips(left, right, given) if hint.side == 1]
    assert hint.mistake is Mistake[mistake]
    assert hint.proved
    assert parse(fixed(hint)) == parse(repaired) == parse(hint.claim).children[1]


def test_a_change_is_as_small_as_the_text_allows():
    hint = slips("(a-b)^2", "a^2 + 2ab + b^2")[0]
    assert [(old.span, printed(new)) for old, new in hint.changes] == [((4, 5), "-")]


def test_both_sides_are_offered_if_the_like_edit_mends_either():
    assert [hint.side for hint in slips("(a-b)^2", "a^2 + 2ab + b^2")] == [1, 0]


def test_only_the_wanted_kinds_are_tried():
    assert slips("(2a)^2", "4a", mistakes={Mistake.WRONG_SIGN}) == ()


def test_a_true_claim_has_no_repair():
    assert slips("(a - b)^2", "(b - a)^2", hypotheses=True) == ()


def test_the_steps_bound_the_number_of_readings():
    readings = []

    def counted(edited, extra):
        readings.append(edited)
        return read(edited, extra)

    assert find_slips(parse(r"\log(a + b c) = \sin(a) b + c^2 d"), counted, hypotheses=False, steps=500) == ()
    assert 1 < len(readings) < 12


@pytest.mark.parametrize(
    ("left", "right", "trivial"),
    [("a + b", "a - b", True), ("(a+b)^2", "a^2 - 2ab + b^2", False), ("a + a", "0", True), ("a^2 + a a", "0", False)],
)
def test_a_repair_that_leaves_nothing_to_prove_is_marked(left, right, trivial):
    assert slips(left, right)[0].trivial is trivial


def test_a_hypothesis_is_typed_and_hints_pickle():
    hints = slips("E[XY]", "E[X] E[Y]", RANDOM, hypotheses=True)
    assert (hints[-1].hypothesis, hints[-1].assumed) == (Hypothesis.INDEPENDENT, (parse(r"X \perp Y"),))
    hints += slips("(a-b)^2", "a^2 + 2ab + b^2")
    copies = pickle.loads(pickle.dumps(hints))
    assert copies == hints
    assert fixed(copies[-1]) == "(a+b)^2"


def test_a_repair_may_not_merely_shut_out_the_counterexample():
    given = [r"z \in \mathbb{R}^n", r"p_i := \frac{e^{z_i}}{\sum_{k=1}^n e^{z_k}}"]
    (hint,) = symsml.check(r"\frac{\partial p_i}{\partial z_j} = p_i(\delta_{ij} - p_i)", given).hints
    assert hint.text.endswith("write p_j for p_i")


@pytest.mark.parametrize(
    "claim", [r"\log E[X] \le E[\log X]", r"E[\log X] \ge \log \mathbb{E}[X]", r"E[X^2] \le E[X]^2"]
)
def test_a_bound_that_holds_the_other_way_round_gets_no_other_edit(claim):
    hints = symsml.check(claim, [r"X \text{ random}", r"X \ge 1"]).hints
    assert [hint.mistake for hint in hints] == [Mistake.WRONG_DIRECTION]


@pytest.mark.parametrize(
    "claim",
    [
        r"\frac{\partial \log\det A}{\partial A} = 2A^{-1} - A^{-1} \odot I",
        r"B + B^\top - B \odot I = \nabla_A \operatorname{tr}(BA)",
    ],
)
def test_the_convention_for_a_derivative_by_a_symmetric_matrix_is_named(claim):
    (hint,) = symsml.check(claim, [*SQUARE, r"A \succ 0"]).hints
    assert "mirrored entries of A vary together" in hint.text
    assert symsml.check(hint.claim, hint.given)


def test_edits_are_not_read_where_a_vanishing_factor_shows_that_they_cannot_help():
    claim, kept = parse(r"c (a - b^2) + e^{a} = c (a + b) + a"), []

    def noted(edited, extra):
        kept.append(parse("a + b") in edited.walk())
        return read(edited, extra)

    assert find_slips(claim, noted, {Mistake.WRONG_SIGN}, hypotheses=False) == ()
    assert len(kept) > 1
    assert all(kept)
