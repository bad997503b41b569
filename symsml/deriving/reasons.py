"""The reasons that symsml writes itself: words, with formulas between dollar signs."""

from collections.abc import Iterable, Sequence
from typing import Self

from symsml.deriving.forms.printing import printed
from symsml.deriving.plain import plain
from symsml.terms import Term

_SEPARATOR = "; "


class Reason(str):
    """Plain text that also knows its formulas, so that they can be typeset. An author's own reason is only text."""

    pieces: tuple[str, ...]

    @classmethod
    def of(cls, template: str) -> Self:
        """`pieces` are words and formulas in turn."""
        pieces = tuple(_worded(template).split("$"))
        reason = cls("".join(plain(piece) if place % 2 else piece for place, piece in enumerate(pieces)))
        reason.pieces = pieces
        return reason


def joined(reasons: Iterable[str]) -> str:
    """Several reasons as one, each of them once."""
    return _SEPARATOR.join(dict.fromkeys(part for reason in reasons for part in split(reason)))


def split(reason: str) -> list[str]:
    """The reasons that `joined` has made one. A semicolon within a formula parts nothing."""
    found = [""]
    for place, piece in enumerate(reason.split("$")):
        first, *rest = [f"${piece}$"] if place % 2 else piece.split(_SEPARATOR)
        found[-1] += first
        found += rest
    return list(filter(None, found))


def _worded(template: str) -> str:
    """With the definitions that it cites in one phrase."""
    opening = "the definition of "
    reasons = split(template)
    names = [reason.removeprefix(opening) for reason in reasons if reason.startswith(opening + "$")]
    if len(names) > 1:
        reasons = [f"the definitions of {listed(names)}" if r.startswith(opening + "$") else r for r in reasons]
    return _SEPARATOR.join(dict.fromkeys(reasons))


def mentioned(terms: Iterable[Term]) -> str:
    """The terms as a reason lists them: "$a$, $b$ and $c$"."""
    return listed([f"${printed(term)}$" for term in terms])


def listed(items: Sequence[str]) -> str:
    """The items with commas between them, and "and" before the last."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
