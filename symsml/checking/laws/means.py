"""Means and variances that a model gives in closed form."""

from typing import cast

from symsml.checking.laws.functions import mean_of_function
from symsml.checking.laws.models import Model, sources
from symsml.checking.laws.normals import Observation, conditioned
from symsml.checking.laws.relations import posterior
from symsml.terms import LAWS, Cases, Compare, Entry, Expectation, Named, Node, Number, Pow, Statement, Symbol, Term
from symsml.terms.abbreviations import PROBABILITY, covariance, entry, variance
from symsml.terms.build import add, compare, conjuncts, meaning, number, power
from symsml.terms.drawn import Drawn, in_general_form, mean_and_variance, wishart_covariance

_MOMENT_FORMS = (r"\operatorname{Var}[", r"\operatorname{Cov}[", r"\mathbb{E}[# \mid")


def observations_in(given: tuple[Term, ...]) -> list[Observation] | None:
    """Each variable with itself as its value, or with the value that an event gives it. None for other events."""
    found: list[Observation] = []
    for each in given:
        if not isinstance(each, Cases):
            found.append((each, each))
            continue
        for event in conjuncts(each.branches[0][0]):
            if not (isinstance(event, Compare) and event.relation == "=" and not event.right.random):
                return None
            found.append((event.left, event.right))
    return found


class ClosedMeans:
    """Rewrites the means in a node. `needs` collects the conditions under which they are finite."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.needs: list[Statement] = []

    def __call__(self, node: Node) -> Node:
        if Expectation not in node.kinds:
            return node
        return self._closed(node) or node.map(self)

    def _closed(self, node: Node) -> Term | None:
        if isinstance(node, Named) and node.form == PROBABILITY:
            return self._closed(node.meaning)
        if isinstance(node, Expectation):
            values, given, is_spread = (node.body,), node.given, False
        elif isinstance(node, Named) and node.form.startswith(_MOMENT_FORMS):
            count = node.form.partition(r"\mid")[0].count("#")
            is_spread = not node.form.startswith(_MOMENT_FORMS[2])
            return self._moment(node.arguments[:count], node.arguments[count:], is_spread)
        else:
            return None
        return self._moment(values, given, is_spread)

    def _moment(self, values: tuple[Term, ...], given: tuple[Term, ...], is_spread: bool) -> Term | None:
        observations = observations_in(given)
        if observations is None or not sources(*values):
            return None
        first, last = meaning(values[0]), meaning(values[-1])
        if not is_spread and isinstance(first, Pow) and first.exponent == number(2) and first.shape.is_scalar:
            mean, spread = (self._moment((first.base,), given, each) for each in (False, True))
            return add(spread, power(mean, 2)) if mean and spread else None
        if observations and self.model.are_jointly_normal(*values, *[variable for variable, _ in observations]):
            mean, rest = conditioned(first, observations)
            return covariance(rest, last) if is_spread else mean
        if (found := self._of_law(first, last, observations, is_spread)) or observations:
            return found
        return self._of_function(first, last, is_spread)

    def _of_function(self, first: Term, last: Term, is_spread: bool) -> Term | None:
        """A mean or a covariance of functions of one variable, whose law the provers don't know."""
        variables = sources(first, last)
        law = posterior(self.model, variables[0], []) if len(variables) == 1 else None
        if law is None or law.law in LAWS:
            return None
        if is_spread:
            places = [
                (each.row, each.column) for each in (first, last) if isinstance(each, Entry) and each.array == law.value
            ]
            is_known = law.law == "wishart" and len(places) == 2
            return wishart_covariance(law.parameters[0], law.parameters[1], *places) if is_known else None
        found = mean_of_function(law, first)
        self.needs += found.needs if found else ()
        return found and found.value

    def _marginal(self, law: Drawn, is_spread: bool) -> Term | None:
        """The laws of total expectation and total variance."""
        moments = mean_and_variance(law.law, law.parameters)
        if moments is None or moments[is_spread].needs or not law.value.shape.is_column:
            return None
        mean, spread = (each.value for each in moments)
        return cast(Term, self(add(Expectation(spread), variance(mean)) if is_spread else Expectation(mean)))

    def _is_label(self, variable: Term) -> bool:
        law = self.model.law(variable)
        return law is not None and law.law == "categorical" and variable.shape.is_scalar

    def _of_law(self, first: Term, last: Term, observations: list[Observation], is_spread: bool) -> Term | None:
        variable, other = (each.array if isinstance(each, Entry) else each for each in (first, last))
        stated = self.model.law(variable)
        if stated and stated.given and stated.law != "normal" and not observations and first == last == stated.value:
            return self._marginal(stated, is_spread)
        law = posterior(self.model, variable, observations)
        law = law and in_general_form(law)
        moments = law and mean_and_variance(law.law, law.parameters)
        if not (law and moments) or variable != other or type(first) is not type(last):
            return None
        if law.law in LAWS and not observations:
            return None  # The provers and the evaluator know these themselves.
        if not variable.shape.is_column and (is_spread or first != variable):
            return None
        value, needs = moments[is_spread]
        if isinstance(first, Entry) and isinstance(last, Entry):
            if first.row.random or last.row.random:
                return None
            value = entry(value, first.row, last.row) if is_spread else entry(value, first.row)
        for observed, seen in observations:
            if self._is_label(observed) and not seen.random:
                if not (seen.integer if isinstance(seen, Symbol) else isinstance(seen, Number) and seen.ratio[1] == 1):
                    return None
                self.needs += [compare(seen, "≥", 1), compare(seen, "≤", variable.shape.rows)]
        self.needs += needs
        return value
