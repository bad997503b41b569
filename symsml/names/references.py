"""A name with its scripts, taken apart: `\\hat{w}_j^{(i)T}` is a stem, two possible indices and a power."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from symsml.names.spelling import accents, font
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Sign,
    Syntax,
    Words,
    factors,
    is_name,
    items,
    names_in,
    row,
)
from symsml.syntax.vocabulary import ACCENTS, TRANSPOSES
from symsml.terms.base import Record, cached

_MARKS = ("*", "+", "-", r"\dagger", r"\perp")
_COMMAND_ENDS = re.compile(r"\\[A-Za-z]+$")


class Reference(Record):
    """`lower` and `upper` may be indices; `words` and `mark` are part of the name."""

    base: str
    lower: tuple[Syntax, ...] = ()
    words: tuple[str, ...] = ()
    upper: tuple[Syntax, ...] = ()
    mark: str = ""
    power: Syntax | None = None

    @cached
    def indices(self) -> tuple[Syntax, ...]:
        return self.lower + self.upper

    @cached
    def index_names(self) -> frozenset[str]:
        return names_in(self.indices)

    @cached
    def plain(self) -> str:
        """Its name if the scripts are labels."""
        return self._name([spelled(part) for part in self.lower], [spelled(part) for part in self.upper])

    @cached
    def family(self) -> str:
        """Its name if the scripts are indices."""
        return self._name(["#"] * len(self.lower), ["#"] * len(self.upper))

    @cached
    def indexed(self) -> str:
        """The family that this name heads: `x_{#}` for `x`."""
        return self._name(["#"], [])

    @cached
    def holders(self) -> tuple[Reference, ...]:
        """The vector, then the matrix, of which this could be an entry."""
        return tuple(replace(self, lower=self.lower[:-n], power=None) for n in (1, 2) if len(self.lower) >= n)

    @cached
    def respelled(self) -> Reference | None:
        """The other way to count its subscripts: 12 as two, or 2i as one."""
        match self.lower:
            case (Numeral(text) as digits,) if len(text) == 2 and text.isdigit():
                return replace(self, lower=tuple(Numeral(digit, span=digits.span) for digit in text))
            case (Numeral(text), Name()) if text not in "01" and self.lower[0].span.end == self.lower[1].span.start:
                return replace(self, lower=(row(self.lower),))
        return None

    @property
    def primes(self) -> int:
        return len(self.base) - len(self.base.rstrip("'"))

    @cached
    def unprimed(self) -> Reference:
        return replace(self, base=self.base.rstrip("'")) if self.primes else self

    def _name(self, lower: list[str], upper: list[str]) -> str:
        parts = [*lower, *self.words]
        short = all(len(part) == 1 or _COMMAND_ENDS.fullmatch(part) for part in parts)
        sub = _adjacent(parts) if short and not all(map(str.isdigit, parts)) else ",".join(parts)
        sup = (f"({','.join(upper)})" if upper else "") + self.mark
        return self.base + _script("_", sub) + _script("^", sup)


def _script(sign: str, text: str) -> str:
    return "" if not text else sign + (text if len(text) == 1 and text != "#" else f"{{{text}}}")


def _adjacent(parts: list[str]) -> str:
    text = ""
    for part in parts:
        text += " " * bool(part[:1].isalpha() and _COMMAND_ENDS.search(text)) + part
    return text


def is_word(node: Syntax) -> bool:
    return isinstance(node, Name) and font(node.text) == r"\mathrm" and not accents(node.text)


def reference(node: Syntax) -> Reference | None:
    """The reference that the node spells, if any."""
    found: Reference | None = node.referent
    if found is NotImplemented:
        found = node.referent = _reference(node)  # type: ignore[misc]
    return found


def bare(node: Syntax) -> Reference | None:
    """The reference, if no power follows it."""
    found = reference(node)
    return found if found and found.power is None else None


_letter = lru_cache(maxsize=1024)(Reference)


def _reference(node: Syntax) -> Reference | None:
    if isinstance(node, Name):
        return _letter(node.text)
    if isinstance(node, Command) and node.name in ACCENTS:
        return Reference(spelled(node))
    if not isinstance(node, Script):
        return None
    found = bare(node.base.content if isinstance(node.base, Bracket) and node.base.opening == "{" else node.base)
    if found is None or (node.sub is not None and (found.lower or found.words)):
        return None
    if node.sub is not None:
        parts = items(node.sub)
        if isinstance(node.sub, Row) and all(isinstance(part, Numeral) or bare(part) for part in node.sub.factors):
            parts = node.sub.factors
        words = tuple(spelled(part) for part in parts if is_word(part) or is_name(part, *_MARKS))
        lower = tuple(part for part in parts if spelled(part) not in words) if words else parts
        found = Reference(found.base, lower, words, found.upper, found.mark)
    return found if node.sup is None else _raised(found, factors(node.sup))


def _raised(found: Reference, parts: tuple[Syntax, ...]) -> Reference:
    first = parts[0]
    only_transposed = all(is_name(part, *TRANSPOSES) for part in parts[1:])
    if isinstance(first, Bracket) and first.opening in "([" and only_transposed and not found.upper:
        if found.base != "e" and not first.names & set("xyza") and not any(map(_is_power, first.walk())):
            found, parts = replace(found, upper=items(first.content)), parts[1:]
    elif is_name(first, *_MARKS) or (is_word(first) and only_transposed and not is_name(first, r"\mathrm{c}")):
        found, parts = replace(found, mark=found.mark + spelled(first)), parts[1:]
    return Reference(found.base, found.lower, found.words, found.upper, found.mark, row(parts)) if parts else found


def _is_power(node: Syntax) -> bool:
    """Whether this part of x^{(...)} shows that it is no index: (1 - y), (-1), (1/2)."""
    if isinstance(node, Infix):
        return node.signs[0].text == "/" or (isinstance(node.operands[0], Numeral) and node.signs[0].text == "-")
    return isinstance(node, Command | Operator | Script)


def spelled(node: Syntax) -> str:
    """The syntax as LaTeX, for use in a name."""
    return node.text if type(node) is Name or type(node) is Numeral else _spelled(node)


@remembered
def _spelled(node: Syntax) -> str:
    match node:
        case Sign(text):
            return rf"\text{{ {text} }}" if text.isalpha() else text
        case Words(text):
            return rf"\text{{{text}}}"
        case Script(base, sub, sup):
            return spelled(base) + _script("_", spelled(sub) if sub else "") + _script("^", spelled(sup) if sup else "")
        case Bracket(opening, content, closing):
            return _adjacent([opening, spelled(content), closing])
        case Infix(operands, signs):
            pairs = zip(signs, operands[1:], strict=True)
            return _adjacent([spelled(operands[0]), *[spelled(part) for pair in pairs for part in pair]])
        case Command("-" | "+" as sign, (operand,)):
            return sign + spelled(operand)
        case Command("!" | "'" as sign, (operand,)):
            return spelled(operand) + sign
        case Command(name, arguments):
            return "\\" + name.lstrip("\\") + "".join(f"{{{spelled(argument)}}}" for argument in arguments)
        case Operator(name):
            return rf"\operatorname{{{name}}}" + "".join(f"{{{spelled(child)}}}" for child in node.children)
    return _adjacent([spelled(child) for child in node.children])


def without_power(symbol: Syntax) -> Syntax:
    """`x_i` for `x_i^2`, and `x^{(i)}` for `x^{(i)T}`."""
    named = reference(symbol)
    if named is None or named.power is None or not isinstance(symbol, Script) or symbol.sup is None:
        return symbol
    if named.power is not symbol.sup and len(factors(symbol.sup)) > 1:
        return Script(symbol.base, symbol.sub, factors(symbol.sup)[0], span=symbol.span)
    base = symbol.base.content if isinstance(symbol.base, Bracket) else symbol.base
    return base if symbol.sub is None else Script(base, symbol.sub, None, span=symbol.span)
