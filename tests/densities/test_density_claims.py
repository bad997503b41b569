"""Steps about unspecified laws as papers write them, each beside a slip. `claims.txt` explains its marks."""

import re
from pathlib import Path

import pytest

from symsml import check
from symsml.budget import Budget
from symsml.elaboration.densities.reading import read_densities
from symsml.errors import attempt
from symsml.names.choices import Choices
from symsml.provers.densities import methods_of_proof

CHOICE = re.compile(r"<<(.*?)@(.*?)>>")
LINES = [line for line in Path(__file__).with_name("claims.txt").read_text().splitlines() if line and line[0] != "#"]


def marked(marks, choice):
    texts = [CHOICE.sub(rf"\{choice}", line[2:]) for line in LINES if line[0] in marks]
    return [(claim, given) for claim, *given in (text.split(" ;; ") for text in texts)]


@pytest.mark.parametrize(("claim", "given"), marked("PRU", 1))
def test_the_step_is_proved(claim, given):
    assert check(claim, given).verdict == "proved"


@pytest.mark.parametrize(("claim", "given"), marked("R", 2))
def test_its_slip_is_refuted(claim, given):
    assert check(claim, given).verdict == "refuted"


@pytest.mark.parametrize(("claim", "given"), marked("RU", 2))
def test_the_prover_alone_refuses_the_slip(claim, given):
    problem = attempt(read_densities, claim, given, Choices({}))
    assert problem is None or attempt(methods_of_proof, problem, Budget(250_000)) is None


@pytest.mark.parametrize(("claim", "given"), marked("N", 1))
def test_what_a_reader_cannot_settle_gets_no_verdict(claim, given):
    assert check(claim, given).verdict in ("unknown", "tested")


@pytest.mark.parametrize(("claim", "given"), marked("T", 1))
def test_loose_notation_is_not_refuted(claim, given):
    assert check(claim, given).verdict != "refuted"
