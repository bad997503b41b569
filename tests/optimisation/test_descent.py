"""Steps of convergence proofs. In claims.txt, T and F mark true and false claims, and @ names a list of givens."""

import subprocess
import sys
from pathlib import Path

import pytest

import symsml
from symsml.checking.optimisation.conventions import prepared
from symsml.checking.optimisation.verdicts import proof_of
from symsml.elaboration import read
from symsml.errors import attempt
from symsml.syntax.parser import parse
from symsml.syntax.printing import printed
from tests.fuzz.optimisation import judge
from tests.labelled import labelled

CLAIMS = labelled(Path(__file__).with_name("claims.txt"))
SMOOTH = r"f \text{ is } L\text{-smooth}"


@pytest.mark.parametrize(("truth", "claim", "given"), CLAIMS)
def test_verdict(truth, claim, given):
    assert symsml.check(claim, given).verdict == ("proved" if truth else "refuted")


@pytest.mark.parametrize(("truth", "claim", "given"), [case for case in CLAIMS if not case.values[0]])
def test_the_prover_alone_refuses_a_false_claim(truth, claim, given):
    problem = prepared(read(claim, given))
    assert [attempt(proof_of, problem, 25_000, wide) for wide in (False, True)] == [None, None]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"f(x - \eta \nabla f(x)) \le f(x)", [SMOOTH, r"\eta \le 1/L"]),
        (r"f(y) \ge 0", [SMOOTH, r"f(x) \ge 0"]),
        (r"f(x^*) \le f(x)", [r"f \text{ is convex}"]),
        (r"f(x; \xi) \le f(y; \xi) + G |x - y|", [r"f \text{ is } G\text{-Lipschitz}"]),
        (r"a \ge 0", [r"f(x) := a x^2", r"f \text{ is convex}"]),
        (r"f'(a) = 0", [r"f: [0, 1] \to \mathbb{R}", r"a \text{ is a minimizer of } f"]),
    ],
)
def test_no_verdict_where_more_may_be_meant(claim, given):
    assert symsml.check(claim, given).verdict == "unknown"


def test_contradictory_properties_prove_nothing():
    given = [r"f \text{ is } 1\text{-smooth and } 2\text{-strongly convex}"]
    assert symsml.check(r"f(x) \le f(y)", given).verdict == "unknown"


def test_a_description_prints_as_it_parses():
    tree = parse(r"f \text{ is $L$-smooth and $\mu$-strongly convex}")
    assert parse(printed(tree)) == tree


def test_generated_claims():
    outcomes = [judge(seed) for seed in range(25)]
    assert {"proved", "refuted"} <= set(outcomes) <= {"proved", "refuted", "unknown"}


def test_a_document(tmp_path):
    page = tmp_path / "descent.md"
    givens = [r"f: \mathbb{R}^d \to \mathbb{R}", r"x, y \in \mathbb{R}^d", SMOOTH]
    comments = "".join(f"<!-- symsml: given {given} -->\n" for given in givens)
    page.write_text(comments + "\nHence\n\n" + r"$$\|\nabla f(x) - \nabla f(y)\|^2 \le L^2 \|x - y\|^2$$" + "\n")
    command = [sys.executable, "-m", "symsml", "check", "--jobs", "1", str(page)]
    assert "1 proved" in subprocess.run(command, capture_output=True, encoding="utf-8").stdout
