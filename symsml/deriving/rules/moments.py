"""Rules for means, variances and covariances."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from symsml.deriving.forms.arithmetic import (
    chain,
    factors_of,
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
from symsml.deriving.forms.likeness import are_alike
from symsml.deriving.forms.parts import GROUP, avoiding, grouped, parts, shows, subterms
from symsml.deriving.forms.printing import printed
from symsml.deriving.forms.products import SQUARED_NORMS, apart, has_form
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import FACTOR, Move, Rule, everywhere
from symsml.deriving.rules.brackets import expand, factored_forms
from symsml.deriving.rules.functions import log_density, split_likelihood
from symsml.deriving.rules.names import unfold, unfolded, use_givens
from symsml.deriving.rules.polynomials import factorised
from symsml.deriving.rules.sums import as_double_sum, as_sum, summand, where
from symsml.terms import (
    INFINITY,
    ONE,
    Add,
    Apply,
    Compare,
    Derivative,
    Entry,
    Expectation,
    Fold,
    MatMul,
    Mul,
    Named,
    Pow,
    Shape,
    Symbol,
    Term,
    Trace,
    Transpose,
)
from symsml.terms.abbreviations import (
    CONDITIONAL_VARIANCE,
    COVARIANCE,
    MAX,
    MIN,
    VARIANCE,
    covariance,
    squared_norm,
    variance,
    zeros,
)

LINEARITY, INDEPENDENCE = "linearity of expectation", "independence"
VARIANCE_DEFINITION, COVARIANCE_DEFINITION = "the definition of variance", "the definition of covariance"
NO_SPREAD = "a constant adds no {}"
FROM_MOMENTS = r"$\operatorname{Var}[Z] = \mathbb{E}[Z^2] - \mathbb{E}[Z]^2$"
# Of a scalar, of a norm and of an outer product.
SECOND_MOMENTS = (
    r"$\mathbb{E}[Z^2] = \operatorname{Var}[Z] + \mathbb{E}[Z]^2$",
    r"$\mathbb{E}\|z\|^2 = \operatorname{tr}(\operatorname{Cov}[z]) + \|\mathbb{E}[z]\|^2$",
    r"$\mathbb{E}[z z^\top] = \operatorname{Cov}[z] + \mathbb{E}[z] \mathbb{E}[z]^\top$",
)


def averaged(term: Term) -> Term | None:
    """The body of a mean without a condition."""
    return term.body if isinstance(term, Expectation) and not term.given else None


def is_moment(term: Term) -> bool:
    return isinstance(term, Expectation) or has_form(term, VARIANCE, COVARIANCE)


def has_moments(term: Term) -> bool:
    return any(map(is_moment, subterms(term)))


def _fixed_and_random(term: Term) -> tuple[Term, Term, Term]:
    """A, Z and B such that the term is A Z B, where A and B are constant. A scalar A or B scales."""
    fixed = times(apart(term).number, *[f for f in factors_of(term) if not f.random and f.shape.is_scalar])
    rest = times(*[f for f in factors_of(term) if f.random or not f.shape.is_scalar])
    scalar, array = scalar_and_array(rest)
    if array != ONE and not array.random:
        return times(fixed, array), scalar, ONE
    if isinstance(rest, MatMul):
        links = rest.factors
        if rest.shape.is_scalar and not links[-1].random and not any(link.random for link in links[1:]):
            links = tuple(map(transposed, reversed(links)))
        random = [place for place, link in enumerate(links) if link.random]
        return (
            chain(fixed, *links[: random[0]]),
            chain(*links[random[0] : random[-1] + 1]),
            chain(ONE, *links[random[-1] + 1 :]),
        )
    return fixed, rest, ONE


def _linear_forms(body: Term) -> tuple[Term, Term, Term] | None:
    """y (aᵀx) is aᵀ (y x), and (aᵀx)² is aᵀ (x xᵀ) a, for a constant a."""
    for base, exponent in apart(body).scalars:
        row, vector, _ = _fixed_and_random(base) if isinstance(base, MatMul) else (ONE, base, ONE)
        if (
            not row.shape.is_scalar
            and vector.shape.is_column
            and row.shape.columns == vector.shape.rows
            and exponent in (1, 2)
        ):
            rest = over(body, raised(base, exponent))
            return (
                (row, times(rest, vector), ONE)
                if exponent == 1
                else (row, chain(rest, vector, transposed(vector)), transposed(row))
            )
    return None


def mean(body: Term, given: tuple[Term, ...] = ()) -> Term:
    """The mean, taken inside sums and past constants."""
    if not body.random:
        return body
    match body:
        case Add(terms):
            return plus(*[mean(part, given) for part in terms])
        case Fold("sum") if body.upper != INFINITY and not body.upper.random:
            test, inside = summand(body)
            return under(body, where(test, mean(inside, given)))
        case Transpose(matrix):
            return transposed(mean(matrix, given))
        case Trace(matrix):
            return trace(mean(matrix, given))
        case Named(form, (inside,)) if form == GROUP:
            return grouped(mean(inside, given))
        case Mul() | MatMul():
            left, middle, right = _fixed_and_random(body)
            if (left, right) != (ONE, ONE):
                return chain(left, mean(middle, given), right)
    if body.shape.is_scalar and (ends := _linear_forms(body)):
        return chain(ends[0], Expectation(ends[1], given), ends[2])
    return Expectation(body, given)


def linearity(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(term, Expectation):
        yield Move(mean(term.body, term.given), LINEARITY if term.body.random else "the mean of a constant")


def inside_moments(rule: Rule) -> Rule:
    """The rule, wherever it applies to something random under a mean or a variance."""

    def on_random(term: Term, facts: Facts) -> Iterator[Move]:
        yield from rule(term, facts) if term.random else ()

    def applied(term: Term, facts: Facts) -> Iterator[Move]:
        if is_moment(term) and (move := everywhere(on_random, term, facts)):
            yield move

    return applied


def _gather(term: Term, facts: Facts) -> Iterator[Move]:
    """Terms with the same random part, as in y − Hy."""
    random = [part for part in terms_of(term) if part.random]
    if len(random) < 2 or len({_fixed_and_random(part)[1] for part in random}) > 1:
        return
    for form in factored_forms(random):
        if _fixed_and_random(form)[1] == _fixed_and_random(random[0])[1]:
            yield Move(plus(form, *[part for part in terms_of(term) if not part.random]), FACTOR)


def _unfold_directly(term: Term, facts: Facts) -> Iterator[Move]:
    """A name for an affine function of something random."""
    move = unfolded(term)
    if move and all(
        isinstance(_fixed_and_random(part)[1], Symbol | Named | Add) or not part.random for part in terms_of(move.term)
    ):
        yield move


def _given_compound(term: Term, facts: Facts) -> Iterator[Move]:
    """A moment that a given states, and that the other rules would take apart."""
    if is_moment(term) and not all(isinstance(part, Symbol | Entry) for part in parts(term)):
        yield from use_givens(term, facts)


def _given_or_known(term: Term, facts: Facts) -> Iterator[Move]:
    if is_moment(term):
        yield from use_givens(term, facts)
        yield from known_moment(term, facts)


def second_moment(term: Term, facts: Facts) -> Iterator[Move]:
    """A mean square is a variance plus a squared mean."""
    body = averaged(term)
    if body is None:
        return
    links = links_of(body)
    if has_form(body, SQUARED_NORMS[0]):
        vector = body.arguments[0]
        result = plus(trace(variance(vector)), squared_norm(Expectation(vector)))
        reason = SECOND_MOMENTS[1]
    elif body.shape.is_scalar and [exponent for _, exponent in apart(body).scalars] == [2]:
        vector = apart(body).scalars[0][0]
        result, reason = plus(variance(vector), raised(Expectation(vector), 2)), SECOND_MOMENTS[0]
    elif len(links) == 2 and not body.shape.is_scalar and links[0].shape.is_column and links[0] == transposed(links[1]):
        vector = links[0]
        result = plus(variance(vector), chain(Expectation(vector), transposed(Expectation(vector))))
        reason = SECOND_MOMENTS[2]
    else:
        return
    is_raw = any(isinstance(given.pattern, Expectation) and parts(given.pattern.body) for given in facts.equations)
    if isinstance(vector, Apply) or has_form(vector, MAX, MIN):
        return
    if not (is_raw or isinstance(vector, Symbol | Entry)) or _is_known(variance(vector), facts):
        yield Move(result, reason)


def _is_known(moment: Term, facts: Facts) -> bool:
    value = None if shows(moment, Derivative) else facts.normal(moment)
    return value is not None and not has_moments(value)


def trace_trick(term: Term, facts: Facts) -> Iterator[Move]:
    body = averaged(term)
    if isinstance(body, MatMul) and body.shape.is_scalar:
        first, *middle, final = body.factors
        if first.random and final.random and not any(link.random for link in middle):
            turned = chain(*middle, final, first)
            yield Move(Expectation(trace(turned)), "a scalar is its own trace, and the trace is cyclic")


def squared_product(term: Term, facts: Facts) -> Iterator[Move]:
    """E[(aᵀb)²] for independent vectors."""
    body = averaged(term)
    links = links_of(body.base) if isinstance(body, Pow) and body.exponent == times(2) else ()
    if len(links) == 2 and all(link.random for link in links):
        value = trace(chain(*[Expectation(chain(v, transposed(v))) for v in (transposed(links[0]), links[1])]))
        if facts.are_equal(term, value):
            yield Move(value, "a scalar is its own trace; independence")


def variance_of_product(term: Term, facts: Facts) -> Iterator[Move]:
    body = term.arguments[0] if has_form(term, VARIANCE) else ONE
    factors = links_of(body) if isinstance(body, MatMul) else factors_of(body)
    if sum(factor.random for factor in factors) > 1 and _is_known(term, facts):
        yield from variance_from_moments(term, facts)


def tower(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(body := averaged(term), Expectation):
        yield Move(Expectation(body.body), "the tower rule")


def conditional_variance(term: Term, facts: Facts) -> Iterator[Move]:
    if has_form(term, CONDITIONAL_VARIANCE) and term.shape.is_scalar:
        body, *given = term.arguments
        square, mean = (Expectation(part, tuple(given)) for part in (raised(body, 2), body))
        yield Move(minus(square, raised(mean, 2)), FROM_MOMENTS)


def independence(term: Term, facts: Facts) -> Iterator[Move]:
    if (body := averaged(term)) is not None and isinstance(body, Mul | MatMul):
        factors = factors_of(body) if isinstance(body, Mul) else list(body.factors)
        multiply = times if isinstance(body, Mul) else chain
        for cut in range(1, len(factors)):
            left, right = multiply(*factors[:cut]), multiply(*factors[cut:])
            product = multiply(times(apart(body).number), Expectation(left), Expectation(right))
            if left.random and right.random and facts.holds(Compare("=", term, product)):
                yield Move(product, INDEPENDENCE if facts.are_equal(term, product) else "they are uncorrelated")


def _are_uncorrelated(left: Term, right: Term, facts: Facts) -> bool:
    both = covariance(left, right)
    return facts.holds(Compare("=", both, zeros(both.shape)))


def _variance_word(term: Term) -> str:
    return "variance" if term.shape.is_scalar else "covariance"


def variance_rules(term: Term, facts: Facts) -> Iterator[Move]:
    """Constants, constant factors and sums."""
    if not has_form(term, VARIANCE):
        return
    (body,), word = term.arguments, _variance_word(term)
    random = [part for part in terms_of(body) if part.random]
    if len(random) < len(terms_of(body)):
        rest = variance(plus(*random)) if random else zeros(term.shape)
        scaling = next(variance_rules(rest, facts), None) if len(random) == 1 and not as_sum(random[0]) else None
        yield scaling or Move(rest, NO_SPREAD.format(word))
    elif random[1:]:
        yield from _variance_of_terms(random, facts)
    elif (fold := as_sum(body)) and fold.upper != INFINITY and summand(fold)[0] is None:
        yield _variance_of_sum(fold, facts)
    else:
        left, middle, right = _fixed_and_random(body)
        if left != ONE and right == ONE and middle.shape.is_column:
            reason = r"$\operatorname{Var}[a Z + b] = a^2 \operatorname{Var}[Z]$"
            if not (left.shape.is_scalar and middle.shape.is_scalar):
                reason = r"$\operatorname{Cov}[A z + b] = A \operatorname{Cov}[z] A^\top$"
            middle = plus(*[part for part in terms_of(middle) if part.random])
            yield Move(chain(left, variance(middle), transposed(left)), reason)


def _variance_of_terms(random: list[Term], facts: Facts) -> Iterator[Move]:
    pairs = [(a, b) for a, b in combinations(random, 2) if not _are_uncorrelated(a, b, facts)]
    signs = {part: -1 if apart(part).number == -1 else 1 for part in random}
    crossed = [
        times(signs[a] * signs[b], covariance(times(signs[a], a), times(signs[b], b)))
        for pair in pairs
        for a, b in (pair, pair[::-1])
    ]
    word = _variance_word(random[0])
    yield Move(
        plus(*[variance(times(signs[part], part)) for part in random], *crossed),
        f"the {word} of a sum" if pairs else f"{word}s of uncorrelated terms add",
    )


def _variance_of_sum(fold: Fold, facts: Facts) -> Move:
    diagonal, word = under(fold, variance(fold.body)), _variance_word(fold)
    if facts.holds(Compare("=", variance(fold), diagonal)):
        is_independent = facts.are_equal(variance(fold), diagonal)
        return Move(diagonal, f"{word}s of {'independent' if is_independent else 'uncorrelated'} terms add")
    other = avoiding(fold, fold.free | {fold.index.name})
    crossed = where(Compare("≠", other.index, fold.index), covariance(fold.body, other.body))
    return Move(plus(diagonal, under(fold, under(other, crossed))), f"the {word} of a sum")


def _bilinear(left: Term, right: Term) -> Term:
    if not (left.random and right.random):
        return zeros(Shape(left.shape.rows, right.shape.rows))
    if are_alike(left, right):
        return variance(left)
    for is_left, side in ((True, left), (False, right)):

        def with_side(part: Term, is_left: bool = is_left) -> Term:
            return _bilinear(part, right) if is_left else _bilinear(left, part)

        if isinstance(side, Add):
            return plus(*map(with_side, side.terms))
        if (fold := as_sum(side)) and fold.upper != INFINITY and summand(fold)[0] is None:
            fold = avoiding(fold, left.free | right.free)
            return under(fold, with_side(fold.body))
        factor, middle, rest = _fixed_and_random(side)
        if factor != ONE and rest == ONE and middle.shape.is_column:
            return chain(factor, with_side(middle)) if is_left else chain(with_side(middle), transposed(factor))
    return covariance(left, right)


def covariance_rules(term: Term, facts: Facts) -> Iterator[Move]:
    if has_form(term, COVARIANCE):
        first, second = term.arguments
        is_own = are_alike(first, second)
        if isinstance(first, Add) and isinstance(second, Add) and not is_own:
            yield Move(
                plus(*[covariance(part, second) for part in first.terms]), "covariance is linear in its first argument"
            )
        yield Move(
            _bilinear(*term.arguments), "a covariance with itself is a variance" if is_own else "covariance is bilinear"
        )
        if facts.are_equal(term, zeros(term.shape)):
            yield Move(zeros(term.shape), INDEPENDENCE)


def known_moment(term: Term, facts: Facts) -> Iterator[Move]:
    """A moment of one variable that its law or the givens fix."""
    sources = {part for part in subterms(term) if isinstance(part, Symbol) and part.random} if is_moment(term) else ()
    if len(sources) == 1 and _is_known(term, facts) and (value := facts.normal(term)) is not None:
        (source,) = sources
        is_plain = term in (Expectation(source), variance(source)) if source.shape.is_column else False
        kind = ("mean" if isinstance(term, Expectation) else _variance_word(term)) if is_plain else "moments"
        law = facts.law_of(source)
        if law is not None and is_plain and law.law == "normal":
            yield Move(value, f"${printed(Compare('=', term, value))}$")
        else:
            value = factorised(value, facts) or value if isinstance(value, Add) and is_plain else value
            yield Move(value, f"the {kind} of {law_name(law.law)}" if law else "the given moments")


def law_name(law: str) -> str:
    word = law if law in ("normal", "uniform", "exponential") else law.replace("_", "-").capitalize()
    return f"the {word.replace('Chi', 'chi')} law"


def plain_moment(term: Term, facts: Facts) -> Iterator[Move]:
    """The mean or variance of a symbol, before any other rule takes it apart."""
    body = averaged(term) or (term.arguments[0] if has_form(term, VARIANCE) else None)
    if isinstance(body, Symbol | Entry):
        yield from known_moment(term, facts)


def expand_inside(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(term, Expectation):
        for move in (*expand(term.body, facts), *as_double_sum(term.body, facts)):
            yield Move(replace(term, body=move.term), move.reason)


def by_normal_form(term: Term, facts: Facts) -> Iterator[Move]:
    if is_moment(term) and _is_known(term, facts) and (value := facts.normal(term)) is not None:
        yield Move(value, INDEPENDENCE if has_form(term, COVARIANCE) else "take the expectation")


def _deviation(value: Term) -> Term:
    return minus(value, Expectation(value))


def by_definition(term: Term, facts: Facts) -> Iterator[Move]:
    """A variance or a covariance as the mean of a product of deviations."""
    if has_form(term, VARIANCE, COVARIANCE):
        left, right = _deviation(term.arguments[0]), _deviation(term.arguments[-1])
        is_variance = term.form == VARIANCE and term.shape.is_scalar
        yield Move(
            Expectation(chain(left, transposed(right))), VARIANCE_DEFINITION if is_variance else COVARIANCE_DEFINITION
        )


def variance_from_moments(term: Term, facts: Facts) -> Iterator[Move]:
    if has_form(term, VARIANCE) and term.shape.is_scalar:
        (body,) = term.arguments
        yield Move(minus(Expectation(raised(body, 2)), raised(Expectation(body), 2)), FROM_MOMENTS)


# The rules that take a moment apart come before the values of the moments, which are then put in all at once.
RULES: tuple[Rule, ...] = (
    inside_moments(log_density),
    inside_moments(split_likelihood),
    _given_compound,
    inside_moments(_gather),
    linearity,
    variance_rules,
    covariance_rules,
    inside_moments(_unfold_directly),
    variance_of_product,
    squared_product,
    second_moment,
    tower,
    independence,
    trace_trick,
    inside_moments(unfold),
    _given_or_known,
    expand_inside,
    by_normal_form,
)
