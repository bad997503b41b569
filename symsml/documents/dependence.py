"""Keeps what may vary under a derivative, a sum or an integral from being taken for a constant."""

import re
from collections.abc import Sequence

from symsml.documents.attempts import Attempt
from symsml.documents.nodes import (
    bound_by,
    calls,
    head,
    letter,
    operators,
    parsed,
    signed_terms,
    text_of,
    variables_of,
)
from symsml.documents.scope import DEPENDENT, Fact, Kind
from symsml.documents.symbols import Use, free_names, names_in, uses_in
from symsml.errors import Undecided
from symsml.syntax.tree import joined, unwrapped
from symsml.syntax.vocabulary import PARAMETERS

_LOSSES = {"L", "J", r"\mathcal{L}", r"\ell"}


def loses_dependence(each: Attempt, facts: Sequence[Fact]) -> bool:
    """A name whose definition was left out would be taken as constant."""
    variables = variable_letters(each.form.claim) | letters_of(each.form.varying)
    if not variables:
        return False
    definitions = [fact for fact in facts if ":=" in fact.latex]
    hidden = {
        fact: set(map(letter_of, fact.mentions)) - set(map(letter_of, head_symbols(fact))) for fact in definitions
    }
    for _ in definitions:
        variables |= {letter_of(fact.subjects[0]) for fact in definitions if hidden[fact] & variables}
    return any(hidden.get(fact, set()) & variables for fact in each.dropped)


def refuse_hidden_variables(claim: str, facts: Sequence[Fact]) -> None:
    """With `r := 2z`, the r in a sum over z is no constant, and can't leave an integral over z."""
    ranges = {each.sub for tree in parsed([claim]) for each in operators(tree, "sum") if each.sub and not each.sup}
    if any(joined(each, r"\in") and each.children[0] in ranges for each in ranges):
        raise Undecided("a sum with no limits may or may not run over the same set as another")
    for binder in (each for tree in parsed([claim]) for each in operators(tree, "sum", "int")):
        is_range = binder.name == "sum" and binder.sup is not None
        outside = claim[: binder.span.start] + " " + claim[binder.span.end :]
        for fact in (fact for fact in facts if fact.kind is Kind.DEFINITION and not is_range):
            hidden = {letter_of(use) for use in fact.mentions if use.name in free_names(fact.latex)}
            hidden -= set(map(letter_of, head_symbols(fact)))
            name = fact.subjects[0].name
            is_exposed = name in names_in(text_of(binder, claim)) and (
                binder.name == "sum" or name in names_in(outside)
            )
            if is_exposed and not hidden.isdisjoint(map(letter, bound_by(binder))):
                raise Undecided(f"the definition {fact.latex} hides a variable that is summed or integrated over")


def refuse_unknown_dependence(claim: str, facts: Sequence[Fact]) -> None:
    """A y that "depends on x", but has neither a definition nor arguments, is no constant beside x.

    Nor is an undefined loss, or the normaliser Z beside a parameter.
    """
    defined = {fact.subjects[0].name for fact in facts if ":=" in fact.latex}
    said = {fact.subjects[0].name for fact in facts if fact.latex == DEPENDENT}
    for derivative in (each for tree in parsed([claim]) for each in operators(tree, "partial", "nabla")):
        text = text_of(derivative, claim)
        body, variables = names_in(text_of(derivative.body, claim)), variable_letters(text)
        called = (names_in(text_of(function, claim)) for node in derivative.walk() for function, _ in calls(node))
        terms = {text_of(term, claim) for _, term in signed_terms(unwrapped(derivative.body))}
        losses = {name for term in terms & _LOSSES for name in names_in(term)}
        normaliser = {"Z"} if variables & PARAMETERS and re.search(r"\\l(og|n) ?Z|\{Z\}", text) else set()
        dependent = said | losses | normaliser
        if not body.isdisjoint(variables) and (names := (dependent & body).difference(defined, variables, *called)):
            raise Undecided(f"{min(names)} may depend on the variable: define it")


def head_symbols(definition: Fact) -> tuple[Use, ...]:
    return uses_in(definition.latex.partition(":=")[0])


def letter_of(use: Use) -> str:
    return use.stem.split()[-1]


def letters_of(symbols: Sequence[str]) -> set[str]:
    return {letter_of(use) for symbol in symbols for use in uses_in(symbol)[:1]}


def variable_letters(claim: str) -> set[str]:
    """The letters by which the claim differentiates."""
    derivatives = [found for tree in parsed([claim]) for found in operators(tree, "partial", "nabla")]
    return {letter(name.text) for each in derivatives for name in map(head, variables_of(each)) if name}
