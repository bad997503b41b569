"""Why a stationary point is the optimum."""

from itertools import product

from symsml.checking import Verdict
from symsml.deriving.equations.linear import affine, coefficients
from symsml.deriving.equations.systems import Stage
from symsml.deriving.forms.arithmetic import factors_of, inverted, minus, over, plus, scaled, terms_of, times
from symsml.deriving.forms.parts import shows, swapped, tidy
from symsml.deriving.forms.printing import length, printed
from symsml.deriving.reasons import joined, mentioned
from symsml.deriving.rewriting.facts import Facts
from symsml.deriving.rewriting.moves import last
from symsml.deriving.rules.finishing import finished
from symsml.deriving.rules.functions import log
from symsml.deriving.rules.polynomials import factorised
from symsml.deriving.rules.slopes import Variable, symbol_of, varies
from symsml.deriving.rules.working import carried_out
from symsml.deriving.sheet import Sheet
from symsml.deriving.steps import DerivationError
from symsml.terms import Compare, Derivative, Det, Iff, Implies, Optimum, Symbol, Term
from symsml.terms.abbreviations import zeros
from symsml.terms.build import compare

# Otherwise a second derivative is left as it comes, since the signs of its terms show best so.
_CLEARLY_SHORTER = 0.7


class Curvature:
    """Writes the argument for one variable. `sign` is 1 for a minimum and −1 for a maximum of what is `named`."""

    def __init__(self, sheet: Sheet, facts: Facts, named: Term, function: Term, sign: int) -> None:
        self.sheet, self.facts, self.named, self.function, self.sign = sheet, facts, named, function, sign
        self.shape, self.optimum = ("convex", "minimum") if sign > 0 else ("concave", "maximum")

    def argue(self, stage: Stage) -> bool:
        """Whether the argument can come before the point is found. Raises `DerivationError` if there is none."""
        variable, slope = stage.unknown, stage.start.left
        if variable.shape.is_column:
            second = Derivative(slope, variable)
            plain = last(second, carried_out(second, self.facts))
            short = finished(plain, self.facts)
            hessian = short if length(short) < _CLEARLY_SHORTER * length(plain) else plain
            if any(self._by_hessian(stage, form) for form in dict.fromkeys([hessian, short])):
                return True
            if variable.shape.is_scalar and self._by_sign_change(stage):
                return False
            name = "the second derivative" if variable.shape.is_scalar else "the Hessian"
            raise self._failure(f"{name}, {printed(hessian)},", hessian)
        if not (self._by_factors(stage) or self._by_log_determinant(stage)):
            raise DerivationError(f"the objective could not be shown to be {self.shape} in {printed(variable)}")
        return True

    def _failure(self, name: str, value: Term) -> DerivationError:
        result = self.sheet.attempt(self._definite(value))
        verb = "is not always" if result.verdict is Verdict.REFUTED else "could not be shown to be"
        sign = "positive" if self.sign > 0 else "negative"
        kind = sign if value.shape.is_scalar else f"{sign} definite"
        return DerivationError(f"{name} {verb} {kind} under the givens\n{result}")

    def _relation(self, value: Term) -> str:
        above, below = (">", "<") if value.shape.is_scalar else (r"\succ", r"\prec")
        return above if self.sign > 0 else below

    def _definite(self, value: Term) -> str:
        return f"{printed(value)} {self._relation(value)} 0"

    def _conclusion(self, stage: Stage) -> str:
        given = f"with the best {mentioned(stage.used)}, " if stage.used else ""
        name, variable = printed(self.named), printed(stage.unknown)
        return f"{given}${name}$ is strictly {self.shape} in ${variable}$: a stationary point is its {self.optimum}"

    def _by_hessian(self, stage: Stage, hessian: Term) -> bool:
        if shows(hessian, Derivative) or not self.sheet.verdict(self._definite(hessian)):
            return False
        slopes = [stage.start.left] if stage.used else [Derivative(self.named, stage.unknown), stage.start.left]
        opening = f"put in {mentioned(stage.used)}" if stage.used else ""
        reason = "differentiate again" if stage.unknown.shape.is_scalar else "the Hessian"
        line = [(printed(hessian), joined([opening, reason]))]
        if not any(self.sheet.chain(printed(Derivative(slope, stage.unknown)), line) for slope in slopes):
            return False
        self.sheet.write(self._definite(hessian), self._conclusion(stage))
        return True

    def _by_sign_change(self, stage: Stage) -> bool:
        """The derivative has one sign before the point and the other after it."""
        variable, slope, point = stage.unknown, stage.start.left, stage.solution.value
        before, after = ("falls", "rises") if self.sign > 0 else ("rises", "falls")
        first, second = (
            f"${printed(self.named)}$ {before} up to this point",
            f"and {after} after it, so it is the {self.optimum}",
        )
        for form, value in product((slope, finished(slope, self.facts)), (point, stage.solution.raw)):
            distance = minus(variable, value) if self.sign > 0 else minus(value, variable)
            factor = factorised(over(form, distance), self.facts)
            if factor is None or length(factor) >= length(form) or not self.sheet.verdict(f"{printed(factor)} > 0"):
                continue
            if self.sheet.chain(printed(slope), [(printed(times(factor, distance)), "factorise the derivative")]):
                self.sheet.write(f"{printed(factor)} > 0", f"{first} {second}")
                return True
        falls, rises = compare(slope, "<", 0), compare(slope, ">", 0)
        signs = (falls, rises) if self.sign > 0 else (rises, falls)
        halves = list(map(Implies, (compare(variable, "<", point), compare(variable, ">", point)), signs))
        if not all(self.sheet.verdict(printed(half)) for half in halves):
            return False
        self.sheet.write(printed(halves[0]), first)
        self.sheet.write(printed(halves[1]), second)
        return True

    def _by_factors(self, stage: Stage) -> bool:
        """A gradient A W B + C has the Hessian B ⊗ A, which is definite if A and B are."""
        form = affine(stage.start.left, stage.unknown, stage.unknown)
        found = form and coefficients(form, stage.unknown)
        if not found:
            return False
        left, right = (finished(side, self.facts) for side in found)
        if right.shape.is_scalar or left.shape.is_scalar:
            factors = {f"the Hessian for each {'column' if right.shape.is_scalar else 'row'}": times(left, right)}
        else:
            factors = {"the Hessian's left factor": left, "the Hessian's right factor": times(self.sign, right)}
        for name, factor in factors.items():
            reason = f"{name}, so {self._conclusion(stage)}" if name == list(factors)[-1] else name
            if not self.sheet.state(self._definite(factor), reason):
                raise self._failure(f"{name}, {printed(factor)},", factor)
        return True

    def _by_log_determinant(self, stage: Stage) -> bool:
        """c log det M plus a linear function of M, which is the variable or its inverse. This is not checked."""
        variable = stage.unknown
        logarithm = log(Det(variable))
        weight = plus(*[over(part, logarithm) for part in terms_of(self.function) if logarithm in factors_of(part)])
        rest = minus(self.function, scaled(logarithm, weight))
        if not self.facts.has_sign(variable, ">") or varies(weight, variable):
            return False
        for matrix, direction in ((variable, -self.sign), (inverted(variable), self.sign)):
            if self._is_linear(rest, matrix, variable) and self.facts.has_sign(times(direction, weight), ">"):
                best = Optimum(
                    "argmin" if self.sign > 0 else "argmax", symbol_of(variable), _positive(variable), self.named
                )
                stationary = Compare("=", Derivative(self.named, variable), zeros(variable.shape))
                reason = rf"$\log\det$ is strictly concave, and the rest is linear in ${printed(matrix)}$"
                self.sheet.write(printed(Iff(Compare("=", variable, best), stationary)), reason, is_checked=False)
                return True
        return False

    def _is_linear(self, value: Term, matrix: Term, variable: Variable) -> bool:
        stand_in = Symbol("%M", variable.shape)
        slope = Derivative(tidy(swapped(value, matrix, stand_in)), stand_in)
        return not varies(slope.body, variable) and not varies(last(slope, carried_out(slope, self.facts)), stand_in)


def _positive(matrix: Term) -> Compare:
    return Compare("≻", matrix, zeros(matrix.shape))
