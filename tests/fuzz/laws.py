"""Random claims about named laws, judged by NumPy and SciPy: `python -m tests.fuzz.laws --claims 2000`.

Each generator gives a claim with @ for one number, that number, and the givens. Half the claims get a wrong number.
"""

import argparse
from collections import Counter
from fractions import Fraction

import numpy as np
from scipy import stats

from symsml import check

NAMES = "uvwxy"


def written(value):
    exact = Fraction(float(value)).limit_denominator(10**6)
    return rf"(\frac{{{exact.numerator}}}{{{exact.denominator}}})"


def linear_model(random):
    """A mean or a variance in a normal model in which each variable is drawn given all before it."""
    size = int(random.integers(2, 5))
    weights = np.tril(random.integers(-1, 2, (size, size)), -1)
    shifts, spreads = random.integers(-2, 3, size), random.integers(1, 4, size)
    given = []
    for i in range(size):
        centre = " + ".join([f"({shifts[i]})", *[f"({weights[i, j]}) {NAMES[j]}" for j in range(i)]])
        bar = r" \mid " + ", ".join(NAMES[:i]) if i else ""
        given.append(rf"{NAMES[i]}{bar} \sim \mathcal{{N}}({centre}, {spreads[i]})")
    mixing = np.linalg.inv(np.eye(size) - weights)
    mean, cover = mixing @ shifts, mixing @ np.diag(spreads) @ mixing.T
    target, *others = random.permutation(size)
    seen = others[: random.integers(0, 3)]
    values = random.integers(-2, 3, len(seen))
    gain = np.linalg.solve(cover[np.ix_(seen, seen)], cover[seen, target]) if seen else np.zeros(0)
    centre, spread = mean[target] + gain @ (values - mean[seen]), cover[target, target] - gain @ cover[seen, target]
    events = ", ".join(f"{NAMES[i]} = {value}" for i, value in zip(seen, values, strict=True))
    subject = NAMES[target] + (rf" \mid {events}" if seen else "")
    forms = [
        (rf"{subject} \sim \mathcal{{N}}(@, {written(spread)})", centre),
        (rf"{subject} \sim \mathcal{{N}}({written(centre)}, @)", spread),
        (rf"\mathbb{{E}}[{subject}] = @", centre),
        (rf"\operatorname{{Var}}[{subject}] = @", spread),
    ]
    claim, value = forms[random.integers(len(forms))]
    return claim, value, given


def posterior_mean(random):
    a, b, c, k = (int(each) for each in random.integers(2, 6, 4))
    beta, gamma, inverse = stats.beta(a, b), stats.gamma(a, scale=1 / b), stats.invgamma(a, scale=b)
    models = [
        ("Beta", beta, rf"\mathrm{{Bin}}({k + c}, w)", lambda w: stats.binom.pmf(k, k + c, w)),
        ("Gamma", gamma, rf"\mathrm{{Poisson}}({c} w)", lambda w: stats.poisson.pmf(k, c * w)),
        ("Gamma", gamma, r"\mathrm{Exp}(w)", lambda w: stats.expon.pdf(k, scale=1 / w)),
        ("Gamma", gamma, rf"\mathcal{{N}}(1, \frac{{{c}}}{{w}})", lambda w: stats.norm.pdf(k, 1, np.sqrt(c / w))),
        ("InvGamma", inverse, rf"\mathcal{{N}}(1, {c} w)", lambda w: stats.norm.pdf(k, 1, np.sqrt(c * w))),
    ]
    name, prior, law, likelihood = models[random.integers(len(models))]
    steps = np.linspace(-40, 40, 8001)
    points = 1 / (1 + np.exp(-steps)) if name == "Beta" else np.exp(steps)
    mass = prior.pdf(points) * likelihood(points) * points * (1 - points if name == "Beta" else 1)
    given = [rf"w \sim \mathrm{{{name}}}({a}, {b})", rf"y \mid w \sim {law}"]
    return rf"\mathbb{{E}}[w \mid y = {k}] = @", mass @ points / mass.sum(), given


def simplex_moment(random):
    weights = random.integers(1, 5, 3)
    i, j = random.integers(0, 3, 2)
    if random.random() < 0.5:
        law, cover, entries = r"\mathrm{Dir}(a)", stats.dirichlet(weights).cov(), weights
    else:
        entries = weights / weights.sum()
        law, cover = r"\mathrm{Mult}(4, a)", stats.multinomial(4, entries).cov()
    given = [r"a \in \mathbb{R}^3", rf"x \sim {law}", *[f"a_{k} = {written(e)}" for k, e in enumerate(entries, 1)]]
    return rf"\operatorname{{Cov}}(x_{i + 1}, x_{j + 1}) = @", cover[i, j], given


def divergence(random):
    """A bound just above or below the divergence, which is found by summing over a grid."""
    a, b, c, d = (int(each) for each in random.integers(1, 5, 4))
    line = np.linspace(-100, 100, 40_000)
    pairs = [
        (rf"\mathcal{{N}}({a}, {b})", rf"\mathcal{{N}}({c}, {d})", stats.norm(a, b**0.5), stats.norm(c, d**0.5)),
        (rf"\mathrm{{Lap}}({a}, {b})", rf"\mathrm{{Lap}}({c}, {d})", stats.laplace(a, b), stats.laplace(c, d)),
        (rf"\mathrm{{Exp}}({a})", rf"\mathrm{{Exp}}({c})", stats.expon(0, 1 / a), stats.expon(0, 1 / c)),
    ]
    first, second, p, q = pairs[random.integers(len(pairs))]
    line = line[p.pdf(line) > 0]
    value = np.average(p.logpdf(line) - q.logpdf(line), weights=p.pdf(line))
    return rf"|\mathrm{{KL}}({first} \| {second}) - @| < \frac{{1}}{{100}}", round(value, 3), []


def geometric(random):
    """A moment or a probability of the number of trials, or of failures."""
    p, first, k = 1 / int(random.integers(2, 6)), int(random.integers(2)), int(random.integers(1, 5))
    law = stats.geom(p, loc=first - 1)
    forms = [
        (r"\mathbb{E}[N]", law.mean()),
        (r"\operatorname{Var}[N]", law.var()),
        (rf"\mathbb{{E}}[(N - {k})^2]", law.var() + (law.mean() - k) ** 2),
        (f"P(N = {k})", law.pmf(k)),
        (f"P(N > {k})", law.sf(k)),
        (rf"P(N \le {k})", law.cdf(k)),
        (f"P(N < {k})", law.cdf(k - 1)),
        (rf"P(N \ge {k})", law.sf(k - 1)),
    ]
    quantity, value = forms[random.integers(len(forms))]
    support = rf"\{{{first}, {first + 1}, \dots\}}"
    return f"{quantity} = @", value, [rf"N \sim \mathrm{{Geom}}({written(p)}) \text{{ on }} {support}"]


def wishart(random):
    """The factor between a moment and a formula in the scale, which SciPy gives at one scale."""
    size = int(random.integers(2, 4))
    degrees, root = size + int(random.integers(2, 6)), random.normal(size=(size, size))
    scale = root @ root.T + np.eye(size)
    law, inverse = stats.wishart(degrees, scale), np.linalg.inv(scale)
    forms = [
        (r"\mathbb{E}[W] = @ V", law.mean()[0, 0] / scale[0, 0]),
        (r"\mathbb{E}[W^{-1}] = @ V^{-1}", stats.invwishart(degrees, inverse).mean()[0, 0] / inverse[0, 0]),
        (r"\mathbb{E}[\operatorname{tr}(V^{-1} W)] = @", np.trace(inverse @ law.mean())),
        (r"\operatorname{Var}(W_{11}) = @ V_{11}^2", law.var()[0, 0] / scale[0, 0] ** 2),
        (
            r"\operatorname{Var}(W_{12}) = @ (V_{12}^2 + V_{11} V_{22})",
            law.var()[0, 1] / (scale[0, 1] ** 2 + scale[0, 0] * scale[1, 1]),
        ),
    ]
    claim, value = forms[random.integers(len(forms))]
    parameters = ", ".join(random.permutation(["V", str(degrees)]))
    return claim, value, [rf"V \in \mathbb{{S}}^{size}_{{++}}", rf"W \sim \mathcal{{W}}({parameters})"]


GENERATORS = (linear_model, linear_model, posterior_mean, simplex_moment, divergence, geometric, wishart)


def judge(seed):
    """The claim with its givens, whether it is true, and its verdict."""
    random = np.random.default_rng(seed)
    claim, value, given = GENERATORS[seed % len(GENERATORS)](random)
    is_true = bool(random.integers(2))
    claim = claim.replace("@", written(value if is_true else value + 0.5))
    return (claim, given), is_true, str(check(claim, given).verdict)


def is_wrong(is_true, verdict):
    return verdict == ("refuted" if is_true else "proved")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=2000)
    counts = Counter()
    for seed in range(parser.parse_args().claims):
        problem, is_true, verdict = judge(seed)
        counts[is_true, verdict] += 1
        if is_wrong(is_true, verdict):
            print("wrong:", seed, verdict, problem, flush=True)
    print(dict(counts))
