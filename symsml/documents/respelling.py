"""Respells notation whose meaning only the neighbouring formulas show."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from symsml.documents.findings import Premise
from symsml.documents.forms import CONVENTION, Form
from symsml.documents.nodes import (
    apply_edits,
    defined_by,
    head,
    indices,
    is_bold,
    is_capital,
    letter,
    operators,
    parsed,
    text_of,
    values,
)
from symsml.errors import Span
from symsml.names.references import spelled
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Command, Name, Operator, Script, Syntax, factors, is_name, items, joined

_COUNTS = frozenset("nNm")
_BOLD_CAPITAL = r"\\(?:mathbf|boldsymbol|bm) ?(?:\{[A-Z]\}|[A-Z])"
_PRIMED_TRANSPOSE = (
    rf"(?<![A-Za-z_^\\])([A-Z])' ?\1|\)' ?(?:\\left)?\([^()]*[-+]"
    rf"|({_BOLD_CAPITAL})(' ?\2| ?\2')|{_BOLD_CAPITAL} ?(\\right)?\)'"
)


def respell(formulas: Sequence[str]) -> list[str]:
    if any(re.search(_PRIMED_TRANSPOSE, text) for text in formulas):
        formulas = [re.sub(r"'(?!\s*(\\left)?\(\w\))", r"^\\top ", text) for text in formulas]
    formulas = [_with_usual_operators(text) for text in formulas]
    spare = [name for name in "kjlmrsi" if not any(name in parse(text).names for text in formulas)]
    numbering: dict[str, str] = {}
    if any(next(operators(parse(text), "sum", "prod"), None) for text in formulas):
        formulas = [apply_edits(text, list(_ranges(parse(text), spare, numbering))) for text in formulas]
    trees = [parse(text) for text in formulas]
    defined = {name.text for name in map(defined_by, trees) if name}
    subscripted = {id(node.base) for tree in trees for node in tree.walk() if isinstance(node, Script) and node.sub}
    names = [node for tree in trees for node in tree.walk() if isinstance(node, Name)]
    whole = dict.fromkeys(name.text for name in names if id(name) not in subscripted)
    arrays = {letter(name): name for name in whole if is_bold(name) and name.count("{") == 1}
    families = {name.text for name in names if id(name) in subscripted}
    arrays = {plain: name for plain, name in arrays.items() if plain not in {*whole, *defined} and name not in families}
    arrays = {plain.lower(): name for plain, name in arrays.items() if plain.lower() not in {*whole, *defined}} | arrays
    return [
        apply_edits(text, [*_entries(tree, arrays), *(() if "E" in defined else _expectations(tree))])
        for text, tree in zip(formulas, trees, strict=True)
    ]


def with_marked_means(text: str) -> str:
    """Each mean as an operator, however it was written."""
    text = _with_usual_operators(text)
    return apply_edits(text, list(_expectations(parse(text))))


@lru_cache(maxsize=256)
def _with_usual_operators(text: str) -> str:
    """Angle brackets around one term are a mean, Π with limits is a product, and a derivative may lack its lower ∂."""
    edits: list[tuple[Span, str]] = []
    tree = parse(text)
    subscripts = {id(node.base): node for node in tree.walk() if isinstance(node, Script) and node.sup is None}
    for node in tree.walk():
        match node:
            case Bracket("\\langle", content) if not joined(content, ",", r"\mid"):
                whole = subscripts.get(id(node), node)
                law = f"_{{{text[slice(*whole.sub.span)]}}}" if isinstance(whole, Script) and whole.sub else ""
                edits.append((Span(whole.span.start, content.span.start), rf" \mathbb{{E}}{law}["))
                edits.append((Span(content.span.end, whole.span.end), "]"))
            case Script(Name("\\Pi") as name, sub) if joined(sub, "="):
                edits.append((name.span, r"\prod"))
            case Command("frac", (top, bottom)) if is_name(head(factors(top)[0]), r"\partial") and head(bottom):
                edits.append((bottom.span, rf"\partial {text[slice(*bottom.span)]}"))
            case Operator("partial", body=Bracket("{", body)) if isinstance(factors(body)[-1], Bracket):
                edits += _at_estimate(node, body, text)
    return apply_edits(text, edits)


def _at_estimate(derivative: Operator, body: Syntax, text: str) -> Iterator[tuple[Span, str]]:
    """The derivative of `L(\\hat\\theta)` by θ is that of `L(\\theta)`, taken at the estimate."""
    name = head(derivative.variables[0]) if len(derivative.variables) == 1 else None
    if name and name.text not in body.names:
        places = [node for node in body.walk() if is_name(node, rf"\hat{{{name.text}}}")]
        if len(places) == 1 and places[0] in items(factors(body)[-1].children[0]):
            (start, end), (before, after) = derivative.span, places[0].span
            plain = f"{text[start:before]} {name.text} {text[after:end]}"
            yield derivative.span, rf" \left( \left. {plain} \right|_{{{name.text} = {spelled(places[0])}}} \right)"


def with_evaluations(claim: str, sides: Sequence[str]) -> str:
    """`[F]_a^b` is F at b less F at a, where the variable is that of the chain's integrals."""
    if not re.search(r"[\]|] ?[_^]", claim):
        return claim
    integrals = [each for tree in parsed([claim, *sides]) for each in operators(tree, "int")]
    variables = {spelled(variable) for each in integrals for variable in each.variables}
    edits = []
    for node in parse(claim).walk():
        match node:
            case Script(Bracket("[", body), Syntax() as lower, Syntax() as upper):
                pass
            case Script(Command("at", (body, lower)), None, Syntax() as upper):
                pass
            case _:
                continue
        if len(used := sorted(variables & body.names)) == 1:
            ends = (_evaluated(text_of(body, claim), used[0], spelled(items(end, "=")[-1])) for end in (upper, lower))
            edits.append((node.span, rf" {{\left({' - '.join(ends)}\right)}} "))
    return apply_edits(claim, edits)


def with_counted_sums(form: Form, last_count: str) -> Form | None:
    """Beside one count such as n, sums over i with no limits run from 1 to n, unless the last such sum did not."""
    tree = parse(form.claim)
    sums = list(operators(tree, "sum"))
    counts = _COUNTS.intersection(node.text for node in values(tree) if isinstance(node, Name))
    is_unlimited = all(not each.sup and (not each.sub or is_name(each.sub, "i")) and "i" in each.names for each in sums)
    if not sums or len(counts) != 1 or last_count not in ("", *counts) or not is_unlimited:
        return None
    limits = rf"\sum_{{i=1}}^{{{min(counts)}}} "
    claim = apply_edits(form.claim, [(Span(each.span.start, each.body.span.start), limits) for each in sums])
    return Form(claim, (*form.premises, Premise(f"i runs from 1 to {min(counts)}", CONVENTION)))


def _evaluated(body: str, variable: str, end: str) -> str:
    if r"\infty" in end:
        return rf"\left(\lim_{{{variable} \to {end}}} \left({body}\right)\right)"
    return rf"\left(\left. \left({body}\right) \right|_{{{variable} = {end}}}\right)"


def _entries(tree: Syntax, arrays: dict[str, str]) -> Iterator[tuple[Span, str]]:
    """Plain `w_k` and `A_{ij}` or `a_{ij}` are entries of bold w and A."""
    for node in tree.walk():
        match node:
            case Script(Name(text) as name, sub) if text in arrays:
                places = indices(sub)
                lettered = all(isinstance(place, Name) and len(place.text) == 1 for place in places)
                if lettered and len(places) == 1 + is_capital(arrays[text]):
                    yield name.span, arrays[text]


def _ranges(
    node: Syntax, spare: list[str], numbering: dict[str, str], bound: frozenset[str] = frozenset()
) -> Iterator[tuple[Span, str]]:
    """A sum over a set, or over all values of x, is one over a range of unknown length that numbers its members.

    `numbering` gives each such variable an index from `spare`. A variable that is a subscript is its own index.
    """
    if isinstance(node, Name) and node.text in bound:
        yield node.span, rf" {{\check{{{node.text}}}_{numbering[node.text]}}}"
    if not (isinstance(node, Operator) and node.name in ("sum", "prod") and node.sub and not node.sup):
        for child in node.children:
            yield from _ranges(child, spare, numbering, bound)
        return
    variable, *sets = items(node.sub, r"\in") if joined(node.sub, r"\in") else (node.sub,)
    if isinstance(variable, Name) and all(map(head, sets)):
        index = variable.text
        is_index = any(isinstance(part, Script) and part.sub and index in part.sub.names for part in node.body.walk())
        if not is_index and (index in numbering or len(numbering) < len(spare)):
            bound, index = bound | {index}, numbering.get(index) or numbering.setdefault(index, spare[len(numbering)])
        if index != variable.text or (is_index and sets and not is_bold(index)):
            label = re.sub("[^A-Za-z0-9]", "", spelled(sets[0] if sets else variable))
            limits = f"{{{index}=1}}^{{n_{{\\mathrm{{all{label}}}}}}} "
            yield Span(node.span.start, node.body.span.start), f"\\{node.name}_{limits}"
    yield from _ranges(node.body, spare, numbering, bound)


def _expectations(tree: Syntax) -> Iterator[tuple[Span, str]]:
    """A plain `E` before a bracket."""
    for node in tree.walk():
        for first, second in pairwise(factors(node)):
            bracket = second.base if isinstance(second, Script) else second
            if is_name(name := head(first), "E") and name and isinstance(bracket, Bracket) and bracket.opening in "([":
                yield name.span, "\\mathbb{E}"
