"""A counterexample as plain data, in the author's symbols."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from symsml.terms.typesetting import visible


@dataclass(frozen=True)
class Real:
    """A number that is no short fraction: its leading digits, and as `text` its exact form or rough range."""

    digits: str
    text: str = ""

    def __float__(self) -> float:
        return float(self.digits)

    def __str__(self) -> str:
        return self.text or f"{self.digits}…"


@dataclass(frozen=True)
class FiniteLaw:
    """The joint law of `variables`: each outcome is a probability and their values."""

    variables: tuple[str, ...]
    outcomes: tuple[tuple[Fraction | Real, tuple[Any, ...]], ...]

    def __str__(self) -> str:
        def point(values: tuple[Any, ...]) -> str:
            return show(values[0]) if len(values) == 1 else f"({', '.join(map(show, values))})"

        return ", ".join(f"{point(values)} with probability {chance}" for chance, values in self.outcomes)


@dataclass(frozen=True)
class StandardLaw:
    """A named law, such as N(0, 1)."""

    name: str
    parameters: tuple[Any, ...]

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(show, self.parameters))})"


@dataclass(frozen=True)
class Counterexample:
    """Values that meet every given and make the claim fail.

    A value is a `Fraction` or a `Real`, a tuple of them for a vector, a tuple of rows for a matrix, a `FiniteLaw`, a
    `StandardLaw`, or a polynomial's text. Separate entries are independent. `left` and `right` are the sides'
    values, or truth values if the claim joins statements; `note` says when they are something else.
    """

    sizes: dict[str, int]
    values: dict[str, Any]
    left: Any
    right: Any
    note: str = ""

    def __str__(self) -> str:
        named = [(visible(name), value) for name, value in (*self.sizes.items(), *self.values.items())]
        settings = [f"{name} {'~' if isinstance(value, StandardLaw) else '='} {show(value)}" for name, value in named]
        laws = [isinstance(value, FiniteLaw) for value in self.values.values()]
        lines = ["; ".join(settings) if any(laws) else ", ".join(settings), self.note]
        if self.left is not None:
            lines += [f"left side:  {show(self.left)}", f"right side: {show(self.right)}"]
        return "\n".join(line for line in lines if line)


def show(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(show, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)
