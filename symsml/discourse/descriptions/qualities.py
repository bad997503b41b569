"""The facts that the words of a phrase state."""

import re
from collections.abc import Iterator

from symsml.discourse.descriptions.mentions import Mention
from symsml.discourse.descriptions.phrases import (
    FUNCTION,
    MATRIX,
    ORTHOGONAL,
    SIZE,
    SUMS_TO_ONE,
    VECTOR,
    Of,
    Phrase,
    Word,
)
from symsml.discourse.facts import SHAPE_TRAITS, Fact, Kind, Trait, described, related, trait
from symsml.names.occurrences import is_symbol
from symsml.names.references import reference
from symsml.names.spelling import is_bold, is_capital
from symsml.syntax.building import listed, name, numeral, power
from symsml.syntax.tree import Operator, Script, Syntax, items, joined

_CONDITIONAL = re.compile(r"\b(?:given|condition(?:al|ally|ed))\b")
_NEAR = 40  # characters


def qualities(mention: Mention, phrase: Phrase) -> Iterator[Fact]:
    words = phrase.words
    if FUNCTION in words:  # "a positive function" and "a scalar function" speak of its values
        traits = [each for word in words for each in word.traits if each not in SHAPE_TRAITS]
        yield from (trait(symbol, each) for symbol in mention.symbols for each in traits)
        return
    yield from _of_several(mention, words)
    sizes = [
        size for token in phrase.tokens if token.word is SIZE for size in sizes_at(mention, token.start, token.end)
    ]
    for symbol in mention.symbols:
        is_matrix = _is_matrix(symbol, words, sizes)
        for word in words:
            if _fits(word, words, mention, is_matrix):
                yield from _stated(symbol, word)
        if (len(sizes) == 2 and (is_matrix or VECTOR in words)) or (len(sizes) == 1 and VECTOR in words):
            yield in_space(symbol, sizes)
        if SUMS_TO_ONE in words:
            yield from _sums_to_one(symbol)


def sizes_at(mention: Mention, start: int, end: int) -> list[Syntax]:
    """The n and d of "n × d" or "n-by-d" in this stretch of the outline."""
    trees = [mention.value_at(place) for place in range(start, end) if mention.outline[place].isupper()]
    return [size for tree in trees if tree is not None for size in items(tree, r"\times")]


def in_space(symbol: Syntax, sizes: list[Syntax]) -> Fact:
    space = power(name(r"\mathbb{R}"), listed(r"\times", sizes))
    return Fact(Kind.DECLARATION, related(symbol, r"\in", space), (symbol,))


def _fits(word: Word, words: list[Word], mention: Mention, is_matrix: bool) -> bool:
    """Whether the word has its sense of the table. "u and v are orthogonal" says nothing of u alone."""
    if Trait.SQUARE in word.traits and word.of is Of.MATRIX and _is_oblong(mention):
        return False
    if word is ORTHOGONAL and MATRIX not in words:
        is_capitalised = all((named := reference(each)) and is_capital(named.base) for each in mention.symbols)
        return is_matrix and is_capitalised and len(mention.listed) == 1
    if word.of is Of.NUMBER:
        return MATRIX not in words
    return is_matrix or (word.of is not Of.MATRIX and word is not MATRIX)


def _is_oblong(mention: Mention) -> bool:
    """Whether its clause gives it two different sizes. An "orthonormal" n × d matrix need not be square."""
    places = [place for place, kind in enumerate(mention.outline) if kind == "Z" and abs(place - mention.start) < _NEAR]
    spaces = [tree for passage in mention.passages for tree in passage.trees[1:]]
    spaces += [tree for place in places for tree in mention.passage_at(place).trees]
    return any(
        joined(node, r"\times") and len(set(items(node, r"\times"))) > 1 for tree in spaces for node in tree.walk()
    )


def _stated(symbol: Syntax, word: Word) -> Iterator[Fact]:
    yield from (trait(symbol, each) for each in word.traits)
    if word.of is not Of.SEVERAL:
        yield from (Fact(Kind.DECLARATION, described((symbol,), given), (symbol,)) for given in word.givens)


def _of_several(mention: Mention, words: list[Word]) -> Iterator[Fact]:
    """Independence given something else is none."""
    is_conditional = _CONDITIONAL.search(mention.after) or mention.is_conditioned
    if mention.is_several and not is_conditional:
        symbols = tuple(filter(is_symbol, mention.listed))
        for given in (given for word in words if word.of is Of.SEVERAL for given in word.givens):
            yield Fact(Kind.DECLARATION, described(mention.listed, given), symbols)


def _is_matrix(symbol: Syntax, words: list[Word], sizes: list[Syntax]) -> bool:
    """Whether the words can be about a matrix. "The matrix a_ij" names one by its entries."""
    named = reference(symbol)
    if named is None or VECTOR in words or len(named.lower) > 1:
        return False
    return MATRIX in words or len(sizes) == 2 or is_capital(named.base) or is_bold(named.base)


def _sums_to_one(symbol: Syntax) -> Iterator[Fact]:
    named = reference(symbol)
    if named and not named.lower:
        entry = Script(symbol, name("k"), None, span=symbol.span)
        total = Operator("sum", name("k"), None, entry, span=symbol.span)
        yield Fact(Kind.HYPOTHESIS, related(total, "=", numeral(1)), (symbol,))
