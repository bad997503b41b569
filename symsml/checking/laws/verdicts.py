"""The verdict on a problem that claims a law, or is given a conditional or further one.

A law is proved by its family and its parameters, and refuted by a parameter or a moment that differs.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from symsml.checking.laws.means import ClosedMeans, observations_in
from symsml.checking.laws.models import Model, held, model_of, sources
from symsml.checking.laws.normals import Observation, as_noises, conditioned, replaced
from symsml.checking.laws.relations import known_laws, posterior
from symsml.checking.result import Result, Verdict
from symsml.checking.series.reduction import Reduction
from symsml.errors import Code, Undecided, attempt
from symsml.terms import LAWS, ONE, Add, Apply, Cases, Distributed, Expectation, ForAll, Node, Statement, Symbol, Term
from symsml.terms.abbreviations import covariance, entry, variance
from symsml.terms.build import compare, conjunction, conjuncts, fresh_index, is_equation, mul, power, subtract
from symsml.terms.drawn import (
    SAMPLE_OF,
    Drawn,
    in_general_form,
    is_conditional,
    may_be_deviation,
    mean_and_variance,
    row_of,
)
from symsml.terms.latex import latex

_WITH_A_RATE = ("gamma", "exponential")


def law_verdict(reduction: Reduction) -> Result:
    result = _verdict(reduction)
    if result.verdict is not Verdict.REFUTED:
        return result
    problem = reduction.problem
    laws = model_of(problem.hypotheses).laws.values()
    if any(law.law.removeprefix(SAMPLE_OF) == "normal" and may_be_deviation(law.parameters[1]) for law in laws):
        return reduction.unknown(
            "it fails if σ is a variance: write σ² if it is the deviation", Code.AMBIGUOUS_NOTATION
        )
    claim, *hypotheses = (cast(Statement, _with_scales(each)) for each in (problem.claim, *problem.hypotheses))
    other = replace(problem, claim=claim, hypotheses=tuple(hypotheses))
    rescaled = attempt(_verdict, replace(reduction, problem=other, search=False)) if other != problem else None
    if rescaled:
        reason = "it fails if the last parameter of a gamma or exponential law is its rate, but holds for its scale"
        return replace(reduction.unknown(reason, Code.READINGS_DISAGREE), some_reading_holds=True)
    return result


def conditional_verdict(reduction: Reduction) -> Result | None:
    """The verdict, if all the claim's conditional means are among jointly normal variables and that settles it."""
    problem = reduction.problem
    claim = cast(Statement, ClosedMeans(model_of(problem.hypotheses))(problem.claim))
    if is_conditional(claim):
        return None
    result = reduction.ask(claim, problem.hypotheses, search=True)
    return replace(result, _read=problem.claim) if result.verdict in (Verdict.PROVED, Verdict.REFUTED) else None


def _with_scales(node: Node) -> Node:
    """The other convention for the gamma and exponential laws."""
    if isinstance(node, Drawn | Distributed) and node.law.removeprefix(SAMPLE_OF) in _WITH_A_RATE:
        return replace(node, parameters=(*node.parameters[:-1], power(node.parameters[-1], -1)))
    return node.map(_with_scales) if isinstance(node, Statement) else node


def _verdict(reduction: Reduction) -> Result:
    claim, model = reduction.problem.claim, model_of(reduction.problem.hypotheses)
    stated = {law.value.name for law in model.hypotheses if isinstance(law, Drawn) and isinstance(law.value, Symbol)}
    if any(each.name in stated and each not in model.laws and each.free != {each.name} for each in sources(claim)):
        raise Undecided("a general member of a family is not supported where single members have conditional laws")
    if isinstance(claim, Drawn):
        claim, model = _with_conditions_held(claim, model)
        result = _LawClaim(reduction, model, claim).verdict()
    elif Drawn in claim.kinds:
        raise Undecided("a law is supported as a whole claim, not as a part of one")
    else:
        result = _about_moments(reduction, model, claim)
    lawless = [latex(each) for each in model.lineage(sources(claim)) if not model.law(each)]
    if result.verdict is Verdict.REFUTED and lawless:
        return reduction.unknown(f"it fails if nothing more is known of {', '.join(lawless)}", Code.UNDEFINED_NAME)
    return result


def _with_conditions_held(claim: Drawn, model: Model) -> tuple[Drawn, Model]:
    """The claim and the model with constants for the conditions from which all else descends, as x₀ in a diffusion."""
    roots = [each for each in model.lineage(sources(claim)) if not ((law := model.law(each)) and law.given)]
    is_unconstrained = not any(
        root in sources(h) for root in roots for h in model.hypotheses if not isinstance(h, Drawn)
    )
    if not (roots and is_unconstrained and all(root in claim.given and not model.law(root) for root in roots)):
        return claim, model
    constants: dict[Node, Term] = {root: held(root) for root in roots}

    def fixed(law: Drawn) -> Drawn:
        return cast(Drawn, replaced(replace(law, given=tuple(g for g in law.given if g not in constants)), constants))

    laws = [fixed(h) if isinstance(h, Drawn) else h for h in model.hypotheses]
    valid = [row_of(h.law).valid(*h.parameters) for h in laws if isinstance(h, Drawn)]
    return fixed(claim), model_of([*laws, *[each for part in valid for each in part if not each.random]])


def _about_moments(reduction: Reduction, model: Model, claim: Statement, more: Iterable[Statement] = ()) -> Result:
    """The verdict on a claim that states no law, in a model that may have conditional ones."""
    means = ClosedMeans(model)
    has_events = Cases in claim.kinds
    claim = cast(Statement, means(claim))
    hypotheses = (*more, *means.needs)
    if Expectation not in claim.kinds and model.is_plain:
        result = _for_all_outcomes(reduction, model, claim, hypotheses)
        if has_events and not result and not all(map(is_equation, conjuncts(claim))):
            result = reduction.undecided(result)  # The observed value may lie outside the support.
    else:
        result = _with_noises(reduction, model, claim, hypotheses)
    shown = (*result.conditions, *map(latex, means.needs)) if result else result.conditions
    return replace(result, _read=reduction.problem.claim, conditions=tuple(dict.fromkeys(shown)))


def _for_all_outcomes(reduction: Reduction, model: Model, claim: Statement, more: tuple[Statement, ...]) -> Result:
    """Each random symbol becomes any value that its law allows, as far as that is known."""
    variables = sources(claim)
    values: dict[Node, Term] = {each: held(each) for each in variables}
    bounds: list[Statement] = []
    # What fails at a single value, as x ≠ 0 does, may still hold almost surely.
    is_smooth = Cases not in claim.kinds and all(map(is_equation, conjuncts(claim)))
    is_exact = not variables or (len(variables) == 1 and is_smooth)
    for variable in variables:
        law = model.laws.get(variable)
        if law and law.law in LAWS:
            values[variable] = value = replace(held(variable), integer=LAWS[law.law].integer)
            support = LAWS[law.law].support(value, *law.parameters)
            bounds += [each for each in support if not sources(each)]
            is_exact &= not sources(*support)
        elif law and law.law.startswith(SAMPLE_OF):
            support = _support_of_sample(law, held(variable))
            bounds += [each for each in support if not sources(each)]
            is_exact &= not sources(*support)
        else:
            is_exact = False
    result = reduction.ask(cast(Statement, replaced(claim, values)), (*model.fixed, *bounds, *more), search=True)
    return result if result or is_exact else reduction.undecided(result)


def _support_of_sample(law: Drawn, vector: Symbol) -> list[Statement]:
    row, index = LAWS[law.law.removeprefix(SAMPLE_OF)], fresh_index(vector, *law.parameters)
    member = entry(vector, index)
    facts = row.support(member, *law.parameters)
    facts += [compare(member, "=", Apply("floor", member))] if row.integer else []
    return [ForAll(index, ONE, vector.shape.rows, fact) for fact in facts]


def _with_noises(reduction: Reduction, model: Model, claim: Statement, more: tuple[Statement, ...]) -> Result:
    others = [h for h in model.hypotheses if not isinstance(h, Drawn)]
    needed = model.lineage(sources(claim, *others))
    model = model_of(h for h in model.hypotheses if not isinstance(h, Drawn) or h.value in needed)
    noises = as_noises(model, reduction.names())
    claim = cast(Statement, replaced(claim, noises.values))
    if any(Drawn in each.kinds for each in noises.hypotheses):
        raise Undecided("this mean has no closed form here under the laws that are given")
    claim = cast(Statement, ClosedMeans(model_of(noises.hypotheses))(claim))
    result = reduction.ask(claim, (*noises.hypotheses, *more), search=True)
    if result.verdict is not Verdict.REFUTED or not noises.values:
        return result
    if len(noises.values) > 1 or len(sources(*noises.hypotheses)) > 2:
        result = reduction.ask(claim, (*noises.hypotheses, *noises.unrelated, *more), search=True)
    if result.verdict is not Verdict.REFUTED:
        return reduction.unknown("it may hold if each conditional law is given all the variables drawn before it")
    return reduction.refuted(
        result, ", ".join(f"{latex(key)} = {latex(value)}" for key, value in noises.values.items())
    )


class _LawClaim:
    def __init__(self, reduction: Reduction, model: Model, claim: Drawn) -> None:
        self.reduction, self.model, self.claim = reduction, model, claim

    def verdict(self) -> Result:
        reduction, claim = self.reduction, self.claim
        observations = observations_in(claim.given)
        if observations is None:
            raise Undecided("a law is supported given variables or their values, not given other events")
        if any(Expectation in each.kinds for each in claim.parameters) and any(v.indices for v in sources(claim.value)):
            raise Undecided("write out the means in the parameters of this law")
        result = self._by_family(observations)
        if result is None and not observations:
            result = self._by_a_moment()
        if result is None:
            return reduction.unknown("no rule gives the law of this term")
        if result.verdict is Verdict.REFUTED and (names := self._unexplained()):
            return reduction.unknown(f"it fails if nothing more is known of {', '.join(names)}", Code.UNDEFINED_NAME)
        return result if result.verdict is not Verdict.TESTED else reduction.undecided(result)

    def _unexplained(self) -> list[str]:
        """The names that the claimed law may only be introducing, and summands that may be meant as random."""
        claim = self.claim
        known = frozenset().union(*[each.free for each in (*claim.given, *self.model.hypotheses)])
        claimed = frozenset().union(*[each.free for each in claim.parameters])
        summands = {each.name for each in claim.value.children if isinstance(each, Symbol)}
        unused = summands - claimed if isinstance(claim.value, Add) else set()
        return sorted(((claimed - claim.value.free) | unused) - known)

    def _by_family(self, observations: list[Observation]) -> Result | None:
        claim = in_general_form(self.claim)
        if claim.law == "normal" and (result := attempt(self._as_normal, observations)) is not None:
            return result
        if not observations:
            return next(self._related(claim), None)
        law = posterior(self.model, claim.value, observations)
        if law is None or law.law != claim.law:
            return None
        same = conjunction([compare(a, "=", b) for a, b in zip(law.parameters, claim.parameters, strict=True)])
        result = _for_all_outcomes(self.reduction, self.model, same, ())
        return self._passed_on(result, "conjugacy", "the parameters of the posterior differ")

    def _passed_on(self, result: Result, method: str, note: str) -> Result:
        if result.verdict is Verdict.REFUTED:
            before = result.counterexample.note if result.counterexample else ""
            return self.reduction.refuted(result, "; ".join(filter(None, (before, note))))
        return self.reduction.proved(method, [result]) if result else self.reduction.undecided(result)

    def _as_normal(self, observations: list[Observation]) -> Result | None:
        noises, claim = as_noises(self.model, self.reduction.names()), self.claim
        values = [cast(Term, replaced(each, noises.values)) for each in (claim.value, *[v for v, _ in observations])]
        if not model_of(noises.hypotheses).are_jointly_normal(*values):
            return None
        mean, rest = conditioned(claim.value, observations)
        spread = covariance(rest, claim.value) if observations else variance(rest)
        return self._compare_moments([("means", mean, 0), ("variances", spread, 1)])

    def _compare_moments(self, moments: list[tuple[str, Term, int]]) -> Result:
        results = []
        for what, value, place in moments:
            result = _with_noises(self.reduction, self.model, compare(value, "=", self.claim.parameters[place]), ())
            if result.verdict is Verdict.REFUTED:
                return self._passed_on(result, "", f"the sides are the {what}")
            results.append(result)
        if all(results):
            return self.reduction.proved("the mean and variance of a normal variable", results)
        return self.reduction.undecided(next(result for result in results if not result))

    def _related(self, claim: Drawn) -> Iterator[Result]:
        """Proofs that the value is one whose law is known, or a multiple of one with a gamma law."""
        for known in map(in_general_form, known_laws(self.model, claim.value)):
            if known.law != claim.law or known.value.shape != claim.value.shape:
                continue
            pairs = [*zip(known.parameters, claim.parameters, strict=True), (known.value, claim.value)]
            needs: list[Statement] = []
            if claim.law == "gamma":
                rate, claimed_rate = pairs[1]
                pairs = [pairs[0], (mul(rate, known.value), mul(claimed_rate, claim.value))]
                needs = [compare(claimed_rate, ">", 0)]
            same = conjunction([*[compare(a, "=", b) for a, b in pairs], *needs])
            free = same if not sources(same) else _without_chance(same)
            if result := self.reduction.ask(free, self.model.fixed):
                yield self.reduction.proved("a relation between named laws", [result])

    def _by_a_moment(self) -> Result | None:
        """A refutation, since moments that agree prove nothing."""
        claim = self.claim
        moments = mean_and_variance(claim.law, claim.parameters)
        if moments is None:
            return None
        (mean, first), (spread, second) = moments
        tests: list[tuple[str, Term, Term, tuple[Statement, ...]]] = [("means", Expectation(claim.value), mean, first)]
        tests += [("variances", variance(claim.value), spread, second)] if claim.value.shape.is_column else []
        if claim.law == "normal" and claim.value.shape.is_scalar:
            fourth = Expectation(power(subtract(claim.value, mean), 4))
            tests.append(("fourth central moments", fourth, mul(3, power(spread, 2)), ()))
        for what, value, claimed, needs in tests:
            result = attempt(_about_moments, self.reduction, self.model, compare(value, "=", claimed), needs)
            if result is not None and result.verdict is Verdict.REFUTED:
                return self._passed_on(result, "", f"the sides are the {what}")
        return None


def _without_chance(statement: Statement) -> Statement:
    """The statement for any values of its random symbols."""

    def fixed(node: Node) -> Node:
        inner = node.map(fixed)
        return held(inner) if isinstance(inner, Symbol) and inner.is_random else inner

    if Expectation in statement.kinds:
        raise Undecided("a mean in a claimed law is supported for the normal law only")
    return cast(Statement, fixed(statement))
