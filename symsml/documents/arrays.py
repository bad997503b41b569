"""Gives a name to each array that the checker could not read: a function's value, or a list of entries."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symsml.documents.findings import Premise
from symsml.documents.forms import Form
from symsml.documents.nodes import (
    MOMENTS,
    apply_edits,
    bound_by,
    calls,
    defined_by,
    head,
    is_bold,
    is_transpose,
    letter,
    operators,
    text_of,
    variables_of,
    with_names,
)
from symsml.errors import Span
from symsml.formats.tokens import SPACES, render, tokenize
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Name, Operator, Script, Syntax, Table, factors, is_name, items


def with_named_values(formulas: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The formulas with a symbol for each value of an undefined function into arrays, and what the symbols mean.

    The symbol carries the call's indices. A call keeps its place if it depends on any other variable.
    """
    trees = [parse(text) for text in formulas]
    found = [list(_calls(tree)) for tree in trees]
    defined = {name.text for name in map(defined_by, trees) if name}
    functions = {function for each in found for function, _, is_array in each if is_array} - defined
    if not functions or any(next(operators(tree, *MOMENTS), None) for tree in trees):
        return list(formulas), {}
    binders = [node for tree in trees for node in tree.walk() if isinstance(node, Operator)]
    indices = frozenset("ijkl").union(*(bound_by(fold) for fold in binders if fold.name in ("sum", "prod")))
    variables = defined.union(*(part.names for node in binders for part in variables_of(node) if node.name != "sum"))
    variables = variables.union(*(tree.children[0].names for tree in trees if defined_by(tree))) - indices
    symbols: dict[tuple[Syntax, ...], str] = {}
    meanings: dict[str, str] = {}
    rewritten = []
    for text, each in zip(formulas, found, strict=True):
        edits = []
        for function, call, _ in each:
            names = [node.text for part in call for node in part.walk() if isinstance(node, Name)]
            if function in functions and variables.isdisjoint(names):
                own = list(dict.fromkeys(name for name in names if name in indices))
                key = tuple(with_names(part, {name: f"#{at}" for at, name in enumerate(own)}) for part in call)
                symbol = symbols.setdefault(key, rf"\breve{{{function}}}" + "'" * len(symbols))
                span = Span(call[0].span.start, call[1].span.end)
                edits.append((span, f" {{{symbol}_{{{','.join(own)}}}}} " if own else f" {{{symbol}}} "))
                meanings.setdefault(edits[-1][1].strip()[1:-1], text[slice(*span)])
        rewritten.append(apply_edits(text, edits))
    return rewritten, meanings


def _calls(tree: Syntax) -> Iterator[tuple[str, tuple[Syntax, Syntax], bool]]:
    """Each call with its function's name, and whether it is bold, transposed, or ends an inner product."""
    for node in tree.walk():
        parts = factors(node)
        for function, bracket in calls(node):
            name = head(function)
            if name and "'" not in name.text and letter(name.text) not in ("N", "p", "q", "P"):
                place = parts.index(function)
                before, after = parts[place - 1], parts[place + 1]
                ends_product = 0 < place == len(parts) - 2 and isinstance(before, Script) and is_transpose(before.sup)
                is_transposed = isinstance(after, Script) and is_transpose(after.sup)
                yield name.text, (function, bracket), is_bold(name.text) or is_transposed or ends_product


def with_listed_vectors(form: Form) -> Form:
    """A vector such as `(a_1, \\dots, a_n)^\\top`, or a column with `\\vdots`, is defined by its general entry."""
    if "dots" not in form.claim:
        return form
    tree = parse(form.claim)
    index = next((name for name in "klrs" if name not in tree.names), None)
    edits: list[tuple[Span, str]] = []
    given: list[str] = []
    for node in tree.walk() if index else ():
        entries = [text_of(entry, form.claim) for entry in _listed(node)]
        if entries and (general := _general_entry(entries, str(index))):
            name = r"\breve{v}" + "'" * len(edits)
            given += [rf"{name} \in \mathbb{{R}}^{{{general[1]}}}", f"{name}_{index} := {general[0]}"]
            edits.append((node.span, f" {{{name}}} "))
    premises = (*form.premises, *(Premise(latex, "a listed vector") for latex in given[1::2]))
    return replace(form, claim=apply_edits(form.claim, edits), given=(*form.given, *given), premises=premises)


def _listed(node: Syntax) -> Sequence[Syntax]:
    """The first entries and the last of a column with dots before its last entry."""
    match node:
        case Table("matrix", rows) if all(len(each) == 1 for each in rows):
            entries = tuple(each[0] for each in rows)
        case Script(Bracket("(" | "[", content), None, sup) if is_transpose(sup):
            entries = items(content)
        case _:
            return ()
    return (*entries[:-2], entries[-1]) if entries[2:] and is_name(entries[-2], r"\dots", r"\vdots") else ()


def _general_entry(entries: list[str], index: str) -> tuple[str, str] | None:
    """The entry at the index and the length, if the entries differ just by 1, 2 and so on for one letter."""
    *leading, last = ([token for token in tokenize(entry) if token.text not in SPACES] for entry in entries)
    if any(len(entry) != len(last) for entry in leading):
        return None
    places = [place for place, token in enumerate(last) if token.text != leading[0][place].text]
    lengths = {last[place].text for place in places}
    for number, entry in enumerate(leading, 1):
        if any(token.text != (str(number) if at in places else last[at].text) for at, token in enumerate(entry)):
            return None
    if len(lengths) != 1 or not (length := lengths.pop()).isalpha():
        return None
    return render(token.spelled(index) if at in places else token for at, token in enumerate(last)), length
