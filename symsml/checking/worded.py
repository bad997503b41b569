"""The verdict on a claim whose givens have words that the readers do not know by themselves."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from symsml.checking.agreement import agreed
from symsml.checking.result import Result, Verdict
from symsml.elaboration.densities import notation
from symsml.elaboration.densities.declarations import is_understood
from symsml.errors import Code, ReadError, Undecided
from symsml.names.sentences.pieces import pieces
from symsml.names.sentences.restating import Restated, Worded, restated
from symsml.syntax.parser import parse
from symsml.syntax.printing import printed
from symsml.terms import Assumption, Problem

Decide = Callable[[Problem], Result]


def check_worded(
    claim: str, given: Sequence[str], errors: dict[str, ReadError], names: frozenset[str], decide: Decide
) -> tuple[Result, Restated | None]:
    """The result, and the restatement if it is of one. `errors` are what the ordinary reader raises for givens."""
    cut = [Worded(text, pieces(text, names), error) for text, error in errors.items()]
    worded = [each for each in cut if any(piece.text.isalpha() for piece in each.pieces)]
    sources = {each.source for each in worded}
    tree, *read = (parse(text, names) for text in (claim, *given) if text is claim or text not in sources)
    results: list[tuple[Result, Restated | None]] = []
    if all(_suits_densities(each.source, names) for each in worded):
        try:
            results.append((agreed(claim, given, decide), None))
        except ReadError:
            if not worded:
                raise
        if results and (not worded or results[0][0].verdict is not Verdict.UNKNOWN):
            return results[0]
    stops: list[ReadError] = []
    is_likely = notation.turn([tree, *read]) is not None
    for is_about_laws in (is_likely, not is_likely):
        try:
            found = restated(tree, read, worded, is_about_laws)
            if is_about_laws and not (is_likely or found.names_a_law):
                continue
            results.append((_verdict(found, decide), found))
        except Undecided as stop:
            results.append((Result(Verdict.UNKNOWN, str(stop), claim, code=stop.code, given=stop.given), None))
        except ReadError as error:
            stops.append(error)
            if is_about_laws and is_likely:
                break
        if results and results[-1][0].verdict in (Verdict.PROVED, Verdict.REFUTED):
            return results[-1]
    if not results:
        raise stops[0]
    return results[0]


def _suits_densities(source: str, names: frozenset[str]) -> bool:
    with suppress(ReadError):
        return is_understood(parse(source, names))
    return False


def _verdict(found: Restated, decide: Decide) -> Result:
    result = agreed(found.claim, found.givens, decide)
    if found.unused:
        words = ", ".join(map(repr, dict.fromkeys(found.unused)))
        if result.verdict is Verdict.REFUTED:
            reason = f"it fails without the words {words}, which were not used: state what they mean as formulas"
            return Result(Verdict.UNKNOWN, reason, result.reading, code=Code.UNREADABLE)
        unused = Assumption(f"the words {words} were not used, and do not contradict the other givens", "unused-words")
        return replace(result, assumptions=(*result.assumptions, unused))
    if result.verdict is not Verdict.REFUTED or not found.usual:
        return result
    found.givens += found.usual
    narrow = agreed(found.claim, found.givens, decide)
    if narrow.verdict is Verdict.REFUTED:
        return narrow
    given = r" \text{ and } ".join(map(printed, found.usual))
    reason = f"it fails in general, but the words suggest {given}: add that as a given"
    return Result(Verdict.UNKNOWN, reason, result.reading, code=Code.MISSING_RANGE, given=given)
