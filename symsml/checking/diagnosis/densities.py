"""The slips that are particular to densities, and the independence that a step may have taken for granted."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from symsml.checking.diagnosis.hypotheses import Guess
from symsml.checking.diagnosis.sites import Edit, Sites
from symsml.checking.diagnosis.trials import Trials
from symsml.checking.mistakes import Hypothesis, Mistake
from symsml.elaboration.densities.notation import Application, applications, is_usual_law, measure
from symsml.names.letters import LAWS
from symsml.names.references import reference
from symsml.syntax import building as build
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Infix, Row, Syntax, is_name, items, joined
from symsml.terms import Problem
from symsml.terms.latex import latex


def _applied(sites: Sites, node: Syntax) -> Application | None:
    """The density or the quantity of information whose arguments are in this bracket."""
    parent = sites.parent(node)
    found = applications(parent) if isinstance(node, Bracket) and parent is not None else ()
    return next((each for each in found if each.bracket is node and (is_usual_law(each) or measure(each))), None)


def reversals(sites: Sites, trials: Trials, node: Syntax) -> Iterator[Edit]:
    """p(x | y) for p(y | x), and KL(p || q) for KL(q || p)."""
    found = _applied(sites, node)
    content = found.bracket.content if found else None
    if found and isinstance(content, Infix) and len(content.operands) == 2 and joined(content, r"\mid", r"\|", ","):
        swapped = replace(content, operands=content.operands[::-1])
        yield Edit(Mistake.SWAPPED_ARGUMENTS, node, replace(found.bracket, content=swapped))


def conditions(sites: Sites, trials: Trials, node: Syntax) -> Iterator[Edit]:
    found = _applied(sites, node)
    if found is None or not is_usual_law(found) or joined(found.bracket.content, ";"):
        return
    drawn, *groups = items(found.bracket.content, r"\mid")
    given = [part for group in groups for part in items(group)]

    def with_conditions(parts: list[Syntax]) -> Syntax:
        return replace(
            found.bracket, content=build.listed(r"\mid", [drawn, build.listed(",", parts)]) if parts else drawn
        )

    for part in given:
        yield Edit(
            Mistake.EXTRA_CONDITION, node, with_conditions([each for each in given if each is not part]), (part,)
        )
    written = dict.fromkeys(part for each in applications(sites.root) if is_usual_law(each) for part in each.arguments)
    for part in (part for part in written if part not in found.arguments):
        yield Edit(Mistake.MISSING_CONDITION, node, with_conditions([*given, part]), (part,))


def laws(sites: Sites, trials: Trials, node: Syntax) -> Iterator[Edit]:
    """One law's letter in place of another's."""
    if reference(node) is None:
        return
    heads = []
    for found in applications(sites.root):
        row = sites.parent(found.bracket)
        if is_usual_law(found) and isinstance(row, Row):
            heads += [head for head, bracket in pairwise(row.factors) if bracket is found.bracket]
        elif measure(found):
            heads += [part for part in found.arguments if is_name(part, *LAWS)]
    if any(head is node for head in heads):
        yield from (Edit(Mistake.WRONG_SYMBOL, node, other) for other in dict.fromkeys(heads) if other != node)


def independences(problem: Problem) -> Iterator[Guess]:
    from symsml.checking.densities import missing_independence  # It loads the provers for densities.

    if givens := tuple(parse(latex(each)) for each in missing_independence(problem)):
        yield Guess(Hypothesis.INDEPENDENT, " and ".join(["{}"] * len(givens)), givens, givens)
