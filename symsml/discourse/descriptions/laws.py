"""Laws and moments in words: "exponentially distributed with rate λ", "has mean m and variance v"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symsml.discourse.descriptions.mentions import Mention
from symsml.discourse.facts import Fact, Kind, Trait, related, trait
from symsml.patterns import deferred
from symsml.syntax.building import applied, bracketed, fraction, listed, name, numeral, power
from symsml.syntax.tree import Row, Syntax

_QUANTITIES = {
    "mean": "mean(?: vector)?|expectation|expected value",
    "variance": "variance",
    "covariance": "(?:variance-)?covariance(?: matrix)?",
    "deviation": "standard deviation",
    "shape": "shape(?: parameter)?",
    "rate": "rate(?: parameter)?",
    "scale": "scale(?: parameter)?",
    "parameter": "parameter|(?:success )?probability(?: of success)?",
}
_NUMBERS = {"zero": 0, "0": 0, "unit": 1, "one": 1, "1": 1}
_QUANTITY = deferred(
    r"(?:,? (?:with|ha(?:s|ve|ving)|and|of)|,) (?:(?:an?|the|same|common|(?:un)?known|finite|each|has|have) )*"
    rf"(?:(?P<before>zero|unit) )?(?:{'|'.join(f'(?P<{key}>{words})' for key, words in _QUANTITIES.items())})\b"
    r"(?: (?:of |equal to )?(?P<value>[SF]|(?:zero|one|[01])(?![\w./-]|,\d)))?"
    r"(?! (?:of|or|at|less|greater|bounded|times|plus|minus|half|squared|over|divided))"
)


class Law(NamedTuple):
    words: str
    name: str
    parameters: tuple[tuple[str, ...], ...]  # the quantities that may give each


# "With parameter θ" may give an exponential law its rate or its scale, so it gives no law.
_LAWS = (
    Law("normal(?:ly)?|gaussian", r"\mathcal{N}", (("mean",), ("variance", "covariance"))),
    Law("exponential(?:ly)?", r"\mathrm{Exp}", (("rate",),)),
    Law("gamma", r"\mathrm{Gamma}", (("shape",), ("rate",))),
    Law("poisson", r"\mathrm{Poisson}", (("mean", "rate", "parameter"),)),
    Law("bernoulli", r"\mathrm{Bernoulli}", (("mean", "parameter"),)),
)
_STANDARD_NORMAL = deferred(r"\bstandard (?:normal|gaussian)\b")
_OTHER_LAW = deferred(r"\b(?:log|mixture|process|asymptotic\w*)\b")
# An unknown word before the name of a law makes it another, as "truncated" does.
_MODIFIED = deferred(
    r"(?<![\w-])(?!(?:an?|the|is|are|be|for|as|from|and|standard|independent|i\.?i\.?d\.?|zero-mean|mean|multivariate"
    rf"|univariate|scalar|real|random|two|both|all|each|follows?) )"
    rf"[a-z.-]+ (?:standard )?(?:{'|'.join(law.words for law in _LAWS)})\b"
)


def names_law(words: str) -> bool:
    """Whether the words end in the name of a law, as "normally" does."""
    return any(re.search(rf"(?:{law.words})$", words) for law in _LAWS)


def laws(mention: Mention, start: int, end: int) -> Iterator[Fact]:
    """The law that `outline[start:end]` names, with the quantities that follow it. Failing that, the moments."""
    words = mention.outline[start:end]
    values = _values(mention, end)
    if _STANDARD_NORMAL.search(words) and not re.search("vector|matri|multi|dimension", words):
        values = {"mean": numeral(0), "variance": numeral(1)}
    elif re.search("zero[ -]mean|mean[ -]zero", words):
        values.setdefault("mean", numeral(0))
    law = next((each for each in _LAWS if re.search(rf"(?<![\w-])(?<!log )(?:{each.words})\b", words)), None)
    is_stated = any(r"\sim" in each.signs for passage in mention.passages for each in passage.statements)
    is_partial = _OTHER_LAW.search(words) or _MODIFIED.search(words)
    if is_stated or is_partial or mention.is_conditioned:
        return
    if len(mention.each) > 1:
        values.pop("covariance", None)  # It may be that between them.
    stated = _with_parameters(law, values) if law else None
    for symbol in mention.each:
        if law or not values.keys().isdisjoint(("mean", "variance", "covariance")):
            yield from _facts(symbol, stated, values)


def _facts(symbol: Syntax, law: Syntax | None, values: dict[str, Syntax | None]) -> Iterator[Fact]:
    if law is not None or values:
        yield trait(symbol, Trait.RANDOM)
    if law is not None:
        yield Fact(Kind.DECLARATION, related(symbol, r"\sim", law), (symbol,))
        return
    for quantity, operator in (("mean", "E"), ("variance", "Var"), ("covariance", "Cov")):
        if (value := values.get(quantity)) is not None:
            yield Fact(Kind.HYPOTHESIS, related(applied(operator, symbol), "=", value), (symbol,))


def _values(mention: Mention, place: int) -> dict[str, Syntax | None]:
    """The quantities that are listed from here on. One that is only said to exist has no value."""
    values: dict[str, Syntax | None] = {}
    while match := _QUANTITY.match(mention.outline, place):
        if not values and not re.match(r",?(?: and)? (?:with|ha|of)", match[0]):
            break
        quantity = next(key for key in _QUANTITIES if match[key])
        word = match["value"] or match["before"]
        if word in _NUMBERS:
            values[quantity] = numeral(_NUMBERS[word])
        else:
            values[quantity] = mention.value_at(match.start("value")) if word else None
        place = match.end()
    if re.match(r",? (?:given|condition|if|when|under|for (?!all|each|every))", mention.outline[place:]):
        return {}
    if "deviation" in values:
        deviation = values["deviation"]
        values.setdefault("variance", deviation and power(bracketed(deviation), numeral(2)))
    return values


def _with_parameters(law: Law, values: dict[str, Syntax | None]) -> Syntax | None:
    scale = values.get("scale") or (values.get("mean") if law.parameters == (("rate",),) else None)
    if scale is not None:
        values = {"rate": fraction(numeral(1), scale)} | values
    found = [value for keys in law.parameters for value in [*filter(None, map(values.get, keys))][:1]]
    if len(found) < len(law.parameters):
        return None
    return Row((name(law.name), bracketed(listed(",", found))), span=found[0].span)
