"""Takes out of a formula what belongs to the Markdown around it, and remembers where each character stood."""

import re
from collections.abc import Callable
from string import ascii_uppercase

INLINE_CODE = r"`(?:r|\{\w+\})[ \t][^`]*+`"

_MARKUP = (
    rf"(?P<computed>{INLINE_CODE})"
    r"|(?P<foreign><!--(?:(?!<!--|-->).)*+-->|\{%-? *(?:end)?raw *-?%\}|<br ?/?>)"
    r"|(?P<entity>&(?:amp|lt|gt|nbsp);)"
    r"|(?P<name>\\(?:text[a-z]{0,6}|mathrm|mathtt|operatorname)\{[\w -]*+(?:\\_[\w -]++)++\}"
    r"|(?<![\\A-Za-z])(?:[A-Za-z]{2,}+\\_[A-Za-z]{2,}+|[A-Za-z]\\_[A-Za-z]{3,}+)(?:\\_[A-Za-z]++)*+)"
    r"|(?P<row>\\{4})"
    r"|(?P<doubled>\\\\\\?(?=[{}])|\\\\(?=[A-Za-z|,;:!%#]))"
    r"|(?P<escaped>\\[_*<])"
    r"|(?P<bar>\\\|)"
    r"|\\[A-Za-z]++|\\."
)
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&nbsp;": " "}
_SINGLE_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*+\\[A-Za-z]")
_DOUBLED_COMMAND = re.compile(r"(?<!\\)\\\\(?:[a-z]{3}|[lg]e\b|in\b|pi\b|mu\b)")
_DOUBLED_BRACE = re.compile(r"\\(?:left|right)\\\\[{}|]|\\\\\{(?:(?!\\\\\{).)*?[^\\]\\\\\\?\}", re.DOTALL)


class Unescaper:
    """Where Markdown is rendered before the mathematics, as in Jekyll and Hugo, authors write `x\\_1` and `\\\\{`.

    No file says that it is of this sort. But in TeX `\\\\}` or `\\\\alpha` alone makes no sense, so a formula shows it.
    """

    def __init__(self) -> None:
        self._computed = 0
        self._has_shown_escapes = False

    def unescaped(self, text: str, *, quotes: int, exposed: bool, in_table: bool) -> tuple[str, Callable[[int], int]]:
        """The TeX, and a function from its offsets to those of the text.

        The formula stands in so many `quotes`, and is `exposed` unless its delimiters shield it from Markdown.
        """
        is_doubled = bool(
            _DOUBLED_BRACE.search(text) or (_DOUBLED_COMMAND.search(text) and not _SINGLE_COMMAND.search(text))
        )
        self._has_shown_escapes |= is_doubled and exposed
        bars_are_single = (exposed and self._has_shown_escapes) or (in_table and text.count("\\|") == 1)
        margin = rf"(?P<margin>(?<=\n)(?:[ \t]*+>){{1,{quotes}}})|" if quotes else ""
        pieces: list[str] = []
        offsets: list[int] = []
        position = 0
        for match in re.finditer(margin + _MARKUP, text, re.DOTALL):
            meant = self._meant(match, is_doubled=is_doubled, bars_are_single=bars_are_single)
            if meant != match[0]:
                pieces += [text[position : match.start()], meant]
                offsets += [*range(position, match.start()), *[match.start()] * len(meant)]
                position = match.end()
        if not pieces:
            return text, lambda offset: offset
        offsets += range(position, len(text) + 1)
        return "".join(pieces) + text[position:], offsets.__getitem__

    def _meant(self, match: re.Match[str], *, is_doubled: bool, bars_are_single: bool) -> str:
        match match.lastgroup:
            case "margin" | "foreign":
                return ""
            case "computed":
                return self._new_command(ends_name=match.string[match.end() : match.end() + 1].isalpha())
            case "entity":
                return _ENTITIES[match[0]]
            case "row" if is_doubled:
                return "\\\\"
            case "doubled" if is_doubled:
                return "\\"
            case "escaped":
                return match[0][1]
            case "bar" if bars_are_single:
                return "|"
        return match[0]

    def _new_command(self, *, ends_name: bool) -> str:
        """Each computed value has a name of its own, since even the same code may give two values."""
        self._computed += 1
        letters, number = "", self._computed
        while number:
            number, digit = divmod(number - 1, len(ascii_uppercase))
            letters = ascii_uppercase[digit] + letters
        return f"\\computed{letters}{' ' if ends_name else ''}"
