"""Superscripts: powers, inverses and transposes."""

from symsml.elaboration.context import Context
from symsml.elaboration.spectra.notation import matrix_exponential, matrix_root, pseudo_inverse
from symsml.elaboration.symbols import need_declared
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt
from symsml.syntax.tree import Command, Infix, Script, Syntax, factors, is_name, row
from symsml.syntax.vocabulary import GREEK, TRANSPOSES
from symsml.terms import ONE, Add, Apply, Call, Entry, MatPow, Mul, Named, Number, Pow, Symbol, Term
from symsml.terms.build import inverse, power, transpose

E = Apply("exp", ONE)
_OF_THE_ENTRY = Doubt(
    "power-of-entry", "usual", ("the power is of the entry", "it is of the matrix"), "write (A_{ij})^k or (A^k)_{ij}"
)
_CAPITAL_T = Doubt("t-as-power", "usual", ("^T is a power", "^T is a transpose"), r"write ^\top or ^{1 \cdot T}")
_SMALL_T = Doubt("t-as-transpose", "open", ("^t is a power", "^t is a transpose"), r"write ^\top, or declare t")


def transposes(sup: Syntax | None) -> bool:
    return is_name(sup, *TRANSPOSES)


def _negated_transpose(sup: Syntax) -> Syntax | None:
    """The T of A^{-T}."""
    inner = sup.arguments[0] if isinstance(sup, Command) and sup.name == "-" else None
    return inner if transposes(inner) else None


def raised(context: Context, base: Term, sup: Syntax) -> Term:
    mark = sup if transposes(sup) else _negated_transpose(sup)
    if mark is not None and _is_transpose(context, base, mark):
        return _transposed(context, base if mark is sup else inverse(base))
    if is_name(sup, "t") and not base.shape.is_scalar and _is_only_raised(context) and context.choices.choose(_SMALL_T):
        return transpose(base)
    first, *rest = factors(sup)
    if is_name(first, r"\odot") and rest:
        return power(base, context.value(row(rest)))
    if isinstance(sup, Infix) and is_name(sup.operands[0], r"\odot") and sup.signs[0].text == "-":
        return power(base, context.value(Command("-", sup.operands[1:], span=sup.span)))
    if is_name(sup, r"\dagger", "+") and ONE not in base.shape:
        return pseudo_inverse(context, base, "+" if is_name(sup, "+") else r"\dagger")
    if is_name(sup, r"\dagger", "+", "*"):
        raise Undecided("a pseudo-inverse, an adjoint or a positive part is not supported")
    exponent = context.value(sup)
    if base == E:
        return matrix_exponential(context, exponent, is_power=True) or entrywise("exp", exponent)
    if not exponent.shape.is_scalar:
        raise Undecided("only e can be raised to an array")
    if base.shape.is_scalar:
        return power(base, exponent)
    return matrix_root(context, base, exponent) or _array_power(context, base, exponent)


def _is_only_raised(context: Context) -> bool:
    """Whether the letter t is nothing but a whole superscript, so that nothing shows that it has a value."""
    nodes = context.scope.nodes
    return sum(is_name(node, "t") for node in nodes) == sum(
        isinstance(n, Script) and is_name(n.sup, "t") for n in nodes
    )


def raised_entry(context: Context, value: Term, script: Syntax, sup: Syntax) -> Term:
    """A^⊤_{ij} and A^{-1}_{ij} are entries of the transpose and the inverse; other powers are of the entry."""
    result = raised(context, value, sup)
    if not (isinstance(script, Script) and script.sub and isinstance(value, Entry) and ONE not in value.array.shape):
        return result
    if result == value and transposes(sup):
        return Entry(transpose(value.array), value.row, value.column)
    if not value.array.shape.is_square:
        return result
    comes_first = sup.span.start < script.sub.span.start
    if result == inverse(value) and (comes_first or _negated_transpose(sup)):
        return Entry(raised(context, value.array, sup), value.row, value.column)
    # A_{ij}^{-1} and P^m_{ij} are written for either.
    if (result == inverse(value) or comes_first) and context.choices.choose(_OF_THE_ENTRY):
        return Entry(raised(context, value.array, sup), value.row, value.column)
    return result


def entrywise(function: str, value: Term) -> Term:
    if function in ("exp", "log"):
        refuse_square(function, value)
    return Apply(function, value)


def refuse_square(what: str, value: Term) -> None:
    if value.shape.is_square and not value.shape.is_scalar:
        raise Ambiguous(
            f"{what} of a square matrix may be entrywise or a matrix function: define its entries, B_{{ij}} :="
        )


def _is_transpose(context: Context, base: Term, mark: Syntax) -> bool:
    """A plain T is an exponent on a scalar, if T has a value."""
    scope = context.scope
    is_rate = (
        base.shape.is_scalar and all(part.shape.is_scalar for part in base.walk()) and base.free <= scope.mentioned
    )
    is_greek = isinstance(base, Symbol) and base.name in GREEK and base.name[1:].islower()
    if is_name(mark, "T") and is_rate and ("T" in scope.indices or is_greek):
        return False  # the ρ^T of a bound on x_T, or a discount after T steps
    if not is_name(mark, "T") or not ("T" in context.bound or "T" in scope.values or scope.is_known("T")):
        return not (is_name(mark, "T") and (not base.free or base == E))
    if not base.shape.is_scalar:
        if _is_raised_to_a_count(context, base):
            return bool(context.choices.choose(_CAPITAL_T))
        context.found.transposed.add(base)
        return True
    if any(isinstance(node, Term) and not node.shape.is_scalar for node in base.walk()):
        if scope.is_array("T"):
            return True
        raise Ambiguous(r"^T may be a power or a transpose here: write ^\top or ^{1 \cdot T}")
    return scope.is_array("T")


def _is_raised_to_a_count(context: Context, base: Term) -> bool:
    """Whether the square matrix also stands under an exponent such as T - t."""
    if not (isinstance(base, Symbol) and base.shape.is_square):
        return False
    nodes = [node for clause in context.scope.clauses for part in clause.parts for node in part.walk()]
    powers = [node.sup for node in nodes if isinstance(node, Script) and is_name(node.base, base.name)]
    return any(isinstance(each, Infix) and "T" in each.names for each in powers)


def _transposed(context: Context, base: Term) -> Term:
    if isinstance(base, Call) and base.shape.is_scalar and base.name.split("(")[0] not in context.scope.maps:
        raise Ambiguous(
            r"declare the shape of the transposed function, as in f: \mathbb{R}^n \to \mathbb{R}^m", Code.MISSING_SHAPE
        )
    need_declared(context, "a transpose", base)
    return transpose(base)


def _array_power(context: Context, base: Term, exponent: Term) -> Term:
    if base.shape.is_square:
        if not _is_whole(exponent):
            refuse_square("a fractional power", base)
        if not isinstance(exponent, Number):
            context.need_integer(exponent, set())
            context.found.powered.add(base)
        return base if exponent == ONE else MatPow(base, exponent)
    if not isinstance(exponent, Number):
        raise Ambiguous(r"write an index as x^{(t)}, a transpose as x^\top and an entrywise power as x^{\odot p}")
    if ONE in base.shape:
        context.found.doubts.append(r"a power of a vector is read entrywise: write \|x\|^2 for the squared norm")
    elif exponent.value.denominator == 1:
        return MatPow(base, exponent)
    return Pow(base, exponent)


def _is_whole(exponent: Term) -> bool:
    match exponent:
        case Number(value):
            return value.denominator == 1
        case Add(parts) | Mul(parts):
            return all(map(_is_whole, parts))
        case Named(meaning=meaning):
            return _is_whole(meaning)
        case Pow(base, power):
            return _is_whole(base) and _is_whole(power) and not (isinstance(power, Number) and power.value < 0)
    return isinstance(exponent, Symbol) and (exponent.integer or exponent.name in "ijklmnptKNT")
