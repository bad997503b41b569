"""`E_{x \\sim N(0, 1)}[...]` as a mean over x, with the law as one more given."""

from dataclasses import replace

from symsml.names.clauses import Clause
from symsml.syntax.tree import Infix, Name, Operator, Syntax, names_in


def with_laws_as_givens(claim: Clause, others: list[Clause]) -> tuple[Clause, list[Clause]]:
    """Only where x means nothing else: it has one law throughout, and the `others` do not mention it."""
    node = claim.detail
    if node is None or not node.has_operator or not claim.survey.averages:
        return claim, []
    operators = [part for part in node.walk() if isinstance(part, Operator)]
    stated = list(dict.fromkeys(law for operator in operators if (law := _law_under(operator))))
    if not stated:
        return claim, []
    laws = dict(stated)
    drawn = frozenset(variable.text for variable in laws)
    # A parameter that an operator binds or varies would make a different law at each of its values.
    varied = drawn.union(
        *[part.names for o in operators if not _law_under(o) for part in (o.sub, *o.variables) if part]
    )
    is_unindexed = all(o.sub or o.name not in ("sum", "prod", "nabla") for o in operators)
    taken = names_in(others)
    if len(stated) > len(laws) or not is_unindexed or drawn & taken or _used_outside(node, drawn):
        return claim, []
    if any(law.names & varied for law in laws.values()):
        return claim, []

    def bare_mean(part: Syntax) -> Syntax:
        if isinstance(part, Operator) and (law := _law_under(part)):
            part = replace(part, sub=law[0])
        return part.map(bare_mean)

    givens = [Clause(claim.source, "law", (variable,), law) for variable, law in laws.items()]
    return replace(claim, detail=bare_mean(node)), givens


def _law_under(operator: Operator) -> tuple[Name, Syntax] | None:
    match operator.sub:
        case Infix((Name() as variable, law), (sign,)) if sign.text == r"\sim" and operator.name in ("E", "Var", "Pr"):
            return variable, law
    return None


def _used_outside(node: Syntax, drawn: frozenset[str]) -> bool:
    """Whether one of the variables occurs anywhere but under a mean that draws it."""
    if isinstance(node, Operator) and (law := _law_under(node)):
        drawn -= {law[0].text}
    if isinstance(node, Name):
        return node.text in drawn
    return any(_used_outside(child, drawn) for child in node.children)
