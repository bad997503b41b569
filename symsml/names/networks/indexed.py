"""The families in a chain rule, restated so that one quantity can be an unspecified function of them."""

from collections.abc import Hashable

from symsml.names.clauses import Clause
from symsml.names.networks.slopes import Slope, with_members
from symsml.names.references import Reference, reference
from symsml.names.table import Scope, dimensions
from symsml.names.uses import SIZED, Use
from symsml.syntax import building as build
from symsml.syntax.tree import Name, Numeral, Script, Syntax

Restated = tuple[list[Clause], list[Clause]]  # the claims and the givens


def as_labels(scope: Scope, slopes: list[Slope]) -> Restated | None:
    """Each member as a symbol of its own, for a chain through one unit such as ∂E/∂w_ji = ∂E/∂a_j ∂a_j/∂w_ji.

    None if a given or a sum says more of the members, or if the unit has an index that its variable lacks.
    """
    members = [named for slope in slopes for named in slope[:2] if scope.key(named) != named.plain]
    keys = set(map(scope.key, members))
    uses = [(use, clause) for key in keys for use, clause in scope.families.uses[key]]
    if any(use.bound or not (clause in scope.claims or is_inferred(clause)) for use, clause in uses):
        return None
    variables = {slope.variable.plain for slope in slopes}
    inner = [slope for slope in slopes if slope.quantity.plain in variables]
    if not members or any(not _letters(slope.quantity) <= _letters(slope.variable) for slope in inner):
        return None

    def labelled(node: Syntax) -> Syntax:
        named = reference(node)
        if named is None or scope.key(named) not in keys:
            return node.map(labelled)
        name = Name(named.plain, span=node.span)
        return build.power(name, named.power, node.span) if named.power else name

    names = {named.base: [other.plain for other in members if other.base == named.base] for named in members}
    givens = [with_members(given.rewritten(labelled), names) for given in scope.givens]
    return [claim.rewritten(labelled) for claim in scope.claims], givens


def is_inferred(clause: Clause) -> bool:
    """Whether it is a dependence that a document's reader made, and no author wrote."""
    return clause.kind == "dependence" and not clause.source


def _letters(named: Reference) -> frozenset[str]:
    return named.index_names


class _Axes:
    """Groups of axes, index letters and sizes that must all have one length."""

    def __init__(self) -> None:
        self.groups: dict[Hashable, list[Hashable]] = {}

    def join(self, one: Hashable, other: Hashable) -> None:
        group, more = self.groups.setdefault(one, [one]), self.groups.setdefault(other, [other])
        if group is not more:
            group += more
            self.groups.update(dict.fromkeys(more, group))

    def sizes(self, axis: Hashable) -> list[Syntax]:
        return [each for each in self.groups.setdefault(axis, [axis]) if isinstance(each, Syntax)]

    def note(self, axis: Hashable, index: Syntax, use: Use, clause: Clause) -> bool:
        """Take in one subscript. False if it may lie outside an array that counts from 1."""
        if not isinstance(index, Name):
            return False
        summed = use.bound.get(index.text)
        self.join(axis, (clause, index.text, id(summed)))
        if summed and summed.upper:
            self.join(axis, summed.upper)
        return summed is None or summed.lower in (None, Numeral("1", span=index.span))


def as_arrays(scope: Scope) -> Restated | None:
    """The clauses with each family of numbers declared as an array, whose sizes follow from its indices."""
    axes, ranks = _Axes(), dict[str, int]()
    for clause, use in [(each, use) for each in scope.clauses for use in each.survey.uses]:
        named, owner = use.reference, scope.owner(use.reference)
        is_kronecker = named.base == r"\delta" and len(named.lower) == 2
        is_entry = owner != scope.key(named)
        if is_kronecker or named.base in SIZED or not (is_entry or owner != named.plain):
            continue
        if named.upper or named.words or named.mark or len(named.lower) > 2 or (scope.is_array(owner) and not is_entry):
            return None
        if not is_entry and ranks.setdefault(named.base, len(named.lower)) != len(named.lower):
            return None
        for place, size in enumerate(dimensions(scope.sets[owner].detail) or () if is_entry else ()):
            axes.join((named.base, place), size)
        if not all(axes.note((named.base, place), index, use, clause) for place, index in enumerate(named.lower)):
            return None
    declarations = []
    for base, rank in ranks.items():
        for place in range(rank):
            if not axes.sizes((base, place)):
                axes.join((base, place), build.name(rf"n_{{{base}{',2' if place else ''}}}"))
        sizes = [axes.sizes((base, place)) for place in range(rank)]
        if any(len(found) > 1 for found in sizes) or (base in scope.values and not _only_inferred(scope, base)):
            return None
        space = Script(
            build.name(r"\mathbb{R}"), None, build.listed(r"\times", [each[0] for each in sizes]), span=build.NOWHERE
        )
        declarations.append(Clause("", "set", (build.name(base),), space))
    return scope.claims, scope.givens + declarations


def _only_inferred(scope: Scope, name: str) -> bool:
    """Whether the author never writes the letter without its subscripts."""
    return not any(use.reference.plain == name for c in scope.clauses if not is_inferred(c) for use in c.survey.uses)
