"""Integrals, limits, series, optima and means under named laws: each is replaced by a closed form."""

from symsml.provers.analysis.method import by_closed_forms, closed_hypotheses
from symsml.provers.analysis.replacement import closed_forms, has_candidates
from symsml.provers.analysis.surroundings import is_unbounded

__all__ = ["by_closed_forms", "closed_forms", "closed_hypotheses", "has_candidates", "is_unbounded"]
