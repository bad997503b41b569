"""Declarations in words or by a special set, as the formulas and properties that they stand for."""

from dataclasses import replace

from symsml.errors import Ambiguous
from symsml.names.references import bare
from symsml.names.shorthands.spectra import as_formula
from symsml.names.spelling import letter
from symsml.patterns import deferred
from symsml.syntax.building import bracketed, fraction, name, numeral, power, product
from symsml.syntax.tree import Bracket, Command, Infix, Name, Row, Script, Syntax, Words, infix, is_name, items, joined

_REALS = name(r"\mathbb{R}")
_INSIDE = deferred(r"(.*?) ?(?:taking |takes |with )?(?:values in|lies? in|in|supported on|on) #")
_SIZED = deferred(r"(.*) #(?:-dimensional (.*vectors?)| (.*matri(?:x|ces).*))")
_EIGENVECTOR = deferred(r"is an? (unit )?(?:norm )?eigenvector of # with eigenvalue #")
_LAST_PARAMETER = deferred(
    r"has (?:shape # with )?(rate|scale) #|(?:has )?shape[-, /]+(rate|scale)(?: parameteri[sz]ation)?"
)
_WITH_A_RATE = ("Gamma", r"\Gamma", "Gam", "Ga", "Exp", "Exponential")
_STANDARD_NORMAL = deferred(r"(.*?) ?standard (?:normal|gaussian)s?(?: random variables?| variables?)?")
_SPECTRUM = deferred(r"(.*?) ?(?:has|with) (eigenvalues #|rank #|rank at most #)")
_ARE_NO_PROPERTIES = frozenset(["is", "are", "a", "an", "vector", "vectors", "matrix", "matrices", "point", "points"])
_OF_OTHER_THINGS = deferred("convex|minimi[sz]|subgradient")


def spelled_out(others: list[Syntax], node: Syntax) -> list[Syntax] | None:
    """The statements that the node makes of its first operand and the `others` before it, if it is of this kind."""
    match node:
        case Infix((subject, Script(Name(r"\Delta"), sub, sup))) if joined(node, r"\in") and not (sub and sup):
            space = power(_REALS, _corners(sub or sup))
            return _declared(others, subject, space, Words("is a probability vector", span=node.span))
        case Command("is", (subject, Words(text), *values)) if found := _LAST_PARAMETER.fullmatch(text):
            law = _with_rate(subject, values[-1:], is_scale="scale" in found.groups())
            return [infix(",", *others, law)] if law else None
        case Command("is", (subject, Words(text) as words)) if found := _STANDARD_NORMAL.fullmatch(text):
            normal = product(name(r"\mathcal{N}"), bracketed(infix(",", numeral(0), numeral(1))))
            rest = _described(others, subject, replace(words, text=found[1]))
            return [infix(",", *others, infix(r"\sim", subject, normal)), *rest]
        case Command("is", (subject, Words(text) as words, value)) if found := _SPECTRUM.fullmatch(text):
            matrix = subject.children[0] if joined(subject, r"\in") else subject
            spectrum = Command("is", (matrix, replace(words, text=f"has {found[2]}"), value), span=node.span)
            if others or (formula := as_formula(spectrum)) is spectrum:
                return None
            declared = [] if matrix is subject else [subject]
            return [*declared, *_described([], matrix, replace(words, text=found[1])), formula]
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
    return found + _described(others, named, words)


def _described(others: list[Syntax], subject: Syntax, words: Words) -> list[Syntax]:
    if _ARE_NO_PROPERTIES.issuperset(words.text.split()):
        return []
    return [infix(",", *others, Command("is", (subject, words), span=words.span))]


def _with_rate(stated: Syntax, named: list[Syntax], *, is_scale: bool) -> Syntax | None:
    """The gamma or exponential law with its rate as its last parameter, if that is the one that the words name."""
    match stated:
        case Infix((variable, Row((Name(law) as head, Bracket("(", content))))) if letter(law) in _WITH_A_RATE:
            *known, last = items(content)
            if named in ([], [last]):
                rate = fraction(numeral(1), last) if is_scale else last
                return replace(stated, operands=(variable, product(head, bracketed(infix(",", *known, rate)))))
    return None
