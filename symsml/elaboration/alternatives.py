"""The few readings that a reader would consider: one for each way to settle the doubts that reading meets."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symsml.elaboration.reading import Formula, read
from symsml.errors import Ambiguous, Code, ReadError, ShapeError, Undecided
from symsml.names.choices import Choices, Site
from symsml.terms import Problem

MOST_READINGS = 16
Reader = Callable[[Formula, Sequence[Formula], Choices], Problem]


class Reading(NamedTuple):
    """The problem, or what stopped it from being read, and the option that was taken at each doubt."""

    outcome: Problem | Undecided | ShapeError | ReadError
    taken: dict[Site, int]

    @property
    def strays(self) -> int:
        """How often it departs from usage, or from the most general value. The best readings have the fewest."""
        return sum(bool(option) for (doubt, _), option in self.taken.items() if doubt.kind != "open")

    @property
    def parse(self) -> frozenset[tuple[Site, int]]:
        """What tells it from the first reading, apart from the properties of its symbols."""
        return frozenset(pick for pick in self.taken.items() if pick[1] and pick[0][0].kind != "property")


def alternatives(claim: Formula, given: Sequence[Formula], read: Reader = read) -> Iterator[Reading]:
    """Every reading, elaborated only when it is asked for. Those beyond the limit come as undecided ones."""
    scripts: deque[dict[Site, int]] = deque([{}])
    for _ in range(MOST_READINGS):
        if not scripts:
            return
        script = scripts.popleft()
        reading = _reading(claim, given, Choices(script), read)
        yield reading
        before = dict(script)
        for site in reading.taken:
            if site not in script:
                scripts += [before | {site: option} for option in range(1, len(site[0].options))]
                before[site] = 0
    for script in scripts:
        doubt, _ = next(reversed(script))
        yield Reading(Ambiguous(f"there are too many ways to read it: {doubt.advice}"), script)


def _reading(claim: Formula, given: Sequence[Formula], choices: Choices, read: Reader) -> Reading:
    try:
        return Reading(read(claim, given, choices), choices.met)
    except (Undecided, ShapeError, ReadError) as stop:
        return Reading(stop, choices.met)


def plausible(readings: Sequence[Reading]) -> list[Reading]:
    """Those that make sense, likeliest first: beside a well-shaped reading nobody considers an ill-shaped one."""
    usual = next((r for r in readings if all(pick == site[0].default for site, pick in r.taken.items())), readings[0])
    # A guessed shape may stop a verdict, and never stands in for one that the author must give.
    if isinstance(usual.outcome, Undecided) and usual.outcome.code is Code.MISSING_SHAPE:
        readings = [each for each in readings if each.parse or each is usual]
    read_parses = {each.parse for each in readings if isinstance(each.outcome, Problem)}
    kept = [
        each
        for each in readings
        if isinstance(each.outcome, Problem) or (isinstance(each.outcome, Undecided) and each.parse not in read_parses)
    ]
    if not read_parses:
        # What is wrong with the default reading is what the author needs to hear.
        return [usual._replace(taken={}), *[each for each in kept if each.parse]]
    return sorted(kept, key=lambda each: each.strays)
