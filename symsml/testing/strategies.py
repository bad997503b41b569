"""Hypothesis chooses the numbers; the judge's sampler and repair make them meet the givens."""

from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from typing import Any

from flint import fmpq
from hypothesis import reject
from hypothesis import strategies as st

from symsml.budget import Budget
from symsml.errors import BudgetSpent, Undecided, attempt
from symsml.instances.examination import Trial
from symsml.instances.instance import Instance
from symsml.instances.numbers import NoValue, Scalar, Unsupported
from symsml.instances.repair import Repair
from symsml.instances.sampler import Sampler, Style
from symsml.numeric.parameters import shown_sizes
from symsml.testing.spaces import STEPS, Space, explaining, spans

# Simplest first. With entries up to 2, sums of products stay where plain code for exp and log keeps its digits.
_MAGNITUDES = list(dict.fromkeys(fmpq(p, q) for q in (1, 2, 4, 10, 20) for p in range(1, 2 * q + 1)))
_NUMBERS = [fmpq(0), *(sign * magnitude for magnitude in _MAGNITUDES for sign in (1, -1))]
_TRIES, _FIRST_TRIES = 3, 100


class _Drawn(Sampler):
    def __init__(self, space: Space, max_size: int, random: Random, draw: Callable[[], Scalar]) -> None:
        super().__init__(space.setting, Style(sizes=tuple(range(1, max_size + 1)), in_order=False), random)
        self.draw = draw

    def number(self) -> Scalar:
        return self.draw()


def instances(given: Iterable[object], *, max_size: int = 4) -> st.SearchStrategy[dict[str, Any]]:
    """A strategy of dictionaries from the symbols' Python names to values that satisfy the givens.

    Vectors have one axis, and a family one more in front. A size is left out if an array's shape shows it.
    """
    with explaining():
        space = Space("0", given)
    sizes = shown_sizes(space.parameters)
    names = [parameter.name for parameter in space.parameters if parameter.symbol.name not in sizes]
    return admissible(space, max_size).map(space.arrays).map(lambda arrays: {name: arrays[name] for name in names})


def admissible(space: Space, max_size: int) -> st.SearchStrategy[Instance]:
    """Instances that meet the givens, and at which the formula is defined."""
    if not isinstance(max_size, int) or max_size < 1:
        raise ValueError(f"max_size must be a positive whole number, not {max_size!r}")
    # Hypothesis would take minutes to give up.
    random = Random(0)
    with explaining():
        samplers = (_Drawn(space, max_size, random, partial(random.choice, _NUMBERS)) for _ in range(_FIRST_TRIES))
        if not any(_settled(space, sampler) for sampler in samplers):
            raise Undecided(f"no input was found that meets the givens, with max_size={max_size}")
    numbers = st.sampled_from(_NUMBERS)

    @st.composite
    def instance(draw: st.DrawFn) -> Instance:
        random = draw(st.randoms(use_true_random=False))
        for _ in range(_TRIES):
            if found := attempt(_settled, space, _Drawn(space, max_size, random, partial(draw, numbers))):
                return found
        return reject()

    return instance()


def _settled(space: Space, sampler: Sampler) -> Instance | None:
    repair = Repair(space.setting, Budget(STEPS, "drawing an instance"), Random(0))
    try:
        trial = repair.settle(space.claim, sampler.instance())
    except (BudgetSpent, NoValue):
        return None
    if isinstance(trial.obstacle, Unsupported):
        raise trial.obstacle
    return trial.instance if trial.counts and _fits(space, trial) else None


def _fits(space: Space, trial: Trial) -> bool:
    """Whether the arrays hold each member that the formula reads: x_2 needs n ≥ 2."""
    reader = trial.readers[0]
    ranges = {parameter.symbol.name: spans(reader, parameter) for parameter in space.parameters}
    return all(
        k in span for name, indices in reader.symbols for k, span in zip(indices, ranges.get(name, ()), strict=False)
    )
