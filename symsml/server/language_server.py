"""The conversation with the editor. All of this runs in the event loop, and no checking does."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import from_fs_path, to_fs_path

from symsml.formats.sources import Source, as_if_saved
from symsml.reports.text_report import notice_text
from symsml.server.checker import Checker, is_document
from symsml.server.marks import Mark, carried
from symsml.server.pages import Page
from symsml.server.positions import Positions
from symsml.workspace.edits import Difference
from symsml.workspace.live import Snapshot, Stage, name_of

# The format of a text that is in no file, by the editor's name for its language.
_SUFFIXES = {"latex": ".tex", "tex": ".tex", "markdown": ".md", "mdx": ".mdx", "quarto": ".qmd", "rmd": ".rmd"}


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """pygls would end a line at a form feed or at U+2028, which editors don't, and so misplace the change."""
        assert isinstance(self._server, Server)
        self._server.change(params)


class Server(LanguageServer):
    """Files go by their `name_of`. `pages` holds what is on show for each, open or included by one that is."""

    def __init__(self, jobs: int) -> None:
        super().__init__("symsml", version("symsml"), protocol_cls=_Protocol)
        self.checker = Checker(self._listen, jobs)
        self.pages: dict[str, Page] = {}
        self._names: dict[str, str] = {}  # of the open files, by URI
        self._versions: dict[str, int] = {}
        self._texts: dict[str, str] = {}
        self._with_crlf: set[str] = set()
        self._shown_by: dict[str, str] = {}  # the root whose check each page comes from
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._news = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None

    def open(self, item: types.TextDocumentItem) -> None:
        self._loop = asyncio.get_running_loop()
        path = to_fs_path(item.uri)
        name = self._names[item.uri] = name_of(path) if path else f"<{item.uri}>{_SUFFIXES.get(item.language_id, '')}"
        if "\r\n" in item.text:
            self._with_crlf.add(name)
        else:
            self._with_crlf.discard(name)
        self._store(name, _plain(item.text), item.version)

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if (name := self._names.get(params.text_document.uri)) is None:
            return
        text = self._texts[name]
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = map(self.positions(text).offset, (change.range.start, change.range.end))
                text = text[:start] + _plain(change.text) + text[end:]
            else:
                text = _plain(change.text)
        self._store(name, text, params.text_document.version)

    def close(self, uri: str) -> None:
        if (name := self._names.get(uri)) is None:
            return
        self._withdraw(name)
        del self._names[uri]
        if name not in self._names.values():
            del self._texts[name], self._versions[name]
        self._tell_checker()

    def _store(self, name: str, text: str, number: int) -> None:
        self._texts.pop(name, None)
        self._texts[name], self._versions[name] = text, number
        self._tell_checker()

    def _tell_checker(self) -> None:
        self.checker.update(dict(self._texts))
        self._announce()

    def _announce(self) -> None:
        """Wake the requests that wait."""
        self._news.set()
        self._news = asyncio.Event()

    async def page(self, uri: str, is_ready: Callable[[Page], bool]) -> Page | None:
        """The page of the text as it now stands, once it is ready. A request about an earlier text is refused."""
        name = self._names.get(uri)
        if name is None or not is_document(name):
            return None
        text = self._texts[name]
        while self._texts.get(name) == text:
            page = self.pages.get(name)
            if page and page.snapshot.texts.get(name) == text and is_ready(page):
                return page
            await self._news.wait()
        raise JsonRpcContentModified

    def positions(self, text: str) -> Positions:
        return Positions(text, self.workspace.position_codec.client_num_units)

    def uri_of(self, path: str) -> str:
        name = name_of(path)
        return next((uri for uri, each in self._names.items() if each == name), None) or from_fs_path(name) or name

    def with_line_endings(self, path: str, text: str) -> str:
        return text.replace("\n", "\r\n") if name_of(path) in self._with_crlf else text

    @property
    def can_refresh_hints(self) -> bool:
        workspace = self.client_capabilities.workspace
        return bool(workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support)

    def _listen(self, *news: Any) -> None:
        assert self._loop is not None
        with suppress(RuntimeError):  # The loop has closed, since the editor has gone.
            self._loop.call_soon_threadsafe(self._show, *news)

    def _show(self, roots: dict[str, str], root: str, snapshot: Snapshot | None) -> None:
        """Put on show what is known under this root, or with no snapshot withdraw it."""
        pages = dict(self._pages_of(roots, root, snapshot)) if snapshot else {}
        if not snapshot or snapshot.stage is not Stage.EDITED:
            for name in [name for name, each in self._shown_by.items() if each == root and name not in pages]:
                self._withdraw(name)
        for name, page in pages.items():
            if page.snapshot.texts.get(name) == self._texts.get(name):
                self._publish(name, root, page)
        if snapshot and snapshot.stage is Stage.COMPLETE:
            done = f"{root}: {len(snapshot.findings)} steps, {snapshot.checked} checked anew"
            self.window_log_message(types.LogMessageParams(types.MessageType.Log, done))
        if self.can_refresh_hints:
            self.workspace_inlay_hint_refresh(None)
        self._announce()

    def _pages_of(self, roots: dict[str, str], root: str, snapshot: Snapshot) -> Iterator[tuple[str, Page]]:
        """A page for each file of the document, but for those that are open as part of another."""
        named = cache(name_of)
        pages = {name: Page(snapshot, self.positions(snapshot.texts[name])) for name in roots if roots[name] == root}

        def page_of(source: Source) -> Page:
            if (name := named(source.path)) not in pages:
                pages[name] = Page(snapshot, self.positions(source.text))
            pages[name].source = source
            return pages[name]

        if document := snapshot.document:
            for source in dict.fromkeys(each.sides[-1].source for part in document.plan.sections for each in part):
                page_of(source)
            for number, step in enumerate(document.plan.steps):
                (page := page_of(step.passage.formula.source)).numbers.append(number)
                if finding := snapshot.findings.get(number):
                    page.marks.append(Mark.of(step, finding))
        for notice in snapshot.notices:
            if named(notice.path) in pages:
                pages[named(notice.path)].notices.append(notice)
            else:
                # It is about a file with no formulas, such as a style, which may never be opened.
                moved = replace(notice, message=notice_text(notice), line=None)
                for name in (name for name in roots if roots[name] == root):
                    pages[name].notices.append(moved)
        return ((name, page) for name, page in pages.items() if roots.get(name, root) == root)

    def _publish(self, name: str, root: str, page: Page) -> None:
        if page.snapshot.stage is Stage.EDITED and (earlier := self.pages.get(name)):
            edit = Difference.between(earlier.positions.text, page.positions.text)
            page.marks += list(carried(earlier.marks, edit, page.marks))
        self.pages[name], self._shown_by[name] = page, root
        diagnostics = page.diagnostics()
        is_awaited = name in self._texts and page.snapshot.stage is not Stage.PARTIAL
        if is_awaited or diagnostics != self._published.get(name, []):
            self._published[name] = diagnostics
            params = types.PublishDiagnosticsParams(self.uri_of(name), diagnostics, self._versions.get(name))
            self.text_document_publish_diagnostics(params)

    def _withdraw(self, name: str) -> None:
        self.pages.pop(name, None)
        self._shown_by.pop(name, None)
        if self._published.pop(name, None):
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(self.uri_of(name), []))


def _plain(text: str) -> str:
    """The text as symsml reads it. A byte order mark becomes a space, so that every column stays."""
    return as_if_saved(text.replace("\ufeff", " "))
