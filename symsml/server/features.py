"""The requests that the server answers."""

import logging
import sys
from collections.abc import Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from symsml.discourse.scope import Origin
from symsml.proofreading.findings import Fix
from symsml.server.language_server import Server
from symsml.server.marks import inlay_hints
from symsml.server.pages import Page
from symsml.workspace.live import Stage


def serve(jobs: int) -> None:
    """Speak to an editor on standard input and output, until it says to exit or goes."""
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)
    server = Server(jobs)
    for method, handler in _HANDLERS.items():
        server.feature(method, _OPTIONS.get(method))(handler)
    try:
        # pygls closes its stream as it exits, and the command still flushes its own.
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            server.start_io(stdout=stream)
    finally:
        server.checker.stop()


def _is_a_fault(record: logging.LogRecord) -> bool:
    """Typing overtakes requests all the time, and pygls would log a traceback for each."""
    return not (record.exc_info and record.exc_info[0] is JsonRpcContentModified)


def _open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.open(params.text_document)


def _close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.close(params.text_document.uri)


async def _page_at(ls: Server, params: types.HoverParams | types.DefinitionParams) -> Page | None:
    def is_ready(page: Page) -> bool:
        offset = page.positions.offset(params.position)
        return page.has_settled(page.steps_at(offset, offset))

    return await ls.page(params.text_document.uri, is_ready)


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    page = await _page_at(ls, params)
    return page.hover(page.positions.offset(params.position)) if page else None


async def _definition(ls: Server, params: types.DefinitionParams) -> list[types.Location]:
    if not (page := await _page_at(ls, params)):
        return []
    return [_location(ls, page, origin) for origin in page.definitions(page.positions.offset(params.position))]


def _location(ls: Server, page: Page, origin: Origin) -> types.Location:
    """What no document says, the configuration does."""
    if origin.source is None:
        return types.Location(ls.uri_of(str(page.snapshot.configuration)), page.positions.range(0, 0))
    place = ls.positions(origin.source.text).range(origin.offset, origin.offset)
    return types.Location(ls.uri_of(origin.source.path), place)


async def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    page = await ls.page(params.text_document.uri, lambda page: page.has_settled(page.steps_near(params.range)))
    # The steps of one formula may share a fix.
    fixes = dict(page.actions(page.steps_near(params.range))) if page else {}
    return [
        types.CodeAction(
            fix.title[0].upper() + fix.title[1:],
            types.CodeActionKind.QuickFix,
            [diagnostic] if diagnostic else None,
            edit=_workspace_edit(ls, fix),
        )
        for fix, diagnostic in fixes.items()
    ]


def _workspace_edit(ls: Server, fix: Fix) -> types.WorkspaceEdit:
    changes: dict[str, list[types.TextEdit]] = {}
    for source, start, end, text in fix.edits:
        edit = types.TextEdit(ls.positions(source.text).range(start, end), ls.with_line_endings(source.path, text))
        changes.setdefault(ls.uri_of(source.path), []).append(edit)
    return types.WorkspaceEdit(changes)


async def _inlay_hints(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    """An editor that can't be told to ask again is answered only once every step is settled."""
    uri = params.text_document.uri
    if not (page := await ls.page(uri, lambda page: ls.can_refresh_hints or page.snapshot.stage is Stage.COMPLETE)):
        return []
    start, end = map(page.positions.offset, (params.range.start, params.range.end))
    return list(inlay_hints(page.marks, page.positions, start, end))


_HANDLERS: dict[str, Callable[..., object]] = {
    types.TEXT_DOCUMENT_DID_OPEN: _open,
    types.TEXT_DOCUMENT_DID_CLOSE: _close,
    types.TEXT_DOCUMENT_HOVER: _hover,
    types.TEXT_DOCUMENT_DEFINITION: _definition,
    types.TEXT_DOCUMENT_CODE_ACTION: _code_actions,
    types.TEXT_DOCUMENT_INLAY_HINT: _inlay_hints,
}
_OPTIONS = {types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions([types.CodeActionKind.QuickFix])}
