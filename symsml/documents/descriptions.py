"""The facts in phrases such as "the symmetric matrix A" or "X and Y are independent"."""

import re
from collections.abc import Iterator, Sequence

from symsml.documents.passages import Passage
from symsml.documents.prose import ends_sentence, plain
from symsml.documents.scope import DEPENDENT, Fact, Kind
from symsml.documents.symbols import Use, bare_symbol, uses, uses_in
from symsml.formats.tokens import Tokens, render
from symsml.syntax.markup import split

_ADJECTIVES = (
    r"symmetric|positive[ -]semi[ -]?definite|positive[ -]definite|ortho(?:gonal|normal)|invertible|square|diagonal"
    r"|independent|i\.?i\.?d\.?|identically distributed|random|constant|fixed|deterministic|covariance|positive"
    r"|non-?negative|real|column|row|scalar|matri(?:x|ces)|vectors?|constants|variables?|and|unit|idempotent"
    r"|hessian|gram|precision|design|data|weight|feature|mutually|numbers?|samples?|observations"
)
_NOUN_PHRASE = rf"(?<![\w-])(?:(?:{_ADJECTIVES}),?\s+)*+$"
_PREDICATE = rf"(?:(?:{_ADJECTIVES})\b(?! of| with respect| given| in\b)[,.]?\s*)*"
_COPULA = r",?\s*(?:is|are|be|denotes?)\s+(?:an?\s+|the\s+|two\s+|any\s+|$)?"
_DEPENDS = r"(?:(?:is|are|be) (?:also |itself |both )?(?:an? )?(?:\w+ )?functions? of|(?:also )?depends? on)\b"
_JOINTS = ("and", ",", ", and")
_TRAITS = {
    "matrix": r"matri(?:x|ces)|symmetric|definite|invertible",
    "square": r"square matri|symmetric|definite|invertible|covariance matri|(?:ortho\w+|diagonal) matri",
    "vector": r"(?<!row )vector",
    "row": r"row vector",
    "scalar": r"scalar",
    "random": r"random|i\.?i\.?d|identically",
    "constant": r"constant|fixed|deterministic",
}
_HYPOTHESES = {
    r"symmetric|(?:covariance|gram|precision) matri|hessian": "# = #^\\top",
    r"positive[ -]definite": "# \\succ 0",
    r"positive[ -]semi": "# \\succeq 0",
    r"ortho\w+ matri": "#^\\top # = I",
    r"idempotent": "# # = #",
    r"unit vector": "#^\\top # = 1",
    r"positive(?![ -](?:semi|def))": "# > 0",
    r"non-?negative": "# \\geq 0",
}
_MOMENT = r"\b(?:with|has|have|having|and) (?:(?:an?|the|same|common|(?:un)?known|finite) )*(mean|expect\w+|variance)"


def described(following: Sequence[Passage]) -> Iterator[Fact]:
    """The facts in the phrase whose first formula is the first of these."""
    first = following[0]
    symbols = _listed(first)
    if not symbols or first.before in _JOINTS:
        return
    count = 1
    while count < len(following) and following[count].before in _JOINTS and _listed(following[count]):
        symbols += _listed(following[count])
        count += 1
    phrase, after, size = _noun_phrase(first.before), plain(following[count - 1].after), ""
    if copula := re.match(_COPULA, after):
        rest = after[copula.end() :]
        phrase += " " + _predicate(rest)
        if _predicate(rest) == rest and count < len(following) and (size := _size(following[count])):
            phrase += " " + _predicate(plain(following[count].after))
    origin = first.origin(first.formula.start)
    if phrase.strip():
        yield from _independence(symbols, phrase, origin)
        yield from (fact for symbol in filter(bare_symbol, symbols) for fact in _kinds(symbol, phrase, size, origin))
    if re.match(_DEPENDS, after):
        for symbol in filter(bare_symbol, symbols):
            yield Fact(Kind.TRAIT, DEPENDENT, origin, uses(symbol)[:1], subject=render(symbol).strip())
    if count == 1 and not first.has_steps:
        yield from _moments(symbols, following[1:], origin)


def introduced(passage: Passage) -> list[Use]:
    """The symbols of "for any vectors u, v" or "let X be a ...", which lose whatever meaning they had."""
    if not (symbols := _listed(passage)):
        return []
    before = plain(passage.before)
    is_arbitrary = re.search(r"\b(any|arbitrary)( [\w-]+){0,3}$", before)
    is_new = before.endswith("let") and re.match(r"be (an?|any|two)\b", passage.after)
    return list(filter(None, map(bare_symbol, symbols))) if is_arbitrary or is_new else []


def _noun_phrase(before: str) -> str:
    match = re.search(_NOUN_PHRASE, plain(before)[-80:] + " ")
    negated = match and re.search(r"\b(not|non|no)\W*(an? )?$", match.string[: match.start()])
    return match[0] if match and not negated and not match[0].rstrip().endswith((",", "and")) else ""


def _predicate(words: str) -> str:
    match = re.match(_PREDICATE, words)
    return match[0] if match else ""


def _listed(passage: Passage) -> list[Tokens]:
    """The symbols that an inline formula names: `A`, `x, y`, `x_1, \\dots, x_n`, or the left side of `A \\in ...`."""
    if passage.formula.display or len(passage.chains) != 1:
        return []
    pieces = split(passage.chains[0].sides[0], (",",))
    return pieces if all(bare_symbol(piece) or _is_dots(piece) for piece in pieces) else []


def _is_dots(piece: Tokens) -> bool:
    return bool(re.fullmatch(r"\\[lc]?dots\w?|\.\.\.", render(piece).strip()))


def _size(passage: Passage) -> str:
    text = render(passage.formula.tokens).strip()
    return text if re.fullmatch(r"\w+ ?\\times ?\w+", text) else ""


def _member(symbols: list[Tokens]) -> str:
    """`X_i`, if the symbols are `X_1, \\dots, X_n` or `X_i`."""
    first = render(symbols[0]).strip()
    if any(map(_is_dots, symbols)):
        return re.sub(r"(?<=[_{(])1", "i", first)
    return first if len(symbols) == 1 and re.search(r"[_{(][ijk]\b", first) else ""


def _independence(symbols: list[Tokens], phrase: str, origin: str) -> Iterator[Fact]:
    words = "i.i.d." if re.search(r"i\.?i\.?d|identically", phrase) else "independent" * ("independent" in phrase)
    if words and (member := _member(symbols)):
        yield Fact(Kind.HYPOTHESIS, f"{member} \\text{{ {words}}}", origin, uses_in(member)[:1])
    elif words and len(symbols) > 1:
        listed = ", ".join(render(symbol).strip() for symbol in symbols)
        yield Fact(Kind.HYPOTHESIS, f"{listed} \\text{{ {words}}}", origin, tuple(uses(each)[0] for each in symbols))


def _kinds(symbol: Tokens, phrase: str, size: str, origin: str) -> Iterator[Fact]:
    name, subject = render(symbol).strip(), uses(symbol)[:1]
    if size:
        yield Fact(Kind.DECLARATION, f"{name} \\in \\mathbb{{R}}^{{{size}}}", origin, subject)
    for trait, pattern in _TRAITS.items():
        if re.search(pattern, phrase):
            yield Fact(Kind.TRAIT, trait, origin, subject, subject=name)
    for pattern, form in _HYPOTHESES.items():
        if re.search(pattern, phrase):
            yield Fact(Kind.HYPOTHESIS, form.replace("#", name), origin, subject)


def _moments(symbols: list[Tokens], following: Sequence[Passage], origin: str) -> Iterator[Fact]:
    """As in "X has mean μ and variance σ²"."""
    name = _member(symbols) or ",".join(map(render, symbols)).strip()
    if not re.fullmatch(r"([A-MO-Zxyz]|\\(var)?epsilon)(_\w|_\{\w\})?", name):
        return
    for passage in following:
        moment = re.search(_MOMENT + "( value)?$", plain(passage.before))
        if not moment or ends_sentence(passage.before) or passage.has_steps:
            return
        operator = "\\operatorname{Var}" if moment[1] == "variance" else "\\mathbb{E}"
        latex = f"{operator}[{name}] = {render(passage.formula.tokens).strip(' .,')}"
        yield from (Fact(kind, latex, origin, uses_in(name)[:1]) for kind in (Kind.HYPOTHESIS, Kind.RESULT))
