"""Formulas as one line of text, which must mean what the LaTeX does."""

import math
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symsml.deriving.plain import plain


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{1}{2\sigma^2}", "1/(2σ²)"),
        (r"-\frac{1}{2\sigma^2} \|y - Xw\|^2", "-(1/(2σ²)) ‖y - Xw‖²"),
        (r"\log\frac{\det B}{\det A}", "log((det B)/(det A))"),
        (r"\frac{\det(B)}{\det(A)}", "det(B)/det(A)"),
        (r"\frac{2x}{10} + \frac12", "2x/10 + 1/2"),
        (r"\frac{a}{b(c + d)}", "a/(b(c + d))"),
        (r"\frac{a}{\|w\|^2} + \frac{a}{\|v\| \|w\|}", "a/‖w‖² + a/(‖v‖ ‖w‖)"),
        (r"\sum_{k=1}^K \frac{\partial^2 f}{\partial x^2}", "∑ₖ₌₁ᴷ (∂²f/∂x²)"),
        (r"2\frac{1}{2}", "2(1/2)"),
        (r"{\frac{a}{b}}^2", "(a/b)²"),
        (r"\sum_{i=1}^n \frac{1}{x_i}", "∑ᵢ₌₁ⁿ (1/xᵢ)"),
        (r"\frac{\partial f}{\partial x} = \frac{d}{dx} f", "∂f/∂x = (d/dx) f"),
        (r"\sqrt{2x} + \sqrt{2}x + \sqrt{x}^3 + \sqrt{x^3}", "√(2x) + √(2)x + (√x)³ + √(x³)"),
        (r"\sqrt[3]{x} + \sqrt[n]{x}", "∛x + ((x)^(1/n))"),
        (r"e^xy + e^{xy} + e^{\log x}", "e^x y + e^(xy) + e^(log x)"),
        (r"x\log x + \sin^2x + \operatorname{tr}AB", "x log x + sin² x + tr AB"),
        (r"\arg\min_{w \in \mathbb{R}^d} J", "argmin_(w∈ℝᵈ) J"),
        (r"\overline{xy} - \bar{x}\bar{y}", "bar(xy) - x̄ȳ"),
        (r"\mathbf{x} - x \mathbf{1} \sim \mathcal{N}(0, \mathcal{L})", "𝐱 - x 𝟏 ~ 𝒩(0, ℒ)"),
        (r"\left. x + y \right|_{x = 0}", "(x + y)|_(x=0)"),
        (r"\binom{n}{k} \varepsilon^{(i)}", "binom(n, k) ε^(i)"),
        (r"\begin{bmatrix} \frac{1}{2} & 0 \\ 0 & -2 \end{bmatrix}", "[1/2, 0; 0, -2]"),
        (r"\frac{a}{b} \text{ if } b > 0", "a/b if b > 0"),
        (r"\unknown{a}{b}c", r"\unknown{a}{b} c"),
    ],
)
def test_text(latex, text):
    assert unicodedata.normalize("NFC", plain(latex)) == unicodedata.normalize("NFC", text)


VALUES = {"a": 2.0, "b": 3.0, "c": 5.0}
FORMS = [
    (r"\frac{{{}}}{{{}}}", lambda x, y: x / y),
    (r"\left({} + {}\right)", lambda x, y: x + y),
    (r"\frac{{{} + 1}}{{{}}}", lambda x, y: (x + 1) / y),
    (r"{} \cdot {}", lambda x, y: x * y),
    (r"{}{}", lambda x, y: x * y),
    (r"\sqrt{{{}}}{}", lambda x, y: math.sqrt(x) * y),
    (r"{}\sqrt{{{}}}", lambda x, y: x * math.sqrt(y)),
]
FORMULAS = st.recursive(
    st.sampled_from(list(VALUES.items())),
    lambda parts: st.builds(
        lambda form, x, y: (form[0].format(x[0], y[0]), form[1](x[1], y[1])), st.sampled_from(FORMS), parts, parts
    ),
    max_leaves=8,
)


def value(text, slash_takes_all):
    """By one of the two ways in which people read a/bc and √ab."""
    tokens = [*re.findall(r"\S", text), ")"]

    def total():
        found = product()
        while tokens.pop(0) == "+":
            found += product()
        return found

    def product():
        found = factor()
        while tokens[0] not in "+)":
            sign = tokens.pop(0) if tokens[0] in "/·" else "·"
            found = found / (product if slash_takes_all else factor)() if sign == "/" else found * factor()
        return found

    def factor():
        token = tokens.pop(0)
        if token == "√":
            return math.sqrt((product if slash_takes_all and tokens[0] != "(" else factor)())
        return total() if token == "(" else (VALUES | {"1": 1})[token]

    return total()


@given(FORMULAS, st.booleans())
def test_either_reading_of_a_slash_or_a_root_gives_the_value(formula, slash_takes_all):
    assert value(plain(formula[0]), slash_takes_all) == pytest.approx(formula[1])
