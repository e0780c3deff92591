"""Times the whole paper with its library: afresh, from stored certificates, and verified."""

import argparse
import sys

from timing import machine, time_checks

from metricfair_sym.checking.run import load


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="runs for each median (default 3)")
    options = parser.parse_args()
    print(f"{machine()}\n\n| Run | Time |\n|---|---|")
    failed = False
    for title, timing in time_checks([each.path for each in load([])], options.repeats):
        failed |= timing.code != 0
        print(f"| `{title}` | {timing} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
