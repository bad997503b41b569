"""A derivative is ambiguous if a hypothesis ties its variable to something else in the differentiated term."""

from symsml.errors import Ambiguous, Code
from symsml.terms import Compare, Derivative, Distributed, Expectation, Node, Problem, Symbol


def refuse_tied_derivatives(problem: Problem) -> None:
    parts = [part for part in (problem.claim, *problem.hypotheses) if Derivative in part.kinds]
    links = [node for hypothesis in problem.hypotheses if parts for node in hypothesis.walk() if _is_link(node)]
    derivatives = [node for part in parts if links for node in part.walk() if isinstance(node, Derivative)]
    equations = [_names(link) for link in links if not _random_names(link)]
    for derivative in derivatives:
        variable = derivative.symbol.name
        tied = {variable}
        for _ in equations:
            tied = tied.union(*[names for names in equations if names & tied])
        # A law moves with its parameters, which matters only to a mean.
        moved = {name for link in links if _names(link) & tied for name in _random_names(link)}
        averaged = {name for node in derivative.body.walk() if isinstance(node, Expectation) for name in node.free}
        others = sorted(((tied & derivative.body.free) | (moved & averaged)) - {variable})
        if others:
            name, other = (text.replace("#", "i") for text in (variable, others[0]))
            raise Ambiguous(
                f"a given ties {other} to {name}, so the derivative by {name} may or may not hold {other} fixed; "
                f"define {other} with := or leave that given out",
                Code.UNSTATED_DEPENDENCE,
            )


def _is_link(node: Node) -> bool:
    return isinstance(node, Distributed) or (isinstance(node, Compare) and node.relation == "=")


def _names(link: Node) -> set[str]:
    return {
        n.name for n in link.walk() if isinstance(n, Symbol) and n.name in link.free and (n.random or not n.integer)
    }


def _random_names(link: Node) -> set[str]:
    return {node.name for node in link.walk() if isinstance(node, Symbol) and node.is_random}
