"""Multiplying an equation through: x = M⁻¹c says the same as M x = c wherever it is defined.

This needs no normal form of the inverse, so it serves for block matrices with no known pivot and for Kronecker sums.
"""

from symsml.provers.logic import by_logic, by_normal_form
from symsml.provers.order.parts import inverted
from symsml.provers.prover import Prover
from symsml.terms import Compare, Identity, Iff, MatMul, Statement
from symsml.terms.build import is_equation, matmul, meaning, mul, split_scalars


def by_multiplying(prover: Prover, statement: Statement) -> bool:
    if isinstance(statement, Iff):
        left, right = (_multiplied(side) or side for side in (statement.left, statement.right))
        return (left, right) != (statement.left, statement.right) and (
            left == right or by_logic(prover, Iff(left, right))
        )
    equivalent = _multiplied(statement)
    return equivalent is not None and by_normal_form(prover, equivalent)


def _multiplied(statement: Statement) -> Statement | None:
    if not is_equation(statement) or statement.left.shape.is_scalar:
        return None
    for side, other in ((statement.right, statement.left), (statement.left, statement.right)):
        scale, inner = split_scalars(meaning(side))
        first, *rest = inner.factors if isinstance(inner, MatMul) else (inner,)
        if (matrix := inverted(meaning(first))) is not None:
            return Compare("=", matmul(matrix, other), mul(scale, matmul(*rest or [Identity(first.shape.rows)])))
    return None
