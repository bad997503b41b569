"""Conditional laws of the members of a sequence at a general step, as in `x_t | x_{t-1} ~ N(…)`."""

from symsml.names.models.statements import stated
from symsml.names.networks.steps import step_of
from symsml.names.references import spelled
from symsml.names.rewriting import rewritten
from symsml.syntax.tree import Name, Script, Syntax, infix, items, joined


def _members(tree: Syntax) -> set[Syntax]:
    """The names with a subscript such as t - 1 or 0, without any power."""
    scripts = [node for node in tree.walk() if isinstance(node, Script) and isinstance(node.base, Name) and node.sub]
    return {Script(node.base, node.sub, None, span=node.span) for node in scripts}


def with_members_named(trees: list[Syntax]) -> list[Syntax]:
    """Each member is a variable of its own, and each law is taken just at the step at which it is written.

    That could lose what the laws say at other steps, so every parameter at a step that is claimed must be described.
    """
    laws = [law for law in map(stated, trees[1:]) if law and law.conditions]
    variables = [each for law in laws for each in (*law.variables, *law.conditions)]
    bases = {each.base for each in variables if isinstance(each, Script) and each.sub and each.sub.names}
    members = sorted({each for tree in trees for each in _members(tree) if each.children[0] in bases}, key=spelled)
    steps = [step_of(member.children[1]) for member in members]
    letters = {step.letter for step in steps if step} - {""}
    if not all(steps) or len(letters) != 1 or any(law.ranges or law.is_iid for law in laws):
        return trees
    describing = [tree for tree in trees[1:] if stated(tree) or joined(tree, "=", ":=")]
    described = set().union(*map(_members, describing))
    if any(letters & each.names for each in _members(trees[0]) - described - set(members)):
        return trees
    folds = [node for tree in trees for node in tree.walk() if getattr(node, "name", "") in ("sum", "prod")]
    if any(not _members(fold).isdisjoint(members) for fold in folds):
        return trees

    def named(node: Syntax) -> Syntax:
        if not isinstance(node, Script) or (member := Script(node.base, node.sub, None, span=node.span)) not in members:
            return node
        own = Name(spelled(member), span=node.span)
        return Script(own, None, node.sup, span=node.span) if node.sup else own

    changed = []
    for tree in trees:
        *earlier, last = items(tree)
        if tree is not trees[0] and joined(last, r"\in"):
            declared = {each.children[0] for each in (*earlier, last.children[0]) if each in members}
            changed += [
                infix(r"\in", named(each), last.children[1]) for each in members if each.children[0] in declared
            ]
        changed.append(rewritten(tree, named))
    return changed
