"""The state of one reading, and its names: indices, variables and values."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from symsml.budget import Budget
from symsml.elaboration.densities.declarations import Declarations, family_of
from symsml.elaboration.densities.usage import Usage
from symsml.errors import Ambiguous, Undecided
from symsml.names.choices import Choices, Doubt
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import accents, is_bold, is_capital, letter
from symsml.syntax.tree import Command, Infix, Name, Numeral, Syntax, is_name, items, joined
from symsml.syntax.vocabulary import PARAMETERS
from symsml.terms import Assumption, Call, Term
from symsml.terms.densities.nodes import Density, Variable
from symsml.terms.densities.sequences import Place, index
from symsml.terms.latex import latex

_STEPS = 2_000
# By custom these stand for constants, even under a mean.
CONSTANTS = {*"abcCdkKmnNT", *PARAMETERS, r"\alpha", r"\beta", r"\gamma", r"\lambda", r"\eta", r"\mu", r"\sigma"}


class Symbols(ABC):
    """`known` is what the last draft found, and `usage` what this reading finds.

    `opaque` names what may mean more than it shows, so that no counterexample can rest on it.
    """

    def __init__(self, declared: Declarations, known: Usage, choices: Choices, is_draft: bool) -> None:
        self.declared, self.known, self.choices, self.is_draft = declared, known, choices, is_draft
        self.usage = Usage()
        self.opaque: set[str] = set()
        self.assumptions: list[Assumption] = []
        self.budget = Budget(_STEPS, "reading")
        self.replaced: dict[Variable, Term] = {}
        self.bound: tuple[Variable, ...] = ()
        self.running: tuple[str, ...] = ()
        # For each variable that a mean around this place averages, the name of its value.
        self.drawn: dict[Variable, Variable] = {}
        self.unfolding: tuple[str, ...] = ()
        self.sloping: tuple[Variable, ...] = ()  # the variables of the derivatives whose bodies hold this place
        self.in_gradient = False

    @abstractmethod
    def term(self, node: Syntax) -> Term: ...

    def assume(self, text: str, rule: str) -> None:
        self.assumptions.append(Assumption(text, rule))

    def doubt(self, reason: str) -> None:
        """Stop, unless this is a draft, which may not know enough yet."""
        if not self.is_draft:
            raise Ambiguous(reason)

    @contextmanager
    def changed(self, **state: object) -> Iterator[None]:
        outer = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        try:
            yield
        finally:
            vars(self).update(outer)

    def place(self, node: Syntax) -> Place | None:
        """The index that the node spells, if it is a Latin letter or a number, plus or minus numbers."""
        if isinstance(node, Numeral) and node.text.isdigit():
            return Place("", int(node.text))
        if isinstance(node, Name) and node.text.rstrip("'").isalpha() and len(node.text.rstrip("'")) == 1:
            return None if self._is_value(node.text) else Place(node.text, 0)
        if isinstance(node, Infix) and joined(node, "+", "-") and len(node.operands) == 2:
            base, offset = map(self.place, node.operands)
            if base and offset and not offset.base:
                return base.shifted(offset.offset if joined(node, "+") else -offset.offset)
        return None

    def _is_value(self, name: str) -> bool:
        """Whether the letter is more than an index."""
        variable, known = Variable(name), self.known
        is_varying = variable in known.domains or variable in known.active or variable in self.replaced
        return is_varying or name in known.numbering or name in self.declared.definitions

    def places(self, family: str, script: Syntax) -> tuple[Place, ...] | None:
        """The index of a member, or the ends of a stretch."""
        ends = [self.place(end) for end in items(script, ":")]
        if isinstance(script, Command) and script.name in ("<", r"\le") and (last := self.place(script.arguments[0])):
            ends = [Place("", min(1, self.known.starts.get(family, 1))), last.shifted(-(script.name == "<"))]
        found = tuple(end for end in ends if end)
        if len(found) != len(ends) or ends[2:]:
            return None
        self.usage.indices.update(end.base for end in found if end.base)
        if not found[0].base:
            self.usage.starts[family] = min(found[0].offset, self.usage.starts.get(family, found[0].offset))
        return found

    def variable(self, named: Reference) -> Variable:
        """The name as a variable. Scripts that are no single index are part of the name."""
        places = self.places(named.family, named.indices[0]) if len(named.indices) == 1 else None
        return Variable(named.family, tuple(place.term for place in places)) if places else Variable(named.plain)

    def variables(self, nodes: Sequence[Syntax]) -> list[Variable]:
        """A list of names, in which x_1, …, x_n is one stretch."""
        found: list[Variable] = []
        for group in with_dots_joined(nodes):
            names = [bare(node) for node in group]
            parts = [self.variable(named) for named in names if named]
            if len(parts) < len(group) or any(
                named and self.carried(named) and not part.places for named, part in zip(names, parts, strict=True)
            ):
                raise Undecided(f"{spelled(group[0])} is not the name of a variable")
            if parts[1:] and (len({part.name for part in parts}) > 1 or any(len(part.places) != 1 for part in parts)):
                raise Undecided("dots must stand between members of one sequence")
            found.append(replace(parts[0], places=parts[0].places + parts[-1].places) if parts[1:] else parts[0])
        return found

    def carried(self, named: Reference) -> tuple[Term, ...]:
        """The values in a name's scripts that vary here, such as k in π_k and θ in Z_θ."""
        scripts = [*named.indices, *filter(None, [named.power])]
        varying = {each.name for each in self.known.active} | self.known.numbering.keys() | self.known.indices
        varying |= {each.name for each in (*self.known.domains, *self.replaced)} | set(self.running)
        found: list[Term] = []
        for node in (node for script in scripts for node in script.walk()):
            inner = bare(node)
            if inner and (family_of(inner) in varying or inner.plain in self.declared.definitions):
                found.append(self.value(inner))
            elif inner and (laws := self.known.densities.get(inner.plain) or self.decorated(inner.plain)):
                found += laws[0].law.parameters
        return tuple(dict.fromkeys(found))

    def dependences(self, named: Reference) -> tuple[Term, ...]:
        """The values that a given says the name depends on."""
        stated = self.declared.dependences.get(named.plain) or self.declared.dependences.get(named.base, ())
        if stated and named.plain in self.unfolding:
            raise Undecided(f"{named.plain} is said to depend on itself")
        with self.changed(unfolding=(*self.unfolding, named.plain)):
            return tuple(map(self.term, stated))

    def decorated(self, law: str) -> list[Density]:
        """The densities of the only law that `law` abbreviates, as q does q_φ."""
        longer = [key for key in self.known.densities if key.startswith(f"{law}_")]
        return self.known.densities[longer[0]] if len(longer) == 1 else []

    def wholes(self, variable: Variable) -> list[Variable]:
        """What varies here, and of which the name is a component, or the other way round: z for z_1."""
        numbered = self.known.numbering.values()
        found = [other for other in self.known.active if _overlap(variable, other) and other.name not in numbered]
        return [] if variable.name in numbered else sorted(found, key=repr)

    def value(self, named: Reference) -> Term:
        """The value of a name, apart from its power."""
        named = replace(named, power=None) if named.power else named
        if (definition := self.declared.definitions.get(named.plain)) and definition.parameters is None:
            return self.unfolded(named.plain, definition.body, {})
        if named.indices and named.family in self.declared.families:
            raise Undecided(f"{named.plain} is defined with another index")
        if self.known.numbering.get(spelled(named.indices[0]) if named.indices else "") == named.family:
            return self.numbered(spelled(named.indices[0]))
        if named.plain in self.known.numbering:
            return Call(r"\operatorname{index}(#)", (self.numbered(named.plain),))
        if Variable(named.plain) in self.replaced:
            return self.replaced[Variable(named.plain)]
        if named.plain in self.running or (named.plain in self.known.indices and not self._is_value(named.plain)):
            return index(named.plain)
        variable = self.variable(named)
        if variable in self.replaced:
            return self.replaced[variable]
        if variable not in self.bound and (stated := self.dependences(named)):
            return Call(latex(variable), variable.places + stated)
        if not variable.places and (carried := self.carried(named)):
            is_indexed = len(carried) == len(named.indices) and all(map(bare, named.indices))
            return Call(named.family if is_indexed else named.plain, carried + tuple(self.wholes(variable)))
        return self._plain(variable)

    def numbered(self, name: str) -> Variable:
        """The value that has the number `name`."""
        return Variable(self.known.numbering[name].replace("#", name))

    def _plain(self, variable: Variable) -> Term:
        known = self.known
        is_normaliser = variable in known.normalisers - known.explicit - known.arguments
        if is_capital(variable.name) and not is_normaliser and (drawn := self.drawn.get(self.slot(variable))):
            return drawn
        if variable in self.bound:
            return variable
        if wholes := self.wholes(variable):
            self.opaque.add(variable.name)
            return Call(latex(variable), (*variable.places, *map(self.current, wholes)))
        is_exempt = variable in known.domains or variable in known.arguments or variable in known.active
        if is_exempt or letter(variable.name) in CONSTANTS or variable.name in self.declared.values:
            return variable
        # A normaliser depends on no outcome, but may on any parameter.
        around = [each for each in self.sloping if not is_normaliser or letter(each.name) in PARAMETERS]
        if around := around + ([] if is_normaliser else list(self.drawn.values())):
            self.usage.averaged[variable] = (*self.usage.averaged.get(variable, ()), *around)
        if averaged := tuple(dict.fromkeys(known.averaged.get(variable, ()))):
            name = latex(variable)
            options = f"{name} may depend on {', '.join(map(latex, averaged))}", f"{name} is a constant"
            doubt = Doubt(
                "unstated-constant", "property", options, "write its arguments", rf"{name} \text{{ is constant}}"
            )
            if not self.choices.choose(doubt):
                return Call(name, (*variable.places, *map(self.current, averaged)))
        return variable

    def current(self, variable: Variable) -> Term:
        """Its value, which inside a definition may be an argument."""
        return self.replaced.get(variable, variable)

    def slot(self, variable: Variable) -> Variable:
        """The variable that a name stands for where no value is written: X is the x of p(x)."""
        name = letter(variable.name)
        other = replace(variable, name=variable.name.replace(name, name.swapcase(), 1))
        names = {each.name for each in self.known.implicit | self.known.explicit}
        written = {each.name for each in self.known.implicit}
        is_twin = other.name in written or (other.name in names and variable.name not in names)
        return other if len(name) == 1 and is_twin and variable.name not in written else variable

    def unfolded(self, key: str, body: Syntax, arguments: dict[Variable, Term]) -> Term:
        if key in self.unfolding:
            raise Undecided(f"{key} is defined by itself")
        moved = {name: value for name, value in (self.replaced | arguments).items() if value != name}
        with self.changed(unfolding=(*self.unfolding, key), replaced=moved):
            return self.term(body)


def with_dots_joined(nodes: Sequence[Syntax]) -> list[list[Syntax]]:
    """Each item alone, but for those around dots. x_1, x_2, …, x_n make one group."""
    groups: list[list[Syntax]] = []
    for place, node in enumerate(nodes):
        if place and is_name(nodes[place - 1], r"\dots") and groups:
            groups[-1].append(node)
        elif not is_name(node, r"\dots"):
            groups.append([node])
        elif not groups or place == len(nodes) - 1:
            raise Undecided("dots need a first and a last member")
        elif groups[1:] and _are_first_two(groups[-2][0], groups[-1][0]):
            groups.pop()
    return groups


def _are_first_two(first: Syntax, second: Syntax) -> bool:
    one, other = reference(first), reference(second)
    if not (one and other and one.family == other.family and len(one.indices) == 1):
        return False
    numbers = [
        int(each.text) for each in (*one.indices, *other.indices) if isinstance(each, Numeral) and each.text.isdigit()
    ]
    return len(numbers) == 2 and numbers[1] == numbers[0] + 1


def _overlap(one: Variable, other: Variable) -> bool:
    """Whether the names have one letter, and one may be a part of the other: z, z_1, z_{nk}, bold z and bold Z."""
    if one.name == other.name or letter(one.name).lower() != letter(other.name).lower():
        return False
    stems = [each.name.split("_")[0] for each in (one, other)]
    is_marked = any(accents(stem) or set(stem) & set("^'") for stem in stems)
    if r"\mathrm" in one.name + other.name or (is_marked and stems[0] != stems[1]):
        return False  # θ_old, θ' and z^{(i)} are other values
    scripts = ["_" in each.name for each in (one, other)]
    if stems[0] == stems[1]:
        return scripts[0] != scripts[1] or bool(one.places) != bool(other.places)
    is_normaliser = any(stem == "Z" and not each.places for stem, each in zip(stems, (one, other), strict=True))
    is_plain = not any(map(is_bold, stems))
    return not (is_plain and (is_normaliser or scripts[0] == scripts[1] or letter(one.name)[0] == "\\"))
