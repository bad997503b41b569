"""Test code against formulas. docs/testing.md describes what is public."""

from importlib.util import find_spec

if find_spec("hypothesis") is None:
    raise ModuleNotFoundError(
        'symsml.testing needs Hypothesis: run `pip install hypothesis`, or install symsml with the extra "testing"',
        name="hypothesis",
    )

from symsml.testing.comparing import assert_implements
from symsml.testing.strategies import instances

__all__ = ["assert_implements", "instances"]
