"""Finds the formulas, comments, tags and raw LaTeX in a line of Markdown, leftmost first.

It scans the source itself: a CommonMark parser gives no columns, and takes parts of a formula for emphasis and lists.
"""

import re
from collections.abc import Callable

from symsml.formats.elements import MATH_ENVIRONMENTS, Formula, Label
from symsml.formats.formulas import directives
from symsml.formats.macros import Expander, MacroError
from symsml.formats.markdown.definitions import DEFINER, define_at, define_in_script
from symsml.formats.markdown.escapes import INLINE_CODE
from symsml.formats.markdown.page import BLANK_LINE, RAW, SEARCHED_PER_TOKEN, Page
from symsml.formats.markdown.theorems import Attributes, kind_named, kind_titled
from symsml.formats.sources import MARK_TOKENS
from symsml.formats.tokens import words
from symsml.patterns import deferred

HTML_CONTAINERS = words("article aside blockquote center details div dl figure ol section table ul")
_HTML_PARAGRAPHS = words("caption dd dt figcaption h1 h2 h3 h4 h5 h6 hr li p summary td th tr")
_HTML_PHRASES = words("a b br em font i iframe img small span strong sub sup tbody thead u")
# MathJax sets these too where they stand alone in the text.
_DISPLAYS = rf"(?:{MATH_ENVIRONMENTS}|aligned|alignedat|gathered|split|array|cases|[pbBvV]?matrix)\*?"
DISPLAY_OPENER = rf"\$\$|\\\[|\\begin\{{{_DISPLAYS}\}}"

# The first group only saves time: it passes over the places where no construct can start.
_CONSTRUCT = re.compile(
    r"(?=[\n<{:$`\\h%|!^~\[\]])(?:"
    + "|".join(
        [
            r"(?P<newline>\n)",
            r"(?P<comment><!--|\{/\*)",
            r"(?P<struck>(?<!~)~~(?![\s~])[^~\n]{1,1000}+(?<!\s)~~(?!~)|<(?P<struck_tag>del|s|strike)>[^\n]{1,1000}?"
            r"</(?P=struck_tag)>)",
            r"(?P<percent>%%?)",
            r"(?P<script><script\b(?P<script_attributes>[^<>]{0,500}+)>)",
            r"(?P<verbatim><(?P<verbatim_tag>pre|code|style|textarea)\b|\{%-? *(?P<liquid>highlight|comment)\b"
            r"|\{\{< *(?P<shortcode>highlight)\b|\\begin\{(?P<listing>verbatim|lstlisting|minted|comment)\})",
            r"(?P<tagged>(?:<d-math|(?:\{%-?|\{\{<) *(?:katex|math))\b[^<>%\n]{0,50}+"
            r"(?:>\}\}|%\}|>)|\\begin\{math\})",
            r"(?P<include>\{\{< *include +(?P<included>[^>\n]{1,500}?) *>\}\}|\\input\{(?P<input>[^{}\n]{1,500}+)\})",
            r"""(?P<tag><(?P<closes>/)?(?P<tag_name>[A-Za-z]\w*+)(?P<attributes>(?:\s++[\w:-]++"""
            r"""(?:=(?:"[^"<]*+"|'[^'<]*+'|\{[^<>]{0,200}\}|[^\s<>"'$]++))?+){0,30}+)\s*+/?>)""",
            r"(?P<role>(?:\{math\}|:math:|\$(?!" + INLINE_CODE + r"))`(?P<quoted>[^`]++)`\$?)",
            r"(?P<code>`++)",
            rf"(?P<environment>\\begin\{{(?P<name>{_DISPLAYS})\}})",
            r"(?P<edge>\\(?P<side>begin|end)\{(?P<edge_name>[A-Za-z]{1,50}+\*?)\})",
            r"(?P<delimited>\$\$|\\\\?[\[(])",
            r"(?P<dollar>\$)",
            rf"(?P<definition>{DEFINER})",
            r"(?P<label>\\label\{(?P<label_name>[^{}\n]{1,200}+)\})",
            r"(?P<command>\\[A-Za-z]++)",
            r"(?P<bracket>[!^]?\[|\](?:\([^\s()]*+(?: \"[^\"\n]{0,200}+\")?\))?)",
            r"(?P<bar>\|)",
            r"(?P<literal>\\.|https?://[^\s)$<|\]]*+)",
        ]
    )
    + ")"
)
_INLINE = deferred(rf"((?:\\text\w*\{{[^{{}}\n]*+\}}|\\.|{INLINE_CODE}|[^$\\`\n]|(?!{BLANK_LINE})\n)++)(\$)?")
_OUTER_LABEL = re.compile(r"\s{0,20}\{ ?#(?P<quarto>eq[-:][^\s{}]++)[^{}\n]*+\}| *\((?P<myst>[\w:.-]++)\)[ \t]*$", re.M)
# A command, and no two words in a row.
_PLAINLY_TEX = deferred(r"(?=.*\\[A-Za-z])(?:\\[A-Za-z]++|(?![A-Za-z]{2,}+,? [A-Za-z]{2})[A-Za-z]++|[^A-Za-z])*+")
_TAGGED_END = r"</d-math>|\{%-? *end(?:katex|math) *-?%\}|\{\{< */(?:katex|math) *>\}\}|\\end\{math\}"
_FENCE_LINE = r"\n[ \t>]*+(?:```|~~~)"
# A display may hold blank lines, but a paragraph of words shows that its closing delimiter was forgotten.
_NEW_PARAGRAPH = (
    rf"{BLANK_LINE}[ \t>]*+(?:\#+ |```|(?![^\n$<=&]{{0,80}}+[=&])[*_]*"
    r"(?:[A-Za-z]{2,}[,:]? [A-Za-z]{2,}|[A-Z][a-z]{2,}[ ,:.*\n]|[^\W -\u2fff]{3}))"
)
_CLOSERS = {"$$": r"\$\$", "\\[": r"\\\]", "\\(": r"\\\)", "\\\\[": r"\\\\\]", "\\\\(": r"\\\\\)"}


class Inline:
    """Each handler is named after its group in `_CONSTRUCT`, and returns the offset at which to go on."""

    def __init__(self, page: Page) -> None:
        self.page, self.text, self.writer = page, page.text, page.writer
        self.line_start = 0
        self.in_table = False
        self.open_brackets: list[str] = []

    def scan(self, start: int, *, in_table: bool = False) -> int:
        """Read to the end of the line, a later one if a formula or a comment runs on, and return that place."""
        self.line_start, self.in_table = start, in_table
        position = start
        while (match := _CONSTRUCT.search(self.text, position)) and match.lastgroup != "newline":
            self.page.macros.allowance.spend(MARK_TOKENS)
            self.writer.words(self.text[position : match.start()])
            handler: Callable[[re.Match[str]], int] = getattr(self, str(match.lastgroup))
            position = handler(match)
        end = match.start() if match else len(self.text)
        self.writer.words(self.text[position:end] + "\n")
        return end

    def literal(self, match: re.Match[str]) -> int:
        self.writer.words(match[0])
        return match.end()

    def struck(self, match: re.Match[str]) -> int:
        """What is struck out is no longer claimed. In raw LaTeX, a tilde is a space."""
        if self.writer.inside[RAW]:
            self.writer.words(" ")
            return match.start() + 1
        return match.end()

    def comment(self, match: re.Match[str]) -> int:
        close, end = self.page.find("-->" if match[0] == "<!--" else r"\*/\}", match.end())
        if close == end:
            self.page.notice(match.start(), "this comment is never closed")
            return match.end()
        return self.directive(match.start(), self.text[match.end() : close], end)

    def percent(self, match: re.Match[str]) -> int:
        """A comment of TeX in raw LaTeX, and otherwise Obsidian's, between two `%%`."""
        line_end = self.page.line_end(match.end())
        if self.writer.inside[RAW]:
            return self.directive(match.start(), self.text[match.end() : line_end], line_end)
        if match[0] == "%%":
            close, end = self.page.find("%%", match.end())
            spans_lines = match.start() == self.line_start and self.text[end : end + 1] in ("\n", "")
            if close < end and (close < line_end or spans_lines):
                return self.directive(match.start(), self.text[match.end() : close], end)
        return self.literal(match)

    def directive(self, start: int, comment: str, end: int) -> int:
        self.writer.add(*directives(self.page.source, start, comment, self.page.macros))
        return end

    def script(self, match: re.Match[str]) -> int:
        close, end = self.page.find("</script>", match.end())
        if close == end:
            return match.end()
        if "math/tex" in (attributes := match["script_attributes"]):
            self.page.mathematics(match.end(), close, display="mode=display" in attributes)
        else:
            define_in_script(self.text[match.end() : close], self.page.macros)
        return end

    def verbatim(self, match: re.Match[str]) -> int:
        name = match["verbatim_tag"] or match["liquid"] or match["shortcode"] or match["listing"]
        close, end = self.page.find(rf"</{name}>|end{name} *-?%\}}|/{name} *>\}}\}}|\\end\{{{name}\}}", match.end())
        return self.literal(match) if close == end else end

    def tagged(self, match: re.Match[str]) -> int:
        """A formula between tags. Some themes of Jekyll and Hugo use theirs only around the usual delimiters."""
        close, end = self.page.find(_TAGGED_END, match.end())
        if close == end or self.page.find(r"\$|(?<!\\)\\[\[(]", match.end())[0] < close:
            return match.end()
        self.page.mathematics(match.end(), close, display=bool(re.search("display|block", match[0])))
        return end

    def include(self, match: re.Match[str]) -> int:
        name = match["included"] or match["input"].removesuffix(".tex") + ".tex"
        self.page.include(self.page, match.start(), name.strip("\"'"))
        return match.end()

    def tag(self, match: re.Match[str]) -> int:
        """A tag of HTML, or a component of MDX such as `<Theorem>`."""
        name = match["tag_name"].lower()
        if name in HTML_CONTAINERS or kind_named(name):
            if match["closes"]:
                self.writer.close(name)
            elif not match[0].endswith("/>") and self.page.find(f"(?i)</{name}>", match.end())[0] < len(self.text):
                attributes = Attributes(match["attributes"])
                summary = re.match(r"\s*<summary>([^\n]*?)</summary>", self.text[match.end() : match.end() + 200])
                kind = (summary and kind_titled(summary[1])) or attributes.kind(name)
                self.writer.open(name, kind, attributes.identifier, hidden=attributes.hides)
        elif name in _HTML_PARAGRAPHS:
            self.writer.end_paragraph()
        elif name in _HTML_PHRASES:
            self.writer.words("\n" if name == "br" else "")
        else:
            return self.literal(match)
        return match.end()

    def role(self, match: re.Match[str]) -> int:
        self.page.mathematics(*match.span("quoted"), display=False)
        return match.end()

    def code(self, match: re.Match[str]) -> int:
        close, end = self.page.find(f"(?<!`)`{{{len(match[0])}}}(?!`)", match.end())
        if close >= self.page.find(f"{BLANK_LINE}|{_FENCE_LINE}", match.end())[0]:
            return self.literal(match)
        self.writer.words(self.text[match.start() : end])
        return end

    def environment(self, match: re.Match[str]) -> int:
        name = re.escape(match["name"])
        close, end = self.page.find(rf"\\end\{{{name}\}}", match.end())
        limit = self.page.find(_NEW_PARAGRAPH, match.end())[0]
        if close >= min(self.page.find(rf"\\begin\{{{name}\}}", match.end())[0], limit):
            return self.unclosed(match)
        self.page.mathematics(match.start(), end, display=True, exposed=True)
        return end

    def edge(self, match: re.Match[str]) -> int:
        """Raw LaTeX that is no formula: a theorem, a list, a figure."""
        name = match["edge_name"]
        if match["side"] == "end":
            self.writer.close(f"\\{name}")
        elif end := self.display_by_macro(match):
            return end
        else:
            self.writer.open(f"\\{name}", kind_named(name))
        return match.end()

    def command(self, match: re.Match[str]) -> int:
        if match[0] in ("\\item", "\\caption"):
            self.writer.end_paragraph()
            return match.end()
        return self.display_by_macro(match) or self.literal(match)

    def display_by_macro(self, match: re.Match[str]) -> int | None:
        """Pandoc lets a macro such as `\\beq` open a display. If this one does, read it, and return its end."""
        if match[0] not in self.page.macros.table:
            return None
        try:
            first = next((token.text for token in Expander(match[0], self.page.macros) if token.text != " "), "")
        except MacroError:  # It takes arguments.
            return None
        if not re.fullmatch(rf"\\begin\{{{_DISPLAYS}\}}", first):
            return None
        stream = Expander(self.text, self.page.macros, match.start(), self.page.find(_NEW_PARAGRAPH, match.end())[0])
        try:
            if not any(token.text == first.replace("begin", "end", 1) for token in stream):
                return self.unclosed(match)
        except MacroError as error:
            self.page.notice(match.start(), str(error))
            return match.end()
        self.page.mathematics(match.start(), stream.position, display=True)
        return stream.position

    def delimited(self, match: re.Match[str]) -> int:
        opener = match[0]
        close, end = self.page.find(_CLOSERS[opener], match.end())
        if close >= self.page.find(_NEW_PARAGRAPH, match.end())[0]:
            return self.unclosed(match) if opener == "$$" else self.literal(match)
        label = _OUTER_LABEL.match(self.text, end) if opener == "$$" else None
        display = opener[-1] != "(" and (bool(label) or not self.is_amid_words(match.start(), end))
        name = label["quarto"] or label["myst"] if label else ""
        is_exposed = opener.startswith("\\\\")
        self.page.mathematics(
            match.end(), close, display=display, label=name, exposed=is_exposed, in_table=self.in_table
        )
        return label.end() if label else end

    def is_amid_words(self, start: int, end: int) -> bool:
        """Kramdown writes inline mathematics with `$$` too. Jupyter and pandoc never do."""
        if self.page.source.path.lower().endswith((".ipynb", ".qmd", ".rmd")) or self.page.line_end(start) < end:
            return False
        before = self.text[max(self.line_start, start - 200) : start].rpartition("\n")[2]
        after = self.text[end : end + 200].partition("\n")[0].strip()
        if after.startswith(("{", "(", "<", "$")):
            return False
        return bool(re.search(r"\w", after) or (after and re.search(r"\w", before)))

    def unclosed(self, match: re.Match[str]) -> int:
        self.writer.add(Formula(self.page.source, match.start(), True, problem=f"{match[0]} is never closed"))
        return match.end()

    def dollar(self, match: re.Match[str]) -> int:
        inline = _INLINE.match(
            self.text, match.end(), self.page.line_end(match.end()) if self.in_table else len(self.text)
        )
        self.page.macros.allowance.spend(len(inline[0]) // SEARCHED_PER_TOKEN if inline else 0)
        if not inline or not inline[2] or self.is_price(inline):
            return self.literal(match)
        self.page.mathematics(*inline.span(1), display=False, exposed=True, in_table=self.in_table)
        return inline.end()

    def is_price(self, inline: re.Match[str]) -> bool:
        """Whether the two dollar signs belong to amounts or to a shell's variables."""
        body, following = inline[1], self.text[inline.end() : inline.end() + 1]
        loose_end = body[-1].isspace() and not body[0].isspace() and (body[0].isdigit() or following.isalnum())
        beside_digit = following.isdigit() or self.text[inline.start() - 2 : inline.start() - 1].isdigit()
        return (loose_end or beside_digit) and not _PLAINLY_TEX.fullmatch(body)

    def definition(self, match: re.Match[str]) -> int:
        try:
            return define_at(self.text, match.start(), self.page.find(BLANK_LINE, match.end())[0], self.page.macros)
        except MacroError as error:
            self.page.notice(match.start(), f"{match[0]}: {error}")
            return match.end()

    def label(self, match: re.Match[str]) -> int:
        self.writer.add(Label(match["label_name"]))
        return match.end()

    def bracket(self, match: re.Match[str]) -> int:
        """An image's caption, `![…]`, and an inline footnote, `^[…]`, are paragraphs of their own."""
        if match[0][0] != "]":
            self.open_brackets.append(opener := match[0])
        else:
            opener = self.open_brackets.pop() if self.open_brackets else "["
        if opener == "[":
            return self.literal(match)
        self.writer.end_paragraph()
        return match.end()

    def bar(self, match: re.Match[str]) -> int:
        if not self.in_table:
            return self.literal(match)
        self.writer.end_paragraph()
        return match.end()
