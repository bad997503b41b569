"""The parts of a term that a reader sees, and the term with other parts in their place."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from symsml.deriving.forms.arithmetic import (
    applied,
    chain,
    inner,
    inverted,
    is_negative,
    negative,
    opened_minus,
    plus,
    raised,
    scalar_and_array,
    times,
    trace,
    transposed,
    under,
)
from symsml.deriving.forms.products import NORMS, SQUARED_NORMS, apart, factor_term, is_zero
from symsml.terms import (
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    Add,
    Apply,
    Call,
    Cases,
    Derivative,
    Det,
    Entry,
    Expectation,
    Fold,
    Integral,
    MatMul,
    MatPow,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Shape,
    Symbol,
    Term,
    Trace,
    Transpose,
    abbreviations,
    substitute,
)
from symsml.terms.build import fresh_name, number

# Brackets that stay closed while those around them are opened.
GROUP = "(#)"
DENSITY = r"\mathcal{N}(#; #, #)"


def grouped(value: Term) -> Term:
    return Named(GROUP, (value,), value) if isinstance(value, Add) else value


def _measured(measure: Callable[[Term], Term]) -> Callable[[Term], Term]:
    def build(value: Term) -> Term:
        return ZERO if is_zero(value) else measure(negative(value) if is_negative(value) else value)

    return build


_BUILDERS: dict[str, Callable[..., Term]] = {
    **dict.fromkeys(NORMS, _measured(abbreviations.norm)),
    **dict.fromkeys(SQUARED_NORMS, _measured(abbreviations.squared_norm)),
    abbreviations.VARIANCE: abbreviations.variance,
    abbreviations.COVARIANCE: abbreviations.covariance,
    abbreviations.DIAG: abbreviations.diag,
    abbreviations.INNER: inner,
    GROUP: grouped,
}
_STANDARD = {form for form in vars(abbreviations).values() if isinstance(form, str)} | {*_BUILDERS, DENSITY}


def is_defined(value: Node) -> bool:
    """Whether it is a use of one of the author's definitions."""
    if not isinstance(value, Named) or value.form in _STANDARD:
        return False
    return not value.form.startswith(("#", r"\frac", r"\operatorname{Var}", r"\operatorname{Cov}", r"\Pr"))


def places_of(node: Node) -> tuple[Term, ...]:
    """The indices that pick an entry of an array, or a member of a family of symbols or of definitions."""
    match node:
        case Entry(_, row, column):
            return row, column
        case Symbol(indices=indices):
            return indices
        case Named(form, arguments) if is_defined(node) and "(#" not in form:
            return arguments
    return ()


def parts(value: Term) -> tuple[Term, ...]:
    """What rules may rewrite: not indices, limits or meanings."""
    match value:
        case Add(inside) | MatMul(inside):
            return inside
        case Mul():
            product = apart(value)
            return (number(product.number), *[factor_term(*factor) for factor in product.factors])
        case Pow(first, second) | MatPow(first, second):
            return first, second
        case Apply(_, part) | Transpose(part) | Trace(part) | Det(part) | Entry(part):
            return (part,)
        case Fold(body=part) | Derivative(part) | Expectation(part) | Integral(body=part):
            return (part,)
        case Named(form, arguments) if form in _BUILDERS or form == DENSITY or (is_defined(value) and "(#" in form):
            return arguments
        case Call(_, arguments):
            return arguments
        case Cases(branches):
            return tuple(part for _, part in branches)
    return ()


def with_parts(value: Term, new: Sequence[Term]) -> Term:
    """Each new part must equal the old one, or else `value` must be no use of a definition."""
    match value:
        case Add():
            return plus(*new)
        case Mul():
            return opened_minus(times(*new))
        case MatMul():
            return chain(*new)
        case Pow():
            return raised(*new)
        case MatPow():
            return inverted(new[0]) if new[1] == MINUS_ONE else MatPow(*new)
        case Apply(function):
            return applied(function, new[0])
        case Transpose():
            return transposed(new[0])
        case Trace():
            return trace(new[0])
        case Det():
            return Det(new[0])
        case Entry():
            scalar, array = scalar_and_array(new[0])
            return ZERO if is_zero(array) else times(scalar, replace(value, array=array))
        case Fold("sum"):
            return under(value, new[0])
        case Fold() | Derivative() | Expectation() | Integral():
            return replace(value, body=new[0])
        case Cases(branches):
            tests = [test for test, _ in branches]
            is_void = tests[-1] == TRUE and all(map(is_zero, new))
            return new[0] if is_void else Cases(tuple(zip(tests, new, strict=True)))
        case Named(form) if form in _BUILDERS:
            return _BUILDERS[form](*new)
        case Named() | Call() if new:
            return replace(value, arguments=tuple(new))
    return value


def mapped(value: Term, change: Callable[[Term], Term]) -> Term:
    old = parts(value)
    new = tuple(map(change, old))
    return value if new == old else with_parts(value, new)


@lru_cache(maxsize=8192)
def tidy(value: Term) -> Term:
    """The same term, as the functions of `arithmetic` would have built it."""
    if isinstance(value, Number):
        return number(value.value)
    return with_parts(value, [tidy(part) for part in parts(value)])


def subterms(value: Term) -> Iterator[Term]:
    """The term and all its parts, outermost first."""
    yield value
    for part in parts(value):
        yield from subterms(part)


def shows(value: Term, *kinds: type[Node]) -> bool:
    """Whether a node of these kinds is in sight, and not only in the meaning of a name."""
    return not value.kinds.isdisjoint(kinds) and any(isinstance(part, kinds) for part in subterms(value))


def swapped(value: Term, old: Term, new: Term) -> Term:
    """With `new` wherever `old` stands, also in the meanings of names. Unlike `substitute`, it may capture."""
    done: dict[Node, Node] = {}

    def visit(node: Any) -> Any:
        if node not in done:
            done[node] = new if node == old else node.map(visit) if old.kinds <= node.kinds else node
        return done[node]

    return visit(value)  # type: ignore[no-any-return]


def ungrouped(value: Term) -> Term:
    if isinstance(value, Named) and value.form == GROUP:
        return ungrouped(value.arguments[0])
    return mapped(value, ungrouped)


def fresh_index(taken: frozenset[str] | set[str], preferred: str = "j") -> Symbol:
    name = next((name for name in (preferred, *"jklim") if name not in taken), None)
    return Symbol(name or fresh_name("i", taken), integer=True)


def avoiding(fold: Fold, taken: frozenset[str]) -> Fold:
    """The same sum, over an index that is none of these names."""
    if fold.index.name not in taken:
        return fold
    inside = {part.index.name for part in subterms(fold) if isinstance(part, Fold)}
    index = fresh_index(taken | fold.body.free | inside)
    return replace(fold, index=index, body=substitute(fold.body, {fold.index: index}))


def vectorised(cell: Term, index: Symbol, size: Term) -> Term | None:
    """The vector whose entry at `index` is the cell, if that is made of entries by entrywise operations."""
    if index.name not in cell.free:
        return times(cell, abbreviations.ones(Shape(size, ONE)))
    if isinstance(cell, Entry) and cell.row == index and cell.array.shape == (size, ONE):
        return cell.array if index.name not in cell.array.free else None
    if not isinstance(cell, Add | Mul | Apply) and not (isinstance(cell, Pow) and isinstance(cell.exponent, Number)):
        return None
    keeps = not isinstance(cell, Add)
    inside = [p if keeps and index.name not in p.free else vectorised(p, index, size) for p in parts(cell)]
    found = [part for part in inside if part is not None]
    return with_parts(cell, found) if len(found) == len(inside) else None
