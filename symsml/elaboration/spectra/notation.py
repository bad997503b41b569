"""λ_max(A), σ_k(A), rank(A), matrix norms, A^+, A^{1/2} and e^A. A name that the givens define keeps their meaning."""

from fractions import Fraction

from symsml.elaboration.context import Context
from symsml.errors import Undecided
from symsml.names.choices import Doubt
from symsml.names.clauses import Clause
from symsml.names.references import Reference, spelled
from symsml.names.shorthands.spectra import MATRIX_EXPONENTIAL
from symsml.names.spelling import letter
from symsml.syntax.building import numeral
from symsml.syntax.tree import Operator, Script, Syntax, factors, joined, unwrapped
from symsml.terms import INFINITY, ONE, Apply, Det, Entry, MatMul, MatPow, Mul, Named, Number, Pow, Term
from symsml.terms import abbreviations as short
from symsml.terms.build import add, divide, inverse, meaning, mul, number, subtract, transpose
from symsml.terms.spectra import Function, Spectral, largest_row_sum

_ORDER = Doubt(
    "eigenvalue-order",
    "usual",
    ("eigenvalues decrease", "eigenvalues increase"),
    r"write \lambda_{\max} or \lambda_{\min}",
)
_BARE_NORM = Doubt(
    "matrix-norm", "open", ("the norm is the spectral norm", "it is the Frobenius norm"), r"write \|A\|_2 or \|A\|_F"
)
_TWO_NORM = Doubt("matrix-norm", "usual", _BARE_NORM.options, r"write \|A\|_{op} or \|A\|_F")
_DAGGER = Doubt("dagger", "usual", ("† is the pseudo-inverse", "† is the adjoint"), r"write A^+ or A^\top")
_INDUCED = Doubt(
    "induced-norm", "usual", ("the norm is an operator norm", "it is taken over all entries"), "write the sums"
)
_EXPONENTIAL = Doubt(
    "matrix-exponential",
    "usual",
    ("e^A is the matrix exponential", "it acts on each entry"),
    r"give \exp \text{ is the matrix exponential}, or define the entries",
)
_ROOT = Doubt(
    "matrix-root", "usual", ("the root is that of the matrix", "it is taken of each entry"), r"give A \succeq 0"
)
_EXTREMES: dict[tuple[str, str], Function] = {
    (r"\lambda", "max"): "λmax",
    (r"\lambda", "min"): "λmin",
    (r"\sigma", "max"): "σmax",
    (r"\sigma", "min"): "σmin",
    ("s", "max"): "σmax",
    ("s", "min"): "σmin",
}
_DEFINITE = {"positive definite", "positive semidefinite"}


def _word(text: str) -> str:
    return text.removeprefix(r"\mathrm{").removesuffix("}").lower() if text.startswith(r"\mathrm{") else text


def spectral_call(context: Context, head: Reference, matrix: Term) -> Term | None:
    """The value of a call that has a standard meaning for a matrix."""
    base, script = letter(head.base), _word("".join([*map(spelled, head.lower), *head.words]))
    if ONE in matrix.shape or head.upper or head.mark:
        return None
    if function := _EXTREMES.get((base, script)):
        return Spectral(function, matrix)
    if base in (r"\lambda", r"\sigma") and len(head.lower) == 1 and not head.words:
        place = context.value(head.lower[0])
        context.need_integer(place, context.scope.indices)
        if base == r"\sigma":
            return Named(r"\sigma_{#}(#)", (place, matrix), Entry(Spectral("singular values", matrix), place))
        counted = subtract(add(matrix.shape.rows, 1), place) if context.choices.choose(_ORDER) else place
        return Named(r"\lambda_{#}(#)", (place, matrix), Entry(Spectral("eigenvalues", matrix), counted))
    if base in (r"\kappa", "cond") and script in ("", "2"):
        return Named(r"\kappa(#)", (matrix,), divide(Spectral("σmax", matrix), Spectral("σmin", matrix)))
    if script:
        return None
    if base in ("rank", "Rank", "rk"):
        return Spectral("rank", matrix)
    if base == "nullity":
        return Named(r"\operatorname{nullity}(#)", (matrix,), subtract(matrix.shape.columns, Spectral("rank", matrix)))
    if base == "adj":
        return Named(r"\operatorname{adj}(#)", (matrix,), mul(Det(matrix), inverse(matrix)))
    if base == "eigenvalues":
        # Nothing says in which order the author lists them.
        context.found.opaque.update(matrix.free)
        return Spectral("eigenvalues", matrix)
    return None


def matrix_norm(context: Context, matrix: Term, kind: Syntax | None) -> Term | None:
    """Any norm but the Frobenius norm, for which this gives None."""
    name = "" if kind is None else _word(spelled(kind))
    if name in ("", "2"):
        is_doubtful = not name or not _is_spectral(context)
        is_frobenius = is_doubtful and context.choices.choose(_TWO_NORM if name else _BARE_NORM)
        return None if is_frobenius else Named(r"\|#\|_2", (matrix,), Spectral("σmax", matrix))
    if name in ("op", "spec", r"2\to2", r"\sigma"):
        return Named(r"\|#\|_2", (matrix,), Spectral("σmax", matrix))
    if name in ("*", "nuc", "tr"):
        return Spectral("nuclear", matrix)
    if name not in ("1", r"\infty"):
        raise Undecided("of a matrix's norms, only those marked F, 2, *, 1 and ∞ are supported")
    if context.choices.choose(_INDUCED):
        return short.p_norm(matrix, ONE if name == "1" else INFINITY)
    return Named(rf"\|#\|_{{{name}}}", (matrix,), largest_row_sum(transpose(matrix) if name == "1" else matrix))


def _is_spectral(context: Context) -> bool:
    """Whether other notation shows that ‖W‖₂ is not the length of all the entries, as it is in a weight penalty."""
    names = {_word(name) for name in context.scope.names}
    return not names.isdisjoint(("F", "f", "fro", "*", "max", "min", "rank", r"\sigma", r"\kappa", r"\infty"))


def pseudo_inverse(context: Context, matrix: Term, mark: str) -> Term:
    return transpose(matrix) if mark != "+" and context.choices.choose(_DAGGER) else Spectral("pinv", matrix)


def matrix_exponential(context: Context, value: Term, is_power: bool) -> Term | None:
    """exp(A) is one if a given says so, and usually where it is used as one. So is e^A."""
    if not value.shape.is_square or value.shape.is_scalar:
        return None
    if any(MATRIX_EXPONENTIAL in clause.names for clause in context.scope.givens):
        return Spectral("exp", value)
    if not is_power and not any(_treats_exp_as_matrix(part) for claim in context.scope.claims for part in claim.parts):
        return None
    return Apply("exp", value) if context.choices.choose(_EXPONENTIAL) else Spectral("exp", value)


def _treats_exp_as_matrix(claim: Syntax) -> bool:
    """Nobody takes the determinant or the inverse of a table of exponentials, or the matrix product of two."""

    def is_exp(node: Syntax) -> bool:
        inner = unwrapped(node.base if isinstance(node, Script) else node)
        return isinstance(inner, Operator) and inner.name == "exp"

    return any(
        (isinstance(node, Operator) and node.name == "det" and is_exp(node.body))
        or (isinstance(node, Script) and node.sup == numeral(-1) and is_exp(node))
        or sum(map(is_exp, factors(node))) > 1
        for node in claim.walk()
    )


def matrix_root(context: Context, base: Term, exponent: Term) -> Term | None:
    """A power such as 1/2 or -3/2, if the givens speak of the definiteness of something in the base.

    It is usually one too for AᵀA, and beside an orthogonal matrix.
    """
    value = _rational(exponent)
    if value is None or value.denominator != 2 or not base.shape.is_square or base.shape.is_scalar:
        return None
    names = {part.name for part in base.walk() if hasattr(part, "name") and not part.shape.is_scalar}
    if not any(_speaks_of_definiteness(clause) and names & clause.names for clause in context.scope.givens):
        is_decomposed = any("orthogonal" in clause.properties for clause in context.scope.givens)
        if not (is_decomposed or _is_gram(base)):
            return None
        if context.choices.choose(_ROOT):
            return Pow(base, exponent)
    if isinstance(base, MatMul) and (parts := [factor.free for factor in base.children]) != parts[::-1]:
        raise Undecided("the root of a product that need not be symmetric is not supported")
    root = Spectral("root", base)
    return root if value.numerator == 1 else MatPow(root, number(value.numerator))


def _speaks_of_definiteness(clause: Clause) -> bool:
    is_cone = clause.kind == "set" and r"\mathbb{S}" in clause.names
    is_order = joined(clause.detail, r"\succ", r"\succeq", r"\prec", r"\preceq")
    is_positive = {"diagonal", "positive diagonal"} <= set(clause.properties)
    return is_cone or is_order or is_positive or not _DEFINITE.isdisjoint(clause.properties)


def _is_gram(matrix: Term) -> bool:
    matrix = meaning(matrix)
    return isinstance(matrix, MatMul) and matrix.factors == (transpose(matrix.factors[-1]), matrix.factors[-1])


def _rational(value: Term) -> Fraction | None:
    match value:
        case Number(found):
            return found
        case Pow(Number(found), Number(power)) if found and power == -1:
            return 1 / found
        case Mul(parts):
            total = Fraction(1)
            for part in map(_rational, parts):
                if part is None:
                    return None
                total *= part
            return total
    return None
