"""The spellings of named laws, and what writing one says about the symbols in it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from symsml.errors import Undecided
from symsml.names.clauses import Clause
from symsml.names.occurrences import arguments
from symsml.names.ranges import is_dots
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.spelling import letter
from symsml.syntax.building import bracketed, name, numeral, replaced
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Numeral,
    Operator,
    Row,
    Script,
    Syntax,
    factors,
    infix,
    is_name,
    items,
    joined,
    names_in,
    unwrapped,
)
from symsml.syntax.vocabulary import TRANSPOSES, spellings
from symsml.terms.drawn import FURTHER_LAWS, SAMPLE_OF, row_of

Law = tuple[str, tuple[Syntax, ...]]
_NAMES = spellings(
    r"""normal N Normal Gaussian; uniform U Unif Uniform; exponential Exp Expo Exponential; gamma \Gamma Gamma Gam Ga;
    chi_squared \chi; beta Beta Bet Be; laplace Laplace Lap; bernoulli Bernoulli Bern Ber; binomial Binomial Binom Bin;
    poisson Poisson Poiss Pois Poi Po; student t Student St StudentT Student-t;
    inverse_gamma InvGamma InverseGamma Inv-Gamma Inverse-Gamma InvGam IG; dirichlet Dir Dirichlet;
    categorical Cat Categorical; multinomial Mult Multi Multinomial; geometric Geometric Geom Geo;
    wishart Wishart Wish Wi W"""
)
# Commands around a law: it is that of each entry of a vector; it is geometric and counts from 0; or from 1.
SAMPLE, FROM_ZERO, FROM_ONE = "sample", "failures", "trials"
OF_WEIGHTS = ("dirichlet", "categorical", "multinomial")
_DIMENSIONS = frozenset("dDkKnNmMJp")


def named_law(node: Syntax) -> Law | None:
    """The law's name in `LAWS` or `FURTHER_LAWS`, and its parameters."""
    if isinstance(node, Command) and node.name in (SAMPLE, FROM_ZERO, FROM_ONE):
        inner = named_law(node.arguments[0])
        return inner and (SAMPLE_OF + inner[0] if node.name == SAMPLE else node.name, inner[1])
    head, *rest = factors(node)
    if is_name(head, r"\mathrm{Student-}") and rest:
        head, *rest = rest
    named = reference(head)
    law = named and _NAMES.get(letter(named.base))
    if named and (named.base == "W" or (named.power and law != "chi_squared")):
        return None  # W(a, b) is any function, and a law to the power -1 is another law.
    if named and law and law in ("chi_squared", "student") and len(named.lower) == 1 and not rest:
        return law, named.lower
    if law and len(rest) == 1 and isinstance(rest[0], Bracket) and rest[0].opening in "([":
        parameters = items(rest[0].content)
        if law in OF_WEIGHTS and (listed := listed_vector(parameters[law == "multinomial" :])):
            return law, (*parameters[: law == "multinomial"], listed[0])
        if len(parameters) == row_of(law).arity and not joined(rest[0].content, ";", r"\mid"):
            return law, parameters
    return None


def listed_vector(parts: tuple[Syntax, ...]) -> tuple[Name, Syntax] | None:
    """The letter and the size in `α_1, …, α_K`."""
    match parts:
        case (Bracket("(" | "[", content),):
            return listed_vector(items(content))
        case (*firsts, dots, Script(Name() as base, Name() as last, None)) if firsts and is_dots(dots):
            expected = [Script(base, numeral(place), None, span=base.span) for place, _ in enumerate(firsts, 1)]
            return (base, last) if firsts == expected else None
    return None


def _normal_density(node: Syntax) -> tuple[Syntax, ...] | None:
    """The variable, the mean and the variance in N(z; μ, σ²)."""
    match factors(node):
        case Name(text), Bracket(content=content) if _NAMES.get(letter(text)) == "normal":
            parts = arguments(content)
            return parts if len(parts) == 3 and bare(parts[0]) and joined(content, ";", r"\mid") else None
    return None


def measured_laws(head: Reference, bracket: Bracket) -> list[Law]:
    """The two named laws of a divergence, or the one of an entropy; otherwise none."""
    base, script = letter(head.base), "".join(letter(part) for part in (*map(spelled, head.lower), *head.words))
    is_divergence = (base, script) in (("KL", ""), ("D", "KL"))
    if not (is_divergence or (base in ("H", "h") and not script)) or head.upper or head.mark:
        return []
    written = items(bracket.content, r"\|", ",")
    densities = [_normal_density(part) for part in written]
    if all(densities) and len({each[0] for each in densities if each}) == 1 and len(written) == 1 + is_divergence:
        return [("normal", each[1:]) for each in densities if each]
    laws = [named_law(part) for part in written]
    return list(filter(None, laws)) if all(laws) and len(laws) == 1 + is_divergence else []


def with_bar_first(node: Syntax) -> Syntax:
    """In `x | z ~ law` the bar binds more tightly than the relation, unlike everywhere else."""
    if not (isinstance(node, Infix) and joined(node, r"\mid") and len(node.operands) == 2):
        return node
    *conditions, last = items(node.operands[1])
    if not (isinstance(last, Infix) and last.signs[-1].text == r"\sim" and named_law(last.operands[-1])):
        return node
    final = Infix(last.operands[:-1], last.signs[:-1], span=last.span) if last.signs[1:] else last.operands[0]
    subject = infix(r"\mid", node.operands[0], infix(",", *conditions, final))
    return infix(r"\sim", bracketed(subject), last.operands[-1])


def with_named_laws(claims: list[Clause], givens: list[Clause]) -> tuple[list[Clause], list[Clause]]:
    """Conditional and further laws as statements, and the declarations that the laws imply."""
    claims = [c.rewritten(with_bar_first) if joined(c.detail, r"\mid") else c for c in claims]
    restated = [each for clause in givens for each in _restated(clause)]
    if any(clause.kind == "law" or joined(clause.detail, r"\sim") for clause in restated):
        restated += _vectors_by_use(claims, restated)
        for clause in [c for c in restated if c.kind == "statement" and joined(c.detail, r"\sim")]:
            restated += _shape_of_variable(clause, restated)
    for place, claim in enumerate(claims):
        if joined(claim.detail, r"\sim"):
            restated += _vectors_of_noise(restated)
        if claim.detail and not {"KL", "D", "H", "h"}.isdisjoint(map(letter, claim.names)):
            claims[place], implied = _with_measures_sized(claim, claim.detail, restated)
            restated += implied
    return claims, restated


def _restated(clause: Clause) -> list[Clause]:
    if clause.kind == "statement" and joined(clause.detail, r"\mid"):
        assert clause.detail is not None
        detail = with_bar_first(clause.detail)
        if detail is not clause.detail:
            return _restated(replace(clause, kind="law", subjects=detail.children[:1], detail=detail.children[1]))
    law = named_law(clause.detail) if clause.kind == "law" and clause.detail else None
    if not (law and clause.detail):
        return [clause]
    if law[0] not in FURTHER_LAWS and not any(joined(unwrapped(each), r"\mid") for each in clause.subjects):
        return [clause]
    variables = [v for each in clause.subjects for part in items(unwrapped(each), r"\mid") for v in items(part)]
    random = Clause(clause.source, "properties", tuple(filter(bare, variables)), properties=("random",))
    stated = [infix(r"\sim", subject, clause.detail) for subject in clause.subjects]
    if not random.subjects:
        raise Undecided("this law can be given only to a variable")
    return [random, *[replace(clause, kind="statement", subjects=(), detail=each) for each in stated]]


def _is_identity(node: Syntax) -> bool:
    base = node.base if isinstance(node, Script) else node
    return isinstance(base, Name) and letter(base.text) == "I"


def _sides(node: Syntax, givens: list[Clause]) -> tuple[Syntax, ...]:
    """The declared numbers of rows and columns of a symbol, or of rows alone."""
    if isinstance(node, Script) and _is_identity(node) and node.sub:
        return (node.sub,)
    for clause in givens:
        if node in clause.subjects and clause.kind == "set" and isinstance(clause.detail, Script) and clause.detail.sup:
            return items(clause.detail.sup, r"\times")
        if node in clause.subjects and clause.kind == "law" and clause.detail and (law := named_law(clause.detail)):
            rows = _first_rows(law[1], givens)
            return (rows,) if rows else ()
    return ()


def _rows(node: Syntax, givens: list[Clause]) -> Syntax | None:
    """The number of rows of a sum of products, if the declarations show it."""
    node = unwrapped(node)
    if sides := _sides(node, givens):
        return sides[0]
    if isinstance(node, Script) and is_name(node.sup, *TRANSPOSES):
        sides = _sides(node.base, givens)
        return sides[1] if sides[1:] else numeral(1)
    if isinstance(node, Row) or (isinstance(node, Infix) and joined(node, "+", "-")):
        return _first_rows(node.factors if isinstance(node, Row) else node.operands, givens)
    return None


def _first_rows(nodes: tuple[Syntax, ...], givens: list[Clause]) -> Syntax | None:
    return next(filter(None, (_rows(node, givens) for node in nodes)), None)


def _is_declared(node: Syntax, givens: list[Clause]) -> bool:
    return any(
        node in clause.subjects if clause.kind == "set" else clause.defines and clause.parts[0].children[0] == node
        for clause in givens
    )


def _vector(source: str, subject: Syntax, size: Syntax) -> Clause:
    return Clause(source, "set", (subject,), Script(name(r"\mathbb{R}"), None, size, span=subject.span))


def _shape_of_variable(clause: Clause, givens: list[Clause]) -> list[Clause]:
    subject, written = clause.parts[0].children[:2]
    variable, law = items(unwrapped(subject), r"\mid")[0], named_law(written)
    if law and law[0] == "wishart" and bare(variable) and not _is_declared(variable, givens):
        scales = [sides for each in law[1] if (sides := _sides(each, givens))]
        return [_vector(clause.source, variable, infix(r"\times", sides[0], sides[0])) for sides in scales[:1]]
    if not law or law[0] not in ("normal", "dirichlet", "multinomial") or _is_declared(variable, givens):
        return []
    size = _first_rows(law[1][::-1], givens)
    return [_vector(clause.source, variable, size)] if size and size != numeral(1) and bare(variable) else []


def _vectors_by_use(claims: list[Clause], givens: list[Clause]) -> list[Clause]:
    """In a hierarchical model, a variable with a covariance such as σ²I is a vector that fits what multiplies it."""
    laws = [(clause.subjects, clause.detail) for clause in givens if clause.kind == "law"]
    stated = [clause.parts[0] for clause in givens if clause.kind == "statement" and joined(clause.detail, r"\sim")]
    laws += [(each.children[:1], each.children[1]) for each in stated]
    if not any(joined(unwrapped(subjects[0]), r"\mid") for subjects, _ in laws):
        return []
    nodes = [node for clause in claims + givens for part in clause.parts for node in part.walk()]
    pairs = [pair for node in nodes if isinstance(node, Row) for pair in pairwise(node.factors)]
    sizes = {side for clause in givens for subject in clause.subjects for side in _sides(subject, givens)}
    sizes |= {side for node in nodes if _is_identity(node) for side in _sides(node, givens)}
    taken = names_in(claims + givens)
    only = list(sizes) or [name(each) for each in "dnm" if each not in taken][:1]
    added: list[Clause] = []
    for subjects, written in laws:
        law, parameters = (written and named_law(written)) or ("", ())
        if law != "normal" or not any(map(_is_identity, factors(parameters[1]))):
            continue
        for variable in (items(unwrapped(each), r"\mid")[0] for each in subjects):
            columns = [
                sides[1] for first, second in pairs if second == variable if (sides := _sides(first, givens))[1:]
            ]
            size = _first_rows(parameters, givens + added) or next(iter(columns or only[: len(only) == 1]), None)
            # The last factor of the mean is a vector too, unless a matrix stands before it.
            scaled = [factors(part)[-1] for part in items(parameters[0], "+", "-") if not _rows(part, givens)]
            vectors = [each for each in (variable, *scaled) if bare(each) and letter(spelled(each)) not in "01"]
            added += [_vector("", each, size) for each in vectors if size and not _is_declared(each, givens + added)]
    return added


def _vectors_of_noise(givens: list[Clause]) -> list[Clause]:
    """The ε of `ε ~ N(0, I)` has the only size that the givens declare."""
    sizes = {side for clause in givens for subject in clause.subjects for side in _sides(subject, givens)}
    return [
        _vector(clause.source, subject, *sizes)
        for clause in givens
        if len(sizes) == 1 and clause.kind == "law" and clause.detail and (law := named_law(clause.detail))
        for subject in clause.subjects
        if any(map(_is_identity, factors(law[1][-1]))) and bare(subject) and not _sides(subject, givens)
    ]


def _measures(root: Syntax) -> Iterator[tuple[Syntax, list[Law]]]:
    for node in root.walk():
        for first, second in pairwise(node.factors if isinstance(node, Row) else ()):
            if isinstance(second, Bracket) and (head := reference(first)) and (laws := measured_laws(head, second)):
                yield Row((first, second), span=node.span), laws


def _with_measures_sized(claim: Clause, root: Syntax, givens: list[Clause]) -> tuple[Clause, list[Clause]]:
    """The σ of a normal law is positive, and beside a matrix its mean is a vector and its Σ definite."""
    measures = list(_measures(root))
    mentioned = names_in(givens)
    added: list[Clause] = []
    identities: dict[int, Syntax] = {}
    for _, laws in measures:
        normals = [parameters for law, parameters in laws if law == "normal"]
        for _, spread in normals:
            deviation = _deviation(factors(spread)[0])
            if deviation and mentioned.isdisjoint(_letters(deviation)):
                added.append(Clause(claim.source, "statement", detail=infix(">", deviation, numeral(0))))
        size = _first_rows(tuple(part for pair in normals for part in pair), givens)
        if size is None and any(looks_like_matrix(part) for _, spread in normals for part in factors(spread)):
            size = _dimension(root, [written for written, _ in measures], mentioned)
        for mean, spread in normals if size and size != numeral(1) else ():
            assert size is not None
            unsized = [part for part in factors(spread) if isinstance(part, Name) and _is_identity(part)]
            identities |= {id(part): Script(part, size, None, span=part.span) for part in unsized}
            if bare(mean) and letter(spelled(mean)) not in ("0", "1") and not _is_declared(mean, givens):
                added.append(_vector(claim.source, mean, size))
            if bare(spread) and not _is_identity(spread) and not _is_declared(spread, givens):
                added.append(_vector(claim.source, spread, infix(r"\times", size, size)))
    return replace(claim, detail=replaced(root, identities)) if identities else claim, list(dict.fromkeys(added))


def _letters(symbol: Syntax) -> frozenset[str]:
    return (symbol.base if isinstance(symbol, Script) else symbol).names


def _deviation(node: Syntax) -> Syntax | None:
    """The σ of σ²."""
    if not (isinstance(node, Script) and isinstance(node.sup, Numeral) and node.sup.text == "2"):
        return None
    root = replace(node, sup=None) if node.sub else node.base
    return root if bare(root) else None


def looks_like_matrix(node: Syntax) -> bool:
    named = bare(node)
    return _is_identity(node) or bool(named and letter(named.base) == r"\Sigma")


def _dimension(root: Syntax, measures: list[Syntax], mentioned: frozenset[str]) -> Syntax | None:
    """The one letter that can only be the dimension, a new one if there is none, or None if that is unclear."""
    parameters = frozenset().union(*[measure.children[1].names for measure in measures])
    outside = _plain_letters(root, frozenset(part for measure in measures for part in measure.children))
    left = outside - parameters - mentioned - {"T", "I", "e"}
    if left:
        return name(min(left)) if len(left) == 1 and left <= _DIMENSIONS else None
    return next((name(each) for each in "dnm" if each not in root.names | mentioned), None)


def _plain_letters(node: Syntax, skipped: frozenset[Syntax]) -> frozenset[str]:
    """The free Latin letters that neither have a subscript nor stand in one."""
    if node in skipped or (isinstance(node, Script) and node.sub and reference(node)):
        return frozenset()
    if isinstance(node, Name):
        return node.names if len(node.text) == 1 else frozenset()
    inner = frozenset().union(*[_plain_letters(child, skipped) for child in node.children])
    return inner - node.sub.names if isinstance(node, Operator) and node.sub else inner
