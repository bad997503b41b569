"""All the restatements of a model, in the order in which they build on each other."""

from symsml.names.models.blocks import without_blocks
from symsml.names.models.chains import with_members_named
from symsml.names.models.densities import with_laws_in_place, without_densities
from symsml.names.models.samples import with_sample_as_vector
from symsml.names.models.statements import stated
from symsml.names.references import spelled
from symsml.names.rewriting import rewritten
from symsml.syntax.building import numeral
from symsml.syntax.tree import Name, Script, Syntax, items


def _with_variances_named(trees: list[Syntax]) -> list[Syntax]:
    """A σ² that is given a law is one variable, if σ occurs in no other way."""
    sides = [items(items(tree, r"\sim")[0], r"\mid")[0] for tree in trees[1:] if stated(tree)]
    squares = [each for each in sides if isinstance(each, Script) and each.sub is None and each.sup == numeral(2)]
    names: dict[Syntax, Syntax] = {square: Name(f"{{{spelled(square)}}}", span=square.span) for square in squares}
    changed = [rewritten(tree, lambda node: names.get(node, node)) for tree in trees] if names else trees
    return trees if any(square.names & tree.names for square in squares for tree in changed) else changed


_RULES = (
    with_laws_in_place,
    _with_variances_named,
    without_densities,
    without_blocks,
    with_sample_as_vector,
    with_members_named,
)


def as_plain_model(trees: list[Syntax]) -> list[Syntax] | None:
    """The claim and then the givens, with one law for each plain variable. None if that changes nothing."""
    if not any(map(stated, trees[1:])):
        return None
    changed = trees
    for rule in _RULES:
        changed = rule(changed)
    return None if changed == trees else changed
