"""On any well-typed term, the normal form agrees with the independent evaluator."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from symsml.algebra import Algebra
from symsml.algebra.readback import readings
from symsml.budget import Budget
from symsml.elaboration import read_term, read_terms
from symsml.errors import Undecided
from symsml.instances import Judge
from symsml.terms import (
    ONE,
    SCALAR,
    Add,
    Apply,
    Compare,
    Derivative,
    Det,
    Entry,
    Expectation,
    Fold,
    Identity,
    Mul,
    Problem,
    Shape,
    Symbol,
    Trace,
    substitute,
)
from symsml.terms.abbreviations import diag, squared_norm, variance
from symsml.terms.build import add, divide, inverse, matmul, mul, power, subtract, term, transpose
from symsml.terms.conditions import conditions
from symsml.terms.latex import latex

GIVEN = [
    r"A, B \in \mathbb{R}^{n \times n}",
    r"S \in \mathbb{R}^{n \times n}",
    r"S \succ 0",
    r"X \in \mathbb{R}^{n \times d}",
    r"u, v \in \mathbb{R}^n",
    r"w \in \mathbb{R}^d",
    r"a, b \in \mathbb{R}",
    r"U, V \text{ random}",
    r"U \perp V",
    r"Z_1, \dots, Z_n \text{ i.i.d.}",
    r"G \sim \mathcal{N}(m, 4)",
]
NAMES = ["A", "B", "S", "X", "u", "v", "w", "a", "b", "U", "V", "G", r"\sum_{i=1}^n u_i Z_i", r"\sum_{i=1}^n Z_i^2"]
(A, B, S, X, u, v, w, a, b, U, V, G, *SAMPLE_SUMS), HYPOTHESES = read_terms(NAMES, GIVEN)
N, D = X.shape
INDEX = Symbol("i", integer=True)
LEAVES = [A, B, S, X, u, v, w, a, b, transpose(X), Identity(N), term(2), term(-3)]
SHAPES = [SCALAR, SCALAR, u.shape, w.shape, A.shape, X.shape]


@st.composite
def terms(draw, shape=SCALAR, depth=3):
    def part(shape=shape):
        return draw(terms(shape, depth - 1))

    def product():
        middle = draw(st.sampled_from([N, D]))
        return matmul(part(Shape(shape.rows, middle)), part(Shape(middle, shape.columns)))

    leaves = [leaf for leaf in LEAVES if leaf.shape == shape]
    if shape.rows == ONE and not shape.is_scalar:
        return transpose(draw(terms(shape.transposed, depth)))
    if depth <= 0:
        return draw(st.sampled_from(leaves or [matmul(transpose(X), X)]))
    rules = [lambda: part(), lambda: add(part(), part()), lambda: subtract(part(), part()), product]
    rules += [lambda: mul(part(SCALAR), part()) if shape.is_scalar else Mul((part(), part()))]
    if shape.is_column:
        rules += [lambda: Apply(draw(st.sampled_from(["exp", "tanh", "sin"])), part())]
    if shape == A.shape:
        rules += [lambda: transpose(part()), lambda: inverse(add(S, part())), lambda: diag(part(u.shape))]
    if shape.is_scalar:
        rules += [
            lambda: Trace(part(A.shape)),
            lambda: Det(add(S, part(A.shape))),
            lambda: squared_norm(part(u.shape)),
            lambda: divide(part(), add(1, power(part(), 2))),
            lambda: Apply("log", add(1, Apply("exp", part()))),
            lambda: Fold("sum", INDEX, ONE, N, mul(Entry(part(u.shape), INDEX), Entry(part(A.shape), INDEX, INDEX))),
        ]
    return draw(st.sampled_from(rules))()


any_terms = st.sampled_from(SHAPES).flatmap(terms)
random_terms = st.recursive(
    st.sampled_from([U, V, U, V, *SAMPLE_SUMS, a]),
    lambda inner: st.builds(add, inner, inner) | st.builds(mul, inner, inner) | st.builds(subtract, inner, st.just(b)),
    max_leaves=4,
) | st.builds(lambda k, shift: power(add(G, shift), k), st.integers(1, 6), st.sampled_from([a, term(1)]))


def algebra_for(value):
    algebra = Algebra(HYPOTHESES, Budget(30_000))
    for condition in conditions(value):
        algebra.assume(condition)
    return algebra


def assert_normal_form_agrees(value):
    try:
        normal = readings(algebra_for(value), value)[-1]
    except Undecided:
        assume(False)
    finding = Judge(Problem(Compare("=", value, normal), HYPOTHESES), Budget(100_000)).first()
    assert finding.counterexample is None, f"{latex(value)} = {latex(normal)}"
    assume(finding.instances)


def assert_same_normal_form(value, other):
    try:
        gaps = algebra_for(value).entries(subtract(value, other))
    except Undecided:
        assume(False)
    assert not any(gaps), latex(value)


@settings(max_examples=120)
@given(any_terms)
def test_normal_form(value):
    assert_normal_form_agrees(value)


@settings(max_examples=80)
@given(terms(depth=2), st.sampled_from([a, u, w, A, S, X]))
def test_gradient(value, variable):
    assert_normal_form_agrees(Derivative(mul(value, Trace(matmul(transpose(variable), variable))), variable))


@settings(max_examples=40)
@given(terms(u.shape, depth=2), st.sampled_from([a, u, w]))
def test_jacobian(value, variable):
    assert_normal_form_agrees(Derivative(value, variable))


@settings(max_examples=60)
@given(random_terms, st.sampled_from([Expectation, variance]))
def test_expectation(value, moment):
    assert_normal_form_agrees(moment(value))


@settings(max_examples=100)
@given(any_terms, st.randoms(use_true_random=False))
def test_renaming_and_reordering_keep_the_normal_form(value, random):
    def shuffle(node):
        node = node.map(shuffle)
        if isinstance(node, Add | Mul):
            return type(node)(tuple(random.sample(node.fields[0], len(node.fields[0]))))
        if isinstance(node, Fold):
            index = Symbol(f"{node.index.name}'", integer=True)
            return Fold(node.operation, index, node.lower, node.upper, substitute(node.body, {node.index: index}))
        return node

    assert_same_normal_form(value, shuffle(value))


@settings(max_examples=100)
@given(any_terms)
def test_printing_then_reading_gives_the_same_term(value):
    once, _ = read_term(latex(value), GIVEN)
    assert_same_normal_form(value, once)
    # The reader chooses among equal trees, such as 2·A·B and (2·A)·B; what it chose must come back exactly.
    assert read_term(latex(once), GIVEN)[0] == once
