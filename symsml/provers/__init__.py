"""The methods of proof, in the order in which they are tried."""

from symsml.provers.induction import by_induction
from symsml.provers.logic import by_logic, by_normal_form
from symsml.provers.prover import Method, Prover
from symsml.provers.rounding import by_rounding

METHODS: list[tuple[str, Method, int]] = [
    ("the normal form", by_normal_form, 200_000),
    ("logic", by_logic, 200_000),
    ("rounding", by_rounding, 50_000),
    ("induction", by_induction, 60_000),
]

__all__ = ["METHODS", "Prover"]
