"""What the text shows of particular symbols, as "write s for the sigmoid of x" shows that s moves with x."""

from collections.abc import Iterator
from itertools import pairwise

from symsml.discourse.defaults.uses import Step
from symsml.discourse.descriptions.mentions import IS, mentions
from symsml.discourse.passages import EQUALITIES
from symsml.discourse.sentences import FORMULA, Sentence
from symsml.names.occurrences import (
    DERIVATIVES,
    applications,
    free_letters,
    has_moment,
    has_operator,
    has_plain_arguments,
    is_symbol,
    is_zero,
    letters_of,
    operators,
    variables_of,
)
from symsml.patterns import deferred
from symsml.syntax.building import numeral
from symsml.syntax.tree import Command, Numeral, Script, Syntax, Unread, factors, is_name, joined

TIED = "tied"
_WORD = r"(?!(?:and|or|while|whereas|where|with|if|when|then|so|not|independent|constant|fixed|free)\b)[a-z'-]+"
_WRITTEN_FOR = deferred(rf"({FORMULA}) for the\b")
_DESCRIBES = deferred(
    rf",? (?:{IS}|for|equals|being) (?:{_WORD} ){{0,8}}(?:of|as|from|to|times|plus|minus|twice|half)"
    rf" (?:{_WORD} ){{0,4}}"
)
# What these nouns name belongs to the other symbol, and is not worked out from it.
_BELONGS = deferred(
    r"\b(?:weights?|coefficients?|bias|parameters?|labels?|targets?|inputs?|dimension|size|length|number|index|rate"
    r"|mean|expectation|variance|covariance|deviation|precision|eigen\w+|slope|intercept|class) (?:of|to)\b"
    r"|\bof (?:size|dimension|order|length)\b"
)


def described_by(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """The letters of each symbol that the sentence describes, and of one by which it does so."""
    for first, second in pairwise(mentions(sentence)):
        words = first.outline[first.verb : second.start]
        if first.is_subject and _DESCRIBES.fullmatch(words) and not _BELONGS.search(words):
            described, others = letters_of(first.symbols), letters_of(second.symbols)
            yield from ((text, other) for text in sorted(described) for other in sorted(others - described))


def holds_fixed(step: Step, variable: str) -> bool:
    """Whether a derivative by the variable has the described symbol under it, and nothing says how that moves."""
    explained = [
        node.children[0] for node in step.nodes if joined(node, ":=", "=", "depends") and node is not step.claim
    ]
    called = tuple(function for node in step.nodes for function, _ in applications(node))
    plain = step.letters - letters_of(called) - frozenset().union(*map(free_letters, explained))
    slopes = [each for each in operators(step.claim, *DERIVATIVES) if variable in letters_of(variables_of(each))]
    is_differentiated = any(plain & free_letters(each.body) for each in slopes)
    return is_differentiated and not any(plain >= free_letters(each.body) for each in slopes)


def called_in(sentence: Sentence) -> frozenset[str]:
    """The functions that formulas among the words show: the η of `η(t)`, and the D of "write Dξ for"."""
    calls = [pair for tree in sentence.inline_trees if len(factors(tree)) == 2 for pair in applications(tree)]
    functions = [function for function, bracket in calls if has_plain_arguments(bracket)]
    for match in _WRITTEN_FOR.finditer(sentence.text if "write" in sentence.text else ""):
        rows = [factors(tree) for tree in sentence.passage_at(match[1]).trees]
        functions += [parts[0] for parts in rows if len(parts) == 2 and all(map(is_symbol, parts))]
    return letters_of(tuple(functions))


def by_formulas(sentence: Sentence) -> Iterator[tuple[str, frozenset[str]]]:
    """The topics that a formula such as `D = \\frac{d}{dx}` or `E[X^2] = \\infty` raises, each with its letters."""
    for statement in (each for passage in sentence.passages for each in passage.statements):
        if not statement.is_whole or not statement.signs:
            continue
        left, sign, right = statement.trees[0], statement.signs[0], statement.trees[1]
        is_nilpotent = isinstance(left, Script) and isinstance(left.sup, Numeral) and is_zero(right) and sign == "="
        if is_nilpotent or (is_name(factors(left)[0], r"\mathrm{rank}") and sign == "<"):
            yield "singular", free_letters(left)
        elif sign == "=" and has_moment(left) and is_name(right, r"\infty"):
            yield "moments", free_letters(left)
        elif sign == "=" and has_operator(left, "Var", "Cov") and _is_over_sample(right):
            yield "sample", free_letters(left)
        elif sign in EQUALITIES and is_symbol(left) and isinstance(right, Unread) and "d" in right.names:
            yield "shift", letters_of((left,))


def _is_over_sample(side: Syntax) -> bool:
    """Whether it is a sum that is divided by one less than a count."""
    divisors = [node.children[1] for node in side.walk() if isinstance(node, Command) and node.name == "frac"]
    is_reduced = any(joined(each, "-") and each.children[1] == numeral(1) for each in divisors)
    return is_reduced and has_operator(side, "sum") and not has_moment(side)
