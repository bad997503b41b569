"""`s^2 := ...` defines the square itself; s is then its root."""

from symsml.names.clauses import Clause
from symsml.names.references import Reference, reference
from symsml.syntax.tree import Command, Infix, Name, Numeral, Script, Syntax, infix, joined

# With a plain `=`, x^2 = 4 is an equation; only these are names of statistics.
_STATISTICS = ("s", "S", "R", r"\hat{\sigma}", r"\tilde{\sigma}")


def defined_squares(givens: list[Clause]) -> list[Reference]:
    heads = []
    for clause in givens:
        node = clause.detail
        if isinstance(node, Infix) and len(node.operands) == 2 and (head := reference(node.operands[0])):
            body = node.operands[1]
            is_statistic = (
                joined(node, "=") and head.base in _STATISTICS and (bool(clause.survey.folds) or head.base[0] == "\\")
            )
            is_square = head.power == Numeral("2", span=node.span) and not (head.upper or head.mark or head.words)
            if is_square and (joined(node, ":=") or is_statistic) and head.base not in body.names:
                heads.append(head)
    return heads


def with_squares(clause: Clause, heads: list[Reference]) -> Clause:
    if not any(head.base in clause.names for head in heads):
        return clause
    return clause.rewritten(lambda node: _rewritten(node, heads))


def _rewritten(node: Syntax, heads: list[Reference]) -> Syntax:
    named = reference(node)
    if named is None or not any(named.family == head.family and _covers(head, named) for head in heads):
        return node.map(
            lambda child: child if named and child is getattr(node, "base", 0) else _rewritten(child, heads)
        )
    square: Syntax = Name(named.base + "^2", span=node.span)
    if named.lower:
        square = Script(square, infix(",", *named.lower), None, span=node.span)
    power = named.power
    if isinstance(power, Numeral) and power.text.isdigit() and int(power.text) % 2 == 0:
        half = Numeral(str(int(power.text) // 2), span=power.span)
        return square if half.text == "1" else Script(square, None, half, span=node.span)
    root = Command("sqrt", (square,), span=node.span)
    return root if power is None else Script(root, None, power, span=node.span)


def _covers(head: Reference, named: Reference) -> bool:
    return named.plain == head.plain or any(index.names & set("ijkn") for index in head.lower)
