"""What the words around a formula say about its purpose, and about how strictly it is meant."""

import re
from enum import Enum, auto
from functools import lru_cache

from symsml.discourse.sentences import FORMULA, Sentence
from symsml.formats.tokens import words as word_set
from symsml.patterns import deferred


class Cue(Enum):
    NONE = auto()
    STIPULATION = auto()  # "let", "assume", "where"
    CONDITION = auto()  # "if", "when": it holds within its sentence
    EQUATION = auto()  # "solve", "set to zero"
    CONSEQUENCE = auto()  # "hence", "gives"
    SOLUTION = auto()  # "solving", "rearranging", or an arrow
    GOAL = auto()  # "show that"
    DOUBT = auto()  # shown in order to be rejected


class Caveat(Enum):
    """A way in which the text allows a step to differ from what its symbols say."""

    INEXACT = auto()  # "dropping constants"
    HELD_FIXED = auto()  # "treating the target as a constant"
    LIKELIHOOD = auto()  # a density is taken as a function of its parameters
    SHAPES = auto()  # the numbers are the shapes of arrays
    UNIVERSAL = auto()  # "for all", or a named inequality
    PROPERTY = auto()  # the sentence speaks of a property, whose subject may not have been read
    UNREAD_WORDS = auto()  # the sentence says more than "hence we get"


_VERB_PLACE = r"(?:^|(?<=[,:;] )|(?<=\b(?:we|to|us) )|(?<=\b(?:and|now|can) )|(?<=\b(?:then|also|just) )|(?<=\bfirst ))"
_ADJACENT = r"(?=[ :,]*(?:all |any |each |every |some )?(?:$|FORMULA))".replace("FORMULA", FORMULA)
_CUES = {
    Cue.GOAL: r"(?:show|prove|verify|check|confirm|claim|demonstrate)(?: that|(?=[ :]*$))",
    Cue.SOLUTION: r"solving(?: for)?|solutions? (?:is|are)|rearrang\w+|equivalently|isolating"
    r"|(?:max|min)imi[sz](?:es|ed|ers?)",
    Cue.EQUATION: rf"solve(?: for)?|equat(?:e|ing)|(?:to|at|equal|equals) (?:zero|0)"
    rf"|conditions?(?: is| are| that|{_ADJACENT})"
    rf"|(?:must|should|to|that) (?:\w+ )?satisf\w+|satisfying|constraints?|requir\w+|we (?:want|need)|must have"
    r"|at (?:the )?(?:boundary|equilibrium)|subject to|s\.t\.|such that|(?:choose|pick|find"
    rf"|set)\b.{{0,40}} so that|hypothesis",
    Cue.STIPULATION: r"assum(?:e|es|ed|ing)|suppos\w+|let(?:ting)?(?! us|'s)|defin(?:e|es|ed|ing)|denot\w+|introduc\w+"
    rf"|{_VERB_PLACE}(?:set|put|take|choose|pick|write|consider|fix|initiali[sz]e)(?! [a-z ]*(?:of|in) both)"
    rf"|(?:setting|taking|choosing|writing|where|with|here|given|substituting){_ADJACENT}",
    Cue.CONDITION: rf"(?:if|when(?:ever)?|unless|provided|case|iff)(?: of| where| that)?(?=(?: [^,]{{0,40}})?$)"
    rf"|(?:for|at){_ADJACENT}",
    Cue.CONSEQUENCE: r"then|hence|thus|therefore|so|gives?|yields?|get|obtain|find|follows|implies|becomes?|leads? to"
    r"|we (?:\w+ )?have|reduces? to|simplif\w+|expand\w*|since|because|recall|note|arrive|results? in|shows?",
}
_CUE = deferred(rf"\b(?:{'|'.join(f'(?P<{cue.name}>{words})' for cue, words in _CUES.items())})(?!\w)")
_ARROWS = deferred(r"\\(?:implies|iff|therefore|(?:[Ll]ong)?(?:[Ll]eft)?[Rr]ightarrow)|[⇒⇔]")
# What may stand between two formulas that one "let" or "if" governs.
_SAME_CLAUSE = deferred(rf"(?:[^,;]*{FORMULA}|[, ]*(?:and|or)\b|, ?(?={FORMULA}))*[^,;]*(?:, ?(?:and |or )?(?=$))?")
_LEADS_TO_DISPLAY = deferred(rf"(?:\b(?:and|by|as|that|be|to|where|with|form|is|are|i\.e\.|{FORMULA})|:)[ ,:]*$")
_PREPOSITIONS = ("with", "for", "at", "given", "substituting", "if", "when")
_ONLY_JOINS = deferred(rf"{FORMULA},? (?:and|or)$")
_DOUBT = deferred(
    r"\b(?:wrong(?:ly)?|incorrect\w*|mistake|tempt\w+|(?:is|are|be) false|not (?:\w+ )?true|fallacy"
    r"|naive(?:ly)?(?! bayes)"
    r"|guess\w*|freshman's dream|which of the following"
    r"|(?:does|do|need) not hold|(?:common|find the|spot the) errors?|do not have(?= *$)|true or false"
    r"|can(?:no|')t (?:conclude|say|write)|disprove|counterexample|(?:might|may|would) (?:\w+ )?(?:think|expect"
    r"|hope))\b"
)
_DISOWNED = deferred(
    r"\W*((which|this|that) (is|would be) |an? )(\w+ly )?"
    r"(wrong|false|absurd|(a )?contradiction|(\w+ )?(mistake|error)\W*$)"
)
_HEDGE = deferred(
    r"\b(?:not(?! depend)|no|cannot|never|neither|nor|unlike|whether|might|may|would|were|without|rather than"
    r"|instead of|fails?|approximately|nearly|almost(?! surely)|usually|often|sometimes|typically|rarely|except|later"
    r"|replaced by|elsewhere|perhaps|possibly|maybe|earlier|previous|prior work|so far"
    rf"|(?<!is )(?<!are )(?<!be )either(?= {FORMULA} or)"
    r"|some (?:authors|books|papers|texts)|other authors)\b|n't\b(?! depend)|\?"
)
_TAKEN_BACK = deferred(r"\b(?:but|whereas|though|although) (?:here )?(?:we|i) (?:do not|don't|will not|won't)\W*$")
_CLAUSE_BREAK = deferred(r"[;:]|^unlike [^,]*,|\b(?:but|so|then|hence|thus|because|since|where|while|whereas)\b")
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
    r"|(?:some|one) point)\b|\bwhere (?:[a-z]+ ){1,3}(?:cross|meet|intersect)\b"
)
# "The last equality holds if" gives the condition of a step, and is no such case.
_EQUALITY_CASE = deferred(
    r"(?:(?:^|[,;] ?|\b(?:with|and|an|where|here|but) )equality|\btight)\b"
    r"[a-z ,]*\b(?:if|iff|when(?:ever)?|for|at|by)\b"
)
_OTHERWISE = deferred(r"\W*(?:otherwise|else|if not)\b[ ,]*(?!$)")
_RETRACTION = deferred(
    r"\b(?:general (?:case|setting)|in general|no longer|(?:any|every) other|away from|elsewhere"
    r"|(?:drop|relax|remov|lift|without|abandon)\w* (?:\w+ ){1,2}(?:assumption|hypothes|restriction|condition))"
)
_THROUGHOUT = deferred(
    r"\bthroughout\b(?! (?:this|the|each) (?:\w+ )?(?:(?:sub)?section|chapter|proof|example|exercise|part|appendix))"
    r"|\bin (?:all of |the rest of )?(?:this|these|the whole) (?:paper|article|book|thesis|document|notes)\b"
)
_CAVEATS = {
    Caveat.INEXACT: r"drop(ping|ped)?|ignor\w+|neglect\w*|omit\w*|absorb\w*|up to (a|an|some|terms|constants?)"
    r"|approximat\w+|(first|second|higher)[ -]order(?! (condition|optimal))|taylor|stirling|for (large|small)"
    r"|round(ing|ed)|modulo|floating[ -]point|float\d+|semiring|finite field|broadcast\w*"
    r"|boolean|integer division|in binary|after normali[sz]\w+",
    Caveat.HELD_FIXED: r"(treat|hold|held|keep|kept|regard)\w* .*(constant|fixed)|semi-gradient|stop[ -]?grad\w*"
    r"|detach\w*",
    Caveat.LIKELIHOOD: r"likelihood|as a function of",
    Caveat.SHAPES: r"shapes?|dimensions?|sizes? (is|are)",
    Caveat.UNIVERSAL: r"for (all|any|every)|always|jensen|cauchy|triangle inequality|am-gm",
    Caveat.PROPERTY: r"independen\w+|uncorrelated|i\.?i\.?d|one-hot|binary|(sums?|adds?) (up )?to|symmetr\w+|ortho\w+"
    r"|idempotent|commut\w+|eigen\w+|diagonal|normali[sz]\w+|unit (length|norm|vector)|zero[ -]mean|cent(e?re|ere)d"
    r"|unbiased|einstein|summation convention|projection|pythagor\w+|cross[ -]terms?|stationar\w+|standardi[sz]\w+"
    r"|(zero|0|plus) or (minus )?(one|1)|hat matrix|simplex|perpendicular|indicator|vanish\w*|markov",
}
_CAVEAT_PATTERNS = {caveat: deferred(rf"\b(?:{words})\b") for caveat, words in _CAVEATS.items()}
# Words that lead to a step and add nothing to its meaning.
_NEUTRAL = word_set(
    """a again algebra also an and are as at be becomes both by can collecting compute computing derivative
    differentiating equals expand expanding expression factor factoring finally find first follows for from get gives
    gradient have hence in is it its multiplying next now obtain of or out result see sides simplifies simplify
    simplifying so square still term terms that the then therefore this thus to we which write yields"""
)


def cue_before(sentence: Sentence, place: int, *, display: bool) -> Cue:
    """What the sentence wants with the formula at this offset: its last cue that still governs it."""
    words = sentence.text[:place].rstrip()
    if _DOUBT.search(words) or _DISOWNED.match(sentence.text, place + 1):
        return Cue.DOUBT
    found = [(Cue[str(match.lastgroup)], words[match.end() :], match[0]) for match in _CUE.finditer(words)]
    if not found:
        return Cue.NONE
    cue, rest, verb = found[-1]
    if cue is Cue.CONSEQUENCE and len(found) > 1 and found[-2][0] in (Cue.SOLUTION, Cue.EQUATION):
        return Cue.SOLUTION  # "setting it to zero gives"
    if cue in (Cue.STIPULATION, Cue.CONDITION) and re.search(FORMULA, rest):
        is_next_in_list = cue is Cue.STIPULATION and not display
        if not _SAME_CLAUSE.fullmatch(rest) or (rest.endswith(",") and not is_next_in_list):
            return Cue.NONE
        leads = _LEADS_TO_DISPLAY if verb not in _PREPOSITIONS else _ONLY_JOINS
        is_verb_between = verb in _PREPOSITIONS and re.search(r"\b(?:satisf\w+|is|are|has|have|obeys?)$", rest)
        if is_verb_between or (display and not leads.search(rest)):
            return Cue.NONE
    is_instrument = verb == "with" and display and not re.search(FORMULA + "[ ,]*with$", words)
    return Cue.NONE if is_instrument else cue


def cue_within(lead: str) -> Cue:
    """What the words or the arrow between two chains of one formula want with the second."""
    if _ARROWS.search(lead):
        return Cue.SOLUTION
    return cue_before(Sentence(lead.lower()), len(lead), display=False)


def is_affirmed(sentence: Sentence, start: int, end: int) -> bool:
    """Whether the clause around this stretch of the sentence has no negation and no hedge."""
    text = sentence.text
    opening = max((match.end() for match in _CLAUSE_BREAK.finditer(text, 0, start)), default=0)
    closing = _CLAUSE_BREAK.search(text, end)
    if _TAKEN_BACK.search(text, end):
        return False
    return not _HEDGE.search(text, opening, closing.start() if closing else len(text))


def retracts(sentence: Sentence) -> bool:
    """Whether the sentence ends what was supposed before it."""
    return bool(_RETRACTION.search(sentence.text))


def leaves_point(sentence: Sentence) -> bool:
    """Whether the sentence turns from the point that the one before was about, as "at any other point" does."""
    return bool(_OTHER_POINT.search(sentence.text))


def is_at_special_point(sentence: Sentence) -> bool:
    """Whether the sentence is about one point, such as that at which two curves cross."""
    return bool(_SPECIAL_POINT.search(sentence.text))


def opens_equality_case(words: str) -> bool:
    """Whether the words, such as "with equality when", go on to say where a bound is met."""
    return bool(_EQUALITY_CASE.search(words))


def is_other_case(sentence: Sentence) -> bool:
    """Whether the sentence is about the case in which the condition before it fails."""
    return bool(_OTHERWISE.match(sentence.text))


def holds_throughout(sentence: Sentence) -> bool:
    """Whether what the sentence says is meant for the rest of the document."""
    return bool(_THROUGHOUT.search(sentence.text)) and not is_case(sentence)


def announces_doubt(sentence: Sentence) -> bool:
    """Whether the sentence, such as "True or false?", puts the next one in doubt."""
    return not sentence.passages and bool(_DOUBT.search(sentence.text))


def is_case(sentence: Sentence) -> bool:
    """Whether what the sentence says holds only under a condition in it, as in "If x = 0, then"."""
    return bool(_OPENS_CASE.search(sentence.text) or _CIRCUMSTANCE.match(sentence.text))


def only_speaks_of_formula(sentence: Sentence) -> bool:
    """Whether the sentence names an equation, and does not suppose it."""
    is_inline_step = any(passage.has_steps and not passage.formula.display for passage in sentence.passages)
    return is_inline_step and bool(_SPEAKS_OF_FORMULA.match(sentence.text))


@lru_cache(maxsize=4096)
def caveats_in(words: str) -> frozenset[Caveat]:
    found = {caveat for caveat, pattern in _CAVEAT_PATTERNS.items() if pattern.search(words)}
    if not _NEUTRAL.issuperset(re.findall(r"[^\W\d]+", re.sub(FORMULA, "", words))):
        found.add(Caveat.UNREAD_WORDS)
    return frozenset(found)
