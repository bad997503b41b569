import subprocess
import sys

import pytest

import symsml
from symsml.errors import ReadError
from symsml.syntax.parser import parse
from symsml.syntax.tolerance import parse_tolerantly
from symsml.syntax.tree import Name, Unread


@pytest.mark.parametrize(
    ("rare", "plain"),
    [
        (r"25\% + 0.5\,\%", "0.25 + 0.005"),
        (r"1,200 + \frac{1,500}{3} + (1,000) + 12,345,678", r"1200 + \frac{1500}{3} + (1000) + 12345678"),
        ("f(1,200) + x_{1,200}", "f(1, 200) + x_{1, 200}"),
        ("3,141", "3, 141"),
        ("1e-5 + 2.5e3 + 3E-4 + 2e-03", "0.00001 + 2500 + 0.0003 + 0.002"),
        ("3e^2 + 2ex + x_1e-1", "3 e^2 + 2 e x + x_1 e - 1"),
        ("√16 + √x y", r"\sqrt{16} + \sqrt{x} y"),
        ("x₁ + 2⁻¹ + 10¹² + Aᵀ + xᵢⱼ + ½x", r"x_1 + 2^{-1} + 10^{12} + A^\top + x_{ij} + \frac12 x"),
        ("ŷ + x\u0304 + f″(x)", r"\hat y + \bar x + f''(x)"),
        ("𝐱 + 𝑥 + 𝛉 + 𝜃 + ℒ + 𝟙 + ℚ", r"\bm x + x + \bm\theta + \theta + \mathcal L + \mathbb 1 + \mathbb Q"),
        (r"\symbf{a} + \bm\varGamma + \upmu + \mathbf\hat x", r"\mathbf a + \bm\Gamma + \mu + \hat{\mathbf x}"),
        (r"a \leqq b ≦ c ＝ d \not= e", r"a \le b \le c = d \ne e"),
        (r"{}^t A B + C\,{}^tD + x_i{}^2", r"A^\top B + C D^\top + x_i{}^{2}"),
        (r"x^{\prime 2} + a_{}", "x'^2 + a"),
        (r"2\big{(} a {+} b \big{)} + { ({ w }^{ T }x }_{ j })", "2(a + b) + (w^T x_j)"),
        (r"\left( a \right. \left. + b \right) + \left(c\right]", "(a + b) + (c)"),
        (r"N(x \left| \mu \right.) + D(q \mid\mid p)", r"N(x \mid \mu) + D(q \| p)"),
        (r"\left. f \right|^1_0", "f|_0^1"),
        (r"\arg\underset{x}{\max} f + {\arg\max}_x g + argmax_x h", r"\argmax_x f + \argmax_x g + \argmax_x h"),
        (r"\underset{n \times p}{X} \overset{\sim}{x}", r"X \tilde x"),
        (r"\overset{n}{\underset{i=1}{\sum}} x_i", r"\sum_{i=1}^n x_i"),
        (r"\text{Total Cost} + \text{\bf X}", r"\mathrm{TotalCost} + \mathbf{X}"),
        (r"f^TSS^T + nlog(n) + \dim V", r"f^T S S^T + n \log(n) + \operatorname{dim} V"),
        (r"\cup_i A_i = \{\}", r"\bigcup_i A_i = \emptyset"),
        (
            r"\begin{cases} 1 & \text{if $x > 0$} \\ 2, \quad x < 0 \\ 3 & \text{if} & x = 0 \end{cases}",
            r"\begin{cases} 1 & x > 0 \\ 2 & x < 0 \\ 3 & x = 0 \end{cases}",
        ),
        (r"\begin{matrix} a & \\ \vdots & b \end{matrix}", r"\begin{matrix} a & \dots \\ \vdots & b \end{matrix}"),
        (r"\int_0^1 dx \, x^2 + 1", r"\int_0^1 x^2 \, dx + 1"),
        (r"\int_0^1 dx \int_0^x dy \, xy", r"\int_0^1 \int_0^x xy \, dy \, dx"),
        (r"\int f \frac{dy}{2y} + \int dx / x", r"\int f \frac{1}{2y} dy + \int 1 / x \, dx"),
        (r"\iint f \, dx \, dy + \int g \, dx \, dy", r"\int\int f dx dy + \int\int g dx dy"),
        (r"\int_D \mathrm{d}^n x \, f + \int g \mathop{}\!\mathrm{d}{x}", r"\int_D f dx + \int g dx"),
        (r"\iint dx \, dy \, f", r"\iint f \, dx \, dy"),
        (r"\int_x p(x) + 1", r"\int_x p(x) dx + 1"),
        (r"\int d\mu(x) f(x)", r"\int f(x) \, d\mu(x)"),
    ],
)
def test_a_rare_spelling_means_the_plain_one(rare, plain):
    assert parse(rare) == parse(plain)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("√16 = 4", "√16 = 6"),
        (r"\frac14 = 25\%", r"\frac14 = 20\%"),
        ("1,200 + 300 = 1,500", "1,200 + 300 = 1,600"),
        ("1e-3 < 1", "1e-3 < 0"),
        ("2⁻¹ = 0.5", "2⁻¹ = 1"),
        (r"\int_0^1 dx \, x^2 = \frac13", r"\int_0^1 dx \, x^2 = x^2"),
        (r"\int_0^1 {2x \, dx} = 1", r"\int_0^1 {2x \, dx} = 2"),
    ],
)
def test_claims_in_rare_spellings_are_decided(true, false):
    assert (symsml.check(true).verdict, symsml.check(false).verdict) == ("proved", "refuted")


def test_an_integral_with_no_differential_ends_with_its_term():
    first, second = parse(r"\int f + \int g \, dx").operands
    assert (first.variables, second.variables) == ((), (parse("x"),))


@pytest.mark.parametrize(
    "text",
    [
        "2e-3",
        "0.1 20",
        "x^10",
        r"\sqrt16",
        r"x\%",
        "{}_nC_k",
        r"a + b \oplus c",
        r"a + b \bmod n",
        r"X \overset{d}{=} Y",
        r"a \not\le b",
        r"\llbracket a = b \rrbracket",
        r"\text{number of } x",
        r"\int_0^1 \int_0^2 dx \, dy \, x",
    ],
)
def test_what_has_no_one_meaning_is_unread_and_no_unknown_command(text):
    with pytest.raises(ReadError):
        parse(text)
    node = parse_tolerantly(text)
    assert isinstance(node, Unread) and not node.command and not node.unpaired


@pytest.mark.parametrize("text", [r"\heartsuit", r"\wp", r"\varkappa", r"\imath"])
def test_an_ordinary_symbol_is_a_name_of_its_own(text):
    assert isinstance(parse(text), Name) and parse(text).text == text


def test_slices_and_placeholders_are_told_apart():
    texts = ["x_{<t}", r"x_{\le t}", "x_{1:t}", "x_{-t}", "x_t", r"p(\cdot|x)", r"p(x|\cdot)", r"\|\cdot\|"]
    assert len(set(map(parse, texts))) == len(texts)


def test_an_upright_d_is_marked_and_equals_the_letter():
    assert (parse(r"\mathrm{d}").upright, parse("d").upright) == (True, False)
    assert parse(r"\mathrm{d}") == parse("d")


def test_a_plain_formula_does_not_load_the_table():
    program = r"""
from symsml.formats.tokens import tokenize
from symsml.syntax import chains, parser, standard_symbols
text = r"\left( \frac{\alpha}{2} \right) \le \mathbf{x}^\top \log y \quad \text{for } y \in \mathbb{R}"
parser.parse(text)
chains.cut(tokenize(r"\begin{align}" + text + r"\label{a} \\ \qquad \color{red} \end{align}"))
print(standard_symbols._table.cache_info().currsize)"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "0\n"
