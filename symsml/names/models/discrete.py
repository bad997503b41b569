"""What goes without saying of discrete laws: that their weights are a vector, and where a geometric count starts."""

from dataclasses import replace

from symsml.names.clauses import Clause
from symsml.names.law_notation import FROM_ONE, FROM_ZERO, OF_WEIGHTS, listed_vector, named_law
from symsml.names.ranges import is_dots, set_limits
from symsml.names.references import spelled
from symsml.names.rewriting import rewritten
from symsml.names.table import dimensions
from symsml.syntax.building import name, numeral, power
from symsml.syntax.tree import Bracket, Command, Name, Operator, Row, Script, Syntax, items, joined, unwrapped

_STARTS = {r"\mathbb{N}_0": FROM_ZERO, r"\mathbb{N}^+": FROM_ONE, r"\mathbb{N}_+": FROM_ONE}


def with_discrete_laws(claims: list[Clause], givens: list[Clause]) -> list[Clause]:
    for clause in [each for each in givens if each.kind == "law" or joined(each.detail, r"\mid")]:
        for written in (node for part in clause.parts for node in part.walk() if isinstance(node, Row)):
            family, parameters = named_law(written) or ("", ())
            if family == "geometric" and written is clause.detail:
                givens = _with_start(clause, givens)
            elif family in OF_WEIGHTS:
                givens = _with_weights(clause, written, parameters[-1], claims, givens)
    return givens


def _with_start(law: Clause, givens: list[Clause]) -> list[Clause]:
    """A given that lists the values of the variable says which of the two geometric laws it has."""
    for clause in givens:
        if clause.kind == "set" and clause.subjects == law.subjects and (start := _start(clause.parts[-1])):
            marked = replace(law, detail=Command(start, (law.parts[-1],), span=law.parts[-1].span))
            return [marked if each is law else each for each in givens if each is not clause]
    return givens


def _start(values: Syntax) -> str | None:
    if not isinstance(values, Bracket) or values.opening != r"\{":
        return _STARTS.get(spelled(values))
    *firsts, last = items(values.content)
    for first, start in enumerate((FROM_ZERO, FROM_ONE)):
        if is_dots(last) and firsts and firsts == [numeral(first + place) for place in range(len(firsts))]:
            return start
    return None


def _with_weights(
    law: Clause, written: Row, weights: Syntax, claims: list[Clause], givens: list[Clause]
) -> list[Clause]:
    """Weights that are written with subscripts are a vector. So is a variable such as (n_1, …, n_K)."""
    clauses = claims + givens
    nodes = [node for clause in clauses for part in clause.parts for node in part.walk()]
    spaces = {each: c.parts[-1] for c in givens if c.kind == "set" for each in c.subjects}
    parts = items(unwrapped(written.factors[-1]))
    variable = law.subjects[0] if len(law.subjects) == 1 else None
    counts = listed_vector((variable,)) if variable else None
    stated = [found[1] for found in (listed_vector(parts), listed_vector(parts[1:]), counts) if found]
    if variable in spaces:
        limits = set_limits(spaces[variable])
        stated += limits[1:] if limits else (dimensions(spaces[variable]) or ())[:1]
    has_entries = any(isinstance(node, Script) and node.base == weights and node.sub for node in nodes)
    summed = {node.sup for node in nodes if isinstance(node, Operator) and node.sup and weights in node.body.walk()}
    unused = [name("K")] if all("K" not in clause.names for clause in clauses) else []
    sizes = stated or (list(summed or unused) if has_entries else [])
    vectors = [weights] if isinstance(weights, Name) and weights not in spaces and len(set(sizes)) == 1 else []
    if not has_entries and named_law(written) == ("dirichlet", (weights,)):
        vectors = []  # A lone α may be one number, that of a symmetric law.
    vectors += counts[:1] if counts else ()
    if counts:
        whole = law.rewritten(lambda part: rewritten(part, lambda node: counts[0] if node == variable else node))
        givens = [whole if each is law else each for each in givens]
    elif variable in spaces and (limits := set_limits(spaces[variable])) and limits[0] == numeral(1):
        # The labels of a categorical variable are these anyway.
        givens = [each for each in givens if not (each.kind == "set" and each.subjects == (variable,))]
    elif variable in spaces and (named_law(written) or ("",))[0] == "categorical":
        givens = [_without_bits(each) if each.subjects == (variable,) else each for each in givens]
    is_index = any(isinstance(node, Script) and node.sub == variable for node in nodes)
    if variable and is_index:
        givens = [*givens, Clause(law.source, "properties", (variable,), properties=("integer",))]
    return givens + [Clause(law.source, "set", (each,), power(name(r"\mathbb{R}"), sizes[0])) for each in vectors]


def _without_bits(clause: Clause) -> Clause:
    """A categorical vector is one-hot anyway, so only its size is kept of a given that says so."""
    match clause.detail:
        case Script(Bracket(r"\{", content), None, size) if size and items(content) == (numeral(0), numeral(1)):
            return replace(clause, detail=power(name(r"\mathbb{R}"), size))
    return replace(clause, properties=("random",)) if clause.properties == ("one-hot",) else clause
