import pickle

import pytest

import symsml
from symsml.checking import Result, Verdict, agreed, check_problem, readings
from symsml.errors import Ambiguous, Code
from symsml.names import spelling
from symsml.syntax.parser import parse
from symsml.terms.latex import latex


@pytest.mark.parametrize(
    ("claim", "given", "code"),
    [
        ("a + b = b + a", [], "proved"),
        ("a + b = a", [], "counterexample"),
        ("x x = x", [r"x \in \mathbb{R}^n"], "ill-shaped"),
        ("x = 7", ["x > 1", "x < 0"], "no-instance"),
        (r"\sum_i 1 = 1", [], "missing-range"),
    ],
)
def test_a_result_has_a_code(claim, given, code):
    assert symsml.check(claim, given).code == code


@pytest.mark.parametrize("claim", [r"\|x\|^2 = x^\top x", "E[2X] = 2E[X]", "AB = BA", r"\sin(n \pi)^2 = 0 \cdot n"])
def test_the_given_that_an_unknown_names_is_taken(claim):
    first = symsml.check(claim)
    assert first.verdict == "unknown"
    assert symsml.check(claim, [first.given]).verdict == "proved"


def test_a_disagreement_shows_how_to_write_each_reading():
    reason = symsml.check(r"1/2a = \frac{a}{2}").reason
    one, other = reason.split("as in ")[1].split(" or ")
    assert (symsml.check(one).verdict, symsml.check(other).verdict) == ("proved", "refuted")


def test_assumptions_are_what_the_givens_do_not_state():
    claim = r"E[\sum_{i=1}^n aX] = naE[X]"
    rules = {each.rule for each in symsml.check(claim, [r"X \text{ random}"]).assumptions}
    assert rules == {"count-is-positive", "constant-by-default"}
    assert not symsml.check("E[aX] = aE[X]", [r"X \text{ random}", r"a \text{ constant}"]).assumptions


def test_readings_come_likeliest_first():
    narrow, wide = (latex(problem.claim) for problem in readings(r"\frac{d}{dx} x^2 + x = 0"))
    assert "(x^2 + x)" in wide and "(x^2 + x)" not in narrow
    assert len(readings("a + b = c")) == 1
    with pytest.raises(Ambiguous):
        readings("E[X] = 0")


def test_only_the_readings_that_the_verdict_needs_are_decided():
    asked = []

    def decide(problem):
        asked.append(problem)
        return check_problem(problem, search=False)

    assert agreed(parse(r"\frac{d}{dx} x^2 + x = 3x"), [], decide)
    assert len(asked) == 1


def test_a_refutation_needs_every_reading_even_beyond_the_limit():
    def refute(_):
        return Result(Verdict.REFUTED, code=Code.COUNTEREXAMPLE)

    assert agreed("1/2a + 1/3a = 0", [], refute).verdict == "refuted"
    assert agreed(" + ".join(f"1/{k}a" for k in range(2, 9)) + " = 0", [], refute).verdict == "unknown"


def test_a_doubt_in_an_unused_definition_costs_nothing():
    assert symsml.check("a + a = 2a", ["z := 1/2b"]).assumptions == ()


def test_a_stop_pickles_with_its_code():
    stop = pickle.loads(pickle.dumps(Ambiguous("why", Code.MISSING_SHAPE, "x")))
    assert (str(stop), stop.code, stop.given) == ("why", "missing-shape", "x")


@pytest.mark.parametrize(
    ("name", "letter", "bold", "capital", "accents"),
    [
        (r"\hat{\mathbf{W}}'", "W", True, True, (r"\hat",)),
        (r"\boldsymbol{\mu}_{#}", r"\mu", True, False, ()),
        (r"\bar{\vec{x}}", "x", True, False, (r"\bar", r"\vec")),
        (r"\Sigma^{(#)}", r"\Sigma", False, True, ()),
        (r"\mathrm{MSE}", "MSE", False, False, ()),
    ],
)
def test_the_parts_of_a_name(name, letter, bold, capital, accents):
    found = [part(name) for part in (spelling.letter, spelling.is_bold, spelling.is_capital, spelling.accents)]
    assert found == [letter, bold, capital, accents]


def test_a_cube_root_is_shown_as_valid_latex():
    assert symsml.check(r"\sqrt[3]{\frac{x}{2}} = y").reading == r"\sqrt[3]{\frac{x}{2}} = y"


def test_a_bound_on_cube_roots_stays_within_its_budget():
    roots = " + ".join(rf"\sqrt[3]{{\frac{{{a}}}{{{b}+7}}}}" for a, b in ("ab", "bc", "cd", "da"))
    given = [r"a, b, c, d \ge 0", f"S := {roots}", "a + b + c + d = 100", r"S^3 \le 512/7"]
    assert symsml.check(r"S \le \frac{8}{\sqrt[3]{7}}", given).verdict != "refuted"
