"""A sample x_1, …, x_n that is drawn given a parameter, as one vector x."""

from symsml.errors import attempt
from symsml.names.law_notation import SAMPLE, listed_vector
from symsml.names.models.statements import Stated, called_independent, stated
from symsml.names.ranges import listed
from symsml.names.rewriting import rewritten, with_children
from symsml.syntax.building import name, numeral, power
from symsml.syntax.tree import Command, Infix, Name, Script, Syntax, infix, items, joined

Sample = tuple[Name, Syntax]  # the letter, and the number of members


def _sample(parts: tuple[Syntax, ...]) -> Sample | None:
    """The sample in `x_1, …, x_n` or `x_{1:n}`."""
    match parts:
        case (Script(Name() as base, Infix((first, last)) as stretch, None),) if joined(stretch, ":"):
            return (base, last) if first == numeral(1) else None
    return listed_vector(parts)


def _is_whole(variables: tuple[Syntax, ...], ranges: tuple[Syntax, ...], sample: Sample) -> bool:
    """Whether they are the sample, or x_i for every i."""
    match variables:
        case (Script(base, Name("i" | "j" | "k" | "n" | "t") as index, None),) if index != sample[1]:
            whole = ([index], [infix(r"\le", numeral(1), index, sample[1])])
            return base == sample[0] and all(attempt(listed, each) in whole for each in ranges)
    return not ranges and _sample(variables) == sample


def with_sample_as_vector(trees: list[Syntax]) -> list[Syntax]:
    """Only if the claim is conditional on all of a sample, and one given has the law of its members."""
    claim, *givens = trees
    if law := stated(claim):
        claim = law.tree()
    barred = [node.children[1] for node in claim.walk() if joined(node, r"\mid")]
    laws = [law for law in map(stated, givens) if law]
    samples = {found for parts in (*map(items, barred), *[law.variables for law in laws]) if (found := _sample(parts))}
    if len(samples) != 1 or not barred:
        return trees
    (sample,) = samples
    vector, count = sample
    drawing = [law for law in laws if _is_whole(law.variables, law.ranges, sample)]
    if len(drawing) != 1:
        return trees
    parents = [each for law in laws for each in law.variables if each in drawing[0].law.walk()]
    conditions = drawing[0].conditions or tuple(parents)
    if not conditions or any(vector.text in each.names for each in (*conditions, drawing[0].law)):
        return trees

    def whole(node: Syntax) -> Syntax:
        return with_children(node, lambda part: vector if _sample(items(part)) == sample else part)

    claim = rewritten(claim, lambda node: whole(node) if joined(node, r"\mid") else node)
    if any(node.children[1] != vector for node in claim.walk() if joined(node, r"\mid")):
        return trees
    others = [each for each in givens if stated(each) != drawing[0] and not _says_independent(each, sample, conditions)]
    drawn = Stated((vector,), conditions, Command(SAMPLE, (drawing[0].law,), span=drawing[0].law.span))
    return [claim, *others, infix(r"\in", vector, power(name(r"\mathbb{R}"), count)), drawn.tree()]


def _says_independent(given: Syntax, sample: Sample, conditions: tuple[Syntax, ...]) -> bool:
    first, *rest = items(given, r"\mid")
    *earlier, last = items(first)
    subject = called_independent(last)
    is_given_them = not rest or (len(rest) == 1 and items(rest[0]) == conditions)
    return subject is not None and is_given_them and _is_whole((*earlier, subject), (), sample)
