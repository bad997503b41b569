"""What each symbol depends on, from all the facts in force and from its use in the section.

The elaborator sees only the definitions that an attempt uses. So it is told of every other dependence on a variable.
"""

from collections.abc import Sequence

from symsml.discourse.facts import Fact, Kind, Trait, described, related
from symsml.discourse.quantities import has_density
from symsml.errors import Ambiguous, Code
from symsml.inference.calls import Calls
from symsml.inference.ties import refuse_moving_argument, refuse_moving_law, tied_letters
from symsml.names.letters import LOSSES, NOISES
from symsml.names.occurrences import (
    BINDERS,
    DERIVATIVES,
    STANDARD,
    applications,
    bound_in,
    free_letters,
    has_call,
    head,
    is_symbol,
    letters_of,
    operators,
    signed_terms,
    symbols_in,
    variables_of,
    varied_in,
)
from symsml.names.references import bare, reference, without_power
from symsml.names.rewriting import rewritten
from symsml.names.spelling import accents, letter
from symsml.syntax.building import listed, numeral
from symsml.syntax.tree import Operator, Script, Syntax, factors, items, names_in, unwrapped
from symsml.syntax.vocabulary import MOMENTS

ANYTHING = "*"
_NOISES = (*NOISES, "e")
# A loss or a normaliser that stands alone in a differentiated sum is no constant, though nothing defines it.
_OBJECTIVES = (*LOSSES, "Z")


class Dependence:
    """The letters on which each symbol depends."""

    def __init__(self, facts: Sequence[Fact], calls: Calls) -> None:
        self.calls, self.facts = calls, facts
        self.direct: dict[str, set[str]] = {}
        self.by_letter: dict[str, set[str]] = {}  # for all the symbols with one letter, whatever their scripts
        self.random = letters_of(tuple(f.subjects[0] for f in facts if f.trait is Trait.RANDOM))
        for fact in facts:
            if fact.kind is Kind.DEFINITION or (fact.is_equation and is_symbol(fact.left)):
                own = fact.parameters | (fact.left.names & calls.environment.indexing.letters)
                letters = (free_letters(fact.right) | _free_indices(fact.right, calls)) - own
                # An index is bound anew in each section.
                stale = _free_indices(fact.right, calls) - free_letters(fact.right) if fact.distant else frozenset()
                self._add(fact.subjects[0], letters - stale)
            elif fact.trait is Trait.DEPENDENT:
                self._add(fact.subjects[0], fact.letters - fact.subjects[0].names or frozenset({ANYTHING}))

    def _add(self, symbol: Syntax, letters: frozenset[str]) -> None:
        self.direct.setdefault(self.calls.environment.name(symbol), set()).update(letters)
        for text in letters_of((symbol,)):
            self.by_letter.setdefault(text, set()).update(letters)

    def reach(self, names: frozenset[str]) -> frozenset[str]:
        """The names, and all the letters on which they depend."""
        found, pending = set(names), list(names)
        while pending:
            fresh = self.by_letter.get(pending.pop(), set()) - found
            found |= fresh
            pending += fresh
        return frozenset(found)

    def stated_sources(self, symbol: Syntax) -> frozenset[str]:
        """The letters on which a symbol depends by a formula or by the prose."""
        return self.of(symbol, stated_only=True)

    def of(self, symbol: Syntax, *, stated_only: bool) -> frozenset[str]:
        """The letters on which a symbol depends, apart from any arguments that it is given."""
        named, environment = reference(symbol), self.calls.environment
        assert named is not None
        keys = {environment.name(symbol), named.family, named.unprimed.plain}
        keys |= {named.base} if environment.indexing.running(named) else {named.indexed} if not named.indices else set()
        own = {text for key in keys for text in self.direct.get(key, ())}
        if not stated_only:
            own |= {text for key in keys for text in environment.depends.get(key, ())}
        return self.reach(frozenset(own))

    def observed(self, claim: Syntax) -> frozenset[str]:
        """The letters that stay fixed under the claim's derivatives: data that a model with noise describes."""
        if not varied_in(claim):
            return frozenset()
        differentiated = letters_of(tuple(unwrapped(each.body) for each in operators(claim, *DERIVATIVES)))
        varied = letters_of(varied_in(claim))
        data = [fact.subjects[0] for fact in self.facts if fact.is_equation and self._is_model(fact, varied)]
        held = [fact.subjects[0] for fact in self.facts if _is_held(fact, varied)]
        return letters_of(tuple(held)) | letters_of(tuple(data)) - differentiated

    def _is_model(self, fact: Fact, varied: frozenset[str]) -> bool:
        terms = [term for _, term in signed_terms(fact.right)]
        noises = [found.text for term in terms if bare(term) and (found := head(term))]
        is_noisy = any(letter(text) in _NOISES or text in self.random for text in set(noises) - varied)
        found = head(fact.left)
        return is_noisy and bool(terms[1:]) and found is not None and not accents(found.text) and bool(bare(fact.left))

    def givens(self, formulas: Sequence[Syntax], used: Sequence[Fact], variables: Sequence[Syntax]) -> list[Syntax]:
        """A given for each symbol that no definition in use covers and that moves with one of the `variables`."""
        environment = self.calls.environment
        defined = {environment.name(fact.subjects[0]) for fact in used if fact.kind is Kind.DEFINITION}
        varied = letters_of(tuple(each for tree in formulas for each in varied_in(tree)))
        observed = self.observed(formulas[0])
        functions = {
            id(function) for tree in formulas for node in tree.walk() for function, _ in self.calls.found_in(node)
        }
        objectives = {text for tree in formulas for text in (*_objectives(tree), *_paired_functions(tree))}
        states = _earlier_states(formulas[0], used)
        tied = tied_letters(formulas[0], self.facts, used)
        refuse_moving_law(formulas[0], self.facts, used, self.reach)
        refuse_moving_argument(formulas[0], self.facts, used)
        found: dict[Syntax, None] = {}
        for symbol in (each for tree in formulas for each in symbols_in(tree)):
            named, text = reference(symbol), min(letters_of((symbol,)))
            assert named is not None
            if (
                text in STANDARD - {"e", r"\pi"}
                or {environment.name(symbol), named.family, named.unprimed.plain} & defined
            ):
                continue
            if (named.indices and named.base in defined) or named.indexed in defined:
                continue
            if text in observed:
                found[described((without_power(symbol),), "constant")] = None
                continue
            letters = self.of(symbol, stated_only=id(symbol) in functions)
            if ANYTHING in letters or symbol in states or (text in objectives and id(symbol) not in functions):
                letters |= varied
            if ANYTHING in letters and not symbol.children and id(symbol) not in functions:
                _refuse_beside_density(symbol, formulas[0])
            letters |= tied.get(text, frozenset())
            letters |= (
                symbol.names - {text} - environment.indexing.letters - (named.power.names if named.power else set())
            )
            moving = [each for each in variables if not letters.isdisjoint(letters_of((each,)) - {text})]
            if moving and (
                text not in letters_of(tuple(variables))
                or (text in varied and not named.indices and text in self._outputs(formulas))
            ):
                whole = dict.fromkeys(
                    head(each) if environment.indexing.running(reference(each) or named) else each for each in moving
                )
                found[related(without_power(symbol), "depends", listed(",", filter(None, whole)))] = None
            if not letters <= names_in(formulas):
                _refuse_contrast(symbol, formulas[0])
            indices = named.index_names - bound_in(formulas[0])
            through = (self.reach(indices) - indices).union(*[tied.get(index, ()) for index in indices])
            self._refuse_hidden_index(symbol, letters | through, formulas)
        return list(found)

    def _outputs(self, formulas: Sequence[Syntax]) -> frozenset[str]:
        return frozenset(
            text for tree in formulas for each in operators(tree, *DERIVATIVES) for text in free_letters(each.body)
        )

    def _refuse_hidden_index(self, symbol: Syntax, letters: frozenset[str], formulas: Sequence[Syntax]) -> None:
        """Stop at a symbol under a sum that changes with the index though it does not show it."""
        hidden = (letters & self.calls.environment.indexing.letters) - symbol.names
        moves_freely = ANYTHING in letters and not symbol.children
        for fold in (each for tree in formulas if hidden or moves_freely for each in operators(tree, "sum", "prod")):
            index = (
                letters_of(variables_of(fold)) - symbol.names
                if moves_freely
                else hidden & letters_of(variables_of(fold))
            )
            is_called = any(function is symbol for node in fold.body.walk() for function, _ in applications(node))
            if index and not (moves_freely and is_called) and any(node is symbol for node in fold.body.walk()):
                raise Ambiguous(f"{min(symbol.names)} may change with the index {min(index)}", Code.UNSTATED_DEPENDENCE)


def _refuse_beside_density(symbol: Syntax, claim: Syntax) -> None:
    """Stop at a symbol that depends on something unnamed, under a mean with a density whose variable that may be."""
    if any(has_density(mean.body) and symbol in mean.body.walk() for mean in operators(claim, *MOMENTS)):
        raise Ambiguous(f"write what {min(symbol.names)} depends on as its arguments", Code.UNSTATED_DEPENDENCE)


def _refuse_contrast(symbol: Syntax, claim: Syntax) -> None:
    """A total and a partial derivative differ by what flows through arguments that the claim does not show."""
    kinds = {each.is_total for each in operators(claim, "partial") if unwrapped(each.body) == symbol}
    if len(kinds) > 1:
        raise Ambiguous(f"write the arguments of {min(symbol.names)}", Code.UNSTATED_DEPENDENCE)


def variables_in(formulas: Sequence[Syntax], calls: Calls) -> list[Syntax]:
    """The symbols other than indices that the formulas vary, integrate, optimise or sum over."""
    indices = calls.environment.indexing.letters
    found = [
        without_power(variable)
        for tree in formulas
        for operator in operators(tree, *BINDERS, *DERIVATIVES)
        for variable in variables_of(operator) or _gradient_variable(operator)
        if not (variable.names <= indices and operator.name not in ("int", "lim", *DERIVATIVES))
        and not (operator.name in ("sum", "prod") and operator.sup is not None)
    ]
    return list(dict.fromkeys(found))


def _gradient_variable(operator: Operator) -> tuple[Syntax, ...]:
    """The x of `\\nabla (f(x) + c)`. That of `\\nabla f(x)` is only a point, with which nothing else moves."""
    is_one_call = len(factors(operator.body)) == 2 and is_symbol(factors(operator.body)[0])
    brackets = [bracket for _, bracket in applications(operator.body)] if operator.name == "nabla" else []
    brackets = [] if is_one_call else brackets
    return tuple(bracket.content for bracket in brackets[:1] if is_symbol(bracket.content))


def _free_indices(node: Syntax, calls: Calls) -> frozenset[str]:
    bound = letters_of(tuple(each for binder in operators(node, *BINDERS) for each in variables_of(binder)))
    # Whoever gives one name to the mean of X_i says that it is the same for each i.
    outside = rewritten(node, lambda part: numeral(1) if isinstance(part, Operator) and part.name in MOMENTS else part)
    return (outside.names & calls.environment.indexing.letters) - bound


def _objectives(tree: Syntax) -> set[str]:
    """The letters of the losses and normalisers that stand alone as terms under a derivative."""
    terms = [term for each in operators(tree, *DERIVATIVES) for _, term in signed_terms(unwrapped(each.body))]
    alone = [unwrapped(term.body) if isinstance(term, Operator) and term.name == "log" else term for term in terms]
    return {text for term in alone if is_symbol(term) for text in letters_of((term,)) if letter(text) in _OBJECTIVES}


def _earlier_states(claim: Syntax, used: Sequence[Fact]) -> set[Syntax]:
    """The h_1 of `h_2 = w h_1`, under a total derivative by a shared w. Only h_0 is surely given from outside."""
    if not any(each.is_total and not each.variables[0].children for each in operators(claim, "partial")):
        return set()
    steps = [fact for fact in used if fact.kind is Kind.DEFINITION and isinstance(fact.left, Script)]
    members = (each for fact in steps for each in symbols_in(fact.right) if head(each) == head(fact.left))
    return {each for each in members if isinstance(each, Script) and each.sub not in (None, numeral(0))}


def _paired_functions(tree: Syntax) -> frozenset[str]:
    """f and g, if they stand together under a derivative. Then both are functions, though no argument is written."""
    pair = frozenset("fg")
    bodies = [each.body for each in operators(tree, *DERIVATIVES) if pair.isdisjoint(letters_of(variables_of(each)))]
    return pair if any(pair <= free_letters(body) and not has_call(body) for body in bodies) else frozenset()


def _is_held(fact: Fact, varied: frozenset[str]) -> bool:
    """Whether the text holds its subject fixed, or says that it does not depend on these variables."""
    others = items(fact.statement)[1:]
    return fact.trait is Trait.FIXED and (not others or varied <= letters_of(others))
