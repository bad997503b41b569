"""Named laws, and the normal density."""

from fractions import Fraction

from symsml.elaboration.context import Context, Hint
from symsml.errors import ShapeError, Undecided
from symsml.names.references import reference
from symsml.names.spelling import letter
from symsml.syntax.tree import Bracket, Syntax, factors, items
from symsml.syntax.vocabulary import spellings
from symsml.terms import LAWS, PI, SCALAR, Apply, Det, Distributed, Named, Shape, Statement, Symbol, Term, describe
from symsml.terms.build import divide, inverse, matmul, mul, negate, power, sqrt, subtract, transpose

DENSITY = r"\mathcal{N}(#; #, #)"
_NAMES = spellings(
    r"""normal N Normal Gaussian; uniform U Unif Uniform; exponential Exp Expo Exponential; gamma \Gamma Gamma Gam Ga;
    chi_squared \chi; beta Beta Bet Be; laplace Laplace Lap; bernoulli Bernoulli Bern Ber; binomial Binomial Binom Bin;
    poisson Poisson Poiss Pois Poi Po"""
)


def law_of(node: Syntax) -> tuple[str, tuple[Syntax, ...]]:
    """The law's name in `LAWS`, and its parameters."""
    head, *rest = factors(node)
    named = reference(head)
    law = named and _NAMES.get(letter(named.base))
    if named and law == "chi_squared" and named.lower and not rest:
        return "chi_squared", named.lower
    if law and len(rest) == 1 and isinstance(rest[0], Bracket) and rest[0].opening in "([":
        parameters = items(rest[0].content)
        if len(parameters) == len(LAWS[law].parameters):
            return law, parameters
    raise Undecided("this law is not among the supported ones, with their usual parameters")


def distributed(context: Context, variable: Term, node: Syntax) -> list[Statement]:
    law, parts = law_of(node)
    if not isinstance(variable, Symbol):
        raise Undecided("only a symbol or a member of a family can be given a law")
    if law == "normal":
        parameters = _normal_parameters(context, variable.shape, *parts)
    else:
        parameters = tuple(map(context.value, parts))
        if not all(value.shape.is_scalar for value in (variable, *parameters)):
            raise Undecided("only the normal law is supported for vectors")
    if any(value.random for value in parameters):
        raise Undecided("a law with a random parameter is not supported")
    if law in ("binomial", "chi_squared"):
        context.need_size(parameters[0])
    return [Distributed(variable, law, parameters), *LAWS[law].valid(*parameters)]


def _normal_parameters(context: Context, shape: Shape, mean: Syntax, variance: Syntax) -> tuple[Term, ...]:
    if not shape.is_column:
        raise Undecided("the normal law of a matrix is not supported")
    square = SCALAR if shape.is_scalar else Shape(shape.rows, shape.rows)
    parameters = context.term(mean, Hint(*shape)), context.term(variance, Hint(*square))
    for value, fitting in zip(parameters, (shape, square), strict=True):
        if value.shape != fitting:
            raise ShapeError(f"a normal law's parameter is {describe(value.shape)} where {describe(fitting)} fits")
    return parameters


def density(context: Context, parts: tuple[Syntax, ...]) -> Term:
    if len(parts) != 3:
        raise Undecided(r"write a normal density as \mathcal{N}(x; \mu, \Sigma)")
    point = context.value(parts[0])
    mean, variance = _normal_parameters(context, point.shape, *parts[1:])
    offset = subtract(point, mean)
    if point.shape.is_scalar:
        form, scale = divide(power(offset, 2), variance), mul(2, PI, variance)
    else:
        form = matmul(transpose(offset), inverse(variance), offset)
        scale = mul(power(mul(2, PI), point.shape.rows), Det(variance))
    return Named(DENSITY, (point, mean, variance), divide(Apply("exp", negate(mul(Fraction(1, 2), form))), sqrt(scale)))
