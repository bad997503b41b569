"""What use shows of the commands whose definitions are not at hand, as when a site keeps its macros in a theme."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from symsml.formats.elements import Formula
from symsml.formats.macros.library import is_standard
from symsml.formats.tokens import SPACES, words
from symsml.syntax.standard_symbols import is_undefined
from symsml.syntax.vocabulary import GREEK

_RELATIONS = words(r"= \le \leq \ge \geq \approx \in \sim")
_BEFORE_OPERAND = _RELATIONS | words("+ - ( [ &") | {""}
_AFTER_OPERAND = _RELATIONS | words("+ - ) ] & , .") | {""}
_TRANSPOSES = words(r"T \top \intercal")
_LEAST_SILENT = 2


class Place(Enum):
    """How a command stands at one place."""

    ALONE = auto()  # It is a whole term, or is transposed.
    AMONG_FACTORS = auto()
    ON_LETTER = auto()  # It takes one letter, as a font does.
    ON_LETTER_ALONE = auto()
    ON_FORMULA = auto()
    AT_ROW_END = auto()
    AFTER_STOP = auto()  # It follows the full stop or the comma that ends a row.


class UndefinedCommands(NamedTuple):
    """`symbols` are names, with the letter after them if they take one. The `silent` ones print nothing."""

    symbols: frozenset[str] = frozenset()
    silent: frozenset[str] = frozenset()

    @classmethod
    def of(cls, formulas: Iterable[Formula]) -> "UndefinedCommands":
        """Any other command may be an operator or a bracket, and stays unread."""
        places: dict[str, list[Place]] = defaultdict(list)
        for formula in formulas:
            for command, place in _places([token.text for token in formula.tokens if token.text not in SPACES]):
                places[command].append(place)
        return cls(
            frozenset(command for command, found in places.items() if _is_symbol(set(found))),
            frozenset(command for command, found in places.items() if _is_silent(found)),
        )


def applied_to(formula: Formula, letters: frozenset[str]) -> frozenset[str]:
    """The commands that take one of these letters as their argument."""
    texts = [token.text for token in formula.tokens if token.text not in SPACES]
    runs = zip(texts, texts[1:], texts[2:], texts[3:], strict=False)
    return frozenset(command for command, *group in runs if group[::2] == ["{", "}"] and group[1] in letters)


def _is_symbol(places: set[Place]) -> bool:
    is_name = Place.ALONE in places and places <= {Place.ALONE, Place.AMONG_FACTORS, Place.AT_ROW_END}
    return is_name or (Place.ON_LETTER_ALONE in places and places <= {Place.ON_LETTER, Place.ON_LETTER_ALONE})


def _is_silent(places: list[Place]) -> bool:
    ends_rows = set(places) <= {Place.AT_ROW_END, Place.AFTER_STOP}
    return ends_rows and Place.AFTER_STOP in places and len(places) >= _LEAST_SILENT


def _places(texts: list[str]) -> Iterator[tuple[str, Place]]:
    undefined = [start for start, text in enumerate(texts) if not is_standard(text) and is_undefined(text)]
    if not undefined:
        return
    has_relation = not _RELATIONS.isdisjoint(texts)
    # The edge of a row reads as the empty text.
    texts = [*("" if text == "\\\\" or text.startswith((r"\begin", r"\end")) else text for text in texts), *[""] * 4]
    for start in undefined:
        before, takes_group = texts[start - 1], texts[start + 1] == "{"
        takes_letter = takes_group and texts[start + 3] == "}" and _is_letter(texts[start + 2])
        after, is_transposed = _past_scripts(texts, start + (4 if takes_letter else 1))
        is_alone = is_transposed or (has_relation and before in _BEFORE_OPERAND and after in _AFTER_OPERAND)
        if takes_letter and after != "{":
            yield texts[start], Place.ON_LETTER_ALONE if is_alone else Place.ON_LETTER
        elif takes_group:
            yield texts[start], Place.ON_FORMULA
        elif is_alone:
            yield texts[start], Place.ALONE
        elif not texts[start + 1]:
            yield texts[start], Place.AFTER_STOP if before in (",", ".") else Place.AT_ROW_END
        else:
            yield texts[start], Place.AMONG_FACTORS


def _is_letter(text: str) -> bool:
    return text in GREEK or (len(text) == 1 and text.isalnum())


def _past_scripts(texts: list[str], place: int) -> tuple[str, bool]:
    """The token after the scripts that start here, and whether one of them is a transpose."""
    is_transposed = False
    while texts[place] in ("^", "_"):
        start, depth = place, 0
        while (place == start or depth) and place < len(texts) - 2:
            place += 1
            depth += (texts[place] == "{") - (texts[place] == "}")
        script = set(texts[start + 1 : place + 1]) - {"{", "}"}
        is_transposed |= texts[start] == "^" and len(script) == 1 and script <= _TRANSPOSES
        place += 1
    return texts[place], is_transposed
