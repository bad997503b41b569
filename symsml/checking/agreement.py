"""One verdict from all the plausible readings of a claim.

It is refuted only if every reading fails, and proved if the readings that usage supports best are.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace

from symsml.budget import ceiling
from symsml.checking.result import Result, Verdict
from symsml.elaboration.alternatives import Reader, Reading, alternatives, plausible
from symsml.elaboration.densities import notation
from symsml.elaboration.reading import Formula, defined_words, parsed_together, read
from symsml.errors import Code, ReadError, ShapeError, Undecided
from symsml.names.models.restating import as_plain_model
from symsml.syntax.parser import parse, parse_anew
from symsml.syntax.printing import printed
from symsml.syntax.tree import Syntax
from symsml.terms import Problem

Judged = tuple[Reading, Result]
_STEPS_FOR_A_REASON = 60_000


def readings(claim: Formula, given: Sequence[Formula] = ()) -> list[Problem]:
    """The plausible readings that can be elaborated, likeliest first. With none, it raises the first's error."""
    outcomes = [each.outcome for each in plausible(list(alternatives(claim, given)))]
    problems = [outcome for outcome in outcomes if isinstance(outcome, Problem)]
    if not problems and not isinstance(outcomes[0], Problem):
        raise outcomes[0]
    return list(dict.fromkeys(problems))


def agreed(claim: Formula, given: Sequence[Formula], decide: Callable[[Problem], Result]) -> Result:
    """What `decide` finds for the plausible readings, combined. Only input that can't be read raises: `ReadError`."""
    trees = _parsed(claim, given)
    if (model := as_plain_model(trees)) is not None:
        # What is wrong with the input is said of it as it was written, below.
        with suppress(ReadError):
            result = _agreed(model[0], model[1:], decide, read)
            if result.code in (Code.PROVED, Code.COUNTEREXAMPLE):
                return result
            # As written, the claim is decided only by the rules for densities.
            if result.verdict is Verdict.UNKNOWN and notation.turn(trees) is None:
                return result
    turn = notation.turn(trees)
    if turn is None:
        return _agreed(trees[0], trees[1:], decide, read, written=claim)
    return _with_densities(claim, given, decide, is_first=turn == "first")


def _parsed(claim: Formula, given: Sequence[Formula]) -> list[Syntax]:
    """Givens recur from one check to the next. A claim seldom does, so its tree is freed with its check."""
    words = defined_words([claim, *given])
    first = parse_anew(claim, words) if isinstance(claim, str) else claim
    return [first, *[parse(each, words) if isinstance(each, str) else each for each in given]]


def _with_densities(
    claim: Formula, given: Sequence[Formula], decide: Callable[[Problem], Result], is_first: bool
) -> Result:
    """A claim that reads as one about densities is that, unless it holds even with p and q as any functions."""
    from symsml.elaboration.densities.declarations import speaks_of_laws
    from symsml.elaboration.densities.reading import read_densities

    problems: list[Problem] = []

    def noted(problem: Problem) -> Result:
        problems.append(problem)
        return decide(problem)

    early = _agreed(claim, given, noted, read_densities) if is_first else None
    if early:
        return early
    try:
        ordinary = _agreed(claim, given, decide, read)
    except ReadError:
        result = _agreed(claim, given, noted, read_densities) if early is None else early
        if problems or any(map(speaks_of_laws, parsed_together(given))):
            return result
        raise
    # The ordinary reading refutes nothing that rests on p or q, but it takes f(x | y) for any function.
    is_sure = early is None or (
        early.verdict is Verdict.UNKNOWN and not notation.has_generic_law(parsed_together([claim])[0])
    )
    if ordinary or (is_sure and ordinary.counterexample is not None):
        return ordinary
    result = _agreed(claim, given, noted, read_densities) if early is None else early
    is_telling = is_first or result.verdict in (Verdict.PROVED, Verdict.REFUTED)
    return result if problems and is_telling else ordinary


def _agreed(
    claim: Formula,
    given: Sequence[Formula],
    decide: Callable[[Problem], Result],
    read: Reader,
    written: Formula | None = None,
) -> Result:
    """`written` is the claim as messages quote it."""
    written = written or claim
    decided: dict[Problem, Result] = {}

    def judged(reading: Reading) -> Result:
        problem = reading.outcome
        if not isinstance(problem, Problem):
            return _stopped(written, problem)
        result = decided.get(problem)
        if result is None:
            try:
                result = decided[problem] = decide(problem)
            except Undecided as stop:
                result = decided[problem] = _stopped(written, stop)
        return replace(result, assumptions=problem.assumptions) if problem.assumptions or result.assumptions else result

    others = alternatives(claim, given, read)
    first = next(others)
    if not first.taken:
        return judged(first)
    is_best = isinstance(first.outcome, Problem) and all(
        doubt.kind != "open" and not doubt.default for doubt, _ in first.taken
    )
    if is_best and (result := judged(first)):
        return result
    return _combined(_in_turn(plausible([first, *others]), judged))


def _in_turn(likeliest_first: Sequence[Reading], judged: Callable[[Reading], Result]) -> Iterator[Judged]:
    """Once a reading is undecided, a less likely one can only add to the reason, and gets fewer steps."""
    is_open = False
    for reading in likeliest_first:
        is_minor = is_open and reading.strays > likeliest_first[0].strays
        with ceiling(_STEPS_FOR_A_REASON, "the check of another reading") if is_minor else nullcontext():
            result = judged(reading)
        is_open |= result.verdict in (Verdict.UNKNOWN, Verdict.TESTED) and result.code is not Code.NO_INSTANCE
        yield reading, result


def _stopped(claim: Formula, stop: Undecided | ShapeError | ReadError) -> Result:
    if isinstance(stop, ReadError):
        raise stop
    text = claim if isinstance(claim, str) else printed(claim)
    if isinstance(stop, Undecided):
        return Result(Verdict.UNKNOWN, str(stop), text, code=stop.code, given=stop.given, obstacle=stop.node)
    source = claim if isinstance(claim, str) else claim.source
    part = source[slice(*stop.span)].strip() if stop.span else ""
    return Result(Verdict.REFUTED, f"ill-shaped: {stop}{f' in {part}' if part else ''}", text, code=Code.ILL_SHAPED)


def _combined(pending: Iterator[Judged]) -> Result:
    """The readings come likeliest first, and are decided only as far as the verdict needs."""
    seen = [next(pending)]
    fewest = seen[0][0].strays
    for reading, result in pending:
        # Nobody considers a reading that the givens rule out, or that is defined nowhere.
        if result.code is Code.NO_INSTANCE:
            continue
        seen.append((reading, result))
        if any(result for _, result in seen) and not all(result for each, result in seen if each.strays == fewest):
            break
    best = [result for reading, result in seen if reading.strays == fewest]
    if all(best) or all(result.verdict is Verdict.REFUTED for _, result in seen):
        return _shared(seen if not best[0] else seen[: len(best)])
    if all(result.verdict in (Verdict.PROVED, Verdict.TESTED) for result in best):
        return next(result for result in best if not result)
    holding = next((pair for pair in seen if pair[1]), None)
    failing = next((pair for pair in seen if pair[1].verdict is Verdict.REFUTED), None)
    undecided = next((pair for pair in seen if pair[1].verdict in (Verdict.UNKNOWN, Verdict.TESTED)), None)
    one, other = [pair for pair in (holding, failing, undecided) if pair][:2] if holding or failing else seen[:1] * 2
    return seen[0][1] if one is other or (not holding and other is seen[0]) else _disagreement(one, other)


def _shared(agreeing: list[Judged]) -> Result:
    """The first result, with only the assumptions that all make. A counterexample takes the narrowest properties."""
    first, result = agreeing[0]
    if not result:
        result = [other for reading, other in agreeing if reading.parse == first.parse][-1]
    shared = [each for each in result.assumptions if all(each in other.assumptions for _, other in agreeing)]
    conditions = [each for _, other in agreeing if other for each in other.conditions] or result.conditions
    return replace(result, assumptions=tuple(shared), conditions=tuple(dict.fromkeys(conditions)))


def _disagreement(one: Judged, other: Judged) -> Result:
    """`one` is proved or refuted, and `other` is not the same."""
    (first, result), (second, contrary) = one, other
    sites = [site for site, option in first.taken.items() if second.taken.get(site, option) != option]
    if not sites:
        return contrary if not result else replace(contrary, verdict=Verdict.UNKNOWN, code=Code.READINGS_DISAGREE)
    ways = [" and ".join(dict.fromkeys(s[0].options[each.taken[s]] for s in sites)) for each in (first, second)]
    outcome = "fails" if contrary.verdict is Verdict.REFUTED else "is not proved" if result else "may hold"
    advice = "; ".join(dict.fromkeys(doubt.advice for doubt, _ in sites))
    reason = f"it {'holds' if result else 'fails'} if {ways[0]}, but {outcome} if {ways[1]}: {advice}"
    if isinstance(second.outcome, Problem) and any(doubt.is_about_brackets for doubt, _ in sites):
        reason += f", as in {result.reading} or {contrary.reading}"
    stated = [doubt.given for doubt, place in sites if first.taken[doubt, place] == (doubt.kind == "property")]
    return Result(
        Verdict.UNKNOWN,
        reason,
        result.reading,
        result.conditions if result else (),
        code=Code.READINGS_DISAGREE,
        assumptions=result.assumptions,
        given=r" \text{ and } ".join(filter(None, stated)) if result else "",
        some_reading_holds=bool(result),
    )
