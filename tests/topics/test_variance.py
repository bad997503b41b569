"""The rules for variance and the bias-variance decomposition, against NumPy on finite laws."""

from functools import cache
from itertools import product

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import stats
from sympy.stats.rv import RandomSymbol

import symsml
from symsml import RandomIndexed
from symsml.topics import bias_variance, variance

SMALL = st.integers(-4, 4)
LAWS = st.lists(st.tuples(SMALL, st.integers(1, 5)), min_size=1, max_size=3)


@cache
def conclusion(topic):
    derivation = topic()
    assert all(step.result for step in derivation.steps) and not derivation.conditions
    return derivation.conclusion


def value(expression, outcomes, weights, **constants):
    """With each moment computed by NumPy. `outcomes` gives each random variable's values."""

    def moment(node):
        samples = np.array([float(node.args[0].xreplace(outcome)) for outcome in outcomes])
        mean = np.average(samples, weights=weights)
        return mean if isinstance(node, stats.Expectation) else np.average((samples - mean) ** 2, weights=weights)

    fixed = expression.xreplace({sp.Symbol(name): sp.Integer(number) for name, number in constants.items()})
    written_out = fixed.replace(
        sp.Sum, lambda body, limits: sum(body.xreplace({limits[0]: k + 1}) for k in range(limits[2]))
    )
    return float(written_out.xreplace({m: moment(m) for m in written_out.atoms(stats.Expectation, stats.Variance)}))


def of_one(name, law):
    return [{RandomSymbol(sp.Symbol(name)): sp.Integer(point)} for point, _ in law], [weight for _, weight in law]


@settings(max_examples=10)
@given(LAWS, SMALL)
def test_bias_and_variance_add_up_to_the_mean_squared_error(law, y):
    points, weights = np.array(law).T
    expected = np.average((points - y) ** 2, weights=weights)
    assert value(conclusion(bias_variance.decomposition).rhs, *of_one("f", law), y=y) == pytest.approx(expected)


@settings(max_examples=10)
@given(LAWS, SMALL, SMALL)
def test_the_rules_for_one_variable(law, a, b):
    points = np.repeat(*np.array(law).T)
    assert value(conclusion(variance.affine).rhs, *of_one("Z", law), a=a) == pytest.approx(np.var(a * points + b))
    assert value(conclusion(variance.from_moments).rhs, *of_one("Z", law)) == pytest.approx(np.var(points), abs=1e-9)


@settings(max_examples=10)
@given(st.lists(LAWS, min_size=1, max_size=3))
def test_the_rule_for_independent_sums(laws):
    draws = np.array(list(product(*laws)))
    points, weights = draws[:, :, 0], draws[:, :, 1].prod(axis=1)
    outcomes = [{RandomIndexed(sp.Symbol("Z"), i): sp.Integer(z) for i, z in enumerate(row, 1)} for row in points]
    expected = np.var(np.repeat(points.sum(axis=1), weights))
    assert value(conclusion(variance.independent_sum).rhs, outcomes, weights, n=len(laws)) == pytest.approx(expected)


def test_the_results_have_the_textbook_form():
    f, Z, (a, y, i, n) = RandomSymbol(sp.Symbol("f")), RandomSymbol(sp.Symbol("Z")), sp.symbols("a y i n")
    mean, spread = stats.Expectation, stats.Variance
    assert conclusion(bias_variance.decomposition).args == (mean((f - y) ** 2), spread(f) + (mean(f) - y) ** 2)
    assert conclusion(variance.affine).rhs == a**2 * spread(Z)
    assert conclusion(variance.from_moments).rhs == mean(Z**2) - mean(Z) ** 2
    assert conclusion(variance.independent_sum).rhs == sp.Sum(spread(RandomIndexed(Z, i)), (i, 1, n))


def test_the_rule_for_sums_needs_independence():
    assert symsml.check(conclusion(variance.independent_sum)).verdict == "refuted"


@settings(max_examples=10)
@given(LAWS, SMALL, st.integers(0, 3))
def test_noise_adds_its_variance(law, t, sigma):
    points = np.repeat(*np.array(law).T)
    expected = np.mean([(points - t - noise) ** 2 for noise in (-sigma, sigma)])
    found = value(conclusion(bias_variance.with_noise).rhs, *of_one("f", law), t=t, sigma=sigma)
    assert found == pytest.approx(expected)
