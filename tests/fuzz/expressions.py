"""A small expression language of the fuzzer's own, with LaTeX and plain NumPy values. It shares no code with symsml."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy import integrate, optimize, special


@dataclass(frozen=True)
class Expr:
    operation: str
    parts: tuple = ()
    label: object = None

    def __add__(self, other):
        return make("add", self, other)

    def __radd__(self, other):
        return make("add", other, self)

    def __sub__(self, other):
        return make("sub", self, other)

    def __rsub__(self, other):
        return make("sub", other, self)

    def __mul__(self, other):
        return make("mul", self, other)

    def __rmul__(self, other):
        return make("mul", other, self)

    def __truediv__(self, other):
        return make("div", self, other)

    def __rtruediv__(self, other):
        return make("div", other, self)

    def __pow__(self, other):
        return make("pow", self, other)

    def __neg__(self):
        return make("neg", self)

    @property
    def T(self):
        return make("transpose", self)

    def walk(self):
        yield self
        for part in self.parts:
            yield from part.walk()

    def at(self, name, value):
        """With `value` in place of the free symbol `name`."""
        if self.operation == "symbol":
            return lift(value) if self.label == name else self
        parts = [part.at(name, value) for part in self.parts]
        if self.operation in BINDERS and self.label == name:
            parts[0] = self.parts[0]
        return Expr(self.operation, tuple(parts), self.label)


def lift(value):
    return value if isinstance(value, Expr) else Expr("number", label=Fraction(value))


def make(operation, *parts, label=None):
    return Expr(operation, tuple(map(lift, parts)), label)


def symbol(name):
    return Expr("symbol", label=name)


def _scalar(value):
    return value.item() if np.size(value) == 1 and np.ndim(value) else value


def _product(a, b):
    return _scalar(a @ b) if np.ndim(a) and np.ndim(b) else a * b


def _inverse(matrix):
    if np.linalg.cond(np.atleast_2d(matrix)) > 1e4:
        raise FloatingPointError("nearly singular")
    return _scalar(np.linalg.inv(np.atleast_2d(matrix)))


def _quotient(a, b):
    if abs(b) < 1e-6:
        raise FloatingPointError("nearly a pole")
    return a / b


def _settled(value):
    """Rounding must not decide a jump."""
    return 0.0 if abs(value) < 1e-9 else value


# operation: (LaTeX with the parts in place of <0>, <1>, …; its value)
PLAIN = {
    "add": (r"\left(<0> + <1>\right)", lambda a, b: a + b),
    "sub": (r"\left(<0> - <1>\right)", lambda a, b: a - b),
    "mul": (r"\left(<0> \cdot <1>\right)", _product),
    "div": (r"\frac{<0>}{<1>}", _quotient),
    "pow": (r"\left(<0>\right)^{<1>}", lambda a, b: np.float64(_settled(a)) ** b),
    "neg": (r"\left(-<0>\right)", lambda a: -a),
    "exp": (r"\exp\left(<0>\right)", np.exp),
    "log": (r"\log\left(<0>\right)", lambda a: np.log(_settled(a))),
    "sqrt": (r"\sqrt{<0>}", lambda a: np.sqrt(_settled(a))),
    "abs": (r"\left|<0>\right|", np.abs),
    "sign": (r"\operatorname{sign}\left(<0>\right)", lambda a: np.sign(_settled(a))),
    "tanh": (r"\tanh\left(<0>\right)", np.tanh),
    "sin": (r"\sin\left(<0>\right)", np.sin),
    "cos": (r"\cos\left(<0>\right)", np.cos),
    "gamma": (r"\Gamma\left(<0>\right)", special.gamma),
    "max": (r"\max\left(<0>, <1>\right)", max),
    "min": (r"\min\left(<0>, <1>\right)", min),
    "step": (r"\mathbb{1}\left[<0> > <1>\right]", lambda a, b: float(_settled(a - b) > 0)),
    "delta": (r"\delta_{<0>, <1>}", lambda a, b: float(a == b)),
    "transpose": (r"\left(<0>\right)^\top", np.transpose),
    "inverse": (r"\left(<0>\right)^{-1}", _inverse),
    "trace": (r"\operatorname{tr}\left(<0>\right)", lambda a: np.trace(np.atleast_2d(a))),
    "det": (r"\det\left(<0>\right)", lambda a: np.linalg.det(np.atleast_2d(a))),
    "norm": (r"\left\|<0>\right\|_2", np.linalg.norm),
    "norm1": (r"\left\|<0>\right\|_1", lambda a: np.abs(a).sum()),
    "frobenius": (r"\left\|<0>\right\|_F", np.linalg.norm),
    "hadamard": (r"\left(<0> \odot <1>\right)", lambda a, b: a * b),
    "kronecker": (r"\left(<0> \otimes <1>\right)", lambda a, b: _scalar(np.kron(a, b))),
    "vec": (r"\operatorname{vec}\left(<0>\right)", lambda a: _scalar(np.reshape(a, (-1, 1), order="F"))),
    "diag": (r"\operatorname{diag}\left(<0>\right)", lambda a: _scalar(np.diag(np.ravel(a)))),
    "blocks": (r"\begin{pmatrix} <0> & <1> \\ <2> & <3> \end{pmatrix}", lambda a, b, c, d: np.block([[a, b], [c, d]])),
}


def _fold(combine):
    def rule(node, scope):
        body, lower, upper = node.parts
        indices = range(round(value(lower, scope)), round(value(upper, scope)) + 1)
        return combine([value(body, scope | {node.label: index}) for index in indices])

    return rule


def _function(node, scope):
    return lambda point: value(node.parts[0], scope | {node.label: point})


def _derivative(node, scope):
    """A five-point difference in each entry; the gradient of a scalar."""
    function, point = _function(node, scope), np.asarray(scope[node.label], dtype=float)
    slopes = []
    for unit in np.eye(point.size):
        near = [function(_scalar(point + k * 1e-3 * unit.reshape(point.shape))) for k in (-2, -1, 1, 2)]
        coarse, fine = (near[3] - near[0]) / 4e-3, (near[2] - near[1]) / 2e-3
        if not np.allclose(coarse, fine, rtol=1e-3, atol=1e-4):
            raise FloatingPointError("not smooth here")
        slopes.append((4 * fine - coarse) / 3)
    return slopes[0] if point.size == 1 else np.reshape(slopes, point.shape)


def _integral(node, scope):
    scope = scope | {"unbounded": True}
    lower, upper = (value(limit, scope) for limit in node.parts[1:])
    with np.errstate(over="ignore"):
        total, error, *trouble = integrate.quad(_function(node, scope), lower, upper, full_output=True)
    if len(trouble) > 1 or error > 1e-7 * (1 + abs(total)):
        raise FloatingPointError("the integral does not settle")
    return total


def _limit(node, scope):
    near, nearer = (_function(node, scope | {"unbounded": True})(point) for point in (1e6, 1e7))
    if abs(near - nearer) > 1e-3:
        raise FloatingPointError("the limit does not settle")
    return nearer + (nearer - near) / 9


def _minimum(node, scope):
    found = optimize.minimize_scalar(_function(node, scope), tol=1e-12)
    if not found.success or abs(found.x) > 1e4:
        raise FloatingPointError("no minimum")
    return found.fun


def _mean(node, scope):
    """Given `label`, over the outcomes that agree with the present one on that variable."""
    outcomes = [(p, o) for p, o in scope["outcomes"] if not node.label or o[node.label] == scope[node.label]]
    return sum(p * value(node.parts[0], scope | outcome) for p, outcome in outcomes) / sum(p for p, _ in outcomes)


def _covariance(node, scope):
    left, right = (node.parts * 2)[:2]
    return value(make("mean", left * right) - make("mean", left) * make("mean", right), scope)


BINDERS = {
    "sum": (r"\left(\sum_{<l>=<1>}^{<2>} <0>\right)", _fold(sum)),
    "product": (r"\left(\prod_{<l>=<1>}^{<2>} <0>\right)", _fold(np.prod)),
    "largest": (r"\left(\max_{<1> \le <l> \le <2>} <0>\right)", _fold(max)),
    "integral": (r"\left(\int_{<1>}^{<2>} <0> \, d<l>\right)", _integral),
    "limit": (r"\left(\lim_{<l> \to \infty} <0>\right)", _limit),
    "minimum": (r"\left(\min_{<l>} <0>\right)", _minimum),
}
SCOPED = BINDERS | {
    "symbol": ("<l>", lambda node, scope: scope[node.label]),
    "member": ("<l>_{<0>}", lambda node, scope: scope[node.label][round(value(node.parts[0], scope))]),
    "derivative": (r"\left(\frac{\partial}{\partial <l>} \left(<0>\right)\right)", _derivative),
    "mean": (r"\mathbb{E}\left[<0>\right]", _mean),
    "conditional": (r"\mathbb{E}\left[<0> \mid <l>\right]", _mean),
    "variance": (r"\operatorname{Var}\left[<0>\right]", _covariance),
    "covariance": (r"\operatorname{Cov}\left[<0>, <1>\right]", _covariance),
}


def value(node, scope):
    if node.operation == "number":
        return float(node.label)
    if node.operation in SCOPED:
        return SCOPED[node.operation][1](node, scope)
    result = PLAIN[node.operation][1](*[value(part, scope) for part in node.parts])
    # Beyond this, cancellation would drown the comparison.
    largest = np.abs(result).max() if isinstance(result, np.ndarray) else abs(result)
    if largest > 1e6 and not scope.get("unbounded"):
        raise FloatingPointError("too large")
    return result


def latex(node):
    if node.operation == "number":
        top, bottom = abs(node.label.numerator), node.label.denominator
        text = str(top) if bottom == 1 else rf"\frac{{{top}}}{{{bottom}}}"
        return text if node.label >= 0 else rf"\left(-{text}\right)"
    text = (PLAIN | SCOPED)[node.operation][0].replace("<l>", str(node.label))
    for place, part in enumerate(node.parts):
        text = text.replace(f"<{place}>", latex(part))
    return text
