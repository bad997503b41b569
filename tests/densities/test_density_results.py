"""What a result about densities says beyond its verdict."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from symsml import check
from tests.fuzz.densities import FAULTS, judge


def table(law):
    masses = np.zeros([2] * len(law.variables))
    for chance, values in law.outcomes:
        masses[tuple(map(int, values))] = chance
    return masses


def test_a_counterexample_is_a_joint_table_with_the_values_shown():
    found = check(r"p(x, z) = p(x) p(z)").counterexample
    masses, x, z = table(found.values["(x, z) under p"]), int(found.values["x"]), int(found.values["z"])
    assert masses.sum() == pytest.approx(1)
    assert isinstance(found.left, Fraction)
    assert float(found.left) == pytest.approx(masses[x, z])
    assert float(found.right) == pytest.approx(masses[x].sum() * masses[:, z].sum())


def test_divergences_have_the_values_that_scipy_gives():
    found = check(r"\mathrm{KL}(p(x) \| q(x)) = \mathrm{KL}(q(x) \| p(x))").counterexample
    p, q = (table(found.values[f"(x) under {law}"]) for law in "pq")
    assert float(found.left) == pytest.approx(stats.entropy(p, q), rel=1e-5)
    assert float(found.right) == pytest.approx(stats.entropy(q, p), rel=1e-5)


def test_a_counterexample_meets_the_stated_independence():
    found = check(r"p(x \mid y, z) = p(x \mid y)", [r"x \perp y \mid z"]).counterexample
    masses = table(found.values["(x, y, z) under p"])
    assert masses * masses.sum((0, 1)) == pytest.approx(masses.sum(1)[:, None] * masses.sum(0)[None])


@pytest.mark.parametrize(
    ("claim", "needed"),
    [
        (r"p(x, z) = p(x) p(z)", r"x \perp z"),
        (r"p(y \mid x) = \int p(y \mid z) p(z \mid x) \, dz", r"y \perp x \mid z"),
        (
            r"p(a, b, c \mid k) = p(a \mid k) p(b \mid k) p(c \mid k)",
            r"a \perp b \mid k \text{ and } a, b \perp c \mid k",
        ),
        (r"I(X; Z) \le I(X; Y)", r"X \perp Z"),
        (r"p(x_{1:T}) = p(x_1) \prod_{t=2}^T p(x_t \mid x_{t-1})", r"x_{t} \text{ is a Markov chain}"),
    ],
)
def test_a_failing_step_names_the_independence_that_makes_it_hold(claim, needed):
    result = check(claim)
    assert result.verdict == "refuted"
    assert result.reason.endswith(f"it holds if {needed}")
    assert result.given == needed
    (hint,) = [hint for hint in result.hints if hint.kind == "hypothesis"]
    assert check(claim, hint.given)


def test_no_independence_is_offered_for_a_wrong_sign():
    result = check(r"\log p(x, z) = \log p(x \mid z) - \log p(z)")
    assert (result.reason, result.given) == ("there is a counterexample", "")


@pytest.mark.parametrize(
    ("claim", "mistake"),
    [
        (r"\log p(x, z) = \log p(x \mid z) - \log p(z)", "wrong sign"),
        (r"p(x, z) = p(z \mid x) p(z)", "swapped arguments"),
        (r"p(a \mid b, c) = \frac{p(b \mid a, c) p(a \mid c)}{p(b)}", "missing condition c"),
        (r"p(a, b) = p(a \mid b) p(b \mid c)", "extra condition c"),
        (r"-\sum_x p(x) \log q(x) = H(q) + \mathrm{KL}(p \| q)", "wrong symbol"),
    ],
)
def test_a_slip_gets_its_repair(claim, mistake):
    hint = check(claim, [r"p, q \text{ are mass functions}"]).hints[0]
    assert hint.text.startswith(mistake)
    assert check(hint.claim, hint.given)


def test_a_proof_lists_what_it_takes_for_granted():
    result = check(r"\mathbb{E}_{p(x)}[f(x)] = \mathbb{E}_{q(x)}\left[\frac{p(x)}{q(x)} f(x)\right]")
    assert result.conditions == ("q(x) > 0",)
    assert {each.rule for each in result.assumptions} == {"density"}
    assert not check(r"\sum_x p(x) = 1", [r"p \text{ is a mass function}"]).assumptions


def test_an_unknown_names_the_values_that_would_settle_it():
    claim = r"p(y = 1 \mid x) = 1 - p(y = 0 \mid x)"
    result = check(claim)
    assert result.verdict == "unknown"
    assert check(claim, [result.given])


def test_a_claim_that_is_defined_nowhere_is_not_proved():
    assert not check(r"\log(-p(x \mid z)) = \log p(x, z) - \log p(z)")


def test_no_wrong_verdict_on_generated_claims():
    outcomes = [judge(seed) for seed in range(64)]
    assert not set(outcomes) & set(FAULTS)
    assert outcomes.count("proved (true)") >= 30
    assert outcomes.count("refuted (false)") >= 10
