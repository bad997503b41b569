"""A model that is given by its densities, as in `p(x | z) = N(x; Wz, σ²I)`."""

from dataclasses import replace

from symsml.names.models.statements import Stated, stated
from symsml.names.references import bare, spelled
from symsml.names.rewriting import with_children
from symsml.names.spelling import letter
from symsml.syntax.tree import Bracket, Infix, Operator, Row, Syntax, factors, infix, items, joined
from symsml.syntax.vocabulary import PARAMETERS

_MEASURES = ("KL", "D", "H", "h")


def with_laws_in_place(trees: list[Syntax]) -> list[Syntax]:
    """With q = N(μ, Σ), the law itself for the q of KL(q ‖ p), H(q) and E_q, if q is used nowhere else."""
    claim, *givens = trees
    laws: dict[Syntax, Stated] = {}
    others = []
    for given in givens:
        law = stated(given)
        if law is None or law.head is None or law.ranges:
            others.append(given)
            continue
        for spelling in dict.fromkeys((given.children[0], factors(given.children[0])[0])):
            if laws.setdefault(spelling, law) != law:
                return trees

    def placed(node: Syntax) -> Syntax:
        if isinstance(node, Operator) and node.name in ("E", "Var") and node.sub:
            *drawn, written = items(node.sub, r"\sim")
            if (law := laws.get(written)) and (variables := drawn or law.variables):
                node = replace(node, sub=infix(r"\sim", *variables, law.law))
        if isinstance(node, Row):
            parts = [_measured(*pair, laws) for pair in zip(node.factors, node.factors[1:], strict=False)]
            node = replace(node, factors=(node.factors[0], *parts))
        return with_children(node, placed)

    changed = [placed(claim), *others] if laws else trees
    heads = {law.head.base for law in laws.values() if law.head}
    return changed if changed[0] != claim and all(heads.isdisjoint(tree.names) for tree in changed) else trees


def _measured(head: Syntax, bracket: Syntax, laws: dict[Syntax, Stated]) -> Syntax:
    """The bracket, with laws for their names if it is that of a divergence or an entropy."""
    named = bare(head)
    if not (named and letter(named.base) in _MEASURES and isinstance(bracket, Bracket)):
        return bracket
    parts = [laws[part].law if part in laws else part for part in items(bracket.content, r"\|")]
    is_pair = isinstance(bracket.content, Infix) and joined(bracket.content, r"\|")
    return replace(bracket, content=infix(r"\|", *parts)) if is_pair or bracket.content in laws else bracket


def without_densities(trees: list[Syntax]) -> list[Syntax]:
    """Each density as the law of its variable, if all belong to one model and its letter is used for nothing else."""
    laws = list(map(stated, trees))
    heads = {law.head for law in laws if law and law.head}
    if not _are_one_model({(head.base, head.plain, *map(spelled, head.lower)) for head in heads}):
        return trees
    if any(law and not law.variables for law in laws):
        return trees
    drawn = frozenset().union(*[each.names for law in laws[1:] if law for each in law.variables])
    # What the claim and a likelihood are both conditional on, as on the inputs of a regression, is a constant.
    likelihoods = [law for law in laws[1:] if law and law.head and any(c.names & drawn for c in law.conditions)]
    inputs = [each for law in likelihoods for each in law.conditions if each.names.isdisjoint(drawn)]
    held = [each for each in (laws[0].conditions if laws[0] else ()) if each in inputs]
    changed = [
        law._replace(conditions=tuple(each for each in law.conditions if each not in held)).tree()
        if law and law.head
        else tree
        for tree, law in zip(trees, laws, strict=True)
    ]
    return trees if any(head.base in tree.names for head in heads for tree in changed) else changed


def _are_one_model(heads: set[tuple[str, ...]]) -> bool:
    """Whether they are one name, or p beside p_θ. Each is a letter, its spelling and its subscripts."""
    if len(heads) != 2:
        return len(heads) == 1
    plain, scripted = sorted(heads, key=len)
    return plain == (scripted[0], scripted[0]) and len(scripted) == 3 and scripted[2] in PARAMETERS
