"""Markdown in its common dialects: GitHub, MyST, kramdown, Quarto and R Markdown.

This scans the source itself, leftmost construct first. A CommonMark parser gives no columns, and takes the lines of a
formula for lists, headings and code.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from symsml.formats.elements import EXERCISE, ITEM, MATH_ENVIRONMENTS, Boundary, Element, Formula, Notice, Prose
from symsml.formats.formulas import directives, formula
from symsml.formats.macros import DEFINERS, Expander, MacroError, Macros
from symsml.formats.sources import MARK_TOKENS, Source
from symsml.formats.tokens import Token

_MARGIN = r"^[ \t>]*+"
_DEFINER = "(?:" + "|".join(map(re.escape, DEFINERS)) + ")(?![A-Za-z@])"
# The first group only saves time: it passes over the places where no construct can start.
_CONSTRUCT = re.compile(
    r"(?:^(?!\n)|(?=[<{:$`\\h]))(?:"
    + "|".join(
        [
            rf"(?P<fence>{_MARGIN}(?:(?:[-*+]|\d+[.)]) +)?"
            r"(?P<marks>`{3,}+(?!.*`)|~{3,}+|:{3,}+(?= *\{(?:math|code)))(?P<info>.*))",
            r"(?P<heading>^ {0,3}(?P<hashes>\#{1,6})[ \t]+(?=(?P<title>.*)))",
            r"(?P<underlined>^(?=(?P<underlined_title>\w[^\n$]*+)\n(?P<underline>={3,}|-{3,})[ \t]*$)\w)",
            rf"(?P<exercise>{_MARGIN}[*_]*+(?:Problem|Exercise|Question|Example|Extra|Task)[ \t]+\d)",
            r"(?P<item>^(?P<indent>[ \t]*+)(?:(?P<number>\d{1,3}[.)]|\([a-z]\))|[-*+])[ \t]+)",
            r"(?P<indented>(?<=\n\n)(?: {4}|\t))",
            r"(?P<comment><!--)",
            r"(?P<verbatim><(?P<tag>pre|code|script|style)\b|\{%-? *(?P<liquid>highlight|comment)\b)",
            r"(?P<role>(?:\{math\}|:math:|\$)`(?P<quoted>[^`]++)`\$?)",
            r"(?P<code>`++)",
            rf"(?P<environment>\\begin\{{(?P<name>(?:{MATH_ENVIRONMENTS}|aligned)\*?)\}})",
            r"(?P<delimited>\$\$|\\\\?[\[(])",
            r"(?P<dollar>\$)",
            rf"(?P<definition>{_DEFINER})",
            r"(?P<literal>\\.|https?://[^\s)$]*+)",
        ]
    )
    + ")",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"---[ \t]*\n\w[\w-]*:.*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_INLINE = re.compile(r"((?:\\text\w*\{[^{}\n]*+\}|\\.|[^$\\`\n]|\n(?![ \t]*\n))++)(\$)?")
_INDENTED_LINES = re.compile(r"(?:.*\n?)(?:(?: {4}|\t).*\n?|[ \t]*\n)*+")
_OPTIONS = re.compile(r"(?:\s*:(?:label: *(?P<label>.*)|\w+:.*))*+\s*")
_PROSE_FENCE = re.compile(
    r"\{(?:note|tip|hint|warning|caution|important|attention|danger|error|seealso|admonition|margin|sidebar|dropdown"
    r"|toggle|topic|card|tab-\w+|exercise|solution|prf:\w+)\}"
)
_SEARCHED_PER_TOKEN = 100
_BLANK_LINE = r"\n[ \t]*\n"
# A display may hold blank lines, but a paragraph of words shows that its closing delimiter was forgotten.
_NEW_PARAGRAPH = _BLANK_LINE + r"[ \t]*(?:\#+ |[*_]*(?:[A-Za-z]{2,}[,:]? [A-Za-z]{2,}|[A-Z][a-z]{2,}[ ,:.*\n]))"
_CLOSERS = {"$$": r"\$\$", "\\[": r"\\\]", "\\(": r"\\\)", "\\\\[": r"\\\\\]", "\\\\(": r"\\\\\)"}


def read_markdown(source: Source, macros: Macros) -> list[Element]:
    macros.allowance.admit(source.text)
    return _Scanner(source, macros).scan()


class _Scanner:
    """Each handler is named after its group in `_CONSTRUCT`, and returns the offset at which to go on."""

    def __init__(self, source: Source, macros: Macros) -> None:
        self.source, self.text, self.macros = source, source.text, macros
        self.elements: list[Element] = []
        self.prose_start = 0
        self.list_ends = 0
        self.prose_fences: list[str] = []
        self.found: dict[str, tuple[int, int]] = {}

    def scan(self) -> list[Element]:
        position = self.front_matter()
        while match := _CONSTRUCT.search(self.text, position):
            self.macros.allowance.spend(MARK_TOKENS)
            handler: Callable[[re.Match[str]], int] = getattr(self, str(match.lastgroup))
            position = handler(match)
        self.emit(len(self.text), len(self.text))
        return self.elements

    def find(self, pattern: str, start: int) -> tuple[int, int]:
        """The span of the next match, or an empty one at the end. Remembering it keeps the scan linear."""
        if self.found.get(pattern, (-1, -1))[0] < start:
            match = re.compile(pattern, re.MULTILINE).search(self.text, start)
            self.found[pattern] = match.span() if match else (len(self.text), len(self.text))
            self.macros.allowance.spend((self.found[pattern][1] - start) // _SEARCHED_PER_TOKEN)
        return self.found[pattern]

    def emit(self, start: int, end: int, *elements: Element) -> int:
        """Put these elements in the place of `text[start:end]`, after the prose that leads up to it."""
        if prose := self.text[self.prose_start : start].strip():
            self.elements.append(Prose(prose))
        self.elements += elements
        self.prose_start = end
        return end

    def mathematics(self, start: int, end: int, *, display: bool) -> Iterator[Element]:
        text = self.text[start:end]
        if "\n" in text and self.text.startswith(">", self.text.rfind("\n", max(0, start - 1000), start) + 1):
            text = re.sub(r"(?<=\n)[ \t]*>(?: ?>)*", lambda quote: " " * len(quote[0]), text)
        tokens = (Token(t.text, t.start + start, t.end + start, t.depth) for t in Expander(text, self.macros))
        return formula(self.source, start, tokens, self.macros, display=display)

    def front_matter(self) -> int:
        match = _FRONT_MATTER.match(self.text)
        if not match:
            return 0
        for definition in re.finditer(_DEFINER, match[0]):
            self.definition(definition)
        self.elements.clear()
        self.prose_start = match.end()
        return match.end()

    def fence(self, match: re.Match[str]) -> int:
        marks, info = match["marks"], match["info"].strip()
        if not info and self.prose_fences[-1:] == [marks]:
            self.prose_fences.pop()
            return self.emit(*match.span())
        if _PROSE_FENCE.match(info):
            self.prose_fences.append(marks)
            boundaries = [Boundary(EXERCISE)] if info.startswith("{exercise}") else []
            return self.emit(match.start(), match.start("info"), *boundaries)
        close, end = self.find(rf"{_MARGIN}{marks[0]}{{{len(marks)},}}[ \t]*$", match.end())
        if info != "math" and not info.startswith("{math}"):
            return self.emit(match.start(), end)
        options = _OPTIONS.match(self.text, match.end(), close)
        assert options
        labels = (options["label"].strip(),) if options["label"] else ()
        *comments, whole = self.mathematics(options.end(), close, display=True)
        assert isinstance(whole, Formula)
        return self.emit(match.start(), end, *comments, replace(whole, labels=labels))

    def heading(self, match: re.Match[str]) -> int:
        self.list_ends = 0
        return self.emit(*match.span(), Boundary(len(match["hashes"]), match["title"]))

    def underlined(self, match: re.Match[str]) -> int:
        level = 1 if match["underline"][0] == "=" else 2
        return self.emit(match.start(), match.end("underline"), Boundary(level, match["underlined_title"]))

    def exercise(self, match: re.Match[str]) -> int:
        self.emit(match.start(), match.start(), Boundary(EXERCISE))
        return match.end()

    def item(self, match: re.Match[str]) -> int:
        self.list_ends = self.find(r"\n\n(?![ \t\n$\\])", match.end())[0]
        if not match["number"]:
            return match.end()
        return self.emit(*match.span(), Boundary(ITEM + len(match["indent"].expandtabs(4)) // 2))

    def indented(self, match: re.Match[str]) -> int:
        if match.start() < self.list_ends or self.prose_fences:
            return match.end()
        lines = _INDENTED_LINES.match(self.text, match.start())
        assert lines
        return self.emit(*lines.span())

    def comment(self, match: re.Match[str]) -> int:
        close, end = self.find("-->", match.end())
        if close == end:
            return self.emit(*match.span(), Notice.at(self.source, match.start(), "this comment is never closed"))
        comment = self.text[match.end() : close]
        return self.emit(match.start(), end, *directives(self.source, match.start(), comment, self.macros))

    def verbatim(self, match: re.Match[str]) -> int:
        close, end = self.find(f"</{match['tag']}>" if match["tag"] else f"end{match['liquid']} *-?%}}", match.end())
        return match.end() if close == end else self.emit(match.start(), end)

    def role(self, match: re.Match[str]) -> int:
        return self.emit(*match.span(), *self.mathematics(*match.span("quoted"), display=False))

    def code(self, match: re.Match[str]) -> int:
        close, end = self.find(f"(?<!`)`{{{len(match[0])}}}(?!`)", match.end())
        return end if close < self.find(_BLANK_LINE, match.end())[0] else match.end()

    def environment(self, match: re.Match[str]) -> int:
        name = re.escape(match["name"])
        close, end = self.find(rf"\\end\{{{name}\}}", match.end())
        if close >= min(self.find(rf"\\begin\{{{name}\}}", match.end()), self.find(_NEW_PARAGRAPH, match.end()))[0]:
            return self.unclosed(match)
        return self.emit(match.start(), end, *self.mathematics(match.start(), end, display=True))

    def delimited(self, match: re.Match[str]) -> int:
        opener = match[0]
        close, end = self.find(_CLOSERS[opener], match.end())
        if close >= self.find(_NEW_PARAGRAPH, match.end())[0]:
            return self.unclosed(match) if opener == "$$" else match.end()
        # Kramdown writes inline mathematics with $$ too, in the middle of a line of text.
        before = self.text[max(0, match.start() - 200) : match.start()].rpartition("\n")[2]
        after = self.text[end : end + 200].partition("\n")[0]
        amid_text = re.search(r"\w", before) and after.strip() and not after.lstrip().startswith(("{", "(", "<!"))
        display = opener[-1] != "(" and not (amid_text or re.match(r"[,.]? +[a-z]", after))
        return self.emit(match.start(), end, *self.mathematics(match.end(), close, display=display))

    def unclosed(self, match: re.Match[str]) -> int:
        return self.emit(
            *match.span(), Formula(self.source, match.start(), True, problem=f"{match[0]} is never closed")
        )

    def dollar(self, match: re.Match[str]) -> int:
        inline = _INLINE.match(self.text, match.end())
        self.macros.allowance.spend(len(inline[0]) // _SEARCHED_PER_TOKEN if inline else 0)
        if not inline or not inline[2]:
            return match.end()
        body, following = inline[1], self.text[inline.end() : inline.end() + 1]
        loose_end = body[-1].isspace() and not body[0].isspace() and (body[0].isdigit() or following.isalnum())
        if loose_end or following.isdigit() or self.text[match.start() - 1 : match.start()].isdigit():
            return match.end()
        return self.emit(match.start(), inline.end(), *self.mathematics(*inline.span(1), display=False))

    def definition(self, match: re.Match[str]) -> int:
        stream = Expander(self.text, self.macros, match.start(), self.find(_BLANK_LINE, match.end())[0])
        command = stream.raw()
        assert command
        try:
            stream.define(command)
        except MacroError as error:
            return self.emit(*match.span(), Notice.at(self.source, match.start(), f"{match[0]}: {error}"))
        return self.emit(match.start(), stream.position)

    def literal(self, match: re.Match[str]) -> int:
        return match.end()
