"""Expectations: linearity first, then independence, then the named laws. What is left is a moment atom.

Nothing is assumed independent unless a hypothesis says so of exactly the variables at hand.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product as tuples
from math import prod
from typing import Any, cast

from flint import fmpq

from symsml.algebra.cumulants import Counts, cumulants_from, moments_from, moments_of_totals
from symsml.algebra.entries import ENTRY, family_indices
from symsml.algebra.exponentials import EXP, exp
from symsml.algebra.folds import PRODUCT, product_over
from symsml.algebra.indicators import delta
from symsml.algebra.lowering import Lowering
from symsml.algebra.named_laws import law_moment
from symsml.algebra.patterns import Quantified, match_indices, range_of
from symsml.algebra.poly import (
    ANY_SIGN,
    NONZERO,
    Atom,
    Index,
    Kind,
    Monomial,
    Poly,
    Sort,
    from_monomial,
    product,
    total,
)
from symsml.algebra.rebuild import in_range, replace_atoms
from symsml.algebra.sums import SUM, count, linearly, sum_over
from symsml.terms import ONE, Distributed, Independent, Sample

# A random symbol, and which member of its family; None if that is not one member.
Source = tuple[str, tuple[Poly, ...] | None]
Argument = tuple[tuple[Poly, ...], tuple[Index, ...]]


@dataclass(frozen=True)
class _Sample:
    names: frozenset[str]
    sort: Sort
    identical: bool


class Expectations:
    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.ring = lowering, lowering.ring
        self._laws: list[Quantified] = []
        self._independent: list[Quantified] = []
        self._samples: list[_Sample] = []
        self._moments: dict[Monomial, Poly] = {}

    def assume(self, item: Quantified) -> None:
        match item.statement:
            case Distributed(parameters=parameters) if not item.guards and not any(p.random for p in parameters):
                self._laws.append(item)
            case Independent():
                self._independent.append(item)
            case Sample(_, lower, upper, members, identical) if not item.scope and not item.guards:
                sort = range_of(self.lowering, lower, upper, {})
                self._samples.append(_Sample(frozenset(member.name for member in members), sort, identical))

    def of(self, poly: Poly) -> Poly:
        if not poly.random:
            return poly
        ring = self.ring
        constants: dict[Monomial, dict[Monomial, fmpq]] = {}
        for monomial, c in poly.terms.items():
            random = tuple([(atom, e) for atom, e in monomial if atom.head.random])
            constants.setdefault(random, {})[tuple([(atom, e) for atom, e in monomial if not atom.head.random])] = c
        means = self._of_sample_sums(list(constants)) if self._samples else {}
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
        behind = [source for operand in operands for source in _sources(operand.atoms, private)]
        determined = self._determined(known)

        def varies(atom: Atom) -> bool:
            return atom.head.random and not all(source in determined for source in _sources([atom]))

        def piece(monomial: Monomial) -> Poly:
            body = from_monomial(ring, monomial)
            inner = body.atom
            if inner is not None and inner.kind is CONDITIONAL and set(behind) <= self._determined(_known(inner)):
                return self.given(inner.operands[0], known)
            if not monomial or self._are_independent(_sources(body.atoms), behind):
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
            sources = _sources([atom for atom, _ in monomial])
            rules = (self._by_tower, self._by_sample, self._by_independence, self._by_law, self._unknown)
            self._moments[monomial] = next(m for rule in rules if (m := rule(monomial, sources)) is not None)
        return self._moments[monomial]

    def _by_tower(self, monomial: Monomial, _: list[Source]) -> Poly | None:
        """E[g(Y) E[X | Y]] = E[g(Y) X]. If g is a conditional mean too, the left side is the normal form."""
        inner = [(atom, e) for atom, e in monomial if atom.kind is CONDITIONAL]
        if not inner:
            return None
        (first, exponent), known = inner[0], _known(inner[0][0])
        rest = from_monomial(self.ring, [(atom, e) for atom, e in monomial if atom.kind is not CONDITIONAL])
        if set(_sources(rest.atoms)) <= self._determined(known):
            return self.of(rest * first.operands[0]) if len(inner) == 1 and exponent == 1 else None
        if set(_sources([atom for atom, _ in inner])) <= self._determined(known):
            return self.of(self.given(from_monomial(self.ring, monomial), known))
        return None

    def _sample_of(self, sources: list[Source]) -> _Sample | None:
        for sample in sorted(self._samples, key=lambda sample: not sample.identical):
            if all(n in sample.names and member and in_range(member[0], sample.sort) for n, member in sources):
                return sample
        return None

    def _of_sample_sums(self, monomials: list[Monomial]) -> dict[Monomial, Poly]:
        """The means of those that are products of sums over one sample. Each joint cumulant is a single sum."""
        ring = self.ring
        sums = [
            atom for monomial in monomials for atom, _ in monomial if atom.kind is SUM and len(atom.head.private) == 1
        ]
        if not sums:
            return {}
        index = ring.index(sums[0].head.private[0].sort)
        member = (ring.value(index),)
        bodies = {
            a: a.operands[0].rename({a.opened[1][0]: index}) for a in sums if a.head.private[0].sort is index.sort
        }
        bodies = {a: body for a, body in bodies.items() if all(own == member for _, own in _sources(body.atoms))}
        if self._sample_of(_sources([atom for body in bodies.values() for atom in body.atoms])) is None:
            return {}
        chosen = [m for m in monomials if all(atom in bodies and e > 0 and e.denominator == 1 for atom, e in m)]
        wanted = {monomial: tuple(int(dict(monomial).get(atom, 0)) for atom in bodies) for monomial in chosen}
        ring.budget.spend(sum(prod(count + 1 for count in counts) for counts in wanted.values()))
        blocks = {block: None for counts in wanted.values() for block in tuples(*[range(k + 1) for k in counts])}
        single = {block: self.of(product(ring, map(pow, bodies.values(), block))) for block in blocks}
        size = count(ring, index.sort)
        exponents = [e for poly in (size, *single.values()) for monomial in poly.terms for _, e in monomial]
        if all(index not in poly.indices for poly in single.values()) and all(
            e > 0 and e.denominator == 1 for e in exponents
        ):
            moment = moments_of_totals(size, single)
        else:
            cumulant = cumulants_from(ring, single.__getitem__)
            moment = moments_from(ring, lambda counts: sum_over(cumulant(counts), (index,)))
        return {monomial: moment(counts) for monomial, counts in wanted.items()}

    def _by_sample(self, monomial: Monomial, sources: list[Source]) -> Poly | None:
        """Split by which indices coincide."""
        ring = self.ring
        if any(member is None for _, member in sources):
            return self._of_sample_product(monomial)
        groups: dict[Poly, Poly] = {}
        for atom, exponent in monomial:
            members = {member for _, member in _sources([atom])}
            member = members.pop()
            if members or not member:
                return None
            groups[member[0]] = groups.get(member[0], ring.one) * from_monomial(ring, [(atom, exponent)])
        if len(groups) < 2 or self._sample_of(sources) is None:
            return None

        def cumulant(counts: Counts) -> Poly:
            first, *others = block = [index for index, count in zip(groups, counts, strict=True) if count]
            together = product(ring, [delta(first - other) for other in others])
            if not together:
                return together
            moved = [_move_member(groups[index], index, first) for index in block]
            joint = cumulants_from(ring, lambda chosen: self.of(product(ring, map(pow, moved, chosen))))
            return together * joint((1,) * len(block))

        return moments_from(ring, cumulant)((1,) * len(groups))

    def _of_sample_product(self, monomial: Monomial) -> Poly | None:
        """E[Πᵢ gᵢ] = Πᵢ E[gᵢ], where the product may be the exponential of a sum."""
        ring, factors = self.ring, [_as_product(atom) for atom, _ in monomial]
        if factors[0] is None or any(factor is None or factor[1].sort is not factors[0][1].sort for factor in factors):
            return None
        index = ring.index(factors[0][1].sort)
        exponents = [exponent for _, exponent in monomial]
        if any(atom.kind is PRODUCT and e.denominator > 1 for atom, e in monomial):
            return None
        body = product(ring, [f[0].rename({f[1]: index}) ** e for f, e in zip(factors, exponents, strict=True) if f])
        sources = _sources(body.atoms)
        if any(member != (ring.value(index),) for _, member in sources) or self._sample_of(sources) is None:
            return None
        return product_over(self.of(body), index)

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
            reach = {atom: {groups[source] for source in _sources([atom])} for atom, _ in monomial}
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
        body, members, sample = from_monomial(self.ring, monomial), {m for _, m in sources}, self._sample_of(sources)
        if sample is not None and sample.identical and len(members) == 1 and (member := members.pop()):
            first = sample.sort.lower if sample.sort.lower is not None else self.ring.one
            if (
                member[0] != first
                and in_range(first, sample.sort)
                and all(a.kind is not CONDITIONAL for a in body.atoms)
            ):
                return self.of(_move_member(body, member[0], first))
        return self.ring.atom(MOMENT, None, (body,))


def _as_product(atom: Atom) -> tuple[Poly, Index] | None:
    """A factor and the index that it is multiplied over."""
    if atom.kind is PRODUCT:
        return atom.operands[0], atom.opened[1][0]
    factors = next(iter(atom.operands[0].terms)) if atom.kind is EXP else ()
    random = from_monomial(atom.ring, [(a, e) for a, e in factors if a.head.random]).atom
    if random is None or random.kind is not SUM or len(random.head.private) > 1:
        return None
    constant = from_monomial(atom.ring, [(a, e) for a, e in factors if not a.head.random])
    return exp(constant * random.operands[0]), random.opened[1][0]


def _known(atom: Atom) -> list[Argument]:
    return _arguments(atom.head.data, atom.operands[1:], atom.opened[1])


def _arguments(sizes: tuple[int, ...], operands: tuple[Poly, ...], private: tuple[Index, ...]) -> list[Argument]:
    arguments = []
    for size in sizes:
        argument, operands = operands[:size], operands[size:]
        arguments.append((argument, tuple(i for i in private if any(i in operand.indices for operand in argument))))
    return arguments


def _sources(atoms: Iterable[Atom], hidden: tuple[Index, ...] = ()) -> list[Source]:
    """The random variables that the atoms depend on. `hidden` are the indices bound on the way to them."""
    found: list[Source] = []
    for atom in atoms:
        if atom.head.random:
            operands, private = atom.opened
            if atom.kind is ENTRY and atom.ring.symbols[atom.head.data].is_random:
                member = family_indices(atom)
                unsettled = any(index.random or not set(hidden).isdisjoint(index.indices) for index in member)
                found.append((atom.head.data, None if unsettled else member))
            # A conditional mean is a function of what is known.
            for operand in operands[1:] if atom.kind is CONDITIONAL else operands:
                found += _sources(operand.atoms, hidden + private)
    return list(dict.fromkeys(found))


def _move_member(poly: Poly, old: Poly, new: Poly) -> Poly:
    """Put one member of each random family in place of another."""

    def move(atom: Atom) -> Poly | None:
        if not atom.head.random:
            return atom.poly
        if atom.kind is ENTRY and family_indices(atom) == (old,):
            return ENTRY.build(poly.ring, atom.head.data, (new, *atom.operands[1:]), ())
        return None

    return poly if old == new else replace_atoms(poly, move)


def _mean_sign(atom: Atom) -> int:
    signs = atom.operands[0].sign
    return ANY_SIGN if signs & NONZERO == NONZERO else signs


def _condition_again(ring: Any, sizes: tuple[int, ...], operands: tuple[Poly, ...], private: tuple[Index, ...]) -> Poly:
    return cast(Poly, ring.expectations.given(operands[0], _arguments(sizes, operands[1:], private)))


def _average_again(ring: Any, _: None, operands: tuple[Poly, ...], private: tuple[Index, ...]) -> Poly:
    return cast(Poly, ring.expectations.of(operands[0]))


MOMENT = Kind("moment", _average_again, _mean_sign, averages=True)
CONDITIONAL = Kind("conditional", _condition_again, _mean_sign)
