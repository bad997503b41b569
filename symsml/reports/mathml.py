"""LaTeX as MathML that browsers typeset by themselves.

The converter leaves text unescaped, and passes on `\\href` and `\\style`. So only its tree is used, and only the listed
elements and attributes are written.
"""

import re
import unicodedata
from collections.abc import Iterator
from html import escape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from symsml.formats.tokens import words
from symsml.reports.terminal import printable
from symsml.syntax.vocabulary import INVISIBLE, OPERATORS

_ELEMENTS = words("mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd")
_ELEMENTS |= {"mphantom"}
_ATTRIBUTES = words("accent accentunder form linethickness lspace maxsize minsize movablelimits rspace stretchy width")
_RESPELLED = {":=": "≔", "=:": "≕", r"\coloneqq": "≔", r"\mathbbm": r"\mathbb", r"\mathds": r"\mathbb"}
_RESPELLED |= {r"\arg\min": r"\argmin", r"\arg\max": r"\argmax", r"\nicefrac": r"\frac"}
# The converter leaves a command that it does not know as it is. These are the ones that symsml reads.
_UNCONVERTED = {"\\" + name: name for name in OPERATORS} | dict.fromkeys(INVISIBLE, "")
_UNCONVERTED |= {r"\hdots": "…", r"\indep": "⫫"}
_ACCENTS = {"^": "\u0302", "~": "\u0303"}
_OPENERS, _CLOSERS, _BARS = "([{⟨⌊⌈", ")]}⟩⌋⌉", "|‖"
_SIGNS, _RELATIONS, _SEPARATORS = "+−±", "=≔≕<>≤≥≈≠⟹⟺", ",;"
_LONGEST = 5000


def text(plain: str) -> str:
    return escape(printable(plain))


def typeset(latex: str, *, display: bool = False) -> str:
    """One `math` for each term, since browsers break no lines within one. What can't be converted is shown as it is."""
    source = f"<code>{text(latex)}</code>"
    if len(latex) > _LONGEST or "&#" in latex:
        return source
    for written, meant in _RESPELLED.items():
        latex = latex.replace(written, f" {meant} ")
    try:
        (row,) = convert_to_element(latex, display="block" if display else "inline")
        _adjust(row)
        start = '<math displaystyle="true">' if display else "<math>"
        terms = [(f"{start}{''.join(map(_written, term))}</math>", _leading(term[-1])) for term in _terms(row)]
        return "".join(term + (" " if sign in (",", ";") else "<wbr>") for term, sign in terms).removesuffix("<wbr>")
    except Exception:  # The converter's errors have no common base, and include IndexError and StopIteration.
        return source


def _terms(row: Element) -> Iterator[list[Element]]:
    term: list[Element] = []
    depth = 0
    for node in row:
        sign = _leading(node)
        depth += (sign in _OPENERS) - (sign in _CLOSERS) if sign else 0
        if term[1:] and depth == 0 and node.get("form") == "infix":
            yield term
            term = []
        term.append(node)
        if depth == 0 and sign and sign in _SEPARATORS:
            yield term
            term = []
    yield from [term] if term else []


def _leading(node: Element) -> str:
    """The operator that this is, with or without scripts."""
    base = node[0] if node.tag in ("msub", "msup", "msubsup") and len(node) else node
    return (base.text or "") if base.tag == "mo" else ""


def _adjust(parent: Element) -> None:
    """Bring the converter's output nearer to TeX, within what MathML Core keeps."""
    previous = "("
    for node in parent:
        _adjust(node)
        node.text = re.sub(r"&#x([0-9A-Fa-f]{1,5});", lambda code: chr(int(code[1], 16)), node.text or "")
        if node.tag == "mi" and node.text in _UNCONVERTED:
            node.text = _UNCONVERTED[node.text]
        node.text = "".join(_styled(character, node.get("mathvariant", "")) for character in node.text)
        sign = node.text if node.tag != "mtext" else ""
        if sign and sign in _SIGNS + _RELATIONS:
            unary = sign in _SIGNS and previous and previous in _OPENERS + _RELATIONS + _SEPARATORS
            node.tag, node.attrib = "mo", {"form": "prefix" if unary else "infix"}
        elif node.tag == "mo" and sign and (sign in _BARS + "/⊤∂∇" or (sign.isalpha() and len(sign) == 1)):
            node.attrib |= {"lspace": "0", "rspace": "0"}
        elif node.tag == "mo" and parent.tag == "mover" and sign in _ACCENTS:
            node.text = _ACCENTS[sign]
        elif node.tag in ("mi", "mo") and "".join(sign.split()).isalpha() and len(sign) > 1:
            node.tag = "mo"
            node.attrib |= {"lspace": "0" if previous and previous in _OPENERS else "0.17em", "rspace": "0.12em"}
        previous = _leading(node)


def _styled(character: str, variant: str) -> str:
    """MathML Core has no bold or double-struck style, but Unicode has the letters."""
    name = re.sub("^(LATIN|GREEK) | LETTER|LUNATE ", "", unicodedata.name(character, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {variant.upper().replace('BOLD-', 'BOLD ')} {name}")
    except KeyError:
        return character


def _written(node: Element) -> str:
    tag = node.tag if node.tag in _ELEMENTS else "mrow"
    kept = {
        key: value
        for key, value in node.attrib.items()
        if key in _ATTRIBUTES or (key, value) == ("mathvariant", "normal")
    }
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in kept.items())
    content = text(node.text or "").replace(" ", "\u00a0") if tag == "mtext" else text(node.text or "")
    return f"<{tag}{attributes}>{content}{''.join(map(_written, node))}</{tag}>"
