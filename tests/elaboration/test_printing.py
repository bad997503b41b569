import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symsml.elaboration import read, read_term
from symsml.errors import ShapeError
from symsml.terms.latex import latex

FILES = sorted((Path(__file__).parents[1] / "claims").glob("*.toml"))
GIVEN = [
    r"A, B \in \mathbb{R}^{n \times n}",
    r"x, y \in \mathbb{R}^n",
    r"a, b, t \in \mathbb{R}",
    r"X \text{ random}",
    "f(u) := u^2",
]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_labelled_claim_reads_back(path):
    for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]:
        givens = case.get("given", [])
        try:
            claim = read(case["claim"], givens).claim
        except ShapeError:
            assert not case["truth"], case["id"]
        else:
            assert read(latex(claim), givens).claim == claim, case["id"]


@pytest.mark.parametrize(
    "text",
    [
        "a - 2 b",
        "a - (b + t)",
        r"-\frac{a}{2 b} + \sqrt{t}",
        "e^{-a} |b|",
        r"(A^\top A + a I)^{-1} A^\top y",
        r"A^{-\top} x",
        r"\nabla_x \|A x - y\|^2",
        "f'(2 a)",
        r"x \odot (\mathbf{1} - x)",
        r"\sum_{\substack{j=1 \\ j \ne i}}^n x_j",
        r"\mathbb{E}[X^2] - \operatorname{Var}[X]",
        r"(a + 1)!",
    ],
)
def test_plain_latex_prints_as_written(text):
    assert latex(read_term(text, GIVEN)[0]) == text


SCALARS = ["a", "b", "t", "2", "3", "0.5", r"\pi", "x_1", "A_{1,2}", "X"]
FORMS = {
    "s": r"""(s)+(s); (s)-(s); -(s); (s) \cdot (s); \frac{s}{(s)+b}; (s)^2; (s)^{b}; \sqrt{s}; \exp(s); \log(s);
        \lvert s \rvert; f(s); f'(s); (v)^T (v); \lVert v \rVert^2; \det(M); \operatorname{tr}(M); E[X \cdot (s)];
        \max(s, s); \sum_{k=1}^n (x_k \cdot (s)); \prod_{k=1}^n (x_k + (s)); \frac{d}{dt}(t \cdot (s)); (v)_1;
        \int_0^1 (s) dt""",
    "v": r"(v)+(v); (v)-(v); (s) \cdot (v); (M)(v); (v) \odot (v); \tanh(v); \frac{v}{b}; \nabla_x (x^T (v))",
    "M": r"(M)+(M); (M)(M); (M)^T; (M)^{-1}; (s) \cdot (M); (v)(v)^T; (M)+I; (M) \odot (M); \operatorname{diag}(v)",
}
LEAVES = {"s": SCALARS, "v": ["x", "y"], "M": ["A", "B"]}


@st.composite
def formulas(draw, kind, depth):
    if not depth:
        return draw(st.sampled_from(LEAVES[kind]))
    form = draw(st.sampled_from([form.strip() for form in FORMS[kind].split(";")]))
    return "".join(
        draw(formulas(sign, draw(st.integers(0, depth - 1))))
        if sign in FORMS and not form[place - 1].isalpha() and form[place - 1] != "\\"
        else sign
        for place, sign in enumerate(form)
    )


@settings(max_examples=300)
@given(st.sampled_from("svM").flatmap(lambda kind: formulas(kind, 3)))
def test_printing_then_reading_gives_the_same_term(text):
    term = read_term(text, GIVEN)[0]
    assert read_term(latex(term), GIVEN)[0] == term
