"""Givens in the words of papers. The labels in claims.txt and undecided.txt are model-labelled."""

from pathlib import Path

import pytest

from symsml import ReadError, check, check_many
from tests.labelled import labelled

HERE = Path(__file__).parent
SQUARE = r"A, B \in \mathbb{R}^{n \times n}"


@pytest.mark.parametrize(("truth", "claim", "given"), labelled(HERE / "claims.txt"))
def test_verdict(truth, claim, given):
    assert check(claim, given).verdict == ("proved" if truth else "refuted")


@pytest.mark.parametrize("line", (HERE / "undecided.txt").read_text(encoding="utf-8").splitlines())
def test_no_verdict_where_the_words_may_mean_more(line):
    claim, *given = line.split(" ;; ")
    (result,) = check_many([(claim, given)])
    assert result.verdict == "unknown"
    assert result.code != "internal-error"


def test_a_proof_names_the_words_that_it_did_without():
    result = check(r"(A B)^\top = B^\top A^\top", [rf"{SQUARE} \text{{ are totally unimodular}}"])
    assert result.verdict == "proved"
    assert ["totally unimodular" in each.text for each in result.assumptions if each.rule == "unused-words"] == [True]


def test_no_counterexample_counts_without_the_words():
    result = check("A B = B A", [rf"{SQUARE} \text{{ are totally unimodular}}"])
    assert (result.verdict, result.counterexample) == ("unknown", None)
    assert "totally unimodular" in result.reason


def test_a_counterexample_meets_what_the_words_suggest():
    given = [r"\gamma \text{ is the discount factor}"]
    assert check(r"\gamma^2 \le \gamma", given).given == r"0 < \gamma < 1"
    assert check(r"\gamma^2 \ge \gamma", given).verdict == "refuted"


@pytest.mark.parametrize("word", ["symetric", "orthogonl", "invertable"])
def test_a_misspelt_property_is_an_error(word):
    given = rf"A \in \mathbb{{R}}^{{n \times n}} \text{{ is {word}}}"
    with pytest.raises(ReadError, match=word) as raised:
        check("A = A", [given])
    assert given[raised.value.position :].startswith(word)


def test_a_hint_holds_under_the_givens_as_they_were_written():
    given = [r"X \text{ is Gaussian with mean } m \text{ and variance } v"]
    hint = check(r"\mathbb{E}[X^2] = m^2 - v", given).hints[0]
    assert hint.given == tuple(given)
    assert check(hint.claim, hint.given)


@pytest.mark.parametrize(
    "given",
    [r"\text{ is }", r"x \text{ is }", r"x \text{ is a ( }", r"x \text{ has with and }", r"\text{the rest of it}"],
)
def test_a_sentence_that_says_nothing_is_an_error(given):
    with pytest.raises(ReadError):
        check("x = x", [given])


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"2^{-\log p(x \mid y)} = p(y) / p(x, y)", []),
        (r"\log (2 p(x \mid y)) = 1 + \log p(x \mid y)", []),
        ("H(X) = 1", [r"X \in \{0, 1\}", "P(X = 0) = 1/2"]),
    ],
)
def test_a_claim_about_densities_that_holds_in_bits_is_not_refuted(claim, given):
    assert check(claim, given).verdict == "unknown"
