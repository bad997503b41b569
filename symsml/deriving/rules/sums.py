"""Rules for sums and products over an index."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from symsml.deriving.forms.arithmetic import (
    chain,
    factors_of,
    inner,
    links_of,
    minus,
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
from symsml.deriving.forms.parts import avoiding, is_defined, subterms, tidy, vectorised
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.forms.products import SQUARED_NORMS, apart, has_form, is_zero
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move
from symsml.deriving.rules.brackets import opened
from symsml.terms import (
    INFINITY,
    ONE,
    TRUE,
    Add,
    Apply,
    Cases,
    Compare,
    Entry,
    Fold,
    MatMul,
    Pow,
    Statement,
    Term,
    Trace,
    Transpose,
    substitute,
)
from symsml.terms.abbreviations import DELTA, ONES, ones, squared_norm, zeros

PULL_OUT, SPLIT_SUM, MERGE_SUMS = "take constant factors out of the sum", "split the sum", "combine the sums"
EQUAL_TERMS, SPLIT_PRODUCT = "a sum of equal terms", "split the product, and add the exponents"
_LONGEST_VANISHING = 25


def as_sum(term: Term) -> Fold | None:
    return term if isinstance(term, Fold) and term.operation == "sum" else None


def summand(fold: Fold) -> tuple[Statement | None, Term]:
    """The condition under the sign, such as j ≠ i, and what is summed."""
    match fold.body:
        case Cases(((test, value), (otherwise, rest))) if otherwise == TRUE and is_zero(rest):
            return test, value
    return None, fold.body


def where(test: Statement | None, value: Term) -> Term:
    return value if test is None or is_zero(value) else Cases(((test, value), (TRUE, zeros(value.shape))))


def count(fold: Fold) -> Term:
    return plus(minus(fold.upper, fold.lower), 1)


def constant_sum(term: Term, facts: Facts) -> Iterator[Move]:
    if not isinstance(term, Fold) or term.upper == INFINITY or term.lower.free:
        return
    test, body = summand(term)
    if term.index.name in body.free:
        return
    if term.operation == "product":
        yield Move(raised(body, count(term)), "a product of equal factors")
    elif term.operation == "sum" and test is None:
        yield Move(times(count(term), body), EQUAL_TERMS)
    elif term.operation == "sum" and isinstance(test, Compare) and test.relation == "≠":
        yield Move(times(minus(count(term), 1), body), EQUAL_TERMS)


def pulled_out(fold: Fold) -> Term:
    """With the scalars, and the matrices at either end, that do not depend on the index outside the sum."""
    name, (test, body) = fold.index.name, summand(fold)
    fixed = [factor for factor in factors_of(body) if name not in factor.free and factor.shape.is_scalar]
    outside = times(apart(body).number, *fixed)
    body = over(body, outside)
    scalar, array = scalar_and_array(body)
    if body.shape.is_scalar:
        products = [f for f in factors_of(body) if isinstance(f, MatMul | Trace)]
        array = next((f for f in products if any(name not in end.free for end in _ends(f))), ONE)
        scalar = over(body, array)
    links = links_of(array.matrix if isinstance(array, Trace) else array)
    varying = [place for place, link in enumerate(links) if name in link.free]
    if array == ONE or name not in body.free:
        return times(outside, under(fold, where(test, body)))
    if not varying:
        return times(outside, under(fold, where(test, scalar)), array)
    first, end = varying[0], varying[-1] + 1
    middle = chain(scalar, *links[first:end])
    is_row = middle.shape.rows == ONE and not middle.shape.is_scalar
    inside = transposed(under(fold, where(test, transposed(middle)))) if is_row else under(fold, where(test, middle))
    whole = chain(*links[:first], inside, *links[end:])
    return times(outside, trace(whole) if isinstance(array, Trace) else whole)


def _ends(product: Term) -> tuple[Term, Term]:
    links = links_of(product.matrix if isinstance(product, Trace) else product)
    return links[0], links[-1]


def pull_out(term: Term, facts: Facts) -> Iterator[Move]:
    if fold := as_sum(term):
        yield Move(pulled_out(fold), PULL_OUT)


def split(fold: Fold) -> Term:
    test, body = summand(fold)
    return plus(*[pulled_out(replace(fold, body=where(test, part))) for part in terms_of(body)])


def split_sum(term: Term, facts: Facts) -> Iterator[Move]:
    if (fold := as_sum(term)) and isinstance(summand(fold)[1], Add) and fold.upper != INFINITY:
        yield Move(split(fold), SPLIT_SUM)


def expand_sum(term: Term, facts: Facts) -> Iterator[Move]:
    if (fold := as_sum(term)) and fold.upper != INFINITY and (wider := opened(fold.body)) != fold.body:
        yield Move(split(replace(fold, body=wider)), "multiply out and split the sum")


def _one_sum(part: Term) -> Fold | None:
    """The term as a sum, with its other factors inside."""
    folds = [factor for factor in factors_of(part) if as_sum(factor)]
    if len(folds) != 1 or not isinstance(folds[0], Fold) or summand(folds[0])[0] is not None:
        return None
    rest = times(apart(part).number, *[factor for factor in factors_of(part) if factor is not folds[0]])
    fold = avoiding(folds[0], rest.free)
    return replace(fold, body=times(rest, fold.body))


def merge_sums(term: Term, facts: Facts) -> Iterator[Move]:
    for first, second in combinations(terms_of(term), 2):
        a, b = _one_sum(first), _one_sum(second)
        if a and b and (a.lower, a.upper) == (b.lower, b.upper) and a.index.name not in b.free:
            both = under(a, plus(a.body, tidy(substitute(b.body, {b.index: a.index}))))
            yield Move(plus(*[both if p is first else p for p in terms_of(term) if p is not second]), MERGE_SUMS)


def pick_term(term: Term, facts: Facts) -> Iterator[Move]:
    """Σ_j δ_jk f(j) = f(k)."""
    if not (fold := as_sum(term)):
        return
    for factor in factors_of(fold.body):
        if has_form(factor, DELTA) and fold.index in factor.arguments:
            (other, *_) = [index for index in factor.arguments if index != fold.index] or [fold.index]
            if fold.index.name not in other.free:
                picked = tidy(substitute(over(fold.body, factor), {fold.index: other}))
                yield Move(picked, f"only the term with ${printed(Compare('=', fold.index, other))}$ is left")
    if isinstance(fold.body, Add) and any(has_form(f, DELTA) for part in fold.body.terms for f in factors_of(part)):
        yield Move(split(fold), SPLIT_SUM)


def swap_sums(term: Term, facts: Facts) -> Iterator[Move]:
    outer = as_sum(term)
    second = outer and as_sum(outer.body)
    if outer and second and outer.index.name not in count(second).free and INFINITY not in (outer.upper, second.upper):
        yield Move(under(second, pulled_out(replace(outer, body=second.body))), "swap the sums")


def vanishing_sum(term: Term, facts: Facts) -> Iterator[Move]:
    """As the deviations from a mean do."""
    inside = list(subterms(term)) if as_sum(term) and length(term) < _LONGEST_VANISHING else []
    is_likely = any(map(is_defined, inside)) and any(isinstance(part, Add) for part in inside)
    if is_likely and facts.are_equal(term, zero := zeros(term.shape)):
        yield Move(zero, f"${printed(Compare('=', term, zero))}$")


def as_matrices(term: Term, facts: Facts) -> Iterator[Move]:
    """Σ_j a_j b_j is aᵀb, for vectors a and b."""
    if not (fold := as_sum(term)) or fold.lower != ONE or not fold.shape.is_scalar:
        return
    has_ones = any(has_form(node, ONES) for written in facts.written for node in written.walk())
    whole = vectorised(fold.body, fold.index, fold.upper) if isinstance(fold.body, Apply) and has_ones else None
    if whole is not None:
        yield Move(inner(ones(whole.shape), whole), "write the sum as a product of vectors")
    vectors = []
    for base, exponent in apart(fold.body).scalars:
        if not (isinstance(base, Entry) and base.row == fold.index and base.array.shape == (fold.upper, ONE)):
            return
        if exponent not in (1, 2) or fold.index.name in base.array.free:
            return
        vectors += [base.array] * int(exponent)
    if len(vectors) == 2:
        product = squared_norm(vectors[0]) if vectors[0] == vectors[1] else chain(Transpose(vectors[0]), vectors[1])
        yield Move(times(apart(fold.body).number, product), "write the sum as a product of vectors")


def as_double_sum(term: Term, facts: Facts) -> Iterator[Move]:
    """The square of a sum, or a product of two."""
    if has_form(term, SQUARED_NORMS[0]):
        links: tuple[Term, ...] = (Transpose(term.arguments[0]), term.arguments[0])
    elif term.shape.is_scalar and [exponent for _, exponent in apart(term).scalars] == [2]:
        links = (times(apart(term).number), *[apart(term).scalars[0][0]] * 2)
    else:
        links = links_of(term)
    folds = [as_sum(link.matrix if isinstance(link, Transpose) else link) for link in links]
    places = [place for place, fold in enumerate(folds) if fold and summand(fold)[0] is None]
    if len(places) == 2:
        first, second = (fold for fold in folds if fold)
        first = avoiding(first, term.free)
        second = avoiding(second, term.free | {first.index.name})
        inside = list(links)
        for place, fold in zip(places, (first, second), strict=True):
            inside[place] = transposed(fold.body) if isinstance(links[place], Transpose) else fold.body
        yield Move(under(first, under(second, chain(*inside))), "write the product of sums as a double sum")


def last_term(term: Term, facts: Facts) -> Iterator[Move]:
    """A sum up to n + 1 is the sum up to n and one more term."""
    if (
        (fold := as_sum(term))
        and summand(fold)[0] is None
        and ONE in terms_of(upper := tidy(fold.upper))
        and upper != ONE
    ):
        final = tidy(substitute(fold.body, {fold.index: fold.upper}))
        yield Move(plus(replace(fold, upper=minus(upper, 1)), final), "split off the last term")


def as_outer_products(term: Term, facts: Facts) -> Iterator[Move]:
    """A sum of quadratic forms, or of squares of linear ones, through the sum of the vectors' outer products."""
    if not (fold := as_sum(term)) or not fold.shape.is_scalar:
        return
    for base, exponent in apart(fold.body).scalars:
        links, weight = links_of(base), over(fold.body, raised(base, exponent))
        moving = [fold.index.name in link.free for link in links]
        if exponent == 1 and len(links) > 2 and moving == [True, *[False] * (len(links) - 2), True]:
            outer = under(fold, chain(weight, links[-1], links[0]))
            yield Move(
                trace(chain(*links[1:-1], outer)), "a scalar is its own trace, and the trace is cyclic and linear"
            )
        elif exponent == 2 and len(links) == 2 and moving[0] != moving[1]:
            fixed, vector = (links[0], links[1]) if moving[1] else (transposed(links[1]), transposed(links[0]))
            outer = under(fold, chain(weight, vector, transposed(vector)))
            yield Move(chain(fixed, outer, transposed(fixed)), "write the square as a quadratic form")


def geometric(term: Term, facts: Facts) -> Iterator[Move]:
    fold = as_sum(term)
    powers = factors_of(fold.body) if fold else []
    if fold and all(isinstance(f, Pow) and fold.index.name in f.exponent.free - f.base.free for f in powers):
        value = facts.closed(fold)
        if value is not None and value.kinds.isdisjoint((Fold, Cases)):
            yield Move(value, "a geometric sum")


def split_product(term: Term, facts: Facts) -> Iterator[Move]:
    """Each factor gets a product of its own, and a product of powers of one base is a power."""
    if not isinstance(term, Fold) or term.operation != "product" or term.upper == INFINITY or Cases in term.kinds:
        return
    pieces = []
    for factor in [times(apart(term.body).number), *factors_of(term.body)]:
        if term.index.name not in factor.free:
            pieces.append(raised(factor, count(term)))
        elif isinstance(factor, Pow) and term.index.name not in factor.base.free:
            pieces.append(raised(factor.base, under(term, factor.exponent)))
        elif isinstance(factor, Apply) and factor.function == "exp":
            pieces.append(Apply("exp", under(term, factor.argument)))
        else:
            pieces.append(replace(term, body=factor))
    yield Move(times(*pieces), SPLIT_PRODUCT)
