"""Notation that some fields read otherwise, and spellings that real documents use."""

import pytest

import symsml
from symsml.syntax.parser import parse

RANDOM = [r"X \text{ random}"]
ENTROPY = [r"H(p) := -p \log p - (1-p) \log(1-p)"]
COIN = [r"p(x) = \theta^x (1-\theta)^{1-x}", r"0 < \theta < 1"]
WAITING = [r"p(x) = \lambda e^{-\lambda x}", r"\lambda > 0"]
SQUARE = [r"A \in \mathbb{R}^{n \times n}"]
BOLD = [r"\mathbf{x}, \mathbf{y} \in \mathbb{R}^n"]


@pytest.mark.parametrize(
    ("claim", "given", "advice"),
    [
        (r"\log 8 = 3", [], r"\log_2"),
        (r"\log 100 = 2", [], r"\log_{10}"),
        (r"\log n = 3", ["n = 8"], r"\log_2"),
        (r"\log(2x) = 1 + \log x", [], r"\log_2"),
        (r"2^{\log x} = x", [], r"\log_2"),
        (r"\frac{d}{dx} \log x = \frac{1}{x \ln 2}", [], r"\log_2"),
        ("H(1/2) = 1", ENTROPY, r"\log_2"),
        (r"H(\text{Bernoulli}(1/2)) = 1", [], r"\log_2"),
        ("[2.7] = 2", [], r"\lfloor"),
        ("[2.7] = 3", [], r"\lfloor"),
        ("[x] = x", [], r"\lfloor"),
        ("[7/2] = 3", [], r"\lfloor"),
        ("1k = 1000", [], "in full"),
        (r"4M = 4 \times 10^6", [], "in full"),
        ("2K = 2048", [], "in full"),
        (r"\sum_{r=1}^n r(s) = s n(n+1)/2", [], r"\cdot"),
        (r"\int_0^1 x(t) dx = t/2", [], r"\cdot"),
        ("f(x + y) = f x + f y", [], r"\cdot"),
        (r"\sum_{j=1}^n \mathbf{1}_{ij} = n", [], r"\delta_{ij}"),
        (r"\mathbb{1}_{kl}^2 = \mathbb{1}_{kl}", [], r"\delta_{ij}"),
        (r"\sum_x p(x) = 1", COIN, "declare"),
        (r"\sum_x x p(x) \ge \sum_x p(x)", COIN, "declare"),
        (r"p(x) \le 1", COIN, "range"),
        (r"p(x) \le \lambda", WAITING, "range"),
        (r"\epsilon_{ij} = -\epsilon_{ji}", [], "declare"),
        (r"e^{\imath \pi} = -1", [], "declare"),
        (r"|e^{\mathrm{i} x}| = e^{\mathrm{i} x}", [], "complex"),
        (r"x \delta y = y \delta x", [], r"declare \delta"),
        (r"(x + \Delta x)^2 = y + \Delta y", ["y = x^2"], "declare"),
        (r"(x_2 - x_1) \Delta x = \Delta x^2", [], "declare"),
        (r"\int_0^1 x y = y/2", [], "differential"),
        (r"\int_0^2 x + 1 = 4", [], "differential"),
        (r"\int_0^1 y = y", [], "differential"),
        (r"\int_0^1 y = 1/3", ["y = x^2"], "differential"),
        (r"\int_0^1 x(a) = a/2", [], r"\cdot"),
        (r"\int_0^1 p^x (1-p)^{1-x} = 1/2", [], "differential"),
    ],
)
def test_a_claim_with_a_second_meaning_is_unknown_and_says_what_to_write(claim, given, advice):
    result = symsml.check(claim, given)
    assert result.verdict == "unknown"
    assert advice in result.reason


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        (r"\log 8 = 3 \log 2", r"\log 8 = 4", []),
        (r"\log_2 8 = 3", r"\ln 8 = 3", []),
        (r"\log(e^2) = 2", r"\log(e^x) = 2x", []),
        (r"\frac{d}{dx} \log 2x = 1/x", r"\frac{d}{dx} \log 2x = 2/x", []),
        (r"H(1/2) = \log 2", "H(1/2) = 2", ENTROPY),
        ("[x + 1] = [x] + 1", "[2.7] = 4", []),
        ("[a + b] - [a - b] = 2b", r"\frac{d}{dx}[x] = 0", []),
        ("100k + 200k = 300k", "2k = 3000", []),
        ("1000k = k \\cdot 10^3", "k = 1000", []),
        (r"\sum_{r=1}^n r(r+1) = n(n+1)(n+2)/3", r"\sum_{r=1}^n r(r+1) = n^3", []),
        ("f(1 - f) = f - f^2", "f(1 - f) = f + f^2", []),
        (r"\sum_{j=1}^n \mathbb{1}_{ij} A_{jj} = A_{ii}", r"\mathbb{1}_{ij} = 2", SQUARE),
        (r"(A \mathbb{1}_n)_i = \sum_j A_{ij}", r"A \mathbb{1}_n = 0", SQUARE),
        (r"\sum_x 2 p(x) = 2 \sum_x p(x)", r"\sum_{x=0}^1 p(x) = 2", COIN),
        (r"\int_0^\infty p(x) dx = 1", r"\int_0^\infty p(x) dx = 2", WAITING),
        (r"p(x) \ge -1", r"p(x) \ge 0", ["p(x) = x^2 - 1"]),
        (r"(x + \Delta x)^2 = x^2 + 2x \Delta x + \Delta x^2", r"(x + \Delta x)^2 = x^2 + \Delta x^2", []),
        (r"(x + \delta x)^2 = x^2 + 2x \delta x + \delta x^2", r"(x + \delta x)^2 = x^2 + \delta x^2", []),
        (r"x \delta y = y \delta x", r"x \delta y = \delta x", [r"\delta > 0"]),
        (
            r"\mathbf{y}^\top (\mathbf{x} + \delta\mathbf{x}) = (\mathbf{x}^\top + \delta\mathbf{x}^\top) \mathbf{y}",
            r"\mathbf{y}^\top (\mathbf{x} + \delta\mathbf{x}) = \delta\mathbf{x}^\top \mathbf{y}",
            BOLD,
        ),
        (r"\mathbb{C}ov[aX, X] = a \mathbb{V}ar(X)", r"\mathbb{V}ar[aX] = a \mathbb{C}ov(X, X)", RANDOM),
        (r"\mathbf{x^Ty} = \mathbf{y}^\top \mathbf{x}", r"\mathbf{xy^T} = \mathbf{yx^T}", BOLD),
        (r"\int_0^1 a x^2 = a/3", r"\int_0^1 a x^2 = a/2", []),
        (r"\int x^2 = x^3/3 + C", r"\int x^2 = x^3 + C", []),
        (r"\int_0^1 f(x) = 1", r"\int_0^1 f(x) = 2", ["f(x) := 2x"]),
    ],
)
def test_the_claims_beside_it_are_still_decided(true, false, given):
    assert (symsml.check(true, given).verdict, symsml.check(false, given).verdict) == ("proved", "refuted")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\mathbb{V}ar[X]", r"\operatorname{Var}[X]"),
        (r"\mathbb{V}\mathrm{ar}[X]", r"\operatorname{Var}[X]"),
        (r"\mathbf{Var}[X]", r"\operatorname{Var}[X]"),
        (r"\mathbb{Cov}(X, Y)", r"\operatorname{Cov}(X, Y)"),
        (r"\mathbb{C}[X, Y]", r"\operatorname{Cov}[X, Y]"),
        (r"\mathbf{Tr}(A)", r"\operatorname{tr}(A)"),
        (r"\mathbf{Tr}", r"\mathbf{T} \mathbf{r}"),
        (r"\mathbb{V} a X", r"\operatorname{Var} aX"),
        (r"\mathbf{x_iw}", r"\mathbf{x}_i \mathbf{w}"),
        (r"\mathbf{x}_\mathbf{i} + \mathbf{x_0}", r"\mathbf{x}_i + \mathbf{x}_0"),
        (r"\boldsymbol{\mu_k^{(t+1)}}", r"\boldsymbol{\mu}_k^{(t+1)}"),
        (r"\mathbf{(X^T X)^{-1}}", r"(\mathbf{X}^T \mathbf{X})^{-1}"),
        (r"\mathbf{A}^\mathbf{-1} \mathbf{A}^{\mathbf{T}}", r"\mathbf{A}^{-1} \mathbf{A}^T"),
        (r"\mathbf{\frac{1}{2} (1 - x)}", r"\frac12 (\mathbf{1} - \mathbf{x})"),
        (r"\mathbf{\nabla_w w^T x}", r"\nabla_{\mathbf{w}} \mathbf{w}^T \mathbf{x}"),
    ],
)
def test_two_spellings_give_one_tree(written, meant):
    assert parse(written) == parse(meant)


@pytest.mark.parametrize("text", [r"e^{\mathbf{T}}", r"\mu_{\mathbf{x}}", r"a^{\mathbf{1}^T x}"])
def test_a_script_that_is_an_array_stays_bold(text):
    assert any(name.startswith(r"\mathbf") for name in parse(text).names)
