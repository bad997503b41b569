"""Verdicts, and the diagnosis of a failure."""

from symsml.checking.agreement import agreed, readings
from symsml.checking.claims import check, check_latex
from symsml.checking.result import Hint, Result, Verdict
from symsml.checking.verdicts import check_problem

__all__ = ["Hint", "Result", "Verdict", "agreed", "check", "check_latex", "check_problem", "readings"]
