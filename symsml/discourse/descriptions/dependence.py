"""What a clause shows even if it denies or hedges: above all, what depends on what."""

import re
from collections.abc import Iterator

from symsml.discourse.cues import is_affirmed
from symsml.discourse.descriptions.mentions import IS, Mention, Symbols
from symsml.discourse.descriptions.phrases import phrase_from
from symsml.discourse.facts import Fact, Trait, trait
from symsml.names.occurrences import letters_of, symbols_in
from symsml.names.spelling import accents
from symsml.patterns import deferred
from symsml.syntax.tree import Syntax

_NAMED = deferred(r"(?<![\w-])(?!(?:for|with|from|than|over|under|times|between|plus|minus|given) )[a-z]{3,} $")
_IS_SOMETHING = deferred(rf",? (?:{IS}|being|to be|an?|the|both) ")
# What these nouns name is worked out from the symbols that follow them.
_COMPUTED = (
    "output|(?:pre-?)?activation|residual|state|velocity|position|prediction|logit|score"
    "|(?:mean|average|sum|maximum|minimum)(?= of (?:[a-z]+ ){0,3}S)"
)
_DEPENDS = deferred(
    rf"(?: (?:{IS} )?(?:the|an?) [a-z ]+(?=,? (?:which|that) ))?"
    r",? (?:which |that |itself |(?:is|are) allowed to |may |can "
    r"|also |all |both |now |generally )*(?:(?:is|are|be|as) (?!not)(?:\w+ ){0,3}"
    r"(?:function|transformation)s? of|(?:is|are) (?:tied|coupled) to"
    r"|(?:is|are) not (?:constant (?:in|with respect to)|independent of)"
    rf"|{IS} the (?:[a-z]+ )?(?:{_COMPUTED})\b"
    r"|(?:as )?depend(?:s|ing)? (?:\w+ly )?on|(?:changes?|var(?:y|ies)|grows?|moves?|evolves?|decays?) (?:with|over|in"
    r"|during|throughout)"
    r"|(?:is|are) (?:\w+ly )?(?:computed|obtained|determined|derived|estimated|learned|fitted|trained|chosen"
    r"|paramete?ri[sz]ed|produced|generated) (?:\w+ly )?(?:from|by|on))"
    r"(?P<on>(?:[^,;]|, (?:which|that is,)){0,60})"
)
_STATISTIC = r"(?:mean|average|sum|total|variance|deviation|maximum|minimum|median|norm|normali[sz]er)"
_STATISTIC_BEFORE = deferred(rf"\b{_STATISTIC} $")
_STATISTIC_AFTER = deferred(rf"(?:,? (?:{IS}|for)|,) (?:the|their) (?:[a-z]+ )?{_STATISTIC}")
_OF_DATA = deferred(r" (?:of|over) (?:[a-z]+ ){0,3}(?P<on>S)")
_IS_THE_REST = deferred(
    rf",? (?:{IS} )?(?:the|that|its) (?:(?:complement\w*|remaining|leftover)\b|(?:probability )?of (?:tails|failure))"
    rf"|,? {IS} their (?:mean|average|sum|total|product|maximum|minimum)\b"
    r"|,? (?:which )?normali[sz]es\b"
)
_SAYS_WHAT = deferred(rf"\bS {IS} (?:the|an?) |\b(?:denote(?: it)?(?: by)?|write|call(?: it)?) S")
_THE_REST = deferred(
    r"\b(?:(?:complementary|remaining|leftover) (?:[a-z]+ )?|(?:tails?|failure) (?:with )?probability )$"
)
_MOVES = deferred(
    r",? (?:which |itself )?(?:(?:is|are) (?:not|no longer) (?:an? )?(?:constant|fixed)(?=[:;,]| but)"
    r"|(?:decays|shrinks|grows) (?:like|as)|follows an? (?:\w+ )?schedule|is (?:annealed|scheduled))"
)
_DOES_NOT_DEPEND = deferred(
    r",?(?: is [a-z ]+ and| which| that)? (?:do(?:es)?(?: not|n't) depend on"
    r"|(?:is|are) constant (?:in|with respect to)) (?:the [a-z]+ )?(?P<on>S(?:(?:,| or| and) S)*)"
    r"(?! (?:unless|if|when|only|explicitly|directly))"
)
_VARIED = deferred(
    r"(?:(?:max|min|opt)imi[sz]\w+ [a-z ]*(?:over|with respect to|in)|as a function of|depend(?:s|ing)? on"
    r"|(?:find|choose|estimate) the (?:best|optimal)|involv\w+"
    r"|(?:posterior|prior|density|distribution) over)(?: S and)? $"
)
_FED = deferred(r"(?P<on>S) [a-z ]+ (?:call|denote|name) the (?:output|result)(?: by)? $")
_CHANGED_BY = deferred(
    r"\b(?:changing|varying|increasing|decreasing|making) (?P<on>S) (?:[a-z]+ )?(?:changes|affects|moves|makes) $"
)
_IS_DRAWN = deferred(
    r" (?:an? (?:[a-z]+ ){0,3}prior\b)"
    r"|,? (?:which )?(?:is|are|be) (?:\w+ly |itself |also |too |now |then )*"
    r"(?:drawn|sampled|distributed|stochastic(?! matri)|noisy|gaussian|poisson|bernoulli"
    r"|(?:an?|another) (?:[a-z]+ ){0,2}(?:random(?! seed| forest)|noisy|sampled|drawn"
    r"|latent variable|bernoulli|gaussian(?! (?:kernel|density|function)))"
    r"|not (?:an? )?(?:constant|deterministic|fixed)(?! (?:in|with|over|across)))\b"
)
_STAYS = deferred(r" (?:(?:is|be|stays?|remains?) )?(?:held |kept )?fixed\b")
_DRAWN_FROM = deferred(r" (?:is|are|be) (?:\w+ly )?(?:drawn|sampled) (?:\w+ly )?from (?:[a-z]+ ){0,3}(?P<on>[SF])")
_ALL_RANDOM = deferred(r"\b(?:both|all) (?:of them |being |are )?random\b")
_SIZE = r"(?:width|height|depth|dimension|horizon|number of(?: [a-z]+){1,3})"
_LARGE_BEFORE = deferred(rf"\b(?:large|growing|{_SIZE}) $")
_LARGE_AFTER = deferred(
    r" (?:grows|increases|(?:is|be|gets|becomes) (?:\w+ )?large|(?:goes|tends) to infinity"
    rf"|{IS} the (?:[a-z]+ )?{_SIZE}|(?:[a-z]+ )?(?:units|neurons|heads|layers|channels|features|rows|columns))\b"
)
_DENIAL = deferred(r" (?:is|are|need) (?:in general )?not (?:be |necessarily |assumed (?:to be )?)?(?:an? )?")


def hedged_facts(mention: Mention) -> Iterator[Fact]:
    """Most of these only keep a step from being proved too easily."""
    outline, symbols = mention.outline, mention.symbols
    is_defined = mention.is_subject and _IS_SOMETHING.match(outline, mention.verb)
    is_defined = is_defined or re.search(r"\blet the [a-z ]+ be $", mention.before)
    is_defined = is_defined or re.search(r"\b(?:denot\w+ (?:[a-z() -]+ )?(?:by|with)|write|use|call) $", mention.before)
    if (is_defined or _NAMED.search(mention.before)) and not re.search("kronecker|euler", outline):
        yield from (trait(symbol, Trait.NAMED) for symbol in symbols)
    yield from (trait(symbol, Trait.RESTRICTED) for symbol in symbols if _is_other_bar(mention, symbol))
    free = _DOES_NOT_DEPEND.match(outline, mention.end) if mention.is_subject else None
    if free and is_affirmed(mention.sentence, mention.start, mention.end):
        yield from (trait(symbol, Trait.FIXED, _mentioned(mention, *free.span("on"))) for symbol in symbols)
    elif (sources := _sources(mention)) is not None:
        yield from (trait(symbol, Trait.DEPENDENT, sources) for symbol in symbols)
    if mention.is_subject and (denial := _DENIAL.match(outline, mention.verb)):
        denied = [word.denial for word in phrase_from(outline, denial.end()).words if word.denial]
        yield from (trait(symbol, each) for symbol in symbols for each in denied)
    if mention.passages[0].has_steps and _STAYS.match(mention.after):
        # In "λ = np is fixed", each factor makes up for the other.
        parts = tuple(symbols_in(mention.passages[0].trees[-1]))
        yield from (trait(part, Trait.DEPENDENT, parts) for part in parts if parts[1:])
    if _VARIED.search(mention.before) or re.match(r" (?:varies|vary)\b", mention.after):
        yield from (trait(symbol, Trait.VARYING) for symbol in symbols)
    if _LARGE_BEFORE.search(mention.before) or _LARGE_AFTER.match(mention.after):
        yield from (trait(symbol, Trait.LARGE) for symbol in symbols)
    has_prior = re.search(r"\b(?:put|place|give)\w* an? (?:[a-z]+ ){0,3}prior (?:on|over|to) $", mention.before)
    if (
        has_prior
        or _ALL_RANDOM.search(mention.after)
        or (mention.is_subject and _IS_DRAWN.match(outline, mention.verb))
    ):
        yield from (trait(symbol, Trait.RANDOM) for symbol in symbols)
    if mention.is_subject and (drawn := _DRAWN_FROM.match(outline, mention.verb)):
        yield from (trait(symbol, Trait.DRAWN, _mentioned(mention, *drawn.span("on"))) for symbol in symbols)


def _is_other_bar(mention: Mention, symbol: Syntax) -> bool:
    """Whether it has a bar, and the sentence says what it is with no word or formula for a mean."""
    if not any(r"\bar" in accents(text) for text in letters_of((symbol,))) or not _SAYS_WHAT.search(mention.outline):
        return False
    has_formula = any(tree.has_operator for tree in mention.sentence.inline_trees)
    return not has_formula and not re.search("mean|averag|centroid", mention.outline)


def _sources(mention: Mention) -> Symbols | None:
    """The symbols on which it is said to depend. They are none if it depends on something unnamed."""
    if fed := _FED.search(mention.outline, 0, mention.start):
        return _mentioned(mention, *fed.span("on"))
    if changed := _CHANGED_BY.search(mention.outline, 0, mention.start):
        return _mentioned(mention, *changed.span("on"))
    named = _STATISTIC_AFTER.match(mention.outline, mention.end)
    is_statistic = named or _STATISTIC_BEFORE.search(mention.before)
    data = _OF_DATA.match(mention.outline, named.end() if named else mention.end) if is_statistic else None
    if data and any(each.children for each in _mentioned(mention, *data.span("on"))):
        return _mentioned(mention, *data.span("on"))  # They are members: the mean of one random variable is a constant.
    if _IS_THE_REST.match(mention.outline, mention.verb) or _THE_REST.search(mention.before):
        return ()
    if mention.is_subject and (moves := _MOVES.match(mention.outline, mention.verb)):
        return _mentioned(mention, moves.end(), len(mention.outline))
    depends = _DEPENDS.match(mention.outline, mention.verb)
    if depends is None:
        return None
    sources = _mentioned(mention, *depends.span("on"))
    if noun := re.match(rf",? {IS} the (?:[a-z]+ )?({_COMPUTED})\b", mention.outline[mention.verb :]):
        is_expectation = noun[1] in ("mean", "average") and len(sources) < 2
        return sources if sources and not is_expectation else None
    return sources


def _mentioned(mention: Mention, start: int, end: int) -> Symbols:
    places = [place for place in range(start, end) if mention.outline[place].isupper()]
    return tuple(symbol for place in places for tree in mention.passage_at(place).trees for symbol in symbols_in(tree))
