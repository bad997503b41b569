"""How a claim and its givens use their names. A draft reading finds this out for the next reading."""

from dataclasses import dataclass, field

from symsml.terms.densities.nodes import Density, Variable


@dataclass
class Usage:
    # The densities that are written with their arguments, by the spelling of their law.
    densities: dict[str, list[Density]] = field(default_factory=dict)
    # Variables as they are written in a density, as in p(x), and those that are named, as in P(X = x) or H(X).
    implicit: set[Variable] = field(default_factory=set)
    explicit: set[Variable] = field(default_factory=set)
    outcomes: set[Variable] = field(default_factory=set)
    # The variables that are written side by side in one density, divergence or independence.
    together: set[frozenset[Variable]] = field(default_factory=set)
    # The variable of which a name is a value: k in P(Z = k).
    domains: dict[Variable, Variable] = field(default_factory=dict)
    # The values that are summed over or averaged, and those that are differentiated by or said to vary.
    bound: set[Variable] = field(default_factory=set)
    moving: set[Variable] = field(default_factory=set)
    # The names that are arguments of functions.
    arguments: set[Variable] = field(default_factory=set)
    # The names that stand in each position of each function.
    slots: dict[tuple[str, int], set[Variable]] = field(default_factory=dict)
    indices: set[str] = field(default_factory=set)
    lengths: set[str] = field(default_factory=set)
    # For each index that numbers the values of a variable, as k does in Σ_k p(x | C_k) p(C_k), their family.
    numbering: dict[str, str] = field(default_factory=dict)
    # The first index of each sequence that is written with a number.
    starts: dict[str, int] = field(default_factory=dict)
    # The lone symbols under a mean or a derivative, and the values that vary there.
    averaged: dict[Variable, tuple[Variable, ...]] = field(default_factory=dict)
    normalisers: set[Variable] = field(default_factory=set)
    events: set[Variable] = field(default_factory=set)
    discrete: set[str] = field(default_factory=set)
    in_entropy: set[str] = field(default_factory=set)
    # Random variables such as f(X), with the variables that they are functions of.
    functions: dict[Variable, tuple[Variable, ...]] = field(default_factory=dict)
    continuous: set[str] = field(default_factory=set)
    # What a law depends on by its formula, although its name does not show it.
    hidden: dict[str, tuple[Variable, ...]] = field(default_factory=dict)
    # The densities that means are taken under, those that stand as values, and the lone names that are read.
    averaging: set[Density] = field(default_factory=set)
    remaining: set[Density] = field(default_factory=set)
    mentioned: set[Variable] = field(default_factory=set)
    # For each law without arguments, the lists of names that are drawn from it.
    draws: dict[str, set[tuple[Variable, ...]]] = field(default_factory=dict)
    has_entries: bool = False  # whether a law is written as a vector, with p_i for its masses
    log_bases: set[str] = field(default_factory=set)
    ranges: dict[Variable, set[str]] = field(default_factory=dict)

    @property
    def active(self) -> set[Variable]:
        return self.bound | self.moving

    def draws_several(self, law: str) -> bool:
        return any(names[1:] for names in self.draws.get(law, ()))

    def are_together(self, first: Variable, second: Variable) -> bool:
        return any(first in group and second in group for group in self.together)
