"""Problems about spectra, restated so that instances are easy to draw."""

from collections.abc import Callable
from dataclasses import replace

from symsml.checking.result import Result, Verdict
from symsml.terms import ONE, Compare, Det, Problem, Shape, Statement, Symbol, Term
from symsml.terms.abbreviations import zeros
from symsml.terms.build import compare, conjuncts, fresh_name, matmul, meaning, transpose
from symsml.terms.spectra import Spectral


def _rank_bound(hypothesis: Statement) -> tuple[Term, str, Term] | None:
    if isinstance(hypothesis, Compare) and isinstance(left := meaning(hypothesis.left), Spectral):
        return (left.matrix, hypothesis.relation, hypothesis.right) if left.function == "rank" else None
    return None


def _as_definiteness(hypothesis: Statement) -> list[Statement]:
    """Full rank, as the provers and the sampler know it. The hypothesis is kept too."""
    matrix, relation, bound = _rank_bound(hypothesis) or (ONE, "", ONE)
    if relation != "=" or ONE in matrix.shape:
        return [hypothesis]
    grams = [matmul(transpose(matrix), matrix), matmul(matrix, transpose(matrix))]
    facts: list[Statement] = [compare(gram, "≻", zeros(gram.shape)) for gram in grams if gram.shape.rows == bound]
    facts += [compare(Det(matrix), "≠", 0)] if facts[1:] else []
    return [*facts, *[compare(bound, "≤", extent) for extent in matrix.shape if facts and extent != bound], hypothesis]


def check_spectra(problem: Problem, decide: Callable[[Problem, bool], Result], search: bool) -> Result:
    """Random matrices have full rank and no symmetry, so special cases are tried for a counterexample too."""
    hypotheses = [fact for each in problem.hypotheses for part in conjuncts(each) for fact in _as_definiteness(part)]
    problem = replace(problem, hypotheses=tuple(dict.fromkeys(hypotheses)))
    result = decide(problem, False)
    if result.verdict in (Verdict.PROVED, Verdict.REFUTED):
        return result
    if low := _of_rank_one(problem):
        special = decide(replace(problem, hypotheses=(*low, *problem.hypotheses)), search)
        if special.verdict is Verdict.REFUTED:
            return special
    return decide(problem, True) if search else result


def _of_rank_one(problem: Problem) -> list[Statement]:
    taken = set(problem.claim.free.union(*[each.free for each in problem.hypotheses]))
    facts: list[Statement] = []
    for matrix, relation, bound in filter(None, map(_rank_bound, problem.hypotheses)):
        if isinstance(matrix, Symbol) and relation in "≤<=" and bound not in matrix.shape and not matrix.random:
            sides = []
            for letter, extent in zip("uv", matrix.shape, strict=True):
                sides.append(Symbol(fresh_name(letter, taken), Shape(extent, ONE)))
                taken.add(sides[-1].name)
            facts.append(compare(matrix, "=", matmul(sides[0], transpose(sides[1]))))
    return facts
