"""A document's symbol table: what the use of each symbol shows, section by section."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from symsml.discourse.facts import listed_symbols
from symsml.discourse.passages import EQUALITIES, Statement
from symsml.names.indexing import Indexing
from symsml.names.occurrences import (
    DERIVATIVES,
    applications,
    arguments_of,
    free_letters,
    has_moment,
    has_plain_arguments,
    head,
    is_symbol,
    is_transpose,
    letters_of,
    operators,
    signed_terms,
    symbols_in,
    variables_of,
)
from symsml.names.references import bare, reference
from symsml.names.spelling import is_bold, is_capital
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    factors,
    is_name,
    items,
    joined,
    names_in,
    unwrapped,
)
from symsml.syntax.vocabulary import MOMENTS
from symsml.terms.base import ValueRecord, interned


class Use(StrEnum):
    """What a formula shows of a symbol."""

    ARRAY = auto()  # It is transposed, in a norm, or ends an inner product.
    MATRIX = auto()  # It stands under a trace or a determinant.
    SCALAR = auto()  # It is a denominator, an exponent or a limit, or is added to a number.
    RANDOM = auto()  # Its own mean or variance is taken.
    CONSTANT = auto()  # It is what a mean comes to.
    CALLED = auto()  # It is applied to a list, or to one symbol.
    VALUE = auto()  # It is a term or a factor with no bracket after it.
    DEFINED = auto()  # It opens an equation.
    DISCUSSED = auto()  # It stands in the prose, which may say more of it than was read.


SIZE_LETTERS = frozenset("nNmMdDK")
_SHAPES = frozenset({Use.ARRAY, Use.MATRIX, Use.SCALAR})
_CALLS = frozenset({Use.CALLED, Use.VALUE})


class Environment(ValueRecord):
    """The part of the table that one step reaches. `dependences` holds pairs of a symbol and a letter."""

    indexing: Indexing
    uses: frozenset[tuple[str, Use]] = frozenset()
    dependences: frozenset[tuple[str, str]] = frozenset()
    counts: frozenset[tuple[str, Syntax]] = frozenset()  # each index, with the limit of the section's sums over it
    borrowed: frozenset[tuple[str, Use]] = frozenset()  # the uses that only other sections show
    with_capital: frozenset[str] = frozenset()  # the indices, such as k, whose capital stands in the prose
    sizes: frozenset[str] = frozenset()  # the letters of sizes in the prose, if the step has a sum without limits

    def shows(self, symbol: Syntax, use: Use) -> bool:
        named = reference(symbol)
        names = {self.indexing.name(symbol), named.family} if named and use is not Use.DEFINED else {self.name(symbol)}
        return any((name, use) in self.uses for name in names)

    def name(self, symbol: Syntax) -> str:
        return self.indexing.name(symbol)

    def is_own_array(self, symbol: Syntax) -> bool:
        """Whether a letter such as e or π, which is usually a number, is here transposed and so the author's own."""
        named = reference(symbol)
        is_raised = named is not None and named.power is not None and not is_transpose(named.power)
        is_constant = named is not None and named.base in ("e", r"\pi", r"\Gamma")
        return is_constant and not is_raised and self.shows(symbol, Use.ARRAY)

    @cached_property
    def depends(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = defaultdict(set)
        for name, other in self.dependences:
            found[name].add(other)
        return found


class _Section:
    def __init__(self) -> None:
        self.uses: dict[str, set[Use]] = defaultdict(set)
        self.depends: dict[str, set[str]] = defaultdict(set)
        self.counts: dict[str, set[Syntax]] = defaultdict(set)


class SymbolTable:
    """Built once. Where a section shows nothing of a symbol's shape or of its being a function, the others count."""

    def __init__(self, sections: Sequence[Sequence[Statement]], indexing: Indexing, discussed: set[str]) -> None:
        self.indexing, self.discussed = indexing, discussed
        self._sections = [_Section() for _ in sections]
        self._whole: dict[str, set[Use]] = defaultdict(set)
        for section, statements in zip(self._sections, sections, strict=True):
            for statement in statements:
                self._note(section, statement)

    def _note(self, section: _Section, statement: Statement) -> None:
        uses = [(self.indexing.name(symbol), use) for symbol, use in _chain_uses(statement)]
        for tree in statement.trees:
            shown = _shown_by(tree, self.indexing)
            uses += shown.uses
            for name, letters in shown.dependences:
                section.depends[name] |= letters
            for index, limit in shown.counts:
                section.counts[index].add(limit)
        for name, use in uses:
            section.uses[name].add(use)
            self._whole[name].add(use)

    def environment(self, section_number: int, trees: Iterable[Syntax]) -> Environment:
        section = self._sections[section_number]
        trees = list(trees)
        lacks_limits = any(fold.sup is None for tree in trees for fold in operators(tree, "sum", "prod"))
        mentions = [_mentions(tree, self.indexing) for tree in trees]
        names = {name for found, _ in mentions for name in found}
        uses: set[tuple[str, Use]] = set()
        for name in names:
            here = section.uses.get(name, set())
            borrowed = [self._whole.get(name, set()) & group for group in (_SHAPES, _CALLS) if not here & group]
            uses.update((name, use) for use in here.union(*borrowed))
        uses.update((text, Use.DISCUSSED) for _, letters in mentions for text in letters & self.discussed)
        return Environment(
            self.indexing,
            interned(frozenset(uses)),
            frozenset((name, other) for name in names for other in section.depends.get(name, ())),
            frozenset((name, limit) for name in names for limit in section.counts.get(name, ())),
            frozenset((name, use) for name, use in uses if use in _SHAPES and use not in section.uses.get(name, ())),
            frozenset(text for text in names & self.indexing.letters if text.upper() in self.discussed),
            SIZE_LETTERS & self.discussed if lacks_limits else frozenset(),
        )


class _Shown(NamedTuple):
    """What one side shows, by the names of its symbols."""

    uses: frozenset[tuple[str, Use]]
    dependences: tuple[tuple[str, frozenset[str]], ...]
    counts: tuple[tuple[str, Syntax], ...]


@remembered
def _shown_by(tree: Syntax, indexing: Indexing) -> _Shown:
    counts = [
        (index, fold.sup)
        for fold in operators(tree, "sum", "prod")
        if fold.sup is not None and joined(fold.sub, "=") and not free_letters(fold.sub.children[1])  # type: ignore[union-attr]
        for index in letters_of(variables_of(fold))
    ]
    return _Shown(
        named_uses(tree, indexing),
        tuple((indexing.name(symbol), letters) for symbol, letters in _dependences(tree)),
        tuple(counts),
    )


@remembered
def _mentions(tree: Syntax, indexing: Indexing) -> tuple[frozenset[str], frozenset[str]]:
    """The names and families of all the symbols in a tree, and the letters that spell them."""
    symbols = list(filter(is_symbol, tree.walk()))
    names = (name for node in symbols for name in (indexing.name(node), getattr(reference(node), "family", "")))
    return interned(frozenset(names)), interned(names_in(symbols))


def _chain_uses(statement: Statement) -> Iterator[tuple[Syntax, Use]]:
    """What the relations of a chain show, beyond what each side does."""
    trees = statement.trees
    if not statement.is_whole or not statement.signs:
        return
    if statement.signs[0] in EQUALITIES and is_symbol(trees[0]) and bare(trees[0]):
        yield trees[0], Use.DEFINED
        if _is_product_of_matrices(trees[1]) and any(map(is_capital, letters_of((trees[0],)))):
            yield trees[0], Use.MATRIX
    if statement.signs[0] == r"\in" and isinstance(space := trees[1], Script) and space.sup is not None:
        use = Use.MATRIX if joined(space.sup, r"\times") else Use.ARRAY
        yield from ((symbol, use) for symbol in listed_symbols(trees[0]) if is_symbol(symbol))
    if statement.signs[0] == r"\sim":
        yield from ((symbol, Use.RANDOM) for symbol in listed_symbols(trees[0]) if is_symbol(symbol))
    if statement.signs[0] in ("<", ">", r"\le", r"\ge"):
        yield from (
            (tree, Use.SCALAR) for tree in trees if is_symbol(tree) and any(isinstance(t, Numeral) for t in trees)
        )
    means = [tree for tree in trees if isinstance(tree, Operator) and tree.name in MOMENTS]
    if statement.is_equation and means and not any(_means_in(tree)[1] for tree in trees):
        averaged = frozenset().union(*[_means_in(tree)[0] for tree in trees])
        outside = [symbol for tree in trees if not has_moment(tree) for symbol in symbols_in(tree)]
        yield from ((symbol, Use.CONSTANT) for symbol in outside if averaged.isdisjoint(symbol.names))


@remembered
def _means_in(tree: Syntax) -> tuple[frozenset[str], bool]:
    """The names under the tree's moments, and whether anything in it is conditional."""
    averaged = names_in(operators(tree, *MOMENTS))
    return averaged, any(joined(node, r"\mid") for node in tree.walk())


@remembered
def named_uses(tree: Syntax, indexing: Indexing) -> frozenset[tuple[str, Use]]:
    """The same as `uses_in`, by each symbol's name."""
    if joined(tree, "="):  # A fact is a new tree at each check, but its sides are not.
        return interned(frozenset().union(*[named_uses(side, indexing) for side in tree.children]))
    return interned(frozenset((indexing.name(symbol), use) for symbol, use in uses_in(tree)))


def uses_in(tree: Syntax) -> Iterator[tuple[Syntax, Use]]:
    """What one side shows of its symbols, whatever they stand for."""
    arguments = {
        id(bracket) for node in tree.walk() for _, bracket in applications(node) if has_plain_arguments(bracket)
    }
    for node in tree.walk():
        match node:
            case Script(base, _, sup) if sup is not None and id(base) not in arguments:
                yield from _raised_uses(node, base, sup)
            case Row(parts):
                yield from _factor_uses(node, parts)
            case Infix() if joined(node, "+", "-"):
                terms = [term for _, term in signed_terms(node)]
                yield from ((term, Use.VALUE) for term in terms if is_symbol(term))
                if any(isinstance(term, Numeral) and term.text != "0" for term in terms):
                    yield from ((each, Use.SCALAR) for term in terms for each in _plain_factors(term))
            case Command("frac", (top, bottom)):
                yield from ((each, Use.SCALAR) for _, term in signed_terms(bottom) for each in _plain_factors(term))
                yield from ((each, Use.VALUE) for each in (top, bottom) if is_symbol(each))
            case Bracket(r"\|" | r"\langle", content):
                terms = [term for part in items(content) for _, term in signed_terms(part)]
                yield from ((term, Use.ARRAY) for term in terms if is_symbol(term) and bare(term))
            case Operator():
                yield from _operand_uses(node)


def _is_product_of_matrices(side: Syntax) -> bool:
    """Whether it is like `A D A^{-1}`: capitals alone, of which the last is inverted or transposed."""
    *others, last = parts = factors(side)
    are_capitals = all(is_symbol(part) and all(map(is_capital, letters_of((part,)))) for part in parts)
    is_turned = isinstance(last, Script) and (is_transpose(last.sup) or isinstance(last.sup, Command))
    return len(others) > 1 and are_capitals and is_turned


def _plain_factors(term: Syntax) -> tuple[Syntax, ...]:
    """The factors of a product of symbols and numbers in which nothing is transposed or bold."""
    parts = factors(term)
    symbols = tuple(part for part in parts if not isinstance(part, Numeral))
    is_plain = all(is_symbol(part) and not is_transpose(getattr(part, "sup", None)) for part in symbols)
    is_product = len(symbols) > 1 and any(map(is_capital, term.names))
    return symbols if is_plain and not is_product and not any(map(is_bold, term.names)) else ()


def _raised_uses(node: Script, base: Syntax, sup: Syntax) -> Iterator[tuple[Syntax, Use]]:
    if is_transpose(sup) and not (is_name(base, "e") and node.sub is None and "T" in sup.names):
        terms = [node] if is_symbol(node) else [term for _, term in signed_terms(unwrapped(base))]
        yield from ((term, Use.ARRAY) for term in terms if is_symbol(term))
    elif is_symbol(sup) and not is_name(base, "e"):
        yield sup, Use.SCALAR
    elif is_symbol(node) and isinstance(sup, Numeral):
        yield node, Use.VALUE


def _factor_uses(node: Row, parts: tuple[Syntax, ...]) -> Iterator[tuple[Syntax, Use]]:
    applied = {id(function): bracket for function, bracket in applications(node)}
    for part in filter(is_symbol, parts):
        bracket = applied.get(id(part))
        if bracket is None:
            yield part, Use.VALUE
        elif has_plain_arguments(bracket):
            yield part, Use.CALLED
    before, last = parts[-2:]
    if isinstance(first := parts[0], Script) and is_name(first.sup, "T") and first.base == last:
        yield last, Use.ARRAY  # Even e is an array in e^T A e.
    found = head(last)
    if (
        isinstance(before, Script)
        and is_transpose(before.sup)
        and is_symbol(last)
        and bare(last)
        and found
        and (is_bold(found.text) or found.text in (*"uvwxyz", r"\beta", r"\theta", r"\mu") or last == before.base)
    ):
        yield last, Use.ARRAY


def _operand_uses(node: Operator) -> Iterator[tuple[Syntax, Use]]:
    body = unwrapped(node.body)
    if node.name in ("tr", "det"):
        parts = [part for _, term in signed_terms(body) for part in factors(term)]
        capitals = [part for part in parts if is_symbol(part) and any(map(is_capital, letters_of((part,))))]
        yield from ((part, Use.MATRIX) for part in capitals)
    elif node.name in MOMENTS:
        subject, *given = items(body, r"\mid")
        named = [_compared(part) for group in (subject, *given) for part in items(group)]
        for part in named:
            symbols = [each for each in symbols_in(part) if not any(applications(part))]
            if len({head(each) for each in symbols}) == 1 and (node.name != "Pr" or part not in items(subject)):
                yield symbols[0], Use.RANDOM
    elif node.name in ("sum", "prod") and node.sup is not None and is_symbol(node.sup):
        yield node.sup, Use.SCALAR
    elif node.name == "log" and is_symbol(body):
        yield body, Use.SCALAR


def _compared(event: Syntax) -> Syntax:
    """What an event such as `a < X < b` or `c \\le X` is about: its middle, or else its first side with a capital."""
    sides = items(event, "=", "<", ">", r"\le", r"\ge")
    capitals = (side for side in sides if any(map(is_capital, free_letters(side))))
    return sides[1] if len(sides) == 3 and not joined(event, "=") else next(capitals, items(sides[0], r"\in")[0])


def _dependences(tree: Syntax) -> Iterator[tuple[Syntax, frozenset[str]]]:
    """A symbol depends on what it is differentiated by, and on the arguments with which it is elsewhere written."""
    for derivative in operators(tree, *DERIVATIVES):
        body = unwrapped(derivative.body)
        variables = letters_of(variables_of(derivative))
        if is_symbol(body) and body.names.isdisjoint(variables):
            yield body, variables
    for node in tree.walk():
        for function, bracket in applications(node):
            if has_plain_arguments(bracket):
                yield function, letters_of(arguments_of(bracket))
