"""Repairs that are computed, not guessed: the ratio of the two sides, their difference, or the right digits."""

from collections.abc import Iterator
from fractions import Fraction

from symsml.algebra import Poly
from symsml.algebra.factoring import factor, is_zero
from symsml.algebra.poly import product
from symsml.algebra.readback import read_back, readings
from symsml.checking.diagnosis.edits import scaled
from symsml.checking.diagnosis.source import Edit, Source
from symsml.instances import Counterexample, Real
from symsml.provers import Prover
from symsml.syntax.tree import Numeral
from symsml.terms import Add, Statement
from symsml.terms.build import is_equation, subtract
from symsml.terms.latex import latex

_MOST_FACTORS, _LONGEST_FACTOR, _LONGEST_TERM = 3, 30, 80


def right_digits(source: Source, counterexample: Counterexample | None) -> Iterator[Edit]:
    """A side that is one number takes the value of the other."""
    if counterexample is None or counterexample.values or counterexample.sizes or len(source.sides) != 2:
        return
    number, value = source.sides[1], counterexample.left
    if isinstance(number, Numeral) and isinstance(value, Fraction | Real):
        places = len(number.text.partition(".")[2])
        exact = Fraction(value.digits) if isinstance(value, Real) else value
        yield Edit("wrong value", number, f"{float(round(exact, places)):.{places}f}")


def ratio(source: Source, prover: Prover, claim: Statement) -> Iterator[Edit]:
    if not is_equation(claim) or len(source.sides) != 2:
        return
    algebra = prover.algebra
    pairs = [
        [
            prover.zero.simplify(algebra.lowering.entry(algebra.differentiate(side), row, column, {}))
            for side in (claim.left, claim.right)
        ]
        for row, column, _ in algebra.lowering.cells(claim.left, {})
    ]
    left, right = next(((a, b) for a, b in pairs if a and b), (algebra.zero, algebra.zero))
    quotient = _quotient(left, right) if left else None
    if quotient is not None and not quotient.indices and is_zero(left - quotient * right):
        term = read_back(algebra, quotient)
        text = rf"\left({latex(term)}\right)" if isinstance(term, Add) else latex(term)
        if len(text) <= _LONGEST_FACTOR:
            yield Edit(f"missing factor {text}", source.sides[1], scaled(source, source.sides[1], text))


def _quotient(left: Poly, right: Poly) -> Poly | None:
    (a, above), (b, below) = factor(left), factor(right)
    powers = dict(above)
    for base, exponent in below:
        powers[base] = powers.get(base, 0) - exponent
    powers = {base: exponent for base, exponent in powers.items() if exponent}
    simple = b and len(powers) <= _MOST_FACTORS and all(len(base.terms) <= 2 for base in powers)
    # A ratio that holds all of one side only says that the sides differ.
    related = len(powers) < len(above) + len(below) or not powers
    return product(left.ring, [base**e for base, e in powers.items()]) * (a / b) if simple and related else None


def difference(source: Source, prover: Prover, claim: Statement) -> Iterator[Edit]:
    if not is_equation(claim) or len(source.sides) != 2:
        return
    side = source.sides[1]
    text = latex(readings(prover.algebra, subtract(claim.left, claim.right), claim)[0])
    # A difference that holds a whole side only restates the claim.
    if len(text) <= _LONGEST_TERM and not any(latex(whole) in text for whole in (claim.left, claim.right)):
        signed = f"- {text[1:].strip()}" if text.startswith("-") else f"+ {text}"
        yield Edit("missing term", side, f"{source.text(side)} {signed}", "rewrite")
