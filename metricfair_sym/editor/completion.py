"""What may follow `by`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..errors import one_line
from ..language.catalogue import catalogue
from ..language.modules import file_names, text_of
from ..methods import NAMEABLE
from .navigation import lemmas_from_elsewhere, script_in
from .script import KeywordClause, ScannedFile
from .session import Document


class Completion(NamedTuple):
    kind: str  # label, lemma or keyword
    text: str
    detail: str = ""


def completions(document: Document, line: int, column: int) -> list[Completion]:
    """The nearest first. The editor narrows them to what has been typed."""
    script = script_in(document)
    offset = script.offset(line, column)
    at = script.index(offset - 1)
    if at > 0 and script.clauses[at].end == offset and len(script.clauses[at].words) == 1:
        at -= 1  # the word that is being typed only looks like a keyword
    if at < 0 or script.clauses[at].keyword != "by" or offset <= script.clauses[at].words[0].end:
        return []
    before = [each for each in script.clauses[at].words if each.start < offset]
    if re.search(r"#[^\n]*\Z", script.text[before[-1].end : offset]):
        return []
    if before[-1].kind == "NAME" and before[-1].end >= offset:
        before.pop()
    typed = [each.text.lower() for each in before[1:]]
    if typed == ["method"]:
        return [Completion("keyword", name) for name in NAMEABLE]
    if typed and (typed[-1] != "," or before[-1].depth or typed[0] == "method"):
        return []
    cited = {each.text for each, then in pairwise(before) if then.text == "," and not each.depth}
    found = [each for each in _citable(document, script, before[0].start) if each.text not in cited]
    keywords = [] if typed else [*[f"method {name}" for name in NAMEABLE], "hole"]
    return [*found, *[Completion("keyword", each) for each in keywords]]


def _citable(document: Document, script: ScannedFile, offset: int) -> Iterator[Completion]:
    own = script.scope_at(offset).citable
    for binding in reversed(own.values()):
        said = " ".join(script.text[binding.start : binding.end].split())
        yield Completion(binding.kind, binding.word.text, one_line(said))
    limits = _limits(script, offset)
    listed = [word for each in limits if each.keyword == "cite" for word in each.words[1:]]
    names = {each.name for each in listed}
    files = {
        Path(text_of(w.text).removesuffix(".proof")).name for w in listed if w.kind == "STRING"
    }
    for name, title, path in _foreign(document):
        allowed = not limits or name in names or (path and files & file_names(path))
        if allowed and name not in own:
            yield Completion("lemma", name, one_line(title or ""))


def _limits(script: ScannedFile, offset: int) -> Sequence[KeywordClause]:
    """The `allow` and `cite` lines that hold at a place."""
    between = [item[0] for item in script.items() if item[0].start < offset]
    return [c for c in (*between, *script.item_at(offset)) if c.keyword in ("allow", "cite")]


def _foreign(document: Document) -> Iterator[tuple[str, str | None, Path | None]]:
    """Each lemma's name, title and file, without reading those of the catalogue."""
    lemmas = lemmas_from_elsewhere(document)
    read = lemmas.maps[:-1]
    for name in sorted(lemmas):
        if any(name in each for each in read):
            yield name, lemmas[name].title, lemmas[name].module.path
        else:
            topics = catalogue()
            yield name, topics.cards[name].title, topics.folder / topics.homes[name]
