"""Running a function on many items in other processes, so that a crash or a runaway call costs one item alone."""

from symsml.workers.pool import Pool, run_all
from symsml.workers.serving import Cause, Failure

__all__ = ["Cause", "Failure", "Pool", "run_all"]
