"""Rewrites a side in standard notation, by one rule for each of a document's conventions."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from symsml.discourse.conventions import (
    UNKNOWN,
    Conventions,
    has_counting_superscript,
    law_in,
    may_be_cross_product,
    root_in,
)
from symsml.names.occurrences import (
    applications,
    free_letters,
    has_operator,
    has_plain_arguments,
    head,
    is_symbol,
    is_transpose,
)
from symsml.names.references import bare, reference
from symsml.names.rewriting import rewritten
from symsml.names.spelling import is_capital, letter
from symsml.syntax.building import bracketed, fraction, listed, name, numeral, power, replaced
from symsml.syntax.printing import printed
from symsml.syntax.remembering import remembered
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
    Unread,
    factors,
    is_name,
    is_plain_log,
    items,
    joined,
    row,
    unwrapped,
)
from symsml.syntax.vocabulary import TRANSPOSES

_REAL_SPACES = ("R", r"\mathbf{R}", r"\mathcal{R}", r"\mathrm{R}", r"\Re")
_NORMAL_LETTERS = ("N", r"\mathbf{N}", r"\mathbb{N}", r"\mathrm{N}")
_BIG_LETTERS = {r"\Pi": "prod", r"\Sigma": "sum"}


@remembered
def respelled(tree: Syntax, conventions: Conventions) -> tuple[Syntax, tuple[str, ...]]:
    """The tree in standard notation, and the names of the conventions that changed it."""
    used = []
    for rule_name, (_, applies, rule) in RULES.items():
        if applies(conventions, tree) and (changed := rewritten(tree, partial(rule, conventions))) is not tree:
            tree = changed
            used.append(rule_name)
    return tree, tuple(used)


def with_real_space(tree: Syntax) -> Syntax:
    """After ∈, an R in any font is the real numbers."""
    found = head(tree)
    if found is None or found.text not in _REAL_SPACES:
        return tree
    return rewritten(tree, lambda node: name(r"\mathbb{R}", node.span) if node is found else node)


def _law_parameters(conventions: Conventions, node: Syntax) -> Syntax:
    """A law with its last parameter as a variance or a rate, where the text says that it is written otherwise.

    Whoever squares the parameter, as in N(0, σ²), means a variance there.
    """
    family, parameters = law_in(node)
    exponent = dict(conventions.parameter_powers).get(family)
    if exponent is None or any(isinstance(part, Script) and part.sup == numeral(2) for part in parameters[-1].walk()):
        return node
    usual = power(bracketed(parameters[-1]), numeral(exponent))
    return row([factors(node)[0], bracketed(listed(",", [*parameters[:-1], usual]))])


def _angles(conventions: Conventions, node: Syntax) -> Syntax:
    if isinstance(node, Operator) and node.name in ("sin", "cos", "tan") and isinstance(unwrapped(node.body), Numeral):
        unit = fraction(name(r"\pi"), numeral(180)) if conventions.angles == "degrees" else name(r"\mathrm{rad}")
        return replace(node, body=bracketed(row([unwrapped(node.body), unit])))
    return node


def _layout(conventions: Conventions, node: Syntax) -> Syntax:
    """A gradient is a column and a Jacobian has a row for each output. Each named layout turns one of them."""
    if not (isinstance(node, Operator) and node.name == "partial" and len(node.variables) == 1):
        return node
    body = unwrapped(node.body)
    first, last = factors(body)[0], factors(body)[-1]
    ends_in_column = first is not last and bool(bare(last)) and not any(map(is_capital, last.names))
    if conventions.layout == "numerator":
        is_form = isinstance(first, Script) and is_transpose(first.sup) and not any(map(is_capital, first.base.names))
        is_turned = (is_form and ends_in_column) or (isinstance(body, Operator) and body.name in ("tr", "det"))
    else:
        is_turned = ends_in_column and bool(bare(first)) and any(map(is_capital, first.names))
    return power(bracketed(node), name(r"\top"), node.span) if is_turned else node


def _as_unknown(bracket: Bracket) -> Syntax:
    """A mark that the elaborator does not read makes the bracket a quantity of which nothing is known."""
    return Script(bracket, UNKNOWN, None, span=bracket.span)


def _own_brackets(conventions: Conventions, node: Syntax) -> Syntax:
    match node:
        case Bracket(opening) if opening in conventions.own_brackets - {"(", "{"}:
            return _as_unknown(node)
        case Operator(body=Script(Bracket() as argument, sub, None)) if sub is UNKNOWN and argument.opening != "|":
            return replace(node, body=argument)  # as in E[X]
    return node


def _own_products(conventions: Conventions, node: Syntax) -> Syntax:
    is_starred = (
        name("*") in conventions.own_products
        and isinstance(node, Infix)
        and any(sign.text == "*" for sign in node.signs)
    )
    if is_starred or (isinstance(node, Row) and node in conventions.own_products):
        return Unread(printed(node), "this product has a meaning of its own", "", node.children, span=node.span)
    return node


def _cross_products(_: Conventions, node: Syntax) -> Syntax:
    if may_be_cross_product(node):
        return Unread(printed(node), "a cross product is not supported", "", node.children, span=node.span)
    return node


def _own_roots(conventions: Conventions, node: Syntax) -> Syntax:
    """A factor such as Cholesky's is a matrix of its own."""
    root = root_in(node)
    if root is None or root[0] not in conventions.own_roots or not isinstance(node, Script):
        return node
    factor = replace(node, sup=name(r"\mathrm{root}", node.span))
    return (
        power(bracketed(factor), Command("-", (numeral(1),), span=node.span), node.span) if root[1] == "-" else factor
    )


def _moduli(conventions: Conventions, node: Syntax) -> Syntax:
    is_size = isinstance(node, Bracket) and node.opening in ("|", r"\|")
    is_complex = is_size and not node.names.isdisjoint(conventions.complex_letters)
    return _as_unknown(node) if is_complex and isinstance(node, Bracket) else node


def _norms(conventions: Conventions, node: Syntax) -> Syntax:
    match node:
        case Bracket(r"\|"):
            return Script(node, conventions.norm, None, span=node.span)
        case Script(Script(Bracket(r"\|") as norm, sub, None), own, sup) if sub is conventions.norm:
            return Script(norm, own or sub, sup, span=node.span)
    return node


def _primes(conventions: Conventions, node: Syntax) -> Syntax:
    top = name(r"\top", node.span)
    match node:
        case Command("'", (operand,)):
            return power(operand, top, node.span)
        case Name(text) if text.endswith("'") and text[-2:] != "''" and text[:-1] not in conventions.functions:
            return Script(name(text[:-1], node.span), None, top, span=node.span)
        case Script(Script(Name() as base, None, Name(r"\top")), Syntax() as sub, None):
            return Script(base, sub, top, span=node.span)
    return node


def _letter_t(_: Conventions, node: Syntax) -> Syntax:
    is_marked = isinstance(node, Script) and is_name(node.sup, "t") and not is_name(node.base, "e")
    return replace(node, sup=name(r"\top", node.span)) if is_marked and isinstance(node, Script) else node


def _superscripts(conventions: Conventions, node: Syntax) -> Syntax:
    if isinstance(node, Script) and is_name(node.base, *conventions.numbered) and node.sup is not None:
        is_count = isinstance(node.sup, Numeral) or has_counting_superscript(node)
        return replace(node, sup=bracketed(node.sup)) if is_count else node
    return node


def _logarithms(conventions: Conventions, node: Syntax) -> Syntax:
    return replace(node, sub=numeral(conventions.log_base or "", node.span)) if is_plain_log(node) else node


def _angle_means(_: Conventions, node: Syntax) -> Syntax:
    match node:
        case Bracket(r"\langle", content) if not joined(content, ",", r"\mid"):
            return Operator("E", None, None, Bracket("[", content, "]", span=node.span), span=node.span)
        case Script(Operator("E", None, None) as mean, Syntax() as law, sup) if not mean.source:
            return replace(mean, sub=law) if sup is None else power(replace(mean, sub=law), sup, node.span)
    return node


def _big_letters(_: Conventions, node: Syntax) -> Syntax:
    parts = factors(node)
    for place, part in reversed(list(enumerate(parts[:-1]))):
        if (
            isinstance(part, Script)
            and isinstance(part.base, Name)
            and joined(part.sub, "=")
            and (fold := _BIG_LETTERS.get(part.base.text))
        ):
            parts = (*parts[:place], Operator(fold, part.sub, part.sup, row(parts[place + 1 :]), span=node.span))
    return node if len(parts) == len(factors(node)) else row(parts)


def _plain_means(conventions: Conventions, node: Syntax) -> Syntax:
    parts: list[Syntax] = []
    for part in factors(node):
        bracket = part.base if isinstance(part, Script) else part
        named = reference(parts[-1]) if parts and is_symbol(parts[-1]) else None
        is_mean = named is not None and letter(named.base) == "E" and named.base in ("E", r"\mathbf{E}")
        if (
            named
            and is_mean
            and not named.words
            and isinstance(bracket, Bracket)
            and bracket.opening != "{"
            and bracket.opening in ("(", "[", r"\{")
            and not _is_error_function(conventions, named.base, bracket)
        ):
            sub = parts[-1].sub if isinstance(parts[-1], Script) else None
            span = parts.pop().span._replace(end=bracket.span.end)
            mean = Operator("E", sub, named.power, bracket, span=span)
            part = replace(part, base=mean, span=span._replace(end=part.span.end)) if isinstance(part, Script) else mean
        parts.append(part)
    return node if len(parts) == len(factors(node)) else row(parts)


def _is_error_function(conventions: Conventions, text: str, bracket: Bracket) -> bool:
    """Whether `E(w)` is a function's value: it takes a list, or small letters in a text that has such a function."""
    if bracket.opening != "(" or joined(bracket.content, r"\mid"):
        return False
    is_known = text in conventions.functions or (conventions.has_mean_sign and has_plain_arguments(bracket))
    return joined(bracket.content, ",") or (is_known and not any(map(is_capital, free_letters(bracket))))


def _unbracketed_means(_: Conventions, node: Syntax) -> Syntax:
    """A plain E with a law under it, as in `E_{x \\sim q} f(x)`, acts on all the factors after it."""
    parts = factors(node)
    for place, part in reversed(list(enumerate(parts[:-1]))):
        if isinstance(part, Script) and is_name(part.base, "E") and joined(part.sub, r"\sim", r"\mid") and not part.sup:
            mean = Operator("E", part.sub, None, bracketed(row(parts[place + 1 :]), "[", "]"), span=node.span)
            parts = (*parts[:place], mean)
    return node if len(parts) == len(factors(node)) else row(parts)


def _normal_densities(_: Conventions, node: Syntax) -> Syntax:
    """`N(x | m, v)` is the normal density, also where N is a count as well."""
    densities = {
        id(function): name(r"\mathcal{N}", function.span)
        for function, bracket in applications(node)
        if is_name(function, *_NORMAL_LETTERS)
        and [len(items(group)) for group in items(bracket.content, r"\mid", ";")] == [1, 2]
    }
    return replaced(node, densities) if densities else node


def _transposed_calls(conventions: Conventions, node: Syntax) -> Syntax:
    """`\\phi^T(x)` is `\\phi(x)^T`."""
    parts = list(factors(node))
    for place, (first, bracket) in enumerate(pairwise(parts)):
        is_transposed = isinstance(first, Script) and is_name(first.sup, *TRANSPOSES)
        is_applied = isinstance(bracket, Bracket) and bracket.opening == "(" and has_plain_arguments(bracket)
        if isinstance(first, Script) and is_transposed and is_applied and is_name(first.base, *conventions.called):
            parts[place] = first.base if first.sub is None else replace(first, sup=None)
            parts[place + 1] = Script(bracket, None, first.sup, span=bracket.span)
    return node if tuple(parts) == factors(node) else row(parts)


def _named_limits(_: Conventions, node: Syntax) -> Syntax:
    """The limits of an integral may name its variable, as in `\\int_{t=0}^1`."""
    if not (isinstance(node, Operator) and node.name == "int" and node.sup and joined(node.sub, "=")):
        return node
    limits = [items(limit, "=") for limit in (node.sub, node.sup) if limit]
    is_own = all(pair[:-1] in ((), node.variables) for pair in limits)
    return replace(node, sub=limits[0][-1], sup=limits[1][-1]) if is_own else node


def _evaluations(conventions: Conventions, node: Syntax) -> Syntax:
    match node:
        case Script(Bracket("[", body), Syntax() as lower, Syntax()) | Command("at", (body, lower, _)):
            variables = conventions.variables & body.names
            if len(variables) == 1 and not joined(lower, "="):
                named = listed("=", [name(min(variables), lower.span), lower], lower.span)
                return node.map(lambda child: named if child is lower else child)
    return node


def _printed_scripts(_: Conventions, node: Syntax) -> Syntax:
    """Braces print nothing, so `{X(A)}^{-1}` shows the inverse of the bracket, and `{a b}_1` the subscript of b."""
    match node:
        case Script(Bracket("{", Row((*others, last))), sub, sup) if not isinstance(last, Script | Operator):
            if isinstance(last, Bracket) or sup is None:
                return row([*others, Script(last, sub, sup, span=node.span)])
    return node


class Rule(NamedTuple):
    """What a convention assumes, whether it may apply to a side, and what it does to a node."""

    text: str
    applies: Callable[[Conventions, Syntax], bool]
    respell: Callable[[Conventions, Syntax], Syntax]


def _with(*names: str) -> Callable[[Conventions, Syntax], bool]:
    return lambda _, tree: not tree.names.isdisjoint(names)


RULES = {
    "prime-transposes": Rule("a prime is the transpose", lambda said, _: said.primes_transpose, _primes),
    "t-transposes": Rule("the superscript t is the transpose", lambda said, _: said.t_transposes, _letter_t),
    "superscript-index": Rule("superscripts number members", lambda said, _: bool(said.numbered), _superscripts),
    "stated-base": Rule(
        "logarithms are to the base that the text names", lambda said, _: bool(said.log_base), _logarithms
    ),
    "own-bracket": Rule(
        "a bracket has the meaning that the text gives it", lambda said, _: bool(said.own_brackets), _own_brackets
    ),
    "own-product": Rule(
        "a product has the meaning that the text gives it", lambda said, _: bool(said.own_products), _own_products
    ),
    "cross-product": Rule(
        "× is the cross product",
        lambda said, tree: said.has_cross_products and r"\mathbb{R}" not in tree.names,
        _cross_products,
    ),
    "own-root": Rule(
        "the power 1/2 of a matrix is the factor that the text names", lambda said, _: bool(said.own_roots), _own_roots
    ),
    "complex-modulus": Rule(
        "bars around a complex number are its modulus", lambda said, _: bool(said.complex_letters), _moduli
    ),
    "stated-norm": Rule("a plain norm is the one that the text names", lambda said, _: bool(said.norm), _norms),
    "printed-script": Rule("a script after braces belongs to their last factor", lambda *_: True, _printed_scripts),
    "stated-layout": Rule(
        "derivatives have the layout that the text names", lambda said, _: bool(said.layout), _layout
    ),
    "stated-angles": Rule("angles are in the unit that the text names", lambda said, _: bool(said.angles), _angles),
    "stated-parameter": Rule(
        "a law's last parameter is what the text says", lambda said, _: bool(said.parameter_powers), _law_parameters
    ),
    "angle-mean": Rule("angle brackets around one term are a mean", lambda *_: True, _angle_means),
    "big-letter": Rule("Σ and Π with limits are a sum and a product", _with(*_BIG_LETTERS), _big_letters),
    "plain-mean": Rule("", _with("E", r"\mathbf{E}"), _plain_means),
    "unbracketed-mean": Rule("E with a law is the mean of the factors after it", _with("E"), _unbracketed_means),
    "normal-letter": Rule("", _with(*_NORMAL_LETTERS), _normal_densities),
    "transposed-call": Rule("a function's transpose is that of its value", _with(*TRANSPOSES), _transposed_calls),
    "named-limit": Rule("", lambda _, tree: has_operator(tree, "int"), _named_limits),
    "evaluation-bracket": Rule(
        "the limits on a bracket are those of the chain's integral", lambda said, _: bool(said.variables), _evaluations
    ),
}
