"""Hover, go-to-definition and the outline. Lines and columns count from 1, as in a `Place`."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..errors import InputError, Place, printable
from ..files.paths import read_text
from ..language.drafts.files import is_tex
from ..language.modules import library
from ..language.plan import Lemma, Module
from .script import RESULTS, Binding, ScannedFile, Word, script_of
from .session import Document

_CITING = ("by", "cite", "repairs")


class Target(NamedTuple):
    """Where a name is introduced, and what is said of it there, as plain text."""

    start: Place
    end: Place
    text: str


class Heading(NamedTuple):
    kind: str  # section, def, or that of a result
    name: str
    title: str
    start: Place
    end: Place
    children: list[Heading]


def _is_draft(document: Document) -> bool:
    return document.path is not None and is_tex(document.path)


def script_in(document: Document) -> ScannedFile:
    """A draft has no clauses: its words are the author's prose."""
    return script_of(document.name, "" if _is_draft(document) else document.text)


def lemmas_from_elsewhere(document: Document) -> ChainMap[str, Lemma]:
    """Those of the library and of imports. The catalogue reads a lemma when it is looked up."""
    module = document.module or Module()
    imported = {name: each for name, each in module.lemmas.items() if each.module is not module}
    clauses = script_in(document).clauses
    always = {} if clauses and clauses[0].keyword == "prelude" else library().lemmas
    return ChainMap(imported, always, module.catalogue or {})  # type: ignore[arg-type]


def target_at(document: Document, line: int, column: int) -> Target | None:
    """What the name at the cursor stands for."""
    script = script_in(document)
    word = script.word_at(script.offset(line, column))
    if word is None:
        return None
    clause = script.clauses[script.index(word.start)]
    if word == clause.label:
        return _target(script, Binding("label", word, clause.start, clause.end))
    if word == clause.subject and clause.keyword in RESULTS:
        return _target(script, script.defined(word.start).citable[word.name])
    by_method = clause.subject is not None and clause.subject.text.lower() == "method"
    citing = clause.keyword in _CITING and word.depth == 0 and not by_method
    citing &= not any(each.is_link and each.start < word.start for each in clause.words)
    scope = script.scope_at(word.start + 1)
    if binding := (scope.citable if citing else scope.values).get(word.name):
        return _target(script, binding)
    return _elsewhere(document, word, citing)


def _elsewhere(document: Document, word: Word, citing: bool) -> Target | None:
    if citing:
        lemma = lemmas_from_elsewhere(document).get(word.name)
        home = lemma.module if lemma else None
    else:
        module = document.module or library()
        term = module.definitions.get(word.name)
        homes = _with_imports(module, library())
        home = next((m for m in homes if any(each.term is term for each in m.defined)), None)
    if home is not None and home.path is not None:
        with suppress(InputError):  # the file may have gone since it was imported
            script = script_of(str(home.path), read_text(home.path))
            defined = script.defined()
            if binding := (defined.citable if citing else defined.values).get(word.name):
                return _target(script, binding)
    return None


def _with_imports(*modules: Module) -> list[Module]:
    found = [*modules]
    for module in found:
        found += [each for each in module.imports if each not in found]
    return found


def _target(script: ScannedFile, binding: Binding) -> Target:
    text = script.text[binding.start : binding.end]
    if binding.kind in ("lemma", "definition"):
        comment = script.source.comment_before(script.place(binding.start).line)
        text = f"# {comment}\n{text}" if comment else text
    return Target(script.place(binding.word.start), script.place(binding.word.end), printable(text))


def outline(document: Document) -> list[Heading]:
    """The definitions and results, each under its section."""
    top: list[Heading] = []
    for heading in _headings(document):
        if top and top[-1].kind == "section" and heading.kind != "section":
            top[-1] = top[-1]._replace(end=heading.end, children=[*top[-1].children, heading])
        else:
            top.append(heading)
    return top


def _headings(document: Document) -> Iterator[Heading]:
    if _is_draft(document) and document.module:
        for each in document.module.results:
            if each.place.file == document.name:
                yield Heading(each.kind, each.name, each.title or "", each.place, each.place, [])
    script = script_in(document)
    for item in script.items():
        head = item[0]
        titles = [printable(w.text[1:-1]) for w in head.words[1:3] if w.kind == "STRING"]
        title, span = "".join(titles[:1]), (script.place(head.start), script.place(item[-1].end))
        if head.keyword == "section" and title.strip():
            yield Heading(head.keyword, title, "", *span, [])
        elif head.keyword in ("def", *RESULTS) and head.subject:
            yield Heading(head.keyword, head.subject.text, title, *span, [])
