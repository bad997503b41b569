"""Divergences, entropies and mutual information, as means of logarithms of densities."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from symsml.elaboration.densities.means import Means
from symsml.elaboration.densities.notation import Application, applications, law_key, measure
from symsml.errors import Undecided
from symsml.names.choices import Doubt, Kind
from symsml.names.references import Reference, bare, spelled
from symsml.names.spelling import is_capital, letter
from symsml.syntax.tree import Infix, Name, Syntax, items, joined, unwrapped
from symsml.terms import Apply, Named, Term
from symsml.terms.build import add, divide, mul, negate, number, subtract
from symsml.terms.densities.nodes import (
    Density,
    Outcome,
    Variable,
    free_values,
    own,
)

_AVERAGED_DIVERGENCE = Doubt(
    "conditional-divergence",
    "usual",
    ("the divergence is taken at one value of its conditions", "the divergence is averaged over its conditions"),
    "write the mean over the conditions",
)


class Information(Means, ABC):
    def _in_units(self, value: Term) -> Term:
        """Entropies are in the units of the problem's logarithms."""
        bases = self.known.log_bases
        if len(bases) > 1:
            self.doubt("the logarithms have different bases, so the unit of information is not clear")
        base = min(bases, default=str(self.declared.log_base or "e"))
        return divide(value, Apply("log", number(int(base)))) if base.isdigit() else value

    def divergence(self, found: Application) -> Term:
        content = found.bracket.content
        parts = content.operands if isinstance(content, Infix) and joined(content, r"\|", r"\mid", ",", ";") else ()
        if len(parts) != 2:
            raise Undecided("a divergence takes two laws")
        if letter(found.head.base) == "D" and not (found.head.lower or found.head.words):
            self.assume(f"{found.head.base} is the Kullback-Leibler divergence", "standard-name")
        first, second = self._compared(*parts)
        given = tuple(each for each in first[0].conditions if each.value not in self.bound)
        drawn = {each.variable for d in self.known.densities.get(letter(first[0].law.name), ()) for each in d.outcomes}
        is_shared = (
            bool(given)
            and drawn.issuperset(each.variable for each in given)
            and isinstance(second, Density)
            and second.conditions == first[0].conditions
        )
        weights = (
            [Density(first[0].law, given), *first] if is_shared and self.choices.choose(_AVERAGED_DIVERGENCE) else first
        )
        value = self.averaged(weights, lambda: Apply("log", divide(mul(*first), second)))
        return Named(r"\mathrm{KL}(# \,\|\, #)", (mul(*first), second), self._in_units(value))

    def _compared(self, one: Syntax, other: Syntax) -> tuple[list[Density], Term]:
        """Two laws of the same variables. One that has no arguments takes the other's."""
        first = self.weights(one)
        if first is None:
            raise Undecided("a divergence between named laws is not one between unspecified densities")
        if not first[0].outcomes:
            second = self.weights(other) or []
            drawn = [each.variable for density in second for each in density.outcomes]
            first = self.weights(one, drawn) if drawn else [self.of_everything(first[0].law)]
            assert first is not None
        drawn = [each.value for density in first for each in density.outcomes if isinstance(each.value, Variable)]
        if (named := bare(other)) and law_key(named) in self.declared.laws:
            return first, self._partner(named, drawn)
        with self.changed(bound=(*self.bound, *drawn)):
            weights = self.weights(other, drawn)
            value = mul(*weights) if weights else self.term(other)
        if not set(drawn) <= set(free_values(value)):
            raise Undecided("the second law of a divergence must be written as a density of the first one's variables")
        return first, value

    def _partner(self, head: Reference, drawn: list[Variable]) -> Density:
        """In KL(q || p), p is the prior or the posterior of q's variables: the one that is written, or else either."""
        slots = {self.known.domains.get(each, each) for each in drawn}
        written = self.written_densities(head)
        exact = [each for each in written if {outcome.variable for outcome in each.outcomes} == slots]
        rest = {c.variable: c for d in written for c in d.outcomes + d.conditions if c.variable not in slots}
        options = list(dict.fromkeys(each.conditions for each in exact))
        if not options:
            options = list(dict.fromkeys([tuple(rest.values()), ()]))
        elif () in options and rest:
            options = list(dict.fromkeys([*options, tuple(rest.values())]))
        names = tuple(
            f"{head.plain} is given {', '.join(c.variable.name for c in each) or 'nothing'}" for each in options
        )
        kind: Kind = "usual" if len({each.conditions for each in exact}) == 1 else "open"
        choice = (
            self.choices.choose(Doubt("bare-law", kind, names, f"write the arguments of {head.plain}"))
            if options[1:]
            else 0
        )
        outcomes = tuple(Outcome(self.known.domains.get(each, each), each) for each in drawn)
        return Density(written[0].law if written else self.law(head), outcomes, options[choice])

    def entropy(self, found: Application) -> Term:
        parts = items(found.bracket.content)
        if first := self.weights(parts[0]):
            if parts[2:]:
                raise Undecided("a cross-entropy takes two laws")
            if parts[1:]:
                first, second = self._compared(*parts)
            else:
                first = first if first[0].outcomes else [self.of_everything(first[0].law)]
                second = mul(*first)
            value = self.averaged(first, lambda: negate(Apply("log", second)))
            shown = (mul(*first), second)[: len(parts)]
            return Named(f"H({', '.join('#' * len(parts))})", shown, self._in_units(value))
        subject, *conditions = items(found.bracket.content, r"\mid")
        value = self.conditional_entropy(
            self._random(items(unwrapped(subject)), found), *self._given(subject, conditions, found)
        )
        return Named(spelled_call(found), (), self._in_units(value))

    def information(self, found: Application) -> Term:
        content = found.bracket.content
        groups = list(items(content, ";", r"\mid"))
        conditions = [groups.pop()] if joined(content, r"\mid") else []
        groups = list(items(groups[0])) if len(groups) == 1 else groups
        if len(groups) != 2 or (conditions and isinstance(content, Infix) and content.signs[-1].text != r"\mid"):
            raise Undecided("mutual information is between two groups of variables")
        first, second = (self._random(items(unwrapped(group)), found) for group in groups)
        averaged, fixed = self._given(groups[0], conditions, found)
        self.usage.together.add(frozenset(first + second + averaged))
        value = subtract(
            self.conditional_entropy(first, averaged, fixed), self.conditional_entropy(first, second + averaged, fixed)
        )
        return Named(spelled_call(found), (), self._in_units(value))

    def _random(self, names: Sequence[Syntax], found: Application) -> list[Variable]:
        """The variables of an entropy. A small letter must be known as one."""
        variables = self.variables(names) if all(map(bare, names)) else [self._function_of(each) for each in names]
        for variable in variables:
            if definition := self.declared.definitions.get(variable.name):
                self._function_of(definition.body, variable)
        self.usage.explicit.update(variables)
        for variable in variables:
            is_known = (
                variable in self.usage.functions
                or variable in self.known.implicit
                or variable.name in self.declared.words
            )
            is_information = measure(found) == "information" or found.has_bar
            if variable.name in self.declared.arrays and is_capital(variable.name) and not is_known:
                raise Undecided(f"{found.head.base} of a matrix is no entropy")
            if not (
                is_known
                or is_information
                or is_capital(variable.name)
                or any(variable in each for each in self.known.together if len(each) > 1)
            ):
                self.doubt(f"{found.head.base} may be any function of {variable.name}")
        slots = [self.slot(variable) for variable in variables]
        if letter(found.head.base) == "h":
            self.usage.continuous.update(slot.name for slot in slots)
        elif letter(found.head.base) == "H":
            self.usage.in_entropy.update(
                slot.name
                for slot, v in zip(slots, variables, strict=True)
                if is_capital(v.name) or v in self.usage.functions
            )
        return slots

    def _function_of(self, node: Syntax, name: Variable | None = None) -> Variable:
        """A random variable such as f(X) or X + Y. Its capitals are variables, and its other letters are not random."""
        if bare(node) and name is None:
            return self.variables([node])[0]
        heads = {each.head.base for each in applications(node)}
        parents = [
            each for each in node.walk() if bare(each) and is_capital(spelled(each)) and each.names.isdisjoint(heads)
        ]
        is_plain = all(isinstance(each, Name) for each in parents) and not self.has_laws(node)
        if (
            not (parents and is_plain)
            or any(is_capital(head) for head in heads)
            or not node.names.isdisjoint(each.name for each in self.known.implicit)
        ):
            raise Undecided(f"{spelled(node)} is not a function of random variables with plain names")
        variable = name or Variable(f"{{{spelled(node)}}}")
        self.usage.explicit.update(self.variables(parents))
        self.usage.functions[variable] = tuple(dict.fromkeys(map(self.slot, self.variables(parents))))
        return variable

    @abstractmethod
    def has_laws(self, node: Syntax) -> bool: ...

    def _given(
        self, subject: Syntax, conditions: Sequence[Syntax], found: Application
    ) -> tuple[list[Variable], list[Outcome]]:
        """The conditions that are averaged, and those with a value: Y = y, and y beside a capital or under a sum."""
        if conditions[1:]:
            raise Undecided("an entropy takes one bar")
        averaged, fixed = [], []
        for part in items(conditions[0]) if conditions else ():
            named = bare(part)
            is_small = named and not is_capital(named.base) and named.base != r"\dots"
            is_value = named and is_small and (is_capital(spelled(subject)) or self.variable(named) in self.bound)
            if joined(part, "="):
                fixed += self.outcomes(part)
            elif named and is_value:
                fixed.append(Outcome(self.slot(self.variable(named)), self.value(named)))
            else:
                averaged.append(part)
        return self._random(averaged, found), fixed

    def conditional_entropy(self, variables: list[Variable], averaged: list[Variable], fixed: list[Outcome]) -> Term:
        """H(variables, averaged) − H(averaged), all given the fixed outcomes."""
        law = self.joint_law()
        self.usage.together.add(frozenset([*variables, *averaged, *[each.variable for each in fixed]]))
        if any(variable in free_values(each.value) for each in fixed for variable in variables + averaged):
            raise Undecided("a condition's value has the name of a variable")

        def joint(group: list[Variable]) -> Term:
            density = Density(law, own(tuple(dict.fromkeys(group))), tuple(fixed))
            if not group:
                return number(0)
            return self.averaged([density], lambda: negate(Apply("log", density)))

        return add(joint(variables + averaged), negate(joint(averaged)))


def spelled_call(found: Application) -> str:
    return found.head.base + spelled(found.bracket)
