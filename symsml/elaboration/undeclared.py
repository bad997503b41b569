"""An undeclared symbol is a real scalar, unless its spelling says that the author meant more by it."""

from dataclasses import replace

from symsml.elaboration.context import Context
from symsml.elaboration.symbols import missing_shape
from symsml.errors import Ambiguous, Code
from symsml.names.increments import DELTA
from symsml.names.references import Reference
from symsml.names.spelling import accents, font, is_bold, shown, unaccented
from symsml.names.table import Scope
from symsml.syntax.tree import Row, joined

_OPERATIONS = frozenset([r"\bar", r"\dot", r"\ddot"])  # accents that mean a mean or a derivative


def check_undeclared(context: Context, named: Reference, key: str) -> None:
    scope, found = context.scope, context.found
    _refuse(scope, named, key)
    if _is_doubtful_member(context, named, key) or _has_usual_meaning(scope, named, key):
        found.opaque.add(key)
    if named.base == "e" and named.lower:
        found.doubts.append(rf"{shown(key)} is read as a scalar: define a unit vector by its entries, \delta_{{ij}}")
    if not named.indices and named.indexed in scope.families.keys:
        found.doubts.append(rf"declare {key} as a vector, as in {key} \in \mathbb{{R}}^n")
        if any(joined(part, r"\cdot") for clause in scope.claims for whole in clause.parts for part in whole.walk()):
            found.opaque.add(key)  # x · y beside the x_i may be an inner product


def _refuse(scope: Scope, named: Reference, key: str) -> None:
    if is_bold(named.base) and len(named.lower) < 2 and key not in scope.random:
        raise missing_shape(f"declare the shape of {shown(key)}", key)
    if named.plain in ("E", r"\mathbf{E}") and scope.random:
        raise Ambiguous("write an expectation with brackets, as in E[X]")
    member = Reference(unaccented(key)).indexed
    if accents(key)[:1] == (r"\bar",) and member in scope.random and key not in scope.mentioned:
        given = rf"{key} := \frac{{1}}{{n}} \sum_{{i=1}}^n {shown(member)}"
        raise Ambiguous(f"define the sample mean, as in {given}", Code.UNDEFINED_NAME, given)
    if named.primes or named.mark in ("+", r"\dagger", r"\perp"):
        origin = scope.key(replace(named.unprimed, mark=""))
        differentiates = named.primes and any(clause.survey.differentiates for clause in scope.clauses)
        if scope.is_array(origin) or origin in scope.definitions or differentiates:
            raise Ambiguous(
                rf"define or declare {named.plain}; a transpose is ^\top and a derivative \frac{{d}}{{dx}}",
                Code.UNDEFINED_NAME,
            )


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
    if base.startswith(f"{DELTA} ") or (is_decorated and key not in scope.mentioned):
        return True
    if named.lower or named.words or named.mark:
        return (
            (named.mark in ("+", "-", r"\dagger", r"\perp") and not named.primes)
            or named.words in (("+",), ("-",))  # the positive part
            or (base in ("C", r"\delta") and named.power is not None)  # a binomial coefficient, Kronecker's delta
            or ("*" in named.words and bool(named.lower))  # a row or a column
            or (bool(named.upper) and scope.is_array(scope.key(replace(named, upper=()))))  # an entry
            or (base == "D" and bool(named.lower))  # a derivative
            or (base.islower() and len(named.lower) == 2 and scope.is_array(base.upper()))  # an entry
        )
    if base == r"\delta":
        uses = (use for clause in scope.claims for use in clause.survey.uses if use.reference.base == base)
        return isinstance(named.power, Row) or all(use.argument for use in uses)  # Kronecker's or Dirac's
    # The x of a given about X = x stands for every value.
    is_any_value = base.upper() in scope.random and not any(base in claim.names for claim in scope.claims)
    return is_any_value or (key == "i" and key not in scope.integers)  # the imaginary unit
