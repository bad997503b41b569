"""Finds the notation that a document settles for itself, such as a prime for the transpose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from symsml.discourse.cues import is_affirmed
from symsml.discourse.passages import Side
from symsml.discourse.sentences import FORMULA, Sentence
from symsml.names.law_notation import named_law
from symsml.names.letters import FUNCTIONS
from symsml.names.occurrences import (
    applications,
    free_letters,
    has_call,
    has_operator,
    has_plain_arguments,
    head,
    is_symbol,
    is_transpose,
    letters_of,
    operators,
    signed_terms,
    variables_of,
)
from symsml.names.references import bare, reference, without_power
from symsml.names.spelling import is_bold, is_capital, letter
from symsml.patterns import deferred
from symsml.syntax.building import fraction, listed, name, numeral, power
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Row,
    Script,
    Syntax,
    factors,
    is_name,
    items,
    joined,
    row,
    unwrapped,
)
from symsml.syntax.vocabulary import TRANSPOSES
from symsml.terms.base import ValueRecord

_USUAL_FUNCTIONS = frozenset({*FUNCTIONS, r"\varphi", r"\psi", r"\ell", r"\rho"})
UNKNOWN = name(r"\diamond")
_NAMES_TRANSPOSE = deferred(rf"({FORMULA}) (?:for|denotes|denoting|is|means|stands for) (?:the )?transpos")
_NAMES_MEMBER = deferred(
    rf"({FORMULA}) (?:(?:for|denotes?|is|be|are) |(?<=by . ))(?:the |an? )?(?:{FORMULA}[ -]*th|[a-z ]*(?:iterate"
    r"|(?:at|of|in) (?:step|time|layer)))"
)
_LAYOUT = deferred(r"\b(numerator|denominator)\)?[ -](?:layout|convention)")
_ENTRY = deferred(r"\b(?:entry|element|component)\b")
_ANGLES = deferred(r"(?:^|\bangles? [a-z ]{0,20}|\bwork(?:ing)? |\bmeasured )in (radians|degrees)\b")
_QUANTITY = r"standard deviation|precision|scale|mean"
_NAMES_PARAMETER = deferred(
    rf"(?P<after>{_QUANTITY})(?: parameter)? (?P<last>{FORMULA})|(?P<first>{FORMULA}) (?:is|denotes) "
    rf"(?:the|its|a) (?P<before>{_QUANTITY})"
)
# The last parameter of a law is a variance or a rate. These powers make it so, if the text says that it is another.
_PARAMETER_POWERS = {
    ("normal", "standard deviation"): 2,
    ("normal", "precision"): -1,
    ("exponential", "scale"): -1,
    ("exponential", "mean"): -1,
    ("gamma", "scale"): -1,
}
_LOG_BASES = {
    2: deferred(
        r"log\w* [a-z ]{0,30}base[ -](?:2|two)\b|base[ -](?:2|two) log|the binary logarithm|log\w* (?:is|are) binary"
    ),
    10: deferred(r"log\w* [a-z ]{0,30}base[ -](?:10|ten)\b|base[ -](?:10|ten) log|the common logarithm"),
}
_OTHER_NORMS = deferred(
    rf"\b(?:all norms are|(?:denotes?|for) the) (?:(?:maximum|max|sup|infinity|l1) norm|{FORMULA} norms)"
)
# Brackets to which words give a meaning of their own.
_OWN_MEANINGS = deferred(
    rf"({FORMULA}) (?:for|denotes?|is|be) (?:the |an? )?(?:(?:integer|fractional|positive) part|floor"
    r"|(?:size|cardinality) of|inner product (?:weighted|induced)|weighted inner product)"
)
_NAMED_PART = deferred(rf"\b(?:integer|fractional|positive) part ({FORMULA})")
_WRITES_FOR = deferred(rf"\b(?:write|use) ({FORMULA}) (?:for|to mean) ({FORMULA})")
_OTHER_PRODUCT = deferred(
    rf"({FORMULA}) (?:for|denot(?:es?|ing)|means|is|be) (?:the |their |a )?(?:convolution|composition|concatenation)"
)
_NAMES_NUMBERED = deferred(
    rf"superscripts? (?:index|number|denote|label|indicate|refer|(?:is|are) (?:\w+ ){{0,2}}(?:ind|label|not"
    r"|layer|step|time))"
    rf"|(?:ind|number|label)\w* (?:in|as) (?:the |an? )?superscript"
    rf"|upper ind|not (?:an? )?(?:power|exponent)|{FORMULA} (?:denotes?|be|is) the (?:first|second) (?!power)"
)
_OTHER_ROOT = deferred(r"\b(?:cholesky|triangular|(?:any|non-?symmetric) (?:matrix )?(?:square[ -])?root)\b")
_USUAL_ROOT = deferred(r"\bthe (?:unique )?(?:symmetric|principal) (?:[a-z-]+ ){0,3}root\b(?!,? or)")
_CROSS_PRODUCT = deferred(r"(?<!sums of )\b(?:cross|vector)[ -]product\b")
_SIZES = frozenset("dkmnpDKLMNT")
_COMPLEX = deferred(rf"({FORMULA}) (?:is|are|be) (?:an? )?complex\b")


class Conventions(ValueRecord):
    """`numbered` are the letters whose superscripts count members. `functions` keep a prime as their derivative."""

    primes_transpose: bool = False
    t_transposes: bool = False
    log_base: int | None = None
    own_brackets: frozenset[str] = frozenset()  # by their openings
    own_products: frozenset[Syntax] = frozenset()  # a sign, or two letters side by side
    own_roots: frozenset[Syntax] = frozenset()  # the matrices whose power 1/2 is some factor, and not symmetric
    has_cross_products: bool = False
    complex_letters: frozenset[str] = frozenset()
    norm: Syntax | None = None  # the subscript that a plain norm is said to have
    layout: str = ""  # "numerator" or "denominator"
    angles: str = ""  # "radians" or "degrees"
    parameter_powers: tuple[tuple[str, int], ...] = ()  # by the family of the law
    numbered: frozenset[str] = frozenset()
    functions: frozenset[str] = _USUAL_FUNCTIONS
    called: frozenset[str] = frozenset()  # the letters that are somewhere applied to one symbol or a list
    has_mean_sign: bool = False  # Means are written with a sign of their own, so a plain E may be a function.
    variables: frozenset[str] = frozenset()  # of the integrals in the chain at hand

    @classmethod
    def of(cls, sentences: Sequence[Sentence], *, primes_transpose: bool) -> "Conventions":
        statements = [each for sentence in sentences for passage in sentence.passages for each in passage.statements]
        trees = [tree for statement in statements for tree in statement.trees]
        equations = [each.trees for each in statements if each.is_whole and each.is_equation]
        marks = {text for tree in _said(sentences, _NAMES_TRANSPOSE) for text in tree.names}
        members = [*_said(sentences, _NAMES_MEMBER), *(sides[0] for sides in equations if _is_stepped(*sides[:2]))]
        counted = filter(has_counting_superscript, members)
        is_prime_named = any(mark.endswith("'") for mark in marks)
        return cls(
            primes_transpose=primes_transpose or is_prime_named or _has_primed_transposes(trees),
            t_transposes="t" in marks and not marks & {*TRANSPOSES},
            log_base=_stated_base(sentences),
            own_brackets=_stated_brackets(sentences),
            own_products=_stated_products(sentences),
            own_roots=_stated_roots(sentences),
            has_cross_products=any(map(_speaks_of_cross_products, sentences)),
            complex_letters=complex_letters(sentences),
            norm=_stated_norm(sentences),
            layout=_only_choice(sentences, _LAYOUT) or ("denominator" if any(map(_turns_jacobian, sentences)) else ""),
            angles=_only_choice(sentences, _ANGLES),
            parameter_powers=tuple(pair for sentence in sentences for pair in _stated_parameters(sentence)),
            numbered=letters_of((*counted, *_first_members(sentences, trees))),
            functions=_USUAL_FUNCTIONS | {_function_defined(sides[0]) for sides in equations},
            called=frozenset().union(*map(_called_in, trees)),
            has_mean_sign=any(has_operator(tree, "E") for tree in trees),
        )

    def in_section(self, trees: Sequence[Syntax]) -> "Conventions":
        """The conventions for one section. Where a letter has no superscript but 2, it is squared."""
        scripts = [node for tree in trees if self.numbered for node in tree.walk() if isinstance(node, Script)]
        counted = [node for node in scripts if has_counting_superscript(node) or node.sup in (numeral(0), numeral(1))]
        return replace(self, numbered=self.numbered & letters_of(tuple(counted)))

    def within(self, trees: Sequence[Syntax]) -> "Conventions":
        """The conventions for the sides of one chain."""
        integrals = [integral for tree in trees for integral in operators(tree, "int")]
        variables = frozenset(text for each in integrals for variable in variables_of(each) for text in variable.names)
        return replace(self, variables=variables) if variables else self


def _said(sentences: Sequence[Sentence], phrase: re.Pattern[str]) -> Iterator[Syntax]:
    for sentence in sentences:
        for match in phrase.finditer(sentence.text):
            yield from sentence.passage_at(match[1]).trees[:1]


def _only_choice(sentences: Sequence[Sentence], phrase: re.Pattern[str]) -> str:
    """What the phrase names, if the document affirms it and never names anything else."""
    found = [(sentence, match) for sentence in sentences for match in phrase.finditer(sentence.text)]
    is_affirmed_once = any(is_affirmed(sentence, *match.span()) for sentence, match in found)
    return found[0][1][1] if is_affirmed_once and len({match[1] for _, match in found}) == 1 else ""


def _turns_jacobian(sentence: Sentence) -> bool:
    """Whether it says that entry (i, j) of a derivative is that of y_j by x_i."""
    if not _ENTRY.search(sentence.text):
        return False
    trees = [tree for passage in sentence.passages for tree in passage.trees]
    places = [items(unwrapped(tree)) for tree in trees]
    for slope in (each for tree in trees for each in operators(tree, "partial")):
        top, bottom = reference(unwrapped(slope.body)), reference(slope.variables[0])
        if top and bottom and len(top.lower) == len(bottom.lower) == 1 and bottom.lower + top.lower in places:
            return True
    return False


def law_in(node: Syntax) -> tuple[str, tuple[Syntax, ...]]:
    """The family and the parameters of a law such as `N(m, s)`."""
    return (named_law(node) if len(factors(node)) == 2 else None) or ("", ())


def _stated_parameters(sentence: Sentence) -> Iterator[tuple[str, int]]:
    """As in "N(m, s), with standard deviation s"."""
    for match in _NAMES_PARAMETER.finditer(sentence.text):
        symbols = sentence.passage_at(match["first"] or match["last"]).trees[:1]
        for family, parameters in (law_in(tree) for passage in sentence.passages for tree in passage.trees):
            exponent = _PARAMETER_POWERS.get((family, match["before"] or match["after"]))
            if exponent and parameters[-1] in symbols and is_affirmed(sentence, *match.span()):
                yield family, exponent


def _stated_base(sentences: Sequence[Sentence]) -> int | None:
    texts = [_with_log_spelled(sentence) for sentence in sentences]
    bases = (base for base, phrase in _LOG_BASES.items() if any(map(phrase.search, texts)))
    meanings = [meant.tokens for short, meant in _abbreviations(sentences) if short.text == r"\log"]
    written = ("".join(token.text for token in tokens if token.text.isdigit()) for tokens in meanings)
    return next(bases, None) or next((int(digits) for digits in written if digits in ("2", "10")), None)


def _with_log_spelled(sentence: Sentence) -> str:
    """Its text with the word in the place of a formula that is only `\\log`."""
    text = sentence.text
    for passage in sentence.passages:
        if [token.text for token in passage.formula.tokens] == [r"\log"]:
            text = text.replace(sentence.text[sentence.place_of(passage)], "log")
    return text


def _abbreviations(sentences: Sequence[Sentence]) -> Iterator[tuple[Side, Side]]:
    """The two formulas of each "write A for B", and of `\\log = \\log_2`."""
    for sentence in sentences:
        for match in _WRITES_FOR.finditer(sentence.text):
            short, meant = (sentence.passage_at(mark).statements for mark in match.groups())
            if short and meant:
                yield short[0].sides[0], meant[0].sides[0]
        statements = (each for passage in sentence.passages for each in passage.statements if each.is_equation)
        yield from ((each.sides[0], each.sides[1]) for each in statements if each.sides[0].text == r"\log")


def _stated_brackets(sentences: Sequence[Sentence]) -> frozenset[str]:
    abbreviated = [short.tree for short, _ in _abbreviations(sentences)]
    square = [
        tree for tree in abbreviated if isinstance(tree, Bracket) and tree.opening == "[" and is_symbol(tree.content)
    ]
    named = (*square, *_said(sentences, _OWN_MEANINGS), *_said(sentences, _NAMED_PART))
    return frozenset(tree.opening for tree in named if isinstance(tree, Bracket))


def _stated_products(sentences: Sequence[Sentence]) -> frozenset[Syntax]:
    """Each product that the words give another meaning: the `*` of `f * g`, or both orders of `f g`."""
    found: set[Syntax] = set()
    passages = [each.passage_at(match[1]) for each in sentences for match in _OTHER_PRODUCT.finditer(each.text)]
    for passage in passages:
        if any(token.text in ("*", r"\ast") for token in passage.formula.tokens):
            found.add(name("*"))
        for tree in passage.trees:
            if isinstance(tree, Row) and all(map(is_symbol, tree.factors)):
                found |= {tree, row(tree.factors[::-1])}
    return frozenset(found)


def root_in(node: Syntax) -> tuple[Syntax, str] | None:
    """The symbol and the sign of the exponent, in `A^{1/2}` or `A^{-1/2}`."""
    if not (isinstance(node, Script) and node.sup and is_symbol(node)):
        return None
    (sign, exponent), *others = signed_terms(node.sup)
    if joined(exponent, "/") and isinstance(negated := exponent.children[0], Command) and negated.name == "-":
        sign, exponent = "-", listed("/", [negated.children[0], exponent.children[1]])
    is_half = exponent in (fraction(numeral(1), numeral(2)), listed("/", [numeral(1), numeral(2)]))
    return (without_power(node), sign) if is_half and not others else None


def _names_other_root(sentence: Sentence) -> bool:
    found = _OTHER_ROOT.search(sentence.text)
    return found is not None and is_affirmed(sentence, *found.span()) and not _USUAL_ROOT.search(sentence.text)


def _given_roots(sentences: Sequence[Sentence]) -> Iterator[Syntax]:
    """The left side of each equation that makes something a Cholesky factor, or a matrix with a name of its own."""
    statements = (each for sentence in sentences for passage in sentence.passages for each in passage.statements)
    for statement in (each for each in statements if each.is_whole and each.is_equation):
        right = statement.trees[1]
        if isinstance(right, Name) or any(letter(text).lower().startswith("chol") for text in right.names):
            yield statement.trees[0]


def _stated_roots(sentences: Sequence[Sentence]) -> frozenset[Syntax]:
    """The matrices of the roots that such a sentence names. One that a display only uses may be the usual root."""
    passages = [passage for sentence in sentences if _names_other_root(sentence) for passage in sentence.passages]
    nodes = (
        node for each in passages for tree in each.trees for node in ((tree,) if each.formula.display else tree.walk())
    )
    roots = map(root_in, (*nodes, *_given_roots(sentences)))
    return frozenset(root[0] for root in roots if root and any(map(is_capital, root[0].names)))


def may_be_cross_product(node: Syntax) -> bool:
    """Whether × stands between two things that are neither numbers nor sizes."""
    if not isinstance(node, Infix):
        return False
    pairs = (pair for sign, pair in zip(node.signs, pairwise(node.operands), strict=True) if sign.text == r"\times")
    return any(all(operand.names - _SIZES for operand in pair) for pair in pairs)


def _speaks_of_cross_products(sentence: Sentence) -> bool:
    """Whether it names them, or says "vectors" beside R³ or beside a step with such a product."""
    if "vectors" not in sentence.text or _CROSS_PRODUCT.search(sentence.text):
        return bool(_CROSS_PRODUCT.search(sentence.text))
    space = power(name(r"\mathbb{R}"), numeral(3))
    return any(
        node == space or (passage.has_steps and may_be_cross_product(node))
        for passage in sentence.passages
        for tree in passage.trees
        for node in tree.walk()
    )


def _first_members(sentences: Sequence[Sentence], trees: Sequence[Syntax]) -> list[Syntax]:
    """The symbols with the superscript 1, if the words say that superscripts count."""
    is_said = any(_NAMES_NUMBERED.search(sentence.text) for sentence in sentences)
    nodes = (node for tree in trees if is_said for node in tree.walk())
    return [node for node in nodes if isinstance(node, Script) and is_symbol(node) and node.sup == numeral(1)]


def complex_letters(sentences: Sequence[Sentence]) -> frozenset[str]:
    """The letters that words, a set or a formula show to be complex."""
    statements = [each for sentence in sentences for passage in sentence.passages for each in passage.statements]
    members = [each.trees for each in statements if each.is_whole and each.signs == [r"\in"]]
    declared = [left for left, right in members if head(right) == name(r"\mathbb{C}")]
    equations = [each.trees for each in statements if each.is_whole and each.is_equation]
    declared += [sides[0] for sides in equations if isinstance(sides[0], Name) and _has_imaginary_unit(sides[1])]
    return letters_of(tuple(part for tree in (*declared, *_said(sentences, _COMPLEX)) for part in items(tree)))


def _has_imaginary_unit(side: Syntax) -> bool:
    """Whether i is a factor of a product, though nothing binds it or is numbered by it."""
    if "i" not in free_letters(side) or any(
        isinstance(node, Script) and node.sub and "i" in node.sub.names for node in side.walk()
    ):
        return False
    return any(isinstance(node, Row) and name("i") in node.factors for node in side.walk())


def _stated_norm(sentences: Sequence[Sentence]) -> Syntax | None:
    """What a sentence about ‖·‖ makes of it, unless that is the Euclidean norm. Any other norm is one not known."""
    for sentence in sentences:
        trees = sentence.inline_trees
        is_about_plain_norm = "all norms" in sentence.text or any(
            getattr(tree, "opening", "") == r"\|" for tree in trees
        )
        if (
            is_about_plain_norm
            and _OTHER_NORMS.search(sentence.text)
            and not any(numeral(2) in tree.walk() for tree in trees[:1])
        ):
            return UNKNOWN
        if any(
            isinstance(tree, Bracket) and tree.opening == r"\|" and is_name(tree.content, r"\cdot") for tree in trees
        ):
            is_two = any(isinstance(tree, Script) and numeral(2) in tree.children for tree in trees)
            usual = re.search(r"euclid|\bl?2\b", sentence.text)
            if not is_two and not (usual and is_affirmed(sentence, *usual.span())):
                return name("F") if "frobenius" in sentence.text else UNKNOWN
    return None


@remembered
def _called_in(tree: Syntax) -> frozenset[str]:
    calls = (pair for node in tree.walk() for pair in applications(node))
    return letters_of(tuple(each for each, bracket in calls if bare(each) and has_plain_arguments(bracket)))


def _function_defined(left: Syntax) -> str:
    if is_name(left, "E"):
        return "E"  # An error or an energy that is given a formula is no mean.
    found = next(applications(left), None) if len(factors(left)) == 2 else None
    return found[0].text if found and isinstance(found[0], Name) and not found[0].text.endswith("'") else ""


def has_counting_superscript(node: Syntax) -> bool:
    named = reference(node)
    if named is None or named.power is None or named.base == "e":
        return False
    counter = named.power.operands[0] if isinstance(named.power, Infix) else named.power
    return isinstance(counter, Name) and len(counter.text) == 1 and counter.text.islower()


def _is_stepped(left: Syntax, right: Syntax) -> bool:
    """Whether the equation is a recurrence such as `w^{t+1} = w^t - g`."""
    first = items(right, "+", "-")[0]
    is_member = has_counting_superscript(left) and has_counting_superscript(first)
    return is_member and first is not right and head(left) == head(first) and left != first


def _has_primed_transposes(trees: Sequence[Syntax]) -> bool:
    """Whether products such as X'X or (y - Xb)'(y - Xb) are common beside the other ways to write a transpose."""
    counts = list(map(_transposes, trees))
    return sum(primed for primed, _ in counts) > sum(others for _, others in counts) // 3


@remembered
def _transposes(tree: Syntax) -> tuple[int, int]:
    """How many seem to be written with a prime, and how many are written otherwise."""
    primed = others = 0
    for node in tree.walk():
        others += isinstance(node, Script) and is_transpose(node.sup)
        if isinstance(node, Command) and node.name == "'":
            primed += any(is_bold(text) or is_capital(text) for text in node.names) and not has_call(node)
        for pair in pairwise(node.factors if isinstance(node, Row) else ()):
            first, second = sorted(found.text if (found := head(part)) else "" for part in pair)
            primed += second == f"{first}'" and bool(first) and (is_bold(first) or is_capital(first))
    return primed, others
