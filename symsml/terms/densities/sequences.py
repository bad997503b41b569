"""Sequences of variables, cut into blocks so that each stretch in a problem is a list of plain variables.

With the cuts 1, t, t + 1 and T + 1, the stretch x_{1:T} is the three variables x_{1:t-1}, x_t and x_{t+1:T}. With
numbers for all indices, every block is one member.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, pairwise
from typing import NamedTuple, cast

from symsml.errors import Undecided
from symsml.terms.base import Node, Statement, Term
from symsml.terms.build import add, mul, number
from symsml.terms.densities.nodes import (
    Density,
    N,
    Outcome,
    Process,
    ProportionalIn,
    Separated,
    Total,
    Variable,
    nodes_of,
)
from symsml.terms.operators import Fold
from symsml.terms.scalars import Add, Call, Number, Symbol
from symsml.terms.statements import Compare, ForAll
from symsml.terms.substitution import substitute

_LONGEST = 12


class Place(NamedTuple):
    """An index: a symbol, or "" for none, plus a number."""

    base: str
    offset: int

    def __str__(self) -> str:
        return str(self.offset) if not self.base else self.base + (f"{self.offset:+}" if self.offset else "")

    def shifted(self, steps: int) -> "Place":
        return Place(self.base, self.offset + steps)

    @property
    def term(self) -> Term:
        return add(index(self.base), self.offset) if self.base else number(self.offset)


# For a greater and a lesser base, the least difference between them.
Gaps = dict[tuple[str, str], int]


def index(name: str) -> Symbol:
    return Symbol(name, integer=True)


def place_of(term: Term) -> Place:
    match term:
        case Symbol(name):
            return Place(name, 0)
        case Number(value) if value.denominator == 1:
            return Place("", int(value))
        case Add(terms):
            places = list(map(place_of, terms))
            if len(bases := [place.base for place in places if place.base]) <= 1:
                return Place("".join(bases), sum(place.offset for place in places))
    raise Undecided("an index of a random sequence must be a symbol plus a number")


def with_index(node: N, name: str, place: Place) -> N:
    return substitute(node, {index(name): place.term})


def gaps_in(hypotheses: Sequence[Statement]) -> Gaps:
    """The hypotheses of the form T ≥ t + 1."""
    gaps: Gaps = {}
    for each in hypotheses:
        if isinstance(each, Compare) and each.relation == "≥" and isinstance(each.left, Symbol):
            lesser = place_of(each.right)
            pair = each.left.name, lesser.base
            gaps[pair] = max(lesser.offset, gaps.get(pair, lesser.offset))
    return gaps


def written_out(node: N) -> N:
    """The node with each sum and product between two numbers written term by term."""
    if Fold not in node.kinds:
        return node
    if isinstance(node, Fold):
        lower, upper = place_of(node.lower), place_of(node.upper)
        if lower.base == upper.base and upper.offset - lower.offset < _LONGEST:
            places = [Place(lower.base, offset) for offset in range(lower.offset, upper.offset + 1)]
            parts = [written_out(with_index(node.body, node.index.name, place)) for place in places]
            return cast(N, add(*parts) if node.operation == "sum" else mul(*parts))
    return node.map(written_out)


def cuts_of(variable: Variable) -> tuple[Place, Place]:
    """Where it starts, and where what follows it starts."""
    return place_of(variable.places[0]), place_of(variable.places[-1]).shifted(1)


class Blocks:
    """The blocks of the sequences in `nodes`. `order` lists the bases from least to greatest, and takes them far apart.

    Only the families in `ordered` are cut. In the others, members with different indices are different variables.
    """

    def __init__(self, nodes: Sequence[Node], ordered: set[str], order: Sequence[str]) -> None:
        self.order = order
        self.members = [each for each in nodes_of(Variable, *nodes) if each.places]
        self.cuts: dict[str, list[Place]] = {}
        for family in ordered:
            cuts = {cut for each in self.members if each.name == family for cut in cuts_of(each)}
            between = {
                Place(low.base, offset)
                for low in cuts
                for high in cuts
                if low.base == high.base and high.offset - low.offset <= _LONGEST
                for offset in range(low.offset, high.offset)
            }
            self.cuts[family] = sorted(cuts | between, key=self._rank)

    def _rank(self, place: Place) -> tuple[int, int]:
        return self.order.index(place.base), place.offset

    def of(self, variable: Variable) -> tuple[Variable, ...]:
        if not variable.places:
            return (variable,)
        start, end = cuts_of(variable)
        family = variable.name.replace("'", "") if variable.name not in self.cuts else variable.name
        if family not in self.cuts:
            if variable.places[1:]:
                raise Undecided("a stretch of a sequence is used in one place only")
            return (_block(variable.name, start, end),)
        cuts = self.cuts[family]
        if start not in cuts or end not in cuts:
            raise Undecided("the order of two indices is not known")
        return tuple(_block(variable.name, *pair) for pair in pairwise(cuts[cuts.index(start) : cuts.index(end) + 1]))

    def all_of(self, variables: Sequence[Variable]) -> tuple[Variable, ...]:
        return tuple(block for variable in variables for block in self.of(variable))

    def flat(self, node: N) -> N:
        """The node in plain variables."""
        return cast(N, self._flat(node))

    def _flat(self, node: Node) -> Node:
        match node:
            case Fold():
                raise Undecided("a sum or product of any length stands where no rule reaches it")
            case Variable():
                blocks = self.of(node)
                return Call(f"({', '.join('#' * len(blocks))})", blocks) if node.places[1:] else blocks[0]
            case Density(law, outcomes, conditions):
                return Density(self.flat(law), self._outcomes(outcomes), self._outcomes(conditions))
            case Total(bound, domain, body, is_integral):
                total = self.flat(body)
                for pair in zip(self.of(bound), self.of(domain), strict=True):
                    total = Total(*pair, total, is_integral)
                return total
            case Separated(law, left, right, given):
                return Separated(self.flat(law), self.all_of(left), self.all_of(right), self.all_of(given))
            case ProportionalIn(left, right, variables):
                return ProportionalIn(self.flat(left), self.flat(right), self.all_of(variables))
        return node.map(self._flat)

    def _outcomes(self, outcomes: tuple[Outcome, ...]) -> tuple[Outcome, ...]:
        found = []
        for outcome in outcomes:
            variable, value = outcome.variable, outcome.value
            is_stretch = isinstance(value, Variable) and bool(value.places[1:])
            values = self.of(value) if isinstance(value, Variable) and is_stretch else (self.flat(value),)
            if bool(variable.places[1:]) != is_stretch or len(values) != len(self.of(variable)):
                raise Undecided("a stretch of a sequence needs a value of its own length")
            found += [Outcome(*pair) for pair in zip(self.of(variable), values, strict=True)]
        return tuple(found)

    def instances(self, hypothesis: Statement) -> Iterator[Statement]:
        """What the hypothesis says of these blocks. An instance that needs other blocks is left out."""
        if isinstance(hypothesis, Process):
            yield from self._separations(hypothesis)
        elif isinstance(hypothesis, ForAll):
            for place in self._places():
                instance = with_index(hypothesis.body, hypothesis.index.name, place)
                if all(each in self._known() for each in self._blocks_in(instance)):
                    yield from self.instances(instance)
        else:
            with suppress(Undecided):
                yield self.flat(written_out(hypothesis))

    def _places(self) -> list[Place]:
        cuts = [
            *(cut for each in self.members for cut in cuts_of(each)),
            *chain(*self.cuts.values()),
        ]
        return list(dict.fromkeys(cut.shifted(step) for cut in cuts for step in (0, -1)))

    def _known(self) -> set[Variable]:
        whole = {_block(family, *pair) for family, cuts in self.cuts.items() for pair in pairwise(cuts)}
        return whole.union(self.all_of(self.members))

    def _blocks_in(self, node: Node) -> list[Variable | None]:
        """The blocks of its densities' sequences, with None for a stretch that has none."""
        roots: Sequence[Node] = nodes_of(Density, node) or [node]
        try:
            return list(self.all_of([each for each in nodes_of(Variable, *roots) if each.places]))
        except Undecided:
            return [None]

    def _separations(self, process: Process) -> Iterator[Separated]:
        pairs = list(pairwise(self.cuts.get(process.family, [])))
        blocks = tuple(_block(process.family, *pair) for pair in pairs)
        law, given = self.flat(process.law), self.all_of(process.given)
        for place, (start, end) in enumerate(pairs):
            if process.kind == "independent":
                yield Separated(law, blocks[:place], (blocks[place],), given)
            elif end == start.shifted(1):
                yield Separated(law, blocks[:place], blocks[place + 1 :], (blocks[place], *given))


def _block(family: str, start: Place, end: Place) -> Variable:
    last = end.shifted(-1)
    return Variable(family.replace("#", str(start) if start == last else f"{start}:{last}"))


def stretched(nodes: Sequence[Node]) -> set[str]:
    """The families whose order matters: those with a stretch, and the processes."""
    stretches = {each.name for each in nodes_of(Variable, *nodes) if each.places[1:]}
    return stretches | {each.family for each in nodes_of(Process, *nodes)}


def is_of_family(block: str, family: str) -> bool:
    """Whether the plain variable is the one called `family`, or a block of that sequence."""
    before, slot, after = family.partition("#")
    return block.startswith(before) and block.endswith(after) if slot else block == family
