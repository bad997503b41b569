"""An integral with no differential, where only one variable can be meant."""

from dataclasses import replace
from itertools import pairwise

from symsml.names.clauses import Clause
from symsml.names.occurrences import STANDARD, applications, has_operator, letters_of, operators, signed_terms
from symsml.names.rewriting import rewritten
from symsml.syntax.tree import Name, Operator, Script, Syntax, is_name

_VARIABLES = frozenset([*"stuxyz", r"\theta", r"\tau"])


def with_variables_of_integration(claims: list[Clause], givens: list[Clause]) -> list[Clause]:
    """The claims with the dx that ∫ a x² leaves out."""
    return [_completed(claim, givens) if has_operator(claim.parts[0], "int") else claim for claim in claims]


def _completed(claim: Clause, givens: list[Clause]) -> Clause:
    whole = claim.parts[0]
    integrals = [each for each in operators(whole, "int") if not each.variables]
    if not integrals or any(map(_may_reach_further, whole.walk())):
        return claim
    inside = {id(part) for each in operators(whole, "int") for part in each.body.walk()}
    outside = {part.text for part in whole.walk() if isinstance(part, Name) and id(part) not in inside}
    stated = frozenset().union(*[clause.names - _parameters(clause) for clause in givens])

    def rule(node: Syntax) -> Syntax:
        if not isinstance(node, Operator) or node.name != "int" or node.variables or has_operator(node.body, "int"):
            return node
        # An antiderivative has its variable on the other side too.
        variable = _only_variable(node.body, stated | outside, stated if node.sub is None else stated | outside)
        return replace(node, variables=(variable,)) if variable else node

    return claim.rewritten(lambda part: rewritten(part, rule))


def _parameters(clause: Clause) -> set[str]:
    return {parameter.plain for parameter in (clause.defines and clause.defines[1]) or ()}


def _may_reach_further(node: Syntax) -> bool:
    """Whether it is a sum such as ∫ x + 1, in which nothing shows where the integrand ends."""
    terms = [term for _, term in signed_terms(node)]
    return any(
        any(not each.variables for each in operators(first, "int")) and not has_operator(second, "int")
        for first, second in pairwise(terms)
    )


def _only_variable(body: Syntax, constants: frozenset[str], taken: frozenset[str]) -> Syntax | None:
    """The integrand's one letter that is customary for a variable, if each other value is known from elsewhere."""
    variables = body.names & _VARIABLES
    calls = [pair for part in body.walk() for pair in applications(part)]
    functions = letters_of(tuple(function for function, bracket in calls if bracket.names == variables))
    others = body.names - variables - functions - STANDARD
    if len(variables) != 1 or variables & taken or not others <= constants:
        return None
    scripted = [part for part in body.walk() if isinstance(part, Script) and part.sub and variables & part.names]
    return None if scripted else next(part for part in body.walk() if is_name(part, *variables))
