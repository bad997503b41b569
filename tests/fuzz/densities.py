"""Fuzz the claims about unspecified laws against NumPy, on joint tables.

A claim is an expression and the same after some true rewrites, or that with one slip. The oracle decides which hold.

python -m tests.fuzz.densities --claims 10000
"""

import argparse
from collections import Counter
from random import Random

import numpy as np

import symsml
from symsml.budget import Budget
from symsml.elaboration.densities.reading import read_densities
from symsml.errors import attempt
from symsml.names.choices import Choices
from symsml.provers.densities import methods_of_proof

NAMES = "xyzw"
FAULTS = ("proved but false", "refuted but true", "crashed")
STEP = 1e-20  # of the complex step, which gives derivatives to full precision
LAWS = {"p": r"p_\theta", "q": "q"}


def latex(node):
    """Expressions are tuples, whose first item is the operation."""
    kind, *parts = node
    texts = [latex(part) if isinstance(part, tuple) else part for part in parts]
    if kind == "density":
        law, drawn, given = parts
        return f"{LAWS[law]}({', '.join(drawn)}{' | ' * bool(given)}{', '.join(given)})"
    if kind == "f":
        return f"{'fghb'[len(parts[0]) - 1]}({', '.join(parts[0])})"
    forms = {
        "number": "{}",
        "+": "({} + {})",
        "-": "({} - {})",
        "*": r"({} \cdot {})",
        "/": r"\frac{{{}}}{{{}}}",
        "log": r"\log({})",
        "sum": r"\left(\sum_{{{}}} {}\right)",
        "mean": r"\mathbb{{E}}_{{{}}}[{}]",
        "kl": r"\mathrm{{KL}}({} \| {})",
        "gradient": r"\left(\nabla_\theta ({})\right)",
    }
    return forms[kind].format(*texts)


class World:
    """Tables for p, which obeys the graph `parents` and depends on θ, for q, and for the functions."""

    def __init__(self, parents, seed):
        self.parents, random = parents, np.random.default_rng(seed)
        self.size = 2 + seed % 2
        shapes = [[self.size if name in (v, *parents[v]) else 1 for name in NAMES] for v in NAMES]
        self.logits = [random.normal(size=(2, *shape)) * (1 + seed % 3) for shape in shapes]
        self.q = np.exp(random.normal(size=[self.size] * 4) * (1 + seed % 3))
        self.functions = [np.exp(random.normal(size=[self.size] * arity)) for arity in range(1, 5)]

    def joint(self, law, theta):
        if law == "q":
            return self.q / self.q.sum()
        weights = [np.exp(base + theta * slope) for base, slope in self.logits]
        tables = [each / each.sum(axis, keepdims=True) for axis, each in enumerate(weights)]
        return tables[0] * tables[1] * tables[2] * tables[3]

    def total(self, array, names):
        shape = [self.size if name in names else length for name, length in zip(NAMES, array.shape, strict=True)]
        return np.broadcast_to(array, shape).sum(tuple(NAMES.index(name) for name in names), keepdims=True)

    def value(self, node, theta=0.0):
        """An array with one axis for each variable."""
        kind, *parts = node
        if kind == "density":
            law, drawn, given = parts
            whole = self.total(self.joint(law, theta), set(NAMES) - set(drawn + given))
            return whole / self.total(whole, drawn)
        if kind == "f":
            grid = np.indices([self.size] * 4)
            return self.functions[len(parts[0]) - 1][tuple(grid[NAMES.index(name)] for name in parts[0])]
        if kind == "number":
            return np.full([1] * 4, float(parts[0]))
        if kind == "sum":
            return self.total(self.value(parts[1], theta), parts[0])
        if kind == "gradient":
            return self.value(parts[0], STEP * 1j).imag / STEP
        values = [self.value(part, theta) for part in parts]
        if kind in ("mean", "kl"):
            body = values[1] if kind == "mean" else np.log(values[0] / values[1])
            return self.total(values[0] * body, parts[0][2])
        return {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "log": np.log}[kind](*values)


def density(random, law=None):
    names = random.sample(NAMES, random.randint(1, 3))
    cut = random.randint(1, min(2, len(names)))
    return "density", law or random.choice("ppq"), "".join(names[:cut]), "".join(names[cut:])


def positive(random, depth):
    kind = random.choice(["density", "density", "f", *(["*", "/", "+", "mean", "sum"] if depth else [])])
    if kind in ("density", "f"):
        return density(random) if kind == "density" else ("f", "".join(random.sample(NAMES, random.randint(1, 2))))
    first = {"mean": density(random), "sum": random.choice(NAMES)}.get(kind) or positive(random, depth - 1)
    return kind, first, positive(random, depth - 1)


def divergence(random):
    _, law, drawn, given = density(random)
    return (
        "kl",
        ("density", law, drawn, given),
        ("density", "pq".replace(law, ""), drawn, given[: random.randint(0, 1)]),
    )


def expression(random, depth=2):
    kind = random.choice(["positive", "log", "kl", *(["mean", "mean", "+", "-"] if depth else [])])
    if kind in ("positive", "log", "kl"):
        inner = positive(random, min(depth, 1) + 1)
        return {"positive": inner, "log": ("log", inner), "kl": divergence(random)}[kind]
    return kind, density(random) if kind == "mean" else expression(random, depth - 1), expression(random, depth - 1)


def rewrites(node, parents, random):
    """Expressions with the same value, for any tables that obey the graph."""
    kind, *parts = node
    if kind == "density":
        law, drawn, given = parts
        if given:
            yield "/", ("density", law, drawn + given, ""), ("density", law, given, "")
            likelihood = "*", ("density", law, given[0], drawn + given[1:]), ("density", law, drawn, given[1:])
            yield "/", likelihood, ("density", law, given[0], given[1:])
        if drawn[1:]:
            yield "*", ("density", law, drawn[0], drawn[1:] + given), ("density", law, drawn[1:], given)
        for other in sorted(set(NAMES) - set(drawn + given)):
            yield "sum", other, ("density", law, drawn + other, given)
            yield "mean", ("density", law, other, given), ("density", law, drawn, other + given)
        earlier = NAMES[: NAMES.index(drawn[0])]
        if law == "p" and not drawn[1:] and set(parents[drawn]) <= set(given) <= set(earlier):
            yield from [("density", law, drawn, parents[drawn]), ("density", law, drawn, earlier)] * 4
    elif kind == "log" and parts[0][0] in "*/":
        yield "+" if parts[0][0] == "*" else "-", ("log", parts[0][1]), ("log", parts[0][2])
    elif kind == "kl":
        yield "mean", parts[0], ("log", ("/", *parts))
    elif kind == "mean":
        weight, body = parts
        summed = "*", weight, body
        for name in weight[2]:
            summed = "sum", name, summed
        yield summed
        other = "density", "pq".replace(weight[1], ""), *weight[2:]
        yield "mean", other, ("*", ("/", weight, other), body)
        if body[0] in "+-":
            yield body[0], ("mean", weight, body[1]), ("mean", weight, body[2])
    elif kind == "gradient" and parts[0][0] == "mean":
        _, weight, body = parts[0]
        yield "mean", weight, ("+", ("*", body, ("gradient", ("log", weight))), ("gradient", body))


def slips(node, random):
    kind, *parts = node
    if kind == "density":
        law, drawn, given = parts
        yield "density", "pq".replace(law, ""), drawn, given
        yield from [("density", law, given, drawn), ("density", law, drawn, given[1:])] if given else []
        yield from (("density", law, drawn, given + other) for other in NAMES if other not in drawn + given)
    elif kind in "+-*/":
        yield {"+": "-", "-": "+", "*": "/", "/": "*"}[kind], *parts
        yield parts[0]
    elif kind == "sum":
        yield "sum", random.choice(NAMES), parts[1]
    elif kind == "mean":
        yield parts[1]
        yield "mean", density(random), parts[1]


def changed(node, options, random):
    """The expression with one part replaced by one of its options. The law of a mean or a divergence stays whole."""
    inner = [place for place, part in enumerate(node) if isinstance(part, tuple)]
    inner = {"mean": inner[1:], "kl": []}.get(node[0], inner)
    own = list(options(node))
    if own and (not inner or random.random() < 0.45):
        return random.choice(own)
    if not inner:
        return node
    place = random.choice(inner)
    return *node[:place], changed(node[place], options, random), *node[place + 1 :]


def graph_givens(parents, random):
    if random.random() < 0.5:
        factors = " ".join(latex(("density", "p", name, parents[name])) for name in NAMES)
        return [f"{latex(('density', 'p', NAMES, ''))} = {factors}"]
    givens = []
    for place, name in enumerate(NAMES):
        if others := [each for each in NAMES[:place] if each not in parents[name]]:
            condition = r" \mid " + ", ".join(parents[name]) if parents[name] else ""
            givens.append(rf"{name} \perp {', '.join(others)}{condition}")
    return givens


def table_claim(seed):
    """A claim, its givens, and whether the oracle finds that it holds, or None if it is not defined."""
    random = Random(seed)
    share = random.choice([1, 1, 0.5])
    parents = {name: "".join(v for v in NAMES[:place] if random.random() < share) for place, name in enumerate(NAMES)}
    left = expression(random)
    left = right = ("gradient", left) if random.random() < 0.15 else left
    for _ in range(random.randint(1, 4)):
        right = changed(right, lambda node: rewrites(node, parents, random), random)
    sign = "="
    if left[0] != "gradient" and random.random() < 0.25:
        weight, body = density(random), positive(random, 1)
        jensen = "-", ("log", ("mean", weight, body)), ("mean", weight, ("log", body))
        left, sign = ("+", left, random.choice([divergence(random), jensen])), r"\ge"
    if random.random() < 0.5:
        left, right = (changed(left, lambda n: slips(n, random), random), right)[:: random.choice([1, -1])]
    givens = [
        r"p_\theta, q \text{ are probability mass functions}",
        *(graph_givens(parents, random) if share < 1 else []),
    ]
    worlds = [World(parents, draw) for draw in range(4 if sign == "=" else 60)]
    with np.errstate(all="ignore"):
        sides = [np.broadcast_arrays(world.value(left), world.value(right)) for world in worlds]
    gaps = np.concatenate([((a - b) / (1 + abs(a) + abs(b))).ravel() for a, b in sides])
    holds = bool(np.all(gaps > -1e-7) and (sign != "=" or np.all(gaps < 1e-7)))
    return f"{latex(left)} {sign} {latex(right)}", givens, holds if np.isfinite(gaps).all() else None


def sequence_claim(seed):
    """The chain rule for x_1, …, x_T in one of its forms, perhaps with an index that is off by one."""
    random = Random(seed)
    is_markov, is_short, shift, first = (random.random() < 0.5, random.random() < 0.4, *random.choices([0, 1], k=2))
    first = max(first, int(is_short))
    # The first and last t, the member that is drawn, the last that is given, and the ends of the two stretches.
    offsets = [1 + first - shift, -shift, shift, shift - 1, 0, first]
    if random.random() < 0.5:
        offsets[random.randrange(len(offsets))] += random.choice([-1, 1])
    lower, upper, drawn, last, whole, head = offsets
    shown = lambda base, offset: base + (f"{offset:+}" if offset else "")  # noqa: E731
    given = f"x_{{{'' if is_short else '1:'}{shown('t', last)}}}"
    step, start = f"p(x_{{{shown('t', drawn)}}} | {given})", f"p(x_{{1:{head}}})" if head > 0 else "1"
    limits, joint = f"_{{t={lower}}}^{{{shown('T', upper)}}}", f"p(x_{{1:{shown('T', whole)}}})"
    claim = random.choice(
        [rf"{joint} = {start} \prod{limits} {step}", rf"\log {joint} = \log({start}) + \sum{limits} \log {step}"]
    )
    generator = np.random.default_rng(seed)
    table = generator.random([2] * 9) + 0.1  # the axes are x_{-1}, …, x_7
    if is_markov:
        table = np.ones([2] * 9)
        for axis in range(8):
            table = table * (generator.random([2, 2]) + 0.1).reshape([1] * axis + [2, 2] + [1] * (7 - axis))

    def mass(members):
        return table.sum(tuple(axis for axis in range(9) if axis - 1 not in members), keepdims=True) / table.sum()

    holds = True
    for length in range(1, 6):
        value = mass(range(1, head + 1))
        for t in range(lower, length + upper + 1):
            known = {t + last} if is_short else set(range(1, t + last + 1))
            value = value * mass({t + drawn, *known}) / mass(known)
        holds &= np.allclose(value, mass(range(1, length + whole + 1)))
    return claim, [r"p \text{ is a mass function}", *[r"x_t \text{ is a Markov chain}"] * is_markov], holds


def judge(seed):
    claim, givens, holds = sequence_claim(seed) if seed % 8 == 0 else table_claim(seed)
    if holds is None:
        return "not defined"
    try:
        verdict = symsml.check(claim, givens).verdict
        # A counterexample would hide a wrong proof, so the provers alone get each false claim too.
        problem = None if holds else attempt(read_densities, claim, givens, Choices({}))
        if not holds and (verdict == "proved" or (problem and attempt(methods_of_proof, problem, Budget(30_000)))):
            return "proved but false"
    except Exception:
        return "crashed"
    return "refuted but true" if holds and verdict == "refuted" else f"{verdict} ({str(holds).lower()})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options, counts = parser.parse_args(), Counter()
    for seed in range(options.first, options.first + options.claims):
        counts[outcome := judge(seed)] += 1
        if outcome in FAULTS:
            print(seed, outcome, *(sequence_claim if seed % 8 == 0 else table_claim)(seed)[:2], flush=True)
    print(*(f"{count:7} {outcome}" for outcome, count in counts.most_common()), sep="\n")
    return int(any(counts[fault] for fault in FAULTS))


if __name__ == "__main__":
    raise SystemExit(main())
