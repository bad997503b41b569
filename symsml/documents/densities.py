"""The product rule of probability: p(a | b) is p(a, b) / p(b), whatever the order of the variables."""

from dataclasses import replace

from symsml.documents.atoms import DENSITIES, apply_edits
from symsml.documents.findings import Premise
from symsml.documents.forms import Form
from symsml.documents.nodes import calls
from symsml.errors import Span
from symsml.notation import parse
from symsml.notation.references import bare, spelled
from symsml.notation.syntax import Bracket, Name, Operator, Syntax, items, joined


def by_product_rule(form: Form) -> Form | None:
    """None unless the claim has a conditional density and another density."""
    edits: list[tuple[Span, str]] = []
    conditional = False
    pending = [parse(form.claim)]
    while pending:
        node = pending.pop()
        pending += [node.body] if isinstance(node, Operator) else node.children
        for function, bracket in calls(node):
            if not (isinstance(function, Name) and function.text in DENSITIES and isinstance(bracket, Bracket)):
                continue
            first, *others = map(items, items(bracket.content, r"\mid", ";"))
            given = [part for group in others for part in group]
            if all(bare(items(part, "=")[0]) for part in (*first, *given)):
                conditional |= joined(bracket.content, r"\mid")
                joint, marginal = (_density(function, parts, form.claim) for parts in ([*first, *given], given))
                span = Span(function.span.start, bracket.span.end)
                edits.append((span, rf"\left(\frac{{{joint}}}{{{marginal}}}\right)" if given else joint))
    if not conditional or len(edits) < 2:
        return None
    premise = Premise(r"p(a, b) = p(a \mid b) \, p(b)", "the product rule")
    return replace(form, claim=apply_edits(form.claim, edits), premises=(*form.premises, premise))


def _density(function: Name, variables: list[Syntax], claim: str) -> str:
    return f" {function.text}({', '.join(claim[slice(*part.span)] for part in sorted(variables, key=spelled))})"
