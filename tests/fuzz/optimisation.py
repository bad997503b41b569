"""Generated claims about descent methods, judged by NumPy on quadratics with any spectrum and on log-cosh functions.

Each claim is a textbook bound with its numbers drawn at random, so that some are true and some are false.

python -m tests.fuzz.optimisation --claims 2000
"""

import argparse
from collections import Counter
from fractions import Fraction
from random import Random
from types import SimpleNamespace

import numpy as np

from symsml.checking import check_latex

GRAD, OTHER = r"\nabla f(x)", r"\nabla f(y)"
# LaTeX, and its value.
QUANTITIES = {
    "drop": ("(f(x) - f(y))", lambda w: w.f(w.x) - w.f(w.y)),
    "gap": ("(f(x) - f(x^*))", lambda w: w.f(w.x) - w.f(w.best)),
    "next gap": ("(f(y) - f(x^*))", lambda w: w.f(w.y) - w.f(w.best)),
    "slope": (rf"\|{GRAD}\|^2", lambda w: w.g(w.x) @ w.g(w.x)),
    "change": (rf"\|{GRAD} - {OTHER}\|^2", lambda w: np.sum((w.g(w.x) - w.g(w.y)) ** 2)),
    "monotone": (rf"\langle {GRAD} - {OTHER}, x - y \rangle", lambda w: (w.g(w.x) - w.g(w.y)) @ (w.x - w.y)),
    "progress": (rf"\langle {GRAD}, x - x^* \rangle", lambda w: w.g(w.x) @ (w.x - w.best)),
    "step": (r"\|x - y\|^2", lambda w: np.sum((w.x - w.y) ** 2)),
    "distance": (r"\|x - x^*\|^2", lambda w: np.sum((w.x - w.best) ** 2)),
    "next distance": (r"\|y - x^*\|^2", lambda w: np.sum((w.y - w.best) ** 2)),
}
# The power of a curvature that makes each quantity a value of f.
UNITS = {"slope": -1, "change": -1, "step": 1, "distance": 1, "next distance": 1}
WORDS = {"smooth": r"f \text{ is } L\text{-smooth}", "convex": r"f \text{ is convex}"}
WORDS["strong"] = r"f \text{ is } \mu\text{-strongly convex}"
FORMULAS = {
    "convex": r"f(v) \ge f(u) + \langle \nabla f(u), v - u \rangle \text{ for all } u, v",
    "strong": r"f(v) \ge f(u) + \nabla f(u)^\top (v - u) + \frac{\mu}{2} \|v - u\|^2 \text{ for all } u, v",
}


def generate(seed):
    random = Random(seed)
    traits = random.choice([("smooth",), ("convex",), ("strong",), ("smooth", "convex"), ("smooth", "strong")])
    given = [r"f: \mathbb{R}^d \to \mathbb{R}", r"x, y, x^* \in \mathbb{R}^d", r"0 < \mu \le L"]
    given += [FORMULAS[each] if each in FORMULAS and random.random() < 0.3 else WORDS[each] for each in traits]
    given.append(r"x^* \text{ is a minimizer of } f")
    step = random.choice([None, Fraction(1, 2), 1, 2])
    given += [rf"y = x - \frac{{{float(step)}}}{{L}} {GRAD}"] if step else []
    sides, texts = [], []
    for name in random.sample(sorted(QUANTITIES), 2):
        number, constant, unit = random.choice([0.5, 1, 1, 2, 4]), random.choice(["L", r"\mu"]), UNITS.get(name, 0)
        sides.append((name, number, constant, unit))
        texts.append(rf"{number} \cdot {f'{constant}^{{{unit}}} ' if unit else ''}{QUANTITIES[name][0]}")
    return SimpleNamespace(latex=r" \le ".join(texts), given=tuple(given), traits=traits, step=step, sides=sides)


def world(claim, random):
    """f is a sum over coordinates, with curvatures that the traits allow and its least value at `best`."""
    mu, top = np.sort(np.exp(random.uniform(-3, 3, 2)))
    low = mu if "strong" in claim.traits else 0
    high = top if "smooth" in claim.traits else top * 100
    size = random.integers(1, 3)
    base = low + (high - low) * random.choice([0, 1e-4, 0.01, 1, random.random()], size)
    bump = (high - base) * random.choice([0, 1, random.random()], size)
    best, x, y = random.normal(size=(3, size)) * np.exp(random.uniform(-2, 2, (3, 1)))
    wavy = claim.traits == ("smooth",) and random.random() < 0.5
    shape, slope = (lambda v: 1 - np.cos(v), np.sin) if wavy else (lambda v: np.logaddexp(v, -v), np.tanh)

    def f(u):
        return np.sum(base * (u - best) ** 2 / 2 + bump * shape(u - best))

    def g(u):
        return base * (u - best) + bump * slope(u - best)

    y = x - float(claim.step) / top * g(x) if claim.step else y
    return SimpleNamespace(f=f, g=g, x=x, y=y, best=best, constants={"L": top, r"\mu": mu})


def oracle_refutes(claim, tries):
    random = np.random.default_rng(0)
    for _ in range(tries):
        w = world(claim, random)
        left, right = (n * w.constants[c] ** unit * QUANTITIES[name][1](w) for name, n, c, unit in claim.sides)
        if left > right + 1e-7 * (1 + abs(left) + abs(right)):
            return True
    return False


def judge(seed):
    claim = generate(seed)
    result = check_latex(claim.latex, claim.given, search=False)
    if "bug in symsml" in result.reason:
        return "contradicted itself"
    if result.verdict == "proved" and oracle_refutes(claim, 150):
        return "proved but false"
    if result.verdict == "refuted" and not oracle_refutes(claim, 5000):
        return "refuted, unconfirmed"
    return str(result.verdict)


def main(judge=judge):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    arguments, counts = parser.parse_args(), Counter()
    for seed in range(arguments.first, arguments.first + arguments.claims):
        counts[outcome := judge(seed)] += 1
        if " " in outcome:
            print(f"seed {seed}: {outcome}", flush=True)
    print(dict(counts))
    return int(any(" " in outcome for outcome in counts))


if __name__ == "__main__":
    raise SystemExit(main())
