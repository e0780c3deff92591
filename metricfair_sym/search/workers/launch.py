"""Starting a worker's process. This loads little, so that one can be started before all else."""

from __future__ import annotations

import os
import subprocess
import sys

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__package__}.worker as w; w.serve()"
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    # Each Z3 context takes and frees large tables; keeping that memory makes it ten times cheaper.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
}

_ahead: list[subprocess.Popen[bytes]] = []


def _started() -> subprocess.Popen[bytes]:
    home = os.path.normpath(os.path.join(os.path.realpath(__file__), *[os.pardir] * 4))
    return subprocess.Popen(
        [sys.executable, "-c", _START, *[each for each in sys.path if each], home],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if os.environ.get("METRICFAIR_DEBUG") else subprocess.DEVNULL,
        env=os.environ | _ENVIRONMENT,
    )


def head_start() -> None:
    """Have the first worker load its modules while this process loads the pool and the rest."""
    if not _ahead and f"{__package__}.pool" not in sys.modules:
        _ahead.append(_started())


def launch() -> subprocess.Popen[bytes]:
    try:
        return _ahead.pop()
    except IndexError:
        return _started()
