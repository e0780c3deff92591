"""A student's file, read against a sheet: only proofs, values and helpers are taken from it."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import InputError
from ..files.paths import read_text
from ..kernel.limits import allowance
from ..language.expressions import Expressions
from ..language.modules import File, Loader, library, sequels_of, text_of
from ..language.plan import Lemma
from ..language.sheet_limits import Limits
from ..language.source import Node, Source
from ..language.spelling import plain_name

_SET_BY_THE_SHEET = {
    "the statement": ("fix", "assume", "let", "show"),
    "`expect`": ("expect",),
    "the limits": ("allow", "cite"),
}


def _name(item: Node) -> str:
    return plain_name(item.children[item.data == "result"])


def _of_kind(nodes: list[Node], *kinds: str) -> list[Node]:
    return [each for each in nodes if each.data in kinds]


def _wording(nodes: list[Node]) -> list[object]:
    """What is equal where the trees are. Comparing deep trees themselves overflows the stack."""
    words: list[object] = []
    pending = list(nodes)
    for each in pending:
        parts = getattr(each, "children", None)
        words.append(each if parts is None else (each.data, len(parts)))
        pending += parts or ()
    return words


def _differ(mine: list[Node], theirs: list[Node], *kinds: str) -> bool:
    return _wording(_of_kind(mine, *kinds)) != _wording(_of_kind(theirs, *kinds))


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path, self.file = path, File(Loader(), Source(str(path), read_text(path)), path)
        with allowance(float("inf")):
            self.module = self.file.read()
        self.items = {
            (each.data, _name(each)): each
            for each in _of_kind(self.file.items, "result", "definition")
        }
        tables = self.module.lemmas, self.file.library, self.module.catalogue
        lemmas = [each for table in tables for each in (table or {}).values()]
        self.in_scope = frozenset(each.key for each in lemmas)
        results = self.module.results
        labelled = any(each.kind == "exercise" for each in results)
        self.exercises = {r.name: r for r in results if r.kind == "exercise" or not labelled}
        if not self.exercises:
            raise InputError(f"there is no exercise in {path}")
        for each in self.exercises.values():
            if each.expected not in (None, "proved", "refuted"):
                cause = (
                    "an exercise to be marked asks for a proof or, with `expect refuted`, values"
                )
                raise InputError(cause, each.place)


@dataclass
class Submission:
    """`answers` has each exercise that the file holds, or what is wrong with its text."""

    answers: dict[str, Lemma | InputError] = field(default_factory=dict)
    changes: dict[str, list[str]] = field(default_factory=dict)  # to each exercise
    notes: list[str] = field(default_factory=list)  # on the rest of the file


class _Answers(File):
    """A submission, read in the scope of its sheet."""

    def __init__(self, sheet: Sheet, source: Source) -> None:
        super().__init__(sheet.file.loader, source, None)  # with no path, no certificate is read
        self.sheet, self.submission = sheet, Submission()
        self.library = None if sheet.file.library is None else library().lemmas
        self.module.sheet = sheet.module
        self.module.inherit(sheet.module)
        self.module.lemmas.update(
            (name, each)
            for name, each in sheet.module.lemmas.items()
            if name not in sheet.exercises
        )

    def gather(self) -> Submission:
        items, found = self.source.parse("file").children, self.submission
        found.notes += self._departures(items)
        for item in _of_kind(items, "result", "definition"):
            name, theirs = _name(item), self.sheet.items.get((item.data, _name(item)))
            answer = item.data == "result" and name in self.sheet.exercises
            try:
                with self.within_limits(item):
                    if answer:
                        found.answers[name] = self._answer(name, item, theirs)
                    elif theirs is None:
                        getattr(self, f"_{item.data}")(item)
                    elif _differ([item], [theirs], item.data):
                        found.notes.append(f"`{name}` was changed; the sheet's is used")
            except InputError as error:
                if answer:
                    found.answers[name] = error
                else:
                    found.notes.append(f"`{name}` is left out: {error.brief}")
        return found

    def _departures(self, items: list[Node]) -> Iterator[str]:
        theirs = self.sheet.file.items
        for item in _of_kind(items, "import_"):
            if item not in theirs:
                yield f'"{text_of(item.children[0])}" is not imported: only the sheet may import'
        if _differ(items, theirs, "prelude"):
            yield "`prelude` was changed; the sheet's library is used"
        if _differ(items, theirs, "allow", "cite"):
            yield "the limits were changed; the sheet's are used"

    def _answer(self, name: str, item: Node, theirs: Node) -> Lemma:
        if name in self.submission.answers:
            raise self.source.error(item, f"`{name}` is answered twice")
        parts, set_ = item.children[3:], self.sheet.exercises[name]
        self.submission.changes[name] = [
            what
            for what, kinds in _SET_BY_THE_SHEET.items()
            if _differ(parts, theirs.children[3:], *kinds)
        ]
        answer = replace(
            set_,
            place=self.source.place(item),
            module=self.module,
            proof=None,
            counterexample=None,
            instance=None,
            limits=set_.limits or Limits.none(self.sheet.in_scope),
        )
        # The exercise's own names come first, so that no definition of the student's hides one.
        names = ChainMap({}, self.sheet.file.names[set_], self.module.definitions)
        given = sequels_of(self.source, _of_kind(parts, "proof", "model"))
        given.pop("instance", None)
        try:
            self._sequels(answer, Expressions(self.source, names), given)
        finally:  # later answers may cite it, whatever is wrong with its proof
            self.module.lemmas[name] = answer
        return answer


def read_submission(sheet: Sheet, path: Path) -> Submission:
    with allowance(float("inf")):
        return _Answers(sheet, Source(str(path), read_text(path))).gather()
