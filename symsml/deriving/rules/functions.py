"""Rules for logarithms, exponentials, roots and absolute values."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from symsml.deriving.forms.arithmetic import (
    applied,
    chain,
    factors_of,
    inverted,
    is_negative,
    minus,
    negative,
    over,
    plus,
    raised,
    scalar_and_array,
    terms_of,
    times,
    transposed,
    under,
)
from symsml.deriving.forms.likeness import are_alike
from symsml.deriving.forms.parts import DENSITY, is_defined, tidy
from symsml.deriving.forms.printing import printed
from symsml.deriving.forms.products import apart, has_form
from symsml.deriving.rewriting.facts import Facts, name_of
from symsml.deriving.rewriting.moves import Move
from symsml.deriving.rules.brackets import expanded
from symsml.terms import ONE, PI, Add, Apply, Compare, Det, Fold, Identity, Mul, Named, Number, Pow, Symbol, Term
from symsml.terms.abbreviations import squared_norm

HALF = Fraction(1, 2)
SPLIT_LOG, MERGE_LOGS = "the rules for logarithms", "combine the logarithms"
SPLIT_EXP, MERGE_EXP = "the exponential of a sum is a product", "combine the exponentials"


def argument_of(function: str, term: Term) -> Term | None:
    return term.argument if isinstance(term, Apply) and term.function == function else None


def log(value: Term) -> Term:
    return applied("log", value)


def exp(value: Term) -> Term:
    return applied("exp", value)


def undo(term: Term, facts: Facts) -> Iterator[Move]:
    """log and exp undo each other."""
    inside = argument_of("log", term)
    if inside is not None and (exponent := argument_of("exp", inside)) is not None:
        yield Move(exponent, "the logarithm undoes the exponential")
    if isinstance(inside, Named) and is_defined(inside) and (exponent := argument_of("exp", inside.meaning)):
        yield Move(tidy(exponent), f"the definition of ${name_of(inside)}$")
    if (exponent := argument_of("exp", term)) is not None and term.shape.is_scalar:
        powers, rest = [], []
        for part in terms_of(exponent):
            logs = [argument_of("log", factor) for factor in factors_of(part)]
            if len(logs) == 1 and logs[0] is not None:
                powers.append(raised(logs[0], apart(part).number))
            else:
                rest.append(part)
        if powers:
            yield Move(times(*powers, exp(plus(*rest))), "the exponential undoes the logarithm")


def log_density(term: Term, facts: Facts) -> Iterator[Move]:
    density = argument_of("log", term)
    if has_form(density, DENSITY):
        point, mean, spread = density.arguments
        offset = minus(point, mean)
        if point.shape.is_scalar:
            pieces = [log(times(2, PI, spread)), over(raised(offset, 2), spread)]
        elif isinstance(scalar_and_array(spread)[1], Identity):
            variance = scalar_and_array(spread)[0]
            pieces = [times(point.shape.rows, log(times(2, PI, variance))), over(squared_norm(offset), variance)]
        else:
            form = chain(transposed(offset), inverted(spread), offset)
            pieces = [times(point.shape.rows, log(times(2, PI))), log(Det(spread)), form]
        yield Move(plus(*[times(-HALF, piece) for piece in pieces]), "the logarithm of the normal density")


def logarithm_of(value: Term, facts: Facts) -> Term:
    """As a sum of the logarithms of its positive factors."""
    match value:
        case Apply("exp", exponent):
            return exponent
        case Fold("product", body=body) if facts.has_sign(body, ">"):
            return under(value, log(body))
        case Pow(base, exponent) if not isinstance(exponent, Number) and facts.has_sign(base, ">"):
            return times(exponent, logarithm_of(base, facts))
        case Mul() | Pow(exponent=Number()) if value.shape.is_scalar and not is_negative(value):
            product = apart(value)
            plain = [(b, e) for b, e in product.scalars if b == PI or not facts.has_sign(b, ">")]
            pieces = [times(e, logarithm_of(b, facts)) for b, e in product.scalars if (b, e) not in plain]
            rest = times(product.number, *[raised(b, e) for b, e in plain])
            return plus(log(rest), *pieces)
    return log(value)


def split_log(term: Term, facts: Facts) -> Iterator[Move]:
    if (inside := argument_of("log", term)) is not None:
        is_product = isinstance(inside, Fold)
        yield Move(logarithm_of(inside, facts), "the logarithm of a product is a sum" if is_product else SPLIT_LOG)


def split_likelihood(term: Term, facts: Facts) -> Iterator[Move]:
    """Only where that is simpler: for exponentials, powers, roots, densities and products over an index."""
    inside = argument_of("log", term)
    if inside is not None and any(is_exponential(base) or e.denominator > 1 for base, e in apart(inside).scalars):
        yield from split_log(term, facts)


def is_exponential(base: Term) -> bool:
    if isinstance(base, Fold):
        return base.operation == "product"
    return isinstance(base, Pow) or argument_of("exp", base) is not None or has_form(base, DENSITY)


def merge_logs(term: Term, facts: Facts) -> Iterator[Move]:
    found = [
        (part, f) for part in terms_of(term) for f in factors_of(part) if isinstance(f, Apply) and f.function == "log"
    ]
    for (first, u), (second, v) in combinations(found if term.shape.is_scalar else (), 2):
        if is_negative(first):
            (first, u), (second, v) = (second, v), (first, u)
        weight = over(first, u)
        ratio = over(over(second, v), weight)
        if first is not second and isinstance(ratio, Number) and abs(ratio.value) == 1:
            both = times(weight, log(times(u.argument, raised(v.argument, ratio))))
            yield Move(plus(*[both if p is first else p for p in terms_of(term) if p is not second]), MERGE_LOGS)
    if is_negative(term) and len(found) == 1 and not isinstance(term, Add):
        inside = found[0][1].argument
        if apart(inside).number.denominator > 1 or any(exponent < 0 for _, exponent in apart(inside).scalars):
            yield Move(times(-1, over(term, found[0][1]), log(over(1, inside))), SPLIT_LOG)


def log_of_power(term: Term, facts: Facts) -> Iterator[Move]:
    """log(a²/b²) is 2 log(a/b)."""
    if (inside := argument_of("log", term)) is not None and apart(inside).number == 1:
        exponents = {abs(exponent) for _, exponent in apart(inside).scalars}
        if len(exponents) == 1 and all(facts.has_sign(base, ">") for base, _ in apart(inside).scalars):
            (common,) = exponents
            root = times(*[raised(base, exponent / common) for base, exponent in apart(inside).scalars])
            yield Move(times(common, log(root)), SPLIT_LOG)


def split_exp(term: Term, facts: Facts) -> Iterator[Move]:
    if (exponent := argument_of("exp", term)) is not None and isinstance(exponent, Add):
        yield Move(times(*map(exp, exponent.terms)), SPLIT_EXP)


def merge_powers(term: Term, facts: Facts) -> Iterator[Move]:
    """Exponentials, and powers of one base."""
    product = apart(term)
    exponents = [times(e, x) for base, e in product.scalars if (x := argument_of("exp", base)) is not None]
    if exponents[1:] or any(e != 1 for base, e in product.scalars if argument_of("exp", base) is not None):
        rest = [
            raised(base, e)
            for base, e in product.factors
            if argument_of("exp", base) is None or not base.shape.is_scalar
        ]
        yield Move(times(product.number, *rest, exp(plus(*map(expanded, exponents)))), MERGE_EXP)
    for power, _ in product.scalars:
        if isinstance(power, Pow):
            same = [(b, e) for b, e in product.scalars if are_alike(b.base if isinstance(b, Pow) else b, power.base)]
            if same[1:]:
                total = plus(*[expanded(times(e, b.exponent if isinstance(b, Pow) else ONE)) for b, e in same])
                rest = [raised(*factor) for factor in product.factors if factor not in same]
                yield Move(times(product.number, *rest, raised(power.base, total)), "add the exponents")


def roots(term: Term, facts: Facts) -> Iterator[Move]:
    """A root of a product of positive factors is the product of their roots."""
    if isinstance(term, Pow) and isinstance(term.exponent, Number) and term.exponent.value.denominator > 1:
        product = apart(term.base)
        if term.shape.is_scalar and product.number > 0 and all(facts.has_sign(b, "≥") for b, _ in product.scalars):
            pieces = [raised(base, exponent * term.exponent.value) for base, exponent in product.scalars]
            yield Move(times(raised(times(product.number), term.exponent), *pieces), "the root of a product")


def merge_roots(term: Term, facts: Facts) -> Iterator[Move]:
    product = apart(term)
    halves = [(base, exponent) for base, exponent in product.scalars if exponent.denominator == 2]
    if halves and (halves[1:] or halves[0][1] < 0) and all(facts.has_sign(base, "≥") for base, _ in halves):
        rest = [raised(*factor) for factor in product.factors if factor not in halves]
        inside = times(*[raised(base, 2 * exponent) for base, exponent in halves])
        yield Move(times(product.number, *rest, Pow(inside, times(HALF))), "combine the roots")


def known_sign(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(term, Apply) and term.function in ("abs", "sign") and term.shape.is_scalar:
        for sign, relation in ((1, ">"), (-1, "<")):
            if facts.has_sign(term.argument, relation):  # type: ignore[arg-type]
                value = (
                    times(sign) if term.function == "sign" else negative(term.argument) if sign < 0 else term.argument
                )
                yield Move(value, f"${printed(Compare(relation, term.argument, times(0)))}$")  # type: ignore[arg-type]


def finite_values(term: Term, facts: Facts) -> Iterator[Move]:
    """The square of a label that is ±1, or 0 or 1."""
    if isinstance(term, Pow) and term.exponent == times(2) and isinstance(term.base, Symbol):
        for value in (ONE, term.base):
            if facts.are_equal(term, value):
                yield Move(value, f"${printed(Compare('=', term, value))}$")


def power_as_exponential(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(term, Pow) and not isinstance(term.exponent, Number) and facts.has_sign(term.base, ">"):
        yield Move(exp(times(term.exponent, log(term.base))), "write the power as an exponential")
