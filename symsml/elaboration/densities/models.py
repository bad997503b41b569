"""What a whole problem leaves open: whether two letters name one model, and whether a counterexample would be fair."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from symsml.elaboration.densities.transforms import Reader
from symsml.names.choices import Doubt
from symsml.names.spelling import accents, font, is_capital, letter
from symsml.terms import ONE, ZERO, Call, Compare, Fold, Named, Node, Number, Statement, Term
from symsml.terms.densities.nodes import (
    Density,
    JointLaw,
    N,
    Outcome,
    ProportionalIn,
    Support,
    Total,
    Variable,
    free_values,
    is_about_densities,
    nodes_of,
    numbers_in,
    unnamed,
    variables_of,
)
from symsml.terms.densities.sequences import stretched
from symsml.terms.latex import latex

# The letters of a likelihood, a prior, a policy and a probability, which one model mixes freely.
_OF_ONE_MODEL = ("p", "P", "f", r"\pi")
_GENERIC_FUNCTIONS = ("f", "g", "h", "b", "c", r"\phi", r"\varphi", r"\psi")
_STANDARD_FUNCTIONS = ("B", "N", "Z", r"\sigma", r"\Gamma", r"\Phi", r"\delta")
_LETTERS = (*_OF_ONE_MODEL, "q", "Q")
_BINARY = ({0, 1}, {-1, 1}, {1, 2})


def _signature(density: Density) -> tuple[frozenset[Variable], frozenset[Variable]]:
    return frozenset(variables_of(density.outcomes)), frozenset(variables_of(density.conditions))


def _differ(first: JointLaw, second: JointLaw, nodes: Sequence[Node]) -> bool:
    """Whether they can't be parts of one model: both have a density of the same variables, or they are compared."""
    densities = nodes_of(Density, *nodes)
    one, other = ({_signature(each) for each in densities if each.law == law} for law in (first, second))
    return bool(one & other) or _are_compared(first, second, nodes)


def _are_compared(first: JointLaw, second: JointLaw, nodes: Sequence[Node]) -> bool:
    compared = [each for each in nodes_of(Named, *nodes) if each.form.startswith((r"\mathrm{KL}", "H("))]
    return any({first, second} <= set(nodes_of(JointLaw, *each.arguments)) for each in compared)


def _is_unlabelled(law: JointLaw) -> bool:
    return set(law.name) <= set(letter(law.name) + "_{#,}")


def as_one_model(reader: Reader, statements: list[Statement]) -> list[Statement]:
    """The claim and its hypotheses, with p(z) as the marginal of p_θ(x, z) and P(A) as one of p, in that reading."""
    laws = list(dict.fromkeys(density.law for density in nodes_of(Density, *statements)))
    group = [law for law in laws if _is_unlabelled(law) and letter(law.name).lower() != "q"]
    main = max(group, key=lambda law: len(law.parameters), default=None)
    group = [law for law in group if main and (law == main or not _differ(law, main, statements))]
    group = [law for law in group if main and set(law.parameters) <= set(main.parameters)]
    is_indexed = main is not None and (main.free or not reader.known.bound.isdisjoint(free_values(main)))
    if (
        not group[1:]
        or main is None
        or is_indexed
        or any(_differ(*pair, statements) for pair in combinations(group, 2))
    ):
        group = []
    for first, second in combinations(laws, 2):
        is_alike = (
            letter(first.name).lower() == letter(second.name).lower() and "mathrm" not in first.name + second.name
        )
        are_related = any({first, second} <= set(nodes_of(JointLaw, each)) for each in statements[1:])
        are_stated = are_related or {latex(first), latex(second)} <= reader.declared.stated.keys()
        # q may abbreviate q_φ, and Q may be the measure of q.
        is_short = first.name.lower() == second.name.lower() or not {first.name, second.name}.isdisjoint(_LETTERS)
        are_two = _are_compared if is_short and first.name != second.name else _differ
        if is_alike and not (are_stated or {first, second} <= set(group) or are_two(first, second, statements)):
            reader.opaque.add(latex(second))
    if {"p", "P"} <= {law.name for law in laws} and not group:
        reader.opaque.add("P")  # it may be the distribution function of p
    if main is None or not group:
        return statements
    names = " and ".join(map(latex, group))
    is_usual = all(letter(law.name) in _OF_ONE_MODEL for law in group) and len(reader.declared.stated) < 2
    options = (f"{names} belong to one joint law", f"{names} are unrelated laws")
    doubt = Doubt("one-model", "usual", options if is_usual else options[::-1], "state how they are related")
    if is_usual == bool(reader.choices.choose(doubt)):
        return statements
    if is_usual:
        reader.assume(options[0], doubt.rule)
    moving = {each for each in free_values(main) if each in reader.known.moving}
    # A factor that lacks a parameter stays constant in it, so it is equated with the model's and keeps its own name.
    constant = [law for law in group if not moving <= set(free_values(law))]
    merged = [_with_law(each, set(group) - set(constant), main) for each in statements]
    given = {v for each in nodes_of(Density, *merged) if each.law == main for v in variables_of(each.conditions)}
    for density in (each for each in nodes_of(Density, *statements) if each.law in constant):
        if given.issuperset(variables_of(density.outcomes)) and not density.conditions and not density.free:
            merged.append(Compare("=", Density(main, density.outcomes), density))
        else:
            reader.opaque.add(latex(density.law))
    return merged


def _with_law(node: N, replaced: set[JointLaw], main: JointLaw) -> N:
    if node in replaced:
        return main  # type: ignore[return-value]
    return node.map(lambda child: _with_law(child, replaced, main)) if JointLaw in node.kinds else node


def supports(reader: Reader, statements: Sequence[Statement], described: set[str]) -> Iterator[Support]:
    """What is shown of each variable's values. Givens that are left out speak of the letters `described`."""
    usage, stated = reader.usage, nodes_of(Support, *statements)
    discrete, continuous = set(usage.discrete), set(usage.continuous)
    # H(X) is of a discrete variable unless the givens say more of it.
    discrete |= {n for n in usage.in_entropy if letter(n).lower() not in described and n not in reader.declared.values}
    for key, densities in usage.densities.items():
        names = {each.variable.name for density in densities for each in density.outcomes}
        words = reader.declared.stated.get(key, frozenset())
        discrete |= names if words & {"mass", "discrete"} else set()
        continuous |= names - usage.discrete if words & {"density", "continuous"} else set()
    continuous |= {each.name for each in stated if not each.is_discrete}
    known = {each.name for each in stated}
    yield from (Support(name, False) for name in sorted(continuous - known))
    yield from (Support(name, True) for name in sorted(discrete - continuous - known))
    taken: dict[Variable, dict[Number, None]] = {}
    for outcome in nodes_of(Outcome, *statements):
        if isinstance(outcome.value, Number):
            taken.setdefault(outcome.variable, {})[outcome.value] = None
    for variable, values in taken.items():
        if any(each.listed and each.name == variable.name for each in stated):
            continue
        listed = tuple(sorted(values, key=lambda each: each.value))
        if variable in usage.events:
            yield Support(variable.name, True, (ONE, ZERO))
        elif {each.value for each in listed} in _BINARY:
            given = latex(Support(latex(variable), True, listed))
            options = f"{latex(variable)} has other values too", given
            if reader.choices.choose(Doubt("binary-variable", "property", options, "state its values", given)):
                yield Support(variable.name, True, listed)
        else:
            reader.opaque.add(variable.name)


def unfair(reader: Reader, claim: Statement, hypotheses: Sequence[Statement]) -> Iterator[str]:
    """The names that a reader may know more of than the problem says, so that a table for them refutes nothing."""
    yield from _unexplained(reader, unnamed(claim), hypotheses)
    yield from _unrelated(reader, unnamed(claim), hypotheses)
    yield from _specified(unnamed(claim), hypotheses)
    # A definition is put in only where its name stands for a value.
    defined = {letter(key).lower() for key, each in reader.declared.definitions.items() if each.parameters is None}
    written = {each.name for density in nodes_of(Density, claim) for each in density.variables}
    yield from (
        name for name in written if letter(name).lower() in defined - {"z"} or name in reader.declared.definitions
    )
    if Fold in claim.kinds or claim.free:
        yield from (variable.name for variable in reader.usage.ranges if reader.known.numbering)
    laws = {latex(density.law) for density in nodes_of(Density, claim)}
    has_other_notation = any(not each.form.startswith("H") for each in nodes_of(Named, claim))
    # H(q, p) may be a Hamiltonian.
    if not (reader.usage.densities or reader.declared.stated or reader.usage.explicit or has_other_notation):
        yield from laws


def _specified(claim: Statement, hypotheses: Sequence[Statement]) -> Iterator[str]:
    """An equation between a law's densities and a formula or a number says which law is meant."""
    known = {each.left.law for each in nodes_of(Compare, *hypotheses) if isinstance(each.left, Density)}
    for part in nodes_of(Statement, claim):
        is_equation = isinstance(part, ProportionalIn) or (isinstance(part, Compare) and part.relation == "=")
        for one, other in permutations(part.children[:2]) if is_equation else ():
            if not is_about_densities(other) and (Total not in one.kinds or other not in (ZERO, ONE)):
                yield from (latex(each.law) for each in nodes_of(Density, one) if each.law not in known)


def _unexplained(reader: Reader, claim: Statement, hypotheses: Sequence[Statement]) -> Iterator[str]:
    """A name on one side alone, such as Z or V(s), is likely to stand for what the other side spells out."""
    declared = reader.declared
    sides = [each for part in nodes_of(Statement, claim) for each in part.children[:2] if isinstance(each, Term)]
    variables = {value for density in nodes_of(Density, claim, *hypotheses) for value in nodes_of(Variable, density)}
    bound = {total.bound for total in nodes_of(Total, claim)}
    for call in nodes_of(Call, claim):
        name = call.name.partition("(")[0]
        is_everywhere = all(any(each.name == call.name for each in nodes_of(Call, side)) for side in sides)
        is_standard = (
            letter(name) in _STANDARD_FUNCTIONS or font(name) in (r"\mathrm", r"\mathcal") or bool(accents(name))
        )
        is_everywhere = is_everywhere and not is_standard
        is_generic = name in _GENERIC_FUNCTIONS and not bound.isdisjoint(free_values(call))
        is_stated = (
            name in declared.maps
            or name in declared.words
            or (not is_standard and any(call.name == each.name for each in nodes_of(Call, *hypotheses)))
        )
        is_volume = (
            reader.bijection is not None
            and call in reader.bijection.volume(call.arguments[-1] if call.arguments else call).walk()
        )
        if not (is_everywhere or is_generic or is_stated or is_volume):
            yield name
    for variable in numbers_in(claim) - variables - bound:
        is_everywhere = (
            all(variable in free_values(side) for side in sides) and variable not in reader.usage.normalisers
        )
        if not is_everywhere and variable.name not in declared.values:
            yield variable.name


def _unrelated(reader: Reader, claim: Statement, hypotheses: Sequence[Statement]) -> Iterator[str]:
    """Variables that never stand side by side may be one, as in p(x) and p(y), or a whole and its part."""
    densities = nodes_of(Density, claim, *hypotheses)
    written = {variable.name for variable in reader.usage.implicit}
    groups = [{each.name for each in group} for group in (*reader.usage.together, *(d.variables for d in densities))]
    variables = {each.name: each for density in nodes_of(Density, claim) for each in density.variables}
    sequences = stretched([claim, *hypotheses])
    for name, variable in variables.items():
        members = [{each for each in density.variables if each.name == name} for density in densities]
        if len(set().union(*members)) > 1 and name not in sequences and all(len(each) < 2 for each in members):
            yield from [name] if name in written else []
        elif variable.free - claim.free and name not in sequences:
            yield name
    for first, second in combinations([name for name in variables if name in written], 2):
        if any(first in group and second in group for group in groups):
            continue
        is_plain = all(
            name == letter(name) or (font(name) == r"\mathbf" and "_" not in name) for name in (first, second)
        )
        is_whole = any(is_capital(name) or name == r"\tau" for name in (first, second))

        def patterns(name: str) -> set[object]:
            return {
                tuple(
                    frozenset("" if each.name == name else each.name for each in part) for part in _signature(density)
                )
                for density in densities
                if any(each.name == name for each in density.variables)
            }

        if not is_plain or is_whole or letter(first) == letter(second) or patterns(first) & patterns(second):
            yield from (first, second)
