"""Support vector regression against Clarabel, SciPy's optimisers and scikit-learn."""

from functools import cache, reduce
from operator import add

import clarabel
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import optimize, sparse
from sklearn.svm import LinearSVR

from symsml import DerivationError, IndexedMatrix, MatrixSum, check
from symsml.topics import svr
from symsml.topics.sections import Table

xi, epsilon, nu, starred = sp.symbols(r"xi epsilon nu \nu^*")
DATA = arrays(int, st.tuples(st.integers(1, 6), st.integers(2, 4)), elements=st.integers(-4, 4), fill=st.nothing())
WIDTHS, STRENGTHS = st.sampled_from([0.5, 0, 2]), st.sampled_from([0.1, 0.001, 3])
program = cache(svr.linear_program)


@cache
def derived(topic):
    derivation = topic()
    assert all(step.result for step in derivation.steps) and not derivation.conditions
    return derivation


def risk(weights, points, targets, width, strength):
    return np.maximum(0, abs(targets - points @ weights) - width).mean() + strength / 2 * weights @ weights


def solved(P, q, G, h):
    options = clarabel.DefaultSettings()
    options.verbose = False
    cones = [clarabel.NonnegativeConeT(len(h))]
    return clarabel.DefaultSolver(sparse.csc_matrix(np.triu(P)), q, sparse.csc_matrix(G), h, cones, options).solve()


def test_the_insensitive_loss_has_the_textbook_program():
    assert derived(svr.insensitive_loss).result == sp.Max(0, abs(xi) - epsilon)
    found = program()
    assert found.objective == nu + starred and found.derivation
    expected = [(nu, 0), (nu, xi - epsilon), (starred, 0), (starred, -xi - epsilon)]
    assert [(constraint.gts, constraint.lts) for constraint in found.constraints] == expected
    assert found.derivation.steps[0].statement == r"\max(0, \xi - \epsilon) \cdot \max(0, - \xi - \epsilon) = 0"


@pytest.mark.parametrize(
    ("arguments", "loss", "slacks"),
    [
        ((), lambda t: max(0, abs(t) - 0.5), 2),
        ((r"(1 - \xi)_+", ()), lambda t: max(0, 1 - t), 1),
        ((r"\max(\tau \xi, (\tau - 1) \xi)", (r"0 < \tau < 1",)), lambda t: t * (0.25 - (t < 0)), 2),
        ((r"2 |\xi - 1| + \max(\xi, 2)", ()), lambda t: 2 * abs(t - 1) + max(t, 2), 1),
    ],
)
@settings(max_examples=6)
@given(st.integers(-12, 12))
def test_a_linear_program_has_its_loss_as_its_minimum(arguments, loss, slacks, quarters):
    found = program(*arguments)
    assert found.derivation and len(found.slacks) == slacks
    values = {xi: quarters / 4, epsilon: 0.5, "tau": 0.25}
    rows, limits = sp.linear_eq_to_matrix([(c.lts - c.gts).subs(values) for c in found.constraints], found.slacks)
    costs = [float(found.objective.coeff(slack)) for slack in found.slacks]
    least = optimize.linprog(costs, np.array(rows, dtype=float), np.array(limits, dtype=float), bounds=(None, None))
    assert least.fun == pytest.approx(loss(quarters / 4))


@pytest.mark.parametrize("loss", [r"\xi^2", r"-|\xi|", r"\min(\xi, 1)", r"a |\xi|", r"\left| |\xi| - 1 \right|"])
def test_other_losses_are_refused(loss):
    with pytest.raises(DerivationError, match="convex and piecewise linear"):
        svr.linear_program(loss, [])


def test_the_programs_for_any_number_of_samples():
    objective = r"\le \frac{1}{m} \sum_{i=1}^m (\nu_i + \nu_i^*) + \frac{\lambda}{2} \|w\|^2"
    assert derived(svr.quadratic_program).steps[-1].statement.endswith(objective)
    weights = derived(svr.dual_weights)
    formula = weights.steps[-1].statement.rpartition(" = ")[2]
    assert check(formula + r" = \sum_{i=1}^m (\alpha_i - \alpha_i^*) x_i / \lambda", weights.given)


def test_the_lower_bound_needs_its_box():
    bound = derived(svr.weak_duality)
    wider = [fact.replace(r"\le \frac{1}{m}", r"\le \frac{2}{m}") for fact in bound.given]
    assert not check(bound.steps[-1].statement, wider)


@settings(max_examples=15)
@given(DATA, WIDTHS, STRENGTHS)
def test_a_qp_solver_finds_the_least_risk(data, width, strength):
    problem = data[:, 1:], data[:, 0], width, strength
    solution, features = solved(*svr.standard_form(*problem)), data.shape[1] - 1
    weights, (above, below) = np.array(solution.x[:features]), np.reshape(solution.x[features:], (2, -1))
    assert risk(weights, *problem) == pytest.approx(solution.obj_val, abs=1e-6)
    assert risk(svr.fit(*problem), *problem) == pytest.approx(solution.obj_val, abs=1e-6)
    assert np.allclose(above * below, 0, atol=1e-5)


@settings(max_examples=8)
@given(DATA, WIDTHS, STRENGTHS)
def test_the_program_matches_the_directly_minimised_risk(data, width, strength):
    problem = data[:, 1:2], data[:, 0], width, strength
    direct = optimize.minimize_scalar(lambda w: risk(np.array([w]), *problem), method="golden")
    assert solved(*svr.standard_form(*problem)).obj_val == pytest.approx(direct.fun, abs=1e-6)


def test_the_derived_dual_has_the_least_risk_as_its_maximum():
    points, targets, width, strength = np.array([[1, 2], [2, -1], [-1, 1]]), np.array([3, -1, 2]), 0.5, 0.25
    multipliers = sp.symbols("a1:4 b1:4")
    values = {"alpha": multipliers[:3], r"\alpha^*": multipliers[3:], "y": targets}

    def at_the_data(formula):
        sized = formula.subs({"m": 3, "d": 2, "epsilon": width, sp.Symbol("lambda"): strength})
        kinds = (sp.Sum, MatrixSum)
        written = sized.replace(
            lambda node: isinstance(node, kinds),
            lambda node: reduce(add, [node.args[0].xreplace({node.args[1][0]: sp.Integer(i)}) for i in (1, 2, 3)]),
        )
        members = {m: sp.ImmutableMatrix(points[m.args[1] - 1]) for m in written.atoms(IndexedMatrix)}
        entries = {e: sp.S(values[e.base.name][e.indices[0] - 1]) for e in written.atoms(sp.Indexed)}
        return written.xreplace(members | entries).doit()

    objective = sp.expand(at_the_data(derived(svr.dual).result))
    P = -np.array(sp.hessian(objective, multipliers), dtype=float)
    q = -np.array([objective.diff(a).subs(dict.fromkeys(multipliers, 0)) for a in multipliers], dtype=float)
    dual = solved(P, q, np.vstack([np.eye(6), -np.eye(6)]), np.repeat([1 / 3, 0], 6))
    primal = solved(*svr.standard_form(points, targets, width, strength))
    assert -dual.obj_val == pytest.approx(primal.obj_val, abs=1e-6)
    weights = at_the_data(derived(svr.dual_weights).result).subs(dict(zip(multipliers, dual.x, strict=True)))
    assert np.allclose(np.array(weights, dtype=float).ravel(), primal.x[:2], atol=1e-4)


def test_the_fit_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    points = random.normal(size=(40, 3))
    targets = points @ [1, -2, 0.5] + random.normal(size=40)
    model = LinearSVR(epsilon=0.3, C=1 / (40 * 0.05), fit_intercept=False, tol=1e-9, max_iter=10**6, random_state=0)
    assert np.allclose(svr.fit(points, targets, 0.3, 0.05), model.fit(points, targets).coef_, atol=1e-4)


def test_the_plot_shows_the_loss_and_the_fitted_line():
    # Only w = 1 keeps both points in the tube.
    loss, tube = svr.plot([1, -2], [1.5, -1.5], 0.5, 0.01).axes
    assert list(loss.lines[0].get_xdata()[1:3]) == [-0.5, 0.5]
    assert np.allclose(tube.lines[0].get_xydata(), [[-2, -2], [1, 1]])


def test_an_example_of_the_users_own():
    # The slope of the risk, 4w - 1, vanishes at w = 1/4.
    parts = svr.example([1], [3], epsilon=1, regularization=4)[-1].parts
    (table,) = [part for part in parts if isinstance(part, Table)]
    assert "$0.25$" in parts[0] and [cell.latex for cell in table.rows[0]] == ["1", "3", "2.75", "1.75", "0"]


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"points": [1, 2]}, "both the points and their targets"),
        ({"points": [1, 2], "targets": [1]}, "one target for each of the 2 points"),
        ({"points": [[1, 2], [1]], "targets": [1, 2]}, "unequal length"),
        ({"points": [1, float("inf")], "targets": [1, 2]}, "finite"),
        ({"points": [1, xi], "targets": [1, 2]}, "not symbols"),
        ({"points": [1, 10**400], "targets": [1, 2]}, "too large"),
        ({"points": [1e300, 1], "targets": [1, 2]}, "scale the data"),
        ({"epsilon": -1}, "not negative"),
        ({"regularization": 0}, "positive"),
    ],
)
def test_bad_data_is_named(inputs, cause):
    with pytest.raises(ValueError, match=cause):
        svr.example(**inputs)
