"""Whether two formulas are written alike, apart from brackets that only group and the order of their terms."""

from dataclasses import replace

from symsml.checking.result import Result, Verdict
from symsml.errors import Code
from symsml.names.occurrences import DERIVATIVES, head, is_symbol, signed_terms
from symsml.names.rewriting import rewritten, with_children
from symsml.syntax.building import ROW, bracketed, level, power, signed_sum
from symsml.syntax.tree import Bracket, Command, Infix, Operator, Row, Script, Syntax, factors, joined, row, unwrapped
from symsml.syntax.vocabulary import SUM


def same_sides(left: Syntax, right: Syntax) -> Result | None:
    """The proof that two sides are equal because they are the same formula, whatever it means."""
    if _in_order(ungrouped(left)) != _in_order(ungrouped(right)):
        return None
    return Result(Verdict.PROVED, "by putting in what the text has given", code=Code.PROVED)


def ungrouped(formula: Syntax) -> Syntax:
    """The formula with only the brackets that it needs, all of them round."""
    return _content(rewritten(formula, _opened))


def _content(node: Syntax) -> Syntax:
    """What is inside brackets that only group. Those of a list, an interval or a set of one member do more."""
    if not isinstance(node, Bracket) or (inner := unwrapped(node)) is node or level(inner) < SUM:
        return node
    return node if node.opening in ("[", r"\{") and (is_symbol(inner) or not inner.children) else inner


def _opened(node: Syntax) -> Syntax:
    match node:
        case Bracket():
            inner = _content(node)
            return with_children(node, _content) if inner is node else bracketed(inner, *_grouping(node, inner))
        case Row(parts):
            return row([each for place, part in enumerate(parts) for each in _as_factors(part, parts[:place])])
        case Infix() if _is_sum(node):
            return signed_sum([each for sign, term in signed_terms(node) for each in _as_terms(sign, term)], node.span)
        case Script(base, None, Syntax() as exponent) if is_symbol(_content(base)) and _content(base) is not base:
            return power(_content(base), _content(exponent), node.span)
        case Script(base, _, Syntax() as exponent) if not is_symbol(node):
            return replace(node, base=_round(base), sup=_content(exponent))
        case Operator(body=body):
            return replace(node, body=unwrapped(body))
        case Command("frac" | "sqrt"):
            return with_children(node, _content)
        case Infix() if joined(node, ","):
            return with_children(node, _content)
        case Command() | Infix():
            return with_children(node, lambda part: _content(part) if level(_content(part)) >= ROW else _round(part))
    return node


def _grouping(bracket: Bracket, inner: Syntax) -> tuple[str, str]:
    """A group that prints nothing stays one, since it is surely no argument of a function."""
    return ("{", "}") if bracket.opening == "{" and level(inner) >= ROW else ("(", ")")


def _round(node: Syntax) -> Syntax:
    return node if _content(node) is node else bracketed(_content(node))


def _as_factors(part: Syntax, before: tuple[Syntax, ...]) -> tuple[Syntax, ...]:
    inner = _content(part)
    if level(inner) < ROW:
        return (part,)
    may_be_argument = (
        bool(before)
        and (_may_be_function(before[-1]) or _is_composed(before[-1]))
        and getattr(part, "opening", "") != "{"
    )
    return (part,) if may_be_argument else factors(inner)


def _is_composed(node: Syntax) -> bool:
    return any(joined(part, r"\circ") for part in node.walk())


def _may_be_function(factor: Syntax) -> bool:
    return head(factor) is not None or (isinstance(factor, Operator) and factor.name in DERIVATIVES)


def _as_terms(sign: str, term: Syntax) -> list[tuple[str, Syntax]]:
    inner = _content(term)
    if inner is term or r"\dots" in inner.names:
        return [(sign, term)]
    return [("+" if own == sign else "-", each) for own, each in signed_terms(inner)]


def _is_sum(node: Syntax) -> bool:
    return joined(node, "+", "-") and not joined(node, r"\pm", r"\mp")


def _in_order(formula: Syntax) -> Syntax:
    def ordered(node: Syntax) -> Syntax:
        if not _is_sum(node) or r"\dots" in node.names:
            return node
        return signed_sum(sorted(signed_terms(node), key=lambda pair: (sorted(pair[1].names), pair[1].size, pair[0])))

    return rewritten(formula, ordered)
