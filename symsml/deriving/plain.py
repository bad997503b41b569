"""LaTeX as one line of Unicode, for reading only. Unknown commands stay as they are."""

import re
from collections import deque

from symsml.syntax.vocabulary import GREEK, MARKS, SIGNS

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|\s+|.")
CHARACTERS = {
    command: spelling
    for table in (SIGNS, MARKS, GREEK)
    for spelling, command in reversed(table.items())
    if not spelling.isascii() and command[0] == "\\"
}
CHARACTERS |= {name: CHARACTERS[command] for name, command in SIGNS.items() if command in CHARACTERS}
CHARACTERS |= {r"\sum": "∑", r"\prod": "∏", r"\int": "∫", r"\nabla": "∇", r"\top": "ᵀ", r"\mid": "|", r"\sim": "~"}
CHARACTERS |= {r"\{": "{", r"\}": "}", r"\left": "", r"\right": "", r"\,": " ", r"\;": " ", r"\quad": " ", "&": ","}
CHARACTERS |= {r"\begin{pmatrix}": "[", r"\end{pmatrix}": "]", r"\begin{cases}": "{", r"\end{cases}": "}", "\\\\": ";"}
CHARACTERS |= {
    "\\" + name: name for name in ("log", "ln", "exp", "det", "sin", "cos", "tanh", "max", "min", "lim", "Pr")
}
CHARACTERS |= {r"\arg": "arg", r"\sup": "sup", r"\inf": "inf", r"\qquad": " ", r"\!": "", "\\ ": " "}
CHARACTERS |= {r"\land": "and", r"\lor": "or", r"\neg": "not", ":=": ":="}
_FONTS = {r"\text", r"\mathrm", r"\operatorname", r"\mathbf", r"\boldsymbol", r"\mathcal", r"\substack", r"\mathbb"}
_ACCENTS = {r"\hat": "\u0302", r"\bar": "\u0304", r"\tilde": "\u0303"}
_SCRIPTS = {
    "^": dict(zip("0123456789+-ᵀndijkm", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀⁿᵈⁱʲᵏᵐ", strict=True)),
    "_": dict(zip("0123456789+-=ijklmn", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₗₘₙ", strict=True)),
}
_AFTER_A_TERM = {*"+-=<>≤≥≈≠⇔⇒,;)]}", ""}
_WHOLE = re.compile(r"[^ +\-/·]*|[^ +\-/·()]*\([^()]*\)[^ +\-/·()]*")


def plain(text: str) -> str:
    tokens, parts = deque(_TOKEN.findall(text)), []
    while tokens:
        parts.append(_next(tokens))
    return _tidy("".join(parts))


def _tidy(text: str) -> str:
    return re.sub(r"(?<=[(\[‖]) (?![-+=<>≤≥])| (?=[)\],;])", "", " ".join(text.split()))


def _argument(tokens: deque[str]) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return _tidy(_next(tokens)) if tokens else ""


def _held(text: str) -> str:
    return text if _WHOLE.fullmatch(text) else f"({text})"


def _next(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        parts = []
        while tokens and tokens[0] != "}":
            parts.append(_next(tokens))
        if tokens:
            tokens.popleft()
        return "".join(parts)
    if token in _SCRIPTS:
        script = _argument(tokens).replace(" ", "")
        if all(sign in _SCRIPTS[token] for sign in script):
            return "".join(_SCRIPTS[token][sign] for sign in script)
        return token + (script if len(script) == 1 else f"({script})")
    if token == r"\frac":
        fraction = f"{_held(_argument(tokens))}/{_held(_argument(tokens))}"
        following = next((CHARACTERS.get(part, part) for part in tokens if not part.isspace()), "}")
        return fraction if following in _AFTER_A_TERM else f"({fraction})"
    if token == r"\sqrt":
        return "√" + _held(_argument(tokens))
    if token in _ACCENTS:
        return _argument(tokens) + _ACCENTS[token]
    if token in _FONTS and tokens:
        inside = _next(tokens) if token == r"\text" else _argument(tokens)
        return CHARACTERS.get(f"{token}{{{inside}}}", inside)
    return CHARACTERS.get(token, token)
