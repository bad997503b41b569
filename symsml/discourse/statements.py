"""The facts that a chain or a `given` states."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symsml.discourse.facts import Fact, Kind, Trait, described, listed_symbols, named_by, qualified, related, trait
from symsml.discourse.passages import EQUALITIES, ORDERS, Statement
from symsml.discourse.quantities import is_density
from symsml.discourse.respellings import with_real_space
from symsml.discourse.roles import defined_name
from symsml.discourse.scope import Scope
from symsml.errors import ReadError, Undecided
from symsml.names.clauses import given_clauses
from symsml.names.law_notation import named_law
from symsml.names.occurrences import (
    applications,
    arguments_of,
    bound_in,
    free_letters,
    head,
    is_symbol,
    is_transpose,
    letters_of,
    signed_terms,
    symbols_in,
)
from symsml.names.references import bare, reference
from symsml.names.shorthands.approaches import GROWTH_SIGNS, ORDER_SIGNS, SOFT_SIGNS
from symsml.names.spelling import is_bold, is_capital, letter
from symsml.syntax.building import listed
from symsml.syntax.remembering import remembered
from symsml.syntax.tree import (
    Bracket,
    Infix,
    Name,
    Numeral,
    Row,
    Script,
    Syntax,
    Table,
    Unread,
    Words,
    factors,
    is_name,
    items,
    joined,
    row,
    unwrapped,
)
from symsml.syntax.vocabulary import UNNAMED_CONSTANTS

_COUNTS = frozenset("dkmnKMNT")
_NOISE_LAWS = ("normal", "uniform", "laplace")
_WITHOUT_SCALE = ("normal", "bernoulli", "binomial", "poisson")
# A name with one of these words stands for something else at each use.
_VAGUE_WORDS = ("terms", "h.o.t", "stuff", "something", "remainder", "negligible")
_DRAWS = ("rand", "sample", "draw", "shuffle")
_GROUPS = ("O", "SO", "SU", "SE", "GL", "SL")
_IN_GROUP = (Trait.SQUARE, Trait.RESTRICTED)
_OPPOSITES = {"<": r"\ge", ">": r"\le", r"\le": ">", r"\ge": "<"}


def given_fact(tree: Syntax) -> Fact:
    """What the author has told symsml on purpose."""
    symbols = tuple(symbols_in(tree))
    with suppress(ReadError, Undecided):
        first, *others = given_clauses(tree)
        if first.kind != "statement":
            named = [subject for clause in (first, *others) for subject in clause.subjects or clause.parts]
            subjects = tuple(symbol for subject in named for symbol in symbols_in(subject))
            return Fact(Kind.DECLARATION, tree, subjects or symbols, explicit=True)
        relation = items(tree, "for")[0]
        is_equation = joined(relation, "=", ":=") and len(relation.children) == 3
        is_law = is_equation and any(is_density(*pair) for pair in applications(relation.children[0]))
        if is_equation and not (others or is_law) and (name := defined_name(*relation.children[:2])):
            return Fact(Kind.DEFINITION, tree, (name,), explicit=True)
    return Fact(Kind.HYPOTHESIS, tree, symbols, explicit=True)


def declarations(statement: Statement) -> Iterator[Fact]:
    """The memberships, laws and maps in a chain, and what `w = (w_1, ..., w_n)^\\top` shows of a shape."""
    if statement.is_whole and not statement.signs:
        yield from _independence(statement.trees[0])
    if not statement.is_whole or not statement.signs:
        return
    left, right = statement.trees[0], statement.trees[-1]
    if statement.is_equation:
        yield from eigenvector_shapes(left, right)
    members = listed_symbols(left)
    subjects, sign = tuple(filter(is_symbol, members)), statement.signs[-1]
    if not subjects or not all(each in EQUALITIES or each == r"\sim" for each in statement.signs[:-1]):
        return
    if sign == r"\in":
        yield Fact(Kind.DECLARATION, related(left, sign, with_real_space(right)), subjects)
        yield from (trait(subject, each) for subject in subjects for each in _IN_GROUP if _is_group(right))
    elif sign == r"\sim":
        yield from (trait(subject, Trait.RANDOM) for subject in subjects)
        yield from _law(left, subjects, right, "iid" in statement.chain.reasons[-1].replace(".", ""))
    elif sign in EQUALITIES and isinstance(right, Unread):  # as in y = ±1
        yield from (trait(subject, Trait.RESTRICTED) for subject in subjects)
    elif sign in EQUALITIES and lists_entries(right) and len(subjects) == 1:
        is_column = (isinstance(right, Script) and is_transpose(right.sup)) or r"\vdots" in right.names
        found = head(left)
        if is_column and found and not is_capital(found.text):
            yield trait(left, Trait.VECTOR)


def _is_group(space: Syntax) -> bool:
    """Whether it is a set such as SO(3) or the quaternions, whose members need not commute."""
    *letters, last = factors(space)
    word = "".join(letter(each.text) for each in letters if isinstance(each, Name))
    return is_name(space, r"\mathbb{H}") or (isinstance(last, Bracket) and word in _GROUPS)


def eigenvector_shapes(left: Syntax, right: Syntax) -> Iterator[Fact]:
    """`A x = \\lambda x` shows that A is a square matrix, and x a vector."""
    match factors(left), factors(right):
        case (Name() as matrix, Name() as vector), (Name(r"\lambda"), same) if same == vector:
            if is_capital(matrix.text) and not is_capital(vector.text):
                yield trait(matrix, Trait.SQUARE)
                yield trait(vector, Trait.VECTOR)


def _independence(tree: Syntax) -> Iterator[Fact]:
    """`X \\perp Y`. Between vectors it may mean orthogonal, so only plain capitals are taken as independent."""
    if isinstance(tree, Infix) and joined(tree, r"\perp") and all(map(is_symbol, tree.operands)):
        if all(is_capital(text) and not is_bold(text) for text in letters_of(tree.operands)):
            yield Fact(Kind.DECLARATION, tree, tree.operands)
        yield from (trait(subject, Trait.RESTRICTED) for subject in tree.operands)


def _law(left: Syntax, subjects: tuple[Syntax, ...], law: Syntax, is_sample: bool) -> Iterator[Fact]:
    name, *rest = factors(law)
    if len(rest) != 1 or not isinstance(bracket := rest[0], Bracket):
        yield Fact(Kind.DECLARATION, related(left, r"\sim", law), subjects)
        return
    groups = items(bracket.content, ";", r"\mid")
    if groups[1:] and groups[0] == left and not is_density(name, replace(bracket, content=left)):  # x ∼ N(x; μ, Σ)
        law = Row((name, Bracket("(", groups[1], ")", span=bracket.span)), span=law.span)
    parameters = items(groups[-1])
    family, _ = named_law(law) or ("", ())
    is_normal = family == "normal"
    # Authors write θ for a scale, and the laws of the elaborator take a rate.
    if family in _WITHOUT_SCALE or not is_name(parameters[-1], r"\theta") or head(name) is None:
        yield Fact(Kind.DECLARATION, related(left, r"\sim_{iid}" if is_sample else r"\sim", law), subjects)
    for parameter in parameters:
        if is_symbol(parameter):
            yield trait(parameter, Trait.NAMED)
    spread = factors(parameters[-1])[-1]
    matrix = head(spread) if is_normal and parameters[1:] and is_symbol(spread) and bare(spread) else None
    if (
        matrix
        and is_capital(matrix.text)
        and (is_bold(matrix.text) or letter(matrix.text) == r"\Sigma")
        and letter(matrix.text) != "I"
    ):
        yield trait(spread, Trait.SQUARE)
        yield Fact(Kind.DECLARATION, described((spread,), "positive definite"), (spread,))


def lists_entries(side: Syntax) -> bool:
    """Whether it is a list with dots, such as `(w_1, \\dots, w_n)^\\top`, which only names the entries of an array."""
    inner = side.base if isinstance(side, Script) else side
    is_list = isinstance(inner, Table) or (isinstance(inner, Bracket) and joined(unwrapped(inner), ","))
    return is_list and not side.names.isdisjoint((r"\dots", r"\vdots"))


@remembered
def is_inexact(side: Syntax) -> bool:
    """Whether it may stand for another value at each use.

    It holds an unnamed constant, an order of growth, a fresh draw, a ±, or terms that are only described or left out.
    """
    firsts = [factors(term)[0] for _, term in signed_terms(side)[1:]]
    has_words = any(isinstance(each, Words) or (isinstance(each, Unread) and not each.command) for each in firsts)
    is_vague = any(word in letter(text).lower() for text in side.names for word in _VAGUE_WORDS)
    has_constant = not side.names.isdisjoint(UNNAMED_CONSTANTS)
    is_open = any(_has_two_signs(node) or _trails_off(node) for node in side.walk())
    return (
        bool(orders_in(side) or draws_in(side)) or _adds_draw(side) or has_words or is_vague or has_constant or is_open
    )


def _has_two_signs(node: Syntax) -> bool:
    signs = [sign.text for sign in node.signs] if isinstance(node, Infix) else []
    return r"\pm" in signs or r"\mp" in signs


def _trails_off(node: Syntax) -> bool:
    """Whether it is a sum that ends in dots, before which no two terms begin a pattern."""
    if not (isinstance(node, Infix) and joined(node, "+", "-") and is_name(node.operands[-1], r"\dots")):
        return False
    letters = [term.names for term in node.operands[-3:-1]]
    return len(letters) < 2 or (letters[0].isdisjoint(letters[1]) and all(letters))


def draws_in(side: Syntax) -> list[Syntax]:
    """The function of each call such as `rand()` or `sample(p)`, and each law that is a term, as in `m + N(0, 1)`."""
    functions = [function for node in side.walk() for function, _ in applications(node)]
    functions += [node.children[0] for node in side.walk() if isinstance(node, Unread) and node.children]
    calls = [each for each in functions if isinstance(each, Name) and letter(each.text).lower().startswith(_DRAWS)]
    laws = [row(factors(term)[-2:]) for _, term in signed_terms(side) if any(applications(term))]
    return [*calls, *filter(named_law, laws)]


def orders_in(side: Syntax) -> list[tuple[Syntax, Bracket]]:
    """Each order of growth, as its sign and its bracket."""
    return [pair for node in side.walk() for pair in applications(node) if _is_order(*pair)]


def _adds_draw(side: Syntax) -> bool:
    """Whether noise is added by naming its law, as in `m + s N(0, 1)`. In a mixture, every term has a law."""
    laws = [named_law(row(factors(term)[-2:])) for _, term in signed_terms(side)]
    return None in laws and any(law is not None and law[0] in _NOISE_LAWS for law in laws)


def _is_order(function: Syntax, bracket: Bracket) -> bool:
    """Θ and Ω are orders only around a count: Ω(w) is a penalty."""
    signs = ORDER_SIGNS | SOFT_SIGNS | (GROWTH_SIGNS if bracket.names <= _COUNTS else frozenset())
    return not letters_of((function,)).isdisjoint(signs)


def _hides(body: Syntax, parameters: tuple[Syntax, ...], scope: Scope) -> bool:
    """Whether no parameter stands in the body, or in the facts that it reaches."""
    names = frozenset().union(*[part.names for part in parameters if head(part)])
    return names.isdisjoint(free_letters(body)) and all(
        names.isdisjoint(entry.fact.statement.names) for entry in scope.reached([body])
    )


def definition(left: Syntax, right: Syntax, conditions: list[Syntax], scope: Scope) -> Fact | None:
    """What `left = right` says if `left` is being named. `conditions` limit its indices or its parameters."""
    name = defined_name(left, right)
    named = name and reference(name)
    if name is None or not named or joined(right, ",") or lists_entries(right) or is_inexact(right):
        return None
    if _is_real_space(right):
        return None  # The words before it name a domain.
    bracket = next((found for _, found in applications(left)), None)
    parameters = arguments_of(bracket) if bracket else ()
    running = scope.indexing.running(named)
    is_quantified = any(running & condition.names for condition in conditions)
    is_one_member = (
        bool(running) and not is_quantified and not running <= right.names - bound_in(right) | _stepped(name)
    )
    # x_0 in terms of x_t holds for one t.
    is_one_member |= not running and any(
        (other := reference(each)) and other.family == named.family and scope.indexing.running(other)
        for each in symbols_in(right)
    )
    is_one_point = any(_is_point(part, parameters) for part in parameters)
    is_one_point |= any(scope.definitions(part) for part in parameters if isinstance(part, Script))
    is_one_point |= bool(parameters) and not free_letters(right)
    hides_parameter = bool(parameters) and _hides(right, parameters, scope)
    limiting = [each for each in conditions if not listed_symbols(each)]  # "for all x" is no limit.
    own = [each for each in limiting if any(not part.names.isdisjoint(each.names) for part in parameters)]
    own += [each for each in limiting if running & each.names and picks_members(each) and each not in own]
    if is_one_member or is_one_point or hides_parameter or (bracket and is_density(name, bracket)):
        if own:
            return None
        subjects = tuple(symbols_in(left))
        return Fact(Kind.RESULT, listed("=", [left, right]), subjects, particular=is_one_member or is_one_point)
    return Fact(Kind.DEFINITION, qualified(listed(":=", [left, right]), own), (named_by(left),))


def picks_members(condition: Syntax) -> bool:
    """Whether it is like `i \\ne j` or `i > k`, which leaves out some of a family's members."""
    if not isinstance(condition, Infix) or len(condition.operands) != 2:
        return False
    is_from = joined(condition, ">", r"\ge") and not isinstance(condition.operands[1], Numeral)
    return is_from or joined(condition, r"\ne")


def least_value(fact: Fact, conditions: list[Syntax]) -> int:
    """The 1 of a fact about `P(X = k)` for `k \\ge 1`."""
    values = {node.children[1] for node in fact.left.walk() if joined(node, "=")}
    for condition in conditions:
        match condition:
            case Infix((value, Numeral(digits)), (sign,)) if value in values and digits.isdigit():
                if sign.text in (">", r"\ge"):
                    return int(digits) + (sign.text == ">")
    return 0


def _is_real_space(side: Syntax) -> bool:
    is_raised = isinstance(side, Script) and side.sub is None and is_name(side.sup, *"dnmp")
    return is_raised and is_name(with_real_space(side.children[0]), r"\mathbb{R}")


def _is_point(argument: Syntax, arguments: tuple[Syntax, ...]) -> bool:
    """Whether it is like x^* or x_0. Beside c_1, a c_0 is only the first of the parameters."""
    named = reference(argument)
    is_alone = sum(head(other) == head(argument) for other in arguments) == 1
    return named is not None and bool(named.mark or ("0" in named.plain and is_alone))


def _stepped(name: Syntax) -> frozenset[str]:
    named = reference(name)
    return frozenset().union(*[index.names for index in (named.indices if named else ()) if index.children])


def opposite(fact: Fact) -> Fact | None:
    """The bound that holds where this one fails. One with an index may fail for some members only."""
    sign = next((each for each in _OPPOSITES if joined(fact.statement, each)), None)
    is_single = all((named := reference(each)) and not named.indices for each in symbols_in(fact.statement))
    is_number = not any(is_bold(text) or is_capital(text) for text in fact.letters)
    if sign is None or fact.kind is not Kind.HYPOTHESIS or not (is_single and is_number):
        return None
    return Fact(Kind.HYPOTHESIS, related(fact.left, _OPPOSITES[sign], fact.right), fact.subjects)


def relation(kind: Kind, left: Syntax, signs: list[str], right: Syntax, *, particular: bool = False) -> Fact | None:
    """What a run of links says of its two ends."""
    orders = {sign for sign in signs if sign not in EQUALITIES}
    directions = {sign in ("<", r"\le", r"\prec", r"\preceq") for sign in orders}
    is_exact = not (is_inexact(left) or is_inexact(right) or lists_entries(right))
    if not is_exact or len(directions) > 1 or (not orders <= set(ORDERS) and signs != [r"\ne"]):
        return None
    sign = min(orders, key=len, default="=")  # The strict sign is the shorter.
    subjects = tuple(symbols_in(left)) or tuple(symbols_in(right))
    return Fact(kind, related(left, sign, right), subjects, particular=particular) if subjects else None
