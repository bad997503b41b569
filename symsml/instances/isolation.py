"""Undoing the operations around an unknown, as in solving σ(z) = τ for z. The result is only a suggestion."""

from fractions import Fraction

from symsml.terms import Add, Apply, Compare, Mul, Number, Pow, Term
from symsml.terms.build import add, divide, meaning, mul, power, subtract

_INVERSES = {"exp": "log", "sin": "arcsin", "cos": "arccos", "tan": "arctan", "tanh": "artanh", "sinh": "arsinh"}
_INVERSES |= {inverse: function for function, inverse in _INVERSES.items()}


def isolate(equation: Compare, name: str, sign: int) -> Compare:
    """`sign` picks the branch of an even root or of an absolute value."""
    left, right = meaning(equation.left), meaning(equation.right)
    if not left.shape.is_scalar:
        return equation
    if name in left.free and name in right.free:
        # One root can still be squared away.
        for a, b in ((left, right), (right, left)):
            if isinstance(a, Pow) and a.exponent == Number(Fraction(1, 2)):
                return Compare("=", a.base, power(b, 2))
        return equation
    if name in right.free:
        left, right = right, left
    while step := _undo(left, right, name, sign):
        left, right = meaning(step[0]), step[1]
    return Compare("=", left, right)


def _undo(left: Term, right: Term, name: str, sign: int) -> tuple[Term, Term] | None:
    match left:
        case Add(parts) | Mul(parts):
            inside, outside = [p for p in parts if name in p.free], [p for p in parts if name not in p.free]
            if len(inside) == 1 and outside:
                undone = subtract(right, add(*outside)) if isinstance(left, Add) else divide(right, mul(*outside))
                return inside[0], undone
        case Pow(base, Number(exponent)) if exponent:
            root = power(right, 1 / exponent)
            return base, mul(sign, root) if exponent % 2 == 0 else root
        case Pow(base, exponent) if name not in base.free:
            return exponent, divide(Apply("log", right), Apply("log", base))
        case Apply("abs", argument):
            return argument, mul(sign, right)
        case Apply(function, argument) if function in _INVERSES:
            return argument, Apply(_INVERSES[function], right)
    return None
