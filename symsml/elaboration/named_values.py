"""What a name with its scripts stands for: a bound variable, a definition, an entry, a member or a symbol."""

from dataclasses import replace

from symsml.elaboration.context import Context, Hint
from symsml.elaboration.definitions import defined_value, whole_array
from symsml.elaboration.spectra.notation import pseudo_inverse
from symsml.elaboration.symbols import fitted, missing_randomness, shape_of, symbol
from symsml.elaboration.undeclared import check_member, check_undeclared
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt
from symsml.names.law_notation import named_law
from symsml.names.letters import IDENTITIES, ONES
from symsml.names.references import Reference
from symsml.names.spelling import is_capital
from symsml.names.uses import is_index_pair
from symsml.syntax.tree import Bracket, Name, Numeral, Syntax, is_name, joined
from symsml.syntax.vocabulary import UNNAMED_CONSTANTS
from symsml.terms import INFINITY, ONE, PI, Apply, Entry, Named, Optimum, Shape, Term
from symsml.terms.abbreviations import array, delta

_UNREADABLE = {
    r"\dots": r"the pattern of an ellipsis is unclear: write it with \sum or \prod",
    **dict.fromkeys(UNNAMED_CONSTANTS, "an unnamed constant has no value to compare"),
}
_NO_VALUE = {r"\top", r"\partial", r"\dagger", r"\emptyset", r"\complement", r"\odot", r"\perp", *"*+-:"}
_NO_VALUE |= {r"\mathbb{R}", r"\mathbb{N}", r"\mathbb{Z}", r"\vdots", r"\ddots"}
_ENTRY_OF_ONES = Doubt(
    "ones-or-identity",
    "usual",
    ("a 1 with two indices is Kronecker's delta", "it is an entry of the matrix of ones"),
    r"write \delta_{ij}, or 1",
)
COLUMN, ROW = "#_{:,#}", "#_{#,:}"


def named_term(context: Context, node: Syntax, named: Reference, hint: Hint) -> Term:
    """The value of the reference, without its power."""
    if named.plain in context.bound:
        return context.bound[named.plain]
    scope = context.scope
    named = scope.families.respelled(named)
    key = scope.key(named)
    definition = scope.definitions.get(key)
    if named.mark in ("+", r"\dagger") and not scope.is_known(key):
        matrix = _array_named(context, replace(named, mark="", power=None))
        if matrix is not None and ONE not in matrix.shape:
            if named.mark == "+" and matrix.shape.is_square and any(node in c.parts[0].children for c in scope.clauses):
                context.found.opaque.update(matrix.free)  # On its own, P^+ may be the updated P.
            return pseudo_inverse(context, matrix, named.mark)
    if named.lower and not (definition or scope.is_array(key)) and (found := _entry(context, named)) is not None:
        return found
    if (
        not (scope.is_known(key) or key in scope.random)
        and (found := _standard(context, node, named, hint)) is not None
    ):
        return found
    indices = () if key == named.plain else tuple([index_term(context, index) for index in named.indices])
    if definition:
        value = defined_value(context, definition, indices)
        if value.shape.is_scalar and key in scope.families.labels and _could_be_entry(context, named):
            raise Ambiguous(f"{key} is defined on its own but is also an entry: write the given as {key} - (...) = 0")
        return value
    if not scope.is_known(key):
        if not named.indices and (found := whole_array(context, named)) is not None:
            return found
        check_undeclared(context, named, key)
    if indices and scope.sets:
        check_member(context, named, key)
    found = symbol(context, key, indices)
    if isinstance(node, Name) and not scope.entry_definition(named):
        context.letters[node.text] = found
    return found


def _could_be_entry(context: Context, named: Reference) -> bool:
    is_counted = all(isinstance(index, Numeral) and index.text != "0" for index in named.lower)
    return is_counted and any(context.scope.is_array(holder.plain) for holder in named.holders)


def _is_drawn_label(context: Context, node: Syntax) -> bool:
    """Whether it is a variable with a categorical law, over whose values a mean is written out."""
    laws = [each.detail for each in context.scope.hypotheses if each.detail and joined(each.detail, r"\sim")]
    own = [named_law(each.children[1]) for each in laws if each.children[0] == node]
    return any(law and law[0] == "categorical" for law in own)


def index_term(context: Context, node: Syntax) -> Term:
    if is_name(node, ":") or joined(node, ":", r"\mid"):
        raise Undecided("only a declared matrix has rows A_{i,:} and columns A_{:,j}, and no other slices")
    value = context.value(node)
    if value.random and not _is_drawn_label(context, node):
        raise Undecided("a random index is not supported")
    if Optimum not in value.kinds:
        context.need_integer(value, context.scope.indices)
    return value


def _array_named(context: Context, holder: Reference) -> Term | None:
    if holder.plain in context.bound:
        value = context.bound[holder.plain]
        return None if value.shape.is_scalar else value
    scope = context.scope
    key = scope.key(holder)
    definition = scope.definitions.get(key)
    if definition and (definition.parameters is not None or key in context.unfolding):
        return None
    if not definition and shape_of(context, key).is_scalar:
        return None
    indices = () if key == holder.plain else tuple([index_term(context, index) for index in holder.indices])
    value = defined_value(context, definition, indices) if definition else symbol(context, key, indices)
    return None if value.shape.is_scalar else value


def _entry(context: Context, named: Reference) -> Term | None:
    scope = context.scope
    for holder in named.holders:
        whole = _array_named(context, holder)
        if whole is None:
            continue
        subscripts = named.lower[len(holder.lower) :]
        if any(isinstance(index, Bracket) and index.opening == "(" for index in subscripts):
            raise Ambiguous(f"{named.plain} is no entry of {holder.plain}; a row is A_{{i,:}}")
        labels = [name for index in subscripts for name in sorted(index.names) if _is_label(context, name)]
        is_zero = any(index == Numeral("0", span=index.span) for index in subscripts)
        if (labels or is_zero or (len(subscripts) == 1 and ONE not in whole.shape)) and scope.is_known(
            scope.key(named)
        ):
            return None
        if labels or is_zero:
            raise Ambiguous(f"{named.plain} is no entry of {holder.plain}: declare it", Code.MISSING_SHAPE)
        return subscripted(context, whole, subscripts)
    return None


def _is_label(context: Context, name: str) -> bool:
    if name in context.bound:
        return not context.bound[name].shape.is_scalar
    scope = context.scope
    return name in scope.families.others and name not in scope.random & scope.integers


def subscripted(context: Context, whole: Term, subscripts: tuple[Syntax, ...]) -> Term:
    """An entry, a row or a column."""
    rows, columns = whole.shape
    is_vector = ONE in whole.shape
    other = Reference("", subscripts).respelled
    if other and len(other.lower) == (1 if is_vector else 2):
        subscripts = other.lower
    if len(subscripts) == 1 and is_vector:
        place = index_term(context, subscripts[0])
        return Entry(whole, place) if columns == ONE else Entry(whole, ONE, place)
    if len(subscripts) != 2 or (is_vector and not any(isinstance(index, Numeral) for index in subscripts)):
        raise Ambiguous("give a vector one index and a matrix two; a row is A_{i,:} and a column A_{:,j}")
    if is_name(subscripts[0], ":"):
        j = index_term(context, subscripts[1])
        return Named(COLUMN, (whole, j), array(Shape(rows, ONE), lambda i, _: Entry(whole, i, j), whole, j))
    i = index_term(context, subscripts[0])
    if is_name(subscripts[1], ":"):
        context.found.doubts.append(r"A_{i,:} is read as a row: write A_{i,:}^\top for a column")
        return Named(ROW, (whole, i), array(Shape(ONE, columns), lambda _, j: Entry(whole, i, j), whole, i))
    return Entry(whole, i, index_term(context, subscripts[1]))


def _standard(context: Context, node: Syntax, named: Reference, hint: Hint) -> Term | None:
    if named.base in _UNREADABLE:
        raise Undecided(_UNREADABLE[named.base])
    if named.base in _NO_VALUE:
        raise context.error(f"expected a value, not {named.base}", node)
    if named.plain in (r"\pi", r"\infty"):
        return PI if named.plain == r"\pi" else INFINITY
    if named.plain == "e":
        return Apply("exp", ONE)
    if named.words or named.upper or named.mark:
        return None
    if (
        named.base == r"\delta"
        and len(named.lower) == 2
        and not any(_is_label(context, n) for i in named.lower for n in i.names)
    ):
        return delta(*[index_term(context, index) for index in named.lower])
    if named.base in (*IDENTITIES, *ONES, r"\mathbf{0}"):
        varying = any(name in context.bound for index in named.lower for name in index.names)
        is_pair = is_index_pair(named) and named.base != r"\mathbf{0}"
        if is_pair and named.base in ONES and context.choices.choose(_ENTRY_OF_ONES):
            return ONE
        if is_pair or (varying and named.base in IDENTITIES and named.lower[1:]):
            return delta(*[index_term(context, index) for index in named.lower[:2]])
        if varying:
            raise Ambiguous(f"{named.plain} has an index in the place of a size: declare it")
        event = named.lower[0].text if len(named.lower) == 1 and isinstance(named.lower[0], Name) else ""
        if is_capital(event) and event not in "DKLMNT" and event not in context.scope.mentioned:
            raise missing_randomness(f"{named.plain} may be the indicator of an event", event, "event")
        return fitted(context, named, hint)
    return None
