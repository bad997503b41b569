"""What a description of a function or a set declares without saying so.

`f is L-smooth` makes f a function, its arguments vectors, and f^* its least value. `C is convex` gives Π_C a meaning.
"""

from collections.abc import Iterator
from dataclasses import replace

from symsml.errors import Undecided
from symsml.names.clauses import Clause
from symsml.names.letters import GREEK_VECTORS
from symsml.names.optimisation.words import has
from symsml.names.references import Reference, bare, reference
from symsml.names.spelling import letter
from symsml.syntax.building import bracketed, name, numeral, power
from symsml.syntax.tree import (
    Bracket,
    Command,
    Infix,
    Name,
    Operator,
    Row,
    Script,
    Syntax,
    Words,
    factors,
    infix,
    is_name,
    items,
    joined,
    names_in,
    unwrapped,
)

REALS = r"\mathbb{R}"
_PROJECTIONS = (r"\Pi", "P", r"\mathcal{P}", r"\mathrm{proj}", r"\mathrm{Proj}", r"\mathrm{P}")


def said(clause: Clause) -> tuple[Syntax, str, tuple[Syntax, ...]] | None:
    """The subject, the trait and the values, if the clause describes a function or a set."""
    match clause.detail:
        case Command("has", (subject, Words(trait), *values)):
            return subject, trait, tuple(values)
    return None


def with_descriptions(claims: list[Clause], givens: list[Clause]) -> list[Clause]:
    """The givens, with all that their descriptions of functions and sets declare."""
    givens = [each for clause in givens for each in _in_words(clause)]
    if not any(map(said, givens)):
        if not any(clause.properties == ("differentiable",) for clause in givens):
            return givens
        givens = _with_objectives(claims, givens)
        if not any(map(said, givens)):
            return givens
    givens = [clause for clause in givens if not _only_explains_projection(clause)]
    described = {found[0] for found in map(said, givens) if found}
    givens = [each for clause in givens for each in _minimiser(clause, described)]
    givens = [clause for clause in givens if not _only_names_arguments(clause, described, claims + givens)]
    space = _only_space(claims + givens)
    givens = _with_sets(claims, givens, space)
    mapped = {named.family for clause in givens if clause.kind == "map" for named in clause.named}
    for clause in list(givens):
        subject, trait, _ = said(clause) or (None, "set", ())
        if subject is not None and trait not in ("set", "convex set"):
            if (named := bare(subject)) is None:
                raise Undecided(f"only a named function, such as f, can be called {trait}")
            if named.family not in mapped:
                mapped.add(named.family)
                givens.append(Clause(clause.source, "map", (subject,), name(REALS), domain=space))
    return givens + _points(claims + givens, space)


def _with_objectives(claims: list[Clause], givens: list[Clause]) -> list[Clause]:
    """A differentiable function is described too, if the claim takes its gradient at an iterate."""
    gradients = [n.body for c in claims for n in c.nodes if isinstance(n, Operator) and n.name == "nabla" and not n.sub]
    calls = [factors(body) for body in gradients if factors(body)[1:]]
    at_iterates = {call[0] for call in calls if (point := bare(unwrapped(call[1]))) and "_" in point.plain}
    defined = {clause.defines[0] for clause in givens if clause.defines}
    return [
        Clause(clause.source, "statement", detail=has(clause.subjects[0], "differentiable"))
        if clause.properties == ("differentiable",)
        and {*clause.subjects} <= at_iterates
        and not clause.subjects[1:]
        and defined.isdisjoint(clause.named)
        else clause
        for clause in givens
    ]


def _only_explains_projection(clause: Clause) -> bool:
    """Whether it says of Π_C, in words or as an argmin, what that means anyway."""
    subject, trait, values = said(clause) or (clause.parts[0], "", ())
    if trait == "projector":
        named = bare(subject)
        if named is None or named.base not in _PROJECTIONS or named.lower != values:
            raise Undecided(r"write the projection onto C as \Pi_C")
        return True
    match clause.defines:
        case named, (point,), Operator("argmin", Infix((Name() as nearest, region)) as under, None, distance):
            if isinstance(distance, Script) and {distance.sub, distance.sup} <= {None, numeral(2)}:
                distance = distance.base
            gaps = [infix("-", nearest, name(point.plain)), infix("-", name(point.plain), nearest)]
            is_nearest = distance in [bracketed(gap, r"\|", r"\|") for gap in gaps] and joined(under, r"\in")
            return is_nearest and named.base in _PROJECTIONS and named.lower == (region,)
    return False


def _stating(clause: Clause, detail: Syntax) -> Clause:
    return replace(clause, kind="statement", subjects=(), detail=detail)


def _in_words(clause: Clause) -> list[Clause]:
    """g ∈ ∂f(x), x ∈ argmin f and C ⊆ R^d, as the descriptions that they are."""
    match clause.kind, clause.detail:
        case "set", Row((Name(r"\partial"), function, Bracket("(", point))):
            return [_stating(clause, has(function, "subgradient", each, point)) for each in clause.subjects]
        case "set", Operator("argmin", None, None, Name() as function):
            return [_stating(clause, has(function, "least", each)) for each in clause.subjects]
        case "set", Operator("argmin", under, None, Row((Name() as function, Bracket("(", point)))) if under:
            variable, *region = items(under, r"\in")
            if variable == point and letter(function.text) in (*"fFghJL", r"\ell"):
                sets = [each for each in region if not _is_space(each)]
                return [_stating(clause, has(function, "least", each, *sets)) for each in clause.subjects]
        case "statement", Infix((subject, space), (sign,)) if sign.text in (r"\subseteq", r"\subset"):
            if _is_space(space):
                return [_stating(clause, has(subject, "set", space))]
    return [clause]


def _minimiser(clause: Clause, described: set[Syntax]) -> list[Clause]:
    """x^* = argmin f says of a described f what x^* ∈ argmin f does."""
    match clause.defines:
        case _, None, Operator("argmin") as optimum if factors(optimum.body)[0] in described:
            found = _in_words(replace(clause, kind="set", subjects=clause.parts[0].children[:1], detail=optimum))
            return found if said(found[0]) else [clause]
    return [clause]


def _only_names_arguments(clause: Clause, described: set[Syntax], clauses: list[Clause]) -> bool:
    """Whether it says that a described f depends on x, where f(x) shows as much."""
    if clause.kind != "dependence" or clause.detail is None or not described.issuperset(clause.subjects):
        return False
    calls = [use for each in clauses for use in each.survey.uses if use.reference in clause.named]
    return clause.detail.names <= frozenset().union(*[use.argument.names for use in calls if use.argument])


def _is_space(node: Syntax | None) -> bool:
    named = reference(node) if node else None
    return named is not None and named.plain == REALS


def _only_space(clauses: list[Clause]) -> Syntax:
    """The space on which an undeclared function is taken to act."""
    stated = [clause.domain for clause in clauses if clause.domain and _is_space(clause.domain)]
    stated += [found[2][0] for found in map(said, clauses) if found and found[1] == "set" and found[2]]
    declared = [c.detail for c in clauses if c.kind == "set" and isinstance(c.detail, Script) and _is_space(c.detail)]
    spaces = stated + [each for each in declared if not joined(each.sup, r"\times")] + declared
    if spaces:
        return spaces[0]
    nodes = [node for clause in clauses for part in clause.parts for node in part.walk()]
    if not any(
        getattr(node, "opening", "") in (r"\|", r"\langle") or getattr(node, "name", "") == "nabla" for node in nodes
    ):
        return name(REALS)
    taken = names_in(clauses)
    return power(name(REALS), name(next(size for size in (*"dnpm", r"\tilde{d}") if size not in taken)))


def _with_sets(claims: list[Clause], givens: list[Clause], space: Syntax) -> list[Clause]:
    """Each set is described once, its members are points, and a projection on a convex one is a function."""
    described = [found for found in map(said, givens) if found]
    holders = [clause.detail for clause in givens if clause.kind == "set"]
    uses = [use for clause in claims + givens for use in clause.survey.uses if use.argument]
    projections = [use.reference for use in uses if use.reference.base in _PROJECTIONS]
    holders += [index for named in projections for index in named.lower]
    sets = dict.fromkeys(s for s, trait, _ in described if trait == "set" or (trait == "convex" and s in holders))
    kept = [clause for clause in givens if not ((found := said(clause)) and found[0] in sets)]
    source = givens[0].source
    for region in sets:
        own = [(trait, values) for subject, trait, values in described if subject == region]
        ambient = next((values[0] for trait, values in own if trait == "set" and values), space)
        is_convex = any(trait == "convex" for trait, _ in own)
        kept.append(Clause(source, "statement", detail=has(region, "convex set" if is_convex else "set", ambient)))
        kept += [replace(c, detail=ambient, conditions=()) for c in givens if c.kind == "set" and c.detail == region]
        for base in dict.fromkeys(named.base for named in projections if named.lower == (region,) and is_convex):
            head = Script(name(base), region, None, span=region.span)
            kept.append(Clause(source, "map", (head,), ambient, domain=ambient))
            kept.append(Clause(source, "statement", detail=has(head, "projection", region)))
    return kept


def _points(clauses: list[Clause], space: Syntax) -> list[Clause]:
    """Declarations of the undeclared symbols that stand where only a vector can."""
    if not isinstance(space, Script):
        return []
    functions = {named.family for clause in clauses if clause.domain == space for named in clause.named}
    declared = {named.family for clause in clauses if clause.kind in ("set", "map") for named in clause.named}
    places = [
        use.argument.content
        for c in clauses
        for use in c.survey.uses
        if use.argument and use.reference.family in functions
    ]
    for clause in clauses:
        subject = said(clause)
        places += (
            subject[2][: 1 + (subject[1] == "subgradient")]
            if subject and subject[1] in ("least", "subgradient")
            else ()
        )
        for node in (node for part in clause.parts for node in part.walk()):
            places += items(node.content) if isinstance(node, Bracket) and node.opening in (r"\|", r"\langle") else ()
    found = {named.family: node for place in places for node, named in _summands(place)}
    for clause in clauses:
        if clause.defines and clause.defines[1] is None and clause.defines[0].family in found:
            found = {named.family: node for node, named in _summands(clause.defines[2])} | found
    # Declaring the x of "for all x" would make x_t an entry of it.
    families = {use.reference.base for clause in clauses for use in clause.survey.uses if use.reference.indices}
    declared |= {name for clause in clauses for name in _quantified(clause)} & families
    source = clauses[0].source
    return [Clause(source, "set", (_general(node),), space) for key, node in found.items() if key not in declared]


def with_shapes_of_recurrences(givens: list[Clause]) -> list[Clause]:
    """An undeclared m_t in `m_t = β m_{t-1} + (1 - β) g_t` has the shape of g_t."""
    equations = [clause for clause in givens if clause.kind == "statement" and joined(clause.detail, "=", ":=")]
    if not equations:
        return givens
    sets = {named.family: clause.detail for clause in givens if clause.kind == "set" for named in clause.named}
    found = []
    for clause in equations:
        assert clause.detail is not None
        head, body = clause.detail.children[:2]
        if not (named := bare(head)) or not named.lower or not sets.keys().isdisjoint((named.family, named.base)):
            continue
        # A factor that is an array would change the shape.
        terms = [each.family for _, each in _summands(body)]
        arrays = [
            use.reference.family for use in clause.survey.uses if isinstance(sets.get(use.reference.family), Script)
        ]
        spaces = {sets[family] for family in arrays}
        if named.family in terms and len(spaces) == 1 and sorted(arrays) == sorted(t for t in terms if t in arrays):
            found += [Clause(clause.source, "set", (_general(head),), space) for space in spaces if _is_space(space)]
    return givens + found


def _quantified(clause: Clause) -> set[str]:
    """The names that a "for all" or an operator of the clause binds."""
    bound = {index.name for index in clause.over}.union(*[use.bound for use in clause.survey.uses])
    return bound.union(*[condition.children[0].names for condition in clause.conditions if condition.children])


def _summands(node: Syntax) -> Iterator[tuple[Syntax, Reference]]:
    """The symbols of which the node is a linear combination."""
    node = unwrapped(node)
    if joined(node, "+", "-"):
        yield from (found for part in items(node, "+", "-") for found in _summands(part))
    elif (named := bare(last := factors(node)[-1])) and not is_name(last, r"\cdot", r"\dots"):
        stem = letter(named.base)
        if (len(stem) == 1 and stem.islower()) or stem in GREEK_VECTORS:
            yield last, named


def _general(node: Syntax) -> Syntax:
    """x_t for x_{t+1}, x_0 or x_T, so that a declaration covers the whole sequence."""
    if not isinstance(node, Script) or node.sub is None or not (named := bare(node)) or len(named.lower) != 1:
        return node
    return replace(node, sub=name(min(node.sub.names & set("ijkt"), default="t")))
