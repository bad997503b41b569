"""Sentences that explain a notation, such as "⊗ denotes the outer product"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symsml.discourse.passages import Passage
from symsml.discourse.sentences import FORMULA, Sentence
from symsml.errors import ReadError
from symsml.names.occurrences import (
    arguments,
    free_letters,
    is_one_letter,
    is_transpose,
    symbols_in,
)
from symsml.names.spelling import is_capital
from symsml.patterns import deferred
from symsml.syntax.building import listed, numeral
from symsml.syntax.lexer import tokenize
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    is_name,
    unwrapped,
)

# The words with which an author explains a notation in its usual meaning, and those that show another all the same.
BY_ENTRY = r"(element|entry|component|point|coordinate)[ -]?(wise|by)"
_USUAL_WORDS = {
    "exp": "exponential",
    "tr": "trace|sum of (the |its )?diagonal",
    "det": "determinant",
    "vec": "column|vectori[sz]",
    "Var": "variance",
    "Cov": "covariance",
    "sign": "sign",
    "max": "max|larg|great",
    "min": "min|small|less",
    "|": "absolute|determinant|modulus|magnitude|norm|length|distance",
    r"\|": "norm|length|distance|magnitude",
    r"\langle": "inner|dot|scalar product|averag|mean|expect",
    r"\odot": f"hadamard|schur|{BY_ENTRY}",
    r"\otimes": "kronecker",
    r"\cdot": "product|multipl",
    r"\times": "product|multipl|times",
    "*": "product|multipl",
    "/": "divi|quotient|ratio|fraction",
    "+": "sum|add|plus",
    "-": "differen|subtract|minus",
    "sqrt": "root",
    "inverse": "inverse|reciprocal",
    "transpose": "transpos",
    "nabla": "gradient|derivative|jacobian|differential|nabla|\\bdel\\b",
    r"\Gamma": "gamma|factorial",
}
_DEFINABLE = (r"\|", r"\langle", r"\cdot", "log", "sign", r"\Gamma", r"\mathcal{N}")
_UNUSUAL = r"pseudo|generali[sz]ed|conjugate|hermitian|weighted|normali[sz]ed|unbiased|bessel|integer div|floor div"
_UNUSUAL_FOR = {"inverse": BY_ENTRY, "*": BY_ENTRY, r"\cdot": BY_ENTRY, r"\langle": "induced|kernel"}
_UNUSUAL_FOR[r"\|"] = "arbitrary|general|\\bany\\b|\\bnot\\b"
_DEFINES = deferred(r"\b(?:equip|endow|defin|put|set|let|writ|denot|inner product|norm)")
_EXPLAINS = deferred(
    rf"(?P<named>{FORMULA}) (?:here |always |will )?(?:denotes?|means?|stands? for|refers? to|(?P<weak>(?:is"
    r"|be) (?:the|an?|"
    rf"defined|taken|understood)|maps|acts|returns|rounds|stacks|flattens))\b"
    rf"|\b(?:write|use) (?P<written>{FORMULA}) (?:for|to)\b"
)


def notations(node: Syntax) -> Iterator[str]:
    """The keys of `_USUAL_WORDS` that the node may be."""
    match node:
        case Operator(name) | Command(name):
            yield name
        case Bracket(opening):
            yield opening
        case Row(parts):
            yield from (
                each.text
                for each, following in pairwise(parts)
                if isinstance(each, Name) and isinstance(following, Bracket)
            )
        case Infix(_, signs):
            yield from (sign.text for sign in signs)
        case Script(_, _, Command("-", (exponent,))) if exponent == numeral(1):
            yield "inverse"
        case Script(_, _, sup) if is_transpose(sup):
            yield "transpose"


def _explained(passage: Passage, *, is_weak: bool) -> str:
    """The notation that a formula only shows, as `\\odot` and `\\operatorname{vec}(A)` do.

    After a weak verb, one with symbols may be a quantity: "|x| is the size of the error".
    """
    sides = [side for statement in passage.statements for side in statement.sides]
    if passage.formula.display or not 0 < len(sides) < 3 or passage.has_steps:
        return ""
    tree = sides[0].tree
    if tree is not None and (keys := set(notations(tree)) & _USUAL_WORDS.keys()):
        symbols = [each for each in symbols_in(tree) if not is_name(each, r"\cdot")]
        has_words = not all(is_one_letter(text) or text == r"\cdot" for text in tree.names)  # as in "M-worst"
        is_value = any(isinstance(node, Row | Numeral) for node in tree.children) or isinstance(tree, Command)
        is_plain = tree.size <= 3 and not has_words and not is_value
        return min(keys) if is_plain and not (is_weak and symbols and not isinstance(tree, Row)) else ""
    try:
        texts = [token.text for token in tokenize(sides[0].text) if token.text]
    except ReadError:
        return ""
    return texts[0] if len(texts) == 1 and texts[0] in _USUAL_WORDS else ""


def explained_otherwise(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """The key and the text of each notation that the sentence explains in other words than the usual ones."""
    for match in _EXPLAINS.finditer(sentence.text):
        passage = sentence.passage_at(match["named"] or match["written"])
        if key := _explained(passage, is_weak=bool(match["weak"])):
            words = sentence.text[match.end() :].split(";")[0]
            is_unusual = re.search(_UNUSUAL, words) or re.search(_UNUSUAL_FOR.get(key, _UNUSUAL), words)
            if is_unusual or not re.search(_USUAL_WORDS[key], sentence.text):
                yield key, passage.statements[0].sides[0].text


def own_formulas(sentence: Sentence) -> Iterator[tuple[str, Syntax]]:
    """The key and the equation of each notation to which the sentence gives a formula, such as `<u, v> = u^T M v`."""
    for statement in (each for passage in sentence.passages for each in passage.statements):
        if statement.is_whole and statement.is_equation and (":=" in statement.signs or _DEFINES.search(sentence.text)):
            left, right = statement.trees[:2]
            core = left.base if isinstance(left, Script) and left.sub is None and left.sup == numeral(2) else left
            if _defines(core, right):
                yield from ((key, listed("=", [left, right])) for key in notations(core) if key in _DEFINABLE)


def _defines(notation: Syntax, right: Syntax) -> bool:
    """Whether the notation has distinct letters or one number in it, and the right side needs no other context."""
    inside = notation.operands if isinstance(notation, Infix) else notation.children[-1:]
    parts = [part for each in inside for part in arguments(unwrapped(each))]
    is_plain = all(isinstance(part, Name | Numeral) for part in parts) and len(set(parts)) == len(parts)
    others = free_letters(right) - free_letters(notation)
    has_weight = isinstance(notation, Bracket | Infix) and all(map(is_capital, others)) and not right.has_operator
    return is_plain and free_letters(notation) <= free_letters(right) and (not others or has_weight)
