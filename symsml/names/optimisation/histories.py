"""One step of a stochastic method, in which every mean is conditional on all that came before the step.

`E_t[·]`, `E[· | F_t]` and `E[· | x_t]` are then plain means, under which the past is constant and only the noise is
random. Nothing is changed if it is unclear to which of the two a symbol belongs.
"""

from dataclasses import replace

from symsml.names.clauses import Clause
from symsml.names.networks.steps import step_of
from symsml.names.references import bare, spelled
from symsml.names.rewriting import substituted, with_children
from symsml.names.spelling import letter
from symsml.syntax.building import bracketed
from symsml.syntax.tree import Bracket, Name, Operator, Script, Syntax, is_name, items, joined, unwrapped

_FILTRATIONS = ("F", "H", "G")
_STEP_SIZES = (r"\eta", r"\gamma", r"\alpha", r"\beta", r"\lambda")


def _members(node: Syntax, *, outside_means: bool = False) -> set[Script]:
    """The symbols with a subscript such as t or t + 1, without any power."""
    if outside_means and _is_mean(node):
        return set()
    if isinstance(node, Script) and isinstance(node.base, Name) and node.sub:
        step = step_of(node.sub)
        return {replace(node, sup=None)} if step and step.letter in ("t", "k", "n") else set()
    return set().union(*[_members(child, outside_means=outside_means) for child in node.children])


def _is_mean(node: Syntax) -> bool:
    return isinstance(node, Operator) and node.name in ("E", "Var")


def _history(mean: Operator) -> tuple[Syntax, ...]:
    """What the mean is conditional on."""
    conditions = items(unwrapped(mean.body), r"\mid")[1:]
    return (*filter(None, [mean.sub]), *conditions)


def _unconditional(node: Syntax) -> Syntax:
    if isinstance(node, Operator) and _is_mean(node):
        is_barred = isinstance(node.body, Bracket) and joined(unwrapped(node.body), r"\mid")
        body = bracketed(unwrapped(node.body).children[0], "[", "]") if is_barred else node.body
        node = replace(node, sub=None, body=body)
    return with_children(node, _unconditional)


def with_histories(claims: list[Clause], givens: list[Clause]) -> tuple[list[Clause], list[Clause]]:
    """Where the past can't be held, a given such as E[g_t | x_t] = … still shows that both sequences are random."""
    if not any(clause.survey.averages for clause in givens):
        return claims, givens
    claims, givens = _with_history_held(claims, givens)
    sides = [clause.parts[0].children[0] for clause in givens if clause.survey.averages and joined(clause.detail, "=")]
    means = [items(unwrapped(side.body), r"\mid") for side in sides if isinstance(side, Operator) and _is_mean(side)]
    pairs = [pair for pair in means if len(pair) == 2 and all(each in _members(each) for each in pair)]
    pairs = [pair for pair in pairs if not _is_filtration(pair[1])]
    return claims, [*givens, *[Clause("", "properties", pair, properties=("random",)) for pair in pairs]]


def _is_filtration(node: Syntax) -> bool:
    named = bare(node)
    return named is not None and letter(named.base) in _FILTRATIONS and bool(_members(node))


def _with_history_held(claims: list[Clause], givens: list[Clause]) -> tuple[list[Clause], list[Clause]]:
    averaging = [clause for clause in givens if clause.survey.averages and clause.survey.has_indices]
    if len(claims) != 1 or not averaging or not claims[0].survey.averages or any(c.kind == "law" for c in givens):
        return claims, givens
    nodes = [node for clause in claims + givens for part in clause.parts for node in part.walk()]
    histories = {_history(node) for node in nodes if isinstance(node, Operator) and _is_mean(node)}
    if len(histories) != 1 or any(isinstance(node, Operator) and node.name in ("sum", "prod") for node in nodes):
        return claims, givens
    (history,) = histories
    updates = [clause for clause in givens if clause not in averaging and _is_update(clause)]
    values = {clause.parts[0].children[0]: clause.parts[0].children[1] for clause in updates}
    claim = claims[0].rewritten(_unconditional)
    for _ in values:
        claim = claim.rewritten(lambda part: substituted(part, values))
    facts = [clause.rewritten(_unconditional) for clause in averaging]
    past = _past(values, facts)
    noises = set().union(*[_members(part) for fact in facts for part in fact.parts]) - past
    sizes = {each for each in _members(claim.parts[0]) if is_name(each.base, *_STEP_SIZES)}
    rest = [clause for clause in givens if clause not in averaging and clause not in updates]
    moving = frozenset().union(*[each.base.names for each in past | noises])
    if (
        len(noises) != 1
        or not _is_history(history, past, claim, rest)
        or not _members(claim.parts[0]) <= past | noises | sizes
        or noises & _members(claim.parts[0], outside_means=True)
        or any(each.base == noise.base for each in past for noise in noises)
        or any(clause.kind == "statement" and _members(clause.parts[0]) and clause.names & moving for clause in rest)
    ):
        return claims, givens
    rest = [clause for clause in rest if clause.properties != ("random",) or not set(clause.subjects) <= past | noises]
    source = claim.source
    said = [Clause(source, "properties", tuple(noises), properties=("random",))]
    said += [Clause(source, "properties", (each,), properties=("constant",)) for each in sorted(past, key=repr)]
    # Each member is a symbol of its own, so that the givens are about this one step.
    names: dict[Syntax, Syntax] = {each: Name(spelled(each), span=each.span) for each in past | noises}
    declarations = [clause for clause in rest if clause.kind == "set"]
    claim, *named = (c.rewritten(lambda part: substituted(part, names)) for c in (claim, *declarations, *facts, *said))
    return [claim], list(dict.fromkeys([*rest, *named]))


def _is_update(clause: Clause) -> bool:
    """Whether it gives a member from an earlier one of its own sequence."""
    return bool(clause.defines and _earlier(*clause.parts[0].children[:2]))


def _earlier(head: Syntax, body: Syntax) -> set[Script]:
    if not isinstance(head, Script) or head not in _members(head):
        return set()
    now = step_of(head.children[1])
    members = [(each, step_of(each.children[1])) for each in _members(body) if each.base == head.base]
    return {each for each, step in members if now and step and step < now}


def _past(values: dict[Syntax, Syntax], facts: list[Clause]) -> set[Script]:
    """The members from which the updates start, and those in terms of which a given states a mean."""
    starts = {each for head, body in values.items() for each in _earlier(head, body)}
    return starts.union(*[_members(part, outside_means=True) for fact in facts for part in fact.parts])


def _is_history(history: tuple[Syntax, ...], past: set[Script], claim: Clause, rest: list[Clause]) -> bool:
    """A plain mean is conditional too, if the iterate stands outside it and nothing calls the iterate random."""
    if not history:
        is_random = any("random" in clause.properties and past.intersection(clause.subjects) for clause in rest)
        return not is_random and bool(past & _members(claim.parts[0], outside_means=True))
    if history[1:] or not past:
        return False
    if step := step_of(history[0]):
        return step.letter in ("t", "k", "n")
    return _is_filtration(history[0]) or set(items(history[0])) == past
