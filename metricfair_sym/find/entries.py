"""All that there is to find: in the user's files, the library and the paper."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, refusing_excess
from ..files.paths import LIBRARY, SHIPPED, TOPICS, import_for
from ..kernel.printing import show_definition, show_statement
from ..kernel.terms import Term
from ..language.catalogue import catalogue
from ..language.modules import Loader, library, proof_files, proof_files_in
from ..language.plan import Module
from .result import Match


class SearchEntry(NamedTuple):
    match: Match
    term: Term  # a statement or a definition


def _of_module(module: Module, needs: str | None) -> Iterator[SearchEntry]:
    file = str(module.path)
    for term, place, comment in module.defined:
        text = show_definition(term)
        yield SearchEntry(
            Match(term.data, "def", text, needs, None, comment, None, file, place.line), term
        )
    for each in module.results:
        text, about = show_statement(each.statement), (each.title, each.comment, each.expected)
        match = Match(each.name, each.kind, text, needs, *about, file, each.place.line)
        yield SearchEntry(match, each.statement)


def _of_catalogue() -> Iterator[SearchEntry]:
    for name, card in catalogue().cards.items():
        term, file = card.statement, str(TOPICS / catalogue().homes[name])
        text, about = show_statement(term), (card.title, card.comment, None)
        yield SearchEntry(
            Match(name, card.kind, text, TOPICS.name, *about, file, card.lines[0]), term
        )


def _shipped(loader: Loader) -> Iterator[SearchEntry]:
    always = {each.module for each in library().lemmas.values()}
    yield from _of_catalogue()
    for path in *sorted(LIBRARY.parent.glob("*.proof")), *proof_files_in(SHIPPED / "paper"):
        module = loader.load(path)
        yield from _of_module(module, None if module in always else import_for(path))


def _as_imported(path: Path) -> str:
    """By a file in the current folder."""
    near = Path(os.path.relpath(path)) if path.resolve().anchor == Path.cwd().anchor else path
    return near.as_posix().removesuffix(".proof")


def entries(paths: Sequence[Path]) -> tuple[list[SearchEntry], list[str]]:
    """With what is wrong with each file that is left out. No path means the current folder."""
    loader, warnings = Loader(), []
    shipped, own = list(_shipped(loader)), list[SearchEntry]()
    seen = {Path(file).resolve() for file in {each.match.file for each in shipped}}
    for path in proof_files(paths) if paths else proof_files_in(Path()):
        if path in paths and not os.path.lexists(path):
            raise InputError(f"there is no file or folder {path}")
        if (key := Path(os.path.realpath(path))) not in seen:
            seen.add(key)
            try:
                with refusing_excess():
                    own += list(_of_module(loader.load(path), _as_imported(path)))
            except InputError as error:
                where = f"{error.place.file}:{error.place.line}: " if error.place else ""
                warnings.append(f"{path} is left out: {where}{error.cause}")
    return [*own, *shipped], warnings
