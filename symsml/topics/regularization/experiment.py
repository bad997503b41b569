"""Training and validation errors over a range of λ, and which λ overfit or underfit."""

import sys
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from symsml import DerivationError
from symsml.topics.inputs import signs
from symsml.topics.regularization.classifiers import scikit_learn, trainers

EXPONENTS = range(-15, 16)
# Squares of larger entries, and their sums, leave the range of floats.
_LARGEST = 1e100


@dataclass(frozen=True)
class Curve:
    """One classifier's error rates, by the exponent k of λ = 2^k. `size` counts the validation samples."""

    training: dict[int, Fraction]
    validation: dict[int, Fraction]
    size: int
    unconverged: tuple[int, ...] = ()

    @property
    def best(self) -> int:
        """The exponent with the least validation error; of several, the largest."""
        return min(self.validation, key=lambda k: (self.validation[k], -k))

    @property
    def overfitting(self) -> list[int]:
        """Below every good exponent, and no worse than the best in training."""
        return [k for k, error in self.training.items() if k < min(self._good()) and error <= self.training[self.best]]

    @property
    def underfitting(self) -> list[int]:
        """Above every good exponent, and worse than the best in training too."""
        return [k for k, error in self.training.items() if k > max(self._good()) and error > self.training[self.best]]

    def _good(self) -> list[int]:
        """Within one standard error of the best rate, or within one sample of it."""
        least = self.validation[self.best]
        allowed = max(least * (1 - least) / self.size, Fraction(1, self.size**2))
        return [k for k, error in self.validation.items() if (error - least) ** 2 <= allowed]


@dataclass(frozen=True)
class Experiment:
    """`data` says what the samples are; `training` and `validation` are the row numbers of the halves, from 0."""

    data: str
    training: tuple[int, ...]
    validation: tuple[int, ...]
    curves: dict[str, Curve]


def sweep(samples: Any = None, labels: Any = None, *, seed: int = 0, data: str = "the given samples") -> Experiment:
    """Trains each classifier for λ = 2⁻¹⁵ … 2¹⁵. The samples are rows; without any, the digits 3 and 8 are used."""
    if samples is None and labels is None:
        digits = scikit_learn("datasets").load_digits()
        chosen = np.isin(digits.target, (3, 8))
        samples, labels = digits.data[chosen] / 16, np.where(digits.target[chosen] == 3, 1, -1)
        data = "scikit-learn's digits, 3 against 8, with pixels divided by 16"
    x, y = _arrays(samples, labels)
    first, second = _halves(y, seed)
    curves = {}
    for name, fit in trainers().items():
        if sys.stderr.isatty():
            print(f"{name}: fitting {len(EXPONENTS)} values of λ", file=sys.stderr)
        fits = {k: fit(x[first], y[first], 2.0**k) for k in EXPONENTS}
        training, validation = (
            {k: Fraction(int(np.sum(np.sign(x[half] @ fits[k].weights) != y[half])), len(half)) for k in fits}
            for half in (first, second)
        )
        curves[name] = Curve(training, validation, len(second), tuple(k for k in fits if not fits[k].converged))
    return Experiment(data, tuple(first), tuple(second), curves)


def _arrays(samples: Any, labels: Any) -> tuple[Any, Any]:
    try:
        x = np.asarray(samples, dtype=float)
    except (TypeError, ValueError):
        raise DerivationError("the samples must be rows of numbers, all of one length") from None
    if x.ndim != 2 or not x.size:
        raise DerivationError(f"the samples must be the rows of a matrix, but they have the shape {x.shape}")
    if not np.all(np.abs(x) < _LARGEST):
        raise DerivationError(f"the samples must be finite numbers, below {_LARGEST:g} in size")
    y = np.array(signs(labels))
    if len(y) != len(x):
        raise DerivationError(f"each row needs one label, but there are {len(x)} rows of samples and {len(y)} labels")
    return x, y


def _halves(labels: Any, seed: int) -> tuple[list[int], list[int]]:
    if not 0 <= seed < 2**32:
        raise DerivationError(f"the seed must be from 0 to {2**32 - 1}")
    # Unlike Generator, RandomState gives the same numbers in every version of NumPy.
    order = np.random.RandomState(seed).permutation(len(labels)).tolist()
    middle = (len(order) + 1) // 2
    if len(set(labels[order[:middle]])) < 2:
        raise DerivationError("the training half has only one class: give more samples of each, or another seed")
    return order[:middle], order[middle:]
