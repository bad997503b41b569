"""Opening brackets, collecting terms and taking out common factors."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from itertools import product as tuples
from math import gcd, lcm, prod

from symsml.deriving.forms.arithmetic import (
    chain,
    factors_of,
    identity,
    inner,
    is_negative,
    links_of,
    negative,
    number_and_rest,
    over,
    plus,
    raised,
    scalar_and_array,
    terms_of,
    times,
    trace,
    transposed,
    under,
)
from symsml.deriving.forms.likeness import are_alike, key
from symsml.deriving.forms.parts import mapped, subterms
from symsml.deriving.forms.products import NORMS, SQUARED_NORMS, apart, has_form
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import FACTOR, Move
from symsml.terms import ONE, Add, Entry, Fold, MatMul, Mul, Named, Number, Pow, Symbol, Term, Trace, Transpose
from symsml.terms.abbreviations import DIAG, diag, squared_norm

EXPAND, COLLECT = "multiply out", "collect like terms"
EXPAND_SQUARE, FACTOR_SOME = "expand the square", "take out a factor that some terms share"
_MOST_TERMS, _HIGHEST_POWER, _MOST_SUBSETS = 40, 4, 6


def opened(term: Term) -> Term:
    """With its outermost brackets opened."""
    match term:
        case Transpose(Add(parts)):
            return plus(*map(transposed, parts))
        case Trace(Add(parts)):
            return plus(*map(trace, parts))
        case Entry(Add(parts), row, column):
            return plus(*[times(s, Entry(a, row, column)) for s, a in map(scalar_and_array, parts)])
        case MatMul(links):
            choices = [terms_of(opened(link) if isinstance(link, Transpose) else link) for link in links]
            return _all_products(term, choices, chain)
        case Mul() | Pow(exponent=Number()):
            product = apart(term)
            choices = [(times(product.number),)]
            for base, exponent in product.factors:
                is_polynomial = isinstance(base, Add) and exponent.denominator == 1 and 0 < exponent <= _HIGHEST_POWER
                choices += [terms_of(base)] * int(exponent) if is_polynomial else [(raised(base, exponent),)]
            return _all_products(term, choices, times)
    if has_form(term, *SQUARED_NORMS) and isinstance(total := term.arguments[0], Add):
        crossed = [times(2, inner(a, b)) for a, b in combinations(total.terms, 2)]
        first, *rest = map(_square, total.terms)
        return plus(first, *crossed, *rest)
    if has_form(term, DIAG) and isinstance(total := term.arguments[0], Add):
        return plus(*[times(s, diag(a)) for s, a in map(scalar_and_array, total.terms)])
    return term


def _square(value: Term) -> Term:
    scalar, array = scalar_and_array(value)
    return times(raised(scalar, 2), squared_norm(array))


def _all_products(term: Term, choices: Sequence[Sequence[Term]], multiply: Callable[..., Term]) -> Term:
    """The sum of the products of one term from each of the choices, or the term itself if that would be too long."""
    size = prod(map(len, choices))
    return plus(*[multiply(*chosen) for chosen in tuples(*choices)]) if 1 < size <= _MOST_TERMS else term


def expanded(term: Term) -> Term:
    """With all brackets opened, but for those in a divisor or a function's argument."""
    if isinstance(term, Add | Mul | MatMul | Transpose | Trace):
        term = mapped(term, expanded)
    wider = opened(term)
    return term if wider == term else expanded(wider)


def _expansion_reason(term: Term) -> str:
    squares = [e == 2 for base, e in apart(term).factors if isinstance(base, Add) or has_form(base, *NORMS)]
    return "linearity of the trace" if isinstance(term, Trace) else EXPAND_SQUARE if squares == [True] else EXPAND


def expand(term: Term, facts: Facts) -> Iterator[Move]:
    yield Move(opened(term), _expansion_reason(term))


def expand_fully(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(term, Add):
        yield Move(expanded(term), "multiply out and collect")


def collect(term: Term, facts: Facts) -> Iterator[Move]:
    """Terms that are equal for a reason that their form does not show, as xᵀSy and yᵀSx for a symmetric S."""
    for first, second in combinations(terms_of(term), 2):
        (a, u), (b, v) = number_and_rest(first), number_and_rest(second)
        is_close = u.free == v.free and u.kinds | {Transpose} == v.kinds | {Transpose} and MatMul in u.kinds
        if is_close and facts.are_equal(u, v):
            yield Move(_replacing(term, (first, second), times(a + b, u)), COLLECT)


def absorb_sign(term: Term, facts: Facts) -> Iterator[Move]:
    """−(a − b) is b − a."""
    for turned in with_sign_absorbed(term) if is_negative(term) else ():
        if _deviations(term, facts) <= _deviations(turned, facts):
            yield Move(turned, "")


def _deviations(term: Term, facts: Facts) -> set[str]:
    """Its differences of two symbols that the author wrote, such as x − μ, which are not turned round."""
    written = {key(node) for whole in facts.written for node in whole.walk() if isinstance(node, Add)}
    pairs = [part for part in subterms(term) if isinstance(part, Add) and len(part.terms) == 2]
    return {key(pair) for pair in pairs if all(isinstance(number_and_rest(p)[1], Symbol) for p in pair.terms)} & written


def with_sign_absorbed(term: Term) -> Iterator[Term]:
    product = apart(term)
    for base, exponent in product.factors:
        if isinstance(base, Fold) and base.operation == "sum" and exponent == 1:
            inside = [negative(base.body)] if isinstance(base.body, Add) else with_sign_absorbed(times(-1, base.body))
            yield from (times(-1, over(term, base), under(base, body)) for body in inside)
        links = links_of(base)
        for place, link in enumerate(links):
            total = link.matrix if isinstance(link, Transpose) else link
            if isinstance(total, Add) and exponent in (1, -1) and any(map(is_negative, total.terms)):
                turned = negative(total) if total is link else transposed(negative(total))
                new = chain(*links[:place], turned, *links[place + 1 :]) if links[1:] else turned
                rest = [raised(b, e) for b, e in product.factors if b is not base]
                yield times(-product.number, *rest, raised(new, exponent))


def factor(term: Term, facts: Facts) -> Iterator[Move]:
    if not isinstance(term, Add):
        return
    groups: list[tuple[Term, ...]] = [term.terms]
    if len(term.terms) > 2:
        marks = dict.fromkeys(mark for part in term.terms for mark in _marks(part))
        shared = [tuple(part for part in term.terms if mark in _marks(part)) for mark in marks]
        groups += list(dict.fromkeys(group for group in shared if 1 < len(group) < len(term.terms)))[:_MOST_SUBSETS]
    for group in groups:
        for form in dict.fromkeys(factored_forms(group)):
            yield Move(_replacing(term, group, form), FACTOR if group is term.terms else FACTOR_SOME)


def _replacing(total: Term, old: Sequence[Term], new: Term) -> Term:
    return plus(*[new if part is old[0] else part for part in terms_of(total) if part is old[0] or part not in old])


def _marks(term: Term) -> list[str]:
    """What it may have in common with another term."""
    marks = []
    for base, exponent in apart(term).factors:
        links = links_of(base)
        marks += [f"{key(base)}{exponent > 0}"] if base.shape.is_scalar else []
        marks += [f"<{key(links[0])}", f">{key(links[-1])}"] if links[1:] or not base.shape.is_scalar else []
    return marks


def common_scalar(parts: Sequence[Term], with_divisors: bool = False) -> Term:
    """The scalar factor that all the parts have. `with_divisors`, also the divisors that only some of them have."""
    products = [apart(part) for part in parts]
    numbers = [product.number for product in products]
    bottom = (lcm if with_divisors else gcd)(*[value.denominator for value in numbers])
    common = [times(Fraction(gcd(*[value.numerator for value in numbers]), bottom))]
    tables = [{key(base): exponent for base, exponent in product.scalars} for product in products]
    for name, base in {key(base): base for product in products for base, _ in product.scalars}.items():
        exponents = [table.get(name, Fraction(0)) for table in tables]
        if min(exponents) > 0 or with_divisors:
            common.append(raised(base, min(exponents)))
        elif max(exponents) < 0:
            common.append(raised(base, max(exponents)))
    return times(-1 if all(value < 0 for value in numbers) else 1, *common)


def factored_forms(parts: Sequence[Term]) -> Iterator[Term]:
    for with_divisors in (False, True):
        scalar = common_scalar(parts, with_divisors)
        rest = [over(part, scalar) for part in parts]
        for inside in (
            *_with_common_arrays(rest),
            *([plus(*rest)] if scalar.free or (scalar != ONE and parts[2:]) else []),
        ):
            yield times(scalar, inside)


def _with_common_arrays(parts: Sequence[Term]) -> Iterator[Term]:
    if parts[0].shape.is_scalar:
        yield from _with_common_ends(parts)
        return
    arrays = [[f for f in factors_of(part) if not f.shape.is_scalar] for part in parts]
    shared = [f for f in arrays[0] if all(any(are_alike(f, other) for other in own) for own in arrays)]
    if shared and any(own[1:] for own in arrays):
        yield times(*shared, plus(*[over(part, times(*shared)) for part in parts]))
    yield from _between([(scalar, links_of(array)) for scalar, array in map(scalar_and_array, parts)])


def _with_common_ends(parts: Sequence[Term]) -> Iterator[Term]:
    """Of scalars such as aᵀx + xᵀb, each of which may be turned round."""
    found = []
    for part in parts:
        products = [f for f in factors_of(part) if isinstance(f, MatMul) or has_form(f, SQUARED_NORMS[0])]
        if len(products) != 1:
            return
        whole = inner(*products[0].arguments * 2) if isinstance(products[0], Named) else products[0]
        if not isinstance(whole, MatMul):
            return
        found.append((over(part, products[0]), whole.factors, tuple(map(transposed, reversed(whole.factors)))))
    for end in (found[0][1][-1], found[0][2][-1]):
        yield from _between([(s, links if are_alike(links[-1], end) else turned) for s, links, turned in found])


def _between(parts: Sequence[tuple[Term, tuple[Term, ...]]]) -> Iterator[Term]:
    """With the matrices that all the products start or end with outside the bracket."""
    chains = [links for _, links in parts]
    shortest = min(map(len, chains))
    front = next((k for k in range(shortest) if len({key(links[k]) for links in chains}) > 1), shortest)
    back = next((k for k in range(shortest) if len({key(links[-1 - k]) for links in chains}) > 1), shortest)
    for left, right in dict.fromkeys([(front, min(back, shortest - front)), (min(front, shortest - back), back)]):
        if left or right:
            size = chains[0][left - 1].shape.columns if left else chains[0][-right].shape.rows
            middles = [links[left : len(links) - right] for links in chains]
            if not any(middles):
                yield times(plus(*[scalar for scalar, _ in parts]), chain(*chains[0]))
                continue
            middle = plus(*[chain(s, *(m or [identity(size)])) for (s, _), m in zip(parts, middles, strict=True)])
            yield chain(*chains[0][:left], middle, *chains[0][len(chains[0]) - right :])
