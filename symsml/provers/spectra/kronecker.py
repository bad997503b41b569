"""The Kronecker product is associative. There is no side condition."""

from typing import TypeVar, cast

from symsml.provers.prover import Prover
from symsml.terms import Kronecker, Node, Statement

N = TypeVar("N", bound=Node)


def by_regrouping(prover: Prover, statement: Statement) -> bool:
    regrouped = _from_the_left(statement)
    return regrouped != statement and prover.proves(regrouped)


def _from_the_left(node: N) -> N:
    if Kronecker not in node.kinds:
        return node
    match changed := node.map(_from_the_left):
        case Kronecker(first, Kronecker(second, third)):
            return cast(N, Kronecker(_from_the_left(Kronecker(first, second)), third))
    return changed
