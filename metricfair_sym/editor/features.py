"""Hover, go-to-definition, completion, the outline and quick fixes, in the protocol's terms."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..errors import Place
from .completion import completions
from .fixes import fixes
from .navigation import Heading, outline, target_at
from .positions import to_position
from .session import Document

Locate = Callable[[str, types.Position], tuple[Document, int, int] | None]

_COMPLETIONS = {
    "label": types.CompletionItemKind.Reference,
    "lemma": types.CompletionItemKind.Function,
    "keyword": types.CompletionItemKind.Keyword,
}
_SYMBOLS = {"section": types.SymbolKind.Namespace, "def": types.SymbolKind.Constant}


def register(server: LanguageServer, locate: Locate) -> None:
    def span(start: Place, end: Place) -> types.Range:
        codec = server.workspace.position_codec
        return types.Range(to_position(start, codec), to_position(end, codec))

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        at = locate(params.text_document.uri, params.position)
        if at and (target := target_at(*at)):
            return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, target.text))
        return None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> types.Location | None:
        at = locate(uri := params.text_document.uri, params.position)
        if at and (target := target_at(*at)):
            file = target.start.file
            home = uri if file == at[0].name else Path(file).absolute().as_uri()
            return types.Location(home, span(target.start, target.end))
        return None

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([" ", ","]))
    def completion(params: types.CompletionParams) -> list[types.CompletionItem]:
        at = locate(params.text_document.uri, params.position)
        return [
            types.CompletionItem(text, kind=_COMPLETIONS[kind], detail=detail, sort_text=f"{n:06}")
            for n, (kind, text, detail) in enumerate(completions(*at) if at else [])
        ]

    def symbol(heading: Heading) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=heading.name,
            kind=_SYMBOLS.get(heading.kind, types.SymbolKind.Function),
            range=span(heading.start, heading.end),
            selection_range=span(heading.start, heading.start),
            detail=heading.title,
            children=[symbol(each) for each in heading.children],
        )

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def symbols(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        at = locate(params.text_document.uri, types.Position(0, 0))
        return [symbol(each) for each in outline(at[0])] if at else []

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
    )
    def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        at = locate(uri := params.text_document.uri, params.range.start)
        if at is None:
            return []
        ending = "\r\n" if "\r\n" in server.workspace.get_text_document(uri).source else "\n"
        found = []
        for title, edits, is_repair in fixes(at[0], at[1], params.range.end.line + 1):
            changes = [types.TextEdit(span(a, b), new.replace("\n", ending)) for a, b, new in edits]
            action = types.CodeAction(title, types.CodeActionKind.QuickFix, is_preferred=is_repair)
            action.edit = types.WorkspaceEdit({uri: changes})
            found.append(action)
        return found
