"""The working that leads to a tree: each split's table, and its entropies compared."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

import sympy as sp

from symsml import Derivation, DerivationError
from symsml.topics.id3.drawing import plot
from symsml.topics.id3.tree import Row, Split, Tree, grow
from symsml.topics.sections import Cell, Formula, Plot, Section, Table, literal

MAX_SHOWN_SPLITS = 12
_ETA = r"\eta(p) := -p \log_2 p"
_POKER = {
    "Have Ace": "no,no,no,yes,no,yes,yes,yes,no,yes",
    "Same Suit": "yes,yes,no,no,no,yes,no,yes,no,no",
    "Difference": "> 2,1 or 2,> 2,0,1 or 2,> 2,1 or 2,1 or 2,0,> 2",
    "Fold": "yes,no,yes,no,yes,yes,no,no,no,yes",
}
HANDS = [
    dict(zip(_POKER, hand, strict=True))
    for hand in zip(*[values.split(",") for values in _POKER.values()], strict=True)
]


def comparison(tree: Tree) -> Derivation:
    """The entropy H_k that each attribute leaves at this node, and that none is below the chosen one."""
    if not tree.splits:
        raise DerivationError("a leaf has no splits to compare")
    named = {f"H_{{{k}}}": split for k, split in enumerate(tree.splits, 1)}
    steps = []
    for name, split in named.items():
        steps.append((f"{name} = {_closed_form(split)}", "collect the logarithms"))
        if not split.entropy.is_Rational:
            steps.append((rf"\approx {_rounded(split.entropy)}", "round"))
    best, chosen = next((name, split) for name, split in named.items() if split.attribute == tree.attribute)
    for name, split in named.items():
        if name != best:
            steps.append((f"{best} < {name}", "compare") if chosen.beats(split) else (f"{best} = {name}", "a tie"))
    return Derivation(steps, [_ETA, *[f"{name} := {_definition(split)}" for name, split in named.items()]])


def example(rows: Iterable[Row] | None = None, target: str = "Fold") -> Iterator[Section]:
    table = HANDS if rows is None else list(rows)
    tree = grow(table, target)
    method = Section(
        "The method",
        [
            r"A group of rows in which the labels have the shares $p_k$ has the entropy $\sum_k \eta(p_k)$, where "
            r"$\eta(p)$ stands for $-p \log_2 p$. An attribute parts the rows into groups, one for each of its values. "
            r"ID3 averages their entropies, weighted by size, and splits on the attribute that leaves the least; a tie "
            r"goes to the first in the alphabet. It repeats this in each group, until the labels agree or no "
            r"attribute parts the rows."
        ],
    )
    if rows is None:
        hands = [list(hand.values()) for hand in HANDS]
        method.parts.append(Table("Ten poker hands, and whether to fold.", list(_POKER), hands))
    yield method
    inner = [(path, node) for path, node in tree.nodes() if node.branches]
    for number, (path, node) in enumerate(inner[:MAX_SHOWN_SPLITS], 1):
        yield Section(f"Split {number}", [_table(path, node), comparison(node), _choice(node)])
    rules = [
        [_condition(path) or "always", str(leaf.label), f"{leaf.counts[leaf.label]} of {sum(leaf.counts.values())}"]
        for path, leaf in tree.nodes()
        if not leaf.branches
    ]
    omitted = f" Of its {len(inner)} splits, the first {MAX_SHOWN_SPLITS} are worked above."
    yield Section(
        "The tree",
        [
            "Each path from the root to a leaf is a rule." + omitted * (len(inner) > MAX_SHOWN_SPLITS),
            Table("The rules, and how many of their rows they get right.", ["If", str(target), "Right"], rules),
            Plot("tree", "The decision tree.", partial(plot, tree)),
        ],
    )


def _condition(path: Mapping[str, Any]) -> str:
    return ", ".join(f"{attribute} is {value}" for attribute, value in path.items())


def _table(path: Mapping[str, Any], node: Tree) -> Table:
    rows: list[list[Cell]] = []
    for k, split in enumerate(node.splits, 1):
        for place, (value, group) in enumerate(split.counts.items()):
            name, mean = ("", "") if place else (str(split.attribute), Formula(f"H_{{{k}}}"))
            counts = [str(group.get(label, 0)) for label in node.counts]
            rows.append([name, str(value), *counts, _rounded(Split(split.attribute, {value: group}).entropy), mean])
    where = f" where {literal(_condition(path))}" if path else ""
    header = ["Attribute", "Value", *[f"{node.target}: {label}" for label in node.counts], "Entropy", "Average"]
    return Table(f"The {sum(node.counts.values())} rows{where}, counted by each attribute.", header, rows)


def _choice(node: Tree) -> str:
    tied = [split for split in node.splits if not any(other.beats(split) for other in node.splits)]
    name = literal(node.attribute)
    if len(node.splits) == 1:
        return f"The split is on {name}, the one attribute that still parts these rows."
    if len(tied) > 1:
        return f"The least entropy is a tie, so the split is on {name}, which comes first in the alphabet."
    return f"The split is on {name}, which leaves the least entropy."


def _definition(split: Split) -> str:
    """Groups with the same shares make one term, so that a column with many values stays readable."""
    sizes: Counter[tuple[Fraction, ...]] = Counter()
    for group in split.counts.values():
        size = sum(group.values())
        sizes[tuple(sorted(Fraction(count, size) for count in group.values()))] += size
    terms = []
    for shares, size in sizes.items():
        entropy = " + ".join(rf"\eta({sp.latex(sp.Rational(share))})" for share in shares)
        weight = rf"\frac{{{size}}}{{{split.size}}}"
        terms.append(
            entropy if size == split.size else f"{weight} ({entropy})" if shares[1:] else f"{weight} {entropy}"
        )
    return " + ".join(terms)


def _closed_form(split: Split) -> str:
    terms = []
    for prime, power in sorted(split.powers.items(), key=lambda item: (item[1] < 0, item[0])):
        weight = sp.latex(sp.Rational(abs(power), split.size))
        term = weight if prime == 2 else rf"{'' if weight == '1' else weight} \log_2 {prime}".strip()
        terms += [f"{'-' if power < 0 else '+'} {term}"] if power else []
    return " ".join(terms).removeprefix("+ ") or "0"


def _rounded(entropy: Any) -> str:
    """What is not an integer keeps a decimal place, without which it would be read as exact."""
    digits = f"{float(entropy):.4f}".rstrip("0")
    if entropy.is_Integer:
        return str(entropy)
    return f"{digits}0" if digits.endswith(".") else digits
