"""Runs `.proof` files and marked `.tex` drafts under pytest, with one test for each result.

Pytest loads this wherever the package is installed, so the checker is imported only when a proof
file is collected.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from .checking.results import Result
    from .checking.run import Run
    from .language.modules import Loader
    from .language.plan import Lemma, Module


class _Checker:
    """Shared by all the files, so that a lemma that several of them cite is judged once."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.modules: list[Module] = []

    @cached_property
    def loader(self) -> Loader:
        from .language.modules import Loader

        return Loader()

    @cached_property
    def run(self) -> Run:
        from .checking.run import Run
        from .errors import InputError

        fresh = self.modules if self.config.option.proof_fresh else ()
        try:
            return Run(self.config.option.proof_timeout, fresh, self.modules)
        except InputError as error:
            pytest.exit(f"--proof-timeout: {error}", pytest.ExitCode.USAGE_ERROR)


_CHECKER = pytest.StashKey[_Checker]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("metricfair", "proof files")
    group.addoption(
        "--proof-timeout",
        type=float,
        default=10,
        metavar="SECONDS",
        help="for each result of a .proof file (default 10)",
    )
    group.addoption("--proof-fresh", action="store_true", help="use no stored certificate")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "proof: a result of a .proof file")
    config.stash[_CHECKER] = _Checker(config)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ProofFile | None:
    suffix = "" if file_path.name.startswith(".") else file_path.suffix.lower()
    wanted = suffix == ".proof" or (suffix == ".tex" and _is_draft(file_path, parent.session))
    return ProofFile.from_parent(parent, path=file_path) if wanted else None


def _is_draft(path: Path, session: pytest.Session) -> bool:
    """Whether it is asked for by name, or has marks and is no input of a file near it."""
    from .language.drafts.files import drafts_among

    near = [each for folder in path.parents[:3] for each in folder.glob("*.tex")]
    return session.isinitpath(path) or path in drafts_among([path, *near])


class ProofFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from .errors import InputError

        checker = self.config.stash[_CHECKER]
        try:
            module = checker.loader.load(self.path, recover=True)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        checker.modules.append(module)
        for lemma in module.results:
            yield ProofItem.from_parent(self, name=lemma.name, lemma=lemma)
        for number, refusal in enumerate(module.unread, 1):
            yield UnreadItem.from_parent(self, name=f"unread_{number}", message=str(refusal))

    @cached_property
    def results(self) -> dict[Lemma, Result]:
        """Those that are selected are checked together, so that they use every core."""
        items = [each for each in self.session.items if isinstance(each, ProofItem)]
        lemmas = [each.lemma for each in items if each.path == self.path]
        return {each.lemma: each for each in self.config.stash[_CHECKER].run.results(lemmas)}


class UnreadItem(pytest.Item):
    """An item or a display that cannot be read. It fails, and the others are still run."""

    def __init__(self, *, message: str, **options: Any) -> None:
        super().__init__(**options)
        self.message = message
        self.add_marker("proof")

    def runtest(self) -> None:
        pytest.fail(self.message, pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, self.name


class ProofItem(pytest.Item):
    parent: ProofFile

    def __init__(self, *, lemma: Lemma, **options: Any) -> None:
        super().__init__(**options)
        self.lemma = lemma
        self.add_marker("proof")

    def runtest(self) -> None:
        from .report.terminal import result_lines

        result = self.parent.results[self.lemma]
        if result.exit_code:
            pytest.fail("\n".join(result_lines(result)).strip(), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.lemma.place.line - 1, f"{self.lemma.kind} {self.name}"
