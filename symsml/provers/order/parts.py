"""The parts of a problem among which theorems look for their instances."""

from collections.abc import Iterable

from symsml.provers.prover import Prover
from symsml.terms import (
    And,
    Array,
    At,
    Binder,
    Cases,
    Compare,
    Fold,
    MatMul,
    MatPow,
    Mul,
    Named,
    Node,
    Number,
    Statement,
    Term,
    Transpose,
)
from symsml.terms.abbreviations import ZEROS
from symsml.terms.build import meaning, subtract, transpose


def parts_of(prover: Prover, *claims: Node) -> list[Term]:
    """The subterms of the claims and hypotheses that are defined wherever those are, and mention no bound symbol."""
    found: dict[Node, None] = {}
    seen: set[tuple[Node, frozenset[str]]] = set()
    pending: list[tuple[Node, frozenset[str]]] = [(n, frozenset()) for n in reversed([*claims, *prover.hypotheses])]
    while pending:
        node, bound = item = pending.pop()
        if item in seen or (isinstance(node, Statement) and not isinstance(node, Compare | And)):
            continue
        seen.add(item)
        if bound.isdisjoint(node.free):
            found[node] = None
        if isinstance(node, Fold | Array):
            pending.append((node.body, bound | {symbol.name for symbol in node.bound}))
        elif not isinstance(node, Binder | Cases | At):
            inner = (node.meaning,) if isinstance(node, Named) else node.children
            pending += [(child, bound) for child in reversed(inner)]
    prover.algebra.budget.spend(len(seen) // 4)
    return [node for node in found if isinstance(node, Term)]


def gap_of(statement: Compare) -> Term:
    """The left side less the right one, without a side that is just zero."""
    right = statement.right
    return statement.left if isinstance(right, Named) and right.form == ZEROS else subtract(statement.left, right)


def chain(term: Term) -> tuple[list[Term], list[Term]]:
    """Scalars, and a chain of arrays, whose product is `term`."""
    match meaning(term):
        case MatMul(factors):
            return _joined(map(chain, factors))
        case Transpose(matrix):
            scalars, arrays = chain(matrix)
            return scalars, [transpose(array) for array in reversed(arrays)]
        case Mul(factors) if sum(not factor.shape.is_scalar for factor in factors) == 1:
            return _joined(([f], []) if f.shape.is_scalar else chain(f) for f in factors)
    return ([term], []) if term.shape.is_scalar else ([], [term])


def _joined(chains: Iterable[tuple[list[Term], list[Term]]]) -> tuple[list[Term], list[Term]]:
    found = list(chains)
    return [s for scalars, _ in found for s in scalars], [a for _, arrays in found for a in arrays]


def inverted(term: Node) -> Term | None:
    """The matrix of which `term` is the inverse."""
    match term:
        case MatPow(matrix, Number(exponent)) if exponent == -1:
            return matrix
    return None
