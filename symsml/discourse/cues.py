"""What the words around a formula say about its purpose, and about how strictly it is meant."""

import re
from enum import Enum, auto
from functools import lru_cache

from symsml.discourse.sentences import FORMULA, Sentence
from symsml.formats.tokens import words as word_set
from symsml.names.occurrences import free_letters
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
    EXACT = auto()  # "with no rounding"
    HELD_FIXED = auto()  # "treating the target as a constant"
    CONDITION = auto()  # "when the indices differ": it is claimed in a case that only words describe
    VARIANT = auto()  # "with the other loss": the formulas before may not be meant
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
    rf"|(?:must|should|to|that) (?:\w+ )?(?:satisf\w+|obey)"
    r"|satisfying|constraints?|requir\w+|we (?:want|need)|must have"
    r"|at (?:the )?(?:boundary|equilibrium)|subject to|s\.t\.|such that|(?:choose|pick|find"
    rf"|set)\b.{{0,40}} so that|hypothesis",
    Cue.STIPULATION: r"assum(?:e|es|ed|ing)|suppos\w+|let(?:ting)?(?! us|'s)|defin(?:e|es|ed|ing)|denot\w+|introduc\w+"
    rf"|{_VERB_PLACE}(?:set|put|take|choose|pick|write|consider|fix|initiali[sz]e)(?! [a-z ]*(?:of|in) both)"
    rf"|(?:setting|taking|choosing|writing|where|with|here|given|substituting){_ADJACENT}",
    Cue.CONDITION: r"(?:if|when(?:ever)?|unless|provided|case|iff|until|as long as)(?: of| where"
    rf"| that)?(?=(?: [^,]{{0,40}})?$)"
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
    r"|(?:of you|class|students?|people|someone|classmate) (?:\w+ )?(?:wrote|writes?|answered|claimed|claims|submitted)"
    r"|would be (?:\w+ )?(?:easy|easier|nice|convenient|great|simpler) if"
    r"|if [a-z ]+ were\b.*\bwe would (?:have|get)|if only|wish(?: that)? we had"
    r"|(?:half|twice|third|quarter|negative|reciprocal) of(?=$)"
    r"|guess\w*|freshman's dream"
    r"|(?:does|do|need) not hold|(?:common|find the|spot the) errors?|do not have(?= *$)|true or false"
    r"|can(?:no|')t (?:conclude|say|write)|disprove|counterexample|(?:might|may|would) (?:\w+ )?(?:think|expect"
    r"|hope))\b"
)
_DISOWNED = deferred(
    r"\W*((which|this|that) (is|would be) |an? )(\w+ly )?"
    r"(wrong|false|absurd|(a )?contradiction|(\w+ )?(mistake|error)\W*$)|[a-z ,]*\b(lost"
    r"|costs?) (\w+ ){1,2}marks|[a-z ,]*\b(zero|no) marks"
)
# A whole sentence that rejects the one before.
_REJECTS = deferred(
    r"\W*(?:no\b(?! [a-z])|(?:[a-z' ]+[:,] )?(?:but )?(?:this|that|it|which) (?:is|was) (?:\w+ly |of course )?"
    r"(?:wrong|false|incorrect|not (?:true|correct|right))\b|there is no such (?:rule|identity|law|formula))"
)
_ASKS = deferred(r"\b(?:does|do we have|is it true|can we|may we|why not)\b[^?]*$")
_HEDGE = deferred(
    r"\b(?:not(?! depend)|no|cannot|never|neither|nor|unlike|whether|might|may|would|were|without|rather than"
    r"|instead of|fails?|approximately|nearly|almost(?! surely)|usually|often|sometimes"
    r"|stop short|refrain\w*|yet to|unnecessary"
    r"|typically|rarely|except|later"
    rf"|replaced by|replac\w+(?= [a-z ]*{FORMULA} (?:by|with) [a-z])"
    r"|elsewhere|perhaps|possibly|maybe|earlier|previous|prior work|so far"
    rf"|(?<!is )(?<!are )(?<!be )either(?= {FORMULA} or)"
    r"|(?:some|many) (?:authors|(?:text)?books|papers|texts)|other authors)\b|n't\b(?! depend)|\?"
)
_TAKEN_BACK = deferred(
    r"(?:\b(?:but|whereas|though|although)|;) (?:here )?(?:we|i) (?:do not|don't|will not|won't)[\W\ue000-\ue03f]*$"
)
_NEARBY = deferred(
    r"\b(?:around|near|about|close to|(?:vicinity|neighbou?rhood) of|(?:expan|taylor|series|lineari|approximat|tangent)"
    r"[a-z ]*(?:FORMULA [a-z ]*)?\bat) (?:the (?:\w+ )?point |the origin )?$".replace("FORMULA", FORMULA)
)
_CLAUSE_BREAK = deferred(
    r"[;:]|^unlike [^,]*,|\b(?:but|so(?! that)|then|hence|thus|because|since|where|while|whereas)\b"
)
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
# "The last equality holds if" gives the condition of a step, and is no such case.
_EQUALITY_CASE = deferred(
    r"(?:(?:^|[,;] ?|\b(?:with|and|an|where|here|but) )equality|\btight)\b"
    r"[a-z ,]*\b(?:if|iff|when(?:ever)?|for|at|by)\b"
)
_OTHERWISE = deferred(r"\W*(?:otherwise|else|if not)\b[ ,]*(?!$)")
_RETRACTION = deferred(
    r"\b(?:general (?:case|setting)|in general|no longer|(?:any|every) other|away from|elsewhere"
    r"|(?:drop|relax|remov|lift|without|abandon)\w* (?:\w+ ){1,2}(?:assumption|hypothes|restriction|condition)"
    r"|forget (?:about )?(?:the )?(?:symmetry|independence|orthogonality|positivity))"
)
_CHOICES = deferred(
    r"\b(?:which (?:one )?of (?:the following|these)|select (?:all|one|the correct)|one of (?:these"
    r"|the following) is (?:correct|true|right)"
    r"|multiple[ -]choice)\b"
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
_CAVEATS = {
    Caveat.INEXACT: r"drop(ping|ped)?|ignor\w+|discard\w*|throw\w* (away|out)|(keep|retain)\w* only"
    r"|neglect\w*|omit\w*|absorb\w*|up to (a|an|some|terms|constants?)"
    r"|approximat\w+|(first|second|higher)[ -]order(?! (condition|optimal))|taylor|stirling|for (large|small)"
    r"|round(ing|ed)|modulo|floating[ -]point|float\d+|semiring|finite field|broadcast\w*"
    r"|boolean|integer division|in binary|after normali[sz]\w+",
    Caveat.EXACT: r"(no|without( any)?) rounding|exact (value|answer|result)|not rounded",
    Caveat.HELD_FIXED: r"(treat|hold|held|keep|kept|regard)\w* .*(constant|fixed)|semi-gradient|stop[ -]?grad\w*"
    r"|detach\w*|freez\w+|frozen|(immediate|direct|explicit|local) (partial|derivative|gradient)",
    Caveat.CONDITION: r"(if|when|whenever|provided|as long as|in the case) (?!we |you |one |it is |this is )"
    r"[a-z -]+(?=,| *$)",
    Caveat.VARIANT: r"^(for|with|in|under) (an?|the) [a-z -]+(?=,)",
    Caveat.LIKELIHOOD: r"likelihood|as a function of",
    Caveat.SHAPES: r"shapes?|dimensions?|sizes? (is|are)",
    Caveat.UNIVERSAL: r"for (all|any|every)|always|jensen|cauchy|triangle inequality|am-gm",
    Caveat.PROPERTY: r"independen\w+|uncorrelated|i\.?i\.?d|one-hot|binary|(sums?|adds?) (up )?to|symmetr\w+|ortho\w+"
    r"|idempotent|commut\w+|eigen\w+|diagonal|normali[sz]\w+|unit (length|norm|vector)|zero[ -]mean|cent(e?re|ere)d"
    r"|unbiased|einstein|summation convention|projection|pythagor\w+|cross[ -]terms?|stationar\w+|standardi[sz]\w+"
    r"|(zero|0|plus) or (minus )?(one|1)|condition(ing|ed)? on|takes? (the |only )?values|heads"
    r"|remaining (fraction|probability|mass|share)|hat matrix"
    r"|simplex|perp(endicular)?|indicator|whiten\w*|sphere|z-scor\w+"
    r"|vanish\w*|markov",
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
    is_question = "?" in sentence.text[place:] and _ASKS.search(words)
    if _DOUBT.search(words) or _DISOWNED.match(sentence.text, place + 1) or is_question:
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
    if _TAKEN_BACK.search(text, end) or _is_centre(sentence, start):
        return False
    return not _HEDGE.search(text, opening, closing.start() if closing else len(text))


def _is_centre(sentence: Sentence, place: int) -> bool:
    """Whether the formula here is like the x = 0 of "around x = 0", which does not set x."""
    if not re.match(FORMULA, sentence.text[place:]) or not _NEARBY.search(sentence.text, 0, place):
        return False
    passage = sentence.passage_at(sentence.text[place])
    return passage.has_steps and all(tree.size <= 2 for tree in passage.trees[1:])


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


def rejects(sentence: Sentence) -> bool:
    """Whether the sentence, such as "This is wrong.", takes back the one before."""
    return bool(_REJECTS.match(sentence.text))


def offers_choices(sentence: Sentence) -> bool:
    """Whether the sentence opens a list of answers, of which some are wrong."""
    return bool(_CHOICES.search(sentence.text))


def ends_choices(sentence: Sentence) -> bool:
    """Whether the sentence is a solution, or has too many words to be one of the answers."""
    return bool(re.search(r"\b(?:solution|answer|because|since)\b", sentence.text)) or len(sentence.text.split()) > 20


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
