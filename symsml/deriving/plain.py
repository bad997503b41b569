"""LaTeX as one line of Unicode, for reading only. Unknown commands stay as they are.

A line can't stack a fraction or draw a root's bar, so brackets go wherever the reach of one would be in doubt.
"""

import re
import unicodedata
from collections import deque
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from symsml.syntax import vocabulary as known

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\s+|.")
CHARACTERS = {
    command: spelling
    for table in (known.SIGNS, known.MARKS, known.GREEK)
    for spelling, command in reversed(table.items())
    if not spelling.isascii() and command[0] == "\\"
}
CHARACTERS |= {
    name: CHARACTERS.get(command, command)
    for name, command in (known.SIGNS | known.MARKS).items()
    if name[0] == "\\" and (command in CHARACTERS or command[0] != "\\")
}
CHARACTERS |= {r"\sum": "∑", r"\prod": "∏", r"\int": "∫", r"\nabla": "∇", r"\top": "ᵀ", r"\mid": "|", r"\sim": "~"}
CHARACTERS |= {r"\varepsilon": "ε", r"\varphi": "φ", r"\varrho": "ϱ", r"\vdots": "⋮", r"\ddots": "⋱", r"\pm": "±"}
CHARACTERS |= {r"\forall": "∀", r"\lvert": "|", r"\rvert": "|", r"\lVert": "‖", r"\rVert": "‖", "&": ",", "\\\\": ";"}
CHARACTERS |= {"\\" + sign: sign for sign in "{}%#$_"}
_ENVIRONMENTS = {"matrix": ("[", "]"), "determinant": ("det[", "]"), "cases": ("{", "}")}
_ACCENTS = {r"\hat": "\u0302", r"\bar": "\u0304", r"\tilde": "\u0303", r"\vec": "\u20d7", r"\dot": "\u0307"}
_STYLES = {r"\mathbf": "BOLD", r"\mathcal": "SCRIPT"}
_SCRIPTS = {
    "^": dict(zip("0123456789+-ᵀndijkmKMN", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀⁿᵈⁱʲᵏᵐᴷᴹᴺ", strict=True)),
    "_": dict(zip("0123456789+-=ijklmn", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₗₘₙ", strict=True)),
}
_ROOTS = {"2": "√", "3": "∛", "4": "∜"}


class _Kind(Enum):
    """A `SIGN` ends a term, unlike a `PRODUCT` sign. A `RAISED` script is in small letters, a `MARKED` one after ^."""

    SYMBOL = auto()
    NUMBER = auto()
    WORD = auto()
    SIGN = auto()
    PRODUCT = auto()
    OPENING = auto()
    CLOSING = auto()
    RAISED = auto()
    MARKED = auto()
    FRACTION = auto()
    ROOT = auto()
    SPACE = auto()


_KINDS = {
    character: kind
    for kind, characters in (
        (_Kind.NUMBER, "0123456789."),
        (_Kind.SIGN, "+-±=<>≤≥≈≠≻⪰≺⪯∝~∈⇔⇒→,;:"),
        (_Kind.PRODUCT, "·×*/⊙∘⊘⊗∑∏∫∇"),
        (_Kind.OPENING, "([{⟨⌊⌈"),
        (_Kind.CLOSING, ")]}⟩⌋⌉"),
        (_Kind.RAISED, "'"),
    )
    for character in characters
}


class _Piece(NamedTuple):
    text: str
    kind: _Kind


_Row = list[_Piece]
_SPACE = _Piece(" ", _Kind.SPACE)
_SCRIPTED = (_Kind.RAISED, _Kind.MARKED)


def plain(text: str) -> str:
    reader, row = _Reader(text), []
    while reader.tokens:
        row += reader.next()
    return _joined(row)


class _Reader:
    def __init__(self, text: str) -> None:
        self.tokens = deque(_TOKEN.findall(text))

    def next(self) -> _Row:
        token = self.tokens.popleft()
        if token.isspace() or token in known.THIN_SPACES | known.WIDE_SPACES:
            return [_SPACE]
        if token == "{":
            return self._until("}")
        if token in _SCRIPTS:
            return [_script(token, self._argument())]
        for rule in (self._bracket, self._structure, self._styled):
            if (row := rule(token)) is not None:
                return row
        if token in CHARACTERS or token[0] != "\\":
            text = CHARACTERS.get(token, token)
            return [_Piece(text, _KINDS.get(text, _Kind.SIGN if text in ("and", "or") else _Kind.SYMBOL))]
        if token[1:] in known.OPERATORS:
            return [_Piece(token[1:] + self._optimum() if token == r"\arg" else token[1:], _Kind.WORD)]
        while self._skip("{"):
            token += f"{{{_joined(self._until('}'))}}}"
        return [_Piece(token, _Kind.WORD)]

    def _skip(self, token: str) -> bool:
        found = bool(self.tokens) and self.tokens[0] == token
        if found:
            self.tokens.popleft()
        return found

    def _until(self, end: str) -> _Row:
        row: _Row = []
        while self.tokens and not self._skip(end):
            row += self.next()
        return row

    def _skip_spaces(self) -> None:
        while self.tokens and self.tokens[0].isspace():
            self.tokens.popleft()

    def _argument(self) -> _Row:
        self._skip_spaces()
        return self.next() if self.tokens else []

    def _optimum(self) -> str:
        return next((name for name in ("min", "max") if self._skip("\\" + name)), "")

    def _bracket(self, token: str) -> _Row | None:
        if token in known.SIZES:
            text, side = _joined(self._argument()), known.SIZES[token]
            if (text, side) == (".", "left"):
                # What follows is evaluated at the point that the closing bar names.
                return _bracketed(self._until(r"\right"))
            kind = {"left": _Kind.OPENING, "right": _Kind.CLOSING}.get(side, _KINDS.get(text, _Kind.SYMBOL))
            return [_Piece(text.strip("."), kind)]
        command, _, name = token.removesuffix("}").partition("{")
        if name in known.ENVIRONMENTS:
            opening, closing = _ENVIRONMENTS[known.ENVIRONMENTS[name]]
            return [_Piece(opening, _Kind.OPENING) if command == r"\begin" else _Piece(closing, _Kind.CLOSING)]
        return None

    def _structure(self, token: str) -> _Row | None:
        match known.SIGNS.get(token, token):
            case r"\frac":
                return [_fraction(self._argument(), self._argument())]
            case r"\sqrt":
                return _root(self._until("]") if self._skip("[") else [_Piece("2", _Kind.NUMBER)], self._argument())
            case r"\binom":
                listed = [*self._argument(), _Piece(",", _Kind.SIGN), _SPACE, *self._argument()]
                return [_Piece("binom", _Kind.WORD), *_bracketed(listed)]
            case r"\overset" | r"\underset":
                script = _script("^" if token == r"\overset" else "_", self._argument())
                return [*self._argument(), script]
            case r"\substack" | r"\boxed":
                return self._argument()
            case r"\vphantom":
                self._argument()
                return []
            case r"\partial":
                self._skip_spaces()
        return [] if token in known.INVISIBLE else None

    def _styled(self, token: str) -> _Row | None:
        if token in known.TEXT | known.UPRIGHT:
            self._skip("*")
            text = "".join(piece.text for piece in self._argument())
            if text != text.strip():
                return [_Piece(text, _Kind.SIGN)]
            return [_Piece(text, _Kind.WORD if text[1:] else _Kind.SYMBOL)]
        if token in known.FONTS:
            font = known.FONTS[token]
            return [piece._replace(text=_in_font(piece.text, font)) for piece in self._argument()]
        if (accent := known.ACCENTS.get(token)) is None:
            return None
        row = self._argument()
        if accent in _ACCENTS and _outline(row) == [_Kind.SYMBOL] and row[0].kind is _Kind.SYMBOL:
            return [row[0]._replace(text=row[0].text + _ACCENTS[accent]), *row[1:]]
        return [_Piece(accent[1:], _Kind.WORD), *_bracketed(row)]


def _in_font(text: str, font: str) -> str:
    """A bold or calligraphic letter is another symbol than the plain one."""
    if len(text) != 1 or font not in _STYLES:
        return CHARACTERS.get(f"{font}{{{text}}}", text)
    letter = re.sub("^(LATIN|GREEK) | LETTER", "", unicodedata.name(text, ""))
    # A few script capitals are older than the block of mathematical letters.
    for name in (f"MATHEMATICAL {_STYLES[font]} {letter}", f"{_STYLES[font]} {letter}"):
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return text


def _bracketed(row: _Row) -> _Row:
    return [_Piece("(", _Kind.OPENING), *row, _Piece(")", _Kind.CLOSING)]


def _outline(row: _Row) -> list[_Kind]:
    """The kinds of the outermost parts. A bracketed part is one `OPENING`; scripts and spaces do not count."""
    kinds: list[_Kind] = []
    depth, before = 0, _Kind.SPACE
    for piece in row:
        continues_a_number = piece.kind is before is _Kind.NUMBER
        if not depth and piece.kind not in (_Kind.SPACE, *_SCRIPTED) and not continues_a_number:
            kinds.append(piece.kind)
        depth += (piece.kind is _Kind.OPENING) - (piece.kind is _Kind.CLOSING)
        before = piece.kind
    return kinds


def _is_one_factor(row: _Row) -> bool:
    """A symbol, a number, a bracket, a norm, or a named function with its bracket."""
    texts = [piece.text for piece in row if piece.kind not in (_Kind.SPACE, *_SCRIPTED)]
    if texts.count("‖") == 2 and texts[0] == texts[-1] == "‖":
        return True
    word, symbol, number, bracket = _Kind.WORD, _Kind.SYMBOL, _Kind.NUMBER, _Kind.OPENING
    return _outline(row) in ([symbol], [number], [bracket], [word], [word, bracket], [_Kind.ROOT])


def _held(row: _Row, is_clear: bool) -> str:
    return _joined(row if is_clear else _bracketed(row))


def _fraction(top: _Row, bottom: _Row) -> _Piece:
    if _joined(top)[:1] == _joined(bottom)[:1] == "∂" and _outline(top) == [_Kind.SYMBOL] * 2:
        top = [piece for piece in top if piece is not _SPACE]
    above, below = _joined(top), _joined(bottom)
    is_product = " " not in above and set(_outline(top)) <= {_Kind.SYMBOL, _Kind.NUMBER, _Kind.OPENING}
    is_differential = above[:1] == below[:1] in ("d", "∂") and _outline(bottom) == [_Kind.SYMBOL] * 2
    text = f"{_held(top, is_product or _is_one_factor(top))}/{_held(bottom, is_differential or _is_one_factor(bottom))}"
    return _Piece(text, _Kind.FRACTION)


def _root(degree: _Row, row: _Row) -> _Row:
    if sign := _ROOTS.get(_joined(degree)):
        is_bare = _is_one_factor(row) and all(piece.kind not in _SCRIPTED for piece in row)
        return [_Piece(sign + _held(row, is_bare), _Kind.ROOT)]
    return _bracketed([*_bracketed(row), _script("^", [_fraction([_Piece("1", _Kind.NUMBER)], degree)])])


def _script(mark: str, row: _Row) -> _Piece:
    text = _joined(row, tight=True)
    if all(sign in _SCRIPTS[mark] for sign in text):
        return _Piece("".join(_SCRIPTS[mark][sign] for sign in text), _Kind.RAISED)
    return _Piece(
        mark + (text if len(text) == 1 or (_outline(row) == [_Kind.OPENING] and text[-1] == ")") else f"({text})"),
        _Kind.MARKED,
    )


def _joined(row: _Row, tight: bool = False) -> str:
    """`tight` keeps only the spaces without which two things would run together."""
    solid = [(piece, place > 0 and row[place - 1] is _SPACE) for place, piece in enumerate(row) if piece is not _SPACE]
    pieces = [_Piece("", _Kind.OPENING), *[piece for piece, _ in solid], _Piece("", _Kind.CLOSING)]
    line, base = "", pieces[0]
    for before, (piece, is_spaced), after in zip(pieces, solid, pieces[2:], strict=False):
        text = _in_place(before, piece, after)
        is_inside = before.kind is _Kind.OPENING or piece.kind in (_Kind.CLOSING, *_SCRIPTED) or text in (",", ";")
        keeps_space = is_spaced and (not tight or before.kind is piece.kind is _Kind.NUMBER)
        if not is_inside and (keeps_space or _would_merge(base, before, piece)):
            line += " "
        line += text
        base = base if piece.kind in _SCRIPTED else piece
    return " ".join(line.split())


def _in_place(before: _Piece, piece: _Piece, after: _Piece) -> str:
    """A fraction needs brackets unless it is a whole term, and a bare root unless it ends one."""
    ends_a_term = after.kind in (_Kind.SIGN, _Kind.CLOSING)
    if piece.kind is _Kind.FRACTION and not (ends_a_term and before.kind in (_Kind.SIGN, _Kind.OPENING)):
        return f"({piece.text})"
    if piece.kind is _Kind.ROOT and after.kind in _SCRIPTED:
        return f"({piece.text})"
    if piece.kind is _Kind.ROOT and not ends_a_term and piece.text[1] != "(":
        return f"{piece.text[0]}({piece.text[1:]})"
    return piece.text


def _would_merge(base: _Piece, before: _Piece, piece: _Piece) -> bool:
    """`base` is what `before` is a script of, or else `before` itself."""
    if piece.kind in (_Kind.SIGN, _Kind.PRODUCT) or before.kind in (_Kind.SIGN, _Kind.PRODUCT):
        return False
    if piece.kind is _Kind.WORD or (before.kind is _Kind.MARKED and before.text[-1] != ")"):
        return True
    return base.kind is _Kind.WORD and piece.kind not in (_Kind.OPENING, _Kind.FRACTION)
