"""Rules for inverses, transposes, traces, determinants and diagonal matrices."""

from collections.abc import Iterator, Sequence

from symsml.deriving.forms.arithmetic import (
    chain,
    identity,
    inner,
    inverted,
    is_negative,
    links_of,
    minus,
    negative,
    over,
    plus,
    raised,
    scalar_and_array,
    scaled,
    terms_of,
    times,
    trace,
    transposed,
)
from symsml.deriving.forms.likeness import are_alike
from symsml.deriving.forms.parts import is_defined
from symsml.deriving.forms.printing import printed
from symsml.deriving.forms.products import SQUARED_NORMS, has_form, is_ones
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import Move
from symsml.deriving.rules.brackets import common_scalar, opened
from symsml.deriving.rules.names import unfolded
from symsml.terms import MINUS_ONE, ONE, Add, Compare, Det, Entry, Identity, MatMul, MatPow, Term, Trace, Transpose
from symsml.terms.abbreviations import DIAG, delta, diag, squared_norm

CANCEL_INVERSE, CYCLE, NORM_AS_PRODUCT = (
    "a matrix times its inverse",
    "the trace is cyclic",
    "write the squared norm as a product",
)
AS_NORM = "write it as a squared norm"


def inverse_of(term: Term) -> Term | None:
    """The matrix whose inverse it is."""
    return term.matrix if isinstance(term, MatPow) and term.exponent == MINUS_ONE else None


def _cancelled(links: Sequence[Term], facts: Facts) -> Term | None:
    for place, link in enumerate(links):
        if (matrix := inverse_of(link)) is None:
            continue
        count = len(links_of(matrix))
        for start, end in ((place - count, place + 1), (place, place + count + 1)):
            beside = [other for k, other in enumerate(links) if start <= k < end and k != place]
            if len(beside) == count and are_alike(chain(*beside), matrix):
                return chain(*links[:start], identity(link.shape.rows), *links[end:])
    return None


def cancel_inverse(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(term, MatMul) and (shorter := _cancelled(term.factors, facts)) is not None:
        yield Move(shorter, CANCEL_INVERSE)


def cancel_in_bracket(term: Term, facts: Facts) -> Iterator[Move]:
    """M⁻¹(M a + b) is a + M⁻¹b."""
    links = links_of(term)
    if any(inverse_of(link) for link in links) and isinstance(wider := opened(term), Add):
        pieces = [
            (scalar, _cancelled(links_of(array), facts), array) for scalar, array in map(scalar_and_array, wider.terms)
        ]
        if any(shorter for _, shorter, _ in pieces):
            yield Move(plus(*[times(scalar, shorter or array) for scalar, shorter, array in pieces]), CANCEL_INVERSE)


def complete_inverse(term: Term, facts: Facts) -> Iterator[Move]:
    """(A + B)⁻¹A is I − (A + B)⁻¹B."""
    links = links_of(term)
    for place, link in enumerate(links):
        total = inverse_of(link)
        if not isinstance(total, Add) or len(total.terms) > 2:
            continue
        for part in total.terms:
            size, rest = len(links_of(part)), minus(total, part)
            for start, end in ((place - size, place + 1), (place, place + size + 1)):
                beside = [other for k, other in enumerate(links) if start <= k < end and k != place]
                if len(beside) == size and are_alike(chain(*beside), part):
                    pair = (link, rest) if start == place else (rest, link)
                    whole = chain(*links[:start], identity(link.shape.rows), *links[end:])
                    yield Move(
                        minus(whole, chain(*links[:start], *pair, *links[end:])), f"add and subtract ${printed(rest)}$"
                    )


def symmetry(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(term, Transpose) and facts.is_symmetric(term.matrix):
        yield Move(term.matrix, f"${printed(term.matrix)}$ is symmetric")


def plain_matrices(term: Term, facts: Facts) -> Iterator[Move]:
    """What is evident for identities, diagonal matrices and vectors of ones."""
    match term:
        case Trace(Identity(size)):
            yield Move(size, "")
        case Det(Identity()):
            yield Move(ONE, "")
        case Entry(Identity(), row, column):
            yield Move(ONE if row == column else delta(row, column), "")
        case Entry(array) if is_ones(array):
            yield Move(ONE, "")
        case MatMul(links):
            for place in range(len(links) - 1):
                left, right = links[place : place + 2]
                if (
                    has_form(right, DIAG)
                    and right.shape.is_square
                    and isinstance(left, Transpose)
                    and left.shape.rows == ONE
                ):
                    yield Move(
                        chain(*links[:place], transposed(times(left.matrix, right.arguments[0])), *links[place + 2 :]),
                        "",
                    )
                if has_form(left, DIAG) and left.shape.is_square and (right.shape.is_column or has_form(right, DIAG)):
                    both = times(left.arguments[0], right if right.shape.is_column else right.arguments[0])  # type: ignore[attr-defined]
                    yield Move(
                        chain(*links[:place], both if right.shape.is_column else diag(both), *links[place + 2 :]), ""
                    )
    if has_form(term, DIAG) and term.shape.is_square:
        scalar, array = scalar_and_array(term.arguments[0])
        yield Move(times(scalar, identity(term.shape.rows) if is_ones(array) else diag(array)), "")
    if has_form(term, *SQUARED_NORMS):
        scalar, array = scalar_and_array(term.arguments[0])
        is_count = is_ones(array) and array.shape.is_column
        yield Move(times(raised(scalar, 2), array.shape.rows if is_count else squared_norm(array)), "")


def cycle(term: Term, facts: Facts) -> Iterator[Move]:
    """A trace is rotated if its factors then cancel, meet a given, or make a scalar."""
    if not isinstance(term, Trace):
        return
    links = links_of(term.matrix)
    for start in range(1, len(links)):
        turned = chain(*links[start:], *links[:start])
        stated = any(are_alike(e.pattern, chain(links[-1], links[0])) for e in facts.instances(term))
        cancels = _cancelled(links_of(turned), facts) is not None and _cancelled(links, facts) is None
        if turned.shape.is_scalar or cancels or stated:
            yield Move(trace(turned), CYCLE)


def open_trace(term: Term, facts: Facts) -> Iterator[Move]:
    """A trace is taken apart where a piece of it has a plain value: an identity, an outer product or a projection."""
    if not isinstance(term, Trace):
        return
    pieces = [
        scalar_and_array(part)[1] for link in links_of(term.matrix) if isinstance(link, Add) for part in link.terms
    ]
    is_outer = any(isinstance(piece, MatMul) and piece.factors[0].shape.is_column for piece in pieces)
    if is_outer or (isinstance(term.matrix, Add) and any(isinstance(piece, Identity) for piece in pieces)):
        yield Move(
            plus(*map(trace, terms_of(opened(term.matrix) if isinstance(term.matrix, MatMul) else term.matrix))),
            "linearity of the trace",
        )
    elif (move := unfolded(term.matrix)) and any(cycle(trace(move.term), facts)):
        yield Move(trace(move.term), move.reason)
    yield from cycle(term, facts)


def scale_inverse(term: Term, facts: Facts) -> Iterator[Move]:
    """A factor moves out of a bracket that is inverted."""
    if isinstance(total := inverse_of(term), Add):
        for scalar in dict.fromkeys([common_scalar(total.terms), common_scalar(total.terms, with_divisors=True)]):
            if scalar != ONE and facts.is_invertible(scalar):
                yield Move(over(inverted(scaled(over(1, scalar), total)), scalar), "take the factor out of the inverse")
        if is_negative(total.terms[-1]):
            yield Move(times(-1, inverted(negative(total))), "")


def invert_product(term: Term, facts: Facts) -> Iterator[Move]:
    if isinstance(product := inverse_of(term), MatMul) and all(map(facts.is_invertible, product.factors)):
        yield Move(chain(*map(inverted, reversed(product.factors))), "the inverse of a product")


def determinant(term: Term, facts: Facts) -> Iterator[Move]:
    if not isinstance(term, Det):
        return
    scalar, matrix = scalar_and_array(term.matrix)
    if scalar != ONE:
        yield Move(times(raised(scalar, matrix.shape.rows), Det(matrix)), "the determinant of a multiple")
    elif (original := inverse_of(matrix)) is not None:
        yield Move(over(1, Det(original)), "the determinant of an inverse")
    elif isinstance(matrix, Transpose):
        yield Move(Det(matrix.matrix), "the determinant of a transpose")
    elif isinstance(matrix, MatMul) and all(link.shape.is_square for link in matrix.factors):
        yield Move(times(*map(Det, matrix.factors)), "the determinant of a product")


def norm_as_product(term: Term, facts: Facts) -> Iterator[Move]:
    if has_form(term, *SQUARED_NORMS) and not is_ones(term.arguments[0]):
        yield Move(inner(term.arguments[0], term.arguments[0]), NORM_AS_PRODUCT)


def as_norm(term: Term, facts: Facts) -> Iterator[Move]:
    links = links_of(term.matrix if isinstance(term, Trace) else term)
    half = len(links) // 2
    if term.shape.is_scalar and half and len(links) % 2 == 0:
        right = chain(*links[half:])
        if are_alike(transposed(right), chain(*links[:half])):
            yield Move(squared_norm(right), AS_NORM)


def absorb(term: Term, facts: Facts) -> Iterator[Move]:
    """A product of a defined matrix and its neighbour that is just one of them, as with a projection, or vanishes."""
    links = links_of(term)
    for place in range(len(links) - 1):
        pair = links[place : place + 2]
        if any(
            is_defined(part) for link in pair for part in terms_of(link.matrix if isinstance(link, Transpose) else link)
        ):
            product = chain(*pair)
            options = [*pair, times(0, product)]
            if product.shape.is_square:
                options.append(identity(product.shape.rows))
            for short in options if not product.shape.is_scalar else ():
                if short.shape == product.shape and facts.holds(equation := Compare("=", product, short)):
                    yield Move(chain(*links[:place], short, *links[place + 2 :]), f"${printed(equation)}$")
                    break
