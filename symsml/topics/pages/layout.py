"""What the formats share: their interface, and the order and wording of a typeset derivation."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symsml import Derivation
from symsml.deriving.breaking import broken, width
from symsml.deriving.display import LINE, UNCHECKED, Row, worth_showing
from symsml.deriving.reasons import listed
from symsml.topics.sections import Cell, Formula, Table

_NUMBER = re.compile(r"[-+−]?[\d.]+(e[-+]?\d+)?%?")


class Format(NamedTuple):
    """Each takes prose. `derivation` also takes the givens stated just before, and `figure` the image's path."""

    title: Callable[[str], str]
    heading: Callable[[str], str]
    prose: Callable[[str], str]
    derivation: Callable[[Derivation, Sequence[str]], str]
    table: Callable[[Table], str]
    figure: Callable[[str, str], str]


def blocks(derivation: Derivation, stated: Sequence[str]) -> Iterator[str | list[Row]]:
    """Prose and displays: the givens, the steps, the answers, and what the steps need besides."""
    given = worth_showing(derivation._stated())
    builds_on = bool(worth_showing(stated)) and set(stated) <= set(derivation.given)
    new = [text for text in given if not (builds_on and text in stated)]
    displayed = [text for text in new if r"\begin" in text or width(text) > LINE / 3]
    inline = [f"${text}$" for text in new if text not in displayed]
    opening = "Given also" if builds_on else "Given"
    if displayed:
        yield f"{opening} {', '.join(inline)} and" if inline else opening
        yield _packed(displayed)
    elif inline:
        yield f"{opening} {listed(inline)}:"
    before = None
    for display in derivation._displays():
        if display.solves and (not before.solves if before else displayed):
            yield "Now solve:"
        elif displayed and not before:
            yield "we have"
        yield display.rows
        before = display
    # One answer is the last line. Several are spread over the steps, or are only parts of that line.
    if derivation and derivation._outcome[1:]:
        yield f"So {listed([f'${line.claim}$' for line in derivation._outcome])}."
    if derivation.conditions:
        yield f"This holds where {listed([f'${text}$' for text in derivation.conditions])}."


def _packed(formulas: Sequence[str]) -> list[Row]:
    lines: list[str] = []
    for formula in formulas:
        if lines and width(joined := rf"{lines[-1]} \qquad {formula},") <= LINE:
            lines[-1] = joined
        else:
            first, *rest = broken(formula + ",", LINE - 2)
            lines += [first, *[rf"\qquad {text}" for text in rest]]
    return [Row("", line) for line in lines]


def verdicts(derivation: Derivation) -> str:
    results = [step.result for step in derivation.steps]
    proved, unchecked = sum(map(bool, results)), sum(result is None for result in results)
    if proved == len(results):
        return "symsml proved " + {1: "this step.", 2: "both steps."}.get(proved, f"all {proved} steps.")
    rest = f"; {unchecked} {'is' if unchecked == 1 else 'are'} {UNCHECKED}" if unchecked else ""
    steps = "steps" if len(results) > 1 else "step"
    return f"symsml proved {proved} of {len(results)} {steps}{rest}."


def columns(table: Table) -> list[tuple[Cell, ...]]:
    return list(zip(table.header, *table.rows, strict=True))


def is_numeric(column: Sequence[Cell]) -> bool:
    return all(_NUMBER.fullmatch(cell.latex if isinstance(cell, Formula) else cell) for cell in column[1:])
