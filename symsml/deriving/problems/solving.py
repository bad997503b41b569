"""`solve`: equations, rewritten until each unknown stands alone."""

from collections.abc import Iterable, Sequence

from symsml.deriving.derivation import Derivation
from symsml.deriving.equations.isolating import Stuck
from symsml.deriving.equations.systems import Stage, eliminated
from symsml.deriving.equations.unknowns import put_in
from symsml.deriving.forms.printing import printed
from symsml.deriving.reasons import mentioned
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import last
from symsml.deriving.rules.finishing import finishing
from symsml.deriving.rules.slopes import Variable, varies
from symsml.deriving.sheet import Link, Sheet
from symsml.deriving.steps import DerivationError
from symsml.deriving.workspace import Workspace, explaining, several
from symsml.terms import Compare, Statement, Term
from symsml.terms.build import conjuncts, is_equation

_AND = r" \text{ and } "


def solve(equations: object, wrt: object, given: Iterable[object] = ()) -> Derivation:
    """Solve one equation, or several that are listed or joined by `\\text{ and }`, for one unknown or a list of them.

    Raises `DerivationError`, with the equation at which it stopped, if there is no rule or not just one solution.
    """
    with explaining("solve this"):
        stated, wanted = several(equations), several(wrt)
        space = Workspace([*stated, *wanted], given)
        written = [part for text in space.texts[: len(stated)] for part in conjuncts(space.statement(text))]
        unknowns = space.unknowns(space.texts[len(stated) :])
        system = [_equation(space.prepared(part)) for part in written]
        if len(system) < len(unknowns):
            raise DerivationError(f"{len(unknowns)} unknowns need as many equations, not {len(system)}")
        sheet, facts = Sheet(space), space.facts().where_defined(*system)
        sheet.keep_sizes()
        try:
            stages = eliminated(system, [unknowns] * len(system), facts)
        except Stuck as stop:
            raise DerivationError(f"can't solve this: {stop}") from None
        chain, values = _whole_system(system, [printed(part) for part in written], stages, facts)
        start = _AND.join(map(printed, written))
        if not sheet.chain(start, chain or [(start, "it is solved")], r"\iff"):
            reached = sheet.proved(start, chain, r"\iff")
            raise DerivationError(f"can't solve this: no step from {reached[-1][0] if reached else start} is proved")
        answers = [(printed(unknown), printed(values[unknown])) for unknown in unknowns]
        return sheet.derivation(answers, [printed(Compare("=", *pair)) for pair in values.items()])


def _equation(statement: Statement) -> Compare:
    if not is_equation(statement):
        raise DerivationError(f"{printed(statement)} is no equation: a range for an unknown belongs in the givens")
    return statement


def _whole_system(
    system: list[Compare], texts: list[str], stages: Sequence[Stage], facts: Facts
) -> tuple[list[Link], dict[Variable, Term]]:
    """Each line is the whole system with one equation rewritten. Then the values are put back, the last first."""
    chain: list[Link] = []

    def rewrite(place: int, equation: Compare, reason: str) -> None:
        texts[place] = printed(equation)
        chain.append((_AND.join(texts), reason))

    for stage in stages:
        if stage.used:
            rewrite(stage.place, stage.start, f"put in {mentioned(stage.used)}")
        for line in stage.solution.lines:
            rewrite(stage.place, line.equation, line.reason)
    values: dict[Variable, Term] = {}
    for stage in reversed(stages):
        value, used = stage.solution.value, [known for known in values if varies(stage.solution.value, known)]
        for known in used:
            value = put_in(value, known, values[known])
        values[stage.unknown] = last(value, finishing(value, facts)) if used else value
        if used:
            rewrite(stage.place, Compare("=", stage.unknown, values[stage.unknown]), f"put in {mentioned(used)}")
    if spare := [place for place in range(len(system)) if all(place != stage.place for stage in stages)]:
        chain.append((_AND.join(text for place, text in enumerate(texts) if place not in spare), "the rest then holds"))
    return chain, values
