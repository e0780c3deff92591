"""Counts the lemmas of some proof files that are decided with no hints, one process for each.

A lemma is right if it gets the verdict that it expects. Each file is run twice: as it is, and
with the search kept from the lemmas of the probability library.
"""

import argparse
import json
import os
import re
import statistics
import sys
import tempfile
from pathlib import Path

from timing import METRICFAIR, machine, time_once

_START = re.compile(r"^(?=lemma |theorem |def |import |section )", re.MULTILINE)
_SLACK = 20  # seconds beyond the search's own limit, for start-up and the kernel


def alone(text: str):
    """Each lemma, after the imports and definitions above it."""
    above = ""
    for item in _START.split(text):
        if item.startswith(("lemma ", "theorem ")):
            yield item.split()[1], above + item
        else:
            above += item


def decide(text: str, limit: float):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "one.proof")
        path.write_text(text, "utf-8")
        command = [*METRICFAIR, "check", path, "--no-save", "--json", "--timeout", limit]
        timing = time_once(command, limit + _SLACK)
    (result,) = json.loads(timing.output or "{}").get("results", [{"verdict": "unknown"}])
    return result["verdict"], result.get("expected") or "proved", timing.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help=".proof files")
    parser.add_argument("--limit", type=float, default=10, help="seconds for each (default 10)")
    parser.add_argument("--library", nargs="+", choices=["on", "off"], default=["on", "off"])
    options = parser.parse_args()
    print(machine())
    wrong = 0
    for library in options.library:
        os.environ["METRICFAIR_WITHOUT"] = "probability" if library == "off" else ""
        for path in options.files:
            times, missed = [], []
            for name, text in alone(path.read_text("utf-8")):
                verdict, expected, seconds = decide(text, options.limit)
                print(f"  {name}: {verdict}, {seconds:.1f} s", file=sys.stderr, flush=True)
                (times if verdict == expected else missed).append(seconds)
                wrong += verdict not in (expected, "unknown", "uncertified")
            print(
                f"{path.name}, library {library}: {len(times)} of {len(times) + len(missed)}, "
                f"median {statistics.median(times or [0]):.1f} s; {wrong} wrong so far",
                flush=True,
            )
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
