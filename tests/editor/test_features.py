"""Each feature through the protocol, with CRLF and a letter that takes two UTF-16 units."""

import pytest
from lsprotocol import types

pytestmark = pytest.mark.slow

LINES = [
    'section "<b>Één</b>"',
    'lemma t "[a](b)"',
    "  fix 𝑥 y : real",
    "  assume α: 𝑥 ≥ 1",
    "  show 𝑥 + y ≥ y",
    "proof",
    "  have 𝑥 + y > 1 + y   by α",
    "qed",
]


def after(line, text, lines=LINES):
    before = lines[line][: lines[line].index(text) + len(text)]
    return types.Position(line, len(before.encode("utf-16-le")) // 2)


def test_hover_definition_and_outline(client):
    client.open("\r\n".join(LINES))
    file = client.identifier()
    hover = client.request(types.TEXT_DOCUMENT_HOVER, types.HoverParams(file, after(6, "by ")))
    assert hover.contents == types.MarkupContent(types.MarkupKind.PlainText, "assume α: 𝑥 ≥ 1")
    asked = types.DefinitionParams(file, after(6, "𝑥 + "))
    assert client.request(types.TEXT_DOCUMENT_DEFINITION, asked) == types.Location(
        file.uri, types.Range(after(2, "𝑥 "), after(2, "y"))
    )
    [section] = client.request(
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolParams(file)
    )
    assert (section.name, section.children[0].detail) == ("<b>Één</b>", "[a](b)")


def test_completion_in_a_step_that_does_not_parse(client):
    client.open("\r\n".join(LINES).replace("by α", "by "))
    asked = types.CompletionParams(client.identifier(), after(6, "by "))
    labels = [each.label for each in client.request(types.TEXT_DOCUMENT_COMPLETION, asked)]
    assert (labels[0], labels[-1]) == ("α", "hole")


def edits_for(client, line):
    where = types.Range(types.Position(line, 0), types.Position(line, 0))
    asked = types.CodeActionParams(client.identifier(), where, types.CodeActionContext([]))
    [action] = client.request(types.TEXT_DOCUMENT_CODE_ACTION, asked)
    return list(action.edit.changes[client.uri("mine.proof")])


def test_quick_fixes(client):
    client.open("\r\n".join(LINES))
    sign = types.Range(after(6, "+ y "), after(6, ">"))
    assert edits_for(client, 6) == [types.TextEdit(sign, ">=")]
    client.change("\r\n".join(LINES).replace("by α", "by parity_is_equal_means"))
    assert [each.new_text for each in edits_for(client, 6)] == ['import "groups"\r\n\r\n']
