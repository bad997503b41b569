"""Terms and statements as LaTeX that a person would write, and that reads back as the same node."""

import re

from symsml.errors import Undecided
from symsml.terms.abbreviations import ONES, ZEROS, zeros
from symsml.terms.base import Node, Statement, Term
from symsml.terms.build import conjuncts
from symsml.terms.densities.nodes import Shown
from symsml.terms.functions import FUNCTIONS
from symsml.terms.latex_arithmetic import Arithmetic, is_flexible
from symsml.terms.latex_statements import statement_piece
from symsml.terms.matrices import Blocks, Det, Entry, Identity, Kronecker, MatMul, MatPow, Trace, Transpose, Vec
from symsml.terms.operators import Array, At, Cases, Derivative, Expectation, Fold, Integral, Limit, Optimum
from symsml.terms.scalars import MINUS_ONE, ONE, ZERO, Add, Apply, Call, Constant, Mul, Named, Number, Pow, Symbol
from symsml.terms.sets import membership, over_members, with_set_as_condition
from symsml.terms.statements import TRUE
from symsml.terms.substitution import substitute
from symsml.terms.typesetting import Level, Piece, enclosed, filled, is_tall, number, script, subscripts

_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r" \rfloor"), "ceil": (r"\lceil ", r" \rceil")}
_OF_MATRICES = {Trace: r"\operatorname{tr}", Det: r"\det", Vec: r"\operatorname{vec}"}
_FOLDS = {"sum": r"\sum", "product": r"\prod"}
_ABOUT_EVENTS = (r"\Pr", r"\mathbb{1}")


def latex(node: Node) -> str:
    """Valid under amsmath and amssymb."""
    return _Printer(node).piece(node).text


def _event(term: Term) -> Statement | None:
    """The statement of a bare indicator."""
    match term:
        case Cases(((statement, one), (otherwise, zero))) if (one, otherwise, zero) == (ONE, TRUE, ZERO):
            return statement
    return None


def _name_level(text: str) -> Level:
    return Level.FACTOR if "^" in text.split("(")[0] or text.endswith(("^2", "!")) else Level.ATOM


class _Printer(Arithmetic):
    def __init__(self, root: Node) -> None:
        self.e_is_taken = "e" in root.free

    def text(self, node: Node) -> str:
        return self.piece(node).text

    def piece(self, node: Node, sized: bool = True) -> Piece:
        match node:
            case Number():
                return number(node)
            case Symbol(name, _, arguments) | Call(name, arguments):
                text = filled(name, [self.text(argument) for argument in arguments]) if arguments else name
                return Piece(text, _name_level(name))
            case Named():
                return self.named(node, sized)
            case Constant(name):
                return Piece(r"\pi" if name == "pi" else r"\infty", Level.ATOM)
            case Add(terms):
                return self.sum(terms, sized)
            case Mul(factors):
                return self.product(factors, sized)
            case Pow() | MatPow():
                return self.power(node)
            case Apply(function, argument):
                return self.function(function, argument)
            case Shown():
                form, parts = node.form()
                level = Level.OPEN if form.startswith((r"\sum", r"\int", r"\nabla")) else Level.ATOM
                return Piece(filled(form, [self.text(part) for part in parts]), level)
            case Statement():
                return statement_piece(self, node)
        return self.matrix(node, sized) or self.operator(node)

    def named(self, node: Named, sized: bool) -> Piece:
        form, arguments = node.form, node.arguments
        if form in (ZEROS, ONES):
            sizes = r" \times ".join(self.text(n) for n in (node.shape[:1] if node.shape.is_column else node.shape))
            is_sized = sized or (form == ONES and not node.shape.is_column)
            return Piece(rf"\mathbf{{{form.strip('}')[-1]}}}_{script(sizes)}" if is_sized else form, Level.ATOM)
        if form == "#":
            return self.piece(arguments[0])
        texts = [self.text(argument) for argument in arguments]
        for place, argument in enumerate(arguments):
            is_condition = r"\mid" in form and place == len(arguments) - 1
            if (form.startswith(_ABOUT_EVENTS) or is_condition) and (event := _event(argument)):
                texts[place] = self.text(event)
        if form[0] == "#":
            whole = self.piece(arguments[0])
            texts[0] = whole.at(Level.ATOM) if "_" not in whole.text or form == "#!" else enclosed("(", whole.text, ")")
        if form.startswith((r"\frac", r"\nabla_")):
            return Piece(filled(form.replace(r"\left(#\right)", "(#)"), texts), Level.OPEN)
        level = Level.FACTOR if form.startswith((r"\log", r"\sqrt", r"\nabla", "#")) else _name_level(form)
        # amssymb has no blackboard digits.
        return Piece(filled(form.replace(r"\mathbb{1}", r"\mathbf{1}"), texts), level)

    def function(self, name: str, argument: Term) -> Piece:
        text = self.text(argument)
        if name == "exp" and not self.e_is_taken and not is_tall(text) and not text.startswith(("(", "[")):
            return Piece("e", Level.ATOM) if argument == ONE else Piece(f"e^{script(text)}", Level.FACTOR)
        if name in _FENCES and ONE in argument.shape:
            return Piece(enclosed(_FENCES[name][0], text, _FENCES[name][1]), Level.ATOM)
        return Piece(FUNCTIONS[name].latex + enclosed("(", text, ")"), Level.FACTOR if name == "log" else Level.ATOM)

    def matrix(self, node: Node, sized: bool) -> Piece | None:
        match node:
            case Identity(extent):
                return Piece(f"I_{script(self.text(extent))}" if sized else "I", Level.ATOM)
            case Transpose(MatPow(inner, exponent)) if exponent == MINUS_ONE:
                return Piece(self.piece(inner).at(Level.ATOM) + r"^{-\top}", Level.FACTOR)
            case Transpose(inner):
                return Piece(self.piece(inner, sized).at(Level.ATOM) + r"^\top", Level.FACTOR)
            case MatMul(factors):
                return self.chain(factors, sized)
            case Trace(inner) | Det(inner) | Vec(inner):
                text = self.text(inner)
                operand = " " + text if isinstance(inner, Blocks) else enclosed("(", text, ")")
                level = (
                    Level.OPEN if isinstance(inner, Blocks) else Level.FACTOR if isinstance(node, Trace) else Level.ATOM
                )
                return Piece(_OF_MATRICES[type(node)] + operand, level)
            case Entry():
                return self.entry(node)
            case Kronecker(left, right):
                return Piece(
                    rf"{self.piece(left).at(Level.ROW)} \otimes {self.piece(right).at(Level.ROW)}", Level.INFIX
                )
            case Blocks(rows):
                lines = [" & ".join(self.piece(cell, not _is_framed(node, cell)).text for cell in row) for row in rows]
                return Piece(_environment("pmatrix", lines), Level.ATOM)
        return None

    def entry(self, node: Entry) -> Piece:
        whole, (rows, columns) = self.piece(node.array), node.array.shape
        places = [node.row, node.column]
        if (columns, node.column) == (ONE, ONE) or (rows, node.row) == (ONE, ONE):
            del places[(columns, node.column) == (ONE, ONE)]
        is_letter = isinstance(node.array, Symbol | Named) and not re.search(r"[_^(]|mathbf\{[01]", whole.text)
        base = whole.text if is_letter or isinstance(node.array, Blocks) else enclosed("(", whole.text, ")")
        return Piece(f"{base}_{script(subscripts([self.text(place) for place in places]))}", Level.ATOM)

    def operator(self, node: Node) -> Piece:
        match node:
            case Fold():
                return self.fold(node)
            case Derivative():
                return self.derivative(node)
            case Expectation(body, given):
                condition = rf" \mid {', '.join(map(self.text, given))}" if given else ""
                return Piece(r"\mathbb{E}" + enclosed("[", self.text(body) + condition, "]"), Level.ATOM)
            case Cases(branches):
                values = self.alike([value for _, value in branches])
                tests = [
                    r"\text{otherwise}" if test == TRUE else rf"\text{{if }} {self.text(test)}" for test, _ in branches
                ]
                lines = [f"{value.text} & {test}" for value, test in zip(values, tests, strict=True)]
                return Piece(_environment("cases", lines), Level.OPEN)
            case At(Derivative(Call(name, (argument,)) as call, variable), (binding,)) if (
                argument == variable == binding.target and call.shape.is_scalar and not variable.shape.is_scalar
            ):
                # Nothing would tell the shape of the variable in a point of evaluation.
                return Piece(r"\nabla " + filled(name, [self.text(binding.value)]), Level.OPEN)
            case At(body, bindings):
                place = ", ".join(f"{self.text(each.target)} = {self.text(each.value)}" for each in bindings)
                return Piece(rf"\left. {self.text(body)} \right|_{{{place}}}", Level.FACTOR)
            case Integral(variable, lower, upper, body):
                integrand = self.piece(body).at(Level.ATOM if "d" in body.free and body.children else Level.INFIX)
                limits = f"_{script(self.text(lower))}^{script(self.text(upper))}"
                return Piece(rf"\int{limits} {integrand} \, d{variable.name}", Level.OPEN)
            case Limit(variable, target, side, body):
                place = self.piece(target).at(Level.ATOM) + ("^+" if side > 0 else "^-") if side else self.text(target)
                return self.opened(rf"\lim_{{{variable.name} \to {place}}}", body)
            case Optimum(operation, variable, constraint, body):
                under = [_declared(variable, [self.text(n) for n in variable.shape])]
                under += [", ".join(map(self.text, conjuncts(constraint)))] if constraint != TRUE else []
                name = rf"\arg\{operation[3:]}" if node.is_point else "\\" + operation
                return self.opened(f"{name}_{script(' : '.join(under))}", body)
            case Array(row, column, shape, body) if shape.is_column:
                ends = [self.text(substitute(body, {row: end, column: ONE})) for end in (ONE, shape.rows)]
                return Piece(_environment("pmatrix", [ends[0], r"\vdots", ends[1]]), Level.ATOM)
            case Array(row, column, shape, body):
                # Each entry times a column and a row of the identity: the notation has no other form for it.
                rows, columns = (script(self.text(extent)) for extent in shape)
                sums = rf"\sum_{{{row.name}=1}}^{rows} \sum_{{{column.name}=1}}^{columns}"
                units = f"(I_{rows})_{{:,{row.name}}} (I_{columns})_{{{column.name},:}}"
                return Piece(rf"{sums} {self.piece(body).at(Level.ROW)} \cdot {units}", Level.OPEN)
        raise Undecided(f"{type(node).__name__} can't be printed")

    def opened(self, head: str, body: Term) -> Piece:
        piece = self.piece(body)
        # A second operator later in a product's body would seem to start a factor of its own.
        may_end = isinstance(body, Mul | MatMul) and piece.level == Level.OPEN and not head.startswith(r"\sum")
        return Piece(f"{head} {piece.at(Level.ROW if may_end else Level.OPEN)}", Level.OPEN)

    def fold(self, node: Fold) -> Piece:
        node = with_set_as_condition(node)
        if listed := over_members(node):
            return self.opened(_FOLDS.get(node.operation, "\\" + node.operation) + f"_{script(listed[0])}", listed[1])
        index, lower, upper, body = node.index.name, self.text(node.lower), self.text(node.upper), node.body
        if node.operation not in _FOLDS:
            return self.opened(rf"\{node.operation}_{{{lower} \le {index} \le {upper}}}", body)
        under = f"{index}={subscripts([lower])}"
        if isinstance(body, Cases) and body.branches[1:] == (
            (TRUE, zeros(body.shape) if node.operation == "sum" else ONE),
        ):
            test, body = body.branches[0]
            if (inside := membership(test)) and inside[0] == node.index:
                return self.opened(f"{_FOLDS[node.operation]}_{{{self.text(test)}}}", body)
            under = r"\substack{" + r" \\ ".join([under, *map(self.text, conjuncts(test))]) + "}"
        return self.opened(f"{_FOLDS[node.operation]}_{{{under}}}^{script(subscripts([upper]))}", body)

    def derivative(self, node: Derivative) -> Piece:
        body, variable, order = node.body, node.variable, 1
        while isinstance(body, Derivative) and body.variable == variable:
            body, order = body.body, order + 1
        name, piece = self.piece(variable), self.piece(body)
        raised = f"^{order}" if order > 1 else ""
        is_short = isinstance(body, Symbol | Named | Call | Entry) and piece.level == Level.ATOM
        operand = piece.at(Level.OPEN if isinstance(body, Fold) else Level.FACTOR)
        if body.shape.is_scalar and not variable.shape.is_scalar:
            return Piece(rf"\nabla_{script(name.text)}{raised} {operand}", Level.OPEN)
        lower = rf"\partial {name.at(Level.ATOM) if raised else name.text}{raised}"
        if is_short:
            return Piece(rf"\frac{{\partial{raised} {piece.text}}}{{{lower}}}", Level.FACTOR)
        return Piece(rf"\frac{{\partial{raised}}}{{{lower}}} {operand}", Level.OPEN)


def _declared(variable: Symbol, sizes: list[str]) -> str:
    space = r" \times ".join(sizes[: 2 - variable.shape.is_column])
    return variable.name if variable.shape.is_scalar else rf"{variable.name} \in \mathbb{{R}}^{script(space)}"


def _environment(name: str, lines: list[str]) -> str:
    return rf"\begin{{{name}}} " + r" \\ ".join(lines) + rf" \end{{{name}}}"


def _is_framed(blocks: Blocks, cell: Term) -> bool:
    """Whether the other cells fix the height and the width of every block such as this 0 or I."""
    lines = [*blocks.rows, *zip(*blocks.rows, strict=True)]
    return is_flexible(cell) and not any(all(map(is_flexible, line)) for line in lines)
