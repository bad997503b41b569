"""Cuts a formula into chains such as `a = b \\le c`, apart from its rows, columns, punctuation and remarks."""

from symsml.formats.tokens import Tokens
from symsml.syntax.chains.case_rows import lists_cases
from symsml.syntax.chains.chain import Chain
from symsml.syntax.chains.conditions import attach_conditions
from symsml.syntax.chains.cutting import Cutter
from symsml.syntax.chains.layout import blocks, items, without_wrapper
from symsml.syntax.markup import ROW, clean

__all__ = ["Chain", "cut"]


def cut(tokens: Tokens) -> list[Chain]:
    cleaned = clean(tokens)
    rows = without_wrapper(cleaned.tokens)
    chains = [chain for block in blocks(items(rows)) for chain in Cutter(block, cleaned.notes).cut()]
    attach_conditions(chains)
    if any(token.text == ROW for token in rows) and lists_cases(rows):
        for chain in chains:
            chain.is_case = True
    return chains
