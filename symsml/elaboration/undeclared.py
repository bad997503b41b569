"""An undeclared symbol is a real scalar, unless its spelling says that the author meant more by it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, permutations

from symsml.elaboration.context import Context
from symsml.elaboration.symbols import missing_shape
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt
from symsml.names.letters import EPSILONS
from symsml.names.occurrences import head
from symsml.names.references import Reference, reference
from symsml.names.shorthands.increments import incremented
from symsml.names.spelling import accents, capital, font, is_bold, is_capital, letter, shown, unaccented
from symsml.names.table import Scope, dimensions
from symsml.syntax.tree import Row, factors, is_name, items, joined
from symsml.terms import (
    Apply,
    Call,
    Compare,
    Entry,
    Expectation,
    Mul,
    Named,
    Node,
    Number,
    Pow,
    Statement,
    Symbol,
    Term,
)
from symsml.terms.build import conjuncts, is_equation

_FITTED = Doubt(
    "undeclared-random",
    "open",
    ("a function with a hat is fixed", "it is fitted to random data"),
    r"write E_D[\hat f_D(x)], or declare it",
)
_SUMMED = Doubt("repeated-index", "usual", ("a repeated index is free", "a repeated index is summed"), r"write \sum")
RADIANS = Doubt("degrees", "usual", ("angles are in radians", "angles are in degrees"), r"write the angle with \pi")
_ANGLES = ("arcsin", "arccos", "arctan")
_TWINS = {r"\varepsilon": r"\epsilon", r"\varphi": r"\phi", r"\vartheta": r"\theta"}  # two shapes of one letter
_UNITS = ("i", "j", r"\imath", r"\jmath", r"\mathrm{i}", r"\mathrm{j}")  # spellings of the imaginary unit
_OPERATIONS = frozenset([r"\bar", r"\dot", r"\ddot"])  # accents that mean a mean or a derivative


def check_undeclared(context: Context, named: Reference, key: str) -> None:
    scope, found = context.scope, context.found
    _refuse(scope, named, key)
    if _is_doubtful_member(context, named, key) or _has_usual_meaning(scope, named, key):
        found.opaque.add(key)
    if named.base == "e" and named.lower:
        found.doubts.append(rf"{shown(key)} is read as a scalar: define a unit vector by its entries, \delta_{{ij}}")
    if scope.sets and any(letter(other) == letter(key) and scope.is_array(other) for other in scope.sets):
        found.doubts.append(f"{shown(key)} is read as a scalar: declare its shape")
    if not named.indices and named.indexed in scope.families.keys:
        found.doubts.append(rf"declare {key} as a vector, as in {key} \in \mathbb{{R}}^n")
        if any(joined(part, r"\cdot") for part in scope.claim_nodes):
            found.opaque.add(key)  # x · y beside the x_i may be an inner product


def _refuse(scope: Scope, named: Reference, key: str) -> None:
    if is_bold(named.base) and len(named.lower) < 2 and key not in scope.random:
        raise missing_shape(f"declare the shape of {shown(key)}", key)
    if named.plain in ("E", r"\mathbf{E}") and (scope.random or _stands_before_variable(scope, named)):
        raise Ambiguous("write an expectation with brackets, as in E[X]")
    member = Reference(unaccented(key)).indexed if accents(key)[:1] == (r"\bar",) else ""
    if member in scope.random and key not in scope.mentioned:
        given = rf"{key} := \frac{{1}}{{n}} \sum_{{i=1}}^n {shown(member)}"
        raise Ambiguous(f"define the sample mean, as in {given}", Code.UNDEFINED_NAME, given)
    if named.primes or named.mark in ("+", r"\dagger", r"\perp") or (named.mark and is_capital(key)):
        origin = scope.key(replace(named.unprimed, mark=""))
        differentiates = named.primes and any(clause.survey.differentiates for clause in scope.clauses)
        if scope.is_array(origin) or origin in scope.definitions or differentiates:
            raise Ambiguous(
                rf"define or declare {named.plain}; a transpose is ^\top and a derivative \frac{{d}}{{dx}}",
                Code.UNDEFINED_NAME,
            )


def _stands_before_variable(scope: Scope, named: Reference) -> bool:
    """Whether the letter is followed by an undeclared X, Y or Z wherever it stands, as in E X^2."""
    rows = map(factors, scope.claim_nodes)
    following = [head(second) for parts in rows for first, second in pairwise(parts) if is_name(first, named.plain)]
    return bool(following) and all(each and each.text in "XYZ" and not scope.is_known(each.text) for each in following)


def _is_doubtful_member(context: Context, named: Reference, key: str) -> bool:
    """Whether its scripts may be other than they were taken for: indices, labels, or x^{(k)} a power."""
    if not named.indices:
        return False
    scope = context.scope
    is_label = named.plain in scope.families.labels and named.plain not in scope.sizes
    is_bound = key == named.plain and any(name in context.bound for index in named.indices for name in index.names)
    return is_label or is_bound or (bool(named.upper) and replace(named, upper=()).plain in scope.values)


def _has_usual_meaning(scope: Scope, named: Reference, key: str) -> bool:
    base = named.base
    is_decorated = font(base) == r"\mathrm" or not _OPERATIONS.isdisjoint(accents(base)[:1])
    if incremented(base):
        return not _is_any_change(scope, named)
    if is_decorated and key not in scope.mentioned:
        return True
    # Beside a random variable, these are its mean and its deviation.
    if base in (r"\mu", r"\sigma") and key not in scope.mentioned and any(c.survey.averages for c in scope.claims):
        return True
    if named.lower or named.words or named.mark:
        return (
            (named.mark in ("+", "-", r"\dagger", r"\perp") and not named.primes)
            or named.words in (("+",), ("-",))  # the positive part
            or (base in ("C", r"\delta") and named.power is not None)  # a binomial coefficient, Kronecker's delta
            or ("*" in named.words and bool(named.lower))  # a row or a column
            or (bool(named.upper) and scope.is_array(scope.key(replace(named, upper=()))))  # an entry
            or (base in EPSILONS and len(named.lower) in (2, 3) and key not in scope.mentioned)  # Levi-Civita's
            or (base == "D" and bool(named.lower))  # a derivative
            or (base.islower() and len(named.lower) == 2 and scope.is_array(base.upper()))  # an entry
        )
    if base == r"\delta":
        uses = (use for clause in scope.claims for use in clause.survey.uses if use.reference.base == base)
        return isinstance(named.power, Row) or all(use.argument for use in uses)  # Kronecker's or Dirac's
    if base in _TWINS and _TWINS[base] in scope.names:
        return True
    # The x of a given about X = x stands for every value.
    is_any_value = base.upper() in scope.random and not any(base in claim.names for claim in scope.claims)
    return is_any_value or (key == "i" and key not in scope.integers)  # the imaginary unit


def _is_any_change(scope: Scope, named: Reference) -> bool:
    """Whether an increment may be anything: it stands on every side, and no given determines what it changes."""
    changed = incremented(named.base)
    if any(changed in clause.names for clause in scope.givens if clause.kind != "set"):
        return False
    # Beside x_t and x_{t+1}, or x and x', it may be their difference.
    uses = [use.reference for claim in scope.claims for use in claim.survey.uses]
    if {each.plain for each in uses if letter(each.base) == letter(changed)} - {replace(named, base=changed).plain}:
        return False
    claims = [claim.parts[0] for claim in scope.claims]
    sides = [side for claim in claims for side in items(claim, "=", "<", ">", r"\le", r"\ge")]
    return bool(sides[1:]) and all(
        any((found := reference(part)) and found.plain == named.plain for part in side.walk()) for side in sides
    )


def check_member(context: Context, named: Reference, key: str) -> None:
    """Unless it is defined, e_i may be a unit vector, x_i a row of X, and λ_i an eigenvalue."""
    scope, own = context.scope, letter(key)
    arrays = [other for other in scope.sets if len(dimensions(scope.sets[other].detail) or ()) == 2]
    arrays = [other for other in arrays if any(other in clause.names for clause in (*scope.claims, *scope.locals))]
    is_part = any(letter(other) == capital(own) != own for other in arrays)
    if scope.is_array(key):
        is_particular = own == "e" or is_part
    else:
        is_particular = key not in scope.mentioned and (is_part or (bool(arrays) and own in (r"\lambda", r"\sigma")))
        context.found.doubts += [f"{named.plain} is read as a scalar: declare its shape"] if is_particular else []
    if is_particular:
        context.found.opaque.add(key)


def check_conventions(context: Context, claim: Statement, hypotheses: Sequence[Statement]) -> None:
    """Raise the doubts that only the whole claim shows, and note what was taken for a constant."""
    scope = context.scope
    if units := [n for n in _UNITS if n in claim.free and n not in scope.integers | scope.mentioned]:
        _check_imaginary(context, claim, units)
    if scope.indices and isinstance(claim, Compare) and claim.relation == "=":
        for side, other in permutations(claim.children):
            for name in sorted(side.free & scope.indices - other.free - scope.sizes.keys()):
                products = [node.factors for node in side.walk() if isinstance(node, Mul)]
                if any(_places(name, parts) in ([1, 1], [2]) for parts in [*products, (side,)]):
                    context.choices.unless(_SUMMED)
    if Apply in claim.kinds:
        _check_angles(context, claim)
    if Expectation in claim.kinds:
        _check_constants(context, claim)
    # The k of a given about P(X = k) stands for every value.
    for fact in hypotheses:
        events = [n for n in fact.walk() if isinstance(n, Compare) and n.random] if Expectation in fact.kinds else []
        for event in events:
            value, is_any = event.right, event.relation == "=" or event.right.free.isdisjoint(claim.free)
            if is_any and isinstance(value, Symbol) and not value.random and not value.indices:
                context.found.opaque.add(value.name)


def _check_constants(context: Context, claim: Statement) -> None:
    """Note what is constant under a mean only by default. A function with a hat may well be random."""
    scope = context.scope
    names = claim.free - scope.random - scope.integers - scope.constants
    means = [node for node in claim.walk() if isinstance(node, Expectation)] if names or Call in claim.kinds else []
    for name in sorted(names.intersection(name for mean in means for name in mean.free)):
        context.assume(f"{shown(name)} is not random", "constant-by-default")
    for call in (node for mean in means if Call in mean.kinds for node in mean.walk() if isinstance(node, Call)):
        is_declared = call.name.startswith((*scope.maps, *scope.constants))
        if r"\hat" in accents(call.name) and not call.random and not is_declared:
            context.choices.unless(_FITTED)


def _places(index: str, parts: Sequence[Node]) -> list[int]:
    """For each factor that has the index, in how many of its subscripts."""
    counts = [sum(index in subscript.free for subscript in _subscripts(factor)) for factor in parts]
    return list(filter(None, counts))


def _subscripts(factor: Node) -> Sequence[Term]:
    """Those of an entry, of a member of a family, or of Kronecker's delta."""
    if isinstance(factor, Entry):
        return factor.row, factor.column
    if isinstance(factor, Symbol):
        return factor.indices
    return factor.arguments if isinstance(factor, Named) and factor.form.startswith(r"\delta") else ()


def _check_angles(context: Context, claim: Statement) -> None:
    """No inverse sine, cosine or tangent is above 4 in radians, so such a value suggests degrees."""
    for side, other in permutations(claim.children) if isinstance(claim, Compare) else ():
        is_large = not side.free and isinstance(other, Number) and abs(other.value) > 4
        if is_large and any(isinstance(node, Apply) and node.function in _ANGLES for node in side.walk()):
            context.choices.unless(RADIANS)


def _check_imaginary(context: Context, claim: Statement, units: list[str]) -> None:
    """An identity between analytic functions holds for the imaginary unit too. Nothing else is sure to."""
    nodes = list(claim.walk())
    functions = [node for node in nodes if isinstance(node, Apply) and node.function in ("exp", "abs")]
    is_likely = len(units) == 1 and units != ["j"]
    suspects = [
        unit for unit in units if any(unit in node.free and (node.function == "exp" or is_likely) for node in functions)
    ]
    suspects += [
        unit for unit in units if is_likely and any(isinstance(n, Pow) and n.base.free == {unit} for n in nodes)
    ]
    context.found.opaque.update(suspects if units[1:] else units)
    is_analytic = all(map(is_equation, conjuncts(claim))) and all(node.function == "exp" for node in functions)
    if suspects and not is_analytic:
        given = rf"{suspects[0]} \in \mathbb{{R}}"
        raise Undecided(f"complex numbers are not supported: if {suspects[0]} is real, give {given}", given=given)
