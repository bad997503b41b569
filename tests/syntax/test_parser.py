import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symsml.elaboration import read
from symsml.errors import ReadError, ShapeError, Undecided
from symsml.syntax.parser import parse
from symsml.syntax.tree import Name, Numeral


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"\frac12 x", r"\dfrac{1}{2}\,x"),
        (r"{a \over b}", r"{\tfrac a b}"),
        (r"\left( a \right) \leq b", r"\bigl(a\bigr) ≤ b"),
        (r"\lVert x \rVert_2", r"||x||_{2}"),
        (r"\bm x^\intercal", r"{\bf x}^{\mathsf T}"),
        (r"\hat{\mu_k}", r"\widehat{μ}_k"),
        (r"\mathbf{\hat x}", r"\hat{\boldsymbol{x}}"),
        (r"\operatorname{Tr}(A)", r"tr(A)"),
        (r"\arg\min_w w", r"\underset{w}{\operatorname{argmin}} w"),
        (r"f^{\prime}(x)", "f'(x)"),
        (r"P(A|B)", r"P\left(A \middle| B\right)"),
        ("x > 0 and y > 0", r"x > 0 \land y > 0"),
        (r"\partial f / \partial x", r"\frac{\partial f}{\partial x}"),
        ("df/dx", r"\frac{\mathrm{d} f}{\mathrm{d} x}"),
        (r"a \stackrel{\text{def}}{=} b", "a := b"),
    ],
)
def test_spellings_give_one_syntax(one, other):
    assert parse(one) == parse(other)


def test_spans_point_at_the_source():
    text = r"\frac{3}{4} \alpha^{2} - \mathbf{x}_k"
    leaves = [text[slice(*node.span)] for node in parse(text).walk() if isinstance(node, Name | Numeral)]
    assert leaves == ["3", "4", r"\alpha", "2", r"\mathbf{x}", "k"]


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("(3-9) (5-15", 11),
        ("x ( x + 1", 9),
        ("a + ", 4),
        ("a) + b", 1),
        (r"a + \foo", 4),
        ("x^23", 2),
        ("x^a^b", 3),
        ("2 3", 2),
        ("2e-5", 0),
        ("2{a+b}", 1),
        (r"a = b \quad c = d", 12),
        (r"\sqrt16", 5),
        (r"\int_0^1 x dx dy", 14),
        (r"\begin{pmatrix} a \end{bmatrix}", 18),
        ("", 0),
    ],
)
def test_nothing_is_skipped(text, position):
    with pytest.raises(ReadError) as error:
        parse(text)
    assert error.value.position == position


@pytest.mark.parametrize(
    "text",
    ["(" * 500 + "x" + ")" * 500, "-" * 500 + "x", r"\sqrt" * 500 + " x", "9" * 5000, "x+" * 20_000 + "x"],
    ids=["brackets", "signs", "roots", "digits", "length"],
)
def test_limits_are_stated(text):
    with pytest.raises(ReadError, match="at most"):
        parse(text)


PARTS = [
    r"x",
    r"y",
    r"A",
    r"i",
    r"n",
    r"T",
    r"0",
    r"1",
    r"12",
    r"0.5",
    r"+",
    r"-",
    r"=",
    r"<",
    r"\le",
    r"\ne",
    r"/",
    r"\cdot",
    r",",
    r"(",
    r")",
    r"[",
    r"]",
    r"{",
    r"}",
    r"|",
    r"\|",
    r"^",
    r"_",
    r"'",
    r"!",
    r"\frac",
    r"\sqrt",
    r"\sum",
    r"\prod",
    r"\log",
    r"E",
    r"P",
    r"f",
    r"d",
    r"\partial",
    r"\nabla",
    r"\int",
    r"\max",
    r"\lim",
    r"\to",
    r"\in",
    r"\mathbb{R}",
    r"\top",
    r"\dots",
    r"I",
    r"\mathbf{1}",
    r"\hat",
    r"\mid",
    r":=",
    r"\sim",
    r"\text{random}",
    r":",
    r"\{",
    r"\}",
    r"_i",
    r"^T",
    r"_{i=1}",
    r"^n",
    r"(x)",
    r"\text{for}",
]
SOUP = st.lists(st.sampled_from(PARTS), max_size=9).map(" ".join)


@settings(max_examples=500)
@given(SOUP, SOUP)
def test_any_input_is_read_or_refused(left, right):
    shapes = [r"A \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"]
    for claim, givens in ((f"{left} = y", shapes), ("y = y", [*shapes, f"{left} = {right}"])):
        with contextlib.suppress(ReadError, ShapeError, Undecided):
            assert read(claim, givens).claim is not None
