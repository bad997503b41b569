"""Generated inequalities between spectral quantities, judged by NumPy.

python -m tests.fuzz.spectra --claims 2000
"""

from random import Random
from types import SimpleNamespace

import numpy as np
from numpy.linalg import eigvalsh, matrix_rank, norm, svd

from symsml.checking.quick import Glances
from symsml.elaboration import read
from tests.fuzz.optimisation import main
from tests.proving import proves

MATRICES = {
    "A": lambda a, b: a,
    "B": lambda a, b: b,
    "A + B": lambda a, b: a + b,
    "A - B": lambda a, b: a - b,
    "-2 A": lambda a, b: -2 * a,
    r"A^\top": lambda a, b: a.T,
    r"A^\top A": lambda a, b: a.T @ a,
    r"A A^\top": lambda a, b: a @ a.T,
    r"A B^\top": lambda a, b: a @ b.T,
    r"A^\top B": lambda a, b: a.T @ b,
}
MEASURES = {
    r"\|#\|_2": lambda m: norm(m, 2),
    r"\|#\|_F": norm,
    r"\|#\|_*": lambda m: norm(m, "nuc"),
    r"\sigma_{\min}(#)": lambda m: svd(m, compute_uv=False)[-1],
    r"\operatorname{rank}(#)": matrix_rank,
}
OF_SYMMETRIC = {r"\lambda_{\max}(#)": lambda m: eigvalsh(m)[-1], r"\lambda_{\min}(#)": lambda m: eigvalsh(m)[0]}
JOINS = {"": lambda x, y: x, "+": lambda x, y: x + y, "-": lambda x, y: x - y, r"\cdot": lambda x, y: x * y}


def generate(seed):
    random = Random(seed)
    kind = random.choice(["any", "any", "symmetric", "positive semidefinite"])
    measures = MEASURES if kind == "any" else OF_SYMMETRIC | {r"\|#\|_2": MEASURES[r"\|#\|_2"]}
    forms = random.sample(sorted(measures), 2)
    whole = random.choice(list(MATRICES)[: None if kind == "any" else 8])
    atoms = [(random.choice(forms), matrix) for matrix in (whole, "A", random.choice("ABB"))]
    join, sign = random.choice(sorted(JOINS)), random.choice([1, -1])
    left, first, second = (form.replace("#", matrix) for form, matrix in atoms)
    relation = r"\le" if sign == 1 else r"\ge"
    given = (
        [r"A, B \in \mathbb{R}^{m \times n}"]
        if kind == "any"
        else [r"A, B \in \mathbb{R}^{n \times n}", rf"A, B \text{{ {kind}}}"]
    )

    def gap(a, b):
        x, y, z = (measures[form](MATRICES[matrix](a, b)) for form, matrix in atoms)
        return sign * (JOINS[join](y, z) - x)

    return SimpleNamespace(
        latex=f"{left} {relation} {first} {join} {second if join else ''}", given=given, kind=kind, gap=gap
    )


def oracle_refutes(claim, tries):
    random = np.random.default_rng(0)
    for _ in range(tries):
        m, n = random.integers(1, 4, 2)
        pair = random.integers(-2, 3, (2, m if claim.kind == "any" else n, n)) * random.choice([0.25, 1, 4], (2, 1, 1))
        pair = pair * (random.random(pair.shape) < 0.7)
        a, b = (x if claim.kind == "any" else x + x.T if claim.kind == "symmetric" else x @ x.T for x in pair)
        if claim.gap(a, b) < -1e-6:
            return True
    return False


def judge(seed):
    """The provers alone get each claim, since in `check` a counterexample would hide a wrong proof."""
    claim = generate(seed)
    if proves(claim.latex, claim.given, 20_000):
        return "proved but false" if oracle_refutes(claim, 200) else "proved"
    if Glances().at(read(claim.latex, claim.given)).verdict == "refuted":
        return "refuted" if oracle_refutes(claim, 5000) else "refuted, unconfirmed"
    return "unknown"


if __name__ == "__main__":
    raise SystemExit(main(judge))
