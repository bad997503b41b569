"""Rules out edits, unread, by the symbols with which the difference of an equation's sides changes.

Most steps that fail in a document lack context and have no slip, so nearly every edit is tried in vain. If an edit of
one term mends the equation, the difference of the sides is what that edit changes: it can't change with a symbol that
is neither in the term nor in the edit. And a symbol that is written only once can't cancel.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from symsml.checking.diagnosis.sites import Edit, Sites, summands, symbol_in
from symsml.checking.diagnosis.trials import Trials
from symsml.names.occurrences import symbols_in
from symsml.names.spelling import letter
from symsml.syntax import building as build
from symsml.syntax.tree import Name, Syntax, joined
from symsml.terms import Call, Node, Problem, Symbol
from symsml.terms.build import is_equation
from symsml.terms.densities.nodes import involves_densities

# So many edits are read before any is ruled out. Most slips are among them, and ruling out has its own cost.
_UNSCREENED = 6


class Gap:
    """`read` gives the problem that a claim makes with the givens at hand, or None if it makes none."""

    def __init__(self, sites: Sites, trials: Trials, read: Callable[[Syntax], Problem | None]) -> None:
        self.sites, self.trials, self.read = sites, trials, read
        self._asked = 0
        self._terms = [term for side in sites.sides for _, term in summands(side)]
        self._names_in: dict[Syntax, frozenset[str]] = {}

    def may_be_closed_by(self, group: Sequence[Edit]) -> bool:
        self._asked += 1
        if self._asked <= _UNSCREENED or not self._moving:
            return True
        missing = set(self._moving)
        written = Counter[str]()
        for edit in group:
            missing -= self._within_reach(edit)
            written.update(_letters([edit.replacement]))
            written.subtract(_letters([edit.node]))
        return not missing and all(written[text] for text in self._written_once)

    @cached_property
    def _moving(self) -> frozenset[str]:
        """The real symbols and the functions with which the difference changes."""
        problem = self.trials.problem
        if problem is None or not self.trials.failures or involves_densities(problem):
            return frozenset()
        if not (joined(self.sites.root, "=") and len(self.sites.sides) == 2 and is_equation(problem.claim)):
            return frozenset()
        # An edit may turn a part into the left side of an earlier result, and so bring in what that equals.
        results = [each for each in self.sites.context if joined(each, "=") and not symbol_in(each.children[0])]
        plain = _letters([self.sites.root]).keys() - _letters(results).keys()
        return frozenset(
            name for name in sorted(_names(problem.claim)) if _letter(name) in plain and self.trials.moves_gap(name)
        )

    @cached_property
    def _written_once(self) -> set[str]:
        """The letters of those that can't also come in through a definition, or as what another symbol depends on."""
        assert self.trials.problem is not None
        calls = [node for node in self.trials.problem.claim.walk() if isinstance(node, Call)]
        arguments = {name for call in calls for argument in call.arguments for name in _names(argument)}
        counts = _letters([self.sites.root, *(each for each in self.sites.context if not joined(each, r"\in"))])
        return {_letter(name) for name in self._moving - arguments if counts[_letter(name)] == 1}

    def _within_reach(self, edit: Edit) -> frozenset[str]:
        """The moving symbols that the edited terms have, before or after."""
        around = {id(edit.node), *map(id, self.sites.ancestors(edit.node))}
        terms = [term for term in self._terms if id(term) in around] or _changed_terms(edit)
        if not terms:
            return self._moving
        found = frozenset().union(*map(self._names_of_term, terms))
        known = {symbol_in(each) for term in terms for each in symbols_in(term)}
        new = [edit.replacement] if around & set(map(id, self._terms)) else _new_terms(edit)
        for symbol in {symbol_in(each) for part in new for each in symbols_in(part)} - known:
            # A symbol that is not drawn may be defined as anything.
            found |= (symbol and self.trials.drawn_names(symbol)) or self._moving
        return found

    def _names_of_term(self, term: Syntax) -> frozenset[str]:
        if term not in self._names_in:
            alone = self.read(build.listed("=", [term, build.numeral(0)]))
            self._names_in[term] = _names(alone.claim) if alone else self._moving
        return self._names_in[term]


def _changed_terms(edit: Edit) -> list[Syntax]:
    """The terms that an edit of a whole side drops or changes."""
    return [term for _, term in Counter(summands(edit.node)) - Counter(summands(edit.replacement))]


def _new_terms(edit: Edit) -> list[Syntax]:
    return [term for _, term in Counter(summands(edit.replacement)) - Counter(summands(edit.node))]


def _names(node: Node) -> frozenset[str]:
    """Those of its free real symbols, and of its functions."""
    return frozenset(
        part.name
        for part in node.walk()
        if isinstance(part, Call) or (isinstance(part, Symbol) and not part.integer and part.name in node.free)
    )


def _letter(name: str) -> str:
    """A letter in any font, case or accent may stand for an entry, a row or a mean of the same thing."""
    return letter(name).lower()


def _letters(trees: Iterable[Syntax]) -> Counter[str]:
    return Counter(_letter(node.text) for tree in trees for node in tree.walk() if isinstance(node, Name))
