"""A claim about densities and its givens to a `Problem`.

What `q` means with no arguments, or whether k is an index or a value, shows only elsewhere in the problem. So the
problem is read in drafts, each with what the last found out.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from symsml.elaboration.densities import givens, models
from symsml.elaboration.densities.declarations import Declarations, declarations
from symsml.elaboration.densities.notation import applications, law_heads, law_key, measure
from symsml.elaboration.densities.transforms import Reader
from symsml.elaboration.densities.usage import Usage
from symsml.elaboration.reading import Formula, parsed_together
from symsml.elaboration.second_meanings import chosen_base, may_have_base
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Choices, Doubt
from symsml.names.occurrences import signed_terms
from symsml.names.shorthands.operator_reach import extended
from symsml.names.spelling import is_capital, letter
from symsml.syntax.printing import printed
from symsml.syntax.tree import Infix, Operator, Syntax, is_name, is_plain_log, joined
from symsml.syntax.vocabulary import UNNAMED_CONSTANTS
from symsml.terms import ONE, Apply, Compare, Problem, Relation, Statement, Term
from symsml.terms.build import conjunction, mul
from symsml.terms.densities.nodes import (
    Density,
    Process,
    ProportionalIn,
    Total,
    Variable,
    free_values,
    nodes_of,
    own,
)
from symsml.terms.densities.sequences import Place, cuts_of, gaps_in, index, stretched
from symsml.terms.latex import latex

_DRAFTS = 5
_RELATIONS: dict[str, Relation] = {"=": "=", r"\equiv": "=", r"\le": "≤", r"\ge": "≥", "<": "<", ">": ">"}


def read_densities(claim: Formula, given: Sequence[Formula] = (), choices: Choices | None = None) -> Problem:
    """One reading of the claim. It raises `Undecided` if that is not about densities, or is beyond their rules."""
    choices = choices or Choices()
    tree, *trees = parsed_together([claim, *given])
    tree = extended(tree, tree, choices)
    base = _unwritten_base(tree, trees, choices)
    declared = declarations(tree, trees)
    declared.log_base = base
    known = Usage()
    for _ in range(_DRAFTS):
        draft = Reader(declared, known, Choices(choices.script or {}), is_draft=True)
        _hypotheses(draft)
        with suppress(Undecided):
            _claim(draft, tree)
        _complete(draft, choices)
        if draft.usage == known:
            break
        known = draft.usage
    reader = Reader(declared, known, choices, is_draft=False)
    statement = _claim(reader, tree)
    _check_evidence(reader, statement)
    hypotheses, left_out = _hypotheses(reader)
    if not (reader.usage.active <= known.active and reader.usage.domains.keys() <= known.domains.keys()):
        raise Undecided("the claim's names could not be settled")
    _check_ranges(reader, statement, left_out)
    hypotheses += givens.functions_of_variables(reader)
    names = _names(tree, declared)
    for each in left_out:
        _check_ties(reader, each, names, statement)
    reader.opaque.update(printed(each) for each in left_out if not names.isdisjoint(_linked(each, declared)))
    statement, *hypotheses = models.as_one_model(reader, [statement, *hypotheses])
    described = {letter(name).lower() for each in left_out for name in each.names}
    hypotheses += models.supports(reader, [statement, *hypotheses], described)
    hypotheses += _index_bounds(reader, statement, hypotheses)
    opaque = frozenset({*reader.opaque, *models.unfair(reader, statement, hypotheses)})
    for law in sorted(reader.usage.densities.keys() - declared.stated.keys() - {"P"}):
        reader.assume(f"{law} is a probability density or mass function", "density")
    chosen = [(doubt, option) for (doubt, _), option in choices.met.items() if option or doubt.kind != "property"]
    for doubt, option in chosen:
        reader.assume(doubt.options[option], doubt.rule)
    return Problem(statement, tuple(dict.fromkeys(hypotheses)), opaque, (), tuple(dict.fromkeys(reader.assumptions)))


def _unwritten_base(claim: Syntax, givens: Sequence[Syntax], choices: Choices) -> int | None:
    """The base of the entropies and of the logarithms that show none, or None if it is e."""
    nodes = [node for tree in (claim, *givens) for node in tree.walk()]
    logs = [node for node in nodes if isinstance(node, Operator) and node.name == "log"]
    is_measured = any(measure(each) for tree in (claim, *givens) for each in applications(tree))
    is_open = any(map(is_plain_log, logs)) or (is_measured and not logs)
    terms = [term for side in getattr(claim, "operands", ()) for _, term in signed_terms(side)]
    return chosen_base(choices) if is_open and may_have_base(nodes, terms) else None


def _hypotheses(reader: Reader) -> tuple[list[Statement], list[Syntax]]:
    """The hypotheses, and the givens that are left out."""
    found: list[Statement] = []
    left_out = []
    for given in reader.declared.givens:
        try:
            found += givens.hypotheses(reader, given) if given not in reader.declared.defining else ()
        except Undecided:
            left_out.append(given)
    return found, left_out


def _claim(reader: Reader, tree: Syntax) -> Statement:
    if groups := givens.independence(reader, tree):
        one, other, given = map(own, groups)
        law = reader.joint_law()
        reader.usage.explicit.update(sum(groups, ()))
        return Compare("=", Density(law, one + other, given), mul(Density(law, one, given), Density(law, other, given)))
    if not isinstance(tree, Infix) or not all(sign.text in (*_RELATIONS, r"\propto") for sign in tree.signs):
        raise Undecided("only equations, inequalities and proportions are supported among densities")
    reader.usage.moving.update(reader.variables(reader.declared.varying))
    parts: list[Statement] = []
    for sign, pair in zip(tree.signs, pairwise(tree.operands), strict=True):
        written = [_without_constant(side) for side in pair]
        left, right = map(reader.term, written)
        if sign.text == r"\propto":
            parts.append(ProportionalIn(left, right, _varying(reader, left, right)))
        elif tuple(written) == pair:
            parts.append(Compare(_RELATIONS[sign.text], left, right))
        elif sign.text == "=":
            parts.append(ProportionalIn(Apply("exp", left), Apply("exp", right), _varying(reader, left, right)))
        else:
            raise Undecided("a bound up to a constant says nothing")
    return conjunction(parts)


def _without_constant(side: Syntax) -> Syntax:
    if isinstance(side, Infix) and joined(side, "+", "-") and is_name(side.operands[-1], *UNNAMED_CONSTANTS):
        rest = side.operands[:-1]
        return Infix(rest, side.signs[:-1], span=side.span) if rest[1:] else rest[0]
    return side


def _varying(reader: Reader, left: Term, right: Term) -> tuple[Variable, ...]:
    """The variables of a proportion: those stated, or else the outcomes of the density on the left."""
    free = {*free_values(left), *free_values(right)}
    if stated := tuple(reader.variables(reader.declared.varying)):
        if not any(each.name == other.name for each in stated for other in free):
            reader.doubt("what is said to vary is no variable of the claim")
        return stated
    density = left.argument if isinstance(left, Apply) and left.function == "log" else left
    if not isinstance(density, Density):
        raise Ambiguous(r"say in what the sides are proportional, as in \theta \text{ is the variable}")
    drawn = [each.value for each in density.outcomes]
    if not all(isinstance(each, Variable) for each in drawn):
        raise Undecided("a density at a particular value has no variable")
    usual = tuple(dict.fromkeys(value for each in drawn for value in free_values(each)))
    options = list(dict.fromkeys([usual, *[(each,) for each in free_values(density)]]))
    names = tuple(f"the variable is {', '.join(map(latex, each))}" for each in options)
    doubt = Doubt("variables", "usual", names, "say which is the variable")
    chosen = options[reader.choices.choose(doubt) if options[1:] else 0]
    reader.usage.moving.update(chosen)
    return chosen


def _complete(draft: Reader, choices: Choices) -> None:
    """Settle what only the whole draft shows."""
    usage, known = draft.usage, draft.known
    members = [each for written in usage.densities.values() for density in written for each in density.variables]
    for name, family in list(usage.numbering.items()):
        is_sequence = any(each.name == family and each.places[1:] for each in members) or any(
            sum(each.name == family for each in group) > 1 for group in usage.together
        )
        if is_sequence or any(each.name == family for each in usage.bound) or not _is_numbered(draft, family, choices):
            del usage.numbering[name]
    usage.numbering |= known.numbering
    # A name that no density has runs over what a function's other arguments in the same place do.
    for value in usage.bound - usage.domains.keys():
        alike = [other for other in usage.domains if any({value, other} <= each for each in usage.slots.values())]
        if alike:
            usage.domains[value] = usage.domains[min(alike, key=repr)]


def _is_numbered(draft: Reader, family: str, choices: Choices) -> bool:
    """Events are not exhaustive unless that is said, though values and classes are."""
    if not is_capital(family) or letter(family) == "C" or draft.declared.has(family, "partition"):
        return True
    name = family.replace("{#}", "i").replace("#", "i")
    options = f"the {name} are any events", f"the {name} form a partition"
    given = rf"{name} \text{{ form a partition}}"
    return bool(choices.choose(Doubt("partition", "property", options, "say so", given)))


def _check_evidence(reader: Reader, claim: Statement) -> None:
    """A lone p(x) may as well be a polynomial."""
    declared, densities = reader.declared, reader.known.densities
    arities = [{len(each.variables) for each in written} for written in densities.values()]
    is_evident = declared.evident or "P" in densities or Total in claim.kinds or any(len(each) > 1 for each in arities)
    if Density not in claim.kinds or not (is_evident or reader.usage.explicit or reader.bijection):
        raise Undecided("nothing shows that the claim is about densities")


def _check_ranges(reader: Reader, claim: Statement, left_out: Sequence[Syntax]) -> None:
    """Limits span all values of a variable only if they are its only ones, and nothing else speaks of its values."""
    outcomes = [each for density in nodes_of(Density, claim) for each in density.outcomes + density.conditions]
    for variable, ranges in reader.usage.ranges.items():
        is_numbered = any(each.variable == variable and not isinstance(each.value, Variable) for each in outcomes)
        is_described = any(letter(name).lower() == letter(variable.name).lower() for g in left_out for name in g.names)
        if len(ranges) > 1 or (" to " in min(ranges) and (is_numbered or is_described)):
            raise Undecided(f"the limits of a sum may not span all values of {variable.name}")


def _names(tree: Syntax, declared: Declarations) -> set[str]:
    """The letters of the claim, and of the definitions that it uses."""
    names = {letter(name).lower() for name in tree.names}
    for _ in declared.definitions:
        for key, definition in declared.definitions.items():
            if letter(key).lower() in names:
                names |= {letter(name).lower() for name in definition.body.names}
    return names | ({"p"} if tree.has_operator else set())


def _linked(given: Syntax, declared: Declarations) -> set[str]:
    """The letters of a given, and of all the givens that share one with it."""
    groups = [{letter(name).lower() for name in each.names} for each in declared.givens]
    names = {letter(name).lower() for name in given.names}
    for _ in groups:
        names = names.union(*[group for group in groups if group & names])
    return names


def _check_ties(reader: Reader, given: Syntax, names: set[str], claim: Statement) -> None:
    """An equation that is left out may make a symbol vary with what the claim sums over or differentiates by."""
    if not any(joined(node, "=", ":=", r"\equiv", "depends") for node in (given, *given.children)):
        return
    active = {letter(each.name).lower() for each in reader.known.active}
    heads = law_heads(given.children[0])
    is_formula = bool(heads) and heads[0][1] is not None and law_key(*heads[0]) in reader.declared.laws
    if is_formula:
        shown = {letter(name).lower() for name in given.children[0].names}
        is_tied = not (active - shown).isdisjoint(letter(name).lower() for name in given.names)
        is_tied = is_tied or ONE in claim.children
    else:
        equations = [each for each in reader.declared.givens if joined(each, "=", ":=", r"\equiv", "depends")]
        letters = _linked(given, Declarations(equations))
        is_tied = bool(letters & active) and len(letters & names) > 1
    if is_tied:
        raise Undecided(f"{printed(given)} ties a symbol to what varies in the claim", Code.UNSTATED_DEPENDENCE)


def _index_bounds(reader: Reader, claim: Statement, hypotheses: list[Statement]) -> Iterator[Statement]:
    """Each index is at least 1, and keeps the members of a sequence between its first and its last."""
    statements = [claim, *hypotheses]
    free = sorted(frozenset().union(*[each.free for each in statements]))
    stated, sequences = gaps_in(hypotheses), stretched(statements)
    gaps = {(name, ""): stated.get((name, ""), 1) for name in free}
    members = [each for each in nodes_of(Variable, *statements) if each.name in sequences]
    for member in members:
        start, end = cuts_of(member)
        if start.base in free and not member.places[1:]:
            first = min(1, reader.known.starts.get(member.name, 1))
            gaps[start.base, ""] = max(gaps[start.base, ""], first - start.offset)
        lengths = {cuts_of(each)[1].base for each in members if each.name == member.name} & set(free)
        for length in lengths if end.base in free and not _is_length(end.base) else ():
            if _is_length(length):
                gaps[length, end.base] = max(gaps.get((length, end.base), 0), end.offset - 1)
    for process in nodes_of(Process, *hypotheses):
        ends = [cuts_of(each)[1] for each in nodes_of(Variable, claim) if each.name == process.family]
        if any(_is_length(end.base) and end.offset > 1 for end in ends):
            reader.assume(f"the sequence goes on as {process.kind} beyond its stated end", "sequence")
    yield from (Compare("≥", index(greater), Place(lesser, gap).term) for (greater, lesser), gap in gaps.items())


def _is_length(name: str) -> bool:
    return is_capital(name) or name in ("n", "m")
