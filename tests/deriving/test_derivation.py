import pytest
import sympy as sp

from symsml import Derivation, DerivationError, ReadError, Step

x, a, b = sp.symbols("x a b")


def test_each_way_of_writing_a_chain_gives_the_same_steps():
    chains = [
        ["(a + b)^2 = (a + b) (a + b) = a^2 + 2 a b + b^2"],
        ["(a + b)^2", "(a + b) (a + b)", "a^2 + 2 a b + b^2"],
        [("(a + b)^2 = (a + b) (a + b)", "a square"), "= a^2 + 2 a b + b^2"],
        ["(a + b)^2 = (a + b) (a + b)", "(a+b)(a+b) = a^2 + 2 a b + b^2"],
        [(a + b) ** 2, "(a + b) (a + b)", sp.expand((a + b) ** 2)],
    ]
    for chain in chains:
        derivation = Derivation(chain)
        assert [step.result.verdict for step in derivation.steps] == ["proved", "proved"]
        assert derivation.conclusion == sp.Eq((a + b) ** 2, a**2 + 2 * a * b + b**2, evaluate=False)


def test_conditions_accumulate():
    derivation = Derivation([r"|x| = (\sqrt{x})^2 = x"])
    assert derivation.conditions == (r"x \ge 0",)
    assert "where  x ≥ 0" in str(derivation) and r"\text{where } x \ge 0" in derivation.latex()
    assert not Derivation([r"|x| = (\sqrt{x})^2 = x"], given=["x > 1"]).conditions


def test_what_a_middle_step_takes_for_granted_is_a_condition():
    assert Derivation([r"|n| = \sum_{i=1}^n 1 = n"]).conditions == (r"n \in \mathbb{Z}", r"n \ge 1")


def test_orders_join_only_in_one_direction():
    assert Derivation(["x < x + 1", r"\le x + 2 = 2 + x"]).conclusion == sp.Lt(x, x + 2, evaluate=False)
    assert Derivation([r"x \le x + 5 \ge x - 1"]).conclusion == sp.Ge(x + 5, x - 1, evaluate=False)


def test_unconnected_steps_are_not_joined():
    assert Derivation(["a + a = 2a", "b + b + b = 3b"]).conclusion.lhs == 3 * b


def test_an_equation_is_solved_from_its_own_start():
    derivation = Derivation(["a + a = 2a", "2x + 1 = 5", r"\iff 2x = 4", Step(sp.Eq(x, 2), link=r"\iff")])
    assert derivation.steps[1].statement == r"2x + 1 = 5 \iff 2x = 4"
    assert derivation.result == 2 and "(2)    2x + 1 = 5 ⇔ 2x = 4" in str(derivation)


def test_a_failed_step_shows_and_nothing_follows():
    derivation = Derivation(["(a + b)^2 = a^2 + b^2", "= b^2 + a^2"])
    assert not derivation
    assert "[refuted]" in str(derivation) and "No conclusion" in str(derivation) and "[refuted]" in derivation.latex()
    with pytest.raises(DerivationError, match="step 1 is refuted"):
        _ = derivation.result


def test_a_step_is_checked_again_under_its_new_givens():
    proved = Derivation(["|x| = x"], given=["x > 0"])
    assert proved and not Derivation(proved.steps)


def test_an_unchecked_step_is_marked_everywhere():
    derivation = Derivation([Step("a = b", "a modelling choice", checked=False), "= 2b - b"])
    assert derivation.steps[0].result is None
    assert str(derivation).count("not machine-checked") == 2 and "not machine-checked" in derivation._repr_latex_()


def test_a_reason_stays_text():
    assert r"\text{50\% of $\backslash$input\{x\}}" in Derivation([("a = a", r"50% of \input{x}")]).latex()


@pytest.mark.parametrize("steps", [[], ["a"], ["= a"], [r"\iff a = b"], [("a = a", 1)], [True], ["a = (b"], [""]])
def test_what_is_no_chain_is_refused(steps):
    with pytest.raises(ReadError):
        Derivation(steps)


def test_a_chain_of_proportions_concludes_from_its_start():
    derivation = Derivation([r"4x \propto 2x", "= x + x", r"\propto x"], [r"x \text{ is the variable}"])
    assert "So     4x ∝ x" in str(derivation)


@pytest.mark.parametrize(
    ("right", "verdict"),
    [
        (r"x^2 - 2 a x + \text{const}", "proved"),
        (r"x^2 - 2 a x + \text{cst}", "proved"),
        (r"x^2 + \text{const}", "refuted"),
        (r"a^2 - 2 a x + \text{const}", "refuted"),
    ],
)
def test_a_constant_is_what_does_not_depend_on_the_variable(right, verdict):
    assert Derivation([f"(x - a)^2 = {right}"], [r"x \text{ is the variable}"]).steps[0].result.verdict == verdict


def test_a_constant_without_a_variable_asks_for_one():
    result = Derivation([r"(x - a)^2 = x^2 - 2 a x + \text{const}"]).steps[0].result
    assert result.verdict == "unknown" and "is the variable" in result.reason
