"""Puts an opaque atom in the place of whatever has no known meaning, so that the algebra around it can be proved.

An atom is an unspecified function of every bound variable in it, of every variable of differentiation, and, if it is
random, of the outcome. A proof about atoms therefore holds whatever they stand for.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symsml.documents.nodes import (
    DENSITIES,
    MOMENTS,
    apply_edits,
    calls,
    declared_random,
    defined_by,
    head,
    is_bold,
    is_letter,
    letter,
    operators,
    spelling,
    symbol_key,
    variables_of,
    with_names,
)
from symsml.errors import Span, Undecided
from symsml.syntax.parser import parse
from symsml.syntax.tree import (
    Bracket,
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

OUTCOME = r"\varpi"
_NORMALS = ("N", r"\mathcal{N}")
_INDEX_LETTERS = frozenset("ijklmn")
_BINDERS = ("sum", "prod", "int", "lim", "max", "min", "sup", "inf", "argmax", "argmin")

Parts = tuple[Syntax, ...]


class Occurrence(NamedTuple):
    """An operator, or a function and its bracket."""

    span: Span
    parts: Parts
    inside_moment: bool


class Abstraction(NamedTuple):
    """The formulas with their atoms in place, what each atom stands for, and the variables that `E_X` names."""

    formulas: list[str]
    meanings: dict[str, str]
    averaged: frozenset[str]


def abstract(formulas: Sequence[str], sides: Sequence[Syntax], varying: Sequence[str] = ()) -> Abstraction:
    """`sides` only give evidence of what is constant under an expectation."""
    abstractor = _Abstractor(formulas, sides, varying)
    averaged = frozenset(map(symbol_key, abstractor.variables))
    return Abstraction(list(map(abstractor.rewrite, formulas)), abstractor.meanings, averaged)


class _Abstractor:
    def __init__(self, formulas: Sequence[str], sides: Sequence[Syntax], varying: Sequence[str]) -> None:
        trees = [parse(text) for text in formulas]
        self.definitions = {name.text: tree for tree in trees if (name := defined_by(tree))}
        heads = [factors(tree.children[0]) for tree in trees if defined_by(tree)]
        self.defined = [parts[0] for parts in heads if parts[1:]]
        self.functions = frozenset(name.text for name in map(head, self.defined) if name)
        moments = [moment for tree in trees for moment in operators(tree, *MOMENTS)]
        self.law = next((moment.sub for moment in moments if moment.sub), None)
        in_bodies = frozenset().union(*(moment.body.names for moment in moments))
        self.variables = [node for node in _averaged(self.law) if (name := head(node)) and name.text in in_bodies]
        self.averaged = frozenset(name.text for name in map(head, self.variables) if name)
        self.latent = _arguments_of(self.law, trees)
        self.declared = frozenset().union(*map(declared_random, trees))
        if self.averaged and (self.declared & in_bodies) - self.averaged:
            raise Undecided("an expectation over only some of the random variables is not supported")
        evidence = [tree for tree in (*trees, *sides) if next(operators(tree, *MOMENTS), None)]
        self.places = {(each.parts, each.inside_moment) for tree in evidence for each in self.find(tree)}
        self.alone = {factors(unwrapped(moment.body)) for moment in moments}
        self.bound = {node for tree in trees for node in self.bound_in(tree)}
        derivatives = [(text, d) for text in formulas for d in operators(parse(text), "partial", "nabla")]
        self.varying = [*varying, *(spelling(v) for text, d in derivatives for v in variables_of(d) if head(v))]
        self.atoms: dict[Parts, str] = {}
        self.meanings: dict[str, str] = {}

    def rewrite(self, text: str) -> str:
        tree = parse(text)
        edits = [(_subscript(text, moment.sub), "") for moment in operators(tree, *MOMENTS) if moment.sub]
        covered = 0
        for span, parts, _ in sorted(self.find(tree), key=lambda each: (each.span.start, -each.span.end)):
            random = self.is_random(parts)
            if span.start >= covered and (self.is_opaque(parts) or (random and self.hides_randomness(parts))):
                edits.append((span, self.atom(text, span, parts, random)))
                covered = span.end
        return apply_edits(text, edits)

    def atom(self, text: str, span: Span, parts: Parts, random: bool) -> str:
        own = {node for part in parts if isinstance(part, Operator) for node in _binds(part)}
        nodes = [node for part in parts for node in part.walk() if node in self.bound and node not in own]
        bound = list(dict.fromkeys(spelling(node) for node in nodes))
        renamed = {name: f"#{place}" for place, name in enumerate(bound) if name in _INDEX_LETTERS}
        key = tuple(with_names(part, renamed) for part in parts)
        atom = self.atoms.setdefault(key, rf"f_{{\mathrm{{u{len(self.atoms) + 1}}}}}")
        self.meanings.setdefault(atom, text[slice(*span)])
        arguments = ", ".join(dict.fromkeys([*bound, *self.varying, *[OUTCOME] * random]))
        return f" {atom}({arguments or 0})"

    def bound_in(self, tree: Syntax) -> Iterator[Syntax]:
        yield from (node for binder in operators(tree, *_BINDERS) for node in _binds(binder))
        if defined_by(tree) and not self.is_opaque(parts := factors(tree.children[0])):
            yield from (node for bracket in parts[1:] for node in _symbols(bracket))
        for node in tree.walk():
            if isinstance(node, Script) and node.sub:
                yield from (index for index in node.sub.walk() if isinstance(index, Name) and index.text in "ijk")

    def find(self, node: Syntax, inside: bool = False) -> Iterator[Occurrence]:
        if isinstance(node, Operator):
            yield Occurrence(node.span, (node,), inside)
            inside = inside or node.name in MOMENTS
        for function, bracket in calls(node, self.functions):
            yield Occurrence(Span(function.span.start, bracket.span.end), (function, bracket), inside)
        for child in (node.body,) if isinstance(node, Operator) else node.children:
            yield from self.find(child, inside)

    def is_random(self, parts: Parts) -> bool:
        """As for a symbol; but a call that stands outside an expectation too may still have a random argument."""
        if (parts, True) not in self.places:
            return False
        if self.averaged:
            return any(not self.averaged.isdisjoint(part.names) for part in parts)
        # Under E_q, what mentions the argument of q is random, even if it is pulled out.
        is_density = len(parts) == 2 and is_name(head(parts[0]), "p", "q") and not joined(parts[1].children[0], "=")
        varying = self.latent | (self.declared | {"X", "Y", "Z"} if is_density and not self.law else frozenset())
        if any(not varying.isdisjoint(part.names) for part in parts):
            return True
        return parts in self.alone or (parts, False) not in self.places

    def is_opaque(self, parts: Parts) -> bool:
        match parts:
            case (Operator("Pr", body=event),) | (Name("P"), event):
                return self.declared.isdisjoint(event.names)
            case (Operator("int", sub, sup),):
                return sub is None or sup is None
            case (Operator("max" | "min", Name(variable), None, body),) if variable not in _INDEX_LETTERS:
                called = (head(function) for node in body.walk() for function, _ in calls(node))
                return any(name and name.text not in self.functions for name in called)
            case (Operator("partial" | "nabla") as derivative,):
                return self.hides_dependence(derivative)
            case (Operator(operation, sub, body=body),):
                is_own = sub is None and self.law is not None and body.names <= self.averaged and bool(head(self.law))
                return operation in MOMENTS and sub != self.law and not is_own
            case (function, Bracket(_, content)) if name := head(function):
                if letter(name.text) in DENSITIES:
                    return True
                if name.text in _NORMALS:
                    return False
                if is_bold(name.text) and name.text not in self.functions:
                    raise Undecided(f"the shape of the function {name.text} is not known")
                # The reader would ask for the shape of a function such as `K_{ij}(x)` of a vector.
                of_arrays = isinstance(function, Script) and function.sup is None and any(map(is_bold, content.names))
                return (of_arrays or joined(content, r"\mid", ";", "=", r"\|")) and name.text not in self.functions
        return False

    def hides_randomness(self, parts: Parts) -> bool:
        """A function such as `f_X` or a fitted `f` may be random itself, whatever its arguments are."""
        undefined = len(parts) == 2 and parts[0] not in self.defined
        return undefined and not (self.averaged and self.averaged.isdisjoint(parts[0].names))

    def hides_dependence(self, derivative: Operator) -> bool:
        """In ∂J/∂v with no definition of J, J is not constant: how it depends on v was not read."""
        variables = frozenset().union(*(variable.names for variable in variables_of(derivative)))
        if any(moment.sub and moment.sub.names & variables for moment in operators(derivative.body, *MOMENTS)):
            return True  # the law of a mean moves with the variable
        reached, pending = set(), list(derivative.body.names)
        while pending:
            if (name := pending.pop()) not in reached:
                reached.add(name)
                pending += self.definitions[name].names if name in self.definitions else ()
        return any(not (base := head(variable)) or base.text not in reached for variable in variables_of(derivative))


def _binds(binder: Operator) -> Iterator[Syntax]:
    if binder.name in _BINDERS:
        for part in binder.variables or (items(binder.sub) if binder.sub else ()):
            yield from _symbols(part.operands[0] if isinstance(part, Infix) else part)


def _symbols(node: Syntax) -> Iterator[Syntax]:
    if head(node):
        yield node
    else:
        yield from (symbol for child in node.children for symbol in _symbols(child))


def _averaged(law: Syntax | None) -> list[Syntax]:
    """The variables of a subscript such as `X`, `x \\sim p` or `q(z \\mid x)`."""
    if law is None or isinstance(law, Operator):
        return []
    if joined(law, r"\sim", r"\mid"):
        return _averaged(law.children[0])
    if isinstance(last := factors(law)[-1], Bracket):
        return _averaged(items(last.content, r"\mid", ";")[0])
    return [node for node in items(law) if (name := head(node)) and is_letter(name.text) and name.text not in DENSITIES]


def _arguments_of(law: Syntax | None, trees: Sequence[Syntax]) -> frozenset[str]:
    """The names before the bar wherever this density is applied; z, if it never is."""
    if law is None or not (name := head(law)) or name.text not in DENSITIES:
        return frozenset()
    applied = [
        bracket for tree in trees for node in tree.walk() for function, bracket in calls(node) if function == law
    ]
    names = frozenset().union(*(items(bracket.children[0], r"\mid", ";")[0].names for bracket in applied))
    return names or frozenset(("z", "Z", r"\mathbf{z}", r"\mathbf{Z}"))


def _subscript(text: str, sub: Syntax) -> Span:
    """The subscript with its underscore and braces."""
    start = text.rindex("_", 0, sub.span.start)
    braced = re.match(r"_\s*\{", text[start : sub.span.start])
    return Span(start, text.index("}", sub.span.end) + 1 if braced else sub.span.end)
