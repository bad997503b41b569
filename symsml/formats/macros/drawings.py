"""Macros that draw a sign out of boxes and kerns. Each stands for one symbol, accent or bracket."""

import re
from typing import TYPE_CHECKING

from symsml.formats.macros.library import standard_commands
from symsml.formats.macros.meanings import Macro, braced, frozen, written
from symsml.formats.tokens import Token, Tokens, render, words
from symsml.patterns import deferred

if TYPE_CHECKING:
    from symsml.formats.macros.expander import Expander

_DRAWING = words(r"""\mathpalette \ooalign \oalign \ialign \halign \setbox \sbox \savebox \rlap \llap \rotatebox
    \reflectbox \vbox \vtop \vcenter \tikz \begin{tikzpicture} \begin{picture} \includegraphics \mathaccent \mathchar
    \stackon \stackinset \ThisStyle \scalerel \pdfliteral \usefont \fontfamily""")
_PICTURES = words(r"\tikz \begin{tikzpicture} \begin{picture}")
_TURNING = words(r"\rotatebox \reflectbox")
_OVERLAYING = _DRAWING - words(r"\mathpalette \vcenter")
_CLASSES = words(r"\mathrel \mathbin \mathop \mathopen \mathclose \mathpunct")
# Standard commands that put no ink on the page.
_BLANK = deferred(
    r"\\(math\w+|\w*style|text\w*|[hv]?phantom|smash|[hm]box|left|right|[Bb]igg?[lrm]?|q?quad|\W|\w*limits)"
)
_LETTER = deferred(r"\\(var)?(?i:alpha|beta|gamma|delta|epsilon|theta|lambda|mu|pi|rho|sigma|tau|phi|chi|psi|omega)")
_ACCENTS = {"bar|overline": "\\overline", "hat": "\\widehat", "tilde": "\\widetilde", "check": "\\check"}
_ACCENTS |= {"vec|arrow": "\\vec", "dot": "\\dot"}
_BRACKETS = {"\\langle": "\\rangle", "\\lfloor": "\\rfloor", "\\lceil": "\\rceil"}
_HELPER_LEVELS = 3
_BACKSPACE = deferred(r"\\(m?kern|[hm]skip) *-[0-9.]+ *[a-z]{2}|\\[hm]space\*?\{-[^{}]*\}|\\!")
_STYLE = deferred(
    r"\\(math(rm|bf|sf|ord|open|close)|text(rm|bf)?|[hm]box|rm|bf|ensuremath|normalsize|small|left|right|[Bb]igg?[lr]?)"
    r"(?![a-z])|[{}$]"
)
_BAR = deferred(r"\\[lr]?vert")
# A tilde is a step back. Triple bars and double angles may differ from the plain ones, so each is a function.
_OVERPRINTS = {
    r"1~+[1lI]": r"\mathbb{1}",
    r"I~+[A-Z]": r"\mathbb{<letter>}",
    r"\[~+\[#1\]~+\]": r"\llbracket#1\rrbracket",
    r"\|~+\|#1\|~+\|": r"\left\lVert#1\right\rVert",
    r"\|~+\|~+\|#1\|~+\|~+\||\\langle~+\\langle#1\\rangle~+\\rangle": r"\operatorname{<name>}(#1)",
}
_LONGEST_OVERPRINT = 120


def _with_helpers(stream: "Expander", body: Tokens, *, all_macros: bool, levels: int = _HELPER_LEVELS) -> list[str]:
    """The body's tokens, then those of the macros that it calls: all of them, or only the internal ones."""
    texts = [token.text for token in body if token.text != " "]
    for name in dict.fromkeys(texts) if levels else ():
        if (all_macros or "@" in name) and (helper := stream.macros.table.get(name)):
            stream.allowance.spend(len(helper.body))
            texts += _with_helpers(stream, helper.body, all_macros=all_macros, levels=levels - 1)
    return texts


def _overprinted(call: Token, macro: Macro) -> str:
    """What a macro draws by backing up over a stroke, as in `I\\!R` and `[\\![#1]\\!]`. `#1` is its argument."""
    if len(macro.body) > _LONGEST_OVERPRINT or not any(token.text in ("-", "\\!") for token in macro.body):
        return ""
    strokes = _BAR.sub("|", _STYLE.sub("", _BACKSPACE.sub("~", render(macro.body)))).replace(" ", "")
    if len(macro.parameters) == strokes.count("#"):
        for pattern, meaning in _OVERPRINTS.items():
            if re.fullmatch(pattern, strokes):
                return meaning.replace("<letter>", strokes[-1]).replace("<name>", _letters(call))
    return ""


def is_drawing(stream: "Expander", call: Token, macro: Macro) -> bool:
    """A standard command that is redefined with LaTeX's internals counts too: that changes only its look."""
    texts = _with_helpers(stream, macro.body, all_macros=False)
    if not _DRAWING.isdisjoint(texts) or _overprinted(call, macro):
        return True
    return call.text in standard_commands() and any("@" in text and not stream.is_defined(text) for text in texts)


def drawn(stream: "Expander", call: Token, macro: Macro, arguments: list[Tokens]) -> Tokens:
    """What the call stands for. If that can't be told, it stays as it is, and is an unknown command."""
    groups = tuple(token for argument in arguments for token in braced(argument, call))
    if call.text in standard_commands():
        return (frozen(call), *groups)
    if meaning := _overprinted(call, macro):
        before, _, after = meaning.partition("#1")
        inner = arguments[0] if arguments else ()
        return (*map(frozen, written(before, call)), *inner, *map(frozen, written(after, call)))
    texts = _with_helpers(stream, macro.body, all_macros=True)
    ink = [
        text for text in texts if text in standard_commands() and not _BLANK.fullmatch(text) and text not in _DRAWING
    ]
    if len(arguments) == 1 and len(ink) > 1 and _BRACKETS.get(ink[0]) == ink[-1] and len(set(ink)) == 2:
        # It may differ from the plain bracket, so it is a function of its own.
        return (*written(f"\\operatorname{{{_letters(call)}}}(", call), *arguments[0], *written(")", call))
    if arguments and any(token.text == "=" for token in arguments[-1]):
        return arguments[-1]  # a frame around an equation
    takes_one = len(arguments) == 1 or (not arguments and stream.peek() == "{" and "#" in texts)
    accent = next((accent for name, accent in _ACCENTS.items() if re.search(f"({name})$", call.text.lower())), "")
    if takes_one and accent:
        return (frozen(call.spelled(accent)), *groups)
    if arguments and not _PICTURES.isdisjoint(texts):
        return (call.spelled("\\tikzpicture"), *written(f"{{{_letters(call)}}}", call), *groups)
    sign = "" if arguments or takes_one else _sign(call, texts, ink)
    return tuple(map(frozen, written(sign, call))) if sign else (frozen(call), *groups)


def _letters(call: Token) -> str:
    return "".join(filter(str.isalpha, call.text))


def _sign(call: Token, texts: list[str], ink: list[str]) -> str:
    # An equals sign that ends a box or the body is ink; any other sets a register or a key.
    ends = [*texts[1:], "}"]
    typed = {
        text for text, after in zip(texts, ends, strict=True) if text in "=<>+-.:|/" and after in ("}", "$", "\\cr")
    }
    signs = typed | set(ink)
    if signs and signs <= {"\\perp", "\\bot", "\\models", "\\vDash"}:
        upright = signs <= {"\\perp", "\\bot"}
        return "\\perp" if upright == _TURNING.isdisjoint(texts) else ""
    if "=" in signs and signs - {"="} and signs <= {"=", ".", ":", "\\cdot", "\\Delta", "\\triangle"}:
        equals_first = next(text for text in texts if text in signs) == "=" and signs <= {"=", ".", ":", "\\cdot"}
        return "=:" if equals_first and texts[0] == "=" else ":="
    if signs in ({"\\top"}, {"\\intercal"}) and _TURNING.isdisjoint(texts):
        return "\\top"
    if signs in ({"\\bullet"}, {"\\cdot"}) and "\\mathbin" in texts and _OVERLAYING.isdisjoint(texts):
        return "\\cdot"
    if _CLASSES.isdisjoint(texts) and all(map(_LETTER.fullmatch, signs)) and _letters(call):
        return f"\\mathrm{{{_letters(call)}}}"
    return ""
