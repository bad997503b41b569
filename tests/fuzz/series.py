"""Fuzz orders, infinite sums, sets, optimisers and ellipses. Each claim's truth is worked out here, without symsml.

python -m tests.fuzz.series --claims 3000
"""

import argparse
import math
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

import symsml
from symsml.checking import check_latex

TERMS = 6
# Each function of u, as LaTeX and as the coefficient of u^k at u = 0.
FUNCTIONS = {
    r"e^{{{}}}": lambda k: Fraction(1, math.factorial(k)),
    r"\log(1 + {})": lambda k: Fraction(-((-1) ** k), k) if k else 0,
    r"\sin({})": lambda k: Fraction((-1) ** (k // 2), math.factorial(k)) * (k % 2),
    r"\cos({})": lambda k: Fraction((-1) ** (k // 2), math.factorial(k)) * (1 - k % 2),
    r"\frac{{1}}{{1 + {}}}": lambda k: (-1) ** k,
    r"\sqrt{{1 + {}}}": lambda k: math.prod(Fraction(1, 2) - j for j in range(k)) / Fraction(math.factorial(k)),
}
# Each map of an objective, as LaTeX and as a function.
MAPS = {
    r"-{}": lambda v: -v,
    r"3 {}": lambda v: 3 * v,
    r"{} + 2": lambda v: v + 2,
    r"2 - {}": lambda v: 2 - v,
    r"\exp{}": math.exp,
    r"{}^3": lambda v: v**3,
    r"{}^2": lambda v: v**2,
    r"\frac{{1}}{{1 + \exp{}}}": lambda v: 1 / (1 + math.exp(v)),
    r"\log(1 + \exp{})": lambda v: math.log1p(math.exp(v)),
}
SETS = {
    "A": lambda a, b: a,
    "B": lambda a, b: b,
    r"A \cup B": lambda a, b: a or b,
    r"A \cap B": lambda a, b: a and b,
    r"A \setminus B": lambda a, b: a and not b,
    r"B \setminus A": lambda a, b: b and not a,
}
RELATED = {
    "": lambda a, b: True,
    r"A \subseteq B": lambda a, b: b or not a,
    r"A \cap B = \emptyset": lambda a, b: not (a and b),
}


class Claim(NamedTuple):
    latex: str
    given: tuple
    truth: bool


def times(p, q):
    return [sum(p[j] * q[k - j] for j in range(k + 1)) for k in range(TERMS)]


def written(number):
    number = Fraction(number)
    return rf"(\frac{{{number.numerator}}}{{{number.denominator}}})"


def shifted(name, offset):
    return name + (f"{offset:+}" if offset else "")


def power_series(random, variable):
    """A function of a small polynomial, with its first coefficients."""
    a, b = random.choice((-2, -1, 1, 2)), random.choice((0, 0, 1, -1))
    form = random.choice(list(FUNCTIONS))
    inner, power, total = [0, a, b, 0, 0, 0], [1, 0, 0, 0, 0, 0], [0] * TERMS
    for k in range(TERMS):
        total = [x + FUNCTIONS[form](k) * y for x, y in zip(total, power, strict=True)]
        power = times(power, inner)
    return form.format(rf"({a}) \cdot {variable} + ({b}) \cdot {variable}^2"), total


def expansion(random):
    variable, limit = random.choice(((r"\epsilon", ()), ("x", (r"x \to 0",)), (r"(\frac{1}{n})", (r"n \to \infty",))))
    text, exact = power_series(random, variable)
    if random.random() < 0.5:
        other, factor = power_series(random, variable)
        text, exact = rf"({text}) \cdot ({other})", times(exact, factor)
    claimed = exact[: random.randint(1, 3)]
    order, is_little = max(len(claimed) + random.choice((-1, 0, 0, 1)), 1), random.random() < 0.3
    claimed[random.randrange(len(claimed))] *= random.choice((1, 1, 1, -1, 2))
    right = " + ".join(rf"{written(c)} \cdot {variable}^{k}" if k else written(c) for k, c in enumerate(claimed))
    truth = all(exact[k] == [*claimed, *[0] * TERMS][k] for k in range(order + is_little))
    return Claim(f"{text} = {right} + {'Oo'[is_little]}({variable}^{order})", limit, truth)


def growth(random):
    def scale(name, p, q):
        return rf"{name}^{{{p.numerator}/{p.denominator}}}" + rf" \cdot (\log {name})^{q}" * bool(q)

    p, q = Fraction(random.randint(-4, 3), 2), random.randint(0, 1)
    order = (p + 1, q) if p > -1 else (Fraction(0), q + 1 if p == -1 else 0)
    gauge = order[0] + Fraction(random.choice((-1, 0, 0, 0, 1)), 2), random.randint(0, 2)
    return Claim(rf"\sum_{{t=1}}^T {scale('t', p, q)} = O({scale('T', *gauge)})", (), order <= gauge)


def discounted(random):
    """A series, against its first term and another series. Sequences that end tell whether they are equal."""
    start, lead, lag = random.randint(0, 1), random.randint(0, 2), random.randint(0, 1)
    second = [start, lead + 1, lag, 1, start + lead]
    second[random.randrange(5)] += random.choice((0, 0, 1, -1))
    rewards, gamma = [random.randint(1, 99) for _ in range(30)], Fraction(3, 7)

    def series(start, lead, lag):
        text = rf"\sum_{{k={start}}}^\infty \gamma^{{{shifted('k', -lag)}}} r_{{{shifted('t+k', lead)}}}"
        return text, sum(gamma ** (k - lag) * rewards[5 + k + lead] for k in range(start, 25 - lead))

    (left, value), (tail, rest) = series(start, lead, lag), series(*second[:3])
    right = rf"\gamma^{{{start - lag}}} r_{{{shifted('t', second[4])}}} + \gamma^{{{second[3]}}} {tail}"
    truth = value == gamma ** (start - lag) * rewards[5 + second[4]] + gamma ** second[3] * rest
    return Claim(f"{left} = {right}", (r"0 < \gamma < 1",), truth)


def tail_bound(random):
    start, low, high = random.randint(0, 2), random.randint(-2, 0), random.randint(1, 3)
    power, size = max(start + random.choice((-1, 0, 0, 1)), 0), max(-low, high) + random.choice((-1, 0, 0, 1))
    claim = rf"|\sum_{{t={start}}}^\infty \gamma^t r_t| \le \frac{{{size} \gamma^{power}}}{{1 - \gamma}}"
    return Claim(claim, (rf"{low} \le r_t \le {high}", r"0 < \gamma < 1"), power <= start and size >= max(-low, high))


def set_algebra(random):
    whole, first, second = random.sample(list(SETS), 3)
    sign, related = random.choice((1, 1, -1)), random.choice(list(RELATED))
    sums = [rf"\sum_{{i \in {name}}} x_i" for name in (whole, first, second)]
    regions = [region for region in product((False, True), repeat=2) if RELATED[related](*region)]
    truth = all(SETS[whole](*r) == SETS[first](*r) + sign * SETS[second](*r) for r in regions)
    given = tuple(filter(None, (r"A, B \subseteq \{1, \dots, n\}", related)))
    return Claim(f"{sums[0]} = {sums[1]} {'+' if sign > 0 else '-'} {sums[2]}", given, truth)


def optimisers(random):
    under, objective = random.choice(((r"\theta", r"f(\theta)"), (r"1 \le k \le K", "z_k"), (r"a \in A", "f(a)")))
    sides = []
    for _ in range(2):
        forms, best = random.sample(list(MAPS), random.randint(0, 2)), random.choice((max, min))
        text, values = objective, [0.4 * k - 3.05 for k in range(16)]
        for form in forms:
            text, values = form.format(f"({text})"), list(map(MAPS[form], values))
        ranks = sorted(range(len(values)), key=values.__getitem__, reverse=best is max)
        sides.append((rf"\arg\{best.__name__}_{{{under}}} ({text})", ranks))
    return Claim(f"{sides[0][0]} = {sides[1][0]}", (), sides[0][1] == sides[1][1])


def ellipsis(random):
    """b^j r_{t±j} written with dots, against a sum that may be off by one somewhere."""
    first, lead, way, short = random.randint(0, 1), random.randint(-1, 1), random.choice("+-"), random.randint(0, 1)
    step = 1 if way == "+" else -1
    terms = [f"{['', 'b', 'b^2'][j]} r_{{{shifted('t', lead + step * j)}}}" for j in (first, first + 1)]
    last = f"b^{{{shifted('n', -short)}}} r_{{{shifted('t' + way + 'n', lead - step * short)}}}"
    slips = [0, 0, 0]
    slips[random.randrange(3)] = random.choice((0, 0, 1, -1))
    limits = rf"\sum_{{j={first + slips[0]}}}^{{{shifted('n', slips[1] - short)}}}"
    right = rf"{limits} b^j r_{{{shifted('t' + way + 'j', lead + slips[2])}}}"
    return Claim(rf"{terms[0]} + {terms[1]} + \dots + {last} = {right}", (r"n \ge 4", "b > 0"), not any(slips))


GENERATORS = (expansion, growth, discounted, tail_bound, set_algebra, optimisers, ellipsis)


def judge(seed):
    """The generator's name, and what became of its claim."""
    generator = GENERATORS[seed % len(GENERATORS)]
    claim = generator(Random(seed))
    try:
        verdict = check_latex(claim.latex, claim.given).verdict
    except symsml.ReadError:
        return generator.__name__, "unread"
    is_wrong = verdict == ("refuted" if claim.truth else "proved")
    return generator.__name__, "WRONG" if is_wrong else f"{verdict} ({str(claim.truth).lower()})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    arguments, counts = parser.parse_args(), Counter()
    for seed in range(arguments.first, arguments.first + arguments.claims):
        counts[outcome := judge(seed)] += 1
        if "(" not in outcome[1]:
            print(seed, outcome[1], GENERATORS[seed % len(GENERATORS)](Random(seed)), flush=True)
    for (name, outcome), count in sorted(counts.items()):
        print(f"{count:8} {name}: {outcome}")
    return int(any("(" not in outcome for _, outcome in counts))


if __name__ == "__main__":
    raise SystemExit(main())
