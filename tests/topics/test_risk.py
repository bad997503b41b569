"""The test error against SciPy's binomial law, enumeration and simulation."""

from functools import cache
from itertools import product

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from symsml import DerivationError
from symsml.topics import risk

n, M, Q, R, epsilon = sp.symbols("n M Q R epsilon")


@cache
def derived(topic):
    derivation = topic()
    assert all(step.result for step in derivation.steps) and not derivation.conditions
    return derivation


constructions = cache(risk.constructions)


def test_the_textbook_results():
    assert derived(risk.unbiasedness).result == R
    assert derived(risk.zero_one_variance).result == R * (1 - R) / n
    assert derived(risk.consistency).result == M**2 / (4 * n * epsilon**2)
    bound = derived(risk.variance_bound)
    assert bound.conclusion.rel_op == "<=" and bound.result == M**2 / n
    assert bound.steps[-2].statement.endswith(r"\le \frac{M^2}{4 n}")


@settings(max_examples=10)
@given(st.integers(1, 50), st.floats(0.01, 0.99))
def test_counting_errors_agrees_with_the_binomial_law(size, chance):
    expected = binom.var(size, chance) / size**2
    assert float(derived(risk.zero_one_variance).result.subs({n: size, R: chance})) == pytest.approx(expected)
    assert float(constructions()["shifted"].variance.subs({n: size, Q: chance})) == pytest.approx(expected)


@settings(max_examples=10)
@given(st.lists(st.integers(0, 5), min_size=2, max_size=3), st.integers(1, 4), st.integers(1, 3))
def test_the_bounds_hold_for_every_test_set_enumerated(losses, size, miss):
    errors, values = np.mean(list(product(losses, repeat=size)), axis=1), {n: size, M: max(losses), epsilon: miss}
    assert errors.var() <= derived(risk.variance_bound).result.subs(values) / 4 + 1e-12
    assert np.mean(abs(errors - np.mean(losses)) >= miss) <= derived(risk.consistency).result.subs(values) + 1e-12


@pytest.mark.parametrize(
    ("name", "bias", "variance", "unbiased"),
    [
        ("shifted", Q - R, Q * (1 - Q) / n, False),
        ("copied", 0, R * (1 - R), True),
        ("memorised", -sp.S.Half, 0, False),
    ],
)
def test_a_construction_has_its_moments_exactly_and_in_simulation(name, bias, variance, unbiased):
    found = constructions()[name]
    assert all(step.result for step in found.derivation.steps) and not found.derivation.conditions
    assert sp.expand(found.bias - bias) == sp.expand(found.variance - variance) == 0
    assert found.unbiased is unbiased and found.consistent is False
    errors = risk.simulate(name, 5, repeats=5000, risk=0.5, shifted_risk=0.8)[:, -1]
    expected = [float(moment.subs({n: 5, R: 0.5, Q: 0.8})) for moment in found[:2]]
    assert [errors.mean() - 0.5, errors.var()] == pytest.approx(expected, abs=0.015)


def test_an_unbounded_loss_has_finite_errors_that_diverge():
    found = constructions()["unbounded"]
    assert found[:4] == (None, None, None, False)
    assert found.derivation and not found.derivation.conditions
    assert found.derivation.steps[-1].statement.endswith(r"= \infty")
    errors = risk.simulate("unbounded", 1000, repeats=1000)
    assert [np.mean(errors[:, 0] == 2**k) for k in (1, 2, 3)] == pytest.approx([1 / 2, 1 / 4, 1 / 8], abs=0.04)
    assert np.isfinite(errors).all() and (np.diff(np.median(errors, axis=0)[[9, 99, 999]]) > 2).all()


def test_the_plot_has_a_panel_for_each_construction():
    panels = risk.plot(size=10, repeats=2, risk=0.1).axes
    assert [len(axes.lines) for axes in panels] == [3, 3, 3, 2]
    assert [axes.lines[-1].get_ydata()[0] for axes in panels[:3]] == [0.1, 0.1, 0.5]


@pytest.mark.parametrize(
    ("name", "size", "chance", "cause"),
    [("other", 1, 0.5, "not 'other'"), ("copied", 0, 0.5, "at least 1"), ("copied", 1, 2, "between 0 and 1")],
)
def test_bad_simulations_are_named(name, size, chance, cause):
    with pytest.raises(DerivationError, match=cause):
        risk.simulate(name, size, risk=chance)
