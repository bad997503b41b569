import pytest

from symsml.algebra import Algebra
from symsml.algebra.factoring import is_zero
from symsml.algebra.readback import read_back, readings
from symsml.budget import Budget
from symsml.elaboration import read_term
from symsml.terms.build import subtract
from symsml.terms.conditions import conditions
from symsml.terms.latex import latex

GIVEN = [
    r"X \in \mathbb{R}^{n \times d}",
    r"y \in \mathbb{R}^n",
    r"w, u, r \in \mathbb{R}^d",
    r"A, B \in \mathbb{R}^{d \times d}",
    r"v_i \in \mathbb{R}^d",
    r"Z, V, r \text{ random}",
    r"\sigma(t) := \frac{1}{1 + e^{-t}}",
    r"f: \mathbb{R} \to \mathbb{R}",
    r"g: \mathbb{R}^n \to \mathbb{R}",
    r"k \in \mathbb{Z}",
]
LOGISTIC = r"(-y^\top \log \sigma(Xw) - (\mathbf{1} - y)^\top \log(\mathbf{1} - \sigma(Xw)))"
WRITTEN = [
    (r"\nabla_w \|y - Xw\|^2", r"2 X^\top (X w - y)"),
    (r"\nabla_w^2 (\|y - Xw\|^2 + \lambda \|w\|^2)", r"2 (X^\top X + \lambda I)"),
    (r"y^\top y - 2 y^\top X w + w^\top X^\top X w", r"\|X w - y\|^2"),
    (r"\nabla_w w^\top A w", r"(A + A^\top) w"),
    (r"\nabla_A \log \det A", r"A^{-\top}"),
    (r"\nabla_A w^\top A^{-1} u", r"-A^{-\top} w u^\top A^{-\top}"),
    (r"\nabla_w " + LOGISTIC, r"X^\top (\sigma(X w) - y)"),
    (r"\frac{d}{dx} \sigma(x)", r"\sigma(x) (1 - \sigma(x))"),
    (r"\nabla_w \frac{1}{n} \sum_{i=1}^n (y_i - w^\top v_i)^2", r"\frac{2}{n} \sum_{i=1}^n (w^\top v_i - y_i) v_i"),
    (r"\operatorname{Var}[aZ + b]", r"a^2 \operatorname{Var}[Z]"),
    (r"\operatorname{Var}[Ar]", r"A \operatorname{Var}[r] A^\top"),
    (r"\sum_{i=1}^n i", r"\frac{1}{2} n (n + 1)"),
    (r"e^a e^{2b}", r"e^{a + 2 b}"),
    (r"\log 2 + \log \pi", r"\log(2 \pi)"),
]
EVERY_KIND = [
    r"\nabla_w^2 " + LOGISTIC,
    r"\nabla_w^2 \|w\|",
    r"\operatorname{tr}(A) + \operatorname{tr}(A^{-1} B) + \det(A + B)",
    r"A \odot B + w u^\top + \operatorname{diag}(w) + A^k",
    r"\mathbb{E}[Z V^2 \mid V] + \mathbb{E}[r^\top A r] + \operatorname{Cov}[Z, V]",
    r"\frac{d}{dx} f(x^2) + g(Xw)",
    r"\nabla_w g(Xw)",
    r"\max(x, 0) + \operatorname{sign}(x) + \sin x + \sqrt{2} \pi + x^a + 2^x + \log |x|",
    r"\prod_{i=1}^n y_i + \max_{1 \le i \le n} y_i + \sum_{i=1}^\infty a_i",
    r"\int_0^1 x e^{-x^2} dx + \lim_{x \to 0} \frac{\sin x}{x}",
    r"\begin{cases} 1/x & x \ne 0 \\ 0 & \text{otherwise} \end{cases}",
    r"\begin{pmatrix} a & b \\ c & x \end{pmatrix}^{-1}",
    r"\sum_{i=1}^n \sum_{j=1}^i y_i y_j",
    r"\sum_{i=1}^d \sum_{j=1}^d \sum_{l=1}^d A_{ij} A_{il} B_{jl} \cdot (v_i)_j",
    r"\frac{\partial}{\partial w_j} \|Xw\|^2",
]


def prepared(text):
    term, hypotheses = read_term(text, GIVEN)
    algebra = Algebra(hypotheses, Budget(500_000))
    for condition in conditions(term):
        algebra.assume(condition)
    return algebra, term


@pytest.mark.parametrize(("text", "expected"), WRITTEN)
def test_it_writes_what_a_person_would(text, expected):
    assert latex(readings(*prepared(text))[0]) == expected


@pytest.mark.parametrize("text", EVERY_KIND + [text for text, _ in WRITTEN])
def test_each_reading_has_the_same_normal_form(text):
    algebra, term = prepared(text)
    for reading in readings(algebra, term):
        assert all(map(is_zero, algebra.entries(subtract(reading, term))))


def test_the_indices_choose_between_a_matrix_and_its_transpose():
    algebra, term = prepared("X A")
    ((row, column, (i, j)),) = algebra.lowering.cells(term, {})
    poly = algebra.lowering.entry(term, row, column, {})
    assert latex(read_back(algebra, poly, i, j)) == "X A"
    assert latex(read_back(algebra, poly, j, i)) == r"A^\top X^\top"
