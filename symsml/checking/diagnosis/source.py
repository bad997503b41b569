"""A claim's LaTeX with its syntax, and edits to that text. Editing the text keeps the author's notation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symsml.checking.result import HintKind
from symsml.errors import Span
from symsml.syntax.parser import parse
from symsml.syntax.tree import Bracket, Command, Infix, Name, Numeral, Operator, Row, Script, Syntax, Table, joined

RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx", r"\propto", r"\succ", r"\succeq", r"\iff", r"\implies")
LEFT, RIGHT = "the left side", "the right side"
TRANSPOSES = (r"\top", "T")
_MARKS = (r"\top", "*", r"\dots", r"\infty", "e", r"\pi")
_LONGEST_QUOTE, _CONTEXT = 70, 12


@dataclass(frozen=True)
class Edit:
    """`node` rewritten as `text`; `mistake` names what was wrong."""

    mistake: str
    node: Syntax
    text: str
    kind: HintKind = "edit"


class Source:
    def __init__(self, latex: str) -> None:
        self.latex, self.root = latex, parse(latex)
        self.parents = {id(child): node for node in self.root.walk() for child in node.children}
        self.sides = self.root.operands if isinstance(self.root, Infix) else (self.root,)
        self.nodes = [node for side in self.sides for node in side.walk()]
        self.transpose = next((f"^{mark}" for mark in (r"\mathrm{T}", "T") if f"^{mark}" in latex), r"^\top")

    def text(self, node: Syntax) -> str:
        return self.latex[node.span.start : node.span.end]

    def parent(self, node: Syntax) -> Syntax | None:
        return self.parents.get(id(node))

    def side(self, node: Syntax) -> str:
        for side, name in zip(self.sides, (LEFT, RIGHT), strict=False) if len(self.sides) == 2 else ():
            if side.span.start <= node.span.start and node.span.end <= side.span.end:
                return name
        return ""

    def is_index(self, node: Syntax) -> bool:
        """Whether it stands in a subscript or a limit."""
        parent = self.parent(node)
        if isinstance(parent, Script | Operator) and (
            node is parent.sub or (isinstance(parent, Operator) and node is parent.sup)
        ):
            return True
        return parent is not None and self.is_index(parent)

    def is_exponent(self, node: Syntax) -> bool:
        parent = self.parent(node)
        return isinstance(parent, Script) and node is parent.sup

    def operands(self) -> Iterator[Syntax]:
        """The parts that can take an exponent or stand as a factor: symbols with their scripts, and brackets."""
        for node in self.nodes:
            parent = self.parent(node)
            is_base = isinstance(parent, Script) and node is parent.base
            is_mark = self.is_exponent(node) and isinstance(node, Name) and node.text in TRANSPOSES
            if isinstance(node, Name | Script | Bracket) and not (is_base or is_mark or self.is_index(node)):
                yield node

    def terms(self) -> Iterator[Syntax]:
        """The summands at every depth; what is no sum is its own summand."""
        for node in self.nodes:
            parent = self.parent(node)
            whole = (
                isinstance(parent, Bracket | Operator) or joined(parent, "+", "-") or any(node is s for s in self.sides)
            )
            if whole and not joined(node, "+", "-", ",", *RELATIONS) and not self.is_index(node) and not _is_sign(node):
                yield node

    def symbols(self) -> list[str]:
        """The symbols of the claim as written, with their subscripts but not their exponents."""
        found = []
        for node in self.operands():
            base = node.base if isinstance(node, Script) else node
            if isinstance(base, Name) and base.text not in _MARKS:
                found.append(self.without_exponent(node))
        return list(dict.fromkeys(found))

    def without_exponent(self, node: Syntax) -> str:
        if not isinstance(node, Script) or node.sup is None:
            return self.text(node)
        return self.text(node.base) + (f"_{{{self.text(node.sub)}}}" if node.sub is not None else "")

    def grouped(self, node: Syntax) -> str:
        """Its text, safe to use as a factor."""
        loose = isinstance(node, Infix) or (isinstance(node, Command) and node.name in "+-")
        return rf"\left({self.text(node)}\right)" if loose else self.text(node)

    def within(self, node: Syntax, part: Syntax, text: str) -> str:
        """The text of `node` with `part` rewritten."""
        return self.spliced(node.span, [(part, text)])

    def apply(self, edits: Sequence[Edit]) -> str:
        return self.spliced(Span(0, len(self.latex)), [(edit.node, edit.text) for edit in edits])

    def spliced(self, span: Span, changes: Sequence[tuple[Syntax, str]]) -> str:
        result, position = "", span.start
        for node, text in sorted(changes, key=lambda change: change[0].span):
            before = self.latex[position : node.span.start]
            if len(text) > 1 and self._is_bare_argument(node):
                text = f"{{{text}}}"
            result = _abutted(_abutted(result, before), text)
            position = node.span.end
        return _abutted(result, self.latex[position : span.end])

    def _is_bare_argument(self, node: Syntax) -> bool:
        parent = self.parent(node)
        is_script = isinstance(parent, Script | Operator) and (node is parent.sub or node is parent.sup)
        is_argument = isinstance(parent, Command) and parent.name in ("frac", "sqrt", "binom")
        return (is_script or is_argument) and not self.latex[: node.span.start].rstrip().endswith("{")

    def describe(self, edits: Sequence[Edit]) -> str:
        edit = edits[0]
        where = f" on {side}" if (side := self.side(edit.node)) else ""
        # A lone symbol is shown with what stands around it.
        shown = (self.parent(edit.node) if len(self.text(edit.node)) < 3 else None) or edit.node
        old, new = _differing(self.text(shown), self.within(shown, edit.node, edit.text))
        return f"{edit.mistake}{where}: write {new} for {old}" + f", in all {len(edits)} places" * (len(edits) > 1)


def _is_sign(node: Syntax) -> bool:
    return not isinstance(node, Name | Numeral | Script | Bracket | Row | Command | Operator | Infix | Table)


def _abutted(left: str, right: str) -> str:
    """A command must not run into the letter after it."""
    return left + " " * bool(re.search(r"\\[A-Za-z]+$", left) and right[:1].isalpha()) + right


def _shared(left: list[str], right: list[str]) -> int:
    return next((k for k, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), min(len(left), len(right)))


def _differing(old: str, new: str) -> tuple[str, str]:
    """Both texts, with long common ends cut off."""
    if max(len(old), len(new)) <= _LONGEST_QUOTE:
        return old, new
    words = [re.findall(r"\\[A-Za-z]+\s*|\S\s*", text) for text in (old, new)]
    head = max(0, _shared(*words) - _CONTEXT)
    tail = max(0, _shared(*[each[head:][::-1] for each in words]) - _CONTEXT)
    first, second = (
        "…" * bool(head) + "".join(each[head : len(each) - tail]).strip() + "…" * bool(tail) for each in words
    )
    return first, second
