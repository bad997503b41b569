"""Which symbols are random. One that stands under a mean is, unless there is evidence that it is constant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from symsml.discourse.facts import Fact, Kind, Trait, clauses_of
from symsml.inference.dependence import Dependence
from symsml.inference.evidence import Use
from symsml.inference.shapes import Shapes
from symsml.names.clauses import given_clauses
from symsml.names.letters import DENSITIES, NOISES
from symsml.names.occurrences import (
    DERIVATIVES,
    STANDARD,
    applications,
    bound_in,
    has_moment,
    head,
    is_one_letter,
    is_symbol,
    is_transpose,
    letters_of,
    operators,
    variables_of,
)
from symsml.names.properties import RANDOM
from symsml.names.references import reference, without_power
from symsml.names.rewriting import rewritten
from symsml.names.spelling import accents, is_capital, letter
from symsml.syntax.tree import Bracket, Operator, Script, Syntax, factors, is_name, items, joined, names_in, unwrapped
from symsml.syntax.vocabulary import GREEK, MOMENTS

_VARIABLES, _COEFFICIENTS = ("x", "y", "z"), ("a", "b", "c", "k", "m", "n")


@dataclass
class Randomness:
    """The symbols as they are written. `open` ones have no evidence either way, and also stand outside the means.

    `functions` are random themselves, whatever their arguments are, as a fitted f is.
    """

    random: list[Syntax] = field(default_factory=list)
    constant: list[Syntax] = field(default_factory=list)
    open: list[Syntax] = field(default_factory=list)
    functions: list[Syntax] = field(default_factory=list)
    letters: set[str] = field(default_factory=set)


def shared_law(tree: Syntax) -> Syntax | None:
    """The subscript of the means in the tree, if they all have the same one. A mean inside another may leave it out."""
    moments = list(operators(tree, *MOMENTS))
    inner = {id(each) for moment in moments for each in operators(moment.body, *MOMENTS) if each.sub is None}
    laws = {moment.sub for moment in moments if id(moment) not in inner}
    law = laws.pop() if len(laws) == 1 else None
    # A law may move with the variable of a derivative around it, which a plain mean would hide.
    moving = [letters_of(variables_of(each)) for each in operators(tree, *DERIVATIVES) if has_moment(each.body)]
    return None if law and any(not law.names.isdisjoint({*each, *DENSITIES}) for each in moving) else law


def without_law(tree: Syntax, law: Syntax) -> Syntax:
    """The tree with plain means in the place of those under this law."""

    def plain(node: Syntax) -> Syntax:
        is_under_law = isinstance(node, Operator) and node.name in MOMENTS and node.sub == law
        return replace(node, sub=None) if is_under_law and isinstance(node, Operator) else node

    return rewritten(tree, plain)


def is_confused_with_law(fact: Fact, law: Syntax) -> bool:
    """Whether the fact would say something else if the means under this law were plain ones.

    A q is a second law beside that of a plain mean. And in `h(x) := x E_{x \\sim p}[x]`, the law binds an x of its own.
    """
    laws = {mean.sub for mean in operators(fact.statement, *MOMENTS)}
    *drawn, source = items(law, r"\sim")
    if fact.kind is Kind.HYPOTHESIS and not fact.explicit:
        return None in laws and law not in laws and is_name(head(factors(source)[0]), "q", "Q")
    return law in laws and not fact.parameters.isdisjoint(letters_of(tuple(drawn)))


def leaves_out_variable(law: Syntax, claim: Syntax, facts: Sequence[Fact]) -> bool:
    """Whether a mean such as `E_x[x + z]` has a z that is drawn apart from x, over which it does not average."""
    averaged = averaged_by(law, claim)
    others = names_in(moment.body for moment in operators(claim, *MOMENTS)) - averaged
    clauses = [clause for fact in facts for clause in clauses_of(fact)]
    is_drawn = any(clause.kind == "law" and letters_of(clause.subjects) & others for clause in clauses)
    apart = [letters_of(clause.subjects) for clause in clauses if "independent" in clause.properties]
    return is_drawn and any(letters & averaged and letters & others for letters in apart)


def averaged_by(law: Syntax, claim: Syntax) -> frozenset[str]:
    """The variables that a subscript such as `X`, `x \\sim p`, `q(z \\mid x)` or `q` names, among those averaged."""
    averaged = frozenset().union(*[moment.body.names for moment in operators(claim, *MOMENTS)])
    subject = items(items(law, r"\sim")[0], r"\mid")[0]
    brackets = [bracket for _, bracket in applications(subject)]
    if letters_of((subject,)) <= set(DENSITIES) and not brackets:
        brackets = [bracket for node in claim.walk() for function, bracket in applications(node) if function == subject]
        if not brackets:
            return frozenset(name for name in averaged if letter(name) in ("z", "Z"))
    named = [items(bracket.content, r"\mid", ";")[0] for bracket in brackets] or [subject]
    return letters_of(tuple(part for group in named for part in items(group))) & averaged


def infer_randomness(
    formulas: Sequence[Syntax], facts: Sequence[Fact], dependence: Dependence, shapes: Shapes, averaged: frozenset[str]
) -> Randomness:
    """Under a mean over the `averaged` variables, what does not depend on them is constant."""
    found = Randomness()
    moments = [moment for tree in formulas for moment in operators(tree, *MOMENTS)]
    if not moments:
        return found
    judge = _Judge(formulas, facts, dependence, shapes, averaged)
    for symbol in judge.places:
        if (verdict := judge.is_random(symbol)) is None and symbol in judge.outside:
            found.open.append(symbol)
        elif not judge.is_settled(symbol):
            (found.constant if verdict is False else found.random).append(symbol)
    found.letters = set(letters_of((*found.random, *found.open))) | judge.stated_letters
    for fact in facts:
        # What is random is made of something random.
        if fact.kind is Kind.DEFINITION and judge.evidence(fact.subjects[0]) and found.letters.isdisjoint(fact.letters):
            _make_random(found, [each for each in judge.unsure(found) if each.names <= fact.right.names])
    found.functions = [each for each in judge.functions if judge.is_random_function(each, found.letters)]
    for moment in moments:
        # Nobody takes the mean of a constant alone.
        subject = items(unwrapped(moment.body), r"\mid")[0]
        is_covered = not found.letters.isdisjoint(subject.names) or set(found.functions) & set(subject.walk())
        is_defined = not judge.defined_letters.isdisjoint(subject.names)
        if not is_covered and not is_defined and moment.name != "Pr":
            called = [each for each in judge.functions if each in set(subject.walk())]
            unsure = [each for each in judge.unsure(found) if each.names <= subject.names]
            found.functions += called
            _make_random(found, unsure if not called and (len(unsure) == 1 or not found.letters) else [])
    return found


def _make_random(found: Randomness, symbols: list[Syntax]) -> None:
    found.constant = [each for each in found.constant if each not in symbols]
    found.random += symbols
    found.letters |= letters_of(tuple(symbols))


class _Judge:
    """Tells which of the symbols in some formulas are random."""

    def __init__(
        self,
        formulas: Sequence[Syntax],
        facts: Sequence[Fact],
        dependence: Dependence,
        shapes: Shapes,
        averaged: frozenset[str],
    ) -> None:
        self.dependence, self.shapes, self.averaged = dependence, shapes, averaged
        self.calls, self.environment = dependence.calls, dependence.calls.environment
        name = self.environment.name
        self.traits = {(name(fact.subjects[0]), fact.trait): fact for fact in facts if fact.trait}
        self.defined = {name(fact.subjects[0]) for fact in facts if fact.kind is Kind.DEFINITION}
        self.defined_letters = letters_of(tuple(f.subjects[0] for f in facts if f.kind is Kind.DEFINITION))
        self.stated: dict[str, bool] = {}
        self.stated_letters: set[str] = set()
        for clause in (c for fact in facts if fact.kind is Kind.DECLARATION for c in given_clauses(fact.statement)):
            is_random = clause.kind == "law" or not RANDOM.isdisjoint(clause.properties)
            if is_random or "constant" in clause.properties:
                self.stated |= {name(subject): is_random for subject in clause.subjects}
                self.stated_letters |= letters_of(clause.subjects) if is_random else set()
        self.counters = frozenset().union(*map(bound_in, formulas)) - averaged
        self.places: dict[Syntax, None] = {}
        self.outside: set[Syntax] = set()
        self.inside: set[Syntax] = set()  # a mean or a definition
        self.equated = frozenset().union(*[tree.names for tree in formulas if joined(tree, "=")])
        self.values: set[Syntax] = set()  # those that are more than a function's argument
        self.functions: dict[Syntax, None] = {}
        for tree in formulas:
            is_definition = joined(items(tree, "for")[0], ":=")
            self._visit(tree, is_inside=is_definition, is_argument=False)
        self.has_capitals = any(
            is_capital(text) and self.evidence(each) for each in self.places for text in letters_of((each,))
        )

    def _visit(self, node: Syntax, *, is_inside: bool, is_argument: bool) -> None:
        if is_symbol(node):
            found, named = head(node), reference(node)
            assert found is not None and named is not None
            if found.text not in STANDARD and found.text not in self.counters:
                symbol = without_power(node)
                self.places[symbol] = None
                (self.inside if is_inside else self.outside).add(symbol)
                if not is_argument:
                    self.values.add(symbol)
            parts = [named.power] if named.power is not None and not is_transpose(named.power) else []
        elif isinstance(node, Operator):
            parts, is_inside = [node.body], is_inside or node.name in MOMENTS
        elif isinstance(node, Script):
            parts = [node.base, *([node.sup] if node.sup is not None and not is_transpose(node.sup) else [])]
        elif joined(node, r"\in", r"\sim", r"\sim_{iid}", r"\perp"):
            parts = []
        else:
            parts = list(node.children)
        applied = dict(self.calls.found_in(node))
        for part in parts:
            if part in applied and any(part is function for function in applied):
                if is_inside and self.environment.name(part) not in self.defined:
                    self.functions[part] = None
            else:
                bracket = part.base if isinstance(part, Script) else part
                is_called = isinstance(bracket, Bracket) and any(bracket is each for each in applied.values())
                self._visit(part, is_inside=is_inside, is_argument=is_argument or is_called)

    def _keys(self, symbol: Syntax) -> Iterator[str]:
        """Its own name, that of its family, and that of the array or the sample of which it may be a part."""
        named = reference(symbol)
        assert named is not None
        yield from (self.environment.name(symbol), named.family)
        if self.environment.indexing.running(named):
            yield named.base

    def is_settled(self, symbol: Syntax) -> bool:
        """Whether a given already says it."""
        return any(key in self.stated or key in self.defined for key in list(self._keys(symbol))[:2])

    def evidence(self, symbol: Syntax) -> bool | None:
        """Whether the text or the use of the symbol shows it to be random. None if they show nothing."""
        keys = list(self._keys(symbol))
        for key in keys:
            if key in self.stated:
                return self.stated[key]
        if any((key, Trait.RANDOM) in self.traits for key in keys) or self.environment.shows(symbol, Use.RANDOM):
            return True
        if any((key, word) in self.traits for key in keys for word in (Trait.DEPENDENT, Trait.DRAWN)):
            return True
        if any((key, Trait.CONSTANT) in self.traits for key in keys) or self.environment.shows(symbol, Use.CONSTANT):
            return False
        return None

    def unsure(self, found: Randomness) -> list[Syntax]:
        """The symbols that were taken as constant only for their letter."""
        unsaid = [each for each in found.constant if self.evidence(each) is not False]
        return [each for each in unsaid if not letters_of((each,)) <= set(_COEFFICIENTS)]

    def is_random(self, symbol: Syntax) -> bool | None:
        """Whether the symbol is random, by the evidence or else by its letter. None if nothing shows it."""
        found = head(symbol)
        assert found is not None
        is_estimate = not {r"\hat", r"\bar", r"\tilde"}.isdisjoint(accents(found.text))
        sources = self.dependence.stated_sources(symbol)
        if not sources.isdisjoint(self.averaged):
            return True
        if self.averaged:
            is_kin = any(letter(each) == letter(found.text) for each in self.averaged)
            moves = is_kin or any((key, Trait.DEPENDENT) in self.traits for key in self._keys(symbol))
            return (
                moves
                or (letter(found.text) not in (r"\mu", r"\sigma") and not self.averaged.isdisjoint(symbol.names))
                or (None if is_estimate else False)
            )
        if (shown := self.evidence(symbol)) is not None:
            return shown
        plain = letter(found.text)
        if is_estimate or plain in NOISES or sources or self._is_tied_to_chance(found.text):
            return None
        if is_capital(found.text):
            is_matrix = joined(
                getattr(self.shapes.spaces.get(symbol), "sup", None), r"\times"
            ) or self.environment.shows(symbol, Use.MATRIX)
            is_bound = symbol not in self.inside and found.text not in self.equated
            is_number = (is_bound or self.environment.shows(symbol, Use.SCALAR)) and plain not in ("X", "Y", "Z")
            return False if (is_matrix and symbol in self.outside) or is_number else None
        if plain in GREEK or plain in _COEFFICIENTS or self.has_capitals or not is_one_letter(found.text):
            return False
        is_point = symbol not in self.values or plain not in _VARIABLES
        return False if symbol in self.outside and is_point else None

    def _is_tied_to_chance(self, text: str) -> bool:
        """Whether a supposed equation, such as `a + X = 1`, has it beside a random variable and under no mean."""
        supposed = [fact for fact in self.dependence.facts if fact.kind is Kind.HYPOTHESIS and fact.is_equation]
        ties = [fact.letters for fact in supposed if not fact.statement.has_operator and not fact.particular]
        return any(text in letters and len(letters) == 2 and letters & self.stated_letters for letters in ties)

    def is_random_function(self, function: Syntax, random: set[str]) -> bool:
        found, named = head(function), reference(function)
        assert found is not None and named is not None
        scripts = function.names - {found.text}
        if self.averaged:
            return not scripts.isdisjoint(self.averaged) or bool(accents(found.text))
        return (
            bool(accents(found.text))
            or any((key, Trait.RANDOM) in self.traits for key in self._keys(function))
            or (bool(scripts & random) and letter(found.text) not in DENSITIES)
        )
