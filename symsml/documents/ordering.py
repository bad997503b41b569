"""Guards against a proof that commutes what may be a matrix, though it was read as a scalar."""

from collections.abc import Iterator
from itertools import chain, combinations, product
from typing import NamedTuple

from symsml.documents.interpretation import Interpretation
from symsml.documents.nodes import (
    MOMENTS,
    calls,
    counters,
    defined_by,
    head,
    is_bold,
    is_capital,
    is_transpose,
    operators,
    parsed,
    signed_terms,
    text_of,
)
from symsml.errors import Undecided
from symsml.names.references import spelled
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Operator, Script, Syntax, factors, items, joined

_COMMUTING_CAPITALS = frozenset("INMTZ")
_TRACE = "tr"


class UnsureOrder(Undecided):
    def __init__(self) -> None:
        super().__init__("it holds only if factors commute that may be matrices: declare them")


def commutes_arrays(claim: str, interpretation: Interpretation) -> bool:
    """Whether the sides order two factors differently, of which both may be arrays and one has no known shape."""
    sides = parse(claim).children[:2]
    if len(sides) < 2 or any(next(operators(side, *MOMENTS), None) for side in sides):
        return False
    reader = _Factors(claim, interpretation)
    left, right = (set(reader.pairs(side)) for side in sides)
    return any(pair[::-1] in other for own, other in ((left, right), (right, left)) for pair in own - other)


class _Factor(NamedTuple):
    name: str
    has_shape: bool


class _Factors:
    def __init__(self, claim: str, interpretation: Interpretation) -> None:
        self.claim, self.atoms = claim, [meaning for _, meaning in interpretation.atoms]
        given = list(parsed(interpretation.given))
        self.defined = {name.text for name in map(defined_by, given) if name}
        self.known = self.defined.union(*(tree.names for tree in given if joined(items(tree)[-1], r"\in")))
        self.has_arrays = any(r"\mathbb{R}^" in latex for latex in interpretation.given)
        self.scalars = counters(parse(claim)) | _COMMUTING_CAPITALS

    def pairs(self, side: Syntax) -> Iterator[tuple[str, str]]:
        """Each two factors in their order. What a trace holds comes after it, and what multiplies it before."""
        for node in side.walk():
            for groups in combinations(self.groups(node), 2):
                for first, second in product(*groups):
                    if not (first.has_shape and second.has_shape) and first.name != second.name:
                        yield (second.name, first.name) if first.name == _TRACE else (first.name, second.name)
            if isinstance(node, Operator) and node.name == _TRACE:
                yield from ((_TRACE, each.name) for each in chain(*self.groups(node.body)) if not each.has_shape)

    def groups(self, node: Syntax) -> list[list[_Factor]]:
        """For each factor of a product, what in it may be an array."""
        arguments = {id(function): bracket for function, bracket in calls(node)}
        parts = [part for part in factors(node) if all(part is not bracket for bracket in arguments.values())]
        return [list(self.arrays(part, arguments.get(id(part)))) for part in parts]

    def arrays(self, part: Syntax, argument: Syntax | None) -> Iterator[_Factor]:
        name = head(part)
        if isinstance(part, Bracket) and part.opening in "([":
            for _, term in signed_terms(part.content):
                yield from chain(*self.groups(term))
        elif isinstance(part, Operator) and part.name == _TRACE:
            yield _Factor(_TRACE, True)
        elif isinstance(part, Operator) and part.name in ("partial", "nabla"):
            if text_of(part, self.claim) in self.atoms and (self.has_arrays or part.name == "nabla"):
                yield _Factor(spelled(part), False)
        elif name and argument:
            if name.text in "kK" and any(map(is_capital, argument.names)) and name.text not in self.defined:
                yield _Factor(name.text + spelled(argument), False)
        elif name and name.text in self.known:
            if is_capital(name.text) or is_bold(name.text) or (isinstance(part, Script) and is_transpose(part.sup)):
                yield _Factor(spelled(part).partition("^")[0], True)
        elif name and name is part and name.text.isupper() and name.text not in self.scalars:
            yield _Factor(name.text, False)
