"""Claims that are true by construction, and mutants of them that are mostly false."""

from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from random import Random

from tests.fuzz import rules as r
from tests.fuzz.expressions import Expr, latex, lift, make, symbol
from tests.fuzz.worlds import GIVEN, givens

KINDS = {
    **dict.fromkeys("abc", "a"),
    **dict.fromkeys("pq", "p"),
    **dict.fromkeys("fg", "f"),
    **dict.fromkeys("uv", "u"),
    **dict.fromkeys("ABCD", "A"),
    **dict.fromkeys("SP", "S"),
    **dict.fromkeys("hk", "h"),
    **dict.fromkeys("XY", "X"),
    "r": "r",
}
LEAVES = {
    "a": [*map(symbol, "abcabcpty"), lift(2), lift(-3)],
    "p": [*map(symbol, "pspst"), lift(2)],
    "f": [r.member("h"), r.member("z"), r.member("h"), r.member("z"), r.member("r"), r.BETA, r.i],
    "r": [r.member("r"), r.member("r"), r.RHO],
    "u": [*map(symbol, "uv")],
    "A": [*map(symbol, "ABABSMQ")],
    "S": [symbol("S")],
    "h": [r.x],
    "X": [*map(symbol, "XY")],
}
BUILDERS = {
    "a": [
        *[lambda a, b: a + b, lambda a, b: a * b, lambda a, b: a - b, lambda a, p: a / p, lambda a: a**2],
        *[lambda p: r.log(p), lambda a: r.absolute(a), lambda f: r.total(f), lambda u, v: u.T * v, lambda A: r.tr(A)],
    ],
    "p": [lambda p, q: p + q, lambda p, q: p / q, lambda a: r.exp(a), lambda a, p: a**2 + p, lambda p: r.sqrt(p)],
    "f": [lambda f, g: f * g, lambda f, a: f + a, lambda f, a: a * f, lambda r: make("log", r), lambda f: r.exp(f)],
    "r": [lambda f: r.exp(f), lambda f, p: f**2 + p, lambda r, p: r * p],
    "u": [lambda u, v: u - v, lambda A, u: A * u, lambda a, u: a * u, lambda u, v: r.had(u, v)],
    "A": [lambda A, B: A * B, lambda A, B: A + B, lambda A: A.T, lambda u, v: r.ID + u * v.T, lambda S: r.inv(S)],
    "S": [lambda A, p: A.T * A + p * r.ID, lambda S: r.inv(S), lambda S, p: p * S, lambda p: p * r.ID + r.R * r.R.T],
    "h": [lambda h, a: h * a + 1, lambda h: h**2, lambda h, k: h * k, lambda h: r.exp(h), lambda h, a: r.sin(h + a)],
    "X": [lambda X, Y: X * Y, lambda X, a: X - a, lambda X, Y, a: X + a * Y, lambda X: r.absolute(X)],
}
REWRITES = {"a": r.SCALARS, "u": r.VECTORS, "A": r.MATRICES}
SWAPS = {"add": "sub", "sub": "add", "max": "min", "min": "max", "sin": "cos", "cos": "sin", "variance": "mean"}
REMOVABLE = ("neg", "transpose", "inverse", "abs", "sqrt", "sign")
NAMESAKES = dict(zip("abcpsuvABSMQXY", "bcaapvuBAAAAYX", strict=True))


@dataclass(frozen=True)
class Claim:
    left: Expr
    relation: str
    right: Expr
    dropped: str | None = None
    is_mutant: bool = False

    @cached_property
    def names(self):
        nodes = [node for side in (self.left, self.right) for node in side.walk()]
        names = {node.label for node in nodes if node.operation in ("symbol", "member", "conditional", "derivative")}
        return names | ({"n"} if "I_n" in names else set())

    @property
    def latex(self):
        return f"{latex(self.left)} {self.relation} {latex(self.right)}"

    @property
    def given(self):
        return givens(self.names, self.dropped)


def generate(seed):
    random = Random(seed)
    pools = [r.SCALARS, r.VECTORS + r.MATRICES, r.EQUATIONS, r.INEQUALITIES]
    (pool,) = random.choices(pools, [10, 3, 5, 2])
    left, right = _applied(random.choice(pool), random, random.choices([0, 1, 2], [60, 38, 2])[0])
    relation = r"\le" if pool is r.INEQUALITIES else "="
    claim = Claim(left, relation, right)
    return _mutant(claim, random) if random.random() < 0.6 else claim


def _applied(rule, random, depth):
    """Both sides of the rule, each on its own form of the same arguments."""
    arguments = [_forms(KINDS[name], random, depth) for name in signature(rule).parameters]
    return tuple(rule(*[forms[side] for forms in arguments])[side] for side in (0, 1))


def _forms(kind, random, depth):
    """Two expressions of one value."""
    if depth == 0 or random.random() < 0.35:
        return (random.choice(LEAVES[kind]),) * 2
    if kind in REWRITES and random.random() < 0.25:
        # The variable x must not be bound twice, nor be free where it is bound.
        forms = _applied(random.choice(REWRITES[kind]), random, depth - 1)
        if not any(node.label == "x" for node in forms[0].walk()):
            return forms
    builder = random.choice(BUILDERS[kind])
    return _applied(_twice(builder), random, depth - 1)


def _twice(builder):
    def rule(*arguments):
        return (builder(*arguments),) * 2

    rule.__signature__ = signature(builder)
    return rule


def _mutant(claim, random):
    weakenable = sorted(name for name in claim.names if GIVEN.get(name, ([], []))[1])
    if weakenable and random.random() < 0.3:
        return Claim(claim.left, claim.relation, claim.right, random.choice(weakenable), True)
    if claim.relation != "=" and random.random() < 0.25:
        return Claim(claim.left, random.choice(["<", r"\ge"]), claim.right, None, True)
    sides = [claim.left, claim.right]
    side = random.randrange(2)
    options = list(_mutations(sides[side], random))
    sides[side] = random.choice(options) if options else 2 * sides[side]
    return Claim(sides[0], claim.relation, sides[1], None, True)


def _mutations(node, random):
    """The expressions that differ from this one in one place, with the same shape."""
    if node.operation == "number":
        yield lift(node.label + random.choice([1, -1]))
    elif node.operation == "symbol" and node.label in NAMESAKES:
        yield symbol(NAMESAKES[node.label])
    elif node.operation in SWAPS:
        yield Expr(SWAPS[node.operation], node.parts, node.label)
    elif node.operation in REMOVABLE and (node.operation != "transpose" or _is_square(node.parts[0])):
        yield node.parts[0]
    elif node.operation == "div" and all(part.operation in ("symbol", "number") for part in node.parts):
        yield Expr("div", node.parts[::-1])
    elif node.operation == "mul" and all(map(_is_square, node.parts)):
        yield Expr("mul", node.parts[::-1])
    for place, part in enumerate(node.parts):
        for changed in _mutations(part, random):
            yield Expr(node.operation, (*node.parts[:place], changed, *node.parts[place + 1 :]), node.label)


def _is_square(node):
    return all(part.label in tuple("ABSMQW") for part in node.walk() if part.operation == "symbol") and all(
        part.operation in ("symbol", "mul", "add", "sub", "transpose", "inverse") for part in node.walk()
    )
