"""The ways in which a text can tell its reader what `worlds.GIVEN` says about each symbol."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Meaning:
    """Each tuple holds alternatives. A field is empty where there is no natural way to say it."""

    subject: str
    # What it is, after "be": without the hypothesis, and with it.
    nouns: tuple
    special_nouns: tuple = ()
    # The hypothesis as a clause, and as a formula.
    clauses: tuple = ()
    hypothesis: str = ""
    # What it is, as a formula, and as a true equation that could be about nothing else.
    declaration: str = ""
    use: str = ""
    # Clauses that are not given, and that would make some false claims true.
    temptations: tuple = ()
    # What an earlier section may have meant by the letter, after "be".
    former: tuple = ()
    plural: bool = False


def _real(letter):
    x = f"<{letter}>"
    return Meaning(
        x,
        ("a real number", "a scalar", "an arbitrary real number"),
        declaration=rf"{x} \in \mathbb{{R}}",
        temptations=(f"${x}$ is positive", f"${x} > 0$", f"${x} = 1$", f"${x} = 0$"),
        former=("a positive number", r"a vector in $\mathbb{R}^d$", "a standard normal random variable"),
    )


def _restricted(letter, nouns, predicates, condition):
    real = _real(letter)
    return replace(
        real,
        special_nouns=nouns,
        clauses=tuple(f"${real.subject}$ {predicate}" for predicate in predicates),
        hypothesis=f"{real.subject} {condition}",
        temptations=(f"${real.subject} = 1$",) if letter != "t" else (r"$<t> = \frac{1}{2}$",),
    )


def _positive(letter):
    nouns = ("a positive number", "a strictly positive scalar", "a positive constant")
    return _restricted(letter, nouns, ("is positive", "is greater than zero"), "> 0")


def _family(letter, **hypothesis):
    """The claims reach members such as the one with index 0, so no range is stated."""
    x = f"{letter}_i"
    return Meaning(
        x,
        ("real numbers", "scalars"),
        declaration=rf"{x} \in \mathbb{{R}}",
        former=("positive numbers", r"vectors in $\mathbb{R}^d$"),
        plural=True,
        **hypothesis,
    )


def _vector(letter):
    x = f"<{letter}>"
    return Meaning(
        x,
        (r"a vector in $\mathbb{R}^n$", "an $n$-dimensional column vector", "a column vector with $n$ entries"),
        declaration=rf"{x} \in \mathbb{{R}}^n",
        use=rf"{x}^\top {x} = \sum_{{k=1}}^{{n}} {x}_k^2",
        temptations=(f"${x}$ is a unit vector", f"${x} = 0$", rf"${x}^\top {x} = 1$"),
        former=("a real number", "a unit vector", r"a $d \times d$ matrix"),
    )


def _square(letter, adjectives=(), hypothesis=""):
    x = f"<{letter}>"
    return Meaning(
        x,
        (r"an $n \times n$ matrix", r"a matrix in $\mathbb{R}^{n \times n}$", "a real square matrix of size $n$"),
        tuple(rf"{'an' if word[0] in 'aeiou' else 'a'} {word} $n \times n$ matrix" for word in adjectives),
        tuple(f"${x}$ is {word}" for word in adjectives),
        hypothesis,
        declaration=rf"{x} \in \mathbb{{R}}^{{n \times n}}",
        use=rf"\operatorname{{tr}}\left({x}\right) = \sum_{{k=1}}^{{n}} {x}_{{kk}}",
        temptations=(f"${x}$ is diagonal", f"${x} = I$")
        + (() if adjectives else (f"${x}$ is symmetric", rf"${x}^\top = {x}$", f"${x}$ is orthogonal")),
        former=("a real number", r"a symmetric $n \times n$ matrix", r"a diagonal $n \times n$ matrix"),
    )


def _rectangular(letter, **hypothesis):
    x = f"<{letter}>"
    return Meaning(
        x,
        (r"an $n \times m$ matrix", "a matrix with $n$ rows and $m$ columns"),
        declaration=rf"{x} \in \mathbb{{R}}^{{n \times m}}",
        use=rf"\left\|{x}\right\|_F^2 = \sum_{{k=1}}^{{n}} \sum_{{l=1}}^{{m}} {x}_{{kl}}^2",
        former=("a real number", r"an orthogonal $n \times n$ matrix"),
        **hypothesis,
    )


def _random(x, **hypothesis):
    mean, second_moment = rf"\mathbb{{E}}\left[{x}\right]", rf"\mathbb{{E}}\left[{x}^2\right]"
    return Meaning(
        x,
        ("a random variable", "a real-valued random variable", "a scalar random variable"),
        use=rf"\operatorname{{Var}}\left[{x}\right] = {second_moment} - \left({mean}\right)^2",
        temptations=(f"${x}$ has mean zero", f"${mean} = 0$", f"${x}$ is constant"),
        former=("a constant", "a standard normal random variable", r"an $n \times d$ matrix"),
        **hypothesis,
    )


MEANINGS = {
    "n": Meaning("n", ("a positive integer",)),
    **{letter: _real(letter) for letter in "abc"},
    **{letter: _positive(letter) for letter in "ps"},
    "t": _restricted("t", ("a number in $(0, 1)$",), ("lies strictly between 0 and 1",), r"\in (0, 1)"),
    "y": _restricted("y", (r"a label in $\{0, 1\}$",), ("is either 0 or 1",), r"\in \{0, 1\}"),
    **{letter: _family(f"<{letter}>") for letter in "hz"},
    "r": _family(
        "<r>",
        special_nouns=("positive numbers",),
        clauses=("every $<r>_i$ is positive", "$<r>_i > 0$ for all $i$"),
        hypothesis=r"<r>_i > 0 \quad \text{for all } i",
    ),
    r"\rho": _family(
        r"\rho",
        special_nouns=(r"positive weights with $\sum_{i=1}^n \rho_i = 1$",),
        clauses=(r"all $\rho_i$ are positive and $\sum_{i=1}^n \rho_i = 1$",),
        hypothesis=r"\sum_{i=1}^n \rho_i = 1, \qquad \rho_i > 0 \quad \text{for all } i",
    ),
    r"\beta": _family(
        r"\beta",
        special_nouns=(r"signs in $\{-1, 1\}$",),
        clauses=(r"each $\beta_i$ is either $-1$ or $1$", r"$\beta_i \in \{-1, 1\}$ for every $i$"),
        hypothesis=r"\beta_i \in \{-1, 1\} \quad \text{for all } i",
    ),
    **{letter: _vector(letter) for letter in "uvw"},
    **{letter: _square(letter) for letter in "ABW"},
    "S": _square("S", ("positive definite", "symmetric positive definite"), r"<S> \succ 0"),
    "M": _square("M", ("symmetric",), r"<M> = <M>^\top"),
    "Q": _square("Q", ("orthogonal",), r"<Q>^\top <Q> = I"),
    "R": _rectangular("R"),
    "U": _rectangular(
        "U",
        special_nouns=(r"an $n \times m$ matrix with orthonormal columns",),
        clauses=("$<U>$ has orthonormal columns", "the columns of $<U>$ are orthonormal"),
        hypothesis=r"<U>^\top <U> = I",
    ),
    "X": _random("X"),
    "Y": replace(_random("Y"), temptations=("$X$ and $Y$ are independent", "$X$ and $Y$ are uncorrelated")),
    "V": _random(
        "V",
        special_nouns=("a random variable independent of $X$",),
        clauses=("$X$ and $V$ are independent", "$V$ is independent of $X$"),
        hypothesis=r"X \perp V",
    ),
    "Z": Meaning(
        r"Z_1, \dots, Z_n",
        ("random variables", "real random variables"),
        ("i.i.d. random variables", "independent and identically distributed random variables"),
        (r"$Z_1, \dots, Z_n$ are i.i.d.", "the $Z_i$ are independent and identically distributed"),
        plural=True,
    ),
    "G": Meaning(
        "G",
        (r"a normal random variable with mean $<a>$ and variance $\sigma^2$",),
        declaration=r"G \sim \mathcal{N}(<a>, \sigma^2)",
    ),
    # `Gamma(\alpha, \lambda)` would leave open whether λ is the rate or the scale.
    "H": Meaning("H", (r"a Gamma random variable with shape $\alpha$ and rate $\lambda$",)),
    "K": Meaning(
        "K", (r"a Poisson random variable with mean $\lambda$",), declaration=r"K \sim \mathrm{Poisson}(\lambda)"
    ),
}
RANDOM = "XYVZGHK"
