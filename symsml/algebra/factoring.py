"""Common denominators and irreducible factors, with atoms as the variables."""

from fractions import Fraction
from math import gcd, lcm, prod

from flint import fmpq, fmpq_mpoly_ctx

from symsml.algebra.poly import Atom, Exponent, Monomial, Poly, fraction, from_powers, total

_HIGHEST_DEGREE, _MOST_TERMS = 64, 400
# FLINT can't be stopped, and may fill in every monomial up to the degrees. So their number bounds its work.
_MOST_DENSE_TERMS, _DENSE_TERMS_PER_STEP = 1_000_000, 100


def split_content(poly: Poly) -> tuple[dict[Atom, Exponent], Poly]:
    """A monomial and a polynomial with no negative exponent and no common atom, whose product is `poly`."""
    content: dict[Atom, Exponent] = {}
    while poly:
        monomials = [dict(monomial) for monomial in poly.terms]
        poly.ring.budget.spend(len(monomials) * len(poly.atoms) // 50 + 1)
        least = {atom: e for atom in poly.atoms if (e := min([powers.get(atom, 0) for powers in monomials]))}
        if not least:
            break
        for atom, exponent in least.items():
            content[atom] = content.get(atom, 0) + exponent
        poly = divide_out(poly, least)
    return {atom: exponent for atom, exponent in content.items() if exponent}, poly


def divide_out(poly: Poly, divisor: dict[Atom, Exponent]) -> Poly:
    """Subtract these exponents from those of every monomial."""
    parts = []
    for monomial, c in poly.terms.items():
        powers = dict(monomial)
        powers |= {atom: powers.get(atom, 0) - exponent for atom, exponent in divisor.items()}
        parts.append(from_powers(poly.ring, powers.items()).scaled(c))
    return total(poly.ring, parts)


def linear_coefficient(poly: Poly, atom: Atom) -> Poly | None:
    """What multiplies the atom, or None if it has any power but the first. The insides of atoms are not looked at."""
    terms = {}
    for monomial, c in poly.terms.items():
        powers = dict(monomial)
        if atom in powers:
            if powers.pop(atom) != 1:
                return None
            terms[tuple(powers.items())] = c
    return Poly(poly.ring, terms)


def is_zero(poly: Poly) -> bool:
    """Whether `poly` vanishes once its outermost denominators are cleared."""
    return not poly or (any(e < 0 for m in poly.terms for _, e in m) and not split_content(poly)[1])


def rank(monomial: Monomial) -> list[tuple[int, int, Exponent]]:
    """A lexicographic order that renaming indices can't change, with the most indexed atoms first."""
    return sorted([(len(atom.indices), atom.head.number, exponent) for atom, exponent in monomial], reverse=True)


def leading(poly: Poly) -> Monomial:
    return max(poly.terms, key=lambda monomial: (rank(monomial), monomial))


def primitive(poly: Poly) -> tuple[Fraction, Poly]:
    """A number, and a polynomial with coprime integer coefficients of which the leading one is positive."""
    coefficients = poly.terms.values()
    scale = fmpq(gcd(*[int(c.p) for c in coefficients]), lcm(*[int(c.q) for c in coefficients]))
    if poly.terms[leading(poly)] < 0:
        scale = -scale
    return fraction(scale), poly if scale == 1 else poly.scaled(1 / scale)


def factor(poly: Poly) -> tuple[Fraction, list[tuple[Poly, Exponent]]]:
    """A number, and powers of atoms and of primitive polynomials, whose product is `poly`."""
    if len(poly.terms) == 1:
        ((monomial, c),) = poly.terms.items()
        return fraction(c), [(atom.poly, exponent) for atom, exponent in monomial]
    content, rest = split_content(poly)
    factors = [(atom.poly, exponent) for atom, exponent in content.items()]
    if rest.is_constant:
        return rest.constant, factors
    scale = Fraction(1)
    for base, exponent in _irreducibles(rest):
        number, base = primitive(base)
        scale *= number**exponent
        if not base.is_constant:
            factors.append((base, exponent))
    return scale, factors


def _irreducibles(poly: Poly) -> list[tuple[Poly, int]]:
    exponents: dict[Atom, list[Exponent]] = {atom: [] for atom in poly.atoms}
    for monomial in poly.terms:
        for atom, exponent in monomial:
            exponents[atom].append(exponent)
    roots = {atom: lcm(*[e.denominator for e in used]) for atom, used in exponents.items()}
    degrees = [[e * roots[atom] for e in used] for atom, used in exponents.items()]
    # A variable that occurs just once, to the first power, shows that there is no factor to find.
    if [1] in degrees or max(map(max, degrees)) > _HIGHEST_DEGREE or len(poly.terms) > _MOST_TERMS:
        return [(poly, 1)]
    dense = prod(int(max(used)) + 1 for used in degrees)
    if dense > _MOST_DENSE_TERMS:
        return [(poly, 1)]
    ring = poly.ring
    ring.budget.spend(10 + len(poly.terms) * len(roots) + dense // _DENSE_TERMS_PER_STEP)
    rows = {tuple([int(dict(m).get(atom, 0) * root) for atom, root in roots.items()]): c for m, c in poly.terms.items()}
    scale, found = fmpq_mpoly_ctx.get(("x", len(roots)), "lex").from_dict(rows).factor()

    def monomial_of(row: tuple[int, ...]) -> Poly:
        return from_powers(ring, [(a, Fraction(int(e), roots[a])) for a, e in zip(roots, row, strict=True)])

    bases = [(total(ring, [monomial_of(row).scaled(c) for row, c in base.terms()]), int(e)) for base, e in found]
    return [(ring.one.scaled(scale), 1), *bases]
