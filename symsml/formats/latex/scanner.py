"""LaTeX documents, with the files that they include."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from symsml.formats.elements import EXERCISE, ITEM, MATH_ENVIRONMENTS, Boundary, Element, Notice, Prose
from symsml.formats.formulas import directives, formula
from symsml.formats.macros import Expander, Macro, MacroError, Macros
from symsml.formats.sources import MARK_TOKENS, DocumentError, Source, TooLarge, read_file
from symsml.formats.tokens import PARAGRAPH, TEXT_COMMANDS, Token, render

MAX_INCLUDE_DEPTH = 20
MAX_INCLUDES = 1000
_LONGEST_NAME, _LOOKUP_TOKENS = 1000, 100

_LEVELS = {"\\part": 1, "\\chapter": 1, "\\section": 2, "\\subsection": 3, "\\subsubsection": 4, "\\paragraph": 5}
_LEVELS |= dict.fromkeys(["\\exercise", "\\problem", "\\question"], EXERCISE)
_EXERCISE = re.compile(r"\\begin\{(exercise|problem|question|example|theorem|lemma|proposition|corollary)\*?\}")
_NUMBERED_LIST = re.compile(r"\\(begin|end)\{(\w*enum\w*|parts)\*?\}")
_LIST = re.compile(r"\\(begin|end)\{(\w*enum\w*|parts|\w*item\w*|description)\*?\}")
_DISPLAY = re.compile(rf"\\begin\{{({MATH_ENVIRONMENTS})\*?\}}")
_VERBATIM = re.compile(r"\\begin\{([Vv]erbatim|lstlisting|minted|comment|alltt|tikzpicture|filecontents)\*?\}")
_CONDITIONAL = re.compile(r"\\(?:(if(?!f\b|thenelse)[a-z]*)|fi|(else))(?![A-Za-z])")
_CLOSERS = {"$": "$", "$$": "$", "\\[": "\\]", "\\(": "\\)", "\\begin{math}": "\\end{math}"}


@dataclass
class LatexProject:
    """One root file's reading. `folder` is where names are looked up, and nothing outside `limit` is read."""

    folder: Path
    limit: Path
    macros: Macros = field(default_factory=Macros)
    inherited: dict[Path, dict[str, Macro]] = field(default_factory=dict)
    includes: int = 0

    def read(self, source: Source, including: tuple[Path, ...] = ()) -> list[Element]:
        self.macros.allowance.admit(source.text)
        return _Scanner(self, source, (*including, Path(source.path).resolve())).scan()


class _Scanner:
    def __init__(self, project: LatexProject, source: Source, open_files: tuple[Path, ...]) -> None:
        self.project, self.source, self.open_files = project, source, open_files
        self.stream = Expander(source.text, project.macros)
        self.elements: list[Element] = []
        self.prose: list[str] = []
        self.numbered_lists: list[bool] = []

    def scan(self) -> list[Element]:
        while True:
            self.project.macros.allowance.spend(MARK_TOKENS)
            self.prose.append(self.stream.plain_text())
            start = self.stream.pending[-1].start if self.stream.pending else self.stream.position
            try:
                token = self.stream.next()
                if token is None or token.text == "\\end{document}":
                    break
                self.handle(token)
            except MacroError as error:
                if self.source.path.endswith((".sty", ".cls")):
                    # This is TeX programming that no formula depends on: take only the definitions from here on.
                    self.stream.expands = False
                else:
                    self.emit(Notice.at(self.source, start, str(error)))
        self.emit()
        return self.elements

    def emit(self, *elements: Element) -> None:
        if prose := "".join(self.prose).strip():
            self.elements.append(Prose(prose))
        self.prose.clear()
        self.elements += elements

    def handle(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text[0] == "%":
            if comments := list(directives(self.source, token.start, text, stream.macros)):
                self.emit(*comments)
        elif text in _CLOSERS or _DISPLAY.match(text):
            self.mathematics(token)
        elif text in _LEVELS and not (text == "\\part" and self.numbered_lists):
            self.emit(Boundary(_LEVELS[text]))
        elif _EXERCISE.match(text):
            self.emit(Boundary(EXERCISE))
            self.prose.append(text)
        elif edge := _LIST.match(text):
            if edge[1] == "begin":
                self.numbered_lists.append(bool(_NUMBERED_LIST.match(text)))
            elif self.numbered_lists:
                self.numbered_lists.pop()
        elif text in ("\\item", "\\part") and self.numbered_lists[-1:] == [True]:
            self.emit(Boundary(ITEM + len(self.numbered_lists)))
        elif text in ("\\input", "\\include", "\\subfile"):
            self.include(token, self.file_name(), ".tex", required=True)
        elif text in ("\\usepackage", "\\RequirePackage", "\\documentclass"):
            stream.option()
            for name in render(t for t in stream.argument() if t.text[0] != "%").split(","):
                self.include(token, name.strip(), ".cls" if text == "\\documentclass" else ".sty", required=False)
        elif not self.skip_verbatim(text):
            self.prose.append("\n\n" if text in (PARAGRAPH, "\\item") else text)

    def skip_verbatim(self, command: str) -> bool:
        """Pass over the code, address or switched-off text that this command starts, if it starts any."""
        stream = self.stream
        text, position = stream.text, stream.position
        if stream.pending:
            return False
        if _VERBATIM.match(command):
            end = _after(command.replace("begin", "end", 1), text, position)
        elif command in ("\\verb", "\\lstinline", "\\url", "\\href"):
            position += text.startswith("*", position)
            end = _after(text[position : position + 1].replace("{", "}").replace("[", "]"), text, position + 1)
        elif command == "\\iffalse":
            end = _end_of_false_branch(text, position)
        else:
            return False
        if end is None:
            self.emit(Notice.at(self.source, stream.position, f"{command} is never closed, so the rest is not checked"))
        stream.position = end or len(text)
        return True

    def mathematics(self, opener: Token) -> None:
        if opener.text == "$" and (second := self.stream.raw()):
            if second.text == "$":
                opener = opener.spelled("$$")
            else:
                self.stream.pending.append(second)
        display = opener.text not in ("$", "\\(", "\\begin{math}")
        self.emit(*formula(self.source, opener.start, self.body(opener), self.stream.macros, display=display))

    def body(self, opener: Token) -> Iterator[Token]:
        closer = _CLOSERS.get(opener.text) or opener.text.replace("begin", "end", 1)
        if opener.text not in _CLOSERS:
            yield opener
        problem, text_depth, previous = "", 0, ""
        while True:
            try:
                token = self.stream.next()
            except MacroError as error:
                problem = problem or str(error)
                continue
            if token is None or self.interrupts(token, opener):
                self.stream.pending += [token] if token else []
                raise MacroError(problem or f"{opener.text} is never closed")
            # Inside \text{...} a dollar starts a formula of its own.
            if token.text == closer and not (text_depth and closer == "$"):
                break
            if token.text == "{" and (text_depth or previous in TEXT_COMMANDS):
                text_depth += 1
            elif token.text == "}" and text_depth:
                text_depth -= 1
            previous = token.text
            yield token
        if opener.text == "$$":
            self.stream.accept("$")
        if problem:
            raise MacroError(problem)

    def interrupts(self, token: Token, opener: Token) -> bool:
        """Whether this token can't be part of a formula, and so shows that the closing delimiter is missing."""
        if token.text == PARAGRAPH:
            return opener.text in _CLOSERS
        return token.text in ("\\item", "\\[", "\\end{document}", *_LEVELS) or bool(_DISPLAY.match(token.text))

    def file_name(self) -> str:
        closers = ("}" if self.stream.accept("{") else " ", PARAGRAPH)
        name = ""
        while len(name) < _LONGEST_NAME and (token := self.stream.next()) and token.text not in closers:
            name += token.text
        return name.strip(' "')

    def include(self, command: Token, name: str, suffix: str, *, required: bool) -> None:
        project = self.project
        project.macros.allowance.spend(_LOOKUP_TOKENS)
        names = [name + suffix, name] if required else [name + suffix]
        paths = [folder / each for folder in (project.folder, Path(self.source.path).parent) for each in names]
        allowed = [path for path in paths if Path(os.path.realpath(path)).is_relative_to(project.limit)]
        path = next(filter(os.path.isfile, allowed), None)
        if path is None:
            if required:
                reason = "was not found" if paths[0] in allowed else "lies outside the project, and is not read"
                self.emit(Notice.at(self.source, command.start, f"{name} {reason}"))
            return
        if not required and path.resolve() in project.inherited:
            return
        project.includes += 1
        if project.includes > MAX_INCLUDES:
            raise TooLarge(f"it includes more than the limit of {MAX_INCLUDES:,} files")
        try:
            elements = project.read(self.included_source(path), self.open_files)
        except TooLarge:
            raise
        except DocumentError as error:
            self.emit(Notice.at(self.source, command.start, f"can't include {name}: {error}", fatal=True))
        else:
            self.emit(*(elements if required else [e for e in elements if isinstance(e, Notice) and e.fatal]))

    def included_source(self, path: Path) -> Source:
        if path.resolve() in self.open_files:
            raise DocumentError("the files include each other")
        if len(self.open_files) > MAX_INCLUDE_DEPTH:
            raise DocumentError(f"includes nest more than {MAX_INCLUDE_DEPTH} deep")
        self.project.inherited.setdefault(path.resolve(), dict(self.project.macros.table))
        return Source(os.path.normpath(path), read_file(path))


def _after(closer: str, text: str, position: int) -> int | None:
    start = text.find(closer, position)
    return None if start < 0 else start + len(closer)


def _end_of_false_branch(text: str, position: int) -> int | None:
    depth = 1
    for match in _CONDITIONAL.finditer(text, position):
        if match[1]:
            depth += 1
        elif depth == 1:
            return match.end()
        elif not match[2]:
            depth -= 1
    return None
