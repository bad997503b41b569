"""Reads one LaTeX file, token by token, into elements."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from symsml.formats.elements import EXERCISE, BlockKind, Boundary, Element, Label, Notice
from symsml.formats.formulas import directives
from symsml.formats.latex.blocks import kind_by_name, kind_by_title
from symsml.formats.latex.environments import Environments
from symsml.formats.latex.includes import FILE_COMMANDS, HOOK
from symsml.formats.latex.mathematics import PICTURE, opens_formula, read_formula
from symsml.formats.latex.output import BREAK, Output
from symsml.formats.latex.overlays import OFF, ON, is_shown
from symsml.formats.latex.prose import skip_option, skip_overlay, words_of
from symsml.formats.macros import Expander, MacroError
from symsml.formats.macros.meanings import ENTER, LEAVE, MAX_CALL_TOKENS, braced, name_in, spelling, written
from symsml.formats.sources import MARK_TOKENS, Source
from symsml.formats.tokens import PARAGRAPH, Token, Tokens, environment_name, words

if TYPE_CHECKING:
    from symsml.formats.latex.project import LatexProject

_LEVELS = {"\\part": 1, "\\chapter": 1, "\\section": 2, "\\subsection": 3, "\\subsubsection": 4, "\\paragraph": 5}
_EXERCISES = words(r"\exercise \problem \question")
_VERBATIM = re.compile(
    r"([BL]?[Vv]erbatim|lstlisting|minted|tcblisting|comment|alltt|filecontents|CCSXML|Highlighting|Sinput|Soutput"
    r"|luacode|pycode|asy)\*?"
)
_EQUATION = re.compile(r"\$[^$\n;]{1,200}=[^$\n;]{1,200}\$|\\begin\{(equation|align)")
_ALGORITHM_LINE = re.compile(
    r"\\(state|if|else?if|else|for(all|each)?|while|until|return|require|ensure|;)", re.IGNORECASE
)


class Scanner:
    def __init__(
        self, project: "LatexProject", source: Source, parent: "Scanner | None", folders: tuple[Path, ...]
    ) -> None:
        self.project, self.source, self.folders = project, source, folders
        self.open_files: tuple[Path, ...] = (*(parent.open_files if parent else ()), Path(source.path).resolve())
        self.stream = Expander(source.text, project.macros)
        self.stream.scoped, self.stream.in_math = True, False
        self.stream.in_style = source.path.endswith((".sty", ".cls")) or bool(parent and parent.stream.in_style)
        self.in_preamble: bool = self.stream.in_style or bool(parent and parent.in_preamble)
        self.output = Output()
        self.environments = Environments(self.output)
        self.declared_options: dict[str, Tokens] = {}
        self._wasted = 0

    def scan(self) -> list[Element]:
        stream, allowance = self.stream, self.project.macros.allowance
        while True:
            self.write(stream.plain_text())
            start, spent = stream.pending[-1].start if stream.pending else stream.position, allowance.tokens
            try:
                token = stream.next()
                if token is None and len(self.open_files) == 1 and HOOK in stream.macros.table:
                    self.start_document(Token("", start, start))  # This file is a preamble alone.
                    continue
                if token is None or token.text == "\\end{document}":
                    break
                self.handle(token)
            except MacroError as error:
                self.fail(start, error, allowance.tokens - spent)
        self.environments.leave_all()
        return self.output.finish()

    def fail(self, start: int, error: MacroError, cost: int) -> None:
        self.project.macros.allowance.spend(MARK_TOKENS)
        self._wasted += cost
        if not self.stream.in_style:
            self.output.emit(Notice.at(self.source, start, str(error)))
        elif self._wasted > MAX_CALL_TOKENS:
            # This is TeX programming that no formula depends on: take only the definitions from here on.
            self.stream.expands = False

    def write(self, text: str) -> None:
        if text and not self.in_preamble:
            self.output.words.append(text)

    def handle(self, token: Token) -> None:
        text = token.text
        if len(text) == 1 and text not in "$&%":
            self.write("" if text in "{}#" else text)
            return
        self.project.macros.allowance.spend(MARK_TOKENS)
        if text[0] == "%":
            if comments := list(directives(self.source, token.start, text, self.stream.macros)):
                self.output.emit(*comments)
        elif command := FILE_COMMANDS.get(text):
            command(self, token)
        elif self.stream.in_style:
            return
        elif opens_formula(text):
            self.output.emit(*read_formula(self.source, self.stream, token, self.ends_text))
        elif command := _COMMANDS.get(text):
            command(self, token)
        elif text.startswith((ENTER, "\\begin{")):
            self.begin(token)
        elif text.startswith((LEAVE, "\\end{")):
            self.environments.leave(text.removeprefix(LEAVE) if text.startswith(LEAVE) else environment_name(text))
        elif self.environments.innermost.in_algorithm and _ALGORITHM_LINE.fullmatch(text):
            self.write(BREAK + text[1:].lower().replace("state", "").strip(";") + " ")
        else:
            self.write(words_of(self.stream, token))

    def ends_text(self, text: str) -> bool:
        if text.startswith("\\end{"):
            return text == "\\end{document}" or self.environments.innermost.name == environment_name(text)
        return text == "\\item" or (text in _LEVELS and text != "\\part")

    def start_preamble(self) -> None:
        self.in_preamble = "\\begin{document}" in self.source.text

    def start_document(self, token: Token) -> None:
        self.in_preamble = False
        self.stream.macros.close_group("document")
        if hook := self.stream.macros.table.pop(HOOK, None):
            self.stream.macros.table["\\@hook"] = hook
            self.stream.push(written("\\@hook", token))

    def begin(self, token: Token) -> None:
        is_macro = token.text.startswith(ENTER)
        name = token.text.removeprefix(ENTER) if is_macro else environment_name(token.text)
        self.environments.enter(name)
        kind = kind_by_name(name)
        if is_macro:
            macro = self.stream.own_macro(token._replace(text=f"\\begin{{{name}}}", depth=0))
            if kind := kind or (macro and kind_by_title(macro.body, capitalised=True)):
                self.environments.open_block(kind, guessed=True)
        elif _VERBATIM.fullmatch(name) or PICTURE.match(token.text):
            self.skip_environment(token)
        else:
            skip_overlay(self.stream)
            if kind and not self.environments.innermost.in_algorithm:
                self.environments.open_block(kind)
                title = "Proof" if name.endswith("proof") else name.rstrip("*").capitalize()
                self.heading(token, written(title, token), self.stream.option() or ())
            else:
                skip_option(self.stream)

    def declared_block(self, token: Token) -> None:
        name, title, note = name_in(self.stream.argument()), self.stream.argument(), self.stream.argument()
        self.environments.open_block(kind_by_title(title) or kind_by_name(name) or BlockKind.THEOREM)
        self.heading(token, title, note)

    def heading(self, token: Token, title: Tokens, note: Tokens) -> None:
        """A block starts with words such as "Lemma (Jensen).", but a proof's note takes the place of its title."""
        if note and self.environments.innermost.block == BlockKind.PROOF:
            title = note
        elif note:
            title = (*title, *written(" (", token), *note, *written(")", token))
        self.stream.push(braced(title, token), written(". ", token))

    def skip_environment(self, token: Token) -> None:
        """Pass over the rest of the innermost environment, which is code, a picture or a comment."""
        name = self.environments.innermost.name
        if not name or (token.text == "\\comment" and (not token.depth or self.stream.peek() == "{")):
            return
        if token.depth and token.text.startswith("\\begin{") and not self.stream.will_supply(f"\\end{{{name}}}"):
            # The author's own environment has opened this one, and it is that whose end is written.
            self.environments.leave(name)
            name = self.environments.innermost.name or name
        passed = self.stream.skip_past(f"\\end{{{name}}}")
        self.stream.macros.close_group(name)
        self.environments.leave(name)
        if passed is None:
            raise MacroError(f"\\begin{{{name}}} is never closed, so the rest is not checked")
        if PICTURE.match(token.text) and _EQUATION.search(passed):
            raise MacroError("the formulas in a picture are not checked")

    def skip_drawing(self, _: Token) -> None:
        """Pass over what `\\tikz` draws."""
        self.stream.option()
        if self.stream.peek() == "{":
            self.stream.argument()
        else:
            self.stream.until(";")

    def skip_code(self, token: Token) -> None:
        """Pass over inline code or an address, in which `%` and `$` are plain signs."""
        stream = self.stream
        if token.text in ("\\lstinline", "\\mintinline"):
            skip_option(stream)
        if token.text == "\\mintinline":
            stream.argument()
        if len(stream.pending) == 1 and stream.pending[0].depth == 0:
            stream.position = stream.pending.pop().start
        if stream.pending:
            opener = stream.required().text
            opener = stream.required().text if opener == "*" else opener
        else:
            stream.position += stream.text.startswith("*", stream.position)
            opener, stream.position = stream.text[stream.position : stream.position + 1], stream.position + 1
        if stream.skip_past(opener.replace("{", "}")) is None:
            raise MacroError(f"{token.text} is never closed, so the rest is not checked")

    def section(self, token: Token) -> None:
        if token.text == "\\part" and self.environments.innermost.depth:
            self.item(token)
            return
        self.output.end_paragraph()
        self.output.emit(Boundary(_LEVELS.get(token.text, EXERCISE)))
        self.stream.accept("*")
        self.stream.option()
        if token.text in _LEVELS and self.stream.peek() == "{":
            self.stream.push(braced(self.stream.argument(), token), [token.spelled(PARAGRAPH)])

    def item(self, token: Token) -> None:
        self.environments.start_item()
        skip_overlay(self.stream)
        if label := self.stream.option():
            self.stream.push(braced(label, token), [token.spelled(" ")])

    def unnumbered_list(self, _: Token) -> None:
        self.environments.innermost.numbered = False

    def label(self, _: Token) -> None:
        self.stream.option()
        name = spelling(self.stream.expanded(self.stream.argument())).strip()
        # A label is no word, so the prose around it stays whole.
        self.output.elements.append(Label(name))

    def row_end(self, token: Token) -> None:
        if token.text != "&":
            self.stream.accept("*")
            skip_option(self.stream, re.compile(r"[-+.\d ]*(pt|e[mx]|[cm]m|in|\\\w+)"))
        self.write(BREAK if "tab" in self.environments.innermost.name else " ")

    def overlay(self, token: Token) -> None:
        slides, text = name_in(self.stream.argument()), self.stream.argument()
        if is_shown(slides) if token.text == ON else slides != "1-":
            self.stream.push(text)


_COMMANDS: dict[str, Callable[[Scanner, Token], None]] = {
    **dict.fromkeys((*_LEVELS, *_EXERCISES), Scanner.section),
    **dict.fromkeys(words(r"\verb \Verb \lstinline \mintinline \url \nolinkurl \href"), Scanner.skip_code),
    **dict.fromkeys(words(r"\@skip \comment \verbatim"), Scanner.skip_environment),
    **dict.fromkeys(("\\\\", "&"), Scanner.row_end),
    **dict.fromkeys((ON, OFF), Scanner.overlay),
    PARAGRAPH: lambda scanner, _: scanner.output.end_paragraph(),
    "\\begin{document}": Scanner.start_document,
    "\\item": Scanner.item,
    "\\tikz": Scanner.skip_drawing,
    "\\trivlist": Scanner.unnumbered_list,
    "\\label": Scanner.label,
    "\\@block": Scanner.declared_block,
    "\\@aside": lambda scanner, _: scanner.output.open_aside(),
    "\\@endaside": lambda scanner, _: scanner.output.close_aside(),
}
