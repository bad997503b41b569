"""Expectations: linearity first, then independence, then the named laws. What is left is a moment atom.

Nothing is assumed independent unless a hypothesis says so of exactly the variables at hand.
"""

from collections.abc import Iterable
from itertools import product as tuples

from flint import fmpq

from symsml.algebra.entries import ENTRY, family_indices
from symsml.algebra.lowering import Lowering
from symsml.algebra.named_laws import law_moment
from symsml.algebra.patterns import Quantified, match_indices, range_of
from symsml.algebra.poly import (
    Atom,
    Monomial,
    Poly,
    from_monomial,
    product,
    total,
)
from symsml.algebra.randomness import CONDITIONAL, MOMENT, Argument, Source, known_values, sources_of
from symsml.algebra.rebuild import in_range
from symsml.algebra.samples import Family, Samples, move_member
from symsml.algebra.sums import linearly
from symsml.terms import ONE, Distributed, Independent, Sample


class Expectations:
    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.ring = lowering, lowering.ring
        self._laws: list[Quantified] = []
        self._independent: list[Quantified] = []
        self._samples = Samples(self.ring, self.of)
        self._moments: dict[Monomial, Poly] = {}

    def assume(self, item: Quantified) -> None:
        match item.statement:
            case Distributed(parameters=parameters) if not item.guards and not any(p.random for p in parameters):
                self._laws.append(item)
            case Independent():
                self._independent.append(item)
            case Sample(_, lower, upper, members, identical) if not item.scope and not item.guards:
                sort = range_of(self.lowering, lower, upper, {})
                self._samples.families.append(Family(frozenset(member.name for member in members), sort, identical))

    def of(self, poly: Poly) -> Poly:
        if not poly.random:
            return poly
        ring = self.ring
        constants: dict[Monomial, dict[Monomial, fmpq]] = {}
        for monomial, c in poly.terms.items():
            random = tuple([(atom, e) for atom, e in monomial if atom.head.random])
            constants.setdefault(random, {})[tuple([(atom, e) for atom, e in monomial if not atom.head.random])] = c
        means = self._samples.of_sums(list(constants)) if self._samples.families else {}
        for random in [random for random in constants if random not in means]:
            means[random] = linearly(from_monomial(ring, random), lambda atom: atom.head.random, self._moment)
        return total(ring, [Poly(ring, terms) * means[random] for random, terms in constants.items()])

    def given(self, poly: Poly, known: list[Argument]) -> Poly:
        """The conditional expectation. What the known values determine comes out as a constant does."""
        known = [argument for argument in known if any(operand.random for operand in argument[0])]
        known.sort(key=lambda argument: sorted(argument[0][0].names))
        if not known:
            return self.of(poly)
        ring = self.ring
        operands = tuple(operand for argument, _ in known for operand in argument)
        private = tuple(index for _, own in known for index in own)
        sizes = tuple(len(argument) for argument, _ in known)
        behind = [source for operand in operands for source in sources_of(operand.atoms, private)]
        determined = self._determined(known)

        def varies(atom: Atom) -> bool:
            return atom.head.random and not all(source in determined for source in sources_of([atom]))

        def piece(monomial: Monomial) -> Poly:
            body = from_monomial(ring, monomial)
            inner = body.atom
            if inner is not None and inner.kind is CONDITIONAL and set(behind) <= self._determined(known_values(inner)):
                return self.given(inner.operands[0], known)
            if not monomial or self._are_independent(sources_of(body.atoms), behind):
                return self.of(body)
            return ring.atom(CONDITIONAL, sizes, (body, *operands), private)

        return linearly(poly, varies, piece)

    def _determined(self, known: list[Argument]) -> set[Source]:
        """The variables that are known in full."""
        found: set[Source] = set()
        for operands, own in known:
            atom = operands[0].atom
            if atom is not None and atom.kind is ENTRY:
                member, shape = family_indices(atom), self.ring.symbols[atom.head.data].shape
                ranges = [self.ring.sort(self.ring.one, self.lowering.scalar(n, {})) for n in shape if n != ONE]
                whole = atom.operands[len(member) :] == tuple(map(self.ring.value, own))
                if whole and [i.sort for i in own] == ranges and not any(set(own) & set(m.indices) for m in member):
                    found.add((atom.head.data, member))
        return found

    def _moment(self, monomial: Monomial) -> Poly:
        if not monomial:
            return self.ring.one
        if monomial not in self._moments:
            sources = sources_of([atom for atom, _ in monomial])
            rules = (self._by_tower, self._samples.by_indices, self._by_independence, self._by_law, self._unknown)
            self._moments[monomial] = next(m for rule in rules if (m := rule(monomial, sources)) is not None)
        return self._moments[monomial]

    def _by_tower(self, monomial: Monomial, _: list[Source]) -> Poly | None:
        """E[g(Y) E[X | Y]] = E[g(Y) X]. If g is a conditional mean too, the left side is the normal form."""
        inner = [(atom, e) for atom, e in monomial if atom.kind is CONDITIONAL]
        if not inner:
            return None
        (first, exponent), known = inner[0], known_values(inner[0][0])
        rest = from_monomial(self.ring, [(atom, e) for atom, e in monomial if atom.kind is not CONDITIONAL])
        if set(sources_of(rest.atoms)) <= self._determined(known):
            return self.of(rest * first.operands[0]) if len(inner) == 1 and exponent == 1 else None
        if set(sources_of([atom for atom, _ in inner])) <= self._determined(known):
            return self.of(self.given(from_monomial(self.ring, monomial), known))
        return None

    def _partitions(self, sources: list[Source]) -> Iterable[tuple[Poly, dict[Source, int]]]:
        """Each hypothesis of independence that covers all the sources: where it holds, and the groups."""
        candidates = list(dict.fromkeys(index for _, member in sources for index in member or ()))
        for item in self._independent:
            assert isinstance(item.statement, Independent)
            for values in tuples(candidates, repeat=len(item.scope)):
                self.ring.budget.spend()
                if not all(in_range(value, index.sort) for value, index in zip(values, item.indices, strict=True)):
                    continue
                scope = item.at(dict(zip(item.indices, values, strict=True)))
                groups: dict[Source, int] = {
                    (symbol.name, tuple(self.lowering.scalar(index, scope) for index in symbol.indices)): number
                    for number, group in enumerate(item.statement.groups)
                    for symbol in group
                }
                holds = product(self.ring, [self.lowering.truth(guard, scope) for guard in item.guards])
                if holds and not holds.random and all(source in groups for source in sources):
                    yield holds, groups

    def _are_independent(self, left: list[Source], right: list[Source]) -> bool:
        return any(
            holds == self.ring.one and {groups[s] for s in left}.isdisjoint(groups[s] for s in right)
            for holds, groups in self._partitions(left + right)
        )

    def _by_independence(self, monomial: Monomial, sources: list[Source]) -> Poly | None:
        for holds, groups in self._partitions(sources) if len(monomial) > 1 else ():
            reach = {atom: {groups[source] for source in sources_of([atom])} for atom, _ in monomial}
            joined = set(reach[monomial[0][0]])
            for _ in monomial:
                joined = joined.union(*[numbers for numbers in reach.values() if numbers & joined])
            parts = [tuple((a, e) for a, e in monomial if bool(reach[a] & joined) == side) for side in (True, False)]
            if parts[1]:
                apart = holds * self._moment(parts[0]) * self._moment(parts[1])
                return apart if holds == self.ring.one else apart + (1 - holds) * self._unknown(monomial, sources)
        return None

    def _by_law(self, monomial: Monomial, sources: list[Source]) -> Poly | None:
        (name, member), *others = sources
        for item in self._laws if not others and member is not None else ():
            law = item.statement
            assert isinstance(law, Distributed) and member is not None
            if law.variable.name == name:
                values = match_indices(tuple(self.lowering.scalar(i, item.scope) for i in law.variable.indices), member)
                if values is not None and len(values) == len(item.scope):
                    return law_moment(self.lowering, law, item.at(values), monomial)
        return None

    def _unknown(self, monomial: Monomial, sources: list[Source]) -> Poly:
        """A moment of one member of an identically distributed sample is that of its first member."""
        body, members, sample = (
            from_monomial(self.ring, monomial),
            {m for _, m in sources},
            self._samples.covering(sources),
        )
        if sample is not None and sample.identical and len(members) == 1 and (member := members.pop()):
            first = sample.sort.lower if sample.sort.lower is not None else self.ring.one
            if (
                member[0] != first
                and in_range(first, sample.sort)
                and all(a.kind is not CONDITIONAL for a in body.atoms)
            ):
                return self.of(move_member(body, member[0], first))
        return self.ring.atom(MOMENT, None, (body,))
