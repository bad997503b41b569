"""Steps that only put in what the text has given. They can be followed without knowing what the formulas mean."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from symsml.checking.likeness import ungrouped
from symsml.discourse.facts import Fact
from symsml.discourse.quantities import Rewrite
from symsml.inference.dependence import Dependence
from symsml.names.occurrences import free_letters
from symsml.syntax.tree import Operator, Syntax

_MOST_ROUNDS, _LARGEST = 4, 600


class Substitution(NamedTuple):
    """The two sides of a step after the equations that are `used` have been put into them."""

    left: Syntax
    right: Syntax
    used: tuple[Fact, ...] = ()

    @property
    def distance(self) -> int:
        """How many tokens one side has and the other lacks."""
        left, right = _tokens(self.left), _tokens(self.right)
        return (left - right).total() + (right - left).total()


def closest_substitution(left: Syntax, right: Syntax, facts: Sequence[Fact], dependence: Dependence) -> Substitution:
    """Put in the equation that brings the sides nearest to each other, and again, for as long as one does."""
    indexing = dependence.calls.environment.indexing
    rules = [Rewrite(fact, indexing, _hidden_parameters(fact, dependence)) for fact in reversed(facts)]
    best = Substitution(ungrouped(left), ungrouped(right))
    for _ in range(_MOST_ROUNDS):
        candidates = [each for rule in rules if rule.fact not in best.used for each in _steps(best, rule)]
        nearest = min([best, *candidates], key=lambda each: each.distance)
        if nearest is best:
            break
        best = nearest
    return best


def _hidden_parameters(fact: Fact, dependence: Dependence) -> frozenset[str]:
    """Those that also act through another name, as w does in `L(w) = r^2 + w^2` if r is defined by w."""
    return fact.parameters & dependence.reach(free_letters(fact.right) - fact.parameters)


def _steps(start: Substitution, rule: Rewrite) -> list[Substitution]:
    """The equation put into the left side, into the right side, and into both."""
    lefts, rights = (_with(rule, side) for side in start[:2])
    pairs = [(left, right) for left in lefts for right in rights][1:]
    return [Substitution(left, right, (*start.used, rule.fact)) for left, right in pairs]


def _with(rule: Rewrite, side: Syntax) -> list[Syntax]:
    changed = rule.applied(side)
    return [side] if changed is side or changed.size > _LARGEST else [side, ungrouped(changed)]


def _tokens(side: Syntax) -> Counter[Syntax | str]:
    nodes = (node for node in side.walk() if not node.children or isinstance(node, Operator))
    return Counter(node.name if isinstance(node, Operator) else node for node in nodes)
