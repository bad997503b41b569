"""What stands between fences of backticks, tildes or colons: code, a formula, or more Markdown."""

import re

from symsml.formats.elements import EXERCISE, Boundary
from symsml.formats.markdown.inline import DISPLAY_OPENER, Inline
from symsml.formats.markdown.page import BLANK_LINE, QUOTE, RAW, Page
from symsml.formats.markdown.theorems import Attributes, kind_named
from symsml.formats.sources import FORMULA_TOKENS
from symsml.formats.tokens import words
from symsml.patterns import deferred

CHUNK = "chunk"
_DIV = ":::"
_INFO = deferred(
    r"""\{(?P<name>[=\w:-]*+)(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^}])*+)\}(?P<argument>.*)"""
    r"|(?P<bare>[\w-]*+)(?P<title>.*)"
)
_OPTION_LINES = deferred(
    r"\n[ \t>]*+---[ \t]*+(?:\n[ \t>]*+(?!---|```|:::).*+){0,50}?\n[ \t>]*+---[ \t]*+$"
    r"|(?:\n[ \t>]*+(?::|#\| )[\w-]++:(?:[ \t].*+)?$)*+",
    re.MULTILINE,
)
_OPTION = deferred(r"([\w-]++):[ \t]*+(.*+)")
_MATH = words("math katex")
_RAW_LATEX = words("=latex =tex")
_LAYOUT = words(
    "=html aside asis block block2 card container div epigraph figure glossary grid grid-item grid-item-card list-table"
    " marginfigure only pull-quote tab-item tab-set tabbed table"
)
_CODE = words(
    "bash code code-block code-cell css dot js julia literalinclude mermaid ojs python r raw rcpp sh sourcecode sql"
    " stan tikz verbatim"
)
_GATES = words("exercise-start exercise-end solution-start solution-end")
_SEEMING_FORMULA = rf"^[ \t>]*+(?:{DISPLAY_OPENER}|\.\. math::)|(?<!\S)\$[^$=\n]++=[^$\n]++(?<! )\$"
# Bookdown cites a theorem that is labelled `main` as `thm:main`.
_BOOKDOWN_PREFIXES = {
    "theorem": "thm",
    "lemma": "lem",
    "corollary": "cor",
    "proposition": "prp",
    "conjecture": "cnj",
    "definition": "def",
    "example": "exm",
    "exercise": "exr",
    "hypothesis": "hyp",
}


class Fence:
    """The opening line of a fence, whose marks start at `start`, and the options below it."""

    def __init__(self, page: Page, start: int, marks: str) -> None:
        self.page, self.start, self.marks = page, start, marks
        page.macros.allowance.spend(FORMULA_TOKENS)
        self.line_end = page.line_end(start)
        line = page.text[start + len(marks) : self.line_end]
        info = _INFO.match(page.text, self.line_end - len(line.lstrip()), self.line_end)
        assert info
        self.is_braced = info["bare"] is None
        self.name = (info["name"] if self.is_braced else info["bare"]).lower()
        self.attributes = Attributes(info["attributes"] or "")
        self.argument_start = info.start("argument" if self.is_braced else "title")
        self.argument = page.text[self.argument_start : self.line_end].strip(" \t:")
        options = _OPTION_LINES.match(page.text, self.line_end)
        assert options
        self.body_start = options.end() if self.is_braced and self.name else self.line_end
        self.options: dict[str, str] = {key: value.strip(" \t\"'") for key, value in _OPTION.findall(options[0])}
        self.attributes.classes += self.options.get("class", "").split()

    @property
    def is_math(self) -> bool:
        return self.name in _MATH or (not self.name and "math" in self.attributes.classes)

    @property
    def holds_markdown(self) -> bool:
        if self.marks[0] == ":":
            return not self.is_math and self.name not in (*_CODE, "include")
        is_known = (
            self.name in _LAYOUT | _RAW_LATEX | _GATES or self.name.startswith("prf:") or Attributes("").kind(self.name)
        )
        return self.is_braced and bool(is_known)

    @property
    def container(self) -> str:
        """The name under which it is open. Pandoc's divs close at any number of colons."""
        return _DIV if self.marks[0] == ":" else RAW if self.name in _RAW_LATEX else CHUNK

    def open(self, inline: Inline) -> int:
        """Start a fence that holds Markdown, and return the place at which its body starts."""
        writer = self.page.writer
        if self.name in ("exercise", "exercise-start"):
            writer.end_run_in()
            writer.add(Boundary(EXERCISE))
        if self.name in _GATES:
            self._pass_gate()
            writer.open(self.container)
        else:
            kind = self.attributes.kind(self.name, self.argument)
            writer.open(self.container, kind, self._label(), hidden=self.attributes.hides)
        title_end = inline.scan(self.argument_start) if self.argument and self.name != "figure" else 0
        writer.end_paragraph()
        return max(self.body_start, title_end)

    def _pass_gate(self) -> None:
        """One directive starts an exercise or a solution, and a later one ends it."""
        name, _, side = self.name.partition("-")
        if side == "start":
            self.page.writer.open(name, kind_named(name), self._label())
        else:
            self.page.writer.close(name)

    def _label(self) -> str:
        if label := self.options.get("label") or self.options.get("name"):
            return label
        attributes = self.attributes
        chunk_label = next((word for word in attributes.words if word[0] not in ".#"), "")
        label = attributes.identifier or attributes.values.get("label") or chunk_label
        prefix = next(filter(None, map(_BOOKDOWN_PREFIXES.get, [self.name, *attributes.classes])), "")
        return f"{prefix}:{label}" if label and prefix and not label.startswith(f"{prefix}-") else label

    def read(self, body_end: int, *, is_closed: bool) -> None:
        """Read a fence that holds no Markdown."""
        page = self.page
        if self.is_math:
            self._equations(body_end)
        elif self.is_braced and self.name == "include":
            self._include()
        elif child := self.attributes.values.get("child") or self.options.get("child"):
            page.include(page, self.start, child)
        elif not is_closed and page.find(rf"\$|{DISPLAY_OPENER}", self.line_end)[0] < body_end:
            page.notice(self.start, "this block of code is never closed, so the formulas after it are not checked")
        elif self.is_braced and self.name and self.name not in _CODE:
            display = page.find(_SEEMING_FORMULA, self.line_end)[0]
            if display < body_end:
                page.notice(display, f"this formula is not checked, since a `{{{self.name}}}` block is taken for code")

    def _include(self) -> None:
        if self.options.keys() & {"literal", "code"}:
            return
        if any(key.startswith(("start-", "end-", "lines")) for key in self.options):
            self.page.notice(self.start, f"{self.argument} is not checked here, since only a part of it is included")
        else:
            self.page.include(self.page, self.start, self.argument)

    def _equations(self, end: int) -> None:
        """MyST's directive may have an equation on its first line, and parts its equations by blank lines."""
        page = self.page
        label = self.options.get("label") or self.options.get("name") or self.attributes.identifier
        start = min(self.body_start + 1, end)
        if self.name and self.is_braced and self.argument:
            if self.body_start == self.line_end:
                start = self.argument_start
            else:
                page.mathematics(self.argument_start, self.line_end, display=True, label=label)
        is_parted = self.is_braced and page.find(r"\\begin\b", start)[0] >= end
        margin = r"[\s>]*+" if page.writer.inside[QUOTE] else r"\s*+"
        pattern = re.compile(rf"{margin}(?:\$\$(?P<wrapped>.*)\$\$\s*+|(?P<plain>.+))", re.DOTALL)
        while start < end:
            stop = min(page.find(BLANK_LINE, start)[0], end) if is_parted else end
            if equation := pattern.fullmatch(page.text, start, stop):
                page.mathematics(*equation.span(str(equation.lastgroup)), display=True, label=label)
            start = stop + 1
