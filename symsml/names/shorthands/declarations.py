"""Declarations in words or by a special set, as the formulas and properties that they stand for."""

import re
from dataclasses import replace

from symsml.errors import Ambiguous
from symsml.names.references import bare
from symsml.syntax.building import name, numeral, power, product
from symsml.syntax.tree import Bracket, Command, Infix, Name, Script, Syntax, Words, infix, is_name, joined

_REALS = name(r"\mathbb{R}")
_INSIDE = re.compile(r"(.*?) ?(?:taking |takes |with )?(?:values in|lies? in|in|supported on|on) #")
_SIZED = re.compile(r"(.*) #(?:-dimensional (.*vectors?)| (.*matri(?:x|ces).*))")
_EIGENVECTOR = re.compile(r"is an? (unit )?(?:norm )?eigenvector of # with eigenvalue #")
_ARE_NO_PROPERTIES = frozenset(["is", "are", "a", "an", "vector", "vectors", "matrix", "matrices", "point", "points"])
_OF_OTHER_THINGS = re.compile("convex|minimi[sz]|subgradient")


def spelled_out(others: list[Syntax], node: Syntax) -> list[Syntax] | None:
    """The statements that the node makes of its first operand and the `others` before it, if it is of this kind."""
    match node:
        case Infix((subject, Script(Name(r"\Delta"), sub, sup))) if joined(node, r"\in") and not (sub and sup):
            space = power(_REALS, _corners(sub or sup))
            return _declared(others, subject, space, Words("is a probability vector", span=node.span))
        case Command("is", (subject, Words(text) as words, value)) if not _OF_OTHER_THINGS.search(text):
            if inside := _INSIDE.fullmatch(text):
                return _declared(others, subject, value, replace(words, text=inside[1]))
            if sized := _SIZED.fullmatch(text):
                said = replace(words, text=f"{sized[1]} {sized[2] or sized[3]}")
                return _declared(others, subject, power(_REALS, value), said)
        case Command("is", (subject, Words(text), matrix, value)) if not others and _EIGENVECTOR.fullmatch(text):
            vector = subject.children[0] if joined(subject, r"\in") else subject
            length = infix("=", Bracket(r"\|", vector, r"\|", span=vector.span), numeral(1))
            return [
                *([] if vector is subject else [subject]),
                infix("=", product(matrix, vector), product(value, vector)),
                length if "unit" in text else infix(r"\ne", vector, numeral(0)),
            ]
    return None


def _corners(script: Syntax | None) -> Syntax:
    """The number of entries of a point of Δ^{K-1}, Δ^K or Δ_K, as machine learning counts them."""
    if isinstance(script, Infix) and script.signs[0].text == "-" and script.operands[1:] == (numeral(1),):
        return script.operands[0]
    if script is None or not bare(script) or is_name(script, "*"):
        raise Ambiguous(r"write the simplex of K weights as \Delta^{K-1}")
    return script


def _declared(others: list[Syntax], subject: Syntax, space: Syntax, words: Words) -> list[Syntax]:
    """After a relation, as in `N ~ Geom(p) on {1, 2, …}`, the words are about its first operand."""
    is_relation = joined(subject, r"\sim", r"\in")
    named = subject.children[0] if is_relation else subject
    found = [infix(",", *others, subject)] if is_relation else []
    found.append(infix(",", *others, infix(r"\in", named, space)))
    if not _ARE_NO_PROPERTIES.issuperset(words.text.split()):
        found.append(infix(",", *others, Command("is", (named, words), span=words.span)))
    return found
