"""A statement of a law, taken apart, whether it has `\\sim` or equates two densities."""

from typing import NamedTuple

from symsml.names.law_notation import named_law
from symsml.names.letters import DENSITIES
from symsml.names.references import Reference, bare
from symsml.names.spelling import accents, letter
from symsml.syntax.building import bracketed
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Row,
    Syntax,
    Words,
    factors,
    infix,
    items,
    joined,
    row,
    unwrapped,
)

_OF_SAMPLES = frozenset(["are", "is", "conditionally", "mutually", "iid", "independent", "independently"])


class Stated(NamedTuple):
    """`variables` have the `law` given the `conditions`. `ranges` follow "for", and `head` is the p of p(x | z)."""

    variables: tuple[Syntax, ...]
    conditions: tuple[Syntax, ...]
    law: Syntax
    ranges: tuple[Syntax, ...] = ()
    is_iid: bool = False
    head: Reference | None = None

    def tree(self) -> Syntax:
        subject = infix(",", *self.variables)
        if self.conditions:
            subject = bracketed(infix(r"\mid", subject, infix(",", *self.conditions)))
        return infix("for", infix(r"\sim_{iid}" if self.is_iid else r"\sim", subject, self.law), *self.ranges)


def called_independent(node: Syntax) -> Syntax | None:
    """What the node calls independent or i.i.d., if it does."""
    match node:
        case Command("is", (subject, Words(text))) if _OF_SAMPLES.issuperset(text.split()):
            return subject
    return None


@remembered
def stated(tree: Syntax) -> Stated | None:
    body, *ranges = items(tree, "for")
    found = _as_density(body) or _with_tilde(body)
    return found and found._replace(ranges=tuple(ranges))


def _with_tilde(body: Syntax) -> Stated | None:
    """The law may stand before the bar or after the conditions."""
    groups = [list(items(group)) for group in items(body, r"\mid")]
    for group in groups if len(groups) < 3 and not joined(body, ";", ":", r"\|") else ():
        relation = called_independent(group[-1]) or group[-1]
        if isinstance(relation, Infix) and len(relation.signs) == 1 and joined(relation, r"\sim", r"\sim_{iid}"):
            is_iid = relation is not group[-1] or joined(relation, r"\sim_{iid}")
            group[-1], law = relation.operands
            if len(group) == len(groups) == 1 and joined(unwrapped(group[0]), r"\mid"):
                groups = [list(items(each)) for each in items(unwrapped(group[0]), r"\mid")]
            conditions = tuple(groups[1]) if groups[1:] else ()
            return (
                Stated(tuple(groups[0]), conditions, law, is_iid=is_iid) if named_law(law) and not groups[2:] else None
            )
    return None


def _as_density(body: Syntax) -> Stated | None:
    """`p(x | z; θ) = N(x; μ, Σ)`, or `q = N(μ, Σ)` with no variable. What follows a semicolon is no variable."""
    if not (isinstance(body, Infix) and len(body.signs) == 1 and joined(body, "=", ":=")):
        return None
    first, *rest = factors(body.operands[0])
    head = bare(first)
    if head is None or letter(head.base) not in DENSITIES or accents(head.base) or rest[1:]:
        return None
    if not rest:
        return Stated((), (), body.operands[1], head=head) if named_law(body.operands[1]) else None
    if not isinstance(rest[0], Bracket) or rest[0].opening != "(":
        return None
    content = rest[0].content
    variable, *others = items(content, r"\mid", ";")
    is_conditional = isinstance(content, Infix) and content.signs[0].text == r"\mid"
    law = _without_point(body.operands[1], variable)
    if not bare(variable) or not named_law(law):
        return None
    return Stated((variable,), items(others[0]) if is_conditional else (), law, head=head)


def _without_point(density: Syntax, point: Syntax) -> Syntax:
    match density:
        case Row((*name, Bracket(content=Infix((first, parameters)) as content))):
            if first == point and joined(content, ";", r"\mid"):
                return row([*name, bracketed(parameters)])
    return density
