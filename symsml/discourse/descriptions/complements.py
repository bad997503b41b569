"""Set phrases that follow a subject, such as "has orthonormal columns" or "is an unbiased estimator of θ"."""

import re
from collections.abc import Callable, Iterator

from symsml.discourse.descriptions.mentions import IS, Mention, named_in
from symsml.discourse.descriptions.phrases import SIZE
from symsml.discourse.descriptions.qualities import in_space, sizes_at
from symsml.discourse.facts import Fact, Kind, Trait, described, related, trait
from symsml.discourse.respellings import with_real_space
from symsml.names.occurrences import head, is_symbol
from symsml.names.references import reference
from symsml.names.rewriting import substituted
from symsml.patterns import deferred
from symsml.syntax.building import applied, bracketed, listed, name, numeral
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Name, Script, Syntax, joined

Match = re.Match[str]
Facts = Iterator[Fact]

_BE = rf",?(?: and| which| that)?(?: {IS}| to be| for)?"
_HAS = r",?(?: and| which| that)?(?: both| all| each)? (?:has|have|having|with|of|is of)"
_LIES = rf",?(?: and| which| that)?(?: {IS}| lies?| lying| takes? values| taking values)?"
_FINITE = deferred(r" (?:is|are|has|have|takes?|lies?|for|as|form)\b")
_NUMBER = r"(?:[FS]|(?:[+-]?\d+(?:\.\d+)?|zero|one)(?![\w%/-]))"
_UNCONDITIONAL = r"(?!,? (?:given|condition|or\b|with (?:high )?prob|for (?:some|large|small|most)|times))"
_STRUCTURES = (
    r"(?:orthonormal|linearly independent) (?:columns|rows)|full[ -](?:column|row)[ -]rank|unit (?:norm|length)"
)
_SIGNS = {
    "greater than": ">",
    "larger than": ">",
    "less than": "<",
    "smaller than": "<",
    "at least": r"\ge",
    "at most": r"\le",
}
# The functions that prose calls by name. `f` stands for the symbol.
_FUNCTIONS = {
    "logistic sigmoid": r"f(u) := \frac{1}{1 + \exp(-u)}",
    "logistic": r"f(u) := \frac{1}{1 + \exp(-u)}",
    "sigmoid": r"f(u) := \frac{1}{1 + \exp(-u)}",
    "relu": r"f(u) := \max(0, u)",
    "rectified linear unit": r"f(u) := \max(0, u)",
    "softplus": r"f(u) := \log(1 + \exp(u))",
    "tanh": r"f(u) := \tanh(u)",
    "hyperbolic tangent": r"f(u) := \tanh(u)",
}


def complement_at(mention: Mention, place: int) -> tuple[list[Fact], int] | None:
    """The facts of the phrase that starts here, and where it ends. A phrase with a verb needs a subject."""
    for pattern, rule in _PATTERNS:
        match = pattern.match(mention.outline, place)
        if match and (mention.is_subject or not _FINITE.match(match[0])):
            return list(rule(mention, match)), match.end()
    return None


def _number(mention: Mention, match: Match, group: str) -> Syntax | None:
    """The number that a group of the match holds, in words, in digits or as a formula without symbols."""
    word = match[group]
    if not word.isupper():
        return numeral({"zero": "0", "one": "1"}.get(word, word.lstrip("+")))
    value = mention.value_at(match.start(group))
    return value if value is not None and not value.names else None


def _declared(symbols: tuple[Syntax, ...], sign: str, right: Syntax) -> Facts:
    kind = Kind.DECLARATION if sign == r"\in" else Kind.HYPOTHESIS
    return (Fact(kind, related(symbol, sign, right), (symbol,)) for symbol in symbols)


def _independent_of(mention: Mention, match: Match) -> Facts:
    others = named_in(mention.passage_at(match.start("other")))
    if len(mention.listed) == len(others) == 1 and not mention.is_conditioned:
        yield Fact(Kind.DECLARATION, related(mention.listed[0], r"\perp", others[0]), (*mention.listed, *others))


def has_structure(mention: Mention, words: str) -> Facts:
    """`words` are such as "orthonormal columns"."""
    for symbol in mention.symbols:
        yield trait(symbol, Trait.VECTOR if "unit" in words else Trait.MATRIX)
        yield Fact(Kind.DECLARATION, described((symbol,), words.replace("-", " ")), (symbol,))


def _has_structure(mention: Mention, match: Match) -> Facts:
    return has_structure(mention, match["words"])


def _has_size(mention: Mention, match: Match) -> Facts:
    sizes = sizes_at(mention, *match.span("size"))
    if len(sizes) == 1 and "square matri" in mention.outline[mention.end : match.start()]:
        sizes *= 2
    return (in_space(symbol, sizes) for symbol in mention.symbols if len(sizes) == 2)


def _in_set(mention: Mention, match: Match) -> Facts:
    """Only a set that is written out, or a space of reals, is sure to be a set and not a variable or a model."""
    found = mention.value_at(match.start("set"))
    space = found and with_real_space(found)
    is_listed = isinstance(space, Bracket) and not space.names - {r"\infty"}
    if space is not None and (is_listed or head(space) == name(r"\mathbb{R}")):
        is_about_entries = is_listed and re.search("vector|matri", mention.outline[: match.start()])
        if not is_about_entries:
            yield from _declared(mention.each, r"\in", space)


def _two_values(mention: Mention, match: Match) -> Facts:
    first, second = _number(mention, match, "first"), _number(mention, match, "second")
    if first is not None and second is not None:
        yield from _declared(mention.each, r"\in", bracketed(listed(",", [first, second]), r"\{", r"\}"))


def _between(mention: Mention, match: Match) -> Facts:
    low, high = _number(mention, match, "low"), _number(mention, match, "high")
    if low is not None and high is not None:
        ends = ("(", ")") if match["strictly"] else ("[", "]")
        yield from _declared(mention.each, r"\in", bracketed(listed(",", [low, high]), *ends))


def _bounded(mention: Mention, match: Match) -> Facts:
    if (bound := _number(mention, match, "bound")) is not None:
        yield from _declared(mention.each, _SIGNS[match["sign"]], bound)


def _unbiased(mention: Mention, match: Match) -> Facts:
    target = mention.value_at(match.start("target"))
    if target is not None and len(mention.each) == 1 and not mention.is_conditioned:
        yield trait(mention.each[0], Trait.RANDOM)
        if is_symbol(target):
            yield trait(target, Trait.CONSTANT)
        yield Fact(Kind.HYPOTHESIS, related(applied("E", mention.each[0]), "=", target), mention.each)


def _named_function(mention: Mention, match: Match) -> Facts:
    symbol, *others = mention.listed
    if isinstance(symbol, Name) and symbol.text != "u" and not others and not mention.passages[0].has_steps:
        yield Fact(Kind.DEFINITION, substituted(parse(_FUNCTIONS[match["name"]]), {name("f"): symbol}), (symbol,))


def _lines_of(mention: Mention, match: Match) -> Facts:
    """The rows or columns of a matrix. A row may be meant lying or standing, unless it is declared as a vector."""
    matrices, (member, *others) = named_in(mention.passage_at(match.start("matrix"))), mention.each
    named = reference(member)
    if (
        len(matrices) != 1
        or others
        or named is None
        or len(named.indices) != 1
        or not isinstance(named.indices[0], Name)
    ):
        return
    spaces = [each.trees[-1] for each in mention.passages[0].statements if each.signs == [r"\in"]]
    is_vector = any(isinstance(space, Script) and not joined(space.sup, r"\times") for space in spaces)
    if match["line"] == "column" or is_vector:
        template = parse("M_{:,k}" if match["line"] == "column" else r"(M_{k,:})^\top")
        body = substituted(template, {name("M"): matrices[0], name("k"): named.indices[0]})
        yield trait(matrices[0], Trait.MATRIX)
        yield Fact(Kind.DEFINITION, listed(":=", [member, body]), (member,))


_COMPLEMENTS: dict[str, Callable[[Mention, Match], Facts]] = {
    rf"{_BE} independent of (?P<other>S){_UNCONDITIONAL}(?!,? (?:and )?S)": _independent_of,
    rf"{_HAS} (?P<words>{_STRUCTURES})\b(?! (?:col|row))": _has_structure,
    rf"{_HAS} (?:the )?(?:size|shape|dimensions?) (?P<size>{SIZE.pattern})": _has_size,
    r"(?<=matrix) of (?:size|order|dimension) (?P<size>S)": _has_size,
    rf"{_LIES} in (?P<set>[SF]){_UNCONDITIONAL}": _in_set,
    rf"{_LIES}(?P<strictly> strictly)? between (?P<low>{_NUMBER}) and (?P<high>{_NUMBER}){_UNCONDITIONAL}": _between,
    rf"{_BE}(?: strictly)? (?P<sign>{'|'.join(_SIGNS)}) (?P<bound>{_NUMBER})(?= *$|[,;:)]| and| then)": _bounded,
    rf" (?:is|are|be)(?: either)? (?P<first>{_NUMBER}) or (?P<second>{_NUMBER}){_UNCONDITIONAL}": _two_values,
    rf" takes? (?:only )?the values (?P<first>{_NUMBER}) (?:or|and) (?P<second>{_NUMBER})(?!,| and)": _two_values,
    rf"{_BE} (?:an unbiased estimat(?:or|e) (?:of|for)|unbiased for) (?:the (?:[a-z]+ ){{1,2}})?"
    rf"(?P<target>[SF]){_UNCONDITIONAL}": _unbiased,
    rf"{_BE} the (?:standard |usual )?(?P<name>{'|'.join(_FUNCTIONS)})(?: activation)?(?: function)?"
    r"(?= *$|[,;:)]| (?:and|so|then|we)\b| F)": _named_function,
    rf"(?:{_BE}| as| form) the (?:S[ -]*th )?(?P<line>row|column)s? of (?:(?:the|an?) (?:[a-zZ]+ ){{1,3}})?"
    r"(?P<matrix>S)": _lines_of,
}
_PATTERNS = [(deferred(pattern), rule) for pattern, rule in _COMPLEMENTS.items()]
