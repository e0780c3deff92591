"""One run over some results: each is judged once, and independent ones at the same time."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from ..errors import InputError
from ..kernel.limits import allowance
from ..kernel.theorems import Theorem
from ..language.modules import Loader, proof_files
from ..language.plan import Lemma, Module
from ..search.job import Answer, Job
from ..search.pool import CORES, POOL
from ..search.race import race
from .decide import Citable, Decider
from .judge import Judge
from .results import Report, Result
from .store import Store

DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 1_000_000

Progress = Callable[[int, int], None]


def require_timeout(seconds: float) -> None:
    if (
        isinstance(seconds, bool)
        or not isinstance(seconds, int | float)
        or not 0 < seconds <= MAX_TIMEOUT
    ):
        raise InputError(f"the timeout is a number of seconds, above 0 and at most {MAX_TIMEOUT:,}")


def cited_by(lemma: Lemma) -> Iterator[Lemma]:
    for claim in lemma.proof.claims() if lemma.proof else ():
        sources = [each.source for each in claim.by or ()]
        yield from (lemma.relying_on(each) for each in sources if isinstance(each, Lemma))
    for example in lemma.counterexample, lemma.instance:
        yield from [example.argument] if example and example.argument else []


class Run:
    """`fresh` holds the modules whose stored certificates are not to be used."""

    def __init__(self, timeout: float = DEFAULT_TIMEOUT, fresh: Collection[Module] = ()) -> None:
        require_timeout(timeout)
        self.timeout, self.fresh = timeout, fresh
        self._results: dict[Lemma, Result] = {}
        self._stores: dict[Module, Store] = {}
        self._begun: set[Lemma] = set()
        self._searches: ThreadPoolExecutor | None = None
        # Threads take turns, and pass the turn on only to wait: left to contend, they are slower.
        self._turn = threading.Condition(threading.RLock())

    def store(self, module: Module) -> Store | None:
        if module.path and module not in self._stores:
            self._stores[module] = Store(module.path)
            if module not in self.fresh:
                self._stores[module].load()
        return self._stores.get(module)

    def result(self, lemma: Lemma) -> Result:
        with self._turn:
            if lemma in self._begun:
                self._turn.wait_for(lambda: lemma in self._results)
            else:
                self._begun.add(lemma)
                self._results.setdefault(lemma, self._judged(lemma))
        return self._results[lemma]

    def _judged(self, lemma: Lemma) -> Result:
        citable = Citable(self.theorem, [*lemma.library.values(), *cited_by(lemma)])
        # Under limits the verdict depends on the certificate, so it must be the search's own.
        store = None if lemma.limits else self.store(lemma.module)
        decider = Decider(lemma.library, citable, store, self.timeout, self._search, lemma.limits)
        try:
            with allowance(float("inf")):
                return Judge(lemma, decider, self.result).run()
        except BaseException:
            self._results[lemma] = Result(lemma, message="its check was interrupted")
            raise
        finally:
            self._turn.notify_all()

    def _search(self, job: Job) -> tuple[Answer, float]:
        """Give up the turn while a worker searches."""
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
        # Threads only wait for workers or for each other's lemmas, so there are more than cores.
        with ThreadPoolExecutor(2 * CORES) as searches, ThreadPoolExecutor(2 * CORES) as threads:
            self._searches = searches
            futures = [threads.submit(self.result, lemma) for lemma in lemmas]
            try:
                for done, future in enumerate(futures):
                    if progress:
                        progress(done, len(futures))
                    future.result()
            except BaseException:
                with POOL.interrupted():
                    threads.shutdown(cancel_futures=True)
                raise
        self._searches = None
        return [future.result() for future in futures]


def load(paths: Sequence[Path]) -> list[Module]:
    """The files at some paths or, with none, the paper."""
    loader = Loader()
    return list(dict.fromkeys(map(loader.load, proof_files(paths)))) if paths else loader.paper()


def check_files(
    paths: Sequence[Path],
    *,
    timeout: float,
    fresh: bool,
    save: bool,
    progress: Progress | None = None,
) -> Report:
    if fresh:
        POOL.warm_up(CORES)
    modules = load(paths)
    lemmas = [lemma for module in modules for lemma in module.results]
    if not lemmas:
        raise InputError(f"there is no lemma or theorem in {', '.join(map(str, paths))}")
    run = Run(timeout, modules if fresh else ())
    results, warnings = run.results(lemmas, progress), []
    for module in modules if save and paths else ():
        store = run.store(module)
        try:
            if store:
                store.save(each for lemma in module.results for each in run.result(lemma).findings)
        except InputError as error:
            warnings.append(str(error))
    return Report(results, warnings)
