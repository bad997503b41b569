"""The methods of proof, in the order in which they are tried."""

from symsml.provers.equivalences import by_equivalence
from symsml.provers.induction import by_induction
from symsml.provers.logic import by_logic, by_normal_form
from symsml.provers.multiplying import by_multiplying
from symsml.provers.order import (
    by_branches,
    by_definiteness,
    by_enclosure,
    by_inequalities,
    by_real_arithmetic,
    by_structure,
)
from symsml.provers.permutations import by_permutations
from symsml.provers.prover import Method, Prover
from symsml.provers.reindexing import by_reindexing
from symsml.provers.rounding import by_rounding
from symsml.provers.spectra.compositions import by_compositions
from symsml.provers.spectra.decompositions import by_decomposition
from symsml.provers.spectra.kronecker import by_regrouping
from symsml.provers.spectra.unrolling import by_unrolling
from symsml.provers.substituting import by_substituting
from symsml.terms import Add, ForAll, Statement
from symsml.terms.spectra import Spectral


def by_closed_forms(prover: Prover, statement: Statement) -> bool:
    from symsml.provers import analysis  # It is large, and most pages never come this far.

    return analysis.by_closed_forms(prover, statement)


def by_recurrences(prover: Prover, statement: Statement) -> bool:
    if not any(isinstance(each, ForAll) and Add in each.kinds for each in prover.hypotheses) or prover.depth:
        return False
    from symsml.provers.optimisation import instantiation, method

    return any(map(instantiation.is_recurrence, prover.hypotheses)) and method.by_instances(prover, statement)


def by_spectra(prover: Prover, statement: Statement) -> bool:
    if not any(Spectral in each.kinds for each in (statement, *prover.hypotheses)):
        return False
    from symsml.provers.spectra import method

    return method.by_spectra(prover, statement)


METHODS: list[tuple[str, Method, int]] = [
    ("spectra", by_spectra, 160_000),
    ("products of matrices", by_compositions, 80_000),
    ("enclosures", by_enclosure, 5_000),
    ("signs", by_structure, 10_000),
    ("definiteness", by_definiteness, 80_000),
    ("inequalities", by_inequalities, 70_000),
    ("the normal form", by_normal_form, 200_000),
    ("multiplying through", by_multiplying, 40_000),
    ("doing the same to both sides", by_equivalence, 30_000),
    ("permutations", by_permutations, 100_000),
    ("logic", by_logic, 200_000),
    ("substitution", by_substituting, 40_000),
    ("unrolling a recurrence", by_unrolling, 40_000),
    ("combining instances of the givens", by_recurrences, 80_000),
    ("regrouping", by_regrouping, 40_000),
    ("a decomposition", by_decomposition, 40_000),
    ("closed forms", by_closed_forms, 150_000),
    ("rounding", by_rounding, 50_000),
    ("real arithmetic", by_real_arithmetic, 10_000),
    ("cases", by_branches, 60_000),
    ("reindexing", by_reindexing, 20_000),
    ("induction", by_induction, 60_000),
]

__all__ = ["METHODS", "Prover"]
