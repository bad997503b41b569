"""Drawing a directed graph in which given independences hold, so that any tables on it make a law that has them."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

from symsml.errors import Undecided
from symsml.terms.densities.nodes import Density, Separated, Variable, variables_of

# The parents of each variable, with parents listed before their children.
Network = dict[Variable, list[Variable]]


def draw_network(
    variables: Sequence[Variable], separations: Sequence[Separated], fixed: Sequence[Density], random: Random
) -> Network:
    """A graph to which no edge can be added. Each density of `fixed` is a product of its tables."""
    settled: Network = {}
    for density in fixed:
        drawn = variables_of(density.outcomes)
        for place, variable in enumerate(drawn):
            settled.setdefault(variable, [*variables_of(density.conditions), *drawn[:place]])
    pending = random.sample(list(variables), len(variables))
    network: Network = {}
    while pending:
        ready = next((each for each in pending if all(parent in network for parent in settled.get(each, ()))), None)
        if ready is None:
            raise Undecided("the givens draw each of two variables from the other")
        network[ready] = list(settled.get(ready, ()))
        pending.remove(ready)
    edges = [(parent, child) for parent, child in combinations(network, 2) if child not in settled]
    for parent, child in random.sample(edges, len(edges)):
        network[child].append(parent)
        if not all(_separates(network, each) for each in separations):
            network[child].pop()
    return network


def _separates(network: Network, wanted: Separated) -> bool:
    """Whether the condition blocks every path in the moral graph of the ancestors."""
    ancestors = {*wanted.left, *wanted.right, *wanted.given}
    for variable in reversed(network):
        if variable in ancestors:
            ancestors.update(network[variable])
    families = [{variable, *network[variable]} - set(wanted.given) for variable in ancestors]
    reached = set(wanted.left) - set(wanted.given)
    while growing := [family for family in families if family & reached and not family <= reached]:
        reached.update(*growing)
    return reached.isdisjoint(wanted.right)
