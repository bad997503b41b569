"""Named laws, and the normal density."""

from fractions import Fraction

from symsml.elaboration.context import Context, Hint
from symsml.errors import ShapeError, Undecided
from symsml.names.law_notation import Law, named_law
from symsml.syntax.tree import Syntax, items, joined, unwrapped
from symsml.terms import LAWS, PI, SCALAR, And, Apply, Det, Distributed, Named, Shape, Statement, Symbol, Term, describe
from symsml.terms.abbreviations import indicator
from symsml.terms.build import divide, inverse, matmul, meaning, mul, negate, power, sqrt, subtract, transpose
from symsml.terms.drawn import Drawn, row_of

DENSITY = r"\mathcal{N}(#; #, #)"


def law_of(node: Syntax) -> tuple[str, tuple[Syntax, ...]]:
    """The law's name in `LAWS`, and its parameters."""
    found = named_law(node)
    if found is None or found[0] not in LAWS:
        raise Undecided("this law is not among the supported ones, with their usual parameters")
    return found


def drawn(context: Context, subject: Syntax, written: Law) -> Statement:
    """`value ~ law` or `value | conditions ~ law`. As a given, it also says that the parameters are valid."""
    law, parts = written
    first, *rest = items(unwrapped(subject), r"\mid")
    value = context.value(first)
    conditions = [part for group in rest for part in items(group)]
    given = tuple(
        meaning(indicator(context.statement(part))) if joined(part, "=") else context.value(part) for part in conditions
    )
    if not all(each.random for each in (value, *given)):
        raise Undecided("only what is random has a law, or is a condition of one: give the laws of its variables")
    parameters = (
        normal_parameters(context, value.shape, *parts) if law == "normal" else tuple(map(context.value, parts))
    )
    _check_shapes(law, value, parameters)
    variables = {node for each in parameters for node in each.walk() if isinstance(node, Symbol) and each.random}
    if any(each.is_random and not any(each in known.walk() for known in given) for each in variables):
        raise Undecided("a random parameter of a law must stand after the bar, as in x \\mid z \\sim ...")
    if law in ("binomial", "multinomial"):
        context.need_size(parameters[0])
    statement = Drawn(value, law, parameters, given)
    if not any(subject is node for clause in context.scope.hypotheses for node in clause.parts[0].walk()):
        return statement
    if any(joined(part, "=") for part in conditions):
        raise Undecided("a law may be given for all values of its conditions, not for one")
    if law == "categorical" and value.shape.is_scalar and not _is_used_as_label(context, first):
        raise Undecided("declare a categorical variable as a vector if it is one-hot, or compare it with a label")
    if given:
        context.assume("a conditional law also holds given all that its conditions descend from", "hierarchical-model")
    return And((statement, *[each for each in row_of(law).valid(*parameters) if not each.random]))


def _is_used_as_label(context: Context, variable: Syntax) -> bool:
    """Whether the claims mention it only as in z = k."""
    nodes = [node for claim in context.scope.claims for part in claim.parts for node in part.walk()]
    return nodes.count(variable) == sum(joined(node, "=") and node.children[0] == variable for node in nodes)


def _check_shapes(law: str, value: Term, parameters: tuple[Term, ...]) -> None:
    *others, last = parameters
    if law in ("dirichlet", "multinomial", "categorical"):
        is_label = law == "categorical" and value.shape.is_scalar
        fits = last.shape.is_column and not last.shape.is_scalar and (is_label or value.shape == last.shape)
        if not fits or not all(each.shape.is_scalar for each in others):
            raise Undecided(r"declare the parameter of this law as a vector, as in \alpha \in \mathbb{R}^K")
    elif law != "normal" and not all(each.shape.is_scalar for each in (value, *parameters)):
        raise Undecided("this law is supported for scalars only")


def distributed(context: Context, variable: Term, node: Syntax) -> list[Statement]:
    law, parts = law_of(node)
    if not isinstance(variable, Symbol):
        raise Undecided("only a symbol or a member of a family can be given a law")
    if law == "normal":
        parameters = normal_parameters(context, variable.shape, *parts)
    else:
        parameters = tuple(map(context.value, parts))
        if not all(value.shape.is_scalar for value in (variable, *parameters)):
            raise Undecided("only the normal law is supported for vectors")
    if any(value.random for value in parameters):
        raise Undecided("a law with a random parameter is not supported")
    if law in ("binomial", "chi_squared"):
        context.need_size(parameters[0])
    return [Distributed(variable, law, parameters), *LAWS[law].valid(*parameters)]


def normal_parameters(context: Context, shape: Shape, mean: Syntax, variance: Syntax) -> tuple[Term, ...]:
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
    mean, variance = normal_parameters(context, point.shape, *parts[1:])
    offset = subtract(point, mean)
    if point.shape.is_scalar:
        form, scale = divide(power(offset, 2), variance), mul(2, PI, variance)
    else:
        form = matmul(transpose(offset), inverse(variance), offset)
        scale = mul(power(mul(2, PI), point.shape.rows), Det(variance))
    return Named(DENSITY, (point, mean, variance), divide(Apply("exp", negate(mul(Fraction(1, 2), form))), sqrt(scale)))
