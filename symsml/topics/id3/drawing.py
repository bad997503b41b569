"""A decision tree as a figure."""

from textwrap import fill
from typing import TYPE_CHECKING, Any

from symsml import DerivationError
from symsml.topics.id3.tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_LEAVES = 64
_LEAF_COLOURS = ("#cfe3f3", "#fbdcc0", "#d3ecd0", "#e6d9f0", "#f7f0bf", "#f5d3dc")
_LEAF_INCHES, _LEVEL_INCHES = 1.35, 1.0


def plot(tree: Tree) -> "Figure":
    """The root is at the top. Each leaf shows its label, and how many of its rows have that label."""
    from matplotlib.figure import Figure

    depths = [len(path) for path, node in tree.nodes() if not node.branches]
    if len(depths) > MAX_LEAVES:
        raise DerivationError(f"the tree has {len(depths)} leaves, and at most {MAX_LEAVES} can be drawn")
    figure = Figure(figsize=(_LEAF_INCHES * (len(depths) + 0.2), _LEVEL_INCHES * (max(depths) + 0.9)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.6, len(depths) - 0.4), ylim=(max(depths) + 0.45, -0.45))
    axes.set_axis_off()
    colours = {label: _LEAF_COLOURS[k % len(_LEAF_COLOURS)] for k, label in enumerate(tree.counts)}
    places = iter(range(len(depths)))

    def write(x: float, y: float, lines: list[str], **box: Any) -> None:
        text = "\n".join(fill(line, 16, max_lines=2, placeholder="…") for line in lines)
        axes.text(x, y, text, ha="center", va="center", size=9, bbox=box, parse_math=False, usetex=False)

    def place(node: Tree, depth: int) -> float:
        if not node.branches:
            x: float = next(places)
            lines = [f"{node.target}: {node.label}", f"{node.counts[node.label]} of {sum(node.counts.values())}"]
            write(x, depth, lines, boxstyle="round,pad=0.4", fc=colours[node.label], ec="0.4")
            return x
        below = [place(branch, depth + 1) for branch in node.branches.values()]
        x = (below[0] + below[-1]) / 2
        for value, end in zip(node.branches, below, strict=True):
            axes.plot([x, x, end, end], [depth, depth + 0.3, depth + 0.3, depth + 1], color="0.4", linewidth=1)
            write(end, depth + 0.53, [str(value)], boxstyle="square,pad=0.1", fc="white", ec="none")
        write(x, depth, [str(node.attribute)], boxstyle="square,pad=0.45", fc="0.95", ec="0.2")
        return x

    place(tree, 0)
    return figure
