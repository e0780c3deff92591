"""The open documents, each checked by a thread of its own whenever it changes."""

from __future__ import annotations

import re
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from ..checking.live import History, LiveRun, Superseded
from ..checking.results import Result, StepResult
from ..errors import Disagreement, InputError, refusing_excess
from ..language.drafts.files import has_mark, is_tex
from ..language.modules import Loader, refresh_library
from ..language.plan import Lemma, Module
from ..language.source import Source
from ..search.workers.pool import POOL

_CLOSING_SECONDS = 2  # for a save that is under way


class _BufferLoader(Loader):
    """Takes the text of an import from the editor, if it is open there."""

    def __init__(self, buffers: Mapping[Path, str]) -> None:
        super().__init__()
        self.buffers = buffers

    def read(
        self, source: Source, path: Path | None = None, *, recover: bool | None = None
    ) -> Module:
        text = self.buffers.get(path.resolve()) if path else None
        source = source if text is None else Source(source.name, text)
        return super().read(source, path, recover=recover)


class Document:
    """One version of a text, and what is known of it so far. An untitled one has no path."""

    def __init__(
        self,
        path: Path | None,
        text: str,
        version: int = 0,
        buffers: Mapping[Path, str] | None = None,
    ) -> None:
        self.path, self.version, self.name = path, version, str(path or "untitled")
        self.text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        self.lines = self.text.split("\n")
        self.results: dict[Lemma, Result] = {}
        self.steps: dict[Lemma, list[StepResult]] = {}  # as they arrive, before their result
        self.failures: list[InputError] = []  # that stop the whole reading or check
        self.done = False
        self.is_new = False  # so new that the underlines of the version before still stand
        self._loader = _BufferLoader(buffers or {})
        self._module: Module | None = None
        self._is_read, self._lock = False, threading.Lock()

    @property
    def module(self) -> Module | None:
        """Its reading. A draft with no mark has none, nor has a text that cannot be read at all."""
        with self._lock:
            if not self._is_read:
                self._is_read = True
                self._module = self._read()
        return self._module

    def _read(self) -> Module | None:
        if self.path and is_tex(self.path) and not has_mark(self.text):
            return None
        with self.noting_failure():
            return Loader.read(self._loader, Source(self.name, self.text), self.path, recover=True)
        return None

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        """Whatever stops the work on this version is shown, and the next is tried afresh."""
        try:
            with refusing_excess():
                yield
        except Superseded:
            raise
        except InputError as error:
            self.failures.append(error)
        except Disagreement as error:
            self.failures.append(InputError(str(error)))
        except Exception as error:
            traceback.print_exc()
            self.failures.append(InputError(f"the checker failed on this text: {error!r}"))

    @property
    def errors(self) -> list[InputError]:
        module = self.module
        return [*self.failures, *(module.unread if module else [])]

    def may_import(self, path: Path) -> bool:
        with self._lock:
            looked_at = {each.resolve() for each in self._loader.stamps}
            return not self._is_read or path.resolve() in looked_at


class _Checker:
    """Checks the latest version of one document."""

    def __init__(
        self, timeout: float, changed: Callable[[Document], None], warn: Callable[[str], None]
    ) -> None:
        self.timeout, self.changed, self.warn = timeout, changed, warn
        self._next: tuple[Document, bool] | None = None
        self._run: LiveRun | None = None
        self._closed = self.is_saving = False
        self._news = threading.Condition()
        self.thread = threading.Thread(target=self._serve, daemon=True)
        self.thread.start()

    def submit(self, document: Document, *, save: bool) -> None:
        with self._news:
            self._next, self.is_saving = (document, save), save
            if self._run:
                self._run.supersede()
            self._news.notify()

    def close(self) -> None:
        """End, once a save that is under way is stored."""
        with self._news:
            self._closed = True
            if not self.is_saving:
                self._next = None
                if self._run:
                    self._run.supersede()
            self._news.notify()

    def _serve(self) -> None:
        history = History(self.timeout)
        while True:
            with self._news:
                self._news.wait_for(lambda: self._next or self._closed)
                task, self._next = self._next, None
            if task is None:
                return history.close()
            with suppress(Superseded):
                self._check(history, *task)

    def _check(self, history: History, document: Document, save: bool) -> None:
        with document.noting_failure():
            refresh_library()
            if module := document.module:
                POOL.warm_up()
                self._carry_out(LiveRun(history, module, partial(self._tell, document)))
                if save:
                    self._save(history, document, module)
            else:
                history.close()
        document.done = True
        self.changed(document)

    def _carry_out(self, run: LiveRun) -> None:
        with self._news:
            if self._next or (self._closed and not self.is_saving):
                raise Superseded
            self._run = run
        run.check()

    def _save(self, history: History, document: Document, module: Module) -> None:
        run = LiveRun(history, module, lambda *_: None, saving=True)
        self._carry_out(run)
        try:  # a result that cannot be read just now keeps its certificate
            run.save(module, interrupted=bool(document.errors))
        except InputError as error:
            self.warn(str(error))

    def _tell(self, document: Document, lemma: Lemma, news: Result | StepResult) -> None:
        if lemma.module is document.module:
            if isinstance(news, Result):
                document.results[lemma] = news
            else:
                document.steps.setdefault(lemma, []).append(news)
            self.changed(document)


class Session:
    """`changed` and `warn` are called from other threads."""

    def __init__(
        self, timeout: float, changed: Callable[[str, Document], None], warn: Callable[[str], None]
    ) -> None:
        self.timeout, self.changed, self.warn = timeout, changed, warn
        self.documents: dict[str, Document] = {}
        self._checkers: dict[str, _Checker] = {}
        self._closing: list[threading.Thread] = []

    def update(
        self, uri: str, path: Path | None, text: str, version: int, *, save: bool = False
    ) -> Document:
        others = [each for key, each in self.documents.items() if key != uri]
        buffers = {each.path.resolve(): each.text for each in others if each.path}
        document = self.documents[uri] = Document(path, text, version, buffers)
        if uri not in self._checkers:
            self._checkers[uri] = _Checker(self.timeout, partial(self.changed, uri), self.warn)
        self._checkers[uri].submit(document, save=save)
        return document

    def _again(self, uri: str, *, save: bool = False) -> None:
        old = self.documents[uri]
        self.update(uri, old.path, old.text, old.version, save=save)

    def save(self, uri: str) -> None:
        self._again(uri, save=True)
        if path := self.documents[uri].path:
            self.check_importers(path)

    def check_importers(self, path: Path) -> None:
        for uri, document in list(self.documents.items()):
            if document.path != path and document.may_import(path):
                self._again(uri, save=self._checkers[uri].is_saving and not document.done)

    def close(self, uri: str) -> None:
        checker, document = self._checkers.pop(uri), self.documents.pop(uri)
        checker.close()
        self._closing = [*filter(threading.Thread.is_alive, self._closing), checker.thread]
        if document.path:  # its unsaved changes are gone
            self.check_importers(document.path)

    def end(self) -> None:
        for checker in self._checkers.values():
            checker.close()
        for thread in *self._closing, *[each.thread for each in self._checkers.values()]:
            thread.join(_CLOSING_SECONDS)
