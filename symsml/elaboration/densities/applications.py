"""Densities as they are written, and what a law means where it has no arguments."""

from abc import ABC
from collections.abc import Sequence
from dataclasses import replace

from symsml.elaboration.densities.notation import Application, law_key, named_variables
from symsml.elaboration.densities.symbols import Symbols, with_dots_joined
from symsml.errors import Undecided
from symsml.names.references import Reference, bare, is_word, reference, spelled
from symsml.names.spelling import accents, is_capital, letter, unaccented
from symsml.syntax.tree import Command, Infix, Name, Numeral, Script, Syntax, is_name, items, joined, unwrapped
from symsml.syntax.vocabulary import GREEK, MARKS
from symsml.terms import ONE, ZERO, Term
from symsml.terms.build import subtract
from symsml.terms.densities.nodes import Density, JointLaw, Outcome, Variable, free_values

# The variable of a law that is never written with one.
UNNAMED = Variable(r"\omega")


class Applications(Symbols, ABC):
    def law(self, head: Reference, written: Sequence[Syntax] | None = None, more: Sequence[Syntax] = ()) -> JointLaw:
        """The law with its parameters: its subscripts, and `more` that follow a semicolon."""
        key = law_key(head, written)
        scripts = (*(() if named_variables(head, written) else head.lower), *head.upper)
        is_label = len(scripts) > 2 and all(isinstance(each, Name) and each.text.isalpha() for each in scripts)
        labels = [each for each in scripts if is_label or isinstance(each, Numeral) or is_word(each)]
        parameters = [self.term(each) for each in (*[each for each in scripts if each not in labels], *more)]
        parameters += [self.current(each) for each in self.known.hidden.get(key, ())]
        parameters += [each for each in self.dependences(head) if each not in parameters]
        parts = ["".join(map(spelled, labels)), *head.words, *"#" * len(parameters)]
        script = ",".join(filter(None, parts))
        mark = head.mark + (spelled(head.power) if head.power else "")
        return JointLaw(
            head.base + (f"_{{{script}}}" if script else "") + (f"^{{{mark}}}" if mark else ""), tuple(parameters)
        )

    def density(self, found: Application, drawn: Sequence[Variable] = ()) -> Term:
        """`drawn` are the variables for which a dot stands."""
        content = found.bracket.content
        groups = items(content, r"\mid", ";", r"\|")
        signs = [sign.text for sign in content.signs] if isinstance(content, Infix) and groups[1:] else []
        if signs not in ([], [";"], [r"\mid"], [r"\mid", ";"]):
            raise Undecided("a density takes variables, then conditions after a bar, then parameters after a semicolon")
        if joined(groups[0], r"\cup"):
            rest = [self._event(each, happens=False) for each in items(groups[0], r"\cup")]
            return subtract(ONE, self._density(found, rest, groups, signs))
        if is_name(groups[0], r"\cdot"):
            written = [replace(each, conditions=()) for each in self.written_densities(found.head)]
            outcomes = [Outcome(self._drawn_variable(law_key(found.head), value, written), value) for value in drawn]
        else:
            outcomes = self.outcomes(groups[0], found)
        return self._density(found, outcomes, groups, signs)

    def _density(
        self, found: Application, outcomes: list[Outcome], groups: Sequence[Syntax], signs: list[str]
    ) -> Density:
        head = found.head
        law = self.law(head, found.arguments, items(groups[-1]) if ";" in signs else ())
        conditions = self.outcomes(groups[1], found) if r"\mid" in signs else []
        self.usage.outcomes.update(each.variable for each in outcomes)
        self.usage.together.add(frozenset(each.variable for each in (*outcomes, *conditions)))
        law, conditions = self._with_random_parameters(head, law, conditions)
        density = Density(law, *self._settled(outcomes, conditions))
        for outcome in density.outcomes + density.conditions:
            for value in free_values(outcome.value) if isinstance(outcome.value, Variable) else ():
                self.usage.domains.setdefault(value, outcome.variable)
            if not outcome.value.children and outcome.value.free:
                self.usage.domains.setdefault(Variable(min(outcome.value.free)), outcome.variable)
        if outcomes and outcomes[0].variable != UNNAMED:
            self.usage.densities.setdefault(law_key(head, found.arguments), []).append(density)
        if head.base == "P":
            self.usage.discrete.update(
                each.variable.name
                for each in density.outcomes
                if is_capital(each.variable.name) or each.variable != each.value
            )
        return density

    def _with_random_parameters(
        self, head: Reference, law: JointLaw, conditions: list[Outcome]
    ) -> tuple[JointLaw, list[Outcome]]:
        """p_θ(x) is p(x | θ) if the same letter has θ as a variable elsewhere."""
        variables = {v for d in self.known.densities.get(head.base, ()) if not d.law.parameters for v in d.variables}
        if law.parameters and variables.issuperset(law.parameters) and set(law.name) <= set(head.base + "_{#,}"):
            return JointLaw(head.base), conditions + [Outcome(v, v) for v in law.parameters if isinstance(v, Variable)]
        return law, conditions

    def outcomes(self, group: Syntax, found: Application | None = None) -> list[Outcome]:
        """The variables and values in a list of arguments."""
        nodes = [part for each in items(group, ",", "and") for part in items(unwrapped(each), r"\cap", "and", ",")]
        names = (
            dict(zip(map(id, found.arguments), named_variables(found.head, found.arguments), strict=False))
            if found
            else {}
        )
        outcomes = []
        for first, *rest in with_dots_joined(nodes):
            if rest:
                (stretch,) = self.variables([first, Name(r"\dots", span=first.span), *rest])
                outcomes.append(Outcome(stretch, stretch))
            elif id(first) in names:
                outcomes.append(self._valued(names[id(first)], first))
            elif joined(first, "=") and len(items(first, "=")) == 2:
                outcomes.append(self._valued(*items(first, "=")))
            else:
                outcomes.append(self._implicit(first))
        return outcomes

    def _valued(self, name: Syntax, written: Syntax) -> Outcome:
        (variable,) = self.variables([name])
        self.usage.explicit.add(variable)
        if any(is_capital(each) and each not in self.known.indices | self.declared.values for each in written.names):
            raise Undecided("a random variable is compared with another")
        return Outcome(self.slot(variable), self.term(written))

    def _event(self, node: Syntax, happens: bool) -> Outcome:
        named = reference(node)
        if isinstance(node, Command) and node.name == "not":
            return self._event(node.arguments[0], not happens)
        if isinstance(node, Script) and is_name(node.sup, "c", r"\mathrm{c}", r"\complement"):
            return self._event(node.base if node.sub is None else replace(node, sup=None), not happens)
        if named and accents(named.base) == (r"\bar",) and Variable(unaccented(named.base)) in self.known.implicit:
            return self._event(Name(unaccented(named.base), span=node.span), not happens)
        if named is None or named.power or not is_capital(named.base):
            raise Undecided("only the names of events can be joined or negated")
        variable = self.variable(named)
        self.usage.events.add(variable)
        self.usage.implicit.add(variable)
        return Outcome(variable, ONE if happens else ZERO)

    def _implicit(self, node: Syntax) -> Outcome:
        named = bare(node)
        if named is None or self._is_event(named):
            return self._event(node, happens=True)
        if named.primes and is_capital(named.base):
            self.opaque.add(named.plain)  # it may be a complement
        if named.base in (*MARKS, r"\cdot", r"\Omega") or named.plain in self.declared.laws:
            raise Undecided(f"{named.plain} is not the name of a variable")
        variable = self.variable(named)
        if named.family in self.known.numbering.values():
            return Outcome(Variable(named.base), self.value(named))
        self.usage.implicit.add(variable)
        if letter(named.base) in GREEK and self._is_setting(named, variable):
            return Outcome(Variable(letter(named.base)), self.value(named))
        if not variable.places and self.carried(named):
            self.doubt(f"{named.plain} is not the name of one variable")
        if any(whole in self.known.bound for whole in self.wholes(variable)):
            self.doubt(f"{named.plain} may be part of another variable, or have one as a part")
        with self.changed(drawn={slot: value for slot, value in self.drawn.items() if is_capital(variable.name)}):
            return Outcome(variable, self.value(named))

    def _is_event(self, named: Reference) -> bool:
        is_complement = accents(named.base) == (r"\bar",) and Variable(unaccented(named.base)) in self.known.implicit
        return is_capital(named.base) and (
            (is_complement and named.base[5] in "ABCDEH") or self.variable(named) in self.known.events
        )

    def _is_setting(self, named: Reference, variable: Variable) -> bool:
        """Whether it is one value of a parameter, as θ^old is: never an outcome, and never beside its own letter."""
        others = [each for each in self.known.implicit if each != variable and letter(each.name) == letter(named.base)]
        is_alone = not any(self.known.are_together(variable, other) for other in others)
        is_decorated = named.plain != letter(named.base) and (bool(others) or bool(self.carried(named)))
        return is_decorated and is_alone and variable in self.known.implicit and variable not in self.known.outcomes

    def _settled(
        self, outcomes: list[Outcome], conditions: list[Outcome]
    ) -> tuple[tuple[Outcome, ...], tuple[Outcome, ...]]:
        """x' is another value of x, unless some density has both. In p(x' | x) and p(x | x'), the next x is drawn."""

        def unprimed(outcome: Outcome) -> Variable:
            return replace(outcome.variable, name=outcome.variable.name.replace("'", ""))

        def settled(outcome: Outcome, others: list[Outcome], primes: str) -> Outcome:
            plain = unprimed(outcome)
            if any(unprimed(other) == plain and other.variable != outcome.variable for other in others):
                if "'" in outcome.variable.name and not primes:
                    self.opaque.add(plain.name)
                return Outcome(
                    replace(plain, name=plain.name.replace(letter(plain.name), letter(plain.name) + primes, 1)),
                    outcome.value,
                )
            if plain != outcome.variable and self.known.are_together(plain, outcome.variable):
                self.opaque.add(plain.name)
                return outcome
            return Outcome(plain, outcome.value)

        return tuple(settled(each, conditions, "'") for each in outcomes), tuple(
            settled(each, outcomes, "") for each in conditions
        )

    def entry(self, named: Reference) -> Density | None:
        """p_i is the mass of the value i, if the law p is never written with arguments."""
        law = Reference(named.base)
        is_entry = len(named.lower) == 1 and not (named.upper or named.words or named.mark)
        if not is_entry or named.base not in self.declared.evident or self.written_densities(law):
            return None
        if not (isinstance(named.lower[0], Name) and named.lower[0].text.isalpha()):
            return None
        value = Variable(named.lower[0].text)
        self.usage.domains.setdefault(value, UNNAMED)
        self.usage.has_entries = True
        return Density(self.law(law), (Outcome(UNNAMED, self.current(value)),))

    def written_densities(self, head: Reference) -> list[Density]:
        key = law_key(head)
        small = key[0].lower() + key[1:]  # the measure P has the density p
        found = self.known.densities.get(key) or self.decorated(key) or self.known.densities.get(small, [])
        return list(dict.fromkeys(found))

    def _drawn_variable(self, law: str, value: Variable, written: list[Density]) -> Variable:
        """The variable of which x' is a value in x' ~ p. A law of one variable has no other to offer."""
        variables = {each for density in written for each in density.variables}
        names = [value, self.slot(value), replace(value, name=value.name.replace("'", ""))]
        usual = self.known.domains.get(value)
        found = next((each for each in (usual, *names) if each in variables), None)
        variables = variables or {names[0] for names in self.known.draws.get(law, ()) if not names[1:]}
        are_names = not any(each.places for each in (*variables, value)) and not self.known.draws_several(law)
        is_new = value not in self.known.implicit and len(variables & self.known.implicit) <= 1
        if found is None and variables and are_names and is_new and (len(variables) == 1 or not written):
            return min(variables & self.known.implicit or variables, key=repr)
        if found is None and len(variables) > 1:
            self.opaque.add(value.name)
        if found is None and written:
            self.opaque.add(value.name)
        return found or usual or names[1]

    def bare_density(self, head: Reference, drawn: Sequence[Variable] = ()) -> Density | None:
        """The density that a law stands for with no arguments: the one written elsewhere, of `drawn` if they are known.

        With several, it is the joint density of all their outcomes.
        """
        written = self.written_densities(head)
        law = written[0].law if written else self.law(head)
        if names := named_variables(head):
            slots = [self.slot(variable) for variable in self.variables(names)]
            if len(head.lower) != len(names):
                raise Undecided("a conditional law needs its arguments")
            return Density(law, tuple(Outcome(a, b) for a, b in zip(slots, drawn or slots, strict=True)))
        if drawn:
            wanted = [self._drawn_variable(law_key(head), each, written) for each in drawn]
            self.usage.draws.setdefault(law_key(head), set()).add(tuple(drawn))
            if drawn[1:] and not any(set(wanted) <= set(each.variables) for each in written):
                wanted = list(drawn)
                self.opaque.add(head.plain)  # they may be independent draws of one variable
            written = [each for each in written if set(wanted) & {outcome.variable for outcome in each.outcomes}]
            outcomes = tuple(Outcome(*pair) for pair in zip(wanted, drawn, strict=True))
        else:
            found = {each.variable: each for density in reversed(written) for each in density.outcomes[::-1]}
            outcomes = tuple(each if isinstance(each.value, Variable) else Outcome(v, v) for v, each in found.items())
        if not outcomes:
            return None
        variables = {each.variable for each in outcomes}
        choices = {tuple(c for c in each.conditions if c.variable not in variables) for each in written}
        if any(each.law != law for each in written) or len({frozenset(each) for each in choices}) > 1:
            self.doubt(f"{head.plain} stands for several densities: write its arguments")
        if len({frozenset(each.outcomes) for each in written}) > 1:
            self.opaque.add(head.plain)
            if any(each.places for each in variables):
                self.doubt(f"{head.plain} stands for several densities of a sequence: write its arguments")
        conditions = min(choices, key=repr, default=())
        return Density(
            law,
            outcomes,
            tuple(
                Outcome(c.variable, self.current(c.value) if isinstance(c.value, Variable) else c.value)
                for c in conditions
            ),
        )
