"""Trees to LaTeX, in the author's own notation wherever it was written."""

from contextlib import suppress

from symsml.errors import ReadError
from symsml.syntax import vocabulary as known
from symsml.syntax.building import FACTOR, ROW, binding, bracketed, level, reach, takes_all_factors, takes_scripts
from symsml.syntax.grammar.differentials import lacks_body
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
    Sign,
    Syntax,
    Table,
    Unread,
    Words,
    factors,
    joined,
)

_SIGNS = {
    "and": r"\text{ and }",
    "or": r"\text{ or }",
    "for": r"\text{ for }",
    "depends": r"\text{ depends on }",
    "row of": r"\text{ are the rows of }",
    "column of": r"\text{ are the columns of }",
    r"\sim_{iid}": r"\overset{\text{iid}}{\sim}",
}
_BARS = {"|": (r"\lvert", r"\rvert"), r"\|": (r"\lVert", r"\rVert")}
_ENVIRONMENTS = {"matrix": "pmatrix", "determinant": "vmatrix", "cases": "cases"}
_TEX_OPERATORS = """exp log ln lg sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth det Pr max min sup
    inf arg lim sum prod int bigcup bigcap nabla partial""".split()  # noqa: SIM905
_OPERATORS = {name: "\\" + name for name in _TEX_OPERATORS} | {"E": r"\mathbb{E}"}


def printed(node: Syntax) -> str:
    """LaTeX that parses to the node, but for the brackets that a rewritten tree needs.

    What the parser made is printed as it was written, and what `replaced` rebuilt keeps the text between its parts.
    """
    parts = {id(child): printed(child) for child in node.children} if not node.source else {}
    text = _as_written(node, parts)
    return text if text is not None and _spells(text, node) else _Printer(parts).text(node)


def _as_written(node: Syntax, parts: dict[int, str]) -> str | None:
    if node.source:
        return node.source[node.span.start : node.span.end]
    old = node.written
    if old is None or len(old.children) != len(node.children):
        return None
    text, position = "", old.span.start
    for before, after in sorted(zip(old.children, node.children, strict=True), key=lambda pair: pair[0].span):
        if before is not after:
            text = abutted(text, old.source[position : before.span.start])
            part = parts[id(after)]
            is_bare = _is_argument(old, before) and len(part) > 1 and not text.rstrip().endswith("{")
            text, position = abutted(text, f"{{{part}}}" if is_bare else part), before.span.end
    return abutted(text, old.source[position : old.span.end])


def _is_argument(parent: Syntax, child: Syntax) -> bool:
    if isinstance(parent, Script | Operator):
        return child is parent.sub or child is parent.sup
    return isinstance(parent, Command) and parent.name in ("frac", "sqrt", "binom")


def abutted(left: str, right: str) -> str:
    """The two texts, with a space if a command would run into the letter after it."""
    _, backslash, command = left.rpartition("\\")
    return f"{left} {right}" if backslash and command.isalpha() and right[:1].isalpha() else left + right


def _spells(text: str, node: Syntax) -> bool:
    """Whether the text means the node when it stands alone. One letter of `\\mathbf{xy}` doesn't."""
    if isinstance(node, Sign):
        return known.SIGNS.get(text) == node.text
    if node.source and any(isinstance(part, Unread) for part in node.walk()):
        return True
    for words in dict.fromkeys((frozenset[str](), _words(node))):
        with suppress(ReadError):
            if parse(text, words) == node:
                return True
    return False


def reparsed(node: Syntax) -> Syntax:
    """The tree that a reader gets from the node's printed form, with any brackets that printing adds."""
    text = printed(node)
    return node if _spells(text, node) else parse(text, _words(node))


def _words(node: Syntax) -> frozenset[str]:
    """The names of several letters, which the author may have written bare."""
    words = (name.removeprefix(r"\mathrm{").removesuffix("}") for name in node.names if name.startswith(r"\mathrm{"))
    return frozenset(word for word in words if len(word) > 1)


class _Printer:
    """The usual spelling of one node, given the text of those children that are already printed."""

    def __init__(self, parts: dict[int, str]) -> None:
        self.parts = parts

    def part(self, node: Syntax) -> str:
        if id(node) in self.parts:
            return self.parts[id(node)]
        is_added = isinstance(node, Bracket) and id(node.content) in self.parts
        return self.text(node) if is_added else printed(node)

    def text(self, node: Syntax) -> str:
        match node:
            case Name(text) | Numeral(text) | Unread(text):
                return text
            case Sign(text):
                return _SIGNS.get(text, text)
            case Words(text):
                return rf"\text{{ {text} }}"
            case Bracket(opening, content, closing):
                opening, closing = _BARS.get(opening, (opening, closing))
                return abutted(opening, self.part(content)) + closing
            case Script(base, sub, sup):
                return self.base(base) + self.scripts(sub, sup)
            case Row():
                return self.row(node)
            case Infix():
                return self.infix(node)
            case Command():
                return self.command(node)
            case Operator():
                return self.operator(node)
            case Table(kind, rows):
                body = r" \\ ".join(" & ".join(map(self.part, cells)) for cells in rows)
                return rf"\begin{{{_ENVIRONMENTS[kind]}}} {body} \end{{{_ENVIRONMENTS[kind]}}}"
        raise TypeError(f"no spelling for {type(node).__name__}")

    def base(self, node: Syntax) -> str:
        return self.part(node if takes_scripts(node) and not _is_unseen_sum(node) else bracketed(node))

    def scripts(self, sub: Syntax | None, sup: Syntax | None) -> str:
        texts = [(mark, self.part(script)) for mark, script in (("_", sub), ("^", sup)) if script is not None]
        return "".join(mark + (text if len(text) == 1 or text == r"\top" else f"{{{text}}}") for mark, text in texts)

    def row(self, node: Row) -> str:
        text, before = "", None
        for place, factor in enumerate(node.factors, 1):
            part = self.part(binding(factor, ROW))
            takes_the_rest = place < len(node.factors) and level(factor) >= ROW and reach(factor) == known.PRODUCT
            if takes_the_rest or _is_unseen_sum(factor) or (text[-1:].isdigit() and _is_digits_after(before, part)):
                factor = bracketed(factor)
                part = f"({part})"
            if before is not None and reach(before) == ROW and not isinstance(factor, Operator):
                text += r" \,"
            is_call = isinstance(before, Name) and part[0] in "(["
            text, before = (text + part if is_call or not text else f"{text} {part}"), binding(factor, ROW)
        return text

    def infix(self, node: Infix) -> str:
        own, text = level(node), ""
        for place, operand in enumerate(node.operands):
            is_last = place == len(node.signs)
            if isinstance(operand, Command) and operand.name in ("-", "+"):
                fits = own < known.PRODUCT or (place > 0 and level(operand.arguments[0]) >= ROW)
            elif isinstance(operand, Command) and operand.name in ("not", "is", "forall"):
                fits = own <= level(operand) or (is_last and operand.name != "is")
            else:
                fits = level(operand) > own
            if own == known.PRODUCT and not is_last and reach(operand) == known.PRODUCT:
                fits = False
            text += self.part(operand if fits else bracketed(operand))
            if not is_last:
                sign = self.part(node.signs[place])
                text += {",": ", ", "/": "/"}.get(sign, f" {sign} ")
        return text

    def signed(self, node: Syntax, least: int) -> str:
        """The node as an operand that may start with its own sign."""
        has_sign = isinstance(node, Command) and node.name in ("-", "+")
        return self.part(node if has_sign else binding(node, least))

    def command(self, node: Command) -> str:
        first, *rest = node.arguments
        match node.name:
            case "-" | "+":
                return node.name + self.signed(first, known.PRODUCT)
            case "<" | ">":
                return node.name + self.part(first)
            case "not":
                return rf"\neg {self.part(binding(first, known.RELATION))}"
            case "!" | "'":
                return (self.part(first) if isinstance(first, Script) else self.base(first)) + node.name
            case "is" if rest[1:] and isinstance(rest[0], Words):
                pieces = [rf"\text{{{piece}}}" if piece else "" for piece in f" {rest[0].text}".split("#")]
                values = [self.part(value) for value in (first, *rest[1:])]
                return " ".join(part for pair in zip(values, pieces, strict=True) for part in pair if part)
            case "is":
                return f"{self.part(first)} {self.part(rest[0])}"
            case "forall":
                return rf"\forall {self.part(first)} : {self.part(rest[0])}"
            case "at":
                return rf"\left. {self.part(first)} \right|" + self.scripts(rest[0], rest[1] if rest[1:] else None)
            case "sqrt":
                return r"\sqrt" + "".join(f"[{self.part(degree)}]" for degree in rest) + f"{{{self.part(first)}}}"
        return "\\" + node.name.lstrip("\\") + "".join(f"{{{self.part(each)}}}" for each in node.arguments)

    def operator(self, node: Operator) -> str:
        body = node.body
        if node.name == "partial" and node.variables:
            letter = "d" if node.is_total else r"\partial"
            upper = letter + self.scripts(None, node.sup)
            lower = " ".join(f"{letter} {self.part(binding(variable, FACTOR))}" for variable in node.variables)
            if lacks_body(node):
                return rf"\frac{{{upper}}}{{{lower}}}"
            if isinstance(body, Bracket) and body.opening == "{":
                return rf"\frac{{{upper} {self.part(binding(body.content, ROW))}}}{{{lower}}}"
            return rf"\frac{{{upper}}}{{{lower}}} {self.signed(body, known.PRODUCT)}"
        name = "ln" if node.name == "log" and node.is_natural else node.name
        head = _OPERATORS.get(name, rf"\operatorname{{{name}}}") + self.scripts(node.sub, node.sup)
        if node.name == "int":
            differentials = "".join(rf" \, d{self.part(variable)}" for variable in node.variables)
            return f"{head} {self.part(binding(body, known.SUM if node.variables else known.PRODUCT))}{differentials}"
        if takes_all_factors(node):
            return f"{head} {self.signed(body, known.PRODUCT)}"
        text = self.part(body if _is_plain_argument(node) else bracketed(body))
        return head + text if text[0] in "([{" else f"{head} {text}"


def _is_plain_argument(node: Operator) -> bool:
    """Whether a function such as log reaches over its body and no less, with no brackets added."""
    body = node.body
    if isinstance(body, Bracket | Operator):
        return True
    if isinstance(body, Command) and body.name == "-":
        body = body.arguments[0]
    first, *rest = factors(body)
    while isinstance(first, Script) or (isinstance(first, Command) and first.name in ("!", "'")):
        first = first.children[0]
        if not takes_scripts(first):
            return False
    is_closed = isinstance(first, Operator) or (isinstance(first, Bracket) and first.opening in ("(", "[", r"\{"))
    is_one_run = level(body) >= ROW and level(first) >= ROW and not any(map(_starts_with_operator, rest))
    return is_one_run and not is_closed


def _starts_with_operator(node: Syntax) -> bool:
    return _starts_with_operator(node.base) if isinstance(node, Script) else isinstance(node, Operator)


def _is_unseen_sum(node: Syntax) -> bool:
    return isinstance(node, Bracket) and node.opening == "{" and joined(node.content, "+", "-")


def _is_digits_after(before: Syntax | None, text: str) -> bool:
    return before is not None and isinstance(factors(before)[-1], Numeral) and text[0].isdigit()
