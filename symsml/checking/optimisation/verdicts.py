"""The verdict on a claim whose givens describe functions or sets, on the same terms as for any other claim."""

from dataclasses import replace
from itertools import islice

from symsml.budget import Budget
from symsml.checking.optimisation.conventions import narrowest, prepared
from symsml.checking.restating import for_instances, restated
from symsml.checking.result import Result, Verdict
from symsml.errors import Code, Undecided, attempt
from symsml.instances import Counterexample, Judge
from symsml.instances.optimisation.models import Model, described_functions, models
from symsml.provers import METHODS, Prover, by_recurrences
from symsml.provers.optimisation.method import by_instances
from symsml.provers.order import implied
from symsml.terms import Call, Problem
from symsml.terms.build import conjuncts
from symsml.terms.latex import latex
from symsml.terms.optimisation.nodes import ABSTRACT, GRADIENT

_STEPS_PER_MODEL, _STEPS_PER_SEARCH, _SHRINK_STEPS, _ORDINARY_STEPS = 14_000, 24_000, 15_000, 30_000
_LEAST_PROOF_STEPS = 100_000
_GLANCES, _MOST_SEARCHES = 2, 4
_ORDINARY_METHODS = [row for row in METHODS if row[1] is not by_recurrences]
_DOUBT = "no proof was found, and more may be meant by the functions than the givens say"


def check_described(stated: Problem, search: bool, steps: int, is_glance: bool) -> Result:
    problem = prepared(restated(stated))
    _refuse_other_shapes(problem)
    narrow = narrowest(problem)
    pending = (
        (model, Judge(for_instances(model.problem), Budget(_STEPS_PER_MODEL))) for model in models(narrow or problem)
    )
    tried: list[tuple[Model, Judge]] = []

    def result(verdict: Verdict, code: Code, reason: str) -> Result:
        return Result(verdict, reason, stated.claim, code=code, instances=sum(j.first().instances for _, j in tried))

    def refuted(model: Model, judge: Judge, found: Counterexample) -> Result:
        judge.budget = Budget(_SHRINK_STEPS)
        example = _with_functions(found if is_glance else judge.shrink(found), model)
        return replace(
            result(Verdict.REFUTED, Code.COUNTEREXAMPLE, "there is a counterexample"), counterexample=example
        )

    for model, judge in pending:
        tried.append((model, judge))
        if narrow and (found := judge.first().counterexample):
            return refuted(model, judge, found)
        if judge.first().instances or judge.failure:
            break
    steps = max(steps, _LEAST_PROOF_STEPS) // 2
    proof = attempt(proof_of, problem, steps, False)
    if proof is None:
        for model, judge in pending if narrow and search else islice(pending, _GLANCES if narrow else 0):
            tried.append((model, judge))
            if found := judge.first().counterexample:
                return refuted(model, judge, found)
        proof = attempt(proof_of, problem, steps, True)
    if proof is not None:
        if narrow and any(judge.failure for _, judge in tried):
            return result(
                Verdict.UNKNOWN, Code.INTERNAL_ERROR, "a proof and a counterexample disagree; this is a bug in symsml"
            )
        witnesses = (Judge(for_instances(model.problem), Budget(4 * _STEPS_PER_MODEL)) for model in models(problem))
        if not any(judge.first().instances for _, judge in tried) and not any(j.first().instances for j in witnesses):
            reason = "it holds wherever it is defined, but no function was found that meets the givens"
            return result(Verdict.UNKNOWN, Code.NO_INSTANCE, reason)
        return replace(result(Verdict.PROVED, Code.PROVED, proof[0]), conditions=proof[1])
    if narrow is None:
        return result(Verdict.UNKNOWN, Code.UNDEFINED_NAME, _DOUBT)
    for model, judge in sorted(tried, key=lambda pair: not pair[1].first().instances)[
        : _MOST_SEARCHES if search else 0
    ]:
        judge.budget = Budget(_STEPS_PER_SEARCH)
        if found := judge.search().counterexample:
            return refuted(model, judge, found)
    return result(Verdict.UNKNOWN, Code.NO_PROOF, "no proof was found, and no failure for a few simple functions")


def _refuse_other_shapes(problem: Problem) -> None:
    functions = described_functions(problem)
    for part in (part for each in (problem.claim, *problem.hypotheses) for part in each.walk()):
        known = functions.get(part.name.removeprefix(GRADIENT)) if isinstance(part, Call) else None
        if isinstance(part, Call) and known and known.arguments[-1].shape != part.arguments[-1].shape:
            raise Undecided(f"declare the shape of the argument in {latex(part)}", Code.MISSING_SHAPE)


def proof_of(problem: Problem, steps: int, wide: bool) -> tuple[str, tuple[str, ...]] | None:
    """The method, and the conditions for being defined."""
    described = [each for each in problem.hypotheses if not ABSTRACT.isdisjoint(each.kinds)]
    budget = Budget(steps, "the search for a proof")
    prover = Prover([each for each in problem.hypotheses if each not in described], _ORDINARY_METHODS, budget)
    needed = prover.assume_defined(problem.claim, implied)
    shown = tuple(dict.fromkeys(latex(part) for each in (*problem.presumed, *needed) for part in conjuncts(each)))
    if attempt(by_instances, prover, problem.claim, described, [wide]):
        return "by combining instances of the givens", shown
    prover.algebra.budget = Budget(_ORDINARY_STEPS)
    if wide and ABSTRACT.isdisjoint(problem.claim.kinds) and prover.proves(problem.claim):
        return f"by {', '.join(dict.fromkeys(prover.used))}", shown
    return None


def _with_functions(found: Counterexample, model: Model) -> Counterexample:
    functions = {latex(call): latex(value) for call, value in model.functions}
    regions = {name: rf"\{{u : {latex(member)}\}}" for name, member in model.regions}
    return replace(found, values=functions | regions | found.values)
