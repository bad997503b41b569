"""Backpropagation as papers and courses write it. `claims.txt` explains its marks."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy import special

from symsml import check
from symsml.elaboration import read_term
from symsml.errors import attempt
from symsml.syntax import building
from symsml.testing import assert_implements
from tests.proving import proves

LINES = [line for line in Path(__file__).with_name("claims.txt").read_text().splitlines() if line and line[0] != "#"]
PAPERS = tomllib.loads(Path(__file__).with_name("papers.toml").read_text())["case"]
VERDICTS = {
    "T": {"proved"},
    "F": {"refuted"},
    "U": {"unknown"},
    "t": {"proved", "tested", "unknown"},
    "f": {"refuted", "unknown"},
}
CASES = [(line[0], *line[2:].split(" ;; ")) for line in LINES]
CASES += [("T" if case["truth"] else "F", case["claim"], *case["given"]) for case in PAPERS]
VECTOR, MATRIX = [r"z \in \mathbb{R}^n"], [r"z \in \mathbb{R}^{n \times m}"]


@pytest.mark.parametrize("case", CASES, ids=[case[1] for case in CASES])
def test_the_verdict(case):
    mark, claim, *given = case
    result = check(claim, given)
    assert result.verdict in VERDICTS[mark]
    assert result.code != "internal-error"


@pytest.mark.parametrize("case", [case for case in CASES if case[0] == "F"], ids=lambda case: case[1])
def test_the_provers_alone_refuse_a_slip(case):
    _, claim, *given = case
    assert not attempt(proves, claim, given, steps=30_000)


def test_a_chain_rule_says_what_it_took_for_granted():
    result = check(r"\frac{\partial L}{\partial w} = \frac{\partial L}{\partial z} \frac{\partial z}{\partial w}")
    assert list(result.assumptions) == [("L is a function of z, and z is a function of w", "chain-of-dependence")]


@pytest.mark.parametrize(
    ("function", "formula", "given"),
    [
        (lambda z: special.softmax(z), r"\operatorname{softmax}(z)", VECTOR),
        (lambda z: special.softmax(z, axis=1), r"\operatorname{softmax}(z)", MATRIX),
        (
            lambda z: special.softmax(z, axis=0),
            r"\mathrm{softmax}(z)",
            [*MATRIX, r"\text{softmax is applied column-wise}"],
        ),
        (lambda z: special.log_softmax(z), r"\operatorname{LogSoftmax}(z)", VECTOR),
        (lambda z: special.logsumexp(z), r"\operatorname{logsumexp}(z)", VECTOR),
        (lambda z: special.softmax(z), r"\nabla_z \operatorname{LSE}(z)", VECTOR),
        (lambda z: special.expit(z), r"\operatorname{sigmoid}(z)", MATRIX),
        (lambda z: special.expit(z), r"\sigma(z)", [*VECTOR, r"\sigma \text{ is the logistic function}"]),
        (lambda z: special.log_expit(z), r"\operatorname{logsigmoid}(z)", VECTOR),
        (lambda z: special.logit(z), r"\operatorname{logit}(z)", ["0 < z < 1"]),
        (lambda z: np.maximum(z, 0), r"\operatorname{ReLU}(z)", MATRIX),
        (lambda z: np.logaddexp(0, z), r"\operatorname{softplus}(z)", VECTOR),
        (lambda z: z * special.expit(z), r"\operatorname{swish}(z)", VECTOR),
        (lambda z: z * special.ndtr(z), r"\operatorname{GELU}(z)", VECTOR),
        (lambda z: z, r"\nabla_z (z^\top \operatorname{sg}[z])", VECTOR),
    ],
)
def test_the_named_functions_are_scipys(function, formula, given):
    assert_implements(function, formula, given, examples=8)


def test_a_softmax_along_the_wrong_axis_is_caught():
    with pytest.raises(AssertionError, match="does not implement"):
        assert_implements(lambda z: special.softmax(z, axis=0), r"\operatorname{softmax}(z)", MATRIX, examples=20)


def test_a_function_that_a_reader_declared_does_not_act_on_entries():
    reals = building.name(r"\mathbb{R}")
    declared = building.listed(":", [building.name("f"), building.listed(r"\to", [reals, reals])])
    assert read_term("f(z)", [*VECTOR, declared])[0].shape.is_scalar
    assert not read_term("f(z)", [*VECTOR, r"f: \mathbb{R} \to \mathbb{R}"])[0].shape.is_scalar
