"""The method of proof: put in closed forms, and prove what results in each of their cases."""

from symsml.provers.analysis.cases import Case, exhaust
from symsml.provers.analysis.replacement import closed_forms, has_candidates
from symsml.provers.analysis.surroundings import is_unbounded
from symsml.provers.prover import Prover
from symsml.terms import Cases, Compare, Node, Statement
from symsml.terms.build import conjuncts
from symsml.terms.operators import passes_to_a_limit


def by_closed_forms(prover: Prover, statement: Statement) -> bool:
    if not isinstance(statement, Compare):
        return False
    hypotheses = closed_hypotheses(prover)
    if hypotheses == prover.hypotheses and not has_candidates(hypotheses, statement):
        return False
    inner = prover.under([h for h in hypotheses if not is_unbounded(h)], without="closed forms")
    closed = closed_forms(inner, statement)
    if closed == statement and hypotheses == prover.hypotheses:
        return False
    return all(proved is not False for part in conjuncts(closed) for *_, proved in exhaust(Case(inner), part, _proves))


def closed_hypotheses(prover: Prover) -> list[Statement]:
    """With closed forms that rest on the other hypotheses alone."""
    is_plain = [not passes_to_a_limit(hypothesis) for hypothesis in prover.hypotheses]
    if all(is_plain):
        return prover.hypotheses
    pairs = list(zip(prover.hypotheses, is_plain, strict=True))
    basis = prover.under([hypothesis for hypothesis, plain in pairs if plain], without="closed forms")
    return [hypothesis if plain else closed_forms(basis, hypothesis) for hypothesis, plain in pairs]


def _proves(case: Case, statement: Statement) -> bool:
    """Kinks are split into cases too, but only if that is needed."""
    for varies in (_has_cases, lambda node: True):
        plain = case.resolved(statement, varies)
        prover = case.prover.assuming()
        prover.assume_defined(plain)
        if prover.proves(plain):
            return True
    return False


def _has_cases(node: Node) -> bool:
    return Cases in node.kinds
