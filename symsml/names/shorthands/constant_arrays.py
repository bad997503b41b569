"""A given such as `\\mathbf{1} \\in \\mathbb{R}^n` says how large that array is, and does not make it a variable."""

from dataclasses import replace
from functools import partial

from symsml.names.choices import Choices, Doubt
from symsml.names.clauses import Clause
from symsml.names.letters import IDENTITIES, ONES
from symsml.syntax.tree import Script, Syntax, is_name, items

_OR_ANY_MATRIX = Doubt(
    "declared-identity",
    "usual",
    ("I is the identity", "I is any square matrix"),
    "write I_n for the identity, and another letter for any matrix",
)


def with_sized_constants(
    claims: list[Clause], givens: list[Clause], choices: Choices
) -> tuple[list[Clause], list[Clause]]:
    """The clauses with each declared array of ones or zeros, and each identity, carrying its size as a subscript."""
    sizes: dict[Syntax, Syntax] = {}
    for clause in givens:
        space = clause.detail
        if clause.kind == "set" and isinstance(space, Script) and space.sup and is_name(space.base, r"\mathbb{R}"):
            for subject in clause.subjects:
                if is_name(subject, *ONES, r"\mathbf{0}"):
                    sizes[subject] = space.sup
                elif _may_be_identity(subject, space.sup, givens) and not choices.choose(_OR_ANY_MATRIX):
                    sizes[subject] = items(space.sup, r"\times")[0]
    if not sizes:
        return claims, givens
    others = [replace(each, subjects=tuple(s for s in each.subjects if s not in sizes)) for each in givens]
    givens = [other for other, each in zip(others, givens, strict=True) if other.subjects or not each.subjects]
    sized = partial(_sized, sizes)
    return [each.rewritten(sized) for each in claims], [each.rewritten(sized) for each in givens]


def _may_be_identity(subject: Syntax, size: Syntax, givens: list[Clause]) -> bool:
    """Whether it is a square I of which no other given says anything."""
    rows, *columns = items(size, r"\times")
    about = [
        each for each in givens if subject in each.subjects or (each.defines and subject in each.parts[0].children[:1])
    ]
    return is_name(subject, *IDENTITIES) and columns == [rows] and len(about) == 1


def _sized(sizes: dict[Syntax, Syntax], node: Syntax) -> Syntax:
    """The tree with its size as a subscript on each of these symbols that has none."""
    if node in sizes:
        return Script(node, sizes[node], None, span=node.span)
    if isinstance(node, Script) and node.base in sizes:
        return node if node.sub else replace(node, sub=sizes[node.base])
    return node.map(partial(_sized, sizes))
