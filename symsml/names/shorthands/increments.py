"""A Δ, δ or d that only ever stands before something else may mark an increment, and be no factor."""

from collections.abc import Iterator
from dataclasses import replace

from symsml.errors import Ambiguous
from symsml.names.clauses import Clause
from symsml.names.uses import SIZED
from symsml.syntax.tree import Command, Name, Numeral, Row, Script, Syntax, cover, factors, is_name, row

DELTA = r"\Delta"


def with_increments(claims: list[Clause], givens: list[Clause]) -> tuple[list[Clause], list[Clause]]:
    """`\\Delta x` is one symbol, with the shape of x. δ and d are factors, where the two readings agree."""
    clauses = [*givens, *claims]
    for prefix in ("d", r"\delta"):
        operands = _operands(prefix, clauses)
        is_plain = all(_is_plain(operand, givens) for operand in operands)
        if (any(map(_letter, operands)) and not is_plain) or (prefix != "d" and _has_quotient(prefix, claims)):
            raise Ambiguous(f"this {prefix} may mark an increment: declare {prefix} if it is a factor")
    if not (operands := _operands(DELTA, clauses)):
        return claims, givens
    if not all(map(_letter, operands)):
        raise Ambiguous(f"the increment of an expression is not supported: declare {DELTA} if it is a factor")
    letters = set(map(_letter, operands))
    shapes = [
        replace(clause, subjects=subjects)
        for clause in givens
        if clause.kind == "set" and isinstance(space := clause.detail, Script) and space.sub is None
        if is_name(space.base, r"\mathbb{R}")
        if (subjects := tuple(_prefixed(each, each) for each in clause.subjects if _letter(each) in letters))
    ]
    claims, givens = ([clause.rewritten(_merged) for clause in each] for each in (claims, givens))
    declared = {subject for clause in givens if clause.kind == "set" for subject in clause.subjects}
    return claims, givens + [clause for clause in shapes if declared.isdisjoint(clause.subjects)]


def _operands(prefix: str, clauses: list[Clause]) -> list[Syntax]:
    """What follows each use of the prefix; nothing, if one of them shows that it has a value."""
    found = []
    for clause in clauses:
        for part in clause.parts if prefix in clause.names else ():
            for operand in _following(part, prefix):
                if operand is None or _letter(operand) in SIZED:
                    return []
                found.append(operand)
    return found


def _following(node: Syntax, prefix: str) -> Iterator[Syntax | None]:
    parts = factors(node)
    for part, following in zip(parts, (*parts[1:], None), strict=True):
        if is_name(part, prefix):
            yield following
        elif prefix in part.names and not (isinstance(part, Script) and part.sub and is_name(part.base, prefix)):
            for child in part.children:
                yield from _following(child, prefix)


def _letter(node: Syntax) -> str:
    base = node.base if isinstance(node, Script) else node
    return base.text if isinstance(base, Name) else ""


def _is_plain(operand: Syntax, givens: list[Clause]) -> bool:
    """A letter with no power and no definition."""
    has_power = isinstance(operand, Script) and isinstance(operand.sup, Numeral)
    defined = (clause.defines[0].base for clause in givens if clause.defines)
    return bool(_letter(operand)) and not has_power and _letter(operand) not in defined


def _has_quotient(prefix: str, clauses: list[Clause]) -> bool:
    """Such as δL/δf, or δ/δf."""
    for node in (node for each in clauses if prefix in each.names for part in each.parts for node in part.walk()):
        match node:
            case Command("frac", (top, Row((first, Name())))) if is_name(first, prefix):
                if is_name(factors(top)[0], prefix):
                    return True
    return False


def _merged(node: Syntax) -> Syntax:
    if DELTA not in node.names:
        return node
    node = node.map(_merged)
    if not isinstance(node, Row):
        return node
    parts: list[Syntax] = []
    for part in node.factors:
        parts.append(_prefixed(parts.pop(), part) if parts and is_name(parts[-1], DELTA) else part)
    return row(parts)


def _prefixed(first: Syntax, operand: Syntax) -> Syntax:
    name = Name(f"{DELTA} {_letter(operand)}", span=cover(first, operand))
    return Script(name, operand.sub, operand.sup, span=name.span) if isinstance(operand, Script) else name
