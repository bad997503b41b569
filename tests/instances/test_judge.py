"""The judge on labelled claims, and what it tells its caller."""

import pickle
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from symsml.budget import Budget
from symsml.elaboration import read
from symsml.instances import FiniteLaw, Judge

HARD = tomllib.loads((Path(__file__).parent / "hard_claims.toml").read_text(encoding="utf-8"))["cases"]
SQUARE = r"A, B \in \mathbb{R}^{n \times n}"


def judge(claim, *given, steps=400_000):
    return Judge(read(claim, list(given)), Budget(steps))


def smallest(claim, *given):
    judged = judge(claim, *given)
    return judged.shrink(judged.search().counterexample)


@pytest.mark.parametrize("case", [case for case in HARD if case["truth"]], ids=lambda case: case["claim"])
def test_a_true_claim_has_a_witness_and_no_counterexample(case):
    judged = judge(case["claim"], *case["given"], steps=20_000)
    assert judged.first().instances
    assert judged.search().counterexample is None


@pytest.mark.parametrize("case", [case for case in HARD if not case["truth"]], ids=lambda case: case["claim"])
def test_a_false_claim_is_refuted(case):
    found = judge(case["claim"], *case["given"]).search().counterexample
    assert found is not None
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_matrix_counterexample_is_small_and_holds_in_numpy():
    found = smallest("AB = BA", SQUARE, r"A^\top A = I", r"B \succ 0")
    a, b = (np.array(found.values[name]) for name in "AB")
    assert found.sizes == {"n": 2}
    assert (a.T @ a == np.eye(2)).all()
    assert (b == b.T).all()
    assert np.linalg.eigvalsh(b.astype(float)).min() > 0
    assert (a @ b).tolist() == np.array(found.left).tolist() != np.array(found.right).tolist() == (b @ a).tolist()


def test_a_finite_law_meets_the_givens_and_gives_the_sides():
    found = smallest("E[X^2 Y^2] = E[X^2] E[Y^2]", r"X, Y \text{ random}", r"\operatorname{Cov}(X, Y) = 0")
    law = found.values["(X, Y)"]
    assert isinstance(law, FiniteLaw)

    def mean(i, j):
        return sum(p * x**i * y**j for p, (x, y) in law.outcomes)

    assert mean(0, 0) == 1
    assert mean(1, 1) == mean(1, 0) * mean(0, 1)
    assert mean(2, 2) == found.left != found.right == mean(2, 0) * mean(0, 2)


def test_members_are_named_and_idle_symbols_left_out():
    found = smallest(r"\sum_{i=1}^n (x_i + b) = \sum_{i=1}^n x_i + b", "c > 0")
    assert (found.sizes, found.values) == ({"n": 2}, {"x_1": 0, "x_2": 0, "b": 1})


def test_an_irrational_point_is_exact():
    found = smallest("x^4 - 4x^2 + 4 > 0")
    assert str(found.values["x"]) in ("√2", "-√2")
    assert found.left == found.right == 0


def test_close_sides_show_where_they_differ():
    found = smallest(r"e^{\pi\sqrt{163}} = 640320^3 + 744")
    assert str(found.left).startswith("262537412640768743.99999999999925")
    assert found.right == Fraction(640320**3 + 744)


def test_an_unspecified_function_is_shown():
    assert "f(t)" in smallest("f(x + y) = f(x) + f(y)", r"f: \mathbb{R} \to \mathbb{R}").values


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x = 1", ["x^2 < 0"]),
        (r"\log(-x^2) = 1", []),
        (r"\frac{z}{z} = 7", [r"z := \frac{1}{1+e^{-x}} + \frac{1}{1+e^{x}} - 1"]),
        ("9^{9^{9^9}} = 1", []),
        (r"\sum_{i=1}^{10^{12}} x_i = 1", []),
    ],
)
def test_no_instance_and_no_counterexample_without_values(claim, given):
    found = judge(claim, *given, steps=30_000).search()
    assert (found.counterexample, found.instances, found.unsupported) == (None, 0, False)
    assert found.reason


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\lim_{x \to 0} x = 1", []),
        (r"\sum_{k=0}^\infty 2^{-k} = 3", []),
        (r"\min_x |x| = 0", []),
        (r"\frac{d}{dc} P(X \le c) = \frac{1}{\sqrt{2\pi}} e^{-c^2/2}", [r"X \sim \mathcal{N}(0, 1)"]),
    ],
)
def test_what_has_no_rule_is_unsupported(claim, given):
    found = judge(claim, *given, steps=30_000).search()
    assert (found.counterexample, found.instances, found.unsupported) == (None, 0, True)


def test_a_spent_budget_is_a_reason():
    assert "budget" in judge("x = x", steps=1).search().reason


def test_a_witness_only_at_size_one_is_flagged():
    vector = r"u \in \mathbb{R}^n"
    assert judge(r"u u^\top (u u^\top)^{-1} = I", vector).first().only_size_one
    assert not judge(r"u^\top u \ge 0", vector).first().only_size_one


def test_opaque_text_never_refutes():
    problem = replace(read("x = y", []), opaque=frozenset("y"))
    assert Judge(problem, Budget(10_000)).search().counterexample is None


def test_survives_filters_edited_claims():
    judged = judge(r"(AB)^\top = A^\top B^\top", SQUARE)
    judged.shrink(judged.first().counterexample)
    assert judged.survives(read(r"(AB)^\top = B^\top A^\top", [SQUARE]))
    assert not judged.survives(read(r"(AB)^\top = c B^\top A^\top", [SQUARE]))
    assert judged.survives(read(r"(AB)^\top = A^\top B^\top", [SQUARE, "AB = BA"]))
    assert not judged.survives(read(r"(AB)^\top = A^\top B^\top", [SQUARE, r"A = A^\top"]))


def test_threads_agree():
    claims = [r"\log(1 + e^x) = x", r"\sin^2 x + \cos^2 x = 1 + 10^{-200}", r"x^2 + y^2 > 2xy"] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(smallest, claims)) == list(map(smallest, claims))
