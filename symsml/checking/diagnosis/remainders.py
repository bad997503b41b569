"""Repairs that are computed and not guessed: from the values of the sides, their ratio, or their difference."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from flint import fmpq

from symsml.algebra import Poly
from symsml.algebra.factoring import factor, is_zero
from symsml.algebra.poly import product
from symsml.algebra.readback import read_back, readings
from symsml.checking.diagnosis.edits import ONE, TWO, Edits
from symsml.checking.diagnosis.sites import Edit, Sites, is_sum, scaled, summands
from symsml.checking.diagnosis.trials import Trials, testable
from symsml.checking.mistakes import Mistake
from symsml.errors import ReadError
from symsml.provers import METHODS, Prover
from symsml.syntax import building as build
from symsml.syntax.parser import parse
from symsml.syntax.printing import printed
from symsml.syntax.tree import Numeral, Operator, Syntax, factors
from symsml.terms import ZERO, Compare, Derivative, Named, Number, Problem, Symbol, Term
from symsml.terms.build import is_equation, meaning, subtract
from symsml.terms.latex import latex

_MOST_FACTORS, _LONGEST_FACTOR, _LONGEST_TERM = 3, 30, 80
_MOST_PARTS, _LARGEST_CONSTANT, _LARGEST_DENOMINATOR = 24, 100, 12
_ALGEBRA_STEPS = 25_000
_TOLERANCE = fmpq(1, 10**20)


def tree_of(term: Term) -> Syntax:
    """The syntax of a term that was computed, and that nobody wrote."""
    return parse(latex(term))


class Remainders:
    """`read` gives the problem that an edit makes of the claim, or None if that is ill-formed or can't help."""

    def __init__(self, sites: Sites, trials: Trials, read: Callable[[Edit], Problem | None]) -> None:
        self.sites, self.trials, self.read = sites, trials, read
        claim = trials.problem.claim if trials.problem else None
        self.equation = claim if claim is not None and is_equation(claim) and len(sites.sides) == 2 else None
        # Any two numbers have a ratio, so it tells of no lost factor.
        self.varies = claim is not None and bool(claim.free)

    def right_digits(self, node: Syntax) -> Edits:
        """A side that is one number takes the value of the other."""
        problem = self.trials.problem
        if problem is None or not isinstance(problem.claim, Compare) or self.sites.side(node) is None:
            return
        number = summands(node)[0][1]
        if not self.sites.is_side(node) or is_sum(node) or not isinstance(number, Numeral):
            return
        other = problem.claim.left if self.sites.side(node) else problem.claim.right
        value = self.trials.value(other) if problem.claim.relation in "=≈" and self._is_determined(other) else None
        if value is not None and len(value) == 1:
            places = len(number.text.partition(".")[2])
            whole, part = divmod(abs(round(_fraction(value[0]) * 10**places)), 10**places)
            digits = f"{whole}.{part:0{places}}" if places else str(whole)
            yield Edit(Mistake.WRONG_VALUE, node, build.numeral(f"-{digits}" if value[0] < 0 else digits))

    def _is_determined(self, term: Term) -> bool:
        hypotheses = self.trials.problem.hypotheses if self.trials.problem else ()
        return all(any(name in hypothesis.free for hypothesis in hypotheses) for name in term.free)

    def needed_factors(self, node: Syntax) -> Edits:
        """The factor that a term lacks, if the gap between the sides is linear in it: doubling it shows the slope."""
        if not self.varies or self._gap is None or not (self.sites.is_term(node) or self.sites.is_side(node)):
            return
        doubled = self.read(Edit(Mistake.MISSING_CONSTANT, node, scaled(node, TWO)))
        other = self.trials.gap(testable(doubled)) if doubled else None
        slopes = [after - before for before, after in zip(self._gap, other or (), strict=False)]
        quotient = _common_ratio(self._gap, slopes)
        if quotient is None or _is_near(quotient, fmpq(1)):
            return
        needed = 1 - quotient
        if constant := _constant(needed):
            yield _with_constant(node, constant)
        for term, value in self._parts:
            for sign in (1, -1) if len(value) == 1 and abs(value[0]) != 1 else ():
                if _is_near(needed, sign * value[0]):
                    yield from self._with_factor(node, term, sign, inverted=False)
                elif _is_near(needed * value[0], fmpq(sign)):
                    yield from self._with_factor(node, term, sign, inverted=True)

    def _with_factor(self, node: Syntax, term: Term, sign: int, inverted: bool) -> Edits:
        for tree in self._trees(term, _LONGEST_FACTOR):
            parts = list(factors(node))
            if inverted and sign > 0 and tree in parts:
                parts.remove(tree)
                yield Edit(Mistake.EXTRA_FACTOR, node, build.product(*parts))
                continue
            whole = build.fraction(ONE, tree) if inverted else tree
            whole = build.negated(whole) if sign < 0 else whole
            yield Edit(Mistake.MISSING_FACTOR, node, scaled(node, whole), (whole,))

    def needed_terms(self, node: Syntax) -> Edits:
        """A part of the claim whose value is the gap between the sides."""
        if self._gap is None or self.equation is None or not self.sites.is_side(node):
            return
        for term, value in self._parts:
            ratio = _common_ratio(self._gap, value)
            if ratio is not None and _is_near(abs(ratio), fmpq(1)):
                sign = "+" if (ratio > 0) == (self.sites.side(node) == 1) else "-"
                for tree in self._trees(term, _LONGEST_TERM):
                    yield Edit(Mistake.MISSING_TERM, node, build.signed_sum([*summands(node), (sign, tree)]), (tree,))

    @cached_property
    def _gap(self) -> list[fmpq] | None:
        return self.trials.gap(self.trials.judge.problem) if self.equation and self.trials.judge else None

    @cached_property
    def _parts(self) -> list[tuple[Term, list[fmpq]]]:
        """The smallest parts of the claim, with their values where it fails."""
        assert self.equation is not None
        claim = self.equation
        # What a name such as Var stands for was not written, but the symbols in a definition were.
        unwritten = {part for node in claim.walk() if isinstance(node, Named) for part in meaning(node).walk()}
        parts = (node for node in claim.walk() if isinstance(node, Symbol) or node not in unwritten)
        terms = [node for node in parts if isinstance(node, Term) and node not in claim.children]
        free = [term for term in terms if term.free <= claim.free and not (term.random or isinstance(term, Number))]
        smallest = sorted(free, key=lambda term: sum(1 for _ in term.walk()))[:_MOST_PARTS]
        return [(term, value) for term in smallest if (value := self.trials.value(term))]

    def _trees(self, term: Term, longest: int) -> list[Syntax]:
        """The term's tree if it is short, in the author's spelling if the claim has it."""
        with suppress(ReadError):
            tree = tree_of(term)
            if len(printed(tree)) <= longest:
                return [next((node for node in self.sites.nodes if node == tree), tree)]
        return []

    def ratio(self, node: Syntax) -> Edits:
        """The quotient of the sides in the normal form, as a factor of the right side."""
        if self.equation is None or not self.varies or node is not self.sites.sides[1]:
            return
        claim, prover = self.equation, self._prover
        algebra = prover.algebra
        pairs = (
            [
                prover.zero.simplify(algebra.lowering.entry(algebra.differentiate(side), row, column, {}))
                for side in (claim.left, claim.right)
            ]
            for row, column, _ in algebra.lowering.cells(claim.left, {})
        )
        left, right = next(((a, b) for a, b in pairs if a and b), (algebra.zero, algebra.zero))
        quotient = _quotient(left, right) if left else None
        if quotient is not None and not quotient.indices and is_zero(left - quotient * right):
            for tree in self._trees(read_back(algebra, quotient), _LONGEST_FACTOR):
                mistake = Mistake.QUOTIENT if tree.names else Mistake.MISSING_CONSTANT
                yield Edit(mistake, node, scaled(node, tree), (tree,))

    def difference(self, node: Syntax) -> Edits:
        """The difference of the sides in the normal form, added to the right side."""
        if self.equation is None or node is not self.sites.sides[1]:
            return
        claim = self.equation
        term = readings(self._prover.algebra, subtract(claim.left, claim.right), claim)[0]
        wholes = [summands(tree_of(side)) for side in (claim.left, claim.right) if side != ZERO]
        for tree in self._trees(term, _LONGEST_TERM):
            # A difference that holds a whole side only restates the claim.
            parts = set(tree.walk())
            if not any(all(part in parts for _, part in whole) for whole in wholes):
                yield Edit(Mistake.REMAINDER, node, build.signed_sum([*summands(node), *summands(tree)]))

    @cached_property
    def _prover(self) -> Prover:
        problem = self.trials.problem
        assert problem is not None
        prover = Prover(problem.hypotheses, METHODS, self.trials.budget.share(_ALGEBRA_STEPS, "the diagnosis"))
        prover.assume_defined(problem.claim)
        return prover

    def symmetric_derivative(self, node: Syntax) -> Edits:
        """Where mirrored entries vary together, the derivative G by a symmetric matrix becomes G + Gᵀ − G ⊙ I."""
        if self.equation is None or not self.sites.is_side(node) or not isinstance(node, Operator):
            return
        term = self.equation.right if self.sites.side(node) else self.equation.left
        variables = node.variables or node.children[:-1]
        if isinstance(term, Derivative) and term.shape.is_square and not term.shape.is_scalar and len(variables) == 1:
            whole = build.bracketed(node)
            diagonal = build.listed(r"\odot", [whole, build.name("I")])
            terms = [("+", whole), ("+", build.power(whole, build.name(r"\top"))), ("-", diagonal)]
            yield Edit(Mistake.SYMMETRIC_DERIVATIVE, node, build.signed_sum(terms), variables)


def _with_constant(node: Syntax, constant: Fraction) -> Edit:
    """The term times a number, which joins the term's own coefficient if it has one."""
    (sign, body), *others = summands(node)
    head, *rest = factors(body)
    if not others and isinstance(head, Numeral) and head.text.isdigit():
        coefficient = _number(constant * int(sign + head.text))
        return Edit(Mistake.WRONG_CONSTANT, node, scaled(build.product(*rest), coefficient) if rest else coefficient)
    mistake = Mistake.MISSING_MINUS if constant == -1 else Mistake.MISSING_CONSTANT
    return Edit(mistake, node, scaled(node, _number(constant)), (_number(constant),))


def _number(value: Fraction) -> Syntax:
    top, bottom = build.numeral(abs(value.numerator)), build.numeral(value.denominator)
    size = top if value.denominator == 1 else build.fraction(top, bottom)
    return build.negated(size) if value < 0 else size


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _constant(value: fmpq) -> Fraction | None:
    """The short fraction that the value is, if any."""
    short = _fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    is_short = abs(short.numerator) <= _LARGEST_CONSTANT and _is_near(value, fmpq(short.numerator, short.denominator))
    return short if is_short else None


def _is_near(a: fmpq, b: fmpq) -> bool:
    return bool(abs(a - b) <= _TOLERANCE * (1 + abs(a)))


def _common_ratio(tops: list[fmpq], bottoms: list[fmpq]) -> fmpq | None:
    """The number by which the second list must be multiplied to give the first, if there is one."""
    if len(tops) != len(bottoms):
        return None
    top, bottom = max(zip(tops, bottoms, strict=True), key=lambda pair: abs(pair[1]))
    if _is_near(bottom, fmpq(0)):
        return None
    ratio: fmpq = top / bottom
    return ratio if all(_is_near(a, ratio * b) for a, b in zip(tops, bottoms, strict=True)) else None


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
