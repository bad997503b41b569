"""The most general sizes under which formulas are well shaped, once each symbol is a scalar, a vector or a matrix."""

from collections.abc import Mapping
from functools import reduce

from symsml.documents.nodes import calls, head, indices, is_letter, is_transpose, signed_terms, symbol_key, variables_of
from symsml.names.references import reference, spelled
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
    Table,
    is_name,
    items,
    unwrapped,
)

# A size is a name. Those that start with ? are not known yet.
Shape = tuple[str, str]
ONE = "1"
SCALAR: Shape = (ONE, ONE)
_FITTING = {"I": "identity", r"\mathbf{I}": "identity", r"\mathbf{1}": "ones"}


class Clash(Exception):
    """The formulas are ill shaped, or use a matrix operation in vain, with these kinds of symbols."""

    node: Syntax | None = None


class Sizing:
    """`shapes` is by `symbol_key`. A subscripted symbol that is not in it is an entry of its array, or a scalar."""

    def __init__(self, shapes: dict[str, Shape], definitions: Mapping[str, Syntax]) -> None:
        self.shapes, self.unsized = shapes, dict(definitions)
        self.functions = frozenset(key[:-2].partition("_")[0] for key in definitions if key.endswith("()"))
        self.same: dict[str, str] = {}
        self.ranges: dict[str, str] = {}
        self.count = 0

    def size(self, size: str) -> str:
        while size in self.same:
            size = self.same[size]
        return size

    def fresh(self) -> str:
        self.count += 1
        return f"?{self.count}"

    def unify(self, first: str, second: str) -> None:
        first, second = sorted((self.size(first), self.size(second)), key=lambda size: size[0] != "?")
        if first == second:
            return
        if ONE in (first, second):
            raise Clash
        # Two sizes that the author named stay apart: whether they may differ is for the checker to say.
        if first[0] == "?":
            self.same[first] = second

    def common(self, nodes: tuple[Syntax, ...]) -> Shape:
        shapes = [self.of(node) for node in nodes if not _is_zero(node)]
        for shape in shapes[1:]:
            self.unify(shape[0], shapes[0][0])
            self.unify(shape[1], shapes[0][1])
        return shapes[0] if shapes else SCALAR

    def times(self, left: Shape, right: Shape) -> Shape:
        if SCALAR in (left, right):
            return right if left == SCALAR else left
        self.unify(left[1], right[0])
        return left[0], right[1]

    def square(self, shape: Shape) -> Shape:
        self.unify(*shape)
        return shape

    def known(self, key: str) -> Shape | None:
        if key not in self.shapes and key in self.unsized:
            self.shapes[key] = self.of(self.unsized.pop(key))
        return self.shapes.get(key)

    def of(self, node: Syntax) -> Shape:
        try:
            return self.shape(node)
        except Clash as clash:
            clash.node = clash.node or node
            raise

    def shape(self, node: Syntax) -> Shape:
        match node:
            case Name(text):
                return self.known(text) or self.fitting(text)
            case Script():
                return self.scripted(node)
            case Row():
                return self.product(node)
            case Infix(operands, signs):
                return self.infix(operands, {sign.text for sign in signs})
            case Bracket(opening, content):
                return self.bracket(opening, content)
            case Command("frac", (top, bottom)):
                self.common((bottom, Numeral("1", span=node.span)))
                return self.of(top)
            case Command("-" | "+" | "sqrt" | "is", (argument, *_)):
                return self.of(argument)
            case Operator():
                return self.operator(node)
            case Table("matrix", rows):
                return str(len(rows)), str(len(rows[0]))
        return SCALAR

    def fitting(self, name: str) -> Shape:
        size = self.fresh()
        return {"identity": (size, size), "ones": (size, ONE)}.get(_FITTING.get(name, ""), SCALAR)

    def scripted(self, node: Script) -> Shape:
        named = reference(node)
        if is_name(node.base, "e") and node.sup is not None and not is_transpose(node.sup):
            self.of(node.sup)
        if named and (member := self.known(symbol_key(node)) or self.known(named.family)):
            shape = member
        elif named and (named.words or named.mark or named.upper):
            shape = SCALAR
        else:
            shape = self.of(node.base)
            if node.sub is not None and not (isinstance(node.base, Name) and node.base.text in _FITTING):
                shape = self.entry(shape, indices(node.sub))
        if is_transpose(node.sup) and not (shape == SCALAR and "T" in self.ranges.values()):
            if shape == SCALAR and all(head(term) for _, term in signed_terms(unwrapped(node.base))):
                raise Clash
            return shape[1], shape[0]
        powered = isinstance(node.sup, Numeral | Command) or (isinstance(node.sup, Infix) and not head(node.base))
        return self.square(shape) if powered else shape

    def entry(self, shape: Shape, places: tuple[Syntax, ...]) -> Shape:
        sizes = [size for size in shape if size != ONE]
        if len(places) == len(sizes):
            for place, size in zip(places, sizes, strict=True):
                if isinstance(place, Name) and place.text in self.ranges:
                    self.unify(size, self.ranges[place.text])
        return SCALAR

    def product(self, node: Row) -> Shape:
        applied = {id(bracket): function for function, bracket in calls(node, self.functions)}
        shapes: list[Shape] = []
        for factor in node.factors:
            bracket = factor.base if isinstance(factor, Script) else factor
            if (function := applied.get(id(bracket))) is None:
                shapes.append(self.of(factor))
                continue
            assert isinstance(bracket, Bracket)
            for argument in items(bracket.content, ",", ";"):
                self.of(argument)
            shapes[-1] = self.known(symbol_key(function) + "()") or SCALAR
            if isinstance(factor, Script) and is_transpose(factor.sup):
                shapes[-1] = shapes[-1][::-1]
        return self.multiplied(shapes)

    def multiplied(self, shapes: list[Shape]) -> Shape:
        """In `x y^T z w`, the scalar `y^T z` does not stand between `x` and `w` as a matrix would."""
        stack: list[Shape] = []
        for shape in shapes:
            while shape != SCALAR and stack and stack[-1][1] != ONE:
                shape = self.times(stack.pop(), shape)
            stack += [shape] * (shape != SCALAR)
        return reduce(self.times, stack, SCALAR)

    def infix(self, operands: tuple[Syntax, ...], signs: set[str]) -> Shape:
        if signs <= {r"\cdot", r"\times", "*"}:
            shapes = [self.of(operand) for operand in operands]
            arrays = [shape for shape in shapes if shape != SCALAR]
            if len(arrays) == 2 and arrays[0][1] == ONE == arrays[1][1]:
                self.unify(arrays[0][0], arrays[1][0])
                return SCALAR
            return self.multiplied(shapes)
        if signs & {"/", r"\in", r"\sim", r"\sim_{iid}", ",", "for", r"\mid", r"\implies", r"\iff", "and"}:
            first, *_ = map(self.of, operands)
            return first
        return self.common(operands)

    def bracket(self, opening: str, content: Syntax) -> Shape:
        if opening == r"\langle" and len(items(content)) == 2:
            self.common(items(content))
            return SCALAR
        if opening in "([" and len(listed := items(content)) > 1 and r"\dots" not in content.names:
            return (ONE, str(len(listed))) if self.common(listed) == SCALAR else self.of(content)
        shape = self.of(content)
        if opening == r"\|" and shape == SCALAR:
            raise Clash
        if opening == "|" and shape != SCALAR:
            self.square(shape)
        return SCALAR if opening in ("|", r"\|") else shape

    def operator(self, node: Operator) -> Shape:
        if node.name in ("sum", "prod") and isinstance(node.sub, Infix) and isinstance(node.sub.operands[0], Name):
            upper = node.sup.text if isinstance(node.sup, Name) and is_letter(node.sup.text) else self.fresh()
            self.ranges[node.sub.operands[0].text] = upper
        if node.name == "Cov" and isinstance(node.body, Bracket):
            shapes = [self.of(argument) for argument in items(node.body.content)]
            return shapes[0][0], shapes[-1][0]
        if node.name == "diag" and len(listed := items(unwrapped(node.body))) > 1:
            last = [part.sub for part in listed[-1].walk() if isinstance(part, Script) and isinstance(part.sub, Name)]
            size = spelled(last[0]) if last and r"\dots" in node.names else str(len(listed))
            return size, size
        shape = self.of(node.body)
        match node.name:
            case "tr" | "det":
                if shape == SCALAR and head(node.body.content if isinstance(node.body, Bracket) else node.body):
                    raise Clash
                self.square(shape)
                return SCALAR
            case "Var":
                return shape[0], shape[0]
            case "diag":
                return shape[0], shape[0] if shape[1] == ONE else ONE
            case "nabla" | "partial":
                return self.derivative(node, shape)
        return shape

    def derivative(self, node: Operator, body: Shape) -> Shape:
        variables = variables_of(node)
        if not variables:
            argument = node.body.factors[-1] if isinstance(node.body, Row) else node.body
            variables = items(argument.content, ",", ";")[:1] if isinstance(argument, Bracket) else ()
        for variable in map(self.of, variables * (2 if node.sup and len(variables) == 1 else 1)):
            if variable != SCALAR:
                body = variable if body == SCALAR else (body[0], variable[0])
        return body


def _is_zero(node: Syntax) -> bool:
    return isinstance(node, Name | Numeral) and node.text in ("0", r"\mathbf{0}")
