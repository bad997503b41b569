"""Expectations, variances and probabilities."""

from symsml.elaboration.algebra.powers import raised
from symsml.elaboration.algebra.products import product
from symsml.elaboration.calls import is_statement
from symsml.elaboration.context import Context
from symsml.elaboration.symbols import missing_randomness
from symsml.errors import Undecided
from symsml.names.references import bare
from symsml.syntax.tree import Bracket, Operator, Syntax, items, joined
from symsml.terms import Expectation, Named, Node, Statement, Symbol, Term
from symsml.terms import abbreviations as short
from symsml.terms.build import divide, meaning, mul, sqrt, subtract, transpose


def moment_term(context: Context, node: Operator) -> Term:
    is_enclosed = isinstance(node.body, Bracket) and node.body.opening in ("(", "[", r"\{", "{")
    content = node.body.children[0] if is_enclosed else node.body
    subject, *conditions = items(content, r"\mid")
    if conditions[1:] or joined(content, ";", ":", r"\|") or (conditions and node.name == "indicator"):
        raise Undecided(f"{node.name} takes one bar between what is averaged and what is given")
    given = conditions[0] if conditions else None
    if node.name == "indicator":
        value = short.indicator(context.statement(subject))
    elif node.name == "Pr":
        value = _probability(context, context.statement(subject), given)
    else:
        value = _moment(context, node, tuple(map(context.value, items(subject))), given)
    if node.sub is not None:
        _check_averaged(context, node.sub, value)
    return value if node.sup is None else raised(context, value, node.sup)


def _probability(context: Context, event: Statement, given: Syntax | None) -> Term:
    _need_random(context, "a probability", event)
    if given is None or all(is_statement(context, part) for part in items(given)):
        return short.probability(event, context.statement(given) if given else None)
    return Expectation(short.indicator(event), _variables(context, given))


def _variables(context: Context, given: Syntax | None) -> tuple[Term, ...]:
    if given is not None and any(is_statement(context, part) for part in items(given)):
        raise Undecided("conditioning on an event and a variable at once is not supported")
    values = tuple(map(context.value, items(given))) if given else ()
    for value in values:
        if not value.random:
            raise missing_randomness("what follows the bar is not random", min(value.free, default="Y"))
    return values


def _moment(context: Context, node: Operator, values: tuple[Term, ...], given: Syntax | None) -> Term:
    name = node.name
    if len(values) not in {"Cov": (1, 2), "Corr": (2,)}.get(name, (1,)):
        raise context.error(f"expected {'two arguments' if name[0] == 'C' else 'one argument'} of {name}", node.body)
    _need_random(context, name, *values)
    if given is not None and all(is_statement(context, part) for part in items(given)):
        return _given_event(name, values, context.statement(given))
    known = _variables(context, given)
    if name == "E":
        return Expectation(values[0], known)
    if name in ("Var", "Cov"):
        return short.covariance(values[0], values[1], known) if values[1:] else short.variance(values[0], known)
    if known or not all(value.shape.is_scalar for value in values):
        raise Undecided(f"{name} is supported for scalars, with no condition")
    spread = sqrt(mul(*map(short.variance, values)))
    if name == "SD":
        return Named(r"\operatorname{SD}[#]", values, spread)
    return Named(r"\operatorname{Corr}[#, #]", values, divide(short.covariance(values[0], values[1]), spread))


def _given_event(name: str, values: tuple[Term, ...], event: Statement) -> Term:
    happens = meaning(short.indicator(event))

    def mean(value: Term) -> Term:
        return divide(Expectation(mul(value, happens)), Expectation(happens))

    if name == "E":
        return Named(r"\mathbb{E}[# \mid #]", (values[0], happens), mean(values[0]))
    if name not in ("Var", "Cov"):
        raise Undecided(f"{name} is supported for scalars, with no condition")
    left, right = values[0], transpose(values[-1])
    central = subtract(mean(product([left, right])), product([mean(left), mean(right)]))
    return Named(
        short.CONDITIONAL_COVARIANCE if values[1:] else short.CONDITIONAL_VARIANCE, (*values, happens), central
    )


def _need_random(context: Context, operation: str, *nodes: Node) -> None:
    """Refuse to average what is constant only by default."""
    scope = context.scope
    names = sorted(frozenset().union(*[node.free for node in nodes]) - scope.integers - scope.constants)
    if any(node.random for node in nodes) or not scope.random.isdisjoint(names):
        return
    for name in names:
        is_real = name in scope.sets and not scope.is_array(name) and name.islower()
        if name in context.found.symbols and not is_real and not (scope.random and name in scope.mentioned):
            raise missing_randomness(f"{operation} is applied to nothing random", name)


def _sources(node: Node) -> set[str]:
    """The random symbols on which the value depends."""
    if not node.random:
        return set()
    if isinstance(node, Symbol):
        return {node.name}
    parts = (
        node.given if isinstance(node, Expectation) else (node.meaning,) if isinstance(node, Named) else node.children
    )
    return set().union(*map(_sources, parts))


def _check_averaged(context: Context, sub: Syntax, value: Term) -> None:
    """E_X is the whole expectation only if nothing else is random under it."""
    keys = {named and context.scope.owner(named) for named in map(bare, items(sub))}
    if not keys <= context.scope.random:
        raise Undecided("only random variables are supported under an expectation's sign, not a density or a parameter")
    outermost = next(node for node in meaning(value).walk() if isinstance(node, Expectation))
    if not _sources(outermost.body) <= keys:
        raise Undecided("an expectation over some of the random variables is not supported: write it as E[... | Y]")
