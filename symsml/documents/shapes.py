"""Infers from use which symbols are vectors and matrices, and gives them the most general sizes that fit.

A capital among matrix operations is first taken as a matrix, so that no proof rests on its commuting.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence

from symsml.documents.nodes import (
    counters,
    defined_by,
    head,
    indices,
    is_bold,
    is_capital,
    is_transpose,
    letter,
    spelling,
    symbol_key,
    values,
)
from symsml.documents.sizing import ONE, SCALAR, Clash, Shape, Sizing
from symsml.errors import Undecided
from symsml.names.references import reference
from symsml.syntax.parser import parse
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
    factors,
    is_name,
    items,
    joined,
)

_MAX_TRIES = 150
_VECTOR_LETTERS = (*"uvwx", r"\beta", r"\theta")
_SIZE_NAMES = [*"dmpqrs", *(f"{name}'" for name in "dmpqrs"), *(f"{name}''" for name in "dmpqrs")]


def infer_shapes(formulas: Sequence[str], traits: Mapping[str, set[str]], whole_step: Syntax | None) -> list[str]:
    """Declarations for the arrays that the formulas use and don't declare. `traits` holds the prose's words by name.

    If the formulas are a part of `whole_step`, its matrix operations show that they are about matrices too.
    """
    trees = [parse(text) for text in formulas]
    declared = dict(pair for text, tree in zip(formulas, trees, strict=True) for pair in _declared(text, tree))
    statements = [tree for tree in trees if not joined(tree, r"\in")]
    definitions = dict(_definition(tree) for tree in statements if defined_by(tree))
    written = {
        (symbol_key(node), spelling(node)): node
        for text, tree in zip(formulas, trees, strict=True)
        if tree in statements
        for node in values(tree)
    }
    described = any(traits.get(key, set()) & {"matrix", "vector", "square", "row", "array"} for key, _ in written)
    described |= whole_step is not None and _has_matrix_operation(whole_step)
    if not (described or any(is_bold(key) for key, _ in written) or any(map(_has_matrix_operation, statements))):
        return []
    scalars = {name for tree in statements for name in _counters(tree)}
    bases = {key: name.text for (key, _), node in written.items() if (name := head(node))}
    whole = {key for key, base in bases.items() if key == base}.union(declared)
    operands = {symbol_key(node) for tree in statements for node in _operands(tree)}
    traits = {key: {"array"} for tree in statements for key in _inner_operands(tree)} | dict(traits)
    options = {
        key: _options(bases[key], node, traits.get(key, set()), whole)[:: -1 if key in operands else 1]
        for (key, _), node in written.items()
        if key not in declared
        and not {key, f"{key}()"} & definitions.keys()
        and key not in scalars
        and _family(node) not in declared
    }
    sizing = _search(statements, options, bases, declared, definitions)
    used = frozenset().union(*(tree.names for tree in trees))
    spare = (name for name in _SIZE_NAMES if name not in used)
    names: dict[str, str] = {}
    declarations = []
    for key, symbol in written:
        if key in options and (shape := sizing.shapes.get(key, SCALAR)) != SCALAR:
            sizes = [sizing.size(size) for size in shape[: 1 if shape[1] == ONE else 2]]
            names |= {size: next(spare, "d") for size in dict.fromkeys(sizes) if size[0] == "?" and size not in names}
            extent = " \\times ".join(names.get(size, size) for size in sizes)
            declarations.append(f"{symbol} \\in \\mathbb{{R}}^{{{extent}}}")
    # The intercept w_0 is no entry of the vector w.
    intercepts = (
        symbol
        for (key, symbol), node in written.items()
        if key in options and sizing.shapes.get(key, SCALAR) == SCALAR
        if isinstance(node, Script) and isinstance(node.sub, Numeral) and node.sub.text == "0"
        if sizing.shapes.get(bases[key], SCALAR) != SCALAR
    )
    return declarations + [f"{symbol} \\in \\mathbb{{R}}" for symbol in intercepts]


def _search(
    statements: list[Syntax],
    options: dict[str, list[str]],
    bases: dict[str, str],
    declared: dict[str, Shape],
    definitions: dict[str, Syntax],
) -> Sizing:
    """Start from each symbol's likeliest kind, and at each clash try the next kind of one symbol in it."""
    start = dict.fromkeys(options, 0)
    pending, tried = deque([start]), {tuple(start.values())}
    for _ in range(_MAX_TRIES):
        if not pending:
            break
        choice = pending.popleft()
        kinds = {key: options[key][number] for key, number in choice.items()}
        shapes = {key: _shape(key, kind) for key, kind in kinds.items() if kind != "scalar"}
        sizing = Sizing(declared | shapes, definitions)
        try:
            for statement in statements:
                sizing.of(statement)
        except Clash as clash:
            assert clash.node
            for key in options:
                following = choice | {key: choice[key] + 1}
                involved = bases[key] in clash.node.names or any(
                    name in key for name in clash.node.names for key in definitions
                )
                if involved and following[key] < len(options[key]) and tuple(following.values()) not in tried:
                    tried.add(tuple(following.values()))
                    pending.append(following)
        else:
            return sizing
    if any(kinds[0] != "scalar" for kinds in options.values()) or not declared:
        raise Undecided("no shapes were found that fit the use of its symbols; declare them in a `given` comment")
    return Sizing(declared, definitions)


def _shape(key: str, kind: str) -> Shape:
    rows, columns = f"?rows {key}", f"?columns {key}"
    return {"vector": (rows, ONE), "row": (ONE, columns), "square": (rows, rows), "matrix": (rows, columns)}[kind]


def _family(node: Syntax) -> str:
    named = reference(node)
    return named.family if named else ""


def _options(name: str, node: Syntax, traits: set[str], whole: set[str]) -> list[str]:
    for trait in ("scalar", "square", "row", "matrix", "vector"):
        # "An invertible $g$" is hardly a matrix.
        if trait in traits and (trait not in ("square", "matrix") or is_capital(name) or is_bold(name)):
            return [trait]
    subscripts = indices(node.sub) if isinstance(node, Script) else ()
    lettered = all(isinstance(place, Name) and len(place.text) == 1 for place in subscripts)
    entry = len(subscripts) == 1 + is_capital(name) and lettered and (is_capital(name) or name in whole)
    if is_bold(name):
        return ["scalar"] * (entry and "array" not in traits) + (
            ["matrix", "vector"] if is_capital(name) else ["vector"]
        )
    if is_capital(name):
        return ["scalar"] if entry else ["matrix", "vector", *["scalar"] * ("array" not in traits)]
    return ["vector"] if "array" in traits else ["scalar", "vector"]


def _declared(text: str, tree: Syntax) -> Iterator[tuple[str, Shape]]:
    if not joined(tree, r"\in", ","):
        return
    *leading, last = items(tree)
    if not joined(last, r"\in"):
        return
    subject, space = last.children[:2]
    if not is_name(head(space), r"\mathbb{R}"):
        return
    extent = items(space.sup, r"\times") if isinstance(space, Script) and space.sup else ()
    rows, columns, *_ = [*(text[slice(*size.span)].strip("{ }") for size in extent), ONE, ONE]
    yield from ((symbol_key(node), (rows, columns)) for node in (*leading, subject) if head(node))


def _definition(tree: Syntax) -> tuple[str, Syntax]:
    name, *arguments = factors(tree.children[0])
    return symbol_key(name) + "()" * bool(arguments), tree.children[1]


def _operands(tree: Syntax) -> Iterator[Syntax]:
    """The small plain letters that end a product after a transpose or a capital: vectors sooner than scalars."""
    for node in tree.walk():
        match factors(node)[-2:]:
            case (before, last) if (name := head(last)) and not (is_capital(name.text) or is_bold(name.text)):
                is_matrix = (first := head(before)) and is_capital(first.text) and letter(first.text) not in "NK"
                is_powered = isinstance(last, Script) and isinstance(last.sup, Numeral | Command)
                if (is_matrix or (isinstance(before, Script) and is_transpose(before.sup))) and not is_powered:
                    yield last


def _inner_operands(tree: Syntax) -> Iterator[str]:
    """The w of `x^T w` is no scalar, even if that would mend the step."""
    for node in tree.walk():
        match factors(node)[-2:]:
            case (Script(sup=sup), Name(text)) if is_transpose(sup) and text in _VECTOR_LETTERS:
                yield text


def _counters(tree: Syntax) -> Iterator[str]:
    """The names that can only be scalars: limits, indices and exponents."""
    yield from counters(tree)
    for node in tree.walk():
        if isinstance(node, Script) and node.sup and not is_transpose(node.sup) and not is_name(node.base, "e"):
            yield from (name for name in node.sup.names if not is_bold(name))


def _has_matrix_operation(tree: Syntax) -> bool:
    limits = set(_counters(tree))
    for node in tree.walk():
        match node:
            case Script(sup=sup) if is_transpose(sup) and not (is_name(sup, "T") and "T" in limits):
                return True
            case Script(Name(text), sup=Command("-")) if is_capital(text) and letter(text) not in "NZ":
                return True
            case Operator("tr" | "det" | "diag" | "vec") | Bracket("\\|"):
                return True
            case Row(parts) if (
                len({part for part in parts if isinstance(part, Script) and is_name(part.base, "W")}) > 1
            ):
                return True
            case Infix(terms) if joined(node, "+", "-") and any(is_name(factors(term)[-1], "I") for term in terms):
                if sum(map(is_capital, node.names)) > 1:
                    return True
            case Bracket("|", content) if any(letter(name) == r"\Sigma" for name in content.names):
                return True
            case Bracket("\\langle", Infix() as content) if joined(content, ","):
                return True
    return False
