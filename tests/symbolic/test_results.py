"""Results are good SymPy: they print, substitute, `doit`, `lambdify` and come back as input.

The formulas are generated in the fuzzer's language, which gives their values in NumPy and shares no code with symsml.
"""

import pickle
import re
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from scipy import special
from sympy import stats
from sympy.stats.rv import RandomSymbol

import symsml
from symsml import Gradient, IndexedMatrix, MatrixSum, Optimum
from tests.fuzz.expressions import latex, make, symbol, value

SIZES = {"n": 3, "d": 2}
# A name that is a keyword of Python, and one that is no identifier at all.
SHAPES = {"X": "nd", "A": "dd", "w": "d1", r"\lambda": "d1", r"\hat{y}": "n1", "a": "11"}
GIVEN = [r"X \in \mathbb{R}^{n \times d}", r"A \in \mathbb{R}^{d \times d}", r"w, \lambda \in \mathbb{R}^d"]
GIVEN += [r"\hat{y} \in \mathbb{R}^n", r"a \in \mathbb{R}"]
X, A, w, weights, y, a = map(symbol, SHAPES)
ENTRYWISE = st.sampled_from(["tanh", "sin", "neg"])


@cache
def formulas(shape, depth):
    """Of a shape such as `nd`, with a letter or 1 for the rows and for the columns."""
    rows, columns = shape
    leaves = [symbol(name) for name, own in SHAPES.items() if own == shape]
    leaves += [symbol(name).T for name, own in SHAPES.items() if own[::-1] == shape != "11"]
    leaves += [symbol(f"I_{rows}")] if rows == columns != "1" else []
    if not depth:
        return st.sampled_from(leaves)

    def of(part=shape):
        return formulas(part, depth - 1)

    def applied(operation, *parts):
        return st.builds(make, st.just(operation), *parts)

    forms = [applied("mul", of(rows + inner), of(inner + columns)) for inner in "nd"]
    forms += [applied("sub", of(), of()), applied("mul", of("11"), of()), applied("neg", of())]
    forms += [st.builds(lambda body: make("sum", symbol("k") * body, 1, symbol("n"), label="k"), of())]
    if shape == "11":
        forms += [applied("trace", of("nn")), applied("det", of("dd")), applied("norm", of("d1"))]
        forms += [applied("norm1", of("n1")), applied("frobenius", of("nd")), applied("max", of(), of())]
    else:
        forms += [applied("hadamard", of(), of()), applied("transpose", of(shape[::-1]))]
    if columns == "1":
        forms.append(st.builds(make, ENTRYWISE, of()))
    if rows == columns != "1":
        forms.append(applied("diag", of(rows + "1")))
        forms.append(of().map(lambda part: make("inverse", part.T * part + symbol(f"I_{rows}"))))
    return st.one_of(forms)


def gradient(body, name):
    return make("derivative", body, label=name)


FORMULAS = st.one_of(
    *[formulas(shape, 2) for shape in ("11", "d1", "nd", "dd")],
    st.builds(gradient, formulas("11", 3), st.sampled_from(["w", "X", "a"])),
)


def drawn(seed):
    """Values for the fuzzer's names, which are exact in binary; and the same by SymPy's symbols."""
    random = np.random.default_rng(seed)
    scope, by_symbol = SIZES | {f"I_{name}": np.eye(size) for name, size in SIZES.items()}, {}
    for name, shape in SHAPES.items():
        cells = random.integers(-64, 64, [SIZES.get(letter, 1) for letter in shape]) / 64 + 1 / 128
        scope[name] = cells.item() if shape == "11" else cells
        own = "lambda" if name == r"\lambda" else name
        by_symbol[sp.Symbol(own) if shape == "11" else sp.MatrixSymbol(own, *map(sp.sympify, shape))] = scope[name]
    return scope, by_symbol


def assert_close(found, expected):
    assert np.size(found) == np.size(expected)
    assert np.reshape(np.array(found, dtype=float), np.shape(expected)) == pytest.approx(expected, rel=1e-5, abs=1e-6)


def result_of(derivation):
    """Whether a step can be proved is the matter of other tests."""
    assume(derivation)
    return derivation.result


def assert_good(result, formula, seed):
    scope, values = drawn(seed)
    try:
        with np.errstate(all="raise"):
            expected = value(formula, scope)
    except FloatingPointError:
        assume(False)
    assert all(show(result) for show in (str, sp.pretty, sp.latex, sp.srepr))
    assert pickle.loads(pickle.dumps(result)) == result
    for form in (result, result.doit()):
        assert_close(sp.lambdify(list(values), form, "numpy")(*values.values()), expected)
    explicit = {s.subs(SIZES): sp.ImmutableMatrix(v) if s.is_Matrix else v for s, v in values.items()}
    numbers = result.xreplace({sp.Symbol(name): sp.Integer(size) for name, size in SIZES.items()}).subs(explicit).doit()
    # SymPy adds an `Identity` to a matrix of numbers only when it is asked for the entries.
    for kind in (sp.Determinant, sp.Trace):
        numbers = numbers.replace(kind, lambda matrix, kind=kind: kind(matrix.as_explicit()).doit()).doit()
    assert_close(numbers.as_explicit().doit() if numbers.is_Matrix else numbers, expected)
    again = result_of(symsml.derive(result))
    assert_close(sp.lambdify(list(values), again, "numpy")(*values.values()), expected)


@settings(max_examples=30)
@given(FORMULAS, st.integers(0, 99))
@example(gradient(make("norm", w), "w"), 0)
@example(make("inverse", X.T * X + a * symbol("I_d")) * X.T * y, 0)
def test_a_derived_result(formula, seed):
    assert_good(result_of(symsml.derive(latex(formula), GIVEN)), formula, seed)


@settings(max_examples=20)
@given(st.one_of(*[formulas(shape, 2) for shape in ("11", "d1", "nd", "dd")]), st.integers(0, 99))
def test_a_result_as_its_author_wrote_it(formula, seed):
    assert_good(symsml.Derivation([f"{latex(formula)} = {latex(formula)}"], GIVEN).result, formula, seed)


@pytest.mark.parametrize(
    "formula",
    [
        r"-X^\top (\hat{y} \odot (X w))",
        r"w - 2 A (w \odot \lambda)",
        r"-(A \otimes A) (w \otimes \lambda)",
        r"-a X^\top (\hat{y} \odot (X (w \odot w)))",
    ],
)
def test_sympys_latex_keeps_the_brackets_of_an_entrywise_product(formula):
    text = sp.latex(symsml.Derivation([f"{formula} = {formula}"], GIVEN).result)
    assert symsml.check(f"{text} = {formula}", GIVEN)
    assert all(part.count(r"\left(") > part.count(r"\right)") for part in re.split(r"\\circ|\\otimes", text)[:1])


OWN_EXPRESSIONS = """
import inspect
import sympy as sp

i, j = sp.symbols("i j")
A, B, C = (sp.MatrixSymbol(name, 2, 2) for name in "ABC")
entrywise, table = sp.HadamardProduct(B, C), sp.FunctionMatrix(2, 2, sp.Lambda((i, j), i + j))

def outputs():
    products = [-A * B, A * entrywise, -entrywise, A - 2 * entrywise, sp.HadamardProduct(-A, B), -A * (B + C)]
    texts = [show(each) for each in products for show in (sp.latex, sp.pretty, str)]
    functions = [sp.lambdify([A], each, "numpy") for each in (table, A + sp.Identity(2))]
    functions.append(sp.lambdify([A], sp.Trace(A), [{"Trace": len}, "numpy"]))
    return texts + list(map(inspect.getsource, functions))

before = outputs()
import symsml.symbolic
assert outputs() == before
"""


def test_what_sympy_prints_rightly_stays_as_it_was():
    subprocess.run([sys.executable, "-c", OWN_EXPRESSIONS], check=True)


VECTORS = [r"z, w \in \mathbb{R}^d", r"x_i \in \mathbb{R}^d", r"A \in \mathbb{R}^{d \times d}"]
RANDOM = [r"U, V \text{ random}", r"r \in \mathbb{R}^d", r"r \text{ random}", r"Z_1, \dots, Z_n \text{ random}"]
SOFTMAX = [*VECTORS, r"p \in \mathbb{R}^d", r"p_i := \frac{e^{z_i}}{\sum_{k=1}^d e^{z_k}}"]
UNUSUAL = [
    (r"\frac{d}{dt} \log \Gamma(t)", ["t > 0"]),
    (r"\frac{d^2}{dt^2} \log \Gamma(t)", ["t > 0"]),
    (r"\max(z, 0)", VECTORS),
    (r"\max(A, 0)", VECTORS),
    (r"A p", SOFTMAX),
    (r"M", [*VECTORS, r"M \in \mathbb{R}^{d \times d}", r"M_{ij} := i z_j"]),
    (r"\sum_{i=1}^n x_i x_i^\top", VECTORS),
    (r"\|z\|_\infty", VECTORS),
    (r"\nabla_w f(Aw)", [*VECTORS, r"f: \mathbb{R}^d \to \mathbb{R}"]),
    (r"\frac{d}{dt} g(t^2)", []),
    (r"\sum_{i=5}^n c_i", []),
    (r"\mathbb{E}[U \mid V]", RANDOM),
    (r"\mathbb{E}[r \mid V]", RANDOM),
    (r"\mathbb{E}[\mathbb{E}[U \mid V]^2]", RANDOM),
    (r"\Pr(U > 0 \mid V > 0)", RANDOM),
    (r"\operatorname{Var}[r]", RANDOM),
    (r"\mathbb{E}\left[\sum_{i=1}^n Z_i^2\right]", RANDOM),
]


@pytest.mark.parametrize(("formula", "facts"), UNUSUAL, ids=[formula for formula, _ in UNUSUAL])
def test_an_unusual_result_prints_and_comes_back(formula, facts):
    derivation = symsml.derive(formula, facts)
    result = derivation.result
    assert all(show(derivation.conclusion) for show in (str, sp.pretty, sp.latex))
    for form in (result, result.doit(), symsml.derive(result, facts).result):
        assert symsml.Derivation([f"{formula} = {formula}", form], facts)


def test_families_and_entries_lambdify():
    z, x, n = sp.MatrixSymbol("z", d, 1), sp.MatrixSymbol("x", d, 1), sp.Symbol("n")
    point, members = np.array([[1.0], [-3.0]]), {1: np.array([[1.0], [2.0]]), 2: np.array([[0.0], [-1.0]])}
    for formula, expected in [
        (r"\max(z, 0)", np.maximum(point, 0)),
        ("p", special.softmax(point)),
        (r"\|z\|_\infty", 3),
        (r"\operatorname{vec}(z x_1^\top)", [1, -3, 2, -6]),
        (r"\sum_{i=1}^n i x_i", [1, 0]),
    ]:
        result = symsml.Derivation([f"{formula} = {formula}"], SOFTMAX).result
        assert_close(sp.lambdify([z, x, n], result)(point, members, 2), np.array(expected))


d, i, m, n, t = sp.symbols("d i m n t")
u, v = sp.MatrixSymbol("u", d, 1), sp.MatrixSymbol("v", d, 1)


@pytest.mark.parametrize("bound", [MatrixSum(i * u, (i, 1, 3)), Optimum("min", (i - t) ** 2, i, i > t)])
def test_a_bound_variable_is_not_replaced(bound):
    assert bound.subs(i, 7) == bound
    assert bound.subs(2 * i, 7) == bound


def test_a_bound_variable_captures_nothing():
    assert MatrixSum(i * t * u, (i, 1, 3)).subs(t, i).doit() == 6 * i * u
    assert MatrixSum(i * u, (i, 1, 3))[i, 0].doit() == 6 * u[i, 0]
    assert symsml.derive(Optimum("argmin", (i - t) ** 2, i).subs(t, i)).result == i
    assert symsml.derive(Optimum("argmin", (u - v).T * (u - v), u).subs(v, 2 * u)).result == 2 * u


def test_limits_and_sizes_are_replaced():
    total = MatrixSum(IndexedMatrix(u, i), (i, 1, n)).subs({n: 2, d: 3})
    assert total.shape == (3, 1)
    assert total.doit() == IndexedMatrix(u.subs(d, 3), 1) + IndexedMatrix(u.subs(d, 3), 2)
    assert Optimum("argmin", u.T * u, u).subs(d, 3).shape == (3, 1)


def test_a_value_for_a_gradients_variable_is_its_point():
    slope = Gradient(sp.Trace(u.T * u) + sp.Trace(u.T * v), u)
    assert symsml.check(sp.Eq(slope.subs(u, 3 * v), 7 * v, evaluate=False))
    assert symsml.check(sp.Eq(slope.subs(v, u), 3 * u, evaluate=False))
    assert slope.subs(u, 3 * v).free_symbols == {v}


def test_doit_leaves_a_mean_that_sympy_would_get_wrong():
    U, V = RandomSymbol(sp.Symbol("U")), RandomSymbol(sp.Symbol("V"))
    for own in (stats.Expectation(U, V), 1 + sp.exp(2 * stats.Expectation(U, V))):
        result = symsml.derive(own).result
        assert result.doit() == result == own
        assert result.subs(stats.Expectation(U, V), 0) == own.subs(stats.Expectation(U, V), 0)
    nested = r"\mathbb{E}[U \mathbb{E}[V]]"
    result = symsml.Derivation([f"{nested} = {nested}"], RANDOM).result
    assert result.doit() == result
    assert result.subs({U: stats.Normal("U", 2, 1), V: stats.Normal("V", 3, 1)}).doit() == 6


@pytest.mark.parametrize(
    ("left", "right", "wrong"),
    [
        (sp.Sum(i, (i, 5, 2)), -7, 0),
        (sp.Product(i, (i, 5, 2)), sp.Rational(1, 12), 1),
        (sp.Sum(i, (i, 5, n)), n * (n + 1) / 2 - 10, n * (n + 1) / 2 - 9),
        (sp.Sum(t, (i, m, n)), t * (n - m + 1), t * sp.Max(0, n - m + 1)),
        (MatrixSum(i * u, (i, 5, 2)), -7 * u, sp.ZeroMatrix(d, 1)),
    ],
)
def test_limits_in_reverse_have_sympys_meaning(left, right, wrong):
    assert (left.doit() - right).expand().doit() in (0, sp.ZeroMatrix(d, 1))
    assert symsml.check(sp.Eq(left, right, evaluate=False))
    assert symsml.check(sp.Eq(left, wrong, evaluate=False)).verdict == "refuted"


def test_limits_that_the_givens_keep_in_order_are_left_alone():
    total = sp.Sum(sp.IndexedBase("c")[i], (i, 5, n))
    assert symsml.Derivation([sp.Eq(total, total, evaluate=False)], [n >= 4]).result == total


def test_an_empty_sum_in_latex_is_zero_in_sympy():
    assert symsml.derive(r"\sum_{i=5}^n c_i").result.subs(n, 2).doit() == 0


def test_a_rounded_result_keeps_its_digits():
    conclusion = symsml.Derivation([r"\sqrt{2} \approx 1.414"]).conclusion
    assert (str(conclusion), bool(symsml.check(conclusion))) == ("sqrt(2) ≈ 1.414", True)
