"""Each rule proves its identity, and refuses the false claim next to it."""

import pytest

import symsml
from tests.proving import proves

SIGMOID = [r"\sigma(t) := \frac{1}{1+e^{-t}}"]
SQUARE = [r"A, B \in \mathbb{R}^{n \times n}", r"u, v \in \mathbb{R}^n"]
POWERS = [*SQUARE, r"k \in \mathbb{N}"]
SYMMETRIC = [*SQUARE, r"A = A^\top"]
DATA = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d"]
MEAN = [r"\bar x := \frac1n \sum_{i=1}^n x_i"]
SOFTMAX = [r"z \in \mathbb{R}^K", r"s_i := \frac{e^{z_i}}{\sum_{k=1}^K e^{z_k}}"]
RANDOM = [r"X, Y, Z \text{ random}"]
SAMPLE = [r"Z_1, \dots, Z_n \text{ i.i.d.}", r"E[Z_i] = \mu", r"\operatorname{Var}[Z_i] = \sigma^2"]
GAUSSIAN = [r"x, t, \mu \in \mathbb{R}^d", r"S \in \mathbb{R}^{d \times d}", r"x \sim \mathcal{N}(\mu, S)"]

# The false claim is the true one with `old` changed to `new`.
# fmt: off
EDITED = {
    "log of a product": (r"\log(xy) = \log x + \log y", r"+ \log y", r"\cdot \log y", []),
    "log of a square": (r"\log(x^2) = 2\log|x|", r"2\log|x|", r"\log|x|", []),
    "root of a square": (r"\sqrt{x^2} = |x|", "|x|", "x", []),
    "root of a product": (r"\sqrt{x^2 y^4} = |x| y^2", "|x| y^2", "x y^2", []),
    "radicals": (r"\sqrt{8} = 2\sqrt{2}", r"2\sqrt", r"4\sqrt", []),
    "integer power": (r"(ab)^n = a^n b^n", "a^n b", "|a|^n b", [r"n \in \mathbb{N}"]),
    "power at zero": (r"x^{n+1} = x x^n", "x x^n", "x^2 x^n", [r"n \in \mathbb{N}"]),
    "related exponents": (r"e^{\frac{a}{a+b}} e^{\frac{b}{a+b}} = e", "= e", "= 1", []),
    "conjugate exponents": (r"y y^{1/(p-1)} = y^{p/(p-1)}", "p/(p-1)", "(p-1)/p", ["y > 0", "p > 1"]),
    "sigmoid": (r"\sigma(-x) = 1 - \sigma(x)", "1 -", "1 +", SIGMOID),
    "addition formula": (r"\cos(x+y) = \cos x \cos y - \sin x \sin y", r"- \sin", r"+ \sin", []),
    "exact angles": (r"\sin(7\pi/6) + \arctan 1 = \frac{\pi}{4} - \frac12", r"- \frac12", r"+ \frac12", []),
    "gamma": (r"\Gamma(a+2) = a(a+1)\Gamma(a)", "(a+1)", "(a+2)", ["a > 0"]),
    "trigamma": (r"\frac{d^2}{dx^2} \log \Gamma(x) = \pi^2 / 6", "6", "2", ["x = 1"]),
    "Pascal": (r"\binom{n+1}{k+1} = \binom{n}{k} + \binom{n}{k+1}", "+ ", "- ", [r"n, k \in \mathbb{N}"]),
    "pairs": (r"\sum_{1 \le i < j \le n} (x_i - x_j)^2 = n \sum_{i=1}^n (x_i - \bar x)^2", "= n", "= 2n", MEAN),
    "triangle": (r"\sum_{i=1}^n \sum_{j=1}^i x_j = \sum_{j=1}^n (n-j+1) x_j", "-j+1", "-j", []),
    "off the diagonal": (r"\sum_{i=1}^n \sum_{j \ne i} x_j = (n-1) \sum_{j=1}^n x_j", "(n-1)", "n", []),
    "reflection": (r"\sum_{i=1}^n x_i = \sum_{i=1}^n x_{n+1-i}", "n+1-i", "n-i", []),
    "telescoping": (r"\sum_{t=1}^T (a_{t+1} - a_t) = a_{T+1} - a_1", "a_{T+1}", "a_T", []),
    "powers": (r"\sum_{k=1}^n k^3 = \frac{n^2 (n+1)^2}{4}", "n+1", "n-1", []),
    "induction": (r"\sum_{i=1}^{2n} x_i = \sum_{i=1}^n (x_{2i-1} + x_{2i})", "2i-1", "2i+1", []),
    "induction's base": (r"\sum_{k=1}^n \frac{1}{k(k+1)} = \frac{n}{n+1}", r"\frac{n}", r"\frac{-1}", []),
    "geometric sum of matrices": (r"(I - A) \sum_{k=0}^m A^k = I - A^{m+1}", "m+1", "m", SQUARE),
    "recurrence": (r"x_n = a^n x_0 + b \frac{1 - a^n}{1 - a}", "a^n", "a^{n+1}",
                   ["x_{t+1} = a x_t + b", r"n \in \mathbb{N}"]),
    "steps of a recurrence": ("x_3 = 8 x_0", "8", "4", ["x_{t+1} = 2 x_t"]),
    "product": (r"\prod_{i=1}^n (c x_i) = c^n \prod_{i=1}^n x_i", "c^n", "|c|^n", []),
    "product rule": (r"\frac{\partial}{\partial x_j} \prod_{i=1}^n x_i = \prod_{i \ne j} x_i", r"\ne", r"\le",
                     []),
    "fractions in a sum": (r"\sum_{i=1}^n \frac{a_i}{a_i + c} = n - \sum_{i=1}^n \frac{c}{a_i + c}", "n -", "1 -", []),
    "softmax": (r"\frac{\partial s_i}{\partial z_j} = s_i (\delta_{ij} - s_j)", "- s_j", "- s_i", SOFTMAX),
    "chain rule": (r"\frac{d}{dx} f(g(x)) = f'(g(x)) g'(x)", "f'(g(x))", "f'(x)", []),
    "free entries": (r"\nabla_A \operatorname{tr}(BA) = B^\top", r"B^\top", "B", SYMMETRIC),
    "log det": (r"\nabla_A \log \det A = A^{-\top}", r"-\top", "-1", SQUARE),
    "push-through": (r"(I + AB)^{-1} A = A (I + BA)^{-1}", "BA", "AB", SQUARE),
    "rank one": (r"\det(A + uv^\top) = \det(A) (1 + v^\top A^{-1} u)", "A^{-1}", r"A^{-\top}", SQUARE),
    "Sherman-Morrison": (r"(I + uv^\top)^{-1} = I - \frac{uv^\top}{1 + v^\top u}", "1 +", "1 -", SQUARE),
    "Sylvester": (r"\det(cI + X^\top X) = c^{d-n} \det(cI + XX^\top)", "d-n", "n-d", [*DATA, "c > 0"]),
    "similarity": (r"\det(B^{-1} A B - cI) = \det(A - cI)", "B^{-1}", r"B^\top", SQUARE),
    "necklaces": (r"\operatorname{tr}((A+B)^6) = \operatorname{tr}((A+B)^5 A) + \operatorname{tr}((A+B)^5 B)",
                  "^5 B", "^5 A", SQUARE),
    "explicit determinant": (r"\det \begin{pmatrix} a & b \\ c & d \end{pmatrix} = ad - bc", "- bc", "+ bc", []),
    "multiplying through": (r"H \operatorname{vec}(A) = \operatorname{vec}(B) \iff \operatorname{vec}(A) = H^{-1} "
                            r"\operatorname{vec}(B)", "H^{-1}", r"H^{-\top}",
                            [*SQUARE, r"H := A \otimes B + I_n \otimes I_n"]),
    "blocks with no pivot": (r"\begin{pmatrix} 0 & A \\ B & 0 \end{pmatrix}^{-1} = "
                             r"\begin{pmatrix} 0 & B^{-1} \\ A^{-1} & 0 \end{pmatrix}", "B^{-1}", "A^{-1}", SQUARE),
    "hat matrix": (r"\operatorname{tr}(X (X^\top X)^{-1} X^\top) = d", "= d", "= n", DATA),
    "entry of an inverse": (r"\sum_{k=1}^K \operatorname{tr}(S_k^{-1} S_k) = Kd", "S_k^{-1}", r"S_k^{-\top}",
                            [r"S_k \in \mathbb{R}^{d \times d}"]),
    "Kronecker": (r"\operatorname{vec}(uv^\top) = v \otimes u", r"v \otimes u", r"u \otimes v", SQUARE),
    "Kronecker inverse": (r"(A \otimes B)^{-1} = A^{-1} \otimes B^{-1}", r"A^{-1} \otimes B", r"B^{-1} \otimes A",
                          SQUARE),
    "lower pivot": (r"\begin{pmatrix} u^\top & 0 \end{pmatrix} \begin{pmatrix} A & v \\ u^\top & 1 \end{pmatrix}^{-1}"
                    r"\begin{pmatrix} v \\ 0 \end{pmatrix} = u^\top (A - v u^\top)^{-1} v", r"v u^\top", r"u v^\top",
                    SQUARE),
    "lower pivot's corner": (r"\begin{pmatrix} u^\top & 0 \end{pmatrix} \begin{pmatrix} A & v \\ u^\top & 1 "
                             r"\end{pmatrix}^{-1} \begin{pmatrix} 0 u \\ 1 \end{pmatrix} = "
                             r"-u^\top (A - v u^\top)^{-1} v", "-u", "u", SQUARE),
    "a power commutes": (r"A^k (A + I) B = (A + I) A^k B", "A^k B", "B A^k", POWERS),
    "but not with the transpose": (r"A^k A = A A^k", "A^k", r"(A^\top)^k", POWERS),
    "trace of a power": (r"\nabla_A \operatorname{tr}(A^k) = k (A^{k-1})^\top", r")^\top", ")", [*POWERS, "k > 0"]),
    "det of a power": (r"\nabla_A \det(A^k) = k \det(A^k) A^{-\top}", r"-\top", "-1", POWERS),
    "mean of a sigmoid": (r"\frac{d}{dw} E[\sigma(wX)] = E[X e^{-wX} \sigma(wX)^2]", "-wX", "wX",
                          [*SIGMOID, *RANDOM]),
    "Schur": (r"\det \begin{pmatrix} A & u \\ v^\top & c \end{pmatrix} = \det(A) (c - v^\top A^{-1} u)",
              "c -", "c +", SQUARE),
    "total variance": (r"\operatorname{Var}(Y) = E[\operatorname{Var}(Y \mid X)] + \operatorname{Var}(E[Y \mid X])",
                       r"E[Y \mid X]", r"E[Y \mid Z]", RANDOM),
    "known factor": (r"E[X E[Y \mid X]] = E[XY]", r"\mid X", r"\mid Z", RANDOM),
    "sample mean": (r"E[(\sum_{i=1}^n Z_i)^2] = n \sigma^2 + n^2 \mu^2", "n^2", "n", SAMPLE),
    "same member": (r"E[Z_i Z_j] = \mu^2 + \delta_{ij} \sigma^2", r" + \delta_{ij} \sigma^2", "", SAMPLE),
    "tilted Gaussian": (r"E[x e^{t^\top x}] = (\mu + St) e^{t^\top \mu + t^\top S t / 2}",
                        r"(\mu + St)", r"\mu", GAUSSIAN),
    "gamma law": (r"E[1/X] = \frac{b}{a-1}", "a-1", "a", [r"X \sim \mathrm{Gamma}(a, b)", "a > 1"]),
    "beta law": (r"E[X^2] = \frac{a(a+1)}{(a+b)(a+b+1)}", "+b+1", "+b", [r"X \sim \mathrm{Beta}(a, b)"]),
    "binomial law": (r"\operatorname{Var}[X] = np(1-p)", "np", "n^2p", [r"X \sim \mathrm{Binomial}(n, p)"]),
    "Laplace law": (r"\operatorname{Var}[X] = 2b^2", "2b", "b", [r"X \sim \mathrm{Laplace}(m, b)"]),
    "events": (r"P(A^c \cap B^c) = 1 - P(A \cup B)", r"\cup", r"\cap", [r"A, B \text{ events}"]),
    "rounding": (r"x + \frac{59}{16} - \frac{\ln 2}{4} \approx x + 3.514", "3.514", "3.515", []),
    "solving": (r"2x + 3 = 7 \iff x = 2", "2x", "x^2", []),
}
# The claim is false without the last given.
WEAKENED = {
    "power of a power": (r"(x^a)^b = x^{ab}", ["x > 0"]),
    "split range": (r"\sum_{i=1}^n x_i = \sum_{i=1}^m x_i + \sum_{i=m+1}^n x_i", [r"m \le n"]),
    "empty range": (r"\sum_{i=3}^n 1 = n - 2", [r"n \ge 2"]),
    "binary entries": (r"\sum_{i=1}^n e^{y_i} = n + (e - 1) \sum_{i=1}^n y_i", [r"y_i \in \{0, 1\}"]),
    "rows that sum to 1": (r"\sum_{k=1}^K \sum_{i=1}^n r_{ik} x_i = \sum_{i=1}^n x_i", [r"\sum_{k=1}^K r_{ik} = 1"]),
    "a divisor that can vanish": ("A = B", [*SQUARE, "cA = cB", r"c \ne 0"]),
    "eigenvectors": (r"u^\top v = 0", [*SYMMETRIC, "Au = au", "Av = bv", r"a \ne b"]),
    "square factors": (r"QQ^\top = I", [r"Q \in \mathbb{R}^{n \times k}", r"Q^\top Q = I", "k = n"]),
    "orthogonal determinant": (r"(\det A)^2 = 1", [*SQUARE, r"A^\top A = I"]),
    "triangular determinant": (r"\det A = \prod_{i=1}^n A_{ii}", [*SQUARE, r"A \text{ upper triangular}"]),
    "detailed balance": (r"\sum_{i=1}^n u_i A_{ij} = u_j",
                         [*SQUARE, "u_i A_{ij} = u_j A_{ji}", r"A \mathbf{1} = \mathbf{1}"]),
    "a stated conditional mean": ("E[XY] = 0", [*RANDOM, r"E[Y \mid Z] = 0", r"E[Y \mid X] = 0"]),
    "skew": (r"u^\top A u = 0", [*SQUARE, r"A^\top = -A"]),
    "diagonal": ("AB = BA", [*SQUARE, r"A \text{ diagonal}", r"B \text{ diagonal}"]),
    "distinct indices": (r"\frac{\partial s_i}{\partial z_j} = -s_i s_j", [*SOFTMAX, r"i \ne j"]),
    "mutual independence": ("E[XYZ] = E[X] E[Y] E[Z]",
                            [*RANDOM, r"X \perp Y", r"Y \perp Z", r"X \perp Z", r"X, Y, Z \text{ independent}"]),
    "randomness inside a function": (r"E[X \log(1 + Y^2)] = E[X] E[\log(1 + Y^2)]", [*RANDOM, r"X \perp Y"]),
    "independent of the condition": (r"E[Y \mid X] = E[Y]", [*RANDOM, r"X \perp Y"]),
    "product of a sample": (r"E[\prod_{i=1}^n Z_i] = \prod_{i=1}^n E[Z_i]",
                            [r"Z_1, \dots, Z_n \text{ random}", r"Z_1, \dots, Z_n \text{ independent}"]),
    "identical laws": (r"\sum_{i=1}^n E[Z_i] = n E[Z_1]",
                       [r"Z_1, \dots, Z_n \text{ independent}", r"Z_1, \dots, Z_n \text{ i.i.d.}"]),
    "a projection": (r"\|Au\|^2 = u^\top A u", [*SYMMETRIC, "A^2 = A"]),
    "separate laws": ("E[XY] = 0", [r"X \sim \mathcal{N}(0, 1)", r"Y \sim \mathcal{N}(0, 1)", r"X \perp Y"]),
}
# fmt: on


@pytest.mark.parametrize("rule", EDITED)
def test_identity_and_its_false_neighbour(rule):
    claim, old, new, given = EDITED[rule]
    assert symsml.check(claim, given).verdict == "proved"
    before, found, after = claim.rpartition(old)
    assert found
    assert not proves(before + new + after, given, steps=40_000)
    assert symsml.check(before + new + after, given).verdict == "refuted"


@pytest.mark.parametrize("rule", WEAKENED)
def test_identity_needs_its_hypothesis(rule):
    claim, given = WEAKENED[rule]
    assert symsml.check(claim, given).verdict == "proved"
    assert not proves(claim, given[:-1], steps=40_000)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sum_{k=1}^K p_k = 5", [r"\sum_{k=1}^K p_k = 1", r"p_k = \frac12"]),
        (r"\sum_{k=1}^K p_k v_k = \sum_{k=1}^K v_k", [r"\sum_{k=1}^K p_k = 1"]),
        (r"\operatorname{tr}(A^2 B^2 A B) = \operatorname{tr}(A^2 B A B^2)", SQUARE),
        (r"\sum_{i=1}^n \sum_{j=1}^m \delta_{ij} = n", []),
        (r"x \begin{cases} 1/x & x \ne 0 \\ 0 & \text{otherwise} \end{cases} = 1", []),
        (r"\operatorname{sign}(x)^2 = 1", []),
        (r"E[X^2] = E[X]^2", [r"X \text{ random}", r"X \in \{0, 1\}"]),
        (
            r"E[\sum_{i=1}^n \mathbb{1}[N = i] E[Z_i]] = E[\sum_{i=1}^n \mathbb{1}[N = i] Z_i]",
            [r"Z_1, \dots, Z_n \text{ random}", r"N \sim \mathrm{Poisson}(1)"],
        ),
        (r"\frac{d}{dc} P(X \le c) = 0", [r"X \text{ random}"]),
        (r"\frac{d^2}{dc^2} E[|X - c|] = 0", [r"X \text{ random}"]),
        (r"\frac{d}{dc} E[\frac{|X - c|}{X - c}] = 0", [r"X \text{ random}"]),
        (r"\frac{d^2}{dc^2} E[\sqrt{(X - c)^2}] = 0", [r"X \text{ random}"]),
        (r"\frac{d}{dx} \int_0^x \mathbb{1}[t = 1] dt = \mathbb{1}[x = 1]", []),
        (r"\det A = \prod_{i=1}^n A_{ii}", [*SQUARE, r"A_{ij} = 0 \text{ for } i + 1 < j"]),
        (r"\det A = \prod_{i=1}^n A_{ii}", [*SQUARE, r"A_{1j} = 0 \text{ for } 1 < j"]),
        (r"E[Z_1 Z_{n+1}] = \mu E[Z_{n+1}]", SAMPLE),
    ],
)
def test_known_pitfall_is_refused(claim, given):
    assert not proves(claim, given, steps=40_000)
