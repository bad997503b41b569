"""Givens as hypotheses about laws. One that is not understood is left out, which bars a counterexample."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from symsml.elaboration.densities.declarations import Said, distributed, said
from symsml.elaboration.densities.notation import law_heads, law_key
from symsml.elaboration.densities.transforms import Reader
from symsml.errors import Undecided
from symsml.names.choices import Doubt
from symsml.names.references import bare, spelled
from symsml.names.spelling import font, letter
from symsml.syntax import vocabulary as known
from symsml.syntax.tree import Bracket, Command, Infix, Name, Syntax, is_name, items, joined, unwrapped
from symsml.terms import ZERO, Compare, Fold, ForAll, Number, Statement, Symbol, Term
from symsml.terms.build import divide
from symsml.terms.densities.factorisations import factorisation
from symsml.terms.densities.nodes import (
    Density,
    JointLaw,
    Process,
    Separated,
    Support,
    Total,
    Variable,
    free_values,
    nodes_of,
    variables_of,
)
from symsml.terms.densities.sequences import Blocks, Place, index, place_of, stretched, with_index, written_out

_ORDERS = {">": ">", r"\ge": "≥", "<": ">", r"\le": "≥"}
_RUNNING_LETTERS = "ijkt"
_OF_ALL = Doubt(
    "law-of-independence",
    "usual",
    ("the independence is of the model and not of q", "the independence holds under q too"),
    "state it as an equation between densities",
)


def hypotheses(reader: Reader, given: Syntax) -> list[Statement]:
    """What one given says. It raises `Undecided` if that is not understood."""
    given = _without_range(given)
    if reader.uses_equation(given):
        found: list[Statement] = []
    elif sentence := said(given):
        found = list(_worded(reader, sentence))
    elif parts := independence(reader, given):
        found = [Separated(law, *parts) for law in _model(reader)]
    elif joined(given, r"\to") and len(items(given, r"\to")) > 2:
        found = list(_chain(reader, items(given, r"\to")))
    elif member := distributed(given, r"\in"):
        found = [each for subject in member[0] for each in _membership(reader, subject, member[1])]
    elif drawn := distributed(given, r"\sim"):
        if not reader.weights(drawn[1], reader.variables(drawn[0])):
            raise Undecided("a named law is not used among unspecified densities")
        if len(drawn[0]) > 1 or (reader.known.in_entropy and not reader.bijection):
            reader.opaque.update(map(spelled, drawn[0]))
        found = []
    elif joined(given, ":") and joined(given.children[1], r"\to"):
        if not _is_space(items(given.children[1], r"\to")[-1]):
            raise Undecided("the range of a function is not used among densities")
        found = []
    else:
        found = list(_relations(reader, given))
    return [general for each in found for general in _for_all_indices(reader, each)]


def _without_range(given: Syntax) -> Syntax:
    """A given holds for all values of its variables anyway."""
    body, *ranges = (
        given.children[::-1] if isinstance(given, Command) and given.name == "forall" else items(given, "for")
    )
    is_plain = (all(isinstance(part, Name) for part in items(each)) or r"\dots" in each.names for each in ranges)
    return body if all(is_plain) else given


def _model(reader: Reader) -> list[JointLaw]:
    """The laws that an independence is about: all but the approximations q, if there are others."""
    laws = list(dict.fromkeys(each.law for written in reader.known.densities.values() for each in written))
    model = [law for law in laws if letter(law.name).lower() != "q"]
    if model and any(_has_several(reader, law) for law in laws if law not in model) and reader.choices.choose(_OF_ALL):
        return laws
    return model or laws or [JointLaw("p")]


def _has_several(reader: Reader, law: JointLaw) -> bool:
    return any(
        each.law == law and each.variables[1:] for written in reader.known.densities.values() for each in written
    )


def _slots(reader: Reader, nodes: Sequence[Syntax]) -> tuple[Variable, ...]:
    names = [name for node in nodes for part in items(unwrapped(node), ",", "and") for name in items(unwrapped(part))]
    return tuple(map(reader.slot, reader.variables(names)))


def independence(reader: Reader, node: Syntax) -> tuple[tuple[Variable, ...], ...] | None:
    """The three groups of `x, y ⊥ z | w`."""
    statement, *conditions = items(node, r"\mid")
    parts = [part for each in items(unwrapped(statement)) for part in items(each, "and")]
    signs = [place for place, part in enumerate(parts) if joined(part, r"\perp")]
    if len(signs) != 1 or conditions[1:] or len(middle := items(parts[signs[0]], r"\perp")) != 2:
        return None
    written = [*parts[: signs[0]], middle[0]], [middle[1], *parts[signs[0] + 1 :]], conditions
    groups = tuple(_slots(reader, group) for group in written)
    reader.usage.together.add(frozenset(sum(groups, ())))
    return groups


def _worded(reader: Reader, sentence: Said) -> Iterator[Statement]:
    subjects, words, conditions = sentence
    if words is None:
        raise Undecided("these words are not understood among densities")
    if "iid" in words or ("invertible" in words and not reader.is_invertible):
        reader.opaque.update(spelled(subject) for subject in subjects)
    if "markov" in words and joined(subjects[0], r"\to"):
        yield from _chain(reader, items(subjects[0], r"\to"))
    elif words & {"markov", "independent", "iid"}:
        if not all(bare(each) for each in subjects):
            raise Undecided("the independence of tuples is not supported among densities")
        yield from _dependence(reader, _slots(reader, subjects), _slots(reader, conditions), "markov" in words)
    elif conditions or not all(law_heads(each) or is_name(each, r"\dots") for each in subjects):
        raise Undecided("these words are not understood among densities")
    is_law = any(law_key(*head) in reader.declared.laws for each in subjects for head in law_heads(each))
    if words & {"discrete", "continuous", "event"} and not is_law and not joined(subjects[0], r"\to"):
        yield from (Support(each.name, "continuous" not in words) for each in _slots(reader, subjects))
    if "positive" in words and not is_law:
        yield from (Compare(">", reader.term(each), ZERO) for each in subjects)


def _chain(reader: Reader, nodes: Sequence[Syntax]) -> Iterator[Statement]:
    if any(is_name(node, r"\dots") for node in nodes):
        yield from _dependence(reader, _slots(reader, nodes), (), is_chain=True)
        return
    groups = [_slots(reader, [node]) for node in nodes]
    reader.usage.together.add(frozenset(sum(groups, ())))
    for law in _model(reader):
        for place in range(1, len(groups) - 1):
            yield Separated(law, sum(groups[:place], ()), sum(groups[place + 1 :], ()), groups[place])


def _dependence(
    reader: Reader, variables: tuple[Variable, ...], given: tuple[Variable, ...], is_chain: bool
) -> Iterator[Statement]:
    reader.usage.together.add(frozenset(variables + given))
    first = variables[0]
    reader.opaque.update(each.name for each in variables if each.free and variables[1:])
    for law in _model(reader):
        if first.places and not variables[1:]:
            yield Process(
                law,
                first.name,
                "a Markov chain" if is_chain else "independent",
                given or _always_given(reader, law, first),
            )
        elif any(each.places[1:] for each in variables) or not variables[1:]:
            raise Undecided("a sequence beside other variables is not understood")
        for place in range(1, len(variables)):
            if is_chain:
                yield Separated(law, variables[:place], variables[place + 1 :], (variables[place], *given))
            else:
                yield Separated(law, variables[:place], (variables[place],), given)


def _always_given(reader: Reader, law: JointLaw, member: Variable) -> tuple[Variable, ...]:
    """Data are independent given the parameters on which their density is always conditional."""
    written = [each for densities in reader.known.densities.values() for each in densities if each.law == law]
    lists = [
        [each for each in variables_of(density.conditions) if each.name != member.name and not each.places]
        for density in written
        if any(each.variable.name == member.name for each in density.outcomes)
    ]
    if any(lists) and not all(lists):
        raise Undecided("it is not clear what the sequence is independent given")
    return tuple(each for each in lists[0] if all(each in other for other in lists)) if lists else ()


def _membership(reader: Reader, subject: Syntax, region: Syntax) -> Iterator[Statement]:
    if isinstance(region, Bracket) and region.opening == r"\{" and r"\dots" not in region.names:
        values = [_number(reader.term(each)) for each in items(region.content)]
        (variable,) = _slots(reader, [subject])
        if (
            variable.name not in {each.name for each in reader.known.implicit | reader.known.explicit}
            and not reader.is_draft
        ):
            raise Undecided("the values of a constant are not used among densities")
        yield Support(variable.name, True, tuple(dict.fromkeys(values)))
    elif isinstance(region, Bracket) and region.opening in "([" and len(ends := items(region.content)) == 2:
        value = reader.term(subject)
        if not is_name(ends[1], r"\infty"):
            yield Compare(">" if region.closing == ")" else "≥", reader.term(ends[1]), value)
        yield Compare(">" if region.opening == "(" else "≥", value, reader.term(ends[0]))
    elif not (
        _is_space(region) or (spelled(subject) in reader.declared.laws and spelled(region).startswith(r"\Delta"))
    ):
        raise Undecided("this set is not used among densities")


def _is_space(region: Syntax) -> bool:
    """Whether the set asks nothing of its members: it is a whole real space, or is not specified."""
    name = spelled(region)
    return (name.startswith(r"\mathbb{R}") and not set(name) & set("_+")) or (
        font(name) == r"\mathcal" and bool(bare(region))
    )


def _number(term: Term) -> Number:
    if not isinstance(term, Number):
        raise Undecided("the values of a variable must be numbers")
    return term


def _relations(reader: Reader, given: Syntax) -> Iterator[Statement]:
    *others, last = items(given)
    if not isinstance(last, Infix) or known.LEVELS[last.signs[0].text] != known.RELATION:
        raise Undecided("this given is not understood among densities")
    for first in (*others, last.operands[0]):
        # An equation between bare laws, as in m = (p + q) / 2, holds at each value of their variable.
        named = bare(first)
        is_law = named is not None and law_key(named) in reader.declared.laws
        drawn = _variables_of_law(reader, first) if is_law else ()
        with reader.changed(bound=drawn):
            sides = [reader.term(each) for each in (first, *last.operands[1:])]
        for sign, (left, right) in zip(last.signs, pairwise(sides), strict=True):
            if sign.text in _ORDERS:
                yield _order(
                    *((left, right) if sign.text in (">", r"\ge") else (right, left)), _ORDERS[sign.text] == ">"
                )
            elif sign.text == r"\propto" and isinstance(left, Density):
                yield from _equation(reader, first, left, _normalised(left, right))
            elif sign.text in ("=", ":=", r"\equiv") and not isinstance(left, Symbol):
                yield from _equation(reader, first, left, right)
            else:
                raise Undecided("this relation is not used among densities")


def _variables_of_law(reader: Reader, law: Syntax) -> tuple[Variable, ...]:
    (density,) = reader.weights(law) or [Density(JointLaw(""), ())]
    variables = variables_of((density if density.outcomes else reader.of_everything(density.law)).outcomes)
    if len(variables) != 1:
        raise Undecided("an equation between laws of several variables needs their arguments")
    return variables


def functions_of_variables(reader: Reader) -> Iterator[Statement]:
    """Given X, the variable f(X) is independent of all others, and has no entropy if it is discrete."""
    for variable, parents in reader.usage.functions.items():
        law = reader.joint_law()
        reader.opaque.add(variable.name)
        others = sorted({*map(reader.slot, reader.usage.explicit)} - {variable, *parents}, key=repr)
        yield Separated(law, (variable,), tuple(others), parents)
        if variable.name in reader.usage.in_entropy and not any(
            reader.declared.has(each.name, "continuous") or each.name in reader.declared.values for each in parents
        ):
            yield Compare("=", reader.conditional_entropy([variable], list(parents), []), ZERO)


def _order(greater: Term, lesser: Term, is_strict: bool) -> Statement:
    if not greater.free | lesser.free or Variable in greater.kinds | lesser.kinds:
        return Compare(">" if is_strict else "≥", greater, lesser)
    high, low = place_of(greater), place_of(lesser)
    if not high.base:
        raise Undecided("an upper bound on an index is not used among densities")
    return Compare("≥", index(high.base), low.shifted(is_strict - high.offset).term)


def _normalised(density: Density, value: Term) -> Term:
    total = value
    for outcome in density.outcomes:
        if not isinstance(outcome.value, Variable):
            raise Undecided("a proportion needs variables")
        total = Total(outcome.value, outcome.variable, total)
    return divide(value, total)


def _equation(reader: Reader, written: Syntax, left: Term, right: Term) -> Iterator[Statement]:
    if Density not in left.kinds | right.kinds:
        raise Undecided("an equation between values is not used among densities")
    if isinstance(left, Density):
        shown = set(free_values(left))
        hidden = [each for each in dict.fromkeys(free_values(right)) if each in reader.known.active and not each.places]
        key = law_key(*law_heads(written)[0]) if law_heads(written) else ""
        unseen = tuple(each for each in hidden if each not in shown or each in reader.known.hidden.get(key, ()))
        if unseen and Density in right.kinds:
            raise Undecided(f"it is not clear whether {left.law.name} varies with {unseen[0].name}")
        if unseen:
            reader.usage.hidden[key] = unseen
        yield from _process(left, right)
    yield Compare("=", left, right)


def _process(left: Density, right: Term) -> Iterator[Process]:
    """The Markov property or the independence that an equation states for a whole sequence."""
    folds = nodes_of(Fold, right)
    step = folds[0].body if len(folds) == 1 else right
    if not isinstance(step, Density) or step.law != left.law or len(step.outcomes) != 1 or len(left.outcomes) != 1:
        return
    member = step.outcomes[0].variable
    given = tuple(each for each in variables_of(step.conditions) if each.name != member.name)
    before = [each for each in variables_of(step.conditions) if each.name == member.name]
    others = tuple(each for each in variables_of(left.conditions) if each.name != member.name)
    if len(member.places) != 1 or given != others or any(each.places for each in given) or before[1:]:
        return
    place = place_of(member.places[0])
    if before and [place_of(each) for each in before[0].places] not in ([place.shifted(-1)], [place.shifted(1)]):
        return
    past = [each for each in left.variables if each.places[1:] and not place_of(each.places[0]).base]
    is_whole = bool(folds) or (
        left.outcomes == step.outcomes and [place_of(p.places[1]) for p in past] == [place.shifted(-1)]
    )
    if past and is_whole and _is_factorisation(Compare("=", left, right)):
        yield Process(left.law, member.name, "a Markov chain" if before else "independent", given)


def _is_factorisation(equation: Statement) -> bool:
    """Whether it is one at a length at which all its parts show."""
    for name in equation.free:
        equation = with_index(equation, name, Place("", 4))
    equation = written_out(equation)
    return factorisation(Blocks([equation], stretched([equation]), [""]).flat(equation)) is not None


def _for_all_indices(reader: Reader, statement: Statement) -> Iterator[Statement]:
    """A given with one free running index holds for all its values."""
    running = sorted(name for name in statement.free if name in _RUNNING_LETTERS and name not in reader.known.lengths)
    is_bound_on_index = isinstance(statement, Compare) and isinstance(statement.left, Symbol)
    if is_bound_on_index or not running:
        yield statement
    elif running[1:]:
        reader.opaque.update(running)
        yield statement
    else:
        yield ForAll(index(running[0]), None, None, statement)
