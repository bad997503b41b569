"""Conditional normal laws as a mean plus noise, and conditioning among variables that are jointly normal."""

from typing import NamedTuple

from symsml.checking.laws.models import Model, sources
from symsml.errors import Undecided
from symsml.terms import (
    ONE,
    ZERO,
    Distributed,
    Expectation,
    Independent,
    Node,
    Statement,
    Symbol,
    Term,
)
from symsml.terms.abbreviations import covariance, variance, zeros
from symsml.terms.build import add, fresh_name, inverse, matmul, mul, sqrt, subtract
from symsml.terms.drawn import Drawn

Observation = tuple[Term, Term]  # a variable, and its value


class Noises(NamedTuple):
    """`values` writes each conditionally normal variable in terms of noise, of which `hypotheses` speak.

    They make a noise independent of all that its variable descends from. `unrelated` adds all the other variables.
    """

    values: dict[Node, Term]
    hypotheses: tuple[Statement, ...]
    unrelated: tuple[Statement, ...]


def replaced(node: Node, values: dict[Node, Term]) -> Node:
    """Unlike `substitute`, it tells the members of a family apart."""
    return values[node] if node in values else node.map(lambda child: replaced(child, values))


def as_noises(model: Model, taken: frozenset[str]) -> Noises:
    pending = [h for h in model.hypotheses if isinstance(h, Drawn) and h.law == "normal"]
    values: dict[Node, Term] = {}
    hypotheses: list[Statement] = [h for h in model.hypotheses if h not in pending]
    noises: dict[Symbol, Symbol] = {}
    lineage: dict[Term, list[Symbol]] = {}
    while pending:
        law = next((h for h in pending if not any(other.value in sources(*h.given) for other in pending)), None)
        if law is None:
            raise Undecided("the conditional laws depend on each other in a circle")
        pending.remove(law)
        assert isinstance(law.value, Symbol)
        name = fresh_name(r"\varepsilon", taken.union(noise.name for noise in noises.values()))
        noise = noises[law.value] = Symbol(name, law.value.shape, is_random=True)
        mean, spread = (_term(replaced(each, values)) for each in law.parameters)
        if spread.random and not spread.shape.is_scalar:
            raise Undecided("a random covariance matrix is not supported")
        values[law.value] = add(mean, mul(sqrt(spread), noise) if spread.random else noise)
        own = (ZERO, ONE) if spread.random else (zeros(mean.shape), spread)
        ancestors = list(dict.fromkeys(a for parent in sources(*law.given) for a in lineage.get(parent, [parent])))
        lineage[law.value] = [*ancestors, noise]
        hypotheses.append(Distributed(noise, "normal", own))
        hypotheses += [Independent((tuple(ancestors), (noise,)))] if ancestors else []
    if any(each in values for each in sources(*[h for h in hypotheses if not isinstance(h, Drawn)])):
        raise Undecided("a variable with a conditional law is supported only if no other given is about it")
    roots = tuple(each for each in sources(*hypotheses) if each not in noises.values())
    groups = tuple(filter(None, (roots, *[(noise,) for noise in noises.values()])))
    unrelated = (Independent(groups),) if groups[1:] else ()
    return Noises(values, tuple(hypotheses), unrelated)


def _term(node: Node) -> Term:
    assert isinstance(node, Term)
    return node


def _times(left: Term, right: Term) -> Term:
    return mul(left, right) if left.shape.is_scalar or right.shape.is_scalar else matmul(left, right)


def conditioned(value: Term, observations: list[Observation]) -> tuple[Term, Term]:
    """The conditional mean of a value that is jointly normal with what is observed, and what that leaves of it.

    Each observation is first made uncorrelated with those before it. The rest is independent of them all.
    """
    mean: Term = Expectation(value)
    rest = value
    for place, (variable, seen) in enumerate(observations):
        expected, news = conditioned(variable, observations[:place])
        gain = _times(covariance(value, news), inverse(variance(news)))
        mean, rest = add(mean, _times(gain, subtract(seen, expected))), subtract(rest, _times(gain, news))
    return mean, rest
