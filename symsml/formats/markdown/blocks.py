"""Markdown's block structure, by markdown-it: which lines are code, and which belong to a list or a quote.

Its rules for containers are used as they are. Those for the lines inside are replaced by ones that write each line as
they meet it, because a formula may run on through lines that would otherwise be lists, headings or code.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from symsml.formats.elements import EXERCISE, ITEM, BlockKind, Boundary, Label
from symsml.formats.markdown.fences import CHUNK, Fence
from symsml.formats.markdown.inline import DISPLAY_OPENER, HTML_CONTAINERS, Inline
from symsml.formats.markdown.page import BLANK_LINE, QUOTE, RAW, Page
from symsml.formats.markdown.theorems import Attributes, kind_opened, kind_titled
from symsml.formats.sources import MARK_TOKENS, TooLarge
from symsml.patterns import deferred

MAX_NESTING = 60

_FENCE = re.compile(r"`{3,}+(?![^`]*`)|~{3,}+|:{3,}+")
_DISPLAY = re.compile(DISPLAY_OPENER)
_HEADING = re.compile(r"(#{1,6})(?:[ \t]+|$)")
_UNDERLINE = deferred(r"(?:==+|--+)[ \t]*$")
_EXERCISE = deferred(r"[*_]*+(?:Problem|Exercise|Question|Example|Extra|Task)[ \t]+\d")
_TABLE_RULE = deferred(r"(?=.*\|)[ \t|:]*+-[ \t|:+-]*+$|\+[-=:][-=:+]*+[ \t]*$")
_CALLOUT = deferred(r"\[!(?P<type>[\w-]++)\][+-]?(?P<title>.*)")  # of GitHub and Obsidian; it ends with its quote
_TARGET = deferred(r"\((?P<name>[\w:.-]++)\)=[ \t]*$")
_SNIPPET = deferred(r"""-+8<-+ +["'](?P<name>[^"']++)["']""")
# Blocks whose later lines are indented: pandoc's lists, definitions, footnotes, and MkDocs' admonitions and tabs.
_HANGING = deferred(
    r"(?:(?P<item>\d{1,3}[.)]|\((?:[a-z]|[ivx]{1,5}|\d{1,2}|@[\w-]*+)\)|#\.)|(?P<letter>(?:[a-z]|[ivx]{1,5})[.)]"
    r"|(?:[A-Z]|[IVX]{1,5})(?:\)|\. (?= )))|[:~])[ \t]++|(?P<footnote>\[\^[^\s\]]++\]:)[ \t]*+"
    r'|(?P<admonition>(?:!!!|\?\?\?\+?) *+(?P<type>[\w-]*+)[\w -]*+|===[+!]? ++(?="))'
)
_HANGING_INDENT = 4
_PROSE_CONTAINERS = (*HTML_CONTAINERS, CHUNK, RAW, "\\enumerate", "\\itemize", "\\center", "\\proof", "\\theorem")


def read_blocks(page: Page, start: int) -> None:
    """Write the page from this offset on."""
    page.macros.allowance.spend(MARK_TOKENS * page.text.count("\n") + page.text.count(">"))
    parser = _parser(has_indented_code=not page.is_mdx)
    state = StateBlock(page.text, parser, {}, [])
    blocks = state.env["blocks"] = _Blocks(page, state)
    parser.block.tokenize(state, blocks.line_after(start) if start else 0, state.lineMax)
    blocks.follow_containers()
    page.writer.end_paragraph()


@cache
def _parser(*, has_indented_code: bool) -> MarkdownIt:
    # Past its own limit on nesting, markdown-it would drop the rest in silence.
    parser = MarkdownIt("zero", {"maxNesting": 2 * MAX_NESTING})
    rules, interrupts = parser.block.ruler, ["paragraph", "blockquote", "list"]
    rules.before("table", "meter", _rule(_Blocks.meter), {"alt": interrupts})
    rules.at("code", _rule(_Blocks.code))
    rules.at("fence", _rule(_Blocks.fence), {"alt": interrupts})
    rules.at("heading", _rule(_Blocks.heading), {"alt": interrupts})
    rules.before("heading", "hanging", _rule(_Blocks.hanging), {"alt": interrupts})
    rules.at("paragraph", _rule(_Blocks.paragraph))
    rules.enable(["fence", "blockquote", "hr", "list", "heading", *(["code"] if has_indented_code else [])])
    return parser


def _rule(method: Callable[["_Blocks", int, int, bool], bool]) -> Callable[[StateBlock, int, int, bool], bool]:
    return lambda state, line, end, silent: method(state.env["blocks"], line, end, silent)


class _Blocks:
    """A rule says whether its block starts at `line`. Unless it is only asked (`silent`), it reads the block too."""

    def __init__(self, page: Page, state: StateBlock) -> None:
        self.page, self.text, self.writer, self.state = page, page.text, page.writer, state
        self.inline = Inline(page)
        self.open_fences: list[Fence] = []
        self.tokens_followed = 0

    def start_of(self, line: int) -> int:
        """Where the line's own text starts, after the margins of its containers."""
        return self.state.bMarks[line] + self.state.tShift[line]

    def match(self, pattern: re.Pattern[str], line: int) -> re.Match[str] | None:
        return pattern.match(self.text, self.start_of(line), self.state.eMarks[line])

    def line_after(self, offset: int) -> int:
        return min(bisect_left(self.state.eMarks, offset) + 1, len(self.state.eMarks) - 1)

    def meter(self, line: int, end: int, silent: bool) -> bool:
        """It comes first and never applies: it charges for each try, and catches up before each block."""
        self.page.macros.allowance.spend(MARK_TOKENS // 2)
        if self.state.level > MAX_NESTING:
            raise TooLarge("its lists and quotes are nested too deeply")
        if not silent:
            self.follow_containers()
            self.writer.end_paragraph()
        return False

    def follow_containers(self) -> None:
        for token in self.state.tokens[self.tokens_followed :]:
            if token.type == "blockquote_open":
                self.writer.open(QUOTE)
            elif token.type == "blockquote_close":
                self.writer.close(QUOTE)
            elif token.type == "list_item_open" and token.info and token.map:
                self.item(token.map[0])
        self.tokens_followed = len(self.state.tokens)

    def item(self, line: int) -> None:
        start = self.state.eMarks[line - 1] + 1 if line else 0
        margin = self.text[start : min(start + 100, self.state.eMarks[line])].expandtabs(4)
        self.writer.add(Boundary(ITEM + (len(margin) - len(margin.lstrip(" >"))) // 2))

    def code(self, line: int, end: int, silent: bool) -> bool:
        """Authors indent what stands in HTML and raw LaTeX, and mean no code by it."""
        if not self.state.is_code_block(line) or any(self.writer.inside[name] for name in _PROSE_CONTAINERS):
            return False
        rules_block.code(self.state, line, end, silent)
        displays = (self.match(_DISPLAY, each) for each in range(line, self.state.line))
        if display := next(filter(None, displays), None):
            self.page.notice(display.start(), "this formula is not checked, since its indentation makes it code")
        return True

    def fence(self, line: int, end: int, silent: bool) -> bool:
        marks = self.match(_FENCE, line)
        if not marks or silent:
            return bool(marks)
        is_bare = not self.text[marks.end() : self.state.eMarks[line]].strip()
        innermost = self.open_fences[-1].marks if self.open_fences else " "
        self.state.line = line + 1
        if is_bare and (marks[0].startswith(innermost) or marks[0][0] == innermost[0] == ":"):
            self.writer.close(self.open_fences.pop().container)
        elif not (fence := Fence(self.page, marks.start(), marks[0])).holds_markdown:
            last = self.closing_line(fence, line, end)
            is_closed = last < len(self.state.eMarks) - 1 and bool(self.match(_FENCE, last) or last >= end)
            fence.read(self.state.eMarks[last - 1], is_closed=is_closed)
            self.state.line = last + 1 if last < end and is_closed else last
        elif not is_bare:
            self.open_fences.append(fence)
            self.state.line = self.line_after(fence.open(self.inline))
        return True

    def closing_line(self, fence: Fence, line: int, end: int) -> int:
        """The line of the closing marks, or else the first that is outside the fence's container.

        Unlike CommonMark, knitr and pandoc let the code of a list item go back to the margin, up to its closing marks.
        """
        state, outside = self.state, None
        closer = re.compile(rf"{fence.marks[0]}{{{len(fence.marks)},}}+[ \t]*$")
        deepest = max(state.blkIndent + 3, state.sCount[line] if self.page.is_mdx or state.is_code_block(line) else 0)
        for later in range(line + 1, end):
            self.page.macros.allowance.spend(1)
            if state.isEmpty(later):
                continue
            if state.sCount[later] <= deepest and self.match(closer, later):
                return later
            if outside is None and state.sCount[later] < state.blkIndent:
                outside = later
            if outside and self.match(_FENCE, later):
                break
        return outside or end

    def hanging(self, line: int, end: int, silent: bool) -> bool:
        state = self.state
        # As in markdown-it's own lists, a line that is too deep for the next item continues the paragraph of this one.
        is_lazy = 0 <= state.listIndent <= state.sCount[line] - 4 and state.sCount[line] < state.blkIndent
        marker = None if is_lazy or state.is_code_block(line) else self.match(_HANGING, line)
        if not marker or silent:
            # "p." may start a line of a wrapped sentence, so only in a list does a letter interrupt a paragraph.
            return marker is not None and (not marker["letter"] or state.sCount[line] < state.blkIndent)
        saved = state.blkIndent, state.tShift[line], state.sCount[line]
        state.level += 1
        if marker["admonition"]:
            state.blkIndent = state.sCount[line] + _HANGING_INDENT
            self.admonition(marker, end)
        else:
            if marker["item"] or marker["letter"]:
                self.item(line)
            width = _HANGING_INDENT if marker["footnote"] else min(len(marker[0].expandtabs(4)), _HANGING_INDENT)
            state.blkIndent = state.sCount[line] = state.sCount[line] + width
            state.tShift[line] += len(marker[0])
            state.md.block.tokenize(state, line, end)
        state.level -= 1
        state.blkIndent, state.tShift[line], state.sCount[line] = saved
        return True

    def admonition(self, marker: re.Match[str], end: int) -> None:
        title = self.text[marker.end() : self.page.line_end(marker.end())].strip(' \t"')
        is_tab = marker["type"] is None
        kind = None if is_tab else Attributes("").kind(marker["type"], title) or BlockKind.REMARK
        self.writer.open("!!!", kind)
        self.state.line = self.line_after(self.inline.scan(marker.end()))
        self.state.md.block.tokenize(self.state, self.state.line, end)
        self.follow_containers()
        self.writer.close("!!!")

    def heading(self, line: int, end: int, silent: bool) -> bool:
        hashes = None if self.state.is_code_block(line) else self.match(_HEADING, line)
        if hashes and not silent:
            self.state.line = self.title(len(hashes[1]), hashes.end())
        return bool(hashes)

    def title(self, level: int, start: int) -> int:
        """Read a heading's line, and return the next."""
        title = self.text[start : self.page.line_end(start)]
        self.writer.end_run_in()
        # Quarto takes the heading at the top of a theorem or a callout for its name.
        if not self.writer.at_start_of_block:
            self.writer.add(Boundary(level, title))
        if kind := kind_titled(title.partition("{")[0]):
            self.writer.start_run_in(kind)
        following = self.line_after(self.inline.scan(start))
        self.writer.end_paragraph()
        return following

    def paragraph(self, line: int, end: int, silent: bool) -> bool:
        state = self.state
        if following := self.whole_line_mark(line):
            state.line = following
            return True
        first, in_table = line, False
        outer, state.parentType = state.parentType, "paragraph"
        self.inline.open_brackets.clear()
        while line == first or self.continues(line):
            start, has_next = self.start_of(line), line + 1 < state.lineMax
            if has_next and (level := self.underlined(line)):
                line = max(self.title(level, start), line + 2)
                break
            in_table = in_table or any(self.match(_TABLE_RULE, each) for each in range(line, line + 1 + has_next))
            if in_table:
                self.writer.end_paragraph()
            if in_table and self.match(_TABLE_RULE, line):
                line += 1
                continue
            self.first_words(start, starts_paragraph=line == first)
            line = self.line_after(self.inline.scan(start, in_table=in_table))
        state.line, state.parentType = line, outer
        return True

    def whole_line_mark(self, line: int) -> int | None:
        """Read MyST's target or comment, MkDocs' snippet or MDX's code, if it is one, and return the next line."""
        start = self.start_of(line)
        if target := self.match(_TARGET, line):
            self.writer.add(Label(target["name"]))
        elif snippet := self.match(_SNIPPET, line):
            self.page.include(self.page, start, snippet["name"])
        elif self.page.is_mdx and self.text.startswith(("import ", "export "), start):
            return self.line_after(self.page.find(BLANK_LINE, start)[0])
        elif self.text.startswith("% ", start):
            self.inline.directive(start, self.text[start : self.state.eMarks[line]], start)
        else:
            return None
        return line + 1

    def continues(self, line: int) -> bool:
        state = self.state
        if line >= state.lineMax or state.isEmpty(line):
            return False
        if state.sCount[line] < 0:  # A quote's rule has already found that this line continues its paragraph.
            return True
        if state.is_code_block(line) and not self.match(_FENCE, line):
            return True
        return not any(rule(state, line, state.lineMax, True) for rule in state.md.block.ruler.getRules("paragraph"))

    def underlined(self, line: int) -> int | None:
        """The level of the heading, if the next line underlines this one."""
        underline = self.match(_UNDERLINE, line + 1)
        if not underline or not 0 <= self.state.sCount[line + 1] - self.state.blkIndent <= 3:
            return None
        title = self.text[self.start_of(line) : self.state.eMarks[line]]
        if title.count("$") % 2 or re.search(f"{DISPLAY_OPENER}|^<", title):
            return None
        return 1 if underline[0][0] == "=" else 2

    def first_words(self, start: int, *, starts_paragraph: bool) -> None:
        if _EXERCISE.match(self.text, start):
            self.writer.end_run_in()
            self.writer.add(Boundary(EXERCISE))
        callout = _CALLOUT.match(self.text, start) if self.writer.inside[QUOTE] else None
        if callout:
            self.writer.open("[!", Attributes("").kind(callout["type"], callout["title"]) or BlockKind.REMARK)
        elif kind := kind_opened(self.text, start, starts_paragraph=starts_paragraph):
            self.writer.start_run_in(kind)
