"""Checking files again whenever they, or the files that they import, are saved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import watchfiles

from ..errors import InputError
from ..language.modules import Loader, Stamp, proof_files, refresh_library, stamp
from ..search.workers.pool import POOL
from .clock import require_timeout
from .memory import Memory
from .results import Report
from .run import Progress, check_files

_TICK_MILLISECONDS = 100
_TICKS_PER_LOOK = 10


class Watch:
    """Some files and folders, and the state in which the last check found them."""

    def __init__(
        self, paths: Sequence[Path], *, timeout: float, fresh: bool, save: bool, force: bool = False
    ) -> None:
        require_timeout(timeout)
        for path in paths:
            if stamp(path) is None:
                raise InputError(f"there is no file or folder {path}")
        self.paths, self.timeout, self.fresh, self.save = paths, timeout, fresh, save
        self.force, self._memory = force, Memory()
        self._listed: list[Path] = []
        self._read: Mapping[Path, Stamp] = {}

    def check(self, progress: Progress | None = None) -> Report:
        POOL.warm_up()
        refresh_library()
        loader = Loader()
        self._listed, self._read = list(self._listing()), loader.stamps
        report = check_files(
            self.paths,
            timeout=self.timeout,
            fresh=self.fresh,
            save=self.save,
            force=self.force,
            progress=progress,
            loader=loader,
            memory=self._memory,
        )
        self.fresh = False
        return report

    def _listing(self) -> Iterator[Path]:
        for path in self.paths:
            with suppress(InputError):  # a folder with no proof file may yet get one
                yield from proof_files([path])

    def changed(self) -> bool:
        """Whether a file has come, gone or been saved since the last check read it."""
        saved = any(stamp(path) != seen for path, seen in self._read.items())
        return saved or list(self._listing()) != self._listed

    def wait(self) -> None:
        """Return once something has changed."""
        while True:
            with suppress(FileNotFoundError):  # a folder went just as its watch began
                # Folders are watched, since many editors save by putting a new file in place.
                ticks = watchfiles.watch(
                    *self._folders(),
                    watch_filter=None,
                    recursive=False,
                    debounce=2 * _TICK_MILLISECONDS,
                    rust_timeout=_TICK_MILLISECONDS,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                )
                for tick, events in enumerate(ticks):
                    # No event tells of a save during the check, or of a file in a new folder.
                    if (events or tick % _TICKS_PER_LOOK == 0) and self.changed():
                        return

    def _folders(self) -> set[Path]:
        files = [*self._listed, *[path for path, seen in self._read.items() if seen]]
        homes = [each.parent for path in files for each in (path, path.resolve())]
        return {each.resolve() for each in [*self.paths, *homes] if each.is_dir()}
