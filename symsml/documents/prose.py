"""What the words around a formula say about it: its purpose, and the kinds of its symbols."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from symsml.documents.passages import Passage
from symsml.documents.scope import Fact, Kind
from symsml.documents.symbols import bare_symbol, split, uses
from symsml.documents.tokens import Tokens, render


class Purpose(Enum):
    NONE = auto()
    STIPULATION = auto()  # a hypothesis or a definition
    EQUATION = auto()  # to be solved
    SOLUTION = auto()  # of the equation before
    GOAL = auto()  # to be shown later, so never to be assumed
    DOUBT = auto()  # shown in order to be rejected


_CUES = {
    Purpose.DOUBT: r"wrong|incorrect|mistake|tempt\w+|false|not true|fallacy|naive\w*|guess\w*|does not hold",
    Purpose.GOAL: r"(?:show|prove|verify|check|confirm)(?: that)?|theorem|claim",
    Purpose.SOLUTION: r"solving|solutions? (?:is|are)|rearrang\w+|implies|(?:long)?(?:left)?rightarrow|iff",
    Purpose.EQUATION: r"solve|set(?:ting)?|equat(?:e|ing)|to zero|condition\w*|satisf\w+|constraints?|requir\w+",
    Purpose.STIPULATION: r"assum\w+|suppos\w+|let|defin\w+|denot\w+|where|with|if|when|such that|subject to|s\.t\.|for",
}
_CUE = re.compile("|".join(rf"\b(?P<{purpose.name}>{cue})(?!\w)" for purpose, cue in _CUES.items()), re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)(?<!i\.i\.d)(?<!w\.r\.t)[.?!](?:\s+|$)|\n\s*\n")
_DECORATION = re.compile(r"\]\([^)\s]*\)|[\[*_{}]|\\(?:emph|text[a-z]+)")
_CITATION = re.compile(r"(?:ref\*?\{|(?:ref:|\{eq\})`|@(?=eq-))([^{}`\s,]*[^{}`\s,.)])|\((\d+(?:\.\d+)*)\)")
_WEAK_CUES = ("where", "with", "if", "when", "for")

_ADJECTIVES = (
    r"symmetric|positive[ -]semi[ -]?definite|positive[ -]definite|ortho(?:gonal|normal)|invertible|square|diagonal"
    r"|independent|i\.?i\.?d\.?|identically distributed|random|constant|fixed|deterministic|covariance|positive"
    r"|non-?negative|real|column|row|scalar|matri(?:x|ces)|vectors?|constants|variables?|and"
)
_NOUN_PHRASE = re.compile(rf"(?<![\w-])(?:(?:{_ADJECTIVES}),?\s+)*+$", re.IGNORECASE)
_COPULA = re.compile(r",?\s*(?:is|are|be|denotes?)\s+(?:an?\s+|the\s+|two\s+|any\s+|$)?", re.IGNORECASE)
_PREDICATE = re.compile(rf"(?:(?:{_ADJECTIVES})\b(?! of| with respect| given| in\b)[,.]?\s*)*", re.IGNORECASE)
_PROPERTY = re.compile(
    r"independen|uncorrelated|\bi\.?i\.?d\b|one-hot|binary|sums? (up )?to|symmetr|ortho|idempotent|commut|eigen"
    r"|diagonal|normali[sz]|unit (length|norm|vector)|zero[ -]mean|cent(e?re|ere)d|unbiased"
    r"|covariance|multivariate|by definition|einstein|summation convention",
    re.IGNORECASE,
)
_TRAITS = {
    "matrix": r"matri(?:x|ces)|symmetric|definite|invertible",
    "square": r"square matri|symmetric|definite|invertible|covariance matri|ortho\w+ matri|diagonal matri",
    "vector": r"(?<!row )vector",
    "row": r"row vector",
    "scalar": r"scalar",
    "random": r"random|i\.?i\.?d|identically",
    "constant": r"constant|fixed|deterministic",
}
_HYPOTHESES = {
    r"symmetric|covariance matri": "# = #^\\top",
    r"positive[ -]definite": "# \\succ 0",
    r"positive[ -]semi": "# \\succeq 0",
    r"ortho\w+ matri": "#^\\top # = I",
    r"positive(?![ -](?:semi|def))": "# > 0",
    r"non-?negative": "# \\geq 0",
}


def last_sentence(prose: str) -> str:
    return _SENTENCE_END.split(prose.rstrip(".: \n"))[-1]


def purpose(words: str) -> Purpose:
    """What the sentence that leads to a formula wants with it. A doubt outweighs all else; otherwise the last cue."""
    sentence = _DECORATION.sub("", last_sentence(words)).rstrip(": \n")
    cues = [cue for cue in _CUE.finditer(sentence) if cue[0].lower() not in _WEAK_CUES or cue.end() == len(sentence)]
    purposes = [Purpose[str(cue.lastgroup)] for cue in cues]
    return Purpose.DOUBT if Purpose.DOUBT in purposes else purposes[-1] if purposes else Purpose.NONE


def properties_near(passage: Passage) -> set[str]:
    """The properties in the words around a formula: a step may need them, and they may not have been read."""
    remarks = [remark for chain in passage.chains for remark in chain.remarks]
    return {match[0].lower() for match in _PROPERTY.finditer(" ".join([passage.before, passage.after, *remarks]))}


def cited(texts: Sequence[str]) -> list[str]:
    """The labels and equation numbers to which these words refer."""
    return [match[1] or match[2] for text in texts for match in _CITATION.finditer(text)]


def is_case(words: str) -> bool:
    return bool(re.search(r"\b(when(ever)?|unless|at|(?<=[a-z,] )if|except|case( of| where)?)$", words.rstrip()))


def explains_previous(words: str) -> bool:
    return bool(re.match(r"[\s,.]*(where|with|here|in which)\b(?! we)", words, re.IGNORECASE))


def ends_sentence(words: str) -> bool:
    return bool(_SENTENCE_END.search(words))


def described(following: Sequence[Passage]) -> Iterator[Fact]:
    """The facts in a phrase such as "the symmetric matrix A" or "X and Y are independent", from its first formula."""
    first = following[0]
    symbols = _listed(first)
    if not symbols or first.before in ("and", ",", ", and"):
        return
    count = 1
    while count < len(following) and following[count].before in ("and", ",", ", and") and _listed(following[count]):
        symbols += _listed(following[count])
        count += 1
    phrase = _noun_phrase(first.before)
    after = _DECORATION.sub("", following[count - 1].after)
    size = ""
    if copula := _COPULA.match(after):
        phrase += " " + _predicate(after[copula.end() :])
        if _predicate(after[copula.end() :]) == after[copula.end() :] and count < len(following):
            size = _size(following[count])
            phrase += " " + _predicate(following[count].after) * bool(size)
    yield from _facts(symbols, phrase.lower(), size, first.origin(first.formula.start))


def _noun_phrase(before: str) -> str:
    match = _NOUN_PHRASE.search(_DECORATION.sub("", before)[-80:] + " ")
    negated = match and re.search(r"\b(not|non|no)\W*(an? )?$", match.string[: match.start()])
    return match[0] if match and not negated and not match[0].rstrip().endswith((",", "and")) else ""


def _predicate(words: str) -> str:
    match = _PREDICATE.match(words)
    return match[0] if match else ""


def _listed(passage: Passage) -> list[Tokens]:
    """The symbols that an inline formula names: `A`, `x, y`, `x_1, \\dots, x_n`, or the left side of `A \\in ...`."""
    if passage.formula.display or len(passage.chains) != 1:
        return []
    pieces = split(passage.chains[0].sides[0], (",",))
    return pieces if all(bare_symbol(piece) or "dots" in render(piece) for piece in pieces) else []


def _size(passage: Passage) -> str:
    text = render(passage.formula.tokens).strip()
    return text if re.fullmatch(r"\w+ ?\\times ?\w+", text) else ""


def _facts(symbols: list[Tokens], phrase: str, size: str, origin: str) -> Iterator[Fact]:
    listed = ", ".join(render(symbol).strip() for symbol in symbols)
    everyone = tuple(use for symbol in symbols for use in uses(symbol)[:1])
    if re.search(r"i\.?i\.?d|identically", phrase):
        yield Fact(Kind.HYPOTHESIS, listed + " \\text{ i.i.d.}", origin, everyone[:1])
    elif "independent" in phrase and len(symbols) > 1:
        yield Fact(Kind.HYPOTHESIS, listed + " \\text{ independent}", origin, everyone)
    for symbol in filter(bare_symbol, symbols):
        name, subject = render(symbol).strip(), tuple(uses(symbol)[:1])
        if size:
            yield Fact(Kind.DECLARATION, f"{name} \\in \\mathbb{{R}}^{{{size}}}", origin, subject)
        for trait, pattern in _TRAITS.items():
            if re.search(pattern, phrase):
                yield Fact(Kind.TRAIT, trait, origin, subject, subject=name)
        for pattern, form in _HYPOTHESES.items():
            if re.search(pattern, phrase):
                yield Fact(Kind.HYPOTHESIS, form.replace("#", name), origin, subject)
