"""One Markdown file or notebook cell while it is read: searches in its text, and its formulas."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from symsml.formats.elements import MAX_FORMULA_TOKENS, Formula, Notice
from symsml.formats.formulas import formula
from symsml.formats.macros import Expander, Macros
from symsml.formats.markdown.escapes import Unescaper
from symsml.formats.markdown.writer import Writer
from symsml.formats.sources import Source
from symsml.formats.tokens import Token, moved

QUOTE, RAW = ">", "raw LaTeX"
BLANK_LINE = r"\n[ \t>]*+\n"
SEARCHED_PER_TOKEN = 100
_LONGEST_FORMULA = 10 * MAX_FORMULA_TOKENS


@dataclass
class Page:
    """`include` reads the file that the text names at an offset, in that place."""

    source: Source
    macros: Macros
    writer: Writer
    unescaper: Unescaper
    include: Callable[["Page", int, str], None]
    _found: dict[str, tuple[int, int, int]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.source.text

    @property
    def is_mdx(self) -> bool:
        return self.source.path.lower().endswith(".mdx")

    def find(self, pattern: str, start: int) -> tuple[int, int]:
        """The span of the next match, or an empty one at the end. Remembering it keeps the scan linear."""
        searched_from, *span = self._found.get(pattern, (0, -1, -1))
        if not searched_from <= start <= span[0]:
            match = re.compile(pattern, re.MULTILINE).search(self.text, start)
            span = list(match.span()) if match else [len(self.text)] * 2
            self._found[pattern] = start, span[0], span[1]
            self.macros.allowance.spend((span[1] - start) // SEARCHED_PER_TOKEN)
        return span[0], span[1]

    def line_end(self, start: int) -> int:
        return self.find(r"\n", start)[0]

    def notice(self, offset: int, message: str) -> None:
        self.writer.add(Notice.at(self.source, offset, message))

    def mathematics(
        self, start: int, end: int, *, display: bool, label: str = "", exposed: bool = False, in_table: bool = False
    ) -> None:
        """Write the formula that `text[start:end]` holds."""
        problem = ""
        if end - start > _LONGEST_FORMULA:
            problem = f"the formula has more than {MAX_FORMULA_TOKENS:,} tokens"
        elif in_table and re.search(r"\n[ \t]*+\|", self.text[start:end]):
            problem = "the formula runs over several lines of a table, so its cell can't be told from the others"
        if problem:
            self.writer.add(Formula(self.source, start, display, problem=problem))
            return
        tex, place = self.unescaper.unescaped(
            self.text[start:end], quotes=self.writer.inside[QUOTE], exposed=exposed, in_table=in_table
        )
        expander = Expander(tex, self.macros)
        tokens: Iterable[Token]
        if tex == self.text[start:end] and (plain := expander.as_written()):
            tokens = moved(plain, start)
        else:
            tokens = (Token(t.text, start + place(t.start), start + place(t.end), t.depth) for t in expander)
        for element in formula(self.source, start, tokens, self.macros, display=display):
            self.writer.add(replace(element, labels=(label,)) if label and isinstance(element, Formula) else element)
