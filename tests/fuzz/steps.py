"""Generated steps about posteriors after a sample, means given the past, iterates and eigenvectors, judged by NumPy.

Each generator gives a true step with @ for some of its factors, the givens, and a function that draws an instance and
returns by how much the step fails there. Most claims get another number for one factor.

python -m tests.fuzz.steps --claims 2000
"""

from random import Random
from types import SimpleNamespace

import numpy as np
from numpy.linalg import matrix_power, norm
from scipy import stats
from scipy.linalg import expm

from symsml.checking import check_latex
from tests.fuzz.optimisation import main

SUM = r"\sum_{i=1}^n x_i"
POSITIVE = np.exp(np.linspace(-25, 8, 3001))
UNIT = 1 / (1 + np.exp(-np.linspace(-25, 25, 3001)))
# The prior, the law of a datum, the posterior, a grid with its widths, and the three as SciPy has them.
CONJUGATES = (
    (
        r"\mathrm{Beta}(a, b)",
        r"\mathrm{Bern}(w)",
        rf"\mathrm{{Beta}}(a + @ {SUM}, b + @ n - @ {SUM})",
        (UNIT, UNIT * (1 - UNIT)),
        (stats.beta, stats.bernoulli, lambda a, b, s, n, c: stats.beta(a + c[0] * s, b + c[1] * n - c[2] * s)),
    ),
    (
        r"\mathrm{Gamma}(a, b)",
        r"\mathrm{Poisson}(w)",
        rf"\mathrm{{Gamma}}(a + @ {SUM}, b + @ n)",
        (POSITIVE, POSITIVE),
        (lambda a, b: gamma(a, b), stats.poisson, lambda a, b, s, n, c: gamma(a + c[0] * s, b + c[1] * n)),
    ),
    (
        r"\mathrm{Gamma}(a, b)",
        r"\mathrm{Exp}(w)",
        rf"\mathrm{{Gamma}}(a + @ n, b + @ {SUM})",
        (POSITIVE, POSITIVE),
        (lambda a, b: gamma(a, b), lambda w: gamma(1, w), lambda a, b, s, n, c: gamma(a + c[0] * n, b + c[1] * s)),
    ),
)


def gamma(shape, rate):
    return stats.gamma(shape, scale=1 / rate)


def posterior_after_a_sample(random):
    prior, datum, posterior, (grid, widths), (prior_law, datum_law, claimed_law) = random.choice(CONJUGATES)
    sample = random.choice(["x_{1:n}", r"x_1, \dots, x_n"])
    drawn = random.choice(
        [
            [rf"x_1, \dots, x_n \mid w \overset{{iid}}{{\sim}} {datum}"],
            [rf"x_i \mid w \sim {datum}", r"x_1, \dots, x_n \text{ are independent given } w"],
        ]
    )

    def gap(c, numbers):
        (a, b), n = numbers.uniform(2, 4, 2), numbers.integers(1, 4)
        data = datum_law(0.6).rvs(n, random_state=numbers)
        law = datum_law(grid[:, None])
        mass = prior_law(a, b).pdf(grid) * widths * (law.pmf if hasattr(law, "pmf") else law.pdf)(data).prod(axis=1)
        found = [np.average(grid**power, weights=mass) for power in (1, 2)]
        claimed = claimed_law(a, b, data.sum(), n, c)
        return np.nan_to_num(np.abs(np.subtract(found, [claimed.moment(1), claimed.moment(2)])).max())

    return rf"w \mid {sample} \sim {posterior}", [rf"w \sim {prior}", *drawn], gap


def noisy_step(random):
    """One step of stochastic descent on a quadratic, whose noise takes two values."""
    opening, closing = random.choice([("_t[", "]"), ("[", r" \mid \mathcal{F}_t]"), ("[", r" \mid x_t]")])
    slope, is_centred = r"\nabla f(x_t)", random.random() < 0.5

    def mean(body):
        return rf"\mathbb{{E}}{opening}{body}{closing}"

    noise = rf"\|g_t - {slope}\|^2" if is_centred else r"\|g_t\|^2"
    second = rf"(@ \sigma^2 + @ \|{slope}\|^2)" if is_centred else r"@ \sigma^2"
    is_of_values = random.random() < 0.5
    if is_of_values:
        claim = rf"{mean('f(x_{t+1})')} \le f(x_t) - @ \eta \|{slope}\|^2 + \frac{{L \eta^2}}{{2}} \cdot {second}"
    else:
        before = rf"\|x_t - z\|^2 - @ \cdot 2 \eta \langle {slope}, x_t - z \rangle"
        claim = mean(r"\|x_{t+1} - z\|^2") + rf" \le {before} + \eta^2 \cdot {second}"
    given = [r"f : \mathbb{R}^d \to \mathbb{R} \text{ is } L\text{-smooth}", r"z \in \mathbb{R}^d \text{ is fixed}"]
    given += [r"\eta > 0", r"x_{t+1} = x_t - \eta g_t", f"{mean('g_t')} = {slope}", rf"{mean(noise)} \le \sigma^2"]

    def gap(c, numbers):
        top, eta, x, z, spread = np.exp(numbers.uniform(-3, 3, 5)) * [1, 1, 1, numbers.choice([-1, 1]), 1]
        curvature = top * numbers.choice([1, numbers.uniform(-1, 1)])
        gradient = curvature * x
        after = x - eta * (gradient + np.array([spread, -spread]))
        bound = c[1] * spread**2 + c[2] * gradient**2 if is_centred else c[1] * (spread**2 + gradient**2)
        if is_of_values:
            sides = np.mean(curvature * after**2 / 2), curvature * x**2 / 2 - c[0] * eta * gradient**2
        else:
            sides = np.mean((after - z) ** 2), (x - z) ** 2 - c[0] * 2 * eta * gradient * (x - z)
        right = sides[1] + eta**2 * bound * (top / 2 if is_of_values else 1)
        return (sides[0] - right) / (1 + abs(right))

    return claim, given, gap


def raised_iterates(random):
    """Descent on a quadratic, with the steps as superscripts."""
    given = [r"f \text{ is } L\text{-smooth and } \mu\text{-strongly convex}", r"0 < \mu \le L", r"0 < \eta \le 1/L"]
    given.append(r"x^{k+1} = x^k - \eta \nabla f(x^k)")
    forms = [
        (
            r"f(x^{k+1}) \le f(x^k) - @ \frac{\eta}{2} \|\nabla f(x^k)\|^2",
            lambda c, w: w.ratio**2 - 1 + c[0] * w.eta * w.curvature,
        ),
        (
            r"f(x^K) - f^* \le @ (1 - @ \eta \mu)^K (f(x^0) - f^*)",
            lambda c, w: w.ratio ** (2 * w.steps) - c[0] * (1 - c[1] * w.eta * w.mu) ** w.steps,
        ),
        (
            r"\|x^{k+1} - x^k\|^2 = @ \eta^2 \|\nabla f(x^k)\|^2",
            lambda c, w: abs((1 - w.ratio) ** 2 - c[0] * (w.eta * w.curvature) ** 2),
        ),
    ]
    claim, difference = random.choice(forms)

    def gap(c, numbers):
        mu, middle, top = np.sort(np.exp(numbers.uniform(-2, 2, 3)))
        eta, curvature = numbers.choice([1, numbers.random()]) / top, numbers.choice([mu, middle, top])
        steps = numbers.integers(1, 5)
        return difference(
            c, SimpleNamespace(mu=mu, eta=eta, curvature=curvature, ratio=1 - eta * curvature, steps=steps)
        )

    return claim, given, gap


def unrolled_recurrence(random):
    shift = random.choice([0, 0, 0, 1])
    claim = rf"h_n = @ A^n h_0 + @ \sum_{{t=1}}^n A^{{n - t{' + 1' * shift}}} u_t"
    given = [
        "h_t = A h_{t-1} + u_t",
        r"A \in \mathbb{R}^{d \times d}",
        r"h_t, u_t \in \mathbb{R}^d",
        r"n \in \mathbb{N}",
    ]

    def gap(c, numbers):
        a, start, inputs = numbers.normal(size=(2, 2)), numbers.normal(size=2), numbers.normal(size=(3, 2))
        state = start
        for each in inputs:
            state = a @ state + each
        driven = sum(matrix_power(a, 3 - t + shift) @ each for t, each in enumerate(inputs, 1))
        return norm(state - c[0] * matrix_power(a, 3) @ start - c[1] * driven)

    return claim, given, gap


# A function of the matrix, and the same of its eigenvalue.
FUNCTIONS = (
    ("A^2", r"\lambda^2", lambda a: a @ a, np.square),
    ("A^3", r"\lambda^3", lambda a: a @ a @ a, lambda value: value**3),
    ("e^A", r"e^\lambda", expm, np.exp),
    ("A^{-1}", r"\lambda^{-1}", np.linalg.inv, np.reciprocal),
    ("(A - 3 I)", r"(\lambda - 3)", lambda a: a - 3 * np.eye(len(a)), lambda value: value - 3),
    (r"A^\top", r"\lambda", np.transpose, lambda value: value),
    (r"A^\top A", r"\lambda^2", lambda a: a.T @ a, np.square),
)


def eigenvector(random):
    matrix, value, of_matrix, of_value = random.choice(FUNCTIONS)
    is_symmetric, is_unit, is_form = (random.random() < 0.5 for _ in range(3))
    claim = rf"v^\top {matrix} v = @ {value}" if is_form else f"{matrix} v = @ {value} v"
    given = [r"A \in \mathbb{R}^{n \times n}" + (r" \text{ is symmetric}" if is_symmetric else "")]
    kind = "a unit" if is_unit else "an"
    given.append(rf"v \in \mathbb{{R}}^n \text{{ is {kind} eigenvector of }} A \text{{ with eigenvalue }} \lambda")

    def gap(c, numbers):
        basis = numbers.normal(size=(3, 3))
        basis = np.linalg.qr(basis)[0] if is_symmetric else basis + 4 * np.eye(3)
        values = numbers.uniform(0.5, 2, 3) * numbers.choice([-1, 1], 3)
        a, v = basis @ np.diag(values) @ np.linalg.inv(basis), basis[:, 0] / norm(basis[:, 0]) * (1 if is_unit else 2)
        image, claimed = of_matrix(a) @ v, c[0] * of_value(values[0])
        return abs(v @ image - claimed) if is_form else norm(image - claimed * v)

    return claim, given, gap


GENERATORS = (posterior_after_a_sample, noisy_step, raised_iterates, unrolled_recurrence, eigenvector)
FACTORS = {0.5: r"\frac{1}{2}", 2: "2", 3: "3", 1: "1"}


def generate(seed):
    random = Random(seed)
    claim, given, gap = GENERATORS[seed % len(GENERATORS)](random)
    factors = [1] * claim.count("@")
    factors[random.randrange(len(factors))] = random.choice([1, 1, 0.5, 2, 3])
    for factor in factors:
        claim = claim.replace("@", FACTORS[factor], 1)
    return SimpleNamespace(latex=claim, given=tuple(given), gap=lambda numbers: gap(factors, numbers))


def oracle_refutes(claim, tries):
    numbers = np.random.default_rng(0)
    return any(claim.gap(numbers) > 1e-6 for _ in range(tries))


def judge(seed):
    claim = generate(seed)
    result = check_latex(claim.latex, claim.given, search=False)
    if "bug in symsml" in result.reason:
        return "contradicted itself"
    if result.verdict == "proved" and oracle_refutes(claim, 10 if r"\sim" in claim.latex else 300):
        return "proved but false"
    if result.verdict == "refuted" and not oracle_refutes(claim, 2000):
        return "refuted, unconfirmed"
    return str(result.verdict)


if __name__ == "__main__":
    raise SystemExit(main(judge))
