"""An editor for the tests and the benchmarks: pytest-lsp's client, talking to a real `symsml server`."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

PATIENCE_SECONDS = 120


def position(text, offset):
    """In UTF-16 units."""
    *lines, last = re.split(r"\r\n|\r|\n", text[:offset])
    return types.Position(len(lines), len(last.encode("utf-16-le")) // 2)


def offset(text, place):
    start = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))][place.line]
    return start + len(text[start:].encode("utf-16-le")[: 2 * place.character].decode("utf-16-le"))


class File:
    """An open file. Nothing is ever saved."""

    def __init__(self, client, uri, text, language):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        self.identifier = types.TextDocumentIdentifier(uri)
        self.rounds_seen = len(client.log_messages)
        item = types.TextDocumentItem(uri, language, 1, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def replace(self, old, new):
        start = self.text.index(old)
        self.edit(types.Range(position(self.text, start), position(self.text, start + len(old))), new)

    def edit(self, place, new):
        self.text = self.text[: offset(self.text, place.start)] + new + self.text[offset(self.text, place.end) :]
        self.version, self.rounds_seen = self.version + 1, len(self.client.log_messages)
        identifier = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = types.TextDocumentContentChangePartial(place, new)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, [change]))

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.identifier))

    async def checked(self):
        """Wait for the end of the check that the last edit began, and tell how many steps it checked anew."""
        await until(lambda: len(self.client.log_messages) > self.rounds_seen)
        self.rounds_seen = len(self.client.log_messages)
        return int(re.search(r"(\d+) checked anew", self.client.log_messages[-1].message)[1])

    @property
    def diagnostics(self):
        return list(self.client.diagnostics.get(self.uri, ()))

    def under(self, place):
        return self.text[offset(self.text, place.start) : offset(self.text, place.end)]

    def at(self, text):
        return position(self.text, self.text.index(text))

    async def hover(self, text):
        found = await self.client.text_document_hover_async(types.HoverParams(self.identifier, self.at(text)))
        return found and found.contents.value

    async def definitions(self, text):
        params = types.DefinitionParams(self.identifier, self.at(text))
        return [(each.uri, each.range.start.line) for each in await self.client.text_document_definition_async(params)]

    async def marks(self):
        """Each mark, with the text that follows it."""
        whole = types.Range(types.Position(0, 0), position(self.text, len(self.text)))
        hints = await self.client.text_document_inlay_hint_async(types.InlayHintParams(self.identifier, whole))
        return [(hint.label, self.text[offset(self.text, hint.position) :][:4]) for hint in hints]

    async def actions(self, text):
        place = types.Range(self.at(text), self.at(text))
        params = types.CodeActionParams(self.identifier, place, types.CodeActionContext([]))
        return list(await self.client.text_document_code_action_async(params))

    async def fix(self, text, title=""):
        """Apply the first fix with such a title that is offered at this text."""
        action = next(each for each in await self.actions(text) if each.title.startswith(title))
        (edit,) = action.edit.changes[self.uri]
        self.edit(edit.range, edit.new_text)
        await self.checked()


async def until(holds, seconds=PATIENCE_SECONDS):
    async with asyncio.timeout(seconds):
        while not holds():
            await asyncio.sleep(0.005)


@asynccontextmanager
async def editor(folder):
    """Gives a function that opens a file of this folder, or an untitled one, with a text."""
    client = await ClientServerConfig([sys.executable, "-m", "symsml", "server", "--jobs", "1"]).start()
    # It speaks UTF-16 alone, and can't be told to ask for inlay hints again.
    capabilities = client_capabilities("visual-studio-code")
    capabilities.text_document.inlay_hint = types.InlayHintClientCapabilities()
    await client.initialize_session(types.InitializeParams(capabilities, root_uri=Path(folder).as_uri()))

    def open_file(name, text, language="markdown"):
        return File(client, name if name.startswith("untitled:") else Path(folder, name).as_uri(), text, language)

    try:
        yield open_file
    finally:
        await client.shutdown_session()
        await client.stop()
    assert client._server.returncode == 0
