import pickle

import pytest
import sympy as sp
from sympy import stats
from sympy.matrices.expressions.dotproduct import DotProduct
from sympy.stats.rv import RandomMatrixSymbol, RandomSymbol

import symsml
from symsml import Gradient, IndexedMatrix, MatrixSum, RandomIndexed, Relation
from symsml.symbolic import Optimum, Vec

x, y, a, b, n, d, i, j, T = sp.symbols("x y a b n d i j T")
p, k = sp.Symbol("p", positive=True), sp.Symbol("k", integer=True)
A, B, X = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), sp.MatrixSymbol("X", n, d)
u, v = sp.MatrixSymbol("u", n, 1), sp.MatrixSymbol("v", n, 1)
z, f = sp.IndexedBase("z"), sp.Function("f")
U, V = RandomSymbol(sp.Symbol("U")), RandomSymbol(sp.Symbol("V"))
r = RandomMatrixSymbol("r", n, 1)
place = sp.Idx("m", (1, n))
E, Var, Cov = stats.Expectation, stats.Variance, stats.Covariance


def equal(left, right):
    return sp.Eq(left, right, evaluate=False)


# A left side, a right side that it equals, and one that it does not.
IDENTITIES = [
    ((x + y) ** 2, x**2 + 2 * x * y + y**2, x**2 + y**2),
    (-(x**2) / 3, sp.Mul(-1, sp.Mul(x, x / 3, evaluate=False), evaluate=False), x**2 / 3),
    (sp.Add(x, sp.Mul(-1, a + b, evaluate=False), evaluate=False), x - a - b, x - a + b),
    (sp.sqrt(sp.expand((p + 1) ** 2)), p + 1, p - 1),
    (sp.sqrt(x**2), sp.Abs(x), x),
    (p ** (T + 1), p * p**T, p * p),
    ((-1) ** (2 * k + 1), -1, 1),
    (sp.exp(x + 1), sp.E * sp.exp(x), sp.Symbol("e") * sp.exp(x)),
    (0.1 * x + x / 5, 3 * x / 10 + sp.UnevaluatedExpr(0), 0.30001 * x),
    (sp.Max(x, y) + sp.Min(x, y), x + y, 2 * x),
    (sp.Piecewise((x, x > 0), (-x, True)), sp.Abs(x), x),
    (sp.Sum(i, (i, 1, n)), n * (n + 1) / 2, n * (n - 1) / 2),
    (sp.Sum(z[i] * z[j], (i, 1, n), (j, 1, n)), sp.Sum(z[i], (i, 1, n)) ** 2, sp.Sum(z[i] ** 2, (i, 1, n))),
    (sp.Sum(x**i, (i, 1, 2)), x + x**2, 2 * x),
    (sp.Product(sp.exp(z[i]), (i, 1, n)), sp.exp(sp.Sum(z[j], (j, 1, n))), sp.exp(n * z[1])),
    (sp.Derivative(x**3 * y, x, 2, y), 6 * x, 3 * x),
    (sp.Derivative(f(x) ** 2, x), 2 * f(x) * f(x).diff(x), 2 * f(x)),
    (sp.Derivative(f(2 * x), x), f(2 * x).diff(x), f(2 * x).diff(x) / 2),
    (sp.Integral(2 * f(x), (x, 0, 1)) + sp.Integral(1, (x, 0, 1)), 2 * sp.Integral(f(y), (y, 0, 1)) + 1, None),
    (u.applyfunc(lambda t: (1 + 2 * t) ** 2), sp.OneMatrix(n, 1) + 4 * u + 4 * sp.HadamardProduct(u, u), u),
    (sp.Transpose(A * B), B.T * A.T, A.T * B.T),
    (sp.Trace(A * B), sp.Trace(B * A), sp.Trace(A) * sp.Trace(B)),
    (sp.Trace(A), sp.Sum(A[i, i], (i, 0, n - 1)), A[0, 0]),
    (u.T * v, sp.Trace(v * u.T), sp.Trace(u * u.T)),
    (sp.Inverse(A * B), B.I * A.I, A.I * B.I),
    (sp.Determinant(2 * A), 2**n * sp.Determinant(A), 2 * sp.Determinant(A)),
    ((A + sp.Identity(n)) * u, A * u + u, A * u),
    (sp.HadamardProduct(u, v), sp.DiagMatrix(u) * v, u),
    ((u + v).applyfunc(sp.exp), sp.HadamardProduct(u.applyfunc(sp.exp), v.applyfunc(sp.exp)), u.applyfunc(sp.exp)),
    (sp.Derivative(sp.log(sp.Determinant(A)), A), A.I.T, sp.ZeroMatrix(n, n)),
    (Gradient(A * u, u), A, A.T),
    (sp.Determinant(sp.ImmutableMatrix([[a, b], [x, y]])), a * y - b * x, a * y + b * x),
    (MatrixSum(A * IndexedMatrix(u, i), (i, 1, d)), A * MatrixSum(IndexedMatrix(u, j), (j, 1, d)), sp.ZeroMatrix(n, 1)),
    (Var(U + V), Var(U) + Var(V) + 2 * Cov(U, V), Var(U) + Var(V)),
    (Var(A * r), A * Var(r) * A.T, A.T * Var(r) * A),
    (stats.Probability(U > 0) + stats.Probability(U <= 0), 1, 0),
    (E(stats.Normal("N", a, p) ** 2), a**2 + p**2, a**2 + p),
    (E(stats.Gamma("G", 3, p)), 3 * p, 3 / p),
    (E(stats.Exponential("W", p)), 1 / p, p),
    (Var(stats.Bernoulli("C", sp.Rational(1, 4))), sp.Rational(3, 16), sp.Rational(1, 4)),
    (E(sp.Sum(RandomIndexed(U, i), (i, 1, n))), sp.Sum(E(RandomIndexed(U, i)), (i, 1, n)), n * E(RandomIndexed(U, 1))),
    (Var(stats.Normal("N", 0, 1) + stats.Normal("M", 0, 2)), 5, 9),
    (stats.Moment(stats.Normal("N", 1, 1), 4, 1), 3, 10),
    (sp.Sum(z[place] + 1, place), sp.Sum(z[j], (j, 1, n)) + n, sp.Sum(z[j], (j, 1, n)) + 1),
    ((u.T * v)[0, 0], DotProduct(v, u), DotProduct(u, u)),
    (A.adjoint(), A.T, A),
    (sp.conjugate(x) + sp.re(x), 2 * x, 0),
    (sp.Heaviside(x, 0), sp.Piecewise((1, x > 0), (0, True)), sp.Heaviside(x, 1)),
    (sp.erfc(x), 1 - sp.erf(x), 1 + sp.erf(x)),
    (sp.sech(p) * sp.coth(p), 1 / sp.sinh(p), 1 / sp.cosh(p)),
    (sp.loggamma(p + 1), sp.loggamma(p) + sp.log(p), sp.loggamma(p)),
    (sp.beta(p, 1), 1 / p, p),
    (sp.Mod(-7, 3, evaluate=False), 2, -1),
    (Vec(A * B), sp.KroneckerProduct(sp.Identity(n), A) * Vec(B), sp.KroneckerProduct(A, sp.Identity(n)) * Vec(B)),
    (Optimum("argmin", (x - a) ** 2, x), a, 0),
    (Optimum("min", x**2, x, x >= 1), 1, 0),
    (Optimum("argmin", (u - v).T * (u - v), u), v, 2 * v),
]


@pytest.mark.parametrize(("left", "right", "wrong"), IDENTITIES, ids=lambda value: str(value)[:40])
def test_true_claims_are_proved_and_false_ones_refuted(left, right, wrong):
    assert symsml.check(equal(left, right)).verdict == "proved"
    assert wrong is None or symsml.check(equal(left, wrong)).verdict == "refuted"


NAMES = ["lambda", "lamda", "λ", "x1", "x_1", "x", "e", "I", "E", "P", "pi", "d", "T", "foo_bar", "foobar", "exp"]
NAMES += ["Gamma", "delta", r"\hat{y}", "a b", "1", "", "x+y", "é", "const", "independent", r"\input{x}", "x_{max}"]


@pytest.mark.parametrize("name", NAMES)
def test_any_name_is_one_symbol_apart_from_all_others(name):
    own = sp.Symbol(name)
    twins = [sp.Dummy(name), sp.Symbol(name, real=True), *[sp.Symbol(other) for other in NAMES if other != name]]
    others = sum(twins) + sp.E + sp.pi
    assert symsml.check(equal(own * (own + others), sp.expand(own * (own + others))))
    assert not any(symsml.check(equal(own, twin)) for twin in [*twins[:8], sp.E, sp.pi])
    assert symsml.derive(sp.Derivative(own**2 + others, own)).result == 2 * own


def test_a_numbered_symbol_is_no_entry_of_the_vector_with_its_letter():
    assert symsml.check(equal(sp.Symbol("u1"), u[0, 0])).verdict == "refuted"
    assert symsml.check(equal(sp.Symbol("z1"), z[1])).verdict == "refuted"


def test_sympy_counts_entries_from_zero():
    assert symsml.check(sp.Ge(i + u[i, 0] ** 2, 1, evaluate=False)).verdict == "refuted"


def test_latex_and_sympy_mix():
    weight = sp.Symbol("lambda")
    assert symsml.check(equal(sp.Abs(weight), weight), given=[r"\lambda > 0"])
    assert symsml.check(r"|\lambda| = \lambda", given=weight > 0)
    assert symsml.check(equal(E(U * V), E(U) * E(V)), given=[r"U \perp V"])
    assert symsml.check(equal(A, A.T), given=[Relation(A, "≻", sp.ZeroMatrix(n, n))])
    assert symsml.check(equal(A, A.T), given=[sp.Q.symmetric(A)])


@pytest.mark.parametrize(("side", "text"), [("+", "0^+"), ("-", "0^-"), ("+-", "0")])
def test_a_limit_keeps_its_side(side, text):
    assert rf"\lim_{{x \to {text}}}" in symsml.check(equal(sp.Limit(sp.sign(x), x, 0, side), 1)).reading


def test_logic():
    assert symsml.check(sp.Equivalent(sp.Eq(2 * x, 4), sp.Eq(x, 2)))
    assert symsml.check(sp.Implies(sp.And(x > 1, y > 1), x * y > 0))
    assert symsml.check(sp.Implies(sp.Or(x > 1, y > 1), x > 0)).verdict == "refuted"


def test_an_ill_shaped_product_that_sympy_accepts_is_refuted():
    assert "ill-shaped" in symsml.check(equal(X * X, X * X)).reason


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (True, "evaluate=False"),
        (sp.Eq(x, x), "evaluate=False"),
        (None, "expected LaTeX or SymPy"),
        (equal(sp.exp(A), A), "not entrywise"),
        (equal(sp.I * x, x), "ImaginaryUnit"),
        (equal(sp.besselj(1, x), x), "besselj"),
        (equal(sp.Integral(x, x), x), "both limits"),
        (equal(sp.Symbol("q", prime=True), 2), "assumptions"),
        (equal(sp.Derivative(A * u, u), A), "Gradient"),
        (equal(E(stats.Cauchy("C", 0, 1)), 0), "not supported"),
        (equal(f(x), f(x, y)), "arguments"),
    ],
)
def test_what_has_no_rule_is_refused(claim, message):
    with pytest.raises(symsml.ReadError, match=message):
        symsml.check(claim)


def test_a_result_pickles():
    result = symsml.check(equal(A * B, B * A))
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_a_given_that_relates_two_laws_ends_their_independence():
    first, second = stats.Normal("N", 0, 1), stats.Normal("M", 0, 1)
    claim = equal(Cov(first, second), 0)
    assert symsml.check(claim)
    assert not symsml.check(claim, [r"\operatorname{Cov}[N, M] = \rho"])
    assert not symsml.check(claim, [equal(Cov(first, second), a)])


def test_intervals_and_sign_predicates():
    assert symsml.check(sp.Contains(x**2, sp.Interval(0, sp.oo), evaluate=False))
    assert symsml.check(sp.Contains(x**2, sp.Interval.open(0, sp.oo), evaluate=False)).verdict == "refuted"
    assert symsml.check(sp.Q.nonnegative(x**2))
    assert symsml.check(sp.Q.positive(x**2)).verdict == "refuted"


def test_the_logarithm_of_sympy_is_natural():
    assert symsml.check(sp.Eq(sp.log(8), 3, evaluate=False)).verdict == "refuted"
