"""What the words around a formula say about its purpose, and whether they affirm it."""

import re
from enum import Enum, auto

from symsml.discourse.sentences import FORMULA, Sentence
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
    r"|(?:of you|class|students?|people|someone|classmate) (?:\w+ )?(?:wrote|writes?|hand(?:s|ed)? in|answered"
    r"|claimed|claims|submitted)"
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
# "The last equality holds if" gives the condition of a step, and is no such case.
_EQUALITY_CASE = deferred(
    r"(?:(?:^|[,;] ?|\b(?:with|and|an|where|here|but) )equality|\btight)\b"
    r"[a-z ,]*\b(?:if|iff|when(?:ever)?|for|at|by)\b"
)
_CHOICES = deferred(
    r"\b(?:which (?:one )?of (?:the following|these)|select (?:all|one|the correct)|one of (?:these"
    r"|the following) is (?:correct|true|right)"
    r"|multiple[ -]choice)\b"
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


def opens_equality_case(words: str) -> bool:
    """Whether the words, such as "with equality when", go on to say where a bound is met."""
    return bool(_EQUALITY_CASE.search(words))


def rejects(sentence: Sentence) -> bool:
    """Whether the sentence, such as "This is wrong.", takes back the one before."""
    return bool(_REJECTS.match(sentence.text))


def offers_choices(sentence: Sentence) -> bool:
    """Whether the sentence opens a list of answers, of which some are wrong."""
    return bool(_CHOICES.search(sentence.text))


def ends_choices(sentence: Sentence) -> bool:
    """Whether the sentence is a solution, or has too many words to be one of the answers."""
    return bool(re.search(r"\b(?:solution|answer|because|since)\b", sentence.text)) or len(sentence.text.split()) > 20


def announces_doubt(sentence: Sentence) -> bool:
    """Whether the sentence, such as "True or false?", puts the next one in doubt."""
    return not sentence.passages and bool(_DOUBT.search(sentence.text))
