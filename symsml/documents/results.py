"""Puts what the text found a quantity to be in the place of that quantity."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from symsml.documents.attempts import is_slip
from symsml.documents.findings import Premise
from symsml.documents.forms import Form
from symsml.documents.nodes import DENSITIES, MOMENTS, apply_edits, counters, head, operators, parsed, text_of
from symsml.documents.scope import Fact, Kind
from symsml.documents.symbols import names_in
from symsml.errors import Span
from symsml.names.references import spelled
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Name, Operator, Script, Syntax, factors, row

_ROUNDS, _LONGEST_CLAIM = 3, 900
_PLAIN_BRACKETS = str.maketrans("[]", "()", " ")
_RUNNING_INDEX = re.compile(r"_\{?[ijkn]\b\}?|\^\{?\([ijkn]\)\}?")


def worked_out(form: Form, facts: Sequence[Fact]) -> tuple[Form, tuple[Fact, ...]] | None:
    """The form and its facts with results put in, and each name defined by the end of its chain.

    None if that changes nothing, or makes the claim too long.
    """
    results = {_signature(pattern): fact for fact in facts if fact.kind is Kind.RESULT and (pattern := _quantity(fact))}
    used: list[Fact] = []

    def filled(text: str, known: dict[str, Fact]) -> str:
        for _ in range(_ROUNDS):
            edits = [edit for tree in parsed([text]) for edit in _edits(text, tree, known)]
            if len(text) > _LONGEST_CLAIM:
                break
            used.extend(fact for fact, _ in edits)
            text = apply_edits(text, [edit for _, edit in edits])
        return text

    def defined(fact: Fact) -> Fact:
        name, _, body = (fact.outcome or fact).latex.partition(":=")
        # `E[U] = m` must not turn `m := E[U]` into a circle.
        others = {key: each for key, each in results.items() if fact.subjects[0].name not in names_in(each.latex)}
        return replace(fact.outcome or fact, latex=f"{name}:={filled(body, others)}")

    claim = filled(form.claim, results)
    changed = tuple(defined(fact) if fact.kind is Kind.DEFINITION else fact for fact in facts)
    if (claim == form.claim and changed == tuple(facts)) or len(claim) > _LONGEST_CLAIM:
        return None
    premises = (*form.premises, *(Premise(fact.latex, fact.origin) for fact in dict.fromkeys(used)))
    has_values = form.has_values or any(fact.is_value for fact in used)
    return replace(form, claim=claim, premises=premises, has_values=has_values), changed


def _quantity(result: Fact) -> Syntax | None:
    """The left side, if it is one operator or call."""
    for tree in parsed([result.latex]):
        match factors(tree.children[0]):
            case (Operator(),) | (Name() | Script(), Bracket()) if len(tree.children) == 3:
                return tree.children[0]
    return None


@lru_cache(maxsize=1024)
def _signature(node: Syntax) -> str:
    """The same for `p(x; \\theta)` and `p(x_i \\mid \\theta)`."""
    return _RUNNING_INDEX.sub("", spelled(node)).replace(";", r"\mid").translate(_PLAIN_BRACKETS)


def _edits(text: str, node: Syntax, results: dict[str, Fact]) -> Iterator[tuple[Fact, tuple[Span, str]]]:
    parts = factors(node)
    candidates: list[Syntax] = [node] if isinstance(node, Operator) else []
    for function, following in pairwise(parts):
        if isinstance(bracket := following.base if isinstance(following, Script) else following, Bracket):
            candidates.append(row([function, bracket]))
    for candidate in candidates if results else ():
        fact = results.get(_signature(candidate))
        if fact and (value := _value(fact, candidate, text)) and not is_slip(fact.latex):
            yield fact, (candidate.span, rf" {{\left({value}\right)}} ")
    for child in (node.body,) if isinstance(node, Operator) else node.children:
        yield from _edits(text, child, results)


def _value(result: Fact, quantity: Syntax, text: str) -> str:
    """The right side, for the arguments of this use. Only a density's plain arguments may gain an index."""
    pattern, body = parse(result.latex).children[:2]
    written, wanted = _symbols(pattern), _symbols(quantity)
    if len(written) != len(wanted):
        return ""
    changes = {old: new for old, new in zip(written, wanted, strict=True) if old != new}
    subscripted = {node.base for node in body.walk() if isinstance(node, Script) and node.sub}
    is_density = not (
        pattern.names.isdisjoint(DENSITIES) or next(operators(pattern, *MOMENTS, "partial", "nabla"), None)
    )
    for old, new in changes.items():
        is_captured = old in subscripted or not counters(body).isdisjoint(new.names)
        if not isinstance(old, Name) or is_captured or not is_density:
            return ""
    edits = [(node.span, f"{{{text_of(changes[node], text)}}}") for node in body.walk() if node in changes]
    return apply_edits(result.latex[: body.span.end], edits)[body.span.start :]


def _symbols(node: Syntax) -> list[Syntax]:
    return [node] if head(node) else [symbol for child in node.children for symbol in _symbols(child)]
