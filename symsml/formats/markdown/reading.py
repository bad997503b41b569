"""Reads a whole Markdown document: the macros of its site, its front matter, its text and the files it includes."""

import os
import re
from pathlib import Path

from symsml.formats.elements import Element, Notice
from symsml.formats.macros import Macros
from symsml.formats.markdown.blocks import read_blocks
from symsml.formats.markdown.definitions import define_in_html, define_in_script, define_in_tex
from symsml.formats.markdown.escapes import Unescaper
from symsml.formats.markdown.page import RAW, Page
from symsml.formats.markdown.settings import SettingsError, read_settings
from symsml.formats.markdown.sites import Site
from symsml.formats.markdown.writer import Writer
from symsml.formats.sources import DocumentError, Source, TooLarge, read_file

MAX_INCLUDED_FILES, MAX_INCLUDE_DEPTH = 1000, 20

_FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*+\n(?P<yaml>(?:#[^\n]*+\n)*+\w[\w-]*+ *:.*?)\n(?:---|\.\.\.)[ \t]*$"
    r"|\+\+\+\n\s*+[\w-]++ *=.*?\n\+\+\+$",
    re.DOTALL | re.MULTILINE,
)
_SCRIPT_SUFFIXES = (".js", ".mjs", ".ts", ".py", ".jl")
_HTML_SUFFIXES = (".html", ".htm", ".liquid")
_YAML_SUFFIXES = (".yml", ".yaml")


def read_markdown(source: Source, macros: Macros, site: Site | None = None) -> list[Element]:
    """Without a site, no other file is read."""
    document = Document(macros, site)
    document.read(source)
    return document.writer.finish()


class Document:
    """Its pages, which are files or a notebook's cells, share their macros and their open blocks."""

    def __init__(self, macros: Macros, site: Site | None) -> None:
        self.macros, self.site = macros, site
        self.writer, self.unescaper = Writer(), Unescaper()
        self._reading = [os.path.realpath(site.file)] if site else []
        self._files_read = 0
        self._wants_text = True
        for file in site.macro_files() if site else ():
            self._take_macros(file)

    def read(self, source: Source, *, start: int = 0, is_latex: bool = False) -> None:
        """Read a page, but for its first line if `start` is the end of that."""
        self.macros.allowance.admit(source.text)
        if front_matter := _FRONT_MATTER.match(source.text):
            self._read_settings(Path(source.path), front_matter["yaml"] or "")
            start = front_matter.end()
        if is_latex:
            self.writer.open(RAW)
        read_blocks(Page(source, self.macros, self.writer, self.unescaper, self._include), start)
        if is_latex:
            self.writer.close(RAW)

    def _include(self, page: Page, offset: int, name: str) -> None:
        file = self.site and self.site.find(name, Path(page.source.path))
        if not self.site:
            page.notice(offset, f"{name} is not included, since this text is in no file")
        elif not file:
            page.notice(offset, f"{name} is not found, so its macros and formulas are left out")
        elif not self.site.holds(file):
            page.notice(offset, f"{name} is not included, since it is outside the project")
        elif os.path.realpath(file) in self._reading or len(self._reading) > MAX_INCLUDE_DEPTH:
            page.notice(offset, f"{name} includes itself, or includes nest more than {MAX_INCLUDE_DEPTH} deep")
        elif file.suffix.lower() in _HTML_SUFFIXES:
            self._take_macros(file)
        elif (text := self._text_of(file)) is not None:
            if self._wants_text:
                self.site.included.add(os.path.realpath(file))
            self._reading.append(os.path.realpath(file))
            self.read(Source(str(file), text), is_latex=file.suffix.lower() == ".tex")
            self._reading.pop()

    def _take_macros(self, file: Path) -> None:
        """Read a file of the site for its macros alone."""
        if os.path.realpath(file) in self._reading or len(self._reading) > MAX_INCLUDE_DEPTH:
            return
        text, suffix = self._text_of(file) or "", file.suffix.lower()
        self._reading.append(os.path.realpath(file))
        if suffix.endswith("md"):
            shown, wanted = self.writer, self._wants_text
            self.writer, self._wants_text = Writer(), False
            self.read(Source(str(file), text))
            self.writer, self._wants_text = shown, wanted
        else:
            self.macros.allowance.admit(text)
            if suffix in _YAML_SUFFIXES:
                self._read_settings(file, text)
            elif suffix in _SCRIPT_SUFFIXES:
                define_in_script(text, self.macros)
            elif suffix in _HTML_SUFFIXES:
                define_in_html(text, self.macros)
            else:
                define_in_tex(text, self.macros)
        self._reading.pop()

    def _read_settings(self, file: Path, text: str) -> None:
        """A file that they name and that is missing is passed over: most hold styles, and a lost macro shows itself."""
        try:
            names = read_settings(text, self.macros)
        except SettingsError as error:
            self.writer.add(Notice(str(file), f"no macros are taken from it, since {error}"))
            return
        for name in names:
            if self.site and (found := self.site.find(name, file)) and self.site.holds(found):
                self._take_macros(found)

    def _text_of(self, file: Path) -> str | None:
        self._files_read += 1
        if self._files_read > MAX_INCLUDED_FILES:
            raise TooLarge(f"it includes more than {MAX_INCLUDED_FILES:,} files")
        try:
            return read_file(file)
        except DocumentError as error:
            self.writer.add(Notice(str(file), str(error)))
            return None
