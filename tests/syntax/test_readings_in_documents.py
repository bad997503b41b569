"""Spellings whose misreading showed in a verdict."""

import pytest

import symsml
from symsml.errors import ReadError
from symsml.syntax.parser import parse


def step(latex):
    [only] = symsml.proofread_text(f"$${latex}$$", format="markdown").steps
    return only


@pytest.mark.parametrize(
    "part", [r"\#\{i : x_i < t\}", r"\#(x < c)", r"x^{\#}(t)", r"f_\# \mu", r"n_{\text{\#a}}", r"\mathrm{\#h}(x)"]
)
def test_a_number_sign_is_no_place_of_an_index(part):
    assert step(f"{part} + 1 + y = y + {part} + 1").status == "proved"
    false = step(f"{part} + 1 = 2 {part} + y")
    assert (false.status == "proved", false.code == "internal-error") == (False, False)


@pytest.mark.parametrize(
    "claim",
    [
        r"\Re(ab) = a \Re b",
        r"\Im{z} w = \Im{w} z",
        r"\mathop{\rm foo} x \cdot y = x \mathop{\mathrm{foo}} y",
        r"\deg(pq) = p \deg q",
        r"\operatorname{foo} x y = x \operatorname{foo} y",
        r"\operatorname{foo}_k x \cdot y = x \operatorname{foo}_k y",
        r"\Re\langle a, b \rangle c = \langle a, b \rangle \Re c",
    ],
)
def test_a_named_function_is_no_factor(claim):
    assert step(claim).status != "proved"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\Re z \Im w", r"\Re(z) \Im(w)"),
        (r"\Re{z + w}", r"\Re(z + w)"),
        (r"\operatorname{foo} \Re f(z)", r"\operatorname{foo}(\Re(f(z)))"),
        (r"\operatorname{I} x", r"\mathrm{I} x"),
        (r"(\log{q(x) - \log{p(x)} + c})", r"(\log q(x) - \log{p(x)} + c)"),
        (
            r"\begin{bmatrix} <x, y> & 1 \\ 0 & <x, z> \end{bmatrix}",
            r"\begin{bmatrix} \langle x, y \rangle & 1 \\ 0 & \langle x, z \rangle \end{bmatrix}",
        ),
        (r"{Q_r}(s) + {Q_r}^\pi(s)", r"Q_r(s) + Q_r^\pi(s)"),
        (r"1 \slash 2 \enskip", "1 / 2"),
    ],
)
def test_same_tree(written, meant):
    assert parse(written) == parse(meant)


@pytest.mark.parametrize(
    "claim",
    [
        r"\log{1 + \log{x}} = \log(1 + \log x)",
        r"\log{a + b \log{x}} = \log(a + b \log x)",
        r"16^{{}^{1}{/}_{2}} = 4",
        r"x + x = 2x (\#eq:" + "long-" * 20 + "label)",
    ],
)
def test_proved(claim):
    assert step(claim).status == "proved"


@pytest.mark.parametrize("entry", ["< x >", "<x, y> z", "< x, y"])
def test_other_angles_in_a_matrix_stay_unread(entry):
    with pytest.raises(ReadError):
        parse(rf"\begin{{bmatrix}} {entry} \\ 1 \end{{bmatrix}}")
