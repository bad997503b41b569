"""Where a step that no shapes fit may have lost a transpose."""

import re
from collections.abc import Iterator
from itertools import islice

from symsml.documents.nodes import calls, head, is_bold, is_capital, is_transpose, parsed, text_of
from symsml.documents.questions import Question
from symsml.documents.scope import Kind
from symsml.syntax.tree import Bracket, Row, Script, Syntax

_MAX_PLACES = 16


def with_one_more_transpose(question: Question) -> Iterator[tuple[str, str]]:
    """Right sides with one more factor transposed, each with its hint. Only a step among transposes has any."""
    definitions = [fact.latex for fact in question.facts if fact.kind is Kind.DEFINITION]
    nearby = [question.claim, *definitions, question.earlier.latex if question.earlier else ""]
    transposed = [
        node for tree in parsed(nearby) for node in tree.walk() if isinstance(node, Script) and is_transpose(node.sup)
    ]
    if question.is_aside or question.relation != "=" or not transposed:
        return
    arrays = frozenset().union(*(node.base.names for node in transposed))
    text = question.right
    for factor in islice((each for tree in parsed([text]) for each in _factors(tree, arrays)), _MAX_PLACES):
        written = text_of(factor, text)
        hint = rf"missing transpose on the right side: write {written}^\top for {written}"
        yield rf"{text[: factor.span.end]}^\top {text[factor.span.end :]}", re.sub(r"\s+", " ", hint)


def _factors(tree: Syntax, arrays: frozenset[str]) -> Iterator[Syntax]:
    """The factors with no exponent that may be arrays."""
    for node in tree.walk():
        functions = [function for function, _ in calls(node)]
        for factor in node.factors if isinstance(node, Row) else ():
            is_array = any(name in arrays or is_bold(name) or is_capital(name) for name in factor.names)
            is_plain = isinstance(factor, Bracket) or (head(factor) and not (isinstance(factor, Script) and factor.sup))
            if is_array and is_plain and factor not in functions:
                yield factor
