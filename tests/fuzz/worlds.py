"""The symbols of generated claims: what is given about each, and random values that fit.

A symbol's hypotheses can be dropped, which makes many true claims false; it then takes any value of its shape.
"""

from itertools import product

import numpy as np
from scipy import special, stats

SQUARE = r"\in \mathbb{R}^{n \times n}"
# name: (its declaration, its hypotheses)
GIVEN = {
    "n": ([r"n \in \mathbb{N}", r"n \ge 1"], []),
    "p": ([], ["p > 0"]),
    "s": ([], ["s > 0"]),
    "t": ([], [r"t \in (0, 1)"]),
    "y": ([], [r"y \in \{0, 1\}"]),
    "r": ([], ["r_i > 0"]),
    r"\rho": ([], [r"\rho_i > 0", r"\sum_{i=1}^n \rho_i = 1"]),
    r"\beta": ([], [r"\beta_i \in \{-1, 1\}"]),
    **{name: ([rf"{name} \in \mathbb{{R}}^n"], []) for name in "uvw"},
    **{name: ([f"{name} {SQUARE}"], []) for name in "ABW"},
    "S": ([f"S {SQUARE}"], [r"S \succ 0"]),
    "M": ([f"M {SQUARE}"], [r"M = M^\top"]),
    "Q": ([f"Q {SQUARE}"], [r"Q^\top Q = I"]),
    "R": ([r"R \in \mathbb{R}^{n \times m}"], []),
    "U": ([r"U \in \mathbb{R}^{n \times m}"], [r"U^\top U = I"]),
    **{name: ([rf"{name} \text{{ random}}"], []) for name in "XY"},
    "V": ([r"X, V \text{ random}"], [r"X \perp V"]),
    "Z": ([r"Z_1, \dots, Z_n \text{ random}"], [r"Z_1, \dots, Z_n \text{ i.i.d.}"]),
    "G": ([r"G \sim \mathcal{N}(a, \sigma^2)"], []),
    "H": ([r"H \sim \mathrm{Gamma}(\alpha, \lambda)"], []),
    "K": ([r"K \sim \mathrm{Poisson}(\lambda)"], []),
}
_INDICES = range(-4, 14)


def givens(names, dropped):
    return [
        text
        for name, (declared, assumed) in GIVEN.items()
        if name in names
        for text in declared + assumed * (name != dropped)
    ]


def instance(random, names, dropped, plain):
    """`plain` instances have small integers, so that ties and zeros occur."""

    def real(*shape):
        return random.integers(-2, 3, shape) * 1.0 if plain else random.uniform(-2, 2, shape)

    def positive(*shape):
        return random.integers(1, 5, shape) / 2 if plain else random.uniform(0.1, 2.5, shape)

    def family(values):
        return dict(zip(_INDICES, values, strict=True))

    n = int(random.integers(1, 5 if "Z" not in names else 4))
    m = int(random.integers(1, n + 1 if "U" in names and dropped != "U" else 5))
    count = len(_INDICES)

    def on_simplex(weights):
        return family(weights / sum(family(weights)[i] for i in range(1, n + 1)))

    makers = {
        **dict.fromkeys("abcx", lambda: float(real())),
        **dict.fromkeys(("p", "s", r"\alpha", r"\lambda", r"\sigma"), lambda: float(positive())),
        **dict.fromkeys("hz", lambda: family(real(count))),
        **dict.fromkeys("uvw", lambda: real(n, 1)),
        **dict.fromkeys("ABW", lambda: real(n, n)),
        "t": lambda: random.choice([0.25, 0.5]) if plain else random.uniform(0.05, 0.95),
        "y": lambda: float(random.integers(2)),
        "r": lambda: family(positive(count)),
        r"\beta": lambda: family(random.choice([-1.0, 1.0], count)),
        r"\rho": lambda: on_simplex(positive(count)),
        "S": lambda: (root := real(n, n)) @ root.T + np.eye(n) / 2,
        "M": lambda: (half := real(n, n)) + half.T,
        "R": lambda: real(n, m),
        "Q": lambda: np.linalg.qr(random.normal(size=(n, n)))[0],
        "U": lambda: np.linalg.qr(random.normal(size=(n, m)))[0],
        "I_n": lambda: np.eye(n),
        "I_m": lambda: np.eye(m),
    }
    needed = names | ({"a", r"\alpha", r"\lambda", r"\sigma"} if names & set("GHK") else set()) | {"x"}
    scope = {name: make() for name, make in makers.items() if name in needed}
    scope |= {"n": n, "m": m, r"\infty": np.inf, r"\pi": np.pi}
    if dropped in scope:
        shape = (n, m) if dropped == "U" else np.shape(scope[dropped])
        scope[dropped] = family(real(count)) if isinstance(scope[dropped], dict) else real(*shape)
    scope = {name: v.item() if isinstance(v, np.ndarray) and v.size == 1 else v for name, v in scope.items()}
    scope["outcomes"] = _outcomes(random, real, scope, names, dropped)
    return scope


def _outcomes(random, real, scope, names, dropped):
    def law(size, draw):
        return [(weight, draw(k)) for k, weight in enumerate(random.dirichlet(np.ones(size) * 2))]

    xs, n = real(3), scope["n"]
    parts = []
    if names & set("XYV"):
        parts.append(law(4, lambda k: {"X": xs[k % 3], "Y": float(real()), "V": float(real())}))
    if "V" in names and dropped != "V":
        parts.append(law(2, lambda k: {"V": float(real())}))
    if "Z" in names and dropped == "Z":
        parts.append(law(3, lambda k: {"Z": dict(enumerate(real(n), 1))}))
    elif "Z" in names:
        draws = product(law(3, lambda k: float(real())), repeat=n)
        parts.append([(np.prod([p for p, _ in d]), {"Z": dict(enumerate([z for _, z in d], 1))}) for d in draws])
    if "G" in names:
        points, weights = special.roots_hermitenorm(20)
        parts.append([(w, {"G": scope["a"] + scope[r"\sigma"] * x}) for x, w in zip(points, weights, strict=True)])
    if "H" in names:
        points, weights = special.roots_genlaguerre(12, scope[r"\alpha"] - 1)
        parts.append([(w, {"H": x / scope[r"\lambda"]}) for x, w in zip(points, weights, strict=True)])
    if "K" in names:
        parts.append([(stats.poisson.pmf(k, scope[r"\lambda"]), {"K": float(k)}) for k in range(30)])
    outcomes = [
        (np.prod([p for p, _ in each]), {k: v for _, o in each for k, v in o.items()}) for each in product(*parts)
    ]
    # Nothing is given about the members outside the sample.
    for _, outcome in outcomes if "Z" in names else ():
        outcome["Z"] = dict.fromkeys(_INDICES, outcome["Z"][1] ** 2 + 1) | outcome["Z"]
    return outcomes
