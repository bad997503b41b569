"""The verdict on a claim about laws that no formula specifies, on the same terms as in `verdicts`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from symsml.budget import Budget
from symsml.checking.result import Result, Verdict
from symsml.errors import Code, Undecided, attempt
from symsml.instances.densities import examine, is_defined
from symsml.provers.densities import methods_of_proof
from symsml.terms import MINUS_ONE, Compare, Pow, Problem, Statement
from symsml.terms.build import conjuncts
from symsml.terms.densities.nodes import Density, JointLaw, Process, Separated, Variable, nodes_of, unnamed
from symsml.terms.densities.sequences import stretched
from symsml.terms.latex import latex

_INSTANCE_STEPS, _STEPS_PER_GUESS, _GUESSING_STEPS = 150_000, 20_000, 120_000
_FEWEST_INSTANCES, _MOST_VARIABLES = 12, 5


def check_densities(problem: Problem, search: bool, steps: int) -> Result:
    def result(verdict: Verdict, code: Code, reason: str, instances: int = 0) -> Result:
        return Result(verdict, reason, problem.claim, _conditions(problem), instances=instances, code=code)

    budget = Budget(_INSTANCE_STEPS)
    counterexample, instances, is_faithful = examine(problem, False, budget)
    obstacle = Undecided("no proof was found", Code.NO_PROOF)
    if counterexample is None:
        try:
            methods = methods_of_proof(problem, Budget(steps, "the search for a proof"))
        except Undecided as stop:
            methods, obstacle = None, stop
        if methods is not None:
            if not instances and not is_defined(problem, Budget(_INSTANCE_STEPS)):
                reason = "it holds wherever it is defined, but no instance was found in which it is"
                return result(Verdict.UNKNOWN, Code.NO_INSTANCE, reason)
            *first, last = methods or ["the limits of its indices"]
            return result(Verdict.PROVED, Code.PROVED, f"by {', '.join(first)}{' and ' * bool(first)}{last}", instances)
    if counterexample is None and search:
        counterexample, instances, _ = examine(problem, True, budget)
    if counterexample is None:
        is_equation = all(not isinstance(each, Compare) or each.relation == "=" for each in conjuncts(problem.claim))
        if search and instances >= _FEWEST_INSTANCES and is_equation and is_faithful:
            reason = f"no proof was found, and no failure in {instances} instances"
            return result(Verdict.TESTED, Code.TESTED, reason, instances)
        code = Code.BUDGET_SPENT if obstacle.code is Code.BUDGET_SPENT else Code.NO_PROOF
        return result(Verdict.UNKNOWN, code, str(obstacle), instances)
    needed = missing_independence(problem) if search else ()
    given = r" \text{ and } ".join(map(latex, needed))
    remedy = f"; it holds if {given}" if needed else ""
    if problem.opaque:
        reason = f"it fails if nothing more is known of {', '.join(sorted(problem.opaque))}{remedy}"
        return replace(result(Verdict.UNKNOWN, Code.UNDEFINED_NAME, reason), given=given)
    refuted = result(Verdict.REFUTED, Code.COUNTEREXAMPLE, f"there is a counterexample{remedy}")
    return replace(refuted, counterexample=counterexample, given=given)


def _conditions(problem: Problem) -> tuple[str, ...]:
    divisors = [each.base for each in nodes_of(Pow, problem.claim) if each.exponent == MINUS_ONE]
    return tuple(f"{latex(density)} > 0" for density in divisors if isinstance(density, Density))


def missing_independence(problem: Problem) -> tuple[Statement, ...]:
    """The weakest independence found that makes a failing claim provable, or nothing."""
    budget = Budget(_GUESSING_STEPS)

    def suffices(guess: tuple[Statement, ...]) -> bool:
        stronger = replace(problem, hypotheses=problem.hypotheses + guess)
        return attempt(methods_of_proof, stronger, budget.share(_STEPS_PER_GUESS, "a guess")) is not None

    densities = nodes_of(Density, unnamed(problem.claim))
    for law in dict.fromkeys(density.law for density in densities):
        variables = list(dict.fromkeys(v for each in densities if each.law == law for v in each.variables))
        sequences = stretched(variables)
        others = tuple(each for each in variables if each.name not in sequences)
        if sequences:
            guesses = _processes(law, sorted(sequences), others)
        elif len(variables) > 1 and suffices(_mutual(law, others, ())):
            guesses = _independences(law, others)
        else:
            continue
        if found := next(filter(suffices, guesses), None):
            return found
    return ()


def _processes(law: JointLaw, families: list[str], others: tuple[Variable, ...]) -> Iterator[tuple[Statement, ...]]:
    for family in families:
        for given in dict.fromkeys([(), tuple(each for each in others if not each.places)]):
            yield (Process(law, family, "a Markov chain", given),)
            yield (Process(law, family, "independent", given),)


def _mutual(law: JointLaw, variables: tuple[Variable, ...], given: tuple[Variable, ...]) -> tuple[Statement, ...]:
    return tuple(Separated(law, variables[:k], (variables[k],), given) for k in range(1, len(variables)))


def _independences(law: JointLaw, variables: tuple[Variable, ...]) -> Iterator[tuple[Statement, ...]]:
    """Of two variables, then of one from several, then two at once, and last of all the variables."""

    def groups(taken: tuple[Variable, ...]) -> Iterator[tuple[Variable, ...]]:
        rest = [each for each in variables if each not in taken]
        return (group for size in range(len(rest) + 1) for group in combinations(rest, size))

    if len(variables) <= _MOST_VARIABLES:
        single = [Separated(law, (a,), (b,), given) for a, b in combinations(variables, 2) for given in groups((a, b))]
        yield from ((each,) for each in single)
        for a in variables:
            for others in (group for group in groups((a,)) if group[1:]):
                yield from ((Separated(law, (a,), others, given),) for given in groups((a, *others)))
        yield from (_mutual(law, tuple(each for each in variables if each != c), (c,)) for c in variables)
        yield from combinations(single if len(variables) == 3 else (), 2)
    yield _mutual(law, variables, ())
