"""The facts that sentences state. In each table, a row's sentence gives exactly the givens beside it."""

import pytest

from symsml.discourse.descriptions import descriptions
from symsml.discourse.facts import Kind
from symsml.discourse.sentences import Sentence, sentences
from symsml.formats.macros import Macros
from symsml.formats.markdown import read_markdown
from symsml.formats.sources import Source
from symsml.syntax.parser import parse
from symsml.syntax.printing import printed

NN = r"\in \mathbb{R}^{n \times n}"


def facts(text):
    parts = sentences(read_markdown(Source("notes.md", text), Macros()))
    return [fact for part in parts if isinstance(part, Sentence) for fact, _ in descriptions(part)]


def spelled(tree):
    return "".join(printed(tree).split())


def givens(text):
    return {spelled(fact.statement) for fact in facts(text) if fact.kind is not Kind.TRAIT}


def traits(text):
    return {f"{spelled(fact.statement)} {fact.trait}" for fact in facts(text) if fact.kind is Kind.TRAIT}


def expected(latex):
    """In a row, `A: symmetric` is short for a given in words, and a semicolon parts the givens."""
    parts = [part.strip().partition(": ") for part in latex.split(";") if part]
    return {spelled(parse(rf"{left} \text{{ {words} }}" if words else left)) for left, _, words in parts}


STATED = [
    (r"Let $A$ be an $n \times n$ matrix.", f"A {NN}"),
    (r"For $n \times n$ matrices $A$ and $B$ we go on.", f"A {NN}; B {NN}"),
    (r"Take two weight matrices $A$ and $B$, both $n \times n$.", f"A {NN}; B {NN}"),
    (r"With $A, B$ all $n$-by-$n$ matrices, we go on.", f"A {NN}; B {NN}"),
    (r"Here $A$ is a matrix of size $n \times n$.", f"A {NN}"),
    (r"Let $g$ be an $n \times n$ block.", f"g {NN}"),
    (r"Here $A$ is $n \times n$.", f"A {NN}"),
    (r"Let $w, v$ denote the corresponding $n \times n$ matrices.", f"w {NN}; v {NN}"),
    (r"Here $P$ is the $n \times n$ transition matrix of the chain.", f"P {NN}"),
    (r"The covariance $S$ is an $n \times n$ positive definite matrix.", f"S {NN}; S: positive definite"),
    (r"We write $x$ for a $d$-dimensional vector.", r"x \in \mathbb{R}^d"),
    (r"Let $x$ be a vector in $\mathbb{R}^d$.", r"x \in \mathbb{R}^d"),
    ("The matrix $A$ is symmetric and invertible.", "A: symmetric; A: invertible"),
    ("Let $w$ be a symmetric matrix.", "w: symmetric"),
    ("Let $A$ be skew-symmetric.", "A: skew-symmetric"),
    ("Let $A$ be positive semi-definite.", "A: positive semidefinite"),
    ("Let $A$ be negative definite.", "A: negative definite"),
    ("Let $A$ be negative semidefinite.", "A: negative semidefinite"),
    ("Let $L$ be lower triangular and $U$ be upper triangular.", "L: lower triangular; U: upper triangular"),
    ("Let $Q$ be orthogonal.", "Q: orthogonal"),
    ("Let $Q$ be a rotation matrix.", "Q: orthogonal"),
    ("Let $P$ be an orthogonal projection.", "P: symmetric; P: idempotent"),
    ("Let $P$ be idempotent.", "P: idempotent"),
    ("We use the covariance matrix $C$.", "C: symmetric"),
    ("The preconditioner $D$ and the mask $M$ are both diagonal.", "D: diagonal; M: diagonal"),
    ("Let $Q$ and $S$ be matrices that are orthogonal and symmetric, respectively.", "Q: orthogonal; S: symmetric"),
    ("Let $Q$ and $S$ be orthogonal and diagonal matrices, respectively.", "Q: orthogonal; S: diagonal"),
    ("Unlike $M$, the matrix $S$ is symmetric.", "S: symmetric"),
    ("In this section $S$ is symmetric.", "S: symmetric"),
    ("For all $x$, $A$ is symmetric.", "A: symmetric"),
    ("We use the symmetric matrix $A$ and $B$.", "A: symmetric"),
    ("The matrix $U$ has orthonormal columns.", "U: orthonormal columns"),
    ("The columns of $U$ are orthonormal.", "U: orthonormal columns"),
    ("Let $X$ be a matrix with full column rank.", "X: full column rank"),
    ("Let $u$ be a unit vector.", "u: unit vector"),
    ("Here $u$ has unit norm.", "u: unit norm"),
    ("Let $y$ be a one-hot vector.", r"\sum_k y_k = 1"),
    ("Here $n$ is a positive integer.", "n: positive; n: integer"),
    ("Let $c$ be a non-negative constant.", "c: nonnegative"),
    ("Let $c$ be nonzero.", "c: nonzero"),
    ("Suppose that $c$ is greater than zero.", "c > 0"),
    ("Suppose that $t$ lies strictly between 0 and 1.", r"t \in (0, 1)"),
    ("Suppose that $t$ is between $0$ and $1$.", r"t \in [0, 1]"),
    ("The label $y$ is either 0 or 1.", r"y \in \{0, 1\}"),
    ("Each $s_i$ takes the values $-1$ and $1$.", r"s_i \in \{-1, 1\}"),
    (r"Take $s_i$ to be signs in $\{-1, 1\}$.", r"s_i \in \{-1, 1\}"),
    ("Let $X$ and $Y$ be independent random variables.", "X, Y: independent"),
    ("The errors $U$ and $V$ of two trees are uncorrelated.", "U, V: uncorrelated"),
    (r"Let $X_1, \dots, X_n$ be i.i.d. samples.", r"X_1, \dots, X_n: iid"),
    ("Let $V$ be a random variable independent of $X$.", r"V \perp X"),
    ("Let $A$ and $B$ be disjoint events.", "A, B: disjoint; A: event; B: event"),
    ("We add zero-mean noise $u$.", r"u: zero mean; \mathbb{E}(u) = 0"),
    ("Let $X$ have mean $m$ and variance $v$.", r"\mathbb{E}(X) = m; \operatorname{Var}(X) = v"),
    ("Here $X$ has mean zero and standard deviation $s$.", r"\mathbb{E}(X) = 0; \operatorname{Var}(X) = (s)^2"),
    ("Let $x$ be a random vector with covariance $C$.", r"\operatorname{Cov}(x) = C"),
    (r"Let $X_1, \dots, X_n$ be drawn from a distribution with mean $m$.", r"\mathbb{E}(X_i) = m"),
    ("Here $X$ is normally distributed with mean $m$ and variance $v$.", r"X \sim \mathcal{N}(m, v)"),
    ("Let $X$ be Gaussian with mean $m$ and standard deviation $s$.", r"X \sim \mathcal{N}(m, (s)^2)"),
    ("Let $X$ be a standard normal random variable.", r"X \sim \mathcal{N}(0, 1)"),
    ("The time $T$ is exponentially distributed with rate $r$.", r"T \sim \mathrm{Exp}(r)"),
    ("The time $T$ follows an exponential distribution with mean $m$.", r"T \sim \mathrm{Exp}(\frac{1}{m})"),
    ("Let $K$ be a Poisson random variable with mean $m$.", r"K \sim \mathrm{Poisson}(m)"),
    ("Let $H$ be a gamma random variable with shape $a$ and scale $s$.", r"H \sim \mathrm{Gamma}(a, \frac{1}{s})"),
    ("Let $B$ be Bernoulli with success probability $p$.", r"B \sim \mathrm{Bernoulli}(p)"),
    ("Suppose that $T$ is an unbiased estimator of the scalar $t$.", r"\mathbb{E}(T) = t"),
    ("With $g$ the logistic sigmoid, we go on.", r"g(u) := \frac{1}{1 + \exp(-u)}"),
    ("Here $g$ is the ReLU activation function.", r"g(u) := \max(0, u)"),
    ("Let $x_j$ be the $j$-th column of $X$.", "x_j := X_{:,j}"),
    (r"Stack $x_1, \dots, x_n \in \mathbb{R}^d$ as the rows of $X$.", r"x_i := (X_{i,:})^\top"),
]
NOT_STATED = [
    "We do not assume that $A$ is symmetric.",
    "It is false that $A$ is symmetric.",
    "Let $A$ be a symmetric matrix plus a small term.",
    "The matrix $A$ that approximates $B$ is diagonal.",
    "The Hessian $H$ is replaced by a guess.",
    "Let $Z$ be a rectified standard normal variable.",
    "Let $K$ be zero-inflated Poisson with rate $r$.",
    "Let $n$ be a half integer.",
    "A common misconception is that $A$ is symmetric.",
    "Only with full batches $G$ is an unbiased estimator of $g$.",
    "Given $Z$, $U$ is independent of $X$.",
    "Let $X$ and $Y$ have covariance $c$.",
    "Let $X$ have mean one half.",
    "Let $X$ have mean 1,000.",
    "Let $X$ have mean $m$ plus a bias.",
    "Ideally $A$ is symmetric.",
    "Either $A$ or $B$ is symmetric.",
    "We want $m$ to be positive.",
    "The event that $m$ is positive is rare.",
    "Given $Z$, the variable $X$ has mean $m$.",
    "Given the class $C$, the features $X$ and $Y$ are independent.",
    "Here $X$ and $Y$ are uncorrelated with $Z$.",
    "Let $X$ be log-normal with mean $m$ and variance $v$.",
    "Let $C$ be the covariance matrix between the two views.",
    r"Let $U \in \mathbb{R}^{d \times k}$ be orthonormal.",
    "Some authors assume that $A$ is symmetric.",
    "One can assume that $A$ is symmetric, but we do not.",
    "The square of $A$ is symmetric.",
    "The inverse of the kernel $K$ is diagonal.",
    "The product of $A$ and the matrix $B$ is symmetric.",
    "The product of $A$ and $B$ is symmetric.",
    "Here $A$ is symmetric or diagonal.",
    "Here $A$ is block diagonal.",
    "We use the block diagonal matrix $A$.",
    "Here $A$ is conditionally positive definite.",
    "Here $A$ is non-symmetric.",
    "Here $A$ is the inverse of a symmetric matrix.",
    "Here $D$ is the diagonal part.",
    "Here $X$ is symmetric about zero.",
    "Here $p$ is symmetric.",
    "Here $u$ and $v$ are orthogonal.",
    "Here $U$ and $V$ are orthogonal.",
    "Here $A$ is a positive matrix.",
    "Here $y$ is the positive class.",
    "Here $c$ is positive for large $n$.",
    "Here $g$ is a positive function.",
    "Let $A$ and $B$ be a symmetric matrix and a vector.",
    "Let $A$, $B$ and $C$ be symmetric and diagonal, respectively.",
    "Here $X$ and $Y$ are independent given $Z$.",
    "Here $X$ and $Y$ are conditionally independent.",
    "Here $u$ and $v$ are linearly independent.",
    "Here $x$ and $y$ are the independent variables.",
    "Here $V$ is independent of $X$ given $Z$.",
    "The first columns of $U$ are orthonormal.",
    "Here $U$ has unit norm columns.",
    "Here $y$ is 0 or 1 or 2.",
    "Here $t$ lies between 0 and 1 with high probability.",
    r"Here $w$ is a vector in $\{0, 1\}$.",
    "Here $c$ is greater than one half.",
    "The square of $X$ has mean $m$.",
    "Here $S$ is the sum of terms with mean $m$.",
    "Here $X$ has mean $m$ given $Z$.",
    "Here $X$ and $Y$ have mean $m$ and $v$, respectively.",
    "Here $X$ is a truncated normal with mean $m$ and variance $v$.",
    "The time $T$ is exponential with parameter $r$.",
    "Here $T$ is an asymptotically unbiased estimator of $t$.",
    "Here $g$ is the logistic loss.",
    "Here $g$ is a sigmoid function.",
    "Let $x_i$ be the rows of $X$.",
]


@pytest.mark.parametrize(("text", "latex"), STATED)
def test_a_phrase_gives_its_facts(text, latex):
    assert givens(text) == expected(latex)


@pytest.mark.parametrize("text", NOT_STATED)
def test_a_nearby_phrase_gives_none(text):
    assert givens(text) == set()


@pytest.mark.parametrize(
    ("text", "found", "nearby"),
    [
        ("Let $w$ be a matrix.", "w matrix", "Let $w$ be a matrix norm."),
        ("Let $A$ be square.", "A square", "Let $A$ be the square root."),
        ("The query $q$ and the key $k$ are row vectors.", "q row", "The query $q$ and the key $k$ are vectors."),
        ("Let $v$ be a vector.", "v vector", "Let $v$ be a vector function."),
        ("Let $E$ be the number of epochs.", "E scalar", "Let $E$ be the set of numbers."),
        ("Let $b$ be random.", "b random", "Let $b$ be a vector and noise is added."),
        (r"Let $x_1, \dots, x_n$ be random.", "x_i random", "Let $x_1$ be random."),
        ("Let $c$ be fixed.", "c constant", "Let $c$ be a fixed point."),
        ("Here $c$ is constant.", "c constant", "Here $c$ is constant on each cell."),
        ("Let $g$ be the activation function.", "g function", "Let $g$ be the function value."),
        ("Here $Z$ is a function of $b$.", "Z,b dependent", "Here $Z$ is not a function of $b$."),
        ("Here $y$ does not depend on $w$.", "y,w fixed", "Here $y$ does not depend on $w$ explicitly."),
        ("Here $y$ does not depend on $w$.", "y,w fixed", "We never say that $y$ does not depend on $w$."),
        ("Treating $y$ as a constant, we go on.", "y fixed", "We do not treat $y$ as a constant."),
        ("We go on with $y$ held fixed.", "y fixed", "We go on with $y$ held out."),
        ("Let $y$ be the output of a net with weight $w$.", "y,w dependent", "Let $y$ be the label of $w$."),
        (r"Let $m$ be the mean of $u, v$.", "m,u,v dependent", "Let $m$ be the mean of $u$."),
        ("The place $q$ and the speed $p$ both depend on $t$.", "q,t dependent", "We get $q$, and $p$ depends on $t$."),
        ("Here $y$ is not constant in $x$.", "y,x dependent", "Here $y$ is constant in $x$."),
        ("Changing $w$ changes $y$.", "y,w dependent", "Changing $w$ keeps $y$."),
        ("The mask $m$ is sampled at each step.", "m random", "The mask $m$ is stored at each step."),
        ("Let $a$ be an action sampled from the policy.", "a random", "Let $a$ be a random seed of ours."),
        ("The weight $u$ is tied to $w$.", "u,w dependent", "The weight $u$ is unrelated to $w$."),
        ("Let $m$ be a Bernoulli mask.", "m random", "Let $m$ be a Gaussian kernel."),
        ("Let $a$ be a quaternion.", "a square", "Let $a$ be a number."),
        ("Let $k$ be even.", "k restricted", "Let $k$ be the count."),
        ("Let $B$ be the transpose of $A$.", "B restricted", "Let $B$ be the weight of $A$."),
        ("Let $g$ be any activation function.", "g restricted", "Let $g$ be the activation function."),
        ("We maximize over $w$.", "w varying", "We sum over $w$."),
        ("Here $A$ need not be symmetric.", "A not_symmetric", "Here $A$ need not be invertible."),
        ("Here $X$ and $Y$ are correlated.", "X not_independent", "Here $X$ and $Y$ are uncorrelated."),
        ("Let $e$ denote the error.", "e named", "Let $e$ denote Euler's number."),
    ],
)
def test_a_word_guides_inference(text, found, nearby):
    assert found in traits(text)
    assert found not in traits(nearby)
