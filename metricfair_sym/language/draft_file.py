"""A draft as a module: each marked display is written in the proof language, and read as that."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from ..errors import InputError, Place
from ..kernel.terms import make
from .drafts.displays import Display, MarkLine, Scanner
from .drafts.links import Link, links_of
from .drafts.macros import Expander
from .drafts.tokens import Stream, TexFile, TexToken, spelled, text_of
from .modules import File, Loader, library, sequels_of
from .plan import Block, Citation, Claim, Fact, Module, Premises
from .source import Source


class Excerpt(Source):
    """Text that is put together from a draft's tokens. Its places are those of the tokens."""

    def __init__(self, tokens: Sequence[TexToken]) -> None:
        for token in tokens:
            if token.fault:
                raise token.error(token.fault)
        texts = spelled(tokens)
        super().__init__(tokens[0].source.name, "".join(texts))
        self._tokens, self._starts = tokens, [0, *accumulate(map(len, texts[:-1]))]

    def at(self, line: int, column: int) -> Place:
        return self._tokens[bisect_right(self._starts, column - 1) - 1].place

    def comment_above(self, node: object) -> str:
        return ""


def _formula(tokens: Sequence[TexToken]) -> list[TexToken]:
    """Between dollars. One inside `\\text` would end the formula, so it becomes a space."""
    inside = [each.saying(" ") if each.text == "$" else each for each in tokens]
    return [tokens[0].saying(" $"), *inside, tokens[-1].saying("$ ")]


def _have(link: Link) -> list[TexToken]:
    return [link.at.saying(" have "), *_formula(link.tokens)]


def _label(display: Display) -> str | None:
    texts = [each.text for each in display.body]
    if "\\label" not in texts:
        return None
    return text_of(Stream(display.body[texts.index("\\label") + 1 :]).argument())


class Draft(File):
    """Reads one `.tex` file. What cannot be read is noted, and the rest is read all the same."""

    def __init__(self, loader: Loader, source: Source, path: Path) -> None:
        super().__init__(loader, source, path)
        self._expander = Expander(path, loader.look_at)

    def read(self) -> Module:
        module = self.module
        module.definitions.update(library().definitions)
        self.library = library().lemmas
        for item in Scanner(self._expander.read(TexFile(self.source.name, self.source.text))):
            try:
                self._item(item)
            except InputError as error:
                module.unread.append(error)
        module.unread += self._expander.faults
        return module

    def _item(self, item: Display | MarkLine | InputError) -> None:
        if isinstance(item, InputError):
            raise item
        if isinstance(item, MarkLine):
            self.source = Excerpt(item.tokens)
            self.take(*self.source.parse("file").children)
        elif item.lines is None:
            self.module.unmarked.append(item.opening.place)
        else:
            self._display(item, item.lines)

    def _display(self, display: Display, lines: Sequence[MarkLine]) -> None:
        at = display.opening
        for token in display.body:
            if token.fault:
                raise token.error(token.fault)
        links = links_of(at, display.body)

        def marks(*words: str) -> list[TexToken]:
            said = [line.tokens for line in lines if line.word in words]
            return [token for each in said for token in (*each, each[-1].saying(" "))]

        head = [at.saying("lemma display "), *marks("fix", "assume", "let")]
        steps = [token for link in links for token in _have(link)]
        proof = [at.saying(" proof "), *steps, at.saying(" qed")]
        self.source = Excerpt([*head, at.saying(" show true "), *marks("expect"), *proof])
        node, *others = self.source.parse("file").children
        parts = node.children[3:]
        shown = [part.data for part in parts].index("show")
        if others or any(part.data not in ("fix", "assume", "let") for part in parts[:shown]):
            raise at.error("the marks of a display hold only `fix`, `assume`, `let` and `expect`")
        with self.within_limits(node):
            reader, scope = self._reader(), Premises()
            for part in parts[:shown]:
                scope = self._premise(reader, scope, part)
            sequels = sequels_of(self.source, parts[shown + 1 :])
            haves = sequels.pop("proof").children[0].children
            claims = []
            for link, have in zip(links, haves, strict=True):
                fact = Fact(reader.formula(have.children[1]), link.at.place)
                claims.append(Claim(fact, "link", scope, lets=reader.lets(), remark=link.remark))
            facts = [each.fact for each in claims]
            whole = make("and", *[f.formula for f in facts]) if facts[1:] else facts[0].formula
            result = self._stated(self._name(at.place), scope, whole, at.place)
            self._sequels(result, reader, sequels)
        join = Claim(
            Fact(whole, at.place), "join", scope.plus(*facts), lead=(*map(Citation, facts),)
        )
        result.proof = Block(Fact(whole, at.place), scope, scope, (), (), [*claims, join])
        result.kind, result.title, result.lets = "display", _label(display), reader.lets()
        self.module.lemmas[result.name] = result
        self.module.results.append(result)

    def _name(self, place: Place) -> str:
        name, count = f"display_{place.line}", 1
        while name in self.module.lemmas:  # one at the same line of another input
            count += 1
            name = f"display_{place.line}_{count}"
        return name
