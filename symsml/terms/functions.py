"""One row for each scalar function. The evaluator has its own rules, so that it can catch a wrong row."""

from collections.abc import Callable
from fractions import Fraction
from typing import Literal

from symsml.terms.base import Statement, Term, ValueRecord
from symsml.terms.build import add, compare, divide, mul, negate, power, sqrt, subtract
from symsml.terms.scalars import PI, ZERO, Apply
from symsml.terms.statements import And, Or

HALF = Fraction(1, 2)


class Function(ValueRecord):
    """`domain` is where it is defined and `smooth` where, within that, `derivative` holds; None means everywhere.

    `sympy` is its name there, or empty. `definition` gives it in more basic functions. `slope` is the strict sign of
    the derivative over the whole domain, or 0. `parity` is 1 if it is even and -1 if it is odd. It `jumps` if it is
    discontinuous where it is defined, and is `closed` if its domain has an end point. Proofs rely on these two, which
    a function with a definition takes from that.
    """

    latex: str
    sympy: str
    derivative: Callable[[Term], Term] | None = None
    domain: Callable[[Term], Statement] | None = None
    smooth: Callable[[Term], Statement] | None = None
    definition: Callable[[Term], Term] | None = None
    sign: Literal["positive", "nonnegative", "any"] = "any"
    slope: int = 0
    parity: int = 0
    jumps: bool = False
    closed: bool = False

    @property
    def keeps_sign(self) -> bool:
        """Whether the value has the sign of the argument."""
        return self.parity < 0 < self.slope


def exp(x: Term) -> Term:
    return Apply("exp", x)


def log(x: Term) -> Term:
    return Apply("log", x)


def gamma(x: Term) -> Term:
    return Apply("gamma", x)


def beta(p: Term, q: Term) -> Term:
    return divide(mul(gamma(p), gamma(q)), gamma(add(p, q)))


def _nonzero(x: Term) -> Statement:
    return compare(x, "≠", 0)


def _within_one(x: Term) -> Statement:
    return And((compare(-1, "≤", x), compare(x, "≤", 1)))


def _inside_one(x: Term) -> Statement:
    return And((compare(-1, "<", x), compare(x, "<", 1)))


def _fractional(x: Term) -> Statement:
    return compare(x, "≠", Apply("floor", x))


def _off_poles(x: Term) -> Statement:
    return Or((compare(x, ">", 0), _fractional(x)))


def _arcsin_slope(x: Term) -> Term:
    return power(subtract(1, power(x, 2)), -HALF)


# fmt: off
FUNCTIONS: dict[str, Function] = {
    "exp": Function(r"\exp", "exp", exp, sign="positive", slope=1),
    "log": Function(r"\log", "log", lambda x: power(x, -1), lambda x: compare(x, ">", 0), slope=1),
    "abs": Function(r"\operatorname{abs}", "Abs", lambda x: Apply("sign", x), smooth=_nonzero,
                    sign="nonnegative", parity=1),
    "sign": Function(r"\operatorname{sign}", "sign", lambda x: ZERO, smooth=_nonzero, parity=-1, jumps=True),
    "floor": Function(r"\operatorname{floor}", "floor", lambda x: ZERO, smooth=_fractional, jumps=True),
    "ceil": Function(r"\operatorname{ceil}", "ceiling", definition=lambda x: negate(Apply("floor", negate(x)))),
    "sin": Function(r"\sin", "sin", lambda x: Apply("cos", x), parity=-1),
    "cos": Function(r"\cos", "cos", lambda x: negate(Apply("sin", x)), parity=1),
    "tan": Function(r"\tan", "tan", definition=lambda x: divide(Apply("sin", x), Apply("cos", x))),
    "arcsin": Function(r"\arcsin", "asin", _arcsin_slope, _within_one, _inside_one, slope=1, parity=-1, closed=True),
    "arccos": Function(r"\arccos", "acos", definition=lambda x: subtract(mul(HALF, PI), Apply("arcsin", x))),
    "arctan": Function(r"\arctan", "atan", lambda x: power(add(1, power(x, 2)), -1), slope=1, parity=-1),
    "sinh": Function(r"\sinh", "sinh", definition=lambda x: mul(HALF, subtract(exp(x), exp(negate(x))))),
    "cosh": Function(r"\cosh", "cosh", definition=lambda x: mul(HALF, add(exp(x), exp(negate(x))))),
    "tanh": Function(r"\tanh", "tanh", lambda x: subtract(1, power(Apply("tanh", x), 2)),
                     definition=lambda x: subtract(1, divide(2, add(exp(mul(2, x)), 1)))),
    "arsinh": Function(r"\operatorname{arsinh}", "asinh", definition=lambda x: log(add(x, sqrt(add(power(x, 2), 1))))),
    "artanh": Function(r"\operatorname{artanh}", "atanh",
                       definition=lambda x: mul(HALF, log(divide(add(1, x), subtract(1, x))))),
    "erf": Function(r"\operatorname{erf}", "erf", lambda x: mul(2, power(PI, -HALF), exp(negate(power(x, 2)))),
                    slope=1, parity=-1),
    "gamma": Function(r"\Gamma", "gamma", lambda x: mul(gamma(x), Apply("digamma", x)), _off_poles),
    # 1/Γ, which is zero at the poles of Γ.
    "rgamma": Function(r"\operatorname{rgamma}", "", lambda x: negate(mul(Apply("rgamma", x), Apply("digamma", x))),
                       smooth=_off_poles),
    "digamma": Function(r"\operatorname{digamma}", "digamma", lambda x: Apply("trigamma", x), _off_poles),
    "trigamma": Function(r"\operatorname{trigamma}", "trigamma", domain=_off_poles, sign="positive"),
}
# fmt: on


def basic_rows(function: str) -> list[Function]:
    """The rows of the functions without a definition that this one is made of."""
    row = FUNCTIONS[function]
    if row.definition is None:
        return [row]
    parts = [node.function for node in row.definition(ZERO).walk() if isinstance(node, Apply)]
    return [basic for part in parts for basic in basic_rows(part)]
