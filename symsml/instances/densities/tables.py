"""One instance: a table for each law and function, drawn as it is needed, and the value of a term in it."""

from collections.abc import Mapping, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from flint import arb, fmpq

from symsml.budget import Budget
from symsml.errors import Undecided
from symsml.instances.densities import jets
from symsml.instances.densities.jets import Jet, Value
from symsml.instances.densities.networks import Network, draw_network
from symsml.terms import Add, Apply, Call, Compare, Constant, Mul, Node, Number, Pow, Statement, Symbol, Term
from symsml.terms.densities.factorisations import consequences, factorisation
from symsml.terms.densities.nodes import (
    Density,
    JointLaw,
    Separated,
    Slope,
    Support,
    Total,
    Variable,
    nodes_of,
    own,
    variables_of,
)
from symsml.terms.densities.sequences import is_of_family

Values = Mapping[Variable, Value]
_FUNCTIONS = {"log": jets.log, "exp": jets.exp, "abs": jets.magnitude}


class Style(NamedTuple):
    """Variables take the values `grid`. Masses are drawn from `weights`, and function values from `levels`.

    A continuous variable is uniform within a cell of the length `width` at each value.
    """

    grid: tuple[int | fmpq, ...]
    weights: tuple[int, ...]
    levels: tuple[int, ...]
    width: fmpq = fmpq(1)


class Tables:
    def __init__(self, claim: Node, facts: list[Statement], style: Style, random: Random, budget: Budget) -> None:
        self.style, self.random, self.budget = style, random, budget
        self.supports = [fact for fact in facts if isinstance(fact, Support)]
        separations, self.agreements = consequences(facts)
        self.formulas = [
            (fact.left, fact.right)
            for fact in facts
            if isinstance(fact, Compare) and fact.relation == "=" and isinstance(fact.left, Density)
            if not factorisation(fact) and fact.left.law not in nodes_of(JointLaw, fact.right)
            if fact.left.outcomes + fact.left.conditions == own(fact.left.variables)
        ]
        variables: dict[str, dict[Variable, None]] = {}
        for density in nodes_of(Density, claim, *facts):
            variables.setdefault(density.law.name, {}).update(dict.fromkeys(density.variables))
        for each in nodes_of(Separated, claim, *separations):
            variables.setdefault(each.law.name, {}).update(dict.fromkeys(each.left + each.right + each.given))
        fixed = [density for density, _ in (*self.agreements, *self.formulas)]
        self.networks: dict[str, Network] = {
            name: draw_network(
                list(variables[name]),
                [each for each in separations if each.law.name == name],
                [density for density in fixed if density.law.name == name],
                random,
            )
            for name in variables
        }
        self.variables = {variable for each in variables.values() for variable in each}
        self.domains = {
            each.value: each.variable for d in nodes_of(Density, claim) for each in d.outcomes + d.conditions
        }
        self.entries: dict[tuple[str, tuple[float, ...]], list[fmpq]] = {}
        self.point: dict[Variable, Value] = {}
        self._masses: dict[object, Value] = {}
        self._depth = self._level = 0

    def grid(self, variable: Variable) -> list[fmpq]:
        for support in self.supports:
            if support.listed and is_of_family(variable.name, support.name):
                return [fmpq(*value.ratio) for value in support.listed]
        return [fmpq(value) for value in self.style.grid]

    def width(self, variable: Variable) -> fmpq:
        is_continuous = any(not each.is_discrete and is_of_family(variable.name, each.name) for each in self.supports)
        return self.style.width if is_continuous else fmpq(1)

    def value(self, term: Term, values: Values) -> Value:
        self.budget.spend()
        match term:
            case Number():
                return fmpq(*term.ratio)
            case Constant("pi"):
                return arb.pi()
            case Variable():
                return values[term] if term in values else self._free(term)
            case Symbol(name):
                return self._free(Variable(name))
            case Add(terms):
                return sum((self.value(each, values) for each in terms), fmpq(0))
            case Mul(factors):
                result: Value = fmpq(1)
                for factor in factors:
                    result = result * self.value(factor, values)
                return result
            case Pow(base, exponent):
                return jets.power(self.value(base, values), self.value(exponent, values))
            case Apply(function, argument) if function in _FUNCTIONS:
                return _FUNCTIONS[function](self.value(argument, values))
            case Call(name, arguments):
                return self._function(name, [self.value(each, values) for each in arguments], self.style.levels)
            case Density():
                return self.density(term, values)
            case Total(bound, domain, body):
                parts = [self.value(body, {**values, bound: value}) for value in self.grid(domain)]
                return sum(parts, fmpq(0)) * self.width(domain)
            case Slope(body, variable):
                self._level += 1
                level = self._level
                moved = {**values, variable: Jet(level, self.value(variable, values), fmpq(1))}
                return jets.parts(self.value(body, moved), level)[1]
        raise Undecided(f"a {type(term).__name__} can't be evaluated among densities")

    def _free(self, variable: Variable) -> Value:
        if variable not in self.point:
            domain = self.domains.get(variable, variable)
            choices = (
                self.grid(domain)
                if domain in self.variables
                else [*map(fmpq, self.style.levels), fmpq(1, 2), fmpq(1, 3)]
            )
            self.point[variable] = self.random.choice(choices)
        return self.point[variable]

    def _function(self, name: str, arguments: Sequence[Value], levels: Sequence[int]) -> Value:
        """A smooth function whose value and first derivatives at each point are drawn freely."""
        key = name, tuple(round(float(jets.plain(argument)), 9) for argument in arguments)
        if key not in self.entries:
            slopes = [fmpq(self.random.randint(-9, 9), 4) for _ in range(2 * len(arguments))]
            self.entries[key] = [fmpq(self.random.choice(levels)), *slopes]
        value, *slopes = self.entries[key]
        result: Value = value
        for place, argument in enumerate(arguments):
            if isinstance(argument, Jet):
                step = argument + jets.plain(argument) * -1
                result = result + step * (step * slopes[2 * place] + slopes[2 * place + 1])
        return result

    def density(self, density: Density, values: Values) -> Value:
        drawn, given = (
            {outcome.variable: self.value(outcome.value, values) for outcome in outcomes}
            for outcomes in (density.outcomes, density.conditions)
        )
        if not drawn.keys().isdisjoint(given):
            raise Undecided("a variable is conditioned on itself")
        result = self.mass(density.law, drawn | given, values) * jets.inverse(self.mass(density.law, given, values))
        for variable in drawn:
            result = result * (1 / self.width(variable))
        return result

    def mass(self, law: JointLaw, taken: Values, values: Values) -> Value:
        """The probability that the variables have the values `taken`."""
        parameters = [self.value(parameter, values) for parameter in law.parameters]
        if any(jets.plain(value) not in self.grid(variable) for variable, value in taken.items()):
            raise Undecided("a density is taken at a value outside its table")
        is_exact = all(isinstance(each, fmpq) for each in (*parameters, *values.values(), *taken.values()))
        key = (law, *parameters, frozenset(taken.items())) if is_exact else None
        if key not in self._masses or key is None:
            self._masses[key] = self._mass(law, parameters, taken, values)
        return self._masses[key]

    def _mass(self, law: JointLaw, parameters: list[Value], taken: Values, values: Values) -> Value:
        network, needed = self.networks[law.name], set(taken)
        for variable in reversed(network):
            if variable in needed:
                needed.update(network[variable])
        hidden = [variable for variable in network if variable in needed and variable not in taken]
        total: Value = fmpq(0)
        for chosen in product(*map(self.grid, hidden)):
            state = {**taken, **dict(zip(hidden, chosen, strict=True))}
            chance: Value = fmpq(1)
            for variable in (each for each in network if each in needed):
                chance = chance * self._chance(law, parameters, variable, state, values)
            total = total + chance
        return total

    def _chance(
        self, law: JointLaw, parameters: list[Value], variable: Variable, state: Values, values: Values
    ) -> Value:
        """The probability of the variable's value, given those of its parents."""
        self.budget.spend(3)
        parents = self.networks[law.name][variable]
        for density, source in (*self.agreements, *self.formulas):
            if density.law == law and variable in variables_of(density.outcomes):
                known = {**values, **{each: state[each] for each in (variable, *parents)}}
                return self._copied(density, source, variable, known)

        def weight(value: Value) -> Value:
            arguments = [value, *[state[parent] for parent in parents], *parameters]
            return self._function(f"{law.name} {variable.name}", arguments, self.style.weights)

        return weight(state[variable]) * jets.inverse(sum(map(weight, self.grid(variable)), fmpq(0)))

    def _copied(self, density: Density, source: Term, variable: Variable, known: Values) -> Value:
        """One table of a density that a given equates with `source`. The givens are checked afterwards."""
        drawn = variables_of(density.outcomes)
        place = drawn.index(variable)

        def summed(over: tuple[Variable, ...]) -> Value:
            states = [dict(zip(over, chosen, strict=True)) for chosen in product(*map(self.grid, over))]
            return sum((self.value(source, {**known, **state}) for state in states), fmpq(0))

        self._depth += 1
        if self._depth > len(self.networks) + 1:
            raise Undecided("the givens define two laws by each other")
        chance = summed(drawn[place + 1 :]) * jets.inverse(summed(drawn[place:]))
        self._depth -= 1
        if not jets.plain(chance) > 0:
            raise Undecided("a formula for a density is not positive")
        return chance
