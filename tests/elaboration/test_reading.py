from fractions import Fraction

import pytest

import symsml
from symsml.elaboration import read, read_term, read_terms
from symsml.errors import Ambiguous, ReadError, ShapeError, Undecided
from symsml.terms import (
    ONE,
    At,
    Derivative,
    Entry,
    Expectation,
    Fold,
    ForAll,
    Identity,
    Implies,
    MatMul,
    Number,
    Sample,
    Shape,
    Symbol,
    Transpose,
)
from symsml.terms.build import compare, meaning, mul, power

ARRAYS = r"A, B \in \mathbb{R}^{n \times n}; x, y \in \mathbb{R}^n"
n, i, j = (Symbol(name, integer=True) for name in "nij")
A, x = Symbol("A", Shape(n, n)), Symbol("x", Shape(n, ONE))


def split(givens):
    return givens.split("; ") if givens else []


def term(text, givens=""):
    return read_term(text, split(givens))[0]


def test_a_quadratic_form():
    assert read_term(r"x^T A x", split(ARRAYS)) == (MatMul((Transpose(x), A, x)), (compare(n, "≥", 1),))


def test_decimals_are_exact_and_keep_their_places():
    assert term("0.940") == Number(Fraction(47, 50), 3)


def test_a_subscript_is_an_entry_a_member_or_a_label():
    assert term("x_1", ARRAYS) == Entry(x, ONE)
    assert term("z_1", "z_i > 0") == Symbol("z_{#}", indices=(ONE,))
    assert term("z_1") == Symbol("z_1")
    assert term("A_0", ARRAYS + r"; A_0 \in \mathbb{R}^n") == Symbol("A_0", x.shape)


def test_a_plain_t_is_a_power_only_where_it_has_a_value():
    assert term(r"\gamma^T", "T > 0") == power(Symbol(r"\gamma"), Symbol("T"))
    assert term("A^T", ARRAYS + "; T > 0") == Transpose(A)


def test_the_identity_fits():
    assert term(r"A + \lambda I", ARRAYS).terms[1] == mul(Symbol(r"\lambda"), Identity(n))


def test_a_definition_captures_no_index():
    outer = term(r"\sum_{j=1}^n f(z_j)", r"f(t) := \sum_{j=1}^n t z_j")
    inner = meaning(outer.body)
    assert inner.index != outer.index
    assert {member.indices for member in inner.body.factors} == {(outer.index,), (inner.index,)}


def test_a_free_index_ranges_over_its_dimension():
    assert read("x_j = y_j", split(ARRAYS)).hypotheses[1:] == (compare(1, "≤", j), compare(j, "≤", n))


def test_a_given_with_free_indices_holds_for_all():
    problem = read("1 = 1", [r"Z_1, \dots, Z_n \text{ i.i.d.}", r"E[Z_i Z_j] = 0 \text{ for } i \ne j"])
    first, second = (Symbol("Z_{#}", indices=(index,), is_random=True) for index in (i, j))
    fact = Implies(compare(i, "≠", j), compare(Expectation(mul(first, second)), "=", 0))
    assert problem.hypotheses[1:] == (Sample(i, ONE, n, (first,), True), ForAll(i, ONE, n, ForAll(j, ONE, n, fact)))


@pytest.mark.parametrize(
    ("givens", "fact"),
    [
        (r"x_c = 1; x_k = 0 \text{ for } k \ne c", "x_c = 1"),
        (r"i \ne j; x_i x_j = 0", "x_i x_j = 0"),
        ("x_1 = y_2", "x_1 = y_2"),
    ],
)
def test_a_given_about_one_index_stays_about_it(givens, fact):
    problem = read(fact, split(f"{ARRAYS}; {givens}"))
    assert problem.claim in problem.hypotheses


def test_a_derivative_by_a_defined_symbol():
    value = meaning(term(r"\frac{\partial L}{\partial z}", "z := 2w; L := z^2"))
    assert isinstance(value, At) and isinstance(value.body, Derivative)
    assert meaning(value.body.body) == power(Symbol("z"), 2)
    assert value.bindings[0].value == mul(2, Symbol("w"))


def test_a_defined_square_is_as_random_as_its_body():
    assert term("s^2", r"X \text{ random}; s^2 := X^2").random


def test_whatever_mentions_the_averaged_variable_is_random():
    fitted, mean = read_terms(["g_X(u)", "m(u)"], [r"m(u) := \mathbb{E}_X[g_X(u)]"])[0]
    assert fitted.random and not mean.random


def test_bare_words_after_a_map_are_not_taken_for_factors():
    with pytest.raises(ReadError, match="write words in"):
        read(r"f(x) \ge 0", [r"f: \mathbb{R}^d \to \mathbb{R} cvx"])


def test_equal_sizes_unify_shapes():
    givens = [r"A \in \mathbb{R}^{n \times d}"]
    with pytest.raises(ShapeError) as error:
        read("A A = A", givens)
    assert error.value.span == (0, 3)
    assert read("A A = A", [*givens, "n = d"]).claim.left.shape.is_square


def test_an_ill_shaped_given_is_a_read_error():
    with pytest.raises(ReadError, match="ill-shaped") as error:
        read("x = x", [*split(ARRAYS), "z := x A"])
    assert error.value.source == "z := x A"


def test_the_order_of_givens_does_not_matter():
    givens = [*split(ARRAYS), "h := A x", r"L := \|h - y\|^2", r"A \succ 0"]
    one, other = (read(r"\nabla_x L = h", order) for order in (givens, givens[::-1]))
    assert one.claim == other.claim and set(one.hypotheses) == set(other.hypotheses)


def test_an_unlimited_sum_has_a_size_of_its_own_that_refutes_nothing():
    problem = read(r"\sum_i (z_i + c) = \sum_i z_i + n c")
    assert isinstance(problem.claim.left, Fold)
    assert problem.claim.left.upper.name != "n"
    assert symsml.check(r"\sum_i (z_i + c) = \sum_i z_i + n c").verdict == "unknown"


@pytest.mark.parametrize(
    ("short", "explicit", "givens"),
    [
        ("-a^2", "-(a^2)", ""),
        ("c(1-s) + c", r"c \cdot (1-s) + c", ""),
        (r"\tau/2\pi", r"\frac{\tau}{2\pi}", ""),
        (r"\log 2\pi a \log b", r"\log(2 \pi a) \cdot \log(b)", ""),
        (r"\sin^2 a", r"(\sin(a))^2", ""),
        ("e^{(a+b)}", r"\exp(a + b)", ""),
        ("||a| - |b||", r"\lvert \lvert a \rvert - \lvert b \rvert \rvert", ""),
        (r"1/n \sum_{i=1}^n z_i + c", r"(\frac{1}{n} (\sum_{i=1}^n z_i)) + c", ""),
        (r"\sum_{i=1}^n a_i u + b_i v", r"\sum_{i=1}^n (a_i u + b_i v)", ""),
        (r"\prod_{i=1}^n a_i \prod_{j=1}^n b_j", r"(\prod_{i=1}^n a_i) (\prod_{j=1}^n b_j)", ""),
        (r"\sum_{1 \le i < j \le n} a_{ij}", r"\sum_{i=1}^n \sum_{j=i+1}^n a_{ij}", ""),
        (r"\sum_{i,j} A_{ij}", r"\sum_{i=1}^n \sum_{j=1}^n A_{i,j}", ARRAYS),
        (r"\sum_{i \ne j} x_i y_j", r"\sum_{i=1}^n \sum_{j=1, i \ne j}^n x_i y_j", ARRAYS),
        (r"1 + r + r^2 + \dots + r^n", r"\sum_{i=0}^n r^i", ""),
        (r"z_1 z_2 \cdots z_n", r"\prod_{i=1}^n z_i", ""),
        (r"\max(x_1, \dots, x_n)", r"\max_i x_i", ARRAYS),
        (r"\min_w w^2 + a w", r"\min_w (w^2 + a w)", ""),
        ("A^{-T}", r"(A^{-1})^\top", ARRAYS),
        ("w^{*T}", r"(w^*)^\top", r"w^* \in \mathbb{R}^n"),
        ("|A|", r"\det A", ARRAYS),
        (r"x \cdot y", r"\langle x, y \rangle", ARRAYS),
        (r"A x^T y", r"A (x^T y)", ARRAYS),
        (r"\mathbf{1}^T x", r"\mathbf{1}_n^T x", ARRAYS),
        (r"(I \otimes A) \operatorname{vec}(B)", r"(I_n \otimes A) \operatorname{vec}(B)", ARRAYS),
        (r"\nabla f(x)^T y", r"(\nabla_x f(x))^\top y", ARRAYS + r"; f(u) := \|u\|^2"),
        (r"\frac{\partial^2}{\partial x \partial x^T} x^T A x", r"\nabla_x^2 (x^T A x)", ARRAYS),
        (r"(\partial/\partial x) x^T y", r"\nabla_x (x^T y)", ARRAYS),
        (r"P(U \cap V^c)", r"\Pr[U = 1, \neg V]", r"U, V \text{ events}"),
        (r"E[|X| | Y]", r"\mathbb{E}\{\lvert X \rvert \mid Y\}", r"X, Y \text{ random}"),
    ],
)
def test_shorthand_means_its_explicit_form(short, explicit, givens):
    assert term(short, givens) == term(explicit, givens)


@pytest.mark.parametrize(
    ("claim", "givens"),
    [
        ("(AB)^T = A^T B^T", ""),
        ("E[XY] = E[X] E[Y]", ""),
        (r"E[\log X] = \log E[X]", "X > 0"),
        (r"\det(A + B) = \det A + \det B", ""),
        (r"\|u\|_1 = \|u\|_2", ""),
        (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", ""),
        ("AB = BA", r"A, B \text{ symmetric}"),
        (r"\exp(A) = B", ARRAYS),
        ("A^{1/2} = B", ARRAYS),
        (r"A \ge 0", ARRAYS),
        ("1 - x = y", ARRAYS),
        ("A' = B", ARRAYS),
        ("(x - y)^2 = x^T x", ARRAYS),
        ("1/2a = a/2", ""),
        (r"\log a/b = 0", ""),
        (r"\log(1-a)^2 = 0", ""),
        (r"E[X - m]^2 = 1", r"X \text{ random}"),
        (r"\frac{dy}{dx} = 2x", ""),
        (r"\frac{\partial}{\partial z} w^2 = 0", "z := 2w"),
        (r"\sum_{i=1}^n a_i + b_i = c_i", ""),
        (r"\sum_{i=1}^n a_i = n", "a_n = 1"),
        (r"a \propto b", ""),
    ],
)
def test_doubtful_notation_is_not_guessed(claim, givens):
    with pytest.raises(Ambiguous):
        read(claim, split(givens))


@pytest.mark.parametrize(
    ("claim", "givens"),
    [
        (r"\|A\|_3 = 1", ARRAYS),
        (r"1 + 3 + \dots + n = n", ""),
        (r"E_X[X Y] = 0", r"X, Y \text{ random}"),
        ("E[Y] = 0", r"X \text{ random}; Y \sim N(X, 1)"),
        ("g(X) = 0", r"X \text{ random}; g(t) := E[(Y - t)^2]; Y \text{ random}"),
    ],
)
def test_what_no_term_can_say_is_undecided(claim, givens):
    with pytest.raises(Undecided):
        read(claim, split(givens))


def test_a_defined_square_holds_in_a_law():
    law = read("E[X] = 0", [r"\sigma^2 := 2a", r"X \sim N(0, \sigma^2)"]).hypotheses[0]
    assert meaning(law.parameters[1]) == mul(2, Symbol("a"))


def test_an_optimum_binds_its_variable_inside_a_definition():
    assert term(r"\min_w L", "L := (w - a)^2").free == {"a"}


def test_two_plus_signs_on_a_set_make_it_strict():
    assert read("x = x", [r"x \in \mathbb{R}_{++}"]).hypotheses == read("x = x", ["x > 0"]).hypotheses


def test_a_family_used_as_an_index_keeps_its_own_index():
    problem = read(r"\sum_{i=1}^n w_{z_i} = n")
    symbols = [node for part in problem.hypotheses for node in part.walk() if isinstance(node, Symbol)]
    assert all(symbol.name.count("#") == len(symbol.indices) for symbol in symbols)
