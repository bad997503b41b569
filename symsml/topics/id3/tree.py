"""ID3: a decision tree, grown by splitting on the attribute that leaves the least entropy."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any
from unicodedata import normalize

import sympy as sp

from symsml import DerivationError

Row = Mapping[str, Any]
# It limits the depth of the recursion.
MAX_COLUMNS = 200


@dataclass(frozen=True)
class Split:
    """`counts[value][label]` is the number of rows with that value of the attribute and that label."""

    attribute: str
    counts: Mapping[Any, Mapping[Any, int]]

    @property
    def size(self) -> int:
        return sum(sum(group.values()) for group in self.counts.values())

    @property
    def entropy(self) -> Any:
        """The entropy of the label within a group, in bits, averaged over the rows."""
        return sp.Add(*[sp.Rational(power, self.size) * sp.log(prime, 2) for prime, power in self.powers.items()])

    @cached_property
    def powers(self) -> Counter[int]:
        """The prime factors of 2^(size × entropy), which is a rational number."""
        powers: Counter[int] = Counter()
        for group in self.counts.values():
            for count, sign in [(sum(group.values()), 1), *[(count, -1) for count in group.values()]]:
                powers.update({int(p): sign * count * int(k) for p, k in sp.factorint(count).items()})
        return powers

    def beats(self, other: "Split") -> bool:
        """Whether it leaves strictly less entropy in the same rows. Only integers are compared."""
        ratio = self.powers.copy()
        ratio.subtract(other.powers)
        return bool(prod(p**k for p, k in (+ratio).items()) < prod(p**k for p, k in (-ratio).items()))


@dataclass(frozen=True)
class Tree:
    """A node: the `counts` of its rows' labels, the `splits` that were compared, and the chosen `attribute`.

    A leaf has no attribute and no branches.
    """

    target: str
    counts: Mapping[Any, int]
    splits: tuple[Split, ...] = field(default=(), repr=False)
    attribute: str | None = None
    branches: Mapping[Any, "Tree"] = field(default_factory=dict)

    @property
    def label(self) -> Any:
        """The commonest label; of several, the first in the alphabet."""
        return min(self.counts, key=lambda label: (-self.counts[label], alphabetical(label)))

    def predict(self, row: Row) -> Any:
        """A value that no row at a node had gets the label of that node."""
        if self.attribute is None:
            return self.label
        if self.attribute not in row:
            raise DerivationError(f"the row has no column {self.attribute!r}")
        branch = self.branches.get(row[self.attribute])
        return self.label if branch is None else branch.predict(row)

    def nodes(self) -> Iterator[tuple[dict[str, Any], "Tree"]]:
        """Each node, parents first, with the attributes' values that lead to it."""
        yield {}, self
        if self.attribute is not None:
            for value, branch in self.branches.items():
                for path, node in branch.nodes():
                    yield {self.attribute: value, **path}, node


def grow(rows: Iterable[Row], target: str) -> Tree:
    """Every other column is a categorical attribute. A tie goes to the attribute first in the alphabet."""
    table = list(rows)
    _validate(table, target)
    return _grown(table, target, [column for column in table[0] if column != target])


def alphabetical(value: Any) -> tuple[str, str]:
    return normalize("NFKD", str(value)).casefold(), repr(value)


def _grown(rows: list[Row], target: str, attributes: list[str]) -> Tree:
    counts = _counted(rows, target)
    # An attribute on which all rows agree, such as one that was used above, parts nothing.
    partitions = {name: groups for name in attributes if len(groups := _grouped(rows, name)) > 1}
    if len(counts) == 1 or not partitions:
        return Tree(target, counts)
    splits = tuple(
        Split(name, {value: _counted(group, target) for value, group in groups.items()})
        for name, groups in partitions.items()
    )
    best, *others = sorted(splits, key=lambda split: alphabetical(split.attribute))
    for split in others:
        best = split if split.beats(best) else best
    branches = {value: _grown(group, target, list(partitions)) for value, group in partitions[best.attribute].items()}
    return Tree(target, counts, splits, best.attribute, branches)


def _grouped(rows: list[Row], column: str) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return {value: groups[value] for value in sorted(groups, key=alphabetical)}


def _counted(rows: list[Row], target: str) -> dict[Any, int]:
    return {label: len(group) for label, group in _grouped(rows, target).items()}


def _validate(rows: list[Row], target: str) -> None:
    if not rows:
        raise DerivationError("the table has no rows")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise DerivationError(f"row {number} is not a mapping from column names to values")
        if missing := [column for column in (target, *rows[0]) if column not in row]:
            raise DerivationError(f"row {number} has no column {missing[0]!r}")
        for column, value in row.items():
            if column not in rows[0]:
                raise DerivationError(f"row 1 has no column {column!r}, but row {number} has")
            if not isinstance(value, Hashable) or value != value:
                raise DerivationError(f"row {number} has {value!r} under {column!r}, which is no category")
    if len(rows[0]) > MAX_COLUMNS:
        raise DerivationError(f"the table has {len(rows[0])} columns, and the limit is {MAX_COLUMNS}")
