"""The divergence between two named laws, as a mean under the first of them."""

from contextlib import suppress
from typing import NamedTuple

from symsml.deriving.forms.arithmetic import minus
from symsml.deriving.forms.printing import printed
from symsml.deriving.optima.programs import declaration
from symsml.deriving.rules.functions import log
from symsml.deriving.rules.laws import density
from symsml.deriving.sheet import Sheet
from symsml.deriving.workspace import Workspace
from symsml.errors import ShapeError, Undecided
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Syntax, factors, items
from symsml.terms import ONE, Distributed, Expectation, Shape, Symbol

_NAMES = {r"\mathrm{KL}", r"\mathbb{KL}", r"\mathcal{KL}"}


class Mean(NamedTuple):
    """An expression, and the givens about the variable that it averages over."""

    text: str
    given: tuple[str, ...]


def as_mean(space: Workspace) -> Mean | None:
    """None unless the whole problem is KL(P ‖ Q), for two laws that have densities."""
    text = space.texts[0]
    *heads, bracket = factors(parse(text))
    if len(heads) != 1 or heads[0].names.isdisjoint(_NAMES) or not isinstance(bracket, Bracket):
        return None
    laws = items(bracket.content, r"\|", ",")
    if len(laws) != 2 or not all(isinstance(factors(law)[-1], Bracket) for law in laws):
        return None
    point = Symbol(Sheet(space).fresh("xzuvs"), _shape(space, text, laws))
    declared = () if point.shape.is_scalar else (declaration(point),)
    givens = [(*declared, rf"{point.name} \sim {_source(text, law)}") for law in laws]
    first, second = (_law(point.name, (*space.given, *given)) for given in givens)
    if first is None or second is None:
        return None
    logs = [log(density(law, first.variable)) for law in (first, second)]
    return Mean(printed(Expectation(minus(*logs))), givens[0])


def _source(text: str, node: Syntax) -> str:
    return text[slice(*node.span)]


def _shape(space: Workspace, text: str, laws: tuple[Syntax, ...]) -> Shape:
    """That of the variable, which any parameter that is an array shows."""
    for bracket in (factors(law)[-1] for law in laws):
        assert isinstance(bracket, Bracket)
        for parameter in items(bracket.content):
            with suppress(ShapeError, Undecided):
                if not (shape := space.alone(_source(text, parameter)).shape).is_scalar:
                    return Shape(shape.rows, ONE)
    return ONE.shape


def _law(name: str, given: tuple[str, ...]) -> Distributed | None:
    space = Workspace([name], given)
    with suppress(Undecided):
        variable = space.term(name)
        return space.facts().law_of(variable)
    return None
