"""A real protocol client, with calls that block."""

import asyncio
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from support import PATIENCE


class Client:
    """Files are named by their paths in the test's folder, or by `untitled:` addresses."""

    def __init__(self, encoding="utf-16"):
        self.loop, self.lsp = asyncio.new_event_loop(), LanguageClient("tests", "1")
        self.diagnostics, self.versions, self.news = {}, {}, asyncio.Queue()

        @self.lsp.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.diagnostics[params.uri] = list(params.diagnostics)

        @self.lsp.feature("metricfair/verdicts")
        def judged(params):
            self.news.put_nowait(params)

        command = "-m", "metricfair_sym", "lsp", "--timeout", str(10 * PATIENCE)
        self.wait(self.lsp.start_io(sys.executable, *command))
        self.process = self.lsp._server
        general = types.GeneralClientCapabilities(position_encodings=[encoding])
        asked = types.InitializeParams(types.ClientCapabilities(general=general))
        self.capabilities = self.request(types.INITIALIZE, asked).capabilities
        self.lsp.initialized(types.InitializedParams())

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, 2 * PATIENCE))

    def request(self, method, params):
        async def ask():
            return await self.lsp.protocol.send_request_async(method, params)

        return self.wait(ask())

    def uri(self, name):
        return name if str(name).startswith("untitled:") else Path(name).absolute().as_uri()

    def identifier(self, name="mine.proof"):
        return types.TextDocumentIdentifier(self.uri(name))

    def send(self, text, name="mine.proof"):
        """Open or change a document. Its first line is the first that is not blank."""
        uri, text = self.uri(name), dedent(text).lstrip("\n")
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            item = types.TextDocumentItem(uri, "metricfair", version, text)
            self.lsp.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            self.lsp.text_document_did_change(
                types.DidChangeTextDocumentParams(
                    types.VersionedTextDocumentIdentifier(version=version, uri=uri),
                    [types.TextDocumentContentChangeWholeDocument(text)],
                )
            )

    def verdicts(self, name="mine.proof", line=None):
        """By line, from 0: once the check is done or, given a line, once that has a verdict."""
        uri = self.uri(name)
        while True:
            news = self.wait(self.news.get())
            found = {each.line: each.verdict for each in news.verdicts}
            if (news.uri, news.version) == (uri, self.versions[uri]) and (
                news.done or line in found
            ):
                return found

    def settled(self, name="mine.proof"):
        """The diagnostics, once the check is done."""
        self.verdicts(name)
        return self.diagnostics[self.uri(name)]

    def open(self, text, name="mine.proof"):
        self.send(text, name)
        return self.settled(name)

    change = open

    def save(self, name="mine.proof"):
        self.lsp.text_document_did_save(types.DidSaveTextDocumentParams(self.identifier(name)))

    def goal(self, line, character=0, name="mine.proof"):
        position = {"line": line, "character": character}
        return self.request(
            "metricfair/goal", {"textDocument": {"uri": self.uri(name)}, "position": position}
        )

    def end(self):
        if self.process.returncode is None:
            self.request(types.SHUTDOWN, None)
            self.lsp.exit(None)
        code = self.wait(self.process.wait())
        errors = self.wait(self.process.stderr.read()).decode()
        self.wait(self.lsp.stop())
        self.loop.close()
        return code, errors


@pytest.fixture
def client(request, _in_a_scratch_folder):
    started = Client(getattr(request, "param", "utf-16"))
    yield started
    assert started.end() == (0, "")
