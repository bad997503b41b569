"""The facts in phrases such as "the symmetric matrix A" or "X and Y are independent".

A fact comes only from an affirmative clause whose subject is the symbol itself: "the square of X has mean m" says
nothing of X.
"""

import re
from collections.abc import Iterator

from symsml.discourse.cues import is_affirmed
from symsml.discourse.facts import Fact, Kind, Trait, described, listed_symbols, related, trait
from symsml.discourse.passages import Passage
from symsml.discourse.sentences import FORMULA, Sentence
from symsml.names.occurrences import applications, head, is_symbol, symbols_in
from symsml.names.references import reference
from symsml.names.spelling import is_bold, is_capital
from symsml.syntax.building import applied, listed, name, numeral, power
from symsml.syntax.tree import Bracket, Operator, Script, Syntax, factors, items, joined

_WORDS = (
    r"symmetric|(?:positive|negative)[ -](?:semi[ -]?)?definite|ortho(?:gonal|normal)|invertible|non-?singular|square"
    r"|diagonal|independent|i\.?i\.?d\.?|identically distributed|uncorrelated|random|constants?|fixed|deterministic"
    r"|covariance|positive|non-?negative|non-?zero|real(?:-valued)?|column|row|scalars?|matri(?:x|ces)|vectors?"
    r"|variables?|and|unit|idempotent|hessian|gram|precision|design|data|weights?|feature|mutually|numbers?|samples?"
    r"|observations|functions?|integers?|(?:hyper)?parameters?|(?:zero[ -]mean|mean[ -]zero|centere?d)|noise|strictly"
    r"|known|unknown|given|arbitrary|both|all|also|one-hot|binary|probability|input|output|error|full[ -]rank|discrete"
    r"|continuous|gaussian|normal|standard|\w+-dimensional|lower|upper|triangular|projection|estimator|events?|psd"
)
_GROUP = re.compile(rf"{FORMULA}(?:(?:,| and|, and) {FORMULA})*")
_BEFORE = re.compile(rf"(?<![\w-])((?:(?:{_WORDS}),? )*+)$")
_COPULA = re.compile(
    r",? (?:(?:is|are|be|denotes?|represents?|being|to be)(?: assumed(?: to be)?)? |(?=an? |the |both ))(?P<no>not )?"
    rf"(?:an? |the |two |any |some )?(?P<words>(?:(?:{_WORDS}|{FORMULA}(?=[ -](?:dim|\w* ?(?:matri|vector))))"
    r"(?![a-z])[,.]? ?)*)(?P<rest>.{0,12})"
)
# After one of these, a symbol is part of a larger subject.
_PREPOSITION = re.compile(r"\b(?:of|in|on|for|to|with|by|from|than|at|over|under|times|between|plus|minus|given)$")
_DEPENDS = re.compile(
    r",? (?:which |that |itself |also |all |both |now |generally )*(?:(?:is|are|be|as) (?:\w+ ){0,3}functions? of"
    r"|depend(?:s|ing)? (?:\w+ly )?on|(?:changes?|var(?:y|ies)|grows?|moves?|evolves?) (?:with|over|in)"
    r"|(?:is|are) (?:\w+ly )?(?:computed|obtained|determined|derived|estimated|learned|fitted|trained) (?:from|by|on))"
    r"(?P<on>[^,;]{0,60})"
)
_HELD = re.compile(r"\b(?:hold|keep|treat|regard)(?:s|ing)? (?:[a-z]+ ){0,3}$")
_FIXED = re.compile(r" (?:as (?:an? )?|(?:is |are )?(?:held|kept) )?(?:fixed|constant)")
_MOMENT = re.compile(
    r"\b(?:with|has|have|having|and|,) (?:(?:an?|the|same|common|(?:un)?known|finite) )*(?:(?P<number>zero|unit) )?"
    rf"(?P<moment>mean|expectation|expected value|variance|covariance(?: matrix)?)(?: (?P<value>{FORMULA}|zero|one"
    r"|[01]\b))?"
)
_VARIES = re.compile(
    r"(?:(?:max|min|opt)imi[sz]\w+ [a-z ]*(?:over|with respect to|in)|as a function of|(?:depend(?:s|ing)? on"
    r"|involv\w+)) $"
)
_ALL_RANDOM = re.compile(r"\b(?:both|all) (?:of them |being |are )?random\b")
_INTRODUCED = re.compile(r"\b(?:any|arbitrary|other|new)(?: [\w-]+){0,3} $")

_TRAITS = {
    Trait.MATRIX: r"matri(?:x|ces)",
    Trait.SQUARE: r"square|symmetric|definite|psd|(?:invertible|singular|covariance|ortho\w+|diagonal) matri",
    Trait.ROW: r"row vector",
    Trait.VECTOR: r"(?<!row )vector",
    Trait.SCALAR: r"scalar|number|integer|real(?:-valued)? (?:random )?(?:variable|constant)",
    Trait.RANDOM: r"random|i\.?i\.?d|identically|noise|estimator|uncorrelated",
    Trait.CONSTANT: r"constant|fixed|deterministic|(?<!random )parameter",
    Trait.FUNCTION: r"function",
}
# The words of the prose, and those that a given has for them.
_OF_MATRICES = {
    r"symmetric|(?:covariance|gram|precision) matri|hessian": "symmetric",
    r"positive[ -]definite": "positive definite",
    r"positive[ -]semi|psd": "positive semidefinite",
    r"negative[ -]definite": "negative definite",
    r"ortho\w+(?! (?:projection|column|row|vector))(?!\w)": "orthogonal",
    r"orthogonal projection": "orthogonal projection",
    r"idempotent|projection matri": "idempotent",
    r"diagonal": "diagonal",
    r"lower[ -]triangular": "lower triangular",
    r"upper[ -]triangular": "upper triangular",
    r"invertible|non-?singular": "invertible",
}
_OF_ANYTHING = {
    r"unit vector": "unit vector",
    r"positive(?![ -](?:semi|def))": "positive",
    r"non-?negative": "nonnegative",
    r"non-?zero": "nonzero",
    r"integer": "integer",
    r"zero[ -]mean|mean[ -]zero": "zero mean",
    r"\bevent": "event",
}
_JOINT = {r"i\.?i\.?d|identically": "iid", r"(?<!linearly )independent": "independent", r"uncorrelated": "uncorrelated"}
_DENIED = {r"independent|uncorrelated": Trait.NOT_INDEPENDENT, r"symmetric": Trait.NOT_SYMMETRIC}

Symbols = tuple[Syntax, ...]


def descriptions(sentence: Sentence) -> Iterator[tuple[Fact, Passage]]:
    """Each fact that the sentence states in words, with the formula that names its subject."""
    for start, end, passages in _groups(sentence):
        subjects = tuple(symbol for passage in passages for symbol in _named(passage))
        yield from ((fact, passages[0]) for fact in _about(subjects, sentence, start, end))


def _groups(sentence: Sentence) -> Iterator[tuple[int, int, list[Passage]]]:
    """Each list of formulas that name symbols, such as "x, y and z", with where it starts and ends."""
    naming = re.sub(FORMULA, lambda mark: mark[0] if _named(sentence.passage_at(mark[0])) else "#", sentence.text)
    for match in _GROUP.finditer(naming):
        yield match.start(), match.end(), list(map(sentence.passage_at, re.findall(FORMULA, match[0])))


def introduced(sentence: Sentence) -> Iterator[Syntax]:
    """The symbols of "for any vectors u, v" or "let X be a ...", which lose whatever meaning they had."""
    for start, end, passages in _groups(sentence):
        before, after = sentence.text[:start], sentence.text[end:]
        if _INTRODUCED.search(before) or (
            before.endswith("let ") and re.match(r" be (an?|any|two|arbitrary)\b", after)
        ):
            yield from (
                each for passage in passages if not passage.has_steps for each in _named(passage) if is_symbol(each)
            )


def _named(passage: Passage) -> Symbols:
    """The symbols that an inline formula names: `A`, `x, y`, `f(x)`, or the left side of `A \\in ...`."""
    if passage.formula.display or len(passage.statements) != 1 or passage.override == "skip":
        return ()
    tree = passage.statements[0].sides[0].tree
    if tree is None or (len(factors(tree)) == 2 and any(applications(tree))):
        return ()
    return listed_symbols(tree)


def _about(subjects: Symbols, sentence: Sentence, start: int, end: int) -> Iterator[Fact]:
    before, after = sentence.text[:start], sentence.text[end:]
    symbols = tuple(filter(is_symbol, subjects))
    noun = _BEFORE.search(before[-100:])
    phrase = noun[1] if noun and not noun[1].rstrip().endswith((",", "and")) else ""
    lead = re.sub(r"\b(?:the|an?)$", "", before.removesuffix(phrase).rstrip()).rstrip()
    is_subject = not _PREPOSITION.search(lead)
    copula = _COPULA.match(after) if is_subject else None
    if copula or (re.search(r"[a-z]{3} $", before) and not _PREPOSITION.search(before.rstrip())):
        yield from (trait(symbol, Trait.NAMED) for symbol in symbols if not re.search("kronecker|euler", sentence.text))
    if depends := _DEPENDS.match(after):
        others = [each for mark in re.findall(FORMULA, depends["on"]) for each in _mentioned(sentence, mark)]
        yield from (trait(symbol, Trait.DEPENDENT, tuple(others)) for symbol in symbols)
    if copula and copula["no"]:
        denied = [word for pattern, word in _DENIED.items() if re.search(pattern, copula["words"])]
        yield from (trait(symbol, word) for symbol in symbols for word in denied)
    if _VARIES.search(before) or re.match(r" (?:varies|vary)\b", after):
        yield from (trait(symbol, Trait.VARYING) for symbol in symbols)
    if _ALL_RANDOM.search(after):
        yield from (trait(symbol, Trait.RANDOM) for symbol in symbols)
    if not is_affirmed(sentence, start, end):
        return
    if _FIXED.match(after) and (_HELD.search(before) or re.match(r" (?:is |are )?(?:held|kept)", after)):
        yield from (trait(symbol, Trait.FIXED) for symbol in symbols)
    if copula:
        yield from _with_others(symbols, copula, sentence)
        # "independent of Y" and "symmetric about 0" say something else.
        words = copula["words"]
        is_relative = re.match(r" ?(of|with respect|given|about|to|in|on|conditional)\b", copula["rest"])
        phrase += " " + (
            re.sub(r"(independent|symmetric|constant|ortho\w+|positive),? ?$", "", words) if is_relative else words
        )
    if re.search(r"\b(?:given|conditional(?:ly)?|conditioned)\b", after) or "conditional" in before:
        phrase = re.sub("|".join(_JOINT), "random", phrase)
    yield from _in_phrase(subjects, phrase, sentence)
    if is_subject or phrase.strip():
        yield from _moments(subjects, after, sentence)


def _mentioned(sentence: Sentence, mark: str) -> Symbols:
    return tuple(symbol for tree in sentence.passage_at(mark).trees for symbol in symbols_in(tree))


def _with_others(symbols: Symbols, copula: re.Match[str], sentence: Sentence) -> Iterator[Fact]:
    """As in "X is independent of Y"."""
    other = re.match(rf" ?of ({FORMULA})(?! ?(?:given|cond))", copula["rest"])
    others = _named(sentence.passage_at(other[1])) if other and copula["words"].strip().endswith("independent") else ()
    if len(symbols) == len(others) == 1:
        yield Fact(Kind.DECLARATION, related(symbols[0], r"\perp", others[0]), (*symbols, *others))


def _in_phrase(subjects: Symbols, phrase: str, sentence: Sentence) -> Iterator[Fact]:
    symbols = tuple(filter(is_symbol, subjects))
    is_family = len(subjects) > len(symbols) or any((named := reference(each)) and named.indices for each in symbols)
    joint = next((words for pattern, words in _JOINT.items() if re.search(pattern, phrase)), "")
    if joint and (subjects[1:] or is_family) and "variable " not in phrase.replace("random variable", ""):
        yield Fact(Kind.DECLARATION, described(subjects, joint), symbols)
    for symbol in symbols:
        found = head(symbol)
        may_be_matrix = found is not None and (is_capital(found.text) or is_bold(found.text)) and "vector" not in phrase
        for word, pattern in _TRAITS.items():
            if re.search(pattern, phrase) and (may_be_matrix or word not in (Trait.MATRIX, Trait.SQUARE)):
                yield trait(symbol, word)
        for pattern, words in (_OF_ANYTHING | (_OF_MATRICES if may_be_matrix else {})).items():
            if (
                re.search(pattern, phrase)
                and "function" not in phrase
                and not (words == "orthogonal" and symbols[1:] and "matri" not in phrase)
            ):
                if words in _OF_MATRICES.values():
                    yield trait(symbol, Trait.SQUARE)
                yield Fact(Kind.DECLARATION, described((symbol,), words), (symbol,))
        yield from _as_sets(symbol, phrase, sentence)


def _as_sets(symbol: Syntax, phrase: str, sentence: Sentence) -> Iterator[Fact]:
    """The sizes in "an n × d matrix", and the values of what is binary or one-hot."""
    for mark in re.findall(FORMULA, phrase)[:1]:
        for size in sentence.passage_at(mark).trees[:1]:
            if joined(size, r"\times") or "vector" in phrase:
                yield Fact(Kind.DECLARATION, related(symbol, r"\in", power(name(r"\mathbb{R}"), size)), (symbol,))
    named = reference(symbol)
    if re.search("one-hot|probability vector", phrase) and named and not named.lower:
        entry = Script(symbol, name("k"), None, span=symbol.span)
        total = Operator("sum", name("k"), None, entry, span=symbol.span)
        yield Fact(Kind.HYPOTHESIS, related(total, "=", numeral(1)), (symbol,))


def _moments(subjects: Symbols, after: str, sentence: Sentence) -> Iterator[Fact]:
    """As in "X has mean μ and variance σ²". The phrase ends at the next symbol that is no such value."""
    member = _member(subjects)
    position = 0
    for match in _MOMENT.finditer(after) if member else ():
        if re.search(FORMULA + r"|\b(?:whose|but|while|and (?:the|its|let))\b", after[position : match.start()]):
            return
        position = match.end()
        value = _value(match["value"] or match["number"], sentence)
        assert member is not None
        yield trait(member, Trait.RANDOM)
        if value is not None:
            moment = applied("Var" if "variance" in match["moment"] else "E", member)
            yield Fact(Kind.HYPOTHESIS, related(moment, "=", value), (member,))


def _value(word: str | None, sentence: Sentence) -> Syntax | None:
    if word is None or not re.fullmatch(FORMULA, word):
        return (word and numeral(int(word in ("one", "1", "unit")))) or None
    statements = sentence.passage_at(word).statements
    is_plain = len(statements) == 1 and statements[0].is_whole and not joined(statements[0].trees[0], ",")
    return statements[0].trees[0] if is_plain else None


def _member(subjects: Symbols) -> Syntax | None:
    """The one symbol, or `X_i` for `X_1, \\dots, X_n`."""
    first = subjects[0]
    if len(subjects) == 1:
        return first
    if all(map(is_symbol, subjects)) or not isinstance(first, Script):
        return None
    index = name("i")
    if first.sub is not None and len(items(first.sub)) == 1:
        return Script(first.base, index, first.sup, span=first.span)
    return Script(first.base, first.sub, Bracket("(", listed(",", [index]), ")", span=first.span), span=first.span)
