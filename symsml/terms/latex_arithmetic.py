"""Printing sums, products and powers, with no more brackets than a reader needs."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import cast

from symsml.terms.abbreviations import FROBENIUS_NORM, NORM, ONES, ZEROS
from symsml.terms.base import Node, Term
from symsml.terms.matrices import Identity, MatMul, MatPow, Transpose
from symsml.terms.operators import Binder, Optimum
from symsml.terms.scalars import MINUS_ONE, ONE, Add, Mul, Named, Number, Pow
from symsml.terms.typesetting import Level, Piece, enclosed, script

_FUNCTION_LETTER = re.compile(r"(?:[fghpqFGHLJ]|\\(?:ell|phi|varphi|psi|Phi|sigma|Gamma))")


def is_flexible(term: Term) -> bool:
    """Whether the term, written with no sizes, would take its shape from its neighbours."""
    match term:
        case Identity():
            return True
        case Named(form):
            return form in (ONES, ZEROS)
        case Transpose(inner):
            return is_flexible(inner)
        case Add(parts) | Mul(parts) | MatMul(parts) if not term.shape.is_scalar:
            return all(is_flexible(part) or part.shape.is_scalar for part in parts)
    return False


def _is_reciprocal(term: Term) -> bool:
    return isinstance(term, Pow) and term.exponent == MINUS_ONE and ONE in term.shape


def _is_negative(term: Term) -> bool:
    return isinstance(term, Number) and term.value < 0


def _is_whole(term: Term) -> bool:
    return isinstance(term, Number) and term.places is None and term.value.denominator == 1


class Arithmetic(ABC):
    @abstractmethod
    def piece(self, node: Node, sized: bool = True) -> Piece:
        """`sized` says whether I and 1 must show their sizes."""

    def alike(self, terms: Sequence[Term], sized: bool = True) -> list[Piece]:
        sized = sized and all(map(is_flexible, terms))
        return [self.piece(term, sized or not is_flexible(term)) for term in terms]

    def sum(self, terms: tuple[Term, ...], sized: bool) -> Piece:
        text = ""
        for place, (term, piece) in enumerate(zip(terms, self.alike(terms, sized), strict=True)):
            is_signed = piece.text[0] == "-" and not isinstance(term, Add)
            part = piece.text[1:] if is_signed else piece.at(Level.INFIX)
            if piece.level <= Level.OPEN and _would_reach(term, terms[place + 1 :]):
                part = enclosed("(", part, ")")
            text += (" - " if is_signed else " + ") + part if place else "-" * is_signed + part
        return Piece(text, Level.SUM)

    def product(self, factors: Sequence[Term], sized: bool = True) -> Piece:
        first, *rest = factors
        if not rest:
            return self.piece(first, sized)
        if isinstance(first, Number) and _is_negative(first):
            positive = rest if first == MINUS_ONE else [Number(-first.value, first.places), *rest]
            return Piece("-" + self.product(positive, sized).at(Level.INFIX), Level.SUM)
        groups: list[list[Term]] = [[]]
        for factor in factors:
            if not factor.shape.is_scalar and not all(other.shape.is_scalar for other in groups[-1]):
                groups.append([])
            groups[-1].append(factor)
        if not groups[1:]:
            return self._scaled(factors, sized)
        return Piece(r" \odot ".join(self._scaled(group, True).at(Level.ROW) for group in groups), Level.INFIX)

    def _scaled(self, factors: Sequence[Term], sized: bool) -> Piece:
        """Each reciprocal becomes a fraction under the factors before it."""
        pieces: list[Piece] = []
        top: list[Term] = []
        for place, factor in enumerate(factors):
            if place and _is_negative(factor):
                negative = self.product(factors[place:], sized)
                return _side_by_side([*pieces, *self._plain(top, factors, sized), negative])
            if isinstance(factor, Pow) and _is_reciprocal(factor):
                pieces.append(self.fraction(top, factor.base, sized))
                top = []
            elif isinstance(factor, Number) and factor.value.denominator > 1 and not factor.places:
                pieces += self._plain([*top, factor], factors, sized)
                top = []
            else:
                top.append(factor)
        return _side_by_side(pieces + self._plain(top, factors, sized))

    def _plain(self, part: list[Term], factors: Sequence[Term], sized: bool) -> list[Piece]:
        pieces = []
        for factor in part:
            piece = self.piece(factor, sized or not is_flexible(factor))
            after_array = not all(other.shape.is_scalar for other in factors[: factors.index(factor)])
            is_nested = isinstance(factor, Mul) or (isinstance(factor, MatMul) and after_array)
            pieces.append(_apart(piece) if is_nested else piece)
        return pieces

    def fraction(self, top: list[Term], bottom: Term, sized: bool = True) -> Piece:
        above, below = self.product(top or [ONE], sized), self.piece(bottom)
        if _is_whole(bottom) and len(top) < 2 and all(map(_is_whole, top)):
            reciprocal = Piece(below.at(Level.ATOM) + "^{-1}", Level.FACTOR)
            return _side_by_side([above, reciprocal]) if top else reciprocal
        # d a / d b would be a derivative.
        text = below.text.replace("d ", r"d \cdot ", 1) if above.text[0] + below.text[:2] == "dd " else below.text
        return Piece(rf"\frac{{{above.text}}}{{{text}}}", Level.FACTOR)

    def chain(self, factors: tuple[Term, ...], sized: bool) -> Piece:
        pieces = [self.piece(factor, sized or len(factors) > 2) for factor in factors]
        return _side_by_side([_apart(p) if isinstance(f, Mul) else p for f, p in zip(factors, pieces, strict=True)])

    def power(self, node: Pow | MatPow) -> Piece:
        base = node.base if isinstance(node, Pow) else node.matrix
        is_entrywise = isinstance(node, Pow) and not base.shape.is_scalar
        if _is_reciprocal(node):
            return self.fraction([], base)
        if node.exponent == Number(Fraction(1, 2)) and (ONE in base.shape):
            return Piece(rf"\sqrt{{{self.piece(base).text}}}", Level.FACTOR)
        exponent = self.piece(node.exponent)
        if isinstance(node.exponent, Number) and not node.exponent.places:
            exponent = exponent._replace(text=str(node.exponent.value))
        text = exponent.text
        if is_entrywise:
            is_plain = re.fullmatch(r"-?[0-9.]+", text) or (exponent.level > Level.OPEN and "/" not in text)
            text = r"\odot " + (text if is_plain else f"({text})")
        # The square of a norm is not the squared norm, which is smooth at zero.
        if isinstance(base, Named) and base.form in (NORM, FROBENIUS_NORM) and text == "2":
            return Piece(_apart(self.piece(base)).text + "^2", Level.FACTOR)
        return Piece(f"{self.piece(base).at(Level.ATOM)}^{script(text)}", Level.FACTOR)


def _apart(piece: Piece) -> Piece:
    return Piece(enclosed("(", piece.text, ")"), Level.ATOM)


def _would_reach(term: Term, later: tuple[Term, ...]) -> bool:
    """Whether a binder at the end of the term would seem to take the later terms too."""
    while later and isinstance(term, Mul | MatMul | Binder):
        if isinstance(term, Binder):
            names = {symbol.name for symbol in term.bound}
            if any(names & other.free for other in later) or (isinstance(term, Optimum) and term.is_point):
                return True
        term = cast(Term, term.children[-1])
    return False


def _side_by_side(pieces: list[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    texts = [piece.at(Level.ROW) for piece in pieces[:-1]] + [pieces[-1].at(Level.OPEN)]
    line = texts[0]
    for before, text in pairwise(texts):
        is_bracket = text.startswith(("(", r"\left("))
        looks_applied = is_bracket and _FUNCTION_LETTER.fullmatch(before) and before not in text
        is_number = text[0].isdigit() or (before[-1].isdigit() and re.match(r"\\frac\{[0-9]+\}\{[0-9]+\}", text))
        line += (r" \cdot " if looks_applied or is_number else " ") + text
    return Piece(line, Level.OPEN if pieces[-1].level == Level.OPEN else Level.ROW)
