"""What a clause says of the symbols that it mentions. Reading stops at the first words that no rule knows."""

import re
from collections.abc import Iterator

from symsml.discourse.cues import is_affirmed
from symsml.discourse.descriptions.complements import complement_at, has_structure
from symsml.discourse.descriptions.dependence import hedged_facts
from symsml.discourse.descriptions.laws import laws, names_law
from symsml.discourse.descriptions.mentions import IS, Mention
from symsml.discourse.descriptions.phrases import Phrase, phrase_before, phrase_from
from symsml.discourse.descriptions.qualities import qualities
from symsml.discourse.facts import Fact, Trait, trait
from symsml.patterns import deferred

_ARTICLE = r"(?P<article>an? )?(?:the |any |some )?"
# "The errors U and V of two trees are": words that may stand between a subject and its verb.
_OWNER = deferred(
    r" of (?:the |each |our |this )?(?:[a-z]+ ){0,2}[a-z]+(?= (?:is|are|has|have)\b)"
    r"|(?:, which [a-z ]+,| with [SF])(?= (?:is|are|has|have)\b)"
)
_VERB = deferred(rf",? {IS} (?P<no>not )?{_ARTICLE}")
_AND_VERB = deferred(rf",? and (?:is|are) (?P<no>not )?{_ARTICLE}")
_RELATIVE_VERB = deferred(rf",? (?:(?:that|which) {IS}|being|to be|assumed(?: to be)?) (?P<no>not )?{_ARTICLE}")
_APPOSITION = deferred(rf",? (?=(?:an?|the|both|all|each) )(?:(?:both|all|each) )?(?P<no>not )?{_ARTICLE}")
_ALL_OF_THEM = deferred(rf", (?:both|all|each) (?P<no>not )?{_ARTICLE}")
_WRITTEN_FOR = deferred(rf" for (?P<no>not )?{_ARTICLE}")
_BARE = deferred(rf" (?P<no>not )?{_ARTICLE}")
_ABSOLUTE = deferred(r"(?:^|, |\band )(?:with|for|where|take|assume|fix) (?:the [a-z]+ )?$")
_LAW_AFTER = deferred(
    r",?(?: (?:is|are|be))?(?: (?:follows?|following|has|have|having|with|distributed|drawn|sampled|independently"
    r"|i\.?i\.?d\.?|from|according to|as))* (?:an? |the )?(?:[\w-]+ ){0,2}?(?:distribut(?:ion|ed)|law|population)\b"
)
# After these words, a clause is only wished for, weighed or one of two.
_UNASSERTED = deferred(
    r"\b(?:(?:false|unlikely|probability|chance|event|test|check|hope|doubt|(?:misconception|myth) is) that"
    r"|^only [a-z ]+|wants?|wish|encourages?|ideally|until"
    r"|either(?: S or)?|S or) (?:the (?:[a-z]+ ){1,2})?$"
)
_NAMES_OTHER = deferred(r" of (?:the [a-z]+ )?S")
_RELATED = deferred(r"(?:transpose|inverse|square|root|negative|reciprocal|complement|conjugate)$")
_RESPECTIVELY = deferred(r"[^;]*?\b(?:respectively|resp\.)")
_LINES_OF = deferred(r"\bthe (columns|rows) of (?:the matrix )?$")
_STRUCTURE = deferred(r" (?:are|be) (orthonormal|linearly independent)\b(?! (?:to|of))")
_HOLDING = deferred(r"\b(?:hold|keep|treat|regard)(?:s|ing)? (?:[a-z]+ ){0,3}$")
_HELD = deferred(r" (?:is |are )?(?:held|kept) (?:fixed|constant)")
_FIXED = deferred(r" (?:as (?:an? )?)?(?:fixed|constant)")
_MOST_PHRASES = 5

_Facts = Iterator[Fact]


def facts_about(mention: Mention) -> _Facts:
    yield from hedged_facts(mention)
    if not is_affirmed(mention.sentence, mention.start, mention.end) or _UNASSERTED.search(mention.before):
        return
    before = phrase_before(mention.outline, mention.start)
    yield from _attributed(mention, before)
    lines = _LINES_OF.search(mention.before)
    if lines and (structure := _STRUCTURE.match(mention.after)):
        yield from has_structure(mention, f"{structure[1]} {lines[1]}")
    if _HELD.match(mention.after) or (_HOLDING.search(mention.before) and _FIXED.match(mention.after)):
        yield from (trait(symbol, Trait.FIXED) for symbol in mention.symbols)
    if mention.is_subject or before.tokens:
        yield from _predicated(mention, before)


def _attributed(mention: Mention, phrase: Phrase) -> _Facts:
    """ "The vectors u and v" speaks of both, and "the vector u and v" of u alone."""
    is_singular = phrase.has_noun and not mention.before.endswith("s ")
    if _RESPECTIVELY.match(mention.after) and len(phrase.parts()) > 1:
        return _shared_out(mention, phrase)
    return qualities(mention.only(mention.passages[:1]) if is_singular else mention, phrase)


def _predicated(mention: Mention, before: Phrase) -> _Facts:
    """Follow "is a random vector in R^d with mean m" from one part to the next."""
    outline, place = mention.outline, mention.verb
    start = before.tokens[0].start if before.tokens else place
    if mention.is_subject and (owner := _OWNER.match(outline, place)):
        place = owner.end()
    is_shared_out = bool(_RESPECTIVELY.match(outline, place))
    links = _links(mention)
    for _ in range(_MOST_PHRASES):
        if not is_shared_out and (found := complement_at(mention, place)):
            facts, place = found
            yield from facts
        elif mention.is_subject and (skipped := _LAW_AFTER.match(outline, place)):
            place = skipped.end()
        elif link := next(filter(None, (each.match(outline, place) for each in links)), None):
            phrase = phrase_from(outline, link.end())
            is_one_for_each = link["article"] and len(mention.symbols) > 1 and mention.member is None
            if link["no"] or is_one_for_each:
                break
            if link.re.pattern == _VERB.pattern and _is_restriction(mention, link, phrase):
                yield from (trait(symbol, Trait.RESTRICTED) for symbol in mention.symbols)
            if phrase.end <= link.end():
                break
            yield from _shared_out(mention, phrase) if is_shared_out else qualities(mention, phrase)
            place = phrase.end
            is_thing = re.fullmatch(r"[a-z]+ in F", outline[link.end() : place + 5])
            if not (phrase.tokens or is_thing or names_law(outline[:place])):
                return
        else:
            break
        links = _AND_VERB, _RELATIVE_VERB, _ALL_OF_THEM
    has_verb = re.match(r" ha(?:s|ve)\b", outline[place:])
    if not is_shared_out and (mention.is_subject or not has_verb):
        yield from laws(mention, start, place)


def _is_restriction(mention: Mention, link: re.Match[str], phrase: Phrase) -> bool:
    """Whether "is even" or "is a reflection" says more than was understood. "Is the loss" only gives a name."""
    words = mention.outline[link.end() : phrase.end]
    if link[0].endswith(" the "):
        return bool(_RELATED.search(words) and _NAMES_OTHER.match(mention.outline, phrase.end)) or "softmax" in words
    is_function_of_any_kind = "function" in words and re.search("any|arbitrary|generic|general", link[0] + words)
    is_participle = not link["article"] and words.endswith(("ed", "en", "ing")) and words != "even"
    is_unread = words != "" and not phrase.is_understood and not is_participle and not names_law(words)
    return is_unread or bool(is_function_of_any_kind) or mention.outline[link.end() :].startswith("F")


def _links(mention: Mention) -> tuple[re.Pattern[str], ...]:
    """The words that may lead from the mention to a phrase about it."""
    if re.search(r"\b(?:write|use) $", mention.before):
        return _WRITTEN_FOR, _RELATIVE_VERB
    if _ABSOLUTE.search(mention.before):
        return _VERB, _RELATIVE_VERB, _APPOSITION, _BARE
    return (_VERB, _RELATIVE_VERB, _APPOSITION) if mention.is_subject else (_RELATIVE_VERB, _ALL_OF_THEM)


def _shared_out(mention: Mention, phrase: Phrase) -> _Facts:
    """ "Respectively" gives each symbol its own part of a list. A phrase that is no list is about them all."""
    parts = phrase.parts()
    if len(parts) == 1 and not re.match(r",? and (?:an?|the) ", mention.outline[phrase.end :]):
        yield from qualities(mention, phrase)
    elif len(parts) == len(mention.passages) == len(mention.symbols):
        for passage, part in zip(mention.passages, parts, strict=True):
            yield from qualities(mention.only([passage]), part)
