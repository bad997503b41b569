"""Other things that an author may have meant by a step that fails. One that holds makes the step conditional."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from symsml.inference.usual_meanings import telescoping_ranges, with_limits
from symsml.names.occurrences import DERIVATIVES, free_letters, is_transpose, operators, symbols_in
from symsml.names.rewriting import rewritten
from symsml.names.spelling import is_bold, is_capital
from symsml.proofreading.obligations import Obligation
from symsml.syntax.building import (
    applied,
    bracketed,
    listed,
    name,
    numeral,
    power,
)
from symsml.syntax.printing import printed
from symsml.syntax.tree import Bracket, Command, Operator, Script, Syntax, Table, is_plain_log, unwrapped
from symsml.syntax.vocabulary import MOMENTS


class OtherReading(NamedTuple):
    condition: str
    claim: Syntax
    given: tuple[Syntax, ...] = ()


def other_readings(obligation: Obligation) -> Iterator[OtherReading]:
    claim, left, right = obligation.claim, obligation.left, obligation.right
    is_numeric = not free_letters(claim)
    if obligation.is_equation and isinstance(left, Operator) and left.name in DERIVATIVES and _has_arrays(claim):
        turned = listed("=", [left, power(bracketed(right), name(r"\top"))])
        yield OtherReading("derivatives are laid out the other way, as their transposes", turned)
    averaged = [each for mean in operators(claim, *MOMENTS) for each in symbols_in(mean.body) if not each.children]
    if r"\mu" in claim.names and (variable := next((each for each in averaged if each != name(r"\mu")), None)):
        mean = listed(":=", [name(r"\mu"), applied("E", variable)])
        yield OtherReading(rf"\mu is the mean of {min(variable.names)}", claim, (mean,))
    if (binomials := rewritten(claim, _as_binomial)) is not claim:
        yield OtherReading("a column of two is a binomial coefficient", binomials)
    for index, first, last in telescoping_ranges(claim):
        condition = f"{printed(index)} runs from {printed(first)} to {printed(last)}"
        yield OtherReading(condition, with_limits(claim, ((index, last),), first))
    # Only a number or a power of the base can show the base.
    for base in (2, 10):
        if (is_numeric or numeral(base) in set(claim.walk())) and (
            changed := rewritten(claim, _to_base(base))
        ) is not claim:
            yield OtherReading(f"the base of the logarithm is {base}", changed)


def _has_arrays(claim: Syntax) -> bool:
    is_transposed = any(isinstance(node, Script) and is_transpose(node.sup) for node in claim.walk())
    return is_transposed or any(is_bold(text) or is_capital(text) for text in claim.names)


def _as_binomial(node: Syntax) -> Syntax:
    table = unwrapped(node) if isinstance(node, Bracket) else node
    is_column = isinstance(table, Table) and table.kind == "matrix" and list(map(len, table.rows)) == [1, 1]
    return Command("binom", table.children, span=node.span) if is_column else node


def _to_base(base: int) -> Callable[[Syntax], Syntax]:
    def rule(node: Syntax) -> Syntax:
        return replace(node, sub=numeral(base)) if is_plain_log(node) else node

    return rule
