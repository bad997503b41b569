"""Sums, integrals and means, as sums over the values of variables."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

from symsml.elaboration.densities.applications import UNNAMED, Applications
from symsml.elaboration.densities.notation import applications, law_heads, law_key, measure
from symsml.errors import Undecided
from symsml.names.references import bare, spelled
from symsml.names.spelling import font, is_capital, letter
from symsml.syntax.tree import Bracket, Operator, Syntax, factors, is_name, items, unwrapped
from symsml.syntax.vocabulary import GREEK, PARAMETERS
from symsml.terms import Call, Fold, Mul, Named, Term
from symsml.terms.build import mul, power, subtract
from symsml.terms.densities.nodes import (
    Density,
    JointLaw,
    Outcome,
    Total,
    Variable,
    free_values,
    nodes_of,
    own,
)
from symsml.terms.densities.sequences import Place, index

_INDEX_LETTERS = "ijklmnt"


class Means(Applications, ABC):
    def total(self, bound: Sequence[Variable], read: Callable[[], Term], is_integral: bool = False) -> Term:
        """The sum of what `read` gives, over all values of the names."""
        arriving = {value for each in self.replaced.values() for value in free_values(each)}
        if not arriving.isdisjoint(bound):
            raise Undecided("an argument has the name of a variable that the definition sums over")
        self.usage.bound.update(bound)
        replaced = {name: value for name, value in self.replaced.items() if name not in bound}
        with self.changed(bound=(*self.bound, *bound), replaced=replaced):
            body = read()
        taken = [each for density in nodes_of(Density, body) for each in density.outcomes]
        for variable in reversed(bound):
            usual = self.known.domains.get(variable, variable)
            body = Total(variable, next((t.variable for t in taken if t.value == variable), usual), body, is_integral)
        return body

    def _over_all(self, bound: Sequence[Variable], node: Operator) -> Term:
        whole = self.total(bound, lambda: self.term(node.body), node.name == "int")
        for total in nodes_of(Total, whole)[: len(bound)]:
            (self.usage.continuous if node.name == "int" else self.usage.discrete).add(total.domain.name)
        return whole

    def integral(self, node: Operator) -> Term:
        bound = self.variables(node.variables or (items(node.sub) if node.sub and not node.sup else ()))
        is_line = (
            node.sub and node.sup and [spelled(node.sub), spelled(node.sup).lstrip("+")] == [r"-\infty", r"\infty"]
        )
        is_own = node.sub is None or (node.sup is None and items(node.sub) == (node.variables or items(node.sub)))
        if not bound or not (is_line or is_own or (node.sub and not node.sup and self._is_whole(node.sub, bound))):
            raise Undecided("only an integral over all values is supported among densities")
        return self._over_all(bound, node)

    def _is_whole(self, region: Syntax, bound: Sequence[Variable]) -> bool:
        """Whether the set is by custom that of all values: the variable's own letter in script, or the whole space."""
        name = spelled(region)
        is_own = font(name) == r"\mathcal" and letter(name) in {letter(each.name).upper() for each in bound}
        is_space = name == r"\mathbb{R}" or (name.startswith(r"\mathbb{R}^") and "+" not in name)
        if is_own:
            self.usage.ranges.setdefault(bound[0], set()).add(name)
        return (is_own and "_" not in name and name.endswith("}")) or is_space or name in (r"\Omega", r"\Theta")

    def fold(self, node: Operator) -> Term:
        if node.sub is None:
            raise Undecided("a sum needs its variable")
        first, *start = items(node.sub, "=")
        name = spelled(first)
        if name in self.known.numbering and node.name == "sum":
            self.assume(f"{self.numbered(name).name} runs over all values of one variable", "numbered-values")
            return self._between(self.numbered(name), node, start)
        is_value = Variable(name) in self.known.domains
        if node.name == "sum" and is_value:
            return self._between(Variable(name), node, start)
        if node.name == "sum" and not node.sup and name.rstrip("'") not in _INDEX_LETTERS:
            parts = [items(part, r"\in") for part in items(node.sub)]
            bound = self.variables([part[0] for part in parts])
            if not all(self._is_whole(region, bound) for _, *regions in parts for region in regions):
                raise Undecided("only a sum over all values is supported among densities")
            return self._over_all(bound, node)
        lower = self.place(start[0]) if start else Place("", 1)
        upper = self.place(node.sup) if node.sup else Place(f"N_{name}", 0)
        if lower is None or upper is None or start[1:] or self.place(first) != Place(name, 0):
            raise Undecided("a sum or product among densities needs an index with plain limits")
        self.usage.indices.update(end.base for end in (lower, upper) if end.base)
        self.usage.lengths.add(upper.base)
        if not node.sup:
            self.opaque.add(name)
        with self.changed(running=(*self.running, name)):
            body = self.term(node.body)
        if node.name == "sum":
            members = (each for weight in _weights(body) for each in weight.outcomes if each.value == each.variable)
            for member in (each.variable for each in members if each.variable.places == (index(name),)):
                self.usage.numbering.setdefault(name, member.name)
        return Fold("sum" if node.name == "sum" else "product", index(name), lower.term, upper.term, body)

    def _between(self, variable: Variable, node: Operator, start: Sequence[Syntax]) -> Term:
        """A sum over the values of a variable. Limits are taken to span them all if nothing says otherwise."""
        if start or node.sup:
            limits = [spelled(each) for each in (*start, node.sup) if each]
            domain = self.known.domains.get(variable, variable)
            is_count = limits[-1].isalpha() and (limits[-1].isupper() or "_" in variable.name or domain == UNNAMED)
            is_endless = limits in (["0", r"\infty"], [r"-\infty", r"\infty"])
            if not (is_endless or (limits[:-1] == ["1"] and is_count)):
                raise Undecided("these limits may not span all values of the variable")
            self.usage.ranges.setdefault(domain, set()).add(" to ".join(limits))
            self.assume(f"the values of {domain.name} run from {' to '.join(limits)}", "whole-range")
        return self._over_all([variable], node)

    def weights(self, node: Syntax, drawn: Sequence[Variable] = ()) -> list[Density] | None:
        """The densities of `q`, `q(z | x)`, `q(· | x)` or `p(x) p(y)`. None if it is no law."""
        heads = law_heads(node)
        is_whole = 2 * len(heads) == len(factors(node)) or bare(node)
        if not heads or not is_whole or any(law_key(*each) not in self.declared.laws for each in heads):
            return None
        if heads[0][1] is None:
            density = self.bare_density(heads[0][0], drawn)
            return [density or Density(self.law(heads[0][0]), ())]
        found = [each for each in applications(node) if any(each.bracket is part for part in factors(node))]
        densities = []
        for each in found:
            if not drawn and any(is_name(part, r"\cdot") for part in each.arguments):
                usual = self.bare_density(each.head)
                drawn = [outcome.variable for outcome in usual.outcomes] if usual else [UNNAMED]
            densities.append(self.density(each, drawn))
        return [each for each in densities if isinstance(each, Density)] if len(found) == len(heads) else None

    def averaged(self, weights: Sequence[Density], read: Callable[[], Term]) -> Term:
        outcomes = [each for weight in weights for each in weight.outcomes]
        drawn = {each.variable: each.value for each in outcomes if isinstance(each.value, Variable)}
        if len(drawn) < len(outcomes):
            raise Undecided("a mean needs a law of distinct variables, with no particular values")
        self.usage.domains.update({value: slot for slot, value in drawn.items() if value not in self.usage.domains})

        def weighted() -> Term:
            with self.changed(drawn=self.drawn | drawn):
                body = read()
            others = {
                value for value in free_values(body) if value not in self.bound and value not in self.known.moving
            }
            is_path = any(letter(v.name) == r"\tau" or font(v.name) == r"\mathcal" for v in drawn.values())
            if is_path and any(letter(value.name) not in GREEK and letter(value.name) not in "bcC" for value in others):
                self.doubt("what is averaged over may have other variables as its parts")
            return mul(*weights, body)

        return self.total(list(drawn.values()), weighted)

    def joint_law(self) -> JointLaw:
        """The law that P, H and a plain E refer to."""
        laws = list(dict.fromkeys(each.law for written in self.known.densities.values() for each in written))
        usual = [law for law in laws if letter(law.name) in ("p", "P")]
        plain = [law for law in usual if law.name in ("p", "P")]
        chosen = (plain or usual or laws or [JointLaw("p")])[0]
        is_contradicted = any(letter(key).lower() != letter(chosen.name).lower() for key in self.declared.sampled)
        if is_contradicted or (len(laws) > 1 and not plain and len(usual) != 1):
            self.doubt("there are several laws: say which one is meant")
        return chosen

    def mean(self, node: Operator) -> Term:
        content, *conditions = items(unwrapped(node.body), r"\mid")
        if conditions[1:]:
            raise Undecided("a mean takes one bar")
        weights = self._law_of_mean(node.sub) if node.sub else self._usual_law(content)
        if conditions:
            given = self._conditions(conditions[0])
            known = {each.variable for each in given}
            if weights[1:]:
                raise Undecided("a conditional mean needs a single law")
            law, outcomes, others = weights[0].fields
            kept = [tuple(each for each in part if each.variable not in known) for part in (outcomes, others)]
            weights = [Density(law, kept[0], kept[1] + tuple(given))]
        bodies: list[Term] = []

        def read() -> Term:
            bodies.append(self.term(content))
            return bodies[-1]

        value = self.averaged(weights, read)
        if node.sub and bare(node.sub) and letter(weights[0].law.name) not in ("q", "Q"):
            self._check_policy(weights[0], value)
        if node.name == "Var":
            if self.is_array(content):
                raise Undecided("the variance of an array under a density is not supported")
            value = subtract(self.averaged(weights, lambda: power(read(), 2)), power(value, 2))
        sign = r"\mathbb{E}" if node.name == "E" else r"\operatorname{Var}"
        return Named(sign + r"_{ #}[#]", (mul(*weights), bodies[0]), value)

    @abstractmethod
    def is_array(self, node: Syntax) -> bool: ...

    def _check_policy(self, weight: Density, mean: Term) -> None:
        """A mean under a bare conditional law, such as a policy π, may average whole paths."""
        if any(letter(each.variable.name) not in GREEK for each in weight.conditions):
            self.opaque.add(weight.law.name)
            others = set(free_values(mean)) - set(free_values(weight))
            if any(letter(each.name) not in GREEK and letter(each.name) not in "bcC" for each in others):
                self.doubt("it is not clear what this mean averages: write its variables")

    def _conditions(self, node: Syntax) -> list[Outcome]:
        """After the bar of a mean, a capital is the variable at its own random value."""
        found = []
        for part in items(node):
            if (named := bare(part)) and is_capital(named.base):
                self.usage.explicit.add(self.variable(named))
                found.append(Outcome(self.slot(self.variable(named)), self.value(named)))
            else:
                found += self.outcomes(part)
        return found

    def _law_of_mean(self, script: Syntax) -> list[Density]:
        weights: list[Density] = []
        pending: list[Syntax] = []
        names, *conditions = items(script, r"\mid")
        for part in items(names):
            *subjects, law = items(part, r"\sim")
            drawn = self.variables([*pending, *[name for each in subjects for name in items(unwrapped(each))]])
            found = self.weights(law, drawn) if subjects or not pending else None
            if found is None and subjects:
                found = [Density(self.named_law(law), own(tuple(drawn)))]
            pending = [*pending, part] if found is None else []
            if found and subjects and {each.value for weight in found for each in weight.outcomes} != set(drawn):
                found = self._renamed(found, drawn)
            weights += found or ()
        are_parameters = all(letter(spelled(each)) in PARAMETERS for each in pending) and not (weights or conditions)
        if are_parameters and self.known.outcomes.isdisjoint(self.variables(pending)):
            usual = self._usual_law(script)
            if not set(self.variables(pending)) <= set(free_values(usual[0])):
                self.doubt("no law is written with the parameter under the sign of this mean")
            return usual
        if pending and not weights:
            slots = [self.slot(each) for each in self.variables(pending)]
            if not self.known.outcomes.issuperset(slots):
                self.doubt("what stands under the sign of this mean is no variable of a density")
            self.opaque.add(spelled(script))
            given = self._conditions(conditions[0]) if conditions else []
            return [Density(self.joint_law(), own(tuple(slots)), tuple(given))]
        if pending or conditions:
            raise Undecided("the subscript of this mean is not understood")
        if not weights[0].outcomes:
            return [self.of_everything(weights[0].law)]
        return weights

    def named_law(self, node: Syntax) -> JointLaw:
        """A law such as N(0, I), of which only what holds for every law is used."""
        if not any(isinstance(part, Bracket) for part in factors(node)):
            raise Undecided("a mean over a set or a sample is not one under a density")
        law = self.lump([node])
        self.opaque.add(spelled(node))
        return JointLaw(spelled(node), law.arguments)

    @abstractmethod
    def lump(self, parts: Sequence[Syntax]) -> Call: ...

    def _renamed(self, weights: list[Density], drawn: list[Variable]) -> list[Density]:
        """In z' ~ q(z), the value is called z'."""
        if weights[1:] or len(weights[0].outcomes) != len(drawn):
            raise Undecided("what is drawn does not match the law's variables")
        law, outcomes, conditions = weights[0].fields
        renamed = tuple(Outcome(each.variable, value) for each, value in zip(outcomes, drawn, strict=True))
        return [Density(law, renamed, conditions)]

    def of_everything(self, law: JointLaw) -> Density:
        """A law that is never written with arguments is one of all the variables in the problem."""
        names = self.known.implicit | self.known.explicit | self.known.arguments
        variables = sorted({self.slot(each) for each in names if each not in self.known.moving}, key=repr)
        if self.known.has_entries and variables:
            self.doubt("it is not clear which variable the entries of a law belong to")
        if len(variables) > 1:
            self.opaque.add(law.name)
        return Density(law, own(tuple(variables) or (UNNAMED,)))

    def _usual_law(self, content: Syntax) -> list[Density]:
        """A plain E averages all variables of the only law, but for the parameters that it is always given."""
        laws = {each.law for written in self.known.densities.values() for each in written}
        if len(laws) != 1 or any(measure(each) for each in applications(content)):
            self.doubt("say under which law the mean is taken")
        self.opaque.add(r"\mathbb{E}")
        law = self.joint_law()
        written = [each for densities in self.known.densities.values() for each in densities]
        taken = [each for density in written for each in density.outcomes + density.conditions]
        drawn = {each.variable for density in written for each in density.outcomes}
        fixed = {t.variable: t for t in taken if t.variable not in drawn and letter(t.variable.name) in GREEK}
        named = [self.slot(each) for each in sorted(self.known.explicit, key=repr)]
        slots = dict.fromkeys([*(each.variable for each in taken if each.variable not in fixed), *named])
        if any(each.places for each in slots) or not slots:
            self.doubt("say under which law the mean is taken")
        return [Density(law, own(tuple(slots)), tuple(fixed.values()))]


def _weights(term: Term) -> Iterator[Density]:
    """The densities that are factors of the term, or of the body of a sum among its factors."""
    if isinstance(term, Density):
        yield term
    elif isinstance(term, Mul):
        yield from (each for factor in term.factors for each in _weights(factor))
    elif isinstance(term, Fold) and term.operation == "sum":
        yield from _weights(term.body)
    elif isinstance(term, Total):
        yield from (
            each
            for each in _weights(term.body)
            if term.bound not in (o.value for o in each.outcomes) or each.outcomes[1:]
        )
