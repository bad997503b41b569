"""What the givens say of the limit of a claim with O, o or ≈: `h \\to 0`, "h is small", "to first order"."""

from dataclasses import replace
from typing import Literal, NamedTuple

from symsml.names.clauses import Clause
from symsml.names.properties import Property
from symsml.names.references import bare
from symsml.syntax.tree import Bracket, Command, Infix, Name, Numeral, Row, Script, Syntax, Words, is_name, joined

ORDER_SIGNS = frozenset(["O", "o", r"\mathcal{O}", r"\mathrm{O}", r"\mathcal{o}", r"\mathrm{o}"])
# These are orders only around a count, since Θ(x + b) may be a product.
GROWTH_SIGNS = frozenset([r"\Theta", r"\Omega"])
SOFT_SIGNS = frozenset(
    [r"\tilde{O}", r"\tilde{\mathcal{O}}", r"\mathcal{\tilde{O}}", r"\tilde{\Theta}", r"\tilde{\Omega}"]
)
_SIGNS = ORDER_SIGNS | GROWTH_SIGNS | SOFT_SIGNS
_DEGREES: dict[Property, int] = {"first order": 1, "second order": 2, "third order": 3}
_DERIVATIVES: dict[Property, int | None] = {
    "differentiable": 1,
    "twice differentiable": 2,
    "thrice differentiable": 3,
    "infinitely differentiable": None,
}
_SIDES: dict[str, Literal[-1, 0, 1]] = {r"\to": 0, r"\downarrow": 1, r"\uparrow": -1, "+": 1, "-": -1}


class Tendency(NamedTuple):
    """`subject` tends to `point`, and to 0 if there is none.

    With no subject, only the `degree` of an expansion is stated, or how many `derivatives` a function has.
    """

    subject: Syntax | None
    point: Syntax | None = None
    side: Literal[-1, 0, 1] = 0
    degree: int | None = None
    derivatives: int | None = None


def may_be_asymptotic(node: Syntax) -> bool:
    """Whether it is a chain with ≈, or with what looks like O(...)."""
    if joined(node, r"\approx"):
        return True
    rows = [part.factors for part in node.walk() if isinstance(part, Row)] if node.names & _SIGNS else []
    return any(is_name(parts[-2], *_SIGNS) and isinstance(parts[-1], Bracket) for parts in rows)


def without_tendencies(claims: list[Clause], givens: list[Clause]) -> tuple[list[Clause], list[Clause], list[Tendency]]:
    """The claims and givens without what they say of a limit, and that. Beside other claims such a given stays."""
    if len(claims) != 1 or claims[0].detail is None:
        return claims, givens, []
    claim, tendencies = _without_remark(claims[0].detail)
    if not may_be_asymptotic(claim):
        return claims, givens, []
    kept = []
    for clause in givens:
        said = _of_properties(clause) if clause.kind == "properties" else _of_statement(clause.detail)
        tendencies += said
        kept += [] if said else [clause]
    return (claims if claim is claims[0].detail else [replace(claims[0], detail=claim)]), kept, tendencies


def _without_remark(claim: Syntax) -> tuple[Syntax, list[Tendency]]:
    match claim:
        case Command("is", (body, Words(text))):
            degrees = [degree for said, degree in _DEGREES.items() if text.replace("-", " ").endswith(said)]
            return (body, [Tendency(None, degree=degrees[0])]) if degrees else (claim, [])
        case Infix((body, last), _) if joined(claim, ",") and (said := _of_statement(last)):
            return body, said
    return claim, []


def _of_properties(clause: Clause) -> list[Tendency]:
    if len(clause.properties) != 1:
        return []
    (said,) = clause.properties
    if said in _DERIVATIVES:
        return [Tendency(None, derivatives=_DERIVATIVES[said])]
    if said == "large":
        return [Tendency(subject, Name(r"\infty", span=subject.span)) for subject in clause.subjects]
    if said == "small" or said in _DEGREES:
        return [Tendency(_inside_bars(subject), degree=_DEGREES.get(said)) for subject in clause.subjects]
    return []


def _of_statement(node: Syntax | None) -> list[Tendency]:
    if not isinstance(node, Infix) or len(node.signs) != 1 or not bare(subject := _inside_bars(node.operands[0])):
        return []
    sign, point = node.signs[0].text, node.operands[1]
    if sign == r"\ll":
        return [Tendency(subject)]
    if sign == r"\gg" and isinstance(point, Numeral):
        return [Tendency(subject, Name(r"\infty", span=point.span))]
    if sign == r"\approx" and isinstance(point, Numeral):
        return [Tendency(subject, point)]
    if sign not in _SIDES or sign in "+-":
        return []
    if isinstance(point, Script) and (mark := point.sup or point.sub) and is_name(mark, "+", "-"):
        return [Tendency(subject, point.base, _SIDES[min(mark.names)])]
    return [Tendency(subject, point, _SIDES[sign])]


def _inside_bars(node: Syntax) -> Syntax:
    bars = node.base if isinstance(node, Script) else node
    return bars.content if isinstance(bars, Bracket) and "|" in bars.opening else node
