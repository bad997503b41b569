"""Shorthands of reference books, written out: ∂X for a differential, N_x(μ, Σ), eig(A), and a map left unapplied."""

from dataclasses import replace

from symsml.names.clauses import Clause
from symsml.names.references import reference
from symsml.names.rewriting import rewritten
from symsml.names.shorthands.spectra import EIGENVALUES, as_polynomials
from symsml.syntax.building import bracketed, name
from symsml.syntax.tree import (
    Bracket,
    Name,
    Operator,
    Row,
    Script,
    Syntax,
    infix,
    is_name,
    items,
    joined,
    names_in,
    row,
)

_NORMAL = r"\mathcal{N}"


def without_shorthands(claims: list[Clause], givens: list[Clause]) -> tuple[list[Clause], list[Clause]]:
    maps = {subject for clause in givens if clause.kind == "map" for subject in clause.subjects}
    if not maps and names_in(claims + givens).isdisjoint((r"\partial", r"\mathrm{eig}", _NORMAL)):
        return claims, givens
    claims = list(map(_with_upright_differentials, claims))
    if maps:
        claims, givens = ([_with_gradients_applied(each, maps) for each in clauses] for clauses in (claims, givens))
    if any(r"\mathrm{eig}" in claim.names for claim in claims):
        listed = {each.defines[0].plain for each in givens if each.defines and EIGENVALUES.text in each.names}
        taken = names_in(claims + givens)
        claims = [claim.rewritten(lambda part: as_polynomials(part, listed, taken)) for claim in claims]
    if any(_NORMAL in clause.names for clause in claims + givens):
        vectors = {named.plain for clause in givens if _declares_array(clause) for named in clause.named}
        claims, givens = ([_with_points(clause, vectors) for clause in clauses] for clauses in (claims, givens))
    return claims, [each for clause in givens for each in _with_argument(clause, claims, givens)]


def _declares_array(clause: Clause) -> bool:
    return clause.kind == "set" and isinstance(clause.detail, Script) and clause.detail.sup is not None


def _with_upright_differentials(claim: Clause) -> Clause:
    """A lone ∂ that opens an equation and recurs on its other side. ∂f(x) may be a subdifferential, and is left."""
    if r"\partial" not in claim.names or claim.detail is None or not joined(claim.detail, "="):
        return claim
    first, *others = items(claim.detail, "=")
    opens = isinstance(first, Row) and is_name(first.factors[0], r"\partial") and isinstance(first.factors[1], Bracket)
    has_calls = any(use.argument and use.reference.plain in "fgh" for use in claim.survey.uses)
    if not opens or has_calls or not all(r"\partial" in side.names for side in others):
        return claim
    if r"\|" in {getattr(node, "opening", "") for node in claim.detail.walk()}:
        return claim

    def upright(node: Syntax) -> Syntax:
        return Name("d", upright=True, span=node.span) if is_name(node, r"\partial") else node

    return claim.rewritten(lambda part: rewritten(part, upright))


def _with_gradients_applied(clause: Clause, maps: set[Syntax]) -> Clause:
    """(∇f)(x) is ∇f(x), if f is one of the declared maps."""

    def applied(node: Syntax) -> Syntax:
        parts = list(node.factors) if isinstance(node, Row) else []
        for place in reversed(range(len(parts) - 1)):
            match parts[place : place + 2]:
                case Bracket("(", Operator("nabla", None, _, function) as gradient), Bracket("(") as point:
                    if function in maps:
                        parts[place : place + 2] = [replace(gradient, body=row([function, point]))]
        return row(parts) if parts and tuple(parts) != node.children else node

    is_shown = any(isinstance(node, Operator) and node.body in maps for node in clause.nodes)
    return clause.rewritten(lambda part: rewritten(part, applied)) if is_shown else clause


def _with_points(clause: Clause, vectors: set[str]) -> Clause:
    """N_x(μ, Σ) is the density at x, if x is a declared vector and so no dimension."""

    def written_out(node: Syntax) -> Syntax:
        parts = list(node.factors) if isinstance(node, Row) else []
        for place in range(len(parts) - 1):
            match parts[place : place + 2]:
                case Script(Name(r"\mathcal{N}") as head, point, None), Bracket("(" | "[", parameters):
                    if point and point.names & vectors and len(items(parameters)) == 2:
                        parts[place : place + 2] = head, bracketed(infix(";", point, parameters))
        return row(parts) if parts and tuple(parts) != node.children else node

    if clause.kind != "statement" or _NORMAL not in clause.names:
        return clause
    changed = clause.rewritten(lambda part: rewritten(part, written_out))
    return clause if changed.detail == clause.detail else changed


def _with_argument(clause: Clause, claims: list[Clause], givens: list[Clause]) -> list[Clause]:
    """A map that is never applied is taken at the variable of the derivatives, if that lies in its domain."""
    if clause.kind != "map" or clause.domain is None:
        return [clause]
    variables = {variable for claim in claims for variable in claim.survey.varied}
    uses = [use for each in claims + givens if each is not clause for use in each.survey.uses]
    own = [use for use in uses if any(use.reference.unprimed.base == named.base for named in clause.named)]
    is_in_givens = any(each is not clause and each.names & clause.subjects[0].names for each in givens)
    if len(variables) != 1 or not own or any(use.argument for use in own) or is_in_givens:
        return [clause]
    (variable,) = variables
    spaces = [each.detail for each in givens if each.kind == "set" and variable in each.subjects]
    if reference(variable) is None or (spaces or [name(r"\mathbb{R}")]) != [clause.domain]:
        return [clause]
    return [replace(clause, kind="set", domain=None), replace(clause, kind="dependence", detail=variable, domain=None)]
