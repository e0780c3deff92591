"""Timing whole processes, start-up included, under a limit."""

import os
import platform
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

METRICFAIR = (sys.executable, "-m", "metricfair_sym")
PROOFS = Path(__file__).resolve().parent.parent / "proofs"


class Timing(NamedTuple):
    """`code` is the exit code, or None if the process was stopped at the limit."""

    seconds: float
    code: int | None
    output: str
    megabytes: float  # at the peak, of the largest process that was waited for

    def __str__(self) -> str:
        if self.code is None:
            return f"over {self.seconds:g} s"
        return f"{self.seconds:.2f} s" + (f" (exit {self.code})" if self.code else "")


def time_once(command: Sequence[object], limit: float, *, quiet: bool = False) -> Timing:
    def stop() -> None:
        with suppress(ProcessLookupError):  # its workers are in its group, and go with it
            os.killpg(process.pid, signal.SIGKILL)

    start = time.perf_counter()
    with subprocess.Popen(
        [str(each) for each in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if quiet else None,
        text=True,
        start_new_session=True,
    ) as process:
        timer = threading.Timer(limit, stop)
        timer.start()
        try:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        finally:
            timer.cancel()
            if process.returncode is None:
                stop()
    seconds = time.perf_counter() - start
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    if seconds >= limit:
        return Timing(limit, None, "", megabytes)
    return Timing(seconds, process.returncode, output, megabytes)


def time_process(
    command: Sequence[object], limit: float, repeats: int = 1, code: int = 0
) -> Timing:
    """The median of some runs, or the first that does not exit with `code` within the limit."""
    runs = []
    for _ in range(repeats):
        runs.append(time_once(command, limit))
        if runs[-1].code != code:
            return runs[-1]
    return runs[0]._replace(seconds=statistics.median(run.seconds for run in runs))


def time_checks(sources: Sequence[Path], repeats: int) -> Iterator[tuple[str, Timing]]:
    """Some proof files afresh, from their stored certificates, and those certificates alone."""
    for title, arguments in {
        "check --fresh": ["check", "--fresh", "--no-save", *sources],
        "check": ["check", "--no-save", *sources],
        "verify": ["verify", *[each.with_suffix(".cert.json") for each in sources]],
    }.items():
        yield f"metricfair {title}", time_process([*METRICFAIR, *arguments], 300, repeats)


def machine() -> str:
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}"
    )
