"""Which symbols are vectors and matrices. Each starts at the most general kind that its evidence allows."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain, pairwise, product
from string import ascii_uppercase

from symsml.budget import charge
from symsml.discourse.facts import Fact, Kind, Trait, related
from symsml.errors import ShapeError
from symsml.inference.calls import Calls
from symsml.inference.evidence import Use
from symsml.inference.sizing import ONE, SCALAR, Clash, Shape, Size, Sizing, value_key
from symsml.names.clauses import given_clauses
from symsml.names.letters import IDENTITIES, LOSSES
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
    symbols_in,
    variables_of,
)
from symsml.names.references import reference, without_power
from symsml.names.spelling import is_bold, is_capital, letter
from symsml.names.table import dimensions
from symsml.syntax.building import listed, name, power
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    factors,
    is_name,
    joined,
    names_in,
    unwrapped,
)

_MOST_TRIES = 80
_OBJECTIVES = (*LOSSES, "E")  # What is differentiated under one of these names is a loss.
REALS = name(r"\mathbb{R}")


class Form(Enum):
    SCALAR = auto()
    VECTOR = auto()
    ROW = auto()
    MATRIX = auto()
    SQUARE = auto()


# Stronger words first: a square matrix is also called a matrix.
_STATED = {
    Trait.SQUARE: Form.SQUARE,
    Trait.ROW: Form.ROW,
    Trait.MATRIX: Form.MATRIX,
    Trait.VECTOR: Form.VECTOR,
    Trait.SCALAR: Form.SCALAR,
}


class NoShapesFit(ShapeError):
    def __init__(self, node: Syntax | None) -> None:
        super().__init__("no shapes fit the use of its symbols")
        self.node = node


@dataclass
class Shapes:
    """The sizes found. `spaces` gives the sets that the author left unsaid, by each symbol as it is written."""

    sizing: Sizing | None = None
    spaces: dict[Syntax, Syntax] = field(default_factory=dict)
    declared: frozenset[str] = frozenset()
    size_names: dict[int, Syntax] = field(default_factory=dict)
    spare: Iterator[Syntax] = field(default_factory=lambda: iter(()))

    def space_of(self, node: Syntax) -> Syntax:
        """The set, such as R^{n × d}, in which a part of the formulas has its values."""
        return self.space(self.sizing.of_nodes.get(id(node), SCALAR) if self.sizing else SCALAR)

    def space(self, shape: Shape) -> Syntax:
        sizes = [self._written(size) for size in (shape[:1] if shape[1] == ONE else shape)]
        return REALS if shape == SCALAR else power(REALS, listed(r"\times", sizes))

    def _written(self, size: Size) -> Syntax:
        assert self.sizing is not None or not isinstance(size, int)
        size = self.sizing.size(size) if self.sizing else size
        if isinstance(size, int):
            if size not in self.size_names:
                self.size_names[size] = next(self.spare)
            return self.size_names[size]
        return size


def infer_shapes(
    formulas: Sequence[Syntax], facts: Sequence[Fact], calls: Calls, around: Sequence[Syntax], *, stretch: bool = False
) -> Shapes:
    """`around` are the other sides of the chain, whose matrix operations count as evidence too.

    With `stretch`, any symbol may also be a matrix or a row, whatever its letter suggests.
    """
    key = calls.environment.name
    declared = dict(pair for fact in facts if fact.kind is Kind.DECLARATION for pair in _declared(fact, calls))
    definitions = {
        value_key(key(fact.subjects[0])) if fact.parameters else key(fact.subjects[0]): fact.right
        for fact in facts
        if fact.kind is Kind.DEFINITION and key(fact.subjects[0]) not in map(key, symbols_in(fact.right))
    }
    written = dict(pair for tree in formulas for pair in _values(tree, calls))
    chooser = _Chooser(formulas, facts, calls, around, set(written))
    if (
        not chooser.has_matrix_operation
        and all(shape == SCALAR for shape in declared.values())
        and not any(chooser.is_surely_array(node) for node in written.values())
    ):
        return Shapes(declared=frozenset(declared))
    options = {
        each: chooser.options(node, is_function=each != key(node))
        for each, node in written.items()
        if each not in declared and each not in definitions and getattr(reference(node), "family", "") not in declared
    }

    def search(*unusual: Form) -> Sizing:
        # A "vector" may be a row or a batch, and a "matrix" may have one column. The other words leave no room.
        loose = [each for each in options if chooser.stated(written[each]) in (None, Form.VECTOR, Form.MATRIX)]
        loose = [each for each in loose if key(written[each]) not in chooser.multiplied]
        wider = options | {each: list(dict.fromkeys([*options[each], *unusual])) for each in loose}
        return _search(formulas, wider, written, declared, definitions, calls)

    try:
        sizing = search(Form.VECTOR) if stretch else search()
    except ShapeError:
        if not stretch:
            raise
        sizing = search(Form.VECTOR, Form.MATRIX, Form.ROW)
    taken = names_in(formulas)
    letters = (name(text) for text in "dmpqrs" if text not in taken)
    spare = chain(letters, (name(rf"\mathrm{{size{''.join(pair)}}}") for pair in product(ascii_uppercase, repeat=2)))
    shapes = Shapes(sizing, declared=frozenset(declared), spare=spare)
    for tree in formulas:
        for each, node in _values(tree, calls):
            shape = sizing.shapes.get(each, SCALAR)
            if each in options and (shape != SCALAR or _is_intercept(node, sizing)):
                symbol = without_power(node)
                space = shapes.space(shape)
                shapes.spaces[symbol] = space if each == key(node) else listed(r"\to", [REALS, space])
    return shapes


def declaration(symbol: Syntax, space: Syntax) -> Syntax:
    """The given that puts a symbol in a set, or makes it a map."""
    return listed(":", [symbol, space]) if joined(space, r"\to") else related(symbol, r"\in", space)


def _is_intercept(node: Syntax, sizing: Sizing) -> bool:
    """Whether it is like the w_0 beside a vector w, which is no entry of it."""
    named = reference(node)
    is_first = named is not None and len(named.lower) == 1 and getattr(named.lower[0], "text", "") == "0"
    return is_first and named is not None and sizing.shapes.get(named.base, SCALAR) != SCALAR


def _declared(fact: Fact, calls: Calls) -> Iterator[tuple[str, Shape]]:
    for clause in given_clauses(fact.statement):
        if clause.kind in ("set", "map") and (sizes := dimensions(clause.detail)) is not None:
            rows, columns, *_ = (*sizes, ONE, ONE)
            for subject in filter(is_symbol, clause.subjects):
                key = calls.environment.name(subject)
                yield value_key(key) if clause.kind == "map" else key, (rows, columns)


def _values(node: Syntax, calls: Calls) -> Iterator[tuple[str, Syntax]]:
    """The symbols that may be arrays and the functions whose values may be, each with the key of its shape."""
    if is_symbol(node) and ":" not in node.names:  # A row or a column has the shape that its matrix gives it.
        found, named = head(node), reference(node)
        assert found is not None and named is not None
        if is_one_letter(found.text) and (found.text not in STANDARD or calls.environment.is_own_array(node)):
            yield calls.environment.name(node), node
        elif found.text == "e" and named.power is not None:
            yield from _values(named.power, calls)
    elif isinstance(node, Script):
        yield from _values(node.base, calls)
    elif isinstance(node, Operator):
        is_over_values = node.name not in ("sum", "prod", "lim")
        for part in (node.body, *(variables_of(node) if is_over_values else ())):
            yield from _values(part, calls)
    elif joined(node, r"\in"):
        return
    else:
        functions = {id(function) for function, _ in calls.found_in(node)}
        for child in node.children:
            if id(child) not in functions:
                yield from _values(child, calls)
            elif (found := head(child)) and found.text not in STANDARD and letter(found.text) not in ("p", "q", "N"):
                yield value_key(calls.environment.name(child)), child


class _Chooser:
    """The kinds that a symbol may have, likeliest first."""

    def __init__(
        self, formulas: Sequence[Syntax], facts: Sequence[Fact], calls: Calls, around: Sequence[Syntax], keys: set[str]
    ) -> None:
        self.calls, self.environment, self.keys = calls, calls.environment, keys
        self.traits = {(self.environment.name(fact.subjects[0]), fact.trait) for fact in facts if fact.trait}
        self.counters = {text for tree in formulas for text in _counters(tree)}
        self.has_matrix_operation = any(_has_matrix_operation(tree, self.counters) for tree in (*formulas, *around))
        self.has_matrix_operation |= not any(map(has_moment, formulas)) and any(
            map(self._multiplies_capitals, formulas)
        )
        self.multiplied = self._multiplied_arrays(formulas)
        self.has_matrix_operation |= bool(self.multiplied)
        self.inverted = {self.environment.name(each) for tree in formulas for each in _inverted_functions(tree)}
        numerators = [unwrapped(each.body) for tree in formulas for each in operators(tree, *DERIVATIVES)]
        self.objectives = {
            each.text for each in numerators if isinstance(each, Name) and letter(each.text) in _OBJECTIVES
        }
        self.operands = {self.environment.name(node) for tree in formulas for node in _operands(tree)}

    def _multiplied_arrays(self, formulas: Sequence[Syntax]) -> set[str]:
        """The symbols that may be arrays, if two stand side by side or around a dot, where numbers would commute."""
        likely = {key for key, word in self.traits if word is Trait.MAY_BE_ARRAY}
        for node in (node for tree in formulas[:1] if likely for node in tree.walk()):
            is_dotted = joined(node, r"\cdot")
            parts = (
                [factors(each)[0] for each in node.children] if is_dotted else [pair[0] for pair in applications(node)]
            )
            keys = [self.environment.name(part) for part in parts]
            if sum(key in likely for key in keys) > 1:
                return likely
        return set()

    def _multiplies_capitals(self, tree: Syntax) -> bool:
        """Whether a product has two capitals that nothing shows to be numbers, so that their order may matter."""
        for node in tree.walk():
            if not isinstance(node, Row):
                continue
            called = {id(part) for pair in self.calls.found_in(node) for part in pair}
            parts = [part for part in node.factors if id(part) not in called]
            if sum(any(map(self._may_be_matrix, symbols_in(part))) for part in parts if not part.has_operator) > 1:
                return True
        return False

    def _may_be_matrix(self, node: Syntax) -> bool:
        named = reference(node)
        assert named is not None
        is_number = self.stated(node) is Form.SCALAR or named.base in self.counters or len(named.lower) > 1
        is_number |= any(self.environment.shows(node, use) for use in (Use.SCALAR, Use.RANDOM, Use.CALLED))
        return is_capital(named.base) and is_one_letter(named.base) and named.base not in STANDARD and not is_number

    def stated(self, node: Syntax) -> Form | None:
        key = self.environment.name(node)
        return next((form for word, form in _STATED.items() if (key, word) in self.traits), None)

    def is_surely_array(self, node: Syntax) -> bool:
        found, shows = head(node), self.environment.shows
        assert found is not None
        if is_capital(found.text) and (shows(node, Use.MATRIX) or shows(node, Use.ARRAY)):
            return True
        return is_bold(found.text) or self.stated(node) not in (None, Form.SCALAR)

    def options(self, node: Syntax, *, is_function: bool) -> list[Form]:
        found, named, shows = head(node), reference(node), self.environment.shows
        assert found is not None and named is not None
        bold, capital = is_bold(found.text), is_capital(found.text)
        arrays = [Form.MATRIX, Form.VECTOR] if capital else [Form.VECTOR]
        if self.environment.name(node) in self.multiplied:
            return arrays
        if is_function:
            is_likely = bold or self.environment.name(node) in self.inverted
            return [*arrays, Form.SCALAR] if is_likely else [Form.SCALAR, *arrays]
        if stated := self.stated(node):
            return [stated]
        if named.plain in self.counters or (named.plain in self.objectives and not bold):
            return [Form.SCALAR]
        is_lettered = bool(named.lower) and len(self.environment.indexing.running(named)) == len(named.lower)
        is_entry = is_lettered and (len(named.lower) == 2 if capital else named.base in self.keys)
        is_array = shows(node, Use.ARRAY) or shows(node, Use.MATRIX)
        if is_entry and not is_array:
            return [Form.SCALAR, *arrays] if bold else [Form.SCALAR]
        if bold or (is_array and self.has_matrix_operation and not shows(node, Use.SCALAR)):
            return arrays
        if shows(node, Use.SCALAR) and not is_array:
            return [Form.SCALAR, *arrays]
        is_likely = is_array or (
            self.has_matrix_operation and (capital or self.environment.name(node) in self.operands)
        )
        return [*arrays, Form.SCALAR] if is_likely or capital else [Form.SCALAR, *arrays]


def _search(
    formulas: Sequence[Syntax],
    options: dict[str, list[Form]],
    written: dict[str, Syntax],
    declared: dict[str, Shape],
    definitions: dict[str, Syntax],
    calls: Calls,
) -> Sizing:
    """Start from each symbol's likeliest kind, and at each clash try the next kind of one symbol in it."""
    start = (0,) * len(options)
    pending, tried = deque([start]), {start}
    first_clash: Syntax | None = None
    letters = [letters_of((written[key],)) for key in options]
    for _ in range(_MOST_TRIES):
        if not pending:
            break
        charge(sum(tree.size for tree in formulas))
        choice = pending.popleft()
        forms = [(key, kinds[number]) for (key, kinds), number in zip(options.items(), choice, strict=True)]
        shapes = {key: _shape(form, place) for place, (key, form) in enumerate(forms) if form is not Form.SCALAR}
        sizing = Sizing(declared | shapes, definitions, calls)
        try:
            for tree in formulas:
                sizing.of(tree)
        except Clash as clash:
            assert clash.node is not None
            first_clash = first_clash or clash.node
            involved = clash.node.names.union(
                *[
                    body.names
                    for key, body in definitions.items()
                    if any(key.startswith(text) for text in clash.node.names)
                ]
            )
            for place, kinds in enumerate(options.values() if len(tried) < _MOST_TRIES else ()):
                following = (*choice[:place], choice[place] + 1, *choice[place + 1 :])
                if following[place] < len(kinds) and letters[place] <= involved and following not in tried:
                    tried.add(following)
                    pending.append(following)
        else:
            return sizing
    if any(kinds[0] is not Form.SCALAR for kinds in options.values()) or not declared:
        raise NoShapesFit(first_clash)
    return Sizing(declared, definitions, calls)  # All its arrays are declared, so the elaborator can judge.


def _shape(form: Form, place: int) -> Shape:
    rows, columns = 2 * place, 2 * place + 1
    if form is Form.SQUARE:
        return rows, rows
    return ONE if form is Form.ROW else rows, ONE if form is Form.VECTOR else columns


def _operands(tree: Syntax) -> Iterator[Syntax]:
    """The small letters that end a product after a transpose or a capital, and the variables of gradients."""
    for node in tree.walk():
        if isinstance(node, Operator) and node.name == "nabla":
            last = factors(node.body)[-1]
            yield from variables_of(node) or (last.children[:1] if isinstance(last, Bracket) else ())
        match node.factors[-2:] if isinstance(node, Row) else ():
            case (before, last) if is_symbol(last) and not isinstance(getattr(last, "sup", None), Numeral | Command):
                first = head(before)
                if (first and is_capital(first.text) and not is_name(before, "T", "N")) or (
                    isinstance(before, Script) and is_transpose(before.sup)
                ):
                    yield last


def _inverted_functions(tree: Syntax) -> Iterator[Syntax]:
    """The K of `K(X, X)^{-1}`."""
    for node in tree.walk():
        for function, value in pairwise(node.factors) if isinstance(node, Row) else ():
            is_inverse = (
                isinstance(value, Script) and isinstance(value.base, Bracket) and isinstance(value.sup, Command)
            )
            if is_inverse and is_symbol(function) and any(map(is_capital, letters_of((function,)))):
                yield function


def _counters(tree: Syntax) -> Iterator[str]:
    """The names that can only be scalars: limits, indices and exponents."""
    for fold in operators(tree, "sum", "prod"):
        if fold.sup is not None:
            yield from fold.sup.names | bound_in(fold) & (fold.sub.names if fold.sub else frozenset())
    for node in tree.walk():
        if (named := reference(node)) and named.power and not is_transpose(named.power) and named.base != "e":
            yield from (text for text in named.power.names if not is_bold(text))


@remembered
def _has_matrix_operation(tree: Syntax, counters: set[str]) -> bool:
    for node in tree.walk():
        match node:
            case Script(sup=sup) if is_transpose(sup) and not (is_name(sup, "T") and "T" in counters):
                return True
            case Row() if any(_inverted_functions(node)):
                return True
            case Script(base, sup=Command("-", (Numeral("1"),))) if any(
                map(is_capital, base.names - counters - {"N", "Z"})
            ):
                return True
            case Operator("tr" | "det" | "diag" | "vec" | "nabla") | Bracket(r"\|"):
                return True
            case Infix(terms) if joined(node, "+", "-") and any(
                is_name(factors(term)[-1], *IDENTITIES) for term in terms
            ):
                if any(map(is_capital, node.names - {*IDENTITIES})):
                    return True
            case Bracket("|", content) if any(letter(text) == r"\Sigma" for text in content.names):
                return True
            case Bracket(r"\langle", content) if joined(content, ","):
                return True
    return False
