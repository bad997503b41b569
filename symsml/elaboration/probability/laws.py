"""Named laws, and the normal density."""

from fractions import Fraction

from symsml.elaboration.context import Context, Hint
from symsml.errors import ShapeError, Undecided
from symsml.names.choices import Doubt
from symsml.names.law_notation import Law, named_law
from symsml.names.references import reference
from symsml.syntax.tree import Syntax, is_name, items, joined, unwrapped
from symsml.terms import LAWS, PI, SCALAR, And, Apply, Det, Distributed, Named, Shape, Statement, Symbol, Term, describe
from symsml.terms.abbreviations import indicator
from symsml.terms.build import divide, inverse, matmul, meaning, mul, negate, power, sqrt, subtract, transpose
from symsml.terms.drawn import SAMPLE_OF, Drawn, row_of

DENSITY = r"\mathcal{N}(#; #, #)"
_SCALE = Doubt(
    "rate-or-scale", "usual", ("θ is the rate", "θ is the scale"), r"add \text{ with scale } \theta if it is that"
)
_GEOMETRIC = Doubt(
    "geometric-support",
    "usual",
    ("a geometric variable counts the trials", "it counts the failures"),
    r"give its values, as in N \in \{0, 1, \dots\}",
)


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
    if law == "geometric":
        law = "failures" if context.choices.choose(_GEOMETRIC) else "trials"
    parameters = _parameters(context, law, value, parts)
    _check_shapes(law, value, parameters)
    variables = {node for each in parameters for node in each.walk() if isinstance(node, Symbol) and each.random}
    if any(each.is_random and not any(each in known.walk() for known in given) for each in variables):
        raise Undecided("a random parameter of a law must stand after the bar, as in x \\mid z \\sim ...")
    if law in ("binomial", "multinomial", SAMPLE_OF + "binomial"):
        context.need_size(parameters[0])
    statement = Drawn(value, law, parameters, given)
    if not any(subject is node for clause in context.scope.hypotheses for node in clause.parts[0].walk()):
        return statement
    if any(joined(part, "=") for part in conditions):
        raise Undecided("a law may be given for all values of its conditions, not for one")
    if law == "categorical" and value.shape.is_scalar and not _is_used_as_label(context, first):
        raise Undecided("declare a categorical variable as a vector if it is one-hot, or compare it with a label")
    if law.startswith(SAMPLE_OF):
        context.assume("the members of the sample are independent given their parameter", "hierarchical-model")
    elif given:
        context.assume("a conditional law also holds given all that its conditions descend from", "hierarchical-model")
    return And((statement, *[each for each in row_of(law).valid(*parameters) if not each.random]))


def _parameters(context: Context, law: str, value: Term, parts: tuple[Syntax, ...]) -> tuple[Term, ...]:
    if law == "normal":
        return normal_parameters(context, value.shape, *parts)
    if law != "wishart":
        return tuple(map(context.value, parts))
    # Books differ on which comes first, the degrees of freedom or the scale matrix.
    parameters = [context.attempt(part) or context.term(part, Hint(*value.shape)) for part in parts]
    return tuple(sorted(parameters, key=lambda each: not each.shape.is_scalar))


def _is_used_as_label(context: Context, variable: Syntax) -> bool:
    """Whether the claims mention it only as in z = k, or as the subscript of a mean or of an array."""
    nodes = [node for claim in context.scope.claims for part in claim.parts for node in part.walk()]
    compared = sum(joined(node, "=") and node.children[0] == variable for node in nodes)
    scope, indexed = context.scope, [node for node in nodes if getattr(node, "sub", None) == variable]
    fitting = [n for n in indexed if (named := reference(n)) is None or scope.is_array(scope.owner(named))]
    return nodes.count(variable) == compared + len(fitting)


def _check_shapes(law: str, value: Term, parameters: tuple[Term, ...]) -> None:
    *others, last = parameters
    if law in ("dirichlet", "multinomial", "categorical"):
        is_label = law == "categorical" and value.shape.is_scalar
        fits = last.shape.is_column and not last.shape.is_scalar and (is_label or value.shape == last.shape)
        if not fits or not all(each.shape.is_scalar for each in others):
            raise Undecided(r"declare the parameter of this law as a vector, as in \alpha \in \mathbb{R}^K")
    elif law == "wishart":
        if value.shape.is_scalar or not (
            value.shape.is_square and value.shape == last.shape and others[0].shape.is_scalar
        ):
            raise Undecided(r"declare the scale of a Wishart law as a matrix, as in V \in \mathbb{R}^{d \times d}")
    elif law.startswith(SAMPLE_OF):
        if law.removeprefix(SAMPLE_OF) not in LAWS or not all(each.shape.is_scalar for each in parameters):
            raise Undecided("a whole sample is supported as a condition if its members are numbers")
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
    if law in ("gamma", "exponential") and is_name(parts[-1], r"\theta") and context.choices.choose(_SCALE):
        parameters = (*parameters[:-1], power(parameters[-1], -1))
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
