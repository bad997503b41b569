"""The most general sizes under which formulas are well shaped, once each symbol is a scalar, a vector or a matrix."""

from collections.abc import Mapping
from functools import reduce
from itertools import count

from symsml.discourse.quantities import is_density
from symsml.inference.calls import Calls
from symsml.inference.evidence import Use
from symsml.names.letters import IDENTITIES, ONES
from symsml.names.occurrences import arguments_of, head, is_symbol, is_transpose, is_zero, signed_terms, variables_of
from symsml.names.references import reference
from symsml.syntax.building import numeral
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
    Unread,
    factors,
    is_name,
    items,
    unwrapped,
)
from symsml.syntax.vocabulary import LEVELS, PRODUCT_SIGNS, RELATION, SUM

# A size is what the author wrote for it, or else a number that stands for a size not known yet.
Size = Syntax | int
Shape = tuple[Size, Size]
ONE = numeral(1)
SCALAR: Shape = (ONE, ONE)


class Clash(Exception):
    """The formulas are ill shaped at `node`, or use a matrix operation in vain, with these kinds of symbols."""

    node: Syntax | None = None


def value_key(name: str) -> str:
    """The key under which the shape of a function's values is kept."""
    return f"{name}()"


class Sizing:
    """`shapes` is by each symbol's name. Any other symbol is an entry of its array, or a scalar."""

    def __init__(self, shapes: dict[str, Shape], definitions: Mapping[str, Syntax], calls: Calls) -> None:
        self.shapes, self.unsized, self.calls = shapes, dict(definitions), calls
        self.name = calls.environment.name
        self.same: dict[int, Size] = {}
        self.arguments: dict[str, list[Shape]] = {}
        self.ranges: dict[str, Size] = {}
        self.of_nodes: dict[int, Shape] = {}
        self.unknowns = count(-1, -1)

    def size(self, size: Size) -> Size:
        while isinstance(size, int) and size in self.same:
            size = self.same[size]
        return size

    def unify(self, first: Size, second: Size) -> None:
        first, second = self.size(first), self.size(second)
        if first == second:
            return
        if ONE in (first, second):
            raise Clash
        # Two sizes that the author named stay apart: whether they may differ is for the checker to say.
        if isinstance(first, int):
            self.same[first] = second
        elif isinstance(second, int):
            self.same[second] = first

    def common(self, nodes: tuple[Syntax, ...]) -> Shape:
        """The one shape of terms that are added or compared. Zeros and unread parts take that of the others."""
        fitting = [node for node in nodes if is_zero(node) or isinstance(node, Unread)]
        first, *others = [self.of(node) for node in nodes if all(node is not each for each in fitting)] or [SCALAR]
        for shape in others:
            self.unify(shape[0], first[0])
            self.unify(shape[1], first[1])
        self.of_nodes |= {id(node): first for node in fitting}
        return first

    def scalar(self, node: Syntax) -> Shape:
        if self.of(node) != SCALAR:
            raise Clash
        return SCALAR

    def square(self, shape: Shape) -> Shape:
        self.unify(*shape)
        return shape

    def known(self, key: str) -> Shape | None:
        if key not in self.shapes and key in self.unsized:
            self.shapes[key] = self.of(self.unsized.pop(key))
            if self.shapes[key][1] == ONE and (key, Use.MATRIX) in self.calls.environment.uses:
                raise Clash
        return self.shapes.get(key)

    def of(self, node: Syntax) -> Shape:
        try:
            shape = self.of_nodes[id(node)] = self._shape(node)
        except Clash as clash:
            clash.node = clash.node or node
            raise
        return shape

    def _shape(self, node: Syntax) -> Shape:
        match node:
            case Name(text):
                return self.known(text) or self._fitting(text)
            case Script():
                return self._scripted(node)
            case Row():
                return self._product(node)
            case Infix(operands, signs):
                return self._infix(operands, {sign.text for sign in signs})
            case Bracket(opening, content):
                return self._bracket(opening, content)
            case Command("frac", (top, bottom)):
                self.scalar(bottom)
                return self.of(top)
            case Command("-" | "+" | "sqrt" | "is" | "at", (argument, *_)):
                return self.of(argument)
            case Operator():
                return self._operator(node)
            case Table("matrix", rows):
                is_plain = (
                    all(self.of(cell) == SCALAR for cell in node.children)
                    and r"\vdots" not in node.names
                    and r"\dots" not in node.names
                )
                lengths = len(rows), len(rows[0])
                return tuple(numeral(n) if is_plain or n == 1 else next(self.unknowns) for n in lengths)  # type: ignore[return-value]
            case Table("cases", rows):
                return self.common(tuple(cells[0] for cells in rows))
        return SCALAR

    def _fitting(self, name: str) -> Shape:
        if name in IDENTITIES:
            return (size := next(self.unknowns)), size
        return (next(self.unknowns), ONE) if name in ONES else SCALAR

    def _scripted(self, node: Script) -> Shape:
        named = reference(node)
        exponent = named.power if named else node.sup
        if exponent is not None and not is_transpose(exponent) and is_name(node.base, "e"):
            return self.of(exponent)
        if is_name(node.base, *IDENTITIES) and named and not self.known(self.name(node)):
            if len(named.lower) == 2:
                return SCALAR  # an entry
            if isinstance(node.sub, Name | Numeral) and node.sub != ONE:
                return node.sub, node.sub
        if named and (member := self.known(self.name(node)) or self.known(named.family)):
            shape = member
        elif named and (named.words or named.mark or named.upper):
            shape = SCALAR
        else:
            shape = self.of(node.base)
            if node.sub is not None and is_name(node.base, *ONES) and not is_symbol(node.sub):
                shape = SCALAR  # an indicator
            elif node.sub is not None and not is_name(node.base, *IDENTITIES, *ONES):
                shape = self._entry(shape, named.lower if named else items(node.sub))
        if is_transpose(exponent) and not (
            shape == SCALAR and is_name(exponent, "T") and exponent in self.ranges.values()
        ):
            if shape == SCALAR and all(head(term) for _, term in signed_terms(unwrapped(node.base))):
                raise Clash
            return shape[1], shape[0]
        return self.square(shape) if exponent is not None and not is_name(factors(exponent)[0], r"\odot") else shape

    def _entry(self, shape: Shape, places: tuple[Syntax, ...]) -> Shape:
        if len(places) == 2 and any(is_name(place, ":") for place in places):  # a row or a column
            return (shape[0], ONE) if is_name(places[0], ":") else (ONE, shape[1])
        sizes = [size for size in shape if size != ONE]
        for place, size in zip(places, sizes, strict=True) if len(places) == len(sizes) else ():
            if isinstance(place, Name) and place.text in self.ranges:
                self.unify(size, self.ranges[place.text])
        return SCALAR

    def _product(self, node: Row) -> Shape:
        applied = {id(bracket): function for function, bracket in self.calls.found_in(node)}
        functions = {id(function) for function in applied.values()}
        shapes: list[Shape] = []
        for factor in node.factors:
            bracket = factor.base if isinstance(factor, Script) else factor
            if isinstance(bracket, Bracket) and (function := applied.get(id(bracket))) is not None:
                shapes.append(self._call(function, bracket, factor))
            elif id(factor) not in functions:
                is_indicator = is_name(head(factor), *ONES, *IDENTITIES) and any(
                    LEVELS.get(getattr(part, "text", "")) == RELATION for part in node.walk()
                )
                shapes.append(SCALAR if is_indicator else self.of(factor))
        return self._multiplied(shapes)

    def _call(self, function: Syntax, bracket: Bracket, factor: Syntax) -> Shape:
        arguments = [self.of(argument) for argument in arguments_of(bracket)]
        key = value_key(self.name(function))
        if is_name(function, r"\mathcal{N}") and len(arguments) == 3:
            self._normal(*arguments_of(bracket))
        # A function's arguments have the same sizes at each call.
        for first, argument in zip(self.arguments.setdefault(key, arguments), arguments, strict=False):
            if (
                SCALAR not in (first, argument)
                and (first[1] == ONE) == (argument[1] == ONE)
                and not is_density(function, bracket)
            ):
                self.unify(first[0], argument[0])
        shape = self.known(key) or SCALAR
        self.of_nodes[id(function)] = shape
        if isinstance(factor, Script) and is_transpose(factor.sup):
            if shape == SCALAR:
                raise Clash
            return shape[1], shape[0]
        return self.square(shape) if isinstance(factor, Script) and factor.sup is not None else shape

    def _multiplied(self, shapes: list[Shape]) -> Shape:
        """In `x y^T z w`, the scalar `y^T z` does not stand between `x` and `w` as a matrix would."""
        stack: list[Shape] = []
        for shape in shapes:
            while shape != SCALAR and stack and stack[-1][1] != ONE:
                shape = self._times(stack.pop(), shape)
            if shape != SCALAR:
                stack.append(shape)
        return reduce(self._times, stack, SCALAR)

    def _times(self, left: Shape, right: Shape) -> Shape:
        if SCALAR in (left, right):
            return right if left == SCALAR else left
        self.unify(left[1], right[0])
        return left[0], right[1]

    def _infix(self, operands: tuple[Syntax, ...], signs: set[str]) -> Shape:
        if signs <= PRODUCT_SIGNS:
            shapes = [self.of(operand) for operand in operands]
            arrays = [shape for shape in shapes if shape != SCALAR]
            if len(arrays) == 2 and arrays[0][1] == ONE == arrays[1][1]:
                self.unify(arrays[0][0], arrays[1][0])
                return SCALAR
            return self._multiplied(shapes)
        if signs == {r"\otimes"}:
            shapes = [self.of(operand) for operand in operands]
            return tuple(ONE if all(s[axis] == ONE for s in shapes) else next(self.unknowns) for axis in (0, 1))  # type: ignore[return-value]
        is_comparison = LEVELS[min(signs)] == RELATION and signs.isdisjoint(
            (r"\in", r"\sim", r"\sim_{iid}", r"\perp", r"\to")
        )
        if is_comparison or LEVELS[min(signs)] == SUM or signs <= {r"\odot", r"\circ", r"\oslash"}:
            return self.common(operands)
        if signs & {r"\sim", r"\sim_{iid}"}:
            return self._law(*operands[:2])
        first, *_ = (self.of(operand) for operand in (operands[:1] if r"\in" in signs else operands))
        return first

    def _law(self, variable: Syntax, law: Syntax) -> Shape:
        """A normal law's mean has the variable's shape, and its covariance is square."""
        bracket = factors(law)[-1]
        parameters = items(bracket.content) if isinstance(bracket, Bracket) else ()
        if len(parameters) != 2 or not is_name(factors(law)[0], "N", r"\mathcal{N}"):
            return self.of(variable)
        self._normal(variable, *parameters)
        return SCALAR

    def _normal(self, variable: Syntax, mean: Syntax, covariance: Syntax) -> None:
        rows, _ = self.common((variable, mean))
        for size in self.of(covariance):
            self.unify(size, rows)

    def _bracket(self, opening: str, content: Syntax) -> Shape:
        listed = items(content)
        if opening == r"\langle" and len(listed) == 2:
            self.common(listed)
            return SCALAR
        if opening in "([" and listed[1:]:
            is_plain = all(self.of(part) == SCALAR for part in listed) and r"\dots" not in content.names
            last = {part.sub for part in listed[-1].walk() if isinstance(part, Script) and isinstance(part.sub, Name)}
            length = last.pop() if len(last) == 1 and r"\dots" in content.names else None
            return ONE, numeral(len(listed)) if is_plain else length or next(self.unknowns)
        shape = self.of(content)
        if opening == r"\|" and shape == SCALAR:
            raise Clash
        if opening == "|" and shape != SCALAR:
            self.square(shape)
        return SCALAR if opening in ("|", r"\|") else shape

    def _operator(self, node: Operator) -> Shape:
        if node.name in ("sum", "prod"):
            for index in variables_of(node):
                self.ranges[self.name(index)] = node.sup if isinstance(node.sup, Name) else next(self.unknowns)
        parts = items(items(unwrapped(node.body), r"\mid")[0])
        if node.name in ("Cov", "Var"):
            shapes = [self.of(part) for part in parts]
            if any(columns != ONE for _, columns in shapes):
                raise Clash
            return shapes[0][0], shapes[-1][0]
        if node.name == "diag" and parts[1:]:
            return (size := next(self.unknowns) if r"\dots" in node.names else numeral(len(parts))), size
        if node.name == "Pr" or (node.name in ("max", "min") and parts[1:]):
            self.of(unwrapped(node.body))
            return SCALAR
        shape = self.of(node.body)
        match node.name:
            case "tr" | "det":
                if shape == SCALAR and head(unwrapped(node.body)):
                    raise Clash
                self.square(shape)
                return SCALAR
            case "diag":
                return shape[0], shape[0] if shape[1] == ONE else ONE
            case "vec":
                return next(self.unknowns), ONE
            case "nabla" | "partial":
                return self._derivative(node, shape)
            case "argmax" | "argmin" if variables_of(node):
                return self.of(variables_of(node)[0])
        return shape

    def _derivative(self, node: Operator, body: Shape) -> Shape:
        variables = variables_of(node)
        if not variables:
            argument = factors(node.body)[-1]
            variables = (
                arguments_of(argument)[:1] if isinstance(argument, Bracket) and argument is not node.body else ()
            )
        is_second = node.sup is not None and len(variables) == 1 and isinstance(node.sup, Numeral)
        for variable in (*variables, *variables) if is_second else variables:
            named = reference(variable)
            shape = (
                self.of(variable) if named is None or named.power is None else self.known(self.name(variable)) or SCALAR
            )
            if shape != SCALAR:
                body = shape if body == SCALAR else (body[0], shape[0])
        return body
