"""The divergence between two named laws of one family, and the entropy of one, in closed form and in nats."""

from fractions import Fraction

from symsml.elaboration.context import Context
from symsml.elaboration.probability.laws import normal_parameters
from symsml.errors import ShapeError, Undecided
from symsml.names.law_notation import Law, looks_like_matrix
from symsml.names.spelling import letter
from symsml.syntax.tree import Name, Operator, Script, Syntax, factors
from symsml.terms import ONE, PI, Apply, Det, Fold, Identity, Named, Shape, Symbol, Term, Trace
from symsml.terms.abbreviations import DIAG, entry, inner, zeros
from symsml.terms.build import (
    add,
    compare,
    divide,
    fresh_index,
    inverse,
    matmul,
    meaning,
    mul,
    negate,
    power,
    split_scalars,
    subtract,
    transpose,
)
from symsml.terms.drawn import may_be_deviation, row_of

_HALF = Fraction(1, 2)
_OF_SCALARS = ("bernoulli", "poisson", "exponential", "laplace")


def measure_term(context: Context, laws: list[Law]) -> Term:
    """The entropy of one law, or the divergence of the first from the second."""
    family = laws[0][0]
    if laws[-1][0] != family or family not in ("normal", "categorical", *_OF_SCALARS):
        raise Undecided("a divergence needs two normal, categorical, Bernoulli, Poisson, exponential or Laplace laws")
    nodes = (node for claim in context.scope.claims for part in claim.parts for node in part.walk())
    if any(isinstance(node, Operator) and node.name == "log" and node.sub for node in nodes):
        raise Undecided("a divergence or an entropy of named laws is supported in nats only")
    parameters = _normals(context, laws) if family == "normal" else [tuple(map(context.value, p)) for _, p in laws]
    flat = tuple(value for each in parameters for value in each)
    if family == "categorical":
        if flat[0].shape.is_scalar or not flat[0].shape.is_column or flat[0].shape != flat[-1].shape or context.bound:
            raise Undecided(r"declare the weights of a categorical law as a vector, as in p \in \Delta^{K-1}")
        context.found.sets.facts += [fact for each in flat for fact in row_of(family).valid(each)]
    elif family != "normal" and not all(value.shape.is_scalar for value in flat):
        raise Undecided("only the normal law is supported for vectors")
    _refuse_hidden_vectors(context, laws, flat)
    written = [f"{row_of(family).latex}({', '.join('#' * len(each))})" for each in parameters]
    if laws[1:]:
        form = r"\mathrm{KL}(" + r" \,\|\, ".join(written) + ")"
        return Named(form, flat, _normal_divergence(*flat) if family == "normal" else _divergence(family, flat))
    return Named(f"H({written[0]})", flat, _entropy(family, flat))


def _refuse_hidden_vectors(context: Context, laws: list[Law], parameters: tuple[Term, ...]) -> None:
    """A σ that was read as a scalar is meant as a vector if the claim has a σⱼ that the laws do not."""
    scalars = {
        letter(n.name)
        for each in parameters
        for n in each.walk()
        if isinstance(n, Symbol) and n.shape.is_scalar and not n.indices
    }
    own = {_member(node) for _, parts in laws for part in parts for node in part.walk()}
    for node in (node for claim in context.scope.claims for part in claim.parts for node in part.walk()):
        if (member := _member(node)) and member not in own and member[0] in scalars:
            raise Undecided(rf"declare {member[0]} as a vector, and write the covariance with \operatorname{{diag}}")


def _member(node: Syntax) -> tuple[str, Syntax] | None:
    """The letter and the subscript."""
    if isinstance(node, Script) and isinstance(node.base, Name) and node.sub:
        return letter(node.base.text), node.sub
    return None


def _normals(context: Context, laws: list[Law]) -> list[tuple[Term, ...]]:
    written: list[Syntax] = [part for _, parts in laws for part in parts]
    sizes = [value.shape.rows for value in map(context.attempt, written) if value and not value.shape.is_scalar]
    if not sizes and any(looks_like_matrix(part) for spread in written[1::2] for part in factors(spread)):
        raise Undecided(r"declare the size of the normal laws, as in \mu \in \mathbb{R}^d")
    try:
        parameters = [normal_parameters(context, Shape(sizes[0] if sizes else ONE, ONE), *parts) for _, parts in laws]
    except ShapeError as error:
        # Papers write N(μ, σ²) for a diagonal covariance, so this is no mistake.
        raise Undecided(f"{error}: declare the mean, and write the covariance as a matrix") from error
    for _, spread in parameters:
        if may_be_deviation(spread):
            raise Undecided("the second parameter of a normal law is its variance: write σ² if σ is the deviation")
        if not spread.shape.is_scalar and _diagonal(spread) is None:
            if context.bound or spread.random:
                raise Undecided("a full covariance matrix is supported in a divergence only outside sums and means")
            context.found.sets.facts.append(compare(spread, "≻", zeros(spread.shape)))
    return parameters


def _log(value: Term) -> Term:
    return Apply("log", value)


def _diagonal(spread: Term) -> Term | None:
    """The diagonal of a diagonal matrix: a scalar if it is a multiple of the identity."""
    scale, matrix = split_scalars(spread)
    if spread.shape.is_scalar:
        return spread
    if isinstance(meaning(matrix), Identity):
        return scale
    is_diagonal = isinstance(matrix, Named) and matrix.form == DIAG
    return mul(scale, matrix.arguments[0]) if isinstance(matrix, Named) and is_diagonal else None


def _log_determinant(spread: Term) -> Term:
    diagonal, size = _diagonal(spread), spread.shape.rows
    if diagonal is None:
        return _log(Det(spread))
    index = fresh_index(spread)
    if diagonal.shape.is_scalar:
        return mul(size, _log(diagonal))
    return Fold("sum", index, ONE, size, _log(entry(diagonal, index)))


def _normal_divergence(mean: Term, spread: Term, other_mean: Term, other: Term) -> Term:
    gap, size, diagonal = subtract(mean, other_mean), mean.shape.rows, _diagonal(other)
    if diagonal is None:
        fit = add(Trace(matmul(inverse(other), spread)), matmul(transpose(gap), inverse(other), gap))
    elif diagonal.shape.is_scalar:
        fit = divide(add(spread if size == ONE else Trace(spread), inner(gap, gap)), diagonal)
    else:
        i = fresh_index(gap, spread, other)
        fit = Fold("sum", i, ONE, size, divide(add(entry(spread, i, i), power(entry(gap, i), 2)), entry(diagonal, i)))
    return mul(_HALF, add(fit, negate(size), _log_determinant(other), negate(_log_determinant(spread))))


def _divergence(family: str, parameters: tuple[Term, ...]) -> Term:
    if family == "laplace":
        centre, p, other_centre, q = parameters
        gap = Apply("abs", subtract(centre, other_centre))
        return add(_log(q), negate(_log(p)), divide(add(gap, mul(p, Apply("exp", negate(divide(gap, p))))), q), -1)
    p, q = parameters
    if family == "categorical":
        k = fresh_index(p, q)
        return Fold("sum", k, ONE, p.shape.rows, mul(entry(p, k), subtract(_log(entry(p, k)), _log(entry(q, k)))))
    ratio = subtract(_log(p), _log(q))
    if family == "bernoulli":
        return add(mul(p, ratio), mul(subtract(1, p), subtract(_log(subtract(1, p)), _log(subtract(1, q)))))
    return add(mul(p, ratio), q, negate(p)) if family == "poisson" else add(ratio, divide(q, p), -1)


def _entropy(family: str, parameters: tuple[Term, ...]) -> Term:
    last = parameters[-1]
    match family:
        case "normal":
            return mul(_HALF, add(mul(last.shape.rows, add(1, _log(mul(2, PI)))), _log_determinant(last)))
        case "bernoulli":
            return negate(add(mul(last, _log(last)), mul(subtract(1, last), _log(subtract(1, last)))))
        case "categorical":
            k = fresh_index(last)
            return negate(Fold("sum", k, ONE, last.shape.rows, mul(entry(last, k), _log(entry(last, k)))))
        case "exponential":
            return subtract(1, _log(last))
        case "laplace":
            return add(1, _log(mul(2, last)))
    raise Undecided("the entropy of this law has no closed form")
