"""Finds the part in which the sides of an equation differ. If the parts are equal, so are the sides."""

from dataclasses import replace

from symsml.documents.findings import Premise
from symsml.documents.forms import Form
from symsml.documents.nodes import apply_edits, bound_by, head, signed_terms
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Command, Infix, Operator, Script, Syntax, factors, joined, row

_PRODUCTS = {r"\cdot", r"\times", "*"}


def narrowed(form: Form) -> Form | None:
    """None if the sides have nothing in common around their difference."""
    tree = parse(form.claim)
    if not (isinstance(tree, Infix) and [sign.text for sign in tree.signs] == ["="]):
        return None
    claim, bound = form.claim, frozenset[str]()
    while len((tree := parse(claim)).children) == 3 and (inner := _Narrower(claim).step(*tree.children[:2])):
        claim, bound = f"{inner[0]} = {inner[1]}", bound | inner[2]
    if claim == form.claim:
        return None
    premise = Premise(claim, "the part in which the sides differ")
    return replace(form, claim=claim, premises=(*form.premises, premise), whole=form.claim, bound=bound)


_Inner = tuple[str, str, frozenset[str]]


class _Narrower:
    def __init__(self, claim: str) -> None:
        self.claim = claim

    def text(self, node: Syntax) -> str:
        return self.claim[slice(*node.span)]

    def step(self, left: Syntax, right: Syntax) -> _Inner | None:
        if left == right:
            return None
        if pair := _differing_parts(left, right):
            if not any(joined(part, ",", ";", "=", r"\mid", r"\|") for part in pair):
                return self.text(pair[0]), self.text(pair[1]), bound_by(left)
            return None
        return self.without_common_terms(left, right) or self.integrands(left, right)

    def without_common_terms(self, left: Syntax, right: Syntax) -> _Inner | None:
        sides = [signed_terms(left), signed_terms(right)]
        count = len(sides[0])
        for term in list(sides[0]):
            if term in sides[1]:
                for terms in sides:
                    terms.remove(term)
        if len(sides[0]) == count or not any(sides):
            return None
        first, second = (" ".join(f"{sign} {self.text(term)}" for sign, term in terms) or "0" for terms in sides)
        return first.removeprefix("+ "), second.removeprefix("+ "), frozenset()

    def integrands(self, left: Syntax, right: Syntax) -> _Inner | None:
        """If each term is a multiple of an integral or sum over one range, it is enough to compare what is summed."""
        folds: list[Operator] = []
        for _, term in (*signed_terms(left), *signed_terms(right)):
            parts = _multiplied(term)
            found = [part for part in parts if isinstance(part, Operator) and part.name in ("int", "sum")]
            others = [part for part in parts if part not in found]
            if len(found) != 1:
                return None
            if any(bound_by(found[0]) & part.names for part in others):
                return None
            folds += found
        if len({(fold.name, fold.sub, fold.sup, fold.variables) for fold in folds}) > 1 or not bound_by(folds[0]):
            return None

        def opened(side: Syntax) -> str:
            edits = [(fold.span, rf" 1 \cdot \left({self.text(fold.body)}\right)") for fold in folds]
            own = [edit for edit in edits if side.span.start <= edit[0].start < side.span.end]
            return apply_edits(self.claim[: side.span.end], own)[side.span.start :]

        return opened(left), opened(right), bound_by(folds[0])


def _multiplied(term: Syntax) -> list[Syntax]:
    if isinstance(term, Infix) and {sign.text for sign in term.signs} <= _PRODUCTS:
        return [part for operand in term.operands for part in factors(operand)]
    return list(factors(term))


def _differing_parts(left: Syntax, right: Syntax) -> tuple[Syntax, Syntax] | None:
    """The one place where two applications of one operation differ."""
    match left, right:
        case Bracket(), Bracket() if left.opening == right.opening or {left.opening, right.opening} <= set("(["):
            return left.content, right.content
        case Operator(), Operator() if replace(left, body=right.body) == right:
            return left.body, right.body
        case Script(), Script() if replace(left, base=right.base) == right and not (head(left) or head(right)):
            return left.base, right.base
        case Command(), Command() if left.name == right.name and left.name in ("frac", "sqrt", "-"):
            return _one_difference(left.arguments, right.arguments)
        case Infix(), Infix() if left.signs == right.signs and not joined(left, "+", "-"):
            return _one_difference(left.operands, right.operands)
    return _differing_factors(factors(left), factors(right))


def _one_difference(left: tuple[Syntax, ...], right: tuple[Syntax, ...]) -> tuple[Syntax, Syntax] | None:
    pairs = [(a, b) for a, b in zip(left, right, strict=False) if a != b]
    return pairs[0] if len(pairs) == 1 and len(left) == len(right) else None


def _differing_factors(left: tuple[Syntax, ...], right: tuple[Syntax, ...]) -> tuple[Syntax, Syntax] | None:
    """A name is parted from the bracket after it only if just the bracket's content differs: it may be a function."""
    if len(left) > 1 and (pair := _one_difference(left, right)) and all(isinstance(part, Bracket) for part in pair):
        return pair
    count = len(left)
    while left[1:] and right[1:]:
        if left[0] == right[0] and not (_may_call(*left[:2]) or _may_call(*right[:2])):
            left, right = left[1:], right[1:]
        elif left[-1] == right[-1] and not (_may_call(*left[-2:]) or _may_call(*right[-2:])):
            left, right = left[:-1], right[:-1]
        else:
            break
    return (row(left), row(right)) if len(left) < count else None


def _may_call(first: Syntax, second: Syntax) -> bool:
    return isinstance(first, Operator) or (
        head(first) is not None and isinstance(second.base if isinstance(second, Script) else second, Bracket)
    )
