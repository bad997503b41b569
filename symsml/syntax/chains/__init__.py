"""Cuts a formula into chains such as `a = b \\le c`, apart from its rows, columns, punctuation and remarks."""

from dataclasses import replace
from functools import lru_cache

from symsml.formats.tokens import Tokens, moved
from symsml.syntax.chains.case_rows import lists_cases
from symsml.syntax.chains.chain import Chain
from symsml.syntax.chains.conditions import attach_conditions
from symsml.syntax.chains.cutting import Cutter
from symsml.syntax.chains.layout import blocks, items, without_wrapper
from symsml.syntax.markup import ROW, clean

__all__ = ["Chain", "cut"]

_LONGEST_KEPT = 1000


def cut(tokens: Tokens) -> list[Chain]:
    """A formula is cut once, wherever it stands, so that one which an edit has only moved costs little."""
    if not 0 < len(tokens) <= _LONGEST_KEPT:
        return _cut(tokens)
    start = tokens[0].start
    chains = _cut_once(moved(tokens, -start))
    # The sides are kept as long as the formula is, so they share its tokens.
    own = {token: token for token in tokens}

    def in_place(part: Tokens) -> Tokens:
        placed = moved(part, start)
        return tuple(map(own.get, placed, placed))

    copies = {
        id(chain): replace(
            chain,
            sides=list(map(in_place, chain.sides)),
            relations=list(moved(chain.relations, start)),
            head=in_place(chain.head),
        )
        for chain in chains
    }
    for copy in copies.values():
        copy.conditions = [copies[id(condition)] for condition in copy.conditions]
    return list(copies.values())


def _cut(tokens: Tokens) -> list[Chain]:
    cleaned = clean(tokens)
    rows = without_wrapper(cleaned.tokens)
    chains = [chain for block in blocks(items(rows)) for chain in Cutter(block, cleaned.notes).cut()]
    attach_conditions(chains)
    if any(token.text == ROW for token in rows) and lists_cases(rows):
        for chain in chains:
            chain.is_case = True
    return chains


_cut_once = lru_cache(maxsize=2048)(_cut)
