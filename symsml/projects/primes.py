"""The convention of statistics that a prime is the transpose."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symsml.formats.elements import Directive, Element, Formula
from symsml.formats.tokens import TEXT_COMMANDS, Token, Tokens, argument_at, render, words

_USUAL_FUNCTIONS = words(r"f g h \sigma \phi \varphi \psi \ell \rho")
_DEFINED_FUNCTION = re.compile(r"(?:\s|\\begin\{\w+\*?\})*(\\?[A-Za-z]+) ?\([\w\\,{} ]+\)[ &]*:?=")
_PRIMES = ("'", "’", "′", "\\prime")
# Each at a prime, among the spellings of the neighbouring tokens.
_BEFORE_ARGUMENT = re.compile(r"(?:['’′} ]|\\prime)*(?:\(|\\left\()")
_NEIGHBOURS = 8


def with_transposes(elements: list[Element]) -> list[Element]:
    functions = _USUAL_FUNCTIONS | {
        match[1]
        for element in elements
        if isinstance(element, Formula | Directive) and (match := _DEFINED_FUNCTION.match(render(_tokens(element))))
    }

    def changed(element: Element) -> Element:
        if isinstance(element, Formula):
            return replace(element, tokens=transposing(element.tokens, functions))
        if isinstance(element, Directive):
            return replace(element, argument=transposing(element.argument, functions))
        return element

    return list(map(changed, elements))


def transposing(tokens: Tokens, functions: frozenset[str] = _USUAL_FUNCTIONS) -> Tokens:
    """A prime between the name of a function and its argument stays a derivative."""
    return tuple(_transposing(tokens, functions))


def _tokens(element: Formula | Directive) -> Tokens:
    return element.tokens if isinstance(element, Formula) else element.argument


def _transposing(tokens: Tokens, functions: frozenset[str]) -> Iterator[Token]:
    text_ends = 0
    for index, token in enumerate(tokens):
        if token.text in TEXT_COMMANDS and index >= text_ends:
            text_ends = argument_at(tokens, index + 1)[1]
        if token.text not in _PRIMES or index < text_ends:
            yield token
            continue
        before = [each.text for each in tokens[max(0, index - _NEIGHBOURS) : index] if each.text != " "]
        base = next((text for text in reversed(before) if text not in ("^", "{", *_PRIMES)), "")
        if base in functions and _BEFORE_ARGUMENT.match(render(tokens[index : index + _NEIGHBOURS])):
            yield token
            continue
        if token.text != "\\prime" and before[-1:] != ["^"] and before[-2:] != ["^", "{"]:
            yield token.spelled("^")
        yield token.spelled("\\top")
