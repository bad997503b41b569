"""Which brackets hold a function's arguments, and the calls that they make."""

from dataclasses import replace

from symsml.elaboration.algebra.powers import raised
from symsml.elaboration.context import Context
from symsml.elaboration.definitions import apply
from symsml.elaboration.named_values import index_term
from symsml.elaboration.networks.functions import acts_on_entries, standard_call, standard_function
from symsml.elaboration.probability.divergences import measure_term
from symsml.elaboration.probability.laws import density
from symsml.elaboration.second_meanings import check_support, unwritten_base
from symsml.elaboration.spectra.notation import spectral_call
from symsml.elaboration.symbols import shape_of, symbol
from symsml.errors import Ambiguous, Code, Undecided
from symsml.names.choices import Doubt
from symsml.names.law_notation import measured_laws
from symsml.names.letters import DENSITIES, IDENTITIES, ONES
from symsml.names.occurrences import arguments, is_transpose
from symsml.names.optimisation.declarations import said
from symsml.names.references import Reference, bare, reference, spelled
from symsml.names.shorthands.approaches import ORDER_SIGNS
from symsml.names.spelling import accents, font, is_bold, is_capital, letter, shown, unaccented
from symsml.names.uses import EXPECTATIONS, bracket_of
from symsml.syntax import vocabulary as known
from symsml.syntax.grammar.differentials import lacks_body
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
    cover,
    infix,
    is_name,
    items,
    joined,
    names_in,
    row,
    unwrapped,
)
from symsml.terms import ONE, Apply, Call, Named, Term
from symsml.terms.abbreviations import array, entry
from symsml.terms.build import divide

_GENERIC = ("f", "g", "h")
_FUNCTION_LIKE = (
    *_GENERIC,
    *"pqFGHLJ",
    r"\ell",
    r"\phi",
    r"\varphi",
    r"\psi",
    r"\Phi",
    r"\sigma",
    r"\Gamma",
    r"\mathcal{L}",
)
_OFTEN_FUNCTIONS = tuple("kKrRSTuv")
_SCALAR_VALUED = (*_GENERIC, *"pqkKLJ", r"\ell", r"\kappa", r"\mathcal{L}")
# Functions of a matrix that have a usual meaning and no term.
_OF_SPECTRA = ("rank", "Rank", "rk", "nullity", "eig", "spec", "cond", "adj", r"\lambda", r"\rho")
_FUNCTIONALS = ("V", "D", "H")  # a variance or an entropy, of a capital
_PROBABILITIES = ("P", r"\mathbf{P}")
_NORMALS = (r"\mathcal{N}", "N", r"\mathrm{N}", r"\mathrm{Normal}")


def is_statement(context: Context, node: Syntax) -> bool:
    """Whether the syntax states something, or names an event."""
    if isinstance(node, Bracket) and node.opening in ("(", "[", "{", r"\{"):
        return is_statement(context, node.content)
    if joined(node, ",", r"\mid"):
        return any(is_statement(context, operand) for operand in node.children)
    if isinstance(node, Infix):
        return known.IFF <= known.LEVELS[node.signs[0].text] <= known.INTERSECTION
    if isinstance(node, Command | Operator) and node.name in ("not", "is", "bigcup", "bigcap"):
        return True
    if isinstance(node, Row) or (isinstance(node, Script) and not reference(node)):
        return is_statement(context, node.children[0])
    named = reference(node)
    if named is None or not context.scope.events:
        return False
    complemented = unaccented(named.base) if accents(named.base) == (r"\bar",) else named.base
    return not context.scope.events.isdisjoint((context.scope.key(named), complemented))


def with_calls(context: Context, parts: tuple[Syntax, ...]) -> list[Syntax]:
    """The factors of a row, with each function joined to its arguments as the command `call`."""
    joined_parts: list[Syntax] = []
    for part in parts:
        bracket = bracket_of(part) if joined_parts else None
        call = bracket and _joined(context, joined_parts[-1], bracket, part is bracket)
        if bracket and call:
            joined_parts[-1] = _in_place_of(part, bracket, call)
        elif joined_parts and _is_mean_of_magnitude(context, joined_parts[-1], part):
            joined_parts[-1] = Operator("E", None, None, part, span=cover(joined_parts[-1], part))
        else:
            joined_parts.append(part)
    return joined_parts


def _is_mean_of_magnitude(context: Context, head: Syntax, part: Syntax) -> bool:
    """E|X| and E‖x‖², where the exponent is under the mean."""
    if "E" not in head.names or not is_name(head, "E") or "E" in context.bound or context.scope.is_known("E"):
        return False
    inner = part.base if isinstance(part, Script) else part
    return bool(context.scope.random) and isinstance(inner, Bracket) and "|" in inner.opening


def _in_place_of(node: Syntax, bracket: Bracket, call: Syntax) -> Syntax:
    if node is bracket:
        return call
    inner = node.children[0]
    changed = node.map(lambda child: _in_place_of(child, bracket, call) if child is inner else child)
    return replace(changed, span=cover(call, node))


def _joined(context: Context, head: Syntax, bracket: Bracket, unscripted: bool) -> Syntax | None:
    span = cover(head, bracket)
    if isinstance(head, Operator) and head.variables and not lacks_body(head) and not joined(bracket.content, "+", "-"):
        # ∂f/∂x (x, y)
        function = unwrapped(head.body)
        if isinstance(head.body, Bracket) and (named := bare(function)) and _is_function(context, named, bracket, True):
            variables = names_in(head.variables)
            moving = [part for part in arguments(bracket.content) if not variables.isdisjoint(part.names)]
            if len(set(moving)) < len(moving) or not all(map(bare, moving)):
                raise Ambiguous("the argument may be put in before or after differentiating: write f'(...) or brackets")
            return replace(head, body=replace(head.body, content=row([function, bracket])), span=span)
    if isinstance(head, Numeral) and head.text == "1" and is_statement(context, bracket):
        return Operator("indicator", None, None, bracket, span=span)
    named = reference(head)
    if named is None:
        return None
    if named.plain in context.bound:
        # The r of Σ_r r(s) is an index, and may name a function too.
        argument = bare(bracket.content) if unscripted and bracket.opening == "(" and not named.power else None
        if argument and argument.plain != named.plain:
            context.choices.unless(_call_or_product(named))
        return None
    scope = context.scope
    if not scope.is_known(scope.key(named)) and not scope.is_known(named.base):
        sub = infix(",", *named.lower) if named.lower else None
        if named.base in EXPECTATIONS and not named.words:
            return Operator("E", sub, named.power, bracket, span=span)
        if named.base in _PROBABILITIES and (is_statement(context, bracket) or _names_events(context, bracket)):
            return Operator("Pr", sub, named.power, bracket, span=span)
        if named.base in (*IDENTITIES, *ONES) and is_statement(context, bracket):
            return Operator("indicator", None, named.power, bracket, span=span)
    return Command("call", (head, bracket), span=span) if _is_function(context, named, bracket, unscripted) else None


def _names_events(context: Context, bracket: Bracket) -> bool:
    """P(A), with A a capital that nothing declares, is surely meant as a probability."""
    parts = [reference(part) for part in arguments(bracket.content)]
    return (
        all(p and p.base.isupper() and not context.scope.is_known(p.base) for p in parts)
        and "P" not in context.scope.values
    )


def _is_simple(bracket: Bracket) -> bool:
    return bracket.opening == "(" and (isinstance(bracket.content, Numeral) or bare(bracket.content) is not None)


def _is_index(context: Context, bracket: Bracket) -> bool:
    content = bracket.content
    is_counter = isinstance(content, Name) and (content.text in "ijk" or content.text in context.scope.integers)
    return is_counter or (isinstance(content, Numeral) and bracket.opening == "[")


def _is_function(context: Context, named: Reference, bracket: Bracket, unscripted: bool) -> bool:
    scope = context.scope
    key = scope.key(named.unprimed)
    for candidate in (scope.key(named), key, named.unprimed.base if named.upper else key):
        if (
            candidate in scope.maps
            or candidate in scope.parameters
            or (candidate in scope.definitions and scope.definitions[candidate].parameters)
        ):
            return True
    if standard_function(scope, named.unprimed):
        return True
    if named.base == r"\delta" and len(named.lower) == 2 and not unscripted:
        return False  # δ_{ij} (A)_{kl}
    is_extreme = named.words in ((r"\mathrm{max}",), (r"\mathrm{min}",)) and key not in scope.values
    if is_extreme and any(is_capital(name) and scope.is_known(name) for name in bracket.names):
        return True  # λ_max(A + B)
    if named.base in (*IDENTITIES, *ONES, "e") or any(holder.plain in context.bound for holder in named.holders):
        return False
    if joined(bracket.content, ",", ";", r"\mid", r"\|"):
        return (not scope.is_array(key) and unscripted) or named.base in _FUNCTION_LIKE
    if scope.is_array(key) and _is_index(context, bracket):
        raise Ambiguous(f"write an entry of {named.plain} with a subscript")
    is_value = scope.is_known(key) or key in scope.random or key in scope.values
    if is_value or named.plain == r"\pi":
        # Nobody multiplies by (0), and y(2) may be the value of a y that is defined.
        is_factor = (
            isinstance(bracket.content, Numeral) and bracket.content.text != "0" and key not in scope.definitions
        )
        # The letter of V^π(s) may be a label.
        is_raised = named.power is not None and not (isinstance(named.power, Name) and _is_simple(bracket))
        is_raised |= is_transpose(named.power)
        is_doubtful = (not is_factor and unscripted and not is_raised) or named.base in _FUNCTION_LIKE
        is_argument = _is_simple(bracket) or _always_acts(context, key)
        return is_argument and is_doubtful and _may_be_function(context, named)
    if named.base in _FUNCTIONALS and any(name.isupper() for name in bracket.names):
        return True
    # x[n] is a sample of a signal, and σ[a] an activation.
    if any(found.opening == "[" and bare(found.content) for found in _brackets_after(context, key)):
        return True
    if named.unprimed.base in _FUNCTION_LIKE or font(named.base) in (r"\mathrm", r"\mathcal") or named.primes:
        return bracket.opening == "(" or named.base not in _FUNCTION_LIKE
    brackets = _brackets_after(context, key)
    if named.base in "Oo" or any(map(_is_simple, brackets)):
        return True
    return named.base in _OFTEN_FUNCTIONS and len(set(brackets)) > 1 and _may_be_function(context, named)


def _call_or_product(named: Reference) -> Doubt:
    options = f"{named.plain}(...) is a product", f"{named.plain} is a function"
    return Doubt("call-or-product", "open", options, r"define the function, or write \cdot")


def _may_be_function(context: Context, named: Reference) -> bool:
    return bool(context.choices.choose(_call_or_product(named)))


def _always_acts(context: Context, key: str) -> bool:
    """Whether it is an undeclared f that stands before something wherever it occurs, as in f x."""
    if key != "f" or context.scope.is_known(key):
        return False
    nodes = context.scope.nodes
    acting = sum(is_name(node.factors[0], key) for node in nodes if isinstance(node, Row))
    return acting == sum(is_name(node, key) for node in nodes)


def _brackets_after(context: Context, key: str) -> list[Bracket]:
    uses = [use for clause in context.scope.clauses for use in clause.survey.uses]
    return [use.argument for use in uses if use.argument and context.scope.key(use.reference.unprimed) == key]


def call_term(context: Context, head: Reference, bracket: Bracket) -> Term:
    """A call whose head has no primes."""
    scope = context.scope
    key = scope.key(head)
    if head.base in _NORMALS and not scope.is_known(key) and joined(bracket.content, ";", r"\mid"):
        value = density(context, arguments(bracket.content))
    elif key not in scope.definitions and (laws := measured_laws(head, bracket)):
        value = measure_term(context, laws)
        if base := unwritten_base(context):
            value = divide(value, Apply("log", base))
    elif key in scope.definitions:
        value = call_with(context, head, bracket, tuple(map(context.value, arguments(bracket.content))))
    else:
        value = call_with(
            context, head, bracket, tuple(_argument(context, part) for part in arguments(bracket.content))
        )
    if head.power is None:
        return value
    if not (isinstance(head.power, Numeral) and head.power.text.isdigit()):
        raise Undecided(f"{head.plain} with this superscript, such as an inverse function, is not supported")
    return raised(context, value, head.power)


def _argument(context: Context, node: Syntax) -> Term:
    """In p(Z = k) the argument is k. An undeclared bold argument can do no harm as a scalar."""
    if isinstance(node, Infix) and [sign.text for sign in node.signs] == ["="]:
        node = node.operands[1]
    name = node.text if isinstance(node, Name) and node.text not in context.bound else ""
    if is_bold(name) and letter(name) not in "01I" and not context.scope.is_known(name):
        return symbol(context, name)
    return context.value(node)


def call_with(context: Context, head: Reference, bracket: Bracket, values: tuple[Term, ...]) -> Term:
    scope = context.scope
    key = scope.key(head)
    indices = () if key == head.plain else tuple(index_term(context, index) for index in head.indices)
    slots = _slots(bracket.content)
    if definition := scope.definitions.get(key):
        if len(values) != len(definition.parameters or ()):
            raise Undecided(f"{shown(key)} is defined with another number of arguments")
        if key in context.suspended:
            raise Undecided("a derivative by a function is not supported")
        check_support(context, definition, values)
        return Named(f"{key}({slots})", indices + values, apply(context, definition, indices, values))
    if name := standard_function(scope, head):
        return standard_call(context, name, head, values)
    if len(values) == 1 and not values[0].shape.is_scalar and acts_on_entries(scope, head):
        (whole,) = values
        cells = array(
            whole.shape, lambda i, j: call_with(context, head, bracket, (entry(whole, i, j),)), whole, *indices
        )
        return Named(f"{key}(#)", indices + values, cells)
    if key == r"\Gamma" and len(values) == 1 and key not in scope.maps:
        return Apply("gamma", values[0])
    if len(values) == 1 and key not in scope.maps and (found := spectral_call(context, head, values[0])) is not None:
        return found
    if head.base in ORDER_SIGNS:
        raise Undecided("an order of growth has no value to compare")
    if head.lower and all((named := bare(part)) and named.plain in scope.averaged for part in head.lower):
        key, indices = head.family, tuple(map(context.value, head.indices))
    return _unspecified(context, head, key, bracket, indices + values)


def _unspecified(context: Context, head: Reference, key: str, bracket: Bracket, values: tuple[Term, ...]) -> Term:
    scope = context.scope
    tag = (
        rf"\vphantom{{{_argument_names(context, bracket.content)}}}" if _may_be_density(context, head, bracket) else ""
    )
    parameters = tuple(map(context.value, scope.parameters.get(key, ())))
    name = f"{key}{tag}({_slots(bracket.content)}{'; #' * len(parameters)})"
    if key not in scope.maps and not all(value.shape.is_scalar for value in values):
        if (
            letter(head.base) in _OF_SPECTRA or (head.base == r"\sigma" and head.plain != head.base)
        ) and ONE not in values[-1].shape:
            raise Undecided(f"{shown(key)} of a matrix is not supported")
        given = rf"{shown(key)}: \mathbb{{R}}^n \to \mathbb{{R}}^m"
        advice = f"declare the values of {shown(key)}, as in {given}, or define it"
        if head.base not in _SCALAR_VALUED:
            raise Ambiguous(advice, Code.MISSING_SHAPE, given)
        context.found.doubts.append(advice)
    if head.lower and head.base in scope.definitions:
        context.found.opaque.add(name)  # f_x may be a derivative of f
    is_generic = head.base == "f" or (head.base in _GENERIC and any(map(_is_simple, _brackets_after(context, key))))
    stated = [*scope.hypotheses, *[each.clause for each in scope.definitions.values() if each.head.primes]]
    is_tied = any(use.argument and use.reference.unprimed.base == head.base for c in stated for use in c.survey.uses)
    is_tied |= key in scope.values and key not in scope.maps
    if is_tied or parameters or not (is_generic or key in scope.maps) or (head.upper and not head.lower):
        context.found.opaque.add(name)
    return Call(name, values + parameters, shape_of(context, key))


def _may_be_density(context: Context, head: Reference, bracket: Bracket) -> bool:
    """The Q(s, a) of a claim with a maximum is one function, whatever its arguments are called."""
    described = [bare(found[0]) for found in map(said, context.scope.givens) if found]
    if any(each and each.plain == head.plain for each in described):
        return False  # It is described as a function, as the projection P_C is.
    if head.base != "Q" or joined(bracket.content, r"\mid") or not joined(bracket.content, ","):
        return head.base in DENSITIES
    return not any(isinstance(node, Operator) and node.name in known.OPTIMA for node in context.scope.nodes)


def _slots(content: Syntax) -> str:
    return _listing(content, ["#"] * len(arguments(content)))


def _listing(content: Syntax, texts: list[str]) -> str:
    groups = items(content, r"\mid", ";", r"\|")
    signs = [sign.text for sign in content.signs] if isinstance(content, Infix) and groups[1:] else []
    pending = iter(texts)
    parts = [", ".join(next(pending) for _ in items(group)) for group in groups]
    return parts[0] + "".join(
        ("; " if sign == ";" else f" {sign} ") + part for sign, part in zip(signs, parts[1:], strict=True)
    )


def _argument_names(context: Context, content: Syntax) -> str:
    """One letter names many densities, told apart by what their arguments are called."""
    names = []
    for part in arguments(content):
        named = bare(part)
        is_running = (
            named and named.indices and all(isinstance(i, Name) and i.text in context.bound for i in named.indices)
        )
        names.append(shown(named.family) if named and is_running else spelled(items(part, "=")[0]))
    return _listing(content, names)
