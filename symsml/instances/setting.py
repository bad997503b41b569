"""What the hypotheses say about each symbol, gathered once for all the instances of a check."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from random import Random
from typing import NamedTuple

from symsml.instances.instance import Coupling, Dependence, Indices, Layout
from symsml.terms import (
    LAWS,
    ZERO,
    And,
    Apply,
    Compare,
    Distributed,
    Entry,
    Expectation,
    ForAll,
    Independent,
    Mul,
    Named,
    Node,
    Number,
    Or,
    Sample,
    Statement,
    Symbol,
    Term,
    Transpose,
)
from symsml.terms.abbreviations import ZEROS
from symsml.terms.build import compare, conjuncts
from symsml.terms.statements import MIRRORED


class Bound(NamedTuple):
    limit: Term
    strict: bool


@dataclass
class Domain:
    """Guidance for drawing a symbol. It is never trusted: every hypothesis is evaluated on the finished instance."""

    lower: list[Bound] = field(default_factory=list)
    upper: list[Bound] = field(default_factory=list)
    choices: tuple[Term, ...] = ()
    structure: str = ""  # "symmetric", "permutation", "⪰" or "≻"


class NamedLaw(NamedTuple):
    statement: Distributed
    quantified: frozenset[str]


class Setting:
    def __init__(self, hypotheses: tuple[Statement, ...]) -> None:
        self.domains: dict[tuple[str, Indices | None], Domain] = {}
        self.laws: dict[str, list[NamedLaw]] = {}
        self.samples: list[Sample] = []
        self.conflicts: list[tuple[str, str]] = []
        self.hypotheses: list[Statement] = []
        self.about_integers: list[Statement] = []  # those that bounds alone don't meet
        self.tied: set[str] = set()  # constants on which a law may depend
        self.constrains_laws = self.has_random_family = False
        self.needs_repair = False
        for hypothesis in hypotheses:
            for statement in conjuncts(hypothesis):
                self._add(statement)

    def _add(self, statement: Statement) -> None:
        self.hypotheses.append(statement)
        if self._learn(statement, ()):
            return
        self.needs_repair = True
        symbols = [node for node in statement.walk() if isinstance(node, Symbol)]
        if any(symbol.is_random for symbol in symbols):
            self.tied |= statement.free - {symbol.name for symbol in symbols if symbol.is_random}
            self.constrains_laws |= Expectation in statement.kinds
            self.has_random_family |= any(symbol.is_random and symbol.indices for symbol in symbols)
        elif isinstance(statement, Compare) and all(symbol.integer and not symbol.indices for symbol in symbols):
            self.about_integers.append(statement)

    def _learn(self, statement: Statement, around: tuple[ForAll, ...]) -> bool:
        """Whether drawing by the domains meets the statement."""
        quantified = frozenset(binder.index.name for binder in around)
        match statement:
            case And(parts):
                met = [self._learn(part, around) for part in parts]
                return all(met)
            case ForAll(body=body):
                return self._learn(body, (*around, statement))
            case Distributed(variable, law, parameters):
                self.laws.setdefault(variable.name, []).append(NamedLaw(statement, quantified))
                for condition in LAWS[law].valid(*parameters):
                    for binder in reversed(around):
                        if binder.index.name in condition.free:
                            condition = ForAll(binder.index, binder.lower, binder.upper, condition)
                    self._add(condition)
            case Sample():
                self.samples.append(statement)
            case Independent(groups):
                self.conflicts += [(a.name, b.name) for g, h in combinations(groups, 2) for a in g for b in h]
            case Or((Compare(left=target), *_) as parts):
                values = [p.right for p in parts if isinstance(p, Compare) and p.relation == "=" and p.left == target]
                if len(values) == len(parts) and not any(v.free for v in values) and (domain := self._domain(target)):
                    domain.choices = tuple(values)
                    return True
            case Compare(relation, left, right):
                return self._learn_comparison(relation, left, right) or (
                    relation in MIRRORED and self._learn_comparison(MIRRORED[relation], right, left)
                )
        return False

    def _learn_comparison(self, relation: str, target: Term, limit: Term) -> bool:
        is_zeros = isinstance(limit, Named) and limit.form == ZEROS
        if relation in "<≤" and isinstance(target, Apply) and target.function == "abs" and isinstance(limit, Number):
            inside = compare(-limit.value, "<" if relation == "<" else "≤", target.argument)
            return self._learn(inside, ()) and self._learn_comparison(relation, target.argument, limit)
        if not isinstance(target, Symbol | Entry) or (domain := self._domain(target)) is None:
            return False
        if relation == "=" and limit == Transpose(target):
            domain.structure = domain.structure or "symmetric"
            return True
        if (
            relation == "="
            and isinstance(limit, Mul)
            and limit.factors == (target, target)
            and not target.shape.is_scalar
        ):
            domain.structure = "permutation"
        if relation in "≻⪰" and (is_zeros or (isinstance(limit, Number) and not limit.value)):
            domain.structure = "≻" if domain.structure == "≻" else relation
            return True
        is_index = isinstance(target, Symbol) and target.integer and isinstance(limit, Symbol) and limit.integer
        if relation in "<≤>≥" and (is_zeros or not limit.free or (is_index and relation in "<≤")):
            bound = Bound(ZERO if is_zeros else limit, relation in "<>")
            (domain.upper if relation in "<≤" else domain.lower).append(bound)
            return not is_index
        return False

    def _domain(self, target: Node) -> Domain | None:
        if isinstance(target, Entry) and not isinstance(target.row, Number):
            target = target.array
        if not isinstance(target, Symbol):
            return None
        fixed = [int(index.value) for index in target.indices if isinstance(index, Number)]
        key = target.name, tuple(fixed) if fixed and len(fixed) == len(target.indices) else None
        return self.domains.setdefault(key, Domain())

    def domain(self, name: str, indices: Indices) -> Domain | None:
        return self.domains.get((name, indices)) or self.domains.get((name, None))

    def has_the_laws_of(self, other: Setting) -> bool:
        """Whether their instances have the same layouts. A sample is independent by its layout alone."""
        return (self.samples, self.conflicts, self.laws) == (other.samples, other.conflicts, other.laws)

    def layout(self, random: Random | None, outcomes: int, dependence: Dependence, coupling: Coupling) -> Layout:
        """Colour the names that must be independent; all others share colour 0 unless `random` picks another."""
        if not (self.conflicts or self.samples):
            return Layout(outcomes, {}, frozenset(), frozenset(), frozenset(), dependence, coupling)
        names = list(dict.fromkeys(name for pair in self.conflicts for name in pair))
        if random:
            random.shuffle(names)
        colours: dict[str, int] = {}
        for name in names:
            taken = {colours.get(b if a == name else a) for a, b in self.conflicts if name in (a, b)}
            taken |= set(colours.values()) if dependence == "pairwise" else set()
            colours[name] = next(colour for colour in range(len(names) + 1) if colour not in taken)
        sampled = frozenset(member.name for sample in self.samples for member in sample.members)
        identical = frozenset(member.name for s in self.samples if s.identical for member in s.members)
        separate = sampled | {a for a, b in self.conflicts if a == b}
        return Layout(outcomes, colours, sampled, separate, identical, dependence, coupling)


# The steps of a document share their hypotheses, and nothing changes a setting once it is made.
setting_of = lru_cache(maxsize=64)(Setting)
