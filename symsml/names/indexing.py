"""One name for each symbol of a document: all members of a family share theirs, and a labelled symbol has its own."""

from collections.abc import Iterable, Iterator

from symsml.names.occurrences import bound_in, head, is_one_letter, is_symbol, operators, symbols_in
from symsml.names.references import Reference, reference
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import Infix, Name, Operator, Script, Syntax, Unread, items, names_in
from symsml.terms.base import ValueRecord, interned

_USUAL_INDICES = frozenset("ijklt")


class Indexing(ValueRecord):
    """`letters` are those that the document uses as indices."""

    letters: frozenset[str] = _USUAL_INDICES

    @classmethod
    def of(cls, trees: Iterable[Syntax]) -> "Indexing":
        """A small letter is an index if a sum runs over it as a subscript, or if a script steps it, as in x_{n+1}."""
        found = _USUAL_INDICES.union(*map(_index_letters, trees))
        return cls(frozenset(name for name in found if name.lstrip("\\").islower() and "{" not in name))

    def running(self, named: Reference) -> frozenset[str]:
        """The index letters in a symbol's scripts."""
        return named.index_names & self.letters

    def loose_in(self, node: Syntax) -> frozenset[str]:
        """The index letters in the tree's scripts that nothing in it binds."""
        used = names_in(_scripts(node))
        return (used & self.letters) - bound_in(node)

    def idle_folds(self, tree: Syntax) -> Iterator[tuple[Operator, frozenset[str]]]:
        """Each sum or product whose terms lack its one index, with the loose indices that they have instead."""
        if r"\dots" in tree.names or any(isinstance(node, Unread) for node in tree.walk()):
            return
        for fold in operators(tree, "sum", "prod"):
            index = items(fold.sub, "=")[0] if fold.sub else None
            if isinstance(index, Name) and is_one_letter(index.text) and "'" not in index.text:
                loose = (self.loose_in(fold.body) & self.loose_in(tree)) - (fold.sup.names if fold.sup else set())
                if loose and index.text not in fold.body.names:
                    yield fold, loose

    def name(self, node: Syntax) -> str:
        """`x_{#}` for x_i and x_{t+1}², but `x_0` and `x^*` for those."""
        named = reference(node)
        if named is None:
            found = head(node)
            return found.text if found else ""
        return named.plain if named.index_names.isdisjoint(self.letters) else named.family


@remembered
def _index_letters(tree: Syntax) -> frozenset[str]:
    bound = bound_in(tree)
    return frozenset().union(*[index.names if _is_stepped(index) else index.names & bound for index in _scripts(tree)])


@remembered
def symbol_names(tree: Syntax, indexing: Indexing) -> frozenset[str]:
    """The name of each free symbol."""
    return interned(frozenset(map(indexing.name, symbols_in(tree))))


def _is_stepped(index: Syntax) -> bool:
    return isinstance(index, Infix) and all(len(operand.names) <= 1 for operand in index.operands)


def _scripts(tree: Syntax) -> Iterator[Syntax]:
    for node in tree.walk():
        if isinstance(node, Script) and is_symbol(node) and (named := reference(node)):
            yield from named.indices
