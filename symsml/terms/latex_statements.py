"""Printing claims and hypotheses."""

from itertools import pairwise

from symsml.errors import Undecided
from symsml.terms.abbreviations import zeros
from symsml.terms.base import Statement, Term
from symsml.terms.drawn import Drawn, row_of
from symsml.terms.latex_arithmetic import Arithmetic
from symsml.terms.laws import LAWS
from symsml.terms.operators import Cases
from symsml.terms.orders import Asymptotic
from symsml.terms.scalars import Number, Symbol
from symsml.terms.sets import membership
from symsml.terms.statements import (
    And,
    Compare,
    Distributed,
    ForAll,
    Iff,
    Implies,
    Independent,
    Not,
    Or,
    Proportional,
    Sample,
)
from symsml.terms.substitution import substitute
from symsml.terms.typesetting import Level, Piece, enclosed

_RELATIONS = {"≠": r"\ne", "≤": r"\le", "≥": r"\ge", "≻": r"\succ", "⪰": r"\succeq", "≈": r"\approx"}


def statement_piece(printer: Arithmetic, node: Statement) -> Piece:
    def at(level: Level, *parts: Statement | Term) -> list[str]:
        return [printer.piece(part).at(level) for part in parts]

    match node:
        case Compare() if found := membership(node):
            return Piece((r" \in " if found[2] else r" \notin ").join(at(Level.SUM, *found[:2])), Level.RELATION)
        case Compare():
            return _chain(printer, [node])
        case Proportional(left, right):
            return Piece(r" \propto ".join(at(Level.SUM, left, right)), Level.RELATION)
        case Asymptotic():
            return _asymptotic(printer, node)
        case And(()) | Or(()):
            return Piece("0 = 0" if isinstance(node, And) else r"0 \ne 0", Level.RELATION)
        case And(parts):
            links = [part for part in parts if isinstance(part, Compare)]
            if len(links) == len(parts) and all(a.right == b.left for a, b in pairwise(links)):
                return _chain(printer, links)
            return Piece(r" \text{ and } ".join(at(Level.RELATION, *parts)), Level.AND)
        case Or(parts):
            return _listed_values(printer, parts) or Piece(r" \text{ or } ".join(at(Level.RELATION, *parts)), Level.OR)
        case Not(inner):
            return Piece(r"\neg " + at(Level.ATOM, inner)[0], Level.RELATION)
        case Implies(left, right) | Iff(left, right):
            return Piece(
                (r" \iff " if isinstance(node, Iff) else r" \implies ").join(at(Level.OR, left, right)), Level.IFF
            )
        case ForAll():
            return _for_all(printer, node)
        case Distributed(variable, law, parameters):
            listing = enclosed("(", ", ".join(printer.piece(value, False).text for value in parameters), ")")
            return Piece(rf"{printer.piece(variable).text} \sim {LAWS[law].latex}{listing}", Level.RELATION)
        case Drawn(value, law, parameters, given):
            listing = enclosed("(", ", ".join(printer.piece(each, False).text for each in parameters), ")")
            known = ", ".join(
                printer.piece(each.branches[0][0] if isinstance(each, Cases) else each).text for each in given
            )
            subject = r" \mid ".join(filter(None, (printer.piece(value).text, known)))
            return Piece(rf"{subject} \sim {row_of(law).latex}{listing}", Level.RELATION)
        case Independent(groups):
            texts = [_group(printer, group) for group in groups]
            return Piece(
                r" \perp ".join(texts) if len(texts) == 2 else ", ".join(texts) + r" \text{ independent}",
                Level.RELATION,
            )
        case Sample(index, lower, upper, members, identical):
            ends = [index] if lower is None or upper is None else [lower, upper]
            texts = [_group(printer, tuple(substitute(member, {index: end}) for member in members)) for end in ends]
            return Piece(
                r", \dots, ".join(texts) + rf" \text{{ {'i.i.d.' if identical else 'independent'}}}", Level.IFF
            )
    raise Undecided(f"{type(node).__name__} can't be printed")


def _chain(printer: Arithmetic, links: list[Compare]) -> Piece:
    first, *sides = printer.alike([links[0].left, *[link.right for link in links]])
    steps = [
        f" {_RELATIONS.get(link.relation, link.relation)} {side.text}" for link, side in zip(links, sides, strict=True)
    ]
    return Piece(first.text + "".join(steps), Level.RELATION)


def _asymptotic(printer: Arithmetic, node: Asymptotic) -> Piece:
    sides = []
    for exact, remainders in ((node.left, node.dropped), (node.right, node.allowed)):
        orders = [
            ("o" if each.is_little else "O") + enclosed("(", printer.piece(each.gauge).text, ")") for each in remainders
        ]
        is_zero = exact == zeros(exact.shape)
        sides.append(" + ".join(orders if orders and is_zero else [printer.piece(exact).text, *orders]))
    arrows = {0: r" \to ", 1: r" \downarrow ", -1: r" \uparrow "}
    limits = [printer.piece(a.variable).text + arrows[a.side] + printer.piece(a.point).text for a in node.approaches]
    relation = f" {_RELATIONS.get(node.relation, node.relation)} "
    return Piece(relation.join(sides) + r" \text{ as } " + ", ".join(limits), Level.IFF)


def _listed_values(printer: Arithmetic, parts: tuple[Statement, ...]) -> Piece | None:
    options = [p for p in parts if isinstance(p, Compare) and p.relation == "=" and isinstance(p.right, Number)]
    if len(options) < len(parts) or len({option.left for option in options}) > 1:
        return None
    values = ", ".join(printer.piece(option.right).text for option in options)
    return Piece(rf"{printer.piece(options[0].left).text} \in \{{{values}\}}", Level.RELATION)


def _group(printer: Arithmetic, group: tuple[Symbol, ...]) -> str:
    text = ", ".join(printer.piece(member).text for member in group)
    return f"({text})" if group[1:] else text


def _for_all(printer: Arithmetic, node: Statement) -> Piece:
    ranges = []
    while isinstance(node, ForAll):
        lower, upper = (printer.piece(limit).text if limit else "" for limit in (node.lower, node.upper))
        ranges.append(r" \le ".join(filter(None, (lower, node.index.name, upper))))
        node = node.body
    if isinstance(node, Implies):
        ranges.append(printer.piece(node.premise).at(Level.AND))
        node = node.conclusion
    return Piece(rf"{printer.piece(node).at(Level.OR)} \text{{ for all }} {', '.join(ranges)}", Level.IFF)
