"""Definitions that authors leave to convention. They are tried only for a step that does not hold without them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symsml.discourse.facts import Fact, Kind, Trait
from symsml.inference.evidence import Environment
from symsml.names.occurrences import applications, arguments_of, free_letters, has_moment, head, operators, variables_of
from symsml.names.references import reference
from symsml.names.rewriting import rewritten
from symsml.names.spelling import accents, is_capital, letter, unaccented
from symsml.syntax.building import applied, fraction, listed, name, numeral, product
from symsml.syntax.parser import parse
from symsml.syntax.tree import Command, Name, Operator, Script, Syntax, joined

_COUNTS = frozenset("nNm")
# By each function's name and the number of its arguments.
_FUNCTIONS = {
    ("B", 2): r"B(u, v) := \frac{\Gamma(u) \Gamma(v)}{\Gamma(u + v)}",
    (r"\mathrm{B}", 2): r"\mathrm{B}(u, v) := \frac{\Gamma(u) \Gamma(v)}{\Gamma(u + v)}",
    (r"\psi", 1): r"\psi(u) := \operatorname{digamma}(u)",
    (r"\sigma", 1): r"\sigma(u) := \frac{1}{1 + \exp(-u)}",
}


def usual_definitions(formulas: Sequence[Syntax], facts: Sequence[Fact]) -> dict[Fact, str]:
    """A definition for each undefined symbol that has a usual meaning here, with the name of its rule."""
    defined = {fact.subjects[0] for fact in facts if fact.kind is Kind.DEFINITION}
    defined |= {fact.subjects[0] for fact in facts if fact.trait is Trait.RESTRICTED}
    found = [
        *((tree, "usual-function") for tree in _functions(formulas)),
        *((tree, "sample-mean") for tree in _sample_means(formulas)),
        *((tree, "labelled-moment") for tree in _moments(formulas)),
    ]
    named = {symbol: (tree, rule) for tree, rule in found if (symbol := _defined_by(tree)) not in defined}
    return {Fact(Kind.DEFINITION, tree, (symbol,)): rule for symbol, (tree, rule) in named.items()}


def _defined_by(definition: Syntax) -> Syntax:
    left = definition.children[0]
    return next((function for function, _ in applications(left)), left)


def _functions(formulas: Sequence[Syntax]) -> Iterator[Syntax]:
    has_gamma = any(r"\Gamma" in tree.names for tree in formulas)
    for function, bracket in (pair for tree in formulas for node in tree.walk() for pair in applications(node)):
        text = function.text.rstrip("'") if isinstance(function, Name) else ""
        if (definition := _FUNCTIONS.get((text, len(arguments_of(bracket))))) and (has_gamma or text == r"\sigma"):
            yield parse(definition)


def _sample_means(formulas: Sequence[Syntax]) -> Iterator[Syntax]:
    """A bar over x, beside a sum of the x_i."""
    barred = {text for tree in formulas for text in tree.names if accents(text)[:1] == (r"\bar",)}
    for fold in (each for tree in formulas if barred for each in operators(tree, "sum")):
        if fold.sup is None or not joined(fold.sub, "=") or fold.sub.children[1] != numeral(1):  # type: ignore[union-attr]
            continue
        for node in fold.body.walk():
            named = reference(node)
            for text in barred if named and named.indices == variables_of(fold) and isinstance(node, Script) else ():
                if named and isinstance(node, Script) and unaccented(text) == named.base:
                    member = node if named.power is None else replace(node, sup=None)
                    mean = product(fraction(numeral(1), fold.sup), replace(fold, body=member))
                    yield listed(":=", [name(text), mean])


def _moments(formulas: Sequence[Syntax]) -> Iterator[Syntax]:
    """μ or σ with the subscript X, beside a mean."""
    for node in (node for tree in formulas if any(map(has_moment, formulas)) for node in tree.walk()):
        if (
            isinstance(node, Script)
            and isinstance(node.sub, Name)
            and is_capital(node.sub.text)
            and (found := head(node))
        ):
            symbol = Script(node.base, node.sub, None, span=node.span)
            if letter(found.text) == r"\mu" and not accents(found.text):
                yield listed(":=", [symbol, applied("E", node.sub)])
            elif found.text == r"\sigma":
                yield listed(":=", [symbol, Command("sqrt", (applied("Var", node.sub),), span=node.span)])


def count_of_sums(claim: Syntax, environment: Environment) -> tuple[Syntax, Syntax] | None:
    """The index of the claim's sums that have no limits, and the count up to which they may run.

    That is the one limit that the section gives to sums over this index, or else the one count in the claim.
    """
    folds = list(operators(claim, "sum", "prod"))
    unlimited = [fold for fold in folds if fold.sup is None and (fold.sub is None or isinstance(fold.sub, Name))]
    indices = {fold.sub or name("i") for fold in unlimited if (fold.sub or name("i")).names <= fold.body.names}
    if len(indices) != 1 or any(set(variables_of(fold)) & indices for fold in folds if fold.sup is not None):
        return None
    (index,) = indices
    limits = {limit for text, limit in environment.counts if text in index.names}
    limits = limits or {name(text) for text in free_letters(claim) & _COUNTS}
    is_index = index.names <= environment.indexing.letters
    return (index, limits.pop()) if len(limits) == 1 and is_index else None


def with_limits(tree: Syntax, index: Syntax, count: Syntax) -> Syntax:
    def limited(node: Syntax) -> Syntax:
        if (
            isinstance(node, Operator)
            and node.name in ("sum", "prod")
            and node.sup is None
            and (node.sub == index or (node.sub is None and index.names <= node.body.names))
        ):
            return replace(node, sub=listed("=", [index, numeral(1)]), sup=count)
        return node

    return rewritten(tree, limited)
