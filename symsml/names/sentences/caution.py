"""When a check may go on without words that are not understood.

A proof stays valid without a hypothesis. It does not if the words change what the claim means: if they give a symbol
another kind than the default, make it random, tie it to a variable, or redefine notation. So words are left out only
where formulas settle all of these.
"""

import re
from difflib import get_close_matches
from typing import get_args

from symsml.errors import Ambiguous, Code
from symsml.names.properties import Property
from symsml.names.references import bare
from symsml.names.sentences.grammar import Sentence, Unknown
from symsml.names.sentences.pieces import SLOT
from symsml.names.sentences.setting import Setting, head_of
from symsml.syntax.printing import printed
from symsml.syntax.tree import Syntax, joined, names_in

_NEGATION = re.compile(
    r"not?|non\w*|never|neither|nor|without|except|unless|cannot|(?:is|are|do|does|has|have|ca|wo|need)nt|fails?|or|"
    r"if|iff|only|when|whenever|either|otherwise|instead|rather|almost|maybe|perhaps|sometimes|often|somewhat|false|"
    r"wrong|event|statement|claim|hypothesis"
)
_OTHER_MEANING = re.compile(
    r"complex|imaginary|hermitian|unitary|quaternion\w*|mod|modulo|modular|boolean|tropical|field|ring|group|"
    r"row|layout|convention|notation|sense|denot\w+|means|stands|short|shorthand|abbreviat\w+|written|read|interpreted|"
    r"norm|metric|product|operator|operation|multiplication|addition|\w*wise|broadcast\w*|transpos\w+|conjugate|"
    r"base|log|logarithms?|bits|degrees|parametri[sz]\w+|parameteri[sz]\w+|respect|wrt|relative|manifold|riemannian|"
    r"un(?:normali[sz]ed|scaled)|improper|signed|mass|total|up|proportional|approximately|probability|"
    r"multi ?set|tuple|list|infinite|infinity|extended|infinitesimal|differential|increment|dirac|delta|"
    r"detached|stop|frozen|index|indexed|indices"
)
_KNOWN_WORDS = sorted(
    {word for said in get_args(Property) for word in said.split()}
    | {"convex", "concave", "lipschitz", "smooth", "strongly", "density", "distribution", "gaussian", "matrix"}
)
_NAMES = re.compile(
    "loss|objective|matrix|vector|probabilities|error|output|layer|residuals?|function|term|ratio|weights?|mean|average|return|step|update|estimator"
)
_CLAIMS_MORE = re.compile(
    r"zero|null|identity|same|unique|true|exact|optimal|m(?:in|ax)\w*|\w+est|ones|of|to|in|\W|\w*wise"
)
_ALTERATION = re.compile("times|multiplied|divided|(?:re)?scaled|squared|weighted|normali[sz]ed|shifted|plus|minus|per")
_OPERATORS = ("norm", "product", "inverse", "pseudoinverse", "delta", "gradient", "trace", "divergence", "exponential")
_PREPOSITIONS = ("in", "on", "of", "with", "under", "for", "to", "up", "over", "by", "along", "applied", "taken")
_CLOSE = 0.85


def misspelling(unknown: Unknown) -> tuple[str, str] | None:
    """A word that is nearly one of the known ones, and that one."""
    for word in unknown.words:
        near = get_close_matches(word, _KNOWN_WORDS, 1, _CLOSE) if word not in _KNOWN_WORDS else []
        if near and abs(len(word) - len(near[0])) < 2 and word != f"{near[0]}s":
            return word, near[0]
    return None


def only_names(sentence: Sentence, unknown: Unknown) -> bool:
    """Whether it gives a name to what the formula before it defines, as "the hat matrix" does."""
    first, *others = [piece.text for piece in unknown.pieces]
    is_defined = joined(sentence.statement, "=", ":=") and len(sentence.subjects) == 1 and bare(sentence.subjects[0])
    if not (is_defined and first == "the" and 0 < len(others) < 5 and _NAMES.fullmatch(others[-1])):
        return False
    return not any(
        word in _KNOWN_WORDS or _NEGATION.fullmatch(word) or _CLAIMS_MORE.fullmatch(word) for word in others[:-1]
    )


def restates(name: str, words: list[str]) -> bool:
    """Whether the words, in brackets after the name, explain it and do not alter it."""
    is_altered = any(_NEGATION.fullmatch(word) or _ALTERATION.fullmatch(word) or word == SLOT for word in words)
    return name in _OPERATORS and len(words) > 1 and words[0] not in _PREPOSITIONS and not is_altered


def stands_alone(unknown: Unknown) -> bool:
    """Whether it is one adjective or noun, which can't take back what the other parts of its sentence say."""
    pieces = [piece.text for piece in unknown.pieces if piece.text not in ("a", "an", "the")]
    return len(pieces) == 1 and not unknown.is_attribute and pieces[0] != SLOT and not pieces[0].endswith("ly")


def objection(sentence: Sentence, unknown: Unknown, setting: Setting) -> str | None:
    """Why the check can't go on without these words, or None if it can."""
    if any(_NEGATION.fullmatch(word) for word in unknown.words):
        return "they hold a negation, a condition or a doubt"
    if any(_OTHER_MEANING.fullmatch(word) or _ALTERATION.fullmatch(word) for word in unknown.words):
        return "they may change what the notation means"
    statement = sentence.statement
    if statement is not None and any(joined(node, r"\sim", r"\sim_{iid}") for node in statement.walk()):
        return "they may change what the law's parameters mean"
    is_noun_phrase = sentence.has_verb and unknown.pieces[0].text in ("a", "an", "the")
    if statement is not None and not is_noun_phrase and not _is_declaration(statement):
        return "they may weaken the formula before them"
    formulas = [piece.tree for piece in unknown.pieces if piece.text == SLOT]
    stated = names_in(setting.givens)
    if not all(tree and tree.names & setting.claim.names <= stated for tree in formulas):
        return "they speak of a symbol that nothing declares"
    for subject in (each for each in sentence.subjects if each.names != {r"\dots"}):
        if "law" in sentence.kinds or setting.is_law(subject):
            if "law" not in sentence.kinds or (formulas and unknown.is_attribute) or not unknown.is_complement:
                return f"{printed(subject)} may then be no probability law"
        elif head_of(subject) is None or (setting.is_used(subject) and not _has_known_kind(subject, setting)):
            return f"no formula says what {printed(subject)} is"
        elif reason := _hidden_randomness(subject, setting) or _hidden_dependence(subject, setting):
            return reason
    return None


def refuse_defaults(sentence: Sentence, subject: Syntax, setting: Setting) -> None:
    """Stop where known words hint that the subject is more than the constant scalar that the readers would take."""
    kinds, shown, named = sentence.kinds, printed(subject), head_of(subject)
    is_explicit = setting.is_function(subject) or setting.is_defined(subject) or setting.is_set(subject)
    if not setting.is_about_laws:
        if "array" in kinds and not setting.is_declared(subject):
            raise Ambiguous(rf"declare the shape of {shown}, as in {shown} \in \mathbb{{R}}^n", Code.MISSING_SHAPE)
        is_function = any(phrase.entry.kind == "function" and not phrase.entry.words for phrase in sentence.phrases)
        is_sequence = "sequence" in kinds and not (named and named.indices) and not setting.is_declared(subject)
        if (is_function or is_sequence) and not is_explicit:
            raise Ambiguous(f"write the argument or the index of {shown}", Code.UNSTATED_DEPENDENCE)
    is_vague = not is_explicit and any(phrase.entry.is_partial for phrase in sentence.phrases)
    if (is_vague or kinds & {"input", "output"}) and (reason := _hidden_randomness(subject, setting)):
        raise Ambiguous(reason, Code.MISSING_RANDOMNESS)
    if "output" in kinds and setting.moving != {subject} and (reason := _hidden_dependence(subject, setting)):
        raise Ambiguous(reason, Code.UNSTATED_DEPENDENCE)


def _is_declaration(statement: Syntax) -> bool:
    return joined(statement, ":", r"\subseteq") or any(
        r"\mathbb{R}" in part.names and joined(part, r"\in") for part in statement.walk()
    )


def _has_known_kind(subject: Syntax, setting: Setting) -> bool:
    return setting.is_declared(subject) or (setting.is_about_laws and setting.is_variable(subject))


def _hidden_randomness(subject: Syntax, setting: Setting) -> str | None:
    is_shown = setting.is_about_laws and setting.is_function(subject)
    if setting.has_means and not (is_shown or setting.has_settled_randomness(subject) or setting.is_set(subject)):
        return f"{printed(subject)} may be random: say that it is random, or constant"
    return None


def _hidden_dependence(subject: Syntax, setting: Setting) -> str | None:
    if not setting.has_calculus or setting.is_defined(subject) or setting.is_regular(subject):
        return None
    if setting.is_about_laws and setting.is_variable(subject):
        return None
    return f"{printed(subject)} may vary with the claim's variables, or jump: define it, or say what it depends on"
