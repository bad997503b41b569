"""Finding the left side of an earlier equation in a later formula, and putting its right side there."""

from collections.abc import Iterator

from symsml.discourse.facts import Fact
from symsml.names.indexing import Indexing
from symsml.names.letters import LAWS
from symsml.names.occurrences import (
    BINDERS,
    DERIVATIVES,
    applications,
    arguments_of,
    bound_in,
    head,
    is_symbol,
    letters_of,
    variables_of,
)
from symsml.names.references import bare, reference
from symsml.names.rewriting import substituted, with_children
from symsml.names.spelling import letter
from symsml.syntax.building import bracketed, level
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import (
    Bracket,
    Infix,
    Name,
    Numeral,
    Operator,
    Script,
    Sign,
    Syntax,
    factors,
    joined,
    row,
    unwrapped,
)
from symsml.syntax.vocabulary import GROUPING, SUM

_DENSITIES = (*LAWS, r"\pi")  # Q(s, a) is one function of any arguments.
Values = dict[Syntax, Syntax]


def is_density(function: Syntax, bracket: Bracket) -> bool:
    """Whether the names of the arguments tell which function is meant, as in p(x) and p(y)."""
    found = head(function)
    return found is not None and (letter(found.text) in _DENSITIES or joined(bracket.content, r"\mid", "="))


def has_density(tree: Syntax) -> bool:
    return any(is_density(*pair) for node in tree.walk() for pair in applications(node))


def is_quantity(node: Syntax) -> bool:
    """Whether the node is one thing with a value of its own, such as a mean, a derivative or a function's value."""
    return isinstance(node, Operator) or (len(factors(node)) == 2 and any(applications(node)))


class Rewrite:
    """An equation, used from left to right. Its free indices, and a function's arguments, may take other values.

    A parameter with one of the `fixed` letters keeps its value.
    """

    def __init__(self, fact: Fact, indexing: Indexing, fixed: frozenset[str] = frozenset()) -> None:
        self.fact, self.pattern = fact, factors(fact.left)
        self.is_general = not fact.particular and is_quantity(fact.left)
        self.indices: set[Syntax] = set()
        self.arguments: set[Syntax] = set()
        parameters = arguments_of(self.pattern[1]) if fact.parameters else ()
        self.parameters = {each for each in parameters if fixed.isdisjoint(each.names)}
        if not fact.particular:
            self._find_variables(indexing)
        self.needed = fact.left.names - letters_of(tuple(self.indices)) - fact.parameters
        self.numerals = _numerals(fact.left)

    def _find_variables(self, indexing: Indexing) -> None:
        bound = bound_in(self.fact.left)
        for node in self.fact.left.walk():
            if (named := reference(node)) and named.indices:
                parts = (part for index in named.indices for part in index.walk())
                self.indices.update(p for p in parts if isinstance(p, Name) and p.text in indexing.letters - bound)
            for function, bracket in applications(node):
                if is_density(function, bracket):
                    self.arguments.update(part for part in arguments_of(bracket) if isinstance(part, Name))
            if (
                joined(node, "=")
                and isinstance(value := node.children[1], Name)
                and value.text.islower()
                and value.text in self.fact.right.names
            ):
                self.indices.add(value)  # the k of P(X = k)

    def occurs_in(self, tree: Syntax) -> bool:
        return self.numerals <= _numerals(tree) and self.applied(tree) is not tree

    def applied(self, node: Syntax, varying: frozenset[str] = frozenset()) -> Syntax:
        """The tree with the right side wherever the left side stands. `varying` are the variables around the node."""
        if not self.needed <= node.names or (self.fact.left.has_operator and not node.has_operator):
            return node
        parts, length = factors(node), len(self.pattern)
        for start in range(len(parts) - length + 1):
            if (value := self._value(parts[start : start + length], parts[start + length :], varying)) is not None:
                rest = parts[start + length :]
                after = [self.applied(row(rest), varying)] if rest else []
                before = [self.applied(row(parts[:start]), varying)] if start else []
                return row([piece for part in (*before, value, *after) for piece in factors(part)])
        if isinstance(node, Operator):
            own = letters_of(variables_of(node)) if node.name in BINDERS or node.name in DERIVATIVES else frozenset()
            body = node.body
            return with_children(node, lambda child: self.applied(child, varying | own) if child is body else child)
        if is_symbol(node):
            return with_children(node, lambda child: self.applied(child, varying) if _is_power(child, node) else child)
        return with_children(node, lambda child: self.applied(child, varying))

    def _value(self, run: tuple[Syntax, ...], after: tuple[Syntax, ...], varying: frozenset[str]) -> Syntax | None:
        """The right side in the place of these factors, of which the last may bear a power."""
        if (
            is_symbol(run[-1])
            and after
            and any(applications(row([run[-1], after[0]])))
            and not self.is_general
            and (bare(unwrapped(after[0])) or joined(unwrapped(after[0]), ",", r"\mid"))
        ):
            return None  # the last factor is a function
        last = run[-1]
        for candidate, exponent in ((last, None), *_without_power(last)):
            values: Values = {}
            if all(self._matches(a, b, values) for a, b in zip(self.pattern, (*run[:-1], candidate), strict=True)):
                if exponent is not None and run[1:] and not self.is_general:
                    continue
                if (value := self._instance(values, varying)) is not None:
                    whole = bracketed(bracketed(value) if isinstance(value, Infix) else value, "{", "}")
                    return whole if exponent is None else Script(bracketed(value), None, exponent, span=last.span)
        return None

    def _instance(self, values: Values, varying: frozenset[str]) -> Syntax | None:
        right = self.fact.right
        changed = {old: new for old, new in values.items() if old != new}
        free = self.fact.statement.names - bound_in(self.fact.statement) - letters_of(tuple(self.indices))
        if not self.is_general and not varying.isdisjoint(free):
            return None
        is_captured = any(not bound_in(right).isdisjoint(new.names) for new in changed.values())
        # A parameter may act through a name that does not show it, or through its entries.
        hides_parameter = any(old not in set(right.walk()) for old in self.parameters & changed.keys())
        subscripted = {node.base for node in right.walk() if isinstance(node, Script) and node.sub is not None}
        if is_captured or hides_parameter or not subscripted.isdisjoint(changed):
            return None
        return substituted(right, changed) if changed else right

    def _matches(self, pattern: Syntax, node: Syntax, values: Values) -> bool:
        if pattern in self.parameters and level(node) >= SUM:
            return values.setdefault(pattern, node) == node
        if pattern in self.indices and isinstance(node, Name | Numeral | Infix) and not joined(node, ","):
            return values.setdefault(pattern, node) == node
        if pattern in self.arguments and head(node) == pattern and (named := bare(node)):
            is_member = all(index.names for index in named.indices) and not (named.words or named.mark)
            return is_member and values.setdefault(pattern, node) == node
        if type(pattern) is not type(node) or len(pattern.children) != len(node.children):
            return False
        if isinstance(pattern, Sign) and isinstance(node, Sign):
            return pattern.text == node.text or {pattern.text, node.text} == {";", r"\mid"}
        if isinstance(pattern, Bracket) and isinstance(node, Bracket):
            if pattern.opening != node.opening and not (pattern.opening in GROUPING and node.opening in GROUPING):
                return False
        elif isinstance(pattern, Operator) and isinstance(node, Operator):
            frames = [(each.name, each.sub is None, each.sup is None) for each in (pattern, node)]
            pairs = zip(map(unwrapped, pattern.children), map(unwrapped, node.children), strict=True)
            return frames[0] == frames[1] and all(self._matches(a, b, values) for a, b in pairs)
        elif _frame(pattern) != _frame(node):
            return False
        return all(self._matches(a, b, values) for a, b in zip(pattern.children, node.children, strict=True))


@remembered
def _numerals(tree: Syntax) -> frozenset[str]:
    return frozenset(node.text for node in tree.walk() if isinstance(node, Numeral))


def _frame(node: Syntax) -> Syntax:
    """The node without its children."""
    return node.map(lambda child: Name("", span=child.span))


def _is_power(child: Syntax, symbol: Syntax) -> bool:
    named = reference(symbol)
    return named is not None and named.power is child


def _without_power(node: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    named = reference(node)
    if isinstance(node, Script) and node.sup is not None and (named is None or named.power is node.sup):
        yield node.base if node.sub is None else Script(node.base, node.sub, None, span=node.span), node.sup
