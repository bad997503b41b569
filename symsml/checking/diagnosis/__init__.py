"""Why a claim fails: the smallest edit of its tree, or the missing hypothesis, that makes it provable."""

from symsml.checking.diagnosis.search import QUICK_STEPS, THOROUGH_STEPS, diagnose, find_slips

__all__ = ["QUICK_STEPS", "THOROUGH_STEPS", "diagnose", "find_slips"]
