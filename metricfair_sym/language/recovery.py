"""Reading a file that may be in mid-edit. What rests on a faulty item is left unread too."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..errors import InputError
from ..kernel.terms import Term
from .expressions import ABOUT_INDIVIDUALS
from .items import KINDS, Item, items_of
from .modules import File, Loader, library
from .plan import Lemma, Module
from .relocation import Relocation, Stale
from .source import Node, Source, tokens
from .spelling import Spellings, lowered, plain_name


class _RestsOn(Exception):
    """Holds the description of a faulty item."""


class _Faulty(Mapping[str, Lemma]):
    """Stands before the lemmas in scope, so that none of them is taken for a faulty one."""

    def __init__(self) -> None:
        self.described: dict[str, str] = {}

    def __getitem__(self, name: str) -> Lemma:
        raise _RestsOn(self.described[name])

    def __contains__(self, name: object) -> bool:
        return name in self.described

    def __iter__(self) -> Iterator[str]:
        return iter(())

    def __len__(self) -> int:
        return 0


def _names_in(tree: Node) -> set[str]:
    """Every name that it may mention."""
    found: list[str] = []
    for token in tokens(tree):
        if token.type == "LATEX":  # `f_{1}` is `f1`, and `\hat f` has `f` in it
            found += re.findall(r"[^\W_]+", token) + re.findall(r"[\w']+", token)
            found += re.findall(r"[\w']+", re.sub(r"[_{}]", "", token))
        elif token.type == "SUPERSCRIPT":
            found += lowered(token)
        elif token.type == "NAME":
            found.append(token)
    return set(map(plain_name, found))


_Readings = dict[Hashable, tuple[Lemma, dict[str, Term]]]  # each with the names that it introduces
_UNKNOWN_NAME = re.compile("is not declared|no fact or earlier lemma is named")


@lru_cache(16)
def _last_readings(path: Path | None) -> _Readings:
    """The results of a file when it was last read, by all that their reading depends on."""
    return {}


class RecoveringFile(File):
    """Reads one file, item by item. Each item that is left out has one entry in `errors`."""

    def __init__(self, loader: Loader, source: Source, path: Path | None) -> None:
        super().__init__(loader, source, path)
        self._spellings = Spellings()  # of the definitions
        self._plain = source.text.isascii() and "\\" not in source.text
        # What is faulty so far, as it is described to what rests on it.
        self._lemmas = _Faulty()
        self._definitions: dict[str, str] = {}
        self._imports = self._limits = ""
        self._whole = source
        self._earlier = _last_readings(path)
        self._readings: _Readings = {}
        self._context: Hashable = None  # of the next result, once it is worked out

    def read(self) -> Module:
        items = list(items_of(self.source))
        if items and items[0].word == "prelude" and items[0].tree is not None:
            del items[0]
        else:
            self.module.definitions.update(library().definitions)
            self.library = library().lemmas
        for item in items:
            self.source = item.source
            try:
                self._item(item)
            except _RestsOn as cause:
                what = f"`{item.name or item.word}` is not read: it rests on {cause}"
                self._leave_out(item, self.source.error(item.tree, what))
            except InputError as error:
                self._leave_out(item, error)
        self._earlier.clear()
        self._earlier.update(self._readings)
        return self.module

    def _item(self, item: Item) -> None:
        if item.fault:
            raise item.fault
        if not self._plain:
            self.source.require_distinct(item.tree, self._spellings.copy())
            if item.word == "def":
                self._spellings.add(item.tree.children[0])
        if item.name in (self._definitions if item.word == "def" else self._lemmas):
            raise self.source.error(item.tree, f"`{item.name}` is already defined")
        if item.word == "lemma" and self._limits:
            raise _RestsOn(self._limits)
        if item.name and (self._definitions or self._imports):
            for name in sorted(_names_in(item.tree) - {item.name}):
                if name in self._definitions:
                    raise _RestsOn(self._definitions[name])
                if self._imports and self._may_be_imported(name):
                    raise _RestsOn(self._imports)
        try:
            self._take_item(item)
        except InputError as error:
            if self._imports and _UNKNOWN_NAME.search(error.cause):
                raise _RestsOn(self._imports) from None
            raise

    def _take_item(self, item: Item) -> None:
        if item.word != "lemma":
            self._context = None
            self.take(item.tree)
            return
        self._context = self._context or self._current_context()
        key = item.source.text, item.source.place(item.tree).column, item.name, self._context
        if not self._recall(item, key):
            self.take(item.tree)
        result = self.module.results[-1]
        if not any(part.data in ("model", "repairs", "cite") for part in item.tree.children[3:]):
            self._readings[key] = result, self.names[result]

    def _current_context(self) -> Hashable:
        """What the reading of a result depends on, beside its text and the lemmas that it cites."""
        module, words = self.module, self._whole.words
        # Any word of a file may tell that an unsorted variable is an individual.
        in_latex = "\\" in self._whole.text or "$" in self._whole.text  # its names are not words
        telling = words & {*ABOUT_INDIVIDUALS, *module.definitions}
        telling |= {word for word in words if in_latex and not word.isdigit()}
        return frozenset(module.definitions.items()), frozenset(module.hidden), self.limits, telling

    def _recall(self, item: Item, key: Hashable) -> bool:
        """Take the result as it was read before, if that still holds."""
        known = self._earlier.get(key)
        if known is None or self.library is None or item.name in self.module.lemmas:
            return False
        earlier, names = known
        lines = item.source.place(item.tree).line - earlier.place.line
        relocation = Relocation(self._whole, lines, self._citable(self.library))
        try:
            place, scope, proof = relocation.moved((earlier.place, earlier.scope, earlier.proof))
        except Stale:
            return False
        result = replace(earlier, place=place, scope=scope, proof=proof, module=self.module)
        result.paper = self.paper
        result.section, result.comment = self.section, item.source.comment_above(item.tree)
        result.library, self.names[result] = self.library, names
        self.module.lemmas[item.name] = result
        self.module.results.append(result)
        return True

    def _may_be_imported(self, name: str) -> bool:
        """Whether it has a meaning here that an import of the user's would take from it."""
        own = any(each.name == name for each in self.module.results)
        lemmas = super()._citable(self.library or {})
        return name == "e" or name in self.module.borrowed or (name in lemmas and not own)

    def _leave_out(self, item: Item, error: InputError) -> None:
        self.module.unread.append(error)
        self._context = None
        unread = f"(line {item.source.line}), which is not read"
        if item.word in KINDS:
            self._lemmas.described.setdefault(item.name, f"`{item.name}` {unread}")
        elif item.word == "def":
            self._definitions.setdefault(item.name, f"`{item.name}` {unread}")
            if item.name in self.module.borrowed:
                self._give_up(item.name)
        elif item.word == "import":
            self._imports = self._imports or f"an import {unread}"
        if item.may_set_limits:
            self._limits = self._limits or f"an `allow` or `cite` {unread}"

    def _citable(self, always: Mapping[str, Lemma]) -> Mapping[str, Lemma]:
        return ChainMap(self._lemmas, super()._citable(always))  # type: ignore[arg-type]

    def _repaired(self, token: Node) -> Lemma:
        return self._lemmas.get(plain_name(token)) or super()._repaired(token)
