"""What the claims and givens together say of each name, before any term is built.

A name's key is `Reference.family` for a member of a family, and otherwise `Reference.plain`.
"""

from typing import NamedTuple

from symsml.errors import Ambiguous, Undecided
from symsml.names.clauses import Clause
from symsml.names.families import Families
from symsml.names.occurrences import free_letters, reach, symbols_in
from symsml.names.properties import RANDOM
from symsml.names.ranges import Index, set_limits
from symsml.names.references import Reference, bare, reference
from symsml.names.spelling import shown
from symsml.names.uses import Use
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Row,
    Syntax,
    factors,
    is_name,
    items,
    joined,
    names_in,
)
from symsml.terms.base import cached

_PARAMETERS = ("p", "q", r"\theta", r"\phi", r"\pi", r"\mu", r"\lambda", r"\beta", r"\boldsymbol{\theta}")


class Definition(NamedTuple):
    """`indices` are the names in the subscripts of `head`; `parameters` is None unless it defines a function."""

    key: str
    head: Reference
    indices: tuple[str, ...]
    parameters: tuple[Reference, ...] | None
    body: Syntax
    clause: Clause

    @property
    def locals(self) -> frozenset[str]:
        return frozenset([*self.indices, *[parameter.plain for parameter in self.parameters or ()]])


def dimensions(node: Syntax | None) -> tuple[Syntax, ...] | None:
    """The sizes in a set such as R^{n × d} or [0, 1]^n: none for a set of numbers, and None for no set."""
    if node is None:
        return None
    named = reference(node)
    power = named.power if named else getattr(node, "sup", None)
    if named and named.base == r"\mathbb{S}" and power:
        return power, power
    return () if power is None else items(power, r"\times")


class Scope:
    def __init__(self, claims: list[Clause], givens: list[Clause]) -> None:
        self.claims, self.givens = claims, givens
        self.clauses = claims + givens
        self.folds = {key: found for clause in self.clauses for key, found in clause.survey.folds.items()}
        self.families = Families(claims, givens)
        self.key = self.families.key

        self.sets: dict[str, Clause] = {}
        self.laws: dict[str, Clause] = {}
        self.maps: dict[str, Clause] = {}
        self.ranges: dict[str, list[Index]] = {}
        self.declared: set[str] = set()
        self.constants: set[str] = set()
        self.random: set[str] = set()
        self.events: set[str] = set()
        self.integers: set[str] = set()
        self.variables: list[Syntax] = []
        for clause in givens:
            self._declare(clause)

        self.averaged = {
            self.key(named)
            for clause in self.clauses
            for named in clause.survey.averaged
            if named.base not in _PARAMETERS or self.key(named) in self.random
        }
        self.random |= self.averaged
        self.definitions: dict[str, Definition] = {}
        self._define()
        # What a function depends on besides its arguments.
        self.parameters: dict[str, tuple[Syntax, ...]] = {}
        self._depend()
        self.hypotheses = [clause for clause in givens if clause not in self.locals and clause.kind != "dependence"]

        # Dictionaries serve as ordered sets.
        self.sizes: dict[str, None] = {}
        self.dimensions: dict[str, None] = {}
        self.values: set[str] = set()
        self.mentioned: set[str] = set()
        self.indices: set[str] = set()
        self._count()
        self.names = names_in(self.clauses)
        self.constrained = self._reserved(claims, self.hypotheses)
        self.reserved = self.constrained | (self._reserved([], list(self.locals)) if self.locals else set())

        if not self.constrained.isdisjoint(self.definitions):
            self.constrained = self.reserved

    @cached
    def nodes(self) -> list[Syntax]:
        """Every node of the claims and the givens."""
        return [node for clause in self.clauses for node in clause.nodes]

    @cached
    def claim_nodes(self) -> list[Syntax]:
        return [node for claim in self.claims for node in claim.nodes]

    def uses(self, clause: Clause) -> list[Use]:
        """The uses of names other than a definition's own parameters."""
        if clause.kind == "dependence":
            return [use for use in clause.survey.uses if use.reference not in clause.named]
        local = self.locals.get(clause)
        return [use for use in clause.survey.uses if use.reference.plain not in local] if local else clause.survey.uses

    def is_array(self, key: str) -> bool:
        return key in self.sets and bool(dimensions(self.sets[key].detail))

    def is_known(self, key: str) -> bool:
        return key in self.declared or key in self.definitions

    def written(self, key: str) -> str:
        """The key as the author wrote it, with the simplest of its indices."""
        return min((use.reference.plain for use, _ in self.families.uses.get(key, ())), key=len, default=shown(key))

    def entry_definition(self, named: Reference) -> Definition | None:
        """The definition of x_i or x_{ij}, for the name x."""
        if not self.definitions:
            return None
        return self.definitions.get(named.indexed) or self.definitions.get(named.indexed.replace("#", "##"))

    def owner(self, named: Reference) -> str:
        """The key of the array of which this is an entry, or else its own."""
        own = self.key(named)
        if not self.is_array(own) and named.plain not in self.families.introduced:
            for holder in named.holders:
                if self.is_array(self.key(holder)):
                    return self.key(holder)
        return own

    def _declare(self, clause: Clause) -> None:
        if clause.kind in ("statement", "dependence"):
            if isinstance(clause.detail, Infix) and joined(clause.detail, r"\perp"):
                sides = [self.owner(use.reference) for use in clause.survey.uses if use.role == "value"]
                self.random.update(key for key in sides if key not in self.families.arrays)
            return
        for named in clause.named:
            key = self.key(named)
            self.declared.add(key)
            if clause.kind == "set":
                self._member(key, clause)
            elif clause.kind == "map":
                self.maps[key] = clause
            elif clause.kind == "law":
                self.laws.setdefault(key, clause)
            if clause.kind == "law" or not RANDOM.isdisjoint(clause.properties):
                self.random.add(key)
                self.random.update(k for h in named.holders if (k := self.key(h)) in self.families.arrays)
            for said, keys in (("event", self.events), ("integer", self.integers), ("constant", self.constants)):
                if said in clause.properties:
                    keys.add(key)
            for place, index in enumerate(named.indices):
                limits = [over for over in clause.over if is_name(index, over.name) and over.upper]
                self.ranges.setdefault(f"{key}{place}", []).extend(limits)
        if "variable" in clause.properties:
            self.variables += clause.subjects

    def _member(self, key: str, clause: Clause) -> None:
        assert clause.detail is not None
        sizes, named = dimensions(clause.detail), reference(clause.detail)
        if key in self.sets and (before := dimensions(self.sets[key].detail)) and sizes and sizes != before:
            raise Undecided(f"{shown(key)} is declared with two shapes")
        if sizes or key not in self.sets:
            self.sets[key] = clause
        if not sizes and ((named and named.base in (r"\mathbb{N}", r"\mathbb{Z}")) or _of_integers(clause.detail)):
            self.integers.add(key)

    def _define(self) -> None:
        self.locals: dict[Clause, frozenset[str]] = {}
        needs: dict[str, set[str]] = {}
        equated: list[tuple[str, set[str]]] = []
        # `:=` comes first, so that the order of the givens does not matter.
        for clause in sorted(self.givens, key=lambda clause: not joined(clause.detail, ":=")):
            if clause.defines is None:
                if isinstance(clause.detail, Infix) and joined(clause.detail, "=", ":="):
                    named = reference(clause.detail.operands[0])
                    equated += (
                        [(self.owner(named), self._keys(clause, frozenset()))]
                        if named and not clause.survey.averages
                        else []
                    )
                continue
            definition = self._definition(clause)
            used = self._keys(clause, definition.locals if definition else frozenset())
            if (
                definition
                and definition.key not in self.definitions
                and definition.key not in (used | reach(used, needs))
            ):
                self.definitions[definition.key] = definition
                self.locals[clause], needs[definition.key] = definition.locals, used
            elif clause.defines[1] is None and not clause.survey.averages:
                equated.append((self.owner(clause.defines[0]), used))
        # Each symbol that an equation determines though it is no definition, with all that it then depends on.
        self.ties = [(key, used | reach(used, needs)) for key, used in equated if key not in needs]
        # One step of a recurrence stands for all, so the member before it depends on what the step does.
        for key, definition in self.definitions.items():
            if definition.head.indices and definition.head.family in needs[key]:
                self.ties.append((definition.head.family, {name for name in reach([key], needs) if "#" not in name}))
        # What is equated to something random is random too.
        for _ in equated:
            random = [key for key, used in equated if not self.random.isdisjoint(used | reach(used, needs))]
            self.random.update(key for key in random if key not in needs and key not in self.constants)

    def _depend(self) -> None:
        """A symbol that depends on some variables is defined as an unspecified function of them."""
        said: dict[str, tuple[Reference, Clause, tuple[Syntax, ...]]] = {}
        for clause in self.givens:
            subjects = clause.named if clause.kind == "dependence" else ()
            for named in (member for subject in subjects for member in self._members(subject)):
                earlier = said[key][2] if (key := self.owner(named)) in said else ()
                said[key] = named, clause, tuple(dict.fromkeys(earlier + items(clause.parts[len(clause.subjects)])))
        for key, (named, clause, variables) in said.items():
            if key in self.definitions or key in self.constants:
                continue
            uses = [use for each in self.clauses for use in self.uses(each) if self.key(use.reference) == key]
            if key in self.maps or (uses and all(use.argument for use in uses)):
                self.parameters[key] = variables
                continue
            indices = tuple(name for index in named.indices for name in index.names) if "#" in key else ()
            body = Command("depends", variables, span=variables[0].span)
            self.definitions[key] = Definition(key, named, indices, None, body, clause)
            self.integers |= body.names & {index.name for found in self.folds.values() for index in found.indices}

    def _members(self, named: Reference) -> list[Reference]:
        """The name, and the family p_i for an undeclared p."""
        uses = [] if named.indices or self.is_array(named.plain) else self.families.uses.get(named.indexed, [])
        return [named, *[use.reference for use, _ in uses if isinstance(use.reference.lower[0], Name)][:1]]

    def _keys(self, clause: Clause, local: frozenset[str]) -> set[str]:
        """The keys that the right side of an equation may depend on."""
        keys = set()
        for use in clause.survey.uses[1:]:
            named = use.reference.unprimed if use.argument else use.reference
            if named.plain not in local:
                keys.add(self.owner(named))
                if named.plain not in self.families.introduced and self.key(named) != named.plain:
                    keys.update(self.key(holder) for holder in named.holders if self.is_array(self.key(holder)))
        return keys

    def _definition(self, clause: Clause) -> Definition | None:
        assert clause.defines is not None
        head, parameters, body = clause.defines
        key, explicit = self.owner(head), joined(clause.detail, ":=")
        indices: tuple[str, ...] = ()
        for parameter in parameters or ():
            self._refuse_hidden_parameter(parameter.plain, body)
        if key != head.plain:
            indices = tuple(dict.fromkeys(index.text for index in head.indices if isinstance(index, Name)))
            if len(indices) != len(head.indices) or not all(self.families.is_general(i, clause) for i in indices):
                return None
            if clause.over and self.families.is_stepped(head.family):
                return None
            if key != head.family and len(head.lower) < len(dimensions(self.sets[key].detail) or ()):
                return None
        if key in self.laws or key in self.events or any(key == self.owner(n) for c in self.givens for n in _joint(c)):
            return None
        if parameters is not None and not explicit:
            varies = any(
                use.reference.plain == p.plain for p in parameters for use in clause.survey.uses[1 + len(parameters) :]
            )
            is_moment = head.base in ("E", "P", "V") and any(p.plain in self.random for p in parameters)
            if not varies or is_moment or key in self.declared - self.maps.keys():
                return None
        return Definition(key, head, indices, parameters, body, clause)

    def _refuse_hidden_parameter(self, parameter: str, body: Syntax) -> None:
        """Stop at `g(h) := a_h` where a_h is one symbol, for then no argument could be put in."""
        for named in filter(None, map(reference, symbols_in(body))):
            is_index = parameter not in free_letters(body) or any(joined(each, "+", "-") for each in named.indices)
            if parameter in named.index_names and is_index and self.key(named) == named.plain:
                raise Ambiguous(f"{named.plain} is one symbol, yet has the argument {parameter} as an index")

    def _count(self) -> None:
        for clause in self.clauses:
            is_given = clause in self.givens
            for use in self.uses(clause):
                named = use.reference
                key = self.key(named)
                if use.role == "index":
                    continue
                if use.role in ("dimension", "upper") and key not in self.random and named.base != r"\infty":
                    self.sizes[key] = None
                    if use.role == "dimension":
                        self.dimensions[key] = None
                elif use.role == "integer" and named.base[0] != "\\":
                    self.integers.add(key)
                if use.argument is None or (named.power and not isinstance(use.argument.content, Name)):
                    self.values.add(key)
                if is_given:
                    self.mentioned.add(key)
            self.indices |= self.families.free_indices(clause) - self.locals.get(clause, frozenset())
        for key in list(self.sizes):
            self._size_by_definition(key)
        self.integers |= self.sizes.keys() | self.indices | self.events

    def _reserved(self, claims: list[Clause], givens: list[Clause]) -> set[str]:
        """The claims' free indices, and the names that the givens mention."""
        names = {name for clause in claims for name in self.families.free_indices(clause)}
        for clause in givens:
            if (
                clause.kind != "set"
                or getattr(reference(clause.detail or clause.subjects[0]), "base", "") != r"\mathbb{R}"
            ):
                indices = self.families.free_indices(clause)
                general = {letter for letter in indices if self.families.is_general(letter, clause)}
                names |= {use.reference.plain for use in self.uses(clause)} - general
        return names

    def _size_by_definition(self, key: str) -> None:
        """After n = d, d is a size as well."""
        definition = self.definitions.get(key)
        if definition is None or (isinstance(definition.body, Row) and key not in self.dimensions):
            return
        parts = [part for term in items(definition.body, "+", "-") for part in factors(term)]
        if all(bare(part) or (isinstance(part, Numeral) and part.text.isdigit()) for part in parts):
            for named in filter(None, map(bare, parts)):
                self.integers.add(self.key(named))
                self._size_by_definition(self.key(named))


def _joint(clause: Clause) -> tuple[Reference, ...]:
    """The symbols that the clause calls independent: these must stay symbols."""
    if joined(clause.detail, r"\perp"):
        return tuple(use.reference for use in clause.survey.uses)
    return clause.named if any("independent" in said or said == "iid" for said in clause.properties) else ()


def _of_integers(node: Syntax) -> bool:
    if set_limits(node):
        return True
    if not (isinstance(node, Bracket) and node.opening == r"\{"):
        return False
    members = [
        part.children[0] if isinstance(part, Command) and part.name in "+-" else part for part in items(node.content)
    ]
    return all((isinstance(m, Numeral) and m.text.isdigit()) or is_name(m, r"\dots") for m in members)
