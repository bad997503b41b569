"""What the givens say of names, before any formula is read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symsml.elaboration.densities import notation
from symsml.elaboration.densities.notation import Application, argument_bracket, law_heads, law_key
from symsml.names.letters import DENSITIES
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import font, letter
from symsml.syntax import building as build
from symsml.syntax import vocabulary as known
from symsml.syntax.tree import (
    Command,
    Infix,
    Numeral,
    Script,
    Syntax,
    Words,
    factors,
    is_name,
    items,
    joined,
    unwrapped,
)

# What words can say, by the phrases that say it.
_PHRASES = {
    "mass": r"mass functions?|pmfs?",
    "density": r"densit(y|ies)( functions?)?|pdfs?",
    "law": r"distributions?|laws?|measures?|polic(y|ies)|priors?|posteriors?",
    "markov": r"markov( chains?| process)?",
    "iid": r"iid|independent and identically distributed",
    "independent": r"independent",
    "partition": r"partition( of the sample space)?",
    "invertible": r"diffeomorphism|bijection|bijective|invertible|one to one|monotonic|monotone|increasing|decreasing",
    "varying": r"the variables?",
    "discrete": r"discrete|finite",
    "continuous": r"continuous",
    "event": r"events?",
    "constant": r"constants?|fixed|parameters?|scalars?|real( numbers?)?",
    "positive": r"positive",
    "": r"is|are|forms?|an?|any|arbitrary|and|all|both|two|joint|conditional(ly)?|mutually|jointly|strictly|probability"
    r"|random|variables?|vectors?|functions?|smooth|differentiable|continuously|variational|stochastic|first order",
}
_PHRASE = re.compile("|".join(rf"(?P<{name or 'filler'}>\b(?:{phrase})\b)" for name, phrase in _PHRASES.items()))
_LAW_WORDS = {"mass", "density", "law"}


class Said(NamedTuple):
    """Words about `subjects`. `given` follows the word "given", and `words` is None if some are not understood."""

    subjects: tuple[Syntax, ...]
    words: frozenset[str] | None
    given: tuple[Syntax, ...]


class Definition(NamedTuple):
    parameters: tuple[Syntax, ...] | None
    body: Syntax


def said(node: Syntax) -> Said | None:
    statement, *conditions = node.children[1:2] if joined(node, ":") else items(node, r"\mid")
    *others, last = (part for group in items(statement) for part in items(group, "and"))
    if not (isinstance(last, Command) and last.name == "is" and isinstance(last.arguments[1], Words)):
        return None
    text = last.arguments[1].text.replace("-", " ").replace(",", " ")
    found = frozenset(match.lastgroup or "" for match in _PHRASE.finditer(text)) - {"filler"}
    subjects = node.children[:1] if joined(node, ":") else (*others, last.arguments[0])
    given = tuple(part for each in conditions for group in items(each) for part in items(group, "and"))
    return Said(subjects, None if _PHRASE.sub("", text).strip() else found, given)


def speaks_of_laws(given: Syntax) -> bool:
    """Whether the given has words that only a claim about densities can use."""
    sentence = said(given)
    words = (sentence.words if sentence else None) or frozenset()
    return not words.isdisjoint({*_LAW_WORDS, "markov", "discrete", "continuous", "partition"})


def is_understood(given: Syntax) -> bool:
    """Whether all the words of the given have a meaning among densities."""
    sentences = [said(part) for part in separate(given) if any(isinstance(node, Words) for node in part.walk())]
    return all(sentence and sentence.words is not None for sentence in sentences) and (
        bool(sentences) or not given.has_operator or joined(given, r"\mid", r"\sim", "for")
    )


def separate(node: Syntax) -> Iterator[Syntax]:
    """The statements that one given joins with "and" or commas."""
    parts = items(node, "and", ",")
    if parts[1:] and all(_is_statement(part) for part in parts):
        yield from (inner for part in parts for inner in separate(part))
    elif isinstance(node, Infix) and [sign.text for sign in node.signs] == ["=", r"\sim"]:
        yield build.listed("=", node.operands[:2])
        yield build.listed(r"\sim", node.operands[::2])
    else:
        yield node


def _is_statement(node: Syntax) -> bool:
    is_relation = isinstance(node, Infix) and known.LEVELS[node.signs[0].text] == known.RELATION
    return is_relation or (isinstance(node, Command) and node.name == "is")


def distributed(node: Syntax, *signs: str) -> tuple[tuple[Syntax, ...], Syntax] | None:
    """The subjects and the rest of `a, b \\in S`, whose sign binds more tightly than the comma."""
    *others, last = items(node)
    if isinstance(last, Infix) and len(last.operands) == 2 and joined(last, *signs):
        return (*others, last.operands[0]), last.operands[1]
    return None


def family_of(named: Reference) -> str:
    return named.family if named.indices else named.plain


@dataclass
class Declarations:
    """`laws` are spellings, and `stated` those that the givens call laws, with the words used.

    `evident` laws are stated, have a bar, or stand where only a law can.
    """

    givens: list[Syntax] = field(default_factory=list)
    laws: set[str] = field(default_factory=set)
    evident: set[str] = field(default_factory=set)
    positioned: set[str] = field(default_factory=set)
    stated: dict[str, frozenset[str]] = field(default_factory=dict)
    sampled: set[str] = field(default_factory=set)  # the laws from which a given draws a variable
    values: set[str] = field(default_factory=set)
    arrays: set[str] = field(default_factory=set)
    maps: set[str] = field(default_factory=set)
    words: dict[str, set[str]] = field(default_factory=dict)
    varying: list[Syntax] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    # Equations for the variables of laws, such as X = f(Z), and what a name is said to depend on.
    transforms: dict[str, Syntax] = field(default_factory=dict)
    dependences: dict[str, tuple[Syntax, ...]] = field(default_factory=dict)
    families: set[str] = field(default_factory=set)  # those whose members a definition gives by their index
    defining: set[Syntax] = field(default_factory=set)
    log_base: int | None = None  # of the logarithms that show none, unless it is e

    def has(self, name: str, *words: str) -> bool:
        return not self.words.get(name, set()).isdisjoint(words)


def declarations(claim: Syntax, givens: Sequence[Syntax]) -> Declarations:
    found = Declarations([part for given in givens for part in separate(given)])
    for given in found.givens:
        _declare(found, given)
    trees = [claim, *found.givens]
    calls = [each for tree in trees for each in notation.applications(tree)]
    usual = [(law_key(each.head, each.arguments), each) for each in calls if notation.is_usual_law(each)]
    found.positioned = {law for tree in trees for law in notation.laws_by_position(tree)}
    found.values -= found.arrays & (found.positioned | found.stated.keys())  # a law may be given as a vector
    found.positioned -= found.values
    found.arrays -= found.positioned
    found.evident = {law for law, each in usual if _is_evident(each)} | found.positioned | found.stated.keys()
    found.evident -= found.values
    found.laws = found.evident | ({law for law, _ in usual} - found.values - found.maps)
    variables = {
        family_of(named)
        for each in calls
        if law_key(each.head, each.arguments) in found.laws
        for part in items(each.bracket.content, ";")[:1]
        for argument in Application(each.head, build.bracketed(part)).arguments
        if (named := bare(items(argument, "=")[0]))
    }
    variables |= {spelled(name) for each in calls for name in notation.named_variables(each.head, each.arguments)}
    for given in found.givens:
        _define(found, given, variables)
    return found


def _is_evident(found: Application) -> bool:
    is_event = any(joined(part, "=", r"\cap") for part in found.arguments)
    return found.has_bar or is_event or bool(notation.named_variables(found.head, found.arguments))


def _declare(found: Declarations, given: Syntax) -> None:
    if joined(given, ":") and (named := bare(given.children[0])):
        found.maps.add(named.plain)
        if any(joined(node, r"\to") and isinstance(node.children[1], Script) for node in given.walk()):
            found.arrays.add(named.plain)
    if (sentence := said(given)) and sentence.words is not None:
        for subject in sentence.subjects:
            for head, written in law_heads(subject):
                found.words.setdefault(family_of(head), set()).update(sentence.words or {"random"})
                if sentence.words & _LAW_WORDS:
                    found.stated[law_key(head, written)] = sentence.words
                elif written is None and "constant" in sentence.words:
                    found.values.add(family_of(head))
        found.varying += sentence.subjects if "varying" in sentence.words else ()
    elif sentence:
        # Words that are not understood, such as "symmetric", may describe a matrix.
        found.arrays.update(family_of(named) for named in map(bare, sentence.subjects) if named)
    elif member := distributed(given, r"\in", r"\succ", r"\succeq", ">", r"\ge", "<", r"\le"):
        names = {family_of(named) for named in map(bare, member[0]) if named}
        found.values |= names
        is_array = isinstance(member[1], Script) and member[1].sup and not is_name(member[1].sup, "+")
        found.arrays |= names if is_array or any(joined(n, r"\succ", r"\succeq") for n in given.walk()) else set()
    elif any(joined(part, "depends") for part in items(given)):
        parts = items(given)
        place = next(place for place, part in enumerate(parts) if joined(part, "depends"))
        subject, first = parts[place].children[:2]
        for head, written in (head for each in (*parts[:place], subject) for head in law_heads(each)):
            key = law_key(head, written)
            found.dependences[key] = (*found.dependences.get(key, ()), *items(unwrapped(first)), *parts[place + 1 :])
            found.defining.add(given)
    elif drawn := distributed(given, r"\sim"):
        for head, written in law_heads(drawn[1]):
            if not font(head.base) and (letter(head.base) in (*DENSITIES, "f")):
                found.stated.setdefault(law_key(head, written), frozenset())
                found.sampled.add(law_key(head, written))


def _define(found: Declarations, given: Syntax, variables: set[str]) -> None:
    """Note a definition of anything but a variable of a law, or a law that is evidently one."""
    if not (isinstance(given, Infix) and len(given.operands) == 2 and joined(given, "=", ":=", r"\equiv")):
        return
    left, body = given.operands
    name, *brackets = factors(left)
    head = reference(name)
    if head is None or brackets[1:] or any(each is not argument_bracket(each) for each in brackets):
        return
    call = next(notation.applications(left), None) if brackets else None
    key, parameters = spelled(name), call.arguments if call else None
    is_law = law_key(head, parameters) in found.laws
    is_variable = family_of(head) in variables or (
        bool(body.names & {name.upper() for name in variables}) and key.lower() in variables
    )
    if call is None and is_variable and not (head.power or head.base in body.names or key in found.transforms):
        found.transforms[key] = body
    if call is None and (
        head.power
        or head.plain in found.transforms
        or family_of(head) in variables
        or head.base in body.names
        or is_law
    ):
        return
    if call and (law_key(head, parameters) in found.evident or notation.measure(call) or notation.is_mean(head)):
        return
    if call and is_law and any(notation.is_usual_law(each) for each in notation.applications(body)):
        return
    if all(map(bare, parameters or ())) and key not in found.definitions:
        found.definitions[key] = Definition(parameters, body)
        if not all(isinstance(each, Numeral) for each in head.indices) and parameters is None:
            found.families.add(head.family)
        found.defining.add(given)
        found.laws.discard(key)
