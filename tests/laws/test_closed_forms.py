"""The closed forms that both proofs and counterexamples rely on, against SciPy at numbers."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from symsml import check
from symsml.checking.laws.models import model_of
from symsml.checking.laws.relations import posterior
from symsml.terms import Blocks, Shape, Symbol
from symsml.terms.build import number
from symsml.terms.drawn import SAMPLE_OF, Drawn, mean_and_variance
from symsml.terms.latex import latex

SCALE = [[2, 1], [1, 3]]
SEEN = [1, 3, 2]


def term(value):
    if np.ndim(value) == 0:
        return number(Fraction(str(value)))
    return Blocks(tuple(tuple(map(term, np.atleast_1d(cells))) for cells in value))


def is_near(formula, expected, given=()):
    """Whether symsml proves that the formula is within 1e-5 of the number or array."""
    expected = np.asarray(expected, float)
    cells = [" & ".join(f"{each:.8f}" for each in np.atleast_1d(row)) for row in np.atleast_1d(expected)]
    value = r"\begin{pmatrix}" + r" \\ ".join(cells) + r"\end{pmatrix}"
    gap = rf"\|({formula}) - {value}\|_F^2" if expected.ndim else f"(({formula}) - ({cells[0]}))^2"
    return bool(check(gap + " < 10^{-10}", given))


def test_a_value_that_is_off_is_noticed():
    assert is_near("1/3", 1 / 3) and not is_near("1/3", 0.334)


MOMENTS = [
    ("normal", (1, 4), stats.norm(1, 2)),
    ("uniform", (1, 4), stats.uniform(1, 3)),
    ("exponential", (3,), stats.expon(scale=1 / 3)),
    ("gamma", (5, 3), stats.gamma(5, scale=1 / 3)),
    ("chi_squared", (5,), stats.chi2(5)),
    ("beta", (5, 3), stats.beta(5, 3)),
    ("laplace", (5, 3), stats.laplace(5, 3)),
    ("bernoulli", (0.3,), stats.bernoulli(0.3)),
    ("binomial", (7, 0.3), stats.binom(7, 0.3)),
    ("poisson", (3,), stats.poisson(3)),
    ("student", (7,), stats.t(7)),
    ("inverse_gamma", (5, 3), stats.invgamma(5, scale=3)),
    ("trials", (0.3,), stats.geom(0.3)),
    ("failures", (0.3,), stats.nbinom(1, 0.3)),
    ("dirichlet", ([1, 2, 4],), stats.dirichlet([1, 2, 4])),
    ("multinomial", (7, [0.2, 0.3, 0.5]), stats.multinomial(7, [0.2, 0.3, 0.5])),
    ("wishart", (5, SCALE), stats.wishart(5, SCALE)),
]


@pytest.mark.parametrize(("law", "parameters", "reference"), MOMENTS, ids=[row[0] for row in MOMENTS])
def test_mean_and_variance(law, parameters, reference):
    mean, spread = mean_and_variance(law, tuple(map(term, parameters)))
    assert is_near(latex(mean.value), reference.mean())
    assert is_near(latex(spread.value), reference.cov() if hasattr(reference, "cov") else reference.var())


LINE = np.linspace(-30, 30, 6001)
GAMMA = stats.gamma(5, scale=1 / 3)
W = Symbol("w", is_random=True)
# The prior with the parameters 5 and 3, then the law of each member, and its density at k given w.
CONJUGATE = [
    ("beta", stats.beta(5, 3), "binomial", (term(4), W), lambda k, w: stats.binom.pmf(k, 4, w)),
    ("gamma", GAMMA, "poisson", (W,), stats.poisson.pmf),
    ("gamma", GAMMA, "exponential", (W,), lambda k, w: stats.expon.pdf(k, scale=1 / w)),
    ("gamma", GAMMA, "gamma", (term(4), W), lambda k, w: stats.gamma.pdf(k, 4, scale=1 / w)),
    ("inverse_gamma", stats.invgamma(5, scale=3), "normal", (term(4), W), lambda k, w: stats.norm.pdf(k, 4, w**0.5)),
    ("normal", stats.norm(5, 3**0.5), "normal", (W, term(4)), lambda k, w: stats.norm.pdf(k, w, 2)),
]


@pytest.mark.parametrize(("family", "prior", "law", "parameters", "likelihood"), CONJUGATE)
def test_posterior_after_a_sample(family, prior, law, parameters, likelihood):
    points = {"beta": 1 / (1 + np.exp(-LINE)), "normal": LINE}.get(family, np.exp(LINE))
    widths = {"beta": points * (1 - points), "normal": 1}.get(family, points)
    mass = prior.pdf(points) * widths * np.prod([likelihood(k, points) for k in SEEN], axis=0)
    sample = Symbol("y", Shape(term(len(SEEN)), term(1)), is_random=True)
    model = model_of([Drawn(W, family, (term(5), term(3))), Drawn(sample, SAMPLE_OF + law, parameters, (W,))])
    mean, spread = mean_and_variance(family, posterior(model, W, [(sample, term(SEEN))]).parameters)
    assert is_near(latex(mean.value), np.average(points, weights=mass))
    assert is_near(latex(spread.value), np.cov(points, aweights=mass, ddof=0))


def divergence(p, q, values):
    return stats.entropy(p.pmf(values), q.pmf(values))


GEOMETRIC = [r"N \sim \mathrm{Geom}(3/10)"]
WISHART = [
    r"V = \begin{pmatrix} 2 & 1 \\ 1 & 3 \end{pmatrix}",
    r"W \in \mathbb{R}^{2 \times 2}",
    r"W \sim \mathcal{W}(7, V)",
]
WEIGHTS = [r"p = (1/5, 3/10, 1/2)^\top", r"q = (1/2, 1/4, 1/4)^\top"]


@pytest.mark.parametrize(
    ("formula", "expected", "given"),
    [
        (r"H(\mathcal{N}(1, 4))", stats.norm(1, 2).entropy(), []),
        (r"H(\mathrm{Bern}(3/10))", stats.bernoulli(0.3).entropy(), []),
        (r"H(\mathrm{Exp}(3))", stats.expon(scale=1 / 3).entropy(), []),
        (r"H(\mathrm{Lap}(1, 3))", stats.laplace(1, 3).entropy(), []),
        (r"H(\mathrm{Cat}(p))", stats.entropy([0.2, 0.3, 0.5]), WEIGHTS),
        (r"\mathrm{KL}(\mathrm{Cat}(p) \| \mathrm{Cat}(q))", stats.entropy([0.2, 0.3, 0.5], [2, 1, 1]), WEIGHTS),
        (r"\mathrm{KL}(\mathrm{Bern}(3/10) \| \mathrm{Bern}(3/5))", stats.entropy([3, 7], [3, 2]), []),
        (
            r"\mathrm{KL}(\mathrm{Poi}(2) \| \mathrm{Poi}(5))",
            divergence(stats.poisson(2), stats.poisson(5), range(60)),
            [],
        ),
        ("P(N = 4)", stats.geom(0.3).pmf(4), GEOMETRIC),
        ("P(N > 4)", stats.geom(0.3).sf(4), GEOMETRIC),
        (r"P(N \ge 4)", stats.nbinom(1, 0.3).sf(3), [*GEOMETRIC, r"N \in \mathbb{N}_0"]),
        (r"\mathbb{E}[W^{-1}]", stats.invwishart(7, np.linalg.inv(SCALE)).mean(), WISHART),
    ],
)
def test_entropies_divergences_and_probabilities(formula, expected, given):
    assert is_near(formula, expected, given)
