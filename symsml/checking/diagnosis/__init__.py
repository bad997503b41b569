"""Why a claim fails: the smallest edit, or the missing hypothesis, that makes it provable."""

from symsml.checking.diagnosis.search import diagnose, find_slip

__all__ = ["diagnose", "find_slip"]
