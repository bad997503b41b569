"""A row of the tables of words, and the conditions under which one applies.

Patterns are matched against words in lower case without hyphens, where # is a formula. In what a row says, S is the
subject and A, B are its formulas.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from symsml.names.sentences.setting import Setting, head_of
from symsml.names.spelling import font, letter
from symsml.syntax.building import numeral
from symsml.syntax.tree import Bracket, Name, Script, Syntax, is_name, items

# An `input` may be random though nothing says so. An `output` may also move with the claim's variables.
Kind = Literal[
    "", "array", "function", "law", "random", "independence", "sequence", "constant",
    "input", "output", "named law", "parameter", "range", "condition", "irrelevance", "decomposition", "total",
]  # fmt: skip


class Use(NamedTuple):
    """A row where it matches: its subjects and formulas, the kinds in its sentence, and the words before it."""

    subjects: tuple[Syntax, ...]
    values: tuple[Syntax, ...]
    kinds: frozenset[Kind]
    last: str
    earlier: tuple[Syntax, ...]  # the formulas of the rows before it
    setting: Setting


class Entry(NamedTuple):
    """`says` are statements, `words` a property that the readers know, and `law` replaces both among densities.

    A row that `is_partial` means more than it says, so no counterexample counts. `usual` is what a reader expects of
    the subject: a counterexample must meet it, and a proof may not use it. After "the", a row that `is_relative` ties
    the subject to something unnamed, as "the covariance matrix" does.
    """

    pattern: str
    kind: Kind = ""
    says: tuple[str, ...] = ()
    words: str = ""
    law: str | None = None
    usual: str = ""
    is_partial: bool = False
    is_relative: bool = False
    when: Callable[[Use], bool] = lambda _: True


def after(*kinds: Kind) -> Callable[[Use], bool]:
    return lambda use: not use.kinds.isdisjoint(kinds)


def of_functions(use: Use) -> bool:
    return "function" in use.kinds or all(map(use.setting.is_function, use.subjects))


def of_sets(use: Use) -> bool:
    return all(map(use.setting.is_set, use.subjects))


def of_arrays(use: Use) -> bool:
    return "array" in use.kinds or all(map(use.setting.is_array, use.subjects))


def among_laws(use: Use) -> bool:
    return use.setting.is_about_laws


def of_laws(use: Use) -> bool:
    return "law" in use.kinds or all(map(use.setting.is_law, use.subjects))


def is_space(node: Syntax) -> bool:
    """Whether the set asks nothing of its members: ℝ^d, a set with no formula, or {1, …, K}."""
    if isinstance(node, Bracket):
        return node.opening == r"\{" and r"\dots" in node.names and isinstance(items(node.content)[-1], Name)
    base = node.base if isinstance(node, Script) and node.sub is None else node
    return is_name(base, r"\mathbb{R}", r"\Omega") or (isinstance(base, Name) and font(base.text) == r"\mathcal")


def is_a_set(use: Use) -> bool:
    node = use.values[0]
    is_named = any(font(name) in (r"\mathbb", r"\mathcal") or name == r"\Delta" for name in node.names)
    return (is_named or isinstance(node, Bracket)) and not of_functions(use) and not of_laws(use)


def are_own_variables(use: Use) -> bool:
    """Whether the formulas name only the arguments and subscripts of the subjects, as X, Z do for p(x, z)."""
    own = {letter(name).lower() for subject in use.subjects for name in subject.names}
    return all(letter(name).lower() in own for value in use.values for name in value.names)


def names_the_only_law(use: Use) -> bool:
    named = head_of(use.values[0])
    return named is not None and use.setting.laws <= {named.plain}


def is_euclidean(use: Use) -> bool:
    """Whether the formula is the 2 of `2-norm`, ℓ₂, or ‖·‖₂."""
    node = use.values[0]
    return getattr(node.sub or node.sup if isinstance(node, Script) else node, "text", "") == "2"


def is_an_interval(use: Use) -> bool:
    node = use.values[0]
    return isinstance(node, Bracket) and node.opening + node.closing in ("[]", "()") and len(items(node.content)) == 2


def opens_part(use: Use) -> bool:
    """Whether no adjective stands before it, which could change it: "the negative inverse of A"."""
    return use.last in ("the", "a", "an", "is", "are", "be")


def is_one(use: Use) -> bool:
    return all(value == numeral(1) for value in use.values)
