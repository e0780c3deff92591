"""Documents as the server holds them, without a server."""

from metricfair_sym.editor.session import Document


def read(text, path=None):
    return Document(path, text)


def at_cursor(text):
    """The document, and the line and column of its `‸`."""
    before = text[: text.index("‸")].split("\n")
    return read(text.replace("‸", "")), len(before), len(before[-1]) + 1
