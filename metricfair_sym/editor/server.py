"""The Language Server Protocol, over a `Session`."""

from __future__ import annotations

import asyncio
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from . import features
from .diagnostics import Complaint, problems, verdicts
from .goals import goal_at
from .positions import from_position, to_range
from .session import Document, Session

_GATHER_SECONDS = 0.03  # verdicts that arrive within this time are sent together
_STALE_SECONDS = 0.25  # for which the underlines of the version before may stay, against flicker


class Server(LanguageServer):
    def __init__(self, timeout: float) -> None:
        # Whole texts are sent, since pygls also ends lines at characters where editors do not.
        super().__init__(
            "metricfair",
            version("metricfair-sym"),
            text_document_sync_kind=types.TextDocumentSyncKind.Full,
        )
        self.session = Session(timeout, self._changed, self._warn)
        self._loop: asyncio.AbstractEventLoop
        self._due: set[Document] = set()
        self._shown: dict[str, list[Complaint]] = {}

    @property
    def codec(self) -> PositionCodec:
        return self.workspace.position_codec

    def locate(self, uri: str, position: Any) -> tuple[Document, int, int] | None:
        """An open document, with a line and a column in it."""
        if document := self.session.documents.get(uri):
            return document, *from_position(document.lines, position, self.codec)
        return None

    def update(self, uri: str) -> None:
        self._loop = asyncio.get_running_loop()
        held = self.workspace.get_text_document(uri)
        document = self.session.update(uri, _path(uri), held.source, held.version or 0)
        document.is_new = True
        self._loop.call_later(_STALE_SECONDS, self._clear_stale, uri, document)

    def close(self, uri: str) -> None:
        self.session.close(uri)
        self._shown.pop(uri, None)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _warn(self, text: str) -> None:
        message = types.ShowMessageParams(types.MessageType.Warning, text)
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.window_show_message, message)

    def _changed(self, uri: str, document: Document) -> None:
        if document not in self._due and not self._loop.is_closed():
            self._due.add(document)
            later = self._loop.call_later
            self._loop.call_soon_threadsafe(later, _GATHER_SECONDS, self._publish, uri, document)

    def _clear_stale(self, uri: str, document: Document) -> None:
        document.is_new = False
        if not document.done:
            self._publish(uri, document)

    def _publish(self, uri: str, document: Document) -> None:
        self._due.discard(document)
        if self.session.documents.get(uri) is not document:
            return
        done, found, shown = document.done, problems(document), self._shown.get(uri, [])
        if done or (found != shown and not document.is_new):
            self._shown[uri] = found
            diagnostics = [self._diagnostic(each) for each in found]
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics, document.version)
            )
        marks = [{"line": line - 1, "verdict": each} for line, each in verdicts(document).items()]
        self.protocol.notify(
            "metricfair/verdicts",
            {"uri": uri, "version": document.version, "verdicts": marks, "done": done},
        )

    def _diagnostic(self, problem: Complaint) -> types.Diagnostic:
        levels = types.DiagnosticSeverity
        return types.Diagnostic(
            to_range(problem.place, self.codec),
            problem.message,
            severity=levels.Error if problem.is_error else levels.Warning,
            code=problem.verdict,
            source="metricfair",
        )


def _path(uri: str) -> Path | None:
    name = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(name) if name else None


def create(timeout: float) -> Server:
    server = Server(timeout)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.update(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        server.update(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        if params.text_document.uri in server.session.documents:
            server.session.save(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if params.text_document.uri in server.session.documents:
            server.close(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        for path in filter(None, [_path(each.uri) for each in params.changes]):
            server.session.check_importers(path)

    @server.feature("metricfair/goal")
    def goal(params: Any) -> dict[str, Any] | None:
        at = server.locate(params.textDocument.uri, params.position)
        return goal_at(*at) if at else None

    features.register(server, server.locate)
    return server
