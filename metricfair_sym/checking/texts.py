"""Checking proofs that are given as text, with no file and so no stored certificate."""

from __future__ import annotations

from ..errors import InputError
from ..kernel.limits import allowance
from ..language.cells import Cell
from ..language.modules import Loader
from ..language.plan import Module
from ..language.source import Source
from ..search.workers.pool import POOL
from .memory import Memory
from .results import Report
from .run import Progress, Run


def check_text(text: object, timeout: float, progress: Progress | None = None) -> Report:
    if not isinstance(text, str):
        raise InputError(f"the text of a proof must be a string, not {type(text).__name__}")
    POOL.warm_up()
    module = Loader().read(Source("<text>", text), recover=True)
    if not module.results and not module.errors:
        raise InputError("there is no lemma or theorem in the text")
    results = Run(timeout).results(module.results, progress)
    return Report(results, unread=module.errors, errors=module.errors)


class Notebook:
    """The cells that have been run. A lemma that a later cell cites is not searched for again."""

    def __init__(self) -> None:
        self._scope, self._memory = Module(), Memory()

    def check(self, source: Source, timeout: float) -> Report:
        run = Run(timeout, memory=self._memory)
        POOL.warm_up()
        with allowance(float("inf")):
            self._scope = Cell(source, self._scope).read()
        return Report(run.results(self._scope.results))
