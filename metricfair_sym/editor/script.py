"""The clauses of a proof file and the names that they introduce, read from its words alone.

The parser has no tree for a result that is half typed, which is when an editor is asked most.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from ..errors import Place
from ..language.source import Source, terminal_pattern
from ..language.spelling import plain_name

RESULTS = ("lemma", "theorem", "corollary", "proposition", "example", "exercise")
_ITEMS = (*RESULTS, "def", "import", "section", "prelude")
LABELLED = ("assume", "suppose", "have", "calc", "wlog", "case", "with")
_NAMING = (*RESULTS, "def", "let", "fix", "by", "cite", "repairs", "induction", "method")
_KEYWORDS = {
    *_ITEMS,
    *LABELLED,
    *"allow cite fix let show expect repairs origin counterexample instance individuals".split(),
    *"proof qed induction base step obtain take contradiction hole by".split(),
}
_QUANTIFIERS = ("forall", "exists", "fun", "∀", "∃")
_FOLDS = ("sum", "prod", "max", "min")
_TERMINALS = ("COMMENT", "SPACE", "STRING", "LATEX", "NUMBER", "NAME", "SUPERSCRIPT")
_RELATIONS = ("LE", "GE", "NE", "_EQ", "LT", "GT")
_SIGNS = ("_IFF", "_ARROW", *_RELATIONS)


class Word(NamedTuple):
    kind: str  # the grammar's terminal, or OTHER
    text: str
    start: int
    end: int
    depth: int  # of the brackets around it

    @property
    def name(self) -> str:
        return plain_name(self.text) if self.kind == "NAME" else ""

    @property
    def is_link(self) -> bool:
        """Whether, in a `calc`, it starts a link."""
        return self.depth == 0 and self.kind in _RELATIONS


class KeywordClause(NamedTuple):
    """A keyword, and the words up to the next."""

    keyword: str
    words: list[Word]  # the keyword too

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def subject(self) -> Word | None:
        """The name after the keyword."""
        return next((each for each in self.words[1:2] if each.kind == "NAME"), None)

    @property
    def label(self) -> Word | None:
        colon = [each.text for each in self.words[2:3]] == [":"]
        labelled = (colon and self.keyword in LABELLED) or self.keyword == "contradiction"
        return self.subject if labelled else None


class Binding(NamedTuple):
    """A name where it is introduced, with the span of the text that says what it is."""

    kind: str  # variable, let, definition, label or lemma
    word: Word
    start: int
    end: int


class NameScope(NamedTuple):
    values: dict[str, Binding]
    citable: dict[str, Binding]  # labels, which hide lemmas


class Edit(NamedTuple):
    start: Place
    end: Place
    text: str


@cache
def _word_pattern() -> re.Pattern[str]:
    named = [f"(?P<{each}>{terminal_pattern(each)})" for each in (*_TERMINALS, *_SIGNS)]
    return re.compile("|".join([*named, "(?P<OTHER>.)"]))


def _clauses(text: str) -> list[KeywordClause]:
    clauses: list[KeywordClause] = []
    depth = 0
    for found in _word_pattern().finditer(text):
        kind, spelled = found.lastgroup or "", found[0]
        if kind in ("COMMENT", "SPACE"):
            continue
        if spelled.lower() in _KEYWORDS and _starts_clause(text, found, clauses):
            clauses.append(KeywordClause(spelled.lower(), []))
            depth = 0
        depth -= spelled == ")"
        if clauses:
            clauses[-1].words.append(Word(kind, spelled, found.start(), found.end(), depth))
        depth += spelled == "("
    return clauses


def _starts_clause(text: str, found: re.Match[str], clauses: Sequence[KeywordClause]) -> bool:
    """A keyword may also be a name, as in `have base: ...` or `by base`."""
    if not clauses or found[0].lower() == "by":
        return True
    keyword, words = clauses[-1]
    last = words[-1]
    if "\n" in text[last.end : found.start()]:
        return True
    if len(words) == 1:
        return keyword not in (*_NAMING, *LABELLED, "show", "take", "obtain")
    return last.kind not in ("OTHER", *_SIGNS) or last.text in ")|"


def _binders(words: Sequence[Word]) -> Iterator[Binding]:
    """The variables of `x y : S, z : T` or of `x y in S, z in T`."""
    groups: list[list[Word]] = [[]]
    for word in words:
        if word.text == "," and word.depth == words[0].depth:
            groups.append([])
        else:
            groups[-1].append(word)
    for group in groups:
        for word in takewhile(lambda w: w.kind == "NAME" and w.text != "in", group):
            yield Binding("variable", word, group[0].start, group[-1].end)


def _inside(words: Sequence[Word]) -> list[Word]:
    """Those up to the end of the brackets that the first is in."""
    return [*takewhile(lambda word: word.depth >= words[0].depth, words)]


def _bound_at(clause: KeywordClause, offset: int) -> Iterator[Binding]:
    """The parameters and the quantified variables that reach a place in a clause."""
    words = clause.words
    if clause.keyword in ("def", "let") and [each.text for each in words[2:3]] == ["("]:
        yield from _binders(_inside(words[3:]))
    for at, word in enumerate(takewhile(lambda each: each.start < offset, words)):
        following = [each.text for each in words[at + 1 : at + 4]]
        fold = word.text in _FOLDS and following[::2] in (["(", "in"], ["(", "∈"])
        if fold or word.text in _QUANTIFIERS:
            reach = _inside(words[at + 1 + fold :])
            if reach and offset <= reach[-1].end:
                head = [w for w in reach if w.text == ":" and w.depth == reach[0].depth][:1]
                yield from _binders(reach[: reach.index(head[0])] if head else reach)


class ScannedFile:
    def __init__(self, name: str, text: str) -> None:
        self.source = Source(name, text)
        self.text = self.source.text
        self.clauses = _clauses(self.text)
        self._line_starts = [0, *[found.end() for found in re.finditer("\n", self.text)]]

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1

    def place(self, offset: int) -> Place:
        line, column = self.source.position(offset)
        text = self.text[offset - column + 1 :].partition("\n")[0]
        return Place(self.source.name, line, column, text)

    def edit(self, start: int, end: int, text: str) -> Edit:
        return Edit(self.place(start), self.place(end), text)

    def index(self, offset: int) -> int:
        """Of the last clause that starts there or before, or -1."""
        return bisect_right(self.clauses, offset, key=lambda each: each.start) - 1

    def word_at(self, offset: int) -> Word | None:
        """The name that touches a place."""
        words = self.clauses[self.index(offset)].words[1:] if self.clauses else []
        return next((w for w in words if w.kind == "NAME" and w.start <= offset <= w.end), None)

    def items(self) -> Iterator[list[KeywordClause]]:
        """The clauses of each result, definition, import, section and limit between results."""
        item: list[KeywordClause] = []
        stating = False
        for clause in self.clauses:
            if clause.keyword in _ITEMS or (clause.keyword in ("allow", "cite") and not stating):
                yield from [item] if item else []
                item, stating = [], clause.keyword in RESULTS
            stating &= clause.keyword != "show"
            item.append(clause)
        yield from [item] if item else []

    def defined(self, before: float = float("inf")) -> NameScope:
        """The definitions and results that start before a place."""
        scope = NameScope({}, {})
        for item in takewhile(lambda each: each[0].start < before, self.items()):
            head, word = item[0], item[0].subject
            if word and head.keyword == "def":
                scope.values[word.name] = Binding("definition", word, head.start, head.end)
            elif word and head.keyword in RESULTS:
                last = next((each for each in item if each.keyword == "show"), item[-1])
                scope.citable[word.name] = Binding("lemma", word, head.start, last.end)
        return scope

    def item_at(self, offset: int) -> list[KeywordClause]:
        started = [*takewhile(lambda each: each[0].start <= offset, self.items())]
        return started[-1] if started else []

    def scope_at(self, offset: int) -> NameScope:
        """What the file itself has in scope. A step cannot cite itself, nor the result it is in."""
        item = self.item_at(offset)
        if not item:
            return NameScope({}, {})
        scope = self.defined(item[0].start + (item[0].keyword == "def"))
        clauses = [each for each in item if each.start <= offset]
        for binding in (*_open_bindings(clauses), *_bound_at(clauses[-1], offset)):
            names = scope.citable if binding.kind == "label" else scope.values
            names[binding.word.name] = binding
        return scope


def _open_bindings(clauses: Sequence[KeywordClause]) -> list[Binding]:
    """What the clauses of one result introduce and still have in scope at the last of them."""
    blocks: list[tuple[str, list[Binding]]] = [("result", [])]
    waiting: list[Binding] = []  # the label of a step that is not finished
    owed: list[list[Binding]] = []  # the same, for each proof that is open
    previous = ""
    for clause in clauses:
        keyword = clause.keyword
        if keyword != "by" and (previous, keyword) != ("have", "proof"):
            blocks[-1][1].extend(waiting)
            waiting = []
        if keyword == "proof":
            owed.append(waiting)
            waiting = []
        elif keyword == "qed" and owed:
            while blocks.pop()[0] != "proof":
                pass
            waiting = owed.pop()
        if (blocks[-1][0], keyword) in (("case", "case"), ("base", "step")):
            blocks.pop()
        if keyword in ("proof", "case", "base", "induction"):
            blocks.append((keyword, []))
        if keyword in ("fix", "obtain", "individuals"):
            blocks[-1][1].extend(_binders(clause.words[1:]))
        elif keyword == "let" and clause.subject:
            blocks[-1][1].append(Binding("let", clause.subject, clause.start, clause.end))
        elif (
            word := clause.words[0]._replace(text="IH") if keyword == "induction" else clause.label
        ):
            binding = Binding("label", word, clause.start, clause.end)
            (blocks[-1][1] if keyword == "induction" else waiting).append(binding)
        previous = keyword
    inner = [kind for kind, _ in blocks[1:]]
    visible = [
        names for (_, names), kind in zip(blocks, [*inner, ""], strict=True) if kind != "base"
    ]
    return [each for names in visible for each in names]  # a base case has no `IH`


@lru_cache(maxsize=16)
def script_of(name: str, text: str) -> ScannedFile:
    return ScannedFile(name, text)
