"""Questions about parsed syntax that the kinds of inference share."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from symsml.errors import ReadError, Span
from symsml.names.references import reference, spelled
from symsml.syntax.parser import parse
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Script,
    Syntax,
    Words,
    factors,
    is_name,
    items,
    joined,
    unwrapped,
)

MOMENTS = ("E", "Var", "Cov", "Corr", "SD")
DENSITIES = ("p", "q", "P")
_FUNCTION_LETTERS = frozenset([*"fghpqlFGJLPQ", r"\ell", r"\phi", r"\varphi", r"\psi", r"\Gamma", r"\mathcal{N}"])


def apply_edits(text: str, edits: list[tuple[Span, str]]) -> str:
    """An edit inside another is left out."""
    pieces, position = [], 0
    for (start, end), replacement in sorted(edits, key=lambda edit: (edit[0].start, -edit[0].end)):
        if start >= position:
            pieces += [text[position:start], replacement]
            position = end
    return "".join(pieces) + text[position:]


def parsed(formulas: Sequence[str]) -> Iterator[Syntax]:
    """The syntax of those that can be parsed."""
    for formula in formulas:
        with suppress(ReadError):
            yield parse(formula)


def bound_by(node: Syntax) -> frozenset[str]:
    if not isinstance(node, Operator) or node.name in MOMENTS:
        return frozenset()
    under = node.sub.operands[0] if isinstance(node.sub, Infix) and not joined(node.sub, ",") else node.sub
    return frozenset().union(*(part.names for part in node.variables or ([under] if under else [])))


def values(node: Syntax) -> Iterator[Syntax]:
    """The symbols that stand for values: not functions, indices, exponents or the constants."""
    if (name := head(node)) is not None:
        if is_letter(name.text) and name.text not in ("I", r"\mathbf{I}", r"\mathbf{1}", r"\mathbf{0}"):
            yield node
        if isinstance(node, Script) and node.sup is not None and name.text == "e":
            yield from values(node.sup)
    elif isinstance(node, Script):
        yield from values(node.base)
    elif isinstance(node, Operator):
        for part in (node.body, *node.variables, *([node.sub] if node.sub and node.name == "nabla" else [])):
            yield from values(part)
    else:
        functions = [id(function) for function, _ in calls(node)]
        for child in node.children:
            if id(child) not in functions:
                yield from values(child)


def with_names(node: Syntax, names: dict[str, str]) -> Syntax:
    if isinstance(node, Name):
        return Name(names.get(node.text, node.text), span=node.span)
    return node.map(lambda child: with_names(child, names))


def text_of(node: Syntax, formula: str) -> str:
    return formula[slice(*node.span)]


@lru_cache(maxsize=1024)
def letter(name: str) -> str:
    """A name without its fonts, accents and primes."""
    return re.sub(r"\\[a-z]+\{(?=\\|.\})|[}']", "", name)


@lru_cache(maxsize=1024)
def is_letter(name: str) -> bool:
    plain = letter(name)
    return bool(re.fullmatch(r"\w|\\[A-Za-z]+", plain)) and not re.search(r"top|dots|infty|dagger|mathbb|^\d", name)


def is_capital(name: str) -> bool:
    return letter(name).lstrip("\\")[:1].isupper()


def is_bold(name: str) -> bool:
    return "\\mathbf" in name or "\\vec" in name


def head(node: Syntax) -> Name | None:
    """The name that this node is, with any scripts."""
    while isinstance(node, Script):
        node = node.base
    return node if isinstance(node, Name) else None


def is_transpose(node: Syntax | None) -> bool:
    return node is not None and is_name(factors(node)[-1], r"\top", "T", r"\mathrm{T}")


def indices(subscript: Syntax | None) -> tuple[Syntax, ...]:
    """`ij` and `i,j` are two indices."""
    if subscript is None:
        return ()
    parts = items(subscript)
    return factors(subscript) if len(parts) == 1 else parts


def is_call(function: Syntax, argument: Syntax | None, defined: frozenset[str] = frozenset()) -> bool:
    """Whether a name and the bracket after it are an application rather than a product."""
    name = head(function)
    if not name or not isinstance(argument, Bracket) or argument.opening != "(":
        return False
    content = argument.content
    if name.text in ("p", "q") and name.text not in defined and joined(content, "+", "-"):
        return not (name.text in content.names or isinstance(content.children[0], Numeral))  # p(1 - p)
    if name.text == r"\sigma" and r"\mu" not in content.names and not any(map(is_capital, content.names - {"W", "T"})):
        return True  # an activation, and no standard deviation
    several = isinstance(content, Infix) and content.signs[0].text in (",", ";", r"\mid", "=", r"\|")
    single = head(content) is not None and not (
        isinstance(content, Script) and (isinstance(content.sup, Numeral) or is_transpose(content.sup))
    )
    named = name.text in defined or name.text.startswith(r"\mathrm")
    return several or single or named or (letter(name.text) in _FUNCTION_LETTERS and not is_bold(name.text))


def calls(node: Syntax, defined: frozenset[str] = frozenset()) -> Iterator[tuple[Syntax, Syntax]]:
    """Each function in a row of factors with its bracket, which may bear a power."""
    parts = factors(node)
    for function, following in pairwise(parts):
        bracket = following.base if isinstance(following, Script) else following
        if is_call(function, bracket, defined):
            yield function, bracket


def operators(node: Syntax, *names: str) -> Iterator[Operator]:
    if isinstance(node, Operator) and node.name in names:
        yield node
    for child in node.children:
        if child.has_operator:
            yield from operators(child, *names)


def signed_terms(node: Syntax) -> list[tuple[str, Syntax]]:
    """The terms of a sum, each with its sign."""
    if not (isinstance(node, Infix) and {sign.text for sign in node.signs} <= {"+", "-"}):
        return [(node.name, node.arguments[0]) if isinstance(node, Command) and node.name in "+-" else ("+", node)]
    signs = (sign.text for sign in node.signs)
    return [*signed_terms(node.operands[0]), *zip(signs, node.operands[1:], strict=True)]


def counters(tree: Syntax) -> frozenset[str]:
    """The indices and limits of sums and products."""
    limits = [part for fold in operators(tree, "sum", "prod") for part in (fold.sub, fold.sup) if part]
    return frozenset(name for part in limits for name in part.names if not is_bold(name))


def defined_by(tree: Syntax) -> Name | None:
    return head(factors(tree.children[0])[0]) if joined(tree, ":=") else None


def spelling(node: Syntax) -> str:
    """A symbol with its indices and marks, and without any power."""
    named = reference(node)
    return named.plain if named else spelled(node)


def symbol_key(node: Syntax) -> str:
    """The same for all members of a family, such as `x_i` and `x_j`; `x_0` and `x^*` have their own."""
    named = reference(node)
    running = named and any(not index.names.isdisjoint("ijkl") for index in named.indices)
    return named.family if named and running else spelling(node)


def variables_of(derivative: Operator) -> tuple[Syntax, ...]:
    return tuple(map(unwrapped, derivative.variables or ((derivative.sub,) if derivative.sub else ())))


def declared_random(tree: Syntax) -> frozenset[str]:
    """The names that a given such as `X, Y \\text{ random}` or `X \\sim ...` makes random."""
    *leading, last = items(tree)
    words = last.arguments[-1] if isinstance(last, Command) else None
    described = isinstance(words, Words) and words.text.endswith(("random", "iid", "independent", "event", "events"))
    if not (described or joined(last, r"\sim", r"\sim_{iid}")):
        return frozenset()
    return frozenset(name.text for name in map(head, (*leading, *items(last.children[0]))) if name)
