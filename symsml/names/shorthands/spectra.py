"""Givens about spectra that are stated in words, as the formulas that they stand for."""

from dataclasses import replace

from symsml.names.references import bare
from symsml.syntax.building import applied, bracketed, name
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Operator,
    Row,
    Script,
    Syntax,
    Words,
    infix,
    is_name,
    items,
    joined,
    row,
)

MATRIX_EXPONENTIAL = r"\mathrm{matrixexponential}"
_RANKS = {"has rank #": "=", "have rank #": "=", "is of rank #": "=", "has rank at most #": r"\le"}
EIGENVALUES = name(r"\mathrm{eigenvalues}")


def _applied(function: Syntax, argument: Syntax) -> Syntax:
    return row([function, bracketed(argument)])


def _listing(member: Syntax, matrix: Syntax) -> Syntax | None:
    """The letter of λ_i, defined as the vector of eigenvalues."""
    first = items(member)[0]
    if not (isinstance(first, Script) and isinstance(first.base, Name) and bare(first)):
        return None
    return infix(":=", first.base, _applied(replace(EIGENVALUES, span=matrix.span), matrix))


def as_formula(node: Syntax) -> Syntax:
    """The given, unless it is `A has rank r`, `A has eigenvalues λ_1, …, λ_n` or the like."""
    match node:
        case Command("is", (subject, Words(text), value)) if not joined(subject, r"\in"):
            if text in _RANKS:
                return infix(_RANKS[text], _applied(name(r"\mathrm{rank}", subject.span), subject), value)
            if text == "has eigenvalues #":
                return _listing(value, subject) or node
            if text == "are the eigenvalues of #":
                return _listing(subject, value) or node
        case Infix((Script() as member, Row((Name(r"\mathrm{eig}"), matrix))), (sign,)) if sign.text in ("=", ":="):
            return _listing(member, matrix) or node
        case Command("is", (_, Words("is the matrix exponential" | "denotes the matrix exponential"))):
            return _marker(node)
        case Operator("exp", None, None, Name(text)) if text.endswith("thematrixexponential}"):
            return _marker(node)
    return node


def _marker(node: Syntax) -> Syntax:
    """A declaration that nothing else uses, by which the reader of exp knows the convention."""
    return infix(r"\in", name(MATRIX_EXPONENTIAL, node.span), name(r"\mathbb{R}", node.span))


def as_polynomials(claim: Syntax, listed: set[str], taken: frozenset[str]) -> Syntax:
    """eig(M) = 1 + λ_i says that two lists agree in some order: their characteristic polynomials are equal.

    `listed` are the letters that the givens define as lists of eigenvalues.
    """
    free = [letter for letter in "zsw" if letter not in taken]
    if not (isinstance(claim, Infix) and [sign.text for sign in claim.signs] == ["="] and free):
        return claim

    def polynomial(side: Syntax) -> Syntax | None:
        match side:
            case Row((Name(r"\mathrm{eig}"), Bracket() as matrix)):
                return applied("det", infix("-", row([name(free[0]), name("I")]), matrix))
        indices = {part.sub for part in side.walk() if isinstance(part, Script) and is_name(part.base, *listed)}
        if len(indices) != 1 or not isinstance(index := indices.pop(), Name):
            return None
        return Operator("prod", index, None, bracketed(infix("-", name(free[0]), bracketed(side))), span=side.span)

    left, right = map(polynomial, claim.operands)
    return replace(claim, operands=(left, right)) if left and right and r"\mathrm{eig}" in claim.names else claim
