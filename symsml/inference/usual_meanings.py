"""Definitions that authors leave to convention. They are tried only for a step that does not hold without them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symsml.discourse.facts import Fact, Kind, Trait, clauses_of
from symsml.inference.evidence import SIZE_LETTERS, Environment
from symsml.names.law_notation import named_law
from symsml.names.occurrences import (
    applications,
    arguments_of,
    free_letters,
    has_moment,
    head,
    is_symbol,
    letters_of,
    operators,
    symbols_in,
    variables_of,
)
from symsml.names.references import reference, without_power
from symsml.names.rewriting import rewritten
from symsml.names.shorthands.approaches import ORDER_SIGNS
from symsml.names.spelling import accents, is_capital, letter, unaccented
from symsml.names.table import dimensions
from symsml.syntax.building import applied, fraction, listed, name, numeral, product
from symsml.syntax.parser import parse
from symsml.syntax.tree import (
    Command,
    Infix,
    Name,
    Operator,
    Script,
    Syntax,
    factors,
    is_name,
    items,
    joined,
    unwrapped,
)

Counts = tuple[tuple[Syntax, Syntax], ...]
_COUNTS = frozenset("nNm")
_LABELLED = frozenset({r"\mu", r"\sigma"})
_SIZES = SIZE_LETTERS | {"T"}
_LIMITS = dict.fromkeys("nNT", r"\infty") | dict.fromkeys(("h", r"\epsilon", r"\varepsilon"), "0")
# By each function's name and the number of its arguments.
_FUNCTIONS = {
    ("B", 2): r"B(u, v) := \frac{\Gamma(u) \Gamma(v)}{\Gamma(u + v)}",
    (r"\mathrm{B}", 2): r"\mathrm{B}(u, v) := \frac{\Gamma(u) \Gamma(v)}{\Gamma(u + v)}",
    (r"\psi", 1): r"\psi(u) := \operatorname{digamma}(u)",
    (r"\sigma", 1): r"\sigma(u) := \frac{1}{1 + \exp(-u)}",
}


def usual_definitions(formulas: Sequence[Syntax], facts: Sequence[Fact]) -> dict[Fact, str]:
    """A definition for each undefined symbol that has a usual meaning here, with the name of its rule."""
    defined = {without_power(fact.subjects[0]) for fact in facts if fact.kind is Kind.DEFINITION}
    defined |= {fact.subjects[0] for fact in facts if fact.trait is Trait.RESTRICTED}
    defined |= {symbol for fact in facts if _constrains(fact) for symbol in symbols_in(fact.statement)}
    # In a law for log X, μ_X is a parameter and no mean.
    drawn = letters_of(
        tuple(fact.subjects[0] for fact in facts if fact.trait is Trait.DRAWN and fact.letters & _LABELLED)
    )
    drawn -= letters_of(tuple(each for fact in facts if joined(fact.statement, r"\sim") for each in fact.subjects))
    found = [
        *((tree, "usual-function") for tree in _functions(formulas)),
        *((tree, "sample-mean") for tree in _sample_means(formulas)),
        *((tree, "labelled-moment") for tree in _moments(formulas) if tree.children[0].names.isdisjoint(drawn)),
    ]
    named = {symbol: (tree, rule) for tree, rule in found if (symbol := _defined_by(tree)) not in defined}
    return {Fact(Kind.DEFINITION, tree, (symbol,)): rule for symbol, (tree, rule) in named.items()}


def _constrains(fact: Fact) -> bool:
    """Whether the text supposes something of its symbols that a usual meaning might contradict."""
    if joined(fact.statement, r"\in"):
        return fact.statement.has_operator or getattr(fact.statement.children[1], "opening", "") == r"\{"
    is_other_law = joined(fact.statement, r"\sim") and named_law(fact.statement.children[1]) is None
    calls = [function for node in fact.statement.walk() for function, _ in applications(node)]
    has_sigma = any(is_name(function, r"\sigma") for function in calls)
    return is_other_law or (fact.kind is Kind.HYPOTHESIS and fact.is_equation and has_sigma)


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
    if not barred:
        return
    for fold in (each for tree in formulas for each in operators(tree, "sum")):
        if fold.sup is None or fold.sub is None or items(fold.sub, "=")[1:] not in ((), (numeral(1),)):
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


def usual_events(formulas: Sequence[Syntax]) -> list[Syntax]:
    """The symbols that are only joined and intersected. What holds for all events holds for all sets."""
    infixes = [node for tree in formulas for node in tree.walk() if isinstance(node, Infix)]
    nodes = [node for node in infixes if joined(node, r"\cap", r"\cup")]
    is_about_sets = all(unwrapped(side) in nodes or is_symbol(side) for side in formulas[0].children[:2])
    operands = [unwrapped(operand) for node in nodes if is_about_sets for operand in node.operands]
    return list(dict.fromkeys(each for each in operands if is_symbol(each) and r"\emptyset" not in each.names))


def usual_limits(formulas: Sequence[Syntax], facts: Sequence[Fact]) -> list[Syntax]:
    """In an order of growth of a count alone, the count grows. In one of a step size alone, that tends to 0.

    The letter of a step size grows if the prose makes it large.
    """
    calls = (pair for node in formulas[0].walk() for pair in applications(node))
    orders = [bracket for function, bracket in calls if is_name(function, *ORDER_SIGNS)]
    letters = frozenset().union(*map(free_letters, orders))
    is_stated = any(joined(node, r"\to") and node.children[0].names <= letters for t in formulas for node in t.walk())
    if not is_stated and (large := letters & large_steps(facts)):
        return [listed(r"\to", [name(text), parse(r"\infty")]) for text in sorted(large)]
    if len(letters) != 1 or not letters <= _LIMITS.keys() or is_stated:
        return []
    (moving,) = letters
    if any(fact.trait is Trait.SMALL and is_name(fact.subjects[0], moving) for fact in facts):
        return [listed(r"\to", [name(moving), numeral(0)])]
    if moving == "h" and any(factors(side)[1:] == (orders[0],) for side in formulas[0].children):
        return []  # With no expansion before the order, h may be a width. The elaborator weighs that.
    return [listed(r"\to", [name(moving), parse(_LIMITS[moving])])]


def large_steps(facts: Sequence[Fact]) -> frozenset[str]:
    """The letters that are small by custom, and that the prose makes large."""
    subjects = [fact.subjects[0] for fact in facts if fact.trait is Trait.LARGE]
    return frozenset(each.text for each in subjects if isinstance(each, Name) and _LIMITS.get(each.text) == "0")


def counts_of_sums(claim: Syntax, environment: Environment, facts: Sequence[Fact]) -> Counts:
    """The indices of the claim's sums that have no limits, each with the count up to which it may run.

    That is the one limit that the section gives to sums over this index, or else the one count in the claim, or else
    a new letter. Indices that number the members of one family share their count. There is no guess against the
    declared length of a vector.
    """
    folds = list(operators(claim, "sum", "prod"))
    limited = {index for fold in folds if fold.sup is not None for index in variables_of(fold)}
    indices = dict.fromkeys(index for fold in folds if (index := _unlimited_index(fold)))
    if not limited.isdisjoint(indices) or not all(index.names <= environment.indexing.letters for index in indices):
        return ()
    spare = (name(text) for text in "nmKMNJ" if text not in claim.names)
    found: dict[Syntax, Syntax] = {}
    for index in indices:
        limits = {limit for text, limit in environment.counts if text in index.names}
        limits = limits or {found[other] for other in found if _numbered(other, claim) & _numbered(index, claim)}
        counts = free_letters(claim) & _COUNTS if len(indices) == 1 else frozenset()
        if index.names <= environment.with_capital - {"i"}:  # Beside K classes, k does not count the n samples.
            counts &= {text.upper() for text in index.names}
        elif environment.sizes - counts and (index != name("i") or counts.isdisjoint(environment.sizes)):
            counts = frozenset()  # Beside d features, only i is sure to count the n samples.
        limits = limits or set(map(name, counts))
        count = limits.pop() if len(limits) == 1 else next(spare, None)
        if count is None or _lengths(index, claim, facts) - {count}:
            return ()
        if count.names <= claim.names and _stated_ranges(index, claim, facts) - {(numeral(1), count)}:
            return ()
        found[index] = count
    return tuple(found.items())


def _stated_ranges(index: Syntax, claim: Syntax, facts: Sequence[Fact]) -> set[tuple[Syntax, ...]]:
    """The first and last values that the text gives to the index, or to that of a family which it numbers."""
    families = {named.base for named in filter(None, map(reference, claim.walk())) if index in named.indices}
    ranged = [fact for fact in facts if fact.trait is Trait.RANGED]
    return {items(fact.statement)[1:] for fact in ranged if letters_of(fact.subjects) <= families | index.names}


def _lengths(index: Syntax, claim: Syntax, facts: Sequence[Fact]) -> set[Syntax]:
    """The declared lengths of the vectors whose entries the index numbers."""
    references = filter(None, map(reference, claim.walk()))
    vectors = {named.base for named in references if named.lower == (index,)}
    return {
        sizes[0]
        for fact in facts
        for clause in clauses_of(fact)
        if clause.kind == "set" and len(sizes := dimensions(clause.detail) or ()) == 1
        if any(
            isinstance(each, Name) and not vectors.isdisjoint((each.text, letter(each.text)))
            for each in clause.subjects
        )
    }


def telescoping_ranges(claim: Syntax) -> Iterator[tuple[Syntax, Syntax, Syntax]]:
    """The index, with each first and last value that it may have, where a sum such as `\\sum_i (a_{i+1} - a_i)` is
    worked out."""
    folds = list(operators(claim, "sum", "prod"))
    index = _unlimited_index(folds[0]) if len(folds) == 1 else None
    if index is None:
        return
    places = [place for named in filter(None, map(reference, folds[0].body.walk())) for place in named.indices]
    if any(joined(place, "+", "-") and index in place.children for place in places):
        for count in map(name, sorted((claim.names & _SIZES) - folds[0].names)[:1]):
            for first, last in itertools.product((0, 1, 2), (count, listed("-", [count, numeral(1)]))):
                yield index, numeral(first), last


def is_doubtful_count(index: Syntax, count: Syntax, claim: Syntax, environment: Environment) -> bool:
    """Whether the author may well mean another range, where the section gives none.

    That is so if the claim has another size, or if the index does more than number the terms, as in a series.
    """
    if any(text in index.names for text, _ in environment.counts):
        return False
    bodies = [fold.body for fold in operators(claim, "sum", "prod") if _unlimited_index(fold) == index]
    nodes = [node for body in bodies for node in body.walk()]
    numbering = sum(named.indices.count(index) for node in nodes if node.children and (named := reference(node)))
    return nodes.count(index) > numbering or bool((free_letters(claim) & _SIZES) - count.names)


def _unlimited_index(fold: Operator) -> Syntax | None:
    index = fold.sub or name("i")
    return index if fold.sup is None and isinstance(index, Name) and index.text in fold.body.names else None


def _numbered(index: Syntax, claim: Syntax) -> set[tuple[str, int]]:
    """The families in which the index stands, each with its place among their indices."""
    references = filter(None, map(reference, claim.walk()))
    return {(named.family, named.indices.index(index)) for named in references if index in named.indices}


def with_limits(tree: Syntax, counts: Counts, first: Syntax | None = None) -> Syntax:
    """The tree in which each sum over one of these indices runs from 1, or from `first`, to its count."""
    limits = dict(counts)

    def limited(node: Syntax) -> Syntax:
        if not (isinstance(node, Operator) and node.name in ("sum", "prod") and node.sup is None):
            return node
        index = node.sub or _unlimited_index(node)
        if index is None or index not in limits:
            return node
        return replace(node, sub=listed("=", [index, first or numeral(1)]), sup=limits[index])

    return rewritten(tree, limited) if counts else tree
