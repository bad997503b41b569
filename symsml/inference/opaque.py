"""Puts an unknown quantity in the place of each part whose meaning is not known, so that the rest can be checked.

The quantity is named by the author's own text. It carries the part's indices, and is an unspecified function of every
variable on which the part depends. A proof about such quantities holds whatever they stand for.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from symsml.inference.calls import Calls
from symsml.names.occurrences import DERIVATIVES, bound_in, head, is_open_ended, is_symbol, letters_of
from symsml.names.references import reference
from symsml.names.rewriting import rewritten, with_children
from symsml.syntax.building import bracketed, listed, name, replaced
from symsml.syntax.printing import printed
from symsml.syntax.token_list import without_slots
from symsml.syntax.tree import (
    Bracket,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Sign,
    Syntax,
    Unread,
    factors,
    joined,
    names_in,
    row,
)
from symsml.syntax.vocabulary import LEVELS, SUM

_SLOT = name(r"\bullet")
OUTCOME = name(r"\mathrm{chance}")
Part = tuple[Syntax, ...]  # one node, or a function and its bracket


@dataclass
class Quantity:
    """`label` is its name, `symbol` is how it is declared, and `node` is a node that has its shape."""

    label: str
    symbol: Syntax
    part: Part
    node: Syntax
    is_function: bool
    is_random: bool


class Abstraction:
    """`hidden` holds the patterns of the parts to replace. `variables` are those that the formulas bind or vary."""

    def __init__(
        self,
        calls: Calls,
        hidden: set[Part],
        variables: Sequence[Syntax],
        formulas: Sequence[Syntax],
        reach: Callable[[frozenset[str]], frozenset[str]],
        is_random: Callable[[Part], bool],
    ) -> None:
        self.calls, self.hidden, self.variables, self.reach, self.is_random = calls, hidden, variables, reach, is_random
        self.indexing = calls.environment.indexing
        subscripts = [
            node.sub.names for tree in formulas for node in tree.walk() if isinstance(node, Script) and node.sub
        ]
        self.counters = self.indexing.letters & frozenset().union(*subscripts, *map(bound_in, formulas))
        self.quantities: dict[Part, Quantity] = {}
        self.stands_for: dict[int, Part] = {}
        self._made: list[Syntax] = []  # keeps the keys of `stands_for` alive

    def applied(self, node: Syntax) -> Syntax:
        if not self.hidden and not any(isinstance(part, Unread) for part in node.walk()):
            return node
        return self._replaced(node)

    def has_hidden(self, node: Syntax) -> bool:
        return any(map(self.is_hidden, self.parts(node))) or any(isinstance(part, Unread) for part in node.walk())

    def is_hidden(self, part: Part) -> bool:
        if isinstance(part[0], Unread):
            return True
        letters = self._letters(part)
        may_be = any(len(each) == len(part) and self._letters(each) == letters for each in self.hidden)
        return may_be and self.pattern(part)[0] in self.hidden

    def _letters(self, part: Part) -> frozenset[str]:
        """What a part shares with its pattern. Comparing these spares making most patterns."""
        return part[-1].names - self.indexing.letters - _SLOT.names

    def _replaced(self, node: Syntax) -> Syntax:
        if isinstance(node, Sign):
            return node
        if not isinstance(node, Numeral) and self.is_hidden((node,)):
            return self._quantity((node,), node)
        if isinstance(node, Operator):
            body = self._replaced(node.body)
            if body is not node.body and node.name in DERIVATIVES:
                return self._quantity((node,), node)  # Nothing says how the part changes with the variable.
            return with_children(node, lambda child: body if child is node.body else child)
        if is_symbol(node):
            named = reference(node)
            return with_children(node, lambda child: self._replaced(child) if named and child is named.power else child)
        if not isinstance(node, Row):
            return with_children(node, self._replaced)
        calls = {id(function): bracket for function, bracket in self.calls.found_in(node)}
        parts, pending = [], list(node.factors)
        while pending:
            part = pending.pop(0)
            if pending and (argument := self._composed_argument(part, pending[0])):
                parts.append(replaced(pending.pop(0), {id(argument): self._quantity((part, argument), part)}))
            elif (bracket := calls.get(id(part))) is None or not pending:
                parts.append(self._replaced(part))
            elif self.is_hidden((part, bracket)):
                value, written = self._quantity((part, bracket), part), pending.pop(0)
                parts.append(replaced(written, {id(bracket): value}))
            else:
                parts.append(part)
        return (
            node
            if len(parts) == len(node.factors) and all(a is b for a, b in zip(parts, node.factors, strict=True))
            else row(parts)
        )

    def _composed_argument(self, part: Syntax, following: Syntax) -> Bracket | None:
        """The bracket after a hidden `(g \\circ f)`. It may hold an argument, so it is no factor of its own."""
        bracket = following.base if isinstance(following, Script) else following
        if not (isinstance(bracket, Bracket) and bracket.opening in ("(", "[")):
            return None
        return bracket if any(joined(node, r"\circ") for node in part.walk()) and self.has_hidden(part) else None

    def pattern(self, part: Part) -> tuple[Part, list[Syntax]]:
        """The part with a slot for each index, so that q(x_t) and q(x_{t-1}) are one quantity; and those indices."""
        indices: list[Syntax] = []
        inner = frozenset().union(*map(bound_in, part))
        stepped = {
            named.family
            for each in part
            for node in each.walk()
            if (named := reference(node)) and self.indexing.running(named) - inner
        }

        def slotted(node: Syntax) -> Syntax:
            named = reference(node) if isinstance(node, Script) else None
            if named is None or named.family not in stepped:
                return node
            free = {id(i) for i in named.indices if i.names.isdisjoint(inner) and _is_index(i, self.indexing.letters)}
            indices.extend(index for index in named.indices if id(index) in free)
            return rewritten(node, lambda each: _SLOT if id(each) in free else each)

        return (tuple(rewritten(each, slotted) for each in part) if stepped else part), indices

    def _quantity(self, part: Part, node: Syntax) -> Syntax:
        pattern, indices = self.pattern(part)
        names = names_in(pattern)
        mentioned = self.reach(names) - frozenset().union(*[_only_bound(each) for each in pattern])
        indices += [name(text) for text in sorted(mentioned & self.counters - letters_of(tuple(self.variables)))]
        arguments = [each for each in self.variables if not letters_of((each,)).isdisjoint(mentioned)]
        is_random = self.is_random(part)
        if is_random and arguments:
            arguments.append(OUTCOME)
        label = name("{" + without_slots(" ".join(map(printed, pattern))) + "}", node.span)
        self._made.append(label)
        self.stands_for[id(label)] = part
        symbol = Script(label, listed(",", indices), None, span=node.span) if indices else label
        if pattern not in self.quantities:
            general = (
                Script(label, listed(",", map(name, "ijklmnrs"[: len(indices)])), None, span=node.span)
                if indices
                else label
            )
            self.quantities[pattern] = Quantity(label.text, general, part, node, bool(arguments), is_random)
        return bracketed(row([symbol, bracketed(listed(",", arguments))]) if arguments else symbol, "{", "}")

    def hide(self, culprit: Syntax, formulas: Sequence[Syntax]) -> None:
        """Hide the smallest part of the formulas that holds the node at which reading stopped, if there is one."""
        leaves = {id(leaf) for node in culprit.walk() if not node.children for leaf in self._leaves(node)}
        variables = letters_of(tuple(self.variables))
        candidates: list[tuple[int, int, int, Part]] = []
        for part in (each for tree in formulas for side in tree.children for each in self.parts(side)):
            own = {id(node) for each in part for node in each.walk()}
            if (
                own & leaves
                and not self.is_hidden(part)
                and not (isinstance(part[0], Name) and not part[1:] and part[0].text in variables)
            ):
                candidates.append((-len(own & leaves), len(own), len(candidates), part))
        if candidates:
            self.hidden.add(self.pattern(min(candidates)[3])[0])

    def _leaves(self, node: Syntax) -> Iterator[Syntax]:
        part = self.stands_for.get(id(node), (node,))
        return (leaf for each in part for leaf in each.walk() if not leaf.children)

    def parts(self, node: Syntax) -> Iterator[Part]:
        """The parts that have a value: no list, no relation, no index and no function without its bracket."""
        content = node.content if isinstance(node, Bracket) and node.opening in ("(", "[", "{", r"\{") else node
        is_list = is_open_ended(node) or (isinstance(content, Infix) and LEVELS[content.signs[0].text] < SUM)
        if (
            (node.names - {""} or node.has_operator)
            and not is_list
            and (node.children or head(node))
            and (content is node or not is_symbol(content))
        ):
            yield (node,)
        if is_symbol(node):
            named = reference(node)
            yield from self.parts(named.power) if named and named.power and named.base == "e" else ()
            return
        calls = dict(self.calls.found_in(node))
        yield from calls.items()
        for child in (
            (node.body,) if isinstance(node, Operator) else (node.base,) if isinstance(node, Script) else node.children
        ):
            bracket = child.base if isinstance(child, Script) else child
            if any(bracket is each for each in calls.values()):
                yield from (part for inner in factors(bracket)[0].children for part in self.parts(inner))
            elif not any(child is function for function in calls):
                yield from self.parts(child)


def _is_index(node: Syntax, letters: frozenset[str]) -> bool:
    signs = {sign.text for part in node.walk() if isinstance(part, Infix) for sign in part.signs}
    return isinstance(node, Numeral) or (
        node.names <= letters and signs <= {"+", "-"} and isinstance(node, Name | Infix)
    )


def _only_bound(node: Syntax) -> frozenset[str]:
    """The variables that the node binds from end to end. What it comes to does not depend on them."""
    if not isinstance(node, Operator) or node.name in DERIVATIVES:
        return frozenset()
    limits = frozenset().union(
        *[limit.names for limit in (node.sup, node.sub if node.name == "int" and node.sup else None) if limit]
    )
    is_indefinite = node.name == "int" and node.sub is None
    return frozenset() if is_indefinite else (bound_in(node) - bound_in(node.body)) - limits
