"""One run over some results: each is judged once, and independent ones at the same time."""

from __future__ import annotations

import heapq
import queue
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path

from ..errors import InputError
from ..files.paths import SHIPPED
from ..kernel.limits import allowance
from ..kernel.theorems import Theorem
from ..language.drafts.files import is_tex
from ..language.indexed_file import store_index
from ..language.modules import Loader, proof_files
from ..language.plan import Lemma, Module
from ..search.core.job import Answer, Job
from ..search.workers.pool import CORES, POOL, take
from ..search.workers.race import race
from .clock import require_timeout
from .decide import Citable, Decider
from .judge import Judge
from .library_store import LibraryStore
from .memory import Memory, Searcher
from .results import UNDECIDED, Report, Result, StepResult
from .store import Store

DEFAULT_TIMEOUT = 10.0
THREADS = 2 * CORES  # they mostly wait for workers, so there are more than cores

Progress = Callable[[int, int], None]


class _SearchNeeded(Exception):
    """What is stored does not settle a result, so it is to be judged where others can go on."""


def cited_by(lemma: Lemma) -> Iterator[Lemma]:
    for claim in lemma.proof.claims() if lemma.proof else ():
        sources = [each.source for each in claim.by or ()]
        yield from (lemma.relying_on(each) for each in sources if isinstance(each, Lemma))
    for example in lemma.counterexample, lemma.instance:
        yield from [example.argument] if example and example.argument else []


def _imported(module: Module) -> list[Lemma]:
    """The lemmas in the user's other files on which the results of this one rest."""
    reached, seen = list(module.results), set(module.results)
    for lemma in reached:
        fresh = [each for each in dict.fromkeys(cited_by(lemma)) if each not in seen]
        reached += fresh
        seen.update(fresh)
    homes = {each.module for each in reached} - {module}
    own = {each for each in homes if each.path and SHIPPED not in each.path.resolve().parents}
    return [each for each in reached if each.module in own]


def _may_use_catalogue(lemma: Lemma) -> bool:
    """Unasked, that is. The library and the paper rest only on what they name, as a sheet does."""
    if lemma.limits or lemma.module.in_library:
        return False
    path = lemma.module.path
    return path is None or path.resolve().parent != SHIPPED / "paper"


class Run:
    """`fresh` holds the modules whose stored certificates are not to be used.

    Those of the `checked` modules also serve for the lemmas that they import.
    """

    def __init__(
        self,
        timeout: float = DEFAULT_TIMEOUT,
        fresh: Collection[Module] = (),
        checked: Collection[Module] = (),
        memory: Memory | None = None,
    ) -> None:
        require_timeout(timeout)
        self.timeout, self.fresh, self.checked, self.memory = timeout, fresh, checked, memory
        self._results: dict[Lemma, Result] = {}
        self._stores: dict[Module, Store] = {}
        self._begun: set[Lemma] = set()
        self._stored_only = False
        self._searches: ThreadPoolExecutor | None = None
        # Threads take turns, and pass the turn on only to wait: left to contend, they are slower.
        self._turn = threading.Condition(threading.RLock())

    def store(self, module: Module) -> Store | None:
        if module.path and module not in self._stores:
            importers = () if module in self.checked else self.checked
            kind = LibraryStore if module.in_library and module not in self.checked else Store
            self._stores[module] = kind(module.path, [*filter(None, map(self.store, importers))])
            if module not in self.fresh:
                self._stores[module].load()
        return self._stores.get(module)

    def save(self, module: Module, *, interrupted: bool = False, force: bool = False) -> None:
        """Store what was found for a module, and for what it cites in files that have no turn."""
        if store := self.store(module):
            results = [self._results.get(lemma, Result(lemma)) for lemma in module.results]
            evidence = [each for result in results for each in result.findings]
            for lemma in _imported(module):
                if lemma in self._results and lemma.module not in self.checked:
                    evidence += [e._replace(stated=False) for e in self.result(lemma).findings]
                    store.searched |= self._stores.get(lemma.module, store).searched
            undecided = [
                r.lemma.statement for r in results if r.verdict in UNDECIDED and not r.holes
            ]
            if module.errors:
                undecided += store.stated_apart_from({each.name for each in module.results})
                interrupted = True
            store.save(evidence, undecided, interrupted=interrupted, force=force)

    def result(self, lemma: Lemma) -> Result:
        with self._turn:
            if lemma in self._begun:
                self._turn.wait_for(lambda: lemma in self._results)
            else:
                self._begun.add(lemma)
                self._results.setdefault(lemma, self._judged(lemma))
        return self._results[lemma]

    def _judged(self, lemma: Lemma) -> Result:
        lemmas = [*lemma.library.values(), *cited_by(lemma)]
        citable = Citable(self.theorem, lemmas, catalogued=_may_use_catalogue(lemma))
        # Under limits the verdict depends on the certificate, so it must be the search's own.
        store = None if lemma.limits else self.store(lemma.module)
        if store:
            store.expect(lemma.name)
        recall = self.memory.of(lemma) if self.memory else None
        decider = Decider(
            lemma.library, citable, store, self.timeout, self._searcher(lemma), lemma.limits, recall
        )
        try:
            with allowance(float("inf")):
                return Judge(lemma, decider, self.result, partial(self._hear, lemma)).run()
        except _SearchNeeded:
            self._begun.remove(lemma)
            raise
        except BaseException:
            self._results[lemma] = Result(lemma, message="its check was interrupted")
            raise
        finally:
            self._turn.notify_all()

    def _hear(self, lemma: Lemma, step: StepResult) -> None:
        """Is told of each step as it is decided."""

    def _searcher(self, lemma: Lemma) -> Searcher:
        return self._search

    def _search(self, job: Job) -> tuple[Answer, float]:
        """Give up the turn while a worker searches."""
        if self._stored_only:
            raise _SearchNeeded
        if self._searches is None:
            return race(job)
        future = self._submit(self._searches, job)
        future.add_done_callback(self._wake)
        self._turn.wait_for(future.done)
        return future.result()

    def _submit(self, searches: ThreadPoolExecutor, job: Job) -> Future[tuple[Answer, float]]:
        return searches.submit(POOL.run, job)

    def _wake(self, _: object) -> None:
        with self._turn:
            self._turn.notify_all()

    def theorem(self, lemma: Lemma) -> Theorem | None:
        result = self.result(lemma)
        return result.theorem if result.verdict == "proved" else None

    def results(self, lemmas: Sequence[Lemma], progress: Progress | None = None) -> list[Result]:
        distinct = list(dict.fromkeys(lemmas))
        done = self._judge_stored(distinct, progress)
        with ThreadPoolExecutor(THREADS) as searches, ThreadPoolExecutor(THREADS) as threads:
            self._searches = searches
            try:
                self._schedule(
                    distinct[done:],
                    threads,
                    progress and (lambda more, _: progress(done + more, len(distinct))),
                )
            except BaseException:
                with POOL.interrupted():
                    threads.shutdown(cancel_futures=True)
                raise
        self._searches = None
        return [self._results[lemma] for lemma in lemmas]

    def _judge_stored(self, lemmas: Sequence[Lemma], progress: Progress | None) -> int:
        """Judge them in this thread, up to the first that needs a search. Give their number.

        Threads gain nothing until then, and each would expand the same polynomials again.
        """
        self._stored_only = True
        try:
            for done, lemma in enumerate(lemmas):
                if progress:
                    progress(done, len(lemmas))
                self.result(lemma)
        except _SearchNeeded:
            return done
        finally:
            self._stored_only = False
        return len(lemmas)

    def _schedule(
        self, lemmas: Sequence[Lemma], threads: ThreadPoolExecutor, progress: Progress | None
    ) -> None:
        """Start each after those that it cites, or threads would wait while cores lie idle."""
        positions = {lemma: position for position, lemma in enumerate(lemmas)}
        order = TopologicalSorter[int]()
        for lemma, position in positions.items():
            order.add(position, *[positions[each] for each in cited_by(lemma) if each in positions])
        order.prepare()
        finished = queue.SimpleQueue[Future[Result]]()
        ready: list[int] = []
        started = 0
        for done in range(len(lemmas)):
            if progress and done:  # the caller tells of the start
                progress(done, len(lemmas))
            for position in order.get_ready():
                heapq.heappush(ready, position)
            while ready and started - done < THREADS:
                future = threads.submit(self.result, lemmas[heapq.heappop(ready)])
                future.add_done_callback(finished.put)
                started += 1
            order.done(positions[take(finished).result().lemma])


def load(
    paths: Sequence[Path], loader: Loader | None = None, *, recover: bool = False
) -> list[Module]:
    """The files at some paths or, with none, the paper."""
    loader = loader or Loader()
    modules = (loader.load(path, recover=recover) for path in proof_files(paths))
    return list(dict.fromkeys(modules)) if paths else loader.paper()


def check_files(
    paths: Sequence[Path],
    *,
    timeout: float,
    fresh: bool,
    save: bool,
    force: bool = False,
    progress: Progress | None = None,
    loader: Loader | None = None,
    memory: Memory | None = None,
) -> Report:
    if fresh:
        POOL.warm_up(CORES)
    elif any(Store(each).is_behind() for each in proof_files(paths)):
        POOL.warm_up()
    modules = load(paths, loader, recover=True)
    lemmas = [lemma for module in modules for lemma in module.results]
    unread = list(dict.fromkeys(error for module in modules for error in module.unread))
    errors = list(dict.fromkeys(error for module in modules for error in module.errors))
    unmarked = [place for module in modules for place in module.unmarked]
    for module in modules:
        empty = module.path and is_tex(module.path) and not (module.results or module.unread)
        if empty and (module.path in paths or not lemmas):
            raise InputError(
                f"nothing is checked in {module.path}: none of its displays "
                f"({len(module.unmarked)}) has a `% metricfair:` mark above it"
            )
    if not lemmas and len(unread) == 1 and not errors:
        raise unread[0]
    if not lemmas and not unread:
        raise InputError(f"there is no lemma or theorem in {', '.join(map(str, paths))}")
    run = Run(timeout, modules if fresh else (), modules, memory)

    def keep(*, interrupted: bool) -> list[str]:
        warnings = []
        for module in modules if save and paths else ():
            try:
                run.save(module, interrupted=interrupted, force=force)
                if module.path and module.in_library and not (interrupted or errors):
                    store_index(module.path)
            except InputError as error:
                warnings.append(str(error))
        return warnings

    try:
        results = run.results(lemmas, progress)
        return Report(results, keep(interrupted=False), unread, unmarked, errors)
    except KeyboardInterrupt:
        keep(interrupted=True)
        raise
