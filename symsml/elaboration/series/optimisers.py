"""Optima over several variables or over a set that nothing describes, and the densities under an argmax."""

from dataclasses import replace

from symsml.elaboration.context import Context
from symsml.errors import Undecided
from symsml.names.references import bare
from symsml.syntax.tree import Bracket, Command, Infix, Operator, Row, Syntax, infix, is_name, items, joined, row
from symsml.terms import TRUE, Call, Optimum, Statement, Symbol, Term, substitute
from symsml.terms.build import compare, conjunction
from symsml.terms.sets import indicator_name

# The end of the name of a function that gives one part of a point, as w is of (w, b).
PART = r"\vphantom{#}"


def in_any_set(context: Context, node: Syntax) -> Statement | None:
    """θ ∈ Θ, where the givens say no more of Θ than that it is a set."""
    named = bare(node.children[1]) if joined(node, r"\in") else None
    if not named or named.indices or named.base.startswith(r"\mathbb") or named.base in context.sets.indices:
        return None
    said = [clause for clause in context.scope.givens if named.base in clause.names]
    if not all(clause.kind == "properties" and set(clause.properties) <= {"set", "nonempty"} for clause in said):
        return None
    inside = Call(indicator_name(named.plain), (context.value(node.children[0]),))
    context.found.opaque.add(inside.name)
    if said:
        context.sets.declared.add(named.plain)
    return compare(inside, ">", 0)


def nested(node: Operator, variables: tuple[Syntax, ...]) -> Operator:
    """max_{a, b} as max_a max_b."""
    inner = replace(node, name=node.name.removeprefix("arg"), sub=infix(",", *variables[1:]))
    return replace(node, sub=variables[0], body=inner)


def as_one_point(context: Context, outer: Optimum, count: int) -> Optimum:
    """The argmax over `count` nested variables, each of which becomes a function of one point."""
    sides = [side for claim in context.scope.claims if claim.detail for side in items(claim.detail, "=")]
    if not sides[1:] or not all(isinstance(side, Operator) and side.name.startswith("arg") for side in sides):
        raise Undecided("an optimiser over several variables can only be compared with another")
    levels = [outer]
    while len(levels) < count:
        if not isinstance(body := levels[-1].body, Optimum):
            raise Undecided("an optimiser over these variables is not supported")
        levels.append(body)
    point = Symbol(f"({', '.join(level.variable.name for level in levels)})")
    parts: dict[Symbol, Term] = {v: Call(v.name + PART, (point,), v.shape) for v in (each.variable for each in levels)}
    feasible = conjunction([each.constraint for each in levels if each.constraint != TRUE])
    return Optimum(outer.operation, point, substitute(feasible, parts), substitute(levels[-1].body, parts))


def by_bayes(context: Context, node: Syntax, variable: Syntax) -> Syntax:
    """With each p(θ | x) and p(x, θ) in terms of p(x | θ) and p(θ), where θ is the variable."""
    if id(node) in context.scope.folds:
        return node
    node = node.map(lambda child: by_bayes(context, child, variable))
    if not isinstance(node, Row):
        return node
    parts = list(node.factors)
    for place in reversed(range(len(parts) - 1)):
        head, bracket = parts[place : place + 2]
        if is_name(head, "p", "P") and isinstance(bracket, Bracket) and not context.scope.is_known(min(head.names)):
            parts[place : place + 2] = _factored(head, bracket, variable)
    return row(parts)


def _factored(head: Syntax, bracket: Bracket, variable: Syntax) -> list[Syntax]:
    def density(content: Syntax) -> Syntax:
        return Command("call", (head, replace(bracket, content=content)), span=bracket.span)

    content = bracket.content
    if not isinstance(content, Infix) or len(content.operands) != 2 or variable not in content.operands:
        return [head, bracket]
    other = content.operands[content.operands[0] == variable]
    is_posterior = joined(content, r"\mid") and content.operands[0] == variable
    if not (is_posterior or joined(content, ",")) or not all(map(bare, items(other))) or variable.names & other.names:
        return [head, bracket]
    joint = row([density(infix(r"\mid", other, variable)), density(variable)])
    whole = Command("frac", (joint, density(other)), span=bracket.span) if is_posterior else joint
    return [Bracket("{", whole, "}", span=bracket.span)]
