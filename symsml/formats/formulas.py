"""Formulas and comments to symsml, from the text that a format's reader has found."""

from collections.abc import Iterable, Iterator
from itertools import islice

from symsml.formats.elements import MAX_FORMULA_TOKENS, Directive, Element, Formula, Notice, split_directive
from symsml.formats.macros import Expander, MacroError, Macros
from symsml.formats.sources import FORMULA_TOKENS, MARK_TOKENS, Source
from symsml.formats.tokens import Token, Tokens


def directives(source: Source, start: int, comment: str, macros: Macros) -> Iterator[Element]:
    if parts := split_directive(comment):
        try:
            yield Directive(
                source, start, parts[0], _limited(list(islice(Expander(parts[1], macros), MAX_FORMULA_TOKENS + 1)))
            )
        except MacroError as error:
            yield Notice.at(source, start, str(error))


def formula(source: Source, start: int, stream: Iterable[Token], macros: Macros, *, display: bool) -> Iterator[Element]:
    """The comments to symsml inside a formula, then the formula."""
    macros.allowance.spend(FORMULA_TOKENS)
    tokens: list[Token] = []
    try:
        for token in stream:
            if token.text[0] == "%":
                yield from directives(source, token.start, token.text, macros)
            elif len(tokens) <= MAX_FORMULA_TOKENS:
                tokens.append(token)
            else:
                macros.allowance.spend(MARK_TOKENS)
        yield Formula(source, start, display, _limited(tokens))
    except MacroError as error:
        yield Formula(source, start, display, problem=str(error))


def _limited(tokens: list[Token]) -> Tokens:
    if len(tokens) > MAX_FORMULA_TOKENS:
        raise MacroError(f"the formula has more than {MAX_FORMULA_TOKENS:,} tokens")
    return tuple(tokens)
