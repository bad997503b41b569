"""Induction on the upper limit of a sum or product, on a matrix's exponent, or along a recurrence.

The step assumes the claim at n only after showing that the hypotheses and the conditions for being defined, which hold
at n + 1, also hold at n.
"""

from symsml.provers.logic import by_normal_form
from symsml.provers.prover import Prover
from symsml.terms import Add, Compare, Fold, ForAll, MatPow, Node, Number, Sample, Statement, Symbol, Term, substitute
from symsml.terms.build import add, compare, subtract, term

_DEEPEST = 1


def by_induction(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Compare) or prover.depth > _DEEPEST:
        return False
    nodes = [node for part in (statement, *prover.hypotheses) for node in part.walk()]
    sizes = {name for node in nodes if isinstance(node, Term) for extent in node.shape for name in extent.free}
    limits = [n.upper if isinstance(n, Fold) else n.exponent for n in statement.walk() if isinstance(n, Fold | MatPow)]
    recurring = {n.name for n in nodes if isinstance(n, Symbol) and any(isinstance(i, Add) for i in n.indices)}
    limits += [i for n in statement.walk() if isinstance(n, Symbol) and n.name in recurring for i in n.indices]
    counters = dict.fromkeys(node for limit in limits for node in limit.walk() if isinstance(node, Symbol))
    return any(
        _induct(prover, statement, n)
        for n in counters
        if n.integer and not (n.indices or n.random) and n.name in statement.free - sizes
    )


def _least(hypothesis: Statement, n: Symbol) -> int | None:
    match hypothesis:
        case Compare("≥", left, Number(bound)) | Compare("≤", Number(bound), left) if left == n:
            return -(-bound // 1)
        case Compare(">", left, Number(bound)) | Compare("<", Number(bound), left) if left == n:
            return bound // 1 + 1
    return None


def _only_shrinks(hypothesis: Statement, n: Symbol) -> bool:
    """Whether it is about a range that ends at n, and otherwise free of n."""
    if not isinstance(hypothesis, ForAll | Sample) or hypothesis.upper != n:
        return False
    parts: tuple[Node, ...] = hypothesis.members if isinstance(hypothesis, Sample) else (hypothesis.body,)
    return all(n.name not in part.free for part in (*parts, hypothesis.lower or term(0)))


def _induct(prover: Prover, claim: Compare, n: Symbol) -> bool:
    start = max((least for h in prover.hypotheses if (least := _least(h, n)) is not None), default=None)
    if start is None:
        return False
    about_n = [h for h in prover.hypotheses if n.name in h.free and _least(h, n) is None]
    others = [h for h in prover.hypotheses if n.name not in h.free]

    def at(value: Term, statements: list[Statement]) -> list[Statement]:
        return [substitute(statement, {n: value}) for statement in statements]

    if not prover.under([*others, *at(term(start), about_n)], "induction").proves(*at(term(start), [claim])):
        return False
    known = [*others, compare(n, "≥", start), *at(add(n, 1), about_n)]
    before = prover.under(known, "induction")
    if not all(_only_shrinks(h, n) or before.algebra.assume(h) for h in about_n):
        return False
    following = substitute(claim, {n: add(n, 1)})
    if prover.under([*known, *about_n, claim], "induction").proves(following):
        return True
    # Rewriting with the claim at n can spoil a step in which both sides plainly grow by the same.
    growth = Compare("=", subtract(following.left, claim.left), subtract(following.right, claim.right))
    return claim.relation == "=" and by_normal_form(prover.under([*known, *about_n]), growth)
