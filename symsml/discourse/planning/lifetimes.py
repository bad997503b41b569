"""The words that say how long a fact holds, or that end one."""

import re

from symsml.discourse.sentences import FORMULA, Sentence
from symsml.names.occurrences import free_letters
from symsml.patterns import deferred

_OPENS_CASE = deferred(
    rf"\b(?:if|when(?:ever)?|provided|case|otherwise|unless)\b|^\W*(?:\w+, )?(?:with|for|at) {FORMULA}"
    r"|\bfor (?:example|instance)\b|\be\.g\."
)
# "Under the null hypothesis, X is ...": what follows is true there, and is not being supposed from here on.
_CIRCUMSTANCE = deferred(
    r"\W*(?:within|during|(?:under|at|for)(?! (?:all|each|every|any|this|these|our)\b))"
    r" (?!simplicity|convenience|brevity|now|the rest"
    rf"|reasons|ease|the moment|the sake)(?!.*\b(?:let|assume|suppose|where|denote|define|write)\b)[a-z ,-]+"
    rf"{FORMULA}(?: and {FORMULA})? (?:is|are|has|have)\b"
)
# "The choice λ = 0 gives least squares": the formula is spoken of, and no other formula comes of it.
_SPEAKS_OF_FORMULA = deferred(
    rf"\W*(?:setting|taking|choosing|the [a-z]+) {FORMULA} (?:is|gives|recovers|yields|corresponds|means|reduces|leads"
    rf"|makes)\b(?:(?!{FORMULA}).)*$"
)
_OTHER_POINT = deferred(
    r"\b(?:(?:any|every|all) other|away from|elsewhere|overwrit\w+|the second (?:case|model)|induct\w+ step)\b"
)
_SPECIAL_POINT = deferred(
    r"\bat (?:(?:the|an?|their|its|this|that) (?:[a-z]+ ){0,2}?(?:crossing|crossover|intersection|optimum|minimum"
    r"|maximum|equilibrium|boundary|threshold|root|(?:fixed|stationary|critical|optimal)[ -]point)"
    r"|(?:some|one) point)\b|\bbe an? (?:fixed|stationary|critical)[ -]point\b|\b(?:cross|meet|intersect) at\b"
    r"|\bwhere (?:[a-z]+ ){1,3}(?:cross|meet|intersect)\b"
)
_OTHERWISE = deferred(r"\W*(?:otherwise|else|if not)\b[ ,]*(?!$)")
_RETRACTION = deferred(
    r"\b(?:general (?:case|setting)|in general|this time(?! (?:step|series|point))|no longer|(?:any"
    r"|every) other|away from|elsewhere"
    r"|(?:drop|relax|remov|lift|without|abandon)\w* (?:\w+ ){1,2}(?:assumption|hypothes|restriction|condition)"
    r"|forget (?:about )?(?:the )?(?:symmetry|independence|orthogonality|positivity))"
)
_CHANGE = deferred(
    r"\b(?:halv|doubl|tripl|(?:in|de)creas|lower|rais|anneal|decay|rescal|reset|reduc|chang|updat|overwrit|shrink"
    r"|divid|multipl[iy]|scal|cut)"
    r"(?:e|ed|es|s|ing)? (?:the|its|our|it|them)\b|\b(?:is|are|gets?|been) (?:\w+ )?(?:halved|doubled|annealed|reset"
    r"|updated|changed|overwritten|(?:in|de)creased|reduced|lowered|raised)\b"
)
_NEW_SETTING = deferred(
    r"\binstead\b(?! of)(?!,)|\bswitch(?:es|ing)? to\b|\brecod(?:es?|ed|ing)\b|\brelabel"
    r"|\bfrom (?:here|now) on\b.*\b(?:rather than|omit|without|no longer)|\bswaps? (?:it|this)\b"
    r"|\bkeep the (?:letter|name|symbol)\b"
)
_THROUGHOUT = deferred(
    r"\bthroughout\b(?! (?:this|the|each) (?:\w+ )?(?:(?:sub)?section|chapter|proof|example|exercise|part|appendix))"
    r"|\bin (?:all of |the rest of )?(?:this|these|the whole) (?:paper|article|book|thesis|document|notes)\b"
)


def retracts(sentence: Sentence) -> bool:
    """Whether the sentence ends what was supposed before it."""
    return bool(_RETRACTION.search(sentence.text))


def leaves_point(sentence: Sentence) -> bool:
    """Whether the sentence turns from the point that the one before was about, as "at any other point" does."""
    return bool(_OTHER_POINT.search(sentence.text))


def is_at_special_point(sentence: Sentence) -> bool:
    """Whether the sentence is about one point, such as that at which two curves cross."""
    return bool(_SPECIAL_POINT.search(sentence.text))


def is_other_case(sentence: Sentence) -> bool:
    """Whether the sentence is about the case in which the condition before it fails."""
    return bool(_OTHERWISE.match(sentence.text))


def holds_throughout(sentence: Sentence) -> bool:
    """Whether what the sentence says is meant for the rest of the document."""
    return bool(_THROUGHOUT.search(sentence.text)) and not is_case(sentence)


def states_value(sentence: Sentence) -> bool:
    """Whether it is just like "The learning rate is η = 0.1"."""
    return bool(re.fullmatch(rf"(?:the|our) (?:[a-z-]+ ){{1,3}}is {FORMULA}\W*", sentence.text))


def changes_values(sentence: Sentence) -> bool:
    """Whether the sentence, such as "we now halve the rate", gives a new value to something that it names in words."""
    return bool(_CHANGE.search(sentence.text))


def changes_setting(sentence: Sentence) -> bool:
    """Whether the sentence, such as "the labels are 0 or 1 instead", puts words in the place of some declaration."""
    return not any(map(free_letters, sentence.inline_trees)) and bool(_NEW_SETTING.search(sentence.text))


def is_standing_rule(sentence: Sentence) -> bool:
    """Whether the sentence is about all that follows it."""
    return bool(re.search(r"\b(?:in what follows|from (?:here|now) on|henceforth|throughout|below)\b", sentence.text))


def is_case(sentence: Sentence) -> bool:
    """Whether what the sentence says holds only under a condition in it, as in "If x = 0, then"."""
    return bool(_OPENS_CASE.search(sentence.text) or _CIRCUMSTANCE.match(sentence.text))


def only_speaks_of_formula(sentence: Sentence) -> bool:
    """Whether the sentence names an equation, and does not suppose it."""
    is_inline_step = any(passage.has_steps and not passage.formula.display for passage in sentence.passages)
    return is_inline_step and bool(_SPEAKS_OF_FORMULA.match(sentence.text))
