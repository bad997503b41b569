"""Exact claims for the steps that hold only up to a factor, a constant or a small term."""

import re
from collections.abc import Iterator
from math import factorial

from symsml.documents.findings import Premise
from symsml.documents.forms import CONVENTION, Form
from symsml.documents.nodes import (
    MOMENTS,
    apply_edits,
    calls,
    head,
    is_letter,
    letter,
    operators,
    parsed,
    signed_terms,
    spelling,
)
from symsml.errors import Undecided
from symsml.names.references import bare
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Infix, Name, Numeral, Script, Syntax, factors, is_name, items, joined

_CONSTANT = re.compile(r"\\(?:text|math|operator)[a-z]*\s*\{\s*(?:\\,)?\s*const(?:ants?|\.)?\s*\}\.?|\bconst\b\.?")
_ORDER = re.compile(r"(?<![A-Za-z])(?:O|\\mathcal ?\{?O\}?) ?(?:\\left)?\(")
_LITTLE_ORDER = re.compile(r"\+ ?o ?(?:\\left)?\(")
_UNNAMED = r"\mathrm{const}"
_HIGHEST_ORDER = 3


def is_loose(latex: str) -> bool:
    return any(pattern.search(latex) for pattern in (_CONSTANT, _ORDER, _LITTLE_ORDER))


def with_named_constants(latex: str) -> str:
    """One spelling for every unnamed constant."""
    return _CONSTANT.sub(lambda _: _UNNAMED, latex)


def exact_forms(left: str, relation: str, right: str, first_side: str, *, of_parameters: bool) -> Iterator[Form]:
    """Claims of which any one shows the step. The chain's `first_side` says which symbols are the variables."""
    left, right = with_named_constants(left), with_named_constants(right)
    if relation not in ("=", r"\propto") or _LITTLE_ORDER.search(left + right):
        raise Undecided("only = and ∝ are checked up to a constant or a term in O(...)")
    if _ORDER.search(f"{left} {right}"):
        yield from _expansions(left, right)
        return
    left, right = (_without_constants(side) for side in (left, right))
    note = Premise("equal sides differ by a constant", CONVENTION)
    variables = _variables(first_side, left, right, of_parameters)
    if not variables:
        yield Form(f"{left} = {right}", (note,))
        return
    given = tuple(rf"{name} \text{{ is the variable}}" for name in variables)
    note = Premise(f"a constant is whatever does not depend on {', '.join(variables)}", "the chain's first side")
    if relation == r"\propto":
        yield Form(rf"{left} \propto {right}", (note,), given, variables)
    if relation == "=" or all(_is_logarithm(side) for side in (left, right)):
        yield Form(rf"\exp\left[{left}\right] \propto \exp\left[{right}\right]", (note,), given, variables)


def _is_logarithm(side: str) -> bool:
    return any(
        next(operators(factors(term)[0], "log"), None) is factors(term)[0] for _, term in signed_terms(parse(side))
    )


def _without_constants(side: str) -> str:
    """Only a constant that is a term of the whole side is left out."""
    terms = [(sign, term) for sign, term in signed_terms(parse(side)) if not is_name(term, _UNNAMED)]
    if any(_UNNAMED in term.names for _, term in terms):
        raise Undecided("an unnamed constant is understood only as a term of a whole side")
    return " ".join(f"{sign} {side[slice(*term.span)]}" for sign, term in terms).removeprefix("+ ") or "0"


def _variables(first_side: str, left: str, right: str, of_parameters: bool) -> tuple[str, ...]:
    """The arguments before the bar in a side such as `\\log p(\\theta \\mid x)`, if both sides use one of them.

    A likelihood is a function of the arguments after its last bar instead.
    """
    tree = next(parsed([first_side]), None)
    if tree is None or next(operators(tree, *MOMENTS, "sum", "prod", "int"), None):
        return ()
    brackets = [bracket for node in tree.walk() for _, bracket in calls(node) if isinstance(bracket, Bracket)]
    if len(brackets) != 1:
        return ()
    groups = items(brackets[0].content, r"\mid", ";")
    is_of_data = all(letter(name) in "xyXYDtkni" for name in groups[0].names if is_letter(name))
    symbols = items(groups[-1 if of_parameters and is_of_data else 0])
    if not all(bare(symbol) and (name := head(symbol)) and is_letter(name.text) for symbol in symbols):
        return ()
    used = [set(parse(side).walk()) for side in (left, right)]
    found = [symbol for symbol in symbols if any(_mentions(nodes, symbol) for nodes in used)]
    if not all(any(_mentions(nodes, symbol) for symbol in found) for nodes in used):
        return ()
    return tuple(first_side[slice(*symbol.span)] for symbol in found)


def _mentions(nodes: set[Syntax], symbol: Syntax) -> bool:
    named = bare(symbol)
    return any(isinstance(node, Name | Script) and named and spelling(node) == named.plain for node in nodes)


def _expansions(left: str, right: str) -> Iterator[Form]:
    """With O(ε^k), the sides must have the same Taylor polynomial of degree k - 1 in ε."""
    (left, before), (right, after) = _without_orders(left), _without_orders(right)
    variables = {variable for variable, _ in (*before, *after)}
    order = min((power for _, power in after), default=0)
    if len(variables) != 1 or not 0 < order <= _HIGHEST_ORDER or any(power < order for _, power in before):
        raise Undecided("O(...) is understood only for a low power of one small variable")
    (small,) = variables
    note = Premise(f"{small} tends to 0", CONVENTION)

    def polynomial(side: str) -> str:
        slopes = [
            rf"\frac{{{small}^{k}}}{{{factorial(k)}}} \cdot \left( \left. \frac{{\partial^{k}}}{{\partial {small}^{k}}}"
            rf" \left({side}\right) \right|_{{{small}=0}} \right)"
            for k in range(1, order)
        ]
        text = " + ".join([rf"\left( \left. \left({side}\right) \right|_{{{small}=0}} \right)", *slopes])
        return text.replace(r"\frac{\partial^1}{\partial " + small + "^1}", rf"\frac{{\partial}}{{\partial {small}}}")

    yield Form(f"{left} = {right}", (note,))
    yield Form(f"{polynomial(left)} = {polynomial(right)}", (note,), varying=(small,))


def _without_orders(side: str) -> tuple[str, list[tuple[str, int]]]:
    """The side without its terms in O(...), and the variable and power of each."""
    edits, orders = [], []
    for node in parse(side).walk():
        if isinstance(node, Infix) and joined(node, "+", "-"):
            for sign, term in zip(node.signs, node.operands[1:], strict=True):
                match factors(term):
                    case (Name("O" | r"\mathcal{O}"), Bracket(_, content)):
                        edits.append((sign.span._replace(end=term.span.end), ""))
                        orders.append(_small_power(content))
    exact = apply_edits(side, edits)
    if _ORDER.search(exact):
        raise Undecided("O(...) is understood only as a term that is added")
    return exact, orders


def _small_power(node: Syntax) -> tuple[str, int]:
    match node:
        case Script(Name(text), None, Numeral(digits)) if digits.isdigit() and text not in "nNmdT":
            return text, int(digits)
        case Name(text) if text not in "nNmdT":
            return text, 1
    raise Undecided("O(...) is understood only for a low power of one small variable")
