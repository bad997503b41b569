"""The methods of proof, in the order in which they are tried."""

from collections.abc import Callable
from importlib import import_module

from symsml.provers.logic import by_logic, by_normal_form
from symsml.provers.prover import Method, Prover
from symsml.terms import Add, ForAll, Statement
from symsml.terms.build import is_equation
from symsml.terms.compositions import Composition
from symsml.terms.spectra import Spectral


def _loaded_late(module: str, name: str, may_apply: Callable[[Statement], bool] = lambda _: True) -> Method:
    """A method whose module is loaded when it is first tried. Most pages need only the normal form."""

    def method(prover: Prover, statement: Statement) -> bool:
        return may_apply(statement) and bool(getattr(import_module(f"{__name__}.{module}"), name)(prover, statement))

    return method


def _is_no_equation(statement: Statement) -> bool:
    return not is_equation(statement)


def _has_product(statement: Statement) -> bool:
    return Composition in statement.kinds


implied = _loaded_late("order", "implied")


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
    ("products of matrices", _loaded_late("spectra.compositions", "by_compositions", _has_product), 80_000),
    ("enclosures", _loaded_late("order", "by_enclosure", _is_no_equation), 5_000),
    ("signs", _loaded_late("order", "by_structure", _is_no_equation), 10_000),
    ("definiteness", _loaded_late("order", "by_definiteness", _is_no_equation), 80_000),
    ("inequalities", _loaded_late("order", "by_inequalities", _is_no_equation), 70_000),
    ("the normal form", by_normal_form, 200_000),
    ("multiplying through", _loaded_late("multiplying", "by_multiplying"), 40_000),
    ("doing the same to both sides", _loaded_late("equivalences", "by_equivalence"), 30_000),
    ("permutations", _loaded_late("permutations", "by_permutations"), 100_000),
    ("logic", by_logic, 200_000),
    ("substitution", _loaded_late("substituting", "by_substituting"), 40_000),
    ("unrolling a recurrence", _loaded_late("spectra.unrolling", "by_unrolling"), 40_000),
    ("combining instances of the givens", by_recurrences, 80_000),
    ("regrouping", _loaded_late("spectra.kronecker", "by_regrouping"), 40_000),
    ("a decomposition", _loaded_late("spectra.decompositions", "by_decomposition"), 40_000),
    ("closed forms", _loaded_late("analysis", "by_closed_forms"), 150_000),
    ("rounding", _loaded_late("rounding", "by_rounding"), 50_000),
    ("real arithmetic", _loaded_late("order", "by_real_arithmetic"), 10_000),
    ("cases", _loaded_late("order", "by_branches"), 60_000),
    ("reindexing", _loaded_late("reindexing", "by_reindexing"), 20_000),
    ("induction", _loaded_late("induction", "by_induction"), 60_000),
]

__all__ = ["METHODS", "Prover", "implied"]
