"""The `metricfair` command. Each of its commands has a module here."""

from __future__ import annotations

import gc
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    gc.set_threshold(2_000_000)  # terms are many and form no cycles, so collecting them is wasted
    if arguments[1:] and arguments[0] == "prove" and not {"-h", "--help"} & set(arguments):
        from ..search.workers.launch import head_start

        head_start()  # an easy claim waits for its worker longer than for anything else
    from .running import run

    return run(arguments)
