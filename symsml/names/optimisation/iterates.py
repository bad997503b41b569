"""Iterates whose steps are written as superscripts, as in `x^{k+1} = x^k - η ∇f(x^k)`."""

from dataclasses import replace

from symsml.names.clauses import Clause
from symsml.names.letters import GREEK_VECTORS
from symsml.names.networks.steps import step_of
from symsml.names.rewriting import with_children
from symsml.names.spelling import letter
from symsml.syntax.building import bracketed
from symsml.syntax.tree import Name, Operator, Row, Script, Syntax, is_name, joined


def _raised(node: Syntax) -> list[Script]:
    """The names under a superscript such as k or k + 1."""
    scripts = [part for part in node.walk() if isinstance(part, Script) and isinstance(part.base, Name)]
    return [each for each in scripts if each.sup and (step := step_of(each.sup)) and step.letter not in ("", "T", "*")]


def _updated(clause: Clause) -> list[Script]:
    """The raised names of an equation that gives one member from another, or else none."""
    if clause.kind != "statement" or clause.detail is None or not joined(clause.detail, "=", ":="):
        return []
    head, body = clause.detail.children[:2]
    if not isinstance(head, Script) or head not in _raised(head):
        return []
    own = [each for each in _raised(body) if each.base == head.base]
    is_also_plain = sum(part == head.base for part in body.walk()) > len(own)
    return [head, *_raised(body)] if any(each.sup != head.sup for each in own) and not is_also_plain else []


def with_steps_lowered(claims: list[Clause], givens: list[Clause]) -> tuple[list[Clause], list[Clause]]:
    """The superscripts of an update as indices, if a gradient or a declaration shows that they are no powers."""
    raised = [each for clause in givens if clause.defines is None for each in _updated(clause)]
    if not raised:
        return claims, givens
    nodes = [node for clause in claims + givens for part in clause.parts for node in part.walk()]
    declared = {each.base for clause in givens for subject in clause.subjects for each in _raised(subject)}
    has_gradient = any(isinstance(node, Operator) and node.name == "nabla" for node in nodes)
    bases = declared | {each.base for each in raised}
    if raised[0].base not in declared and not has_gradient:
        return claims, givens
    if not all(map(_is_iterate_letter, bases - declared)):
        return claims, givens  # γ^k may be a step size or a power.
    members = [node for node in nodes if isinstance(node, Script) and node.base in bases and _may_count(node.sup)]
    # Before another factor, ^T is a transpose.
    followed = {id(part) for node in nodes if isinstance(node, Row) for part in node.factors[:-1]}
    if any(is_name(each.sup, "T") and id(each) in followed for each in members):
        return claims, givens
    has_subscripts = any(each.sub for each in members)

    def lowered(node: Syntax) -> Syntax:
        if isinstance(node, Script) and node.sup and node in members:
            return replace(node, sup=bracketed(node.sup)) if has_subscripts else replace(node, sub=node.sup, sup=None)
        return with_children(node, lowered)

    return [each.rewritten(lowered) for each in claims], [each.rewritten(lowered) for each in givens]


def _is_iterate_letter(base: Syntax) -> bool:
    stem = letter(base.text) if isinstance(base, Name) else ""
    return stem in GREEK_VECTORS or (len(stem) == 1 and stem.lower() in "dgmsuvwxyz")


def _may_count(script: Syntax | None) -> bool:
    step = step_of(script) if script else None
    return step is not None and step.letter not in ("*", "+", r"\dagger")
