"""Hypotheses that an author may have left out, the weakest and commonest first."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from symsml.checking.diagnosis.remainders import tree_of
from symsml.checking.mistakes import Hypothesis
from symsml.syntax import building as build
from symsml.syntax.parser import parse
from symsml.syntax.printing import printed
from symsml.syntax.tree import Bracket, Command, Operator, Script, Syntax, Words
from symsml.terms import ONE, Fold, Node, Symbol

_ZERO, _ONE, _INDEX, _TRANSPOSE = build.numeral(0), build.numeral(1), build.name("k"), build.name(r"\top")


class Guess(NamedTuple):
    """`words` has a gap for each of `subjects`, and `givens` say the same as formulas."""

    kind: Hypothesis
    words: str
    subjects: tuple[Syntax, ...]
    givens: tuple[Syntax, ...]

    @property
    def text(self) -> str:
        return self.words.format(*map(printed, self.subjects))


def missing_hypotheses(claim: Node) -> Iterator[Guess]:
    symbols = free_symbols(claim)
    random = [symbol for symbol in symbols if symbol.is_random]
    square = [_generic(symbol) for symbol in symbols if symbol.shape.is_square and not symbol.shape.is_scalar]
    for a in square:
        yield Guess(Hypothesis.SYMMETRIC, "{} is symmetric", (a,), (_symmetry(a),))
    for a, b in combinations(square, 2):
        yield Guess(Hypothesis.SYMMETRIC, "{} and {} are symmetric", (a, b), (_symmetry(a), _symmetry(b)))
        swap = _relation(build.product(a, b), "=", build.product(b, a))
        yield Guess(Hypothesis.COMMUTING, "{} and {} commute", (a, b), (swap,))
    plain = [_generic(symbol) for symbol in random if not symbol.indices]
    for a, b in combinations(plain, 2):
        yield Guess(Hypothesis.INDEPENDENT, "{} and {} are independent", (a, b), (_relation(a, r"\perp", b),))
    if len(plain) > 2:
        yield Guess(Hypothesis.INDEPENDENT, "{} are independent", (build.listed(",", plain),), (_independent(*plain),))
    for symbol, upper in _ranges(claim, symbols):
        yield from _about_members(symbol, upper)
    for a in map(_generic, random):
        mean = Operator("E", None, None, Bracket("[", a, "]", span=a.span), span=a.span)
        yield Guess(Hypothesis.MEAN_ZERO, "{} has mean zero", (a,), (_relation(mean, "=", _ZERO),))
    scalars = [_generic(symbol) for symbol in symbols if symbol.shape.is_scalar and not symbol.integer]
    for a in scalars:
        yield from _signs("is", [a])
    if len(scalars) > 1:
        yield from _signs("are", scalars)
    for a in square:
        yield Guess(Hypothesis.SEMIDEFINITE, "{} is positive semidefinite", (a,), (_relation(a, r"\succeq", _ZERO),))
        yield Guess(Hypothesis.DEFINITE, "{} is positive definite", (a,), (_relation(a, r"\succ", _ZERO),))
        gram = build.product(build.power(a, _TRANSPOSE), a)
        yield Guess(Hypothesis.ORTHOGONAL, "{} is orthogonal", (a,), (_relation(gram, "=", build.name("I")),))
    yield from squareness(symbols)


def squareness(symbols: list[Symbol]) -> Iterator[Guess]:
    """The only guesses for a claim that is ill-shaped, and so has no terms but its symbols."""
    for symbol in symbols:
        if ONE not in symbol.shape and not symbol.shape.is_square:
            sizes = build.listed("=", map(tree_of, symbol.shape))
            yield Guess(Hypothesis.SQUARE, "{} is square", (_generic(symbol),), (sizes,))


def free_symbols(node: Node) -> list[Symbol]:
    """One use of each free symbol or family."""
    return list({n.name: n for n in node.walk() if isinstance(n, Symbol) and n.name in node.free}.values())


def _about_members(symbol: Symbol, upper: Syntax) -> Iterator[Guess]:
    member = _generic(symbol) if symbol.indices else Script(_generic(symbol), _INDEX, None, span=build.NOWHERE)
    if symbol.is_random:
        places = [id(node) for node in member.walk() if node == _INDEX][-1:]
        first, last = (build.replaced(member, dict.fromkeys(places, index)) for index in (_ONE, upper))
        given = _independent(first, build.name(r"\dots"), last)
        yield Guess(Hypothesis.INDEPENDENT, "the {} are independent", (member,), (given,))
        return
    total = Operator("sum", _relation(_INDEX, "=", _ONE), upper, member, span=build.NOWHERE)
    yield Guess(Hypothesis.SUM_ONE, "the {} sum to 1", (member,), (_relation(total, "=", _ONE),))
    yield Guess(Hypothesis.SUM_ZERO, "the {} sum to 0", (member,), (_relation(total, "=", _ZERO),))


def _signs(verb: str, scalars: list[Syntax]) -> Iterator[Guess]:
    for kind, words, sign in (
        (Hypothesis.NOT_NEGATIVE, "not negative", r"\ge"),
        (Hypothesis.POSITIVE, "positive", ">"),
    ):
        givens = tuple(_relation(scalar, sign, _ZERO) for scalar in scalars)
        yield Guess(kind, f"{{}} {verb} {words}", (build.listed(",", scalars),), givens)


def _relation(left: Syntax, sign: str, right: Syntax) -> Syntax:
    return build.listed(sign, [left, right])


def _symmetry(matrix: Syntax) -> Syntax:
    return _relation(matrix, "=", build.power(matrix, _TRANSPOSE))


def _independent(*members: Syntax) -> Syntax:
    """As in the parser's tree, the words belong to the last of the list."""
    *rest, last = members
    return build.listed(",", [*rest, Command("is", (last, Words("independent", span=last.span)), span=last.span)])


def _generic(symbol: Symbol) -> Syntax:
    """The symbol, or a typical member if it is a family."""
    name = symbol.name
    for index in "klm":
        name = name.replace("#", index, 1)
    return parse(name)


def _ranges(claim: Node, symbols: list[Symbol]) -> Iterator[tuple[Symbol, Syntax]]:
    """Vectors and families of scalars, each with how far its index runs."""
    for symbol in symbols:
        if not symbol.indices and symbol.shape.is_column and not symbol.shape.is_scalar and not symbol.is_random:
            yield symbol, tree_of(symbol.shape.rows)
        sums = [node for node in claim.walk() if isinstance(node, Fold) and symbol.name in node.free]
        if sums and len(symbol.indices) == 1 and (symbol.shape.is_scalar or symbol.is_random):
            yield symbol, tree_of(sums[0].upper)
