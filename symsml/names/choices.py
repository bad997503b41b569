"""Notation that can be read in more than one way, and the choice that one reading makes at each such place."""

from collections.abc import Hashable, Mapping
from typing import Literal, NamedTuple

from symsml.errors import Ambiguous, Code

Kind = Literal["usual", "open", "property"]


class Doubt(NamedTuple):
    """Each of `options` completes "it holds if", and `advice` says what to write instead.

    Of a `usual` doubt, usage supports the first option; of an `open` one, none. A `property` is one that the givens
    leave open: its first option is the most general value, and its second the narrowest, which `given` would state.
    """

    rule: str
    kind: Kind
    options: tuple[str, ...]
    advice: str
    given: str = ""
    default: int = 0
    is_about_brackets: bool = False  # each reading then prints as a way to write it


def brackets(rule: str, kind: Kind, *options: str) -> Doubt:
    """A doubt that brackets would settle."""
    return Doubt(rule, kind, options, "brackets would show which is meant", is_about_brackets=True)


# A doubt, and the place where it arises. With None for a place, it is settled alike throughout.
Site = tuple[Doubt, Hashable]


class Choices:
    """Takes the options in `script`, and elsewhere the first. `met` records each doubt in the order of reading.

    With no script there is just one reading: each `default` is taken, and an open doubt is refused.
    """

    def __init__(self, script: Mapping[Site, int] | None = None) -> None:
        self.script = script
        self.met: dict[Site, int] = {}
        self.asked = 0

    def choose(self, doubt: Doubt, place: Hashable = None) -> int:
        """The number of the option to take. For a doubt with two, it is true if that is the second."""
        self.asked += 1
        if self.script is not None:
            option = self.script.get((doubt, place), 0)
        elif doubt.kind == "open":
            raise Ambiguous(f"either {' or '.join(doubt.options)}: {doubt.advice}")
        else:
            option = doubt.default
        self.met[doubt, place] = option
        return option

    def unless(self, doubt: Doubt) -> None:
        """Go on with the first option. No term can say the second, so that reading stays undecided."""
        if self.choose(doubt):
            raise Ambiguous(f"it may be that {doubt.options[1]}: {doubt.advice}", Code.AMBIGUOUS_NOTATION, doubt.given)
