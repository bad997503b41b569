"""Small edits that may repair a claim, the commonest slips first."""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise

from symsml.checking.diagnosis.source import TRANSPOSES, Edit, Source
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
    is_name,
    joined,
)

Edits = Iterator[Edit]
_FACTORS = ("2", r"\frac{1}{2}")
_RELATIONS = {"<": (r"\le", ">"), ">": (r"\ge", "<"), r"\le": (r"\ge",), r"\ge": (r"\le",), r"\succ": (r"\succeq",)}


def _signs(source: Source) -> Edits:
    for node in source.nodes:
        if isinstance(node, Infix) and not source.is_index(node):
            for sign in node.signs:
                if sign.text in ("+", "-"):
                    yield Edit("wrong sign", node, source.within(node, sign, "+" if sign.text == "-" else "-"), "typo")
        elif isinstance(node, Command) and node.name == "-":
            yield Edit("extra minus sign", node, source.text(node.arguments[0]))
    for node in [*source.terms(), *filter(source.is_exponent, source.nodes)]:
        parent = source.parent(node)
        is_first = not isinstance(parent, Infix) or not joined(parent, "+", "-") or parent.operands[0] is node
        if is_first and not isinstance(parent, Operator) and not (isinstance(node, Command) and node.name == "-"):
            yield Edit("missing minus sign", node, f"-{source.grouped(node)}")


def _transposes(source: Source) -> Edits:
    for node in source.operands():
        bare = source.without_exponent(node)
        if not isinstance(node, Script) or node.sup is None:
            yield Edit("missing transpose", node, bare + source.transpose)
        elif is_name(node.sup, *TRANSPOSES):
            yield Edit("extra transpose", node, bare)
        elif source.text(node.sup) in ("-1", r"-\top", "-T"):
            inverted = source.text(node.sup) == "-1"
            yield Edit(
                f"{'missing' if inverted else 'extra'} transpose", node, bare + (r"^{-\top}" if inverted else "^{-1}")
            )


def _exponents(source: Source) -> Edits:
    for node in source.operands():
        bare = source.without_exponent(node)
        if not isinstance(node, Script) or node.sup is None:
            yield Edit("missing square", node, f"{bare}^2")
            yield Edit("missing inverse", node, f"{bare}^{{-1}}")
        elif not is_name(node.sup, *TRANSPOSES):
            yield Edit("extra exponent", node, bare)
            for changed in _neighbours(source, node.sup):
                yield Edit("wrong exponent", node, source.within(node, node.sup, changed), "typo")


def _neighbours(source: Source, node: Syntax) -> list[str]:
    """One more and one less."""
    text = source.text(node).replace(" ", "")
    if text.lstrip("-").isdigit():
        return [str(int(text) + step) for step in (1, -1)]
    return [text[:-2] if text.endswith(undo) else text + step for step, undo in (("-1", "+1"), ("+1", "-1"))]


def _limits(source: Source) -> Edits:
    for node in source.nodes:
        if isinstance(node, Operator) and node.name in ("sum", "prod"):
            lower = node.sub.operands[-1] if isinstance(node.sub, Infix) and joined(node.sub, "=") else None
            if node.sup is not None:
                others = [text for text in _limit_texts(source) if text != source.text(node.sup)]
                for changed in [*_neighbours(source, node.sup), *others]:
                    yield Edit("wrong upper limit", node.sup, changed)
            if lower is not None:
                yield from (Edit("wrong lower limit", lower, changed) for changed in _neighbours(source, lower))


def _limit_texts(source: Source) -> list[str]:
    return list(
        dict.fromkeys(source.text(n.sup) for n in source.nodes if isinstance(n, Operator) and n.sup is not None)
    )


def _indices(source: Source) -> Edits:
    """One index replaced, in each place where it stands or in one."""
    indices = [
        n for n in source.nodes if isinstance(n, Name | Numeral) and source.is_index(n) and _script_of(source, n)
    ]
    for node in indices:
        script = _script_of(source, node)
        assert script is not None
        same_kind = dict.fromkeys(source.text(other) for other in indices if type(other) is type(node))
        shifted = _neighbours(source, node) if node is script.sub else []
        for other in [*same_kind, *shifted]:
            if other != source.text(node):
                yield Edit("wrong index", script, source.within(script, node, other))


def _swapped_indices(source: Source) -> Edits:
    for node in source.nodes:
        if isinstance(node, Script) and isinstance(node.sub, Row) and len(node.sub.factors) == 2:
            swapped = " ".join(map(source.text, node.sub.factors[::-1]))
            yield Edit("swapped indices", node, source.within(node, node.sub, swapped))


def _script_of(source: Source, node: Syntax) -> Script | None:
    parent = source.parent(node)
    while isinstance(parent, Row | Infix):
        parent = source.parent(parent)
    return parent if isinstance(parent, Script) else None


def _numbers(source: Source) -> Edits:
    for node in source.nodes:
        if (
            isinstance(node, Numeral)
            and node.text.isdigit()
            and not (source.is_index(node) or source.is_exponent(node))
        ):
            value, parent = int(node.text), source.parent(node)
            if isinstance(parent, Row) and parent.factors[0] is node:
                yield Edit(f"extra factor {value}", parent, source.within(parent, node, "").strip())
            for other in dict.fromkeys([value * 2, value // 2, value + 1, value - 1]):
                whole = parent if isinstance(parent, Row | Command) else node
                if other > 0:
                    yield Edit("wrong constant", whole, source.within(whole, node, str(other)), "typo")


def _constant_factors(source: Source) -> Edits:
    for node in source.terms():
        for factor in _FACTORS:
            yield Edit(f"missing factor {factor}", node, scaled(source, node, factor))


def scaled(source: Source, node: Syntax, factor: str) -> str:
    if isinstance(node, Command) and node.name == "-":
        return f"-{scaled(source, node.arguments[0], factor)}"
    text = source.grouped(node)
    return rf"{factor} \cdot {text}" if text[0].isdigit() or text.startswith(r"\frac") else f"{factor} {text}"


def _relations(source: Source) -> Edits:
    for node in source.root.walk():
        for sign in node.signs if isinstance(node, Infix) and not source.is_index(node) else ():
            if sign.text == "=" and any(isinstance(part, Numeral) and "." in part.text for part in node.walk()):
                yield Edit("a rounded value is not exact", sign, r"\approx")
            for other in _RELATIONS.get(sign.text, ()):
                yield Edit("wrong relation", sign, other, "rewrite")
            if sign.text == r"\iff":
                yield from (
                    Edit("only one direction holds", sign, other, "rewrite") for other in (r"\implies", r"\impliedby")
                )


def _order(source: Source) -> Edits:
    for node in source.nodes:
        if isinstance(node, Row) and not source.is_index(node):
            texts = [source.text(factor) for factor in node.factors]
            movable = [k for k, factor in enumerate(node.factors) if not isinstance(factor, Operator | Numeral)]
            for i, j in combinations(movable, 2):
                swapped = [texts[j] if k == i else texts[i] if k == j else text for k, text in enumerate(texts)]
                yield Edit("factors in the wrong order", node, " ".join(swapped))
        elif isinstance(node, Command) and node.name == "frac":
            top, bottom = map(source.text, node.arguments)
            yield Edit("fraction upside down", node, rf"\frac{{{bottom}}}{{{top}}}")


def _symbols(source: Source) -> Edits:
    symbols = source.symbols()
    for node in source.operands():
        own = source.without_exponent(node)
        exponent = f"^{{{source.text(node.sup)}}}" if isinstance(node, Script) and node.sup is not None else ""
        for other in symbols if own in symbols else ():
            if other != own:
                yield Edit("wrong symbol", node, other + exponent)


def _exchanges(source: Source) -> Edits:
    """Two symbols that have changed places throughout a part."""
    for node in source.nodes:
        if isinstance(source.parent(node), Bracket) or any(node is side for side in source.sides):
            names = [part for part in node.walk() if isinstance(part, Name) and part.text not in TRANSPOSES]
            for a, b in combinations(dict.fromkeys(map(source.text, names)), 2):
                changes = [(name, {a: b, b: a}[source.text(name)]) for name in names if source.text(name) in (a, b)]
                yield Edit(f"{a} and {b} exchanged", node, source.spliced(node.span, changes))


def _operators(source: Source) -> Edits:
    for node in source.nodes:
        if isinstance(node, Infix) and joined(node, "+", "-") and not source.is_index(node):
            for sign, after in zip(node.signs, node.operands[1:], strict=True):
                if not source.text(after)[0].isdigit():
                    yield Edit(
                        f"stray {sign.text} inside a product", node, " ".join(source.within(node, sign, "").split())
                    )
            for first, second in pairwise(node.operands):
                # Brackets that should have closed later: a b + c for a (b + c).
                if isinstance(first, Row):
                    yield _bracketing(source, node, first.factors[-1], second)
                if isinstance(second, Row):
                    yield _bracketing(source, node, first, second.factors[0])


def _bracketing(source: Source, node: Syntax, first: Syntax, last: Syntax) -> Edit:
    text, start, end = source.text(node), first.span.start - node.span.start, last.span.end - node.span.start
    return Edit("missing brackets", node, f"{text[:start]}({text[start:end]}){text[end:]}")


def _extra_parts(source: Source) -> Edits:
    for node in source.nodes:
        if isinstance(node, Row) and not source.is_index(node):
            for factor in node.factors:
                yield Edit("extra factor", node, source.within(node, factor, "").strip(), "rewrite")
        elif isinstance(node, Infix) and joined(node, "+", "-") and not source.is_index(node):
            text, start = source.text(node), node.span.start
            for sign, operand in zip(node.signs, node.operands[1:], strict=True):
                yield Edit(
                    "extra term",
                    node,
                    (text[: sign.span.start - start] + text[operand.span.end - start :]).strip(),
                    "rewrite",
                )


def _missing_factors(source: Source) -> Edits:
    powers = [
        source.text(node) for node in source.operands() if isinstance(node, Script) and isinstance(node.base, Name)
    ]
    for node in source.terms():
        for factor in dict.fromkeys([*source.symbols(), *powers, *_limit_texts(source)]):
            yield Edit(f"missing factor {factor}", node, f"{source.grouped(node)} {factor}")
            if not isinstance(node, Name | Numeral):
                yield Edit(f"missing factor {factor}", node, scaled(source, node, factor))
        for size in _limit_texts(source):
            yield Edit(f"missing factor 1/{size}", node, scaled(source, node, rf"\frac{{1}}{{{size}}}"))


def _missing_terms(source: Source) -> Edits:
    for node in source.nodes:
        if isinstance(source.parent(node), Bracket) and not source.is_index(node) and not joined(node, ","):
            for term in ["1", *source.symbols()]:
                yield from (
                    Edit(f"missing term {term}", node, f"{source.text(node)} {sign} {term}", "rewrite") for sign in "+-"
                )


# The cheap edits that are a sign of a slip, by how sure one must be that the text makes a claim at all.
SLIPS: list[Callable[[Source], Edits]] = [_signs]
SLIPS_IN_CLAIMS = [_exponents, _numbers, _limits, _transposes, _indices, _constant_factors, _symbols, _missing_factors]
SWEEPING_IF_REPEATED = (_indices, _symbols, _missing_factors)
# Within one group, every repair is worth showing; a later group is tried only if no earlier one has any.
GROUPS: list[list[Callable[[Source], Edits]]] = [
    [_signs, _transposes, _limits, _exponents, _numbers, _indices, _swapped_indices, _relations],
    [_constant_factors, _order, _operators, _symbols],
    [_extra_parts, _missing_factors, _missing_terms, _exchanges],
]
