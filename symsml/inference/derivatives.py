"""What a derivative is taken of, by which variables and at which point, where the notation does not say."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from symsml.discourse.facts import Fact, Trait
from symsml.names.occurrences import (
    DERIVATIVES,
    applications,
    arguments_of,
    free_letters,
    has_plain_arguments,
    is_symbol,
    is_zero,
    letters_of,
    operators,
    symbols_in,
    variables_of,
)
from symsml.names.references import bare, reference, without_power
from symsml.names.rewriting import rewritten, substituted, with_children
from symsml.names.spelling import letter, unaccented
from symsml.syntax.building import bracketed, listed, numeral, power
from symsml.syntax.tree import Bracket, Command, Numeral, Operator, Row, Script, Syntax, Table, factors, unwrapped
from symsml.syntax.vocabulary import GREEK

_ACTIVATIONS = ("x", "y", "z", "h", "a")  # With a hat, one of these may be worked out from the plain one.
Definitions = Mapping[Syntax, Fact]


def with_defined_arguments(tree: Syntax, definitions: Definitions) -> Syntax:
    """Under a derivative, a name may be written with fewer arguments than in its definition, or with more."""

    def as_defined(node: Syntax) -> Syntax:
        if not (isinstance(node, Operator) and node.name in DERIVATIVES):
            return node
        function, *rest = factors(unwrapped(node.body))
        fact = definitions.get(function)
        if fact is None or rest[1:] or (rest and not (isinstance(rest[0], Bracket) and has_plain_arguments(rest[0]))):
            return node
        written = arguments_of(rest[0]) if rest else ()
        if fact.parameters:
            parameters = _parameters(fact)
            if node.name == "nabla" and _is_by_all(node, written, fact) and _has_table(tree):
                return _partials(node, fact.left, parameters, tree)
            is_respelled = set(written) < set(parameters) and len(set(written)) == len(written)
        else:
            is_general = all(map(bare, written)) and letters_of(written) <= fact.letters
            is_respelled = is_general and not set(written).isdisjoint(variables_of(node))
        body = bracketed(fact.left, "{", "}") if node.variables else fact.left
        return replace(node, body=body) if is_respelled else node

    return rewritten(tree, as_defined) if definitions and tree.has_operator else tree


def _parameters(definition: Fact) -> tuple[Syntax, ...]:
    return arguments_of(factors(definition.left)[1])


def is_whole_of(symbols: tuple[Syntax, ...], definition: Fact) -> bool:
    """Whether they are one symbol that stands for all the parameters, as u does for u_1 and u_2."""
    letters = {letter(text) for text in letters_of(_parameters(definition))}
    return len(symbols) == 1 and not symbols[0].children and letters == set(map(letter, symbols[0].names))


def _is_by_all(gradient: Operator, written: tuple[Syntax, ...], definition: Fact) -> bool:
    """Whether a gradient is by all of several parameters, which are listed, left out or named together."""
    parameters = _parameters(definition)
    lists = (written, variables_of(gradient))
    return len(parameters) > 1 and all(each in ((), parameters) or is_whole_of(each, definition) for each in lists)


def _has_table(tree: Syntax) -> bool:
    return any(isinstance(node, Table) for node in tree.walk())


def _partials(gradient: Operator, call: Syntax, parameters: tuple[Syntax, ...], tree: Syntax) -> Syntax:
    """The gradient or the Hessian, entry by entry. A gradient is a row if a side of the tree is one."""

    def partial(*variables: Syntax) -> Syntax:
        return Operator("partial", None, gradient.sup, bracketed(call, "{", "}"), variables, span=gradient.span)

    if gradient.sup == numeral(2):
        rows = [tuple(partial(first, second) for second in parameters) for first in parameters]
    elif gradient.sup is not None:
        return gradient
    elif any(isinstance(side, Table) and len(side.rows) == 1 for side in tree.children):
        rows = [tuple(map(partial, parameters))]
    else:
        rows = [(partial(each),) for each in parameters]
    return Table("matrix", tuple(rows), span=gradient.span)


def functions_as_values(
    definitions: Definitions, facts: Sequence[Fact], trees: Sequence[Syntax]
) -> dict[Syntax, Syntax]:
    """The functions of this section whose letter alone means their value, each with the call that it stands for.

    A Greek letter such as σ, or one that the prose has named since, may be a number as well. It means the function
    only where one of the trees also calls or differentiates it.
    """
    statements = {fact.statement for fact in definitions.values()}
    found = {}
    for symbol, fact in definitions.items():
        if not fact.parameters or fact.distant:
            continue
        origin = fact.original or fact
        later = facts[facts.index(origin) :] if origin in facts else ()
        is_renamed = any(each.trait is Trait.NAMED and each.subjects[0] == symbol for each in later)
        may_be_number = is_renamed or not letters_of((symbol,)).isdisjoint(GREEK)
        if not may_be_number or any(_shows_function(tree, symbol) for tree in trees if tree not in statements):
            found[symbol] = fact.left
    return found


def _shows_function(tree: Syntax, symbol: Syntax) -> bool:
    """Whether the symbol is called, primed or differentiated by itself."""
    called = {function for node in tree.walk() for function, _ in applications(node)}
    bodies = {unwrapped(each.body) for each in operators(tree, *DERIVATIVES)}
    return symbol in called | bodies or any(f"{text}'" in tree.names for text in symbol.names)


def with_functions_called(node: Syntax, functions: Mapping[Syntax, Syntax]) -> Syntax:
    """The tree with a call in the place of each of these functions that stands as a value."""

    def called(part: Syntax) -> Syntax:
        if is_symbol(part):
            if part in functions:
                return bracketed(functions[part], "{", "}")
            symbol = without_power(part)
            if symbol in functions and isinstance(part, Script) and isinstance(part.sup, Numeral):
                return power(bracketed(functions[symbol]), part.sup)
            return part
        if isinstance(part, Operator):  # Its limits and variables are no values.
            body = part.body if part.name in DERIVATIVES and is_symbol(unwrapped(part.body)) else called(part.body)
            return part if body is part.body else replace(part, body=body)
        applied = {id(function) for function, _ in applications(part)} if isinstance(part, Row) else set()
        return with_children(part, lambda child: child if id(child) in applied else called(child))

    return node if letters_of(tuple(functions)).isdisjoint(node.names) else called(node)


def at_points(claim: Syntax, sides: Sequence[Syntax], sources_of: Callable[[Syntax], frozenset[str]]) -> Syntax:
    """The claim with each derivative taken at the point that it names in the place of its variable.

    That is the θ̂ of `∂L(θ̂)/∂θ`. In a chain that ends in 0, it may also be the one that the other side names.
    A symbol that is worked out from the variable, as a normalised x̂ is from x, is no point.
    """

    def at_argument(node: Syntax) -> Syntax:
        if not (isinstance(node, Operator) and node.name in DERIVATIVES and len(variables_of(node)) == 1):
            return node
        (variable,) = variables_of(node)
        points = {part for _, bracket in applications(unwrapped(node.body)) for part in arguments_of(bracket)}
        points = {point for point in points if _is_estimate(point, variable)}
        if len(points) != 1 or not letters_of((variable,)).isdisjoint(free_letters(node.body)):
            return node
        (point,) = points
        is_activation = letter(min(letters_of((variable,)))) in _ACTIVATIONS and not any(map(is_zero, sides))
        if is_activation or not letters_of((variable,)).isdisjoint(sources_of(point)):
            return node
        return _at(replace(node, body=substituted(node.body, {point: variable})), {variable: point})

    if not claim.has_operator or len(claim.children) < 2:
        return claim
    claim = rewritten(claim, at_argument)
    left, right = claim.children[:2]
    if isinstance(left, Operator) and left.name in DERIVATIVES and any(map(is_zero, sides)):
        points = _renamed(left, right)
        return with_children(claim, lambda part: _at(left, points) if part is left else part) if points else claim
    return claim


def _is_estimate(point: Syntax, variable: Syntax) -> bool:
    """Whether it is the variable under an accent."""
    first, second = reference(point), reference(variable)
    if first is None or second is None or first.power or first.base == second.base:
        return False
    return (unaccented(first.base), first.lower) == (second.base, second.lower)


def _renamed(derivative: Operator, result: Syntax) -> dict[Syntax, Syntax]:
    """What stands in the result for each symbol that it lacks: its estimate, or a like member of another family."""
    before, after = (set(map(without_power, symbols_in(each))) for each in (derivative.body, result))
    lost, new = sorted(before - after, key=lambda each: sorted(each.names)), after - before
    estimates = {old: point for old in lost for point in new if _is_estimate(point, old)}
    members = {old: point for old in lost for point in new if _subscript(old) and _subscript(old) == _subscript(point)}
    is_family = len(members) > 1 and len(letters_of(tuple(members))) == len(letters_of(tuple(members.values()))) == 1
    found = members if is_family else estimates
    return found if found.keys() >= set(variables_of(derivative)) else {}


def _subscript(symbol: Syntax) -> Syntax | None:
    return symbol.sub if isinstance(symbol, Script) else None


def _at(derivative: Operator, points: Mapping[Syntax, Syntax]) -> Syntax:
    point = listed(",", [listed("=", pair) for pair in points.items()])
    return Command("at", (derivative, point), span=derivative.span)
