"""A formula on beamer's slides, which may differ from one slide to the next."""

import re

from symsml.formats.macros.meanings import MAX_MACRO_DEPTH, MacroError, name_in
from symsml.formats.tokens import Tokens, argument_at, text_at, words

ON, OFF = "\\@on", "\\@off"
_STYLED = words(r"\color \textcolor \textbf \textit \emph")
_LONGEST_SPECIFICATION = 50
_RANGE = re.compile(r"([0-9]{0,6})(-?)([0-9]{0,6})")


def is_shown(slides: str, slide: int | None = None) -> bool:
    """Whether a specification such as `2-3,5` covers this slide, or any. One that is relative to others does."""
    modes = [part.rpartition(":") for part in slides.replace(" ", "").split("|")]
    ranges = [numbers for mode, _, numbers in modes if mode in ("", "beamer", "presentation", "all")]
    for part in ",".join(ranges or ["1-"]).split(","):
        if not (match := _RANGE.fullmatch(part)):
            return True
        first = int(match[1] or 1)
        last = int(match[3] or 10**6) if match[2] else first
        if max(first, 1) <= last if slide is None else first <= slide <= last:
            return True
    return False


def last_slide(tokens: Tokens) -> tuple[Tokens, bool]:
    """The formula as the last slide that it names shows it, and whether another slide shows something else."""
    if not any(token.text in (ON, OFF, *_STYLED) for token in tokens):
        return tokens, False
    starts = [index + 1 for index, token in enumerate(tokens) if token.text in (ON, OFF)]
    specifications = [name_in(argument_at(tokens[start : start + _LONGEST_SPECIFICATION], 0)[0]) for start in starts]
    if sum(each in ("+", ".") for each in specifications) > 1:
        raise MacroError("its parts replace each other on slides that are not numbered")
    slide = max(map(int, re.findall("[0-9]{1,6}", " ".join(specifications))), default=1)
    hidden: list[Tokens] = []
    return _on_slide(tokens, max(slide, 1), hidden, 0), any(hidden)


def _on_slide(tokens: Tokens, slide: int, hidden: list[Tokens], depth: int) -> Tokens:
    if depth > MAX_MACRO_DEPTH:
        raise MacroError(f"overlays nest more than {MAX_MACRO_DEPTH} deep")
    shown, index = [], 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if token.text not in (ON, OFF):
            shown.append(token)
            if token.text in _STYLED and text_at(tokens, index) == "<":
                index = argument_at(tokens, index, "<", ">")[1]
            continue
        slides, index = argument_at(tokens, index)
        content, index = argument_at(tokens, index)
        if is_shown(name_in(slides), slide) == (token.text == ON):
            shown += _on_slide(content, slide, hidden, depth + 1)
        else:
            hidden.append(content)
    return tuple(shown)
