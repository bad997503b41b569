"""A Δ, δ or d that only ever stands before something else may mark an increment, and be no factor."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from symsml.errors import Ambiguous
from symsml.names.choices import Choices, Doubt
from symsml.names.clauses import Clause
from symsml.names.uses import SIZED
from symsml.syntax.tree import (
    Command,
    Name,
    Numeral,
    Row,
    Script,
    Syntax,
    cover,
    factors,
    is_name,
    items,
    joined,
    names_in,
    row,
)

DELTA, _SMALL_DELTA = r"\Delta", r"\delta"
# An increment is the more general, for it may be δ times its letter.
_OR_FACTOR = Doubt(
    "increment-or-factor",
    "property",
    (r"\delta marks an increment", r"\delta is a factor"),
    r"write \Delta for an increment, or declare \delta",
    r"\delta \in \mathbb{R}",
    default=1,
)


def incremented(name: str) -> str:
    """The x of a name such as `\\Delta x`, and otherwise nothing."""
    prefix, _, rest = name.partition(" ")
    return rest if prefix in (DELTA, _SMALL_DELTA) else ""


def with_increments(claims: list[Clause], givens: list[Clause], choices: Choices) -> tuple[list[Clause], list[Clause]]:
    """`\\Delta x` is one symbol, with the shape of x, and `\\delta x` may be. A d is a factor."""
    clauses = [*givens, *claims]
    if names_in(clauses).isdisjoint(("d", _SMALL_DELTA, DELTA)):
        return claims, givens
    _refuse_doubtful("d", _operands("d", clauses), givens)
    if _has_quotient(_SMALL_DELTA, claims):
        raise _doubtful(_SMALL_DELTA)
    operands = _operands(_SMALL_DELTA, clauses)
    if operands and all(map(_letter, operands)) and any(map(_shows_increment, clauses)):
        claims, givens = _joined(_SMALL_DELTA, operands, claims, givens)
    else:
        _refuse_doubtful(_SMALL_DELTA, operands, givens)
        if any(map(_letter, operands)) and not choices.choose(_OR_FACTOR):
            claims, givens = _joined(_SMALL_DELTA, operands, claims, givens)
    if not (operands := _operands(DELTA, clauses)):
        return claims, givens
    if not all(map(_letter, operands)):
        raise Ambiguous(f"the increment of an expression is not supported: declare {DELTA} if it is a factor")
    return _joined(DELTA, operands, claims, givens)


def _doubtful(prefix: str) -> Ambiguous:
    return Ambiguous(f"this {prefix} may mark an increment: declare {prefix} if it is a factor")


def _refuse_doubtful(prefix: str, operands: list[Syntax], givens: list[Clause]) -> None:
    if any(map(_letter, operands)) and not all(_is_plain(operand, givens) for operand in operands):
        raise _doubtful(prefix)


def _shows_increment(clause: Clause) -> bool:
    """Whether a δx is added to its x, or is declared."""
    sums = [items(node, "+", "-") for part in clause.parts for node in part.walk() if joined(node, "+", "-")]
    is_added = any(_after_delta(term) in terms for terms in sums for term in terms)
    return is_added or any(map(_after_delta, clause.subjects))


def _after_delta(node: Syntax) -> Syntax | None:
    parts = factors(node)
    return parts[1] if len(parts) == 2 and is_name(parts[0], _SMALL_DELTA) else None


def _joined(
    prefix: str, operands: list[Syntax], claims: list[Clause], givens: list[Clause]
) -> tuple[list[Clause], list[Clause]]:
    """The clauses with the prefix joined to each letter after it, and the letters' shapes for the new names."""
    letters = set(map(_letter, operands))
    shapes = [
        replace(clause, subjects=subjects)
        for clause in givens
        if clause.kind == "set" and isinstance(space := clause.detail, Script) and space.sub is None
        if is_name(space.base, r"\mathbb{R}")
        if (subjects := tuple(_prefixed(prefix, each, each) for each in clause.subjects if _letter(each) in letters))
    ]
    claims, givens = ([clause.rewritten(partial(_merged, prefix)) for clause in each] for each in (claims, givens))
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


def _merged(prefix: str, node: Syntax) -> Syntax:
    if prefix not in node.names:
        return node
    node = node.map(partial(_merged, prefix))
    if not isinstance(node, Row):
        return node
    parts: list[Syntax] = []
    for part in node.factors:
        parts.append(_prefixed(prefix, parts.pop(), part) if parts and is_name(parts[-1], prefix) else part)
    return row(parts)


def _prefixed(prefix: str, first: Syntax, operand: Syntax) -> Syntax:
    name = Name(f"{prefix} {_letter(operand)}", span=cover(first, operand))
    return Script(name, operand.sub, operand.sup, span=name.span) if isinstance(operand, Script) else name
